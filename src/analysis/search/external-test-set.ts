/** Reads the `test` option with the column schemas of the training data. */

import { locateColumns } from '../../data/column-selection.ts';
import type { DataFrame } from '../../data/data-frame.ts';
import { listColumns, selectFrameColumns } from '../../data/frame-columns.ts';
import { type ColumnForm, isCategorical } from '../../data/typed-rows.ts';
import { ColumnNameIndex } from '../../io/column-names.ts';
import type { Table } from '../../io/index.ts';
import { factorizeHashes, hashRows, mergeGroups } from '../../model-selection/row-groups.ts';
import type { CompareFinding } from '../../model-selection/search/comparison.ts';
import type { SampleSet, TestSet, TrainTestSplit } from '../../model-selection/search/search-data.ts';
import { createInt32Range } from '../../utils/index-arrays.ts';
import { isTable } from '../columns/input-conversion.ts';
import { findColumn, GROUPS_COLUMN_NAME, hashColumn, loadColumns, type SourceData } from '../columns/source-data.ts';
import { createError } from '../errors.ts';
import { encodeTargets } from './samples.ts';

/** If both data sets have column names, only the features in use are required. Otherwise columns match by position. */
function getRequiredColumns(
  dataset: SourceData,
  { frame }: SampleSet,
  testHasColumnNames: boolean,
): readonly ColumnForm[] {
  if (dataset.hasColumnNames && testHasColumnNames) return frame.schema;
  return dataset.frame.schema.filter(({ name }) => !dataset.exclusionReasons.has(name));
}

/** A `requestedGroup` is required. Test data may lack a `group` that was only detected. */
function findTestGroupColumn(
  test: Pick<SourceData, 'name' | 'columnNames'>,
  group?: string,
  requestedGroup?: string,
): string | undefined {
  if (requestedGroup !== undefined) return findColumn(test, requestedGroup);
  if (group === undefined) return undefined;
  return test.columnNames[new ColumnNameIndex(test.name, test.columnNames).findIndex(group) ?? -1];
}

/** Returns the group keys of the test rows, if they have any. Unnamed columns match by position. */
function hashTestGroups(
  test: SourceData,
  dataset: SourceData,
  { samples, requestedGroup }: TrainTestSplit,
): Float64Array | undefined {
  const [trainingNames, testNames] = [dataset, test].map(({ frame }) => frame.schema.map(({ name }) => name));
  const matchesByPosition =
    !(dataset.hasColumnNames && test.hasColumnNames) && testNames.length === trainingNames.length;
  const loadedColumns = {
    name: test.name,
    columnNames: test.groupKeys ? [...testNames, GROUPS_COLUMN_NAME] : testNames,
  };
  const name =
    (matchesByPosition ? testNames[trainingNames.indexOf(samples.group as string)] : undefined) ??
    findTestGroupColumn(loadedColumns, samples.group, requestedGroup);
  return name === undefined ? undefined : hashColumn(test, name);
}

/** Counts the rows `rowIndices` of `frame` that are earlier than the last training row. */
function countEarlyRows(
  frame: DataFrame,
  rowIndices: Int32Array,
  { time, rowIndices: trainIndices }: SampleSet,
): number {
  const column = listColumns(frame).find(({ form }) => form.name === time?.name);
  if (!time || !column) return 0;
  const latestTime = trainIndices.reduce((max, row) => Math.max(max, time.values[row]), -Infinity);
  return column.copyValues(rowIndices).filter((value) => value < latestTime).length;
}

async function loadTestData(
  table: Table,
  dataset: SourceData,
  { samples, requestedGroup }: TrainTestSplit,
  signal?: AbortSignal,
): Promise<SourceData> {
  const hasColumnNames = table.columns.some((column) => column.named);
  const schemas = getRequiredColumns(dataset, samples, hasColumnNames);
  const groupSchema = dataset.frame.schema.find(({ name }) => name === samples.group);
  const testNames = table.columns.map(({ name }) => name);
  const groupName = findTestGroupColumn({ name: table.name, columnNames: testNames }, samples.group, requestedGroup);
  // A key that was parsed as a number in training is parsed the same way here, so that "7.0" matches 7.
  const isNumericKey = groupName !== undefined && groupSchema?.kind === 'number';
  const keySchemas = isNumericKey && !schemas.includes(groupSchema) ? [groupSchema] : [];
  const keyColumnNames = groupName === undefined || isNumericKey ? [] : [groupName];
  const test = await loadColumns(table, [...schemas, ...keySchemas], keyColumnNames, signal);
  return { ...test, exclusionReasons: new Map() };
}

