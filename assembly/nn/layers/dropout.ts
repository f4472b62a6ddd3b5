// Inverted dropout (Srivastava et al., 2014): retained units are scaled by 1/(1 − rate), so inference needs no scaling.
// The cache (rowCount × width) stores the scaled mask for the backward pass.

import { deriveRandomKey, fillUniform } from '../../math/random';
import { getAddress } from '../../math/simd';
import { LayerOperation, Shard } from '../network';

function multiplyElementwise(product: usize, x: usize, mask: usize, count: i32): void {
  for (let i = 0; i < count; i += 2) {
    v128.store(getAddress(product, i), f64x2.mul(v128.load(getAddress(x, i)), v128.load(getAddress(mask, i))));
  }
}

export function forwardDropout(op: LayerOperation, shard: Shard): void {
  const net = shard.net;
  const count = shard.rowCount * op.width;
  const mask = shard.getCache(op);
  // The mask depends only on the step, the layer and the entry's index in the batch, not on the sharding.
  const key = deriveRandomKey(deriveRandomKey(net.dropoutKey, net.stepCount), op.index);
  fillUniform(key, (net.rowOffset + shard.firstRow) * op.width, mask, count);
  const rate = f64x2.splat(net.dropoutRate);
  const keepScale = f64x2.splat(1 / (1 - net.dropoutRate));
  for (let i = 0; i < count; i += 2) {
    v128.store(getAddress(mask, i), v128.and(keepScale, f64x2.ge(v128.load(getAddress(mask, i)), rate)));
  }
  multiplyElementwise(shard.getOutput(op), shard.getInput(op), mask, count);
}

export function backwardDropout(op: LayerOperation, shard: Shard): void {
  multiplyElementwise(shard.getDelta(op), shard.getDelta(op), shard.getCache(op), shard.rowCount * op.width);
}
