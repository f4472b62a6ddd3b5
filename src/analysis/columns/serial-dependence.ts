/** Measures whether rows that are adjacent in some order have similar values. */
import { mean } from '../../metrics/statistics.ts';
import { factorizeKeys } from '../../model-selection/row-groups.ts';
import { square } from '../../preprocessing/vectors.ts';
import { countOccurrences } from '../../utils/index-arrays.ts';

/** Under independence, the ratio of n adjacent pairs has a standard error of about 1/√n. */
const CRITICAL_Z = 3;
/** A weaker dependence than this ratio has a negligible effect on a score. */
const MAX_DEPENDENT_RATIO = 0.9;

/** Computes the probability that two random entries of `values` differ. */
export function computeGiniImpurity(values: Float64Array): number {
  return 1 - countOccurrences(factorizeKeys(values)).reduce((total, size) => total + square(size / values.length), 0);
}

/**
 * Divides the mean distance of the pairs (`left[i]`, `right[i]`) by that of two random entries of `population`. The
 * distance is the squared difference or, if `isCategorical`, 0 or 1. NaN if `population` is constant.
 */
export function computeDistanceRatio(
  left: Float64Array,
  right: Float64Array,
  population: Float64Array,
  isCategorical: boolean,
): number {
  const distances = left.map((value, i) =>
    isCategorical ? Math.sign(Math.abs(value - right[i])) : square(value - right[i]),
  );
  const values = population.filter((value) => !Number.isNaN(value));
  const center = mean(values);
  const expectedDistance = isCategorical
    ? computeGiniImpurity(values)
    : 2 * mean(values.map((value) => square(value - center)));
  return mean(distances.filter((distance) => !Number.isNaN(distance))) / expectedDistance;
}

/** Returns von Neumann's ratio of `labels` if it shows that adjacent entries are similar, and otherwise undefined. */
export function measureSerialDependence(labels: Float64Array, isClassification: boolean): number | undefined {
  const ratio = computeDistanceRatio(labels.subarray(1), labels, labels, isClassification);
  return ratio < Math.min(MAX_DEPENDENT_RATIO, 1 - CRITICAL_Z / Math.sqrt(labels.length)) ? ratio : undefined;
}
