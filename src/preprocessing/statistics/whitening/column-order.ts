/** Repivots a factor in column order, so that each output depends only on earlier columns. */

import { allocIdentity } from '../../../linalg/basis.ts';
import type { Workspace } from '../../../runtime/workspace.ts';
import { createFilledArray, generateArray, square } from '../../vectors.ts';
import type { ColumnStatistics } from '../column-statistics.ts';
import {
  type CorrelationFactor,
  computePivotTolerances,
  getMinResidual,
  getNonPivotColumns,
  MAX_MOMENTS_AMPLIFICATION,
  type PivotedFactor,
  repivotFactor,
  scatterColumns,
  solvePivotBlock,
  type TriangularFactor,
} from '../rank/factor.ts';
import { computeErrorBounds, type ErrorBound, isNoiseDominated, needsRepivoting } from './error-bounds.ts';

export interface OrderedFactorization {
  factor: PivotedFactor;
  /** Row i whitens pivot column i against the earlier pivot columns. */
  projectors: Float64Array;
  errorBounds: ErrorBound[];
}

/** Each attempt repeats the factorization, so optional pivot replacements are limited. */
const MAX_REPIVOT_ATTEMPTS = 16;

/**
 * A column that earlier columns determine to within rounding error is skipped if a later column can replace it as a
 * pivot. With `isMomentsOnly`, a column that cannot be whitened from co-moments is always skipped.
 */
export function pivotInColumnOrder(
  workspace: Workspace,
  statistics: ColumnStatistics,
  rankFactor: CorrelationFactor,
  isMomentsOnly = false,
): OrderedFactorization {
  const cols = rankFactor.columns.length;
  const width = statistics.mean.length;
  const floor = computePivotFloors(statistics, rankFactor);
  const factorizeInOrder = (): OrderedFactorization => {
    const factor = repivotFactor(workspace, rankFactor, { floor });
    const projectors = computePivotProjectors(workspace, factor, width);
    return {
      factor,
      projectors,
      errorBounds: computeErrorBounds(
        statistics,
        rankFactor,
        projectors,
        createFilledArray(width, 1),
        createFilledArray(factor.rank, 1),
      ),
    };
  };
  const shouldExclude = (errorBound: ErrorBound): boolean =>
    isMomentsOnly && (isNoiseDominated(errorBound) || errorBound.amplification > 2 * MAX_MOMENTS_AMPLIFICATION);

  let best = factorizeInOrder();
  for (let i = 0, attemptCount = 0; i < best.factor.rank; i++) {
    const isExclusionRequired = shouldExclude(best.errorBounds[i]);
    if (!isExclusionRequired && !(needsRepivoting(best.errorBounds[i]) && attemptCount++ < MAX_REPIVOT_ATTEMPTS))
      continue;
    const column = best.factor.pivots[i];
    const previousFloor = floor[column];
    floor[column] = 4 * square(best.factor.u[i * cols + column]);
    const alternative = factorizeInOrder();
    if (isExclusionRequired || alternative.factor.rank === best.factor.rank) [best, i] = [alternative, i - 1];
    else floor[column] = previousFloor;
  }
  return best;
}

/** Returns the input indices of the columns that are linear combinations of earlier columns. */
export function findDependentColumns(
  workspace: Workspace,
  statistics: ColumnStatistics,
  factor: CorrelationFactor,
): number[] {
  const { columns, rank, u, truncatedResiduals } = factor;
  if (rank === columns.length) return [];
  const findLeadingPivots = (columnCount: number): number[] | undefined => {
    const leadingBlock = generateArray(
      rank * columnCount,
      (offset) => u[Math.floor(offset / columnCount) * columns.length + (offset % columnCount)],
    );
    const leadingFactor = {
      ...factor,
      columns: columns.slice(0, columnCount),
      u: leadingBlock,
      truncatedResiduals: truncatedResiduals.subarray(0, columnCount),
    };
    const { pivots } = pivotInColumnOrder(workspace, statistics, leadingFactor).factor;
    return pivots.length === rank ? pivots : undefined;
  };
  // The leading columns of wide data almost always span its column space.
  const pivots =
    (2 * rank + 1 < columns.length && findLeadingPivots(2 * rank + 1)) || findLeadingPivots(columns.length);
  return getNonPivotColumns({ columns, pivots: pivots ?? factor.pivots ?? [] }).map((j) => columns[j]);
}

function computePivotFloors(statistics: ColumnStatistics, factor: CorrelationFactor): Float64Array {
  const minResidual = getMinResidual(factor);
  return computePivotTolerances(statistics, factor.columns).map((tolerance) => Math.min(tolerance, minResidual));
}

/** Returns the rows of U₁⁻ᵀ, scattered to `width` input columns. */
export function computePivotProjectors(workspace: Workspace, factor: TriangularFactor, width: number): Float64Array {
  const { rank, columns, pivots } = factor;
  return workspace.withScope(() => {
    const inverse = allocIdentity(workspace, rank);
    solvePivotBlock(workspace, factor, inverse, rank, true);
    const pivotColumns = pivots.map((j) => columns[j]);
    return scatterColumns(workspace.getView(inverse, rank * rank), pivotColumns, width);
  });
}
