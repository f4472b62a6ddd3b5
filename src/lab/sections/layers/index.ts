import { html, type TemplateResult } from 'lit';
import { BackgroundTask } from '../../components/background-task.ts';
import { renderPlaybackControls, renderRunButton, renderSuggestions } from '../../components/buttons.ts';
import {
  renderActivationMenu,
  renderLearningRateSlider,
  renderOptimizerMenu,
  renderSkewSlider,
  renderSlider,
} from '../../components/controls.ts';
import { renderError, renderFindings } from '../../components/layout.ts';
import { Section, type SectionDefinition } from '../../components/section.ts';
import { getCommonTerms } from '../../components/terms.ts';
import { startLabWorker } from '../../compute/connect.ts';
import { renderInitMenu, renderNormalizationMenu } from '../playground/controls.ts';
import type { AutoencoderResult, AutoencoderSnapshot } from './autoencoder.ts';
import type { LayerSignals, NormalizationComparison } from './jobs.ts';
import { LAYER_WIDTH, TRAINING_OPTIONS } from './settings.ts';
import { styles } from './styles.ts';
import { describeComparisons, describeSignals, describeSnapshot, getSectionText } from './text.ts';
import { renderComparisonCharts, renderSignalTable, renderSnapshot } from './views.ts';

/** Each of the three subsections dispatches its own result. */
export type LayersResult =
  { signals: LayerSignals } | { pairings: NormalizationComparison[] } | { autoencoder: AutoencoderResult };

const FRAME_INTERVAL_MS = 70;

class LayersSection extends Section {
  private readonly statisticsTask = new BackgroundTask<LayerSignals>(this, (signals) =>
    this.dispatchResult({ signals }),
  );
  private readonly comparisonTask = new BackgroundTask<NormalizationComparison[]>(this, (pairings) =>
    this.dispatchResult({ pairings }),
  );
  private readonly autoencoderTask = new BackgroundTask<AutoencoderResult>(this, (autoencoder) =>
    this.dispatchResult({ autoencoder }),
  );
  /** Animates the autoencoder's snapshots. Its result is the index of the displayed snapshot. */
  private readonly playbackTask = new BackgroundTask<number>(this);

  private dispatchResult(result: LayersResult): void {
    this.dispatchLabEvent('result', { result });
  }

  private get comparisonDependencies(): unknown[] {
    const { images, settings } = this.context;
    const { seed, seeds, depth, activation, init, inputSkew, optimizer, rate } = settings;
    return [images, seed, seeds, depth, activation, init, inputSkew, optimizer, rate];
  }

  protected override willUpdate(): void {
    const { images, settings } = this.context;
    const { seed, depth, activation, init, normalization, code } = settings;
    if (!this.comparisonTask.hasDependencies(this.comparisonDependencies)) this.comparisonTask.clear();
    if (!this.isVisible) return;
    this.statisticsTask.startIfChanged([images, seed, depth, activation, init, normalization], () =>
      this.callWorker('computeLayerSignals', { images, settings }),
    );
    this.autoencoderTask.startIfChanged([images, seed, code], ({ signal }) =>
      startLabWorker(signal)('trainAutoencoder', { images, seed, code }),
    );
  }

  private renderLayerStatistics(): TemplateResult {
    const { context, statisticsTask } = this;
    const { translate } = context.localizer;
    const baseSettings = { activation: 'tanh', init: 'xavier', normalization: 'none' } as const;
    return html`<div class="controls">
        ${renderInitMenu(context)} ${renderActivationMenu(context)} ${renderNormalizationMenu(context)}
        ${renderSlider(context, 'depth', translate(`Layers of ${LAYER_WIDTH} units`, `层数（每层${LAYER_WIDTH}个单元）`))}
      </div>
      ${renderError(context.localizer, statisticsTask.error)} ${renderSignalTable(context, statisticsTask.result)}
      ${renderFindings(statisticsTask.result && describeSignals(statisticsTask.result, context.localizer))}
      ${renderSuggestions(context, [
        [translate('Tiny weights', '权重很小'), { ...baseSettings, init: 0.01 }],
        [translate('Large weights', '权重很大'), { ...baseSettings, init: 1 }],
        ['Sigmoid', { ...baseSettings, activation: 'sigmoid' }],
        [translate('ReLU, Xavier', 'ReLU配Xavier'), { ...baseSettings, activation: 'relu' }],
        [translate('ReLU, He', 'ReLU配He'), { ...baseSettings, activation: 'relu', init: 'he' }],
        [
          translate('Tiny weights, normalized', '小权重加批归一化'),
          { ...baseSettings, init: 0.01, normalization: 'batch' },
        ],
      ])}`;
  }

