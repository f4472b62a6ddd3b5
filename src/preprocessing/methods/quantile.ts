import { createIntegerValidator } from '../../utils/validation.ts';
import { bufferColumns, computeOrderStatistics } from '../fitting/column-buffer.ts';
import { generateArray } from '../vectors.ts';
import type { MethodDefinition } from './method.ts';

export interface QuantileOptions {
  /** The number of quantiles stored per column, limited to the row count. The default is 1000. */
  quantiles?: number;
}

/** Maps each value's rank among the non-missing training values of its column to a standard normal score. */
export const quantile: MethodDefinition<QuantileOptions> = {
  family: 'elementwise',
  createSchema: () => ({ quantiles: createIntegerValidator(2) }),
  *fit({ method, quantiles = 1000 }, statistics, rows) {
    const buffer = yield* bufferColumns(method, statistics, rows, 'createPassWithMissing');
    const knotCount = Math.min(quantiles, statistics.rowCount);
    // Round the ranks through percentages, as scikit-learn does, because the rounding determines which knots tie.
    const ranks = generateArray(knotCount, (i) => (i === knotCount - 1 ? 1 : (i * (1 / (knotCount - 1)) * 100) / 100));
    const columnKnots = buffer.mapColumns((column, j) => {
      const orderStatistics = computeOrderStatistics(
        column,
        ranks.map((rank) => rank * (column.valueCount - 1)),
      );
      // Ranking would amplify the rounding noise of a constant column to unit scale.
      return statistics.std[j] ? orderStatistics : orderStatistics.fill(statistics.max[j]);
    });
    const knots = new Float64Array(knotCount * columnKnots.length);
    for (const [j, values] of columnKnots.entries()) knots.set(values, j * knotCount);
    return { kind: 'normal-scores', knots };
  },
};
