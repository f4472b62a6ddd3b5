/** The metrics of a model on labelled rows. Each equals its counterpart in scikit-learn. */
import { norm } from '../preprocessing/vectors.ts';
import { countOccurrences } from '../utils/index-arrays.ts';
import { computeNegativeLogs } from './log-loss.ts';
import { computeRecalls, scorePredictions } from './scores.ts';
import { mean } from './statistics.ts';

/** A ratio whose denominator is 0 is reported as 0. */
export interface ClassMetrics {
  name: string;
  /** The number of rows whose true label is this class. */
  rows: number;
  precision: number;
  recall: number;
  f1: number;
}

export interface ClassificationMetrics {
  accuracy: number;
  /** The mean recall of the classes that have rows. */
  balancedAccuracy: number;
  /** Above two classes, the mean one-versus-rest value of the classes that have rows. Null if only one has. */
  rocAuc: number | null;
  logLoss: number;
  classes: ClassMetrics[];
}

export interface RegressionMetrics {
  r2: number;
  mae: number;
  rmse: number;
}

export type Metrics = ClassificationMetrics | RegressionMetrics;

/** Returns each row's cross-entropy, from the probability of its true class. */
export function computeRowLogLosses(trueClassProbabilities: Float64Array): Float64Array {
  return computeNegativeLogs(trueClassProbabilities, Number.EPSILON);
}

/** `yTrue` and `yPred` hold indices into `classNames`. */
export function computeClassMetrics(
  yTrue: Float64Array,
  yPred: Float64Array,
  classNames: readonly string[],
): ClassMetrics[] {
  const { classSizes, correctCounts, recalls } = computeRecalls(yTrue, yPred);
  const predictedCounts = countOccurrences(new Int32Array(yPred), classNames.length);
  return classNames.map((name, k) => ({
    name,
    rows: classSizes[k] ?? 0,
    precision: correctCounts[k] / predictedCounts[k] || 0,
    recall: recalls[k] || 0,
    f1: (2 * correctCounts[k]) / (classSizes[k] + predictedCounts[k]) || 0,
  }));
}

export function computeClassificationMetrics(
  predictions: { yTrue: Float64Array; yPred: Float64Array; trueClassProbabilities: Float64Array },
  classNames: readonly string[],
  rocAuc: number | null,
): ClassificationMetrics {
  const { yTrue, yPred, trueClassProbabilities } = predictions;
  return {
    accuracy: scorePredictions('accuracy', yTrue, yPred, 1).score,
    balancedAccuracy: scorePredictions('balanced-accuracy', yTrue, yPred, 1).score,
    rocAuc,
    logLoss: mean(computeRowLogLosses(trueClassProbabilities)),
    classes: computeClassMetrics(yTrue, yPred, classNames),
  };
}

export function computeRegressionMetrics(yTrue: Float64Array, yPred: Float64Array): RegressionMetrics {
  const errors = yTrue.map((actual, i) => Math.abs(actual - yPred[i]));
  return {
    r2: scorePredictions('r2', yTrue, yPred, 1).score,
    mae: mean(errors),
    rmse: norm(errors) / Math.sqrt(errors.length),
  };
}
