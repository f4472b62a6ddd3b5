/** Assigns the column roles that can be determined without the label values. */

import { type FrameColumn, listColumns } from '../../data/frame-columns.ts';
import { isPlainNumber } from '../../io/cells.ts';
import type { ExclusionReasons, TimeColumn } from '../../model-selection/search/search-data.ts';
import { createInt32Range } from '../../utils/index-arrays.ts';
import { createError } from '../errors.ts';
import {
  countDistinct,
  dropMissing,
  hasIdName,
  isIdCandidate,
  isIdColumn,
  MIN_DISTINCT_ID_COUNT,
} from './id-detection.ts';
import { MAX_LOW_CARDINALITY } from './label-encoder.ts';
import { type ColumnOptions, findColumn, GROUPS_COLUMN_NAME, hashColumn, type SourceData } from './source-data.ts';
import { isNumericTime } from './timestamps.ts';

/** This many rows are enough to rule out an id in nearly every column. */
const SAMPLE_ROW_COUNT = 256;

export interface ColumnRoles {
  exclusionReasons: ExclusionReasons;
  forcedFeatures: ReadonlySet<string>;
  /** The group column that the caller specified. */
  group?: string;
  /** Id columns that can group the rows if `group` is not specified. */
  groupCandidates: string[];
  time?: TimeColumn;
  /** The columns that could each be `time`, if there are several. */
  timeCandidates: TimeColumn[];
}

export interface RoleOptions extends ColumnOptions {
  keep?: readonly string[];
}

function resolveRoleColumn(dataset: SourceData, requestedName?: string | false): string | undefined {
  const column = requestedName ? findColumn(dataset, requestedName) : undefined;
  if (column && dataset.exclusionReasons.get(column) === 'label') throw createError('labelInTwoRoles', { column });
  return column;
}

function findExcludedColumns(dataset: SourceData, forcedFeatures: ReadonlySet<string>): Map<string, 'id' | 'empty'> {
  const sampleIndices = createInt32Range(0, Math.min(SAMPLE_ROW_COUNT, dataset.frame.rowCount));
  const exclusions = new Map<string, 'id' | 'empty'>();
  for (const { form: schema, copyValues } of listColumns(dataset.frame)) {
    const sampleValues = copyValues(sampleIndices);
    if (dataset.exclusionReasons.has(schema.name) || !isIdCandidate(schema, sampleValues)) continue;
    const values = copyValues();
    if (values.every(Number.isNaN)) exclusions.set(schema.name, 'empty');
    else if (!forcedFeatures.has(schema.name) && isIdColumn(schema, values)) exclusions.set(schema.name, 'id');
  }
  return exclusions;
}

/** Rejects numbers given as strings, as CSV parsers return them: they would be misread as ids or categories. */
function assertNoNumericStrings(
  { frame, exclusionReasons }: SourceData,
  exemptNames: ReadonlySet<string | undefined>,
): void {
  for (const { form: schema, categories = [] } of listColumns(frame)) {
    if (exclusionReasons.has(schema.name) || exemptNames.has(schema.name) || hasIdName(schema.name)) continue;
    const numericStrings = categories.filter(isPlainNumber);
    // A few distinct non-numeric strings are taken to be missing-value markers.
    if (
      numericStrings.length <= MAX_LOW_CARDINALITY ||
      categories.length - numericStrings.length > MIN_DISTINCT_ID_COUNT
    )
      continue;
    throw createError('numericStrings', { column: schema.name, example: numericStrings[0] });
  }
}

/** A few missing times are tolerated, because falling back to a random split would leak future rows into training. */
const MAX_MISSING_TIME_FRACTION = 0.05;

/** Missing times are replaced by the earliest time, so those rows are used for training and never scored. */
function readTimeColumn({ labels }: SourceData, { form: { name }, copyValues }: FrameColumn): TimeColumn {
  const times = copyValues();
  const missingCount = times.filter((time, row) => Number.isNaN(time) && labels?.codes[row] !== -1).length;
  const earliestTime = dropMissing(times).reduce((min, time) => Math.min(min, time), Infinity);
  return { name, values: times.map((time) => (Number.isNaN(time) ? earliestTime : time)), missingCount };
}

/** Returns `requestedName`, or else the time columns with no missing values, or else those with few. */
function findTimeColumns(
  dataset: SourceData,
  exclusionReasons: ExclusionReasons,
  requestedName?: string,
): TimeColumn[] {
  const { frame } = dataset;
  const isTime = (column: FrameColumn): boolean => {
    const reason = exclusionReasons.get(column.form.name);
    // Consecutive Unix times are excluded as a counter, but still order the rows.
    const isAvailable = reason === undefined || reason === 'id' || reason === 'row-counter';
    return isAvailable && (column.form.kind === 'date' || isNumericTime(column, frame.rowCount));
  };
  const candidates = listColumns(frame).filter((column) =>
    requestedName === undefined ? isTime(column) : column.form.name === requestedName && !column.categories,
  );
  const usableColumns = candidates
    .map((column) => readTimeColumn(dataset, column))
    .filter(({ missingCount }) => missingCount <= MAX_MISSING_TIME_FRACTION * frame.rowCount)
    .filter(({ name, values }) => name === requestedName || countDistinct(values) > 1);
  const completeColumns = usableColumns.filter(({ missingCount }) => missingCount === 0);
  const timeColumns = completeColumns.length > 0 ? completeColumns : usableColumns;
  if (requestedName !== undefined && timeColumns.length === 0)
    throw createError('timeHasGaps', { column: requestedName });
  return timeColumns;
}

export function assignColumnRoles(dataset: SourceData, options: RoleOptions): ColumnRoles {
  const forcedFeatures = new Set(options.keep?.map((name) => findColumn(dataset, name)));
  const group = resolveRoleColumn(dataset, options.group ?? (dataset.groupKeys && GROUPS_COLUMN_NAME));
  if (dataset.hasUnparsedStrings) assertNoNumericStrings(dataset, new Set([...forcedFeatures, group]));
  const exclusionReasons = new Map([...dataset.exclusionReasons, ...findExcludedColumns(dataset, forcedFeatures)]);
  if (group !== undefined) exclusionReasons.set(group, 'group');
  const hasRepeatedIds = (name: string): boolean => {
    const keys = dropMissing(hashColumn(dataset, name));
    const distinctCount = countDistinct(keys);
    return distinctCount >= MIN_DISTINCT_ID_COUNT && distinctCount < keys.length;
  };
  const isExcludedKey = (name: string): boolean =>
    exclusionReasons.get(name) === 'row-counter' || (exclusionReasons.has(name) && hasIdName(name));
  const groupCandidates = dataset.frame.schema
    .map(({ name }) => name)
    .filter((name) => isExcludedKey(name) && hasRepeatedIds(name));
  const requestedTime = resolveRoleColumn(dataset, options.time);
  const timeColumns = options.time === false ? [] : findTimeColumns(dataset, exclusionReasons, requestedTime);
  const [time, timeCandidates] = timeColumns.length > 1 ? [undefined, timeColumns] : [timeColumns[0], []];
  return {
    exclusionReasons,
    forcedFeatures,
    group,
    groupCandidates: groupCandidates.filter((name) => name !== time?.name),
    time,
    timeCandidates,
  };
}
