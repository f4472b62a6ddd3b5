/** The area under the ROC curve, with a 95% interval. */
import type { Matrix } from '../linalg/matrix.ts';
import { countOccurrences, getIndexBound } from '../utils/index-arrays.ts';
import { computeEffectiveClassSizes } from './recall-interval.ts';
import { computeWilsonBounds, estimateScore, type Interval, mean, sum, Z_95 } from './statistics.ts';

/** Counts the entries of the ascending `values` that are below `bound` or, if `isInclusive`, at most `bound`. */
function countBelow(values: Float64Array, bound: number, isInclusive: boolean): number {
  let [low, high] = [0, values.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (values[middle] < bound || (isInclusive && values[middle] === bound)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * Returns the fraction of pairs of a row of class `k` and another row that are ranked correctly, with ties counting ½.
 * Adds each row's influence on it (DeLong et al., 1988) to `influences`.
 */
function computeOneVersusRestAuc(
  yTrue: Float64Array,
  { cols, data }: Matrix,
  k: number,
  influences: Float64Array,
): number {
  const scores = yTrue.map((_, i) => data[i * cols + k]);
  const positiveScores = scores.filter((_, i) => yTrue[i] === k).sort();
  const [positiveCount, negativeCount] = [positiveScores.length, scores.length - positiveScores.length];
  /** For each row, the number of its pairs that are ranked correctly. */
  const correctCounts = new Float64Array(scores.length);
  /** For each entry of `positiveScores`, the number of negative rows below it. */
  const lowerNegativeCounts = new Float64Array(positiveCount + 1);
  for (let i = 0; i < scores.length; i++) {
    if (yTrue[i] === k) continue;
    const firstTied = countBelow(positiveScores, scores[i], false);
    const firstHigher = countBelow(positiveScores, scores[i], true);
    correctCounts[i] = positiveCount - (firstTied + firstHigher) / 2;
    lowerNegativeCounts[firstTied] += 0.5;
    lowerNegativeCounts[firstHigher] += 0.5;
  }
  for (let j = 1; j < positiveCount; j++) lowerNegativeCounts[j] += lowerNegativeCounts[j - 1];
  const auc = sum(correctCounts) / (positiveCount * negativeCount);
  for (let i = 0; i < scores.length; i++) {
    influences[i] +=
      yTrue[i] === k
        ? (lowerNegativeCounts[countBelow(positiveScores, scores[i], false)] / negativeCount - auc) / positiveCount
        : (correctCounts[i] / positiveCount - auc) / negativeCount;
  }
  return auc;
}

/**
 * The observed variance is 0 if a few rows are all ranked correctly by chance. This interval depends only on the class
 * sizes: at an AUC of ½, its variance is that of the Mann–Whitney statistic under the null hypothesis.
 */
function computeClassSizeInterval(auc: number, classSizes: readonly number[]): Interval {
  const [classCount, rowCount] = [classSizes.length, sum(classSizes)];
  const inverseSampleSize = sum(classSizes.map((size) => (1 / size + 1 / (rowCount - size)) / 3));
  return computeWilsonBounds(auc, (Z_95 * Z_95 * inverseSampleSize) / (classCount * (classCount - 1)));
}

/**
 * `yTrue` holds column indices of `probabilities`, and rows with equal `groupIds` count as one observation. Above two
 * classes, it averages the one-versus-rest values of the classes that occur. Returns null if only one occurs.
 */
export function estimateRocAuc(
  yTrue: Float64Array,
  probabilities: Matrix,
  groupIds: Int32Array,
): { mean: number; interval: Interval } | null {
  const classSizes = countOccurrences(new Int32Array(yTrue));
  const presentClasses = [...classSizes.keys()].filter((k) => classSizes[k] > 0);
  if (presentClasses.length < 2) return null;
  const scoredClasses = probabilities.cols === 2 ? [1] : presentClasses;
  const rowInfluences = new Float64Array(yTrue.length);
  const auc = mean(scoredClasses.map((k) => computeOneVersusRestAuc(yTrue, probabilities, k, rowInfluences)));

  const influences = new Array<number>(getIndexBound(groupIds)).fill(0);
  for (let i = 0; i < groupIds.length; i++) influences[groupIds[i]] += rowInfluences[i] / scoredClasses.length;
  const observed = estimateScore({ seedScores: [auc], influences, runs: Infinity }, [], true).interval as Interval;
  const effectiveSizes = computeEffectiveClassSizes(yTrue, groupIds, classSizes.length).filter((size) => size > 0);
  const [low, high] = computeClassSizeInterval(auc, effectiveSizes);
  return { mean: auc, interval: [Math.max(0, Math.min(low, observed[0])), Math.min(1, Math.max(high, observed[1]))] };
}
