import { createIndexRange } from '../../vectors.ts';
import type { GeneratedColumn, StageHandler } from './stage-handler.ts';

/** Replaces NaN in column j with `values[j]`, and appends a 0/1 missing indicator for each column in `flagged`. */
export interface ImputationStage {
  kind: 'fill';
  missing: 'mean' | 'median';
  values: Float64Array;
  flagged: number[];
}

export function createMissingIndicator(sourceIndex: number): GeneratedColumn {
  return { sourceIndex, role: 'flag', label: ':missing' };
}

export const imputationHandler: StageHandler<ImputationStage> = {
  getGeneratedColumns: ({ flagged }, width) =>
    flagged.length > 0
      ? [...createIndexRange(width).map((sourceIndex) => ({ sourceIndex })), ...flagged.map(createMissingIndicator)]
      : undefined,

  compileForward: ({ values, flagged }) => [{ kind: 'fill', values, flagged }],

  // The inverse drops the indicators and retains the imputed values.
  compileInverse: ({ flagged }, width) =>
    flagged.length > 0 ? [{ kind: 'subset', columns: [], operations: [], order: createIndexRange(width) }] : [],
};
