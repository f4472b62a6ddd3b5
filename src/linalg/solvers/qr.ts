import { compute } from '../../runtime/compute.ts';
import { assertFiniteResult, assertFitsInMemory, type SolverOptions, validateSolverOptions } from '../arguments.ts';
import { createZeroMatrix, type Matrix } from '../matrix.ts';
import { type MatrixLike, RowSource } from '../row-source.ts';
import { factorLq, getLqWorkSize, multiplyByQ } from './lq.ts';

/** a = q·r, with k = min(rows, cols). */
export interface Qr {
  /** rows×k, with orthonormal columns. */
  q: Matrix;
  /** k×cols and upper triangular, with a non-negative diagonal. */
  r: Matrix;
}

/** The thin QR factorization, by Householder reflections. The error in each column is small relative to that column. */
export function qr(a: MatrixLike, options?: SolverOptions): Qr {
  validateSolverOptions('qr', options);
  const source = new RowSource(a, 'qr', 'a');
  const { rows, cols } = source;
  const k = Math.min(rows, cols);
  if (k === 0) return { q: createZeroMatrix(rows, 0), r: createZeroMatrix(0, cols) };
  assertFitsInMemory(source, 2 * rows * cols + k * cols + getLqWorkSize(cols, rows));

  // A quarter of the operations: the products are narrow, so threads pay off only at larger sizes.
  return compute({ flops: rows * cols * k, reproducible: options?.reproducible }, (workspace) => {
    const { kernels } = workspace;
    const reflectors = { pointer: workspace.alloc(rows * cols), rows: cols, cols: rows, count: k };
    const buffer = workspace.alloc(rows * cols);
    const l = workspace.alloc(cols * k);
    source.loadFinite(workspace, 0, rows, buffer);
    kernels.transpose(reflectors.pointer, buffer, rows, cols);
    factorLq(workspace, reflectors, l);
    assertFiniteResult(workspace, 'qr', l, cols * k);
    kernels.transpose(buffer, l, cols, k);
    const r = workspace.copyOut(buffer, k * cols);

    // Qᵀ starts as a diagonal matrix of the signs that make the diagonal of R non-negative.
    const transposedQ = workspace.getView(buffer, k * rows).fill(0);
    for (let i = 0; i < k; i++) {
      const sign = r[i * cols + i] < 0 ? -1 : 1;
      transposedQ[i * rows + i] = sign;
      // Adding 0 turns −0 into 0.
      for (let j = i * cols + i; j < (i + 1) * cols; j++) r[j] = sign * r[j] + 0;
    }
    multiplyByQ(workspace, reflectors, buffer, k, true);
    kernels.transpose(reflectors.pointer, buffer, k, rows);
    return {
      q: { rows, cols: k, data: workspace.copyOut(reflectors.pointer, rows * k) },
      r: { rows: k, cols, data: r },
    };
  });
}
