/** Accuracy summaries and paired comparisons, from which the lesson's findings are generated. */

import { estimateScore, type Interval, pairedDifference, type VarianceComponents } from '../metrics/statistics.ts';
import type { Cell } from '../model-selection/experiment/result.ts';
import { objectValidator, validateOption } from '../utils/validation.ts';

export interface Accuracy {
  /** Over the seeds on which neither side of the contrast diverged; NaN if this side always did. */
  mean: number;
  sd: number | null;
  interval: Interval | null;
  /** One for each seed; NaN where training diverged. */
  runs: number[];
  diverged: number;
}

/** 'higher' and 'lower' require an interval that excludes 0 and, with one seed, a difference of `SEED_NOISE_THRESHOLD`. */
export type Verdict = 'higher' | 'lower' | 'same' | 'unclear' | 'diverged';

/**
 * The accuracy difference that seed variance alone can produce. The difference between PCA whitening and raw input has
 * a standard deviation of 1.4 percentage points over seeds; this is about twice that.
 */
export const SEED_NOISE_THRESHOLD = 0.03;

/** A comparison of one input with a baseline, paired by seed. */
export interface Contrast {
  accuracy: Accuracy;
  baseline: Accuracy;
  difference: number;
  interval: Interval | null;
  verdict: Verdict;
  /** The number of seeds on which the input scored above the baseline. */
  wins: number;
}

/** Returns the evidence of `cell`, excluding the seeds on which `cell` or `otherCell` diverged. */
function getPairedEvidence(cell: Cell, otherCell: Cell): VarianceComponents {
  const [evidence, otherEvidence] = [cell.evidence, otherCell.evidence];
  if (!cell.diverged && !otherCell.diverged && evidence.influences.length === otherEvidence.influences.length)
    return evidence;
  const seedScores = evidence.seedScores.filter((score, i) => !Number.isNaN(score + otherEvidence.seedScores[i]));
  return { seedScores, influences: [], runs: seedScores.length };
}

/** Uses the seeds that `otherCell` also completed, if any, so that the two means agree with their reported difference. */
export function summarizeAccuracy(cell: Cell, otherCell = cell): Accuracy {
  const pairedEvidence = getPairedEvidence(cell, otherCell);
  const evidence = pairedEvidence.runs > 0 ? pairedEvidence : getPairedEvidence(cell, cell);
  const { mean, sd, interval } = estimateScore(evidence, evidence.seedScores, true);
  const runs = cell.evidence.seedScores;
  return { mean, sd, interval, runs, diverged: runs.filter(Number.isNaN).length };
}

function classifyDifference(a: VarianceComponents, b: VarianceComponents): Verdict {
  if (a.runs === 0) return 'diverged';
  if (a.seedScores.every((score, i) => score === b.seedScores[i])) return 'same';
  if (a.runs === 1 && Math.abs(a.seedScores[0] - b.seedScores[0]) < SEED_NOISE_THRESHOLD) return 'unclear';
  // Test-row variance provides an interval even for a single run.
  const { interval } = pairedDifference({ evidence: { ...a, runs: a.runs + a.influences.length } }, { evidence: b });
  if (interval && interval[0] > 0) return 'higher';
  return interval && interval[1] < 0 ? 'lower' : 'unclear';
}

/** Compares two cells of experiments that had the same seeds and test rows, and no folds. */
export function contrast(cell: Cell, baseline: Cell): Contrast {
  validateOption('contrast', 'cell.evidence', cell?.evidence, objectValidator);
  validateOption('contrast', 'baseline.evidence', baseline?.evidence, objectValidator);
  const [a, b] = [getPairedEvidence(cell, baseline), getPairedEvidence(baseline, cell)];
  const { mean, interval } = pairedDifference({ evidence: a }, { evidence: b });
  return {
    accuracy: summarizeAccuracy(cell, baseline),
    baseline: summarizeAccuracy(baseline, cell),
    difference: mean,
    // A difference of accuracies lies in [−1, 1], but an interval from few seeds can be wider.
    interval: interval && [Math.max(-1, interval[0]), Math.min(1, interval[1])],
    verdict: classifyDifference(a, b),
    wins: a.seedScores.filter((score, i) => score > b.seedScores[i]).length,
  };
}

/** Returns the index of the highest mean among entries with no diverged run, or −1 if there is none. */
export function findBestIndex(accuracies: readonly Accuracy[]): number {
  const means = accuracies.map(({ mean, diverged }) => (diverged > 0 ? -1 : mean));
  return Math.max(...means) < 0 ? -1 : means.indexOf(Math.max(...means));
}
