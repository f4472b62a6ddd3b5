/** Dispatch by stage kind, and the routing of selected and passthrough columns that all kinds share. */
import { createFilledArray, createIndexRange } from '../../vectors.ts';
import type { Operation } from '../operations.ts';
import { type AffineStage, affineHandler } from './affine.ts';
import { type ClipStage, clipHandler } from './clip.ts';
import { type EncodingStage, encodingHandler } from './encoding.ts';
import { type ImputationStage, imputationHandler } from './imputation.ts';
import { type NormalScoresStage, normalScoresHandler } from './normal-scores.ts';
import { type PiecewiseLinearStage, piecewiseLinearHandler } from './piecewise-linear.ts';
import { type PowerStage, powerHandler } from './power.ts';
import { type RowStandardizeStage, rowStandardizeHandler } from './row-standardize.ts';
import type { GeneratedColumn, StageHandler, StepFields } from './stage-handler.ts';
import { type UnitLengthStage, unitLengthHandler } from './unit-length.ts';

/** The result of fitting one step: an affine map, a per-column nonlinear map, or a row normalization. */
export type StepStage =
  | AffineStage
  | ClipStage
  | NormalScoresStage
  | PowerStage
  | PiecewiseLinearStage
  | RowStandardizeStage
  | UnitLengthStage;
export type Stage = EncodingStage | ImputationStage | StepStage;

const stepHandlers = {
  affine: affineHandler,
  clip: clipHandler,
  'normal-scores': normalScoresHandler,
  power: powerHandler,
  ramps: piecewiseLinearHandler,
  'row-standardize': rowStandardizeHandler,
  'unit-length': unitLengthHandler,
};

function getStageHandler({ kind }: Stage): StageHandler<Stage> {
  return kind === 'encoding' ? encodingHandler : kind === 'fill' ? imputationHandler : stepHandlers[kind];
}

export function isStepStage(stage: Stage): stage is StepStage {
  return stage.kind !== 'encoding' && stage.kind !== 'fill';
}

/** Returns the name of `stage` in error messages. */
export function getStageName(stage: Stage): string {
  if (stage.kind === 'encoding') return 'encode';
  if (stage.kind === 'fill') return stage.flagged.length > 0 ? 'flagMissing' : 'missing';
  return stage.method;
}

/** The mapping from a stage's input columns to its output columns. */
export interface ColumnRouting {
  /** The indices of the selected input columns. */
  columns: number[];
  generatedColumns: GeneratedColumn[];
  /** The index of each output column in the concatenation of the input columns and `generatedColumns`. */
  order: number[];
}

export function getColumnRouting(stage: Stage, width: number): ColumnRouting {
  const selectedColumns = (stage as StepFields).columns;
  const columns = selectedColumns ?? createIndexRange(width);
  const generatedColumns =
    getStageHandler(stage).getGeneratedColumns?.(stage, columns.length) ??
    columns.map((_, from) => ({ sourceIndex: from }));
  if (!selectedColumns) return { columns, generatedColumns, order: generatedColumns.map((_, i) => width + i) };
  const indexGroups = createIndexRange(width).map((j) => [j]);
  for (const j of columns) indexGroups[j] = [];
  for (const [i, { sourceIndex }] of generatedColumns.entries()) indexGroups[columns[sourceIndex]].push(width + i);
  return { columns, generatedColumns, order: indexGroups.flat() };
}

/** Returns the number of columns that `stage` generates from `width` selected columns. */
function countGeneratedColumns(stage: Stage, width: number): number {
  return getStageHandler(stage).getGeneratedColumns?.(stage, width)?.length ?? width;
}

export function getStageWidth(stage: Stage, width: number): number {
  const selectedCount = (stage as StepFields).columns?.length ?? width;
  return width - selectedCount + countGeneratedColumns(stage, selectedCount);
}

/** Multiplies or, if `divide`, divides the output by `stage.rms`. An affine stage includes `rms` in its column map. */
function compileRmsScaling(stage: Stage, width: number, divide: boolean): Operation[] {
  if (!isStepStage(stage) || stage.kind === 'affine' || !stage.rms) return [];
  return [{ kind: 'map', scale: createFilledArray(countGeneratedColumns(stage, width), stage.rms), divide }];
}

/** `width` counts all input columns. Stages are never fused, because each must center its input for accuracy. */
export function compileStageForward(stage: Stage, width: number, reproducible?: boolean): Operation[] {
  const { columns } = stage as StepFields;
  const selectedCount = columns?.length ?? width;
  const operations = [
    ...getStageHandler(stage).compileForward(stage, selectedCount, reproducible),
    ...compileRmsScaling(stage, selectedCount, true),
  ];
  return columns ? [{ kind: 'subset', columns, operations, order: getColumnRouting(stage, width).order }] : operations;
}

/** Returns undefined if `stage` is not invertible. */
export function compileStageInverse(stage: Stage, width: number, reproducible?: boolean): Operation[] | undefined {
  const { columns } = stage as StepFields;
  const selectedCount = columns?.length ?? width;
  const inverseOperations = getStageHandler(stage).compileInverse?.(stage, selectedCount, reproducible);
  const operations = inverseOperations && [...compileRmsScaling(stage, selectedCount, false), ...inverseOperations];
  if (!operations || !columns) return operations;
  const { order } = getColumnRouting(stage, width);
  // The output index of each input column, followed by that of each generated column.
  const outputIndices: number[] = [];
  for (const [outputIndex, index] of order.entries()) outputIndices[index] = outputIndex;
  for (const [i, j] of columns.entries()) outputIndices[j] = order.length + i;
  return [{ kind: 'subset', columns: outputIndices.slice(width), operations, order: outputIndices.slice(0, width) }];
}
