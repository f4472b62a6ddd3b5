/**
 * Decides from shapes alone whether and how the block Krylov solver runs. Costs are in flop-equivalents: the operations
 * of a large matrix product that would take the same time.
 */

/** Below this many rows or columns, the Jacobi solver takes well under a second. */
const MIN_DIMENSION = 1024;
/** For more than this fraction of the spectrum, the Jacobi solver is about as fast. */
const MAX_COUNT_FRACTION = 1 / 16;
const MAX_COUNT = 512;
const MAX_BASIS_BYTES = 2 ** 30;
/** Larger data is read again in every pass, instead of being copied into the workspace once. */
const MAX_COPIED_BYTES = 2 ** 28;

/** The slowdown of a product with a few vectors, relative to a square one. */
export const NARROW_PRODUCT_COST = 1.3;
/** The cost of copying one entry into the workspace and centering it. */
const LOAD_COST = 40;

/** Whether the `count` largest eigenpairs of a rows×cols matrix, or of its covariance, go to the Krylov solver. */
export function shouldTruncate(rows: number, cols: number, count: number): boolean {
  const minDimension = Math.min(rows, cols);
  if (minDimension < MIN_DIMENSION || count > Math.min(MAX_COUNT, MAX_COUNT_FRACTION * minDimension)) return false;
  const maxBasisSize = getMaxBasisSize(count, getRowsBlockSize(rows, cols, count));
  // A restart needs half a basis more.
  return 12 * cols * maxBasisSize <= MAX_BASIS_BYTES;
}

/** Returns the number of vectors at which the solver restarts. Most problems converge before it. */
export function getMaxBasisSize(count: number, blockSize: number): number {
  return blockSize * Math.ceil((4 * count) / blockSize + 32);
}

export function fitsInWorkspace(rows: number, cols: number): boolean {
  return 8 * rows * cols <= MAX_COPIED_BYTES;
}

/** Small blocks minimize the total vector count, and large ones the pass count. */
export function getRowsBlockSize(rows: number, cols: number, count: number): number {
  if (fitsInWorkspace(rows, cols)) return 4;
  return count > 16 ? 16 : 8;
}

/** Returns the cost of multiplying one block of vectors by XᵀX, where X is rows×cols. */
export function getRowsPassCost(rows: number, cols: number, blockSize: number): number {
  return rows * cols * (4 * blockSize * NARROW_PRODUCT_COST + (fitsInWorkspace(rows, cols) ? 0 : LOAD_COST));
}

/** Whether multiplying by the rows in every pass is expected to cost less than forming their covariance once. */
export function isCheaperOnRows(rows: number, cols: number, count: number): boolean {
  const blockSize = getRowsBlockSize(rows, cols, count);
  // Typical of eigenvalues that decay like 1/i.
  const passCount = 10 + (3 * count) / blockSize;
  return passCount * getRowsPassCost(rows, cols, blockSize) < cols * cols * (rows + 2 * blockSize * passCount);
}

/** Returns the cost of the Jacobi solver on a symmetric matrix of order `n`. */
export function getJacobiCost(n: number): number {
  return 6 * n * n * n;
}
