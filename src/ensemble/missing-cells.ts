import { locateColumns } from '../data/column-selection.ts';
import { type DataFrame, MISSING_CODE } from '../data/data-frame.ts';
import { type ColumnForm, isCategorical } from '../data/typed-rows.ts';
import type { Preprocessor } from '../preprocessing/index.ts';

export interface MissingCount {
  column: string;
  count: number;
}

/** Returns the input columns that had missing values in training: those with a missing indicator, and blank ones. */
export function findImputedColumns(preprocessor: Preprocessor): Set<string> {
  const { columns = [], outputOrigins } = preprocessor;
  const encoders = preprocessor.getTransform().stages.find((stage) => stage.kind === 'encoding')?.encoders ?? [];
  return new Set([
    ...outputOrigins.flatMap(({ input, role }) => (role === 'flag' ? columns[input] : [])),
    ...encoders.flatMap(({ kind }, j) => (kind === 'blank' ? columns[j] : [])),
  ]);
}

/** Counts the missing values of `frame` in each of the columns `forms`. */
export function countMissingCells(frame: DataFrame, forms: readonly ColumnForm[]): MissingCount[] {
  const { rowCount, categoricals, numbers } = frame;
  const { cols, data } = numbers;
  const numericCounts = new Int32Array(cols);
  for (let offset = 0; offset < data.length; offset += cols)
    for (let j = 0; j < cols; j++) if (Number.isNaN(data[offset + j])) numericCounts[j]++;
  const countMissingCodes = (codes: Int32Array): number => {
    let count = 0;
    for (let i = 0; i < rowCount; i++) if (codes[i] === MISSING_CODE) count++;
    return count;
  };
  return locateColumns(frame.schema, undefined, forms).map(({ form, storageIndex }) => ({
    column: form.name,
    count: isCategorical(form) ? countMissingCodes(categoricals[storageIndex].codes) : numericCounts[storageIndex],
  }));
}
