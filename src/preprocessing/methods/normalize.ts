import type { MethodDefinition } from './method.ts';

/** Divides each row by its Euclidean norm. It has no fitted parameters. */
export const normalize: MethodDefinition = {
  family: 'row',
  fit: () => ({ kind: 'unit-length' }),
};
