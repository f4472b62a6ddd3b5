/** Stratified group splits: folds have similar label distributions, and no group is divided. */

import { sum } from '../metrics/statistics.ts';
import { Random } from '../runtime/random.ts';
import { countOccurrences, createInt32Range } from '../utils/index-arrays.ts';
import { factorizeKeys } from './row-groups.ts';

export interface StratificationData {
  /** The class index or regression target of each row. */
  labels: ArrayLike<number>;
  isRegression: boolean;
  /** The zero-based group id of each row. Rows of one group are dependent. */
  groupIds: Int32Array;
}

const TARGET_BIN_COUNT = 10;
/** A held-out set may exceed its target size by this factor, so that it can contain a row of every stratum. */
const MAX_HOLD_OUT_RATIO = 1.25;

function assignStrata({ labels, isRegression }: StratificationData): Int32Array {
  if (!isRegression) return factorizeKeys(labels);
  const sorted = new Float64Array(labels).sort();
  const strata = new Int32Array(sorted.length);
  for (let bin = 1; bin < TARGET_BIN_COUNT; bin++) {
    const edge = sorted[Math.floor((bin * sorted.length) / TARGET_BIN_COUNT)];
    for (let row = 0; row < strata.length; row++) strata[row] += Number(labels[row] >= edge);
  }
  return strata;
}

/** Shuffles the groups, then orders them by descending power-of-two size so that large groups are assigned first. */
function shuffleGroupsBySize(groupSizes: Int32Array, seed: number): number[] {
  const shuffledGroups = new Random(seed).deriveStream('folds').shuffle(createInt32Range(0, groupSizes.length));
  const groupsByMagnitude = Array.from({ length: 32 }, (): number[] => []);
  for (const group of shuffledGroups)
    if (groupSizes[group] > 0) groupsByMagnitude[Math.clz32(groupSizes[group])].push(group);
  return ([] as number[]).concat(...groupsByMagnitude);
}

/**
 * Returns the fold id of each row. Each group goes to the fold where its strata are least represented relative to
 * `foldFractions`; ties go to the relatively smallest fold.
 */
export function assignStratifiedGroupFolds(
  samples: StratificationData,
  foldFractions: readonly number[],
  seed: number,
): Int32Array {
  const { groupIds } = samples;
  const strata = assignStrata(samples);
  const [stratumSizes, groupSizes] = [countOccurrences(strata), countOccurrences(groupIds)];
  // The rows of each group form a linked list terminated by −1.
  const [firstRow, nextRow] = [new Int32Array(groupSizes.length).fill(-1), new Int32Array(groupIds.length)];
  for (let row = groupIds.length - 1; row >= 0; row--) {
    nextRow[row] = firstRow[groupIds[row]];
    firstRow[groupIds[row]] = row;
  }
  const folds = foldFractions.map((fraction, index) => ({
    index,
    fraction,
    size: 0,
    counts: new Int32Array(stratumSizes.length),
  }));
  const foldIds = new Int32Array(strata.length);

  for (const group of shuffleGroupsBySize(groupSizes, seed)) {
    let [bestFold, minLoad] = [folds[0], Number.POSITIVE_INFINITY];
    for (const fold of folds) {
      const { fraction, size, counts } = fold;
      let load = 0;
      for (let row = firstRow[group]; row >= 0; row = nextRow[row]) {
        load += counts[strata[row]] / (fraction * stratumSizes[strata[row]]);
      }
      if (load < minLoad || (load === minLoad && size / fraction < bestFold.size / bestFold.fraction)) {
        bestFold = fold;
        minLoad = load;
      }
    }
    bestFold.size += groupSizes[group];
    for (let row = firstRow[group]; row >= 0; row = nextRow[row]) {
      bestFold.counts[strata[row]]++;
      foldIds[row] = bestFold.index;
    }
  }
  return foldIds;
}

/** Returns the rows of fold `foldId` as the test set and all other rows as the training set. */
export function splitByFold(
  foldIds: Int32Array,
  foldId: number,
): { trainIndices: Int32Array; testIndices: Int32Array } {
  const testCount = countOccurrences(foldIds)[foldId] ?? 0;
  const [trainIndices, testIndices] = [new Int32Array(foldIds.length - testCount), new Int32Array(testCount)];
  for (let row = 0, count = 0; row < foldIds.length; row++) {
    if (foldIds[row] === foldId) testIndices[count++] = row;
    else trainIndices[row - count] = row;
  }
  return { trainIndices, testIndices };
}

/** Selects whole groups of `testIndices` that total about `targetRowCount` rows, preserving the label proportions. */
function sampleGroups(
  samples: StratificationData,
  testIndices: Int32Array,
  targetRowCount: number,
  seed: number,
  includeAllClasses: boolean,
): Set<number> {
  const { groupIds } = samples;
  const strata = assignStrata(samples);
  const [stratumSizes, groupSizes] = [countOccurrences(strata), countOccurrences(groupIds)];
  const heldOutCounts = new Int32Array(stratumSizes.length);
  // A group's priority is the mean, over its rows, of the fraction of the stratum held out once that row is added.
  const groupPriorities = new Map<number, number>();
  const selectedGroups = new Set<number>();
  for (const row of new Random(seed).deriveStream('hold-out').shuffle(testIndices)) {
    if (includeAllClasses && heldOutCounts[strata[row]] === 0) selectedGroups.add(groupIds[row]);
    const heldOutFraction = (heldOutCounts[strata[row]]++ + 0.5) / stratumSizes[strata[row]];
    groupPriorities.set(
      groupIds[row],
      (groupPriorities.get(groupIds[row]) ?? 0) + heldOutFraction / groupSizes[groupIds[row]],
    );
  }
  let selectedRowCount = sum([...selectedGroups].map((group) => groupSizes[group]));
  for (const [group] of [...groupPriorities].sort((a, b) => a[1] - b[1])) {
    if (selectedRowCount >= targetRowCount) break;
    if (!selectedGroups.has(group)) selectedRowCount += groupSizes[group];
    selectedGroups.add(group);
  }
  return selectedGroups;
}

/** Holds out about `fraction` of the rows. With `includeAllClasses`, it holds out more if needed to cover every class. */
export function splitHoldOut(
  samples: StratificationData,
  fraction: number,
  seed: number,
  includeAllClasses = !samples.isRegression,
): { trainIndices: Int32Array; testIndices: Int32Array } {
  const { groupIds } = samples;
  const initialSplit = splitByFold(assignStratifiedGroupFolds(samples, [1 - fraction, fraction], seed), 1);
  const targetRowCount = Math.max(1, Math.round(fraction * groupIds.length));
  if (initialSplit.testIndices.length <= Math.ceil(MAX_HOLD_OUT_RATIO * targetRowCount)) return initialSplit;
  // Fold assignment gives both sides a row of every stratum, which is too many if most strata are small.
  const selectedGroups = sampleGroups(samples, initialSplit.testIndices, targetRowCount, seed, includeAllClasses);
  return splitByFold(
    groupIds.map((group) => Number(selectedGroups.has(group))),
    1,
  );
}
