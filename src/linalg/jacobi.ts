import { B_LOWER, B_UPPER, UPPER } from '../generated/constants.ts';
import { reportSolverProgress } from '../runtime/progress.ts';
import type { Pointer, Workspace } from '../runtime/workspace.ts';
import { createError } from './solver-errors.ts';
import { diagonalizeByDivideAndConquer } from './tridiagonal-eigen.ts';

export interface OrthogonalizationResult {
  /** The row norms in descending order, which are the singular values of G. */
  norms: Float64Array;
  sweeps: number;
}

export interface OrthogonalizationOptions {
  /** The column order in which G is upper triangular, as returned by `cholesky`. It saves 20% of the operations. */
  permutation?: Int32Array;
  /** The number of extra columns after G in each row. They are rotated with G but excluded from dot products. */
  augmentedCols?: number;
}

/** A matrix at `g`, with rows `rowStride` entries apart. Dot products use the first `cols` entries of each row. */
interface RowBlock {
  g: Pointer;
  rows: number;
  cols: number;
  rowStride: number;
}

/** With entries near 2^200, products of two squared norms do not underflow for norms down to 1e-120 of the largest. */
export const FACTOR_EXPONENT = 200;
/** Up to this row count, Jacobi is faster without a warm start. */
const MAX_COLD_START_ROWS = 10;
/**
 * Each Gram sweep resolves about 8 more orders of magnitude of the spectrum. After this many, pairwise sweeps are used.
 */
const MAX_GRAM_SWEEPS = 12;
const MAX_SWEEPS = 60;

/**
 * G = Jᵀ·G, where the orthogonal matrix J makes the rows of G orthogonal. The rows are sorted by descending norm, and
 * the largest entry of each is positive. G is rows×cols and must have full row rank.
 *
 * Every step is an orthogonal transformation from the left, so the error in each column is small relative to that
 * column's norm, and accuracy is independent of column scaling.
 */
export function orthogonalizeRows(
  workspace: Workspace,
  g: Pointer,
  rows: number,
  cols: number,
  { permutation, augmentedCols = 0 }: OrthogonalizationOptions = {},
): OrthogonalizationResult {
  return workspace.withScope(() => {
    const { kernels } = workspace;
    const rowStride = cols + augmentedCols;
    const block = { g: workspace.clone(g, rows * rowStride), rows, cols, rowStride };
    const factor = kernels.scaleToExponent(block.g, rows * rowStride, FACTOR_EXPONENT);
    const sweeps =
      rows <= MAX_COLD_START_ROWS
        ? sweepUntilConverged(workspace, block)
        : sweepFromWarmStart(workspace, block, g, augmentedCols ? undefined : permutation);
    const norms = workspace.alloc(rows);
    kernels.sortRowsByNorm(g, norms, block.g, rows, cols, rowStride, 1 / factor, workspace.alloc(2 * rows));
    return { norms: workspace.copyOut(norms, rows), sweeps };
  });
}

/** Returns the cosine below which two rows count as orthogonal: the typical rounding error of their dot product. */
export function getOrthogonalityTolerance(cols: number): number {
  return Math.sqrt(cols) * Number.EPSILON;
}

function sweepUntilConverged({ kernels }: Workspace, { g, rows, cols, rowStride }: RowBlock): number {
  for (let sweeps = 1; sweeps <= MAX_SWEEPS; sweeps++) {
    if (!kernels.runJacobiSweep(g, rows, cols, rowStride, getOrthogonalityTolerance(cols))) return sweeps;
  }
  throw createError('jacobiNotConverged', { sweepCount: MAX_SWEEPS });
}

/**
 * After a warm start nearly all rotation angles are small, and one Gram matrix determines them all. Clusters of rows
 * with small or nearly equal norms, which the warm start cannot resolve, are solved separately. `scratch` has the size
 * of G.
 */
