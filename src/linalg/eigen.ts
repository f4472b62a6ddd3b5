import { ACCUMULATE, UPPER } from '../generated/constants.ts';
import { compute } from '../runtime/compute.ts';
import type { Pointer, Workspace } from '../runtime/workspace.ts';
import {
  assertFitsInMemory,
  assertSquare,
  fitsInMemory,
  type SpectrumOptions,
  symmetrize,
  validateSpectrumOptions,
} from './arguments.ts';
import { allocFilled, completeBasis } from './basis.ts';
import { type CholeskyFactor, cholesky } from './cholesky.ts';
import { assertNoOverflow, computeDynamicRange, computeEigenExtendedRange } from './extended-range.ts';
import { orthogonalizeRows } from './jacobi.ts';
import { computeLeadingEigenpairs } from './krylov/block-lanczos.ts';
import { createDenseOperator } from './krylov/operators.ts';
import { getJacobiCost, shouldTruncate } from './krylov/plan.ts';
import { type Matrix, type MatrixLike, sliceRows } from './matrix.ts';
import { RowSource } from './row-source.ts';

export interface SymmetricEigen {
  /** The eigenvalues, in descending order. */
  values: Float64Array;
  /** Row i is the unit eigenvector of values[i]. Its largest entry is positive. */
  vt: Matrix;
  /** The number of Jacobi sweeps performed; 0 if the block Krylov solver computed the result. */
  sweeps: number;
}

/**
 * A smaller pivot, relative to the largest entry, is treated as 0, because its square would underflow in the sweeps.
 */
const MIN_PIVOT = 2 ** -760;
/**
 * Beyond these dynamic ranges, the smallest diagonal entry is lost to MIN_PIVOT or, if A is indefinite, to the shift.
 */
const MAX_FACTORED_RANGE = 2 ** 700;
const MAX_SHIFTED_RANGE = 2 ** 104;
/** The peak memory use of the solver, in n×n matrices. */
const PEAK_MATRIX_COUNT = 8;

/**
 * Eigenvalues and eigenvectors of a symmetric matrix: a pivoted Cholesky factor, then one-sided Jacobi on it (Veselić
 * and Hari). If `a` is semidefinite, all eigenvalues have high relative accuracy under any diagonal scaling D·A·D.
 */
export function symmetricEigen(a: MatrixLike, options?: SpectrumOptions): SymmetricEigen {
  const source = new RowSource(a, 'symmetricEigen', 'a');
  const n = source.rows;
  assertSquare(source, 'svd');
  validateSpectrumOptions(source, options);
  const { count = n, reproducible } = options ?? {};
  const truncated = shouldTruncate(n, n, count) ? computeTruncatedEigen(source, count, reproducible) : undefined;
  const { values, vt, sweeps } = truncated ?? computeFullEigen(source, reproducible);
  if (n > 0) assertNoOverflow(source, Math.max(values[0], -values[count - 1]), 'eigenvalue');
  if (values.length === count) return { values, vt, sweeps };
  return { values: values.slice(0, count), vt: sliceRows(vt, count), sweeps };
}

/** Returns undefined if the block Krylov solver cannot certify its result, and the Jacobi solver can take over. */
function computeTruncatedEigen(source: RowSource, count: number, reproducible?: boolean): SymmetricEigen | undefined {
  const { caller, rows: n } = source;
  assertFitsInMemory(source, n * n);
  const fallbackCost = fitsInMemory(PEAK_MATRIX_COUNT * n * n) ? getJacobiCost(n) : undefined;
  return compute({ flops: 100 * n * n * count, reproducible }, (workspace) => {
    const a = workspace.alloc(n * n);
    source.loadFinite(workspace, 0, n, a);
    const scale = workspace.kernels.scaleToExponent(a, n * n, 0);
    symmetrize(workspace, source, a);
    const operator = createDenseOperator(workspace, a, n);
    const eigenpairs = computeLeadingEigenpairs(workspace, operator, { caller, count, fallbackCost });
    return eigenpairs && { values: eigenpairs.values.map((value) => value / scale), vt: eigenpairs.vt, sweeps: 0 };
  });
}

function computeFullEigen(source: RowSource, reproducible?: boolean): SymmetricEigen {
  const n = source.rows;
  assertFitsInMemory(source, PEAK_MATRIX_COUNT * n * n);
  return compute({ flops: 10 * n * n * n, reproducible }, (workspace) => {
    const { kernels } = workspace;
    const upper = workspace.alloc(n * n);
    const dynamicRange = computeDynamicRange(source.loadFinite(workspace, 0, n, upper), n + 1);
    const scale = kernels.scaleToExponent(upper, n * n, 0);
    symmetrize(workspace, source, upper);

    const vectors = workspace.alloc(n * n);
    let shift = 0;
    let factor = factorShifted(workspace, upper, n, shift, vectors);
    if (factor.rank < n && !isAccurateFactor(workspace, vectors, factor.rank, upper, n)) {
      // Indefinite. No eigenvalue exceeds the Frobenius norm, so this shift makes them all positive.
      shift = 1.125 * Math.sqrt(kernels.dot(upper, upper, n * n));
      factor = factorShifted(workspace, upper, n, shift, vectors);
    }

    if (
      dynamicRange > MAX_SHIFTED_RANGE &&
      (shift > 0 || dynamicRange > MAX_FACTORED_RANGE || hasNegativeDiagonal(workspace.getView(upper, n * n), n))
    ) {
      return computeEigenExtendedRange(workspace, source, upper, vectors);
    }

    const { norms, sweeps } = orthogonalizeRows(workspace, vectors, factor.rank, n, factor);
    const values = new Float64Array(n);
    for (let i = 0, row = vectors; i < factor.rank; i++, row += 8 * n) {
      values[i] = (norms[i] * norms[i] - shift) / scale;
      kernels.scale(row, 1 / norms[i], row, n);
    }
    completeBasis(workspace, vectors, factor.rank, n);
    return { values, vt: { rows: n, cols: n, data: workspace.copyOut(vectors, n * n) }, sweeps };
  });
}

function hasNegativeDiagonal(a: Float64Array, n: number): boolean {
  return a.some((entry, i) => entry < 0 && i % (n + 1) === 0);
}

/**
 * Writes the Cholesky factor of A + shift·I to `u`. A column is dependent once its residual is at its rounding level.
 */
function factorShifted(workspace: Workspace, upper: Pointer, n: number, shift: number, u: Pointer): CholeskyFactor {
  workspace.kernels.copy(u, upper, n * n);
  workspace.kernels.addToDiagonal(u, n, shift);
  const tolerances = workspace.alloc(n);
  workspace.kernels.computePivotTolerances(tolerances, u, n, Math.sqrt(n) * Number.EPSILON, MIN_PIVOT);
  return cholesky(workspace, u, n, tolerances, allocFilled(workspace, n, 1));
}

/** Whether UᵀU equals A to working precision, which is true unless A is indefinite. */
function isAccurateFactor(workspace: Workspace, u: Pointer, rank: number, upper: Pointer, n: number): boolean {
  return workspace.withScope(() => {
    const { kernels } = workspace;
    const residual = workspace.clone(upper, n * n);
    kernels.gemm(n, n, rank, -1, u, 1, n, u, n, 1, residual, n, ACCUMULATE | UPPER);
    kernels.clearLowerTriangle(residual, n, n);
    return kernels.dot(residual, residual, n * n) <= (2 * n * Number.EPSILON) ** 2 * kernels.dot(upper, upper, n * n);
  });
}
