import { html, nothing, type TemplateResult } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { repeat } from 'lit/directives/repeat.js';
import type { Inspection, Verdict } from '../../../analysis/index.ts';
import type { Localizer } from '../../../i18n/localizer.ts';
import { formatMethodList } from '../../../report/methods.ts';
import { describeParserWarnings } from '../../../report/parser-warnings.ts';
import type { SpheringError } from '../../../utils/sphering-error.ts';
import { BackgroundTask } from '../../components/background-task.ts';
import { renderProgressBar, renderRunButton } from '../../components/buttons.ts';
import {
  type OptionalTemplate,
  renderLabelledInput,
  renderSelect,
  type SelectOption,
} from '../../components/controls.ts';
import { Section, type SectionDefinition } from '../../components/section.ts';
import { getCommonTerms } from '../../components/terms.ts';
import { startTableWorker } from '../../compute/connect.ts';
import type { FileRequest } from './file-options.ts';
import { FileSource } from './file-source.ts';
import { downloadFile, renderDropZone, renderExampleButton } from './files.ts';
import type { SearchMode, SearchResult } from './jobs.ts';
import { renderOptionMenu, renderParserControls } from './option-controls.ts';
import { PredictionPanel } from './prediction-panel.ts';
import { renderPreview } from './preview.ts';
import { renderLabelNotice, renderRoleMenu, resolveLabelColumn, resolveRoles } from './roles.ts';
import { styles } from './styles.ts';
import { createMessageContext, renderErrorWithFixes } from './suggested-fixes.ts';
import { getSectionText } from './text.ts';

export type DataResult = { inspection: Inspection } | SearchResult | { predictions: Blob };

const createJsonBlob = (json: string): Blob => new Blob([json], { type: 'application/json' });

const getValidation = (searchResult: SearchResult): Verdict =>
  'comparison' in searchResult ? searchResult.comparison : searchResult.training;

function renderModelDownload(model: string, { translate }: Localizer): TemplateResult {
  return html`<div class="controls bottom">
    <button name="download-model" class="primary" @click=${(): void => downloadFile('model.json', createJsonBlob(model))}>${translate('Download the model', '下载模型')}</button>
    <p class="note">${translate('JSON for Predictor.fromJSON or sphering predict.', 'JSON文件，可交给Predictor.fromJSON或sphering predict。')}</p>
  </div>`;
}

/** The stages are file, parsing, search and prediction. Changing a stage clears the results of all later stages. */
class DataSection extends Section {
  private readonly source = new FileSource(this);
  private readonly inspectionTask = new BackgroundTask<Inspection>(this, (inspection) =>
    this.dispatchResult({ inspection }),
  );
  private readonly searchTasks = {
    train: new BackgroundTask<SearchResult>(this, (searchResult) => this.dispatchResult(searchResult)),
    compare: new BackgroundTask<SearchResult>(this, (searchResult) => this.dispatchResult(searchResult)),
  };
  private readonly fitTask = new BackgroundTask<string>(this, (json) =>
    downloadFile('preprocessor.json', createJsonBlob(json)),
  );
  private readonly predictionPanel = new PredictionPanel(this, ({ csv }) => this.dispatchResult({ predictions: csv }));
  /** Imports reports.ts once a file is selected, so that bundlers can split it out. */
  private readonly reportModuleTask = new BackgroundTask<typeof import('./reports.ts')>(this);
  /** The most recently started search comes first, so that its result appears directly below the buttons. */
  private searchOrder: SearchMode[] = ['train', 'compare'];
  /** Name of the method to download. Undefined selects the recommended method. */
  private selectedMethod?: string;

  private dispatchResult(result: DataResult): void {
    this.dispatchLabEvent('result', { result });
  }

  private get request(): FileRequest | undefined {
    const { request } = this.source;
    return request && { ...request, options: { ...request.options, label: resolveLabelColumn(this.source) } };
  }

  private get latestSearchResult(): SearchResult | undefined {
    return this.searchOrder.map((mode) => this.searchTasks[mode].result).find(Boolean);
  }

  private get searchDependencies(): unknown[] {
    return [this.source.file, this.source.options, this.context.settings.seed];
  }

  protected override willUpdate(): void {
    const { source, inspectionTask, searchTasks } = this;
    source.refreshPreview();
    if (source.file) this.reportModuleTask.startIfChanged([], () => import('./reports.ts'));
    else this.reportModuleTask.clear();
    const { request } = this;
    if (!request) inspectionTask.clear();
    else
      inspectionTask.startIfChanged([source.file, source.options], ({ signal, reportProgress }) =>
        startTableWorker(signal)('inspectFile', request, reportProgress),
      );
    for (const task of Object.values(searchTasks)) if (!task.hasDependencies(this.searchDependencies)) task.clear();
    if (!this.latestSearchResult) this.fitTask.clear();
    if (!source.file) this.predictionPanel.closeFile();
    const trainResult = searchTasks.train.result;
    this.predictionPanel.updateModel(trainResult && 'model' in trainResult ? trainResult.model : undefined);
  }

  private renderFileOptions(validation?: Verdict): TemplateResult {
    const { source } = this;
    const { localizer } = this.context;
    const { translate } = localizer;
    const columnOptions: SelectOption[] = [
      ...source.columnNames.map((name, j): SelectOption => [String(j), name]),
      ['', translate('(none)', '（无）')],
    ];
    const onLabelSelect = (column: string): void => source.updateOptions({ label: column ? Number(column) : null });
    const labelControl = renderLabelledInput(
      translate('Label column', '标签列'),
      renderSelect('label', columnOptions, String(resolveLabelColumn(source) ?? ''), onLabelSelect),
    );
    const trainingControls = (['task', 'balanced', 'time', 'group'] as const).map((name) =>
      renderOptionMenu(name, source, localizer),
    );
    const resolvedRoles = resolveRoles(this.inspectionTask.result?.roles, validation);
    const notes = describeParserWarnings(source.filePreview.table ?? {}, localizer);
    return html`${renderParserControls(source, localizer, [labelControl], trainingControls)} ${renderLabelNotice(source, localizer)}
      ${renderPreview(source, localizer, (column) => renderRoleMenu(column, source, resolvedRoles, localizer))}
      ${notes.length > 0 ? html`<p class="note">${localizer.joinSentences(...notes)}</p>` : nothing}`;
  }