  private renderComparison(): TemplateResult {
    const { context, comparisonTask } = this;
    const { localizer, images, settings } = context;
    const { translate } = localizer;
    const { epochs, batchSize } = TRAINING_OPTIONS;
    const startComparison = (): void =>
      comparisonTask.start(
        ({ signal, reportProgress }) =>
          startLabWorker(signal)('compareNormalizations', { images, settings }, reportProgress),
        this.comparisonDependencies,
      );
    return html`<h3 class="stage">${translate('Does the input still matter, once every layer is normalized?', '每一层都归一化之后，输入还要紧吗？')}</h3>
      <p class="note">${translate(
        `The network above trains for ${epochs} epochs in batches of ${batchSize}, on images in which every third pixel is multiplied by the feature scale. Bars are 95% confidence intervals over the seeds.`,
        `用上面的网络训练${epochs}轮，每批${batchSize}张；图片中三分之一的像素乘以特征尺度。横线是多个种子的95%置信区间。`,
      )}</p>
      <div class="controls">
        ${renderSkewSlider(context, 'inputSkew')} ${renderLearningRateSlider(context)} ${renderOptimizerMenu(context)}
        ${renderSlider(context, 'seeds', translate('Number of seeds', '种子个数'))} ${renderRunButton(localizer, comparisonTask, translate('Train', '训练'), startComparison)}
      </div>
      ${renderError(localizer, comparisonTask.error)} ${renderComparisonCharts(context, comparisonTask.result)}
      ${renderFindings(comparisonTask.result ? describeComparisons(comparisonTask.result, images.classCount, settings, localizer) : [getCommonTerms(localizer).pending])}`;
  }

  private playSnapshots(startIndex: number, lastIndex: number): void {
    this.playbackTask.start(async ({ signal, reportProgress }) => {
      for (let index = startIndex; index < lastIndex && !signal.aborted; index++) {
        reportProgress(0, index);
        await new Promise((resolve) => setTimeout(resolve, FRAME_INTERVAL_MS));
      }
      return lastIndex;
    });
  }

  private renderAutoencoder(): TemplateResult {
    const { context, playbackTask } = this;
    const { localizer } = context;
    const { translate } = localizer;
    const autoencoder = this.autoencoderTask.result;
    const [index, lastIndex] = [playbackTask.result ?? 0, (autoencoder?.turns.length ?? 1) - 1];
    const snapshot: AutoencoderSnapshot | undefined = autoencoder?.turns[index];
    const seekTo = (nextIndex: number): void => this.playSnapshots(nextIndex, nextIndex);
    const playbackControls = renderPlaybackControls(context, {
      step: snapshot?.step ?? 0,
      isPlaying: playbackTask.isRunning,
      play: () => this.playSnapshots(index < lastIndex ? index : 0, lastIndex),
      pause: () => playbackTask.stop(),
      stepForward: () => seekTo(Math.min(lastIndex, index + 2)),
      reset: () => seekTo(0),
    });
    const hint = translate(
      'Each line on the dial is an angle between the autoencoder’s subspace and PCA’s. When all lie flat, the two are the same.',
      '每根指针是自编码器的子空间与PCA的子空间之间的一个夹角。指针全部放平，两者就重合了。',
    );
    return html`<h3 class="stage">${translate('What does a network keep, if it must choose?', '如果只能留下一点，网络会留下什么？')}</h3>
      <p class="note">${translate(
        'A linear autoencoder compresses each centred image into a few numbers, its latent code, and learns to reconstruct it. Nobody tells it about PCA.',
        '线性自编码器把每张中心化后的图片压缩成只有几个数的潜在编码，再学着把图片重建出来。没有人告诉过它PCA是什么。',
      )}</p>
      <div class="controls">${playbackControls} ${renderSlider(context, 'code', translate('Latent dimension', '潜在维数'))}</div>
      ${renderError(localizer, this.autoencoderTask.error)} ${renderSnapshot(context, autoencoder, snapshot)}
      ${renderFindings(autoencoder && snapshot && index > 0 && !playbackTask.isRunning ? describeSnapshot(autoencoder, snapshot, localizer) : [hint])}`;
  }

  protected renderFigure(): TemplateResult {
    return html`${[this.renderLayerStatistics(), this.renderComparison(), this.renderAutoencoder()].map((subsection) => html`<div class="subsection">${subsection}</div>`)}`;
  }
}

export const layersSection: SectionDefinition = { element: LayersSection, getSectionText, styles };
