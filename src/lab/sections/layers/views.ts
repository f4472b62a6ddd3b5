import { html, nothing, svg, type TemplateResult } from 'lit';
import { drawScoreChart, formatNumber, formatPercent } from '../../../charts/index.ts';
import type { Matrix } from '../../../index.ts';
import { NORMALIZATIONS } from '../../../nn/options.ts';
import { getMethodStyleIndex } from '../../../report/methods.ts';
import type { LabContext } from '../../components/context.ts';
import { renderTerm } from '../../components/definitions.ts';
import { renderChart } from '../../components/figure.ts';
import { renderImageStrip } from '../../components/image-strip.ts';
import { renderPanel, renderReadouts } from '../../components/layout.ts';
import { renderDeferred } from '../../components/render-queue.ts';
import { getCommonTerms, getMethodLabel } from '../../components/terms.ts';
import { getUnitMetric } from '../race/text.ts';
import type { AutoencoderResult, AutoencoderSnapshot } from './autoencoder.ts';
import type { LayerSignals, NormalizationComparison } from './jobs.ts';
import { COMPARED_METHODS } from './settings.ts';
import { formatMagnitude, getNormalizationPhrases } from './text.ts';

/** Bar heights use a square-root scale, so that small bins remain visible beside a large one. */
function renderHistogram(fractions: readonly number[]): TemplateResult {
  const maxFraction = Math.max(...fractions);
  const barPath = fractions
    .map((fraction, bin) => `M${bin} 1v${-Math.sqrt(fraction / maxFraction).toFixed(3)}h.85V1`)
    .join('');
  return html`<svg class="histogram" viewBox="0 0 ${fractions.length} 1" preserveAspectRatio="none" aria-hidden="true"><path d=${barPath} /></svg>`;
}

/** Renders `text` above a bar that is filled to `fraction`. */
function renderMeterCell(text: string, fraction: number): TemplateResult {
  return html`<td>${text}<div class="meter"><span .style="width: ${100 * Math.min(1, Math.max(0, fraction))}%"></span></div></td>`;
}

/** The base-10 exponents that each column's bars span at least, so that ordinary networks share one scale. */
const MIN_EXPONENT_RANGES = { activationStd: [-4, 2], gradientSpread: [-6, 2], inputEffectiveConditionNumber: [0, 12] };

/** Renders `layer[metric]` on a log scale that covers its value in all `layers`. */
function renderLogMeterCell(
  layers: LayerSignals['layers'],
  layer: LayerSignals['layers'][number],
  metric: keyof typeof MIN_EXPONENT_RANGES,
): TemplateResult {
  const exponents = layers.map((otherLayer) => Math.log10(otherLayer[metric])).filter(Number.isFinite);
  const [defaultMin, defaultMax] = MIN_EXPONENT_RANGES[metric];
  const [min, max] = [Math.min(defaultMin, Math.min(...exponents) - 1), Math.max(defaultMax, ...exponents)];
  return renderMeterCell(formatMagnitude(layer[metric]), (Math.log10(layer[metric]) - min) / (max - min));
}

export function renderSignalTable(
  { localizer, settings }: LabContext,
  signals: LayerSignals | undefined,
): TemplateResult {
  const { translate } = localizer;
  const unitMetric = getUnitMetric(settings.activation, localizer);
  const [low, high] = signals?.span.map(formatNumber) ?? [];
  const renderRow = (
    layer: LayerSignals['layers'][number],
    index: number,
    layers: LayerSignals['layers'],
  ): TemplateResult => {
    const inactiveFraction = Math.max(layer.saturatedShare, layer.deadShare);
    return html`<tr>
      <th scope="row">${index + 1}</th><td>${renderHistogram(layer.histogram)}</td>
      ${renderLogMeterCell(layers, layer, 'activationStd')} ${renderLogMeterCell(layers, layer, 'gradientSpread')}
      ${unitMetric ? renderMeterCell(formatPercent(inactiveFraction, 0), inactiveFraction) : nothing} ${renderLogMeterCell(layers, layer, 'inputEffectiveConditionNumber')}
    </tr>`;
  };
  const caption = translate(
    'The signal flows down the table, and the gradient flows up. Std is the standard deviation. Condition numbers leave out directions of zero variance. All bars but the percentages are logarithmic.',
    '信号自上而下传播，梯度自下而上。条件数不计方差为零的方向。除百分比外，横条都是对数刻度。',
  );
  return html`<figure class="figure">
    <table class="signals">
      <thead><tr>
        <th>${translate('Layer', '层')}</th>
        <th><span><i>${low}</i>${translate('Output', '输出')}<i>${high}</i></span></th>
        <th>${renderTerm(localizer, 'activationStd', translate('Signal std', '信号标准差'))}&nbsp;↓</th><th>${renderTerm(localizer, 'gradientStd', translate('Gradient std', '梯度标准差'))}&nbsp;↑</th>
        ${unitMetric ? html`<th class="inactive">${renderTerm(localizer, unitMetric.term, unitMetric.label)}</th>` : nothing}
        <th>${renderTerm(localizer, 'conditionNumber', translate('Input condition number', '输入的条件数'))}</th>
      </tr></thead>
      <tbody>${signals?.layers.map(renderRow) ?? Array.from({ length: settings.depth }, (_, index) => html`<tr><th>${index + 1}</th></tr>`)}</tbody>
    </table>
    <figcaption>${caption}</figcaption>
  </figure>`;
}

