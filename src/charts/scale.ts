/** Scales that map data values to pixel coordinates. */
import { nice } from 'd3-array';

/** The range of data values that an axis covers. */
export interface Domain {
  low: number;
  high: number;
  log?: boolean;
}

/** Maps a data value to a pixel coordinate. */
export type Scale = (value: number) => number;

/** Base-10 exponent limit; much beyond it, tick steps overflow or underflow float64. */
const MAX_EXPONENT = 300;

/** Values outside the domain are clamped. If `low` equals `high`, every value maps to the midpoint of the range. */
export function createScale({ low, high, log }: Domain, rangeStart: number, rangeEnd: number): Scale {
  const transform = log ? Math.log : Number;
  const [start, length] = [transform(low), transform(high) - transform(low)];
  return (value) => {
    const fraction = length ? (transform(Math.min(high, Math.max(low, value))) - start) / length : 0.5;
    return rangeStart * (1 - fraction) + rangeEnd * fraction;
  };
}

/** Returns the minimum and maximum of the finite `values`, clamped to ±`limit`. */
function computeExtent(values: readonly number[], limit: number): [number, number] | undefined {
  const clampedValues = values.filter(Number.isFinite).map((value) => Math.max(-limit, Math.min(value, limit)));
  const sortedValues = Float64Array.from(clampedValues).sort();
  return sortedValues.length > 0 ? [sortedValues[0], sortedValues[sortedValues.length - 1]] : undefined;
}

/** Returns a domain that covers the finite `values` and whose bounds are round numbers. */
export function computeNiceDomain(values: readonly number[], tickCount: number): Domain {
  const [min, max] = computeExtent(values, 10 ** MAX_EXPONENT) ?? [0, 1];
  if (max - min < 10 ** -MAX_EXPONENT) return { low: min, high: min };
  // A domain that crosses zero needs at least 2 tick intervals to have round bounds.
  const [low, high] = nice(min, max, Math.max(2, tickCount));
  return { low, high };
}

/** Returns a logarithmic domain that covers the positive `values`, with powers of ten as bounds and as at most 6 ticks. */
export function computeLogDomain(values: readonly number[]): [Domain, ticks: number[]] {
  const [low, high] = computeExtent(values.map(Math.log10), MAX_EXPONENT) ?? [0, 0];
  const padding = Math.floor(low) === Math.ceil(high) ? 1 : 0;
  const [minExponent, maxExponent] = [Math.floor(low) - padding, Math.ceil(high) + padding];
  const toPowerOfTen = (exponent: number): number => Number(`1e${exponent}`);
  const stride = Math.ceil((maxExponent - minExponent) / 5);
  const ticks = Array.from({ length: Math.floor((maxExponent - minExponent) / stride) + 1 }, (_, i) =>
    toPowerOfTen(maxExponent - i * stride),
  );
  return [{ low: toPowerOfTen(minExponent), high: toPowerOfTen(maxExponent), log: true }, ticks];
}
