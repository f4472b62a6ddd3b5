import { createNumberValidator } from '../../utils/validation.ts';
import { bufferColumns, computeOrderStatistics } from '../fitting/column-buffer.ts';
import { isWithinRounding } from '../statistics/column-statistics.ts';
import { generateArray } from '../vectors.ts';
import type { MethodDefinition } from './method.ts';

export interface BinsOptions {
  /** The number of quantile bins per column. Bins with tied edges are merged. The default is 12. */
  bins?: number;
}

const MAX_BIN_COUNT = 1000;

/** Piecewise-linear encoding over each column's quantile bins (Gorishniy et al., 2022). */
export const bins: MethodDefinition<BinsOptions> = {
  family: 'elementwise',
  createSchema: () => ({
    bins: createNumberValidator(
      [`an integer from 1 to ${MAX_BIN_COUNT}`, ` 1 到 ${MAX_BIN_COUNT} 之间的整数`],
      (n) => Number.isInteger(n) && n >= 1 && n <= MAX_BIN_COUNT,
    ),
  }),
  *fit({ method, bins: binCount = 12 }, statistics, rows) {
    const buffer = yield* bufferColumns(method, statistics, rows, 'createPassWithMissing');
    const edges = buffer.mapColumns((column, j) => {
      const quantiles = computeOrderStatistics(
        column,
        generateArray(binCount + 1, (i) => (i * (column.valueCount - 1)) / binCount),
      );
      let previousEdge = Number.NaN;
      return quantiles.filter((edge) => {
        if (isWithinRounding(previousEdge, edge, statistics.propagatedErrorScale[j])) return false;
        previousEdge = edge;
        return true;
      });
    });
    return { kind: 'ramps', edges };
  },
};
