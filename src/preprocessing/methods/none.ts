import type { MethodDefinition } from './method.ts';
import { createScalerStage } from './scaler.ts';

/** The identity transform. */
export const none: MethodDefinition = {
  family: 'scaler',
  fit: (step, statistics) => createScalerStage(step, statistics, { mean: new Float64Array(statistics.mean.length) }),
};
