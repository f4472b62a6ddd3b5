/** Selects the usable rows, encodes their targets, and groups dependent rows. */

import type { DataFrame } from '../../data/data-frame.ts';
import { listColumns, selectFrameColumns } from '../../data/frame-columns.ts';
import {
  countGroups,
  factorizeHashes,
  factorizeKeys,
  hashRows,
  mergeGroups,
} from '../../model-selection/row-groups.ts';
import type { CompareFinding } from '../../model-selection/search/comparison.ts';
import type { Task } from '../../model-selection/search/data-description.ts';
import type { SampleSet } from '../../model-selection/search/search-data.ts';
import { Random } from '../../runtime/random.ts';
import { countOccurrences, createInt32Range, getIndexBound } from '../../utils/index-arrays.ts';
import { countDistinct, dropMissing } from '../columns/id-detection.ts';
import { MAX_LOW_CARDINALITY, MIN_CLASS_SIZE } from '../columns/label-encoder.ts';
import type { ColumnRoles } from '../columns/roles.ts';
import { hashColumn, type SourceData } from '../columns/source-data.ts';
import { createError } from '../errors.ts';

/** Each class needs a group in each of the training, validation and test sets. */
const MIN_GROUP_COUNT = 3;
const MIN_REGRESSION_ROWS = 10;
/** A detected key in over this fraction of the rows is a placeholder, such as 0 or "guest", and joins no rows. */
const MAX_GROUP_FRACTION = 0.5;
/** Low-cardinality rows that each occur this often on average are independent observations, not duplicates. */
const MIN_MEAN_MULTIPLICITY = 20;

export type LabelledData = SourceData & Required<Pick<SourceData, 'labels'>>;

/** Whether the columns have so few value combinations that independent observations must often be identical. */
function hasLowCardinality(frame: DataFrame, distinctRowCount: number): boolean {
  const { rowCount } = frame;
  if (distinctRowCount === rowCount) return false;
  let combinationCount = 1;
  return listColumns(frame).every(({ copyValues }) => {
    const values = dropMissing(copyValues());
    const distinctCount = countDistinct(values);
    combinationCount *= Math.max(1, distinctCount);
    const expectsDuplicates = combinationCount <= rowCount || MIN_MEAN_MULTIPLICITY * distinctRowCount <= rowCount;
    return expectsDuplicates && (distinctCount <= MAX_LOW_CARDINALITY || values.every(Number.isInteger));
  });
}

/** Returns the codes of the classes with enough independent rows, in ascending label order. */
function findUsableClasses({ labels: { encoder, codes } }: LabelledData, groupIds: Int32Array): number[] {
  const groupsByClass = encoder.distinctLabels.map(() => new Set<number>());
  codes.forEach((code, row) => {
    if (code >= 0 && groupsByClass[code].size < MIN_GROUP_COUNT) groupsByClass[code].add(groupIds[row]);
  });
  return encoder.sortedCodes.filter(
    (code) => encoder.counts[code] >= MIN_CLASS_SIZE && groupsByClass[code].size >= MIN_GROUP_COUNT,
  );
}

function hashDetectedKeys(dataset: SourceData, name: string): Float64Array {
  const keys = hashColumn(dataset, name);
  const keyIds = factorizeKeys(keys);
  const keyCounts = countOccurrences(keyIds);
  return keys.map((key, row) => (keyCounts[keyIds[row]] > MAX_GROUP_FRACTION * keys.length ? Number.NaN : key));
}

/** Merges duplicates with the groups of `roles.group`, or else of the coarsest valid id column (patient over visit). */
function groupRows(
  dataset: LabelledData,
  roles: ColumnRoles,
  duplicateIds: Int32Array,
  task: Task,
): Pick<SampleSet, 'group' | 'groupKeys' | 'groupIds'> {
  const createGrouping = (group: string, groupKeys: Float64Array): Required<ReturnType<typeof groupRows>> => ({
    group,
    groupKeys,
    groupIds: mergeGroups(duplicateIds, groupKeys),
  });
  if (roles.group !== undefined) return createGrouping(roles.group, hashColumn(dataset, roles.group));
  if (roles.groupCandidates.length === 0) return { groupIds: duplicateIds };
  const countUsableClasses = (groupIds: Int32Array): number =>
    task === 'regression' ? 0 : findUsableClasses(dataset, groupIds).length;
  const candidates = roles.groupCandidates
    .map((group) => createGrouping(group, hashDetectedKeys(dataset, group)))
    .sort((a, b) => getIndexBound(a.groupIds) - getIndexBound(b.groupIds));
  const grouping = candidates.find(({ groupIds }) => countUsableClasses(groupIds) === countUsableClasses(duplicateIds));
  if (!grouping) throw createError('groupsEliminateClass', { column: candidates[0].group });
  return grouping;
}

