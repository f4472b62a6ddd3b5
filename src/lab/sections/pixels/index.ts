import { html, nothing, type TemplateResult } from 'lit';
import { drawHeatMap, drawSpectrumChart, formatNumber } from '../../../charts/index.ts';
import { getMethodStyleIndex } from '../../../report/methods.ts';
import { BackgroundTask } from '../../components/background-task.ts';
import { renderSuggestions } from '../../components/buttons.ts';
import {
  renderComponentsSlider,
  renderEpsilonSlider,
  renderRadio,
  renderSkewSlider,
} from '../../components/controls.ts';
import { renderTerm } from '../../components/definitions.ts';
import { renderChart } from '../../components/figure.ts';
import { renderImageStrip } from '../../components/image-strip.ts';
import { renderError, renderFindings, renderPanel, renderReadouts } from '../../components/layout.ts';
import { renderDeferred } from '../../components/render-queue.ts';
import { Section, type SectionDefinition } from '../../components/section.ts';
import { getCommonTerms, getMethodLabel } from '../../components/terms.ts';
import type { PixelMethod } from '../../compute/inputs.ts';
import { fields } from '../../settings.ts';
import type { CovarianceStatistics, PixelResult } from './jobs.ts';
import { styles } from './styles.ts';
import { describePixels, getGalleryCaptions, getSectionText } from './text.ts';

/** Uses 4 decimals within 0.01 of 1, so that unit variance can be verified. */
const formatVariance = (value: number): string => (Math.abs(value - 1) < 0.01 ? value.toFixed(4) : formatNumber(value));

class PixelsSection extends Section {
  private readonly task = new BackgroundTask<PixelResult>(this, (result) =>
    this.dispatchLabEvent('result', { result }),
  );

  protected override willUpdate(): void {
    const { images, settings } = this.context;
    const { seed, skew, method, epsilon, components } = settings;
    this.task.startIfChanged([images, seed, skew, method, epsilon, components], () =>
      this.callWorker('computePixelStatistics', { images, settings }),
    );
  }

  private renderGallery({ gallery, components, size }: PixelResult): TemplateResult {
    const { context } = this;
    const { localizer } = context;
    const { translate } = localizer;
    const rows = fields.method.choices.map(
      (method) => html`<label class=${method === context.settings.method ? 'chosen' : ''}>
        ${context.isShown('method') ? renderRadio(context, 'method', method) : nothing}
        <span><b>${getMethodLabel(method, localizer)}</b> ${getGalleryCaptions(components, localizer)[method]}</span>
        ${renderDeferred([gallery, localizer], () => renderImageStrip(gallery[method], size, translate('Sample images', '示例图片')))}
      </label>`,
    );
    return html`<div class="gallery figure" role="group" aria-label=${getCommonTerms(localizer).method}>${rows}</div>`;
  }

  private renderCovariance(title: string, statistics: CovarianceStatistics, method: PixelMethod): TemplateResult {
    const { localizer } = this.context;
    const { translate } = localizer;
    const heatMapChart = renderChart([statistics, localizer], (frame) =>
      drawHeatMap({ ...frame, description: title, matrix: statistics.covariance }),
    );
    const readouts = renderReadouts([
      [
        renderTerm(localizer, 'conditionNumber', getCommonTerms(localizer).conditionNumber),
        formatNumber(statistics.conditionNumber),
      ],
      [translate('Diagonal', '对角元'), [...new Set(statistics.diagonal.map(formatVariance))].join('–')],
      [translate('Largest off the diagonal', '非对角元最大值'), formatNumber(statistics.offDiagonal)],
    ]);
    const axisLabel = method.startsWith('pca') ? translate('Component', '主成分') : translate('Pixel', '像素');
    const labelledChart = html`<div class="heat-map">${heatMapChart}<span class="rows">${axisLabel} →</span><span class="cols">${axisLabel} →</span></div>`;
    return renderPanel(title, [labelledChart, readouts]);
  }

