/** Converts and copies a caller's input in slices, so that no task of the event loop is long. */
import { assertTypedRowsShape } from '../../data/column-selection.ts';
import {
  type DataFrame,
  DictionaryBuilder,
  encodeCategorical,
  isDataFrame,
  MISSING_CODE,
} from '../../data/data-frame.ts';
import { createError } from '../../data/errors.ts';
import { RecordSchemaBuilder } from '../../data/record-schema.ts';
import { convertRecords, isRecords, type Records } from '../../data/records.ts';
import { type ColumnForm, isCategorical, isTypedRows, type TypedRows } from '../../data/typed-rows.ts';
import { createZeroMatrix, type Matrix } from '../../linalg/matrix.ts';
import { type MatrixLike, RowSource } from '../../linalg/row-source.ts';
import { createYieldThrottle, yieldToEventLoop } from '../../utils/event-loop.ts';
import { SpheringError } from '../../utils/sphering-error.ts';
import type { InputOptions, PreprocessorInput } from '../input/input-rows.ts';

/** The cells per slice. The slowest cell, a date string, takes about a microsecond. */
const SLICE_CELL_COUNT = 2 ** 12;
/** The time to convert one cell of a record, in floating-point operations. */
const RECORD_CELL_FLOPS = 1000;

export interface SliceOptions {
  signal: AbortSignal;
  onProgress?: (fraction: number) => void;
}

export interface InputSize {
  rowCount: number;
  width: number;
  /** The cost of `convertTable`. */
  conversionFlops: number;
}

/** Estimates the size of `x` without reading its rows. An invalid `x` has the size 0. */
export function estimateInputSize(x: PreprocessorInput): InputSize {
  const createSize = (rowCount: unknown, width: unknown, cellFlops = 0): InputSize => {
    const size = { rowCount: Number(rowCount) || 0, width: Number(width) || 0 };
    return { ...size, conversionFlops: size.rowCount * size.width * cellFlops };
  };
  if (isRecords(x)) return createSize(x.length, Object.keys(x[0]).length, RECORD_CELL_FLOPS);
  if (isDataFrame(x)) return createSize(x.rowCount, x.schema.length);
  if (isTypedRows(x)) return createSize(x.x?.rows, x.columns.length);
  return Array.isArray(x) ? createSize(x.length, x[0]?.length) : createSize((x as Matrix)?.rows, (x as Matrix)?.cols);
}

async function forEachSlice(
  rowCount: number,
  width: number,
  { signal, onProgress }: SliceOptions,
  visitSlice: (startRow: number, endRow: number) => void,
): Promise<void> {
  const yieldIfDue = createYieldThrottle(signal);
  const sliceRowCount = Math.ceil(SLICE_CELL_COUNT / Math.max(width, 1));
  for (let startRow = 0; startRow < rowCount; startRow += sliceRowCount) {
    visitSlice(startRow, Math.min(startRow + sliceRowCount, rowCount));
    onProgress?.(startRow / rowCount);
    await yieldIfDue();
  }
}

/** Like `forEachSlice`. The row index in an error of `visitRecords` is made relative to `records`. */
function forEachRecordSlice(
  records: Records,
  options: SliceOptions,
  visitRecords: (slice: Records, startRow: number) => void,
): Promise<void> {
  return forEachSlice(records.length, estimateInputSize(records).width, options, (startRow, endRow) => {
    try {
      visitRecords(records.slice(startRow, endRow), startRow);
    } catch (error) {
      const { id, values } = (error instanceof SpheringError && error.problem) || {};
      if (!values || !('row' in values)) throw error;
      throw createError(id as 'rowNotRecord', { ...values, row: startRow + (values.row as number) } as never);
    }
  });
}

/** Concatenates the categorical columns of consecutive slices. */
class CategoricalCollector {
  private readonly columns: { codes: Int32Array; dictionary: DictionaryBuilder }[];

  constructor(schema: readonly ColumnForm[], rowCount: number) {
    this.columns = schema
      .filter(isCategorical)
      .map(() => ({ codes: new Int32Array(rowCount), dictionary: new DictionaryBuilder() }));
  }

