import { fitPrincipalComponents } from '../statistics/whitening/principal-components.ts';
import type { MethodDefinition } from './method.ts';
import { createWhiteningSchema, type WhiteningOptions } from './shared-options.ts';

/** `pca-whiten` of the standardized columns, so that the axes are invariant to column scale. */
export const pcaCor: MethodDefinition<WhiteningOptions> = {
  family: 'basis',
  createSchema: createWhiteningSchema,
  fit: (step, statistics, rows) => fitPrincipalComponents(step, statistics, rows, { whiten: true, standardize: true }),
};
