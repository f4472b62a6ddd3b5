import { square } from '../vectors.ts';

/**
 * Returns the condition number of the second moments of [x, 1]: diag(variances, 0) + v·vᵀ in the principal axes of x,
 * with v = [offsets, 1]. Its eigenvalues are the roots of 1 + Σ offset²/(variance − t) − 1/t, increasing between poles.
 */
export function computeConditionNumberWithBias(variances: Float64Array, offsets: Float64Array): number {
  const findRoot = (low: number, high: number): number => {
    // Geometric bisection reaches full precision in 66 iterations for a root of any magnitude.
    for (let iteration = 0; iteration < 66; iteration++) {
      const t = Math.sqrt(low) * Math.sqrt(high);
      let value = 1 - 1 / t;
      for (let i = 0; i < offsets.length; i++) value += offsets[i] * (offsets[i] / (variances[i] - t));
      if (value < 0) low = t;
      else high = t;
    }
    return high;
  };
  const upperBound = offsets.reduce((sum, offset) => sum + square(offset), variances[0] + 1);
  const ratio = findRoot(variances[0], upperBound) / findRoot(Number.MIN_VALUE, variances[variances.length - 1]);
  return Number.isNaN(ratio) ? Infinity : ratio;
}
