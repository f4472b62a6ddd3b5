import type { MatrixLike } from '../linalg/matrix.ts';
import { seedValidator } from '../runtime/random.ts';
import type { SpheringError } from '../utils/sphering-error.ts';
import {
  booleanValidator,
  createArrayValidator,
  createEnumValidator,
  createIntegerValidator,
  createNumberValidator,
  createUnionValidator,
  createValidator,
  defineOptionSchema,
  functionValidator,
  nonNegativeNumberValidator,
  type OptionSchema,
  objectValidator,
  signalValidator,
  type Validator,
  validateOptions,
} from '../utils/validation.ts';
import { createError } from './errors.ts';

export const ACTIVATIONS = ['tanh', 'relu', 'leaky-relu', 'sigmoid', 'linear'] as const;
export const NORMALIZATIONS = ['none', 'batch', 'layer'] as const;
export const OPTIMIZERS = ['sgd', 'momentum', 'rmsprop', 'adam'] as const;

export type Activation = (typeof ACTIVATIONS)[number];
export type Normalization = (typeof NORMALIZATIONS)[number];
export type Optimizer = (typeof OPTIMIZERS)[number];
export type Loss = 'cross-entropy' | 'mse';
/** The weight initialization. A number is the standard deviation of a normal distribution. */
export type Init = 'xavier' | 'he' | number;

/**
 * Under cross-entropy, a class index for each row, or a matrix of class probabilities. Under `mse`, a matrix, or a number
 * for each row of one output.
 */
export type Targets = ArrayLike<number> | MatrixLike;

/** Replaces the targets of `backward`, for a custom loss. */
export interface OutputGradient {
  /** The gradient of the loss with respect to the result of `forward(x, { training: true })`. */
  outputGradient: ArrayLike<number> | MatrixLike;
}

export interface MlpOptions<L extends Loss = Loss> {
  /** The layer widths, from the input to the output. */
  layers: readonly number[];
  /** One activation for all hidden layers, or one per hidden layer. The default is 'tanh'. */
  activation?: Activation | readonly Activation[];
  /** Standardizes each hidden layer before its activation, over the batch or within each row. The default is 'none'. */
  normalization?: Normalization;
  /** The probability that a training step sets a hidden unit's output to 0. The default is 0. */
  dropout?: number;
  /** The default is 'cross-entropy'. */
  loss?: L;
  /** The default is 'he' under ReLU and leaky ReLU, and otherwise 'xavier'. Biases start at 0. */
  init?: Init;
  /** Seeds the initial weights, the mini-batch order and the dropout masks. The default is 0. */
  seed?: number;
  /** Disables fused multiply-add, so that results are bit-identical in Node and in every browser. */
  reproducible?: boolean;
}

/** `from` and `to` are indices into `layers`: 0 is the input, and 1 the first hidden layer. */
export interface ForwardOptions {
  /** `x` is treated as the output of this layer. The default is 0. */
  from?: number;
  /** The layer whose output is returned. The default is the last. */
  to?: number;
  /** Batch normalization uses the statistics of `x`, as `backward` does, instead of the running statistics. */
  training?: boolean;
}

export interface LossOptions {
  /** A non-negative weight for each row. The loss is the weighted mean, so only their ratios matter. */
  sampleWeights?: ArrayLike<number>;
}

export interface BackwardOptions extends LossOptions {
  /** Also computes the gradient with respect to `x`. */
  inputGradient?: boolean;
}

export interface OptimizerOptions {
  learningRate: number;
  /** The default is 'sgd'. */
  optimizer?: Optimizer;
  /** The momentum coefficient; Adam's β₁. The default is 0.9 for 'momentum' and 'adam', and otherwise 0. */
  momentum?: number;
  /** Each step first multiplies the weights, and no other parameters, by 1 − learningRate·weightDecay. */
  weightDecay?: number;
}

export interface TrainOptions extends LossOptions, OptimizerOptions {
  /** The number of optimizer steps. Exactly one of `steps` and `epochs` is required. */
  steps?: number;
  /** The number of passes over the data, each of ⌈rows/batchSize⌉ steps. */
  epochs?: number;
  /** Rows per step. The default is the full batch. */
  batchSize?: number;
  /** The validation set. Its loss is evaluated every `validateEvery` steps, and after the last step. */
  validation?: { x: MatrixLike; y: Targets } & LossOptions;
  /** Steps between validations. The default is one epoch, and at least 10. */
  validateEvery?: number;
  /** Stops after this many consecutive validations without improvement, and restores the best checkpoint. */
  patience?: number;
  /** Called after each chunk of steps, including the last. */
  onProgress?: (progress: TrainProgress) => void;
}

export interface AsyncTrainOptions extends TrainOptions {
  /** Aborts training. The network retains the completed steps. */
  signal?: AbortSignal;
}

