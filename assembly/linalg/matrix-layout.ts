// Transposition, permutation and triangle kernels for contiguous row-major matrices.

import { copy, fill } from '../blas/vector';
import { getAddress, loadF64, loadI32, storeF64 } from '../math/simd';

/** Small enough that both the source block and the target block fit in cache. */
const BLOCK_ROWS = 16;

/** target (cols×rows) = sourceᵀ */
export function transpose(target: usize, source: usize, rows: i32, cols: i32): void {
  const rowBytes = getAddress(0, cols);
  for (let rowStart = 0; rowStart < rows; rowStart += BLOCK_ROWS) {
    const blockRows = min(rows - rowStart, BLOCK_ROWS);
    for (let j = 0; j < cols; j++) {
      let entry = getAddress(source, rowStart * cols + j);
      let pair = getAddress(target, j * rows + rowStart);
      for (const end = getAddress(pair, blockRows & ~1); pair < end; pair += 16, entry += 2 * rowBytes)
        v128.store(pair, v128.load64_lane(entry + rowBytes, v128.load64_zero(entry), 1));
      if (blockRows & 1) store<f64>(pair, load<f64>(entry));
    }
  }
}

/**
 * A = (A + Aᵀ)/2. Returns the flat index of the largest asymmetry above `tolerance`, or −1.
 */
export function symmetrize(a: usize, n: i32, tolerance: f64): i32 {
  let maxMismatchIndex = -1;
  for (let rowStart = 0; rowStart < n; rowStart += BLOCK_ROWS) {
    for (let j = rowStart + 1; j < n; j++) {
      let upperAddress = getAddress(a, rowStart * n + j);
      let lowerAddress = getAddress(a, j * n + rowStart);
      const end = getAddress(lowerAddress, min(j - rowStart, BLOCK_ROWS));
      for (; lowerAddress < end; lowerAddress += 8, upperAddress = getAddress(upperAddress, n)) {
        const upper = load<f64>(upperAddress);
        const mismatch = load<f64>(lowerAddress) - upper;
        if (mismatch === 0) continue;
        store<f64>(upperAddress, upper + 0.5 * mismatch);
        store<f64>(lowerAddress, upper + 0.5 * mismatch);
        if (abs(mismatch) > tolerance) {
          tolerance = abs(mismatch);
          maxMismatchIndex = <i32>((upperAddress - a) >> 3);
        }
      }
    }
  }
  return maxMismatchIndex;
}

/** Sets the entries strictly below the diagonal to 0. */
export function clearLowerTriangle(a: usize, rows: i32, cols: i32): void {
  for (let i = 1; i < rows; i++) fill(getAddress(a, i * cols), 0, min(i, cols));
}

export function addToDiagonal(a: usize, n: i32, value: f64): void {
  for (let i = 0; i < n; i++) storeF64(a, i * n + i, loadF64(a, i * n + i) + value);
}

/** target[i, :] = source[indices[i], :] */
export function gatherRows(target: usize, source: usize, indices: usize, rowCount: i32, cols: i32): void {
  for (let i = 0; i < rowCount; i++)
    copy(getAddress(target, i * cols), getAddress(source, loadI32(indices, i) * cols), cols);
}

/** target[indices[i], :] = source[i, :] */
export function scatterRows(target: usize, source: usize, indices: usize, rowCount: i32, cols: i32): void {
  for (let i = 0; i < rowCount; i++)
    copy(getAddress(target, loadI32(indices, i) * cols), getAddress(source, i * cols), cols);
}

/** a[:, j] = a[:, indices[j]], in place. `work` has `cols` entries. */
export function gatherColumns(a: usize, rows: i32, cols: i32, indices: usize, work: usize): void {
  for (let i = 0; i < rows; i++, a = getAddress(a, cols)) {
    copy(work, a, cols);
    for (let j = 0; j < cols; j++) storeF64(a, j, loadF64(work, loadI32(indices, j)));
  }
}

/** The inverse permutation of `gatherColumns`. */
export function scatterColumns(a: usize, rows: i32, cols: i32, indices: usize, work: usize): void {
  for (let i = 0; i < rows; i++, a = getAddress(a, cols)) {
    copy(work, a, cols);
    for (let j = 0; j < cols; j++) storeF64(a, loadI32(indices, j), loadF64(work, j));
  }
}

export function swapEntries(x: usize, i: i32, j: i32): void {
  const temp = loadF64(x, i);
  storeF64(x, i, loadF64(x, j));
  storeF64(x, j, temp);
}
