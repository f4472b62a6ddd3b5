/**
 * Exact conversion of decimal digits to doubles for common magnitudes, without intermediate strings.
 * It is several times faster than `Number`, which remains the fallback when rounding is uncertain.
 */

/** The powers of ten that are exactly representable as doubles. */
export const POWERS_OF_TEN = Float64Array.from({ length: 23 }, (_, k) => Number(`1e${k}`));
const VELTKAMP_SPLITTER = 2 ** 27 + 1;
/** Distance from a rounding boundary below which the fast path is abandoned. Far exceeds that path's rounding error. */
const ROUNDING_MARGIN = 1e-6;

/** Returns the exact rounding error of a × b (Dekker's product). */
function computeProductError(a: number, b: number): number {
  const aHigh = VELTKAMP_SPLITTER * a - (VELTKAMP_SPLITTER * a - a);
  const bHigh = VELTKAMP_SPLITTER * b - (VELTKAMP_SPLITTER * b - b);
  const aLow = a - aHigh;
  const bLow = b - bHigh;
  return aHigh * bHigh - a * b + aHigh * bLow + aLow * bHigh + aLow * bLow;
}

/**
 * Returns the double nearest to (head × 10^tailDigitCount + tail) × 10^exponent, or NaN if correct rounding is not
 * guaranteed. `head` and `tail` are integers below 10¹⁵.
 */
export function convertDecimalToDouble(head: number, tail: number, tailDigitCount: number, exponent: number): number {
  if (exponent < -22 || exponent > 22) return Number.NaN;
  // One operation on exact operands rounds correctly (Clinger's fast path).
  if (tailDigitCount === 0) return exponent < 0 ? head / POWERS_OF_TEN[-exponent] : head * POWERS_OF_TEN[exponent];
  if (exponent > 0 || tailDigitCount > 6) return Number.NaN;
  const high = head * POWERS_OF_TEN[tailDigitCount];
  const low = computeProductError(head, POWERS_OF_TEN[tailDigitCount]) + tail;
  const power = POWERS_OF_TEN[-exponent];
  const quotient = high / power;
  const correction = (high - quotient * power - computeProductError(quotient, power) + low) / power;
  const value = quotient + correction;
  // Reject near-ties: increasing the residual by ROUNDING_MARGIN must not change the rounded result.
  return value + (quotient - value + correction) * (1 + ROUNDING_MARGIN) === value ? value : Number.NaN;
}
