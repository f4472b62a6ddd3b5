/** The results of scoring a model. They are plain data that round-trips through JSON. */
import type { BinaryCurves } from '../../metrics/binary-curves.ts';
import type { Metrics } from '../../metrics/prediction-metrics.ts';
import type { Metric } from '../../metrics/scores.ts';
import type { Score } from '../../model-selection/search/comparison.ts';
import type { ClassSize } from '../../model-selection/search/data-description.ts';

export type { BinaryCurves, CalibrationBin, OperatingPoint } from '../../metrics/binary-curves.ts';
export type {
  ClassificationMetrics,
  ClassMetrics,
  Metrics,
  RegressionMetrics,
} from '../../metrics/prediction-metrics.ts';

/** The quality of a classifier's probabilities, which does not depend on `balanced` or `threshold`. */
export interface ProbabilityScores {
  /** `metrics.rocAuc` with its interval. An uninformative model scores 0.5. */
  rocAuc: Score | null;
  /** The log loss of always predicting the training class frequencies. */
  baselineLogLoss: number;
  /** The balanced accuracy of the decision rule of `balanced`. */
  balancedScore: number;
  /**
   * Null unless the model has two classes and both occur. `positive` defaults to the rarer class in training.
   * `balancedThreshold` is its training frequency: the threshold that is equivalent to `balanced`.
   */
  curves: (BinaryCurves & { positive: string; balancedThreshold: number }) | null;
}

/** The performance of `Predictor.predict` on labelled rows. */
export interface TestResult {
  /** 'balanced-accuracy' or 'r2', as in `compare`. A report of format version 1 may have 'accuracy'. */
  metric: Metric;
  score: Score;
  /** The score of always predicting one class or, for regression, the mean of these rows' targets. */
  baseline: number;
  metrics: Metrics;
  /** Null for regression. */
  probabilities: ProbabilityScores | null;
  /** `counts[i][j]` rows of class i were predicted as class j. Null for regression and above 100 classes. */
  confusion: { classes: string[]; counts: number[][] } | null;
  /**
   * Up to 1000 rows, and two mean absolute errors over all rows, in the label's units: `meanError` for the model and
   * `guessError` for always predicting the training mean. Null for classification.
   */
  residuals: { actual: number[]; predicted: number[]; meanError: number; guessError: number } | null;
}

export interface Evaluation extends TestResult {
  /** The number of rows that were scored. */
  rows: number;
  /** The number of rows without a label, which are not scored. */
  unlabelledRows: number;
  /** The labels that are not classes of the model, largest first. Their rows are not scored. */
  unknownClasses: ClassSize[];
}
