/** Refits the selected candidates as one ensemble. */

import { addBounds } from '../../ensemble/bounds.ts';
import type { Ensemble } from '../../ensemble/index.ts';
import { mean } from '../../metrics/statistics.ts';
import { FrozenMlp } from '../../nn/frozen-mlp.ts';
import { Preprocessor } from '../../preprocessing/index.ts';
import { Random } from '../../runtime/random.ts';
import type { FitResult } from '../fit/types.ts';
import type { FitJob } from '../scheduler.ts';
import { createCandidate, runFitJobs, type SearchCandidate } from './candidate-search.ts';
import type { CompareFinding, Score } from './comparison.ts';
import { estimateStepFlops } from './plan.ts';
import type { SearchResult } from './search-result.ts';
import { countClassSizes } from './splitters.ts';

/** Above this cost per network, the number of networks is reduced proportionally, to a minimum of 2. */
const NETWORK_FLOP_BUDGET = 4e9;
/** A network trains for at most this multiple of the search's step limit, or one epoch, whichever is longer. */
const MAX_STEP_MULTIPLIER = 1.5;
/** Averaging reduces overfitting, so the best step of an ensemble is later than that of a single network. */
const BEST_STEP_MULTIPLIER = 1.7;

export interface EnsembleOptions {
  members: readonly SearchCandidate[];
  trainIndices: Int32Array;
  maxNetworkCount: number;
  balanced: boolean;
  onProgress: (fraction: number) => void;
}

/** A refit has no validation rows, so the step count is derived from the best epoch count on one search fold. */
function computeStepCount(
  { runs }: SearchCandidate,
  networkIndex: number,
  rowCount: number,
  { search, context: { plan }, maxSteps }: SearchResult,
): number {
  const foldIndex = networkIndex % runs.length;
  const equivalentSteps =
    ((runs[foldIndex].bestStep as number) * rowCount) / search.folds[foldIndex].trainIndices.length;
  return Math.ceil(
    Math.min(
      BEST_STEP_MULTIPLIER * equivalentSteps,
      maxSteps ?? Math.max(MAX_STEP_MULTIPLIER * plan.steps, rowCount / plan.batchSize),
    ),
  );
}

/** Estimates the mean cost of training one network of `members` on all rows. */
export function estimateNetworkFlops(searchResult: SearchResult, members: readonly SearchCandidate[]): number {
  const { samples, context } = searchResult;
  const costs = members.flatMap((candidate) =>
    candidate.runs.map(
      ({ parameterCount }, networkIndex) =>
        computeStepCount(candidate, networkIndex, samples.rowIndices.length, searchResult) *
        estimateStepFlops(parameterCount, context.plan.batchSize),
    ),
  );
  return mean(costs);
}

/** Independent of `trainIndices`, so the final ensemble has as many networks as the one that was evaluated. */
function countNetworksPerMember(searchResult: SearchResult, { members, maxNetworkCount }: EnsembleOptions): number {
  const budgetedNetworkCount =
    maxNetworkCount * Math.min(1, NETWORK_FLOP_BUDGET / estimateNetworkFlops(searchResult, members));
  return Math.max(Math.ceil(2 / members.length), Math.floor(budgetedNetworkCount / members.length));
}

/** Trains `options.members` on `options.trainIndices`. Returns undefined if any network diverges. */
export async function trainEnsemble(
  searchResult: SearchResult,
  options: EnsembleOptions,
): Promise<Ensemble | undefined> {
  const { samples, context, dataset, targetScaler } = searchResult;
  const { members, trainIndices, balanced, onProgress } = options;
  const networksPerMember = countNetworksPerMember(searchResult, options);
  const savedModels = members.map((): FitResult['savedModel'][] => []);
  let completedCount = 0;
  const split = { trainIndices };
  const jobGroups = members.map((member, memberIndex) => {
    return Array.from({ length: networksPerMember }, (_, networkIndex): FitJob => {
      const { seed } = new Random(context.plan.seed).deriveStream(`network ${memberIndex} ${networkIndex}`);
      const steps = computeStepCount(member, networkIndex, trainIndices.length, searchResult);
      return {
        request: { dataset: context.dataset, split, candidate: createCandidate(member, context, steps), seed },
        onComplete: (response) => {
          savedModels[memberIndex][networkIndex] = response.savedModel;
          onProgress(++completedCount / (networksPerMember * members.length));
        },
      };
    });
  });
  await runFitJobs(jobGroups, context);

  const completeMembers = savedModels.filter((models) => models.every((model) => model !== undefined));
  if (completeMembers.length < members.length) return undefined;
  const ensemble: Ensemble = {
    label: samples.label.name,
    classes: samples.classes,
    classSizes: [...countClassSizes(samples, trainIndices)],
    balanced: balanced && !targetScaler,
    target: targetScaler,
    trainingColumns: dataset.columnNames,
    matrixColumns: dataset.frame.schema.flatMap(({ name, kind }) => (kind === 'number' ? name : [])),
    members: completeMembers.map((models) => ({
      preprocessor: Preprocessor.fromJSON(models[0].preprocessor),
      networks: models.map(({ network }) => FrozenMlp.fromJSON(network)),
    })),
  };
  return addBounds(ensemble, samples.frame, samples.y, trainIndices);
}

export function collectTestFindings(testScore: Score, validationScore: Score): CompareFinding[] {
  return testScore.interval[1] < validationScore.interval[0] ? [{ code: 'test-lower' }] : [];
}
