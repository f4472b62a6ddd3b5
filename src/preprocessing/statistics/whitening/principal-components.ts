/** Fits the methods that project onto the principal axes: `pca`, and PCA and ZCA whitening. */
import { compute } from '../../../runtime/compute.ts';
import { createError } from '../../errors.ts';
import type { PassGenerator, StepInput } from '../../fitting/passes.ts';
import type { FittedParameters, StepWith } from '../../methods/method.ts';
import type { WhiteningOptions } from '../../methods/shared-options.ts';
import type { AffineStage } from '../../pipeline/stages/affine.ts';
import { hypot, norm, square } from '../../vectors.ts';
import { accumulateMoments } from '../accumulator.ts';
import { type ColumnStatistics, getCorrectedStd, summarizeMoments } from '../column-statistics.ts';
import { getDegreesOfFreedom } from '../moments.ts';
import { countUnresolved, estimateFactorFlops, type PivotedFactor } from '../rank/factor.ts';
import { factorizeCorrelation } from '../rank/factorize.ts';
import { computeErrorBounds, type ErrorBound, needsRepivoting } from './error-bounds.ts';
import { refineWhitening } from './refinement.ts';
import { resolveRegularization } from './shrinkage.ts';
import { Spectrum } from './spectrum.ts';
import { computeTruncatedSpectrum, isTruncated } from './truncated-spectrum.ts';
import { toUncenteredStatistics } from './uncentered.ts';

interface PrincipalComponentsVariant {
  whiten?: boolean;
  standardize?: boolean;
  rotateBack?: boolean;
  uncentered?: boolean;
}

interface PrincipalAxes {
  /** The standard deviations along the retained axes, and along all others in the rank if those were computed. */
  singularValues: Float64Array;
  axes: Float64Array;
  projectors?: Float64Array;
  /** One for each retained axis. */
  errorBounds: ErrorBound[];
  unresolved?: number;
}

export function* fitPrincipalComponents(
  step: StepWith<WhiteningOptions>,
  input: ColumnStatistics,
  rows: StepInput,
  { whiten, standardize, rotateBack, uncentered }: PrincipalComponentsVariant,
): PassGenerator<FittedParameters<AffineStage>> {
  const { components, ddof = 1 } = step;
  const degreesOfFreedom = getDegreesOfFreedom(input.rowCount, ddof);
  const statistics = uncentered ? toUncenteredStatistics(input, rows.reproducible) : input;
  const inputStd = getCorrectedStd(statistics, degreesOfFreedom);
  const scale = standardize ? inputStd.map((value) => value || 1) : undefined;
  const columnStd = scale ? inputStd.map(Math.sign) : inputStd;
  const isLeadingOnly = isTruncated(step, input.rowCount, columnStd.length);
  const { singularValues, axes, projectors, errorBounds, unresolved } =
    (isLeadingOnly && findLeadingAxes(statistics, rows, columnStd, components as number)) ||
    (yield* findAllAxes(step, yield* ensureCovariance(statistics, rows, uncentered), rows, columnStd));
  const varianceRatios = computeVarianceRatios(singularValues, columnStd);
  const retainedCount = errorBounds.length;

  const { shrinkage, damping, floor } = yield* resolveRegularization(
    step,
    rows,
    statistics,
    columnStd,
    scale,
    () => varianceRatios,
  );
  const axisStd = singularValues.slice(0, retainedCount);
  const divisors = whiten ? axisStd.map((singularValue) => hypot(damping * singularValue, floor)) : undefined;
  const nullDivisor = rotateBack && components === undefined && floor > 0 ? floor : undefined;
  const stage: FittedParameters<AffineStage> = {
    kind: 'affine',
    mean: statistics.mean,
    scale,
    basis: {
      // The shapes alone decide whether there is a rank, so a fallback to the Jacobi solver also omits it.
      rank: isLeadingOnly ? undefined : singularValues.length,
      unresolved,
      axes,
      projectors,
      divisors,
      rotateBack,
      nullDivisor,
      axisStd,
      varianceRatios: varianceRatios.slice(0, retainedCount),
      shrinkage,
    },
  };
  if (step.unitRms) {
    const outputNorm = norm(axisStd.map((singularValue, i) => singularValue / (divisors?.[i] ?? 1)));
    stage.rms =
      outputNorm * Math.sqrt(degreesOfFreedom / input.rowCount / (rotateBack ? columnStd.length : retainedCount)) || 1;
  }
  return whiten && floor === 0 ? yield* refineWhitening(stage, errorBounds, rows, degreesOfFreedom) : stage;
}

