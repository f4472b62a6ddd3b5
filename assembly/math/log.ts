import { getAddress } from './simd';

// Constants are loaded from memory, because V8 would rebuild a literal vector at every use.
const CONSTANTS = memory.data<f64>([1, Math.SQRT1_2, 6755399441055744.0, Math.LN2]);
/** 2/(2i + 3): the coefficients of the series for 2·atanh. */
const SERIES_COEFFICIENTS = memory.data<f64>([
  2.0 / 3,
  2.0 / 5,
  2.0 / 7,
  2.0 / 9,
  2.0 / 11,
  2.0 / 13,
  2.0 / 15,
  2.0 / 17,
  2.0 / 19,
  2.0 / 21,
]);

enum Constant {
  One,
  SqrtHalf,
  /** 1.5·2⁵²: adding an integer to its bit pattern adds the same integer to its value. */
  IntegerBias,
  Ln2,
}

function loadConstant(index: Constant): v128 {
  return v128.load64_splat(getAddress(CONSTANTS, index));
}

/** SERIES_COEFFICIENTS[i] + z·accumulator */
function applyHornerStep(i: i32, z: v128, accumulator: v128): v128 {
  return f64x2.add(v128.load64_splat(getAddress(SERIES_COEFFICIENTS, i)), f64x2.mul(z, accumulator));
}

/**
 * The natural logarithms of two positive normal numbers, within 2 ulps; NaN for NaN and Infinity. It uses no table and
 * no fused multiply-add, so every build gives the same bits.
 */
export function computeLogPair(x: v128): v128 {
  // x = 2ᵏ(1 + f) with 1 + f between √½ and √2, and log(1 + f) = 2·atanh(s) for s = f/(2 + f).
  const one = loadConstant(Constant.One);
  const exponent = i64x2.shr_s(i64x2.sub(x, loadConstant(Constant.SqrtHalf)), 52);
  const k = f64x2.sub(i64x2.add(exponent, loadConstant(Constant.IntegerBias)), loadConstant(Constant.IntegerBias));
  const f = f64x2.sub(i64x2.sub(x, i64x2.shl(exponent, 52)), one);
  const s = f64x2.div(f, f64x2.add(f64x2.add(one, one), f));
  const z = f64x2.mul(s, s);
  let series = v128.load64_splat(getAddress(SERIES_COEFFICIENTS, 9));
  for (let i = 8; i > 0; i -= 3) {
    series = inline.always(applyHornerStep(i, z, series));
    series = inline.always(applyHornerStep(i - 1, z, series));
    series = inline.always(applyHornerStep(i - 2, z, series));
  }
  // 2s = f − s·f, which leaves the exact f as the leading term.
  const logMantissa = f64x2.sub(f, f64x2.mul(s, f64x2.sub(f, f64x2.mul(z, series))));
  return f64x2.add(f64x2.add(f64x2.mul(k, loadConstant(Constant.Ln2)), logMantissa), f64x2.sub(x, x));
}

export function log(x: f64): f64 {
  return f64x2.extract_lane(inline.always(computeLogPair(f64x2.splat(x))), 0);
}
