// exp, expm1, tanh and the logistic function on two SIMD lanes. All propagate NaN.
//
// Range reduction writes eˣ as 2ᵏ·e²ʰ with |h| ≤ ¼·ln 2. Lambert's continued fraction, truncated at an error below
// 1e-18, gives tanh h = odd/even. Then e²ʰ = (even + odd)/(even − odd), so each function needs one division.

import { getAddress, multiplyAdd, multiplySubtract } from './simd';

// Constants are loaded from memory, because V8 would rebuild a literal vector at every use.
const CONSTANTS = memory.data<f64>([
  1,
  2 / Math.LN2,
  6755399441056767.0, // 1.5·2⁵² + 1023: adding it rounds to an integer and leaves a biased exponent in the low bits
  0.3465735901845619, // ½·ln 2 to 32 bits, so that its product with k is exact
  9.541074646352939e-11, // the low-order part of ½·ln 2
  4.0 / 33,
  1.0 / 495,
  5.0 / 11,
  2.0 / 99,
  1.0 / 10395,
  0.5,
  -354.5, // gives k = −1023, for which 2ᵏ is encoded as 0
  354.5,
  20, // tanh rounds to 1 at and above this input
  -0.0,
]);

enum Constant {
  One,
  TwoOverLn2,
  RoundingBias,
  HalfLn2High,
  HalfLn2Low,
  Odd1,
  Odd2,
  Even1,
  Even2,
  Even3,
  Half,
  MinHalfInput,
  MaxHalfInput,
  TanhSaturation,
  SignBit,
}

function loadConstant(index: Constant): v128 {
  return v128.load64_splat(getAddress(CONSTANTS, index));
}

enum ExpFunction {
  Exp,
  ExpMinusOne,
  Logistic,
  Tanh,
}

/**
 * With E = exp(2·halfInput), returns E, E − 1, 1/(1 + E) or (E − 1)/(E + 1). Inlining eliminates the branches on
 * `kind`.
 */
function evaluateExpFunction(halfInput: v128, kind: ExpFunction): v128 {
  const one = loadConstant(Constant.One);
  const rounded = multiplyAdd(halfInput, loadConstant(Constant.TwoOverLn2), loadConstant(Constant.RoundingBias));
  const k = f64x2.sub(rounded, loadConstant(Constant.RoundingBias));
  const powerOfTwo = i64x2.shl(rounded, 52);
  const h = multiplySubtract(
    k,
    loadConstant(Constant.HalfLn2Low),
    multiplySubtract(k, loadConstant(Constant.HalfLn2High), halfInput),
  );
  const z = f64x2.mul(h, h);
  const odd = multiplyAdd(f64x2.mul(h, z), multiplyAdd(z, loadConstant(Constant.Odd2), loadConstant(Constant.Odd1)), h);
  const evenTail = multiplyAdd(z, loadConstant(Constant.Even3), loadConstant(Constant.Even2));
  const even = multiplyAdd(f64x2.mul(z, z), evenTail, multiplyAdd(z, loadConstant(Constant.Even1), one));
  if (kind === ExpFunction.Tanh || kind === ExpFunction.ExpMinusOne) {
    // This form avoids cancellation near 0, where `scaleCorrection` is 0, and keeps tanh at most 1.
    const scaleCorrection = f64x2.mul(f64x2.sub(powerOfTwo, one), f64x2.add(even, odd));
    const divisor =
      kind === ExpFunction.Tanh ? f64x2.add(scaleCorrection, f64x2.add(even, even)) : f64x2.sub(even, odd);
    return f64x2.div(f64x2.add(scaleCorrection, f64x2.add(odd, odd)), divisor);
  }
  const denominator = f64x2.sub(even, odd);
  if (kind === ExpFunction.Logistic)
    return f64x2.div(denominator, multiplyAdd(powerOfTwo, f64x2.add(even, odd), denominator));
  return multiplyAdd(powerOfTwo, f64x2.div(f64x2.add(odd, odd), denominator), powerOfTwo);
}

function computeClampedHalf(x: v128): v128 {
  const halfInput = f64x2.mul(x, loadConstant(Constant.Half));
  return f64x2.pmin(f64x2.pmax(halfInput, loadConstant(Constant.MinHalfInput)), loadConstant(Constant.MaxHalfInput));
}

/** eˣ for x ≤ 709, within 2 ulps. Subnormal results may be flushed to 0. */
export function exp(x: v128): v128 {
  return inline.always(evaluateExpFunction(inline.always(computeClampedHalf(x)), ExpFunction.Exp));
}

/** eˣ − 1 for x up to 709, within 4 ulps. */
export function expm1(x: v128): v128 {
  return inline.always(evaluateExpFunction(inline.always(computeClampedHalf(x)), ExpFunction.ExpMinusOne));
}

/** 1/(1 + e⁻ˣ), within 4 ulps. For x < −709 it saturates at about 1e-308. */
export function sigmoid(x: v128): v128 {
  return inline.always(evaluateExpFunction(inline.always(computeClampedHalf(f64x2.neg(x))), ExpFunction.Logistic));
}

/** tanh x, within 4 ulps. */
export function tanh(x: v128): v128 {
  const sign = v128.and(x, loadConstant(Constant.SignBit));
  const magnitude = f64x2.pmin(v128.xor(x, sign), loadConstant(Constant.TanhSaturation));
  return v128.or(inline.always(evaluateExpFunction(magnitude, ExpFunction.Tanh)), sign);
}
