import { type CategoricalColumn, decodeCategorical } from '../../../data/data-frame.ts';
import { MAX_NUMBER_BYTES } from '../../../generated/constants.ts';
import { createZeroMatrix, type Matrix, type MatrixLike, matrix } from '../../../linalg/matrix.ts';
import type { Pointer } from '../../../runtime/workspace.ts';
import {
  createArrayValidator,
  createEnumValidator,
  createIntegerValidator,
  type OptionSchema,
  stringValidator,
  validateOptions,
} from '../../../utils/validation.ts';
import { ByteBuffer } from '../../bytes/byte-buffer.ts';
import { createError } from '../../errors.ts';
import { encodeTextColumns, type TextColumn, type Utf8Column } from '../../text-column.ts';
import { allocateBytes, copyInBytes, runCsvKernels } from '../kernels.ts';

/** An output column: a column index into the matrix, or one string per row. */
export type CsvColumn = number | readonly string[];

export interface CsvOptions {
  /** One name per output column. Omit it to write no header, as for every batch after the first. */
  header?: readonly string[];
  /** The output columns, in order. Default: all columns of the matrix. */
  columns?: readonly CsvColumn[];
  delimiter?: ',' | '\t';
  /** Indices of the rows to write as blank. */
  emptyRows?: readonly number[];
}

export interface FormatOptions extends Omit<CsvOptions, 'columns'> {
  /** In addition, passthrough cells, or categories, of which a missing one is written blank. */
  columns: readonly (CsvColumn | TextColumn | CategoricalColumn)[];
}

const CSV_OPTION_SCHEMA: OptionSchema<CsvOptions> = {
  header: createArrayValidator(stringValidator),
  columns: createArrayValidator({
    expected: ['a column index or an array of strings', '列索引或字符串数组'],
    isValid: (column) => Number.isInteger(column) || createArrayValidator(stringValidator, 0).isValid(column),
  }),
  delimiter: createEnumValidator([',', '\t']),
  emptyRows: createArrayValidator(createIntegerValidator(0), 0),
};

/** The number of cells per kernel call, whose input and output then fit in the CPU cache. */
const CHUNK_CELL_COUNT = 2 ** 14;

/** Encodes `x` as UTF-8 CSV. Each number is written as its shortest round-trip text, and a missing value as NaN. */
export function toCsv(x: MatrixLike, options: CsvOptions = {}): Uint8Array<ArrayBuffer> {
  validateOptions('toCsv', options, CSV_OPTION_SCHEMA);
  const values = matrix(x);
  const { header, columns = Array.from({ length: values.cols }, (_, j) => j) } = options;
  validateColumns(values, columns, header);
  return formatCsv(values, { ...options, columns });
}

/** The internal form of `toCsv`, which accepts the columns that `readFrames` returns and does not validate them. */
export function formatCsv(
  x: Matrix,
  { header, columns, delimiter = ',', emptyRows }: FormatOptions,
): Uint8Array<ArrayBuffer> {
  const encodedColumns = encodeColumns(columns);
  const output = new ByteBuffer();
  if (header) writeRows(createZeroMatrix(1, 0), encodeColumns(header.map((name) => [name])), delimiter, output);
  writeRows(x, encodedColumns, delimiter, output, emptyRows);
  return output.contents;
}

function validateColumns({ rows, cols }: Matrix, columns: readonly CsvColumn[], header?: readonly string[]): void {
  const caller = 'toCsv';
  if (columns.length === 0 && rows > 0) throw createError('csvNoColumns', { caller });
  if (header && header.length !== columns.length) {
    throw createError('csvHeaderLength', { caller, nameCount: header.length, columnCount: columns.length });
  }
  for (const [j, column] of columns.entries()) {
    if (typeof column === 'number' ? column >= 0 && column < cols : column.length === rows) continue;
    throw createError('csvInvalidColumn', { caller, index: j, rowCount: rows, columnCount: cols });
  }
}

