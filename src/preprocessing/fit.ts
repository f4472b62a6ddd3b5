/** Entry points for fitting a `Preprocessor`. */

import type { ColumnForm } from '../data/typed-rows.ts';
import { type OptionSchema, validateOptions } from '../utils/validation.ts';
import { createError } from './errors.ts';
import { fitPipeline, needsCovariance } from './fitting/fit-pipeline.ts';
import { createFitSchema, type FitOptions, type InternalFitOptions } from './fitting/options.ts';
import { type BatchReader, runPasses, runPassesOnBatches } from './fitting/run-passes.ts';
import type { InputSchema } from './fitting/training-rows.ts';
import { InputRows, type PreprocessorInput, rowIndicesValidator } from './input/input-rows.ts';
import type { FullStep, Step } from './methods/registry.ts';
import type { Transform } from './pipeline/transform.ts';
import { Preprocessor } from './preprocessor.ts';
import type { AccumulatedMoments } from './statistics/accumulator.ts';
import { assertNotEmpty } from './statistics/limits.ts';
import { Moments } from './statistics/moments.ts';
import { checkSteps, getStepSchema } from './steps.ts';

/** Fits `steps`, in order, on the training rows `train` or on their `Moments`. */
export function fit(
  train: PreprocessorInput | Moments,
  steps: Step | readonly Step[],
  options: FitOptions = {},
): Preprocessor {
  const caller = 'fit';
  if (train instanceof Moments) {
    const parsedSteps = validateFitArguments(caller, steps, options, createFitSchema());
    const accumulated = train.getAccumulated(caller, needsCovariance(parsedSteps));
    return Preprocessor.fromTransform(fitTransformOnMoments(caller, accumulated, parsedSteps, options));
  }
  const parsedSteps = validateFitArguments(caller, steps, options, { ...createFitSchema(), rows: rowIndicesValidator });
  return fitRows(train, parsedSteps, options);
}

/** Like `fit`, without the validation of `parsedSteps` and `options`. */
export function fitRows(train: PreprocessorInput, parsedSteps: FullStep[], options: InternalFitOptions): Preprocessor {
  return Preprocessor.fromTransform(fitTransformOnRows('fit', train, parsedSteps, options));
}

/** `steps` and `options` must already be validated, as for `fitTransformOnRows`. */
export function fitTransformOnMoments(
  caller: string,
  moments: AccumulatedMoments,
  steps: FullStep[],
  options: FitOptions,
): Transform {
  const schema = getInputSchema(caller, { width: moments.sums.mean.length }, options);
  return runPasses(fitPipeline(schema, steps, options, moments), ({ purpose }) => {
    throw createError('fitNeedsRows', { caller, purpose });
  });
}

export function fitTransformOnRows(
  caller: string,
  train: PreprocessorInput,
  steps: FullStep[],
  options: InternalFitOptions,
): Transform {
  const input = new InputRows(train, {
    caller,
    name: 'train',
    columnNames: options.columns,
    textNames: options.text ?? [],
    rows: options.rows,
  });
  assertNotEmpty(input.source, input.rowCount, input.width);
  return runPasses(fitPipeline(getInputSchema(caller, input, options), steps, options, input), (pass) =>
    pass.visitBatch(input),
  );
}

/**
 * Streaming version of `fit`. `read` is called once per pass and must return the same rows each time.
 * Batches are not retained, so their buffers may be reused.
 */
export async function fitBatches(
  read: BatchReader,
  steps: Step | readonly Step[],
  options: Omit<FitOptions, 'rows'> = {},
): Promise<Preprocessor> {
  const caller = 'fitBatches';
  const parsedSteps = validateFitArguments(caller, steps, options, createFitSchema());
  const { result, forms } = await runPassesOnBatches(caller, read, options, (firstBatch) =>
    fitPipeline(getInputSchema(caller, firstBatch, options), parsedSteps, options),
  );
  return Preprocessor.fromTransform({ ...result, forms: cloneColumnForms(forms) });
}

export function validateFitArguments<Options extends FitOptions>(
  caller: string,
  steps: Step | readonly Step[],
  options: Options,
  schema: OptionSchema<Options>,
): FullStep[] {
  const parsedSteps = checkSteps(steps, caller);
  // scikit-learn's `whiten` is a method here. Validating it as a step option names that method.
  if ('whiten' in Object(options)) checkSteps({ method: parsedSteps[0].method, whiten: true } as Step, caller);
  const misplacedOption = Object.keys(Object(options)).find(
    (name) => name !== 'method' && !(name in schema) && name in getStepSchema(),
  );
  if (misplacedOption) {
    throw createError('misplacedStepOption', { caller, method: parsedSteps[0].method, option: misplacedOption });
  }
  validateOptions(caller, options, schema);
  return parsedSteps;
}

function getInputSchema(
  caller: string,
  { width, forms }: Pick<InputRows, 'width' | 'forms'>,
  options: FitOptions,
): InputSchema {
  const columns = forms?.map(({ name }) => name) ?? options.columns?.slice();
  if (columns && columns.length !== width) {
    throw createError('columnNameCountMismatch', { caller, nameCount: columns.length, cols: width });
  }
  return { inputWidth: width, columns, forms: cloneColumnForms(forms) };
}

function cloneColumnForms(forms?: readonly ColumnForm[]): ColumnForm[] | undefined {
  return forms && structuredClone([...forms]);
}
