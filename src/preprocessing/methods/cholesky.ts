import { fitCholeskyWhitening } from '../statistics/whitening/cholesky-whitening.ts';
import type { MethodDefinition } from './method.ts';
import { createRegularizationSchema, type RegularizationOptions } from './shared-options.ts';

/** Cholesky whitening: output j depends only on columns 0 to j. */
export const cholesky: MethodDefinition<RegularizationOptions> = {
  family: 'basis',
  createSchema: createRegularizationSchema,
  fit: fitCholeskyWhitening,
};
