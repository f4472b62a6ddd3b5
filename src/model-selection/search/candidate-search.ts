/**
 * A search with pruning. Every method runs the initial folds at every learning rate. It then continues at its best
 * rate, one fold at a time, until it is pruned, the folds are exhausted, or the budget is spent.
 */

import type { DataFrame } from '../../data/data-frame.ts';
import type { Evaluation } from '../../metrics/evaluator.ts';
import { type Difference, type Interval, mean, pairedDifference, sum } from '../../metrics/statistics.ts';
import { computeTotalLoss } from '../fit/early-stopping.ts';
import type { Candidate, Dataset, FitResult, ValidationPredictions } from '../fit/types.ts';
import { type FitJob, runJobs } from '../scheduler.ts';
import type { Plan, Preprocessing } from './comparison.ts';
import { estimateStepFlops, SEARCH_FIT_OPTIONS } from './plan.ts';
import { type Fold, FoldEvaluator } from './validation-folds.ts';

/** A round is not started if its estimated cost would exceed this total. */
const SEARCH_FLOP_BUDGET = 6e10;
/** The first round uses as many folds as are needed to reach this many validation rows. */
const MIN_INITIAL_VALIDATION_ROWS = 50;
/** Wider than a 95% interval, because the leader is the maximum of several scores and is compared after each fold. */
const PRUNING_STANDARD_ERRORS = 3;
/** Cross-validation is repeated with a new shuffle only while the leader's interval is wider than this. */
const CONVERGED_INTERVAL_WIDTH = 0.08;
const WEIGHT_DECAY = 0.1;

/** One preprocessing method at one learning rate. */
export interface SearchCandidate {
  step: Preprocessing;
  scalesByRelevance?: boolean;
  learningRate: number;
  /** One result per completed fold, in fold order. */
  runs: FitResult[];
  /** The candidates with the same method, one per learning rate, including this one. */
  learningRateCandidates: SearchCandidate[];
}

export interface SearchContext {
  /** Regression targets are standardized. */
  dataset: Dataset<DataFrame>;
  targetEncodedColumns: readonly string[];
  plan: Plan;
  reproducible?: boolean;
  signal?: AbortSignal;
}

/** Every run of a search trains a ReLU network with Adam and weight averaging, for at most `steps` steps. */
export function createCandidate(
  { step, scalesByRelevance, learningRate }: SearchCandidate,
  { plan: { metric, hidden, batchSize }, targetEncodedColumns, reproducible }: SearchContext,
  steps: number,
): Candidate {
  const options = { ...SEARCH_FIT_OPTIONS, reproducible };
  return {
    preprocessing: { steps: step, options, limitsMemory: true, targetEncodedColumns, scalesByRelevance },
    hidden,
    network: { activation: 'relu', init: 'xavier', loss: metric === 'r2' ? 'mse' : 'cross-entropy' },
    training: { optimizer: 'adam', batchSize, learningRate, weightDecay: WEIGHT_DECAY, steps },
    averagesWeights: true,
  };
}

export function hasDiverged({ runs }: SearchCandidate): boolean {
  return runs.some(({ validationPredictions }) => !validationPredictions);
}

function getPredictions({ runs }: SearchCandidate, field: keyof ValidationPredictions): Float64Array[] {
  return runs.map(({ validationPredictions }) => (validationPredictions as ValidationPredictions)[field]);
}

/** The jobs of one group share a preprocessed input. The last groups are the slowest, so they start first. */
export function runFitJobs(
  jobGroups: FitJob[][],
  { dataset, plan, reproducible, signal }: SearchContext,
): Promise<void> {
  const columnCount = dataset.x.schema.length;
  return runJobs(jobGroups.toReversed().values(), {
    estimateWorkload: ({
      split,
      candidate: {
        hidden,
        training: { steps = 0 },
      },
    }) => ({
      runCount: jobGroups.flat().length,
      flopsPerRun: steps * estimateStepFlops((columnCount + hidden[1]) * hidden[0], plan.batchSize),
      bytesPerWorker: 8 * columnCount * Math.min(split.trainIndices.length, 100_000),
    }),
    reproducible,
    signal,
  });
}

export class CandidateSearch {
  /** Each method at its best learning rate, simplest first, excluding methods that diverged. */
  candidates: SearchCandidate[] = [];
  readonly folds: readonly Fold[];
  readonly initialFoldCount: number;
  readonly context: SearchContext;
  private readonly foldEvaluators: FoldEvaluator[] = [];
  /** The estimated cost of the completed runs. */
  spentFlops = 0;
  private completedRunCount = 0;

  constructor(folds: readonly Fold[], context: SearchContext) {
    this.folds = folds;
    this.context = context;
    let validationRowCount = 0;
    this.initialFoldCount = folds.filter(({ repeatIndex, validation }) => {
      validationRowCount += validation.rowIndices.length;
      return repeatIndex === 0 && validationRowCount - validation.rowIndices.length < MIN_INITIAL_VALIDATION_ROWS;
    }).length;
  }

