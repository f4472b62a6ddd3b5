/** Refines an ill-conditioned whitening by whitening its training output again, as in CholeskyQR2. */

import { allocIdentity } from '../../../linalg/basis.ts';
import { cholesky } from '../../../linalg/cholesky.ts';
import { solveTriangular } from '../../../linalg/triangular.ts';
import { compute } from '../../../runtime/compute.ts';
import { createError } from '../../errors.ts';
import type { PassGenerator, StepInput } from '../../fitting/passes.ts';
import type { FittedParameters } from '../../methods/method.ts';
import { type AffineStage, affineHandler } from '../../pipeline/stages/affine.ts';
import type { Basis } from '../../pipeline/stages/basis.ts';
import { square } from '../../vectors.ts';
import { accumulateMoments, ensureProducts } from '../accumulator.ts';
import { type ErrorBound, needsRefinement } from './error-bounds.ts';

/**
 * Returns `stage`, with a refinement if `errorBounds` requires one. The rounding errors of a row are deterministic, so
 * the refined training output has identity covariance, including those errors.
 */
export function* refineWhitening(
  stage: FittedParameters<AffineStage>,
  errorBounds: ErrorBound[],
  rows: StepInput,
  degreesOfFreedom: number,
): PassGenerator<FittedParameters<AffineStage>> {
  if (rows.isMomentsOnly || !errorBounds.some(needsRefinement)) return stage;
  const { reproducible } = rows;
  const basis = stage.basis as Basis;
  const axisCount = errorBounds.length;
  const coordinateStage = {
    ...stage,
    method: '',
    constantColumns: [],
    basis: { ...basis, rotateBack: false, pivots: undefined },
  };
  const output = rows.withOperations(affineHandler.compileForward(coordinateStage, stage.mean.length, reproducible));
  const { mean, products } = ensureProducts(
    yield* accumulateMoments(output, { kind: 'refinement' }, true),
    reproducible,
  );
  const expectedSumOfSquares = degreesOfFreedom / square(stage.rms ?? 1);
  return compute({ flops: axisCount ** 3, reproducible }, (workspace) => {
    const u = workspace.copyIn(products.map((sum) => sum / expectedSumOfSquares));
    if (cholesky(workspace, u, axisCount, workspace.allocZeros(axisCount)).rank < axisCount) {
      throw createError('refinementSingular', { caller: 'fit' });
    }
    const uInverse = allocIdentity(workspace, axisCount);
    solveTriangular(workspace, u, axisCount, uInverse, axisCount, false);
    const [matrix, inverse] = [uInverse, u].map((pointer) => workspace.copyOut(pointer, axisCount * axisCount));
    return { ...stage, basis: { ...basis, refinement: { mean, matrix, inverse } } };
  });
}
