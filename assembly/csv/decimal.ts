// Exact conversion between doubles and decimal text. A conversion whose rounding is uncertain reports failure, and the
// host then uses `Number` or `String`.

import { LOWER_E, loadByte, MINUS, PLUS, POINT, ZERO, ZERO_DIGITS } from './ascii';
import { MAX_DECIMAL_EXPONENT } from './constants';

const VELTKAMP_SPLITTER: f64 = 134217729;
/** Distance from a rounding boundary below which a conversion fails. Far exceeds the conversion's rounding error. */
const ROUNDING_MARGIN: f64 = 1e-6;
/** The largest exponent whose power of ten is exactly a double. */
const MAX_EXACT_EXPONENT = 22;
/** Marks a digit sequence with more than 19 significant digits. */
const OVERFLOW: u64 = u64.MAX_VALUE;

/** The address of the entry for 10⁰. */
let powersOfTen: usize = 0;
/** The address after the digits that the last `appendDigits` consumed. */
export let digitsEnd: usize = 0;

/** `table` has each power of ten as two doubles: the nearest double, and its rounding error. */
export function setPowersOfTen(table: usize): void {
  powersOfTen = table + 16 * MAX_DECIMAL_EXPONENT;
}

export function getPowerOfTen(exponent: i32): f64 {
  return load<f64>(powersOfTen + (exponent << 4));
}

/** Returns the exact rounding error of a × b (Dekker's product). */
function computeProductError(a: f64, b: f64): f64 {
  const aHigh = VELTKAMP_SPLITTER * a - (VELTKAMP_SPLITTER * a - a);
  const bHigh = VELTKAMP_SPLITTER * b - (VELTKAMP_SPLITTER * b - b);
  const aLow = a - aHigh;
  const bLow = b - bHigh;
  return aHigh * bHigh - a * b + aHigh * bLow + aLow * bHigh + aLow * bLow;
}

/** Appends the digits at `position` to `prefix`, 8 per step, and sets `digitsEnd`. May return `OVERFLOW`. */
export function appendDigits(prefix: u64, position: usize): u64 {
  let digitCount = 8;
  while (digitCount === 8) {
    let digits = load<u64>(position) ^ ZERO_DIGITS;
    digitCount = <i32>ctz(((digits + 0x7676767676767676) | digits) & 0x8080808080808080) >> 3;
    if (digitCount === 0) break;
    digits <<= 64 - 8 * digitCount;
    digits = ((digits * 2561) >> 8) & 0x00ff00ff00ff00ff;
    digits = ((digits * 6553601) >> 16) & 0x0000ffff0000ffff;
    digits = (digits * 42949672960001) >> 32;
    const power = getPowerOfTen(digitCount);
    if (prefix >= 100_000_000_000 && <f64>prefix * power >= 1e19) prefix = OVERFLOW;
    else prefix = prefix * <u64>(<i64>power) + digits;
    position += digitCount;
  }
  digitsEnd = position;
  return prefix;
}

/** Returns the double nearest to mantissa × 10^exponent, or NaN. */
function scaleMantissa(mantissa: u64, exponent: i32): f64 {
  if (mantissa === OVERFLOW || abs(exponent) > MAX_DECIMAL_EXPONENT) return NaN;
  const high = <f64>mantissa;
  const power = getPowerOfTen(exponent);
  const low = <f64>(<i64>(mantissa - <u64>high));
  const product = high * power;
  const correction =
    computeProductError(high, power) + high * load<f64>(powersOfTen + (exponent << 4), 8) + low * power;
  const value = product + correction;
  // Reject near-ties: increasing the residual by ROUNDING_MARGIN must not change the rounded result.
  return value + (product - value + correction) * (1 + ROUNDING_MARGIN) === value ? value : NaN;
}

