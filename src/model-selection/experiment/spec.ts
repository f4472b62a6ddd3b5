/** The input types of `runExperiment`. */

import type { MatrixLike } from '../../linalg/matrix.ts';
import type { Metric } from '../../metrics/scores.ts';
import type { MlpOptions, Targets, TrainOptions } from '../../nn/options.ts';
import type { Step } from '../../preprocessing/index.ts';

export interface Samples {
  /** A matrix, or records, whose text, booleans and dates are encoded as `fit` does. */
  x: MatrixLike | readonly object[];
  /** A class index for each row; for regression, a number or a row of numbers. */
  y: Targets;
  /**
   * A key for each row. Rows with one key are not independent: they share a fold, and intervals count them as one.
   * Rows that a data function returns for several seeds are matched by value, unless they have keys.
   */
  groups?: ArrayLike<number | string>;
}

export interface SampleSplit {
  train: Samples;
  test: Samples;
}

export type Preprocessing = Step | Step[];

/**
 * Options of `Mlp` and `Mlp.train`. `steps` defaults to 1000; the default `loss` depends on the metric and the default
 * `learningRate` on the optimizer. Early stopping with `patience` requires the spec's `validation`.
 */
export interface Variant
  extends Partial<Omit<MlpOptions, 'seed' | 'reproducible'>>,
    Partial<Omit<TrainOptions, 'validation' | 'onProgress' | 'sampleWeights'>> {
  /** The widths of the hidden layers, in place of `layers`. The default is [32, 16]. */
  hidden?: readonly number[];
}

export interface ExperimentSpec extends Variant {
  /** One split for all seeds, a split for each seed, or rows to cross-validate once for each seed. */
  data: SampleSplit | ((seed: number) => SampleSplit | Promise<SampleSplit>) | Samples;
  /** Each is fitted on training rows alone. The first is the one that the others are compared with. */
  preprocess: readonly Preprocessing[];
  /** In place of `learningRate`: a second axis of cells. */
  learningRates?: readonly number[];
  /** A third axis of cells. Each overrides some of the spec's own options. */
  variants?: readonly Variant[];
  /** A list, or a count n for the seeds 1 to n. The default is 3. */
  seeds?: number | readonly number[];
  /** For cross-validation. The default is 5. */
  folds?: number;
  /** The default is 'accuracy', or 'r2' if the loss is 'mse'. */
  metric?: Metric;
  /** Columns that skip the steps, by name or index. */
  passthrough?: readonly (number | string)[];
  /** As in `fit`: missing values are imputed with statistics of the training rows. */
  missing?: 'error' | 'mean' | 'median';
  flagMissing?: boolean;
  /** The fraction of the training rows to hold out for early stopping, which also requires `patience`. */
  validation?: number;
  /** Whether to measure condition numbers, which on wide data can take longer than training. The default is true. */
  conditioning?: boolean;
  reproducible?: boolean;
}

/** Progress, measured in training runs. */
export interface ExperimentProgress {
  done: number;
  total: number;
}

export interface ExperimentOptions {
  /** Called at the start, and after each run. */
  onProgress?: (progress: ExperimentProgress) => void;
  /** Aborting stops the workers, and rejects with the signal's reason. */
  signal?: AbortSignal;
}
