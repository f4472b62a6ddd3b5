import { isWithinRounding } from '../statistics/column-statistics.ts';
import type { MethodDefinition } from './method.ts';
import { createScalerStage } from './scaler.ts';

/** x divided by the maximum absolute value of its column. */
export const maxAbs: MethodDefinition = {
  family: 'scaler',
  fit(step, statistics) {
    const { min, max, propagatedErrorScale } = statistics;
    const magnitudes = min.map((minimum, j) => Math.max(-minimum, max[j]));
    // The magnitude of a centered constant column is only rounding error, which must not be amplified.
    const scale = magnitudes.map((magnitude, j) =>
      isWithinRounding(0, magnitude, propagatedErrorScale[j]) ? 1 : magnitude,
    );
    return createScalerStage(step, statistics, { mean: new Float64Array(min.length), scale, usesDivision: true });
  },
};
