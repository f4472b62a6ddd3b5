/** Converts a saved `Preprocessor` of any version to a transform. */
import { deserialize } from '../../../utils/serialization.ts';
import { createArrayValidator, objectValidator } from '../../../utils/validation.ts';
import type { Basis } from '../stages/basis.ts';
import type { ColumnEncoder } from '../stages/encoding.ts';
import { getStageWidth, type Stage, type StepStage } from '../stages/stage.ts';
import type { Transform } from '../transform.ts';
import {
  PREPROCESSOR_FORMAT,
  type SavedBasis,
  type SavedEncoder,
  type SavedPreprocessor,
  type SavedStage,
} from './saved-format.ts';
import {
  validateEncoding,
  validateFields,
  validateImputation,
  validateInputSchema,
  validateStage,
} from './validate.ts';

/** Validates every array length and divisor, so that the returned transform is safe to apply. */
export function deserializeTransform(json: unknown): Transform {
  const body = deserialize<SavedPreprocessor>(PREPROCESSOR_FORMAT, json);
  validateFields(body, { stages: createArrayValidator(objectValidator, 0) });
  const saved = 'inputWidth' in body ? body : migrateVersion1(body);
  validateInputSchema(saved);
  validateEncoding(saved);

  const stages: Stage[] = [];
  let width = saved.inputWidth;
  const addStage = (stage: Stage): void => {
    stages.push(stage);
    width = getStageWidth(stage, width);
  };
  const { encoding, fill, missing = 'mean', flagged = [] } = saved;
  if (encoding !== undefined) addStage({ kind: 'encoding', encoders: encoding.map(fromSavedEncoder) });
  if (fill !== undefined) {
    validateImputation({ fill, missing, flagged }, width);
    addStage({ kind: 'fill', missing, values: fill, flagged });
  }
  for (const packedStage of saved.stages) {
    const stage = unpackProjectors(packedStage, packedStage.columns?.length ?? width);
    validateStage(stage, width);
    addStage(fromSavedStage(stage));
  }
  return {
    inputWidth: saved.inputWidth,
    columns: saved.columns,
    forms: saved.forms,
    stages,
    reproducible: saved.reproducible,
    singlePrecision: saved.singlePrecision,
  };
}

/** Version 1 has only affine stages, and derives `divides` and `turnsBack` from the method name. */
function migrateVersion1(saved: SavedPreprocessor): SavedPreprocessor {
  const stages = (saved.stages as (SavedStage & { kind: 'affine' })[]).map((stage) => ({
    ...stage,
    kind: 'affine' as const,
    divides: ['max-abs', 'min-max'].includes(stage.method),
    basis: stage.basis && { ...stage.basis, turnsBack: ['zca', 'zca-cor'].includes(stage.method) },
  }));
  return { ...saved, inputWidth: stages[0]?.mean?.length, stages };
}

/** Expands k×k `projectors` to k×`width`. `stage` is not validated yet, so any other shape is returned unchanged. */
function unpackProjectors(stage: SavedStage, width: number): SavedStage {
  if (stage.kind !== 'affine' || !stage.basis) return stage;
  const { pivots, projectors: packed, axes } = stage.basis;
  if (!Array.isArray(pivots) || packed?.length !== pivots.length ** 2 || axes?.length !== pivots.length * width) {
    return stage;
  }
  const pivotCount = pivots.length;
  const projectors = new Float64Array(axes.length);
  for (let i = 0; i < packed.length; i++) {
    projectors[Math.floor(i / pivotCount) * width + pivots[i % pivotCount]] = packed[i];
  }
  return { ...stage, basis: { ...stage.basis, projectors } };
}

function fromSavedEncoder(saved: SavedEncoder): ColumnEncoder {
  switch (saved.kind) {
    case 'number':
    case 'blank':
      return { kind: saved.kind };
    case 'date':
      return { kind: 'date', minTime: saved.first, maxTime: saved.last, cycles: saved.cycles };
    case 'category':
      return {
        kind: 'category',
        values: saved.values,
        matchesVariants: saved.matchesVariants,
        hasRareColumn: saved.rare,
        rareHashes: saved.rareHashes,
        hasMissingIndicator: saved.flagged,
        targetEncoding: saved.targetEncoding,
      };
  }
}

function fromSavedStage(saved: SavedStage): StepStage {
  const fields = {
    method: saved.method,
    columns: saved.columns,
    constantColumns: saved.constantColumns,
    rms: saved.rms,
  };
  switch (saved.kind) {
    case 'affine': {
      const basis = saved.basis && fromSavedBasis(saved.basis);
      return { ...fields, kind: 'affine', mean: saved.mean, scale: saved.scale, usesDivision: saved.divides, basis };
    }
    case 'clip':
      return { ...fields, kind: 'clip', lower: saved.lower, upper: saved.upper };
    case 'normal-scores':
      return { ...fields, kind: 'normal-scores', knots: saved.knots };
    case 'power': {
      const { lambdas, origins, mean, scale, min, max } = saved;
      return { ...fields, kind: 'power', lambdas, origins, mean, scale, min, max };
    }
    case 'ramps':
      return { ...fields, kind: 'ramps', edges: saved.edges };
    case 'row-standardize':
    case 'unit-length':
      return { ...fields, kind: saved.kind };
  }
}

function fromSavedBasis(saved: SavedBasis): Basis {
  const { refinement, convergence } = saved;
  return {
    rank: saved.rank,
    unresolved: saved.unresolved,
    axes: saved.axes,
    projectors: saved.projectors,
    divisors: saved.divisors,
    rotateBack: saved.turnsBack,
    nullDivisor: saved.nullDivisor,
    pivots: saved.pivots,
    axisStd: saved.deviations,
    varianceRatios: saved.shares,
    shrinkage: saved.shrinkage,
    convergence: convergence && { iterations: convergence.iterations, converged: convergence.converged },
    refinement: refinement && { mean: refinement.mean, matrix: refinement.matrix, inverse: refinement.inverse },
  };
}
