/** A factor of the correlation matrix. The rank is determined from it, so it is invariant to column scale. */

import { RESIDUAL_ZERO_THRESHOLD, triangularize } from '../../../linalg/qr.ts';
import { solveTriangular } from '../../../linalg/triangular.ts';
import type { Pointer, Workspace } from '../../../runtime/workspace.ts';
import { findIndices, generateArray, hypot, square, ULP } from '../../vectors.ts';
import type { ColumnStatistics } from '../column-statistics.ts';

/** R ≈ UᵀU, for the non-constant `columns`. All other indices are relative to `columns`. */
export interface CorrelationFactor {
  columns: number[];
  rank: number;
  /** rank×columns.length */
  u: Float64Array;
  /** The columns in which U is upper triangular. May be undefined for wide data. */
  pivots?: number[];
  /** For each non-pivot column, the norm of the residual that U omits, relative to the column's std. */
  truncatedResiduals: Float64Array;
  /** An estimate of 1/σmin(U): the largest factor by which whitening amplifies a standardized row. */
  amplification: number;
}

export type PivotedFactor = Required<CorrelationFactor>;
/** A triangular factor without error estimates. */
export type TriangularFactor = Omit<PivotedFactor, 'truncatedResiduals' | 'amplification'>;

/** Whitening multiplies the O(ulp) error of the co-moments by amplification². Up to this limit it is negligible. */
export const MAX_SAFE_AMPLIFICATION = 2 ** 9;
/** The limit for a fit from `Moments`, which cannot be refined. It keeps the whitening error below 1e-3. */
export const MAX_MOMENTS_AMPLIFICATION = 2 ** 17;

/** The per-column fraction of variance below which a residual may be rounding error of the sums or the data. */
export const RESIDUAL_VARIANCE_THRESHOLD = 2 ** -40;

/** Estimates the cost of the factorization and its eigendecomposition. */
export function estimateFactorFlops({ rowCount, mean }: ColumnStatistics): number {
  return 10 * square(Math.min(rowCount, mean.length)) * mean.length;
}

/** Returns the float64 spacing in each of `columns`, relative to its std. It grows with the column's offset. */
export function computeRelativeUlps(
  { mean, std, propagatedErrorScale }: ColumnStatistics,
  columns: number[],
): Float64Array {
  return generateArray(columns.length, (i) => {
    const j = columns[i];
    return ULP * ((hypot(mean[j], std[j]) + propagatedErrorScale[j]) / std[j]);
  });
}

/** A column whose relative residual variance exceeds its tolerance is certainly independent of the pivots. */
export function computePivotTolerances(statistics: ColumnStatistics, columns: number[]): Float64Array {
  return computeRelativeUlps(statistics, columns).map(
    (relativeUlp) => columns.length * (RESIDUAL_VARIANCE_THRESHOLD + square(relativeUlp)),
  );
}

/**
 * For each pivot of `u`, estimates how much its whitened coordinate amplifies columns with norms `columnNorms`. The
 * diagonal can underestimate this, so it solves Uᵀy = ±columnNorms with signs that maximize |y|, as in LINPACK.
 */
export function estimateAmplifications(u: Float64Array, pivots: number[], columnNorms: Float64Array): number[] {
  const cols = columnNorms.length;
  const sums = new Float64Array(cols);
  const result: number[] = [];
  for (let i = 0, rowOffset = 0; i < pivots.length; i++, rowOffset += cols) {
    const pivot = pivots[i];
    const y = (sums[pivot] + (sums[pivot] < 0 ? -columnNorms[pivot] : columnNorms[pivot])) / u[rowOffset + pivot];
    for (let k = i + 1; k < pivots.length; k++) sums[pivots[k]] -= y * u[rowOffset + pivots[k]];
    result.push(Math.abs(y));
  }
  return result;
}

