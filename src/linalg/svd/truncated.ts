import { compute } from '../../runtime/compute.ts';
import type { Workspace } from '../../runtime/workspace.ts';
import { computeLeadingEigenpairs } from '../krylov/block-lanczos.ts';
import { createChunkIterator, createGramOperator } from '../krylov/operators.ts';
import { createZeroMatrix } from '../matrix.ts';
import type { RowSource } from '../row-source.ts';
import type { Svd } from './vectors.ts';

/**
 * Returns the `count` largest singular triplets, from the eigenvectors of AᵀA, or undefined if they cannot be
 * certified. Without `hasFallback`, throws NO_CONVERGENCE instead.
 */
export function computeTruncatedSvd(
  source: RowSource,
  count: number,
  hasFallback: boolean,
  reproducible?: boolean,
): Svd | undefined {
  const { rows, cols } = source;
  const minDimension = Math.min(rows, cols);
  const fallbackCost = hasFallback ? 10 * minDimension * (rows * cols + minDimension * minDimension) : undefined;
  return compute({ flops: 100 * rows * cols * count, reproducible }, (workspace) => {
    const { kernels } = workspace;
    const scale = findScale(workspace, source);
    const forEachChunk = createChunkIterator(workspace, {
      rows,
      cols,
      forEachBatch: (visitBatch) => visitBatch(source),
      prepareChunk: (chunk, rowCount) => kernels.scale(chunk, scale, chunk, rowCount * cols),
    });
    const operator = createGramOperator(workspace, forEachChunk, source, count);
    const eigenpairs = computeLeadingEigenpairs(workspace, operator, { caller: 'svd', count, fallbackCost });
    if (!eigenpairs) return undefined;

    const values = eigenpairs.values.map(Math.sqrt);
    const v = workspace.copyIn(eigenpairs.vt.data);
    for (let i = 0, row = v; i < count; i++, row += 8 * cols) kernels.scale(row, 1 / values[i], row, cols);
    const u = createZeroMatrix(rows, count);
    forEachChunk((chunk, startRow, rowCount) =>
      workspace.withScope(() => {
        const product = workspace.alloc(rowCount * count);
        kernels.gemm(rowCount, count, cols, 1, chunk, cols, 1, v, 1, cols, product, count, 0);
        u.data.set(workspace.getView(product, rowCount * count), startRow * count);
      }),
    );
    return { u, values: values.map((value) => value / scale), vt: eigenpairs.vt };
  });
}

/** Returns the power of two that brings the largest entry near 1. Throws NON_FINITE on NaN or Infinity. */
function findScale(workspace: Workspace, source: RowSource): number {
  const row = workspace.alloc(source.cols);
  let scale = Infinity;
  for (let i = 0; i < source.rows; i++) {
    source.loadFinite(workspace, i, 1, row);
    scale = Math.min(scale, workspace.kernels.scaleToExponent(row, source.cols, 0));
  }
  return scale;
}
