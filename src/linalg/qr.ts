import type { Pointer, Workspace } from '../runtime/workspace.ts';
import { allocFilled } from './basis.ts';
import type { CholeskyFactor } from './cholesky.ts';

/**
 * Row permutation[i] of A equals row i of L·Q, where Q has orthonormal rows. This is the transpose of the pivoted QR of
 * Aᵀ.
 */
export interface LqFactorization {
  /** rows×rows and lower triangular, with diagonal entries of non-increasing magnitude. */
  l: Pointer;
  /** `rows` 32-bit indices. */
  permutation: Pointer;
  /** Allocates C·Q (rowCount×cols), where C is rowCount×rows with rows `stride` entries apart. */
  multiplyByQ(c: Pointer, rowCount: number, stride?: number): Pointer;
}

/**
 * Factors and overwrites the rows×cols matrix `a`, where rows ≤ cols. The caller must scale `a` so that its squares are
 * in range. Sorting the largest columns first keeps each column's error small relative to its norm (Cox and Higham,
 * 1998).
 */
export function factorPivotedLq(workspace: Workspace, a: Pointer, rows: number, cols: number): LqFactorization {
  const { kernels } = workspace;
  const swaps = sortLeadingColumns(workspace.getView(a, rows * cols), cols);
  const [l, permutation, work] = [workspace.alloc(rows * rows), workspace.alloc(rows), workspace.alloc(rows)];
  kernels.factorPivotedLq(
    a,
    rows,
    cols,
    rows,
    allocFilled(workspace, rows, -1),
    allocFilled(workspace, rows, 1),
    0,
    l,
    permutation,
    work,
  );

  const multiplyByQ = (c: Pointer, rowCount: number, stride = rows): Pointer => {
    const product = workspace.allocZeros(rowCount * cols);
    for (let i = 0; i < rowCount; i++) kernels.copy(product + 8 * i * cols, c + 8 * i * stride, rows);
    workspace.withScope(() =>
      kernels.applyReflectors(
        a,
        rows,
        product,
        rowCount,
        cols,
        workspace.alloc(kernels.getReflectorWorkSize(rowCount, cols)),
      ),
    );
    const entries = workspace.getView(product, rowCount * cols);
    for (let k = rows - 1; k >= 0; k--) swapColumns(entries, cols, k, swaps[k]);
    return product;
  };
  return { l, permutation, multiplyByQ };
}

/**
 * Sorts the `rows` columns of largest L1 norm to the front, and returns the swap index of each. The rest stay unsorted.
 */
function sortLeadingColumns(entries: Float64Array, cols: number): number[] {
  const columnNorms = new Float64Array(cols);
  for (let row = 0; row < entries.length; row += cols) {
    for (let j = 0; j < cols; j++) columnNorms[j] += Math.abs(entries[row + j]);
  }
  const swaps: number[] = [];
  for (let k = 0; k < entries.length / cols; k++) {
    let maxIndex = k;
    for (let j = k + 1, maxNorm = columnNorms[k]; j < cols; j++) {
      if (columnNorms[j] <= maxNorm) continue;
      maxNorm = columnNorms[j];
      maxIndex = j;
    }
    columnNorms[maxIndex] = columnNorms[k];
    swapColumns(entries, cols, k, maxIndex);
    swaps.push(maxIndex);
  }
  return swaps;
}

function swapColumns(entries: Float64Array, cols: number, j: number, k: number): void {
  for (let row = 0; row < entries.length; row += cols) {
    const temp = entries[row + j];
    entries[row + j] = entries[row + k];
    entries[row + k] = temp;
  }
}

/** Bounds the squared residual that rounding error leaves in a linearly dependent column of norm 1. */
export const RESIDUAL_ZERO_THRESHOLD = 2 ** -80;

/**
 * Computes the `cholesky` factor of AᵀA by QR, without squaring the condition number. Overwrites the first `rank` rows
 * of `a` (rows×cols) with U, whose diagonal is positive. Columns must have norm 1. Residuals below `zeroThreshold` are
 * set to 0.
 */
export function triangularize(
  workspace: Workspace,
  a: Pointer,
  rows: number,
  cols: number,
  tolerances: Pointer,
  pivotWeights?: Pointer,
  maxRank = rows,
  zeroThreshold = RESIDUAL_ZERO_THRESHOLD,
): CholeskyFactor {
  return workspace.withScope(() => {
    const { kernels } = workspace;
    const [transposedMatrix, permutation, work] = [
      workspace.alloc(rows * cols),
      workspace.alloc(cols),
      workspace.alloc(cols),
    ];
    kernels.transpose(transposedMatrix, a, rows, cols);
    const rank = kernels.factorPivotedLq(
      transposedMatrix,
      cols,
      rows,
      maxRank,
      tolerances,
      pivotWeights ?? 0,
      zeroThreshold,
      a,
      permutation,
      work,
    );
    kernels.transpose(transposedMatrix, a, cols, maxRank);
    for (let i = 0; i < rank; i++) {
      const row = transposedMatrix + 8 * i * cols;
      kernels.scale(a + 8 * i * cols, Math.sign(workspace.getView(row + 8 * i, 1)[0]), row, cols);
    }
    kernels.scatterColumns(a, rank, cols, permutation, work);
    return { rank, permutation: workspace.getInt32View(permutation, cols).slice() };
  });
}
