/** Fits the `cholesky` method, which whitens each column against the earlier columns. */

import { allocFilled } from '../../../linalg/basis.ts';
import { cholesky } from '../../../linalg/cholesky.ts';
import { compute } from '../../../runtime/compute.ts';
import type { Workspace } from '../../../runtime/workspace.ts';
import type { PassGenerator, StepInput } from '../../fitting/passes.ts';
import type { FittedParameters, StepWith } from '../../methods/method.ts';
import type { RegularizationOptions } from '../../methods/shared-options.ts';
import { mapColumns } from '../../pipeline/bindings.ts';
import type { AffineStage } from '../../pipeline/stages/affine.ts';
import { hypot, norm, square, ULP } from '../../vectors.ts';
import { ensureProducts } from '../accumulator.ts';
import { type ColumnStatistics, getCorrectedStd } from '../column-statistics.ts';
import { writeCorrelation } from '../covariance.ts';
import { getDegreesOfFreedom } from '../moments.ts';
import {
  type CorrelationFactor,
  countUnresolved,
  estimateFactorFlops,
  scatterColumns,
  type TriangularFactor,
} from '../rank/factor.ts';
import { factorizeCorrelation } from '../rank/factorize.ts';
import { computePivotProjectors, pivotInColumnOrder } from './column-order.ts';
import { refineWhitening } from './refinement.ts';
import { type Regularization, resolveRegularization } from './shrinkage.ts';
import { Spectrum } from './spectrum.ts';

export function* fitCholeskyWhitening(
  step: StepWith<RegularizationOptions>,
  statistics: ColumnStatistics,
  rows: StepInput,
): PassGenerator<FittedParameters<AffineStage>> {
  const degreesOfFreedom = getDegreesOfFreedom(statistics.rowCount, step.ddof ?? 1);
  const columnStd = getCorrectedStd(statistics, degreesOfFreedom);
  const width = columnStd.length;
  const computeOptions = { flops: estimateFactorFlops(statistics), reproducible: rows.reproducible };
  const rankFactor = yield* factorizeCorrelation(statistics, rows);
  const regularization = yield* resolveRegularization(step, rows, statistics, columnStd, undefined, () =>
    compute(computeOptions, (workspace) => {
      const totalStd = norm(columnStd);
      const { singularValues } = new Spectrum(workspace, rankFactor, columnStd);
      return singularValues.map((singularValue) => square(singularValue / totalStd));
    }),
  );
  const { shrinkage, damping, floor } = regularization;
  const scale = columnStd.map((value) => hypot(damping * value, floor) || 1);
  const relativeStd = columnStd.map((value, j) => value / scale[j]);
  const products = floor > 0 ? ensureProducts(statistics.moments, rows.reproducible).products : undefined;

  const { factor, projectors, errorBounds } = compute(computeOptions, (workspace) => {
    if (!products) return pivotInColumnOrder(workspace, statistics, rankFactor, rows.isMomentsOnly);
    const factor = factorizeRegularized(workspace, statistics, products, relativeStd, regularization);
    return { factor, projectors: computePivotProjectors(workspace, factor, width), errorBounds: [] };
  });
  const { u, columns, pivots } = factor;
  const { rank } = products ? rankFactor : factor;
  const basis = {
    rank,
    unresolved: countUnresolved(statistics, { ...rankFactor, rank }, rows.isMomentsOnly),
    axes: scatterColumns(u, columns, width),
    projectors,
    pivots: pivots.map((j) => columns[j]),
    shrinkage,
  };
  const stage: FittedParameters<AffineStage> = { kind: 'affine', mean: statistics.mean, scale, basis };
  if (step.unitRms) {
    const variance = products
      ? compute(computeOptions, (workspace) => computeOutputVariance(workspace, rankFactor, relativeStd, projectors))
      : rank;
    stage.rms = Math.sqrt((variance * degreesOfFreedom) / statistics.rowCount / width) || 1;
  }
  return yield* refineWhitening(stage, errorBounds, rows, degreesOfFreedom);
}

/** Factorizes the regularized covariance, scaled to a unit diagonal. The factor includes constant columns. */
function factorizeRegularized(
  workspace: Workspace,
  statistics: ColumnStatistics,
  products: Float64Array,
  relativeStd: Float64Array,
  { damping }: Regularization,
): TriangularFactor {
  const order = relativeStd.length;
  const columns = [...relativeStd.keys()];
  const u = workspace.alloc(order * order);
  const correlationView = workspace.getView(u, order * order);
  writeCorrelation(statistics, products, columns, correlationView);
  for (let i = 0; i < order; i++) {
    correlationView[i * order + i] = 1;
    for (let j = i + 1; j < order; j++)
      correlationView[i * order + j] *= damping * relativeStd[i] * damping * relativeStd[j];
  }
  const { rank, permutation: pivots } = cholesky(workspace, u, order, allocFilled(workspace, order, order * ULP));
  return { u: workspace.copyOut(u, rank * order), rank, columns, pivots: [...pivots.subarray(0, rank)] };
}

/** Returns the total variance of the training output: ‖U·D·projectorsᵀ‖², where D = diag(relativeStd). */
function computeOutputVariance(
  workspace: Workspace,
  rankFactor: CorrelationFactor,
  relativeStd: Float64Array,
  projectors: Float64Array,
): number {
  const { u, rank, columns } = rankFactor;
  const width = relativeStd.length;
  const outputCount = projectors.length / width;
  const rows = workspace.copyIn(scatterColumns(u, columns, width));
  mapColumns(workspace, rows, rank, { scale: relativeStd });
  const output = workspace.alloc(rank * outputCount);
  workspace.kernels.gemm(
    rank,
    outputCount,
    width,
    1,
    rows,
    width,
    1,
    workspace.copyIn(projectors),
    1,
    width,
    output,
    outputCount,
    0,
  );
  return workspace.kernels.dot(output, output, rank * outputCount);
}
