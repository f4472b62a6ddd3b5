import { html, nothing, svg, type TemplateResult } from 'lit';
import { drawCurveChart, formatNumber, formatPercent, getSeriesColor } from '../../../charts/index.ts';
import type { LabContext } from '../../components/context.ts';
import { type OptionalTemplate, renderDropdown } from '../../components/controls.ts';
import { renderTerm } from '../../components/definitions.ts';
import { renderChart } from '../../components/figure.ts';
import type { TermName } from '../../components/glossary.ts';
import { renderAxisLabels, renderReadouts } from '../../components/layout.ts';
import { renderDeferred } from '../../components/render-queue.ts';
import { getCommonTerms, getMethodLabel } from '../../components/terms.ts';
import { fields, type Settings } from '../../settings.ts';
import { getUnitMetric } from '../race/text.ts';
import { renderNetworkDiagram } from './diagram.ts';
import type { PlaygroundState } from './jobs.ts';
import type { NetworkVisualization } from './playground-run.ts';
import type { PointEditor } from './point-editor.ts';
import { renderScalarField } from './scalar-field.ts';
import { formatNetworkName, getAccuracyLabel } from './text.ts';

const INPUT_SETTING_NAMES = ['inputA', 'inputB'] as const;
/** Series colors 0 and 1 are reserved for the classes. */
const FIRST_COLOR_INDEX = 2;

/** Returns the names of the input features of network `index`. After PCA they are principal components. */
function getInputNames(settings: Settings, index: number): string[] {
  const names = settings.features === 'squares' ? ['x', 'y', 'x²', 'y²', 'xy'] : ['x', 'y'];
  return settings[INPUT_SETTING_NAMES[index]].startsWith('pca') ? names.map((_, i) => `PC${i + 1}`) : names;
}

const renderPoints = (pointPaths: readonly string[] = []): unknown =>
  pointPaths.map((d, label) => svg`<path class="dots class-${label}" d=${d} />`);

/** Renders the preprocessed points, with the axes and the unit circle for scale. */
function renderInputPlot(inputPlot: NetworkVisualization['inputPlot'] | undefined, label: string): TemplateResult {
  return html`<svg viewBox="0 0 100 100" role="img" aria-label=${label}>
    <path class="cross" d="M0 50h100M50 0v100" />${renderPoints(inputPlot?.pointPaths)}
    <circle cx="50" cy="50" r=${inputPlot ? 50 / inputPlot.axisLimit : 0} />
    <text x="97" y="10">${inputPlot ? `±${formatNumber(Number(inputPlot.axisLimit.toPrecision(2)))}` : ''}</text>
  </svg>`;
}

function renderNetworkPanel(
  context: LabContext,
  index: number,
  snapshot: PlaygroundState | undefined,
  pointEditor: PointEditor,
): TemplateResult {
  const { localizer, settings } = context;
  const { translate } = localizer;
  const commonTerms = getCommonTerms(localizer);
  const [metrics, visualization] = [snapshot?.networks[index], snapshot?.visualizations[index]];
  const name = translate(`Network ${'AB'[index]}`, `网络${'AB'[index]}`);
  const methodLabels = Object.fromEntries(
    fields.inputA.choices.map((method) => [method, getMethodLabel(method, localizer)]),
  );
  const menu = renderDropdown(
    context,
    INPUT_SETTING_NAMES[index],
    name,
    methodLabels as Record<Settings['inputA'], string>,
  );
  const getLatestValue = (values?: number[]): number => (metrics?.diverged ? NaN : (values?.at(-1) ?? NaN));
  const unitMetric = settings.units.length > 0 ? getUnitMetric(settings.activation, localizer) : undefined;
  const [inputTitle, boundaryTitle] = [
    translate('Network input', '网络的输入'),
    pointEditor.isEnabled ? translate('Draw here', '在这里画点') : translate('Decision boundary', '决策边界'),
  ];
  const renderLabel = (term: TermName, label: string): unknown =>
    index === 0 ? renderTerm(localizer, term, label) : label;
  const inputNames = getInputNames(settings, index);
  return html`<div class="network-panel" .style="--series-color: ${getSeriesColor(FIRST_COLOR_INDEX + index)}">
    <header>
      ${menu === nothing ? html`<h3>${formatNetworkName(index, settings[INPUT_SETTING_NAMES[index]], localizer)}</h3>` : menu}
      ${renderReadouts([[getAccuracyLabel(settings, localizer), metrics?.diverged ? commonTerms.diverged : formatPercent(getLatestValue(metrics?.accuracies))]])}
    </header>
    <figure class="input-plot">
      <figcaption>${inputTitle}</figcaption>
      <div>${renderInputPlot(visualization?.inputPlot, `${name}: ${inputTitle}`)}${renderAxisLabels(inputNames[0], inputNames[1])}</div>
      ${renderReadouts([
        [renderLabel('conditionNumber', commonTerms.conditionNumber), formatNumber(metrics?.conditionNumber ?? NaN)],
        [renderLabel('loss', commonTerms.trainingLoss), formatNumber(getLatestValue(metrics?.trainingLosses))],
        ...(unitMetric
          ? [
              [
                renderLabel(unitMetric.term, unitMetric.label),
                formatPercent(getLatestValue(metrics && [metrics[unitMetric.field]]), 0),
              ] as const,
            ]
          : []),
      ])}
    </figure>
    <figure class="boundary-plot">
      <figcaption>${boundaryTitle}</figcaption>
      <div>
        ${visualization?.probabilityMargin ? renderScalarField(visualization.probabilityMargin) : nothing}
        <svg viewBox="0 0 100 100" role="img" aria-label="${name}: ${boundaryTitle}">
          <path class="boundary" d=${visualization?.boundary ?? ''} />
          ${renderPoints(settings.shape === 'drawn' ? pointEditor.pointPaths : snapshot?.pointPaths[settings.shown])}
        </svg>
        ${renderAxisLabels('x', 'y')} ${pointEditor.renderDrawingArea()}
      </div>
    </figure>
  </div>`;
}

