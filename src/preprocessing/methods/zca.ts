import { fitPrincipalComponents } from '../statistics/whitening/principal-components.ts';
import type { MethodDefinition } from './method.ts';
import { createWhiteningSchema, type WhiteningOptions } from './shared-options.ts';

/** Whitens, then rotates back to the input axes: the whitening with the least squared distance from the input. */
export const zca: MethodDefinition<WhiteningOptions> = {
  family: 'basis',
  createSchema: createWhiteningSchema,
  fit: (step, statistics, rows) => fitPrincipalComponents(step, statistics, rows, { whiten: true, rotateBack: true }),
};
