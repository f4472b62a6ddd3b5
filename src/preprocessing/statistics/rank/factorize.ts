/**
 * Rank-revealing factorization. Co-moments cannot resolve a direction below about 1e-6 of its columns' std, so such
 * candidate columns are measured again from the rows. A column is dropped only if rounding explains its residual.
 */

import { cholesky } from '../../../linalg/cholesky.ts';
import { compute } from '../../../runtime/compute.ts';
import type { Pointer, Workspace } from '../../../runtime/workspace.ts';
import { createError } from '../../errors.ts';
import type { PassGenerator, RankInput } from '../../fitting/passes.ts';
import { generateArray, getMaxValue, square, ULP } from '../../vectors.ts';
import { accumulateMoments } from '../accumulator.ts';
import { type ColumnStatistics, findVaryingColumns, summarizeMoments } from '../column-statistics.ts';
import { writeCorrelation } from '../covariance.ts';
import {
  type CorrelationFactor,
  computePivotTolerances,
  estimateAmplifications,
  estimateFactorFlops,
  getNonPivotColumns,
  MAX_MOMENTS_AMPLIFICATION,
  MAX_SAFE_AMPLIFICATION,
  type PivotedFactor,
  repivotFactor,
} from './factor.ts';
import { type FactorExtension, RankTolerances } from './rank-tolerance.ts';
import { measureResiduals, type Residuals, regressOnPivots } from './residuals.ts';
import { factorizeWideData } from './wide-data.ts';

/** Each iteration resolves about 3 more orders of magnitude of the residuals, and float64 has 16 digits. */
const MAX_ITERATIONS = 40;

/** In the factor of the typical rows, the columns that are already pivots are preferred by this squared ratio. */
const PIVOT_PREFERENCE = 2 ** 20;

export function* factorizeCorrelation(statistics: ColumnStatistics, rows: RankInput): PassGenerator<CorrelationFactor> {
  const factorize = statistics.moments.rows ? factorizeWideData : factorizeTallData;
  const rankTolerances = new RankTolerances(statistics, rows, findVaryingColumns(statistics));
  const factor = yield* factorize(statistics, rows, rankTolerances);
  const typicalRows = rankTolerances.storageRounding?.typicalRows;
  if (!typicalRows || factor.rank === getMaxRank(statistics, factor)) return factor;
  rankTolerances.independentColumns = new Set(yield* findIndependentColumns(statistics, typicalRows, factor));
  return rankTolerances.independentColumns.size > 0 ? yield* factorize(statistics, rows, rankTolerances) : factor;
}

/** Centering removes one degree of freedom. */
function getMaxRank({ rowCount }: ColumnStatistics, { columns }: CorrelationFactor): number {
  return Math.min(columns.length, rowCount - 1);
}

/**
 * Rounding error in rows of outlying magnitude can exceed a direction that the others resolve. Columns that are independent
 * in `typicalRows` are independent in all rows. Returns those that `factor` dropped, as indices in its `columns`.
 */
function* findIndependentColumns(
  { propagatedErrorScale }: ColumnStatistics,
  typicalRows: RankInput,
  factor: CorrelationFactor,
): PassGenerator<number[]> {
  const moments = yield* accumulateMoments(typicalRows, { kind: 'rank' }, true);
  if (moments.sums.rowCount <= factor.rank + 1) return [];
  const statistics = summarizeMoments(moments, propagatedErrorScale);
  const typicalFactor = yield* factorizeCorrelation(statistics, typicalRows);
  if (typicalFactor.rank <= factor.rank) return [];
  if (typicalFactor.rank === getMaxRank(statistics, typicalFactor)) return [...factor.columns.keys()];

  const pivotColumns = new Set(factor.pivots?.map((j) => factor.columns[j]));
  const weight = Float64Array.from(typicalFactor.columns, (column) =>
    pivotColumns.has(column) ? PIVOT_PREFERENCE : 1,
  );
  const { pivots, columns } = compute(
    { flops: estimateFactorFlops(statistics), reproducible: typicalRows.reproducible },
    (workspace) => repivotFactor(workspace, typicalFactor, { weight }),
  );
  return pivots.filter((j) => !pivotColumns.has(columns[j])).map((j) => factor.columns.indexOf(columns[j]));
}

