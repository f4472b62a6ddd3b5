import { fitPrincipalComponents } from '../statistics/whitening/principal-components.ts';
import type { MethodDefinition } from './method.ts';
import { createWhiteningSchema, type WhiteningOptions } from './shared-options.ts';

/** `zca` of the standardized columns: the whitening with the least squared distance from them. */
export const zcaCor: MethodDefinition<WhiteningOptions> = {
  family: 'basis',
  createSchema: createWhiteningSchema,
  fit: (step, statistics, rows) =>
    fitPrincipalComponents(step, statistics, rows, { whiten: true, standardize: true, rotateBack: true }),
};