/** With `isMomentsOnly`, returns the number of dropped directions that a pass over the rows might have retained. */
export function countUnresolved(
  { rowCount }: ColumnStatistics,
  { columns, rank }: Pick<CorrelationFactor, 'columns' | 'rank'>,
  isMomentsOnly?: boolean,
): number | undefined {
  return (isMomentsOnly && Math.min(columns.length, rowCount - 1) - rank) || undefined;
}

export function getNonPivotColumns({ columns, pivots }: Pick<PivotedFactor, 'columns' | 'pivots'>): number[] {
  if (pivots.length === columns.length) return [];
  const pivotSet = new Set(pivots);
  return findIndices(columns.length, (j) => !pivotSet.has(j));
}

/**
 * Triangularizes `factor` with new pivots: the columns with the largest residual·weight or, given `floor`, the first
 * columns whose residuals exceed it. Unlike a second Cholesky factorization, a rotation cannot increase the rank.
 */
export function repivotFactor(
  workspace: Workspace,
  factor: CorrelationFactor,
  criterion: { weight: Float64Array } | { floor: Float64Array },
): PivotedFactor {
  const cols = factor.columns.length;
  // Zero the rounding residual of a large duplicated column, which would otherwise outweigh a small independent one.
  const zeroThreshold = Math.min(RESIDUAL_ZERO_THRESHOLD, getMinResidual(factor));
  return workspace.withScope(() => {
    const u = workspace.copyIn(factor.u);
    const floor = workspace.copyIn('floor' in criterion ? criterion.floor : new Float64Array(cols).fill(zeroThreshold));
    const weight = 'weight' in criterion ? workspace.copyIn(criterion.weight) : undefined;
    const { rank, permutation } = triangularize(
      workspace,
      u,
      factor.rank,
      cols,
      floor,
      weight,
      factor.rank,
      zeroThreshold,
    );
    return { ...factor, rank, u: workspace.copyOut(u, rank * cols), pivots: [...permutation.subarray(0, rank)] };
  });
}

/** Until the pivots span the factor, some column has a residual above the returned bound, for any pivot order. */
export function getMinResidual({ amplification, columns }: CorrelationFactor): number {
  return 1 / (16 * columns.length * square(amplification));
}

/** Copies the columns `columnIndices` of `a`, which has `cols` columns, to a new workspace matrix. */
export function copyColumnsToWorkspace(
  workspace: Workspace,
  a: Float64Array,
  cols: number,
  columnIndices: number[],
): Pointer {
  const [rows, selectedCount] = [a.length / cols, columnIndices.length];
  const pointer = workspace.alloc(rows * selectedCount);
  const target = workspace.getView(pointer, rows * selectedCount);
  for (let i = 0; i < rows; i++)
    for (let p = 0; p < selectedCount; p++) target[i * selectedCount + p] = a[i * cols + columnIndices[p]];
  return pointer;
}

/** B = U₁⁻¹·B, or U₁⁻ᵀ·B if `transposed`, where U₁ is the triangle of U's pivot columns. B is rank×cols. */
export function solvePivotBlock(
  workspace: Workspace,
  { u, columns, pivots }: TriangularFactor,
  b: Pointer,
  cols: number,
  transposed: boolean,
): void {
  workspace.withScope(() =>
    solveTriangular(
      workspace,
      copyColumnsToWorkspace(workspace, u, columns.length, pivots),
      pivots.length,
      b,
      cols,
      transposed,
    ),
  );
}

/** Copies column j of `a` to column `targetIndices[j]` of `width` columns, scaling row i by `getRowScale(i)`. */
export function scatterColumns(
  a: Float64Array,
  targetIndices: number[],
  width: number,
  getRowScale: (row: number) => number = () => 1,
): Float64Array {
  const cols = targetIndices.length;
  const rowCount = a.length && a.length / cols;
  const result = new Float64Array(rowCount * width);
  for (let i = 0; i < rowCount; i++) {
    const rowScale = getRowScale(i);
    for (let j = 0; j < cols; j++) result[i * width + targetIndices[j]] = a[i * cols + j] * rowScale;
  }
  return result;
}
