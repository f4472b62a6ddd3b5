/** Converts a transform to its saved format. */
import { type Saved, serialize } from '../../../utils/serialization.ts';
import type { Basis } from '../stages/basis.ts';
import type { ColumnEncoder } from '../stages/encoding.ts';
import { isStepStage, type StepStage } from '../stages/stage.ts';
import type { Transform } from '../transform.ts';
import {
  PREPROCESSOR_FORMAT,
  type SavedBasis,
  type SavedEncoder,
  type SavedPreprocessor,
  type SavedStageParameters,
} from './saved-format.ts';

type Weights = Float64Array | Float32Array;

export function serializeTransform(transform: Transform): Saved {
  const { stages, singlePrecision } = transform;
  const imputation = stages.find((stage) => stage.kind === 'fill');
  const saved: SavedPreprocessor<Weights> = {
    inputWidth: transform.inputWidth,
    columns: transform.columns,
    forms: transform.forms,
    stages: stages.filter(isStepStage).map((stage) => ({
      method: stage.method,
      columns: stage.columns,
      constantColumns: stage.constantColumns,
      ...toSavedParameters(stage, singlePrecision),
      rms: stage.rms,
    })),
    reproducible: transform.reproducible,
    singlePrecision: transform.singlePrecision,
    encoding: stages.find((stage) => stage.kind === 'encoding')?.encoders.map(toSavedEncoder),
    fill: imputation?.values,
    missing: imputation?.missing,
    flagged: imputation?.flagged,
  };
  return serialize(PREPROCESSOR_FORMAT, saved);
}

function toSavedEncoder(encoder: ColumnEncoder): SavedEncoder {
  switch (encoder.kind) {
    case 'number':
    case 'blank':
      return { kind: encoder.kind };
    case 'date':
      return { kind: 'date', first: encoder.minTime, last: encoder.maxTime, cycles: encoder.cycles };
    case 'category':
      return {
        kind: 'category',
        values: encoder.values,
        matchesVariants: encoder.matchesVariants,
        rare: encoder.hasRareColumn,
        rareHashes: encoder.rareHashes,
        flagged: encoder.hasMissingIndicator,
        targetEncoding: encoder.targetEncoding,
      };
  }
}

function toSavedParameters(stage: StepStage, singlePrecision?: boolean): SavedStageParameters<Weights> {
  switch (stage.kind) {
    case 'affine': {
      const basis = stage.basis && toSavedBasis(stage.basis, stage.mean.length, singlePrecision);
      return { kind: 'affine', mean: stage.mean, scale: stage.scale, divides: stage.usesDivision, basis };
    }
    case 'clip':
      return { kind: 'clip', lower: stage.lower, upper: stage.upper };
    case 'normal-scores':
      return { kind: 'normal-scores', knots: stage.knots };
    case 'power': {
      const { lambdas, origins, mean, scale, min, max } = stage;
      return { kind: 'power', lambdas, origins, mean, scale, min, max };
    }
    case 'ramps':
      return { kind: 'ramps', edges: stage.edges };
    case 'row-standardize':
    case 'unit-length':
      return { kind: stage.kind };
  }
}

function toSavedBasis(basis: Basis, width: number, singlePrecision?: boolean): SavedBasis<Weights> {
  const toWeights = (matrix: Float64Array): Weights => (singlePrecision ? new Float32Array(matrix) : matrix);
  const projectors = packProjectors(basis, width);
  const { refinement, convergence } = basis;
  return {
    rank: basis.rank,
    unresolved: basis.unresolved,
    axes: toWeights(basis.axes),
    projectors: projectors && toWeights(projectors),
    divisors: basis.divisors,
    turnsBack: basis.rotateBack,
    nullDivisor: basis.nullDivisor,
    pivots: basis.pivots,
    deviations: basis.axisStd,
    shares: basis.varianceRatios,
    shrinkage: basis.shrinkage,
    convergence: convergence && { iterations: convergence.iterations, converged: convergence.converged },
    refinement: refinement && {
      mean: refinement.mean,
      matrix: toWeights(refinement.matrix),
      inverse: toWeights(refinement.inverse),
    },
  };
}

/** `projectors` is 0 outside the pivot columns, so only those are saved if they are at most half of `width`. */
function packProjectors({ pivots, projectors }: Basis, width: number): Float64Array | undefined {
  if (!pivots || !projectors || 2 * pivots.length > width) return projectors;
  return Float64Array.from(pivots.flatMap((_, i) => pivots.map((j) => projectors[i * width + j])));
}
