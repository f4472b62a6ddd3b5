import type { Matrix } from '../linalg/matrix.ts';
import { createZeroMatrix } from './matmul.ts';

/**
 * The thin SVD of a full-rank matrix, by one-sided Jacobi on its min(rows, cols) rows or columns. This is the fastest
 * method for small matrices; for large ones, methods that reduce the matrix first are faster.
 */
export function svd({ rows, cols, data }: Matrix): { u: Matrix; values: Float64Array; vt: Matrix } {
  const isTall = rows > cols;
  const n = isTall ? cols : rows;
  const length = isTall ? rows : cols;
  // Each vector is augmented with a row of the identity, which accumulates the rotations.
  const rowStride = length + n;
  const g = new Float64Array(n * rowStride);
  for (let i = 0; i < n; i++) {
    for (let j = 0; j < length; j++) g[i * rowStride + j] = data[isTall ? j * cols + i : i * cols + j];
    g[i * rowStride + length + i] = 1;
  }
  const squaredNorms = new Float64Array(n);
  while (runJacobiSweep(g, n, length, squaredNorms));

  const [u, vt, values] = [createZeroMatrix(rows, n), createZeroMatrix(n, cols), new Float64Array(n)];
  for (let k = 0; k < n; k++) {
    let maxIndex = 0;
    for (let i = 1; i < n; i++) if (squaredNorms[i] > squaredNorms[maxIndex]) maxIndex = i;
    values[k] = Math.sqrt(squaredNorms[maxIndex]);
    squaredNorms[maxIndex] = -1;
    const [vectorOffset, rotationOffset, inverseNorm] = [
      maxIndex * rowStride,
      maxIndex * rowStride + length,
      1 / values[k],
    ];
    for (let i = 0; i < rows; i++)
      u.data[i * n + k] = isTall ? g[vectorOffset + i] * inverseNorm : g[rotationOffset + i];
    for (let j = 0; j < cols; j++)
      vt.data[k * cols + j] = isTall ? g[rotationOffset + j] : g[vectorOffset + j] * inverseNorm;
  }
  return { u, values, vt };
}

/** Rotates each non-orthogonal pair of rows of `g`, and returns whether any pair was rotated. */
function runJacobiSweep(g: Float64Array, n: number, length: number, squaredNorms: Float64Array): boolean {
  const rowStride = length + n;
  const tolerance = length * Number.EPSILON * Number.EPSILON;
  for (let i = 0; i < n; i++) {
    let sum = 0;
    for (let j = i * rowStride, end = j + length; j < end; j++) sum += g[j] * g[j];
    squaredNorms[i] = sum;
  }
  let hasRotated = false;
  for (let i = 0, x = 0; i < n; i++, x += rowStride) {
    for (let k = i + 1, y = x + rowStride; k < n; k++, y += rowStride) {
      let xy = 0;
      for (let j = 0; j < length; j++) xy += g[(x + j) | 0] * g[(y + j) | 0];
      if (!(xy * xy > tolerance * squaredNorms[i] * squaredNorms[k])) continue;
      const halfDifference = 0.5 * (squaredNorms[i] - squaredNorms[k]);
      const tan =
        xy / (halfDifference + (halfDifference < 0 ? -1 : 1) * Math.sqrt(halfDifference * halfDifference + xy * xy));
      const cos = 1 / Math.sqrt(1 + tan * tan);
      const sin = tan * cos;
      for (let j = 0; j < rowStride; j++) {
        const xEntry = g[(x + j) | 0];
        const yEntry = g[(y + j) | 0];
        g[(x + j) | 0] = cos * xEntry + sin * yEntry;
        g[(y + j) | 0] = cos * yEntry - sin * xEntry;
      }
      squaredNorms[i] += tan * xy;
      squaredNorms[k] -= tan * xy;
      hasRotated = true;
    }
  }
  return hasRotated;
}
