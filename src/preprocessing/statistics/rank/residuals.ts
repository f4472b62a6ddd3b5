/** Measures the residuals of candidate columns regressed on the pivots. All columns are centered, with unit norm. */

import { ACCUMULATE } from '../../../generated/constants.ts';
import { compute } from '../../../runtime/compute.ts';
import type { Workspace } from '../../../runtime/workspace.ts';
import { forEachChunk, getChunkSize } from '../../chunks.ts';
import type { PassGenerator, RankInput } from '../../fitting/passes.ts';
import { mapColumns } from '../../pipeline/bindings.ts';
import { generateArray, norm } from '../../vectors.ts';
import type { ColumnStatistics } from '../column-statistics.ts';
import { copyColumnsToWorkspace, type PivotedFactor, solvePivotBlock } from './factor.ts';

export interface Residuals {
  /** The Gram matrix of the residuals, after removing their projection onto the pivots. */
  gram: Float64Array;
  /** The residual norms before that projection is removed, which determine the rounding error of `gram`. */
  columnNorms: Float64Array;
  /** A lower bound on the maximum absolute entry of each residual, scaled so that its RMS equals its norm. */
  maxResiduals: Float64Array;
}

/** Returns the rank×candidates.length coefficients that regress `candidates` on the pivot columns, according to U. */
export function regressOnPivots(workspace: Workspace, factor: PivotedFactor, candidates: number[]): Float64Array {
  const coefficients = copyColumnsToWorkspace(workspace, factor.u, factor.columns.length, candidates);
  solvePivotBlock(workspace, factor, coefficients, candidates.length, false);
  return workspace.copyOut(coefficients, factor.rank * candidates.length);
}

/** Takes one pass. Any correlation of the residuals with the pivots is an error in `factor.u`, corrected in place. */
export function* measureResiduals(
  statistics: ColumnStatistics,
  rows: RankInput,
  factor: PivotedFactor,
  candidates: number[],
  coefficients: Float64Array,
): PassGenerator<Residuals> {
  const { columns, pivots, rank } = factor;
  const [width, candidateCount] = [statistics.mean.length, candidates.length];
  const relations = new Float64Array(width * candidateCount);
  for (const [k, j] of candidates.entries()) {
    relations[columns[j] * candidateCount + k] = 1;
    for (let i = 0; i < rank; i++)
      relations[columns[pivots[i]] * candidateCount + k] = -coefficients[i * candidateCount + k];
  }
  const { crossProducts, gram, maxResiduals } = yield* accumulateResiduals(statistics, rows, relations, candidateCount);
  const columnNorms = generateArray(candidateCount, (k) => Math.sqrt(gram[k * candidateCount + k]));

  return compute({ flops: rank * rank * candidateCount, reproducible: rows.reproducible }, (workspace) => {
    const projection = workspace.alloc(rank * candidateCount);
    for (const [i, j] of pivots.entries()) {
      workspace.write(
        projection + 8 * i * candidateCount,
        crossProducts.subarray(columns[j] * candidateCount, (columns[j] + 1) * candidateCount),
      );
    }
    solvePivotBlock(workspace, factor, projection, candidateCount, true);
    const residualGram = workspace.copyIn(gram);
    workspace.kernels.gemm(
      candidateCount,
      candidateCount,
      rank,
      -1,
      projection,
      1,
      candidateCount,
      projection,
      candidateCount,
      1,
      residualGram,
      candidateCount,
      ACCUMULATE,
    );
    const corrections = workspace.getView(projection, rank * candidateCount);
    for (let i = 0; i < rank; i++) {
      for (const [k, j] of candidates.entries())
        factor.u[i * columns.length + j] += corrections[i * candidateCount + k];
    }
    // In the worst case, the whole projection onto the pivots lies in the row with the maximum residual.
    const getProjectionNorm = (k: number): number =>
      norm(generateArray(rank, (i) => Math.abs(corrections[i * candidateCount + k])));
    const correctedMaxima = maxResiduals.map(
      (maxResidual, k) => maxResidual - Math.sqrt(statistics.rowCount) * getProjectionNorm(k),
    );
    return {
      gram: workspace.copyOut(residualGram, candidateCount * candidateCount),
      columnNorms,
      maxResiduals: correctedMaxima,
    };
  });
}

/** With E = X·relations: XᵀE, EᵀE, and the largest magnitude in each column of E. */
function* accumulateResiduals(
  { rowCount: totalRowCount, mean, meanCompensation, std }: ColumnStatistics,
  rows: RankInput,
  relations: Float64Array,
  candidateCount: number,
): PassGenerator<{ crossProducts: Float64Array; gram: Float64Array; maxResiduals: Float64Array }> {
  const width = mean.length;
  const scale = std.map((value) => value || Infinity);
  const standardization = {
    shift: mean,
    scale,
    offset: meanCompensation.map((value, j) => -value / scale[j]),
    divide: true,
  };
  const [crossProducts, gram] = [
    new Float64Array(width * candidateCount),
    new Float64Array(candidateCount * candidateCount),
  ];
  const maxResiduals = new Float64Array(candidateCount);
  yield rows.createPass({ kind: 'rank' }, (batch) =>
    compute({ flops: 4 * batch.rows * width * candidateCount, reproducible: rows.reproducible }, (workspace) => {
      const { gemm } = workspace.kernels;
      const chunkSize = getChunkSize(batch.rows, width, 'product');
      const [x, e] = [workspace.alloc(chunkSize * width), workspace.alloc(chunkSize * candidateCount)];
      const [t, xe, ee] = [relations, crossProducts, gram].map((values) => workspace.copyIn(values));
      forEachChunk(batch.rows, chunkSize, (startRow, rowCount) => {
        batch.loadFinite(workspace, startRow, rowCount, x);
        mapColumns(workspace, x, rowCount, standardization);
        gemm(rowCount, candidateCount, width, 1, x, width, 1, t, candidateCount, 1, e, candidateCount, 0);
        gemm(
          width,
          candidateCount,
          rowCount,
          1 / totalRowCount,
          x,
          1,
          width,
          e,
          candidateCount,
          1,
          xe,
          candidateCount,
          ACCUMULATE,
        );
        gemm(
          candidateCount,
          candidateCount,
          rowCount,
          1 / totalRowCount,
          e,
          1,
          candidateCount,
          e,
          candidateCount,
          1,
          ee,
          candidateCount,
          ACCUMULATE,
        );
        const residuals = workspace.getView(e, rowCount * candidateCount);
        for (let offset = 0; offset < residuals.length;) {
          for (let k = 0; k < candidateCount; k++)
            maxResiduals[k] = Math.max(maxResiduals[k], Math.abs(residuals[offset++]));
        }
      });
      crossProducts.set(workspace.getView(xe, crossProducts.length));
      gram.set(workspace.getView(ee, gram.length));
    }),
  );
  return { crossProducts, gram, maxResiduals };
}
