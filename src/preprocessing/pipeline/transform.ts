import type { ColumnForm } from '../../data/typed-rows.ts';
import { createError } from '../transform-errors.ts';
import type { Operation } from './operations.ts';
import { compileStageForward, compileStageInverse, getStageName, getStageWidth, type Stage } from './stages/stage.ts';

/** The fitted state from which the forward and inverse operations are compiled. */
export interface Transform {
  inputWidth: number;
  /** The input column names; `forms` holds their parse options if the training input was a table. */
  columns?: string[];
  forms?: ColumnForm[];
  /** An optional encoding stage, an optional imputation stage, and then one stage per step. */
  stages: Stage[];
  reproducible?: boolean;
  /** Whether the matrices are rounded to float32 and serialized as float32. */
  singlePrecision?: boolean;
}

/** The operations of one stage. `step` is its name in error messages. */
export interface CompiledStage {
  step: string;
  operations: Operation[];
}

/** Returns the input width of each stage, followed by the output width. */
export function getStageWidths({ inputWidth, stages }: Transform): number[] {
  const widths = [inputWidth];
  for (const [i, stage] of stages.entries()) widths.push(getStageWidth(stage, widths[i]));
  return widths;
}

export function compileForward(transform: Transform): CompiledStage[] {
  const widths = getStageWidths(transform);
  return transform.stages.map((stage, i) => ({
    step: getStageName(stage),
    operations: compileStageForward(stage, widths[i], transform.reproducible),
  }));
}

export function compileInverse(transform: Transform): Operation[] {
  const widths = getStageWidths(transform);
  const stageInverses = transform.stages.map((stage, i) => {
    const operations = compileStageInverse(stage, widths[i], transform.reproducible);
    if (!operations) throw createError('notInvertible', { step: getStageName(stage) });
    return operations;
  });
  return stageInverses.reverse().flat();
}
