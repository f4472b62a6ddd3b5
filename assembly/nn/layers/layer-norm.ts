// Layer normalization (Ba et al., 2016): each row is standardized independently.
// The cache (rowCount) stores each row's reciprocal standard deviation for the backward pass.

import { dot, scale } from '../../blas/vector';
import { getAddress, loadF64, storeF64, storePair, sumLanes } from '../../math/simd';
import { LayerOperation, Shard } from '../network';
import { backwardAffine, backwardStandardize, computeInverseStd, forwardAffine } from './normalization';

function computeRowMean(row: usize, width: i32): v128 {
  let sum = width & 1 ? v128.load64_zero(getAddress(row, width - 1)) : f64x2.splat(0);
  for (let j = 0; j + 1 < width; j += 2) sum = f64x2.add(sum, v128.load(getAddress(row, j)));
  return f64x2.splat(sumLanes(sum) / width);
}

export function forwardLayerNorm(op: LayerOperation, shard: Shard): void {
  const width = op.width;
  const inverseStds = shard.getCache(op);
  for (let i = 0, row = shard.getInput(op); i < shard.rowCount; i++, row = getAddress(row, width)) {
    const mean = computeRowMean(row, width);
    for (let j = 0; j < width; j += 2)
      storePair(getAddress(row, j), f64x2.sub(v128.load(getAddress(row, j)), mean), j + 1 < width);
    storeF64(inverseStds, i, computeInverseStd(dot(row, row, width) / width));
    scale(row, loadF64(inverseStds, i), row, width);
  }
  forwardAffine(op, shard);
}

export function backwardLayerNorm(op: LayerOperation, shard: Shard): void {
  backwardAffine(op, shard);
  const width = op.width;
  const inverseStds = shard.getCache(op);
  let normalized = shard.getInput(op);
  let delta = shard.getDelta(op);
  for (
    let i = 0;
    i < shard.rowCount;
    i++, normalized = getAddress(normalized, width), delta = getAddress(delta, width)
  ) {
    const meanDelta = computeRowMean(delta, width);
    const meanProduct = f64x2.splat(dot(delta, normalized, width) / width);
    const inverseStd = f64x2.splat(loadF64(inverseStds, i));
    for (let j = 0; j < width; j += 2) {
      const inputGradient = inline.always(
        backwardStandardize(
          v128.load(getAddress(delta, j)),
          v128.load(getAddress(normalized, j)),
          meanDelta,
          meanProduct,
          inverseStd,
        ),
      );
      storePair(getAddress(delta, j), inputGradient, j + 1 < width);
    }
  }
}
