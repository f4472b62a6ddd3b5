// Batch normalization (Ioffe and Szegedy, 2015): each column is standardized over the whole batch.
//
// This is a reduction across shards, so training splits it into two operations, `BatchMoments` and `BatchNorm`, with a
// barrier between them in both passes. Each shard has one block; it writes its partial sums before the barrier and
// combines those of all shards after it. Without `BatchMoments`, `BatchNorm` uses the running statistics.

import { addScaled, fill, scale } from '../../blas/vector';
import { getAddress, loadF64, multiplyAdd, storeF64 } from '../../math/simd';
import { OperationKind } from '../constants';
import { LayerOperation, Shard } from '../network';
import { storeColumnBlock, sumRows } from './column-blocks';
import { backwardStandardize, computeInverseStd, forwardAffine } from './normalization';

/** The rows of the cache that both operations share. The backward pass reuses the first two as scratch. */
enum CacheRow {
  ShardMean,
  ShardSquaredDeviations,
  Mean,
  InverseStd,
}

function getCacheRow(op: LayerOperation, shard: Shard, row: CacheRow): usize {
  return getAddress(shard.getCache(op), row * op.width);
}

/** Computes the shard's column means and sums of squared deviations. */
export function forwardBatchMoments(op: LayerOperation, shard: Shard): void {
  const width = op.width;
  const input = shard.getInput(op);
  const end = getAddress(input, shard.rowCount * width);
  const means = getCacheRow(op, shard, CacheRow.ShardMean);
  const squaredDeviations = getCacheRow(op, shard, CacheRow.ShardSquaredDeviations);
  sumRows(means, input, shard.rowCount, width, false);
  scale(means, 1 / <f64>shard.rowCount, means, width);
  for (let j = 0; j < width; j += 4) {
    const meanLow = v128.load(getAddress(means, j));
    const meanHigh = v128.load(getAddress(means, j), 16);
    let sumLow = f64x2.splat(0);
    let sumHigh = sumLow;
    for (let row = getAddress(input, j); row < end; row = getAddress(row, width)) {
      const low = f64x2.sub(v128.load(row), meanLow);
      const high = f64x2.sub(v128.load(row, 16), meanHigh);
      sumLow = multiplyAdd(low, low, sumLow);
      sumHigh = multiplyAdd(high, high, sumHigh);
    }
    inline.always(storeColumnBlock(getAddress(squaredDeviations, j), sumLow, sumHigh, width - j));
  }
}

/** Combines the shards' moments into the batch `means` and `variances`. Shard 0 stores the batch statistics. */
function combineMoments(op: LayerOperation, shard: Shard, means: usize, variances: usize): void {
  const net = shard.net;
  const width = op.width;
  fill(means, 0, 2 * width);
  for (let shardIndex = 0; shardIndex < net.shardCount; shardIndex++) {
    const otherShard = net.getShard(shardIndex);
    addScaled(means, otherShard.rowCount / net.totalRowCount, getCacheRow(op, otherShard, CacheRow.ShardMean), width);
    addScaled(variances, 1 / net.totalRowCount, getCacheRow(op, otherShard, CacheRow.ShardSquaredDeviations), width);
  }
  for (let shardIndex = 0; shardIndex < net.shardCount; shardIndex++) {
    const otherShard = net.getShard(shardIndex);
    const rowFraction = otherShard.rowCount / net.totalRowCount;
    const shardMeans = getCacheRow(op, otherShard, CacheRow.ShardMean);
    for (let j = 0; j < width; j++) {
      const deviation = loadF64(shardMeans, j) - loadF64(means, j);
      storeF64(variances, j, loadF64(variances, j) + rowFraction * deviation * deviation);
    }
  }
  if (shard.index > 0) return;
  const besselCorrection = net.totalRowCount / (net.totalRowCount - 1);
  for (let j = 0; j < 2 * width; j++) {
    storeF64(net.batchStatistics, op.statisticsOffset + j, loadF64(means, j) * (j < width ? 1 : besselCorrection));
  }
}

