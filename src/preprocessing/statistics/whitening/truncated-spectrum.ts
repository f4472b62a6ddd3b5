/** The leading principal axes of large data by the block Krylov solver, which does not determine the rank. */
import { computeLeadingEigenpairs } from '../../../linalg/krylov/block-lanczos.ts';
import {
  createChunkIterator,
  createDenseOperator,
  createGramOperator,
  type SymmetricOperator,
} from '../../../linalg/krylov/operators.ts';
import { getJacobiCost, isCheaperOnRows, shouldTruncate } from '../../../linalg/krylov/plan.ts';
import { RowSource } from '../../../linalg/row-source.ts';
import { compute } from '../../../runtime/compute.ts';
import type { Workspace } from '../../../runtime/workspace.ts';
import type { StepInput } from '../../fitting/passes.ts';
import type { WhiteningOptions } from '../../methods/shared-options.ts';
import { getMaxValue, norm } from '../../vectors.ts';
import {
  type ColumnStatistics,
  findConstantColumns,
  findVaryingColumns,
  summarizeMoments,
} from '../column-statistics.ts';
import { writeCorrelation } from '../covariance.ts';
import { canFactorize } from '../limits.ts';
import { computeRelativeUlps } from '../rank/factor.ts';

/** An axis is certainly within the rank if its std exceeds the float64 spacing of the data by this factor. */
const MIN_SIGNAL_TO_ROUNDING = 64;

/** Whether `step` goes to the Krylov solver. The Ledoit–Wolf estimate needs every eigenvalue. */
export function isTruncated({ components = 0, shrinkage }: WhiteningOptions, rowCount: number, cols: number): boolean {
  return components >= 1 && shrinkage !== 'auto' && shouldTruncate(rowCount, cols, components);
}

/** Whether `step` should skip the covariance, given that its rows are in memory. */
export function isTruncatedOnRows(step: WhiteningOptions, rowCount: number, cols: number): boolean {
  if (!isTruncated(step, rowCount, cols)) return false;
  return rowCount < cols || !canFactorize(rowCount, cols) || isCheaperOnRows(rowCount, cols, step.components as number);
}

/**
 * Returns the `count` leading axes of the covariance D·R·D, where D = diag(columnStd), and the square roots of their
 * eigenvalues. Returns undefined if they cannot be certified and the Jacobi solver can take over.
 */
export function computeTruncatedSpectrum(
  statistics: ColumnStatistics,
  rows: StepInput,
  columnStd: Float64Array,
  count: number,
): { singularValues: Float64Array; axes: Float64Array } | undefined {
  const { rowCount, moments } = statistics;
  const cols = columnStd.length;
  const maxStd = getMaxValue(columnStd) || 1;
  const relativeStd = columnStd.map((value) => value / maxStd);
  const { products } = moments.sums;
  const order = Math.min(rowCount, cols);
  // Wide data takes several products with its rows, and tall data takes one for its covariance.
  const productCost = products ? 0 : order * rowCount * cols * (rowCount < cols ? 4 : 1);
  const fallbackCost = canFactorize(rowCount, cols) ? productCost + getJacobiCost(order) : undefined;
  const eigenpairs = compute({ flops: 100 * order * cols * count, reproducible: rows.reproducible }, (workspace) => {
    const operator = products
      ? createCovarianceOperator(workspace, statistics, products, relativeStd)
      : createRowsOperator(workspace, statistics, rows, relativeStd, count);
    return computeLeadingEigenpairs(workspace, operator, { caller: 'fit', count, fallbackCost });
  });
  if (!eigenpairs) return undefined;

  const singularValues = eigenpairs.values.map((value) => Math.sqrt(value / (products ? 1 : rowCount)) * maxStd);
  const columns = findVaryingColumns(statistics);
  const spacing = norm(computeRelativeUlps(statistics, columns).map((ulp, i) => ulp * columnStd[columns[i]]));
  if (fallbackCost !== undefined && singularValues[count - 1] < MIN_SIGNAL_TO_ROUNDING * spacing) return undefined;
  const axes = eigenpairs.vt.data;
  for (const j of findConstantColumns(statistics)) for (let i = 0; i < count; i++) axes[i * cols + j] = 0;
  return { singularValues, axes };
}

/** The operator D·R·D, where D = diag(relativeStd). */
function createCovarianceOperator(
  workspace: Workspace,
  statistics: ColumnStatistics,
  products: Float64Array,
  relativeStd: Float64Array,
): SymmetricOperator {
  const n = relativeStd.length;
  const pointer = workspace.alloc(n * n);
  const entries = workspace.getView(pointer, n * n);
  writeCorrelation(statistics, products, [...relativeStd.keys()], entries);
  for (let i = 0; i < n; i++)
    for (let j = i; j < n; j++) entries[j * n + i] = entries[i * n + j] *= relativeStd[i] * relativeStd[j];
  return createDenseOperator(workspace, pointer, n);
}

/** The operator rowCount·D·R·D, on the rows that the moments buffer or else on those of the in-memory input. */
function createRowsOperator(
  workspace: Workspace,
  statistics: ColumnStatistics,
  input: StepInput,
  relativeStd: Float64Array,
  count: number,
): SymmetricOperator {
  const { moments } = statistics;
  const cols = relativeStd.length;
  const buffered =
    moments.rows && new RowSource({ rows: statistics.rowCount, cols, data: moments.rows }, 'fit', 'train');
  const { rowCount: rows, forEachBatch } = buffered
    ? { rowCount: buffered.rows, forEachBatch: (visitBatch: (batch: RowSource) => void) => visitBatch(buffered) }
    : (input.inMemory as NonNullable<StepInput['inMemory']>);
  // Buffered rows predate any scaler whose statistics this step reuses.
  const { mean, meanCompensation, std } = buffered ? summarizeMoments(moments) : statistics;
  const divisors = std.map((value, j) => value / relativeStd[j] || Infinity);
  const reciprocals = divisors.map((divisor) => 1 / divisor);
  const divide = reciprocals.includes(Infinity);
  const offsets = meanCompensation.map((value, j) => -value / divisors[j]);
  const [shift, scale, offset] = [mean, divide ? divisors : reciprocals, offsets].map((values) =>
    workspace.copyIn(values),
  );
  const prepareChunk = (chunk: number, rowCount: number): void =>
    void workspace.kernels.applyColumnAffine(chunk, rowCount, cols, shift, scale, offset, divide);
  const scan = { rows, cols, forEachBatch, prepareChunk };
  return createGramOperator(workspace, createChunkIterator(workspace, scan), scan, count);
}
