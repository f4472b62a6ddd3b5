/** With fewer rows than columns, the normalized rows are a factor, which avoids the precision loss of co-moments. */

import { UPPER } from '../../../generated/constants.ts';
import { cholesky } from '../../../linalg/cholesky.ts';
import { triangularize } from '../../../linalg/qr.ts';
import { compute } from '../../../runtime/compute.ts';
import type { Pointer, Workspace } from '../../../runtime/workspace.ts';
import type { PassGenerator, RankInput } from '../../fitting/passes.ts';
import { generateArray, getMaxValue, square } from '../../vectors.ts';
import { type ColumnStatistics, findVaryingColumns } from '../column-statistics.ts';
import {
  type CorrelationFactor,
  computePivotTolerances,
  copyColumnsToWorkspace,
  estimateAmplifications,
  estimateFactorFlops,
  getNonPivotColumns,
  type PivotedFactor,
} from './factor.ts';
import type { FactorExtension, RankTolerances } from './rank-tolerance.ts';
import { regressOnPivots } from './residuals.ts';

export function* factorizeWideData(
  statistics: ColumnStatistics,
  rows: RankInput,
  rankTolerances: RankTolerances,
): PassGenerator<CorrelationFactor> {
  const computeOptions = { flops: estimateFactorFlops(statistics), reproducible: rows.reproducible };
  const columns = findVaryingColumns(statistics);
  const [rowCount, cols] = [statistics.rowCount - 1, columns.length];
  const tolerance = computePivotTolerances(statistics, columns);
  const normalizedRows = normalizeColumns(statistics, columns);
  const truncatedResiduals = new Float64Array(cols);
  // If all eigenvalues exceed `bound`, the rows have full rank for any pivot order, so pivoting is skipped.
  const bound = tolerance.reduce((total, value) => total + value, 0);
  if (
    rowCount < cols &&
    compute(computeOptions, (workspace) =>
      hasEigenvaluesAbove(workspace, workspace.copyIn(normalizedRows), rowCount, cols, bound),
    )
  ) {
    return { columns, rank: rowCount, u: normalizedRows, truncatedResiduals, amplification: 1 / Math.sqrt(bound) };
  }

  const { u, pivots: allPivots } = compute(computeOptions, (workspace) =>
    triangularizeAboveFloor(workspace, workspace.copyIn(normalizedRows), rowCount, new Float64Array(cols), tolerance),
  );
  const truncationIndex = allPivots.findIndex((j, i) => square(u[i * cols + j]) <= tolerance[j]);
  const rank = truncationIndex < 0 ? allPivots.length : truncationIndex;
  const [pivots, trailingRows] = [allPivots.slice(0, rank), u.subarray(rank * cols)];
  const amplification = getMaxValue(estimateAmplifications(u, pivots, new Float64Array(cols).fill(1)));
  truncatedResiduals.set(computeColumnNorms(trailingRows, cols));
  const factor: PivotedFactor = {
    columns,
    rank,
    u: u.subarray(0, rank * cols),
    pivots,
    truncatedResiduals,
    amplification,
  };
  if (rows.isMomentsOnly || rank === allPivots.length) return factor;

  const candidates = getNonPivotColumns(factor);
  const coefficients = compute(computeOptions, (workspace) => regressOnPivots(workspace, factor, candidates));
  yield* rankTolerances.extendFactor(factor, candidates, coefficients, (rankTolerance) =>
    compute(computeOptions, (workspace) => {
      const minPivots = rankTolerance.map(square);
      const extension = triangularizeAboveFloor(
        workspace,
        copyColumnsToWorkspace(workspace, trailingRows, cols, candidates),
        allPivots.length - rank,
        minPivots,
        minPivots,
      );
      return {
        ...extension,
        residualNorms: rankTolerance.map((maxResidual, k) => Math.min(maxResidual, truncatedResiduals[candidates[k]])),
      };
    }),
  );
  return factor;
}

/** Triangularizes `a`, pivoting on the largest residual/`tolerance` ratio, until no residual exceeds its `floor`. */
function triangularizeAboveFloor(
  workspace: Workspace,
  a: Pointer,
  rows: number,
  floor: Float64Array,
  tolerance: Float64Array,
): Omit<FactorExtension, 'residualNorms'> {
  const cols = floor.length;
  const [floors, weights] = [workspace.copyIn(floor), workspace.copyIn(tolerance.map((value) => 1 / value))];
  const { rank, permutation } = triangularize(workspace, a, rows, cols, floors, weights, Math.min(rows, cols), 0);
  return { u: workspace.copyOut(a, rank * cols), pivots: [...permutation.subarray(0, rank)] };
}

function computeColumnNorms(a: Float64Array, cols: number): Float64Array {
  const squares = new Float64Array(cols);
  for (let offset = 0; offset < a.length; offset++) squares[offset % cols] += square(a[offset]);
  return squares.map(Math.sqrt);
}

/** Centers the rows and scales `columns` to unit norm. The rows sum to 0, so a reflection eliminates the last one. */
function normalizeColumns({ moments }: ColumnStatistics, columns: number[]): Float64Array {
  const { rowCount, mean, meanCompensation, sumsOfSquares, scaleFactors } = moments.sums;
  const rows = moments.rows as Float64Array;
  const cols = mean.length;
  const columnNorms = generateArray(cols, (j) => Math.sqrt(sumsOfSquares[j]) / scaleFactors[j]);
  const shift = generateArray(cols, (j) => {
    const lastDeviation = rows[(rowCount - 1) * cols + j] - mean[j] - meanCompensation[j];
    return meanCompensation[j] + lastDeviation / (Math.sqrt(rowCount) + 1);
  });
  const result = new Float64Array((rowCount - 1) * columns.length);
  for (let row = 0, offset = 0; row < rowCount - 1; row++) {
    for (const j of columns) result[offset++] = (rows[row * cols + j] - mean[j] - shift[j]) / columnNorms[j];
  }
  return result;
}

/** Whether every eigenvalue of A·Aᵀ exceeds `bound`. One product is far cheaper than a pivoted QR of a wide A. */
export function hasEigenvaluesAbove(
  workspace: Workspace,
  a: Pointer,
  rows: number,
  cols: number,
  bound: number,
): boolean {
  return workspace.withScope(() => {
    const gram = workspace.alloc(rows * rows);
    workspace.kernels.gemm(rows, rows, cols, 1, a, cols, 1, a, 1, cols, gram, rows, UPPER);
    workspace.kernels.addToDiagonal(gram, rows, -bound);
    return cholesky(workspace, gram, rows, workspace.allocZeros(rows)).rank === rows;
  });
}
