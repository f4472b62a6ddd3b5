/** Test matrices as nested arrays, and reference implementations that are independent of the engine. */

export const ULP = Number.EPSILON;

export function createUniformGenerator(seed) {
  let state = seed * 7919 + 1;
  return () => {
    state = (state * 48271) % 2147483647;
    return (2 * state) / 2147483647 - 1;
  };
}

export const buildRows = (rows, cols, getEntry) =>
  Array.from({ length: rows }, (_, i) => Array.from({ length: cols }, (_, j) => getEntry(i, j)));

export const transposeRows = (a) => buildRows(a[0].length, a.length, (i, j) => a[j][i]);

export function dot(x, y) {
  let sum = 0;
  for (let i = 0; i < x.length; i++) sum += x[i] * y[i];
  return sum;
}

/** a·bᵀ */
export const multiplyByTranspose = (a, b) => a.map((x) => b.map((y) => dot(x, y)));

export const computeFrobeniusNorm = (a) => Math.sqrt(a.reduce((sum, row) => sum + dot(row, row), 0));

export const computeFrobeniusDistance = (a, b) =>
  computeFrobeniusNorm(a.map((row, i) => row.map((value, j) => value - b[i][j])));

export function computeOrthogonalityError(rows) {
  const errors = multiplyByTranspose(rows, rows).map((row, i) =>
    Math.max(...row.map((value, j) => Math.abs(value - +(i === j)))),
  );
  return Math.max(...errors);
}

/** Returns a random orthogonal matrix, using Gram–Schmidt with reorthogonalization. */
export function createOrthogonalMatrix(n, seed) {
  const rows = buildRows(n, n, createUniformGenerator(seed));
  rows.forEach((row, i) => {
    for (const previousRow of [...rows.slice(0, i), ...rows.slice(0, i)]) {
      const projection = dot(row, previousRow);
      for (let j = 0; j < n; j++) row[j] -= projection * previousRow[j];
    }
    const norm = Math.sqrt(dot(row, row));
    for (let j = 0; j < n; j++) row[j] /= norm;
  });
  return rows;
}

const copyUpperToLower = (a) => buildRows(a.length, a.length, (i, j) => a[Math.min(i, j)][Math.max(i, j)]);

export function createMatrixWithSpectrum(n, getEigenvalue) {
  const q = createOrthogonalMatrix(n, n);
  const scaledRows = q.map((row) => row.map((entry, k) => entry * getEigenvalue(k)));
  return copyUpperToLower(multiplyByTranspose(scaledRows, q));
}

export function createGramMatrix(n, sampleCount, getRowScale = (_) => 1) {
  const next = createUniformGenerator(n + sampleCount);
  const x = buildRows(n, sampleCount, (i) => getRowScale(i) * next());
  return multiplyByTranspose(x, x);
}

const createTridiagonalMatrix = (n, getDiagonal, getOffDiagonal) =>
  buildRows(n, n, (i, j) => (i === j ? getDiagonal(i) : Math.abs(i - j) === 1 ? getOffDiagonal(Math.min(i, j)) : 0));

export const symmetricMatrixFactories = {
  zero: (n) => buildRows(n, n, () => 0),
  identity: (n) => buildRows(n, n, (i, j) => +(i === j)),
  ones: (n) => buildRows(n, n, () => 1),
  'diagonal of both signs': (n) =>
    createTridiagonalMatrix(
      n,
      (i) => (i % 3) - 1,
      () => 0,
    ),
  indefinite: (n) => copyUpperToLower(buildRows(n, n, createUniformGenerator(n))),
  'negative definite': (n) => createGramMatrix(n, 2 * n).map((row) => row.map((value) => -value)),
  'zero diagonal': (n) => buildRows(n, n, (i, j) => +(i !== j)),
  covariance: (n) => createGramMatrix(n, 2 * n),
  'half rank': (n) => createGramMatrix(n, Math.ceil(n / 2)),
  'nullity 1': (n) => createMatrixWithSpectrum(n, (k) => k),
  'slightly indefinite': (n) => createMatrixWithSpectrum(n, (k) => (k ? 1 : -1e-12)),
  graded: (n) => createGramMatrix(n, 2 * n, (i) => 10 ** (((i * 7) % 17) - 8)),
  'graded beyond the underflow threshold': (n) => createGramMatrix(n, 2 * n, (i) => 10 ** (-(i * 7) % 150)),
  'geometric spectrum': (n) => createMatrixWithSpectrum(n, (k) => 10 ** ((-14 * k) / n)),
  'nearly the identity': (n) => createMatrixWithSpectrum(n, (k) => 1 + k * 3 * ULP),
  'clustered small eigenvalues': (n) => createMatrixWithSpectrum(n, (k) => (k < 3 ? 1 : 1e-7)),
  'three clusters': (n) => createMatrixWithSpectrum(n, (k) => 1000 ** -(k % 3)),
  'doubled eigenvalues': (n) => createMatrixWithSpectrum(n, (k) => 1 / (1 + (k >> 1)) ** 3),
  Hilbert: (n) => buildRows(n, n, (i, j) => 1 / (i + j + 1)),
  Laplacian: (n) =>
    createTridiagonalMatrix(
      n,
      () => 2,
      () => -1,
    ),
  'glued Wilkinson': (n) =>
    createTridiagonalMatrix(
      n,
      (i) => Math.abs((i % 21) - 10),
      (i) => (i % 21 === 20 ? 1e-8 : 1),
    ),
};
