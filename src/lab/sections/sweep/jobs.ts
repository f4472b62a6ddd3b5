import { runExperiment } from '../../../index.ts';
import { type Contrast, contrast, type LessonSplit, lessonProtocol } from '../../../lesson/index.ts';
import type { ImageDataset } from '../../compute/images.ts';
import { createLessonStep, createSkewedSplit, type PixelMethod } from '../../compute/inputs.ts';
import { type JobContext, REPRODUCIBLE } from '../../compute/job-context.ts';
import type { Settings } from '../../settings.ts';

export interface SweepRequest {
  images: ImageDataset;
  settings: Settings;
  seeds: number[];
  /** The first method is the baseline for the others. */
  methods: readonly PixelMethod[];
  /** Entries computed by an interrupted run. Their learning rates are skipped. */
  completedEntries: SweepEntry[];
}

export interface SweepEntry extends Contrast {
  method: PixelMethod;
  learningRate: number;
}

export interface SweepResult {
  /** Ordered by learning rate, then by method. */
  entries: SweepEntry[];
}

/** Runs one experiment per learning rate, and reports the partial result before each. */
export async function sweepLearningRates(
  { images, settings, seeds, methods, completedEntries }: SweepRequest,
  { signal, reportProgress }: JobContext<SweepResult>,
): Promise<SweepResult> {
  const { hidden, init, sweep } = lessonProtocol;
  const createSplit = (seed: number): LessonSplit => createSkewedSplit(images, seed, settings.skew);
  const preprocess = methods.map((method) => createLessonStep(method, settings));
  const spec = { data: createSplit, preprocess, steps: sweep.steps, seeds, hidden, init, ...REPRODUCIBLE };
  const { learningRates } = sweep;
  let entries = completedEntries;
  for (const [i, learningRate] of learningRates.entries()) {
    if (i < completedEntries.length / methods.length) continue;
    reportProgress(i / learningRates.length, { entries });
    const { cells } = await runExperiment(
      { ...spec, learningRate },
      { signal, onProgress: ({ done, total }) => reportProgress((i + done / total) / learningRates.length) },
    );
    entries = entries.concat(
      cells.map((result, m) => ({ method: methods[m], learningRate, ...contrast(result, cells[0]) })),
    );
  }
  return { entries };
}
