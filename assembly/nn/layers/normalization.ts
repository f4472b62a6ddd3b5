// Code shared by batch and layer normalization. Both standardize their input in place and output
// gamma·normalized + beta. The parameters are gamma, followed by beta.

import { fill } from '../../blas/vector';
import { getAddress, multiplyAdd } from '../../math/simd';
import { NORM_EPSILON } from '../constants';
import { LayerOperation, Shard } from '../network';
import { storeColumnBlock, sumRows } from './column-blocks';

/** 1/√(variance + ε). Returns NaN for an infinite variance, because 0 would silently zero the input. */
export function computeInverseStd(variance: f64): f64 {
  return 1 / sqrt(variance + NORM_EPSILON) + (variance - variance);
}

export function forwardAffine(op: LayerOperation, shard: Shard): void {
  const width = op.width;
  for (let j = 0; j < width; j += 4) {
    const gamma = getAddress(shard.getParameters(op), j);
    const beta = getAddress(gamma, width);
    const gammaLow = v128.load(gamma);
    const gammaHigh = v128.load(gamma, 16);
    const betaLow = v128.load(beta);
    const betaHigh = v128.load(beta, 16);
    let normalized = getAddress(shard.getInput(op), j);
    let output = getAddress(shard.getOutput(op), j);
    for (
      let i = shard.rowCount;
      i > 0;
      i--, normalized = getAddress(normalized, width), output = getAddress(output, width)
    ) {
      const low = multiplyAdd(gammaLow, v128.load(normalized), betaLow);
      const high = multiplyAdd(gammaHigh, v128.load(normalized, 16), betaHigh);
      inline.always(storeColumnBlock(output, low, high, width - j));
    }
  }
}

/** Accumulates the gradients of gamma and beta, and overwrites `delta` with the gradient of the normalized input. */
export function backwardAffine(op: LayerOperation, shard: Shard): void {
  const width = op.width;
  sumRows(getAddress(shard.getGradient(op), width), shard.getDelta(op), shard.rowCount, width, shard.shouldAccumulate);
  if (!shard.shouldAccumulate) fill(shard.getGradient(op), 0, width);
  for (let j = 0; j < width; j += 4) {
    const gamma = getAddress(shard.getParameters(op), j);
    const gammaGradient = getAddress(shard.getGradient(op), j);
    const gammaLow = v128.load(gamma);
    const gammaHigh = v128.load(gamma, 16);
    let sumLow = v128.load(gammaGradient);
    let sumHigh = v128.load(gammaGradient, 16);
    let normalized = getAddress(shard.getInput(op), j);
    let delta = getAddress(shard.getDelta(op), j);
    for (
      let i = shard.rowCount;
      i > 0;
      i--, normalized = getAddress(normalized, width), delta = getAddress(delta, width)
    ) {
      const low = v128.load(delta);
      const high = v128.load(delta, 16);
      sumLow = multiplyAdd(low, v128.load(normalized), sumLow);
      sumHigh = multiplyAdd(high, v128.load(normalized, 16), sumHigh);
      inline.always(storeColumnBlock(delta, f64x2.mul(low, gammaLow), f64x2.mul(high, gammaHigh), width - j));
    }
    inline.always(storeColumnBlock(gammaGradient, sumLow, sumHigh, width - j));
  }
}

/**
 * Backpropagates `delta` through standardization by removing its components along the constant vector and along
 * `normalized`. `meanDelta` is the mean of delta, and `meanProduct` is the mean of delta·normalized.
 */
export function backwardStandardize(
  delta: v128,
  normalized: v128,
  meanDelta: v128,
  meanProduct: v128,
  inverseStd: v128,
): v128 {
  return f64x2.mul(inverseStd, f64x2.sub(delta, multiplyAdd(normalized, meanProduct, meanDelta)));
}
