/** Fits a list of steps in order, minimizing the number of passes over the training rows. */
import { isReproducible } from '../../runtime/settings.ts';
import { createError, type PassPurpose } from '../errors.ts';
import { InputRows } from '../input/input-rows.ts';
import type { MethodDefinition } from '../methods/method.ts';
import { type FullStep, methodDefinitions } from '../methods/registry.ts';
import { getColumnDivisors } from '../pipeline/stages/affine.ts';
import { compileStageForward, getColumnRouting, type StepStage } from '../pipeline/stages/stage.ts';
import type { Transform } from '../pipeline/transform.ts';
import { type AccumulatedMoments, accumulateMoments } from '../statistics/accumulator.ts';
import {
  type ColumnStatistics,
  findConstantColumns,
  rescaleStatistics,
  summarizeMoments,
} from '../statistics/column-statistics.ts';
import { propagateAffineErrorScale, propagateNonlinearErrorScale } from '../statistics/error-propagation.ts';
import { isTruncatedOnRows } from '../statistics/whitening/truncated-spectrum.ts';
import { createFilledArray, hypot, norm } from '../vectors.ts';
import { resolvePassthroughColumns, selectStepColumns } from './column-selection.ts';
import { fitEncoding } from './fit-encoding.ts';
import type { FitOptions } from './options.ts';
import type { PassGenerator } from './passes.ts';
import { type InputSchema, TrainingRows } from './training-rows.ts';

/** `train` is omitted for a stream. If it is moments, they replace the first pass over all columns. */
export function* fitPipeline(
  schema: InputSchema,
  steps: FullStep[],
  options: FitOptions,
  train?: AccumulatedMoments | InputRows,
): PassGenerator<Transform> {
  const [inMemoryRows, precomputed] = train instanceof InputRows ? [train, undefined] : [undefined, train];
  // Store the global `reproducible` setting, so that it still applies after deserialization.
  const reproducible = options.reproducible ?? (isReproducible() || undefined);
  const passthroughColumns = resolvePassthroughColumns(schema, options.passthrough ?? []);
  const rows = new TrainingRows(schema, reproducible, precomputed !== undefined, inMemoryRows);
  for (const stage of yield* fitEncoding(schema, { ...options, reproducible })) rows.addStage(stage);
  /** Statistics of this step's input, if they could be derived from those of the previous step. */
  let derivedStatistics: ColumnStatistics | undefined;
  /** The `propagatedErrorScale` of each current output column. */
  let errorScale: Float64Array | undefined;

  for (const [index, step] of steps.entries()) {
    const previousStage = rows.stages.at(-1) as StepStage | undefined;
    if (rows.width === 0) throw createError('noColumnsLeft', { method: previousStage?.method as string });
    const columns = selectStepColumns(rows, step, passthroughColumns);
    if (columns?.length === 0) continue;
    const input = rows.createStepInput(columns);
    const purpose: PassPurpose = previousStage
      ? { kind: 'stepAfter', name: previousStage.method }
      : { kind: 'columnSubset' };
    const selectedErrorScale =
      errorScale && columns ? Float64Array.from(columns, (j) => errorScale?.[j] ?? 0) : errorScale;
    if (precomputed && !previousStage && !columns) derivedStatistics = summarizeMoments(precomputed);
    const shape = inMemoryRows && { rows: inMemoryRows.rowCount, cols: columns?.length ?? rows.width };
    const statistics =
      derivedStatistics ??
      summarizeMoments(
        yield* accumulateMoments(input, purpose, needsCovariance(steps.slice(index), shape)),
        selectedErrorScale,
      );

    const { family, fit }: MethodDefinition<FullStep> = methodDefinitions[step.method];
    const fitResult = fit(step, statistics, input);
    const parameters = 'kind' in fitResult ? fitResult : yield* fitResult;
    const stage = {
      method: step.method,
      columns,
      constantColumns: findConstantColumns(statistics),
      ...parameters,
    } as StepStage;
    if (step.unitRms && stage.kind !== 'affine') stage.rms = yield* computeOutputRms(rows, stage, statistics);
    const { width } = rows;
    rows.addStage(stage, family === 'basis' || family === 'row');
    if (index === steps.length - 1) break;

    derivedStatistics = deriveOutputStatistics(stage, statistics);
    const generatedErrorScale = derivedStatistics
      ? propagateAffineErrorScale(rows.compileStages().at(-1) ?? [], derivedStatistics)
      : propagateNonlinearErrorScale(stage, statistics);
    const previousErrorScale = errorScale;
    errorScale = Float64Array.from(
      getColumnRouting(stage, width).order,
      (j) => (j < width ? previousErrorScale?.[j] : generatedErrorScale?.[j - width]) ?? 0,
    );
    if (!canReuseStatistics(step, steps[index + 1])) derivedStatistics = undefined;
  }
  return { ...schema, stages: rows.stages, reproducible };
}

/** Returns the statistics after the shift and scale of `stage`, or undefined if it is nonlinear on the training rows. */
function deriveOutputStatistics(stage: StepStage, input: ColumnStatistics): ColumnStatistics | undefined {
  if (stage.kind === 'affine') return rescaleStatistics(input, stage.mean, getColumnDivisors(stage));
  if (stage.kind !== 'clip') return undefined;
  const { length } = input.mean;
  return rescaleStatistics(input, new Float64Array(length), createFilledArray(length, stage.rms ?? 1));
}

/** Whether the statistics for `nextStep` follow from those for `step` without a pass. Requires centered sums. */
function canReuseStatistics(step: FullStep, nextStep: FullStep): boolean {
  if (nextStep.center === false) return false;
  return (
    methodDefinitions[step.method].family === 'scaler' &&
    JSON.stringify(step.columns) === JSON.stringify(nextStep.columns)
  );
}

/**
 * Whether the first step needs the covariance, or a later step that reuses its statistics does. `shape` is that of the
 * steps' input, if it is in memory.
 */
export function needsCovariance([step, ...laterSteps]: FullStep[], shape?: { rows: number; cols: number }): boolean {
  if (methodDefinitions[step.method].family === 'basis')
    return !shape || !isTruncatedOnRows(step, shape.rows, shape.cols);
  return laterSteps.length > 0 && canReuseStatistics(step, laterSteps[0]) && needsCovariance(laterSteps, shape);
}

/** Measures the RMS of the training output of `stage` in one pass. Affine methods compute it analytically instead. */
function* computeOutputRms(rows: TrainingRows, stage: StepStage, input: ColumnStatistics): PassGenerator<number> {
  const output = rows
    .createStepInput(stage.columns)
    .withOperations(compileStageForward({ ...stage, columns: undefined }, input.mean.length));
  const { mean, std } = summarizeMoments(yield* accumulateMoments(output, { kind: 'option', name: 'unitRms' }, false));
  return norm(std.map((value, j) => hypot(value, mean[j]))) / Math.sqrt(mean.length) || 1;
}
