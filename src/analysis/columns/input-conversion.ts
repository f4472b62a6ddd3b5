/** Copies arrays or records into a `SourceData`. The copy is synchronous, so the caller may reuse its input at once. */

import { createSharedMatrix, DataFrameBuilder } from '../../data/frame-builder.ts';
import { toDataFrame } from '../../data/frame-columns.ts';
import { convertRecords } from '../../data/records.ts';
import type { Label } from '../../ensemble/index.ts';
import { getPositionalName } from '../../io/column-names.ts';
import { formsOf, type Table } from '../../io/index.ts';
import { type MatrixLike, RowSource } from '../../linalg/row-source.ts';
import { createError as createModelSelectionError } from '../../model-selection/errors.ts';
import { type ColumnForm, isRecords, type Records } from '../../preprocessing/index.ts';
import { createArrayValidator, objectValidator, stringValidator, validateOptions } from '../../utils/validation.ts';
import { createError } from '../errors.ts';
import { hasIdName } from './id-detection.ts';
import { LabelEncoder } from './label-encoder.ts';
import {
  type ColumnOptions,
  findColumn,
  GROUPS_COLUMN_NAME,
  hashCell,
  type SourceData,
  validateDatasetSize,
} from './source-data.ts';

type Key = Label | null | undefined;

export interface Arrays {
  /** A matrix, in which NaN marks a missing entry, or records. */
  x: MatrixLike | Records;
  /** A class name or a number for each row; null or NaN marks a missing label. */
  y?: ArrayLike<Key>;
  /** A group key for each row. Rows with equal keys are never split across folds. */
  groups?: ArrayLike<Key>;
  /** Names for the columns of a matrix. By default "column 1", "column 2" and so on. */
  columns?: readonly string[];
}

export type Data = Table | readonly object[] | Arrays | MatrixLike;

export interface DatasetOptions extends ColumnOptions {
  caller: string;
  /** The name of in-memory data in error messages. */
  name: string;
  label?: string;
  /** For test data: the training data, whose column schemas determine how records are parsed. */
  referenceData?: Table | SourceData;
}

/** Converts labels or group keys, mapping each missing entry to null. */
export function readKeys(keys: ArrayLike<unknown>, argumentName: string, caller: string): (Label | null)[] {
  return Array.from(keys, (key) => {
    if (key === null || key === undefined || key === '' || Number.isNaN(key)) return null;
    if (typeof key !== 'object') return typeof key === 'bigint' ? String(key) : (key as Label);
    throw createError('invalidRowKey', { caller, argument: argumentName, isDate: key instanceof Date });
  });
}

function readLabels(name: string, labels: ArrayLike<unknown>, caller: string): SourceData['labels'] {
  const encoder = new LabelEncoder(name);
  return { encoder, ...encoder.addBatch(readKeys(labels, name, caller)) };
}

function convertMatrix({ x: input, columns }: Arrays, { caller, name, ignore = [] }: DatasetOptions): SourceData {
  const source = new RowSource(input as MatrixLike, caller, 'x');
  const { rows, cols } = source;
  const columnNames = columns ? [...columns] : Array.from({ length: cols }, (_, j) => getPositionalName(j));
  if (cols === 0) throw createError('datasetHasNoColumns', { caller, shape: source.shape });
  const distinctNameCount = new Set(columnNames).size;
  if (columnNames.length !== cols || distinctNameCount !== cols) {
    throw createError('invalidColumnNameCount', {
      caller,
      expected: cols,
      actual: columnNames.length,
      distinct: distinctNameCount,
    });
  }
  validateDatasetSize(name, rows, cols);
  const x = createSharedMatrix(rows, cols);
  source.copyRows(0, rows, x.data);
  const infiniteIndex = Math.max(x.data.indexOf(Infinity), x.data.indexOf(-Infinity));
  if (infiniteIndex >= 0)
    throw source.createNonFiniteError(x.data[infiniteIndex], infiniteIndex, [
      'Only NaN marks a missing value.',
      '只有 NaN 表示缺失值。',
    ]);
  return {
    name,
    columnNames,
    hasColumnNames: columns !== undefined,
    frame: toDataFrame(x, columnNames),
    exclusionReasons: new Map(ignore.map((columnName) => [findColumn({ name, columnNames }, columnName), 'ignored'])),
  };
}

