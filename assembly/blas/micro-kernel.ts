// The gemm micro-kernel, specialized at compile time for each mr×nr tile shape. Every shape accumulates in order of k,
// so all give bit-identical results.
//
// V8 fuses two 128-bit operations into one 256-bit operation if they feed consecutive stores at offsets 16 bytes apart.

import { multiplyAdd, vectorBits } from '../math/simd';

/**
 * The accumulators and operands of a tile must fit in the 15 vector registers available on x64. Twelve accumulators fit
 * with FMA; the build without FMA needs one more register for the product.
 */
export const MR_MAX: i32 = ASC_FEATURE_RELAXED_SIMD ? 6 : 4;
export const MR_MIN = 4;
export const NR_128 = 4;
export const NR_256 = 8;

/** Returns nr, the column count of the widest tile that fits in the registers. */
export function getTileWidth(): i32 {
  return vectorBits === 256 ? NR_256 : NR_128;
}

/** Arguments for one row of tiles of C = alpha·A·B, plus C if `accumulate`. Strides are in bytes. */
@unmanaged
export class MicroPanel {
  rows: i32;
  kc: i32;
  alpha: f64;
  /** rows×kc, with kc ≥ 1. */
  a: usize;
  rowStrideA: i32;
  colStrideA: i32;
  /** The distance between the rows of B within a tile. Each row is contiguous. */
  rowStrideB: i32;
  rowStrideC: i32;
  accumulate: bool;
}

/**
 * Computes `cols` columns of the row of tiles at `c`. The tiles of B start at `b` and are `tileStrideB` bytes apart.
 */
export function multiplyMicroPanel(microPanel: MicroPanel, cols: i32, b: usize, tileStrideB: i32, c: usize): void {
  const isTall = MR_MAX > MR_MIN && microPanel.rows > MR_MIN;
  if (getTileWidth() === NR_256) {
    const tileCount = cols / NR_256;
    if (tileCount > 0)
      (isTall ? multiplyTallWideTiles : multiplyShortWideTiles)(microPanel, tileCount * NR_256, b, tileStrideB, c);
    cols -= tileCount * NR_256;
    b += tileCount * tileStrideB;
    c += tileCount * NR_256 * 8;
    tileStrideB = NR_128 * 8;
  }
  const remainderCols = cols % NR_128 > 2 ? 0 : cols % NR_128;
  cols -= remainderCols;
  if (cols > 0) (isTall ? multiplyTallNarrowTiles : multiplyShortNarrowTiles)(microPanel, cols, b, tileStrideB, c);
  if (remainderCols > 0)
    multiplyRemainderTiles(microPanel, remainderCols, b + (cols / NR_128) * tileStrideB, tileStrideB, c + cols * 8);
}

function multiplyTallWideTiles(microPanel: MicroPanel, cols: i32, b: usize, tileStrideB: i32, c: usize): void {
  if (MR_MAX > MR_MIN) inline.always(multiplyTiles(MR_MAX, NR_256, microPanel, cols, b, tileStrideB, c));
}

function multiplyShortWideTiles(microPanel: MicroPanel, cols: i32, b: usize, tileStrideB: i32, c: usize): void {
  inline.always(multiplyTiles(MR_MIN, NR_256, microPanel, cols, b, tileStrideB, c));
}

function multiplyTallNarrowTiles(microPanel: MicroPanel, cols: i32, b: usize, tileStrideB: i32, c: usize): void {
  if (MR_MAX > MR_MIN) inline.always(multiplyTiles(MR_MAX, NR_128, microPanel, cols, b, tileStrideB, c));
}

function multiplyShortNarrowTiles(microPanel: MicroPanel, cols: i32, b: usize, tileStrideB: i32, c: usize): void {
  inline.always(multiplyTiles(MR_MIN, NR_128, microPanel, cols, b, tileStrideB, c));
}

function multiplyRemainderTiles(microPanel: MicroPanel, cols: i32, b: usize, tileStrideB: i32, c: usize): void {
  inline.always(multiplyTiles(MR_MAX, 2, microPanel, cols, b, tileStrideB, c));
}

/**
 * `mr` and `nr` are compile-time constants at each call site, so unused accumulators are eliminated. An edge tile uses
 * the same loop: it repeats the first row of A, reads up to one entry past the last column of B, and stores only
 * entries inside C. If `nr` is NR_256, `cols` must be a multiple of it.
 */
