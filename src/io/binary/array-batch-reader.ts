import { encodeCategorical } from '../../data/data-frame.ts';
import type { FileInput } from '../bytes/file-input.ts';
import { textValue } from '../cells.ts';
import { getPositionalName } from '../column-names.ts';
import { createError } from '../errors.ts';
import {
  type ColumnRequest,
  type ColumnSelection,
  computeBatchRowCount,
  type RecordBatch,
  type RecordBatchReader,
} from '../record-batch-reader.ts';
import { type ArrayHeader, ArrayPayload } from './array-payload.ts';

export function createArrayBatchReader(input: FileInput, header: ArrayHeader): RecordBatchReader {
  const { elementType } = header;
  const payload = new ArrayPayload(input, header);
  const { columnCount } = payload;

  async function* readBatches({
    numbers,
    categories,
    text,
    onProgress,
    allocateNumbers,
  }: ColumnSelection): AsyncGenerator<RecordBatch> {
    const selectedColumns = numbers.map(({ columnIndex }) => columnIndex);
    const isComplete = elementType.isInteger && numbers.every(({ missingCodes }) => missingCodes.isEmpty);
    let firstRow = 0;
    for await (const chunk of payload.readRowChunks(
      computeBatchRowCount(columnCount * Math.ceil(elementType.byteSize / 8)),
      onProgress,
    )) {
      const rowCount = chunk.length / (columnCount * elementType.byteSize);
      const values = elementType.decodeNumbers?.(chunk, allocateNumbers);
      const formatColumn = (j: number): string[] =>
        Array.from({ length: rowCount }, (_, i) => elementType.formatElement(chunk, values, i * columnCount + j));
      const locateCell = (i: number, j: number) => ({
        file: input.name,
        row: firstRow + i + 1,
        column: getPositionalName(j),
        cell: formatColumn(j)[i],
      });
      for (const { columnIndex, schema, isUnitOptional } of firstRow === 0 ? [...numbers, ...categories] : []) {
        if (schema.kind === 'date') throw createError('notADate', locateCell(0, columnIndex));
        if (schema.kind === 'number' && !values) throw createError('notANumber', locateCell(0, columnIndex));
        if (schema.unit && !isUnitOptional)
          throw createError('otherUnit', {
            ...locateCell(0, columnIndex),
            unit: '',
            expected: schema.unit,
            fitted: true,
          });
      }
      const cells = {
        text: text.map(formatColumn),
        categories: categories.map((request) =>
          encodeCategorical(parseCategories(formatColumn(request.columnIndex), request)),
        ),
      };
      const x = {
        rows: rowCount,
        cols: selectedColumns.length,
        data: values ? selectColumns(values, columnCount, selectedColumns) : new Float64Array(0),
      };
      for (
        let offset = elementType.isInteger ? -1 : findNextInfinity(x.data, 0);
        offset >= 0;
        offset = findNextInfinity(x.data, offset)
      ) {
        const { columnIndex, missingCodes } = numbers[offset % x.cols];
        const infinityCodes = x.data[offset] > 0 ? ['inf', 'Infinity'] : ['-inf', '-Infinity'];
        if (!infinityCodes.some((code) => missingCodes.has(code)))
          throw createError('infiniteCell', locateCell(Math.floor(offset / x.cols), columnIndex));
        x.data[offset] = Number.NaN;
      }
      yield { x, firstRow, isComplete, ...cells };
      firstRow += rowCount;
    }
  }

  function parseCategories(cells: string[], { schema, missingCodes }: ColumnRequest): (string | null)[] {
    const isLiteral = schema.literal && !elementType.decodeNumbers;
    return cells.map((cell) => (missingCodes.has(cell) ? null : isLiteral ? cell || null : textValue(cell)));
  }

  const kind = elementType.decodeNumbers ? 'number' : 'text';
  const columns = Array.from(
    { length: columnCount },
    (_, j) => ({ name: getPositionalName(j), named: false, kind }) as const,
  );
  return { format: header.format, columns, rowCount: payload.rowCount, shape: header.shape, warnings: [], readBatches };
}

function selectColumns(values: Float64Array, columnCount: number, selectedColumns: readonly number[]): Float64Array {
  if (selectedColumns.length === columnCount && selectedColumns.every((column, j) => column === j)) return values;
  const data = new Float64Array((values.length / columnCount) * selectedColumns.length);
  for (let rowOffset = 0, outputOffset = 0; rowOffset < values.length; rowOffset += columnCount) {
    for (let j = 0; j < selectedColumns.length; j++) data[outputOffset++] = values[rowOffset + selectedColumns[j]];
  }
  return data;
}

function findNextInfinity(data: Float64Array, startIndex: number): number {
  for (let i = startIndex; i < data.length; i++) if (Math.abs(data[i]) === Number.POSITIVE_INFINITY) return i;
  return -1;
}
