import type { SpheringError } from '../../utils/sphering-error.ts';
import { validateOption } from '../../utils/validation.ts';
import type { Coroutine } from '../coroutine.ts';
import { createError } from '../errors.ts';
import { evaluateNetwork } from '../evaluation.ts';
import { ExampleSource } from '../example-source.ts';
import type { Network } from '../network.ts';
import { type TrainOptions, type TrainResult, trainOptionSchema } from '../options.ts';

/** Tracks the validation loss during one `train` call and implements early stopping. */
export class ValidationMonitor {
  readonly history: NonNullable<TrainResult['validation']> = { steps: [], losses: [], bestStep: 0 };
  private bestLoss = Number.POSITIVE_INFINITY;
  private checksWithoutImprovement = 0;
  /** With `patience`, restores the network to the step with the lowest validation loss. */
  restoreBestCheckpoint?: () => void;
  private readonly network: Network;
  readonly examples: ExampleSource;
  readonly interval: number;
  private readonly patience?: number;

  private constructor(network: Network, examples: ExampleSource, interval: number, patience?: number) {
    this.network = network;
    this.examples = examples;
    this.interval = interval;
    this.patience = patience;
  }

  /** Returns undefined if `options` has no `validation`. */
  static fromOptions(
    network: Network,
    options: TrainOptions,
    caller: string,
    stepsPerEpoch: number,
  ): ValidationMonitor | undefined {
    const { validation, validateEvery, patience } = options;
    if (validation) {
      // A dataset may have extra fields, but a training option nested in it would be silently ignored.
      const misplacedOption = Object.keys(trainOptionSchema).find(
        (name) => name !== 'sampleWeights' && name in validation,
      );
      if (misplacedOption) throw createError('optionNestedInValidation', { caller, option: misplacedOption });
      const { x, y, sampleWeights } = validation;
      if (sampleWeights !== undefined)
        validateOption(caller, 'validation.sampleWeights', sampleWeights, trainOptionSchema.sampleWeights);
      const examples = new ExampleSource(network, x, y, caller, { sampleWeights, namePrefix: 'validation.' });
      return new ValidationMonitor(network, examples, validateEvery ?? Math.max(10, stepsPerEpoch), patience);
    }
    if (patience || validateEvery) {
      throw createError('validationSetMissing', { caller, option: patience ? 'patience' : 'validateEvery' });
    }
  }

  get shouldStop(): boolean {
    return this.checksWithoutImprovement === this.patience;
  }

  *recordValidationLoss(step: number): Coroutine<void> {
    const loss = yield* this.computeValidationLoss(step);
    this.history.steps.push(step);
    this.history.losses.push(loss);
    this.checksWithoutImprovement++;
    if (loss >= this.bestLoss) return;
    this.bestLoss = loss;
    this.checksWithoutImprovement = 0;
    this.history.bestStep = step;
    if (this.patience) this.restoreBestCheckpoint = this.network.createCheckpoint();
  }

  private *computeValidationLoss(step: number): Coroutine<number> {
    try {
      return (yield* evaluateNetwork(this.network, this.examples)).loss;
    } catch (error) {
      throw (error as SpheringError).code === 'DIVERGED'
        ? createError('trainingDiverged', { step, inValidation: true })
        : error;
    }
  }
}
