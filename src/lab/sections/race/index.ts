import { html, nothing, type TemplateResult } from 'lit';
import type { Matrix } from '../../../index.ts';
import { lessonProtocol } from '../../../lesson/protocol.ts';
import { BackgroundTask } from '../../components/background-task.ts';
import { renderPlaybackControls, renderSuggestions } from '../../components/buttons.ts';
import {
  type OptionalTemplate,
  renderActivationMenu,
  renderComponentsSlider,
  renderEpsilonSlider,
  renderLearningRateSlider,
  renderOptimizerMenu,
  renderSkewSlider,
  renderTextBox,
} from '../../components/controls.ts';
import { renderError, renderFindings } from '../../components/layout.ts';
import { Section, type SectionDefinition } from '../../components/section.ts';
import { getCommonTerms } from '../../components/terms.ts';
import { type JobRunner, startLabWorker } from '../../compute/connect.ts';
import type { ImageDataset } from '../../compute/images.ts';
import type { JobContext } from '../../compute/job-context.ts';
import { describeRace } from './findings.ts';
import type { RaceResult } from './jobs.ts';
import { styles } from './styles.ts';
import { getSectionText } from './text.ts';
import { renderLearningCurves, renderRunPanels } from './views.ts';

const STEPS_PER_FRAME = 10;
/** Minimum time between frames, which limits the animation speed. */
const FRAME_INTERVAL_MS = 50;

/** Main-thread record of the runs that the worker stores. */
interface RaceState {
  settingsKey: string;
  callWorker: JobRunner;
  images: ImageDataset;
  samples: Matrix[];
  history: RaceResult[];
}

function hasEveryRunDiverged(result?: RaceResult): boolean {
  return result?.standings.every(({ failure }) => failure === 'diverged') ?? false;
}

/** The `step` setting is the target step. The playback buttons change it, and the networks train until they reach it. */
class RaceSection extends Section {
  private readonly task = new BackgroundTask<RaceResult[]>(this, (history) =>
    this.dispatchLabEvent('result', { result: history.at(-1) }),
  );
  private raceState?: RaceState;

  private get currentStep(): number {
    return this.task.result?.at(-1)?.step ?? 0;
  }

  private get lastStep(): number {
    const { hostSettings, settings } = this.context;
    return Math.max(lessonProtocol.steps, hostSettings.step, settings.step);
  }

  /** Serializes every setting that affects the networks or their inputs. */
  private get settingsKey(): string {
    const { seed, skew, epsilon, components, lanes, layers, activation, optimizer, rate } = this.context.settings;
    return JSON.stringify([seed, skew, epsilon, components, lanes, layers, activation, optimizer, rate]);
  }

  protected override willUpdate(): void {
    const { settingsKey, task } = this;
    const { images, settings } = this.context;
    if (this.raceState && (this.raceState.settingsKey !== settingsKey || this.raceState.images !== images))
      this.resetRace();
    if (this.isVisible)
      task.startIfChanged([images, settingsKey, settings.step], (jobContext) => this.trainToTargetStep(jobContext));
    else task.suspend();
  }

  private resetRace(): void {
    this.task.clear();
    this.raceState = undefined;
  }

  private async trainToTargetStep({ signal, reportProgress }: JobContext<RaceResult[]>): Promise<RaceResult[]> {
    const { settingsKey, callWorker } = this;
    const { images, settings } = this.context;
    const targetStep = settings.step;
    const firstAtOrAfterTarget = this.raceState?.history.find(({ step }) => step >= targetStep);
    // Training is irreversible, so restart if the runs have passed `targetStep` without recording it.
    if (this.raceState?.callWorker !== callWorker || (firstAtOrAfterTarget && firstAtOrAfterTarget.step > targetStep)) {
      this.raceState = undefined;
      const samples = await callWorker('startRace', { images, settings });
      signal.throwIfAborted();
      this.raceState = { settingsKey, callWorker, images, samples, history: [] };
    }
    const { history } = this.raceState;
    for (
      let previousStep = history.at(-1)?.step;
      (previousStep ?? -1) < targetStep && !hasEveryRunDiverged(history.at(-1)) && !signal.aborted;
      previousStep = history.at(-1)?.step
    ) {
      const step = previousStep === undefined ? 0 : Math.min(targetStep, previousStep + STEPS_PER_FRAME);
      const frameDelay = new Promise((resolve) => setTimeout(resolve, FRAME_INTERVAL_MS));
      history.push({ step, standings: await callWorker('advanceRace', step - (previousStep ?? 0)) });
      reportProgress(0, [...history]);
      await frameDelay;
    }
    signal.throwIfAborted();
    const results = history.filter(({ step }) => step <= targetStep);
    if (targetStep === 0) return results;
    const finalResult = results[results.length - 1];
    const evidence = await callWorker('getRaceEvidence', finalResult.step);
    // Trials run on their own worker, so that a change of settings can terminate them.
    const diagnoses = await startLabWorker(signal)('diagnoseRace', { images, settings, evidence });
    return results.with(-1, { ...finalResult, diagnoses });
  }

