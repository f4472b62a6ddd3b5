/** Typed columns, one row group at a time. Implemented for Parquet and JSON, which store their column names. */
import type { ScanOptions } from '../cell-source.ts';
import type { Table, TableOptions } from '../types.ts';

/** The index of a row that has no value in a vector. */
export const NULL_INDEX = -1;
/** Objects and structs that are nested more deeply are not flattened. */
export const MAX_NESTING_DEPTH = 8;

/**
 * A timestamp is in milliseconds since the Unix epoch. A duration, and a time since midnight, are in seconds.
 * A "string" column is text even if it contains digits, whereas the type of an "untyped" column is inferred as in CSV.
 */
export type StorageType = 'number' | 'timestamp' | 'duration' | 'time' | 'string' | 'untyped';

export interface StoredColumn {
  /** Blank for an unnamed column. */
  name: string;
  type: StorageType;
  /** The number of keys in the path of the column, which `name` joins with dots. */
  depth: number;
  /** Whether the file's metadata declares the column as a data frame index. */
  isIndex?: boolean;
}

export interface NumberValues {
  /** NaN is a missing value. */
  values: Float64Array;
  /** Returns the exact text of `values[index]`. Default: its shortest round-trip text. */
  formatValue?(index: number): string;
  /** For durations and times, returns `values` as counts of the file's own unit. */
  getStoredCounts?(): Float64Array;
}

/** In both vectors, row i has the value `values[indices[i]]`, unless that index is `NULL_INDEX`. */
export interface NumberVector extends NumberValues {
  indices: Int32Array;
}

export interface StringVector {
  indices: Int32Array;
  values: readonly string[];
}

/** One column of a row group. A row that has a value in both vectors is a string. */
export interface ColumnChunk {
  numbers?: NumberVector;
  strings?: StringVector;
}

export interface RowGroup {
  rowCount: number;
  /** Indexed by column. Contains only the requested columns. */
  chunks: ColumnChunk[];
}

export interface ColumnSource {
  format: Table['format'];
  storedColumns: StoredColumn[];
  rowCount: number;
  readRowGroups(columnIndices: readonly number[], options: Pick<ScanOptions, 'isPeek'>): AsyncIterable<RowGroup>;
}

/** Returns the names of the lists and objects that remain one column of JSON text. */
export function getUnflattenedNames({ ignore = [], text = [], forms = [] }: TableOptions): ReadonlySet<unknown> {
  return new Set([...ignore, ...text, ...forms.filter(({ literal }) => literal).map(({ name }) => name)]);
}