function convertArrays(arrays: Arrays, options: DatasetOptions): SourceData {
  const { caller } = options;
  const { x, y, groups } = arrays;
  validateOptions(
    caller,
    arrays,
    { x: objectValidator, y: objectValidator, groups: objectValidator, columns: createArrayValidator(stringValidator) },
    ['x'],
  );
  if (isRecords(x) && arrays.columns) {
    throw createError('columnsRequireMatrix', { caller });
  }
  const dataset = isRecords(x) ? readRecords(x, { ...options, label: undefined }) : convertMatrix(arrays, options);
  const rows = dataset.frame.rowCount;
  for (const [argumentName, keys] of Object.entries({ y, groups })) {
    if (keys && keys.length !== rows) {
      throw createModelSelectionError('sampleCountMismatch', {
        caller,
        argument: argumentName,
        reference: 'x',
        expected: rows,
        actual: keys.length,
      });
    }
  }
  const labelledDataset = { ...dataset, labels: y && readLabels('y', y, caller) };
  if (!groups) return labelledDataset;
  return {
    ...labelledDataset,
    columnNames: [...dataset.columnNames, GROUPS_COLUMN_NAME],
    exclusionReasons: new Map([...dataset.exclusionReasons, [GROUPS_COLUMN_NAME, 'ignored']]),
    groupKeys: Float64Array.from(readKeys(groups, 'groups', caller), hashCell),
  };
}

function getFeatureSchemas(data: Table | SourceData): readonly ColumnForm[] {
  if (!isTable(data)) return data.frame.schema;
  return formsOf(
    data,
    data.columns.flatMap(({ name, role }) => (role === 'label' ? [] : name)),
  );
}

function readRecords(input: Records, options: DatasetOptions): SourceData {
  const records = input as readonly Record<string, unknown>[];
  const { caller, name, ignore = [], group, time, referenceData } = options;
  const fields = new Set<string>();
  for (const record of records) for (const field in record) fields.add(field);
  const columnNames = [...fields];
  validateDatasetSize(name, records.length, columnNames.length);
  const resolveColumn = (requestedName?: string | false): string | undefined =>
    requestedName ? findColumn({ name, columnNames }, requestedName) : undefined;
  const label = resolveColumn(options.label);
  const exclusionReasons: Map<string, 'ignored' | 'label'> = new Map(
    ignore.map((columnName) => [resolveColumn(columnName) as string, 'ignored']),
  );
  if (label !== undefined) exclusionReasons.set(label, 'label');

  const requiredNames = [resolveColumn(group), resolveColumn(time)];
  const selectedNames = columnNames.filter(
    (columnName) =>
      columnName !== label &&
      (!exclusionReasons.has(columnName) || hasIdName(columnName) || requiredNames.includes(columnName)),
  );
  const frame = convertRecords(
    records,
    referenceData ? getFeatureSchemas(referenceData).filter((schema) => fields.has(schema.name)) : selectedNames,
  );
  const labels = label === undefined ? undefined : records.map((record) => record[label]);
  return {
    name,
    columnNames,
    hasColumnNames: true,
    hasUnparsedStrings: true,
    frame: new DataFrameBuilder(frame.schema).addBatch(frame).buildFrame(),
    exclusionReasons,
    labels: labels && readLabels(label as string, labels, caller),
  };
}

export function isTable(data: unknown): data is Table {
  return typeof (data as Table | undefined)?.batches === 'function';
}

/** Validates `data` and converts in-memory input to a `SourceData`. A `Table` is returned unread. */
export function convertInput(data: Data, options: DatasetOptions): Table | SourceData {
  const { caller, label } = options;
  const hasProperty = (key: string): boolean => typeof data === 'object' && data !== null && key in data;
  if (typeof data === 'string' || hasProperty('then') || hasProperty('stream')) {
    throw createError('sourceNotOpened', { caller });
  }
  if (isRecords(data)) return readRecords(data, options);
  if (label !== undefined && !options.referenceData && !(isTable(data) && data.column(label).role === 'label')) {
    throw createError('labelRequiresRecords', { caller });
  }
  return isTable(data) ? data : convertArrays(hasProperty('x') ? (data as Arrays) : { x: data as MatrixLike }, options);
}