  async runRounds(onProgress: (fraction: number) => void): Promise<this> {
    const { folds, context } = this;
    const { methods, learningRates } = context.plan;
    const sweeps = methods.map((step) => {
      const learningRateCandidates: SearchCandidate[] = [];
      for (const learningRate of learningRates)
        learningRateCandidates.push({ step, learningRate, runs: [], learningRateCandidates });
      return learningRateCandidates;
    });
    const expectedRunCount =
      methods.length * (learningRates.length * this.initialFoldCount + folds.length - this.initialFoldCount);
    const reportProgress = (): void =>
      onProgress(
        Math.min(1, Math.max(this.completedRunCount / expectedRunCount, this.spentFlops / SEARCH_FLOP_BUDGET)),
      );
    await this.trainCandidates(sweeps, this.initialFoldCount, reportProgress);
    const compareByLoss = (a: SearchCandidate, b: SearchCandidate): number =>
      this.computeEnsembleLoss([a]) - this.computeEnsembleLoss([b]);
    this.candidates = sweeps.flatMap((learningRateCandidates) =>
      learningRateCandidates
        .filter((candidate) => !hasDiverged(candidate))
        .sort(compareByLoss)
        .slice(0, 1),
    );

    let activeCandidates = this.candidates;
    for (
      let completedFoldCount = this.initialFoldCount;
      completedFoldCount < folds.length && activeCandidates.length > 0;
    ) {
      const { repeatIndex } = folds[completedFoldCount];
      const [leader] = activeCandidates.toSorted(
        (a, b) => this.evaluateCandidate(b).score.mean - this.evaluateCandidate(a).score.mean,
      );
      const [low, high] = this.evaluateCandidate(leader).score.interval as Interval;
      if (repeatIndex > 0 && high - low <= CONVERGED_INTERVAL_WIDTH) break;
      // Raw input is not pruned in the first repeat, because `versusRaw` is the main result of a comparison.
      activeCandidates = activeCandidates.filter(
        (candidate) => (candidate.step === 'none' && repeatIndex === 0) || !this.shouldPrune(candidate, leader),
      );
      // A repeat is scored as a whole, so only the first repeat advances one fold at a time.
      const nextFoldCount =
        repeatIndex === 0
          ? completedFoldCount + 1
          : folds.findLastIndex((fold) => fold.repeatIndex === repeatIndex) + 1;
      const foldFlops = sum(activeCandidates.map(({ runs }) => mean(runs.map((run) => this.estimateRunFlops(run)))));
      if (this.spentFlops + (nextFoldCount - completedFoldCount) * foldFlops > SEARCH_FLOP_BUDGET) break;
      await this.trainCandidates(
        activeCandidates.map((candidate) => [candidate]),
        nextFoldCount,
        reportProgress,
      );
      activeCandidates = activeCandidates.filter((candidate) => !hasDiverged(candidate));
      completedFoldCount = nextFoldCount;
    }
    this.candidates = this.candidates.filter((candidate) => !hasDiverged(candidate));
    return this;
  }

  /** Returns the cached evaluator of the first `foldCount` folds. */
  getFoldEvaluator(foldCount: number): FoldEvaluator {
    this.foldEvaluators[foldCount] ??= new FoldEvaluator(
      this.folds.slice(0, foldCount),
      this.context.dataset.y.data,
      this.context.plan,
    );
    return this.foldEvaluators[foldCount];
  }

  evaluateCandidate(candidate: SearchCandidate, foldCount = candidate.runs.length): Evaluation {
    return this.getFoldEvaluator(foldCount).evaluatePredictions(getPredictions(candidate, 'yPred'));
  }

  /** Computes the score of `candidate` minus that of `other`, paired on the folds that both completed. */
  computePairedDifference(candidate: SearchCandidate, other: SearchCandidate): Difference {
    const foldCount = Math.min(candidate.runs.length, other.runs.length);
    return pairedDifference(this.evaluateCandidate(candidate, foldCount), this.evaluateCandidate(other, foldCount));
  }

  /** Computes the validation loss of the averaged outputs of `members` on the first `foldCount` folds. */
  computeEnsembleLoss(members: readonly SearchCandidate[], foldCount = members[0].runs.length): number {
    const outputs = members.map((candidate) => getPredictions(candidate, 'outputs'));
    const losses = this.getFoldEvaluator(foldCount).foldTargets.map((yTrue, foldIndex) => {
      const meanOutputs = yTrue.map(
        (_, i) => sum(outputs.map((memberOutputs) => memberOutputs[foldIndex][i])) / members.length,
      );
      return computeTotalLoss(meanOutputs, yTrue, this.context.dataset.classCount ?? 0);
    });
    return sum(losses);
  }

  /** Counts the training steps and a preprocessor fit that may include whitening. */
  private estimateRunFlops({ losses, parameterCount }: FitResult): number {
    const [rowCount, columnCount] = [this.folds[0].trainIndices.length, this.context.dataset.x.schema.length];
    return (
      losses.length * estimateStepFlops(parameterCount, this.context.plan.batchSize) +
      2 * rowCount * columnCount * Math.min(rowCount, columnCount)
    );
  }

  private shouldPrune(candidate: SearchCandidate, leader: SearchCandidate): boolean {
    const { mean: meanDifference, standardError } = this.computePairedDifference(candidate, leader);
    return meanDifference + PRUNING_STANDARD_ERRORS * (standardError ?? 0) < 0;
  }

  /** Trains each candidate until it has completed `foldCount` folds. The candidates of a group share one method. */
  trainCandidates(candidateGroups: SearchCandidate[][], foldCount: number, onRun?: () => void): Promise<void> {
    const { context } = this;
    const { dataset, plan } = context;
    const jobs = candidateGroups.flatMap((candidates) => {
      return this.folds.slice(candidates[0].runs.length, foldCount).map((fold) => {
        const split = { trainIndices: fold.trainIndices, validationIndices: fold.validation.rowIndices };
        return candidates.map(
          (candidate): FitJob => ({
            request: { dataset, split, candidate: createCandidate(candidate, context, plan.steps), seed: fold.seed },
            onComplete: (response) => {
              candidate.runs[this.folds.indexOf(fold)] = response;
              this.spentFlops += this.estimateRunFlops(response);
              this.completedRunCount++;
              onRun?.();
            },
          }),
        );
      });
    });
    return runFitJobs(jobs, this.context);
  }
}
