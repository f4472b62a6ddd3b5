/** Converts `--method` and the step flags to pipeline steps. */
import { checkSteps, type FullStep, type Step, stepOptionsOf } from '../../preprocessing/index.ts';
import { createError } from '../errors.ts';
import { pickFlags } from '../flags.ts';
import type { FitFlags } from './command-flags.ts';

const STEP_FLAGS = [
  'components',
  'epsilon',
  'shrinkage',
  'ddof',
  'quantiles',
  'bins',
  'margin',
  'channels',
  'seed',
  'maxIterations',
  'tolerance',
  'unitRms',
] as const;

function parseMethodFlag(text: string): Step | Step[] {
  if (!/^\s*["[{]/.test(text)) return text.split(',').map((name) => name.trim().toLowerCase()) as Step[];
  try {
    return JSON.parse(text);
  } catch (error) {
    throw createError('methodFlagNotJson', { detail: (error as Error).message }, error);
  }
}

/** Assigns each flag to the last step that accepts it. If no step does, validation of the last step throws. */
export function createStepsFromFlags(flags: FitFlags): FullStep[] {
  const steps = checkSteps(parseMethodFlag(flags.method), '--method');
  const options = { ...pickFlags(flags, STEP_FLAGS), center: flags.center ? undefined : false };
  for (const [name, value] of Object.entries(options)) {
    if (value === undefined) continue;
    const targetStep = steps.findLast(({ method }) => (stepOptionsOf(method) as readonly string[]).includes(name));
    Object.assign(targetStep ?? steps[steps.length - 1], { [name]: value });
  }
  return checkSteps(steps);
}
