/** Square systems: equilibration, LU with partial pivoting, and a condition estimate, as in LAPACK's `dgesvx`. */
import { ACCUMULATE, LOWER_TRIANGULAR, UNIT_DIAGONAL } from '../../generated/constants.ts';
import { compute } from '../../runtime/compute.ts';
import type { Pointer, Workspace } from '../../runtime/workspace.ts';
import {
  assertFiniteResult,
  assertFitsInMemory,
  assertSquare,
  type SolverOptions,
  toRightHandSide,
  validateSolverOptions,
} from '../arguments.ts';
import { createZeroMatrix, type Matrix } from '../matrix.ts';
import { type MatrixLike, type MatrixOrVector, RowSource } from '../row-source.ts';
import { createError } from '../solver-errors.ts';
import { estimateInverseNorm, solveWithTriangle, type Triangle } from '../triangular.ts';
import { factorLq, multiplyByTransposedQ } from './lq.ts';

/** The matrix diag(rowScales)·A·diag(columnScales). The scales are powers of two, so the product is exact. */
interface Equilibration {
  rowScales: number[];
  columnScales: number[];
  /** The 1-norm of the product. */
  norm: number;
}

/** Up to this many columns, the unblocked kernel is faster than recursing through `gemm`. */
const MAX_PANEL_COLS = 4;
/**
 * The backward error of LU is proportional to its largest entry, which for an equilibrated matrix is near 1. Rare
 * matrices, such as Wilkinson's, make it grow exponentially. Above this limit, LQ replaces LU.
 */
const MAX_FACTOR_ENTRY = 64;

/** Returns the x with a·x = b. Throws SINGULAR if `a` is singular to working precision after equilibration. */
export function solve(a: MatrixLike, b: MatrixOrVector, options?: SolverOptions): Matrix {
  validateSolverOptions('solve', options);
  const source = new RowSource(a, 'solve', 'a');
  assertSquare(source, 'lstsq');
  return solveSystem(source, toRightHandSide(b, source), options);
}

/** Returns the inverse of `a`. Throws SINGULAR under the same condition as `solve`. */
export function inverse(a: MatrixLike, options?: SolverOptions): Matrix {
  validateSolverOptions('inverse', options);
  const source = new RowSource(a, 'inverse', 'a');
  assertSquare(source, 'lstsq');
  return solveSystem(source, undefined, options);
}

/** If `rightHandSide` is undefined, it is the identity. */
function solveSystem(source: RowSource, rightHandSide: RowSource | undefined, options?: SolverOptions): Matrix {
  const { caller, rows: n } = source;
  const cols = rightHandSide?.cols ?? n;
  if (n === 0) return createZeroMatrix(0, cols);
  assertFitsInMemory(source, n * n + (rightHandSide ? 2 : 1) * n * cols);

  return compute({ flops: 2 * n * n * (n / 3 + cols), reproducible: options?.reproducible }, (workspace) => {
    const { kernels } = workspace;
    const [a, b, x] = [
      workspace.alloc(n * n),
      workspace.alloc(rightHandSide ? n * cols : n),
      workspace.alloc(n * cols),
    ];
    const permutation = workspace.alloc(n);
    const { rowScales, columnScales, norm } = loadEquilibrated(workspace, source, a);
    rightHandSide?.loadFinite(workspace, 0, n, b);

    kernels.fillIndices(permutation, n);
    factorLu(workspace, a, n, 0, n, permutation);
    let factors: Triangle[] = [
      { pointer: a, n, flags: LOWER_TRIANGULAR | UNIT_DIAGONAL },
      { pointer: a, n, flags: 0 },
    ];
    const reflectors = kernels.findMaxAbs(a, n * n) > MAX_FACTOR_ENTRY && { pointer: a, rows: n, cols: n, count: n };
    if (reflectors) {
      factors = [{ pointer: workspace.alloc(n * n), n, flags: LOWER_TRIANGULAR }];
      loadEquilibrated(workspace, source, a);
      kernels.fillIndices(permutation, n);
      factorLq(workspace, reflectors, factors[0].pointer);
    }
    const reciprocalCondition = 1 / (norm * estimateInverseNorm(workspace, factors));
    if (reciprocalCondition < Number.EPSILON) throw createError('matrixSingular', { caller, reciprocalCondition });

    const rowIndices = workspace.getInt32View(permutation, n);
    if (rightHandSide) {
      for (let i = 0; i < n; i++)
        kernels.scale(x + 8 * i * cols, rowScales[rowIndices[i]], b + 8 * rowIndices[i] * cols, cols);
      solveWithTriangle(workspace, factors[0], x, cols);
    } else {
      // The permuted identity is diagonal up to the order of its columns, which is restored below.
      kernels.fill(x, 0, n * n);
      for (let i = 0; i < n; i++) kernels.fill(x + 8 * i * (n + 1), rowScales[rowIndices[i]], 1);
      solveWithDiagonalRightHandSide(workspace, factors[0], x);
      kernels.scatterColumns(x, n, n, permutation, b);
    }
    if (reflectors) multiplyByTransposedQ(workspace, reflectors, x, cols);
    else solveWithTriangle(workspace, factors[1], x, cols);
    for (let i = 0, row = x; i < n; i++, row += 8 * cols) kernels.scale(row, columnScales[i], row, cols);
    assertFiniteResult(workspace, caller, x, n * cols);
    return { rows: n, cols, data: workspace.copyOut(x, n * cols) };
  });
}

