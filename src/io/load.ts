/** Loads an entire table into memory. */
import { decodeCategorical } from '../data/data-frame.ts';
import { createZeroMatrix } from '../linalg/matrix.ts';
import { validateOptions } from '../utils/validation.ts';
import { isPlainNumber, MAX_NUMERIC_CATEGORY_COUNT } from './cells.ts';
import { type CellLocation, createError } from './errors.ts';
import { MAX_LOAD_BYTES } from './limits.ts';
import { READ_OPTION_SCHEMA, TYPED_OPTION_SCHEMA } from './option-schemas.ts';
import type { ColumnRequest, RecordBatch } from './record-batch-reader.ts';
import { type FileTable, requireFileTable } from './table.ts';
import { selectTypedColumns } from './typed-batches.ts';
import type { Batch, Labels, LoadedRows, LoadedTable, ReadOptions, Table, TypedOptions } from './types.ts';

type StringColumn = (string | null)[];

/** Formats the file location of row `i` of a batch for a message: "line 7" or, in a binary file, "row 6". */
export function placeOfRow({ lines, firstRow }: Pick<Batch, 'lines' | 'firstRow'>, i: number): string {
  return lines ? `line ${lines[i]}` : `row ${firstRow + i + 1}`;
}

/** Loads the numeric columns of `table`, up to 2 GiB. */
export async function loadTable(table: Table, options: ReadOptions = {}): Promise<LoadedTable> {
  const fileTable = requireFileTable('loadTable', table);
  validateOptions('loadTable', options, READ_OPTION_SCHEMA);
  const numberRequests = fileTable.createNumberRequests(options.features);
  const { categories: _, ...result } = await loadColumns(fileTable, numberRequests, [], options);
  return { ...result, features: numberRequests.map(({ schema }) => schema.name) };
}

/** Loads columns of any kind from `table`, up to 2 GiB. */
export async function loadTyped(table: Table, options: TypedOptions = {}): Promise<LoadedRows> {
  const fileTable = requireFileTable('loadTyped', table);
  validateOptions('loadTyped', options, TYPED_OPTION_SCHEMA);
  const requests = selectTypedColumns(fileTable, options.columns);
  const { x, categories, ...result } = await loadColumns(fileTable, requests.numbers, requests.categories, options);
  return { ...result, rows: { columns: requests.columns, x, text: categories } };
}

async function loadColumns(
  table: FileTable,
  numberRequests: readonly ColumnRequest[],
  categoryRequests: readonly ColumnRequest[],
  options: ReadOptions,
): Promise<Omit<LoadedTable, 'features'> & { categories: StringColumn[] }> {
  const fileName = table.name;
  const requests = [
    ...categoryRequests,
    ...table
      .resolveIndices(options.text)
      .map((j) => ({ ...table.createRequestAs(j, 'text'), normalizesDecimal: table.columns[j].role !== 'ignored' })),
  ];
  const columnCount = numberRequests.length;
  const validateSize = (rowCount: number): void => {
    if (8 * rowCount * (columnCount + requests.length) > MAX_LOAD_BYTES)
      throw createError('fileTooLarge', { file: fileName, limit: MAX_LOAD_BYTES });
  };
  validateSize(table.rows ?? 0);

  // If the row count is known, copy each batch directly into `x` to avoid storing the data twice.
  let x = createZeroMatrix(table.rows ?? 0, columnCount);
  const pendingBatches: Pick<RecordBatch, 'x' | 'firstRow'>[] = [];
  const stringColumns = requests.map((): StringColumn => []);
  const labels: StringColumn = [];
  let firstNonNumericLabel: CellLocation | undefined;
  let rowCount = 0;
  for await (const batch of table.readBatches({ numbers: numberRequests, categories: requests, text: [] }, options)) {
    const { firstRow, lines } = batch;
    rowCount += batch.x.rows;
    validateSize(rowCount);
    if (rowCount <= x.rows) x.data.set(batch.x.data, firstRow * columnCount);
    else pendingBatches.push({ x: batch.x, firstRow });
    for (const [j, column] of batch.categories.entries()) stringColumns[j].push(...decodeCategorical(column));
    const batchLabels = batch.labels ? decodeCategorical(batch.labels) : [];
    labels.push(...batchLabels);
    const i = firstNonNumericLabel ? -1 : batchLabels.findIndex((label) => label !== null && !isPlainNumber(label));
    if (i >= 0)
      firstNonNumericLabel = {
        file: fileName,
        ...(lines ? { line: lines[i] } : { row: firstRow + i + 1 }),
        cell: labels[firstRow + i] as string,
      };
  }
  if (rowCount !== x.rows) {
    if (x.rows > 0) throw createError('changedFile', { file: fileName });
    x = createZeroMatrix(rowCount, columnCount);
    for (const batch of pendingBatches) x.data.set(batch.x.data, batch.firstRow * columnCount);
  }
  const text = stringColumns.splice(categoryRequests.length);
  return {
    x,
    categories: stringColumns,
    text,
    ...(table.label !== undefined && { labels: convertLabels(table, labels, firstNonNumericLabel) }),
  };
}

function convertLabels(table: FileTable, values: StringColumn, firstNonNumericLabel?: CellLocation): Labels {
  const name = table.label as string;
  if (table.hasTextLabels) return { name, kind: 'text', values };
  if (!firstNonNumericLabel)
    return { name, kind: 'number', values: Float64Array.from(values, (label) => Number(label ?? Number.NaN)) };
  const numericLabels = values.filter((label) => label !== null && isPlainNumber(label));
  // One invalid cell must not convert a regression target into hundreds of classes.
  if (2 * numericLabels.length > values.length && new Set(numericLabels).size > MAX_NUMERIC_CATEGORY_COUNT)
    throw createError('wordAmongLabels', firstNonNumericLabel);
  return { name, kind: 'text', values };
}
