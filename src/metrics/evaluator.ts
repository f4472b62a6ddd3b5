/** Computes scores with 95% intervals from predictions on fixed test sets. */
import { concatArrays, getIndexBound } from '../utils/index-arrays.ts';
import { computeEffectiveClassSizes, computeMeanRecallInterval } from './recall-interval.ts';
import { computeRecalls, computeTailVariance, type Metric, scorePredictions } from './scores.ts';
import { type Estimate, estimateScore, type Interval, type VarianceComponents, Z_95 } from './statistics.ts';

/** The test rows of one seed, with its folds concatenated. */
export interface EvaluationSet {
  yTrue: Float64Array;
  /** The zero-based group id of each row. Ids are consistent across all test sets. */
  groupIds: Int32Array;
}

export interface Evaluation {
  score: Estimate;
  evidence: VarianceComponents;
  /** The recall of each class; NaN for a class with no rows. Empty for regression, or if a run diverged. */
  recalls: number[];
}

/**
 * 1 − R² is a ratio of sums of squares, so its error is multiplicative and the interval is wider below `score`.
 * The factor is exp(asinh(h)) for a relative half-width h, which needs only a square root. A small `rowCount` rarely
 * samples the tail of the errors and underestimates h; the correction was calibrated on simulated skewed targets.
 */
function computeR2Interval(score: number, [low]: Interval, rowCount: number, tailVariance: number): Interval {
  const unexplainedFraction = 1 - score;
  const computeFactor = (squaredHalfWidth: number): number => {
    const halfWidth = (1 + 2 / Math.sqrt(rowCount)) * Math.sqrt(squaredHalfWidth);
    return halfWidth + Math.sqrt(1 + halfWidth * halfWidth);
  };
  const relativeHalfWidth = (score - low) / unexplainedFraction || 0;
  const observedFactor = computeFactor(relativeHalfWidth * relativeHalfWidth);
  // If a few extreme targets dominate both sums, the observed variance of the ratio is too low.
  const factor = computeFactor(relativeHalfWidth * relativeHalfWidth + 2 * Z_95 * Z_95 * tailVariance);
  // Mispredicting those targets would shrink the explained variance but not change its sign.
  const lowerBound = Math.min(
    1 - unexplainedFraction * observedFactor,
    Math.max(1 - unexplainedFraction * factor, score / (factor * factor)),
  );
  return [lowerBound, 1 - unexplainedFraction / factor];
}

export class Evaluator {
  private readonly metric: Metric;
  private readonly testSets: readonly EvaluationSet[];
  private readonly hasIndependentSets: boolean;
  /** The targets of all test sets, concatenated. */
  private readonly yTrue: Float64Array;
  private cachedClassSizes?: number[];

  /** `hasIndependentSets` means that no two of `testSets` share a row. */
  constructor(metric: Metric, testSets: readonly EvaluationSet[], hasIndependentSets = false) {
    this.metric = metric;
    this.testSets = testSets;
    this.hasIndependentSets = hasIndependentSets;
    this.yTrue = concatArrays(testSets.map(({ yTrue }) => yTrue));
  }

  /** The effective number of independent rows in each class, over all test sets. */
  get effectiveClassSizes(): number[] {
    const { yTrue, testSets, hasIndependentSets } = this;
    this.cachedClassSizes ??= computeEffectiveClassSizes(
      yTrue,
      hasIndependentSets
        ? new Int32Array(yTrue.length).map((_, i) => i)
        : concatArrays(testSets.map(({ groupIds }) => groupIds)),
      getIndexBound(new Int32Array(yTrue)),
    );
    return this.cachedClassSizes;
  }

  /**
   * `predictions` has one entry per test set, undefined where a run diverged. With `runScores`, a single run has no
   * interval, because the training variance is unknown. Without it, the interval is conditional on the trained networks.
   */
  evaluatePredictions(predictions: readonly (Float64Array | undefined)[], runScores?: readonly number[]): Evaluation {
    const { metric } = this;
    const evidence = this.computeVarianceComponents(predictions, runScores?.length ?? Number.POSITIVE_INFINITY);
    const score = estimateScore(evidence, runScores ?? [], metric !== 'r2');
    const isComplete = predictions.every((yPred) => yPred !== undefined);
    const recalls = isComplete && metric !== 'r2' ? computeRecalls(this.yTrue, concatArrays(predictions)).recalls : [];
    if (score.interval && metric !== 'accuracy') {
      const [low, high] =
        metric === 'r2'
          ? computeR2Interval(score.mean, score.interval, evidence.influences.length, this.tailVariance)
          : this.computeRecallInterval(recalls);
      score.interval = [Math.min(low, score.interval[0]), Math.max(high, score.interval[1])];
    }
    return { score, evidence, recalls };
  }

  private get tailVariance(): number {
    const [{ yTrue, groupIds }] = this.testSets;
    return (
      computeTailVariance(yTrue, yTrue.length / groupIds.length) / (this.hasIndependentSets ? this.testSets.length : 1)
    );
  }

  private computeRecallInterval(recalls: number[]): Interval {
    const isNonEmptyClass = (_value: number, k: number): boolean => this.effectiveClassSizes[k] > 0;
    return computeMeanRecallInterval(recalls.filter(isNonEmptyClass), this.effectiveClassSizes.filter(isNonEmptyClass));
  }

  /** Averages each group's influence over the seeds. With independent test sets, only the first set is used. */
  private computeVarianceComponents(
    predictions: readonly (Float64Array | undefined)[],
    runCount: number,
  ): VarianceComponents {
    const { metric, testSets, hasIndependentSets } = this;
    const influenceSets = hasIndependentSets ? testSets.slice(0, 1) : testSets;
    const divisor = hasIndependentSets ? Math.sqrt(testSets.length) : testSets.length;
    const influences = new Array<number>(
      Math.max(...influenceSets.map(({ groupIds }) => getIndexBound(groupIds))),
    ).fill(0);
    const seedScores = testSets.map(({ yTrue, groupIds }, seedIndex) => {
      const yPred = predictions[seedIndex];
      if (!yPred) return Number.NaN;
      const { score, influences: rowInfluences } = scorePredictions(
        metric,
        yTrue,
        yPred,
        yTrue.length / groupIds.length,
      );
      if (seedIndex < influenceSets.length)
        for (let i = 0; i < groupIds.length; i++) influences[groupIds[i]] += rowInfluences[i] / divisor;
      return score;
    });
    return { seedScores, influences, freshRows: hasIndependentSets, runs: runCount };
  }
}
