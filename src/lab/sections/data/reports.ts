/** Selects and orders the report sections that the page displays. */
import { html, type TemplateResult } from 'lit';
import type { Inspection } from '../../../analysis/index.ts';
import {
  createComparisonSections,
  createInspectionSections,
  createTrainingSections,
  type MessageContext,
} from '../../../report/index.ts';
import { renderDetails, renderReport } from '../../components/report.ts';
import type { SearchResult } from './jobs.ts';

export function renderInspectionReport(inspection: Inspection, messageContext: MessageContext): TemplateResult {
  const { translate } = messageContext;
  return html`<h3 class="stage">${translate('The shape of the data', '数据概况')}</h3>
    ${renderReport(Object.values(createInspectionSections(inspection, messageContext)))}`;
}

export function renderSearchReport(searchResult: SearchResult, messageContext: MessageContext): TemplateResult {
  const { translate } = messageContext;
  const detailsLabel = translate('Model selection details', '模型选择的细节');
  if ('comparison' in searchResult) {
    const { verdict, data, ranking, training, plan } = createComparisonSections(
      searchResult.comparison,
      messageContext,
    );
    return html`<h3 class="stage">${translate('Method comparison', '方法对比')}</h3>
      ${renderReport([verdict, data, ranking])} ${renderDetails(detailsLabel, renderReport([training, plan]))}`;
  }
  const { verdict, data, metrics, errors, importance, ranking, training, plan } = createTrainingSections(
    searchResult.training,
    messageContext,
  );
  return html`<h3 class="stage">${translate('The model', '模型')}</h3>
    ${renderReport([verdict, data, metrics, errors, importance])} ${renderDetails(detailsLabel, renderReport([ranking, training, plan]))}`;
}
