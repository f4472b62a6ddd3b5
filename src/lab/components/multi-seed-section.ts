import { html, nothing, type TemplateResult } from 'lit';
import type { ImageDataset } from '../compute/images.ts';
import type { JobContext } from '../compute/job-context.ts';
import { fields } from '../settings.ts';
import { BackgroundTask } from './background-task.ts';
import { renderRunButton } from './buttons.ts';
import { type OptionalTemplate, renderSlider } from './controls.ts';
import { renderError } from './layout.ts';
import { Section } from './section.ts';

interface CacheEntry<Result> {
  result?: Result;
  isFinished: boolean;
}

/** A section that trains with several seeds. Training starts when it becomes visible or its dependencies change. */
export abstract class MultiSeedSection<Result> extends Section {
  protected readonly task: BackgroundTask<Result> = new BackgroundTask(this, (result) =>
    this.dispatchLabEvent('result', { result }),
  );
  /** Partial and complete results by dataset and `cacheKey`. Each takes seconds to compute. */
  private readonly resultCache = new WeakMap<ImageDataset, Map<string, CacheEntry<Result>>>();

  /** Returns the settings, other than `seed` and `seeds`, that the result depends on. */
  protected abstract getDependencies(): readonly (string | number)[];
  /** `partialResult` is the last partial result reported by an interrupted run. */
  protected abstract runTraining(
    seeds: number[],
    jobContext: JobContext<Result>,
    partialResult?: Result,
  ): Promise<Result>;

  private get cacheKey(): string {
    const { seed, seeds } = this.context.settings;
    return String([seed, seeds, ...this.getDependencies()]);
  }

  /** The cache entry for the current dependencies, created on first access. */
  private get cacheEntry(): CacheEntry<Result> {
    const { cacheKey, context } = this;
    const entries = this.resultCache.get(context.images) ?? new Map<string, CacheEntry<Result>>();
    const entry = entries.get(cacheKey) ?? { isFinished: false };
    this.resultCache.set(context.images, entries.set(cacheKey, entry));
    return entry;
  }

  private startTraining(): void {
    const { cacheKey, cacheEntry } = this;
    const { images, settings } = this.context;
    const seeds = Array.from({ length: settings.seeds }, (_, i) => settings.seed + i);
    this.task.start(
      async ({ signal, reportProgress }) => {
        const cacheAndReportProgress = (fraction: number, partial = cacheEntry.result): void => {
          cacheEntry.result = partial;
          reportProgress(fraction, partial);
        };
        if (!cacheEntry.isFinished)
          cacheEntry.result = await this.runTraining(
            seeds,
            { signal, reportProgress: cacheAndReportProgress },
            cacheEntry.result,
          );
        cacheEntry.isFinished = true;
        return cacheEntry.result as Result;
      },
      [images, cacheKey],
    );
  }

  protected override willUpdate(): void {
    const { task, isVisible } = this;
    const isUpToDate = task.hasDependencies([this.context.images, this.cacheKey]);
    if (!isUpToDate) {
      task.clear();
      task.result = this.cacheEntry.result;
    }
    if (!isVisible) task.suspend();
    else if (!isUpToDate) this.startTraining();
  }

  /** Results are deterministic, so after a finished run the button advances to the next range of seeds. */
  private renderRunControl(): OptionalTemplate {
    const { localizer, settings, isShown, updateSettings } = this.context;
    const { translate } = localizer;
    if (!this.cacheEntry.isFinished)
      return renderRunButton(localizer, this.task, translate('Run', '运行'), () => this.startTraining());
    const useNextSeeds = (): void => updateSettings({ seed: (settings.seed + settings.seeds) % (fields.seed.max + 1) });
    return isShown('seed')
      ? renderRunButton(localizer, this.task, translate('Try new seeds', '换一批种子'), useNextSeeds)
      : nothing;
  }

  protected renderControls(...extraControls: OptionalTemplate[]): TemplateResult {
    const { context, task } = this;
    const { translate } = context.localizer;
    const { seed } = context.settings;
    const formatSeedRange = (count: number): string =>
      translate(`${count} (${seed}–${seed + count - 1})`, `${count}（${seed}–${seed + count - 1}）`);
    return html`<div class="controls">${extraControls} ${renderSlider(context, 'seeds', translate('Number of seeds', '种子个数'), formatSeedRange)} ${this.renderRunControl()}</div>
      ${renderError(context.localizer, task.error)}`;
  }
}
