/** Aggregates runs into cells. The order depends only on the spec, not on the order of completion. */

import { Evaluator } from '../../metrics/evaluator.ts';
import { scorePredictions } from '../../metrics/scores.ts';
import { median, pairedDifference } from '../../metrics/statistics.ts';
import { createYieldThrottle } from '../../utils/event-loop.ts';
import { concatArrays, createInt32Range } from '../../utils/index-arrays.ts';
import type { Conditioning, FitResult } from '../fit/types.ts';
import { groupRecurringRows } from '../row-groups.ts';
import type { ExperimentConfig } from './config.ts';
import type { TestTargets } from './partitions.ts';
import type { Cell, ExperimentResult, Run } from './result.ts';

export interface CompletedRun extends FitResult {
  seed: number;
  test: TestTargets;
}

/** Groups `items` by seed, because the folds of one seed are scored together as one test set. */
function groupBySeed<Item>({ seeds, foldCount }: ExperimentConfig, items: readonly Item[]): Item[][] {
  return seeds.map((_, k) => items.slice(k * foldCount, (k + 1) * foldCount));
}

function createEvaluator(config: ExperimentConfig, testSets: TestTargets[]): Evaluator {
  const recurringRowIds = testSets.every(({ rowHashes }) => rowHashes)
    ? groupRecurringRows(testSets.map(({ rowHashes }) => rowHashes as Float64Array))
    : testSets.map(({ groupIds }) => groupIds ?? new Int32Array());
  const groupIds = groupBySeed(
    config,
    recurringRowIds ?? testSets.map(({ yTrue, outputCount }) => createInt32Range(0, yTrue.length / outputCount)),
  );
  const seedTestSets = groupBySeed(config, testSets).map((folds, k) => ({
    yTrue: concatArrays(folds.map(({ yTrue }) => yTrue)),
    groupIds: concatArrays(groupIds[k]),
  }));
  return new Evaluator(config.metric, seedTestSets, !recurringRowIds);
}

function computeMedianConditioning(completedRuns: CompletedRun[]): Conditioning {
  const measurements = completedRuns.flatMap(({ conditioning }) => conditioning ?? []);
  return {
    conditionNumber: median(measurements.map(({ conditionNumber }) => conditionNumber)),
    effectiveConditionNumber: median(measurements.map(({ effectiveConditionNumber }) => effectiveConditionNumber)),
  };
}

function toRunResult(
  { metric }: ExperimentConfig,
  { seed, test, losses, testPredictions: predictions }: CompletedRun,
): Run {
  const score = predictions ? scorePredictions(metric, test.yTrue, predictions, test.outputCount).score : Number.NaN;
  return { seed, fold: test.fold, score, losses, diverged: !predictions };
}

/** `grid[p][s]` holds the runs of preprocessing p under setting s, ordered by seed and then by fold. */
export async function aggregateRuns(
  config: ExperimentConfig,
  grid: CompletedRun[][][],
  signal?: AbortSignal,
): Promise<ExperimentResult> {
  const cells: Cell[] = [];
  const yieldIfDue = createYieldThrottle(signal);
  const evaluator = createEvaluator(
    config,
    grid[0][0].map(({ test }) => test),
  );
  for (const [preprocessIndex, preprocess] of config.preprocess.entries()) {
    for (const [settingIndex, completedRuns] of grid[preprocessIndex].entries()) {
      const runs: Run[] = [];
      for (const completedRun of completedRuns) {
        await yieldIfDue();
        runs.push(toRunResult(config, completedRun));
      }
      const seedPredictions = groupBySeed(config, completedRuns).map((folds) => {
        const foldPredictions = folds.map(({ testPredictions }) => testPredictions);
        return foldPredictions.every((predictions) => predictions !== undefined)
          ? concatArrays(foldPredictions)
          : undefined;
      });
      const evaluation = evaluator.evaluatePredictions(
        seedPredictions,
        runs.map(({ score }) => score),
      );
      const { variant, training } = config.settings[settingIndex];
      cells.push({
        preprocess,
        learningRate: training.learningRate,
        variant,
        ...computeMedianConditioning(grid[preprocessIndex][0]),
        ...evaluation,
        versusFirst: pairedDifference(evaluation, cells[settingIndex] ?? evaluation),
        versusFirstVariant: pairedDifference(
          evaluation,
          cells[cells.length - (settingIndex % config.variantCount)] ?? evaluation,
        ),
        diverged: runs.some(({ diverged }) => diverged),
        runs,
      });
    }
  }
  const rankedCells = cells.filter(({ diverged }) => !diverged).sort((a, b) => b.score.mean - a.score.mean);
  return { metric: config.metric, cells, best: rankedCells[0] ?? null };
}