  addSlice(categoricals: DataFrame['categoricals'], startRow: number): void {
    for (const [j, slice] of categoricals.entries()) {
      const { codes, dictionary } = this.columns[j];
      const codeMap = slice.categories.map((category) => dictionary.getCode(category));
      for (let i = 0; i < slice.codes.length; i++) codes[startRow + i] = codeMap[slice.codes[i]] ?? MISSING_CODE;
    }
  }

  get categoricals(): DataFrame['categoricals'] {
    return this.columns.map(({ codes, dictionary: { categories } }) => ({ codes, categories }));
  }
}

async function convertRecordsInSlices(
  records: Records,
  { forms, columnNames, textNames }: InputOptions,
  { signal, onProgress }: SliceOptions,
): Promise<DataFrame> {
  const schemaBuilder = new RecordSchemaBuilder(columnNames, textNames);
  const schemaShare = forms ? 0 : 0.4;
  if (!forms) {
    const options = { signal, onProgress: (fraction: number) => onProgress?.(schemaShare * fraction) };
    await forEachRecordSlice(records, options, (slice) => schemaBuilder.addRecords(slice));
  }
  const schema = forms ?? schemaBuilder.forms;
  const numbers = createZeroMatrix(records.length, schema.filter((form) => !isCategorical(form)).length);
  const collector = new CategoricalCollector(schema, records.length);
  const options = {
    signal,
    onProgress: (fraction: number) => onProgress?.(schemaShare + (1 - schemaShare) * fraction),
  };
  await forEachRecordSlice(records, options, (slice, startRow) => {
    const frame = convertRecords(slice, schema);
    numbers.data.set(frame.numbers.data, startRow * numbers.cols);
    collector.addSlice(frame.categoricals, startRow);
  });
  return { schema, rowCount: records.length, numbers, categoricals: collector.categoricals };
}

async function convertTypedRowsInSlices(
  table: TypedRows,
  { caller, name }: InputOptions,
  options: SliceOptions,
): Promise<DataFrame> {
  const { columns: schema, x, text } = table;
  const source = new RowSource(x, caller, name);
  assertTypedRowsShape(table, source);
  const collector = new CategoricalCollector(schema, source.rows);
  await forEachSlice(source.rows, text.length, options, (startRow, endRow) =>
    collector.addSlice(
      text.map((cells) => encodeCategorical(cells.slice(startRow, endRow))),
      startRow,
    ),
  );
  return { schema, rowCount: source.rows, numbers: x, categoricals: collector.categoricals };
}

/** Converts records and `TypedRows` to a `DataFrame`, which `InputRows` reads without a scan. Returns any other `x`. */
export async function convertTable(
  x: PreprocessorInput,
  inputOptions: InputOptions,
  options: SliceOptions,
): Promise<MatrixLike | DataFrame> {
  if (isRecords(x)) return convertRecordsInSlices(x, inputOptions, options);
  return isTypedRows(x) ? convertTypedRowsInSlices(x, inputOptions, options) : (x as MatrixLike | DataFrame);
}

/** Returns the constructor of the typed array that stores every entry of `x`, or that of float64. */
function getStorageType(x: MatrixLike): Float64ArrayConstructor {
  const arrays = (Array.isArray(x) ? x : [(x as Matrix).data]) as Float64Array[];
  const [first] = arrays;
  if (!ArrayBuffer.isView(first) || typeof first[0] !== 'number') return Float64Array;
  const isUniform = arrays.every((array) => array.constructor === first.constructor);
  // The tag names the built-in type, also for a subclass or an array from another realm.
  return isUniform ? globalThis[first[Symbol.toStringTag]] : Float64Array;
}

/** Copies `x`, which `source` wraps, to a flat matrix that may be transferred. With `rows`, other rows are not read, and are left as zeros. */
export async function copyMatrix(
  x: MatrixLike,
  source: RowSource,
  rows: ArrayLike<number> | undefined,
  options: SliceOptions,
): Promise<Matrix> {
  await yieldToEventLoop();
  const { cols } = source;
  const data = new (getStorageType(x))(source.rows * cols);
  await forEachSlice(rows?.length ?? source.rows, cols, options, (start, end) => {
    if (!rows) source.copyRows(start, end - start, data.subarray(start * cols));
    else for (let i = start; i < end; i++) source.copyRows(rows[i], 1, data.subarray(rows[i] * cols));
  });
  return { rows: source.rows, cols, data };
}
