import { nonNegativeNumberValidator } from '../../utils/validation.ts';
import type { MethodDefinition } from './method.ts';

export interface ClipOptions {
  /** The distance of each bound from the training range, as a fraction of that range. The default is 0.25. */
  margin?: number;
}

export function computeClipBounds(
  { min, max }: { min: Float64Array; max: Float64Array },
  margin = 0.25,
): { lower: Float64Array; upper: Float64Array } {
  const getDistance = (j: number): number => margin * (max[j] - min[j]);
  return {
    lower: min.map((minimum, j) => Math.max(minimum - getDistance(j), -Number.MAX_VALUE)),
    upper: max.map((maximum, j) => Math.min(maximum + getDistance(j), Number.MAX_VALUE)),
  };
}

/** Limits each column to a margin around its training range. It is the identity on the training rows. */
export const clip: MethodDefinition<ClipOptions> = {
  family: 'scaler',
  createSchema: () => ({ margin: nonNegativeNumberValidator }),
  fit: ({ margin }, statistics) => ({ kind: 'clip', ...computeClipBounds(statistics, margin) }),
};
