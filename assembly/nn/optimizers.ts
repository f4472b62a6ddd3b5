// Gradient reduction and parameter updates. Arrays are accessed four entries at a time, so each must be zero-padded to
// a multiple of 4 entries.

import { addScaled, findNonFinite, scale } from '../blas/vector';
import { divideCeil, getAddress, loadF64, multiplyAdd, multiplySubtract, storeF64 } from '../math/simd';
import { forEachTask, getPanelScratch } from '../threads';
import { OperationKind, OptimizerKind } from './constants';
import { Network } from './network';

const RMSPROP_DECAY: f64 = 0.99;
const ADAM_DECAY: f64 = 0.999;
const EPSILON: f64 = 1e-8;
/** The weight of each batch in the running statistics of batch normalization. */
const STATISTICS_MOMENTUM: f64 = 0.1;
/** Moments below this magnitude are flushed to 0, because subnormal arithmetic is slow on many CPUs. */
const FLUSH_THRESHOLD: f64 = 1e-290;
/** Small enough that a task's gradients stay in cache between the reduction and the update. */
const PARAMETERS_PER_TASK: i32 = 1024;

/** Returns decay·sum + increment, or 0 if its magnitude is below `flushThreshold`. */
function accumulateWithDecay(sum: v128, decay: v128, increment: v128, flushThreshold: v128): v128 {
  const value = multiplyAdd(decay, sum, increment);
  return v128.andnot(value, f64x2.lt(f64x2.abs(value), flushThreshold));
}

function divideByRoot(gradient: v128, squares: v128, epsilon: v128): v128 {
  return f64x2.div(gradient, f64x2.add(f64x2.sqrt(squares), epsilon));
}

function computeIntegerPower(base: f64, exponent: f64): f64 {
  let result: f64 = 1;
  for (let bits = <i64>exponent; bits; bits >>= 1, base *= base) if (bits & 1) result *= base;
  return result;
}

/**
 * Updates for the stateful optimizers, with gradient g. `kind` is a compile-time constant, so each has a separate loop.
 *
 *   momentum                        v ← βv + g            step by v
 *   RMSProp    s ← 0.99s + g²       v ← βv + g/(√s + ε)   step by v
 *   Adam       s ← 0.999s + g²      v ← βv + g            step by v/(√s + ε)
 *
 * v and s are weighted sums, not the averages of the papers; the normalizing factors are in `stepSize` and `epsilon`.
 * Returns whether the parameters and s are finite. An infinite s would permanently freeze its parameter.
 */
function applyMomentUpdate(
  kind: OptimizerKind,
  net: Network,
  start: i32,
  stop: i32,
  stepSize: f64,
  epsilon: f64,
): bool {
  const stepSizes = f64x2.splat(stepSize);
  const epsilons = f64x2.splat(epsilon);
  const momentum = f64x2.splat(net.momentum);
  const decay = f64x2.splat(kind === OptimizerKind.Adam ? ADAM_DECAY : RMSPROP_DECAY);
  const flushThreshold = f64x2.splat(FLUSH_THRESHOLD);
  // 0·x is 0 if x is finite, and NaN otherwise.
  const zero = f64x2.splat(0);
  let lowCheck = zero;
  let highCheck = zero;
  let g = getAddress(net.gradients, start);
  let v = getAddress(net.firstMoment, start);
  let s = getAddress(net.secondMoment, start);
  for (
    let p = getAddress(net.parameters, start), end = getAddress(net.parameters, stop);
    p < end;
    p += 32, g += 32, v += 32, s += 32
  ) {
    let low = v128.load(g);
    let high = v128.load(g, 16);
    let lowSquares = low;
    let highSquares = high;
    if (kind !== OptimizerKind.Momentum) {
      lowSquares = inline.always(accumulateWithDecay(v128.load(s), decay, f64x2.mul(low, low), flushThreshold));
      highSquares = inline.always(accumulateWithDecay(v128.load(s, 16), decay, f64x2.mul(high, high), flushThreshold));
      v128.store(s, highSquares, 16);
      v128.store(s, lowSquares);
      lowCheck = multiplyAdd(zero, lowSquares, lowCheck);
      highCheck = multiplyAdd(zero, highSquares, highCheck);
    }
    if (kind === OptimizerKind.RmsProp) {
      low = inline.always(divideByRoot(low, lowSquares, epsilons));
      high = inline.always(divideByRoot(high, highSquares, epsilons));
    }
    low = inline.always(accumulateWithDecay(v128.load(v), momentum, low, flushThreshold));
    high = inline.always(accumulateWithDecay(v128.load(v, 16), momentum, high, flushThreshold));
    v128.store(v, high, 16);
    v128.store(v, low);
    if (kind === OptimizerKind.Adam) {
      low = inline.always(divideByRoot(low, lowSquares, epsilons));
      high = inline.always(divideByRoot(high, highSquares, epsilons));
    }
    low = multiplySubtract(stepSizes, low, v128.load(p));
    high = multiplySubtract(stepSizes, high, v128.load(p, 16));
    v128.store(p, high, 16);
    v128.store(p, low);
    lowCheck = multiplyAdd(zero, low, lowCheck);
    highCheck = multiplyAdd(zero, high, highCheck);
  }
  // Adjacent stores let V8 convert the finiteness checks to 256-bit SIMD along with the loop.
  const checks = getPanelScratch();
  v128.store(checks, highCheck, 16);
  v128.store(checks, lowCheck);
  return findNonFinite(checks, 4) < 0;
}

