/** Converts each form of `ExperimentSpec.data` to a sequence of train/test partitions. */

import { gatherMatrix } from '../../data/data-frame.ts';
import { copyColumn } from '../../data/frame-columns.ts';
import { createInt32Range, getIndexBound } from '../../utils/index-arrays.ts';
import { createError } from '../errors.ts';
import type { Dataset, Split } from '../fit/types.ts';
import { factorizeHashes, factorizeKeys, hashRows, mergeGroups } from '../row-groups.ts';
import { assignStratifiedGroupFolds, type StratificationData, splitByFold, splitHoldOut } from '../stratified-split.ts';
import { CALLER, type ExperimentConfig } from './config.ts';
import { type DataSnapshot, takeSnapshot } from './snapshot.ts';
import type { SampleSplit } from './spec.ts';

type TestedSplit = Split & { testIndices: Int32Array };

/** The part of a partition that scoring needs, so that its features can be released. */
export interface TestTargets {
  fold: number;
  yTrue: Float64Array;
  outputCount: number;
  /** The group id of each row, consistent across partitions. */
  groupIds?: Int32Array;
  /** Set instead of `groupIds` when overlap between seeds can be detected only from the row values. */
  rowHashes?: Float64Array;
}

export interface Partition {
  dataset: Dataset;
  split: Split;
  /** The seeds that train on this partition. */
  seeds: number[];
  test: TestTargets;
}

function getTestTargets({ y }: Dataset, { testIndices }: TestedSplit, fold: number): TestTargets {
  return { fold, yTrue: gatherMatrix(y, testIndices).data, outputCount: y.cols };
}

/** Covers the first part of the snapshot. Duplicate rows and rows with equal group keys form one group. */
async function createStratificationData(
  { dataset, parts }: DataSnapshot,
  config: ExperimentConfig,
  signal?: AbortSignal,
): Promise<StratificationData> {
  const [{ rowCount, groups }] = parts;
  const duplicateIds = factorizeHashes(await hashRows(dataset.x, signal, 0, rowCount));
  return {
    labels: copyColumn(dataset.y, 0, createInt32Range(0, rowCount)),
    isRegression: config.metric === 'r2',
    groupIds: groups ? mergeGroups(duplicateIds, groups) : duplicateIds,
  };
}

function addValidationSplit(
  split: TestedSplit,
  { labels, isRegression, groupIds }: StratificationData,
  validationFraction: number,
  seed: number,
): TestedSplit {
  const { trainIndices, testIndices } = split;
  const trainSamples = {
    labels: new Float64Array(trainIndices).map((row) => labels[row]),
    isRegression,
    groupIds: trainIndices.map((row) => groupIds[row]),
  };
  const innerSplit = splitHoldOut(trainSamples, validationFraction, seed, false);
  if (innerSplit.testIndices.length === 0) throw createError('tooFewRowsForValidation', { caller: CALLER });
  return {
    trainIndices: innerSplit.trainIndices.map((i) => trainIndices[i]),
    validationIndices: innerSplit.testIndices.map((i) => trainIndices[i]),
    testIndices,
  };
}

async function* generateFoldPartitions(
  snapshot: DataSnapshot,
  config: ExperimentConfig,
  signal?: AbortSignal,
): AsyncGenerator<Partition> {
  const { dataset } = snapshot;
  const { foldCount, validationFraction } = config;
  const samples = await createStratificationData(snapshot, config, signal);
  const groupCount = getIndexBound(samples.groupIds);
  if (groupCount < foldCount) {
    throw createError('tooFewRowsForFolds', { caller: CALLER, folds: foldCount, independent: groupCount });
  }
  for (const seed of config.seeds) {
    const foldIds = assignStratifiedGroupFolds(samples, new Array(foldCount).fill(1 / foldCount), seed);
    for (let fold = 0; fold < foldCount; fold++) {
      const { trainIndices, testIndices } = splitByFold(foldIds, fold);
      const split = validationFraction
        ? addValidationSplit({ trainIndices, testIndices }, samples, validationFraction, seed)
        : { trainIndices, testIndices };
      const testGroupIds = testIndices.map((row) => samples.groupIds[row]);
      yield {
        dataset,
        split,
        seeds: [seed],
        test: { ...getTestTargets(dataset, split, fold), groupIds: testGroupIds },
      };
    }
  }
}

async function createSinglePartition(
  snapshot: DataSnapshot,
  seeds: number[],
  config: ExperimentConfig,
  signal?: AbortSignal,
): Promise<Partition> {
  const { dataset, parts } = snapshot;
  let split: TestedSplit = {
    trainIndices: createInt32Range(0, parts[0].rowCount),
    testIndices: createInt32Range(parts[0].rowCount, dataset.y.rows),
  };
  if (config.validationFraction) {
    split = addValidationSplit(
      split,
      await createStratificationData(snapshot, config, signal),
      config.validationFraction,
      seeds[0],
    );
  }
  return { dataset, split, seeds, test: getTestTargets(dataset, split, 0) };
}

/** Rejects as soon as `signal` aborts, without waiting for the caller's data function. */
function waitUnlessAborted(snapshot: Promise<DataSnapshot>, signal?: AbortSignal): Promise<DataSnapshot> {
  return new Promise((resolve, reject) => {
    const onAbort = (): void => reject(signal?.reason);
    signal?.addEventListener('abort', onAbort);
    snapshot.then(resolve, reject).finally(() => signal?.removeEventListener('abort', onAbort));
    signal?.throwIfAborted();
  });
}

/** Lazy, so that the results of a data function are never all in memory. Other data is passed as `fixedSnapshot`. */
export async function* generatePartitions(
  config: ExperimentConfig,
  fixedSnapshot?: DataSnapshot,
  signal?: AbortSignal,
): AsyncGenerator<Partition> {
  if (fixedSnapshot && config.foldCount > 1) return yield* generateFoldPartitions(fixedSnapshot, config, signal);
  if (fixedSnapshot) {
    const partition = await createSinglePartition(fixedSnapshot, config.seeds, config, signal);
    const [, { rowCount, groups }] = fixedSnapshot.parts;
    partition.test.groupIds = groups ? factorizeKeys(groups) : createInt32Range(0, rowCount);
    return yield partition;
  }
  const generateSplit = config.data as (seed: number) => SampleSplit | Promise<SampleSplit>;
  const codeByGroupKey = new Map<unknown, number>();
  for (const seed of config.seeds) {
    const pendingSnapshot = Promise.try(generateSplit, seed).then((split) => takeSnapshot(split, config));
    const snapshot = await waitUnlessAborted(pendingSnapshot, signal);
    const partition = await createSinglePartition(snapshot, [seed], config, signal);
    const [trainPart, { groups }] = snapshot.parts;
    if (groups) partition.test.groupIds = factorizeKeys(groups, codeByGroupKey);
    else partition.test.rowHashes = await hashRows(snapshot.dataset.x, signal, trainPart.rowCount);
    yield partition;
  }
}
