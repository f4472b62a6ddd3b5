import { TargetKind } from '../generated/constants.ts';
import type { Coroutine } from './coroutine.ts';
import { createError } from './errors.ts';
import type { ExampleSource } from './example-source.ts';
import { argmaxRows, forEachChunk } from './inference.ts';
import type { Network } from './network.ts';

/** With `sampleWeights`, every field is weighted. */
export interface Evaluation {
  /** The mean loss over all rows. */
  loss: number;
  /** The fraction of rows whose argmax output equals their label, or their most probable class. NaN under `mse`. */
  accuracy: number;
  /** Under `mse` only: the coefficient of determination, averaged over the outputs. */
  r2?: number;
}

/** Accumulates R² per output. One target row is subtracted, so that a large mean causes no cancellation. */
class R2Accumulator {
  private targetOffsets?: Float64Array;
  private readonly deviationSums: Float64Array;
  private readonly squaredDeviationSums: Float64Array;
  private readonly squaredErrorSums: Float64Array;

  constructor(outputCount: number) {
    [this.deviationSums, this.squaredDeviationSums, this.squaredErrorSums] = Array.from(
      { length: 3 },
      () => new Float64Array(outputCount),
    );
  }

  addBatch(targets: Float64Array, outputs: Float64Array, rowWeights?: Float64Array): void {
    const { deviationSums, squaredDeviationSums, squaredErrorSums } = this;
    const width = deviationSums.length;
    for (let i = 0; i * width < targets.length; i++) {
      const weight = rowWeights ? rowWeights[i] : 1;
      if (weight === 0) continue;
      this.targetOffsets ??= targets.slice(i * width, (i + 1) * width);
      for (let j = 0, index = i * width; j < width; j++, index++) {
        const deviation = targets[index] - this.targetOffsets[j];
        const error = targets[index] - outputs[index];
        deviationSums[j] += weight * deviation;
        squaredDeviationSums[j] += weight * deviation * deviation;
        squaredErrorSums[j] += weight * error * error;
      }
    }
  }

  /** Returns the mean R² over the outputs. An output whose target is constant scores 0. */
  computeR2(rowCount: number): number {
    const scores = this.deviationSums.map((sum, j) => {
      const totalSumOfSquares = this.squaredDeviationSums[j] - sum * (sum / rowCount);
      return totalSumOfSquares > 0 ? 1 - this.squaredErrorSums[j] / totalSumOfSquares : 0;
    });
    return scores.reduce((sum, score) => sum + score) / scores.length;
  }
}

export function* evaluateNetwork(network: Network, examples: ExampleSource): Coroutine<Evaluation> {
  const { isClassifier, outputCount: width } = network;
  const r2Accumulator = isClassifier ? undefined : new R2Accumulator(width);
  let loss = 0;
  let correctWeight = 0;
  let totalWeight = 0;
  yield* forEachChunk(network, examples.x, ({ workspace, startRow, rowCount, outputs }) => {
    const { targetKind } = examples;
    const rowWeights = examples.rowWeights?.subarray(startRow, startRow + rowCount);
    const weightPointer = rowWeights ? workspace.copyIn(rowWeights) : 0;
    const y = workspace.alloc(rowCount * examples.y.cols);
    examples.loadTargets(workspace, startRow, rowCount, y);
    const targets = workspace.getView(y, rowCount * examples.y.cols);
    const outputValues = workspace.getView(outputs, rowCount * width);
    if (r2Accumulator) r2Accumulator.addBatch(targets, outputValues, rowWeights);
    else {
      const predictedClasses = argmaxRows(outputValues, width);
      const labels = targetKind === TargetKind.ClassIndex ? targets : argmaxRows(targets, width);
      for (let i = 0; i < rowCount; i++) {
        const weight = rowWeights ? rowWeights[i] : 1;
        totalWeight += weight;
        if (predictedClasses[i] === labels[i]) correctWeight += weight;
      }
    }
    loss += workspace.kernels.computeLoss(
      targetKind,
      y,
      weightPointer,
      outputs,
      rowCount,
      width,
      1 / examples.rowCount,
    );
  });
  if (!Number.isFinite(loss)) throw createError('lossOverflowed', { gradient: false });
  return r2Accumulator
    ? { loss, accuracy: Number.NaN, r2: r2Accumulator.computeR2(examples.rowCount) }
    : { loss, accuracy: correctWeight / totalWeight };
}
