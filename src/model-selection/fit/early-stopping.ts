/** Cross-fitted early stopping, which avoids an optimistic bias in the validation score. */

import { sumNegativeLogs } from '../../metrics/log-loss.ts';
import { sum } from '../../metrics/statistics.ts';
import { square } from '../../preprocessing/vectors.ts';
import type { ValidationPredictions } from './types.ts';

/** A run stops at `factor` × s + `steps`, where s is the last step that improved the loss by over `minDelta`. */
const PATIENCE = { factor: 1.5, steps: 80, minDelta: 0.002 };
const MIN_PROBABILITY = 1e-6;

/** Sums the cross-entropy, or the squared error if `classCount` is 0, over the rows [`start`, `end`). */
export function computeTotalLoss(
  outputs: Float64Array,
  yTrue: Float64Array,
  classCount: number,
  start = 0,
  end = yTrue.length,
): number {
  const selectedOutputs = outputs.subarray(start, end);
  if (classCount > 0) return sumNegativeLogs(selectedOutputs, MIN_PROBABILITY);
  return selectedOutputs.reduce((loss, output, i) => loss + square(output - yTrue[start + i]), 0);
}

/**
 * Tracks the validation loss. Scoring the rows that selected the best step would be biased, so each half of the rows
 * is predicted at the step that was best for the other half.
 */
export class EarlyStopping {
  bestStep = 0;
  readonly predictions: ValidationPredictions;
  private lastImprovement = { step: 0, loss: Number.POSITIVE_INFINITY };
  private minLoss = Number.POSITIVE_INFINITY;
  private readonly halves: { start: number; end: number; minLoss: number }[];
  private readonly yTrue: Float64Array;
  private readonly classCount: number;

  constructor(yTrue: Float64Array, classCount: number) {
    const rowCount = yTrue.length;
    this.yTrue = yTrue;
    this.classCount = classCount;
    this.predictions = { yPred: new Float64Array(rowCount), outputs: new Float64Array(rowCount) };
    this.halves = [
      { start: 0, end: rowCount >> 1, minLoss: Number.POSITIVE_INFINITY },
      { start: rowCount >> 1, end: rowCount, minLoss: Number.POSITIVE_INFINITY },
    ];
  }

  /** Records the predictions at `step`, and returns whether training should stop. */
  recordValidation(step: number, { yPred, outputs }: ValidationPredictions): boolean {
    const losses = this.halves.map(({ start, end }) =>
      computeTotalLoss(outputs, this.yTrue, this.classCount, start, end),
    );
    this.halves.forEach((half, k) => {
      if (losses[k] > half.minLoss) return;
      half.minLoss = losses[k];
      const { start, end } = this.halves[1 - k];
      this.predictions.yPred.set(yPred.subarray(start, end), start);
      this.predictions.outputs.set(outputs.subarray(start, end), start);
    });
    const loss = sum(losses) / this.yTrue.length;
    if (loss < this.minLoss) [this.minLoss, this.bestStep] = [loss, step];
    if (loss < this.lastImprovement.loss - PATIENCE.minDelta) this.lastImprovement = { step, loss };
    return step >= PATIENCE.factor * this.lastImprovement.step + PATIENCE.steps;
  }

  hasImprovedSince(step: number): boolean {
    return this.lastImprovement.step > step;
  }
}
