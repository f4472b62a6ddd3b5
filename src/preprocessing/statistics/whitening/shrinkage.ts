import { compute } from '../../../runtime/compute.ts';
import { forEachChunk, getChunkSize } from '../../chunks.ts';
import type { PassGenerator, StepInput } from '../../fitting/passes.ts';
import type { RegularizationOptions } from '../../methods/shared-options.ts';
import { mapColumns } from '../../pipeline/bindings.ts';
import { createFilledArray, hypot, norm, square } from '../../vectors.ts';
import type { ColumnStatistics } from '../column-statistics.ts';

const MIN_SCATTER = 2 ** -40;

/** The regularized covariance is damping²·C + floor²·I. Square roots are stored to prevent overflow. */
export interface Regularization {
  shrinkage?: number;
  damping: number;
  floor: number;
}

/**
 * Resolves the `epsilon` and `shrinkage` of `step`. C is the covariance of x/scale, `columnStd` is the square root of
 * its diagonal, and `getVarianceRatios` returns its eigenvalues divided by their sum.
 */
export function* resolveRegularization(
  step: RegularizationOptions,
  rows: StepInput,
  statistics: ColumnStatistics,
  columnStd: Float64Array,
  scale: Float64Array | undefined,
  getVarianceRatios: () => Float64Array,
): PassGenerator<Regularization> {
  const cols = columnStd.length;
  const shrinkage =
    step.shrinkage === 'auto'
      ? yield* estimateLedoitWolfShrinkage(rows, statistics, scale ?? createFilledArray(cols, 1), getVarianceRatios())
      : step.shrinkage;
  const targetStd = shrinkage ? Math.sqrt(shrinkage / cols) * norm(columnStd) : 0;
  return { shrinkage, damping: Math.sqrt(1 - (shrinkage ?? 0)), floor: hypot(targetStd, Math.sqrt(step.epsilon ?? 0)) };
}

/**
 * Returns the shrinkage that minimizes the expected squared error of the covariance of x/scale (Ledoit and Wolf, 2004).
 * Rows are normalized by the total variance, like `varianceRatios`, so that fourth powers do not overflow.
 */
function* estimateLedoitWolfShrinkage(
  rows: StepInput,
  statistics: ColumnStatistics,
  scale: Float64Array,
  varianceRatios: Float64Array,
): PassGenerator<number> {
  const { rowCount, mean, std } = statistics;
  const cols = mean.length;
  const totalStd = norm(std.map((value, j) => value / scale[j]));
  const columnMap = {
    shift: mean,
    scale: scale.map((value, j) => (std[j] ? value * totalStd : Infinity)),
    divide: true,
  };
  let fourthPowers = 0;
  yield rows.createPass({ kind: 'option', name: "shrinkage: 'auto'" }, (batch) =>
    compute({ flops: 0, reproducible: rows.reproducible }, (workspace) => {
      const chunkSize = getChunkSize(batch.rows, cols, 'columnwise');
      const chunk = workspace.alloc(chunkSize * cols);
      forEachChunk(batch.rows, chunkSize, (startRow, chunkRowCount) => {
        batch.loadFinite(workspace, startRow, chunkRowCount, chunk);
        mapColumns(workspace, chunk, chunkRowCount, columnMap);
        fourthPowers += workspace.kernels.sumFourthPowers(chunk, chunkRowCount, cols);
      });
    }),
  );

  const squaredNorm = varianceRatios.reduce((sum, ratio) => sum + square(ratio), 0);
  const scatter = fourthPowers / rowCount - squaredNorm;
  // With two rows `scatter` is only rounding error, and shrinking by it would amplify the null directions.
  if (cols === 1 || scatter <= MIN_SCATTER) return 0;
  const samplingError = scatter / rowCount;
  return samplingError / Math.max(samplingError, squaredNorm - 1 / cols);
}
