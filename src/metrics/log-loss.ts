/** Logarithms that are bit-identical on every JavaScript engine, unlike those of `Math`. */
import { compute } from '../runtime/compute.ts';
import { sum } from './statistics.ts';

/** Returns −log(max(p, `minProbability`)) for each p of `probabilities`. `minProbability` must be a normal number. */
export function computeNegativeLogs(probabilities: Float64Array, minProbability: number): Float64Array {
  return compute({ flops: 0 }, ({ kernels }) => {
    const losses = new Float64Array(probabilities.length);
    for (let i = 0; i < losses.length; i++) losses[i] = 0 - kernels.log(Math.max(probabilities[i], minProbability));
    return losses;
  });
}

export function sumNegativeLogs(probabilities: Float64Array, minProbability: number): number {
  return sum(computeNegativeLogs(probabilities, minProbability));
}

/** The natural logarithm of a positive normal number. */
export function computeLog(value: number): number {
  return compute({ flops: 0 }, ({ kernels }) => kernels.log(value));
}