function computeVarianceRatios(singularValues: Float64Array, columnStd: Float64Array): Float64Array {
  const totalStd = norm(columnStd);
  return singularValues.map((singularValue) => square(singularValue / totalStd));
}

function findLeadingAxes(
  statistics: ColumnStatistics,
  rows: StepInput,
  columnStd: Float64Array,
  count: number,
): PrincipalAxes | undefined {
  const spectrum = computeTruncatedSpectrum(statistics, rows, columnStd, count);
  if (!spectrum) return undefined;
  const exactFactor = { columns: [], truncatedResiduals: new Float64Array(0) };
  const errorBounds = computeErrorBounds(statistics, exactFactor, spectrum.axes, columnStd, spectrum.singularValues);
  return { ...spectrum, errorBounds };
}

/** Takes the pass for the covariance, if it was skipped in favor of the Krylov solver on the rows. */
function* ensureCovariance(
  statistics: ColumnStatistics,
  rows: StepInput,
  uncentered?: boolean,
): PassGenerator<ColumnStatistics> {
  if (statistics.moments.rows || statistics.moments.sums.products) return statistics;
  const moments = yield* accumulateMoments(rows, { kind: 'rank' }, true);
  const centered = summarizeMoments(moments, statistics.propagatedErrorScale);
  return {
    ...statistics,
    moments: (uncentered ? toUncenteredStatistics(centered, rows.reproducible) : centered).moments,
  };
}

function* findAllAxes(
  step: StepWith<WhiteningOptions>,
  statistics: ColumnStatistics,
  rows: StepInput,
  columnStd: Float64Array,
): PassGenerator<PrincipalAxes> {
  const factor = yield* factorizeCorrelation(statistics, rows);
  return compute({ flops: estimateFactorFlops(statistics), reproducible: rows.reproducible }, (workspace) => {
    const spectrum = new Spectrum(workspace, factor, columnStd);
    const { singularValues } = spectrum;
    const componentCount = resolveComponentCount(step, computeVarianceRatios(singularValues, columnStd));
    const axes = spectrum.getAxes(componentCount);
    const createResult = (projectors?: Float64Array): PrincipalAxes => ({
      singularValues,
      axes,
      projectors,
      errorBounds: computeErrorBounds(
        statistics,
        factor,
        projectors ?? axes,
        columnStd,
        singularValues.subarray(0, componentCount),
      ),
      unresolved: countUnresolved(statistics, factor, rows.isMomentsOnly),
    });
    const orthogonal = createResult(spectrum.computeProjectors(componentCount));
    // `epsilon` and `shrinkage` require orthogonal projectors, and already attenuate rounding error.
    const shouldRepivot = !step.epsilon && !step.shrinkage && orthogonal.errorBounds.some(needsRepivoting);
    return shouldRepivot
      ? createResult(spectrum.computePivotProjectors(factor as PivotedFactor, componentCount))
      : orthogonal;
  });
}

function resolveComponentCount(
  { method, components }: StepWith<WhiteningOptions>,
  varianceRatios: Float64Array,
): number {
  const rank = varianceRatios.length;
  if (components === undefined) return rank;
  if (components < 1) {
    let componentCount = 0;
    for (let cumulativeRatio = 0; componentCount < rank && cumulativeRatio <= components; componentCount++)
      cumulativeRatio += varianceRatios[componentCount];
    return componentCount;
  }
  if (components <= rank) return components;
  throw createError('tooManyComponents', { method, components, rank });
}
