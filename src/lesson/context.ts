/** The state shared by all sections of one lesson run: splits, seeds and caller settings. */

import type { Matrix } from '../linalg/matrix.ts';
import { median } from '../metrics/statistics.ts';
import type { Preprocessor, Step } from '../preprocessing/index.ts';
import { diagnose, fit } from '../preprocessing/index.ts';
import { CALLER, type LessonSplit } from './data.ts';
import { createError } from './errors.ts';
import { lessonProtocol } from './protocol.ts';

export interface LessonContext {
  seeds: number[];
  splits: LessonSplit[];
  /** True for the glyphs, which can be regenerated without noise. */
  isSynthetic: boolean;
  epsilon: number;
  skew: number;
  components: number;
  /** Yields to the event loop periodically. Await it in long loops on the calling thread. */
  yieldIfDue(): Promise<void>;
}

export const inputNames = ['raw', 'centered', 'standardized', 'pca', 'zca'] as const;
export type InputName = (typeof inputNames)[number];

/** Makes the lesson's results bit-identical in Node and in every browser. */
export const REPRODUCIBLE = { reproducible: true } as const;

/** Returns the preprocessing step that produces `input`. */
export function getInputStep(
  input: InputName,
  { epsilon, components }: Pick<LessonContext, 'epsilon' | 'components'>,
): Step {
  const whitening = { ...lessonProtocol.whitening, epsilon };
  const steps: Record<InputName, Step> = {
    raw: 'none',
    centered: 'center',
    standardized: 'standardize',
    pca: { method: 'pca-whiten', components, ...whitening },
    zca: { method: 'zca', ...whitening },
  };
  return steps[input];
}

export function fitReproducibly(x: Matrix, steps: Step | Step[]): Preprocessor {
  return fit(x, steps, REPRODUCIBLE);
}

export function fitTransformInput(x: Matrix, input: InputName, context: LessonContext): Matrix {
  return fitReproducibly(x, getInputStep(input, context)).transform(x);
}

/** Applies `measureSplit` to each seed's split, yielding to the event loop between seeds. */
export async function mapSeeds<Value>(
  { splits, yieldIfDue }: Pick<LessonContext, 'splits' | 'yieldIfDue'>,
  measureSplit: (split: LessonSplit, index: number) => Value,
): Promise<Value[]> {
  const values: Value[] = [];
  for (const [index, split] of splits.entries()) {
    await yieldIfDue();
    values.push(measureSplit(split, index));
  }
  return values;
}

export async function computeMedianOverSeeds(
  context: LessonContext,
  measureSplit: (split: LessonSplit, index: number) => number,
): Promise<number> {
  return median(await mapSeeds(context, measureSplit));
}

export async function countComponents(context: Pick<LessonContext, 'splits' | 'yieldIfDue'>): Promise<number> {
  const rank = Math.min(...(await mapSeeds(context, ({ train }) => diagnose(train.x, REPRODUCIBLE).rank)));
  if (rank === 0) throw createError('lessonDataConstant', { caller: CALLER });
  return rank > lessonProtocol.components ? lessonProtocol.components : Math.ceil(rank / 2);
}
