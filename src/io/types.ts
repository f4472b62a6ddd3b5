import type { ColumnForm, TypedRows } from '../data/typed-rows.ts';
import type { Matrix } from '../linalg/matrix.ts';
import type { DateOrder } from '../utils/dates.ts';
import type { ParserWarning } from './warnings.ts';

/** A byte source that can be read repeatedly, such as a `Blob` or a `File`. */
export interface StreamSource {
  readonly name?: string;
  readonly size?: number;
  stream(): ReadableStream<Uint8Array>;
  /** Enables reading a large Fortran-order NPY file in blocks instead of loading it entirely. */
  slice?(start: number, end: number): { arrayBuffer(): Promise<ArrayBuffer> };
}

/** The contents of a file, optionally gzipped. A table opened from a `ReadableStream` can be read only once. */
export type Source = StreamSource | Uint8Array | ArrayBuffer | ReadableStream<Uint8Array>;

/** A column name (ignoring case and spacing) or a 1-based column position. */
export type ColumnKey = string | number;

/** Missing-value codes by column name or position. */
export type ColumnMissingCodes = Readonly<Record<string, readonly string[]>>;

export interface TableOptions {
  /** The file name used in messages. Default: the `name` of the source. */
  name?: string;
  /** The label column: in `labels` if that is set, and otherwise in this file. */
  label?: ColumnKey;
  /** A separate file with one label per row. */
  labels?: Source;
  /** Columns to exclude from the features. */
  ignore?: readonly ColumnKey[];
  /** Columns to use as features even if they are empty or resemble a row index, dates or identifiers. */
  keep?: readonly ColumnKey[];
  /** Columns to read as literal text: 1.10 differs from 1.1, and NA is not missing. */
  text?: readonly ColumnKey[];
  /**
   * Missing-value codes such as "-" or "-999", in addition to blank, NA and NaN. A string applies to every column except
   * a label of classes. An object gives the codes of single columns.
   */
  na?: ColumnMissingCodes | readonly (string | ColumnMissingCodes)[];
  /** A `TextDecoder` encoding label. Default: UTF-8. */
  encoding?: string;
  /** Number of leading lines to skip. */
  skip?: number;
  /** `delimiter`, `decimal` and `header` are inferred from the file by default. */
  delimiter?: string;
  decimal?: '.' | ',';
  header?: boolean;
  /** The field order of ambiguous dates such as 01/02/2024. */
  dateOrder?: DateOrder;
  /** The worksheet name or 1-based position. Default: the first worksheet. */
  sheet?: string;
  /** 1-based numbers of the lines to skip, such as a row of units. */
  skipLines?: readonly number[];
  /** Whether to pad short rows with trailing blank cells. By default, a short row is an error. */
  padRows?: boolean;
  /** How to handle rows of totals, averages or other statistics. By default, such a row is an error. */
  summaryRows?: 'drop' | 'keep';
  /** Columns in which unitless numbers use the same scale as numbers with a unit, here or in training (0.5 for 50%). */
  sameUnit?: readonly ColumnKey[];
  /** The column schemas that a model used in training. */
  forms?: readonly ColumnForm[];
}

export type ColumnKind = 'number' | 'text' | 'date' | 'empty';

/** The reason that a column is not a feature. */
export type ExclusionReason = 'label' | 'ignored' | 'row-counter' | 'text' | 'date' | 'empty';

export interface Column {
  /** Trimmed and unique within the table. Unnamed columns get positional names: "column 1", "column 2", …. */
  name: string;
  /** Whether `name` comes from the file. */
  named: boolean;
  kind: ColumnKind;
  role: 'feature' | ExclusionReason;
}

export interface LeftOut {
  name: string;
  reason: ExclusionReason;
}

export interface ReadOptions {
  /** The columns of `x`, in order. Default: the table's features. Pass another table's features to align two files. */
  features?: readonly string[];
  /** Columns to return as text in addition. May include features. */
  text?: readonly string[];
  /** Whether to preserve empty rows inside the table. By default, they are skipped. */
  keepEmptyRows?: boolean;
  /** Receives the fraction of the file read, from 0 to 1, if the size of the source is known. */
  onProgress?: (fraction: number) => void;
  signal?: AbortSignal;
}

export interface Batch {
  /** Missing cells are NaN. All other elements are finite. */
  x: Matrix;
  /** 0-based index in the table of the first row of this batch. */
  firstRow: number;
  /** The 1-based line number on which each row starts. Undefined for binary formats. */
  lines?: number[];
  /** Trimmed cells of each column in the `text` option. `textValue` detects missing cells. */
  text: string[][];
  /** Trimmed labels, with numbers in canonical form ("1,0" and "1.0" become "1") and null for missing values. */
  labels?: (string | null)[];
  /** With `keepEmptyRows`, the indices of the empty rows, if there are any. */
  empty?: number[];
}

export interface TypedOptions extends Omit<ReadOptions, 'features'> {
  /** The columns to read, as names or as the schemas saved with a model. Default: the table's features. */
  columns?: readonly (string | ColumnForm)[];
}

export interface TypedBatch extends Omit<Batch, 'x'> {
  rows: TypedRows;
}

export interface LoadedRows extends Pick<LoadedTable, 'text' | 'labels'> {
  rows: TypedRows;
}

/** The first rows of a file, as raw text. */
export interface Preview {
  rows: { line: number; cells: string[] }[];
  /** The worksheet names of a workbook. */
  sheets?: string[];
}

export interface PreviewOptions extends Pick<TableOptions, 'encoding' | 'delimiter' | 'sheet'> {
  /** Maximum number of rows to return. Default: 12. */
  rows?: number;
}

/** An open file. Its columns are inferred from the first rows; the remaining rows are read on demand. */
export interface Table {
  readonly name: string;
  readonly format: 'csv' | 'npy' | 'idx' | 'xlsx' | 'parquet' | 'json';
  /** Every column of the file, in order. */
  readonly columns: readonly Column[];
  /** The names of the columns whose role is 'feature'. */
  readonly features: readonly string[];
  /** All non-feature columns, including the label. */
  readonly leftOut: readonly LeftOut[];
  /** The name of the label column or of the labels file, if there is one. */
  readonly label?: string;
  /** The number of rows, where the format states it or the file is small. */
  readonly rows?: number;
  /** For NPY and IDX: the shape of the array. Its trailing axes are flattened into the columns. */
  readonly shape?: readonly number[];
  /** Parser warnings in English, such as a skipped title, a missing header or decimal commas. */
  readonly notes: readonly string[];
  /** The warnings in `notes` as structured data, for localization. */
  readonly remarks?: readonly ParserWarning[];
  /** Resolves a column name or position. Throws an error that lists the columns if there is no match. */
  column(name: ColumnKey): Column;
  /** Reads all rows in batches of a few megabytes. Each call starts a new pass, and the caller owns the batches. */
  batches(options?: ReadOptions): AsyncIterable<Batch>;
}

/** Labels are numeric if every non-missing label is a number. A missing label is NaN or null. */
export type Labels =
  { name: string; kind: 'number'; values: Float64Array } | { name: string; kind: 'text'; values: (string | null)[] };

/** All rows of a table, in memory. Structured-cloneable, so it can be posted to a worker. */
export interface LoadedTable {
  x: Matrix;
  /** The names of the columns of `x`. */
  features: string[];
  /** The trimmed cells of each column in the `text` option, with null for missing values. */
  text: (string | null)[][];
  labels?: Labels;
}
