/** Least squares. QR reduces a tall system to a square one, and an SVD is used only if that may be rank-deficient. */
import { LOWER_TRIANGULAR } from '../../generated/constants.ts';
import { compute } from '../../runtime/compute.ts';
import type { Pointer, Workspace } from '../../runtime/workspace.ts';
import {
  assertFiniteResult,
  assertFitsInMemory,
  type SolverOptions,
  toRightHandSide,
  validateSolverOptions,
} from '../arguments.ts';
import { computeNorm } from '../extended-range.ts';
import type { Matrix } from '../matrix.ts';
import { type MatrixLike, type MatrixOrVector, RowSource } from '../row-source.ts';
import { estimateInverseNorm, solveWithTriangle, type Triangle } from '../triangular.ts';
import { factorLq, getLqWorkSize, multiplyByTransposedQ } from './lq.ts';
import { type LinearSystem, solveRankDeficient } from './minimum-norm.ts';

export interface LeastSquares {
  /** One column for each column of b: the x of least norm among those that minimize ‖a·x − b‖. */
  solution: Matrix;
  /** The numerical rank of `a`, which does not depend on the scales of its columns. */
  rank: number;
  /** ‖a·x − b‖ for each column of b. */
  residualNorms: Float64Array;
}

/** A chunk of rows has at least this many entries, so that the work on the previous triangle is amortized. */
const MIN_CHUNK_ENTRIES = 2 ** 15;
const MAX_CHUNK_ENTRIES = 2 ** 24;
/** The rank tolerance of a small matrix is that of this order, which is safely above the rounding error of its SVD. */
const MIN_TOLERANCE_ORDER = 16;

/** Returns the minimum-norm least-squares solution of a·x = b, for any shape and rank. */
export function lstsq(a: MatrixLike, b: MatrixOrVector, options?: SolverOptions): LeastSquares {
  validateSolverOptions('lstsq', options);
  const source = new RowSource(a, 'lstsq', 'a');
  const rightHandSide = toRightHandSide(b, source);
  const { rows: m, cols: n } = source;
  const { cols } = rightHandSide;
  const k = Math.min(m, n);
  const chunkRows = Math.ceil(
    Math.max(n, Math.min(Math.max(8 * n, MIN_CHUNK_ENTRIES / (n + cols)), MAX_CHUNK_ENTRIES / (n + cols)), 1),
  );
  const height = Math.min(m, n + chunkRows);
  assertFitsInMemory(
    source,
    (2 * height + k) * (n + cols) + 2 * n * cols + getLqWorkSize(k + cols, Math.max(height, n)),
  );
  const tolerance = Math.max(m, n, MIN_TOLERANCE_ORDER) * Number.EPSILON;

  // A quarter of the operations, as in `qr`.
  return compute({ flops: (m * k * (n + 2 * cols)) / 2, reproducible: options?.reproducible }, (workspace) => {
    const system = { a: workspace.alloc(height * n), b: workspace.alloc(height * cols), rows: k, n, cols };
    const residualNorms = new Float64Array(cols);
    const x = workspace.alloc(n * cols);
    if (m >= n) reduceToTriangle(workspace, source, rightHandSide, system, height, residualNorms);
    else {
      source.loadFinite(workspace, 0, m, system.a);
      rightHandSide.loadFinite(workspace, 0, m, system.b);
    }
    let rank = k;
    if (k === 0) workspace.kernels.fill(x, 0, n * cols);
    else if (!workspace.withScope(() => trySolveFullRank(workspace, system, tolerance, x))) {
      const result = solveRankDeficient(workspace, system, tolerance, x);
      rank = result.rank;
      addInQuadrature(residualNorms, result.residualNorms);
    }
    assertFiniteResult(workspace, 'lstsq', x, n * cols);
    const solution = { rows: n, cols, data: workspace.copyOut(x, n * cols) };
    return { solution, rank, residualNorms };
  });
}

/** norms = √(norms² + terms²), without overflow. */
function addInQuadrature(norms: Float64Array, terms: number[]): void {
  for (let j = 0; j < norms.length; j++) norms[j] = computeNorm(Float64Array.of(norms[j], terms[j]), 0, 2);
}

/**
 * Writes R and the first n rows of Qᵀ·B to `system`, where A = Q·R, and the norms of the other rows to `residualNorms`.
 * Each chunk of rows is factored together with the previous result, in buffers of `height` rows.
 */
function reduceToTriangle(
  workspace: Workspace,
  source: RowSource,
  rightHandSide: RowSource,
  { a, b, n, cols }: LinearSystem,
  height: number,
  residualNorms: Float64Array,
): void {
  workspace.withScope(() => {
    const { kernels } = workspace;
    const [pointer, l] = [workspace.alloc((n + cols) * height), workspace.alloc((n + cols) * n)];
    for (let startRow = 0; startRow < source.rows;) {
      const retainedRows = startRow > 0 ? n : 0;
      const rowCount = Math.min(height - retainedRows, source.rows - startRow);
      const length = retainedRows + rowCount;
      source.loadFinite(workspace, startRow, rowCount, a + 8 * retainedRows * n);
      rightHandSide.loadFinite(workspace, startRow, rowCount, b + 8 * retainedRows * cols);
      kernels.transpose(pointer, a, length, n);
      kernels.transpose(pointer + 8 * n * length, b, length, cols);
      addInQuadrature(residualNorms, factorLq(workspace, { pointer, rows: n + cols, cols: length, count: n }, l));
      assertFiniteResult(workspace, 'lstsq', l, (n + cols) * n);
      kernels.transpose(a, l, n, n);
      kernels.transpose(b, l + 8 * n * n, cols, n);
      startRow += rowCount;
    }
  });
}

/**
 * Writes the solution of an upper-triangular or wide `system` to `x`, and returns true, if a condition estimate shows
 * that its singular values are well above `tolerance`.
 */
function trySolveFullRank(
  workspace: Workspace,
  { a, b, rows, n, cols }: LinearSystem,
  tolerance: number,
  x: Pointer,
): boolean {
  const { kernels } = workspace;
  const l: Triangle = { pointer: workspace.alloc(rows * rows), n: rows, flags: LOWER_TRIANGULAR };
  const reflectors = rows < n && { pointer: workspace.clone(a, rows * n), rows, cols: n, count: rows };
  if (reflectors) factorLq(workspace, reflectors, l.pointer);
  else kernels.transpose(l.pointer, a, n, n);
  const scales: number[] = [];
  for (let i = 0; i < rows; i++) scales.push(kernels.scaleToExponent(l.pointer + 8 * i * rows, rows, 0));
  // Converting the 1-norm estimate to a 2-norm condition number can multiply it by a few times `rows`.
  if (8 * rows * estimateInverseNorm(workspace, [l]) * tolerance >= 1) return false;

  const scaleRows = (): void => {
    for (let i = 0, row = x; i < rows; i++, row += 8 * cols) kernels.scale(row, scales[i], row, cols);
  };
  kernels.copy(x, b, rows * cols);
  if (reflectors) scaleRows();
  solveWithTriangle(workspace, l, x, cols, !reflectors);
  if (reflectors) multiplyByTransposedQ(workspace, reflectors, x, cols);
  else scaleRows();
  return true;
}
