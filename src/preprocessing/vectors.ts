/** Scalar and vector utilities for per-column values. */

/** The spacing of float64 values at 1. */
export const ULP = Number.EPSILON;

export function getMaxValue(values: ArrayLike<number>): number {
  let maxValue = 0;
  for (let i = 0; i < values.length; i++) maxValue = Math.max(maxValue, values[i]);
  return maxValue;
}

/** √(Σx²) of non-negative `values`, without overflow. `Math.hypot` is not bit-identical across JavaScript engines. */
export function norm(values: Float64Array): number {
  const maxValue = getMaxValue(values);
  return maxValue && maxValue * Math.sqrt(values.reduce((sum, value) => sum + square(value / maxValue), 0));
}

/** Like `norm`, for two values of any sign. */
export function hypot(a: number, b: number): number {
  const maxValue = Math.max(Math.abs(a), Math.abs(b));
  return maxValue && maxValue * Math.sqrt(square(a / maxValue) + square(b / maxValue));
}

export function square(value: number): number {
  return value * value;
}

export function createFilledArray(length: number, value: number): Float64Array {
  return new Float64Array(length).fill(value);
}

/** Equivalent to `Float64Array.from({ length }, (_, i) => getValue(i))`, which is many times slower. */
export function generateArray(length: number, getValue: (index: number) => number): Float64Array {
  const values = new Float64Array(length);
  for (let i = 0; i < length; i++) values[i] = getValue(i);
  return values;
}

export function findIndices(length: number, predicate: (index: number) => boolean): number[] {
  const indices: number[] = [];
  for (let i = 0; i < length; i++) if (predicate(i)) indices.push(i);
  return indices;
}

export function createIndexRange(length: number): number[] {
  return findIndices(length, () => true);
}
