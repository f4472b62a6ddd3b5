import { OperationKind } from '../generated/constants.ts';
import type { Pointer, Workspace } from '../runtime/workspace.ts';
import type { Network } from './network.ts';
import type { LayerOperation } from './operations.ts';

/** The division of a batch into blocks and shards, which fixes the summation order. See assembly/nn/network.ts. */
export interface BatchPartition {
  blockRowCount: number;
  shardCount: number;
}

/** The `shuffleKey` value that makes the kernels read rows sequentially. */
export const NO_SHUFFLE = -1;

const MAX_SHARD_COUNT = 8;
/** Up to this count, the parameters fit in cache with a block, and a gradient buffer per shard is cheap. */
const SMALL_NETWORK_PARAMETER_COUNT = 2 ** 14;
/** The limit on the total size of all shards' gradient buffers. */
const MAX_GRADIENT_ENTRY_COUNT = 2 ** 21;

/**
 * Depends only on the shapes, so results do not depend on the thread count. With `isContiguous`, each shard has one
 * block, so every buffer holds all `rowCount` rows in order.
 */
export function partitionBatch({ parameters }: Network, rowCount: number, isContiguous: boolean): BatchPartition {
  const [minBlockRowCount, maxBlockRowCount] =
    parameters.length <= SMALL_NETWORK_PARAMETER_COUNT ? [32, 64] : [128, 256];
  const maxShardCount = Math.min(
    MAX_SHARD_COUNT,
    rowCount / minBlockRowCount,
    MAX_GRADIENT_ENTRY_COUNT / parameters.length,
  );
  // A power of two divides evenly among common thread counts.
  const shardCount = 2 ** (31 - Math.clz32(Math.max(1, maxShardCount)));
  const blockCount = isContiguous ? shardCount : shardCount * Math.ceil(rowCount / shardCount / maxBlockRowCount);
  const blockRowCount = 4 * Math.ceil(rowCount / blockCount / 4);
  return { blockRowCount, shardCount: Math.min(shardCount, Math.ceil(rowCount / blockRowCount)) };
}

/** Zero padding, because the optimizer kernels' last SIMD vectors may extend past the end of an array. */
const PADDING = [0, 0, 0];

export function copyInPadded(workspace: Workspace, values: Float64Array): Pointer {
  const pointer = workspace.alloc(values.length + PADDING.length);
  workspace.write(pointer, values);
  workspace.write(pointer + values.byteLength, PADDING);
  return pointer;
}

/** Inference uses the running statistics. The other modes use batch statistics, and 'train' also applies dropout. */
export type PassMode = 'inference' | 'differentiate' | 'train';

/** Indices into `layers`: the range runs from the output of layer `from` to the output of layer `to`. */
export interface LayerRange {
  from: number;
  to: number;
}

/** The row buffers of one operation. See assembly/nn/network.ts. */
export interface OperationBuffers {
  output: Pointer;
  delta: Pointer;
  cache: Pointer;
}

const ACTIVATION_KINDS = {
  tanh: OperationKind.Tanh,
  relu: OperationKind.Relu,
  'leaky-relu': OperationKind.LeakyRelu,
  sigmoid: OperationKind.Sigmoid,
};

/** An operation in the kernels' format. `parameters` and `statistics` are its first views into those arrays. */
interface OperationDescriptor extends OperationBuffers {
  kind: number;
  width: number;
  parameters?: Float64Array;
  statistics?: Float64Array;
}

/** Lowers `operation` to kernel operations. Buffers not from `allocateBuffer` alias `inputBuffers`. */
function createDescriptors(
  operation: LayerOperation,
  mode: PassMode,
  inputBuffers: OperationBuffers,
  allocateBuffer: () => Pointer,
): OperationDescriptor[] {
  const { width } = operation;
  const inPlaceFields = { width, output: inputBuffers.output, delta: inputBuffers.delta, cache: 0 };
  switch (operation.kind) {
    case 'dense': {
      const buffers = { output: allocateBuffer(), delta: mode === 'inference' ? 0 : allocateBuffer(), cache: 0 };
      return [{ kind: OperationKind.Dense, width, parameters: operation.weights, ...buffers }];
    }
    case 'activation':
      return [{ ...inPlaceFields, kind: ACTIVATION_KINDS[operation.activation] }];
    case 'dropout':
      return mode === 'train'
        ? [{ ...inPlaceFields, kind: OperationKind.Dropout, output: allocateBuffer(), cache: allocateBuffer() }]
        : [];
    case 'layer-norm':
      return [
        {
          ...inPlaceFields,
          kind: OperationKind.LayerNorm,
          parameters: operation.gains,
          output: allocateBuffer(),
          cache: allocateBuffer(),
        },
      ];
    case 'batch-norm': {
      const commonFields = {
        ...inPlaceFields,
        parameters: operation.gains,
        statistics: operation.mean,
        cache: allocateBuffer(),
      };
      const batchNorm = { ...commonFields, kind: OperationKind.BatchNorm, output: allocateBuffer() };
      return mode === 'inference' ? [batchNorm] : [{ ...commonFields, kind: OperationKind.BatchMoments }, batchNorm];
    }
  }
}

