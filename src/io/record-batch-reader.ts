/** The interface that every file format implements: a schema and batches of rows, without feature or label roles. */
import type { CategoricalColumn } from '../data/data-frame.ts';
import type { ColumnForm } from '../data/typed-rows.ts';
import type { DateOrder } from '../utils/dates.ts';
import type { MissingCodes } from './missing-codes.ts';
import type { DecimalSeparator } from './number-parsing.ts';
import type { TextColumn } from './text-column.ts';
import type { Batch, ColumnKind, ReadOptions, Table } from './types.ts';
import type { ParserWarning } from './warnings.ts';

export interface InferredColumn {
  name: string;
  named: boolean;
  kind: ColumnKind;
  /** The meaning of a numeric column that is not a continuous value. */
  semanticType?: 'row-counter' | 'date' | 'text';
  /** Whether a text column contains only true and false. */
  isBoolean?: boolean;
  unit?: string;
  /** The decimal separator of this column's numbers. Undefined until one of its cells depends on it. */
  decimal?: DecimalSeparator;
  /** Undefined if the dates are order-independent or their order is ambiguous. */
  dateOrder?: DateOrder;
}

/** A column to read, with its parse options. */
export interface ColumnRequest {
  columnIndex: number;
  schema: ColumnForm;
  missingCodes: MissingCodes;
  /** Whether `schema` comes from a training file, with which this file may conflict. */
  usesTrainingSchema?: boolean;
  /** Whether numbers with and without the unit may be mixed. */
  isUnitOptional?: boolean;
  /** For numbers read as categories: whether 1.1 and 1.10 are the same category. */
  comparesByValue?: boolean;
  /** For numbers read as text: whether decimal commas are converted to points. */
  normalizesDecimal?: boolean;
  /** For text: whether to read 1.0 as 1. pandas writes integer codes as floats in a column with missing values. */
  isCategorical?: boolean;
}

export interface ColumnSelection extends Pick<ReadOptions, 'keepEmptyRows' | 'onProgress'> {
  /** Number and date columns, returned in `x`. */
  numbers: readonly ColumnRequest[];
  /** Category and label columns. Numbers are converted to canonical text. */
  categories: readonly ColumnRequest[];
  /** If set, a reader may call it once per batch to obtain `x.data`. The result is not zero-filled. */
  allocateNumbers?: (length: number) => Float64Array;
  /** Indices of the columns returned as raw text. */
  text: readonly number[];
}

export interface RecordBatch extends Omit<Batch, 'text' | 'labels'> {
  categories: CategoricalColumn[];
  text: TextColumn[];
  /** True if the storage type cannot represent a missing number and no missing-value code applies. */
  isComplete?: boolean;
  /** Set by `FileTable`, not by readers. */
  labels?: CategoricalColumn;
}

export interface RecordBatchReader {
  format: Table['format'];
  columns: InferredColumn[];
  rowCount?: number;
  shape?: Table['shape'];
  warnings: ParserWarning[];
  /** The separator that the numeric features share. May remain undefined until `readBatches` reaches an unambiguous number. */
  readonly decimal?: DecimalSeparator;
  readBatches(selection: ColumnSelection): AsyncIterable<RecordBatch>;
}

/**
 * Targets 4 MB of numbers per batch, with enough rows to amortize O(columnCount²) work per batch. Depends only on
 * the column counts, so sums over batches are bit-identical across file formats.
 */
export function computeBatchRowCount(columnCount: number, textColumnCount = 0): number {
  const countRowsInBytes = (byteCount: number): number => Math.floor(byteCount / (8 * columnCount));
  const maxRowCount = Math.min(8192, Math.floor(2 ** 20 / textColumnCount));
  return Math.max(
    1,
    Math.min(maxRowCount, Math.max(countRowsInBytes(2 ** 22), Math.min(512, countRowsInBytes(2 ** 24)))),
  );
}