/** Sorts by `sortKeys` before shuffling, so that the result is independent of the input row order. */
function shuffleCanonically(rowIndices: Int32Array, sortKeys: Float64Array[], seed: number): Int32Array {
  const compareRows = (a: number, b: number): number => {
    for (const key of sortKeys) if (key[a] !== key[b]) return (key[a] || 0) - (key[b] || 0);
    return 0;
  };
  return new Random(seed).deriveStream('rows').shuffle(rowIndices.sort(compareRows));
}

/** Returns indices into `classKeys` (NaN for other labels), or the numeric targets if `classKeys` is empty. */
export function encodeTargets(
  { labels: { encoder, codes, numbers } }: LabelledData,
  classKeys: readonly string[],
): Float64Array {
  if (classKeys.length === 0) return numbers;
  const indexByKey = new Map(classKeys.map((key, index) => [key, index]));
  const indexByCode = encoder.keys.map((key) => indexByKey.get(key));
  return Float64Array.from(codes, (code) => indexByCode[code] ?? Number.NaN);
}

function collectLabelFindings({ labels: { encoder } }: LabelledData, usableCodes: readonly number[]): CompareFinding[] {
  const findings: CompareFinding[] = [];
  if (encoder.missingCount > 0) findings.push({ code: 'unlabelled-rows', rows: encoder.missingCount });
  if (usableCodes.length === 0) return findings;
  const rareClasses = encoder.getClassSizes([
    ...new Set(encoder.distinctLabels.keys()).difference(new Set(usableCodes)),
  ]);
  if (rareClasses.length > 0) findings.push({ code: 'rare-classes', classes: rareClasses });
  const similarClasses = encoder.similarClasses;
  if (similarClasses.length > 0) findings.push({ code: 'similar-classes', classes: similarClasses });
  return findings;
}

export async function selectSamples(
  dataset: LabelledData,
  roles: ColumnRoles,
  { task, seed, signal }: { task: Task; seed: number; signal?: AbortSignal },
): Promise<SampleSet> {
  const { rowCount, schema } = dataset.frame;
  const featureNames = schema.map(({ name }) => name).filter((name) => !roles.exclusionReasons.has(name));
  if (featureNames.length === 0) {
    const excludedNames = [...roles.exclusionReasons].flatMap(([name, reason]) => (reason === 'label' ? [] : name));
    throw createError('nothingToLearnFrom', { file: dataset.name, leftOut: excludedNames });
  }
  const frame = selectFrameColumns(dataset.frame, featureNames);
  const rowHashes = await hashRows(frame, signal);
  const distinctRowIds = factorizeHashes(rowHashes);
  const isLowCardinality = hasLowCardinality(frame, getIndexBound(distinctRowIds));
  const duplicateIds = isLowCardinality ? createInt32Range(0, rowCount) : distinctRowIds;
  const { group, groupKeys, groupIds } = groupRows(dataset, roles, duplicateIds, task);

  const { encoder, codes } = dataset.labels;
  const labelledIndices = createInt32Range(0, rowCount).filter((row) => codes[row] >= 0);
  const rowCounts = { rows: labelledIndices.length, independent: countGroups(groupIds, labelledIndices) };
  const usableCodes = task === 'regression' ? [] : findUsableClasses(dataset, groupIds);
  if (task === 'regression' && (rowCounts.rows < MIN_REGRESSION_ROWS || rowCounts.independent < MIN_GROUP_COUNT)) {
    throw createError('tooFewForRegression', rowCounts);
  }
  if (task === 'classification' && usableCodes.length < 2) {
    throw createError('tooFewClasses', {
      ...rowCounts,
      column: encoder.name,
      classes: encoder.distinctLabels.length,
      usable: usableCodes.length,
    });
  }
  const classes = usableCodes.map((code) => encoder.distinctLabels[code]);
  const { keys } = encoder;
  const classKeys = usableCodes.map((code) => keys[code]);
  const y = encodeTargets(dataset, classKeys);
  const sortKeys = [roles.time?.values, rowHashes, y, groupKeys].filter((sortKey) => sortKey !== undefined);
  const rowIndices = shuffleCanonically(
    labelledIndices.filter((row) => !Number.isNaN(y[row])),
    sortKeys,
    seed,
  );

  const findings = collectLabelFindings(dataset, usableCodes);
  const duplicateCount = rowIndices.length - countGroups(duplicateIds, rowIndices);
  if (duplicateCount > 0) findings.push({ code: 'identical-rows', rows: duplicateCount });
  return {
    frame,
    exclusionReasons:
      group === undefined ? roles.exclusionReasons : new Map(roles.exclusionReasons).set(group, 'group'),
    label: { name: encoder.name, task, classes: encoder.getClassSizes(usableCodes) },
    classes,
    classKeys,
    y,
    rowIndices,
    rowHashes: isLowCardinality ? undefined : rowHashes,
    groupIds,
    group,
    groupKeys,
    time: roles.time,
    findings,
  };
}
