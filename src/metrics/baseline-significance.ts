/** Tests whether a balanced accuracy is significantly above chance, for any class sizes. */
import { computeLog } from './log-loss.ts';
import { solveConstrainedRecalls } from './recall-interval.ts';
import { sum } from './statistics.ts';

/**
 * The critical value in standard deviations; a single independent test would use about 2. The tested model is the best
 * of many, and cross-validated predictions are correlated, which inflates the null standard deviation by up to √2.
 */
const CRITICAL_Z = 3.5;

/**
 * A likelihood-ratio test. An interval from the observed variance is not valid here: a class of four rows that are all
 * correct by chance has an observed variance of 0.
 */
export function isAboveChance(allRecalls: readonly number[], allSizes: readonly number[]): boolean {
  const isNonEmptyClass = (_value: number, k: number): boolean => allSizes[k] > 0;
  const [recalls, sizes] = [allRecalls.filter(isNonEmptyClass), allSizes.filter(isNonEmptyClass)];
  if (!(sum(recalls) > 1)) return false;
  // Under the null hypothesis the recalls sum to 1.
  const nullRecalls = solveConstrainedRecalls(recalls, sizes, (candidateRecalls) => sum(candidateRecalls) <= 1);
  const computeDevianceTerm = (observed: number, expected: number): number =>
    observed > 0 ? observed * computeLog(observed / expected) : 0;
  const deviances = recalls.map(
    (recall, k) =>
      sizes[k] * (computeDevianceTerm(recall, nullRecalls[k]) + computeDevianceTerm(1 - recall, 1 - nullRecalls[k])),
  );
  return 2 * sum(deviances) > CRITICAL_Z * CRITICAL_Z;
}
