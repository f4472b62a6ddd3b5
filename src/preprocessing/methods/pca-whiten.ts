import { fitPrincipalComponents } from '../statistics/whitening/principal-components.ts';
import type { MethodDefinition } from './method.ts';
import { createWhiteningSchema, type WhiteningOptions } from './shared-options.ts';

/** The principal components, each scaled to variance 1. */
export const pcaWhiten: MethodDefinition<WhiteningOptions> = {
  family: 'basis',
  createSchema: createWhiteningSchema,
  fit: (step, statistics, rows) => fitPrincipalComponents(step, statistics, rows, { whiten: true }),
};
