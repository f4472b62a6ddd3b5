// Row-wise kernels over a row-major chunk.

import { dot, findNonFinite, scale, scaleToExponent } from '../blas/vector';
import { getAddress, loadF64, loadI32, storeF64, sumLanes } from '../math/simd';

/** Divides each nonzero row by its L2 norm. Returns false if any entry is non-finite. */
export function normalizeRowsL2(chunk: usize, rows: i32, cols: i32): bool {
  for (const end = getAddress(chunk, rows * cols); chunk < end; chunk = getAddress(chunk, cols)) {
    let squaredNorm = dot(chunk, chunk, cols);
    if (!(squaredNorm > 1e-280 && squaredNorm < 1e280)) {
      if (findNonFinite(chunk, cols) >= 0) return false;
      scaleToExponent(chunk, cols, 0);
      squaredNorm = dot(chunk, chunk, cols);
    }
    if (squaredNorm > 0) scale(chunk, 1 / sqrt(squaredNorm), chunk, cols);
  }
  return true;
}

/** Scales each finite row to mean 0 and standard deviation 1. A constant row becomes exactly 0. */
export function standardizeRows(chunk: usize, rows: i32, cols: i32): void {
  for (const end = getAddress(chunk, rows * cols); chunk < end; chunk = getAddress(chunk, cols)) {
    const squaredNorm = dot(chunk, chunk, cols);
    if (!(squaredNorm > 1e-200 && squaredNorm < 1e200)) scaleToExponent(chunk, cols, 0);
    // Subtracting the first entry is exact under a large offset, so the mean has a small error.
    subtractAndSum(chunk, subtractAndSum(chunk, loadF64(chunk, 0), cols) / cols, cols);
    const sumOfSquares = dot(chunk, chunk, cols);
    if (sumOfSquares > 0) scale(chunk, sqrt(cols / sumOfSquares), chunk, cols);
  }
}

/** Subtracts `shift` from x[0..count), and returns the sum of the results. */
function subtractAndSum(x: usize, shift: f64, count: i32): f64 {
  let sums = f64x2.splat(0);
  let i = 0;
  for (; i + 1 < count; i += 2) {
    const pair = f64x2.sub(v128.load(getAddress(x, i)), f64x2.splat(shift));
    v128.store(getAddress(x, i), pair);
    sums = f64x2.add(sums, pair);
  }
  if (i === count) return sumLanes(sums);
  storeF64(x, i, loadF64(x, i) - shift);
  return sumLanes(sums) + loadF64(x, i);
}

/** Writes the squared L2 norm of each row of `chunk` to `target`. */
export function computeSquaredRowNorms(target: usize, chunk: usize, rows: i32, cols: i32): void {
  for (let i = 0; i < rows; i++, chunk = getAddress(chunk, cols)) storeF64(target, i, dot(chunk, chunk, cols));
}

/** Copies columns from `source` to `target`. `indexPairs` has `pairCount` pairs of (target column, source column). */
export function copyColumns(
  target: usize,
  targetCols: i32,
  source: usize,
  sourceCols: i32,
  rows: i32,
  indexPairs: usize,
  pairCount: i32,
): void {
  for (let i = 0; i < rows; i++, target = getAddress(target, targetCols), source = getAddress(source, sourceCols)) {
    for (let k = 0; k < 2 * pairCount; k += 2)
      storeF64(target, loadI32(indexPairs, k), loadF64(source, loadI32(indexPairs, k + 1)));
  }
}

/** Converts x[0..count) in place to contiguous float32 values, and returns whether all results are finite. */
export function convertToFloat32(x: usize, count: i32): bool {
  let nonFiniteMask = f32x4.splat(0);
  for (let i = 0; i < count; i += 2) {
    const pair = f32x4.demote_f64x2_zero(
      i + 1 < count ? v128.load(getAddress(x, i)) : v128.load64_zero(getAddress(x, i)),
    );
    v128.store64_lane(x + ((<usize>i) << 2), pair, 0);
    nonFiniteMask = v128.or(nonFiniteMask, f32x4.sub(pair, pair));
  }
  return !v128.any_true(nonFiniteMask);
}
