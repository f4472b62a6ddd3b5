/** The result types of `compare`. They hold no NaN, Infinity or typed array, so they round-trip through JSON. */
import type { Step } from '../../preprocessing/index.ts';
import type { ClassSize, LabelSummary, SimilarCategoriesFinding, UnusedColumn } from './data-description.ts';

/** One step, or a pipeline of steps. */
export type Preprocessing = Step | Step[];

/** A mean and its 95% interval. */
export interface Score {
  mean: number;
  interval: [number, number];
}

/** How the rows and columns of the input are used. */
export interface DataSummary {
  /** The input's row count, before any rows are dropped. */
  rows: number;
  /** Describes the labels of the rows in use. */
  label: LabelSummary;
  /** The numeric columns in use. */
  features: string[];
  /** The text and boolean columns in use, each with up to 1000 of its categories in the training rows. */
  categorical: { name: string; values: string[] }[];
  /** The date columns in use. */
  dates: string[];
  leftOut: UnusedColumn[];
  /** The group column, specified or detected. Rows of one group are never split across folds. */
  group: string | null;
  /** The time column. Validation and test rows are later than their training rows. */
  time: string | null;
}

/** The options passed to each `fit`. With the `recommended` step, they reproduce the transform that was scored. */
export interface Recipe {
  /** Every column in use, in the file's order. */
  columns: string[];
  /** The subset of `columns` that holds text, booleans or dates. */
  encode: string[];
  missing: 'median';
  flagMissing: true;
}

export interface Plan {
  metric: 'balanced-accuracy' | 'r2';
  /** Simplest first. */
  methods: Preprocessing[];
  learningRates: number[];
  /** The widths of the ReLU layers. */
  hidden: number[];
  batchSize: number;
  /** The maximum number of steps per run. A run stops early once its validation loss stops improving. */
  steps: number;
  /** K-fold cross-validation, a single validation split for large data, or forward-chaining time-series folds. */
  validation: 'folds' | 'split' | 'later';
  /** `folds`, `repeats` and `runs` are upper bounds. `RankedMethod.runs` gives each method's actual run count. */
  folds: number;
  repeats: number;
  runs: number;
  /** The number of rows used for model selection. */
  trainingRows: number;
  /** `trainingRows` with each set of duplicate rows, and each group, counted once. */
  independentRows: number;
  testRows: number;
  testSource: 'held-out' | 'latest' | 'given';
  seed: number;
}

export interface RateScore {
  learningRate: number;
  /** The score on the initial folds, where every learning rate is evaluated. Null if a run diverged. */
  score: Score | null;
}

/** One method at the learning rate with the lowest validation loss, scored on validation rows. */
export interface RankedMethod {
  step: Preprocessing;
  /** A short description of `step`, such as "zca" or "zca(shrinkage=auto)". `train` may append " + relevance". */
  name: string;
  learningRate: number;
  score: Score;
  /** `score` minus the best score, paired on the folds that both methods completed. */
  versusBest: Score;
  /** Whether `versusBest` reaches 0 and the score lies within the best one's interval; for 'none', within 0.01 of it. */
  tied: boolean;
  /** The number of training runs behind `score`. */
  runs: number;
  /** Whether the method was pruned before the last fold. Pruned methods are ranked last. */
  dropped: boolean;
  /** Whether most runs used all their steps, with the validation loss still falling. */
  stillImproving: boolean;
  /** The training loss, averaged over the runs and over blocks of steps; `steps` gives the end of each block. */
  losses: { steps: number[]; values: number[] };
  sweep: RateScore[];
}

export interface LabelOutlier {
  /** The 1-based index of the data row, and the line on which it starts if the source is a text file. */
  row: number;
  line: number | null;
  value: number;
  isTestRow: boolean;
}

export type CompareFinding =
  /** Rows without a label, which were dropped. */
  | { code: 'unlabelled-rows'; rows: number }
  /** Regression labels that are probably mistyped. No model is trained on them, but those of test rows are scored. */
  | { code: 'label-outliers'; outliers: LabelOutlier[] }
  /** Classes too small to be trained on, validated and tested. Their rows were dropped. */
  | { code: 'rare-classes'; classes: ClassSize[] }
  /** Classes whose names differ only in letter case or spacing. They were kept apart. */
  | { code: 'similar-classes'; classes: string[] }
  | SimilarCategoriesFinding
  /** Classes with no test row, which the test score therefore leaves out. */
  | { code: 'test-lacks-classes'; classes: string[] }
  /** Classes that occur only in the test period. They are not scored, but `train` fits its final model on them. */
  | { code: 'late-classes'; classes: string[] }
  /** Rows of groups that span the start of the test period. They are in neither split, but in `train`'s final fit. */
  | { code: 'straddling-rows'; rows: number }
  /** Missing numbers and dates. Each is imputed with the training median and gets a missing indicator. */
  | { code: 'missing-cells'; cells: number; columns: string[] }
  /** Duplicates of an earlier row. Duplicates are kept in the same fold to prevent leakage. */
  | { code: 'identical-rows'; rows: number }
  /** External test rows that duplicate a training row or share its group. They are not scored. */
  | { code: 'test-overlap'; rows: number }
  /** External test rows that precede the last training row. Their score measures interpolation, not forecasting. */
  | { code: 'test-not-later'; rows: number }
  /** Columns with too many categories for one-hot encoding, which `train` encodes by their mean label. */
  | { code: 'target-encoded'; columns: string[] }
  /** Columns whose `mergedCount` least frequent training categories share one encoding. */
  | { code: 'merged-categories'; merged: { column: string; categoryCount: number; mergedCount: number }[] }
  /** External test rows with no label, or with a class that is absent from training. They are not scored. */
  | { code: 'test-unusable'; rows: number }
  /** Features that determine the label without error. Ignore them unless they are available at prediction time. */
  | { code: 'label-copies'; columns: string[] }
  /** Methods, by name, whose validation loss was still falling. More steps may change the ranking. */
  | { code: 'still-improving'; methods: string[] }
  /** Methods under which training diverged, and which are therefore not ranked. */
  | { code: 'diverged'; methods: string[] }
  /** The recommended method ties with `best`, but the interval admits a score difference of up to `gap`. */
  | { code: 'loose-tie'; best: string; gap: number }
  /** The test interval lies wholly below the validation interval. */
  | { code: 'test-lower' };

/** The part of the result that is known before training. */
export interface Outline {
  data: DataSummary;
  recipe: Recipe;
  plan: Plan;
  findings: CompareFinding[];
}

/** The result of the search on validation rows. */
export interface Verdict extends Outline {
  /** The score of always predicting the majority class or, for regression, the mean. */
  baseline: { score: number; majority: { name: string; share: number } | null };
  /** Best first. */
  ranking: RankedMethod[];
  /** The simplest method that ties with the best; null if nothing beats the baseline. */
  recommended: Preprocessing | null;
  /** The paired validation score of `recommended` minus that of 'none'; null unless they are two ranked methods. */
  versusRaw: Score | null;
}

export interface Comparison extends Verdict {
  /** The recommended method at its best rate, trained on all training rows and scored on the test rows. */
  test: { name: string; learningRate: number; score: Score } | null;
}
