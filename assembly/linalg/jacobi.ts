// One-sided Jacobi: rotates pairs of rows of G until all are orthogonal. The stopping criterion is relative to the
// norms of each pair, not of the whole matrix, which gives high relative accuracy (Demmel and Veselić, 1992).
//
// G is rows×rowStride. Dot products use the first `cols` entries of each row; rotations apply to the whole row.

import { ACCUMULATE } from '../blas/constants';
import { gemm } from '../blas/gemm';
import { copy, dot, fillIndices, findMaxAbs, rotate, scale, sortIndices } from '../blas/vector';
import { getAddress, loadF64, loadI32, multiplyAdd, storeF64, storeI32, sumLanes } from '../math/simd';
import { TIE_TOLERANCE } from './constants';

/** The cost of one separate rotation, in entries of Θ in a multithreaded matrix product. */
const ROTATION_COST = 16;

/** Rotates each pair of rows whose cosine exceeds `tolerance`, once. Returns whether any pair was rotated. */
export function runJacobiSweep(g: usize, rows: i32, cols: i32, rowStride: i32, tolerance: f64): bool {
  let hasRotated = false;
  // Pairs with the same i + j modulo `rows` are disjoint, so the CPU can pipeline their square roots.
  for (let indexSum = 1; indexSum <= rows; indexSum++) {
    for (let i = 0; i < rows; i++) {
      const j = indexSum - i < 0 ? indexSum - i + rows : indexSum - i;
      if (
        i < j &&
        j < rows &&
        rotatePair(getAddress(g, i * rowStride), getAddress(g, j * rowStride), cols, rowStride, tolerance)
      )
        hasRotated = true;
    }
  }
  return hasRotated;
}

function rotatePair(x: usize, y: usize, cols: i32, rowStride: i32, tolerance: f64): bool {
  let xxs = f64x2.splat(0);
  let yys = xxs;
  let xys = xxs;
  for (let j = 0; j < cols; j += 2) {
    const xs = j + 1 < cols ? v128.load(getAddress(x, j)) : v128.load64_zero(getAddress(x, j));
    const ys = j + 1 < cols ? v128.load(getAddress(y, j)) : v128.load64_zero(getAddress(y, j));
    xxs = multiplyAdd(xs, xs, xxs);
    yys = multiplyAdd(ys, ys, yys);
    xys = multiplyAdd(xs, ys, xys);
  }
  const xx = sumLanes(xxs);
  const yy = sumLanes(yys);
  const xy = sumLanes(xys);
  if (xy * xy <= tolerance * tolerance * xx * yy) return false;

  const halfDifference = 0.5 * (xx - yy);
  const radius = sqrt(halfDifference * halfDifference + xy * xy);
  const adjacent = radius + abs(halfDifference);
  const normalizer = 1 / sqrt(2 * radius * adjacent);
  inline.always(rotate(x, y, adjacent * normalizer, (halfDifference < 0 ? -xy : xy) * normalizer, rowStride));
  return true;
}

/**
 * Runs one sweep of G (n×rowStride) with angles computed from the Gram matrix G·Gᵀ. Rotations whose second-order terms
 * are negligible commute and are applied together. Pairs that need a larger rotation are merged into clusters instead.
 *
 * gram          n×n. Only the upper triangle is read; the whole matrix is overwritten.
 * clusterRoots  receives n indices: for each row, the first row of its cluster.
 * scratch       n×rowStride.
 *
 * Returns whether every cosine is now within `tolerance`.
 */
