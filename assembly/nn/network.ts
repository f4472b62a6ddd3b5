// The memory layout of a network. TypeScript allocates every buffer and registers it through setup.ts.

import { getAddress } from '../math/simd';
import { OperationKind, OptimizerKind, TargetKind } from './constants';

/**
 * One operation of a network; its input is the output of the previous operation. Each buffer has `blockRows` × `width`
 * entries per shard. An in-place operation shares its buffers with the previous operation.
 */
@unmanaged
export class LayerOperation {
  index: i32;
  kind: OperationKind;
  width: i32;
  /** Function table indices of the forward and backward functions in layers/, for `call_indirect`. */
  forward: u32;
  backward: u32;
  /** The index of this operation's first parameter in `Network.parameters`. */
  parameterOffset: i32;
  output: usize;
  /**
   * The gradient of the loss with respect to `output`. `backward` computes the previous operation's `delta` from it.
   */
  delta: usize;
  /** Values that `forward` saves for `backward`. The input operation stores the targets and row weights here. */
  cache: usize;
  /** The index of this operation's first entry in `Network.runningStatistics` and `Network.batchStatistics`. */
  statisticsOffset: i32;

  get previous(): LayerOperation {
    return changetype<LayerOperation>(changetype<usize>(this) - offsetof<LayerOperation>());
  }
}

/** One data-parallel part of a batch: its current block of rows, and accessors for its slice of each buffer. */
@unmanaged
export class Shard {
  net: Network;
  index: i32;
  /** The current block is `rowCount` rows of the batch, starting at `firstRow`. */
  firstRow: i32;
  rowCount: i32;
  x: usize;
  y: usize;
  rowWeights: usize;
  /** Whether the backward pass adds to the shard's gradient instead of overwriting it. */
  shouldAccumulate: bool;
  /** The loss summed over the blocks that this shard has processed. */
  loss: f64;

  /** Returns this shard's slice of `buffer`, whose rows have `width` entries. */
  getSlice(buffer: usize, width: i32): usize {
    return getAddress(buffer, this.index * this.net.blockRows * width);
  }

  getInput(op: LayerOperation): usize {
    return op.previous.kind === OperationKind.Input ? this.x : this.getOutput(op.previous);
  }

  getOutput(op: LayerOperation): usize {
    return this.getSlice(op.output, op.width);
  }

  getDelta(op: LayerOperation): usize {
    return this.getSlice(op.delta, op.width);
  }

  getCache(op: LayerOperation): usize {
    return this.getSlice(op.cache, op.width);
  }

  getParameters(op: LayerOperation): usize {
    return getAddress(this.net.parameters, op.parameterOffset);
  }

  /** Returns this shard's gradient with respect to the parameters of `op`. */
  getGradient(op: LayerOperation): usize {
    return getAddress(this.net.getGradient(this.index), op.parameterOffset);
  }
}

/** One cache line per shard, to avoid false sharing. */
export const SHARD_BYTES: usize = 64;

/**
 * A batch is split into blocks of rows that stay in cache through all operations. Blocks are assigned round-robin to
 * shards. Each shard is one task with separate buffers and a separate gradient; gradients are summed in shard order.
 */
@unmanaged
export class Network {
  /** Operation 0 is the input. */
  lastOperationIndex: i32;
  parameters: usize;
  parameterCount: i32;
  /** A multiple of 4, so that a loop over a block may round its entry count up to a multiple of 4. */
  blockRows: i32;
  shardCount: i32;
  shards: usize;

  /** For each batch normalization, its means and then its unbiased variances: running, and of the latest batch. */
  runningStatistics: usize;
  batchStatistics: usize;
  statisticCount: i32;

  /** The batch is `batchSize` rows starting at `position` in the concatenation of all epochs over `x` and `y`. */
  batchSize: i32;
  position: f64;
  x: usize;
  y: usize;
  targetKind: TargetKind;
  /** One loss factor per row of `y`, or 0 if all factors are 1. */
  rowWeights: usize;
  /** Whether the backward pass overwrites `x` with the gradient with respect to it. Requires unshuffled rows. */
  shouldComputeInputGradient: bool;
  datasetRowCount: i32;
  /** The random key for the row order of each epoch. A negative value disables shuffling. */
  shuffleKey: f64;

  /** One gradient per shard, `gradientStride` entries apart. */
  gradients: usize;
  gradientStride: i32;
  /** For a batch processed in chunks: the number of rows before this chunk, and the row count of the whole batch. */
  rowOffset: f64;
  totalRowCount: f64;
  /** The inclusive range of schedule steps that the shards run next. See passes.ts. */
  firstStepIndex: i32;
  lastStepIndex: i32;

  dropoutRate: f64;
  dropoutKey: f64;
  /** The total number of training steps since the network was created. */
  stepCount: f64;

  optimizer: OptimizerKind;
  learningRate: f64;
  momentum: f64;
  weightDecay: f64;
  /** Exponentially weighted sums of the gradient and of its square, and the number of updates in them. */
  firstMoment: usize;
  secondMoment: usize;
  updateCount: f64;
  hasDiverged: bool;

  getOperation(index: i32): LayerOperation {
    return changetype<LayerOperation>(
      changetype<usize>(this) + offsetof<Network>() + index * offsetof<LayerOperation>(),
    );
  }

  getShard(shardIndex: i32): Shard {
    return changetype<Shard>(this.shards + <usize>shardIndex * SHARD_BYTES);
  }

  getGradient(shardIndex: i32): usize {
    return getAddress(this.gradients, shardIndex * this.gradientStride);
  }
}