/** Returns the test columns with the schemas and order of the training features. */
function alignColumns(test: SourceData, dataset: SourceData, samples: SampleSet, matchByName: boolean): DataFrame {
  const testNames = test.frame.schema.map(({ name }) => name);
  // In-memory arrays also contain their ignored columns.
  const positionalColumns = [dataset.frame.schema, getRequiredColumns(dataset, samples, false)].find(
    ({ length }) => length === testNames.length,
  );
  const nameIndex = new ColumnNameIndex(test.name, testNames);
  const { schema } = samples.frame;
  const matchedNames = schema.map(
    (form) => testNames[(matchByName ? nameIndex.findIndex(form.name) : positionalColumns?.indexOf(form)) ?? -1],
  );
  const missingNames = schema.filter((_, j) => matchedNames[j] === undefined).map(({ name }) => name);
  if (missingNames.length > 0) throw createError('testColumnsMissing', { file: test.name, columns: missingNames });
  const frame = selectFrameColumns(test.frame, matchedNames);
  // A matrix has no categories. Selecting its columns by the training schema reports that mismatch.
  if (schema.some((form, j) => isCategorical(form) !== isCategorical(frame.schema[j])))
    locateColumns(frame.schema, matchedNames, schema);
  return { ...frame, schema };
}

/** Overlapping rows are dropped from the test set, not from training, so that test data cannot affect selection. */
export async function readExternalTestSet(
  testData: Table | SourceData,
  dataset: SourceData,
  split: TrainTestSplit,
  signal?: AbortSignal,
): Promise<TestSet> {
  const { samples, requestedGroup } = split;
  const test = isTable(testData) ? await loadTestData(testData, dataset, split, signal) : testData;
  const { labels, name: file } = test;
  if (!labels) throw createError('testLabelsNeeded', { file });
  if (samples.classes.length === 0) labels.encoder.assertNumeric();
  const frame = alignColumns(
    test,
    dataset,
    samples,
    isTable(testData) || (dataset.hasColumnNames && test.hasColumnNames),
  );
  const y = encodeTargets({ ...test, labels }, samples.classKeys);

  const rowHashes = await hashRows(frame, signal);
  const testKeys = hashTestGroups(test, dataset, split);
  const collectTrainingKeys = (keys?: Float64Array): Set<number> =>
    new Set(keys && Float64Array.from(samples.rowIndices, (row) => keys[row]).filter((key) => !Number.isNaN(key)));
  const [trainingHashSet, trainingKeySet] = [
    collectTrainingKeys(samples.rowHashes),
    collectTrainingKeys(samples.groupKeys),
  ];
  const labelledIndices = createInt32Range(0, y.length).filter((row) => !Number.isNaN(y[row]));
  const rowIndices = labelledIndices.filter(
    (row) => !trainingHashSet.has(rowHashes[row]) && !(testKeys && trainingKeySet.has(testKeys[row])),
  );
  const [unusableCount, overlapCount] = [y.length - labelledIndices.length, labelledIndices.length - rowIndices.length];
  if (rowIndices.length < 2)
    throw createError('tooFewTestRows', {
      file,
      rows: y.length,
      overlap: overlapCount,
      unusable: unusableCount,
      group: testKeys && requestedGroup === undefined ? samples.group : undefined,
    });

  const findings: CompareFinding[] = [];
  if (unusableCount > 0) findings.push({ code: 'test-unusable', rows: unusableCount });
  if (overlapCount > 0) findings.push({ code: 'test-overlap', rows: overlapCount });
  const earlyCount = countEarlyRows(frame, rowIndices, samples);
  if (earlyCount > 0) findings.push({ code: 'test-not-later', rows: earlyCount });
  const duplicateIds = samples.rowHashes ? factorizeHashes(rowHashes) : createInt32Range(0, y.length);
  const groupIds = testKeys ? mergeGroups(duplicateIds, testKeys) : duplicateIds;
  return { source: 'given', frame, y, rowIndices, clusterIds: rowIndices.map((row) => groupIds[row]), findings };
}
