import type { MethodDefinition } from './method.ts';

/** Global contrast normalization: (row − its mean)/its standard deviation. It has no fitted parameters. */
export const rowStandardize: MethodDefinition = {
  family: 'row',
  fit: () => ({ kind: 'row-standardize' }),
};
