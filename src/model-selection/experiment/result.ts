/** The result types of `runExperiment`. They are plain data. */
import type { Metric } from '../../metrics/scores.ts';
import type { Difference, Estimate, VarianceComponents } from '../../metrics/statistics.ts';
import type { Preprocessing, Variant } from './spec.ts';

/** One network, trained and scored. */
export interface Run {
  seed: number;
  /** Which fold was the test set, from 0. Without cross-validation it is 0. */
  fold: number;
  /** NaN if the run diverged. */
  score: number;
  /** The training loss at each step. If the run diverged, those that were finite. */
  losses: Float64Array;
  diverged: boolean;
}

/** One preprocessing at one learning rate, under one variant. */
export interface Cell {
  preprocess: Preprocessing;
  learningRate: number;
  /** As given; empty without `variants`. */
  variant: Variant;
  /**
   * The condition number of the preprocessed training input: on the first split, or the median if each seed has its
   * own data. NaN with `conditioning: false`, or if `diagnose` rejects the input.
   */
  conditionNumber: number;
  /** `conditionNumber` excluding the null space. */
  effectiveConditionNumber: number;
  /** If a run diverged, the mean is NaN and there is no interval. */
  score: Estimate;
  /** The paired difference between this cell and the first preprocessing, at the same learning rate and variant. */
  versusFirst: Difference;
  /** The paired difference between this cell and the first variant, at the same preprocessing and learning rate. */
  versusFirstVariant: Difference;
  /**
   * The test recall of each class, by class index; NaN for a class with no test rows.
   * Empty for regression, or if a run diverged.
   */
  recalls: number[];
  /** Whether any run diverged. */
  diverged: boolean;
  /** Ordered by seed, then by fold. */
  runs: Run[];
  /** The variance components of the score, used by `pairedDifference`. */
  evidence: VarianceComponents;
}

export interface ExperimentResult {
  metric: Metric;
  /** Ordered by preprocessing, then by learning rate, then by variant. */
  cells: Cell[];
  /** The cell with the highest mean score; null if every cell diverged. */
  best: Cell | null;
}
