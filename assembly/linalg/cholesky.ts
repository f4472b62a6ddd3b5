import { ACCUMULATE, UPPER } from '../blas/constants';
import { gemm } from '../blas/gemm';
import { fill, fillIndices } from '../blas/vector';
import { getAddress, loadF64, loadI32, storeF64, storeI32 } from '../math/simd';
import { scatterColumns, swapEntries } from './matrix-layout';

/** The number of rows factored between two updates of the trailing matrix. */
const PANEL_ROWS = 32;

/**
 * Pivoted Cholesky factorization of a positive semidefinite matrix: A ≈ UᵀU. Returns the rank r ≤ `maxRank`.
 *
 * a             n×n; only the upper triangle is read. The first r rows receive U, with columns in their original order.
 * tolerances    n. Column j is linearly dependent once its residual is at most tolerances[j].
 * pivotWeights  n, or 0. The pivot is the independent column with the largest residual·pivotWeights[j]; if 0, the first.
 * permutation   receives n indices: the pivots, then the dependent columns. U[i, permutation[j]] = 0 for j < i.
 * work          3n.
 *
 * The error in entry (i, j) is O(u·√(aᵢᵢ·aⱼⱼ)) plus the truncated residuals, so accuracy is invariant to scaling.
 */
export function cholesky(
  a: usize,
  n: i32,
  maxRank: i32,
  tolerances: usize,
  pivotWeights: usize,
  permutation: usize,
  work: usize,
): i32 {
  const residuals = work;
  const columnNorms = getAddress(work, n);
  const rowBuffer = getAddress(columnNorms, n);
  fillIndices(permutation, n);
  for (let j = 0; j < n; j++) {
    storeF64(residuals, j, loadF64(a, j * n + j));
    storeF64(columnNorms, j, sqrt(loadF64(residuals, j)));
  }

  let rank = 0;
  let panelStart = 0;
  for (; rank < maxRank; rank++) {
    const pivot = choosePivot(rank, n, residuals, tolerances, pivotWeights, permutation);
    if (pivot < 0) break;
    if (rank - panelStart === PANEL_ROWS) {
      const factoredPanel = getAddress(a, panelStart * n + rank);
      gemm(
        n - rank,
        n - rank,
        PANEL_ROWS,
        -1,
        factoredPanel,
        1,
        n,
        factoredPanel,
        n,
        1,
        getAddress(a, rank * n + rank),
        n,
        ACCUMULATE | UPPER,
      );
      restoreColumnOrder(a, n, panelStart, rank, permutation, rowBuffer);
      panelStart = rank;
    }
    swapSymmetric(a, n, panelStart, rank, pivot, residuals, permutation);

    const row = getAddress(a, rank * n);
    const panelColumn = getAddress(a, panelStart * n + rank);
    gemm(
      1,
      n - rank - 1,
      rank - panelStart,
      -1,
      panelColumn,
      1,
      n,
      panelColumn + 8,
      n,
      1,
      getAddress(row, rank + 1),
      n,
      ACCUMULATE,
    );
    const diagonal = sqrt(loadF64(residuals, rank));
    storeF64(row, rank, diagonal);
    for (let j = rank + 1; j < n; j++) {
      const column = loadI32(permutation, j);
      let entry = loadF64(row, j) / diagonal;
      // Rounding error in a large dependent column would be amplified by a small pivot, so it is set to 0.
      if (
        loadF64(residuals, j) <= loadF64(tolerances, column) &&
        abs(entry) * loadF64(columnNorms, column) <= loadF64(tolerances, column)
      )
        entry = 0;
      storeF64(row, j, entry);
      storeF64(residuals, j, loadF64(residuals, j) - entry * entry);
    }
  }
  restoreColumnOrder(a, n, panelStart, rank, permutation, rowBuffer);
  return rank;
}

/** Restores the original column order of rows [start, end), so that later pivot swaps can skip those rows. */
function restoreColumnOrder(a: usize, n: i32, start: i32, end: i32, permutation: usize, work: usize): void {
  for (let i = start; i < end; i++) fill(getAddress(a, i * n), 0, i);
  scatterColumns(getAddress(a, start * n), end - start, n, permutation, work);
}

/** Returns the index ≥ `start` of the next pivot in `permutation`, or −1. `residuals` is in permuted order. */
export function choosePivot(
  start: i32,
  n: i32,
  residuals: usize,
  tolerances: usize,
  pivotWeights: usize,
  permutation: usize,
): i32 {
  let pivot = -1;
  let maxScore: f64 = -Infinity;
  for (let j = start; j < n; j++) {
    const column = loadI32(permutation, j);
    const score = pivotWeights ? loadF64(residuals, j) * loadF64(pivotWeights, column) : <f64>-column;
    if (score > maxScore && loadF64(residuals, j) > loadF64(tolerances, column)) {
      maxScore = score;
      pivot = j;
    }
  }
  return pivot;
}

/**
 * Swaps rows and columns k ≤ p in the upper triangle of `a`, from `firstRow` on. The diagonal is stored in `residuals`.
 */
function swapSymmetric(a: usize, n: i32, firstRow: i32, k: i32, p: i32, residuals: usize, permutation: usize): void {
  if (k === p) return;
  for (let i = firstRow; i < k; i++) swapEntries(a, i * n + k, i * n + p);
  for (let i = k + 1; i < p; i++) swapEntries(a, k * n + i, i * n + p);
  for (let j = p + 1; j < n; j++) swapEntries(a, k * n + j, p * n + j);
  swapEntries(residuals, k, p);
  const column = loadI32(permutation, k);
  storeI32(permutation, k, loadI32(permutation, p));
  storeI32(permutation, p, column);
}

/** Computes `tolerances` for `cholesky`: max(minTolerance, relativeTolerance·a[j, j]). */
export function computePivotTolerances(
  tolerances: usize,
  a: usize,
  n: i32,
  relativeTolerance: f64,
  minTolerance: f64,
): void {
  for (let j = 0; j < n; j++) storeF64(tolerances, j, max(minTolerance, relativeTolerance * loadF64(a, j * n + j)));
}
