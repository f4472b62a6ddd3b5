/** One training run of the race: a network and its preprocessed data. */

import { diagnose, fit, type Matrix, Mlp } from '../../../index.ts';
import { type LessonSplit, lessonProtocol } from '../../../lesson/index.ts';
import { sum } from '../../../metrics/statistics.ts';
import { createLessonStep, type PixelMethod } from '../../compute/inputs.ts';
import { REPRODUCIBLE } from '../../compute/job-context.ts';
import { hasLossRisen, listHypotheses, summarizeLosses, type TrainingDiagnostics } from '../../diagnosis/hypotheses.ts';
import { TrainingMonitor } from '../../diagnosis/training-monitor.ts';
import type { Settings } from '../../settings.ts';

/** Metrics of one run at one step. After divergence, `loss`, `accuracy`, `saturated` and `dead` are NaN. */
export interface RunMetrics {
  method: PixelMethod;
  /** Condition number of the input, excluding the null space. */
  conditionNumber: number;
  /** Explained variance ratio of the input: 1 unless components were dropped. */
  varianceKept: number;
  /** Training loss. */
  loss: number;
  /** The maximum training loss over all steps so far, including those between reported steps. */
  peak: { step: number; loss: number };
  /** Test accuracy. */
  accuracy: number;
  /** For tanh and sigmoid, the fraction of the first hidden layer's outputs with a near-zero derivative. */
  saturated: number;
  /** For ReLU and leaky ReLU, the maximum fraction of any hidden layer's units that no training image activates. */
  dead: number;
  /** A run at chance level is 'collapsed' after a rise in the loss, and 'stalled' if a fault keeps the loss from falling. */
  failure: 'diverged' | 'collapsed' | 'stalled' | null;
  /** Test accuracy of the same network on unskewed images. Undefined if the skew does not affect its input. */
  unskewedAccuracy?: number;
}

/** An accuracy at most this far above the majority-class baseline counts as chance level. */
const CHANCE_MARGIN = 0.1;
/** A run can be stalled if its loss exceeds `lossFraction` of the baseline loss after `steps` steps. */
const STALL_THRESHOLD = { lossFraction: 0.99, steps: 100 };

/** Classifies a run whose accuracy is at chance level. A run that is merely slow has not failed. */
function classifyFailure(evidence: TrainingDiagnostics): RunMetrics['failure'] {
  const summary = summarizeLosses(evidence);
  if (!listHypotheses(evidence).some(({ cause }) => cause !== 'still-learning')) return null;
  if (hasLossRisen(summary) || evidence.fractions.dead === 1) return 'collapsed';
  const isLossFlat = summary.recentLoss > STALL_THRESHOLD.lossFraction * evidence.baselineLoss;
  return isLossFlat && evidence.losses.length > STALL_THRESHOLD.steps ? 'stalled' : null;
}

export class TrainingRun {
  readonly input: Matrix;
  readonly monitor: TrainingMonitor;
  private readonly network: Mlp;
  private readonly testInput: Matrix;
  private readonly split: LessonSplit;
  private readonly staticMetrics: Pick<RunMetrics, 'method' | 'conditionNumber' | 'varianceKept'>;
  /** Test accuracy of always predicting the majority class. */
  private readonly baselineAccuracy: number;
  /** The entries share the monitor's growing `losses` array. */
  private readonly evidenceByStep = new Map<number, TrainingDiagnostics>();
  private step = 0;

  constructor(method: PixelMethod, split: LessonSplit, settings: Settings, classCount: number) {
    const { train, test } = split;
    const { seed, activation, layers, optimizer, rate } = settings;
    const { rank, eigenvalues } = diagnose(train.x, REPRODUCIBLE);
    const componentCount = Math.min(settings.components, rank);
    const preprocessor = fit(
      train.x,
      createLessonStep(method, { ...settings, components: componentCount }),
      REPRODUCIBLE,
    );
    this.split = split;
    this.input = preprocessor.transform(train.x);
    this.testInput = preprocessor.transform(test.x);
    const { cols } = this.input;
    this.staticMetrics = {
      method,
      conditionNumber: diagnose(this.input, REPRODUCIBLE).effectiveConditionNumber,
      varianceKept: sum([...eigenvalues].slice(0, cols)) / sum([...eigenvalues]),
    };
    this.network = new Mlp({
      layers: [cols, ...layers, classCount],
      activation,
      init: lessonProtocol.init,
      seed,
      ...REPRODUCIBLE,
    });
    const reduction = { components: cols, varianceKept: this.staticMetrics.varianceKept };
    const config = { activation, optimizer, rate, reduction, maxDuration: lessonProtocol.steps };
    this.monitor = new TrainingMonitor({ network: this.network, x: this.input, y: train.y, config });
    this.baselineAccuracy =
      Math.max(
        ...Map.groupBy(test.y, Number)
          .values()
          .map(({ length }) => length),
      ) / test.y.length;
  }

  /** A pause can return to a step that the run has already passed. */
  getEvidenceAt(step: number): TrainingDiagnostics {
    const evidence = this.evidenceByStep.get(step) as TrainingDiagnostics;
    return { ...evidence, losses: evidence.losses.slice(0, step + 1) };
  }

  advanceSteps(steps: number): RunMetrics {
    this.monitor.train(steps);
    this.step += steps;
    const evidence = this.monitor.getEvidence();
    this.evidenceByStep.set(this.step, evidence);
    const { losses, diverged, fractions } = evidence;
    const peakLoss = Math.max(...losses);
    const metrics = { ...this.staticMetrics, peak: { step: losses.indexOf(peakLoss), loss: peakLoss } };
    if (diverged) return { ...metrics, loss: NaN, accuracy: NaN, saturated: NaN, dead: NaN, failure: 'diverged' };
    const { accuracy } = this.network.evaluate(this.testInput, this.split.test.y);
    const failure = accuracy > this.baselineAccuracy + CHANCE_MARGIN ? null : classifyFailure(evidence);
    return { ...metrics, ...fractions, loss: losses[losses.length - 1], accuracy, failure };
  }
}