  private renderPlayback(): OptionalTemplate {
    const { context, currentStep, lastStep } = this;
    const {
      settings: { step: targetStep },
      isShown,
      updateSettings,
    } = context;
    const restartRace = (step: number): void => {
      this.resetRace();
      updateSettings({ step });
    };
    if (!isShown('step')) return nothing;
    const isFinished = currentStep === lastStep || hasEveryRunDiverged(this.task.result?.at(-1));
    return renderPlaybackControls(context, {
      step: currentStep,
      isPlaying: !isFinished && (targetStep > currentStep + STEPS_PER_FRAME || targetStep === lastStep),
      play: () => (isFinished ? restartRace(lastStep) : updateSettings({ step: lastStep })),
      pause: () => updateSettings({ step: currentStep }),
      stepForward: () =>
        updateSettings({
          step: Math.min(lastStep, (targetStep === lastStep ? currentStep : targetStep) + STEPS_PER_FRAME),
        }),
      reset: () => restartRace(0),
    });
  }

  private renderControls(): TemplateResult {
    const { context } = this;
    const { translate } = context.localizer;
    const hasMethodMatching = (pattern: RegExp): boolean =>
      context.settings.lanes.some((method) => pattern.test(method));
    const layersHint = translate(
      'Give up to 8 widths from 1 to 512, such as 32, 16.',
      '请输入至多8个1到512之间的整数，例如32, 16。',
    );
    return html`<div class="controls">
        ${this.renderPlayback()} ${renderLearningRateSlider(context)} ${renderSkewSlider(context)}
        ${hasMethodMatching(/whiten|zca/) ? renderEpsilonSlider(context) : nothing} ${hasMethodMatching(/pca/) ? renderComponentsSlider(context) : nothing}
      </div>
      <div class="controls">
        ${renderTextBox(context, 'layers', translate('Hidden layer widths', '隐藏层宽度'), layersHint)} ${renderActivationMenu(context)} ${renderOptimizerMenu(context)}
      </div>`;
  }

  private renderRaceSuggestions(): OptionalTemplate {
    const { context, lastStep } = this;
    const { translate } = context.localizer;
    const baseSettings = { skew: 1, epsilon: 1e-6, rate: 0.1, step: lastStep };
    return renderSuggestions(context, [
      [translate('Feature scale ×25', '特征尺度 ×25'), { ...baseSettings, skew: 25 }],
      [translate('Feature scale ×5', '特征尺度 ×5'), { ...baseSettings, skew: 5 }],
      [translate('Raise ε to 0.01', 'ε 调到 0.01'), { ...baseSettings, epsilon: 0.01 }],
      [translate('Learning rate 0.02', '学习率降到 0.02'), { ...baseSettings, rate: 0.02 }],
    ]);
  }

  private getFindings(): string[] {
    const { localizer, settings } = this.context;
    const { result, isRunning } = this.task;
    const latestResult = result?.at(-1);
    if (latestResult?.diagnoses && !isRunning) return describeRace(latestResult, settings, localizer);
    if (isRunning && settings.step > 0 && latestResult?.step === settings.step)
      return [getCommonTerms(localizer).diagnosing];
    return [
      localizer.translate(
        'Each step is one update of gradient descent on the whole training set.',
        '每一步都是在整个训练集上做一次梯度下降。',
      ),
    ];
  }

  protected renderFigure(): TemplateResult {
    const { context, task } = this;
    const { localizer } = context;
    const latestResult = task.result?.at(-1);
    return html`${this.renderControls()} ${renderError(localizer, task.error)} ${renderRunPanels(context, this.raceState?.samples, latestResult?.standings)}
      ${renderLearningCurves(context, task.result, this.lastStep)}
      ${renderFindings(this.getFindings())} ${this.renderRaceSuggestions()}`;
  }
}

export const raceSection: SectionDefinition = { element: RaceSection, getSectionText, styles };
