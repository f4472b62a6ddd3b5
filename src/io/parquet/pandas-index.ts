/** The index of a pandas data frame, which the file's metadata describes. */
import type { FileMetaData } from 'hyparquet';
import type { ColumnChunk } from '../columnar/column-source.ts';
import type { RowGroupLocation } from './fields.ts';

/** An index of evenly spaced integers, for which pandas writes no column. */
interface RangeIndex {
  name: string;
  start: number;
  stop: number;
  step: number;
}

/** Returns each level of the index: a column name, or a range. */
export function readPandasIndex({ key_value_metadata }: FileMetaData): unknown[] {
  const json = key_value_metadata?.find(({ key }) => key === 'pandas')?.value ?? '{}';
  try {
    return [...JSON.parse(json).index_columns];
  } catch {
    // The metadata is optional, and the columns are readable without it.
    return [];
  }
}

/** An unnamed range only counts the rows. One of another length is stale metadata, copied by a tool that filtered them. */
export function findNamedRange(indexColumns: readonly unknown[], rowCount: number): RangeIndex | undefined {
  const { name, start, stop, step } = (indexColumns[0] ?? {}) as RangeIndex;
  const isValid = [start, stop, step].every(Number.isSafeInteger) && Math.ceil((stop - start) / step) === rowCount;
  return isValid && name && typeof name === 'string' ? { name, start, stop, step } : undefined;
}

export function createRangeChunk({ start, step }: RangeIndex, { firstRow, rowCount }: RowGroupLocation): ColumnChunk {
  const indices = new Int32Array(rowCount).map((_, i) => i);
  return { numbers: { indices, values: new Float64Array(rowCount).map((_, i) => start + (firstRow + i) * step) } };
}
