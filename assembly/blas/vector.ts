// Level-1 kernels on contiguous vectors. Loops process four entries per iteration and store the upper pair first, the
// pattern that V8 converts to 256-bit SIMD.

import { getAddress, loadF64, loadI32, multiplyAdd, multiplySubtract, storeI32, sumLanes } from '../math/simd';

/** The index of the first NaN or infinity among x[0..count), or −1. */
export function findNonFinite(x: usize, count: i32): i32 {
  // x − x is 0 if x is finite and NaN otherwise, so the all-finite case needs one branch-free pass.
  let nonFiniteMask = f64x2.splat(0);
  let i = 0;
  for (; i + 4 <= count; i += 4) {
    const low = v128.load(getAddress(x, i));
    const high = v128.load(getAddress(x, i), 16);
    nonFiniteMask = v128.or(nonFiniteMask, v128.or(f64x2.sub(low, low), f64x2.sub(high, high)));
  }
  for (i = sumLanes(nonFiniteMask) === 0 ? i : 0; i < count; i++) {
    if (!isFinite<f64>(load<f64>(getAddress(x, i)))) return i;
  }
  return -1;
}

export function dot(x: usize, y: usize, count: i32): f64 {
  let low = f64x2.splat(0);
  let high = low;
  for (const end = getAddress(x, count & ~3); x < end; x += 32, y += 32) {
    low = multiplyAdd(v128.load(x), v128.load(y), low);
    high = multiplyAdd(v128.load(x, 16), v128.load(y, 16), high);
  }
  let sum = sumLanes(f64x2.add(low, high));
  for (let i = 0; i < (count & 3); i++) sum += loadF64(x, i) * loadF64(y, i);
  return sum;
}

/** y += factor·x */
export function addScaled(y: usize, factor: f64, x: usize, count: i32): void {
  const factors = f64x2.splat(factor);
  for (const end = getAddress(x, count & ~3); x < end; x += 32, y += 32) {
    const low = multiplyAdd(factors, v128.load(x), v128.load(y));
    v128.store(y, multiplyAdd(factors, v128.load(x, 16), v128.load(y, 16)), 16);
    v128.store(y, low);
  }
  for (const end = getAddress(x, count & 3); x < end; x += 8, y += 8) {
    v128.store64_lane(y, multiplyAdd(factors, v128.load64_zero(x), v128.load64_zero(y)), 0);
  }
}

/** y += |x| */
export function addMagnitudes(y: usize, x: usize, count: i32): void {
  for (const end = getAddress(x, count & ~1); x < end; x += 16, y += 16)
    v128.store(y, f64x2.add(v128.load(y), f64x2.abs(v128.load(x))));
  if (count & 1) store<f64>(y, load<f64>(y) + abs(load<f64>(x)));
}

/** y = factor·x. `x` and `y` may alias. */
export function scale(y: usize, factor: f64, x: usize, count: i32): void {
  const factors = f64x2.splat(factor);
  for (const end = getAddress(x, count & ~3); x < end; x += 32, y += 32) {
    const low = f64x2.mul(factors, v128.load(x));
    v128.store(y, f64x2.mul(factors, v128.load(x, 16)), 16);
    v128.store(y, low);
  }
  for (const end = getAddress(x, count & 3); x < end; x += 8, y += 8) store<f64>(y, factor * load<f64>(x));
}

/** y = x. Avoids `memory.copy`, whose host call overhead dominates for short vectors. */
export function copy(y: usize, x: usize, count: i32): void {
  scale(y, 1, x, count);
}

export function fill(x: usize, value: f64, count: i32): void {
  const values = f64x2.splat(value);
  for (const end = getAddress(x, count & ~1); x < end; x += 16) v128.store(x, values);
  if (count & 1) store<f64>(x, value);
}

/** Returns the largest magnitude in `x`, which must not contain NaN. */
export function findMaxAbs(x: usize, count: i32): f64 {
  let low = f64x2.splat(0);
  let high = low;
  for (const end = getAddress(x, count & ~3); x < end; x += 32) {
    low = f64x2.pmax(low, f64x2.abs(v128.load(x)));
    high = f64x2.pmax(high, f64x2.abs(v128.load(x, 16)));
  }
  for (let i = 0; i < (count & 3); i++) low = f64x2.pmax(low, f64x2.abs(v128.load64_splat(getAddress(x, i))));
  low = f64x2.pmax(low, high);
  return max(f64x2.extract_lane(low, 0), f64x2.extract_lane(low, 1));
}

/** (x, y) = (cos·x + sin·y, cos·y − sin·x) */
export function rotate(x: usize, y: usize, cos: f64, sin: f64, count: i32): void {
  const c = f64x2.splat(cos);
  const s = f64x2.splat(sin);
  for (const end = getAddress(x, count & ~3); x < end; x += 32, y += 32) {
    const xLow = v128.load(x);
    const xHigh = v128.load(x, 16);
    const yLow = v128.load(y);
    const yHigh = v128.load(y, 16);
    v128.store(x, multiplyAdd(s, yHigh, f64x2.mul(c, xHigh)), 16);
    v128.store(x, multiplyAdd(s, yLow, f64x2.mul(c, xLow)));
    v128.store(y, multiplySubtract(s, xHigh, f64x2.mul(c, yHigh)), 16);
    v128.store(y, multiplySubtract(s, xLow, f64x2.mul(c, yLow)));
  }
  if (count & 2) {
    const xs = v128.load(x);
    const ys = v128.load(y);
    v128.store(x, multiplyAdd(s, ys, f64x2.mul(c, xs)));
    v128.store(y, multiplySubtract(s, xs, f64x2.mul(c, ys)));
    x += 16;
    y += 16;
  }
  if (count & 1) {
    const lastX = load<f64>(x);
    store<f64>(x, cos * lastX + sin * load<f64>(y));
    store<f64>(y, cos * load<f64>(y) - sin * lastX);
  }
}

/** Sorts `indices` by descending `keys[index]`. Insertion sort: stable, and fast on nearly sorted input. */
export function sortIndices(indices: usize, keys: usize, count: i32): void {
  for (let i = 1; i < count; i++) {
    const index = loadI32(indices, i);
    const key = loadF64(keys, index);
    let insertionIndex = i;
    for (; insertionIndex > 0 && loadF64(keys, loadI32(indices, insertionIndex - 1)) < key; insertionIndex--) {
      storeI32(indices, insertionIndex, loadI32(indices, insertionIndex - 1));
    }
    storeI32(indices, insertionIndex, index);
  }
}

export function fillIndices(indices: usize, count: i32): void {
  for (let i = 0; i < count; i++) storeI32(indices, i, i);
}

/**
 * Scales `x` by a power of four so that its largest magnitude is near 2^exponent, and returns the factor. The scaling
 * and the factor's square root are exact. Callers use it to prevent overflow when squaring.
 */
export function scaleToExponent(x: usize, count: i32, exponent: i32): f64 {
  const currentExponent = <i32>(reinterpret<u64>(findMaxAbs(x, count)) >> 52) - 1023;
  const factor = reinterpret<f64>((<u64>((max(-1022, min(exponent - currentExponent, 1022)) & ~1) + 1023)) << 52);
  scale(x, factor, x, count);
  return factor;
}
