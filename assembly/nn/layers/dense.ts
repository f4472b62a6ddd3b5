// A fully connected layer. Its parameters are the weights (inputWidth × width), followed by the biases.

import { ACCUMULATE } from '../../blas/constants';
import { gemm } from '../../blas/gemm';
import { getAddress } from '../../math/simd';
import { OperationKind } from '../constants';
import { LayerOperation, Shard } from '../network';
import { addBiases, sumRows } from './column-blocks';

export function forwardDense(op: LayerOperation, shard: Shard): void {
  const rows = shard.rowCount;
  const inputWidth = op.previous.width;
  const width = op.width;
  const weights = shard.getParameters(op);
  const output = shard.getOutput(op);
  // output (rows × width) = input (rows × inputWidth) · weights (inputWidth × width) + biases
  gemm(rows, width, inputWidth, 1, shard.getInput(op), inputWidth, 1, weights, width, 1, output, width, 0);
  addBiases(output, getAddress(weights, inputWidth * width), rows, width);
}

export function backwardDense(op: LayerOperation, shard: Shard): void {
  const rows = shard.rowCount;
  const inputWidth = op.previous.width;
  const width = op.width;
  const delta = shard.getDelta(op);
  const weightGradient = shard.getGradient(op);
  sumRows(getAddress(weightGradient, inputWidth * width), delta, rows, width, shard.shouldAccumulate);
  // weightGradient (inputWidth × width) = inputᵀ (inputWidth × rows) · delta (rows × width)
  const flags = shard.shouldAccumulate ? ACCUMULATE : 0;
  gemm(inputWidth, width, rows, 1, shard.getInput(op), 1, inputWidth, delta, width, 1, weightGradient, width, flags);
  const isFirstLayer = op.previous.kind === OperationKind.Input;
  if (isFirstLayer && !shard.net.shouldComputeInputGradient) return;
  // inputDelta (rows × inputWidth) = delta (rows × width) · weightsᵀ (width × inputWidth)
  const inputDelta = isFirstLayer ? shard.x : shard.getDelta(op.previous);
  gemm(rows, inputWidth, width, 1, delta, width, 1, shard.getParameters(op), 1, width, inputDelta, inputWidth, 0);
}
