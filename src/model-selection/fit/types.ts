/** The arguments and the result of `fitAndScore`. They are plain data, so that they can be sent to workers. */
import type { DataFrame } from '../../data/data-frame.ts';
import type { Matrix } from '../../linalg/matrix.ts';
import type { Metric } from '../../metrics/scores.ts';
import type { Mlp } from '../../nn/mlp.ts';
import type { Loss, MlpOptions, TrainOptions, TrainResult } from '../../nn/options.ts';
import type { FitOptions, Step } from '../../preprocessing/index.ts';
import type { Saved } from '../../utils/serialization.ts';

/** All rows that a set of splits indexes. */
export interface Dataset<Features extends DataFrame | Matrix = DataFrame | Matrix> {
  x: Features;
  /** Class indices in one column, or regression targets. */
  y: Matrix;
  metric: Metric;
  /** Defaults to the number of classes among a split's training and validation rows. */
  classCount?: number;
  /** The group and the time of each row, which out-of-fold target encoding respects. */
  groupIds?: Int32Array;
  times?: Float64Array;
}

/** Row indices into a `Dataset`. */
export interface Split {
  trainIndices: Int32Array;
  validationIndices?: Int32Array;
  testIndices?: Int32Array;
}

export interface PreprocessingSpec {
  steps: Step | Step[];
  options: FitOptions;
  /** Whether regression targets are standardized for training, and predictions converted back. */
  standardizesTargets?: boolean;
  /** Whether large input is fitted on a sample and transformed in chunks. `trainIndices` must be in random order. */
  limitsMemory?: boolean;
  /** The names of the categorical columns to target-encode. */
  targetEncodedColumns?: readonly string[];
  /** Whether each output of `steps` is multiplied by its relevance, which is learned on the training rows. */
  scalesByRelevance?: boolean;
}

export interface Candidate {
  preprocessing: PreprocessingSpec;
  hidden: readonly number[];
  network: Partial<MlpOptions>;
  training: TrainOptions;
  /** Selects `trainWithAveraging` instead of one call of `Mlp.train`. */
  averagesWeights?: boolean;
  measuresConditioning?: boolean;
}

export interface Conditioning {
  conditionNumber: number;
  effectiveConditionNumber: number;
}

/** A network's predictions, one per validation row. */
export interface ValidationPredictions {
  /** The class that maximizes balanced accuracy, or the regression prediction. */
  yPred: Float64Array;
  /** The value that an ensemble averages: the probability of the true class, or the regression prediction. */
  outputs: Float64Array;
}

/** If the run diverged, `validationPredictions`, `testPredictions` and `savedModel` are all undefined. */
export interface FitResult {
  /** The training loss at each step. */
  losses: Float64Array;
  parameterCount: number;
  conditioning?: Conditioning;
  /** With `averagesWeights`, the step count at which the validation loss was lowest. */
  bestStep?: number;
  /** Whether the run reached its step limit while the validation loss was still improving. */
  stillImproving?: boolean;
  /** With `averagesWeights`, the cross-fitted predictions of `EarlyStopping`. */
  validationPredictions?: ValidationPredictions;
  /** In the layout of the test rows' targets. */
  testPredictions?: Float64Array;
  /** Set if the split has only training rows. */
  savedModel?: { preprocessor: Saved; network: Saved };
}

/** `Mlp.train` in a worker, and `trainAsync` on the calling thread. */
export type TrainFunction = (
  network: Mlp<Loss>,
  ...args: Parameters<Mlp['train']>
) => TrainResult | Promise<TrainResult>;
