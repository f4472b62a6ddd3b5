/** The fitted state of a `Predictor`. */
import type { FrozenMlp } from '../nn/frozen-mlp.ts';
import type { Preprocessor } from '../preprocessing/index.ts';

/** An original class label or a regression value. */
export type Label = string | number | boolean;

export interface Ensemble {
  /** The name of the label column. */
  label: string;
  /** Class labels in network output order; `classSizes` has their training row counts. Both are empty for regression. */
  classes: readonly Label[];
  classSizes: readonly number[];
  balanced: boolean;
  /** For regression: standardizes the target. The networks predict the standardized value. */
  target?: Preprocessor;
  /** For regression: the bounds to which predictions are clipped, in the target's units. Unset in format version 1. */
  outputRange?: readonly [lower: number, upper: number];
  /** All column names of the training data, including excluded columns. `matrixColumns` is the numeric subset. */
  trainingColumns: readonly string[];
  matrixColumns: readonly string[];
  /** All members have the same input columns. */
  members: readonly { preprocessor: Preprocessor; networks: readonly FrozenMlp[] }[];
}