/** Updates the parameters in [start, stop), and returns whether all are finite. */
function applyOptimizerStep(net: Network, start: i32, stop: i32): bool {
  const stepSize = net.learningRate;
  switch (net.optimizer) {
    case OptimizerKind.Momentum:
      return inline.always(applyMomentUpdate(OptimizerKind.Momentum, net, start, stop, stepSize, 0));
    case OptimizerKind.RmsProp: {
      const rootCorrection = sqrt(1 / (1 - RMSPROP_DECAY));
      return inline.always(
        applyMomentUpdate(OptimizerKind.RmsProp, net, start, stop, stepSize * rootCorrection, EPSILON * rootCorrection),
      );
    }
    case OptimizerKind.Adam: {
      // Includes the bias corrections (Kingma and Ba, 2015, section 2).
      const rootCorrection = sqrt((1 - computeIntegerPower(ADAM_DECAY, net.updateCount)) / (1 - ADAM_DECAY));
      const factor = (rootCorrection * (1 - net.momentum)) / (1 - computeIntegerPower(net.momentum, net.updateCount));
      return inline.always(
        applyMomentUpdate(OptimizerKind.Adam, net, start, stop, stepSize * factor, EPSILON * rootCorrection),
      );
    }
    default:
      addScaled(getAddress(net.parameters, start), -stepSize, getAddress(net.gradients, start), stop - start);
      return findNonFinite(getAddress(net.parameters, start), stop - start) < 0;
  }
}

/** Adds the gradients of all other shards to that of shard 0, in shard order, for the parameters in [start, stop). */
export function sumGradients(net: Network, start: i32, stop: i32): void {
  for (let shardIndex = 1; shardIndex < net.shardCount; shardIndex++) {
    addScaled(getAddress(net.gradients, start), 1, getAddress(net.getGradient(shardIndex), start), stop - start);
  }
}

/** Decoupled weight decay (Loshchilov and Hutter, 2019), applied only to the weights of dense layers. */
function applyWeightDecay(net: Network, start: i32, stop: i32): void {
  for (let index = 1; index <= net.lastOperationIndex; index++) {
    const op = net.getOperation(index);
    if (op.kind !== OperationKind.Dense) continue;
    const weightStart = max(start, op.parameterOffset);
    const count = min(stop, op.parameterOffset + op.previous.width * op.width) - weightStart;
    if (count > 0)
      scale(
        getAddress(net.parameters, weightStart),
        1 - net.learningRate * net.weightDecay,
        getAddress(net.parameters, weightStart),
        count,
      );
  }
}

function updateChunk(net: Network, chunkIndex: i32): void {
  const start = chunkIndex * PARAMETERS_PER_TASK;
  const stop = min(start + PARAMETERS_PER_TASK, net.parameterCount);
  sumGradients(net, start, stop);
  if (net.weightDecay > 0) applyWeightDecay(net, start, stop);
  if (!applyOptimizerStep(net, start, stop)) net.hasDiverged = true;
}

function updateRunningStatistics(net: Network): void {
  for (let j = 0; j < net.statisticCount; j++) {
    const retained = (1 - STATISTICS_MOMENTUM) * loadF64(net.runningStatistics, j);
    storeF64(net.runningStatistics, j, retained + STATISTICS_MOMENTUM * loadF64(net.batchStatistics, j));
  }
}

/**
 * Runs one optimizer step on the sum of the shards' gradients, and updates the running statistics. Returns whether the
 * parameters and moments are finite.
 */
export function updateParameters(network: usize): bool {
  const net = changetype<Network>(network);
  net.updateCount++;
  updateRunningStatistics(net);
  const flopsPerParameter = 2 * net.shardCount + (net.secondMoment ? 24 : 4);
  forEachTask(
    updateChunk,
    net,
    divideCeil(net.parameterCount, PARAMETERS_PER_TASK),
    <f64>flopsPerParameter * net.parameterCount,
  );
  return !net.hasDiverged;
}
