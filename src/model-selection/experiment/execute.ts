/** Executes validated experiment configurations. */

import { isDataFrame } from '../../data/data-frame.ts';
import { sum } from '../../metrics/statistics.ts';
import { countParameters } from '../../nn/operations.ts';
import { countTrainingSteps } from '../../nn/options.ts';
import { Random } from '../../runtime/random.ts';
import type { FitRequest } from '../fit/fit-and-score.ts';
import { type FitJob, runJobs } from '../scheduler.ts';
import { aggregateRuns, type CompletedRun } from './aggregate.ts';
import type { ExperimentConfig } from './config.ts';
import { generatePartitions } from './partitions.ts';
import type { ExperimentResult } from './result.ts';
import type { DataSnapshot } from './snapshot.ts';
import type { ExperimentOptions } from './spec.ts';

/** The approximate fixed cost of a run, excluding its training steps. */
const RUN_OVERHEAD_FLOPS = 3e6;
const TYPICAL_OUTPUT_COUNT = 10;

function getFeatureShape({ dataset: { x, y } }: FitRequest): { rows: number; cols: number } {
  return { rows: y.rows, cols: isDataFrame(x) ? x.schema.length : x.cols };
}

function estimateRunFlops(request: FitRequest): number {
  const x = getFeatureShape(request);
  const { hidden, training } = request.candidate;
  const rowFlops = 6 * countParameters([x.cols, ...hidden, TYPICAL_OUTPUT_COUNT]);
  const fitFlops = 20 * x.cols * (x.cols + 20) * (x.rows + x.cols);
  const processedRowCount =
    countTrainingSteps(training, x.rows) * Math.min(training.batchSize ?? x.rows, x.rows) + x.rows;
  return RUN_OVERHEAD_FLOPS + fitFlops + processedRowCount * rowFlops;
}

/** Each fold has its own initial weights; otherwise the variance of a few initializations would dominate the intervals. */
function deriveNetworkSeed({ foldCount }: ExperimentConfig, seed: number, fold: number): number {
  return foldCount === 1 ? seed : new Random(seed).deriveStream(fold).seed;
}

/** Yields the runs of `config` in groups that share one input. Each job stores its result in `grid` for `aggregateRuns`. */
async function* generateJobGroups(
  config: ExperimentConfig,
  snapshot: DataSnapshot | undefined,
  grid: CompletedRun[][][],
  { onRun, signal }: { onRun: () => void; signal?: AbortSignal },
): AsyncGenerator<FitJob[]> {
  for await (const { dataset, split, seeds, test } of generatePartitions(config, snapshot, signal)) {
    for (const [preprocessIndex, preprocess] of config.preprocess.entries()) {
      const preprocessing = { steps: preprocess, options: config.fitOptions, standardizesTargets: true };
      yield seeds.flatMap((seed) =>
        config.settings.map(({ hidden, network, training }, settingIndex): FitJob => {
          const runIndex = config.seeds.indexOf(seed) * config.foldCount + test.fold;
          const measuresConditioning =
            config.measureConditioning && settingIndex === 0 && (runIndex === 0 || !snapshot);
          const candidate = { preprocessing, hidden, network, training, measuresConditioning };
          return {
            request: { dataset, split, candidate, seed: deriveNetworkSeed(config, seed, test.fold) },
            onComplete: (response) => {
              grid[preprocessIndex][settingIndex][runIndex] = { ...response, seed, test };
              onRun();
            },
          };
        }),
      );
    }
  }
}

export async function executeExperiments(
  configs: ExperimentConfig[],
  snapshots: (DataSnapshot | undefined)[],
  { onProgress, signal }: ExperimentOptions,
): Promise<ExperimentResult[]> {
  const grids = configs.map(({ preprocess, settings }) => preprocess.map(() => settings.map((): CompletedRun[] => [])));
  const totalRunCount = sum(
    configs.map(({ seeds, foldCount }, i) => grids[i].flat().length * seeds.length * foldCount),
  );
  let completedRunCount = 0;
  const onRun = (): void => onProgress?.({ done: ++completedRunCount, total: totalRunCount });
  onProgress?.({ done: completedRunCount, total: totalRunCount });
  if (totalRunCount === 0) return [];

  async function* generateAllJobGroups(): AsyncGenerator<FitJob[]> {
    for (const [i, config] of configs.entries())
      yield* generateJobGroups(config, snapshots[i], grids[i], { onRun, signal });
  }
  await runJobs(generateAllJobGroups(), {
    // The cost of the first run is the estimate for all runs.
    estimateWorkload: (request) => ({
      runCount: totalRunCount,
      flopsPerRun: estimateRunFlops(request),
      bytesPerWorker: 8 * getFeatureShape(request).rows * getFeatureShape(request).cols,
    }),
    reproducible: configs[0].fitOptions.reproducible,
    signal,
  });
  const results: ExperimentResult[] = [];
  for (const [i, config] of configs.entries()) results.push(await aggregateRuns(config, grids[i], signal));
  return results;
}
