import type { MethodDefinition } from './method.ts';
import { createScalerStage } from './scaler.ts';

/** (x − minimum)/(maximum − minimum) */
export const minMax: MethodDefinition = {
  family: 'scaler',
  fit(step, statistics) {
    const { min, max, std } = statistics;
    const scale = min.map((minimum, j) => (std[j] ? max[j] - minimum : 1));
    return createScalerStage(step, statistics, { mean: min.slice(), scale, usesDivision: true });
  },
};
