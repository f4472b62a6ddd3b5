import { ACCUMULATE, LOWER_TRIANGULAR, UPPER } from '../../generated/constants.ts';
import { compute } from '../../runtime/compute.ts';
import type { Pointer, Workspace } from '../../runtime/workspace.ts';
import {
  assertFitsInMemory,
  assertSquare,
  type SolverOptions,
  symmetrize,
  validateSolverOptions,
} from '../arguments.ts';
import type { Matrix } from '../matrix.ts';
import { type MatrixLike, RowSource } from '../row-source.ts';
import { createError } from '../solver-errors.ts';

/** Diagonal blocks up to this order go to the `cholesky` kernel, whose pivot search is slow on larger ones. */
const MAX_LEAF_ORDER = 16;

/** Returns the lower-triangular L with a = L·Lᵀ. Throws NOT_POSITIVE_DEFINITE if a pivot is within rounding of 0. */
export function cholesky(a: MatrixLike, options?: SolverOptions): Matrix {
  validateSolverOptions('cholesky', options);
  const source = new RowSource(a, 'cholesky', 'a');
  const n = source.rows;
  assertSquare(source, 'qr');
  assertFitsInMemory(source, 2 * n * n);

  return compute({ flops: (n * n * n) / 3, reproducible: options?.reproducible }, (workspace) => {
    const { kernels } = workspace;
    const [u, l, tolerances] = [workspace.alloc(n * n), workspace.alloc(n * n), workspace.alloc(n)];
    source.loadFinite(workspace, 0, n, u);
    symmetrize(workspace, source, u);
    kernels.computePivotTolerances(tolerances, u, n, Math.sqrt(n) * Number.EPSILON, 0);
    const computeFactor = (): void => {
      factorRecursively(workspace, u, n, 0, n, tolerances);
      kernels.clearLowerTriangle(u, n, n);
      kernels.transpose(l, u, n, n);
    };
    return { rows: n, cols: n, data: workspace.runAndCopyOut(computeFactor, l, n * n) };
  });
}

/** Overwrites the upper triangle of the diagonal block [start, end) of the n×n matrix `a` with its factor U. */
function factorRecursively(
  workspace: Workspace,
  a: Pointer,
  n: number,
  start: number,
  end: number,
  tolerances: Pointer,
): void {
  const { kernels } = workspace;
  const block = a + 8 * start * (n + 1);
  const order = end - start;
  if (order <= MAX_LEAF_ORDER) {
    const leaf = workspace.alloc(order * (order + 4));
    const permutation = leaf + 8 * order * order;
    for (let i = 0; i < order; i++) kernels.copy(leaf + 8 * i * order, block + 8 * i * n, order);
    const rank = kernels.cholesky(leaf, order, order, tolerances + 8 * start, 0, permutation, permutation + 8 * order);
    if (rank < order) {
      const index = workspace.getInt32View(permutation, order).findIndex((column, i) => column !== i || i === rank);
      throw createError('matrixNotPositiveDefinite', { caller: 'cholesky', column: start + index });
    }
    for (let i = 0; i < order; i++) kernels.copy(block + 8 * i * n, leaf + 8 * i * order, order);
    return;
  }
  const leadingOrder = 8 * Math.round(order / 16);
  const trailingOrder = order - leadingOrder;
  const offDiagonal = block + 8 * leadingOrder;
  const trailing = offDiagonal + 8 * leadingOrder * n;
  factorRecursively(workspace, a, n, start, start + leadingOrder, tolerances);
  kernels.solveTriangular(block, 1, n, leadingOrder, offDiagonal, n, trailingOrder, LOWER_TRIANGULAR);
  // biome-ignore format: the shape, then the operands
  kernels.gemm(
    trailingOrder, trailingOrder, leadingOrder, -1,
    offDiagonal, 1, n, offDiagonal, n, 1, trailing, n, ACCUMULATE | UPPER,
  );
  factorRecursively(workspace, a, n, start + leadingOrder, end, tolerances);
}