/** Returns the value of the floating-point literal in [start, end), or NaN. */
export function parseNumber(start: usize, end: usize, separator: u32): f64 {
  const isNegative = loadByte(start) === MINUS;
  start += <usize>isNegative;
  let mantissa = inline.always(appendDigits(0, start));
  let position = digitsEnd;
  let exponent = 0;
  if (position < end && loadByte(position) === separator) {
    mantissa = inline.always(appendDigits(mantissa, position + 1));
    exponent = <i32>(position + 1 - digitsEnd);
    position = digitsEnd;
    start++;
  }
  if (position === start) return NaN;
  if (position !== end) {
    if ((loadByte(position++) | 32) !== LOWER_E) return NaN;
    const sign = loadByte(position);
    if (sign === MINUS || sign === PLUS) position++;
    const magnitude = appendDigits(0, position);
    if (digitsEnd === position || digitsEnd !== end || magnitude > 999) return NaN;
    exponent += sign === MINUS ? -(<i32>magnitude) : <i32>magnitude;
  }
  // One division of exact operands rounds correctly (Clinger's fast path).
  const value =
    mantissa >> 53 === 0 && <u32>-exponent <= <u32>MAX_EXACT_EXPONENT
      ? <f64>(<i64>mantissa) / getPowerOfTen(-exponent)
      : scaleMantissa(mantissa, exponent);
  // Branchless, because signs are unpredictable.
  return reinterpret<f64>(reinterpret<u64>(value) | ((<u64>isNegative) << 63));
}

function getLaneIndices(): v128 {
  return i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
}

/**
 * A branchless path for the common numbers: an optional minus sign, and at most 15 characters, which are digits
 * and one optional `separator`.
 * Stores the value of the number at `start` in `output` and returns its end, or returns 0.
 */
export function parseShortNumber(start: usize, separator: u32, output: usize): usize {
  const signLength = <usize>(loadByte(start) === MINUS);
  start += signLength;
  const digits = i8x16.sub(v128.load(start), i8x16.splat(<i8>ZERO));
  const nonDigitMask = ~i8x16.bitmask(i8x16.eq(i8x16.min_u(digits, i8x16.splat(9)), digits));
  const integerLength = ctz(nonDigitMask);
  const hasPoint = <i32>(loadByte(start + integerLength) === separator);
  const length = ctz(nonDigitMask & (nonDigitMask - hasPoint));
  if (length > 15 || length === hasPoint) return 0;
  // Right-align the digits without the separator. A negative index selects 0.
  const indices = i8x16.add(getLaneIndices(), i8x16.splat(<i8>(length - 16)));
  const isIntegerDigit = i8x16.gt_s(i8x16.splat(<i8>select(integerLength + 1, -16, hasPoint)), indices);
  const aligned = i8x16.swizzle(digits, i8x16.add(indices, isIntegerDigit));
  const pairs = i16x8.shr_u(i16x8.mul(aligned, i16x8.splat(2561)), 8);
  const quads = i32x4.dot_i16x8_s(pairs, i32x4.splat(0x1_0064));
  const halves = i32x4.dot_i16x8_s(i16x8.narrow_i32x4_u(quads, quads), i32x4.splat(0x1_2710));
  const mantissa = <i64>i32x4.extract_lane(halves, 0) * 100_000_000 + i32x4.extract_lane(halves, 1);
  const magnitude = <f64>mantissa / getPowerOfTen(length - integerLength - hasPoint);
  store<u64>(output, reinterpret<u64>(magnitude) | ((<u64>signLength) << 63));
  return start + length;
}

/** Returns the 8 decimal digits of `value` as one byte each, with the leading digit in the lowest byte. */
function splitDigits(value: u32): u64 {
  const quads = <u64>(value / 10_000) | ((<u64>(value % 10_000)) << 32);
  const hundreds = ((quads * 10486) >> 20) & 0x0000007f0000007f;
  const pairs = hundreds | ((quads - 100 * hundreds) << 16);
  const tens = ((pairs * 103) >> 10) & 0x000f000f000f000f;
  return tens | ((pairs - 10 * tens) << 8);
}

/**
 * Writes the shortest text that round-trips to `value`, as `String` does, but with the sign of −0. Returns the end
 * address, or 0 on failure. May overwrite 32 bytes after the sign and the integer digits.
 */
