import { getAddress, loadF64, loadI32, storeI32 } from '../math/simd';

/**
 * Unblocked LU with partial pivoting of columns [start, end) of the n×n matrix `a`, from row `start` down. The
 * multipliers replace the entries below the diagonal. Whole rows are swapped, and so are the n indices in
 * `permutation`. A column without a nonzero pivot is left unchanged.
 */
export function factorLuPanel(a: usize, n: i32, start: i32, end: i32, permutation: usize): void {
  for (let k = start; k < end; k++) {
    let pivotIndex = k;
    let maxMagnitude: f64 = 0;
    for (let i = k; i < n; i++) {
      const magnitude = abs(loadF64(a, i * n + k));
      if (magnitude > maxMagnitude) {
        maxMagnitude = magnitude;
        pivotIndex = i;
      }
    }
    if (maxMagnitude === 0) continue;
    const pivotRow = getAddress(a, k * n);
    swapRows(pivotRow, getAddress(a, pivotIndex * n), n);
    const rowIndex = loadI32(permutation, pivotIndex);
    storeI32(permutation, pivotIndex, loadI32(permutation, k));
    storeI32(permutation, k, rowIndex);

    const pivot = loadF64(pivotRow, k);
    const rowBytes = getAddress(0, n);
    const pivotEntry = getAddress(pivotRow, k);
    const panelEnd = getAddress(pivotRow, end);
    for (let offset = rowBytes; offset < rowBytes * (n - k); offset += rowBytes) {
      const multiplier = load<f64>(pivotEntry + offset) / pivot;
      store<f64>(pivotEntry + offset, multiplier);
      for (let entry = pivotEntry + 8; entry < panelEnd; entry += 8)
        store<f64>(entry + offset, load<f64>(entry + offset) - multiplier * load<f64>(entry));
    }
  }
}

function swapRows(x: usize, y: usize, count: i32): void {
  for (const end = getAddress(x, count & ~1); x < end; x += 16, y += 16) {
    const pair = v128.load(x);
    v128.store(x, v128.load(y));
    v128.store(y, pair);
  }
  if (count & 1) {
    const last = load<f64>(x);
    store<f64>(x, load<f64>(y));
    store<f64>(y, last);
  }
}
