import { findIndices, ULP } from '../vectors.ts';
import type { AccumulatedMoments } from './accumulator.ts';

/** Per-column statistics of a step's input, in the units of that input. */
export interface ColumnStatistics {
  rowCount: number;
  mean: Float64Array;
  /** The low-order compensation term of `mean`. */
  meanCompensation: Float64Array;
  min: Float64Array;
  max: Float64Array;
  /** Standard deviations with ddof 0; exactly 0 for a constant column. */
  std: Float64Array;
  /** The magnitude that earlier steps subtracted from each column. Its rounding error remains in the values. */
  propagatedErrorScale: Float64Array;
  /** The source of the correlations, which are invariant to shifting and scaling columns. */
  moments: AccumulatedMoments;
}

/** Whether `high − low` is within the rounding error of their magnitude plus `propagatedErrorScale`. */
export function isWithinRounding(low: number, high: number, propagatedErrorScale: number): boolean {
  return high - low <= 4 * ULP * (Math.max(-low, high) + propagatedErrorScale);
}

export function summarizeMoments(moments: AccumulatedMoments, propagatedErrorScale?: Float64Array): ColumnStatistics {
  const { rowCount, mean, meanCompensation, min, max, sumsOfSquares, scaleFactors } = moments.sums;
  propagatedErrorScale ??= new Float64Array(mean.length);
  const std = new Float64Array(mean.length);
  for (let j = 0; j < std.length; j++) {
    if (!isWithinRounding(min[j], max[j], propagatedErrorScale[j]))
      std[j] = Math.sqrt(sumsOfSquares[j] / rowCount) / scaleFactors[j];
  }
  return {
    rowCount,
    mean: mean.slice(),
    meanCompensation: meanCompensation.slice(),
    min,
    max,
    std,
    propagatedErrorScale,
    moments,
  };
}

/** Derives the statistics of (x − shift)/scale without a pass over the rows. */
export function rescaleStatistics(
  statistics: ColumnStatistics,
  shift: Float64Array,
  scale: Float64Array,
): ColumnStatistics {
  const applyAffine = (value: number, j: number): number => (value - shift[j]) / scale[j];
  return {
    ...statistics,
    mean: statistics.mean.map(applyAffine),
    meanCompensation: statistics.meanCompensation.map((value, j) => value / scale[j]),
    min: statistics.min.map(applyAffine),
    max: statistics.max.map(applyAffine),
    std: statistics.std.map((value, j) => value / scale[j]),
    propagatedErrorScale: statistics.propagatedErrorScale.map((value, j) => (value + Math.abs(shift[j])) / scale[j]),
  };
}

export function findConstantColumns({ std }: ColumnStatistics): number[] {
  return findIndices(std.length, (j) => std[j] === 0);
}

export function findVaryingColumns({ std }: ColumnStatistics): number[] {
  return findIndices(std.length, (j) => std[j] > 0);
}

/** Returns the standard deviations with `degreesOfFreedom` as the variance divisor. */
export function getCorrectedStd(
  { std, rowCount }: Pick<ColumnStatistics, 'std' | 'rowCount'>,
  degreesOfFreedom: number,
): Float64Array {
  const correction = Math.sqrt(rowCount / degreesOfFreedom);
  const correctedStd = std.slice();
  for (let j = 0; j < correctedStd.length; j++) correctedStd[j] *= correction;
  return correctedStd;
}
