import { createZeroMatrix, type Matrix } from '../../linalg/matrix.ts';
import { compute } from '../../runtime/compute.ts';
import type { Coroutine } from '../coroutine.ts';
import type { ExampleSource } from '../example-source.ts';
import type { Network } from '../network.ts';
import { NetworkBuffers, NO_SHUFFLE, type PassMode, partitionBatch } from '../network-buffers.ts';

export interface Backward {
  /** NaN if the pass started from an `outputGradient`. */
  loss: number;
  /** The gradient of `loss`, with the layout of `parameters`. */
  gradient: Float64Array;
  /** Under batch normalization: each normalized layer's means and then its unbiased variances, for `applyGradient`. */
  batchStatistics?: Float64Array;
  /** If requested: the gradient of `loss` with respect to `x`. */
  inputGradient?: Matrix;
}

/** Whether a batch of `rowCount` rows is processed in one `compute` call, as batch normalization always requires. */
export function isSingleChunk(network: Network, rowCount: number): boolean {
  return network.hasBatchNorm || rowCount <= network.chunkRowCount;
}

/** Accumulates the mean loss and gradient over chunks, for the full batch or for the next mini-batch of `batchSize` rows. */
export function* computeGradient(
  network: Network,
  examples: ExampleSource,
  batchSize: number,
  mode: PassMode,
  needsInputGradient = false,
): Coroutine<Backward & { isResultFinite: boolean }> {
  network.validateBatchSize(batchSize);
  const chunkRowCount = isSingleChunk(network, batchSize) ? batchSize : network.chunkRowCount;
  const { shuffleOffset } = network.state;
  const gradient = new Float64Array(network.parameters.length);
  const inputGradient = needsInputGradient ? createZeroMatrix(batchSize, examples.x.cols) : undefined;
  let batchStatistics: Float64Array | undefined;
  let loss = 0;
  let isResultFinite = true;
  for (let startRow = 0; startRow < batchSize; startRow += chunkRowCount) {
    if (startRow > 0) yield;
    const rowCount = Math.min(chunkRowCount, batchSize - startRow);
    compute({ flops: rowCount * network.flopsPerRow, reproducible: network.reproducible }, (workspace) => {
      const partition = partitionBatch(network, rowCount, network.hasBatchNorm);
      const buffers = new NetworkBuffers(workspace, network, examples.caller, mode, partition);
      const { kernels } = workspace;
      const { x, y, rowWeights } =
        batchSize < examples.rowCount
          ? examples.gatherShuffledRows(workspace, shuffleOffset + startRow, rowCount)
          : examples.loadRows(workspace, startRow, rowCount);
      workspace.write(buffers.gradient, gradient);
      kernels.setBatchSource(buffers.address, x, rowCount, rowCount, 0, NO_SHUFFLE);
      kernels.setTargets(buffers.address, examples.targetKind, y, rowWeights, needsInputGradient);
      loss += kernels.accumulateGradient(buffers.address, startRow, batchSize);
      isResultFinite &&= Number.isFinite(loss) && kernels.findNonFinite(buffers.gradient, gradient.length) < 0;
      gradient.set(workspace.getView(buffers.gradient, gradient.length));
      if (network.hasBatchNorm) batchStatistics = workspace.copyOut(buffers.batchStatistics, network.statistics.length);
      if (!inputGradient) return;
      isResultFinite &&= kernels.findNonFinite(x, rowCount * inputGradient.cols) < 0;
      inputGradient.data.set(workspace.getView(x, rowCount * inputGradient.cols), startRow * inputGradient.cols);
    });
  }
  return {
    loss,
    gradient,
    isResultFinite,
    ...(batchStatistics && { batchStatistics }),
    ...(inputGradient && { inputGradient }),
  };
}