function encodeColumns(columns: FormatOptions['columns']): (number | Utf8Column)[] {
  const isEncoded = (column: (typeof columns)[number]): column is number | Utf8Column =>
    typeof column === 'number' || 'bytes' in column;
  const stringColumns = columns.flatMap((column) =>
    isEncoded(column) ? [] : ['codes' in column ? decodeCategorical(column) : column],
  );
  const utf8Columns = encodeTextColumns(stringColumns);
  let index = 0;
  return columns.map((column) => (isEncoded(column) ? column : utf8Columns[index++]));
}

/** Text may double in length, and gain two quotes and an apostrophe. Each cell is followed by one separator. */
function computeMaxByteCount(columns: readonly (number | Utf8Column)[], startRow: number, endRow: number): number {
  let byteCount = 0;
  for (const column of columns) {
    if (typeof column === 'number') byteCount += (endRow - startRow) * (MAX_NUMBER_BYTES + 1);
    else for (let i = startRow; i < endRow; i++) byteCount += 2 * (column.ends[i] - column.starts[i]) + 4;
  }
  return byteCount;
}

function writeRows(
  x: Matrix,
  columns: readonly (number | Utf8Column)[],
  delimiter: string,
  output: ByteBuffer,
  emptyRows: readonly number[] = [],
): void {
  const emptyRowFlags = new Uint8Array(x.rows);
  for (const i of emptyRows) emptyRowFlags[i] = 1;
  const textColumns = columns.filter((column) => typeof column !== 'number');
  const chunkRowCount = Math.ceil(CHUNK_CELL_COUNT / Math.max(columns.length, x.cols));
  runCsvKernels((kernels, workspace) => {
    const textPointers = new Map<Uint8Array, Pointer>();
    for (const { bytes } of textColumns)
      if (!textPointers.has(bytes)) textPointers.set(bytes, copyInBytes(workspace, bytes));
    const writeChunk = (startRow: number, endRow: number): void => {
      const rowCount = endRow - startRow;
      const offsets = workspace.alloc(rowCount * textColumns.length);
      const offsetView = workspace.getInt32View(offsets, 2 * rowCount * textColumns.length);
      const descriptors = new Int32Array(2 * columns.length);
      for (let j = 0, offsetIndex = 0; j < columns.length; j++) {
        const column = columns[j];
        descriptors[2 * j] = typeof column === 'number' ? column : (textPointers.get(column.bytes) as Pointer);
        if (typeof column === 'number') continue;
        descriptors[2 * j + 1] = offsets + 4 * offsetIndex;
        for (let i = startRow; i < endRow; i++, offsetIndex++) {
          offsetView[offsetIndex] = column.starts[i];
          offsetView[offsetIndex + rowCount] = column.ends[i];
        }
        offsetIndex += rowCount;
      }
      const start = allocateBytes(workspace, computeMaxByteCount(columns, startRow, endRow));
      const end = kernels.formatRows(
        workspace.copyIn(x.data.subarray(startRow * x.cols, endRow * x.cols)),
        rowCount,
        x.cols,
        workspace.copyInIndices(descriptors),
        columns.length,
        copyInBytes(workspace, emptyRowFlags.subarray(startRow, endRow)),
        delimiter.charCodeAt(0),
        start,
      );
      // Extrapolating the size avoids both repeated growth and a worst-case allocation.
      if (output.length + end - start > output.bytes.length)
        output.reserveBytes(
          Math.min(
            Math.ceil((end - start) * (1 + (1.1 * (x.rows - endRow)) / rowCount)),
            computeMaxByteCount(columns, startRow, x.rows),
          ),
        );
      output.appendBytes(new Uint8Array(workspace.memory.buffer, start, end - start));
    };
    for (let row = 0; row < x.rows; row += chunkRowCount)
      workspace.withScope(() => writeChunk(row, Math.min(row + chunkRowCount, x.rows)));
  });
}
