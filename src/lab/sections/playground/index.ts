import { html, nothing, type TemplateResult } from 'lit';
import { BackgroundTask } from '../../components/background-task.ts';
import { renderPlaybackControls } from '../../components/buttons.ts';
import {
  type OptionalTemplate,
  renderLearningRateSlider,
  renderOptimizerMenu,
  renderSlider,
} from '../../components/controls.ts';
import { renderError, renderFindings } from '../../components/layout.ts';
import { Section, type SectionDefinition } from '../../components/section.ts';
import { getCommonTerms } from '../../components/terms.ts';
import { startLabWorker } from '../../compute/connect.ts';
import type { JobContext } from '../../compute/job-context.ts';
import {
  renderDistortionControls,
  renderNetworkControls,
  renderPlaygroundSuggestions,
  renderShapeControl,
} from './controls.ts';
import { isTrainable } from './drawn-points.ts';
import type { PlaygroundState } from './jobs.ts';
import { PointEditor } from './point-editor.ts';
import { DEFAULT_EPOCH_COUNT, TRAINING_SETTING_NAMES } from './settings.ts';
import { styles } from './styles.ts';
import { describePlayground, getSectionText } from './text.ts';
import { renderLearningCurves, renderNetworkDiagrams, renderNetworkPanels, renderPlotNotes } from './views.ts';

/** Minimum time between frames, which limits the animation speed. */
const FRAME_INTERVAL_MS = 50;
/** Epochs per frame increase by 1 at this interval, because early epochs change the networks most. */
const EPOCHS_PER_STRIDE_INCREMENT = 40;

function hasEveryRunDiverged(state?: PlaygroundState): boolean {
  return state?.networks.every(({ diverged }) => diverged) ?? false;
}

/** The `epoch` setting is the target epoch. The playback buttons change it, and the networks train until they reach it. */
class PlaygroundSection extends Section {
  private readonly task = new BackgroundTask<PlaygroundState>(this, ({ epoch, networks, diagnoses }) =>
    this.dispatchLabEvent('result', { result: { epoch, networks, diagnoses } }),
  );
  private readonly pointEditor = new PointEditor(this);
  /** Settings key of the displayed snapshot, which is retained until a snapshot for new settings is available. */
  private displayedKey?: string;

  private get settingsKey(): string {
    return JSON.stringify(TRAINING_SETTING_NAMES.map((name) => this.context.settings[name]));
  }

  private get currentEpoch(): number {
    return this.displayedKey === this.settingsKey ? (this.task.result?.epoch ?? 0) : 0;
  }

  private get lastEpoch(): number {
    const { hostSettings, settings } = this.context;
    return Math.max(DEFAULT_EPOCH_COUNT, hostSettings.epoch, settings.epoch);
  }

  private get needsMorePoints(): boolean {
    const { shape, drawn } = this.context.settings;
    return shape === 'drawn' && !isTrainable(drawn);
  }

  protected override willUpdate(): void {
    const { task, settingsKey } = this;
    if (this.needsMorePoints) task.clear();
    else if (this.isVisible)
      task.startIfChanged([settingsKey, this.context.settings.epoch], (jobContext) =>
        this.trainToTargetEpoch(jobContext),
      );
    else task.suspend();
  }

  private async trainToTargetEpoch({ signal, reportProgress }: JobContext<PlaygroundState>): Promise<PlaygroundState> {
    const { settingsKey, callWorker } = this;
    const { settings } = this.context;
    const targetEpoch = settings.epoch;
    for (
      let epoch = Math.min(targetEpoch, this.currentEpoch);
      ;
      epoch = Math.min(targetEpoch, epoch + 1 + Math.floor(epoch / EPOCHS_PER_STRIDE_INCREMENT))
    ) {
      const frameDelay = new Promise((resolve) => setTimeout(resolve, FRAME_INTERVAL_MS));
      const snapshot = await callWorker('trainToEpoch', { settingsKey, settings, epoch });
      signal.throwIfAborted();
      this.displayedKey = settingsKey;
      if (targetEpoch === 0) return snapshot;
      reportProgress(0, snapshot);
      if (epoch === targetEpoch || hasEveryRunDiverged(snapshot)) {
        // Trials run on their own worker, so that a change of settings can terminate them.
        const diagnoses = await startLabWorker(signal)('diagnosePlayground', { settings, evidence: snapshot.evidence });
        return { ...snapshot, diagnoses };
      }
      await frameDelay;
    }
  }

  private renderPlayback(): OptionalTemplate {
    const { context, currentEpoch, lastEpoch } = this;
    const { translate } = context.localizer;
    const targetEpoch = context.settings.epoch;
    const seekTo = (epoch: number): void => context.updateSettings({ epoch });
    const restartTraining = (): void => {
      this.displayedKey = undefined;
      this.task.start((jobContext) => this.trainToTargetEpoch(jobContext), [this.settingsKey, targetEpoch]);
    };
    if (!context.isShown('epoch')) return nothing;
    const isFinished = currentEpoch === lastEpoch || (currentEpoch > 0 && hasEveryRunDiverged(this.task.result));
    return renderPlaybackControls(context, {
      step: currentEpoch,
      stepLabel: translate('Epoch', '轮数'),
      stepForwardLabel: translate('Take one epoch', '前进一轮'),
      isPlaying: !isFinished && (targetEpoch > currentEpoch + 1 || targetEpoch === lastEpoch),
      play: () => (isFinished ? restartTraining() : seekTo(lastEpoch)),
      pause: () => seekTo(currentEpoch),
      stepForward: () => seekTo(Math.min(lastEpoch, (targetEpoch === lastEpoch ? currentEpoch : targetEpoch) + 1)),
      reset: () => seekTo(0),
    });
  }

  private getFindings(): string[] {
    const { localizer, settings } = this.context;
    const { result, isRunning } = this.task;
    if (result && !isRunning && this.currentEpoch > 0) return describePlayground(result, settings, localizer);
    if (isRunning && this.currentEpoch > 0 && this.currentEpoch === settings.epoch)
      return [getCommonTerms(localizer).diagnosing];
    return [
      localizer.translate(
        'An epoch is one pass over the training points, a batch at a time.',
        '一轮就是把所有训练点分批过一遍。',
      ),
    ];
  }

  protected renderFigure(): TemplateResult {
    const { context, task, pointEditor, lastEpoch } = this;
    return html`${renderShapeControl(context)}
      <div class="controls">
        ${this.renderPlayback()} ${renderLearningRateSlider(context)} ${renderSlider(context, 'batch', context.localizer.translate('Batch size', '批大小'))} ${renderOptimizerMenu(context)}
      </div>
      ${pointEditor.renderToolbar()} ${renderError(context.localizer, task.error)}
      ${renderNetworkPanels(context, task.result, pointEditor)} ${renderDistortionControls(context)}
      ${renderFindings(this.getFindings())} ${renderPlaygroundSuggestions(context, lastEpoch)} ${renderPlotNotes(context)}
      <div class="subsection">
      <h3 class="stage">${context.localizer.translate('Build the network', '搭建网络')}</h3>
      ${renderNetworkControls(context)} ${renderNetworkDiagrams(context, task.result)} ${renderLearningCurves(context, task.result, lastEpoch)}
      </div>`;
  }
}

export const playgroundSection: SectionDefinition = { element: PlaygroundSection, getSectionText, styles };