export interface TrainProgress {
  /** The number of steps completed in this call, out of `steps`. */
  step: number;
  steps: number;
  /** A view of the losses of the completed steps. Copy it before modifying or transferring it. */
  losses: Float64Array;
  /** The most recent validation loss, if any. */
  validationLoss?: number;
}

export interface TrainResult {
  /** The batch loss of each completed step, before its update. */
  losses: Float64Array;
  /** With `validation`: the step and the loss of each validation, and the step with the lowest loss. */
  validation?: { steps: number[]; losses: number[]; bestStep: number };
}

/** The `DIVERGED` error thrown by `train` and `trainAsync`. */
export interface Diverged extends SpheringError {
  /** The losses of the steps completed before divergence. */
  losses: Float64Array;
}

const fractionValidator: Validator = /* @__PURE__ */ createNumberValidator(
  ['a number in [0, 1)', '不小于 0 且小于 1 的数'],
  (value) => value >= 0 && value < 1,
);

export const mlpOptionSchema: OptionSchema<MlpOptions> = /* @__PURE__ */ defineOptionSchema(() => ({
  layers: createArrayValidator(createIntegerValidator(1), 2),
  activation: createUnionValidator(
    createEnumValidator(ACTIVATIONS),
    createArrayValidator(createEnumValidator(ACTIVATIONS), 0),
  ),
  normalization: createEnumValidator(NORMALIZATIONS),
  dropout: fractionValidator,
  loss: createEnumValidator(['cross-entropy', 'mse']),
  init: createUnionValidator(createEnumValidator(['xavier', 'he']), nonNegativeNumberValidator),
  seed: seedValidator,
  reproducible: booleanValidator,
}));

export const numberListValidator: Validator = /* @__PURE__ */ createValidator(
  ['an array of numbers', '数字数组'],
  (value) => objectValidator.isValid(value) && Number.isSafeInteger((value as ArrayLike<number>).length),
);

export const lossOptionSchema: OptionSchema<LossOptions> = { sampleWeights: numberListValidator };

export const backwardOptionSchema: OptionSchema<BackwardOptions> = /* @__PURE__ */ defineOptionSchema(() => ({
  ...lossOptionSchema,
  inputGradient: booleanValidator,
}));

export const optimizerOptionSchema: OptionSchema<OptimizerOptions> = /* @__PURE__ */ defineOptionSchema(() => ({
  learningRate: nonNegativeNumberValidator,
  optimizer: createEnumValidator(OPTIMIZERS),
  momentum: fractionValidator,
  weightDecay: nonNegativeNumberValidator,
}));

export const trainOptionSchema: OptionSchema<TrainOptions> = /* @__PURE__ */ defineOptionSchema(() => ({
  steps: createIntegerValidator(0),
  epochs: createIntegerValidator(0),
  batchSize: createIntegerValidator(1),
  ...optimizerOptionSchema,
  ...lossOptionSchema,
  validation: objectValidator,
  validateEvery: createIntegerValidator(1),
  patience: createIntegerValidator(1),
  onProgress: functionValidator,
}));

export const asyncTrainOptionSchema: OptionSchema<AsyncTrainOptions> = /* @__PURE__ */ defineOptionSchema(() => ({
  ...trainOptionSchema,
  signal: signalValidator,
}));

/** Whether `activation` is a single name, or a list with one entry per hidden layer. */
export function hasValidActivationCount({ layers, activation }: MlpOptions): boolean {
  return typeof activation !== 'object' || activation.length === layers.length - 2;
}

/** Whether the last layer is wide enough for `loss`: cross-entropy requires at least 2 classes. */
export function hasValidOutputCount({ layers, loss }: MlpOptions): boolean {
  return loss === 'mse' || layers[layers.length - 1] >= 2;
}

export function validateMlpOptions(caller: string, options: MlpOptions): void {
  validateOptions(caller, options, mlpOptionSchema, ['layers']);
  const { layers, activation = [] } = options;
  if (!hasValidActivationCount(options)) {
    const hiddenLayerCount = layers.length - 2;
    throw createError('activationCountMismatch', { caller, activationCount: activation.length, hiddenLayerCount });
  }
  if (!hasValidOutputCount(options)) {
    throw createError('tooFewClassOutputs', { caller, outputCount: layers[layers.length - 1] });
  }
}

export function validateTrainOptions<Options extends TrainOptions>(
  caller: string,
  options: Options,
  schema: OptionSchema<Options>,
): void {
  validateOptions(caller, options, schema, ['learningRate']);
  if ((options.steps === undefined) !== (options.epochs === undefined)) return;
  throw createError(options.steps === undefined ? 'trainingLengthMissing' : 'trainingLengthConflict', { caller });
}

/** Returns `steps`, or converts `epochs` over `rowCount` rows to steps. */
export function countTrainingSteps(
  { steps, epochs = 0, batchSize }: Pick<TrainOptions, 'steps' | 'epochs' | 'batchSize'>,
  rowCount: number,
): number {
  return steps ?? epochs * Math.ceil(rowCount / (batchSize ?? rowCount));
}