export function renderNetworkPanels(
  context: LabContext,
  snapshot: PlaygroundState | undefined,
  pointEditor: PointEditor,
): TemplateResult {
  return html`<div class="network-panels figure">${INPUT_SETTING_NAMES.map((_, index) => renderNetworkPanel(context, index, snapshot, pointEditor))}</div>`;
}

/** Renders the plot caption and the menu that selects training or test points. */
export function renderPlotNotes(context: LabContext): TemplateResult {
  const { translate } = context.localizer;
  const splitLabels = { train: translate('Training points', '训练点'), test: translate('Test points', '测试点') };
  const note = translate(
    'Inputs are drawn to scale: each ring has radius 1. Boundaries are drawn with the shift, stretch and tilt undone, so that the two can be compared. The condition number counts the bias as an input.',
    '输入按实际比例绘制，圆圈的半径为1。边界图抵消了平移、拉伸和倾斜，方便左右对比。条件数把偏置也算作一个输入。',
  );
  return html`<div class="plot-notes">
    <p class="note">${note}</p>
    ${context.settings.shape === 'drawn' ? nothing : renderDropdown(context, 'shown', translate('Show', '显示'), splitLabels)}
  </div>`;
}

export function renderNetworkDiagrams(
  { localizer, settings }: LabContext,
  snapshot: PlaygroundState | undefined,
): TemplateResult {
  const { translate } = localizer;
  const layerNames = [
    translate('Input', '输入'),
    ...settings.units.map((_, i) => translate(`Layer ${i + 1}`, `第${i + 1}层`)),
    translate('Output', '输出'),
  ];
  const renderDiagramPanel = (input: (typeof INPUT_SETTING_NAMES)[number], index: number): TemplateResult => {
    const name = formatNetworkName(index, settings[input], localizer);
    const description = translate(`The units and weights of ${name}`, `${name}的单元与权重`);
    const labels = { description, layerNames, inputNames: getInputNames(settings, index) };
    const visualization = snapshot?.visualizations[index];
    const diagram = renderDeferred([visualization, JSON.stringify(labels)], () =>
      renderNetworkDiagram(visualization ?? {}, settings.units, labels),
    );
    return html`<figure><h3>${name}</h3>${diagram}</figure>`;
  };
  return html`<div class="columns figure">${INPUT_SETTING_NAMES.map(renderDiagramPanel)}</div>
    <p class="note">${localizer.translate(
      'Each square shows one unit’s output at every point of the plane. A line’s width is the size of a weight, and its colour the sign. A square of one colour tells no points apart.',
      '每个方块是一个单元在平面各处的输出。连线越粗，权重越大，颜色表示正负。整块同色的单元分不开任何点。',
    )}</p>`;
}

export function renderLearningCurves(
  { localizer, settings }: LabContext,
  snapshot: PlaygroundState | undefined,
  lastEpoch: number,
): TemplateResult {
  const { translate } = localizer;
  const renderMetricChart = (
    metric: 'trainingLosses' | 'testLosses' | 'accuracies',
    yLabel: string,
  ): OptionalTemplate =>
    renderChart([snapshot, localizer, yLabel, lastEpoch], (frame) => {
      const series = INPUT_SETTING_NAMES.map((input, index) => ({
        name: formatNetworkName(index, settings[input], localizer),
        styleIndex: FIRST_COLOR_INDEX + index,
        values: snapshot?.networks[index][metric] ?? [],
      }));
      const losses =
        snapshot?.networks.flatMap(({ trainingLosses, testLosses }) => [...trainingLosses, ...testLosses]) ?? [];
      return drawCurveChart({
        ...frame,
        height: 200,
        description: translate(`${yLabel} of each network, epoch by epoch`, `各网络的${yLabel}随轮数的变化`),
        xLabel: translate('Epoch', '轮数'),
        yLabel,
        lastStep: lastEpoch,
        series,
        ...(metric === 'accuracies'
          ? { unit: 'percent', domain: [0.4, 1, ...series.flatMap(({ values }) => values)] }
          : { log: true, domain: [0.01, 1, ...losses] }),
      });
    });
  const hasTestSet = settings.shape !== 'drawn';
  return html`<div class="columns curves ${hasTestSet ? 'three' : ''}">
    ${renderMetricChart('trainingLosses', getCommonTerms(localizer).trainingLoss)} ${hasTestSet ? renderMetricChart('testLosses', translate('Test loss', '测试损失')) : nothing}
    ${renderMetricChart('accuracies', getAccuracyLabel(settings, localizer))}
  </div>`;
}
