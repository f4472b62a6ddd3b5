import { getAddress, loadF64, multiplyAdd } from '../math/simd';
import { addScaled, fill, scale } from './vector';

/**
 * Computes one row of C, bit-identical to the micro-kernel, in one sequential pass over a B with contiguous rows.
 * Strides are in entries. `sums` is scratch for `cols` + 3 entries, and each row of B may be read to the same length.
 */
// biome-ignore format: one line per operand
export function multiplyRow(
  cols: i32, kc: i32, alpha: f64,
  a: usize, colStrideA: i32,
  b: usize, rowStrideB: i32,
  c: usize, accumulate: bool, sums: usize,
): void {
  fill(sums, 0, (cols + 3) & ~3);
  const rowBytesB = getAddress(0, rowStrideB);
  const end = getAddress(sums, cols);
  let p = 0;
  for (; p + 4 <= kc; p += 4) {
    const a0 = v128.load64_splat(getAddress(a, p * colStrideA));
    const a1 = v128.load64_splat(getAddress(a, (p + 1) * colStrideA));
    const a2 = v128.load64_splat(getAddress(a, (p + 2) * colStrideA));
    const a3 = v128.load64_splat(getAddress(a, (p + 3) * colStrideA));
    for (let sumAddress = sums, b0 = getAddress(b, p * rowStrideB); sumAddress < end; sumAddress += 32, b0 += 32) {
      const b1 = b0 + rowBytesB, b2 = b1 + rowBytesB, b3 = b2 + rowBytesB;
      let low = v128.load(sumAddress), high = v128.load(sumAddress, 16);
      low = multiplyAdd(a0, v128.load(b0), low); high = multiplyAdd(a0, v128.load(b0, 16), high);
      low = multiplyAdd(a1, v128.load(b1), low); high = multiplyAdd(a1, v128.load(b1, 16), high);
      low = multiplyAdd(a2, v128.load(b2), low); high = multiplyAdd(a2, v128.load(b2, 16), high);
      low = multiplyAdd(a3, v128.load(b3), low); high = multiplyAdd(a3, v128.load(b3, 16), high);
      v128.store(sumAddress, high, 16);
      v128.store(sumAddress, low);
    }
  }
  for (; p < kc; p++) addScaled(sums, loadF64(a, p * colStrideA), getAddress(b, p * rowStrideB), cols);
  scale(accumulate ? sums : c, alpha, sums, cols);
  if (accumulate) addScaled(c, 1, sums, cols);
}