// biome-ignore format: one line for each row of the tile
function multiplyTiles(
  mr: i32, nr: i32, microPanel: MicroPanel, cols: i32, tileB: usize, tileStrideB: i32, c: usize,
): void {
  const rows = microPanel.rows, rowStrideA = microPanel.rowStrideA;
  const colStrideA = microPanel.colStrideA, rowStrideB = microPanel.rowStrideB;
  const row1 = rows > 1 ? rowStrideA : 0, row2 = rows > 2 ? 2 * rowStrideA : 0, row3 = rows > 3 ? 3 * rowStrideA : 0;
  const row4 = rows > 4 ? 4 * rowStrideA : 0, row5 = rows > 5 ? 5 * rowStrideA : 0;
  const aEnd = microPanel.a + microPanel.kc * colStrideA;
  do {
    let a = microPanel.a, b = tileB;
    const zero = f64x2.splat(0);
    let c00 = zero, c01 = zero, c02 = zero, c03 = zero;
    let c10 = zero, c11 = zero, c12 = zero, c13 = zero;
    let c20 = zero, c21 = zero, c22 = zero, c23 = zero;
    let c30 = zero, c31 = zero, c32 = zero, c33 = zero;
    let c40 = zero, c41 = zero, c42 = zero, c43 = zero;
    let c50 = zero, c51 = zero, c52 = zero, c53 = zero;
    do {
      const b0 = v128.load(b), b1 = nr > 2 ? v128.load(b, 16) : zero;
      const b2 = nr > 4 ? v128.load(b, 32) : zero, b3 = nr > 4 ? v128.load(b, 48) : zero;
      let x = v128.load64_splat(a);
      c00 = multiplyAdd(x, b0, c00); if (nr > 2) c01 = multiplyAdd(x, b1, c01);
      if (nr > 4) { c02 = multiplyAdd(x, b2, c02); c03 = multiplyAdd(x, b3, c03); }
      x = v128.load64_splat(a + row1);
      c10 = multiplyAdd(x, b0, c10); if (nr > 2) c11 = multiplyAdd(x, b1, c11);
      if (nr > 4) { c12 = multiplyAdd(x, b2, c12); c13 = multiplyAdd(x, b3, c13); }
      x = v128.load64_splat(a + row2);
      c20 = multiplyAdd(x, b0, c20); if (nr > 2) c21 = multiplyAdd(x, b1, c21);
      if (nr > 4) { c22 = multiplyAdd(x, b2, c22); c23 = multiplyAdd(x, b3, c23); }
      x = v128.load64_splat(a + row3);
      c30 = multiplyAdd(x, b0, c30); if (nr > 2) c31 = multiplyAdd(x, b1, c31);
      if (nr > 4) { c32 = multiplyAdd(x, b2, c32); c33 = multiplyAdd(x, b3, c33); }
      if (mr > 4) {
        x = v128.load64_splat(a + row4);
        c40 = multiplyAdd(x, b0, c40); if (nr > 2) c41 = multiplyAdd(x, b1, c41);
        if (nr > 4) { c42 = multiplyAdd(x, b2, c42); c43 = multiplyAdd(x, b3, c43); }
        x = v128.load64_splat(a + row5);
        c50 = multiplyAdd(x, b0, c50); if (nr > 2) c51 = multiplyAdd(x, b1, c51);
        if (nr > 4) { c52 = multiplyAdd(x, b2, c52); c53 = multiplyAdd(x, b3, c53); }
      }
      a += colStrideA;
      b += rowStrideB;
    } while (a !== aEnd);

    const alpha = f64x2.splat(microPanel.alpha), accumulate = microPanel.accumulate, rowStrideC = microPanel.rowStrideC;
    inline.always(storeRow(nr, c, c00, c01, c02, c03, cols, alpha, accumulate));
    if (rows > 1) inline.always(storeRow(nr, c + rowStrideC, c10, c11, c12, c13, cols, alpha, accumulate));
    if (rows > 2) inline.always(storeRow(nr, c + 2 * rowStrideC, c20, c21, c22, c23, cols, alpha, accumulate));
    if (rows > 3) inline.always(storeRow(nr, c + 3 * rowStrideC, c30, c31, c32, c33, cols, alpha, accumulate));
    if (mr > 4 && rows > 4) inline.always(storeRow(nr, c + 4 * rowStrideC, c40, c41, c42, c43, cols, alpha, accumulate));
    if (mr > 4 && rows > 5) inline.always(storeRow(nr, c + 5 * rowStrideC, c50, c51, c52, c53, cols, alpha, accumulate));
    tileB += tileStrideB;
    c += nr * 8;
    cols -= nr;
  } while (nr > 2 && cols > 0);
}

// biome-ignore format: groups the parameters as destination, accumulators, options
function storeRow(
  nr: i32, c: usize,
  s0: v128, s1: v128, s2: v128, s3: v128,
  cols: i32, alpha: v128, accumulate: bool,
): void {
  s0 = f64x2.mul(s0, alpha); s1 = f64x2.mul(s1, alpha); s2 = f64x2.mul(s2, alpha); s3 = f64x2.mul(s3, alpha);
  if (accumulate) {
    s0 = f64x2.add(s0, v128.load(c));
    if (nr > 2) s1 = f64x2.add(s1, v128.load(c, 16));
    if (nr > 4) { s2 = f64x2.add(s2, v128.load(c, 32)); s3 = f64x2.add(s3, v128.load(c, 48)); }
  }
  if (nr > 4) { v128.store(c, s3, 48); v128.store(c, s2, 32); }
  if (nr > 4 || cols >= nr) {
    if (nr > 2) v128.store(c, s1, 16);
    v128.store(c, s0);
  } else if (nr > 2) {
    v128.store(c, s0);
    v128.store64_lane(c + 16, s1, 0);
  } else {
    v128.store64_lane(c, s0, 0);
  }
}