  private renderSpectrum(result: PixelResult): TemplateResult {
    const { localizer } = this.context;
    const { translate } = localizer;
    const { method, before, after, components } = result;
    const statisticsByMethod = new Map<PixelMethod, CovarianceStatistics>([
      ['none', before],
      [method, after],
    ]);
    const caption = translate(
      'The variance along each principal component. The ratio of a line’s first value to its last is the condition number.',
      '各主成分上的方差。曲线首尾相差的倍数就是条件数。',
    );
    const chart = renderChart([result, localizer], (frame) =>
      drawSpectrumChart({
        ...frame,
        height: 300,
        description: caption,
        xLabel: translate('Principal component', '主成分'),
        yLabel: translate('Eigenvalue', '特征值'),
        series: Array.from(statisticsByMethod, ([seriesMethod, { eigenvalues }]) => ({
          name: getMethodLabel(seriesMethod, localizer),
          styleIndex: getMethodStyleIndex(seriesMethod),
          values: eigenvalues,
        })),
        shadedRange: method.startsWith('pca') ? [1, components] : undefined,
      }),
    );
    return renderPanel(translate('The eigenvalue spectrum', '特征值谱'), chart, caption);
  }

  private renderEigenvectors(
    result: PixelResult,
    field: 'leadingEigenvectors' | 'trailingEigenvectors',
    title: string,
  ): TemplateResult {
    const { localizer } = this.context;
    const { translate } = localizer;
    const { eigenvalues, rank } = result.before;
    const firstIndex = field === 'leadingEigenvectors' ? 0 : rank - result[field].rows;
    const [firstEigenvalue, lastEigenvalue] = [firstIndex, firstIndex + result[field].rows - 1].map((index) =>
      formatNumber(eigenvalues[index]),
    );
    const imageStrip = html`${renderDeferred([result, localizer], () => renderImageStrip(result[field], result.size, title))}`;
    return renderPanel(
      title,
      imageStrip,
      translate(
        `Eigenvalues from ${firstEigenvalue} down to ${lastEigenvalue}.`,
        `特征值从${firstEigenvalue}递减到${lastEigenvalue}。`,
      ),
    );
  }

  private renderResult(result: PixelResult): TemplateResult {
    const { localizer } = this.context;
    const { translate } = localizer;
    const methodLabel = getMethodLabel(result.method, localizer);
    const caption = translate(
      'The same images after each method, each set on its own colour scale. Blue is positive and orange is negative.',
      '同一组图片经过不同处理后的样子。蓝色为正，橙色为负，各组色阶独立。',
    );
    return html`<figure>${this.renderGallery(result)}<figcaption>${caption}</figcaption></figure>
      <div class="columns three">
        ${this.renderCovariance(translate('Covariance matrix before', '协方差矩阵：处理前'), result.before, 'none')}
        ${this.renderCovariance(translate(`Covariance matrix: ${methodLabel}`, `协方差矩阵：${methodLabel}`), result.after, result.method)}
        ${this.renderSpectrum(result)}
      </div>
      ${renderFindings(describePixels(result, localizer))}
      <div class="columns">
        ${this.renderEigenvectors(result, 'leadingEigenvectors', translate('The first principal components, as images', '最前面的几个主成分，画成图片'))}
        ${this.renderEigenvectors(result, 'trailingEigenvectors', translate('The last principal components', '最后的几个主成分'))}
      </div>`;
  }

  protected renderFigure(): TemplateResult {
    const { context } = this;
    const { translate } = context.localizer;
    const { result, error } = this.task;
    const suggestionButtons = renderSuggestions(context, [
      [translate('ZCA with ε = 0.1', 'ZCA，ε 取 0.1'), { method: 'zca', epsilon: 0.1 }],
      [translate('Keep 8 components', '只留 8 个主成分'), { method: 'pca', components: 8 }],
      [translate('Feature scale ×25, standardized', '特征尺度 ×25 再标准化'), { method: 'standardize', skew: 25 }],
    ]);
    return html`<div class="controls">${renderEpsilonSlider(context)} ${renderComponentsSlider(context)} ${renderSkewSlider(context)}</div>
      ${result ? this.renderResult(result) : error ? renderError(context.localizer, error) : html`<div class="placeholder"></div>`} ${suggestionButtons}`;
  }
}

export const pixelsSection: SectionDefinition = { element: PixelsSection, getSectionText, styles };
