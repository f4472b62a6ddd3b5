/** Means and 95% intervals. Only arithmetic and square roots are used, so results are bit-identical on every engine. */
import { createError } from './errors.ts';

export type Interval = [low: number, high: number];

/** A mean with its standard error and 95% interval, which are null below two runs. */
export interface Difference {
  mean: number;
  standardError: number | null;
  interval: Interval | null;
}

export interface Estimate extends Difference {
  /** The standard deviation of the run scores; null for fewer than two runs. */
  sd: number | null;
}

/** The two sources of variance of a mean score. Both are linear, so a paired difference is an elementwise subtraction. */
export interface VarianceComponents {
  /** The score under each seed, over all of that seed's test rows. */
  seedScores: number[];
  /** The influence of each independent group of test rows on the mean score. */
  influences: number[];
  /** Whether each seed draws an independent test set. If so, `influences` covers only the first seed's rows. */
  freshRows?: boolean;
  runs: number;
}

export const Z_95 = 1.959963984540054;
/**
 * With infinite `runs`, the interval is conditional on the trained networks, and the seeds are repeats of
 * cross-validation. Each averages several folds, and 1 degree of freedom would widen the interval sixfold.
 */
const MIN_CONDITIONAL_SEED_COUNT = 6;
const T_CRITICAL_VALUES = [
  12.70620474, 4.30265273, 3.182446305, 2.776445105, 2.570581836, 2.446911851, 2.364624252, 2.306004135, 2.262157163,
  2.228138852,
];

/** Returns the 97.5% quantile of Student's t. Above 10 degrees of freedom, Fisher's expansion is accurate to 1e-5. */
export function getTCriticalValue(degreesOfFreedom: number): number {
  const coefficients = [1.589534053, 2.55584968, 2.822498616, 2.37227123, Z_95];
  return (
    T_CRITICAL_VALUES[degreesOfFreedom - 1] ??
    coefficients.reduce((total, coefficient) => total / degreesOfFreedom + coefficient)
  );
}

export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i];
  return total;
}

export function mean(values: ArrayLike<number>): number {
  return sum(values) / values.length;
}

export function median(values: ArrayLike<number>): number {
  const sorted = Float64Array.from(values).sort();
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** The sample variance; 0 for fewer than two values. */
function variance(values: readonly number[]): number {
  const center = mean(values);
  let sumOfSquares = 0;
  for (const value of values) sumOfSquares += (value - center) * (value - center);
  return sumOfSquares / Math.max(1, values.length - 1);
}

/** Estimates the variance of the mean score and its 95% critical value `t`, by the Welch–Satterthwaite equation. */
function estimateVariance({ seedScores, influences, freshRows, runs }: VarianceComponents): {
  meanVariance: number;
  t: number;
} {
  const seedVariance = variance(seedScores) / seedScores.length;
  const rowVariance = variance(influences) * influences.length;
  if (freshRows) {
    // Seed scores already include the row variance, but a few can agree by chance, so `rowVariance` is a lower bound.
    const t = getTCriticalValue(Math.max(1, seedScores.length - 1));
    return t * t * seedVariance >= Z_95 * Z_95 * rowVariance
      ? { meanVariance: seedVariance, t }
      : { meanVariance: rowVariance, t: Z_95 };
  }
  const meanVariance = seedVariance + rowVariance;
  const seedFraction = seedVariance / meanVariance || 0;
  const computeWeight = (fraction: number, count: number): number => (fraction * fraction) / Math.max(1, count - 1);
  const seedCount = Number.isFinite(runs) ? seedScores.length : Math.max(seedScores.length, MIN_CONDITIONAL_SEED_COUNT);
  const degreesOfFreedom =
    1 / (computeWeight(seedFraction, seedCount) + computeWeight(1 - seedFraction, influences.length));
  // Adding 1e-9 prevents rounding error from flooring an integer to the one below.
  return { meanVariance, t: getTCriticalValue(Math.floor(degreesOfFreedom + 1e-9)) };
}

function computeTInterval(evidence: VarianceComponents): Difference {
  const center = mean(evidence.seedScores);
  if (evidence.runs < 2 || Number.isNaN(center)) return { mean: center, standardError: null, interval: null };
  const { meanVariance, t } = estimateVariance(evidence);
  const standardError = Math.sqrt(meanVariance);
  return { mean: center, standardError, interval: [center - t * standardError, center + t * standardError] };
}

/**
 * Computes Wilson's interval at the sample size implied by the variance. A symmetric interval is too narrow for a
 * `proportion` near 1, and has zero width at exactly 1.
 */
function computeWilsonInterval(proportion: number, evidence: VarianceComponents): Interval {
  const { meanVariance, t } = estimateVariance(evidence);
  const inverseSampleSize = meanVariance / (proportion * (1 - proportion)) || 1 / evidence.influences.length;
  return computeWilsonBounds(proportion, t * t * inverseSampleSize);
}

/** `ratio` is the squared critical value divided by the sample size. */
export function computeWilsonBounds(proportion: number, ratio: number): Interval {
  const halfWidth = Math.sqrt(ratio * (proportion * (1 - proportion) + ratio / 4));
  return [(proportion + ratio / 2 - halfWidth) / (1 + ratio), (proportion + ratio / 2 + halfWidth) / (1 + ratio)];
}

/** Estimates a mean score with an interval capped at 1. `isProportion` selects Wilson's interval, for accuracies. */
export function estimateScore(
  evidence: VarianceComponents,
  runScores: readonly number[],
  isProportion: boolean,
): Estimate {
  const { mean, standardError, interval } = computeTInterval(evidence);
  if (!interval) return { mean, sd: null, standardError, interval };
  const [low, high] = isProportion && evidence.influences.length > 0 ? computeWilsonInterval(mean, evidence) : interval;
  return {
    mean,
    sd: Math.sqrt(variance(runScores)),
    standardError,
    interval: [Math.min(mean, isProportion ? Math.max(0, low) : low), Math.max(mean, Math.min(1, high))],
  };
}

/** Computes the score of cell `a` minus that of cell `b`. Both must have the same seeds and test rows. */
export function pairedDifference(a: { evidence: VarianceComponents }, b: { evidence: VarianceComponents }): Difference {
  const subtractComponent = (component: 'seedScores' | 'influences'): number[] => {
    const [left, right] = [a?.evidence?.[component], b?.evidence?.[component]];
    if (!left || left.length !== right?.length) {
      throw createError('unpairedCells', { caller: 'pairedDifference' });
    }
    return left.map((value, i) => value - right[i]);
  };
  const [seedScores, influences] = [subtractComponent('seedScores'), subtractComponent('influences')];
  return computeTInterval({ ...a.evidence, seedScores, influences });
}
