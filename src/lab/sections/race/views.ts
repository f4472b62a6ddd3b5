/** The per-run panels and the learning curves. */

import { html, nothing, type TemplateResult } from 'lit';
import { type Curve, drawCurveChart, formatNumber, formatPercent, getSeriesColor } from '../../../charts/index.ts';
import type { Matrix } from '../../../index.ts';
import { getMethodStyleIndex } from '../../../report/methods.ts';
import type { LabContext } from '../../components/context.ts';
import { renderTerm } from '../../components/definitions.ts';
import { renderChart } from '../../components/figure.ts';
import type { TermName } from '../../components/glossary.ts';
import { renderImageStrip } from '../../components/image-strip.ts';
import { renderDeferred } from '../../components/render-queue.ts';
import { getCommonTerms, getMethodLabel } from '../../components/terms.ts';
import type { RaceResult } from './jobs.ts';
import { getFailureLabels, getUnitMetric } from './text.ts';
import type { RunMetrics } from './training-run.ts';

/** Upper limit of the loss axis, so that a diverging run does not compress the other curves. */
const MAX_PLOTTED_LOSS = 1e6;

function renderRunPanel(
  { localizer, settings, images }: LabContext,
  runIndex: number,
  samples?: Matrix,
  metrics?: RunMetrics,
): TemplateResult {
  const commonTerms = getCommonTerms(localizer);
  const method = settings.lanes[runIndex];
  const renderLabel = (term: TermName, label: string): unknown =>
    runIndex === 0 ? renderTerm(localizer, term, label) : label;
  const { conditionNumber = NaN, loss = NaN, accuracy = NaN, failure } = metrics ?? {};
  const unitMetric = getUnitMetric(settings.activation, localizer);
  const fraction = (unitMetric && metrics?.[unitMetric.field]) ?? NaN;
  const imagesLabel = localizer.translate('What this network sees', '这个网络看到的输入');
  const componentCountLabel = samples && method.startsWith('pca') ? html` <small>k = ${samples.cols}</small>` : nothing;
  return html`<div class="lane ${failure ? 'failed' : ''}" .style="--series-color: ${getSeriesColor(getMethodStyleIndex(method))}">
    <h3>${getMethodLabel(method, localizer)}${componentCountLabel}</h3>
    <div>${renderDeferred([samples, localizer], () => (samples ? renderImageStrip(samples, images.size, imagesLabel) : nothing))}
      ${failure ? html`<p class="flag">${getFailureLabels(localizer)[failure]}</p>` : nothing}</div>
    <dl>
      <div class="headline"><dt>${renderLabel('testAccuracy', commonTerms.accuracy)}</dt><dd>${formatPercent(accuracy)}</dd></div>
      <div><dt>${renderLabel('loss', commonTerms.trainingLoss)}</dt><dd>${formatNumber(loss)}</dd></div>
      <div><dt>${renderLabel('conditionNumber', commonTerms.conditionNumber)}</dt><dd>${formatNumber(conditionNumber)}</dd></div>
      ${unitMetric ? html`<div><dt>${renderLabel(unitMetric.term, unitMetric.label)}</dt><dd>${formatPercent(fraction, 0)}</dd></div>` : nothing}
    </dl>
    ${unitMetric ? html`<div class="meter"><span .style="width: ${100 * fraction || 0}%"></span></div>` : nothing}
  </div>`;
}

export function renderRunPanels(
  context: LabContext,
  samples: readonly Matrix[] = [],
  runMetrics: readonly RunMetrics[] = [],
): TemplateResult {
  const { settings, localizer } = context;
  const caption = getUnitMetric(settings.activation, localizer)?.caption;
  return html`<figure class="figure">
    <div class="lanes">${settings.lanes.map((_, i) => renderRunPanel(context, i, samples[i], runMetrics[i]))}</div>
    ${caption ? html`<figcaption>${caption}</figcaption>` : nothing}
  </figure>`;
}

function extractCurve(
  history: readonly RaceResult[],
  runIndex: number,
  metric: 'loss' | 'accuracy',
): Pick<Curve, 'steps' | 'values'> {
  const points = new Map(history.map(({ step, standings }) => [step, standings[runIndex][metric]]));
  const peak = history.at(-1)?.standings[runIndex].peak;
  if (peak && metric === 'loss') points.set(peak.step, peak.loss);
  const steps = [...points.keys()].sort((a, b) => a - b);
  return { steps, values: steps.map((step) => points.get(step) as number) };
}

export function renderLearningCurves(
  { localizer, settings }: LabContext,
  history: readonly RaceResult[] | undefined,
  lastStep: number,
): TemplateResult {
  const commonTerms = getCommonTerms(localizer);
  const renderMetricChart = (metric: 'loss' | 'accuracy', yLabel: string): TemplateResult =>
    renderChart([history, localizer, lastStep], (frame) => {
      const series = settings.lanes.map((method, i) => ({
        name: getMethodLabel(method, localizer),
        styleIndex: getMethodStyleIndex(method),
        ...extractCurve(history ?? [], i, metric),
      }));
      const losses = series.flatMap(({ values }) => Array.from(values, (loss) => Math.min(loss, MAX_PLOTTED_LOSS)));
      return drawCurveChart({
        ...frame,
        description: localizer.translate(`${yLabel} of each network, step by step`, `各网络的${yLabel}随步数的变化`),
        xLabel: commonTerms.step,
        yLabel,
        lastStep,
        series,
        ...(metric === 'loss' ? { log: true, domain: [0.01, 10, ...losses] } : { unit: 'percent', domain: [0, 1] }),
      });
    });
  return html`<div class="columns"><div>${renderMetricChart('loss', commonTerms.trainingLoss)}</div><div>${renderMetricChart('accuracy', commonTerms.accuracy)}</div></div>`;
}
