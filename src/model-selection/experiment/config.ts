/** Validates an experiment spec and applies its defaults before any work starts. */

import type { Metric } from '../../metrics/scores.ts';
import {
  type MlpOptions,
  mlpOptionSchema,
  type TrainOptions,
  trainOptionSchema,
  validateMlpOptions,
} from '../../nn/options.ts';
import { checkSteps } from '../../preprocessing/index.ts';
import { seedValidator } from '../../runtime/random.ts';
import { isReproducible } from '../../runtime/settings.ts';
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
  type OptionSchema,
  objectValidator,
  positiveNumberValidator,
  stringValidator,
  type Validator,
  validateOptions,
} from '../../utils/validation.ts';
import { createError } from '../errors.ts';
import type { ExperimentSpec, Preprocessing, Variant } from './spec.ts';

export const CALLER = 'runExperiment';

/** The options of every `fit` in an experiment. */
export interface ExperimentFitOptions extends Pick<ExperimentSpec, 'missing' | 'flagMissing' | 'reproducible'> {
  passthrough: (number | string)[];
}

/** The resolved options of one learning rate and one variant. */
export interface TrainingSetting {
  variant: Variant;
  hidden: readonly number[];
  network: Partial<MlpOptions>;
  training: TrainOptions;
}

/** A spec with its defaults filled in. */
export interface ExperimentConfig {
  data: ExperimentSpec['data'];
  preprocess: Preprocessing[];
  /** Ordered by learning rate, then by variant. */
  settings: TrainingSetting[];
  variantCount: number;
  seeds: number[];
  /** 1 unless the data is cross-validated. */
  foldCount: number;
  metric: Metric;
  validationFraction?: number;
  measureConditioning: boolean;
  fitOptions: ExperimentFitOptions;
}

const DEFAULT_LEARNING_RATES = { sgd: 0.1, momentum: 0.01, adam: 0.001, rmsprop: 0.001 };

/** Seeds must be distinct: a repeated seed duplicates runs and makes the intervals too narrow. */
export function createSeedsValidator(maxCount: number): Validator {
  const expected = [
    `a count from 1 to ${maxCount}, or an array of at most ${maxCount} distinct integer seeds`,
    `1 到 ${maxCount} 之间的个数，或由至多 ${maxCount} 个互不相同的整数种子组成的数组`,
  ] as const;
  return createValidator(expected, (seeds) =>
    Array.isArray(seeds)
      ? createArrayValidator(seedValidator).isValid(seeds) &&
        seeds.length <= maxCount &&
        new Set(seeds).size === seeds.length
      : createIntegerValidator(1).isValid(seeds) && (seeds as number) <= maxCount,
  );
}

const variantOptionSchema: OptionSchema<Variant> = /* @__PURE__ */ defineOptionSchema(() => {
  const { seed, reproducible, ...network } = mlpOptionSchema;
  const { validation, onProgress, sampleWeights, ...training } = trainOptionSchema;
  return {
    hidden: createArrayValidator(createIntegerValidator(1), 0),
    ...network,
    ...training,
    learningRate: positiveNumberValidator,
  };
});

const specOptionSchema: OptionSchema<ExperimentSpec> = /* @__PURE__ */ defineOptionSchema(() => ({
  data: createUnionValidator(objectValidator, functionValidator),
  preprocess: createArrayValidator(
    createValidator(['a step or an array of steps', '一个步骤或由步骤组成的数组'], () => true),
  ),
  learningRates: createArrayValidator(positiveNumberValidator),
  variants: createArrayValidator(objectValidator),
  seeds: createSeedsValidator(10_000),
  folds: createIntegerValidator(2),
  metric: createEnumValidator(['accuracy', 'balanced-accuracy', 'r2']),
  passthrough: createArrayValidator(createUnionValidator(createIntegerValidator(0), stringValidator), 0),
  missing: createEnumValidator(['error', 'mean', 'median']),
  flagMissing: booleanValidator,
  validation: createNumberValidator(
    ['a fraction strictly between 0 and 1', '大于 0 且小于 1 的比例'],
    (fraction) => fraction > 0 && fraction < 1,
  ),
  conditioning: booleanValidator,
  reproducible: booleanValidator,
  ...variantOptionSchema,
}));

