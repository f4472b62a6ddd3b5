/** The second stage of the diagnosis: training is deterministic, so each remedy is tried before it is recommended. */
import { yieldToEventLoop } from '../../utils/event-loop.ts';
import {
  type Cause,
  type Hypothesis,
  hasLossRisen,
  type InactiveFractions,
  type LossSummary,
  listHypotheses,
  type SettingsFix,
  summarizeLosses,
  type TrainingDiagnostics,
} from './hypotheses.ts';
import type { TrainingMonitor } from './training-monitor.ts';

export interface Diagnosis extends InactiveFractions {
  cause: Cause;
  /** Undefined if the run only needs to continue, or if it cannot recover and no remedy has helped. */
  remedy?: SettingsFix;
  /** The training loss with `remedy`, after the same number of steps or epochs. */
  remedyLoss?: number;
  /** Defined if the loss rose by enough to suggest that the steps are too large. */
  lossRise?: LossSummary['rise'];
  varianceKept?: number;
}

/** The relative decrease in loss that confirms a remedy. Early in training, every loss is close to the baseline. */
const MIN_IMPROVEMENT = { stalled: 0.005, otherwise: 0.1 };
/** Steps or epochs between yields. They keep a page without workers responsive. */
const CHUNK_LENGTH = 10;

export interface DiagnosisOptions {
  /** The number of steps or epochs that the run was asked to take. */
  duration: number;
  /** Returns a new run that differs from the diagnosed one only by `remedy`. */
  startTrial(remedy: SettingsFix): TrainingMonitor;
  signal: AbortSignal;
}

async function runTrial(
  remedy: SettingsFix,
  { duration, startTrial, signal }: DiagnosisOptions,
): Promise<TrainingDiagnostics> {
  const monitor = startTrial(remedy);
  for (let done = 0; done < duration && !monitor.diverged; done += CHUNK_LENGTH) {
    await yieldToEventLoop();
    signal.throwIfAborted();
    monitor.train(Math.min(CHUNK_LENGTH, duration - done));
  }
  return monitor.getEvidence();
}

const getFinalLoss = ({ losses }: TrainingDiagnostics): number => losses[losses.length - 1];

/** Compares both the recent and the final loss, because either can mislead while the loss fluctuates. */
function isImprovement(trial: TrainingDiagnostics, original: TrainingDiagnostics): boolean {
  if (trial.diverged || original.diverged) return !trial.diverged;
  const { recentLoss, isStalled } = summarizeLosses(original);
  const factor = 1 - MIN_IMPROVEMENT[isStalled ? 'stalled' : 'otherwise'];
  return (
    summarizeLosses(trial).recentLoss < factor * recentLoss && getFinalLoss(trial) < factor * getFinalLoss(original)
  );
}

/** Returns the first hypothesis whose remedy lowers the training loss, or null if the run has converged or none does. */
export async function diagnoseTraining(
  evidence: TrainingDiagnostics,
  options: DiagnosisOptions,
): Promise<Diagnosis | null> {
  const summary = summarizeLosses(evidence);
  const createDiagnosis = (hypothesis: Hypothesis, remedyLoss?: number): Diagnosis => ({
    ...hypothesis,
    ...evidence.fractions,
    remedyLoss,
    lossRise: hasLossRisen(summary) ? summary.rise : undefined,
    varianceKept: evidence.config.reduction?.varianceKept,
  });
  const triedRemedies = new Set<string>();
  const hypotheses = listHypotheses(evidence);
  for (const hypothesis of hypotheses) {
    const { remedy } = hypothesis;
    if (!remedy) return createDiagnosis(hypothesis);
    if (triedRemedies.has(JSON.stringify(remedy))) continue;
    triedRemedies.add(JSON.stringify(remedy));
    const trial = await runTrial(remedy, options);
    if (isImprovement(trial, evidence)) return createDiagnosis(hypothesis, getFinalLoss(trial));
  }
  // These runs cannot recover, so they are reported even if no remedy has helped yet.
  if (evidence.diverged) return createDiagnosis({ cause: 'diverged' });
  return hypotheses[0]?.cause === 'dead-units' && evidence.fractions.dead === 1
    ? createDiagnosis({ cause: 'dead-units' })
    : null;
}
