/** Finds mistyped regression labels: the few that are too extreme for the tail of the others, and for their features. */
import { type DataFrame, selectFrameRows } from '../../data/data-frame.ts';
import { computeColumnExtents } from '../../ensemble/bounds.ts';
import { computeLog } from '../../metrics/log-loss.ts';
import { mean, median } from '../../metrics/statistics.ts';
import type { SampleSet, TrainTestSplit } from '../../model-selection/search/search-data.ts';
import { computeClipBounds } from '../../preprocessing/methods/clip.ts';
import { countOccurrences, createInt32Range } from '../../utils/index-arrays.ts';

/** More extreme labels than this are a subpopulation, which the model should learn. */
const MAX_OUTLIERS = { fraction: 1 / 200, count: 20 };
/** An outlier is at least this many times as far from the median as every other label. */
const MIN_DISTANCE_RATIO = 4;
/** The number of labels from which the weight of the tail is estimated. */
const TAIL_SIZES = { min: 5, max: 40 };
/** The probability of the gap under a power-law tail. Under a lognormal or lighter tail it is far smaller. */
const MAX_P_VALUE = 0.01;

/**
 * Tests the gap after the first `count` of the descending `logDistances`. Under a power-law tail, rank times gap is
 * exponentially distributed, and Hill's estimator gives its mean.
 */
function isSignificantGap(logDistances: readonly number[], count: number, tailSize: number): boolean {
  const gap = logDistances[count - 1] - logDistances[count];
  if (tailSize < TAIL_SIZES.min || gap < computeLog(MIN_DISTANCE_RATIO)) return false;
  const tailIndex = Math.max(0, mean(logDistances.slice(count, count + tailSize)) - logDistances[count + tailSize]);
  const inverseTailProbability = Math.min(1 + (count * gap) / (tailSize * tailIndex), Number.MAX_VALUE);
  return -tailSize * computeLog(inverseTailProbability) < computeLog(MAX_P_VALUE);
}

/** Returns the indices of the extreme entries of `y`. Entries at the median, such as inflated zeros, are no part of the tail. */
export function findExtremeValues(y: Float64Array): Int32Array {
  const center = median(y);
  const distances = y.map((value) => Math.min(Math.abs(value - center), Number.MAX_VALUE));
  const sortedDistances = distances.filter((distance) => distance > 0).sort();
  const maxCount = Math.min(MAX_OUTLIERS.count, Math.ceil(MAX_OUTLIERS.fraction * y.length));
  const tail = sortedDistances.slice(-(maxCount + TAIL_SIZES.max + 1)).reverse();
  const logDistances = Array.from(tail, (distance) => computeLog(distance));
  for (let count = maxCount; count > 0; count--) {
    const tailSize = Math.min(TAIL_SIZES.max, (sortedDistances.length - count) >> 1);
    if (isSignificantGap(logDistances, count, tailSize))
      return createInt32Range(0, y.length).filter((i) => distances[i] > tail[count]);
  }
  return new Int32Array();
}

/**
 * Returns the `candidateIndices` whose features resemble those of the other rows. A number outside the other rows'
 * range, or a category that only several candidates have, may be the cause of an extreme label.
 */
function selectUnexplainedRows(frame: DataFrame, candidateIndices: Int32Array): Int32Array {
  const otherIndices = createInt32Range(0, frame.rowCount).filter((row) => !candidateIndices.includes(row));
  const { lower, upper } = computeClipBounds(computeColumnExtents(frame.numbers, otherIndices));
  const { numbers, categoricals } = selectFrameRows(frame, candidateIndices);
  const categorySizes = frame.categoricals.map(({ codes, categories }) => countOccurrences(codes, categories.length));
  return candidateIndices.filter((_, i) => {
    const rowNumbers = numbers.data.subarray(i * numbers.cols, (i + 1) * numbers.cols);
    const hasExclusiveCategory = categoricals.some(({ codes }, j) => {
      const candidateCount = codes.filter((code) => code === codes[i]).length;
      return candidateCount > 1 && candidateCount === categorySizes[j][codes[i]];
    });
    return !hasExclusiveCategory && !rowNumbers.some((value, j) => value < lower[j] || value > upper[j]);
  });
}

function findOutlierRows({ frame, y }: SampleSet, rowIndices: Int32Array): Int32Array {
  const candidateIndices = findExtremeValues(Float64Array.from(rowIndices, (row) => y[row]));
  if (candidateIndices.length === 0) return candidateIndices;
  const rows = selectFrameRows(frame, rowIndices);
  return selectUnexplainedRows(rows, candidateIndices).map((i) => rowIndices[i]);
}

/**
 * Removes the outliers from the training rows and from the rows of the final fit, and reports them with their `lines`.
 * The test rows are unchanged, and their labels have no effect on the training rows.
 */
export function excludeLabelOutliers(split: TrainTestSplit, lines?: ArrayLike<number>): TrainTestSplit {
  const { samples, trainIndices, testIndices } = split;
  if (samples.classes.length > 0) return split;
  const trainOutliers = new Set(findOutlierRows(samples, trainIndices));
  const outlierRows = trainOutliers.union(new Set(findOutlierRows(samples, samples.rowIndices)));
  if (outlierRows.size === 0) return split;
  const outliers = [...outlierRows]
    .sort((a, b) => a - b)
    .map((row) => ({
      row: row + 1,
      line: lines?.[row] ?? null,
      value: samples.y[row] + 0,
      isTestRow: testIndices.includes(row),
    }));
  return {
    ...split,
    trainIndices: trainIndices.filter((row) => !trainOutliers.has(row)),
    samples: {
      ...samples,
      rowIndices: samples.rowIndices.filter((row) => !outlierRows.has(row)),
      findings: [...samples.findings, { code: 'label-outliers', outliers }],
    },
  };
}