function sweepFromWarmStart(workspace: Workspace, block: RowBlock, scratch: Pointer, permutation?: Int32Array): number {
  const { kernels } = workspace;
  const { g, rows, cols, rowStride } = block;
  const work = workspace.alloc(cols);
  const columnIndices = permutation && workspace.copyInIndices(permutation);
  if (columnIndices) kernels.gatherColumns(g, rows, cols, columnIndices, work);
  // The fractions include the factorization that precedes this solver.
  reportSolverProgress(0.1);
  applyWarmStart(workspace, block, scratch, columnIndices !== undefined, (fraction) =>
    reportSolverProgress(0.15 + 0.55 * fraction),
  );
  reportSolverProgress(0.8);
  if (columnIndices) kernels.scatterColumns(g, rows, cols, columnIndices, work);

  for (let sweepCount = 1; sweepCount <= MAX_GRAM_SWEEPS; sweepCount++) {
    const hasConverged = workspace.withScope(() => {
      const gram = computeGramMatrix(workspace, block, false);
      const clusterRoots = workspace.alloc(rows);
      // Twice the pairwise tolerance, so that rounding differences cannot make a converged pair fail this check.
      const isOrthogonal = kernels.runGramSweep(
        g,
        rows,
        rowStride,
        gram,
        2 * getOrthogonalityTolerance(cols),
        clusterRoots,
        scratch,
      );
      for (const cluster of groupClusters(workspace.getInt32View(clusterRoots, rows)))
        orthogonalizeCluster(workspace, block, cluster, scratch);
      return isOrthogonal;
    });
    if (hasConverged) return sweepCount;
  }
  return MAX_GRAM_SWEEPS + sweepUntilConverged(workspace, block);
}

function groupClusters(clusterRoots: Int32Array): number[][] {
  const clusters = new Map<number, number[]>();
  clusterRoots.forEach((root, row) => {
    if (root !== row) clusters.get(root)?.push(row) ?? clusters.set(root, [root, row]);
  });
  return [...clusters.values()];
}

function orthogonalizeCluster(
  workspace: Workspace,
  { g, cols, rowStride }: RowBlock,
  cluster: number[],
  scratch: Pointer,
): void {
  workspace.withScope(() => {
    const rows = cluster.length;
    const rowIndices = workspace.copyInIndices(cluster);
    const clusterBlock = { g: workspace.alloc(rows * rowStride), rows, cols, rowStride };
    workspace.kernels.gatherRows(clusterBlock.g, g, rowIndices, rows, rowStride);
    if (rows <= MAX_COLD_START_ROWS) sweepUntilConverged(workspace, clusterBlock);
    else applyWarmStart(workspace, clusterBlock, scratch, false);
    workspace.kernels.scatterRows(g, clusterBlock.g, rowIndices, rows, rowStride);
  });
}

/** The upper triangle of G·Gᵀ. */
function computeGramMatrix(
  workspace: Workspace,
  { g, rows, cols, rowStride }: RowBlock,
  isTriangular: boolean,
): Pointer {
  const gram = workspace.alloc(rows * rows);
  workspace.kernels.gemm(
    rows,
    rows,
    cols,
    1,
    g,
    rowStride,
    1,
    g,
    1,
    rowStride,
    gram,
    rows,
    UPPER | (isTriangular ? B_LOWER : 0),
  );
  return gram;
}

/**
 * G = Qᵀ·G, where Q has the eigenvectors of G·Gᵀ from divide and conquer, which is fast but inaccurate for small
 * eigenvalues.
 */
function applyWarmStart(
  workspace: Workspace,
  block: RowBlock,
  scratch: Pointer,
  isTriangular: boolean,
  onProgress?: (fraction: number) => void,
): void {
  workspace.withScope(() => {
    const { kernels } = workspace;
    const { g, rows: n, rowStride } = block;
    const gram = computeGramMatrix(workspace, block, isTriangular);
    // The solver's error is proportional to the matrix norm, so shifting a cluster to 0 resolves its eigenvalues
    // better.
    const entries = workspace.getView(gram, n * n);
    let minDiagonal = entries[0];
    for (let i = 1; i < n; i++) minDiagonal = Math.min(minDiagonal, entries[i * n + i]);
    kernels.addToDiagonal(gram, n, -minDiagonal);

    const { vectors } = diagonalizeByDivideAndConquer(workspace, gram, n, onProgress);
    kernels.copy(scratch, g, n * rowStride);
    kernels.gemm(n, rowStride, n, 1, vectors, n, 1, scratch, rowStride, 1, g, rowStride, isTriangular ? B_UPPER : 0);
  });
}