  private renderSearchButtons(request: FileRequest): TemplateResult {
    const { localizer, settings } = this.context;
    const { translate } = localizer;
    const renderButton = (mode: SearchMode, label: string): TemplateResult => {
      const startSearch = (): void => {
        this.selectedMethod = undefined;
        this.searchOrder = [mode, ...this.searchOrder.filter((otherMode) => otherMode !== mode)];
        this.searchTasks[mode].clear();
        const searchRequest = { ...request, mode, seed: settings.seed };
        this.searchTasks[mode].start(
          ({ signal, reportProgress }) => startTableWorker(signal)('searchFile', searchRequest, reportProgress),
          this.searchDependencies,
        );
      };
      return renderRunButton(localizer, this.searchTasks[mode], label, startSearch, mode);
    };
    return html`<div class="controls bottom">
      ${renderButton('train', translate('Train a model', '训练模型'))} ${renderButton('compare', translate('Compare methods', '比较各种方法'))}
    </div>`;
  }

  private renderPreprocessorDownload(
    request: FileRequest,
    { ranking, recommended, recipe }: Verdict,
  ): OptionalTemplate {
    const { localizer } = this.context;
    const { translate } = localizer;
    const selected =
      ranking.find(({ name, step }) => (this.selectedMethod ? name === this.selectedMethod : step === recommended)) ??
      ranking[0];
    if (!selected) return nothing;
    const startFit = (): void =>
      this.fitTask.start(({ signal, reportProgress }) =>
        startTableWorker(signal)('fitFile', { ...request, recipe, step: selected.step }, reportProgress),
      );
    const onMethodSelect = (method: string): void => {
      this.selectedMethod = method;
      this.requestUpdate();
    };
    return html`<div class="controls bottom">
      ${renderLabelledInput(
        getCommonTerms(localizer).method,
        renderSelect(
          'step',
          ranking.map(({ name }): SelectOption => [name, formatMethodList([name], localizer)]),
          selected.name,
          onMethodSelect,
        ),
      )}
      ${renderRunButton(localizer, this.fitTask, translate('Download the preprocessor', '下载预处理器'), startFit, 'download-preprocessor')}
      <p class="note">${translate('JSON for Preprocessor.fromJSON or sphering apply, fitted on every row.', '用全部行拟合的 JSON 文件，可交给 Preprocessor.fromJSON 或 sphering apply。')}</p>
    </div>`;
  }

  /** Renders the report of one search, its downloads and, for a trained model, the prediction stage. */
  private renderSearchResult(mode: SearchMode): OptionalTemplate {
    const { source, request } = this;
    const { localizer } = this.context;
    const [searchResult, reportModule] = [this.searchTasks[mode].result, this.reportModuleTask.result];
    if (!searchResult) return nothing;
    const hasModel = 'model' in searchResult;
    return html`${guard([searchResult, localizer, reportModule], () => reportModule?.renderSearchReport(searchResult, createMessageContext(source, localizer)))}
      ${hasModel ? renderModelDownload(searchResult.model, localizer) : nothing}
      ${request && searchResult === this.latestSearchResult ? this.renderPreprocessorDownload(request, getValidation(searchResult)) : nothing}
      ${hasModel ? this.predictionPanel.render(localizer, searchResult.training.test.metric !== 'r2', source.isExample) : nothing}`;
  }

  protected renderFigure(): TemplateResult {
    const { source, request, latestSearchResult, inspectionTask, searchTasks, fitTask } = this;
    const { localizer } = this.context;
    const { translate } = localizer;
    const [messageContext, inspection, reportModule] = [
      createMessageContext(source, localizer),
      inspectionTask.result,
      this.reportModuleTask.result,
    ];
    const validation = latestSearchResult && getValidation(latestSearchResult);
    const searchResults = repeat(
      this.searchOrder,
      (mode) => mode,
      (mode) => this.renderSearchResult(mode),
    );
    // A table with only text columns has no spectrum to inspect, but can still be used for training.
    const isReadable = inspection || (inspectionTask.error as SpheringError)?.problem?.id === 'nothing-to-inspect';
    const error =
      source.error ??
      this.reportModuleTask.error ??
      searchTasks.train.error ??
      searchTasks.compare.error ??
      fitTask.error ??
      (isReadable ? undefined : inspectionTask.error);
    return html`${renderDropZone('table', source, translate('Drop a table here, or choose one', '把表格文件拖到这里，或点击选择'), localizer)}
      ${source.file ? this.renderFileOptions(validation) : renderExampleButton('train', source, translate('Try it on example digits', '没有文件？用示例数据试试'))}
      ${renderErrorWithFixes(error, source, localizer)} ${renderProgressBar(localizer, inspectionTask)}
      ${request && isReadable && request.options.label !== null ? this.renderSearchButtons(request) : nothing}
      ${searchResults}
      ${guard([inspection, localizer, reportModule], () => inspection && reportModule?.renderInspectionReport(inspection, messageContext))}`;
  }
}

export const dataSection: SectionDefinition = { element: DataSection, getSectionText, styles };
