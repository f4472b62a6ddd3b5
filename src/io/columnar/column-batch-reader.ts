/** The `RecordBatchReader` of a `ColumnSource`. */
import type { CellSource, RowCursor, ScanOptions } from '../cell-source.ts';
import { deduplicateNames } from '../column-names.ts';
import type { TableLayout } from '../csv/layout.ts';
import { CellParser } from '../csv/read/cell-parser.ts';
import { sniffLayout } from '../csv/sniff/sniff-layout.ts';
import {
  type ColumnSelection,
  computeBatchRowCount,
  type RecordBatch,
  type RecordBatchReader,
} from '../record-batch-reader.ts';
import { expectsStoredValues, TIME_UNIT } from '../time-unit.ts';
import type { TableOptions } from '../types.ts';
import { CategoryColumnReader, NumberColumnReader } from './column-readers.ts';
import type { ColumnSource, StoredColumn } from './column-source.ts';
import { RowGroupCursor } from './row-group-cursor.ts';

/** Presents `source` as rows of cells, for previews and for inferring what its strings and integers denote. */
export function toCellSource(source: ColumnSource): CellSource {
  const { format, storedColumns, rowCount } = source;
  const names = getUniqueNames(storedColumns);
  async function* scanRows(scanOptions: ScanOptions): AsyncGenerator<RowCursor> {
    const cursor = new RowGroupCursor(names.length, scanOptions);
    const { columnIndices = [...names.keys()] } = scanOptions;
    for await (const group of source.readRowGroups(columnIndices, scanOptions)) yield cursor.setRowGroup(group);
  }
  const declaredTextColumns = new Set(names.filter((_, j) => storedColumns[j].type === 'string'));
  return { format, names, rowCount, declaredTextColumns, scanRows };
}

/** The key "a.b" keeps its name beside the field b of an object a, whichever comes first. Blank names remain blank. */
function getUniqueNames(columns: readonly StoredColumn[]): string[] {
  const names = columns.map(({ name }) => name);
  const order = [...names.keys()].filter((j) => names[j]).sort((a, b) => columns[a].depth - columns[b].depth);
  for (const [k, name] of deduplicateNames(order.map((j) => names[j])).entries()) names[order[k]] = name;
  return names;
}

export async function createColumnBatchReader(
  fileName: string,
  source: ColumnSource,
  options: TableOptions,
): Promise<RecordBatchReader> {
  const layout = await sniffLayout(fileName, toCellSource(source), options, true);
  const { columns, rowCount, warnings } = layout;
  const storedCountNames: string[] = [];
  for (const [j, { type, isIndex }] of source.storedColumns.entries()) {
    const column = columns[j];
    if (type === 'duration' || type === 'time') {
      Object.assign(column, { unit: TIME_UNIT, semanticType: undefined });
      if (options.forms?.some((form) => form.name === column.name && expectsStoredValues(form)))
        storedCountNames.push(column.name);
    }
    if (type === 'timestamp' && column.kind !== 'empty')
      Object.assign(column, { kind: 'date', semanticType: undefined });
    // An index of dates remains a date column, so that it still orders the rows.
    if (isIndex && column.kind !== 'date' && column.semanticType !== 'date') column.semanticType = 'row-counter';
  }
  if (storedCountNames.length > 0) warnings.push({ id: 'storedCountsRead', values: { columns: storedCountNames } });
  return {
    format: source.format,
    columns,
    rowCount,
    warnings,
    readBatches: (selection) => readBatches(source, layout, selection),
  };
}

/** Batches span row groups, so that their boundaries, and hence the bits of sums, do not depend on the format. */
async function* readBatches(
  source: ColumnSource,
  layout: TableLayout,
  { numbers, categories, text, onProgress, allocateNumbers = (length) => new Float64Array(length) }: ColumnSelection,
): AsyncGenerator<RecordBatch> {
  const requests = [...numbers, ...categories];
  const cursor = new RowGroupCursor(layout.columns.length, layout);
  const cellParser = new CellParser(layout, requests);
  const { storedColumns } = source;
  const numberReaders = numbers.map(
    (request) => new NumberColumnReader(cursor, cellParser, request, storedColumns[request.columnIndex].type),
  );
  const categoryReaders = categories.map(
    (request) => new CategoryColumnReader(cursor, cellParser, request, storedColumns[request.columnIndex].type),
  );
  const columnCount = numbers.length;
  const rowCapacity = Math.min(computeBatchRowCount(columnCount, categories.length + text.length), source.rowCount);
  const allocateBuffers = () => ({
    data: allocateNumbers(rowCapacity * columnCount),
    codes: categories.map(() => new Int32Array(rowCapacity)),
    cells: text.map((): string[] => []),
  });
  let buffers: ReturnType<typeof allocateBuffers> | undefined;
  let [firstRow, rowCount] = [0, 0];
  function takeBatch({ data, codes, cells }: ReturnType<typeof allocateBuffers>): RecordBatch {
    const batch = {
      x: { rows: rowCount, cols: columnCount, data: data.subarray(0, rowCount * columnCount) },
      firstRow,
      text: cells,
      categories: categoryReaders.map(({ categories }, k) => ({ codes: codes[k].subarray(0, rowCount), categories })),
    };
    [firstRow, rowCount, buffers] = [firstRow + rowCount, 0, undefined];
    onProgress?.(Math.min(1, firstRow / source.rowCount));
    return batch;
  }

  const columnIndices = new Set([...requests.map(({ columnIndex }) => columnIndex), ...text]);
  for await (const group of source.readRowGroups([...columnIndices], {})) {
    cursor.setRowGroup(group);
    for (const reader of [...numberReaders, ...categoryReaders]) reader.loadChunk();
    for (let [start, rangeEnd] of cursor.getRowRanges()) {
      while (start < rangeEnd) {
        const end = Math.min(rangeEnd, start + rowCapacity - rowCount);
        buffers ??= allocateBuffers();
        const { data, codes, cells } = buffers;
        for (const [k, reader] of numberReaders.entries())
          reader.copyRows(start, end, data, rowCount * columnCount + k, columnCount);
        for (const [k, reader] of categoryReaders.entries()) reader.copyRows(start, end, codes[k], rowCount);
        for (const [k, j] of text.entries())
          for (cursor.rowIndex = start; cursor.rowIndex < end; cursor.rowIndex++) cells[k].push(cursor.getCell(j));
        rowCount += end - start;
        start = end;
        if (rowCount === rowCapacity) yield takeBatch(buffers);
      }
    }
  }
  for (const { parser } of categoryReaders) parser.finishPass(firstRow + rowCount);
  if (buffers) yield takeBatch(buffers);
  onProgress?.(1);
}
