/** Creates the validation folds of a search and scores predictions on them. */

import { type Evaluation, Evaluator } from '../../metrics/evaluator.ts';
import { mean } from '../../metrics/statistics.ts';
import { Random } from '../../runtime/random.ts';
import { concatArrays } from '../../utils/index-arrays.ts';
import { createError } from '../errors.ts';
import { factorizeKeys } from '../row-groups.ts';
import type { Plan } from './comparison.ts';
import type { ClusteredRows, SampleSet, TimeColumn, TrainTestSplit } from './search-data.ts';
import {
  assignClusters,
  countClassSizes,
  type IndexSplit,
  splitByTime,
  splitKFold,
  splitRandomly,
} from './splitters.ts';

/** Row limits per fold; more rows would not change the selection. Each class keeps `perRareClass` rows regardless. */
const MAX_ROW_COUNTS = { training: 100_000, validation: 8000, perRareClass: 30 };
/** Limits validation rows × classes, which is the cost of each validation pass. */
const MAX_PROBABILITY_COUNT = 4e6;
/** The fraction of the training rows in each time-series validation fold. */
const TIME_FOLD_FRACTION = 1 / 8;

export interface Fold {
  trainIndices: Int32Array;
  validation: ClusteredRows;
  repeatIndex: number;
  /** Seeds the initial weights. It differs between folds and is shared by all methods. */
  seed: number;
}

function sampleRows(maxRowCount: number, rowIndices: Int32Array, { y, classes }: SampleSet): Int32Array {
  const classCounts = new Int32Array(classes.length || 1);
  const minPerClass = Math.min(MAX_ROW_COUNTS.perRareClass, maxRowCount / classCounts.length);
  return rowIndices.filter((row, i) => classCounts[classes.length && y[row]]++ < minPerClass || i < maxRowCount);
}

/** Returns the latest fold first. With few distinct times, there may be fewer than `foldCount`, or one longer fold. */
function createTimeSeriesSplits(
  { samples, trainIndices }: TrainTestSplit,
  { name, values }: TimeColumn,
  foldCount: number,
): IndexSplit[] {
  const createSplit = (startFraction: number, endFraction: number): IndexSplit[] => {
    const split = splitByTime(samples, values, trainIndices, startFraction, endFraction);
    const trainClassSizes = split && countClassSizes(samples, split.trainIndices);
    return split
      ? [{ ...split, testIndices: split.testIndices.filter((row) => trainClassSizes?.[samples.y[row]] !== 0) }]
      : [];
  };
  const splits = Array.from({ length: foldCount }, (_, k) =>
    createSplit(1 - (k + 1) * TIME_FOLD_FRACTION, 1 - k * TIME_FOLD_FRACTION),
  ).flat();
  if (splits.length === 0) splits.push(...createSplit(1 / 2, 1));
  if (splits.length === 0) throw createError('tooFewLaterRows', { column: name });
  return splits;
}

export function createValidationFolds(split: TrainTestSplit, plan: Plan): Fold[] {
  const { samples, trainIndices } = split;
  const maxValidationRows = Math.min(MAX_ROW_COUNTS.validation, MAX_PROBABILITY_COUNT / samples.classes.length);
  const createSplits = (seed: number): IndexSplit[] => {
    if (samples.time) return createTimeSeriesSplits(split, samples.time, plan.folds);
    return plan.folds > 1
      ? splitKFold(samples, trainIndices, plan.folds, seed)
      : [splitRandomly(samples, trainIndices, seed)];
  };
  return Array.from({ length: plan.repeats }, (_, repeatIndex) => {
    const random = new Random(plan.seed).deriveStream(repeatIndex);
    return createSplits(random.seed).map(({ trainIndices, testIndices }, foldIndex) => ({
      trainIndices: sampleRows(MAX_ROW_COUNTS.training, trainIndices, samples),
      validation: assignClusters(samples, sampleRows(maxValidationRows, testIndices, samples)),
      repeatIndex,
      seed: random.deriveStream(foldIndex).seed,
    }));
  }).flat();
}

/** Scores predictions on a prefix of the search's folds. */
export class FoldEvaluator {
  readonly evaluator: Evaluator;
  /** The validation targets of each fold. */
  readonly foldTargets: Float64Array[];
  private readonly folds: readonly Fold[];
  private readonly foldOffsets: number[];

  constructor(folds: readonly Fold[], y: Float64Array, { metric, validation }: Plan) {
    this.folds = folds;
    this.foldTargets = folds.map(({ validation: { rowIndices } }) => Float64Array.from(rowIndices, (row) => y[row]));
    // On a drifting series, predicting the last level would inflate R², so each time fold is centered on its own mean.
    this.foldOffsets = this.foldTargets.map((yTrue) => (metric === 'r2' && validation === 'later' ? mean(yTrue) : 0));
    const codeByCluster = new Map<number, number>();
    const groupIds = this.concatByRepeat(
      folds.map(({ validation: { clusterIds } }) => factorizeKeys(clusterIds, codeByCluster)),
    );
    const testSets = this.subtractFoldOffsets(this.foldTargets).map((yTrue, repeatIndex) => ({
      yTrue,
      groupIds: groupIds[repeatIndex],
    }));
    this.evaluator = new Evaluator(metric, testSets);
  }

  /** `predictions` has one entry per fold. Extra entries are ignored. */
  evaluatePredictions(predictions: readonly Float64Array[]): Evaluation {
    return this.evaluator.evaluatePredictions(this.subtractFoldOffsets(predictions));
  }

  private subtractFoldOffsets(foldArrays: readonly Float64Array[]): Float64Array[] {
    return this.concatByRepeat(this.foldOffsets.map((offset, k) => foldArrays[k].map((value) => value - offset)));
  }

  private concatByRepeat<TypedArray extends Float64Array | Int32Array>(
    foldArrays: readonly TypedArray[],
  ): TypedArray[] {
    return [...Map.groupBy(foldArrays, (_, k) => this.folds[k].repeatIndex).values()].map(concatArrays);
  }
}
