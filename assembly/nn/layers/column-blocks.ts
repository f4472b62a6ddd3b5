// Column-wise loops process a few columns at a time over all rows, so that per-column values stay in registers.
// The last column block may be read, but is never written, past the last column.

import { fill } from '../../blas/vector';
import { getAddress, storePair } from '../../math/simd';

/** Stores min(4, remainingCols) entries from `low` and `high` at `target`. */
export function storeColumnBlock(target: usize, low: v128, high: v128, remainingCols: i32): void {
  if (remainingCols >= 4) {
    v128.store(target, high, 16);
    v128.store(target, low);
  } else {
    storePair(target, low, remainingCols > 1);
    if (remainingCols > 2) v128.store64_lane(target + 16, high, 0);
  }
}

export function addBiases(matrix: usize, biases: usize, rows: i32, width: i32): void {
  const end = getAddress(matrix, rows * width);
  let j = 0;
  for (; j + 8 <= width; j += 8) {
    const columnBlock = getAddress(biases, j);
    const b0 = v128.load(columnBlock);
    const b1 = v128.load(columnBlock, 16);
    const b2 = v128.load(columnBlock, 32);
    const b3 = v128.load(columnBlock, 48);
    for (let row = getAddress(matrix, j); row < end; row = getAddress(row, width)) {
      const x0 = f64x2.add(v128.load(row), b0);
      const x1 = f64x2.add(v128.load(row, 16), b1);
      const x2 = f64x2.add(v128.load(row, 32), b2);
      const x3 = f64x2.add(v128.load(row, 48), b3);
      v128.store(row, x1, 16);
      v128.store(row, x0);
      v128.store(row, x3, 48);
      v128.store(row, x2, 32);
    }
  }
  for (; j < width; j += 2) {
    const pair = v128.load(getAddress(biases, j));
    for (let row = getAddress(matrix, j); row < end; row = getAddress(row, width)) {
      storePair(row, f64x2.add(v128.load(row), pair), j + 1 < width);
    }
  }
}

export function sumRows(sums: usize, matrix: usize, rows: i32, width: i32, accumulate: bool): void {
  const end = getAddress(matrix, rows * width);
  if (!accumulate) fill(sums, 0, width);
  let j = 0;
  for (; j + 8 <= width; j += 8) {
    const columnBlock = getAddress(sums, j);
    let s0 = v128.load(columnBlock);
    let s1 = v128.load(columnBlock, 16);
    let s2 = v128.load(columnBlock, 32);
    let s3 = v128.load(columnBlock, 48);
    for (let row = getAddress(matrix, j); row < end; row = getAddress(row, width)) {
      s0 = f64x2.add(s0, v128.load(row));
      s1 = f64x2.add(s1, v128.load(row, 16));
      s2 = f64x2.add(s2, v128.load(row, 32));
      s3 = f64x2.add(s3, v128.load(row, 48));
    }
    v128.store(columnBlock, s1, 16);
    v128.store(columnBlock, s0);
    v128.store(columnBlock, s3, 48);
    v128.store(columnBlock, s2, 32);
  }
  for (; j < width; j += 2) {
    let pair = v128.load(getAddress(sums, j));
    for (let row = getAddress(matrix, j); row < end; row = getAddress(row, width))
      pair = f64x2.add(pair, v128.load(row));
    storePair(getAddress(sums, j), pair, j + 1 < width);
  }
}
