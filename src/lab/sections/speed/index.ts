import { html, type TemplateResult } from 'lit';
import { formatNumber } from '../../../charts/index.ts';
import { BackgroundTask, type Job } from '../../components/background-task.ts';
import { renderRunButton } from '../../components/buttons.ts';
import { renderError, renderFindings } from '../../components/layout.ts';
import { Section, type SectionDefinition } from '../../components/section.ts';
import { startLabWorker } from '../../compute/connect.ts';
import type { BenchmarkName, BenchmarkTiming } from './jobs.ts';
import { styles } from './styles.ts';
import { describeSpeed, getBenchmarkLabels, getSectionText } from './text.ts';

const BENCHMARK_NAMES: readonly BenchmarkName[] = ['matmul', 'eigen', 'whiten', 'train'];

const runAllBenchmarks: Job<BenchmarkTiming[]> = ({ signal, reportProgress }) =>
  startLabWorker(signal, false)('runBenchmarks', BENCHMARK_NAMES, reportProgress);

class SpeedSection extends Section {
  private readonly task = new BackgroundTask<BenchmarkTiming[]>(this, (timings) =>
    this.dispatchLabEvent('result', { result: { timings } }),
  );

  private renderBenchmark(name: BenchmarkName, timing?: BenchmarkTiming): TemplateResult {
    const { localizer } = this.context;
    const [title, size] = getBenchmarkLabels(localizer)[name];
    const implementationLabels = { engine: localizer.translate('Engine', '引擎'), baseline: 'JavaScript' };
    const renderBar = (implementation: 'engine' | 'baseline'): TemplateResult => {
      const fraction = timing ? timing[implementation] / Math.max(timing.engine, timing.baseline) : 0;
      return html`<span>${implementationLabels[implementation]}</span>
        <div class="meter ${implementation}"><span .style="width: ${100 * fraction}%"></span></div>
        <span>${timing ? `${formatNumber(timing[implementation])} ms` : ''}</span>`;
    };
    return html`<div class="benchmark">
      <div><h3>${title}</h3><p class="note">${size}</p></div>
      <div class="bars">${renderBar('engine')} ${renderBar('baseline')}</div>
      <b>${timing ? `${(timing.baseline / timing.engine).toFixed(1)}\u00d7` : '\u2013'}</b>
    </div>`;
  }

  protected renderFigure(): TemplateResult {
    const { task } = this;
    const { localizer } = this.context;
    const timings = task.result ?? [];
    return html`<div class="controls">${renderRunButton(localizer, task, localizer.translate('Measure', '开始测速'), () => task.start(runAllBenchmarks))}</div>
      ${renderError(localizer, task.error)}
      <div class="figure">${BENCHMARK_NAMES.map((name, i) => this.renderBenchmark(name, timings[i]))}</div>
      ${renderFindings(timings.length === BENCHMARK_NAMES.length ? [describeSpeed(timings, localizer)] : [])}`;
  }
}

export const speedSection: SectionDefinition = { element: SpeedSection, getSectionText, styles };
