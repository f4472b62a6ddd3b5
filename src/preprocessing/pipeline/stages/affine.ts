import { createFilledArray, createIndexRange } from '../../vectors.ts';
import type { Operation } from '../operations.ts';
import { type Basis, compileForwardProducts, compileInverseProducts } from './basis.ts';
import type { StageHandler, StepFields } from './stage-handler.ts';

/** (x − mean)/scale/rms, followed by the optional change of `basis`. */
export interface AffineStage extends StepFields {
  kind: 'affine';
  mean: Float64Array;
  scale?: Float64Array;
  /** Divides instead of multiplying by a reciprocal: slower, but maps a column's extreme value to exactly 1. */
  usesDivision?: boolean;
  basis?: Basis;
}

export function getAxisCount({ mean, basis }: AffineStage): number {
  return (basis?.axes.length ?? 0) / mean.length;
}

/** Returns scale·rms for each column. The result may alias `scale`. */
export function getColumnDivisors({ mean, scale, rms = 1 }: AffineStage): Float64Array {
  if (!scale) return createFilledArray(mean.length, rms);
  return rms === 1 ? scale : scale.map((value) => value * rms);
}

export const affineHandler: StageHandler<AffineStage> = {
  getGeneratedColumns(stage) {
    const { basis } = stage;
    if (!basis || basis.rotateBack || basis.pivots) return undefined;
    return createIndexRange(getAxisCount(stage)).map((i) => ({
      sourceIndex: 0,
      role: 'component',
      label: `${basis.convergence ? 'ic' : 'pc'}${i + 1}`,
    }));
  },

  compileForward(stage, width, reproducible) {
    const { mean, basis, constantColumns } = stage;
    const divisors = getColumnDivisors(stage);
    const reciprocals = new Float64Array(width);
    for (let j = 0; j < width; j++) reciprocals[j] = 1 / divisors[j];
    const divide = stage.usesDivision || reciprocals.includes(Infinity);
    const centerOperation: Operation = { kind: 'map', shift: mean, scale: divide ? divisors : reciprocals, divide };
    return basis
      ? [centerOperation, ...compileForwardProducts({ basis, width, constantColumns, reproducible })]
      : [centerOperation];
  },

  compileInverse(stage, width, reproducible) {
    const { mean, basis, constantColumns } = stage;
    const restoreOperation: Operation = { kind: 'map', scale: getColumnDivisors(stage), offset: mean };
    return basis
      ? [...compileInverseProducts({ basis, width, constantColumns, reproducible }), restoreOperation]
      : [restoreOperation];
  },
};
