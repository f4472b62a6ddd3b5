/** Accuracy, balanced accuracy and R², with the per-row influence values from which intervals are computed. */
import { square } from '../preprocessing/vectors.ts';
import { countOccurrences } from '../utils/index-arrays.ts';
import { mean } from './statistics.ts';

export type Metric = 'accuracy' | 'balanced-accuracy' | 'r2';

export interface ScoreWithInfluences {
  score: number;
  /** One value per row, summing to 0. To first order, the sampling error of `score` is a sum of such terms. */
  influences: Float64Array;
}

/** Computes the row count, the number of correct predictions and the recall of each class. */
export function computeRecalls(
  yTrue: Float64Array,
  yPred: Float64Array,
  classIndices = new Int32Array(yTrue),
): { classSizes: Int32Array; correctCounts: Int32Array; recalls: number[] } {
  const classSizes = countOccurrences(classIndices);
  const correctCounts = new Int32Array(classSizes.length);
  for (let i = 0; i < yTrue.length; i++) correctCounts[classIndices[i]] += Number(yTrue[i] === yPred[i]);
  return { classSizes, correctCounts, recalls: Array.from(correctCounts, (count, label) => count / classSizes[label]) };
}

/** Averages the recalls of the non-empty classes. Without `balanced`, all rows form one class, which gives accuracy. */
function computeMeanRecall(yTrue: Float64Array, yPred: Float64Array, balanced: boolean): ScoreWithInfluences {
  const classIndices = balanced ? new Int32Array(yTrue) : new Int32Array(yTrue.length);
  const { classSizes, recalls } = computeRecalls(yTrue, yPred, classIndices);
  const definedRecalls = recalls.filter((_, label) => classSizes[label] > 0);
  const influences = new Float64Array(yTrue.length);
  for (let i = 0; i < yTrue.length; i++) {
    influences[i] =
      (Number(yTrue[i] === yPred[i]) - recalls[classIndices[i]]) /
      (classSizes[classIndices[i]] * definedRecalls.length);
  }
  return { score: mean(definedRecalls), influences };
}

/** Computes the squared deviations of output `j` from its mean, in units of `scale`. Undefined if it is constant. */
function computeSquaredDeviations(
  yTrue: Float64Array,
  outputCount: number,
  j: number,
): { squaredDeviations: Float64Array; scale: number } | undefined {
  // Shift by the first row and rescale, so that the squares suffer neither cancellation nor overflow.
  const squaredDeviations = new Float64Array(yTrue.length / outputCount);
  let scale = 0;
  for (let i = 0; i < squaredDeviations.length; i++) {
    squaredDeviations[i] = yTrue[i * outputCount + j] - yTrue[j];
    scale = Math.max(scale, Math.abs(squaredDeviations[i]));
  }
  if (scale === 0) return undefined;
  const center = mean(squaredDeviations);
  for (let i = 0; i < squaredDeviations.length; i++)
    squaredDeviations[i] = square((squaredDeviations[i] - center) / scale);
  return { squaredDeviations, scale };
}

/** Averages R² over the outputs. A constant output scores 0. */
function computeR2(yTrue: Float64Array, yPred: Float64Array, outputCount: number): ScoreWithInfluences {
  const rowCount = yTrue.length / outputCount;
  const [influences, squaredErrors] = [new Float64Array(rowCount), new Float64Array(rowCount)];
  let score = 0;
  for (let j = 0; j < outputCount; j++) {
    const deviations = computeSquaredDeviations(yTrue, outputCount, j);
    if (!deviations) continue;
    const { squaredDeviations, scale } = deviations;
    for (let i = 0, offset = j; i < rowCount; i++, offset += outputCount)
      squaredErrors[i] = square((yTrue[offset] - yPred[offset]) / scale);
    const variance = mean(squaredDeviations);
    const unexplainedFraction = mean(squaredErrors) / variance;
    score += (1 - unexplainedFraction) / outputCount;
    for (let i = 0; i < rowCount; i++)
      influences[i] += (unexplainedFraction * squaredDeviations[i] - squaredErrors[i]) / (variance * yTrue.length);
  }
  return { score, influences };
}

/** Computes the relative variance that heavy tails add to a sum of squares: excess kurtosis divided by row count. */
export function computeTailVariance(yTrue: Float64Array, outputCount: number): number {
  let excessKurtosis = 0;
  for (let j = 0; j < outputCount; j++) {
    const squaredDeviations = computeSquaredDeviations(yTrue, outputCount, j)?.squaredDeviations;
    if (squaredDeviations)
      excessKurtosis += Math.max(0, mean(squaredDeviations.map(square)) / square(mean(squaredDeviations)) - 3);
  }
  return excessKurtosis / yTrue.length;
}

/** `yTrue` and `yPred` hold `outputCount` values per row. */
export function scorePredictions(
  metric: Metric,
  yTrue: Float64Array,
  yPred: Float64Array,
  outputCount: number,
): ScoreWithInfluences {
  return metric === 'r2'
    ? computeR2(yTrue, yPred, outputCount)
    : computeMeanRecall(yTrue, yPred, metric !== 'accuracy');
}
