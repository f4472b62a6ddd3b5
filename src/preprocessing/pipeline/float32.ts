import { createError } from '../transform-errors.ts';
import { hypot } from '../vectors.ts';
import { type AffineStage, getAxisCount } from './stages/affine.ts';
import type { Basis } from './stages/basis.ts';
import type { Stage } from './stages/stage.ts';
import type { Transform } from './transform.ts';

/** The maximum error that float32 rounding may cause in an output, relative to its standard deviation. */
const MAX_RELATIVE_ERROR = 1e-3;

function roundStageMatrices(stage: Stage): Stage {
  if (stage.kind !== 'affine' || !stage.basis) return stage;
  const { axes, projectors, refinement } = stage.basis;
  const basis: Basis = {
    ...stage.basis,
    axes: axes.map(Math.fround),
    projectors: projectors?.map(Math.fround),
    refinement: refinement && {
      ...refinement,
      matrix: refinement.matrix.map(Math.fround),
      inverse: refinement.inverse.map(Math.fround),
    },
  };
  return { ...stage, basis };
}

/** Rounds the matrices only. Means and scales take little space, and a large offset requires float64. */
export function roundToFloat32(transform: Transform): Transform {
  for (const stage of transform.stages) {
    if (stage.kind === 'affine' && stage.basis && !isAccurateInFloat32(stage, stage.basis)) {
      throw createError('needsFloat64', { method: stage.method });
    }
  }
  return { ...transform, stages: transform.stages.map(roundStageMatrices), singlePrecision: true };
}

/** Whitening a low-variance direction amplifies the rounding of its weights, because large column terms cancel. */
function isAccurateInFloat32(stage: AffineStage, { axes, projectors = axes, ...basis }: Basis): boolean {
  const [axisCount, width] = [getAxisCount(stage), stage.mean.length];
  const columnStd = new Float64Array(width);
  for (let offset = 0; offset < axes.length; offset++) {
    columnStd[offset % width] = hypot(
      columnStd[offset % width],
      axes[offset] * (basis.axisStd?.[Math.floor(offset / width)] ?? 1),
    );
  }
  for (let i = 0; i < axisCount; i++) {
    let error = 0;
    for (let j = 0, offset = i * width; j < width; j++, offset++) {
      error = hypot(error, (Math.fround(projectors[offset]) - projectors[offset]) * columnStd[j]);
    }
    const divisor = Math.min(basis.divisors?.[i] ?? basis.axisStd?.[0] ?? 1, basis.nullDivisor ?? Infinity);
    if (!(error <= MAX_RELATIVE_ERROR * divisor)) return false;
  }
  return true;
}
