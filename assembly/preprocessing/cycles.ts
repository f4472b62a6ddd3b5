// Cyclical date features: sin(2π·turns), by a Taylor series about the nearest quarter turn. There is no fused
// multiply-add here, so that every build gives the same bits.

import { getAddress } from '../math/simd';
import { getPanelScratch } from '../threads';

/** Each term is added to a block of rows at once, because one row's divisions depend on each other. */
const BLOCK_ROWS = 32;
/** A row's state in scratch is four vectors: the angle, the series, and masks for a cosine series and a negative sign. */
const STATE_BYTES: usize = 64;

/**
 * In each row of the rows×cols `chunk`, reads a phase in turns from `column`, and writes its sine and cosine to
 * `column` and `column` + 1. A NaN phase gives zeros. Uses 2 kB of this thread's scratch.
 */
export function encodePhases(chunk: usize, rows: i32, cols: i32, column: i32): void {
  for (let startRow = 0; startRow < rows; startRow += BLOCK_ROWS)
    encodePhaseBlock(getAddress(chunk, startRow * cols + column), min(BLOCK_ROWS, rows - startRow), cols);
}

/** Returns a mask of the lanes in which the integer `n` is odd. */
function maskOdd(n: v128): v128 {
  const half = f64x2.mul(n, f64x2.splat(0.5));
  return f64x2.ne(half, f64x2.floor(half));
}

function encodePhaseBlock(phases: usize, rows: i32, rowStride: i32): void {
  const start = getPanelScratch();
  const end = start + <usize>rows * STATE_BYTES;
  const one = f64x2.splat(1);
  const half = f64x2.splat(0.5);
  for (let state = start, address = phases; state < end; state += STATE_BYTES) {
    // Lane 0 computes the sine, and lane 1 the cosine.
    const turns = f64x2.add(v128.load64_splat(address), f64x2(0, 0.25));
    const quarters = f64x2.mul(turns, f64x2.splat(4));
    const ceiling = f64x2.ceil(quarters);
    // Rounds to the nearest integer, with ties up.
    const quarterTurns = f64x2.sub(ceiling, v128.and(one, f64x2.gt(f64x2.sub(ceiling, half), quarters)));
    const remainder = f64x2.sub(turns, f64x2.mul(quarterTurns, f64x2.splat(0.25)));
    v128.store(state, f64x2.mul(f64x2.splat(2 * Math.PI), remainder));
    v128.store(state, one, 16);
    v128.store(state, inline.always(maskOdd(quarterTurns)), 32);
    v128.store(state, inline.always(maskOdd(f64x2.floor(f64x2.mul(quarterTurns, half)))), 48);
    address = getAddress(address, rowStride);
  }
  for (let n: f64 = 17; n > 1; n -= 2) {
    const sineDivisor = f64x2.splat(n * (n - 1));
    const cosineDivisor = f64x2.splat((n - 1) * (n - 2));
    for (let state = start; state < end; state += STATE_BYTES) {
      const angle = v128.load(state);
      const divisor = v128.bitselect(cosineDivisor, sineDivisor, v128.load(state, 32));
      v128.store(
        state,
        f64x2.sub(one, f64x2.div(f64x2.mul(f64x2.mul(v128.load(state, 16), angle), angle), divisor)),
        16,
      );
    }
  }
  for (let state = start, address = phases; state < end; state += STATE_BYTES) {
    const series = v128.load(state, 16);
    const value = v128.bitselect(series, f64x2.mul(v128.load(state), series), v128.load(state, 32));
    // Subtracting from 0 avoids −0.
    const signedValue = v128.bitselect(f64x2.sub(f64x2.splat(0), value), value, v128.load(state, 48));
    v128.store(address, v128.and(signedValue, f64x2.eq(value, value)));
    address = getAddress(address, rowStride);
  }
}