function* factorizeTallData(
  statistics: ColumnStatistics,
  rows: RankInput,
  rankTolerances: RankTolerances,
): PassGenerator<CorrelationFactor> {
  const computeOptions = { flops: estimateFactorFlops(statistics), reproducible: rows.reproducible };
  const factor = compute(computeOptions, (workspace) =>
    factorizeMoments(workspace, statistics, rows.isMomentsOnly ? MAX_MOMENTS_AMPLIFICATION : MAX_SAFE_AMPLIFICATION),
  );
  if (rows.isMomentsOnly) return factor;

  let candidates = getNonPivotColumns(factor);
  for (let iteration = 0; candidates.length > 0 && factor.rank < getMaxRank(statistics, factor); iteration++) {
    if (iteration === MAX_ITERATIONS) throw createError('rankNotConverged', { iterations: MAX_ITERATIONS });
    const coefficients = compute(computeOptions, (workspace) => regressOnPivots(workspace, factor, candidates));
    const residuals = yield* measureResiduals(statistics, rows, factor, candidates, coefficients);
    const selectPivots = (tolerance: Float64Array): FactorExtension =>
      compute(computeOptions, (workspace) =>
        selectResidualPivots(workspace, residuals, tolerance, statistics.rowCount - 1 - factor.rank),
      );
    const { residualNorms, tolerances } = yield* rankTolerances.extendFactor(
      factor,
      candidates,
      coefficients,
      selectPivots,
      residuals.maxResiduals,
    );
    candidates = candidates.filter((j, k) => !factor.pivots.includes(j) && residualNorms[k] > tolerances[k]);
  }
  return factor;
}

/** Pivots on the largest residual/tolerance ratio, until no ratio exceeds 1 or `maxAmplification` is exceeded. */
function factorizeMoments(workspace: Workspace, statistics: ColumnStatistics, maxAmplification: number): PivotedFactor {
  const columns = findVaryingColumns(statistics);
  const cols = columns.length;
  const tolerance = computePivotTolerances(statistics, columns);
  const a = workspace.alloc(cols * cols);
  writeCorrelation(
    statistics,
    statistics.moments.sums.products as Float64Array,
    columns,
    workspace.getView(a, cols * cols),
  );
  const columnNorms = new Float64Array(cols).fill(1);
  const { u, pivots, gain } = computeTruncatedCholesky(
    workspace,
    a,
    columnNorms,
    tolerance,
    maxAmplification,
    statistics.rowCount - 1,
  );
  const rank = pivots.length;
  const truncatedResiduals = new Float64Array(cols);
  for (const j of getNonPivotColumns({ columns, pivots }))
    truncatedResiduals[j] = computeResidualBound(u, cols, j, 1, 1);
  return { columns, rank, u, pivots, truncatedResiduals, amplification: gain };
}

function selectResidualPivots(
  workspace: Workspace,
  residuals: Residuals,
  tolerance: Float64Array,
  maxRank: number,
): FactorExtension {
  const { gram, columnNorms } = residuals;
  const cols = columnNorms.length;
  const { u, pivots } = computeTruncatedCholesky(
    workspace,
    workspace.copyIn(gram),
    columnNorms,
    tolerance.map(square),
    MAX_SAFE_AMPLIFICATION,
    maxRank,
  );
  return {
    u,
    pivots,
    residualNorms: generateArray(cols, (j) => computeResidualBound(u, cols, j, gram[j * cols + j], columnNorms[j])),
  };
}

/**
 * Returns the leading rows of the pivoted Cholesky factor of `a` whose squared pivots exceed `minPivots` and the
 * summation error for `columnNorms`. Passing `minPivots` to `cholesky` as its floor would zero small valid entries.
 */
function computeTruncatedCholesky(
  workspace: Workspace,
  a: Pointer,
  columnNorms: Float64Array,
  minPivots: Float64Array,
  maxAmplification: number,
  maxRank: number,
): { u: Float64Array; pivots: number[]; gain: number } {
  const cols = columnNorms.length;
  const floor = workspace.copyIn(columnNorms.map((columnNorm) => ULP * square(columnNorm)));
  const weight = workspace.copyIn(minPivots.map((value) => 1 / value));
  const { rank, permutation } = cholesky(workspace, a, cols, floor, weight, Math.min(cols, maxRank));
  const u = workspace.getView(a, rank * cols);
  const allPivots = [...permutation.subarray(0, rank)];
  const amplifications = estimateAmplifications(u, allPivots, columnNorms);
  const truncationIndex = allPivots.findIndex(
    (j, i) => square(u[i * cols + j]) <= minPivots[j] || amplifications[i] > maxAmplification,
  );
  const pivots = truncationIndex < 0 ? allPivots : allPivots.slice(0, truncationIndex);
  return { u: u.slice(0, pivots.length * cols), pivots, gain: getMaxValue(amplifications.slice(0, pivots.length)) };
}

/** Bounds the residual norm of column `j` after `u`, including the error of subtracting from `sumOfSquares`. */
function computeResidualBound(
  u: Float64Array,
  cols: number,
  j: number,
  sumOfSquares: number,
  columnNorm: number,
): number {
  let residualSquares = sumOfSquares;
  for (let offset = j; offset < u.length; offset += cols) residualSquares -= square(u[offset]);
  return Math.sqrt(Math.max(residualSquares, 0) + 64 * ULP * square(columnNorm));
}
