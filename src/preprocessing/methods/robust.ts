import { type BufferedColumn, bufferColumns, computeOrderStatistics } from '../fitting/column-buffer.ts';
import { isWithinRounding } from '../statistics/column-statistics.ts';
import type { MethodDefinition } from './method.ts';
import { createScalerStage } from './scaler.ts';

/** (x − median)/interquartile range, both computed from the non-missing values. */
export const robust: MethodDefinition = {
  family: 'scaler',
  *fit(step, statistics, rows) {
    const buffer = yield* bufferColumns(step.method, statistics, rows, 'createPassWithMissing');
    const columnStatistics = buffer.mapColumns((column, j) => {
      const positions = [1, 2, 3].map((quartile) => (quartile * (column.valueCount - 1)) / 4);
      const [lowerQuartile, median, upperQuartile] = computeOrderStatistics(column, positions);
      if (!statistics.std[j]) return { median, scale: 1 };
      // If the interquartile range is 0, as in a sparse column, scale by the mean absolute deviation instead.
      const isRangeZero = isWithinRounding(lowerQuartile, upperQuartile, statistics.propagatedErrorScale[j]);
      return {
        median,
        scale: (isRangeZero ? computeMeanAbsoluteDeviation(column, median) : upperQuartile - lowerQuartile) || 1,
      };
    });
    const mean = Float64Array.from(columnStatistics, ({ median }) => median);
    return createScalerStage(step, statistics, {
      mean,
      scale: Float64Array.from(columnStatistics, ({ scale }) => scale),
    });
  },
};

function computeMeanAbsoluteDeviation({ workspace, values, valueCount }: BufferedColumn, center: number): number {
  return workspace.getView(values, valueCount).reduce((sum, value) => sum + Math.abs(value - center) / valueCount, 0);
}
