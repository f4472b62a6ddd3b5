import { html, type TemplateResult } from 'lit';
import { drawSweepChart, formatNumber, formatPercent } from '../../../charts/index.ts';
import { lessonProtocol } from '../../../lesson/protocol.ts';
import { getMethodStyleIndex } from '../../../report/methods.ts';
import { renderEpsilonSlider, renderSkewSlider } from '../../components/controls.ts';
import { renderChart } from '../../components/figure.ts';
import { formatScoreDifference } from '../../components/format.ts';
import { renderFindings, renderPanel } from '../../components/layout.ts';
import { MultiSeedSection } from '../../components/multi-seed-section.ts';
import type { SectionDefinition } from '../../components/section.ts';
import { getCommonTerms, getMethodLabel } from '../../components/terms.ts';
import { startLabWorker } from '../../compute/connect.ts';
import type { JobContext } from '../../compute/job-context.ts';
import type { SweepEntry, SweepResult } from './jobs.ts';
import { styles } from './styles.ts';
import { describeSweep, getSectionText } from './text.ts';

const METHODS = ['none', 'standardize', 'zca'] as const;
const { learningRates: LEARNING_RATES, steps: STEP_COUNT } = lessonProtocol.sweep;

class SweepSection extends MultiSeedSection<SweepResult> {
  protected getDependencies(): readonly number[] {
    const { skew, epsilon } = this.context.settings;
    return [skew, epsilon];
  }

  protected runTraining(
    seeds: number[],
    { signal, reportProgress }: JobContext<SweepResult>,
    partialResult?: SweepResult,
  ): Promise<SweepResult> {
    const { images, settings } = this.context;
    return startLabWorker(signal)(
      'sweepLearningRates',
      { images, settings, seeds, methods: METHODS, completedEntries: partialResult?.entries ?? [] },
      reportProgress,
    );
  }

  private findEntry(method: string, rate: number): SweepEntry | undefined {
    return this.task.result?.entries.find((entry) => entry.method === method && entry.learningRate === rate);
  }

  private renderTable(): TemplateResult {
    const { localizer } = this.context;
    const commonTerms = getCommonTerms(localizer);
    const renderCell = (entry: SweepEntry | undefined): TemplateResult => {
      if (!entry || entry.verdict === 'diverged') return html`<td>${entry ? commonTerms.diverged : '–'}</td>`;
      if (entry.method === 'none') return html`<td>${formatPercent(entry.accuracy.mean)}</td>`;
      return html`<td class=${entry.verdict}>${formatScoreDifference(entry)}</td>`;
    };
    const headers = [commonTerms.learningRate, ...METHODS.map((method) => getMethodLabel(method, localizer))];
    const renderRow = (rate: number): TemplateResult =>
      html`<tr><th scope="row">${formatNumber(rate)}</th>${METHODS.map((method) => renderCell(this.findEntry(method, rate)))}</tr>`;
    return html`<table>
      <thead><tr>${headers.map((header) => html`<th>${header}</th>`)}</tr></thead>
      <tbody>${LEARNING_RATES.map(renderRow)}</tbody>
    </table>`;
  }

  protected renderFigure(): TemplateResult {
    const { context, task } = this;
    const { localizer } = context;
    const { translate } = localizer;
    const commonTerms = getCommonTerms(localizer);
    const chartTitle = translate('Accuracy at each learning rate', '不同学习率下的准确率');
    const chartCaption = translate(
      `Means over the seeds after ${STEP_COUNT} steps, with 95% confidence intervals. The network is the race’s default: tanh, trained by gradient descent.`,
      `训练${STEP_COUNT}步后多个种子的均值及95%置信区间。网络与“赛跑”的默认设置相同：tanh，梯度下降。`,
    );
    const tableCaption = translate(
      'In percentage points, paired by seed, with 95% confidence intervals. A difference is in bold if its interval excludes zero.',
      '单位为百分点，按种子配对，附 95% 置信区间。区间不含 0 的以粗体标出。',
    );
    const entries = task.result?.entries ?? [];
    const chart = renderChart([task.result, localizer], (frame) =>
      drawSweepChart({
        ...frame,
        description: chartTitle,
        xLabel: commonTerms.learningRate,
        yLabel: commonTerms.accuracy,
        domain: entries.length > 0 ? undefined : [0, 1],
        series: METHODS.map((method) => ({
          name: getMethodLabel(method, localizer),
          styleIndex: getMethodStyleIndex(method),
          points: LEARNING_RATES.map((rate) => ({ rate, mean: NaN, ...this.findEntry(method, rate)?.accuracy })),
        })),
      }),
    );
    return html`${this.renderControls(renderSkewSlider(context), renderEpsilonSlider(context))}
      <div class="columns asymmetric figure">
        ${renderPanel(chartTitle, chart, chartCaption)} ${renderPanel(translate('Difference from raw input', '与原始输入之差'), this.renderTable(), tableCaption)}
      </div>
      ${renderFindings(entries.length === LEARNING_RATES.length * METHODS.length ? describeSweep(entries, localizer) : [commonTerms.pending])}`;
  }
}

export const sweepSection: SectionDefinition = { element: SweepSection, getSectionText, styles };
