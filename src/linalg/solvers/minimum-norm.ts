/** The minimum-norm least-squares solution of a system that may be rank-deficient. */
import { ACCUMULATE, LOWER_TRIANGULAR } from '../../generated/constants.ts';
import type { Pointer, Workspace } from '../../runtime/workspace.ts';
import { assertFitsInMemory } from '../arguments.ts';
import { computeNorm } from '../extended-range.ts';
import { FACTOR_EXPONENT } from '../jacobi.ts';
import { RESIDUAL_ZERO_THRESHOLD, triangularize } from '../qr.ts';
import { RowSource } from '../row-source.ts';
import { computeFactoredSvd, estimateFactoredSvdBytes } from '../svd/factored.ts';
import { solveWithTriangle } from '../triangular.ts';
import { factorLq, multiplyByTransposedQ } from './lq.ts';

/** A·X = B in the workspace, where A is rows×n with rows ≤ n, and B is rows×cols. */
export interface LinearSystem {
  a: Pointer;
  b: Pointer;
  rows: number;
  n: number;
  cols: number;
}

/** Pivot weights are squared column norms. Norms are clamped to this fraction of the largest, to prevent underflow. */
const MIN_RELATIVE_NORM = 2 ** -400;

/**
 * Writes the solution to `x` (n×cols), and overwrites `system`. The rank counts the singular values above
 * tolerance·σ_max after each column is scaled to norm 1, but the norm of X is minimized in the original units.
 */
export function solveRankDeficient(
  workspace: Workspace,
  system: LinearSystem,
  tolerance: number,
  x: Pointer,
): { rank: number; residualNorms: number[] } {
  const { kernels } = workspace;
  const { a, b, rows, n, cols } = system;
  const columnNorms = computeColumnNorms(workspace, a, rows, n);
  const data = workspace.getView(a, rows * n).map((entry, index) => entry / (columnNorms[index % n] || 1));
  const normalized = new RowSource({ rows, cols: n, data }, 'lstsq', 'a');
  assertFitsInMemory(normalized, estimateFactoredSvdBytes(rows, n) / 8 + rows * n);
  const { u, values, vt } = workspace.withScope(() => computeFactoredSvd(workspace, normalized));
  const rank = values.filter((value) => value > tolerance * values[0]).length;

  // The truncated system is Σ·Vᵀ·D·X = Y, with Y = Uᵀ·B and D = diag(columnNorms).
  const [left, y] = [workspace.copyIn(u.data), workspace.alloc(rank * cols)];
  kernels.gemm(rank, cols, rows, 1, left, 1, rows, b, cols, 1, y, cols, 0);
  kernels.gemm(rows, cols, rank, -1, left, rows, 1, y, cols, 1, b, cols, ACCUMULATE);
  const residualNorms = [...computeColumnNorms(workspace, b, rows, cols)];
  kernels.fill(x, 0, n * cols);
  if (rank === 0) return { rank, residualNorms };

  workspace.write(a, vt.data);
  for (let i = 0, row = a; i < rank; i++, row += 8 * n) kernels.scale(row, values[i], row, n);
  // Until there are `rank` pivots, some column has a squared residual of at least σ²/n.
  const maxZeroThreshold = Math.min(tolerance * values[0], values[rank - 1] / (2 * Math.sqrt(n)));
  const truncated = { a, b: y, rows: rank, n, cols };
  const columnOrder = reduceToEchelonForm(workspace, truncated, columnNorms, maxZeroThreshold * maxZeroThreshold);
  const reflectors = { pointer: a, rows: rank, cols: n, count: rank };
  const [l, permutedX] = [workspace.alloc(rank * rank), workspace.alloc(n * cols)];
  factorLq(workspace, reflectors, l);
  kernels.copy(permutedX, y, rank * cols);
  solveWithTriangle(workspace, { pointer: l, n: rank, flags: LOWER_TRIANGULAR }, permutedX, cols);
  multiplyByTransposedQ(workspace, reflectors, permutedX, cols);
  kernels.scatterRows(x, permutedX, workspace.copyInIndices(columnOrder), n, cols);
  return { rank, residualNorms };
}

function computeColumnNorms(workspace: Workspace, a: Pointer, rows: number, cols: number): Float64Array {
  return workspace.withScope(() => {
    const columns = workspace.alloc(rows * cols);
    workspace.kernels.transpose(columns, a, rows, cols);
    const entries = workspace.getView(columns, rows * cols);
    return new Float64Array(cols).map((_, j) => computeNorm(entries, j * rows, rows));
  });
}

/**
 * Rotates `system`, whose columns have norm 1, to triangular form, pivoting on the residuals times `columnNorms`. Then
 * multiplies it by `columnNorms`, sorts the columns into pivot order, and returns that order. The rounding residual of a
 * large dependent column becomes exactly 0, because it would otherwise outweigh a small independent column.
 */
function reduceToEchelonForm(
  workspace: Workspace,
  { a, b, rows, n, cols }: LinearSystem,
  columnNorms: Float64Array,
  maxZeroThreshold: number,
): Int32Array {
  return workspace.withScope(() => {
    const { kernels } = workspace;
    const zeroThreshold = Math.min(RESIDUAL_ZERO_THRESHOLD, maxZeroThreshold);
    const maxNorm = columnNorms.reduce((maximum, norm) => Math.max(maximum, norm));
    const weights = workspace.allocZeros(n + cols);
    workspace.write(
      weights,
      columnNorms.map((norm) => Math.max(norm / maxNorm, MIN_RELATIVE_NORM)).map((norm) => norm * norm),
    );
    // The columns of B are rotated too. They are never pivots, and are scaled far above `zeroThreshold`.
    const floors = workspace.copyIn(new Float64Array(n + cols).fill(Infinity).fill(zeroThreshold, 0, n));
    const width = n + cols;
    const [augmented, columns] = [workspace.alloc(rows * width), workspace.alloc(rows * width)];
    kernels.transpose(columns, a, rows, n);
    kernels.transpose(columns + 8 * n * rows, b, rows, cols);
    const scales = Array.from({ length: cols }, (_, j) =>
      kernels.scaleToExponent(columns + 8 * (n + j) * rows, rows, FACTOR_EXPONENT),
    );
    kernels.transpose(augmented, columns, width, rows);
    const { permutation } = triangularize(workspace, augmented, rows, width, floors, weights, rows, zeroThreshold);
    const columnOrder = permutation.filter((j) => j < n);

    const entries = workspace.getView(augmented, rows * width);
    const [entriesOfA, entriesOfB] = [workspace.getView(a, rows * n), workspace.getView(b, rows * cols)];
    for (let i = 0; i < rows; i++) {
      for (let j = 0; j < n; j++)
        entriesOfA[i * n + j] = entries[i * width + columnOrder[j]] * columnNorms[columnOrder[j]];
      for (let j = 0; j < cols; j++) entriesOfB[i * cols + j] = entries[i * width + n + j] / scales[j];
    }
    return columnOrder;
  });
}
