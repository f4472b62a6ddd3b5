/**
 * The SVD solvers operate on the min(rows, cols) vectors of a matrix: its columns if rows > cols, and otherwise its
 * rows.
 */
import type { Pointer, Workspace } from '../../runtime/workspace.ts';
import type { Matrix } from '../matrix.ts';
import type { RowSource } from '../row-source.ts';

/** a = u·diag(values)·vt, with k = min(rows, cols) singular values, or the largest `count`. */
export interface Svd {
  /** rows×k, with orthonormal columns. */
  u: Matrix;
  /** The singular values, in descending order. */
  values: Float64Array;
  /** k×cols, with orthonormal rows. Each row's largest entry is positive. */
  vt: Matrix;
}

/** Allocates entries [start, start + length) of each vector, as rows. Throws NON_FINITE on NaN or Infinity. */
export function loadVectors(workspace: Workspace, source: RowSource, start: number, length: number): Pointer {
  const { rows, cols } = source;
  const vectors = workspace.alloc(Math.min(rows, cols) * length);
  if (rows <= cols) {
    const entries = workspace.getView(vectors, rows * length);
    source.copyRows(0, rows, entries, start, length);
    const nonFiniteIndex = workspace.kernels.findNonFinite(vectors, entries.length);
    if (nonFiniteIndex >= 0)
      throw source.createNonFiniteError(
        entries[nonFiniteIndex],
        Math.floor(nonFiniteIndex / length) * cols + start + (nonFiniteIndex % length),
      );
  } else {
    workspace.withScope(() => {
      const rowBuffer = workspace.alloc(length * cols);
      source.loadFinite(workspace, start, length, rowBuffer);
      workspace.kernels.transpose(vectors, rowBuffer, length, cols);
    });
  }
  return vectors;
}

/** The inverse of `loadVectors`: copies `vectors` from the workspace into `target`. */
export function storeVectors(
  workspace: Workspace,
  vectors: Pointer,
  target: Matrix,
  start: number,
  length: number,
): void {
  const { rows, cols, data } = target;
  if (rows > cols) {
    workspace.withScope(() => {
      const transposedMatrix = workspace.alloc(length * cols);
      workspace.kernels.transpose(transposedMatrix, vectors, cols, length);
      data.set(workspace.getView(transposedMatrix, length * cols), start * cols);
    });
  } else for (let i = 0; i < rows; i++) data.set(workspace.getView(vectors + 8 * i * length, length), i * cols + start);
}
