/** Loads a table's features and labels into memory. */

import { type DataFrame, decodeCategorical, encodeCategorical } from '../../data/data-frame.ts';
import { DataFrameBuilder } from '../../data/frame-builder.ts';
import { listColumns } from '../../data/frame-columns.ts';
import type { Label } from '../../ensemble/index.ts';
import { ColumnNameIndex } from '../../io/column-names.ts';
import { formsOf, type Table, textValue } from '../../io/index.ts';
import { decodeTextColumn } from '../../io/text-column.ts';
import { readFrames } from '../../io/typed-batches.ts';
import { hashText } from '../../model-selection/row-groups.ts';
import type { ExclusionReasons } from '../../model-selection/search/search-data.ts';
import type { ColumnForm } from '../../preprocessing/index.ts';
import { concatArrays } from '../../utils/index-arrays.ts';
import { createError } from '../errors.ts';
import { hasIdName } from './id-detection.ts';
import { type LabelColumn, LabelEncoder } from './label-encoder.ts';

const MAX_ROW_COUNT = 10_000_000;
const MAX_CELL_COUNT = 2 ** 28;

export interface SourceData {
  /** The name of the data in error messages. */
  name: string;
  /** All column names in source order. `frame` may omit excluded columns. */
  columnNames: string[];
  /** Whether the source provided at least one column name. */
  hasColumnNames: boolean;
  /** Whether text columns hold the caller's strings, which no reader has checked for numbers. */
  hasUnparsedStrings?: boolean;
  frame: DataFrame;
  exclusionReasons: ExclusionReasons;
  labels?: LabelColumn & { encoder: LabelEncoder };
  /** Hashes of `Arrays.groups`, addressed by the column name `GROUPS_COLUMN_NAME`. */
  groupKeys?: Float64Array;
  /** The line on which each row starts, if the source is a text file. */
  lines?: Int32Array;
}

export const GROUPS_COLUMN_NAME = '(groups)';

export interface ColumnOptions {
  ignore?: readonly string[];
  group?: string | false;
  time?: string | false;
}

/** Resolves `requestedName` to a column's exact name. Throws if no column matches. */
export function findColumn(
  { name: file, columnNames }: Pick<SourceData, 'name' | 'columnNames'>,
  requestedName: string,
): string {
  return columnNames[new ColumnNameIndex(file, columnNames).resolveIndex(requestedName)];
}

/** Hashes `cell` to the same value whether it was parsed as a number or as text. Returns NaN for a missing cell. */
export function hashCell(cell: Label | null): number {
  return cell === null || Number.isNaN(cell) ? Number.NaN : hashText(String(cell));
}

/** Hashes each cell of the column `name`, which is a column of the frame or `GROUPS_COLUMN_NAME`. */
export function hashColumn(dataset: SourceData, name: string): Float64Array {
  const column = listColumns(dataset.frame).find(({ form }) => form.name === name);
  if (!column) return dataset.groupKeys as Float64Array;
  const categoryHashes = column.categories?.map(hashCell);
  return column.copyValues().map((value) => categoryHashes?.[value] ?? hashCell(value));
}

export function validateDatasetSize(file: string, rowCount: number, columnCount: number): void {
  const maxRowCount = Math.min(MAX_ROW_COUNT, Math.floor(MAX_CELL_COUNT / columnCount));
  if (rowCount > maxRowCount) throw createError('tooLargeToSearch', { file, rows: maxRowCount, columns: columnCount });
}

export function createLabelEncoder({ label, columns }: Table): LabelEncoder | undefined {
  const isDeclaredText = columns.some(({ role, kind }) => role === 'label' && kind === 'text');
  return label === undefined ? undefined : new LabelEncoder(label, isDeclaredText);
}

/** Returns the columns excluded by the reader or by `ignore`. Text and date columns are not excluded. */
export function getExclusionReasons(table: Table, ignore: readonly string[] = []): ExclusionReasons {
  return new Map([
    ...ignore.map((name) => [table.column(name).name, 'ignored'] as const),
    ...table.leftOut.flatMap(({ name, reason }) => (/^(text|date)$/.test(reason) ? [] : [[name, reason] as const])),
  ]);
}

