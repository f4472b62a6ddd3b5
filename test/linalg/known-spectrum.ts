/** Large matrices with known eigenpairs, built in O(n²) so that the truncated solver has an exact oracle. */
import { createUniformGenerator } from './matrices.ts';

/** Returns a pseudorandom orthogonal matrix Q of order n, as functions. */
function createAxes(n) {
  const next = createUniformGenerator(n);
  const signs = Array.from({ length: n }, () => Math.sign(next()));
  const normal = Float64Array.from({ length: n }, next);
  const factor = 2 / normal.reduce((sum, value) => sum + value * value, 0);
  /** Applies the orthogonal matrix Q, a reflection with signs, to `vector` in place. */
  const rotate = (vector) => {
    let projection = 0;
    for (let j = 0; j < n; j++) projection += vector[j] * normal[j];
    for (let j = 0; j < n; j++) vector[j] = signs[j] * (vector[j] - factor * projection * normal[j]);
    return vector;
  };
  /** Column i of Q, with a positive largest entry. */
  const getAxis = (i) => {
    const axis = rotate(new Float64Array(n).fill(1, i, i + 1));
    return axis.map((value) => value * Math.sign(axis[i]));
  };
  return { rotate, getAxis };
}

/** Returns Q·diag(λ)·Qᵀ. */
export function createSymmetricMatrix(n, getEigenvalue) {
  const { rotate, getAxis } = createAxes(n);
  const data = new Float64Array(n * n);
  for (let i = 0; i < n; i++) rotate(data.subarray(i * n, (i + 1) * n).fill(getEigenvalue(i), i, i + 1));
  for (let i = 0; i < n; i++)
    for (let j = 0; j < i; j++) [data[i * n + j], data[j * n + i]] = [data[j * n + i], data[i * n + j]];
  for (let i = 0; i < n; i++) rotate(data.subarray(i * n, (i + 1) * n));
  return { a: { rows: n, cols: n, data }, getAxis };
}

/**
 * Returns centered data whose covariance has the given eigenvalues, up to the largest possible rank. The scores are
 * the orthogonal columns of a discrete cosine transform.
 */
export function createSample(rows, cols, getEigenvalue) {
  const { rotate, getAxis } = createAxes(cols);
  const cosines = Float64Array.from({ length: 4 * rows }, (_, k) => Math.cos((Math.PI * k) / (2 * rows)));
  const rank = Math.min(rows - 1, cols);
  const amplitudes = Float64Array.from({ length: rank }, (_, k) =>
    Math.sqrt((2 * getEigenvalue(k) * (rows - 1)) / rows),
  );
  const data = new Float64Array(rows * cols);
  for (let i = 0; i < rows; i++) {
    const row = data.subarray(i * cols, (i + 1) * cols);
    for (let k = 0; k < rank; k++) row[k] = amplitudes[k] * cosines[((2 * i + 1) * (k + 1)) % (4 * rows)];
    rotate(row);
  }
  return { x: { rows, cols, data }, getAxis };
}

export function computeMaxRelativeError(values, getExpected) {
  return Math.max(...values.map((value, i) => Math.abs(value / getExpected(i) - 1)));
}

/** Returns the largest entrywise distance between each row i of the matrix and `getAxis(i)`. */
export function computeMaxAxisError({ rows, cols, data }, getAxis) {
  let maxError = 0;
  for (let i = 0; i < rows; i++)
    getAxis(i).forEach((value, j) => {
      maxError = Math.max(maxError, Math.abs(value - data[i * cols + j]));
    });
  return maxError;
}
