/** The ROC, precision-recall and calibration curves of a two-class model. */
import { createInt32Range } from '../utils/index-arrays.ts';
import { sum } from './statistics.ts';

/** The result of predicting the positive class where its probability is at least `threshold`. */
export interface OperatingPoint {
  threshold: number;
  falsePositiveRate: number;
  /** The true positive rate. */
  recall: number;
  precision: number;
}

export interface CalibrationBin {
  rows: number;
  /** The mean predicted probability. */
  predicted: number;
  /** The fraction of the rows that are positive. */
  observed: number;
}

export interface BinaryCurves {
  /** By descending threshold. Points that would be indistinguishable in a chart are omitted. */
  points: OperatingPoint[];
  /** The area under the precision-recall curve, from all thresholds. */
  averagePrecision: number;
  /** Up to 10 bins of about equal size, by ascending probability. */
  calibration: CalibrationBin[];
}

/** A point is kept if its recall and false positive rate together exceed those of the previous one by this much. */
const MIN_POINT_DISTANCE = 0.005;
const MAX_BIN_COUNT = 10;
const MIN_BIN_ROW_COUNT = 10;

/** The rows that share one probability. */
interface Tie {
  probability: number;
  rowCount: number;
  positiveCount: number;
}

/** Yields the distinct `probabilities` in descending order. */
function* groupTies(isPositive: Float64Array, probabilities: Float64Array, order: Int32Array): Generator<Tie> {
  for (let i = 0; i < order.length;) {
    const tie = { probability: probabilities[order[i]], rowCount: 0, positiveCount: 0 };
    for (; i < order.length && probabilities[order[i]] === tie.probability; i++) {
      tie.rowCount++;
      tie.positiveCount += isPositive[order[i]];
    }
    yield tie;
  }
}

/** Equal probabilities always share a bin. */
function computeCalibration(ties: Iterable<Tie>, totalRowCount: number): CalibrationBin[] {
  const binCount = Math.max(2, Math.min(MAX_BIN_COUNT, Math.floor(totalRowCount / MIN_BIN_ROW_COUNT)));
  const sums = Array.from({ length: binCount }, () => ({ rows: 0, predicted: 0, observed: 0 }));
  let rank = totalRowCount;
  for (const { probability, rowCount, positiveCount } of ties) {
    rank -= rowCount;
    const bin = sums[Math.floor((rank * binCount) / totalRowCount)];
    bin.rows += rowCount;
    bin.predicted += rowCount * probability;
    bin.observed += positiveCount;
  }
  return sums
    .filter(({ rows }) => rows > 0)
    .map(({ rows, predicted, observed }) => ({ rows, predicted: predicted / rows, observed: observed / rows }));
}

/** `isPositive` holds 0 or 1 for each row, and both must occur. `probabilities` are those of the positive class. */
export function computeBinaryCurves(isPositive: Float64Array, probabilities: Float64Array): BinaryCurves {
  const order = createInt32Range(0, isPositive.length).sort((a, b) => probabilities[b] - probabilities[a]);
  const totalPositiveCount = sum(isPositive);
  const points: OperatingPoint[] = [];
  let [predictedCount, truePositiveCount, precisionSum, nextDistance] = [0, 0, 0, 0];
  for (const { probability, rowCount, positiveCount } of groupTies(isPositive, probabilities, order)) {
    predictedCount += rowCount;
    truePositiveCount += positiveCount;
    const precision = truePositiveCount / predictedCount;
    const recall = truePositiveCount / totalPositiveCount;
    const falsePositiveRate = (predictedCount - truePositiveCount) / (order.length - totalPositiveCount);
    precisionSum += positiveCount * precision;
    if (recall + falsePositiveRate < nextDistance && predictedCount < order.length) continue;
    points.push({ threshold: probability, falsePositiveRate, recall, precision });
    nextDistance = recall + falsePositiveRate + MIN_POINT_DISTANCE;
  }
  return {
    points,
    averagePrecision: precisionSum / totalPositiveCount,
    calibration: computeCalibration(groupTies(isPositive, probabilities, order), order.length),
  };
}