export function writeShortestDecimal(value: f64, output: usize): usize {
  store<u8>(output, MINUS);
  output += <usize>(reinterpret<u64>(value) >> 63);
  const magnitude = abs(value);
  // Bitwise operators avoid branches on conditions that are unpredictable for real data.
  if (<i32>(magnitude < 10) & <i32>(magnitude === floor(magnitude))) {
    store<u8>(output, ZERO_DIGITS + <i32>magnitude);
    return output + 1;
  }
  if (!(magnitude >= 1e-6 && magnitude < 1e15)) return 0;
  const exponentBits = reinterpret<u64>(magnitude) >> 52;
  // The leading digit has weight 10^exponent. 1233 / 4096 ≈ log₁₀ 2, so the estimate is exact or 1 too high.
  let exponent = (((<i32>exponentBits - 1023) * 1233) >> 12) + 1;
  exponent -= <i32>(magnitude < getPowerOfTen(exponent));

  // Scale to 17 integer digits, and split the result into a multiple of 100 and a small remainder.
  const power = getPowerOfTen(16 - exponent);
  const scaledValue = <i64>(magnitude * power);
  const lastDigits = <i64>(<u64>scaledValue % 100);
  const remainder = <f64>lastDigits + computeProductError(magnitude, power);
  // Any decimal within `halfUlp` round-trips. Select the one with the most trailing zeros.
  const halfUlp = reinterpret<f64>((exponentBits - 53) << 52) * power;
  const nearestHundred = nearest(remainder * 0.01) * 100;
  const nearestTen = nearest(remainder * 0.1) * 10;
  const nearestInteger = nearest(remainder);
  const hundredDistance = abs(nearestHundred - remainder);
  const tenDistance = abs(nearestTen - remainder);
  if (abs(hundredDistance - halfUlp) < ROUNDING_MARGIN || abs(tenDistance - halfUlp) < ROUNDING_MARGIN) return 0;
  const roundedRemainder =
    nearestInteger +
    <f64>(<i32>(tenDistance < halfUlp)) * (nearestTen - nearestInteger) +
    <f64>(<i32>(hundredDistance < halfUlp)) * (nearestHundred - nearestTen);
  const isTie = tenDistance > 5 - ROUNDING_MARGIN || abs(nearestInteger - remainder) > 0.5 - ROUNDING_MARGIN;
  // The spacing of doubles halves below a power of two.
  const isPowerOfTwo = reinterpret<u64>(magnitude) << 12 === 0;
  if (((isTie && hundredDistance >= halfUlp) || isPowerOfTwo) && roundedRemainder !== remainder) return 0;
  const digits = <u64>(scaledValue - lastDigits + <i64>roundedRemainder);
  if (digits < 10_000_000_000_000_000 || digits >= 100_000_000_000_000_000) return 0;
  return writeDigits(digits, exponent, output);
}

/** Writes the 17 `digits`, of which the first has weight 10^exponent, without trailing zeros after the point. */
function writeDigits(digits: u64, exponent: i32, output: usize): usize {
  const upper = <u32>(digits / 100_000_000);
  const middleDigits = inline.always(splitDigits(upper % 100_000_000));
  const lowerDigits = inline.always(splitDigits(<u32>(digits - <u64>upper * 100_000_000)));
  const digitCount = 17 - (<i32>select<u64>(clz(lowerDigits), 64 + clz(middleDigits), lowerDigits !== 0) >> 3);
  store<u64>(output, ZERO_DIGITS);
  const first = output + select(1 - exponent, 0, exponent < 0);
  store<u8>(first, ZERO_DIGITS + upper / 100_000_000);
  const tail = v128.or(i64x2(middleDigits, lowerDigits), i64x2.splat(ZERO_DIGITS));
  v128.store(first, tail, 1);
  const point = output + 1 + max(exponent, 0);
  // Move the fraction digits right by one byte. A swizzle avoids reloading bytes that were just stored.
  const fraction = i8x16.swizzle(tail, i8x16.add(getLaneIndices(), i8x16.splat(<i8>max(exponent, 0))));
  v128.store(select(point, first, exponent >= 0), fraction, 1);
  store<u8>(point, POINT);
  return select<usize>(point, first + digitCount + <usize>(exponent >= 0), digitCount <= exponent + 1);
}
