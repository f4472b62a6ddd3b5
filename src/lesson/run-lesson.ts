import { digits } from '../datasets/digits.ts';
import type { LabeledData } from '../datasets/labeled-data.ts';
import type { ExperimentOptions } from '../model-selection/experiment/spec.ts';
import {
  createEnumValidator,
  createUnionValidator,
  functionValidator,
  objectValidator,
  validateOptions,
} from '../utils/validation.ts';
import { CALLER, type LessonData } from './data.ts';
import { mapEntries } from './perturbations.ts';
import { createLessonOptionSchema, type LessonOptions, type LessonResult, runRounds } from './run-rounds.ts';

/** Returns the handwritten digits, scaled to [0, 1] like the glyphs. */
export function lessonDigits(): LabeledData {
  const { x, y } = digits();
  return { x: mapEntries(x, (value) => value / 16), y };
}

/** Runs the lesson's experiments on workers, and returns plain data. `describeLesson` formats the result as text. */
export async function runLesson(
  options: LessonOptions<LessonData | 'digits'> = {},
  runOptions: ExperimentOptions = {},
): Promise<LessonResult> {
  validateOptions(CALLER, options, {
    ...createLessonOptionSchema(),
    data: createUnionValidator(createEnumValidator(['glyphs', 'digits']), objectValidator, functionValidator),
  });
  const { data } = options;
  if (data !== 'digits') return runRounds({ ...options, data }, runOptions);
  const result = await runRounds({ ...options, data: lessonDigits() }, runOptions);
  return { ...result, settings: { ...result.settings, data } };
}
