import {
  createCorruptDataError,
  createFiniteArrayValidator,
  createOptionalValidator,
  deserialize,
  type Saved,
  type SavedFormat,
  serialize,
  validateSavedFields,
} from '../utils/serialization.ts';
import { createIntegerValidator, createValidator } from '../utils/validation.ts';
import { describeActivationCount, describeOutputCount } from './errors.ts';
import { Network } from './network.ts';
import { countParameters, countStatistics } from './operations.ts';
import { OPTIMIZER_SPECS } from './optimizers.ts';
import {
  type Activation,
  hasValidActivationCount,
  hasValidOutputCount,
  type Loss,
  type MlpOptions,
  mlpOptionSchema,
  type Normalization,
  type Optimizer,
  trainOptionSchema,
} from './options.ts';

const MLP_FORMAT: SavedFormat = {
  kind: 'Mlp',
  version: 2,
  tooLargeHint: [
    'Call resetOptimizer() first to discard the optimizer state.',
    '请先调用 resetOptimizer() 丢弃优化器的状态。',
  ],
};

/** The body of a saved `Mlp`. These keys are the file format (docs/saved-formats.md), so they must not be renamed. */
interface SavedMlp {
  layers: readonly number[];
  activation: Activation | readonly Activation[];
  /** Absent in version 1, as is `dropout`. */
  normalization?: Normalization;
  dropout?: number;
  loss: Loss;
  seed: number;
  reproducible?: boolean;
  parameters: Float64Array;
  statistics: Float64Array;
  training: {
    optimizer: Optimizer;
    momentum: number;
    updates: number;
    moments: Float64Array[];
    position: number;
    steps: number;
  };
}

export function serializeNetwork(network: Network): Saved {
  const nonFiniteIndex = network.parameters.findIndex((value) => !Number.isFinite(value));
  network.assertFiniteParameters(nonFiniteIndex, 'toJSON');
  const { state } = network;
  const body: SavedMlp = {
    layers: network.layers,
    activation: network.activation,
    normalization: network.normalization,
    dropout: network.dropout,
    loss: network.loss,
    seed: network.seed,
    reproducible: network.reproducible,
    parameters: network.parameters,
    statistics: network.statistics,
    training: {
      optimizer: state.optimizer,
      momentum: state.momentum,
      updates: state.updateCount,
      moments: state.moments,
      position: state.shuffleOffset,
      steps: state.totalStepCount,
    },
  };
  return serialize(MLP_FORMAT, body);
}

/** Supplies defaults for the fields that format version 1 lacks. */
function migrateFromVersion1(body: SavedMlp): SavedMlp {
  const { statistics = new Float64Array(0), training } = body;
  const { momentum = OPTIMIZER_SPECS[training?.optimizer]?.defaultMomentum, steps = 0 } = training ?? {};
  return { ...body, statistics, training: { ...training, momentum, steps } };
}

/** Returns the `Mlp` options stored in `body`. Throws BAD_FILE if they are invalid or inconsistent. */
function readMlpOptions(body: SavedMlp): MlpOptions {
  validateSavedFields(MLP_FORMAT, body, {
    layers: mlpOptionSchema.layers,
    activation: mlpOptionSchema.activation,
    normalization: createOptionalValidator(mlpOptionSchema.normalization),
    dropout: createOptionalValidator(mlpOptionSchema.dropout),
    loss: mlpOptionSchema.loss,
    seed: mlpOptionSchema.seed,
    reproducible: createOptionalValidator(mlpOptionSchema.reproducible),
  });
  const { layers, activation, normalization, dropout, loss, seed, reproducible } = body;
  const options = { layers, activation, normalization, dropout, loss, seed, reproducible };
  if (!hasValidActivationCount(options)) {
    throw createCorruptDataError(MLP_FORMAT, describeActivationCount(activation.length, layers.length - 2));
  }
  if (!hasValidOutputCount(options)) {
    throw createCorruptDataError(MLP_FORMAT, describeOutputCount(layers[layers.length - 1]));
  }
  return options;
}

/** Throws BAD_FILE unless the arrays and the training state of `body` match its already validated architecture. */
function validateSavedState(body: SavedMlp): void {
  const parameterValidator = createFiniteArrayValidator(countParameters(body.layers, body.normalization));
  validateSavedFields(MLP_FORMAT, body, {
    parameters: parameterValidator,
    statistics: createFiniteArrayValidator(countStatistics(body.layers, body.normalization)),
  });
  const momentCount = OPTIMIZER_SPECS[body.training.optimizer]?.momentCount;
  const [english, chinese] = parameterValidator.expected;
  validateSavedFields(MLP_FORMAT, body.training, {
    optimizer: trainOptionSchema.optimizer,
    momentum: trainOptionSchema.momentum,
    updates: createIntegerValidator(0),
    position: createIntegerValidator(0),
    steps: createIntegerValidator(0),
    moments: createValidator(
      [`${momentCount} arrays of ${english}`, `${momentCount} 个${chinese}`],
      (value) => Array.isArray(value) && value.length === momentCount && value.every(parameterValidator.isValid),
    ),
  });
}

export function deserializeNetwork(json: unknown): Network {
  const body = migrateFromVersion1(deserialize<SavedMlp>(MLP_FORMAT, json));
  const options = readMlpOptions(body);
  validateSavedState(body);

  const network = new Network(options);
  network.parameters.set(body.parameters);
  network.statistics.set(body.statistics);
  const { training } = body;
  network.state = {
    optimizer: training.optimizer,
    momentum: training.momentum,
    updateCount: training.updates,
    moments: training.moments,
    shuffleOffset: training.position,
    totalStepCount: training.steps,
  };
  const hasNegativeVariance = network.operations
    .flat()
    .some((operation) => operation.kind === 'batch-norm' && operation.variance.some((value) => value < 0));
  if (hasNegativeVariance) {
    throw createCorruptDataError(MLP_FORMAT, ['a running variance is negative', '滑动方差中有负数']);
  }
  return network;
}
