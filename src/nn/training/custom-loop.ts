/** `Mlp.backward` and `Mlp.applyGradient`: the two halves of a step in a caller's training loop. */
import { formatValue } from '../../i18n/format.ts';
import type { MatrixLike } from '../../linalg/matrix.ts';
import { objectValidator, validateOptions } from '../../utils/validation.ts';
import { runCoroutine } from '../coroutine.ts';
import { createError } from '../errors.ts';
import { ExampleSource } from '../example-source.ts';
import type { Network } from '../network.ts';
import {
  type BackwardOptions,
  backwardOptionSchema,
  numberListValidator,
  type OptimizerOptions,
  type OutputGradient,
  optimizerOptionSchema,
  type Targets,
} from '../options.ts';
import { type Backward, computeGradient } from './gradient.ts';
import { ParameterUpdater } from './parameter-updater.ts';

/** The fields of a `Backward` that `applyGradient` reads. */
export interface GradientUpdate {
  gradient: ArrayLike<number>;
  batchStatistics?: ArrayLike<number>;
}

export function runBackward(
  network: Network,
  x: MatrixLike,
  y: Targets | OutputGradient,
  options: BackwardOptions,
): Backward {
  const caller = 'backward';
  validateOptions(caller, options, backwardOptionSchema);
  const { sampleWeights, inputGradient } = options;
  const isOutputGradient = objectValidator.isValid(y) && 'outputGradient' in y;
  if (isOutputGradient) {
    // Rejects options that are nested in the second argument, where they would have no effect.
    validateOptions(caller, y, { outputGradient: objectValidator });
    if (sampleWeights) throw createError('sampleWeightsWithOutputGradient', { caller });
  }
  const targets = isOutputGradient ? y.outputGradient : (y as Targets);
  const examples = new ExampleSource(network, x, targets, caller, { sampleWeights, isOutputGradient });
  const { isResultFinite, ...result } = runCoroutine(
    computeGradient(network, examples, examples.rowCount, 'differentiate', inputGradient),
  );
  if (!isResultFinite) throw createError('lossOverflowed', { gradient: true });
  return isOutputGradient ? { ...result, loss: Number.NaN } : result;
}

/** Throws unless the field `name` of `update` is a list of `length` finite numbers. */
function validateUpdateField(update: GradientUpdate, name: keyof GradientUpdate, length: number): void {
  const caller = 'applyGradient';
  const values = update?.[name];
  if (!values || !numberListValidator.isValid(values) || values.length !== length) {
    const actual = ArrayBuffer.isView(values) ? `${formatValue(values)}(${values.length})` : formatValue(values);
    throw createError('gradientFieldMismatch', { caller, name, length, actual });
  }
  for (let index = 0; index < length; index++) {
    if (Number.isFinite(values[index])) continue;
    throw createError('gradientEntryNotFinite', { caller, name, index, actual: formatValue(values[index]) });
  }
}

export function applyGradient(network: Network, update: GradientUpdate, options: OptimizerOptions): void {
  const caller = 'applyGradient';
  validateOptions(caller, options, optimizerOptionSchema, ['learningRate']);
  validateUpdateField(update, 'gradient', network.parameters.length);
  if (network.hasBatchNorm) validateUpdateField(update, 'batchStatistics', network.statistics.length);
  const batchStatistics = network.hasBatchNorm ? update.batchStatistics : undefined;
  if (new ParameterUpdater(network, caller, options).applyGradient(update.gradient, batchStatistics)) return;
  throw Object.assign(createError('trainingDiverged', { step: 1, inValidation: false }), {
    losses: new Float64Array(0),
  });
}
