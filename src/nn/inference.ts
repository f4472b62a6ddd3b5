/** The forward pass over any number of rows, in chunks of bounded size. */

import { createZeroMatrix, type Matrix, type MatrixLike } from '../linalg/matrix.ts';
import type { RowSource } from '../linalg/row-source.ts';
import { compute } from '../runtime/compute.ts';
import type { Pointer, Workspace } from '../runtime/workspace.ts';
import { type Coroutine, runCoroutine } from './coroutine.ts';
import { createError } from './errors.ts';
import { createInputSource } from './example-source.ts';
import type { Network } from './network.ts';
import {
  type LayerRange,
  NetworkBuffers,
  NO_SHUFFLE,
  type OperationBuffers,
  partitionBatch,
} from './network-buffers.ts';

/** The forward-pass buffers of `rowCount` rows, starting at `startRow`. Valid only during the `onChunk` callback. */
export interface InferenceChunk {
  workspace: Workspace;
  startRow: number;
  rowCount: number;
  layerBuffers: OperationBuffers[];
  outputs: Pointer;
}

export interface ForwardPass extends LayerRange {
  /** Whether batch normalization uses the statistics of all rows of `x`, instead of the running statistics. */
  training: boolean;
}

function usesBatchStatistics(network: Network, pass?: ForwardPass): boolean {
  return pass?.training === true && network.hasBatchNorm;
}

/** Runs the forward pass on `rowCount` rows. `loadInput` receives a free buffer, and returns the address of the rows. */
export function runForwardPass(
  network: Network,
  { workspace, startRow, rowCount }: Pick<InferenceChunk, 'workspace' | 'startRow' | 'rowCount'>,
  caller: string,
  loadInput: (buffer: Pointer) => Pointer,
  pass?: ForwardPass,
): InferenceChunk {
  const { kernels } = workspace;
  const width = pass ? network.layers[pass.to] : network.outputCount;
  const mode = usesBatchStatistics(network, pass) ? 'differentiate' : 'inference';
  // Every block is its own shard. With batch statistics, the shards are those of the backward pass.
  const { blockRowCount } = partitionBatch(network, rowCount, mode === 'differentiate');
  const partition = { blockRowCount, shardCount: Math.ceil(rowCount / blockRowCount) };
  const { address, layerBuffers } = new NetworkBuffers(workspace, network, caller, mode, partition, pass);
  kernels.setBatchSource(address, loadInput(layerBuffers[0].output), rowCount, rowCount, 0, NO_SHUFFLE);
  kernels.forward(address);
  const outputs = layerBuffers[layerBuffers.length - 1].output;
  const nonFiniteIndex = kernels.findNonFinite(outputs, rowCount * width);
  if (nonFiniteIndex >= 0)
    throw createError('outputOverflowed', { row: startRow + Math.floor(nonFiniteIndex / width) });
  return { workspace, startRow, rowCount, layerBuffers, outputs };
}

export function* forEachChunk(
  network: Network,
  x: RowSource,
  onChunk: (chunk: InferenceChunk) => void,
  pass?: ForwardPass,
): Coroutine<void> {
  const isSingleBatch = usesBatchStatistics(network, pass) && x.rows > 0;
  if (isSingleBatch) network.validateBatchSize(x.rows);
  const chunkRowCount = isSingleBatch ? x.rows : network.chunkRowCount;
  for (let startRow = 0; startRow < x.rows; startRow += chunkRowCount) {
    if (startRow > 0) yield;
    const rowCount = Math.min(chunkRowCount, x.rows - startRow);
    compute({ flops: (rowCount * network.flopsPerRow) / 2, reproducible: network.reproducible }, (workspace) => {
      const loadInput = (buffer: Pointer): Pointer => {
        x.loadFinite(workspace, startRow, rowCount, buffer);
        return buffer;
      };
      onChunk(runForwardPass(network, { workspace, startRow, rowCount }, x.caller, loadInput, pass));
    });
  }
}

function copyChunkRows({ workspace, startRow, rowCount }: InferenceChunk, source: Pointer, destination: Matrix): void {
  destination.data.set(workspace.getView(source, rowCount * destination.cols), startRow * destination.cols);
}

export function computeForward(network: Network, x: MatrixLike, caller: string, pass?: ForwardPass): Matrix {
  const source = createInputSource(network, x, caller, 'x', pass?.from);
  const result = createZeroMatrix(source.rows, pass ? network.layers[pass.to] : network.outputCount);
  runCoroutine(forEachChunk(network, source, (chunk) => copyChunkRows(chunk, chunk.outputs, result), pass));
  return result;
}

export function computeProbabilities(network: Network, x: MatrixLike): Matrix {
  if (!network.isClassifier) throw createError('probabilitiesUnderMse', { caller: 'probabilities' });
  const source = createInputSource(network, x, 'probabilities');
  const result = createZeroMatrix(source.rows, network.outputCount);
  runCoroutine(
    forEachChunk(network, source, (chunk) => {
      chunk.workspace.kernels.softmax(chunk.outputs, 0, chunk.rowCount, network.outputCount, 1);
      copyChunkRows(chunk, chunk.outputs, result);
    }),
  );
  return result;
}

export function computeActivations(network: Network, x: MatrixLike): Matrix[] {
  const source = createInputSource(network, x, 'activations');
  const hiddenOutputs = network.layers.slice(1, -1).map((width) => createZeroMatrix(source.rows, width));
  runCoroutine(
    forEachChunk(network, source, (chunk) => {
      for (const [index, layer] of hiddenOutputs.entries())
        copyChunkRows(chunk, chunk.layerBuffers[index + 1].output, layer);
    }),
  );
  return hiddenOutputs;
}

/** Returns the index of each row's largest entry. Ties resolve to the lowest index. */
export function argmaxRows(values: Float64Array, width: number): Int32Array {
  const rowCount = values.length / width;
  const classes = new Int32Array(rowCount);
  for (let i = 0, rowOffset = 0; i < rowCount; i++, rowOffset += width) {
    let maxIndex = 0;
    for (let j = 1; j < width; j++) if (values[rowOffset + j] > values[rowOffset + maxIndex]) maxIndex = j;
    classes[i] = maxIndex;
  }
  return classes;
}

export function predictClasses(network: Network, x: MatrixLike): Int32Array {
  const source = createInputSource(network, x, 'predict');
  const classes = new Int32Array(source.rows);
  runCoroutine(
    forEachChunk(network, source, ({ workspace, outputs, startRow, rowCount }) =>
      classes.set(
        argmaxRows(workspace.getView(outputs, rowCount * network.outputCount), network.outputCount),
        startRow,
      ),
    ),
  );
  return classes;
}