export function renderComparisonCharts(
  { localizer }: LabContext,
  comparisons: readonly NormalizationComparison[] | undefined,
): TemplateResult {
  const commonTerms = getCommonTerms(localizer);
  const renderComparisonChart = (normalization: NormalizationComparison['normalization']): TemplateResult => {
    const title = getNormalizationPhrases(localizer)[normalization];
    const scores = COMPARED_METHODS.map((input) => {
      const accuracy = comparisons?.find(
        (comparison) => comparison.input === input && comparison.normalization === normalization,
      )?.accuracy;
      const name = getMethodLabel(input, localizer);
      return {
        name: accuracy?.diverged ? `${name} (${commonTerms.diverged} ×${accuracy.diverged})` : name,
        styleIndex: getMethodStyleIndex(input),
        mean: NaN,
        ...accuracy,
      };
    });
    return renderPanel(
      title,
      renderChart([comparisons, localizer], (frame) =>
        drawScoreChart({ ...frame, description: title, xLabel: commonTerms.accuracy, domain: [0, 1], scores }),
      ),
    );
  };
  return html`<div class="pairings figure">${NORMALIZATIONS.map(renderComparisonChart)}</div>`;
}

/** Renders one line per angle, measured from a horizontal axis that represents the PCA subspace. */
function renderAnglePlot(angles: readonly number[], label: string, axisLabel: string): TemplateResult {
  const angleLines = angles.map(
    (angle) => svg`<g .style="rotate: ${-angle}deg"><path d="M0 0h100" /><circle cx="100" r="2.4" /></g>`,
  );
  return html`<svg class="angle-plot" viewBox="-14 -110 132 124" role="img" aria-label="${label}: ${angles.map((angle) => `${angle}°`).join(', ')}">
    <path class="dial" d="M0 0v-100a100 100 0 0 1 100 100" /><path class="floor" d="M0 0h100" />${angleLines}
    <text y="-104">90°</text><text x="110" y="2">0°</text><text x="50" y="10">${axisLabel}</text>
  </svg>`;
}

export function renderSnapshot(
  { localizer, images }: LabContext,
  autoencoder: AutoencoderResult | undefined,
  snapshot: AutoencoderSnapshot | undefined,
): TemplateResult {
  const { translate } = localizer;
  const renderStripPanel = (title: string, imageRows: Matrix | undefined): TemplateResult =>
    renderPanel(
      title,
      html`<div class="strip" .style="--count: ${imageRows?.rows ?? 1}">${renderDeferred([imageRows, localizer], () => imageRows && renderImageStrip(imageRows, images.size, title))}</div>`,
    );
  const title = translate('Angles between the two subspaces', '两个子空间的夹角');
  return html`<div class="columns figure">
    <div class="strips">
      ${renderStripPanel(translate('The principal components', 'PCA的主成分'), autoencoder?.components)}
      ${renderStripPanel(translate('Their projections onto the decoder’s subspace', '它们在解码器子空间上的投影'), snapshot?.projectedComponents)}
      ${renderStripPanel(translate('The decoder’s weights for each latent unit', '每个潜在单元的解码器权重'), snapshot?.decoder)}
    </div>
    ${renderPanel(
      title,
      html`${renderAnglePlot(snapshot?.angles ?? [], title, translate('PCA’s subspace', 'PCA的子空间'))}
      ${renderReadouts([
        [
          translate('Variance that the autoencoder reconstructs', '自编码器重建的方差'),
          formatPercent(snapshot ? Math.max(0, snapshot.kept) : NaN),
        ],
        [translate('Variance that PCA keeps', 'PCA保留的方差'), formatPercent(autoencoder?.kept ?? NaN)],
      ])}`,
    )}
  </div>`;
}
