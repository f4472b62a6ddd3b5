/** Confidence intervals for the mean recall, for any class sizes. */
import { countOccurrences } from '../utils/index-arrays.ts';
import { type Interval, mean, sum, Z_95 } from './statistics.ts';

const BISECTION_COUNT = 60;
/** The degrees of freedom of a class with one row. Other classes have their row count minus 1. */
const MIN_DEGREES_OF_FREEDOM = 0.2;

/**
 * Computes the effective sample size of each class. Rows of one group are discounted by how strongly they share a
 * label: ten scans of one patient count as one row, while a site with mixed labels is not discounted.
 */
export function computeEffectiveClassSizes(y: Float64Array, groupIds: Int32Array, classCount: number): number[] {
  const groupSizes = countOccurrences(groupIds);
  const groupCountsByClass = Array.from({ length: classCount }, () => new Map<number, number>());
  groupIds.forEach((group, i) => {
    groupCountsByClass[y[i]].set(group, (groupCountsByClass[y[i]].get(group) ?? 0) + 1);
  });
  const squaredSizeSum = groupSizes.reduce((total, size) => total + size * size, 0);
  return groupCountsByClass.map((counts) => {
    const classSize = sum([...counts.values()]);
    const classFraction = classSize / y.length;
    // Σ (count − classFraction·groupSize)² over all groups, computed from only the groups that contain the class.
    const clusterVariance =
      classFraction * classFraction * squaredSizeSum +
      sum(Array.from(counts, ([group, count]) => count * (count - 2 * classFraction * groupSizes[group])));
    return classSize / Math.max(1, clusterVariance / (classSize * (1 - classFraction)) || 1);
  });
}

/**
 * Lowers `observedRecalls` along the constrained maximum-likelihood path until `isConstraintMet` returns true.
 * Each recall p solves size·(observed − p) = lambda·p·(1 − p), where lambda is the Lagrange multiplier of their sum.
 */
export function solveConstrainedRecalls(
  observedRecalls: readonly number[],
  classSizes: readonly number[],
  isConstraintMet: (recalls: number[], lambda: number) => boolean,
): number[] {
  const computeRecalls = (lambda: number): number[] =>
    observedRecalls.map((recall, k) => {
      const [size, lambdaPlusSize] = [classSizes[k], lambda + classSizes[k]];
      return (
        (2 * size * recall) /
        (lambdaPlusSize + Math.sqrt(Math.max(0, lambdaPlusSize * lambdaPlusSize - 4 * lambda * size * recall)))
      );
    });
  let [low, high] = [0, 4 * (sum(classSizes) + Z_95 * Z_95)];
  for (let i = 0; i < BISECTION_COUNT; i++) {
    const middle = (low + high) / 2;
    if (isConstraintMet(computeRecalls(middle), middle)) high = middle;
    else low = middle;
  }
  return computeRecalls(high);
}

/**
 * Computes the 95% score interval of the mean recall: Wilson's interval for several proportions. Each variance is taken
 * at the hypothesized recall, not the observed one, so a class of 3 rows with recall 1 still has nonzero variance.
 */
export function computeMeanRecallInterval(observedRecalls: readonly number[], classSizes: readonly number[]): Interval {
  const degreesOfFreedom = classSizes.map((size) => Math.max(MIN_DEGREES_OF_FREEDOM, size - 1));
  const isRejected = (recalls: number[], lambda: number): boolean =>
    lambda * lambda * sum(recalls.map((p, k) => (p * (1 - p)) / degreesOfFreedom[k])) > Z_95 * Z_95;
  const computeLowerBound = (recalls: readonly number[]): number =>
    mean(solveConstrainedRecalls(recalls, degreesOfFreedom, isRejected));
  return [computeLowerBound(observedRecalls), 1 - computeLowerBound(observedRecalls.map((recall) => 1 - recall))];
}