export function forwardBatchNorm(op: LayerOperation, shard: Shard): void {
  const width = op.width;
  const inverseStds = getCacheRow(op, shard, CacheRow.InverseStd);
  let means = getAddress(shard.net.runningStatistics, op.statisticsOffset);
  if (op.previous.kind === OperationKind.BatchMoments) {
    means = getCacheRow(op, shard, CacheRow.Mean);
    combineMoments(op, shard, means, inverseStds);
  }
  // In both cases the variances are stored directly after the means.
  for (let j = 0; j < width; j++) storeF64(inverseStds, j, computeInverseStd(loadF64(means, width + j)));
  for (let j = 0; j < width; j += 4) {
    const mean = getAddress(means, j);
    const inverseStd = getAddress(inverseStds, j);
    const meanLow = v128.load(mean);
    const meanHigh = v128.load(mean, 16);
    const inverseStdLow = v128.load(inverseStd);
    const inverseStdHigh = v128.load(inverseStd, 16);
    for (let i = shard.rowCount, row = getAddress(shard.getInput(op), j); i > 0; i--, row = getAddress(row, width)) {
      const low = f64x2.mul(f64x2.sub(v128.load(row), meanLow), inverseStdLow);
      const high = f64x2.mul(f64x2.sub(v128.load(row, 16), meanHigh), inverseStdHigh);
      inline.always(storeColumnBlock(row, low, high, width - j));
    }
  }
  forwardAffine(op, shard);
}

/**
 * The required column sums equal gamma times the gradients of gamma and beta, which every shard has already written.
 */
export function backwardBatchMoments(op: LayerOperation, shard: Shard): void {
  const net = shard.net;
  const width = op.width;
  const meanProducts = shard.getCache(op);
  const meanDeltas = getAddress(meanProducts, width);
  const inverseStds = getCacheRow(op, shard, CacheRow.InverseStd);
  const gamma = shard.getParameters(op);
  fill(meanProducts, 0, 2 * width);
  for (let shardIndex = 0; shardIndex < net.shardCount; shardIndex++) {
    addScaled(meanProducts, 1 / net.totalRowCount, net.getShard(shardIndex).getGradient(op), 2 * width);
  }
  for (let j = 0; j < width; j++) {
    storeF64(meanProducts, j, loadF64(meanProducts, j) * loadF64(gamma, j));
    storeF64(meanDeltas, j, loadF64(meanDeltas, j) * loadF64(gamma, j));
  }
  for (let j = 0; j < width; j += 4) {
    // biome-ignore format: keeps the low and high vectors together
    const meanDeltaLow = v128.load(getAddress(meanDeltas, j)), meanDeltaHigh = v128.load(getAddress(meanDeltas, j), 16),
      meanProductLow = v128.load(getAddress(meanProducts, j)), meanProductHigh = v128.load(getAddress(meanProducts, j), 16),
      inverseStdLow = v128.load(getAddress(inverseStds, j)), inverseStdHigh = v128.load(getAddress(inverseStds, j), 16);
    let normalized = getAddress(shard.getInput(op), j);
    let delta = getAddress(shard.getDelta(op), j);
    for (
      let i = shard.rowCount;
      i > 0;
      i--, normalized = getAddress(normalized, width), delta = getAddress(delta, width)
    ) {
      const low = inline.always(
        backwardStandardize(v128.load(delta), v128.load(normalized), meanDeltaLow, meanProductLow, inverseStdLow),
      );
      const high = inline.always(
        backwardStandardize(
          v128.load(delta, 16),
          v128.load(normalized, 16),
          meanDeltaHigh,
          meanProductHigh,
          inverseStdHigh,
        ),
      );
      inline.always(storeColumnBlock(delta, low, high, width - j));
    }
  }
}
