/** Per-layer statistics of activations and gradients, for `Mlp.diagnose`. */

import type { Matrix } from '../linalg/matrix.ts';
import { svd } from '../linalg/svd.ts';
import { compute } from '../runtime/compute.ts';
import { createError } from './errors.ts';
import type { ExampleSource } from './example-source.ts';
import type { Network } from './network.ts';
import { NetworkBuffers, NO_SHUFFLE, partitionBatch } from './network-buffers.ts';
import { getActivation } from './operations.ts';
import type { Activation } from './options.ts';

export interface LayerReading {
  /** The layer's outputs, after its activation. */
  outputs: Matrix;
  /** The standard deviation of `outputs`, pooled over rows and units. */
  outputSpread: number;
  /** The root mean square, over the units, of each unit's standard deviation over the rows. Biases do not affect it. */
  activationStd: number;
  /** The standard deviation of the per-row loss gradient with respect to the layer's pre-activations. */
  gradientSpread: number;
  /** Under tanh and sigmoid, the fraction of outputs whose derivative is below 2% of its maximum. Otherwise 0. */
  saturatedShare: number;
  /** Under ReLU and leaky ReLU, the fraction of units that are inactive for every row. Otherwise 0. */
  deadShare: number;
  /** The condition number of the covariance of the layer's input; Infinity if that is singular. */
  inputConditionNumber: number;
  /** The largest eigenvalue of that covariance divided by its smallest nonzero eigenvalue. */
  inputEffectiveConditionNumber: number;
  /** The numerical rank of that covariance. */
  inputRank: number;
}

const SATURATION_THRESHOLD = 0.99;

/** Scales by the largest magnitude, because vanishing or exploding gradients underflow or overflow when squared. */
function computeStd(values: Float64Array): number {
  const scale = values.reduce((max, value) => Math.max(max, Math.abs(value)), 0);
  if (scale === 0) return 0;
  const mean = values.reduce((sum, value) => sum + value / scale, 0) / values.length;
  const sumOfSquares = values.reduce((sum, value) => sum + (value / scale - mean) * (value / scale - mean), 0);
  return scale * Math.sqrt(sumOfSquares / values.length);
}

export function computeSaturatedFraction({ data }: Matrix, activation: Activation): number {
  if (activation !== 'tanh' && activation !== 'sigmoid') return 0;
  // sigmoid(z) = (1 + tanh(z/2))/2, so its threshold is halved and centered on 0.5.
  const [center, threshold] = activation === 'tanh' ? [0, SATURATION_THRESHOLD] : [0.5, SATURATION_THRESHOLD / 2];
  return data.reduce((count, output) => count + Number(Math.abs(output - center) > threshold), 0) / data.length;
}

export function computeDeadFraction({ cols, data }: Matrix, activation: Activation): number {
  if (activation !== 'relu' && activation !== 'leaky-relu') return 0;
  const deadFlags = new Uint8Array(cols).fill(1);
  for (let index = 0; index < data.length; index++) if (data[index] > 0) deadFlags[index % cols] = 0;
  return deadFlags.reduce((count, flag) => count + flag, 0) / cols;
}

/** Subtracts each column's mean. The first row is subtracted first, so that a constant column becomes exactly 0. */
function centerColumns({ rows, cols, data }: Matrix): Float64Array {
  const centered = data.map((value, index) => value - data[index % cols]);
  const means = new Float64Array(cols);
  for (let index = 0; index < data.length; index++) means[index % cols] += centered[index] / rows;
  for (let index = 0; index < data.length; index++) centered[index] -= means[index % cols];
  return centered;
}

/** Uses the singular values of the centered rows, which resolve far smaller variances than the covariance does. */
function computeInputConditioning(
  inputs: Matrix,
  reproducible?: boolean,
): Pick<LayerReading, `input${string}` & keyof LayerReading> {
  const { rows, cols, data } = inputs;
  const { values } = svd({ rows, cols, data: centerColumns(inputs) }, { reproducible });
  // The rank tolerance also covers the rounding error of the uncentered entries.
  const magnitude = data.reduce((max, value) => Math.max(max, Math.abs(value)), values[0]);
  const inputRank = values.filter((value) => value > Math.max(rows, cols) * Number.EPSILON * magnitude).length;
  const ratio = inputRank > 0 ? values[0] / values[inputRank - 1] : Number.POSITIVE_INFINITY;
  return {
    inputConditionNumber: inputRank === cols ? ratio * ratio : Number.POSITIVE_INFINITY,
    inputEffectiveConditionNumber: ratio * ratio,
    inputRank,
  };
}

/** Returns statistics for each layer after the input, from the same pass as `Mlp.backward`. */
export function computeLayerStatistics(network: Network, examples: ExampleSource): LayerReading[] {
  const { rowCount, caller } = examples;
  const { layers, reproducible, maxBatchRowCount } = network;
  if (rowCount > maxBatchRowCount) {
    throw createError('tooManyRowsToDiagnose', { caller, rows: rowCount, limit: maxBatchRowCount });
  }
  network.validateBatchSize(rowCount);
  const layerResults = compute({ flops: rowCount * network.flopsPerRow, reproducible }, (workspace) => {
    const { kernels } = workspace;
    const buffers = new NetworkBuffers(
      workspace,
      network,
      caller,
      'differentiate',
      partitionBatch(network, rowCount, true),
    );
    const x = buffers.layerBuffers[0].output;
    const y = buffers.layerBuffers[0].cache;
    examples.copyRows(workspace, 0, rowCount, { x, y, rowWeights: 0 });
    kernels.setBatchSource(buffers.address, x, rowCount, rowCount, 0, NO_SHUFFLE);
    kernels.setTargets(buffers.address, examples.targetKind, y, 0, false);
    const loss = kernels.accumulateGradient(buffers.address, 0, rowCount);
    if (!Number.isFinite(loss) || kernels.findNonFinite(buffers.gradient, network.parameters.length) >= 0) {
      throw createError('lossOverflowed', { gradient: true });
    }
    return buffers.layerBuffers.map(({ output, delta }, index) => ({
      outputs: { rows: rowCount, cols: layers[index], data: workspace.copyOut(output, rowCount * layers[index]) },
      // The kernels differentiate the mean loss, so multiply by the row count for per-row gradients.
      gradientSpread: index > 0 ? rowCount * computeStd(workspace.getView(delta, rowCount * layers[index])) : 0,
    }));
  });
  return layerResults.slice(1).map(({ outputs, gradientSpread }, layerIndex) => {
    const activation = layerIndex < layers.length - 2 ? getActivation(network, layerIndex + 1) : 'linear';
    return {
      outputs,
      outputSpread: computeStd(outputs.data),
      activationStd: computeStd(centerColumns(outputs)),
      gradientSpread,
      saturatedShare: computeSaturatedFraction(outputs, activation),
      deadShare: computeDeadFraction(outputs, activation),
      ...computeInputConditioning(layerResults[layerIndex].outputs, reproducible),
    };
  });
}
