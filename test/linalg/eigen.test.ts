import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { symmetricEigen, toRows } from '../../src/index.ts';
import { matchError } from '../errors.ts';
import {
  buildRows,
  computeFrobeniusDistance,
  computeFrobeniusNorm,
  computeOrthogonalityError,
  createMatrixWithSpectrum,
  multiplyByTranspose,
  symmetricMatrixFactories,
  ULP,
} from './matrices.ts';

function expectEigenpairs(a) {
  const n = a.length;
  const { values, vt } = symmetricEigen(a);
  const vectors = toRows(vt);
  const scaledVectors = vectors.map((vector, i) => vector.map((entry) => entry * values[i]));
  expect(computeFrobeniusDistance(multiplyByTranspose(vectors, a), scaledVectors)).toBeLessThanOrEqual(
    5 * n * ULP * computeFrobeniusNorm(a),
  );
  expect(computeOrthogonalityError(vectors)).toBeLessThanOrEqual(3 * n * ULP);
  expect([...values]).toEqual([...values].sort((x, y) => y - x));
  for (const vector of vectors) expect(Math.max(...vector)).toBeGreaterThan(-Math.min(...vector) * (1 - 1e-11));
  return values;
}

function expectValues(actual, expected, scale = 1) {
  expect([...actual].map((value) => value / scale)).toEqual(expected.map((value) => expect.closeTo(value, 13)));
}

