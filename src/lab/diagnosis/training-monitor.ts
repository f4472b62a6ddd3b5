import type { Matrix, Mlp, TrainOptions } from '../../index.ts';
import { sum } from '../../metrics/statistics.ts';
import type { Diverged } from '../../nn/index.ts';
import { computeDeadFraction, computeSaturatedFraction } from '../../nn/layer-statistics.ts';
import type { InactiveFractions, TrainingConfig, TrainingDiagnostics } from './hypotheses.ts';

export interface MonitoredTraining {
  network: Mlp;
  x: Matrix;
  y: ArrayLike<number>;
  config: TrainingConfig;
  /** If defined, the unit of training is an epoch of mini-batches. Otherwise it is one full-batch step. */
  miniBatch?: Pick<TrainOptions, 'batchSize' | 'weightDecay'>;
}

/** A loss this many times the initial one counts as divergence, although it has not overflowed yet. */
const DIVERGENCE_FACTOR = 1e6;

/** Returns the cross-entropy of predicting the class frequencies of `labels` for every row. */
function computeBaselineLoss(labels: ArrayLike<number>): number {
  const classes = Map.groupBy(Array.from(labels), Number);
  const frequencies = Array.from(classes.values(), ({ length }) => length / labels.length);
  // Rounds to float32, because the last bits of Math.log differ between JavaScript engines.
  return Math.fround(-sum(frequencies.map((frequency) => frequency * Math.log(frequency))));
}

/** Trains a network, and records the evidence for its diagnosis. Training stops at divergence. */
export class TrainingMonitor {
  /** The loss on the whole training set before training, and after each step or epoch. */
  readonly losses: number[] = [];
  diverged = false;
  private readonly training: MonitoredTraining;
  private readonly initialFractions: InactiveFractions;

  constructor(training: MonitoredTraining) {
    this.training = training;
    this.trainAndRecord({ steps: 0 });
    this.initialFractions = this.measureInactiveFractions();
  }

  /** Trains for `count` more steps or epochs. */
  train(count: number): void {
    const { miniBatch } = this.training;
    if (miniBatch) for (let epoch = 0; epoch < count; epoch++) this.trainAndRecord({ epochs: 1, ...miniBatch });
    else if (count > 0) this.trainAndRecord({ steps: count });
  }

  getEvidence(): TrainingDiagnostics {
    const { losses, diverged, initialFractions } = this;
    const { x, y, config } = this.training;
    return {
      config,
      losses,
      diverged,
      baselineLoss: computeBaselineLoss(y),
      inputRms: Math.sqrt(x.data.reduce((total, value) => total + value * value, 0) / x.data.length),
      initialFractions,
      fractions: this.measureInactiveFractions(),
    };
  }

  private trainAndRecord(options: Omit<TrainOptions, 'learningRate'>): void {
    if (this.diverged) return;
    const { network, x, y, config, miniBatch } = this.training;
    const { rate: learningRate, optimizer } = config;
    try {
      const { losses } = network.train(x, y, { learningRate, optimizer, ...options });
      // A full-batch step reports the loss before its update, so the first of `losses` is already recorded.
      if (!miniBatch) for (const loss of losses.subarray(1)) this.recordLoss(loss);
      this.recordLoss(network.evaluate(x, y).loss);
    } catch (error) {
      const { code, losses = [] } = error as Diverged;
      if (code !== 'DIVERGED') throw error;
      if (!miniBatch) for (const loss of losses.slice(1)) this.recordLoss(loss);
      this.diverged = true;
    }
  }

  private recordLoss(loss: number): void {
    if (this.diverged) return;
    if (Number.isFinite(loss)) this.losses.push(loss);
    this.diverged = !(loss <= DIVERGENCE_FACTOR * Math.max(1, this.losses[0]));
  }

  private measureInactiveFractions(): InactiveFractions {
    const { network, x } = this.training;
    const { activation } = this.training.config;
    const hiddenOutputs = this.diverged ? [] : network.activations(x);
    return {
      saturated: hiddenOutputs.length > 0 ? computeSaturatedFraction(hiddenOutputs[0], activation) : 0,
      dead: Math.max(0, ...hiddenOutputs.map((outputs) => computeDeadFraction(outputs, activation))),
    };
  }
}