export function listSeeds(seeds: number | readonly number[], firstSeed = 1): number[] {
  return typeof seeds === 'number' ? Array.from({ length: seeds }, (_, i) => firstSeed + i) : [...seeds];
}

/** Deep-copies `options` so that proxies can be sent to a worker. Undefined properties are omitted. */
export function cloneAsJson<Options>(options: Options): Options {
  return JSON.parse(JSON.stringify(options));
}

/** Copies the properties of `source` that `schema` defines. */
function pickOptions<Options>(source: object, schema: OptionSchema<Options>): Partial<Options> {
  return cloneAsJson(Object.fromEntries(Object.entries(source).filter(([name]) => name in schema))) as Partial<Options>;
}

function resolveSetting(
  spec: ExperimentSpec,
  metric: Metric,
  sweepRate: number | undefined,
  variant: Variant,
): TrainingSetting {
  const baseOptions = pickOptions(spec, variantOptionSchema);
  // A variant's option also overrides the spec's mutually exclusive alternative.
  if (variant.steps !== undefined || variant.epochs !== undefined) baseOptions.steps = baseOptions.epochs = undefined;
  if (variant.hidden || variant.layers) baseOptions.hidden = baseOptions.layers = undefined;
  const options = { ...baseOptions, learningRate: sweepRate, ...variant };
  const { hidden = [32, 16], optimizer = 'sgd', learningRate = DEFAULT_LEARNING_RATES[optimizer] } = options;
  const loss = metric === 'r2' ? 'mse' : 'cross-entropy';
  const { loss: requestedLoss = loss } = options;
  if (requestedLoss !== loss)
    throw createError('metricLossMismatch', { caller: CALLER, metric, expected: loss, actual: requestedLoss });
  if (options.hidden && options.layers)
    throw createError('conflictingSpecOptions', { caller: CALLER, first: 'hidden', second: 'layers' });
  if (options.steps !== undefined && options.epochs !== undefined)
    throw createError('conflictingSpecOptions', { caller: CALLER, first: 'steps', second: 'epochs' });
  if ((options.patience || options.validateEvery) && !spec.validation) {
    throw createError('validationFractionRequired', { caller: CALLER });
  }
  const network = { ...pickOptions(options, mlpOptionSchema), loss } as const;
  validateMlpOptions(CALLER, { layers: [1, ...hidden, 2], ...network });
  const defaultDuration = options.epochs === undefined && { steps: 1000 };
  return {
    variant,
    hidden,
    network,
    training: { ...defaultDuration, ...pickOptions(options, trainOptionSchema), learningRate },
  };
}

export function resolveExperimentConfig(spec: ExperimentSpec): ExperimentConfig {
  validateOptions(CALLER, spec, specOptionSchema, ['data', 'preprocess']);
  const { data, variants = [{}], missing, flagMissing } = spec;
  for (const steps of spec.preprocess) checkSteps(steps, CALLER);
  for (const variant of variants) validateOptions(`${CALLER}: variants`, variant, variantOptionSchema);

  const metric = spec.metric ?? ((spec.loss ?? variants[0].loss) === 'mse' ? 'r2' : 'accuracy');
  const isCrossValidated = !(typeof data === 'function' || 'train' in data || 'test' in data);
  if (spec.learningRate && spec.learningRates)
    throw createError('conflictingSpecOptions', { caller: CALLER, first: 'learningRate', second: 'learningRates' });
  if (spec.folds && !isCrossValidated) throw createError('foldsOnSplitData', { caller: CALLER });

  return {
    data,
    preprocess: spec.preprocess.map(cloneAsJson),
    settings: (spec.learningRates ?? [spec.learningRate]).flatMap((sweepRate) =>
      variants.map((variant) => resolveSetting(spec, metric, sweepRate, cloneAsJson(variant))),
    ),
    variantCount: variants.length,
    seeds: listSeeds(spec.seeds ?? 3),
    foldCount: isCrossValidated ? (spec.folds ?? 5) : 1,
    metric,
    validationFraction: spec.validation,
    measureConditioning: spec.conditioning ?? true,
    fitOptions: {
      passthrough: [...new Set(spec.passthrough)],
      missing,
      flagMissing,
      reproducible: isReproducible(spec.reproducible),
    },
  };
}
