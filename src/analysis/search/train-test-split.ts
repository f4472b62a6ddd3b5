/** Finalizes the column roles and holds out the test rows. Leakage detection sees only the training rows. */

import type { CompareFinding } from '../../model-selection/search/comparison.ts';
import type { SampleSet, TestSet, TimeColumn, TrainTestSplit } from '../../model-selection/search/search-data.ts';
import {
  assignClusters,
  countClassSizes,
  splitLatestRows,
  splitRandomly,
} from '../../model-selection/search/splitters.ts';
import { findGroupKey } from '../columns/group-keys.ts';
import { assignColumnRoles, type ColumnRoles } from '../columns/roles.ts';
import { measureSerialDependence } from '../columns/serial-dependence.ts';
import { findTargetLeaks, type TargetLeak } from '../columns/target-leakage.ts';
import { createError } from '../errors.ts';
import type { CompareOptions } from './options.ts';
import { type LabelledData, selectSamples } from './samples.ts';

/** Returns `roles` with definite leaks excluded. Undefined if there are none, or if every feature is a label copy. */
function excludeLeaks(
  roles: ColumnRoles,
  { frame }: SampleSet,
  leaks: Map<string, TargetLeak>,
): ColumnRoles | undefined {
  const listLeakColumns = (kind: TargetLeak): string[] =>
    [...leaks.keys()].filter((name) => leaks.get(name) === kind && !roles.forcedFeatures.has(name));
  const [labelCopies, groupIdColumns] = [listLeakColumns('label-copy'), listLeakColumns('group-id')];
  if (groupIdColumns.length === 0 && [0, frame.schema.length].includes(labelCopies.length)) return undefined;
  const exclusionReasons = new Map(roles.exclusionReasons);
  for (const name of labelCopies) exclusionReasons.set(name, 'label-copy');
  for (const name of groupIdColumns) exclusionReasons.set(name, 'id');
  // If one class has no dates, a time split would exclude that class from the test set.
  const isLabelCopy = roles.time?.missingCount && labelCopies.includes(roles.time.name);
  // Ten-digit keys can resemble Unix times.
  const time = isLabelCopy || groupIdColumns.some((name) => name === roles.time?.name) ? undefined : roles.time;
  return { ...roles, exclusionReasons, time, groupCandidates: [...roles.groupCandidates, ...groupIdColumns] };
}

/**
 * Returns the candidate along which adjacent labels are most alike. Undefined if they are independent along all, in
 * which case random folds cannot leak. It reads every label of `samples`, so it requires an external test set.
 */
function selectDependentTime({ rowIndices, y, classes }: SampleSet, candidates: TimeColumn[]): TimeColumn | undefined {
  const ratios = candidates.map(({ values }) => {
    const orderedIndices = rowIndices.toSorted((a, b) => values[a] - values[b]);
    return (
      measureSerialDependence(
        Float64Array.from(orderedIndices, (row) => y[row]),
        classes.length > 0,
      ) ?? Infinity
    );
  });
  return candidates.find((_, k) => ratios[k] < Infinity && ratios[k] === Math.min(...ratios));
}

export async function splitDataset(
  dataset: LabelledData,
  options: CompareOptions,
  seed: number,
): Promise<TrainTestSplit> {
  const { signal, test } = options;
  const task = dataset.labels.encoder.resolveTask(options.task);
  let roles = assignColumnRoles(dataset, options);
  if (!test && roles.timeCandidates.length > 0)
    throw createError('whichTime', { columns: roles.timeCandidates.map(({ name }) => name) });
  // Excluding a column can create duplicate rows or new groups, so the split is repeated until the roles are stable.
  for (;;) {
    const effectiveRoles = options.group === false ? { ...roles, groupCandidates: [] } : roles;
    const samples = await selectSamples(dataset, effectiveRoles, { task, seed, signal });
    const { rowIndices, time, frame, y } = samples;
    const dependentTime = selectDependentTime(samples, roles.timeCandidates);
    if (dependentTime) {
      roles = { ...roles, time: dependentTime, timeCandidates: [] };
      continue;
    }
    const { trainIndices, testIndices } = test
      ? { trainIndices: rowIndices, testIndices: new Int32Array() }
      : time
        ? splitLatestRows(samples, time)
        : splitRandomly(samples, rowIndices, seed);
    const leaks = findTargetLeaks(
      frame,
      trainIndices,
      Float64Array.from(trainIndices, (row) => y[row]),
      task === 'classification',
    );
    const detectsKey = options.group !== false && samples.group === undefined;
    const groupKey = detectsKey ? findGroupKey(samples, trainIndices, roles.forcedFeatures) : undefined;
    if (groupKey !== undefined) leaks.set(groupKey, 'group-id');
    const reducedRoles = excludeLeaks(roles, samples, leaks);
    if (reducedRoles) {
      roles = reducedRoles;
      continue;
    }
    const columns = [...leaks.keys()];
    const temporalLeakColumn = columns.find(
      (name) => leaks.get(name) === 'temporal' && !roles.forcedFeatures.has(name),
    );
    if (temporalLeakColumn !== undefined) throw createError('clockOrMeasurement', { column: temporalLeakColumn });
    if (columns.length > 0) samples.findings.push({ code: 'label-copies', columns });
    return { samples, trainIndices, testIndices, requestedGroup: roles.group };
  }
}

export function createHeldOutTestSet({ samples, trainIndices, testIndices }: TrainTestSplit): TestSet {
  const { frame, y, classes, rowIndices, time } = samples;
  const trainClassSizes = countClassSizes(samples, trainIndices);
  const lateClasses = time ? classes.filter((_, index) => trainClassSizes[index] === 0).map(String) : [];
  const straddlingRowCount = rowIndices.length - trainIndices.length - testIndices.length;
  const findings: CompareFinding[] = [];
  if (lateClasses.length > 0) findings.push({ code: 'late-classes', classes: lateClasses });
  if (straddlingRowCount > 0) findings.push({ code: 'straddling-rows', rows: straddlingRowCount });
  const scorableIndices = time ? testIndices.filter((row) => trainClassSizes[y[row]] !== 0) : testIndices;
  return { source: time ? 'latest' : 'held-out', frame, y, ...assignClusters(samples, scorableIndices), findings };
}
