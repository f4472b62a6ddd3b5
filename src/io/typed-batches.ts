/** Reads typed columns, using either the inferred schemas or those saved with a model. */
import { type DataFrame, decodeDataFrame } from '../data/data-frame.ts';
import type { ColumnForm } from '../data/typed-rows.ts';
import { validateOptions } from '../utils/validation.ts';
import { matchColumns } from './column-names.ts';
import { TYPED_OPTION_SCHEMA } from './option-schemas.ts';
import type { ColumnRequest, ColumnSelection, RecordBatch } from './record-batch-reader.ts';
import { decodeBatchText, type FileTable, requireFileTable } from './table.ts';
import type { Table, TypedBatch, TypedOptions } from './types.ts';

/** Consecutive rows of a table: the requested columns, the labels, and the passthrough cells. */
export interface FrameBatch extends Omit<RecordBatch, 'x' | 'categories'> {
  frame: DataFrame;
}

export interface FrameOptions extends TypedOptions, Pick<ColumnSelection, 'allocateNumbers'> {
  /** Whether to leave the label column unparsed. A separate label file is still read, to verify its length. */
  skipsLabelColumn?: boolean;
}

/** Returns the schemas of the columns in `names`, which defaults to the features. */
export function formsOf(table: Table, names?: readonly string[]): ColumnForm[] {
  const fileTable = requireFileTable('formsOf', table);
  return fileTable.resolveIndices(names ?? table.features).map((j) => fileTable.getSchema(j));
}

/** Returns the read requests for `requestedColumns`, and their schemas in the same order. */
export function selectTypedColumns(
  table: FileTable,
  requestedColumns: TypedOptions['columns'] = table.features,
): Omit<ColumnSelection, 'text'> & { columns: ColumnForm[] } {
  const belongsToTable = (column: string | ColumnForm): boolean =>
    typeof column === 'string' || table.hasSchema(column);
  const names = requestedColumns.every(belongsToTable)
    ? requestedColumns.map((column) => (typeof column === 'string' ? column : column.name))
    : matchColumns(table, requestedColumns).map(({ name }) => name);
  const requests = table
    .resolveIndices(names)
    .map((j, k) => table.createRequest(j, typeof requestedColumns[k] === 'string' ? undefined : requestedColumns[k]));
  const isNumberOrDate = ({ schema }: ColumnRequest): boolean => schema.kind === 'number' || schema.kind === 'date';
  return {
    columns: requests.map(({ schema }) => schema),
    numbers: requests.filter(isNumberOrDate),
    categories: requests
      .filter((request) => !isNumberOrDate(request))
      .map((request) => ({ ...request, isCategorical: true })),
  };
}

/** Reads `table` in one pass, in batches of a few megabytes. Internal: `options` are not validated. */
export async function* readFrames(table: Table, options: FrameOptions = {}): AsyncGenerator<FrameBatch> {
  const fileTable = requireFileTable('readFrames', table);
  const { columns, ...selection } = selectTypedColumns(fileTable, options.columns);
  const text = fileTable.resolveIndices(options.text);
  for await (const { x, categories, ...batch } of fileTable.readBatches(
    { ...selection, text, allocateNumbers: options.allocateNumbers },
    options,
  ))
    yield { ...batch, frame: { schema: columns, rowCount: x.rows, numbers: x, categoricals: categories } };
}

/** The public form of `readFrames`, with strings instead of dictionary codes. */
export async function* typedBatches(table: Table, options: TypedOptions = {}): AsyncGenerator<TypedBatch> {
  requireFileTable('typedBatches', table);
  validateOptions('typedBatches', options, TYPED_OPTION_SCHEMA);
  for await (const { frame, ...batch } of readFrames(table, options))
    yield { ...decodeBatchText(batch), rows: decodeDataFrame(frame) };
}