/** Reads `requestedSchemas`, then `keyColumnNames`. Key columns are read as text so that long ids keep all digits. */
export async function loadColumns(
  table: Table,
  requestedSchemas: readonly ColumnForm[],
  keyColumnNames: readonly string[],
  signal?: AbortSignal,
): Promise<Omit<SourceData, 'exclusionReasons'>> {
  const columnCount = requestedSchemas.length + keyColumnNames.length;
  validateDatasetSize(table.name, table.rows ?? 0, columnCount);
  const { text: textKeyNames = [], numeric: numericKeyNames = [] } = Object.groupBy(keyColumnNames, (name) =>
    table.column(name).role === 'text' ? 'text' : 'numeric',
  );
  const schemas = [...requestedSchemas, ...formsOf(table, textKeyNames)];
  const keySchemas = numericKeyNames.map((name): ColumnForm => ({ name, kind: 'text' }));
  const builder = new DataFrameBuilder([...schemas, ...keySchemas]);
  const encoder = createLabelEncoder(table);
  const numericLabelColumns = table.columns.filter(({ role, kind }) => role === 'label' && kind === 'number');
  const rawTextColumnNames = [...numericKeyNames, ...numericLabelColumns.map(({ name }) => name)];
  const labelBatches: LabelColumn[] = [{ codes: new Int32Array(), numbers: new Float64Array() }];
  const lineBatches: Int32Array[] = [];
  for await (const { frame, text, labels, lines } of readFrames(table, {
    columns: schemas,
    text: rawTextColumnNames,
    signal,
  })) {
    const keyCells = text.map(decodeTextColumn);
    const [rawLabels] = keyCells.splice(numericKeyNames.length);
    validateDatasetSize(table.name, builder.rowCount + frame.rowCount, columnCount);
    builder.addBatch({
      ...frame,
      schema: [...frame.schema, ...keySchemas],
      categoricals: [...frame.categoricals, ...keyCells.map((cells) => encodeCategorical(cells.map(textValue)))],
    });
    if (lines) lineBatches.push(new Int32Array(lines));
    if (encoder && labels) labelBatches.push(encoder.addBatch(decodeCategorical(labels), rawLabels));
  }
  const [codes, numbers] = [
    concatArrays(labelBatches.map((batch) => batch.codes)),
    concatArrays(labelBatches.map((batch) => batch.numbers)),
  ];
  return {
    name: table.name,
    columnNames: table.columns.map(({ name }) => name),
    hasColumnNames: table.columns.some(({ named }) => named),
    frame: builder.buildFrame(),
    lines: lineBatches.length > 0 ? concatArrays(lineBatches) : undefined,
    labels: encoder && { encoder, codes, numbers },
  };
}

export async function loadSourceData(table: Table, options: ColumnOptions, signal?: AbortSignal): Promise<SourceData> {
  const exclusionReasons = getExclusionReasons(table, options.ignore);
  const [group, time] = [options.group, options.time].map((name) => (name ? table.column(name).name : undefined));
  const names = table.columns.filter(({ role }) => role !== 'label').map(({ name }) => name);
  // An ignored id column or a named index is not a feature, but it can still group or order the rows.
  const isKeyColumn = (name: string): boolean =>
    name === group || (exclusionReasons.get(name) === 'ignored' && hasIdName(name));
  const isNamedIndex = (name: string): boolean =>
    exclusionReasons.get(name) === 'row-counter' && table.column(name).named;
  const typedColumnNames = names.filter(
    (name) => name === time || (!isKeyColumn(name) && (!exclusionReasons.has(name) || isNamedIndex(name))),
  );
  const keyColumnNames = names.filter((name) => name !== time && isKeyColumn(name));
  return { ...(await loadColumns(table, formsOf(table, typedColumnNames), keyColumnNames, signal)), exclusionReasons };
}
