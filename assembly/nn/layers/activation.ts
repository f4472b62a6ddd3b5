// In-place activations. Each derivative is computed from the output, so the input is not stored.

import { sigmoid, tanh } from '../../math/exp';
import { getAddress, multiplySubtract } from '../../math/simd';
import { LEAKY_SLOPE, OperationKind } from '../constants';
import { LayerOperation, Shard } from '../network';

function computeActivation(kind: OperationKind, input: v128, negativeSlope: v128): v128 {
  if (kind === OperationKind.Tanh) return inline.always(tanh(input));
  if (kind === OperationKind.Sigmoid) return inline.always(sigmoid(input));
  return f64x2.pmax(input, kind === OperationKind.Relu ? f64x2.splat(0) : f64x2.mul(input, negativeSlope));
}

/** Returns `delta` times the derivative of the activation at the input that produced `output`. */
function multiplyByDerivative(kind: OperationKind, delta: v128, output: v128, negativeSlope: v128): v128 {
  if (kind === OperationKind.Tanh) return multiplySubtract(f64x2.mul(output, output), delta, delta);
  if (kind === OperationKind.Sigmoid) return f64x2.mul(delta, multiplySubtract(output, output, output));
  const positiveMask = f64x2.gt(output, f64x2.splat(0));
  return kind === OperationKind.Relu
    ? v128.and(delta, positiveMask)
    : v128.bitselect(delta, f64x2.mul(delta, negativeSlope), positiveMask);
}

// `kind` is a compile-time constant at each call site of the next two functions, so every activation compiles to a
// branch-free loop that V8 can convert to 256-bit SIMD.

function forwardActivation(kind: OperationKind, op: LayerOperation, shard: Shard): void {
  let output = shard.getOutput(op);
  const negativeSlope = f64x2.splat(LEAKY_SLOPE);
  for (const end = getAddress(output, shard.rowCount * op.width); output < end; output += 32) {
    const low = inline.always(computeActivation(kind, v128.load(output), negativeSlope));
    const high = inline.always(computeActivation(kind, v128.load(output, 16), negativeSlope));
    v128.store(output, high, 16);
    v128.store(output, low);
  }
}

function backwardActivation(kind: OperationKind, op: LayerOperation, shard: Shard): void {
  let delta = shard.getDelta(op);
  let output = shard.getOutput(op);
  const negativeSlope = f64x2.splat(LEAKY_SLOPE);
  for (const end = getAddress(delta, shard.rowCount * op.width); delta < end; delta += 32, output += 32) {
    const low = inline.always(multiplyByDerivative(kind, v128.load(delta), v128.load(output), negativeSlope));
    const high = inline.always(multiplyByDerivative(kind, v128.load(delta, 16), v128.load(output, 16), negativeSlope));
    v128.store(delta, high, 16);
    v128.store(delta, low);
  }
}

export function forwardTanh(op: LayerOperation, shard: Shard): void {
  inline.always(forwardActivation(OperationKind.Tanh, op, shard));
}

export function backwardTanh(op: LayerOperation, shard: Shard): void {
  inline.always(backwardActivation(OperationKind.Tanh, op, shard));
}

export function forwardRelu(op: LayerOperation, shard: Shard): void {
  inline.always(forwardActivation(OperationKind.Relu, op, shard));
}

export function backwardRelu(op: LayerOperation, shard: Shard): void {
  inline.always(backwardActivation(OperationKind.Relu, op, shard));
}

export function forwardLeakyRelu(op: LayerOperation, shard: Shard): void {
  inline.always(forwardActivation(OperationKind.LeakyRelu, op, shard));
}

export function backwardLeakyRelu(op: LayerOperation, shard: Shard): void {
  inline.always(backwardActivation(OperationKind.LeakyRelu, op, shard));
}

export function forwardSigmoid(op: LayerOperation, shard: Shard): void {
  inline.always(forwardActivation(OperationKind.Sigmoid, op, shard));
}

export function backwardSigmoid(op: LayerOperation, shard: Shard): void {
  inline.always(backwardActivation(OperationKind.Sigmoid, op, shard));
}
