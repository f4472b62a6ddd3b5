// Piecewise-linear encoding. Column j of the rows×cols chunk `x` has binCounts[j] bins, and each bin is one column of
// `encoding`. `binStarts` and `binWidths` concatenate the bins of all columns.

import { getAddress, loadF64, storeF64 } from '../math/simd';

/** Each output increases linearly from −½ to ½ across its bin. `encoding` needs 1 padding entry. */
// biome-ignore format: groups the parameters as chunks, then bins
export function encodePiecewiseLinear(
  encoding: usize, x: usize, rows: i32, cols: i32,
  binCounts: usize, binStarts: usize, binWidths: usize,
): void {
  const zero = f64x2.splat(0);
  const half = f64x2.splat(0.5);
  const one = f64x2.splat(1);
  for (let i = 0; i < rows; i++) {
    let bin: usize = 0;
    for (let j = 0; j < cols; j++, x += 8) {
      const value = v128.load64_splat(x);
      const end = getAddress(bin, <i32>loadF64(binCounts, j));
      // After an odd count, the next column overwrites the extra lane.
      for (; bin < end; bin += 16) {
        const fraction = f64x2.div(f64x2.sub(value, v128.load(binStarts + bin)), v128.load(binWidths + bin));
        v128.store(encoding + bin, f64x2.sub(f64x2.pmin(f64x2.pmax(zero, fraction), one), half));
      }
      bin = end;
    }
    encoding += bin;
  }
}

/** The inverse of `encodePiecewiseLinear`: x = the first bin's start + Σ clamp(encoding + ½, 0, 1)·binWidth. */
// biome-ignore format: groups the parameters as chunks, then bins
export function decodePiecewiseLinear(
  x: usize, encoding: usize, rows: i32, cols: i32,
  binCounts: usize, binStarts: usize, binWidths: usize,
): void {
  for (let i = 0; i < rows; i++) {
    for (let j = 0, bin = 0; j < cols; j++) {
      const start = loadF64(binStarts, bin);
      let offset: f64 = 0;
      for (const end = bin + <i32>loadF64(binCounts, j); bin < end; bin++, encoding += 8) {
        offset += max(0, min(load<f64>(encoding) + 0.5, 1)) * loadF64(binWidths, bin);
      }
      storeF64(x, i * cols + j, start + offset);
    }
  }
}