/** X = L⁻¹·X for a diagonal n×n matrix X. The result is lower triangular, so each block of columns skips the rows above. */
function solveWithDiagonalRightHandSide({ kernels }: Workspace, { pointer, n, flags }: Triangle, x: Pointer): void {
  const blockCols = 24 * Math.ceil(n / 128);
  for (let start = 0; start < n; start += blockCols) {
    const offset = 8 * start * (n + 1);
    kernels.solveTriangular(pointer + offset, n, 1, n - start, x + offset, n, Math.min(blockCols, n - start), flags);
  }
}

/** Copies `source` to `a`, then scales each row to a largest entry near 1, and each column to a 1-norm near 1. */
function loadEquilibrated(workspace: Workspace, source: RowSource, a: Pointer): Equilibration {
  const { kernels } = workspace;
  const n = source.rows;
  const sums = workspace.allocZeros(2 * n);
  const zeros = sums + 8 * n;
  source.loadFinite(workspace, 0, n, a);
  const [rowScales, columnScales]: number[][] = [[], []];
  for (let i = 0; i < n; i++) {
    rowScales.push(kernels.scaleToExponent(a + 8 * i * n, n, 0));
    kernels.addMagnitudes(sums, a + 8 * i * n, n);
  }
  for (let j = 0; j < n; j++) columnScales.push(kernels.scaleToExponent(sums + 8 * j, 1, 0));
  const norm = kernels.findMaxAbs(sums, n) || 1;
  workspace.write(sums, columnScales);
  kernels.applyColumnAffine(a, n, n, zeros, sums, zeros, false);
  return { rowScales, columnScales, norm };
}

/** Factors columns [start, end) of the n×n matrix `a` by recursive halving (Toledo, 1997). */
function factorLu(workspace: Workspace, a: Pointer, n: number, start: number, end: number, permutation: Pointer): void {
  const { kernels } = workspace;
  if (end - start <= MAX_PANEL_COLS || n - start <= 4 * MAX_PANEL_COLS) {
    kernels.factorLuPanel(a, n, start, end, permutation);
    return;
  }
  const leftCols = MAX_PANEL_COLS * Math.ceil((end - start) / (2 * MAX_PANEL_COLS));
  const middle = start + leftCols;
  const [topLeft, bottomLeft] = [a + 8 * (start * n + start), a + 8 * (middle * n + start)];
  const [topRight, bottomRight] = [topLeft + 8 * leftCols, bottomLeft + 8 * leftCols];
  factorLu(workspace, a, n, start, middle, permutation);
  kernels.solveTriangular(topLeft, n, 1, leftCols, topRight, n, end - middle, LOWER_TRIANGULAR | UNIT_DIAGONAL);
  kernels.gemm(n - middle, end - middle, leftCols, -1, bottomLeft, n, 1, topRight, n, 1, bottomRight, n, ACCUMULATE);
  factorLu(workspace, a, n, middle, end, permutation);
}