/** A network copied into a workspace. Valid for the duration of one `compute` call. */
export class NetworkBuffers {
  /** The `network` argument of the kernels. */
  readonly address: Pointer;
  readonly parameters: Pointer;
  readonly statistics: Pointer;
  /** The statistics of the latest batch, with the layout of `statistics`. Not written in 'inference' mode. */
  readonly batchStatistics: Pointer;
  /** The gradient buffer of shard 0, into which the kernels reduce all shards. */
  readonly gradient: Pointer;
  /** The buffers of the input, then those of each layer's last operation. */
  readonly layerBuffers: OperationBuffers[];

  constructor(
    workspace: Workspace,
    network: Network,
    caller: string,
    mode: PassMode,
    { blockRowCount, shardCount }: BatchPartition,
    { from, to }: LayerRange = { from: 0, to: network.layers.length - 1 },
  ) {
    const { kernels } = workspace;
    const parameterCount = network.parameters.length;
    this.parameters = copyInPadded(workspace, network.parameters);
    network.assertFiniteParameters(kernels.findNonFinite(this.parameters, parameterCount), caller);
    this.statistics = workspace.copyIn(network.statistics);
    this.batchStatistics = workspace.alloc(network.statistics.length);

    // Round up to whole cache lines to avoid false sharing between shards.
    const gradientStride = mode === 'inference' ? 0 : 8 * Math.ceil((parameterCount + PADDING.length) / 8);
    this.gradient = workspace.alloc(shardCount * gradientStride);
    for (let shardIndex = 0; gradientStride && shardIndex < shardCount; shardIndex++)
      workspace.write(this.gradient + 8 * (shardIndex * gradientStride + parameterCount), PADDING);

    const allocateBuffer = (width: number): Pointer => workspace.alloc(shardCount * blockRowCount * width);
    const width = network.layers[from];
    // A row has up to `outputCount` targets, and a weight.
    const targets = mode === 'inference' ? 0 : allocateBuffer(network.outputCount + 1);
    const descriptors: OperationDescriptor[] = [
      { kind: OperationKind.Input, width, output: allocateBuffer(width), delta: 0, cache: targets },
    ];
    this.layerBuffers = [descriptors[0]];
    for (const operations of network.operations.slice(from, to)) {
      for (const operation of operations) {
        descriptors.push(
          ...createDescriptors(operation, mode, descriptors[descriptors.length - 1], () =>
            allocateBuffer(operation.width),
          ),
        );
      }
      this.layerBuffers.push(descriptors[descriptors.length - 1]);
    }

    const address = workspace.allocZeros(kernels.getNetworkByteLength(descriptors.length, shardCount) / 8);
    // biome-ignore format: one line for the model, one for the partition
    kernels.initializeNetwork(
      address, descriptors.length, this.parameters, parameterCount,
      blockRowCount, shardCount, this.gradient, gradientStride,
    );
    for (const [index, { kind, width, parameters, statistics, output, delta, cache }] of descriptors.entries()) {
      const offset = (parameters?.byteOffset ?? 0) / 8;
      const statisticsOffset = (statistics?.byteOffset ?? 0) / 8;
      kernels.setOperation(address, index, kind, width, offset, output, delta, cache, statisticsOffset);
    }
    kernels.setStatistics(address, this.statistics, this.batchStatistics, network.statistics.length);
    kernels.setDropout(address, network.dropout, network.dropoutKey, network.state.totalStepCount);
    this.address = address;
  }
}
