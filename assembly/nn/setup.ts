// Setters through which TypeScript initializes a `Network`. Call `initializeNetwork` before the others.

import { OperationKind, OptimizerKind, TargetKind } from './constants';
import {
  backwardLeakyRelu,
  backwardRelu,
  backwardSigmoid,
  backwardTanh,
  forwardLeakyRelu,
  forwardRelu,
  forwardSigmoid,
  forwardTanh,
} from './layers/activation';
import { backwardBatchMoments, forwardBatchMoments, forwardBatchNorm } from './layers/batch-norm';
import { backwardDense, forwardDense } from './layers/dense';
import { backwardDropout, forwardDropout } from './layers/dropout';
import { backwardLayerNorm, forwardLayerNorm } from './layers/layer-norm';
import { backwardAffine } from './layers/normalization';
import { LayerOperation, Network, SHARD_BYTES, Shard } from './network';

export function getNetworkByteLength(operationCount: i32, shardCount: i32): usize {
  return (
    ((offsetof<Network>() + operationCount * offsetof<LayerOperation>()) / SHARD_BYTES + 1 + shardCount) * SHARD_BYTES
  );
}

/** `network` must point to `getNetworkByteLength(operationCount, shardCount)` zeroed bytes. */
// biome-ignore format: one line for the model, one for the shard layout
export function initializeNetwork(
  network: usize, operationCount: i32, parameters: usize, parameterCount: i32,
  blockRows: i32, shardCount: i32, gradients: usize, gradientStride: i32,
): void {
  const net = changetype<Network>(network);
  net.lastOperationIndex = operationCount - 1;
  net.parameters = parameters;
  net.parameterCount = parameterCount;
  net.blockRows = blockRows;
  net.shardCount = shardCount;
  net.gradients = gradients;
  net.gradientStride = gradientStride;
  net.shards = network + getNetworkByteLength(operationCount, 0);
  for (let shardIndex = 0; shardIndex < shardCount; shardIndex++) {
    net.getShard(shardIndex).net = net;
    net.getShard(shardIndex).index = shardIndex;
  }
}

type LayerFunction = (op: LayerOperation, shard: Shard) => void;

function setLayerFunctions(op: LayerOperation, forward: LayerFunction, backward: LayerFunction): void {
  op.forward = forward.index;
  op.backward = backward.index;
}

// biome-ignore format: one line for the operation, one for its buffers
export function setOperation(
  network: usize, index: i32, kind: OperationKind, width: i32, parameterOffset: i32,
  output: usize, delta: usize, cache: usize, statisticsOffset: i32,
): void {
  const op = changetype<Network>(network).getOperation(index);
  op.index = index;
  op.kind = kind;
  op.width = width;
  op.parameterOffset = parameterOffset;
  op.output = output;
  op.delta = delta;
  op.cache = cache;
  op.statisticsOffset = statisticsOffset;
  if (kind === OperationKind.Dense) setLayerFunctions(op, forwardDense, backwardDense);
  else if (kind === OperationKind.Tanh) setLayerFunctions(op, forwardTanh, backwardTanh);
  else if (kind === OperationKind.Relu) setLayerFunctions(op, forwardRelu, backwardRelu);
  else if (kind === OperationKind.LeakyRelu) setLayerFunctions(op, forwardLeakyRelu, backwardLeakyRelu);
  else if (kind === OperationKind.Sigmoid) setLayerFunctions(op, forwardSigmoid, backwardSigmoid);
  else if (kind === OperationKind.Dropout) setLayerFunctions(op, forwardDropout, backwardDropout);
  else if (kind === OperationKind.LayerNorm) setLayerFunctions(op, forwardLayerNorm, backwardLayerNorm);
  else if (kind === OperationKind.BatchMoments) setLayerFunctions(op, forwardBatchMoments, backwardBatchMoments);
  else if (kind === OperationKind.BatchNorm) setLayerFunctions(op, forwardBatchNorm, backwardAffine);
}

export function setStatistics(network: usize, runningStatistics: usize, batchStatistics: usize, count: i32): void {
  const net = changetype<Network>(network);
  net.runningStatistics = runningStatistics;
  net.batchStatistics = batchStatistics;
  net.statisticCount = count;
}

export function setDropout(network: usize, rate: f64, key: f64, stepCount: f64): void {
  const net = changetype<Network>(network);
  net.dropoutRate = rate;
  net.dropoutKey = key;
  net.stepCount = stepCount;
}

// biome-ignore format: one line for the settings, one for the state
export function setOptimizer(
  network: usize, optimizer: OptimizerKind, learningRate: f64, momentum: f64, weightDecay: f64,
  firstMoment: usize, secondMoment: usize, updateCount: f64,
): void {
  const net = changetype<Network>(network);
  net.optimizer = optimizer;
  net.learningRate = learningRate;
  net.momentum = momentum;
  net.weightDecay = weightDecay;
  net.firstMoment = firstMoment;
  net.secondMoment = secondMoment;
  net.updateCount = updateCount;
}

/**
 * Sets the inputs and position of the next batch (see `Network`). `batchSize` must give every shard at least one block.
 */
// biome-ignore format: one line for the dataset, one for the batch
export function setBatchSource(
  network: usize, x: usize, datasetRowCount: i32,
  batchSize: i32, position: f64, shuffleKey: f64,
): void {
  const net = changetype<Network>(network);
  net.x = x;
  net.datasetRowCount = datasetRowCount;
  net.batchSize = batchSize;
  net.totalRowCount = batchSize;
  net.position = position;
  net.shuffleKey = shuffleKey;
}

/** Sets the targets of the rows in `setBatchSource`, for a backward pass. */
// biome-ignore format: one line for the loss, one for the gradient
export function setTargets(
  network: usize, kind: TargetKind, y: usize, rowWeights: usize,
  shouldComputeInputGradient: bool,
): void {
  const net = changetype<Network>(network);
  net.targetKind = kind;
  net.y = y;
  net.rowWeights = rowWeights;
  net.shouldComputeInputGradient = shouldComputeInputGradient;
}