export function runGramSweep(
  g: usize,
  n: i32,
  rowStride: i32,
  gram: usize,
  tolerance: f64,
  clusterRoots: usize,
  scratch: usize,
): bool {
  const squaredNorms = scratch;
  const maxSquaredAngle = tolerance / n;
  fillIndices(clusterRoots, n);
  for (let i = 0; i < n; i++) storeF64(squaredNorms, i, loadF64(gram, i * n + i));
  let nonOrthogonalCount = 0;
  let hasConverged = true;
  for (let i = 0, row = gram; i < n; i++, row = getAddress(row, n)) {
    const xx = loadF64(squaredNorms, i);
    storeF64(row, i, 0);
    for (let j = i + 1; j < n; j++) {
      const yy = loadF64(squaredNorms, j);
      const xy = loadF64(row, j);
      storeF64(row, j, 0);
      if (xy * xy <= tolerance * tolerance * xx * yy) continue;
      nonOrthogonalCount++;
      const angle = xy / (xx - yy);
      const squaredAngle = angle * angle;
      if (squaredAngle <= maxSquaredAngle) storeF64(row, j, angle);
      else mergeClusters(clusterRoots, i, j);
      // A small angle can still be a large relative change to the row of smaller norm, which affects its other pairs.
      if (!(squaredAngle * xx <= maxSquaredAngle * yy && squaredAngle * yy <= maxSquaredAngle * xx))
        hasConverged = false;
    }
  }
  for (let i = 0; i < n; i++) storeI32(clusterRoots, i, loadI32(clusterRoots, loadI32(clusterRoots, i)));
  if (nonOrthogonalCount > 0)
    rotateByAngles(g, n, rowStride, gram, nonOrthogonalCount * ROTATION_COST < n * n, scratch);
  return hasConverged;
}

/** G += Θ·G, where Θ is antisymmetric with upper triangle `angles`. If `isSparse`, rotates each pair separately. */
function rotateByAngles(g: usize, n: i32, rowStride: i32, angles: usize, isSparse: bool, scratch: usize): void {
  for (let i = 0; i < n; i++) {
    for (let j = i + 1; j < n; j++) {
      const angle = loadF64(angles, i * n + j);
      if (!isSparse) storeF64(angles, j * n + i, -angle);
      else if (angle !== 0) rotate(getAddress(g, i * rowStride), getAddress(g, j * rowStride), 1, angle, rowStride);
    }
  }
  if (isSparse) return;
  copy(scratch, g, n * rowStride);
  gemm(n, rowStride, n, 1, angles, n, 1, scratch, rowStride, 1, g, rowStride, ACCUMULATE);
}

/** Union-find merge. `parents` maps each row to a row of the same cluster with a smaller or equal index. */
function mergeClusters(parents: usize, i: i32, j: i32): void {
  let rootI = i;
  let rootJ = j;
  while (loadI32(parents, rootI) !== rootI) rootI = loadI32(parents, rootI);
  while (loadI32(parents, rootJ) !== rootJ) rootJ = loadI32(parents, rootJ);
  const root = min(rootI, rootJ);
  storeI32(parents, max(rootI, rootJ), root);
  storeI32(parents, i, root);
  storeI32(parents, j, root);
}

/**
 * Returns the sign (±1) of the entry of largest magnitude; of the first such entry if several are within TIE_TOLERANCE.
 */
function getLeadingSign(x: usize, count: i32): f64 {
  const threshold = findMaxAbs(x, count) * (1 - TIE_TOLERANCE);
  while (abs(load<f64>(x)) < threshold) x += 8;
  return copysign(1.0, load<f64>(x));
}

/**
 * target = factor·G, with rows sorted by descending norm and signed so that `getLeadingSign` is 1.
 * `norms` receives the row norms of `target`. `work` has 2·rows entries.
 */
export function sortRowsByNorm(
  target: usize,
  norms: usize,
  g: usize,
  rows: i32,
  cols: i32,
  rowStride: i32,
  factor: f64,
  work: usize,
): void {
  const squaredNorms = work;
  const permutation = getAddress(work, rows);
  for (let i = 0; i < rows; i++)
    storeF64(squaredNorms, i, dot(getAddress(g, i * rowStride), getAddress(g, i * rowStride), cols));
  fillIndices(permutation, rows);
  sortIndices(permutation, squaredNorms, rows);
  for (let i = 0; i < rows; i++) {
    const row = getAddress(g, loadI32(permutation, i) * rowStride);
    scale(getAddress(target, i * rowStride), factor * getLeadingSign(row, cols), row, rowStride);
    storeF64(norms, i, factor * sqrt(loadF64(squaredNorms, loadI32(permutation, i))));
  }
}

/** Scales each row to unit norm, signed so that `getLeadingSign` is 1. */
export function normalizeRows(g: usize, rows: i32, cols: i32): void {
  for (let i = 0; i < rows; i++, g = getAddress(g, cols))
    scale(g, getLeadingSign(g, cols) / sqrt(dot(g, g, cols)), g, cols);
}
