// Memory and SIMD primitives for all kernels. The optimizer inlines them.

/** 256 if V8 fuses pairs of 128-bit operations. The host patches it in the binary. Results must not depend on it. */
// biome-ignore lint/style/useConst: the compiler would constant-fold it
export let vectorBits = 128;

/** The address of entry `index` of the float64 array at `base`. */
export function getAddress(base: usize, index: isize): usize {
  return base + ((<usize>index) << 3);
}

/** a·b + c, rounded once in the FMA build and twice otherwise. */
export function multiplyAdd(a: v128, b: v128, c: v128): v128 {
  if (ASC_FEATURE_RELAXED_SIMD) return f64x2.relaxed_madd(a, b, c);
  else return f64x2.add(f64x2.mul(a, b), c);
}

/** c − a·b, rounded as `multiplyAdd` is. */
export function multiplySubtract(a: v128, b: v128, c: v128): v128 {
  if (ASC_FEATURE_RELAXED_SIMD) return f64x2.relaxed_nmadd(a, b, c);
  else return f64x2.sub(c, f64x2.mul(a, b));
}

/** Stores lane 0 of `pair`, and also lane 1 if `hasBothLanes`. Used for rows of odd length. */
export function storePair(target: usize, pair: v128, hasBothLanes: bool): void {
  if (hasBothLanes) v128.store(target, pair);
  else v128.store64_lane(target, pair, 0);
}

export function sumLanes(pair: v128): f64 {
  return f64x2.extract_lane(pair, 0) + f64x2.extract_lane(pair, 1);
}

/** Returns the sum of x[4·index .. 4·index + 4). */
export function sumGroupOfFour(x: usize, index: i32): f64 {
  return sumLanes(f64x2.add(v128.load(getAddress(x, 4 * index)), v128.load(getAddress(x, 4 * index), 16)));
}

export function divideCeil(dividend: i32, divisor: i32): i32 {
  return (dividend + divisor - 1) / divisor;
}

/** 2⁻⁵², the spacing of float64 values at 1. */
export const ULP: f64 = f64.EPSILON;

export function loadF64(x: usize, index: i32): f64 {
  return load<f64>(getAddress(x, index));
}

export function storeF64(x: usize, index: i32, value: f64): void {
  store<f64>(getAddress(x, index), value);
}

/** Entry `index` of an array of 32-bit indices. */
export function loadI32(x: usize, index: i32): i32 {
  return load<i32>(x + ((<usize>index) << 2));
}

export function storeI32(x: usize, index: i32, value: i32): void {
  store<i32>(x + ((<usize>index) << 2), value);
}
