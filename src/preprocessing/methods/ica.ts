import { matmul } from '../../linalg/matmul.ts';
import { type Matrix, transpose } from '../../linalg/matrix.ts';
import { seedValidator } from '../../runtime/random.ts';
import { createIntegerValidator, positiveNumberValidator } from '../../utils/validation.ts';
import { ColumnBuffer } from '../fitting/column-buffer.ts';
import { affineHandler, getAxisCount } from '../pipeline/stages/affine.ts';
import { type Basis, computeMixingMatrix, type Refinement } from '../pipeline/stages/basis.ts';
import { runFastIca } from '../statistics/fast-ica.ts';
import { fitPrincipalComponents } from '../statistics/whitening/principal-components.ts';
import { createIndexRange, generateArray, getMaxValue, norm } from '../vectors.ts';
import type { MethodDefinition } from './method.ts';
import { type ComponentsOption, createComponentsSchema, createDdofSchema, type DdofOption } from './shared-options.ts';

export interface IcaOptions extends ComponentsOption, DdofOption {
  /** Seeds the initial rotation. The default is 1. */
  seed?: number;
  /** The default is 200. */
  maxIterations?: number;
  /** The convergence threshold on 1 − |cos| of the angle through which a component moves. The default is 1e-6. */
  tolerance?: number;
}

/** PCA whitening, then the rotation that maximizes the non-Gaussianity of the components. */
export const ica: MethodDefinition<IcaOptions> = {
  family: 'basis',
  createSchema: () => ({
    ...createComponentsSchema(),
    ...createDdofSchema(),
    seed: seedValidator,
    maxIterations: createIntegerValidator(1),
    tolerance: positiveNumberValidator,
  }),
  *fit(step, statistics, rows) {
    const { reproducible } = rows;
    const { ddof = 0, seed = 1, maxIterations = 200, tolerance = 1e-6 } = step;
    const parameters = yield* fitPrincipalComponents({ ...step, ddof, unitRms: false }, statistics, rows, {
      whiten: true,
    });
    const whitening = { ...parameters, method: step.method, constantColumns: [] };
    const [width, componentCount] = [statistics.mean.length, getAxisCount(whitening)];
    if (componentCount === 0) return parameters;

    const buffer = new ColumnBuffer(step.method, componentCount, reproducible);
    buffer.assertCapacity(statistics.rowCount);
    yield rows
      .withOperations(affineHandler.compileForward(whitening, width, reproducible))
      .createPass({ kind: 'method', name: step.method }, (batch) =>
        buffer.addRows(batch.rows, batch.copyRows.bind(batch)),
      );
    const { rotation, ...convergence } = runFastIca(buffer.blocks, componentCount, {
      seed,
      maxIterations,
      tolerance,
      reproducible,
    });

    const basis = whitening.basis as Basis;
    const rotate = (matrix: Matrix): Basis => ({
      ...basis,
      refinement: appendRotation(basis.refinement, matrix, reproducible),
    });
    const rms = step.unitRms ? Math.sqrt(1 - ddof / statistics.rowCount) : undefined;
    const sortedRotation = sortComponents(rotation, computeMixingMatrix(rotate(rotation), width, reproducible));
    return { ...parameters, rms, basis: { ...rotate(sortedRotation), convergence } };
  },
};

/** Returns `refinement` followed by y ← y·rotationᵀ. */
function appendRotation(refinement: Refinement | undefined, rotation: Matrix, reproducible?: boolean): Refinement {
  const transposed = transpose(rotation);
  if (!refinement) return { mean: new Float64Array(rotation.rows), matrix: transposed.data, inverse: rotation.data };
  return {
    mean: refinement.mean,
    matrix: matmul({ ...rotation, data: refinement.matrix }, transposed, { reproducible }).data,
    inverse: matmul(rotation, { ...rotation, data: refinement.inverse }, { reproducible }).data,
  };
}

/** Orders the rows of `rotation` by decreasing explained variance, and makes each largest `mixing` weight positive. */
function sortComponents(rotation: Matrix, { rows, cols, data }: Matrix): Matrix {
  const components = createIndexRange(rows).map((index) => {
    const weights = data.subarray(index * cols, (index + 1) * cols);
    const magnitudes = weights.map(Math.abs);
    return { index, std: norm(magnitudes), sign: Math.sign(weights[magnitudes.indexOf(getMaxValue(magnitudes))]) };
  });
  components.sort((a, b) => b.std - a.std);
  const getEntry = (offset: number): number => {
    const { index, sign } = components[Math.floor(offset / rows)];
    return sign * rotation.data[index * rows + (offset % rows)];
  };
  return { ...rotation, data: generateArray(rows * rows, getEntry) };
}
