/** Scores rows against the last stage with a basis: inside the span of its components, and outside it. */
import { transpose } from '../../linalg/matrix.ts';
import type { InputRows } from '../input/input-rows.ts';
import { createError } from '../transform-errors.ts';
import { createFilledArray } from '../vectors.ts';
import type { Operation } from './operations.ts';
import { Pipeline } from './pipeline.ts';
import { type AffineStage, affineHandler, getAxisCount } from './stages/affine.ts';
import type { Basis } from './stages/basis.ts';
import type { CompiledStage, Transform } from './transform.ts';

export interface OutlierScores {
  /** For each row, the distance from the training mean within the retained components, in standard deviations. */
  mahalanobis: Float64Array;
  /** For each row, the squared norm of the part that the retained components omit, null directions included. */
  reconstructionError: Float64Array;
}

function createSquaredNormOperation(cols: number): Operation {
  return {
    kind: 'kernel',
    width: 1,
    parameters: new Float64Array(0),
    run: ({ kernels }, { source, target, rows }) => kernels.computeSquaredRowNorms(target, source, rows, cols),
  };
}

/** Compiles the whitened coordinates. They are `rms` times too small, since `refinement` was fitted on that scale. */
function compileWhitening(stage: AffineStage, basis: Basis, reproducible?: boolean): Operation[] {
  const { divisors = basis.axisStd } = basis;
  const coordinates = { ...basis, divisors, rotateBack: false, nullDivisor: undefined, pivots: undefined };
  return affineHandler.compileForward({ ...stage, basis: coordinates }, stage.mean.length, reproducible);
}

/** Compiles x − x·projectorsᵀ·axes, for the centered and scaled row x. */
function compileResidual(stage: AffineStage, { axes, projectors = axes }: Basis): Operation[] {
  const [rows, cols] = [getAxisCount(stage), stage.mean.length];
  return [
    ...affineHandler.compileForward({ ...stage, rms: undefined, basis: undefined }, cols),
    {
      kind: 'product',
      first: transpose({ rows, cols, data: projectors }),
      second: { rows, cols, data: axes.map((value) => -value) },
      diagonal: createFilledArray(cols, 1),
    },
  ];
}

/** Returns the function that scores an input. `compiledStages` must be the forward stages of `transform`. */
export function compileOutlierScorer(
  transform: Transform,
  compiledStages: readonly CompiledStage[],
): (input: InputRows) => OutlierScores {
  const { stages, reproducible } = transform;
  const stageIndex = stages.findLastIndex((stage) => stage.kind === 'affine' && stage.basis);
  if (stageIndex < 0) throw createError('outlierScoresNeedBasis', { caller: 'scoreOutliers' });
  const stage = stages[stageIndex] as AffineStage;
  const { columns, mean, rms = 1 } = stage;
  const basis = stage.basis as Basis;
  const axisCount = getAxisCount(stage);

  const inputOperations = compiledStages.slice(0, stageIndex).flatMap(({ operations }) => operations);
  if (columns) inputOperations.push({ kind: 'subset', columns: [], operations: [], order: columns });
  const createPipeline = (operations: Operation[], width: number): Pipeline =>
    new Pipeline(
      [...inputOperations, ...operations, createSquaredNormOperation(width)],
      transform.inputWidth,
      reproducible,
    );
  const distancePipeline = createPipeline(compileWhitening(stage, basis, reproducible), axisCount);
  const residualPipeline = axisCount < mean.length && createPipeline(compileResidual(stage, basis), mean.length);

  return (input) => {
    const [mahalanobis, reconstructionError] = [new Float64Array(input.rowCount), new Float64Array(input.rowCount)];
    if (input.rowCount > 0) {
      distancePipeline.run(input, { data: mahalanobis });
      if (residualPipeline) residualPipeline.run(input, { data: reconstructionError });
    }
    for (let i = 0; i < mahalanobis.length; i++) mahalanobis[i] = rms * Math.sqrt(mahalanobis[i]);
    return { mahalanobis, reconstructionError };
  };
}