describe('symmetricEigen', () => {
  describe.each(Object.entries(symmetricMatrixFactories))('%s', (_, createMatrix) => {
    test.each([1, 2, 3, 8, 10, 11, 31, 64, 131])(
      'returns accurate eigenpairs at order %i',
      (n) => void expectEigenpairs(createMatrix(n)),
    );
  });

  test('is accurate at an order that spans several blocks and partitions', () => {
    for (const kind of ['indefinite', 'graded', 'half rank']) expectEigenpairs(symmetricMatrixFactories[kind](301));
  });

  test.each([100, 200, 300])(
    'returns an orthogonal null space when eigenvalues decay below rounding error, at order %i',
    (n) => {
      for (const base of [2, 1.5, 10]) expectEigenpairs(createMatrixWithSpectrum(n, (k) => base ** -k));
    },
  );

  test.each(Object.keys(symmetricMatrixFactories))('converges within 6 sweeps after the warm start: %s', (kind) => {
    expect(symmetricEigen(symmetricMatrixFactories[kind](150)).sweeps).toBeLessThanOrEqual(6);
  });

  test('returns accurate eigenpairs for random small integer matrices', async () => {
    const entries = fc.array(fc.integer({ min: -2, max: 2 }), { minLength: 400, maxLength: 400 });
    await fc.assert(
      fc.property(fc.integer({ min: 1, max: 20 }), entries, fc.boolean(), (n, values, semidefinite) => {
        const a = buildRows(n, n, (i, j) => values[Math.min(i, j) * 20 + Math.max(i, j)]);
        const factor = a.map((row) => row.slice(0, n >> 1));
        expectEigenpairs(semidefinite ? multiplyByTranspose(factor, factor) : a);
      }),
      { numRuns: 300 },
    );
  });

  test('matches the analytic spectrum of the Laplacian', () => {
    const expected = Array.from({ length: 50 }, (_, k) => 2 + 2 * Math.cos(((k + 1) * Math.PI) / 51));
    expectValues(symmetricEigen(symmetricMatrixFactories.Laplacian(50)).values, expected);
  });

  test.each([6, 40, 150])('has high relative accuracy under scaling by 1e±8, at order %i', (n) => {
    // The determinant is the product of the eigenvalues, so it detects an inaccurate small one. The scale factors
    // multiply to 1.
    const getExponent = (i) => (i % 2 ? 1 : -1) * (((i >> 1) * 11 + 27) % 28);
    const scaledMatrix = createMatrixWithSpectrum(n, (k) => k + 1).map((row, i) =>
      row.map((value, j) => value * 2 ** (getExponent(i) + getExponent(j))),
    );
    const logDeterminantRatio = symmetricEigen(scaledMatrix).values.reduce(
      (sum, value, k) => sum + Math.log(value / (k + 1)),
      0,
    );
    expect(Math.abs(logDeterminantRatio)).toBeLessThan(1e-11);
  });

  // biome-ignore format: a table
  test.each([
    [[[1, 3], [3, 9]], [10, 0]],
    [[[0, 0, 0], [0, 0, 0], [0, 0, 0]], [0, 0, 0]],
    [[[5, 2, 2], [2, 5, 2], [2, 2, 5]], [9, 3, 3]],
    [[[0, 1], [1, 0]], [1, -1]],
  ])('handles the degenerate matrix %j', (a, expected) => expectValues(expectEigenpairs(a), expected));

  test.each([1, 1e-150, 1e150, 1e-300, 1e308])('resolves close eigenvalues at scale %d', (scale) => {
    const a = buildRows(2, 2, (i, j) => scale * (i === j ? 1 : 0.004));
    expectValues(symmetricEigen(a).values, [1.004, 0.996], scale);
  });

  describe.each([30, 60, 150, 300])('with eigenvalues spanning 1e±%i', (maxExponent) => {
    const magnitudes = [0, 4, 1, 3, 2].map((k) => 10 ** (maxExponent * (k / 2 - 1)));

    test.each([
      [1, 1, 1, 1, 1],
      [-1, -1, -1, -1, -1],
      [0, -1, -1, 1, 1],
      [-1, 1, 1, 1, 1],
    ])('has high relative accuracy with signs %i %i %i %i %i', (...signs) => {
      // A = L·D·Lᵀ, with L unit triangular when sorted by magnitude. D is so strongly graded that its entries are the
      // eigenvalues.
      const l = buildRows(5, 5, (i, k) =>
        i === k ? 1 : magnitudes[i] < magnitudes[k] ? (0.3 * Math.sqrt(magnitudes[i])) / Math.sqrt(magnitudes[k]) : 0,
      );
      const dense = multiplyByTranspose(
        l.map((row) => row.map((entry, k) => entry * signs[k] * magnitudes[k])),
        l,
      );
      const expected = magnitudes.map((magnitude, i) => magnitude * signs[i]).sort((x, y) => y - x);
      for (const a of [dense, buildRows(5, 5, (i, j) => (i === j ? signs[i] * magnitudes[i] : 0))]) {
        const { values, vt } = symmetricEigen(a);
        const ratios = expected.flatMap((value, i) => (value ? values[i] / value : []));
        expect(ratios).toEqual(ratios.map(() => expect.closeTo(1, 12)));
        expect(computeOrthogonalityError(toRows(vt))).toBeLessThanOrEqual(15 * ULP);
      }
    });
  });

  test.each([2, 30])('returns unit vectors for subnormal entries and throws on overflow, at order %i', (n) => {
    const createMatrix = (magnitude) => buildRows(n, n, (i, j) => magnitude * (i && j ? 1 : 1.5));
    expect(computeOrthogonalityError(toRows(symmetricEigen(createMatrix(1e-320)).vt))).toBeLessThanOrEqual(3 * n * ULP);
    for (const magnitude of [1e308, -1e308])
      expect(() => symmetricEigen(createMatrix(magnitude))).toThrow(
        matchError('NON_FINITE', 'spectrumOverflow', { kind: 'eigenvalue' }),
      );
  });

  test('makes the first of several tied largest entries positive', () => {
    const [, secondVector] = toRows(symmetricEigen(buildRows(2, 2, (i, j) => (i === j ? 1 : 0.3))).vt);
    expectValues(secondVector, [Math.SQRT1_2, -Math.SQRT1_2]);
  });

  // biome-ignore format: small matrices read best on one line
  test('accepts asymmetry only at rounding level', () => {
    expectValues(symmetricEigen([[2, 3e-17], [-1e-17, 1]]).values, [2, 1]);
    expect(() => symmetricEigen([[2, 1], [0, 1]])).toThrow(
      matchError('NOT_SYMMETRIC', 'matrixNotSymmetric', { row: 0, column: 1, upper: 1, lower: 0 }),
    );
    expect(() => symmetricEigen([[2e-30, 1e-30], [0, 1e-30]])).toThrow(matchError('NOT_SYMMETRIC'));
  });

  // biome-ignore format: small matrices read best on one line
  test('reports the cause of invalid input', () => {
    expect(() => symmetricEigen([[2, NaN], [NaN, 2]])).toThrow(
      matchError('NON_FINITE', 'matrixEntryNotFinite', { value: NaN, row: 0, column: 1 }),
    );
    expect(() => symmetricEigen([[1, 2]])).toThrow(matchError('BAD_SHAPE', 'matrixNotSquare', { rows: 1, cols: 2 }));
    expect(() => symmetricEigen(new Array(20_000).fill(new Uint8Array(20_000)))).toThrow(
      matchError('TOO_LARGE', 'byteLimitExceeded', { bytes: 64 * 20_000 ** 2 }),
    );
    expect(symmetricEigen([]).values).toHaveLength(0);
  });
});
