/** The columnar table format that file readers produce and `fit` consumes. */
import type { Matrix } from '../linalg/matrix.ts';

export type ValueKind = 'number' | 'date' | 'text' | 'boolean';

/** The schema of one column. A `Preprocessor` saves it, so that later files are parsed with the same options. */
export interface ColumnForm {
  name: string;
  kind: ValueKind;
  /** The unit affix of the numbers, such as "kg" or "%". Empty if they have none; unset if not read from a file. */
  unit?: string;
  /** Strings that denote a missing value, in addition to the defaults. */
  missingCodes?: string[];
  /** Whether only an empty cell is missing, so that strings such as NA and null are values. */
  literal?: boolean;
  decimal?: '.' | ',';
  dateOrder?: 'ymd' | 'dmy' | 'mdy';
}

export interface TypedRows {
  columns: readonly ColumnForm[];
  /** The numeric and date columns, in order. Dates are milliseconds since the Unix epoch. Missing values are NaN. */
  x: Matrix;
  /** The text and boolean columns, in order. Booleans are "true" or "false". Missing values are null. */
  text: readonly (readonly (string | null)[])[];
}

export function isTypedRows(data: unknown): data is TypedRows {
  const { columns, x, text } = (data ?? {}) as TypedRows;
  return Array.isArray(columns) && Array.isArray(text) && x !== undefined;
}

/** Whether the column is stored in `TypedRows.text` rather than `TypedRows.x`. */
export function isCategorical({ kind }: ColumnForm): boolean {
  return kind === 'text' || kind === 'boolean';
}
