// Data-parallel forward and backward passes over a batch, and the training loop.
//
// Each block of rows follows a schedule of numbered steps. With n = lastOperationIndex:
//
//   0  load the rows      1 … n  forward      n + 1  loss      n + 2 … 2n + 1  backward, from operation n to 1

import { copy } from '../blas/vector';
import { getShuffledIndex } from '../math/random';
import { getAddress, loadF64, storeF64 } from '../math/simd';
import { forEachTask } from '../threads';
import { OperationKind, TargetKind } from './constants';
import { computeLoss } from './loss';
import { Network, Shard } from './network';
import { sumGradients, updateParameters } from './optimizers';

function loadBlock(net: Network, shard: Shard, firstRow: i32): void {
  const input = net.getOperation(0);
  const inputWidth = input.width;
  const targetWidth = net.targetKind === TargetKind.ClassIndex ? 1 : net.getOperation(net.lastOperationIndex).width;
  shard.firstRow = firstRow;
  shard.rowCount = min(net.blockRows, net.batchSize - firstRow);
  if (net.shuffleKey < 0) {
    const row = <i32>(<i64>net.position % net.datasetRowCount) + firstRow;
    shard.x = getAddress(net.x, row * inputWidth);
    shard.y = getAddress(net.y, row * targetWidth);
    shard.rowWeights = net.rowWeights ? getAddress(net.rowWeights, row) : 0;
    return;
  }
  shard.x = shard.getOutput(input);
  shard.y = shard.getSlice(input.cache, targetWidth + 1);
  shard.rowWeights = net.rowWeights ? getAddress(shard.y, net.blockRows * targetWidth) : 0;
  for (let i = 0; i < shard.rowCount; i++) {
    const row = getShuffledIndex(net.shuffleKey, net.datasetRowCount, net.position + firstRow + i);
    copy(getAddress(shard.x, i * inputWidth), getAddress(net.x, row * inputWidth), inputWidth);
    copy(getAddress(shard.y, i * targetWidth), getAddress(net.y, row * targetWidth), targetWidth);
    if (net.rowWeights) storeF64(shard.rowWeights, i, loadF64(net.rowWeights, row));
  }
}

/** Returns the block's contribution to the batch loss, and writes its gradient to the last operation's `delta`. */
function computeBlockLoss(net: Network, shard: Shard): f64 {
  const op = net.getOperation(net.lastOperationIndex);
  const delta = shard.getDelta(op);
  copy(delta, shard.getOutput(op), shard.rowCount * op.width);
  return computeLoss(net.targetKind, shard.y, shard.rowWeights, delta, shard.rowCount, op.width, 1 / net.totalRowCount);
}

function runShard(net: Network, shardIndex: i32): void {
  const shard = net.getShard(shardIndex);
  const lossStepIndex = net.lastOperationIndex + 1;
  const shardFirstRow = shardIndex * net.blockRows;
  for (let firstRow = shardFirstRow; firstRow < net.batchSize; firstRow += net.shardCount * net.blockRows) {
    shard.shouldAccumulate = firstRow > shardFirstRow || (shardIndex === 0 && net.rowOffset > 0);
    for (let stepIndex = net.firstStepIndex; stepIndex <= net.lastStepIndex; stepIndex++) {
      if (stepIndex === 0) loadBlock(net, shard, firstRow);
      else if (stepIndex === lossStepIndex)
        shard.loss = (firstRow > shardFirstRow ? shard.loss : 0) + computeBlockLoss(net, shard);
      else {
        const op = net.getOperation(lossStepIndex - abs(stepIndex - lossStepIndex));
        call_indirect<void>(stepIndex < lossStepIndex ? op.forward : op.backward, op, shard);
      }
    }
  }
}

/** Runs the schedule from `firstStepIndex` to `lastStepIndex` on every block. `flops` estimates the whole pass. */
function runShards(net: Network, firstStepIndex: i32, lastStepIndex: i32, flops: f64): void {
  net.firstStepIndex = firstStepIndex;
  net.lastStepIndex = lastStepIndex;
  // A single shard runs outside any task, so that its matrix products can use multiple threads.
  if (net.shardCount === 1) runShard(net, 0);
  else forEachTask(runShard, net, net.shardCount, flops);
}

/** Runs the schedule up to `lastStepIndex`, with a barrier between batch normalization's two operations in each pass. */
function runSchedule(net: Network, lastStepIndex: i32, flops: f64): void {
  const lossStepIndex = net.lastOperationIndex + 1;
  let firstStepIndex = 0;
  for (let stepIndex = 2; stepIndex <= lastStepIndex; stepIndex++) {
    // The backward pass has its barrier before `BatchMoments`, and the forward pass after it.
    const operationIndex = stepIndex > lossStepIndex ? 2 * lossStepIndex - stepIndex : stepIndex - 1;
    if (net.getOperation(operationIndex).kind !== OperationKind.BatchMoments) continue;
    runShards(net, firstStepIndex, stepIndex - 1, flops);
    firstStepIndex = stepIndex;
  }
  runShards(net, firstStepIndex, lastStepIndex, flops);
}

/** Computes the output of every operation. The batch must have at most one block per shard. */
export function forward(network: usize): void {
  const net = changetype<Network>(network);
  runSchedule(net, net.lastOperationIndex, 2.0 * net.batchSize * net.parameterCount);
}

/** Computes each shard's contribution to the batch gradient, and returns the loss. */
function backpropagate(net: Network): f64 {
  runSchedule(net, 2 * net.lastOperationIndex + 1, 4.0 * net.batchSize * net.parameterCount);
  let loss: f64 = 0;
  for (let shardIndex = 0; shardIndex < net.shardCount; shardIndex++) loss += net.getShard(shardIndex).loss;
  return loss;
}

/**
 * Processes the chunk that starts at `rowOffset` in a batch of `totalRowCount` rows. Adds its gradient to the total in
 * shard 0, and returns its contribution to the loss.
 */
export function accumulateGradient(network: usize, rowOffset: f64, totalRowCount: f64): f64 {
  const net = changetype<Network>(network);
  net.rowOffset = rowOffset;
  net.totalRowCount = totalRowCount;
  const loss = backpropagate(net);
  sumGradients(net, 0, net.parameterCount);
  return loss;
}

/**
 * Runs `stepCount` training steps on consecutive batches, and writes the loss before each step to `losses`. Returns the
 * number of steps completed before the loss or the parameters became non-finite.
 */
export function trainSteps(network: usize, stepCount: i32, losses: usize): i32 {
  const net = changetype<Network>(network);
  for (let step = 0; step < stepCount; step++) {
    const loss = backpropagate(net);
    store<f64>(getAddress(losses, step), loss);
    if (!isFinite<f64>(loss) || !updateParameters(network)) return step;
    net.position += net.batchSize;
    net.stepCount++;
  }
  return stepCount;
}
