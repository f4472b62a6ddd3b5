/** Random and time-based train/test splits that never divide a group. Both sides preserve the input row order. */

import { sum } from '../../metrics/statistics.ts';
import { countOccurrences } from '../../utils/index-arrays.ts';
import { createError } from '../errors.ts';
import type { Split } from '../fit/types.ts';
import { countGroups, factorizeIndices } from '../row-groups.ts';
import { assignStratifiedGroupFolds, type StratificationData, splitByFold, splitHoldOut } from '../stratified-split.ts';
import type { ClusteredRows, SampleSet, TimeColumn } from './search-data.ts';

export type IndexSplit = Required<Pick<Split, 'trainIndices' | 'testIndices'>>;

const TEST_FRACTION = 0.2;
/** If groups span a time split, groups are held out until they cover this fraction of the later rows. */
const MIN_LATE_ROW_FRACTION = 1 / 3;

function selectStratificationData({ y, groupIds, classes }: SampleSet, rowIndices: Int32Array): StratificationData {
  return {
    labels: Float64Array.from(rowIndices, (row) => y[row]),
    isRegression: classes.length === 0,
    groupIds: factorizeIndices(rowIndices.map((row) => groupIds[row])),
  };
}

function mapSplitIndices(rowIndices: Int32Array, { trainIndices, testIndices }: IndexSplit): IndexSplit {
  return { trainIndices: trainIndices.map((i) => rowIndices[i]), testIndices: testIndices.map((i) => rowIndices[i]) };
}

/** Holds out a stratified `TEST_FRACTION` of `rowIndices`. */
export function splitRandomly(samples: SampleSet, rowIndices: Int32Array, seed: number): IndexSplit {
  const split = mapSplitIndices(
    rowIndices,
    splitHoldOut(selectStratificationData(samples, rowIndices), TEST_FRACTION, seed),
  );
  if (split.testIndices.length > 1 && countGroups(samples.groupIds, split.trainIndices) > 1) return split;
  throw createError('tooFewToSplit', {
    rows: rowIndices.length,
    independent: countGroups(samples.groupIds, rowIndices),
  });
}

export function splitKFold(samples: SampleSet, rowIndices: Int32Array, foldCount: number, seed: number): IndexSplit[] {
  const foldFractions = new Array<number>(foldCount).fill(1 / foldCount);
  const foldIds = assignStratifiedGroupFolds(selectStratificationData(samples, rowIndices), foldFractions, seed);
  return foldFractions.map((_, fold) => mapSplitIndices(rowIndices, splitByFold(foldIds, fold)));
}

/** Selects whole groups for the test side, in ascending order of their ratio of early to late rows. */
function selectTestGroups({ groupIds }: SampleSet, earlyIndices: Int32Array, lateIndices: Int32Array): Set<number> {
  const [earlyCounts, lateCounts] = [earlyIndices, lateIndices].map((rowIndices) =>
    countOccurrences(
      rowIndices.map((row) => groupIds[row]),
      groupIds.length,
    ),
  );
  const groups = [...new Set(lateIndices.map((row) => groupIds[row]))];
  const testGroups = new Set<number>();
  let testRowCount = 0;
  for (const group of groups.sort((a, b) => earlyCounts[a] / lateCounts[a] - earlyCounts[b] / lateCounts[b])) {
    if (earlyCounts[group] > 0 && testRowCount >= MIN_LATE_ROW_FRACTION * lateIndices.length) break;
    testGroups.add(group);
    testRowCount += lateCounts[group];
  }
  return testGroups;
}

export function countClassSizes({ y, classes }: SampleSet, rowIndices: Int32Array): Int32Array {
  return classes.length > 0
    ? countOccurrences(
        rowIndices.map((row) => y[row]),
        classes.length,
      )
    : new Int32Array();
}

/**
 * Tests on the rows between the time quantiles `startFraction` and `endFraction`, and trains on earlier rows. A group
 * that spans the boundary is dropped from one side. Returns undefined if either side has too few rows or classes.
 */
export function splitByTime(
  samples: SampleSet,
  times: Float64Array,
  rowIndices: Int32Array,
  startFraction: number,
  endFraction: number,
): IndexSplit | undefined {
  const { groupIds, y, classes } = samples;
  const sortedTimes = Float64Array.from(rowIndices, (row) => times[row]).sort();
  const getTimeQuantile = (fraction: number): number =>
    sortedTimes.subarray(Math.floor(fraction * rowIndices.length)).find((time) => time > sortedTimes[0]) ??
    Number.POSITIVE_INFINITY;
  const [startTime, endTime] = [getTimeQuantile(startFraction), getTimeQuantile(endFraction)];
  const earlyIndices = rowIndices.filter((row) => times[row] < startTime);
  const lateIndices = rowIndices.filter((row) => times[row] >= startTime && times[row] < endTime);
  const testGroups = selectTestGroups(samples, earlyIndices, lateIndices);
  const trainIndices = earlyIndices.filter((row) => !testGroups.has(groupIds[row]));
  const testIndices = lateIndices.filter((row) => testGroups.has(groupIds[row]));
  const trainClassSizes = countClassSizes(samples, trainIndices);
  const scorableIndices = testIndices.filter((row) => trainClassSizes[y[row]] !== 0);
  const isTrainable = classes.length === 0 || sum(trainClassSizes.map(Math.sign)) > 1;
  return trainIndices.length > 1 && scorableIndices.length > 1 && isTrainable
    ? { trainIndices, testIndices }
    : undefined;
}

export function splitLatestRows(samples: SampleSet, { name, values }: TimeColumn): IndexSplit {
  const split = splitByTime(samples, values, samples.rowIndices, 1 - TEST_FRACTION, 1);
  if (!split) throw createError('tooFewLaterRows', { column: name });
  return split;
}

/** Groups dependent rows. Without a group column, time-ordered rows are autocorrelated and form blocks of √n rows. */
export function assignClusters({ groupIds, group, time }: SampleSet, testIndices: Int32Array): ClusteredRows {
  if (time && group === undefined) {
    const rowIndices = testIndices.toSorted((a, b) => time.values[a] - time.values[b]);
    const blockLength = Math.floor(Math.sqrt(rowIndices.length));
    return { rowIndices, clusterIds: rowIndices.map((_, i) => rowIndices[i - (i % blockLength)]) };
  }
  const groupOrder = factorizeIndices(testIndices.map((row) => groupIds[row]));
  const rowIndices = testIndices
    .map((_, i) => i)
    .sort((a, b) => groupOrder[a] - groupOrder[b])
    .map((i) => testIndices[i]);
  return { rowIndices, clusterIds: rowIndices.map((row) => groupIds[row]) };
}
