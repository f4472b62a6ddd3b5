/** Validates and formats the `steps` argument of `fit`. */

import { createError as createCommonError } from '../utils/errors.ts';
import {
  booleanValidator,
  createEnumValidator,
  type OptionSchema,
  validateOption,
  validateOptions,
} from '../utils/validation.ts';
import { createError } from './errors.ts';
import { createColumnListValidator } from './fitting/options.ts';
import { type FullStep, type Method, methodDefinitions, type Step, type StepOptions } from './methods/registry.ts';

/** Every method's name. */
export const methods: readonly Method[] = /* @__PURE__ */ Object.keys(methodDefinitions) as Method[];

let cachedStepSchema: OptionSchema<FullStep> | undefined;

/** Returns the schema of `method` and the options of all methods. */
export function getStepSchema(): OptionSchema<FullStep> {
  cachedStepSchema ??= Object.assign({ method: createEnumValidator(methods) }, ...methods.map(createMethodSchema));
  return cachedStepSchema as OptionSchema<FullStep>;
}

function createMethodSchema(method: Method): Partial<OptionSchema<StepOptions>> {
  return {
    ...methodDefinitions[method].createSchema?.(),
    columns: createColumnListValidator(1),
    unitRms: booleanValidator,
  };
}

/** Returns the names of the options that `method` supports. */
export function stepOptionsOf(method: Method): (keyof StepOptions)[] {
  return Object.keys(createMethodSchema(method)) as (keyof StepOptions)[];
}

function parseStep(caller: string, step: Step): FullStep {
  if (typeof step !== 'object' || step === null || Array.isArray(step)) {
    validateOption(caller, 'method', step, getStepSchema().method);
    return { method: step as Method };
  }
  if ('transform' in step) throw createError('preprocessorAsStep', { caller });
  const { method: methodValidator } = getStepSchema();
  validateOptions(caller, { method: step.method }, { method: methodValidator }, ['method']);
  const { method, ...options } = step;
  const validOptions: string[] = stepOptionsOf(method);
  for (const [option, value] of Object.entries(options)) {
    if (validOptions.includes(option)) continue;
    if (option === 'whiten') throw createError('whitenOptionUnsupported', { caller, method, validOptions });
    const supportingMethods = methods.filter((other) => (stepOptionsOf(other) as string[]).includes(option));
    if (supportingMethods.length === 0) throw createCommonError('unknownOption', { caller, option, validOptions });
    if (value !== undefined) throw createError('unsupportedStepOption', { caller, method, option, supportingMethods });
  }
  validateOptions(caller, step, getStepSchema());
  return step.columns ? { ...step, columns: [...step.columns] } : { ...step };
}

/** Validates `steps` as `fit` does before reading data, and returns them as an array of step objects. */
export function checkSteps(steps: Step | readonly Step[], caller = 'fit'): FullStep[] {
  const stepList: readonly Step[] = Array.isArray(steps) ? steps : [steps as Step];
  if (stepList.length === 0) throw createError('emptyStepList', { caller });
  return Array.from(stepList, (step) => parseStep(caller, step));
}

/** Formats `steps` as a short label, such as `standardize → zca(epsilon=0.01, unitRms)`. */
export function describeSteps(steps: Step | readonly Step[]): string {
  const formatStep = (step: FullStep): string => {
    const options = stepOptionsOf(step.method).flatMap((name) => {
      const value = step[name];
      if (name === 'unitRms') return value ? [name] : [];
      return value === undefined ? [] : [`${name}=${Array.isArray(value) ? `[${value.join(', ')}]` : value}`];
    });
    return options.length > 0 ? `${step.method}(${options.join(', ')})` : step.method;
  };
  return checkSteps(steps, 'describeSteps').map(formatStep).join(' → ');
}
