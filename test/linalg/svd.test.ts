import { describe, expect, test } from 'vitest';
import { svd, toRows } from '../../src/index.ts';
import { matchError } from '../errors.ts';
import {
  buildRows,
  computeFrobeniusDistance,
  computeFrobeniusNorm,
  computeOrthogonalityError,
  createOrthogonalMatrix,
  createUniformGenerator,
  multiplyByTranspose,
  transposeRows,
  ULP,
} from './matrices.ts';

const createRandomMatrix = (rows, cols) => buildRows(rows, cols, createUniformGenerator(rows * cols));

const matrixFactories = {
  random: createRandomMatrix,
  zero: (rows, cols) => buildRows(rows, cols, () => 0),
  ones: (rows, cols) => buildRows(rows, cols, () => 1),
  'rank 2': (rows, cols) => multiplyByTranspose(createRandomMatrix(rows, 2), createRandomMatrix(cols, 2)),
  'zero rows': (rows, cols) => createRandomMatrix(rows, cols).map((row, i) => row.map((value) => value * (i % 2))),
  'scaled columns': (rows, cols) =>
    createRandomMatrix(rows, cols).map((row) => row.map((value, j) => value * 10 ** ((j % 17) - 8))),
  huge: (rows, cols) => createRandomMatrix(rows, cols).map((row) => row.map((value) => value * 1e150)),
};

/** Dividing by `scale` brings the entries near 1, so that the checks cannot overflow or underflow. */
function expectFactors(a, scale = 1, bound = 4 * Math.max(a.length, a[0].length) * ULP) {
  const { u, values, vt } = svd(a);
  const scaledU = toRows(u).map((row) => row.map((entry, k) => entry * (values[k] / scale)));
  const scaledInput = a.map((row) => row.map((entry) => entry / scale));
  expect(
    computeFrobeniusDistance(multiplyByTranspose(scaledU, transposeRows(toRows(vt))), scaledInput),
  ).toBeLessThanOrEqual(bound * computeFrobeniusNorm(scaledInput));
  const orthogonalityError = Math.max(
    computeOrthogonalityError(transposeRows(toRows(u))),
    computeOrthogonalityError(toRows(vt)),
  );
  expect(orthogonalityError).toBeLessThanOrEqual(4 * Math.max(a.length, a[0].length) * ULP);
  expect([...values]).toEqual([...values].sort((x, y) => y - x));
  for (const row of toRows(vt)) expect(Math.max(...row)).toBeGreaterThan(-Math.min(...row) * (1 - 1e-11));
  return values;
}

function expectRelativeAccuracy(values, magnitudes, digits = 13) {
  const ratios = magnitudes
    .toSorted((x, y) => y - x)
    .map((magnitude, i) => (magnitude === values[i] ? 1 : values[i] / magnitude));
  expect(ratios).toEqual(magnitudes.map(() => expect.closeTo(1, digits)));
}

describe('svd', () => {
  describe.each(Object.entries(matrixFactories))('%s', (_, createMatrix) => {
    // biome-ignore format: a table
    test.each([
      [1, 1], [1, 7], [7, 1], [5, 5], [9, 40], [40, 13], [64, 64], [150, 131], [37, 500], [40_001, 5], [7, 19_001],
    ])('returns accurate factors at %i×%i', (rows, cols) => void expectFactors(createMatrix(rows, cols)));
  });

  describe.each([3, 12, 60, 150, 300])('with singular values spanning 1e±%i', (maxExponent) => {
    const createMagnitudes = (n) =>
      Array.from({ length: n }, (_, i) => 10 ** (maxExponent * ((2 * ((i * 7) % n)) / (n - 1) - 1)));

    test.each([2, 5, 60])('has high relative accuracy under row or column scaling, at order %i', (n) => {
      const magnitudes = createMagnitudes(n);
      const a = createOrthogonalMatrix(2 * n, 1)
        .slice(0, n)
        .map((row, i) => row.map((value) => value * magnitudes[i]));
      const square = createOrthogonalMatrix(n, 2).map((row) => row.map((value, j) => value * magnitudes[j]));
      const padded = square.map((row) => [0, ...row, 0]);
      const diagonal = buildRows(n, n, (i, j) => (i === j ? magnitudes[i] : 0));
      for (const input of [a, square, padded, diagonal].flatMap((candidate) => [candidate, transposeRows(candidate)])) {
        expectRelativeAccuracy(expectFactors(input, 10 ** maxExponent), magnitudes);
      }
    });

    test('has high relative accuracy when some singular values are exactly 0', () => {
      const magnitudes = [0, ...createMagnitudes(3), 0];
      const a = createOrthogonalMatrix(5, 3).map((row) => row.map((value, j) => value * magnitudes[j]));
      for (const input of [a, transposeRows(a)])
        expectRelativeAccuracy(expectFactors(input, 10 ** maxExponent), magnitudes);
    });

    test('has high relative accuracy when the input spans many blocks', () => {
      const [magnitudes, q] = [createMagnitudes(4), createOrthogonalMatrix(4, 4)];
      // 2¹⁴ copies of a matrix have 2⁷ times its singular values.
      const columnScaledMatrix = buildRows(2 ** 16, 4, (i, j) => (q[i % 4][j] * magnitudes[j]) / 2 ** 7);
      const rowScaledMatrix = buildRows(2 ** 16, 4, (i, j) => (i % 16_385 ? 0 : q[i % 4][j] * magnitudes[i % 4]));
      for (const a of [columnScaledMatrix, rowScaledMatrix]) {
        expectRelativeAccuracy(svd(a).values, magnitudes, 11);
      }
    });
  });

  test.each([
    [2, 2],
    [20, 30],
    [40_001, 5],
  ])('returns unit vectors at both ends of the float64 range, at %i×%i', (rows, cols) => {
    const createScaledMatrix = (magnitude) =>
      createRandomMatrix(rows, cols).map((row) => row.map((value) => value * magnitude));
    // These subnormal entries and singular values have only three significant digits.
    expectFactors(createScaledMatrix(1e-320), 1e-320, 1e-3);
    expectFactors(createScaledMatrix(1e305), 1e305);
    expect(() => svd(buildRows(rows, cols, (i, j) => (i && j ? 1e308 : 1.5e308)))).toThrow(
      matchError('NON_FINITE', 'spectrumOverflow', { kind: 'singular value' }),
    );
  });

  test('factors a 6,000,000×8 matrix', () => {
    const [rows, cols] = [6e6, 8];
    const data = new Int8Array(rows * cols);
    for (let i = 0; i < rows; i++) data[i * cols + (i % cols)] = 1 + (i % cols);
    const { u, values } = svd({ rows, cols, data });
    const root = Math.sqrt(rows / cols);
    expect([...values].map((value) => value / root)).toEqual(
      [8, 7, 6, 5, 4, 3, 2, 1].map((n) => expect.closeTo(n, 11)),
    );
    expect([...u.data.subarray(-cols)]).toEqual([1 / root, 0, 0, 0, 0, 0, 0, 0].map((n) => expect.closeTo(n, 13)));
  });

  test('rejects non-finite entries', () => {
    expect(() => svd([[1], [2], [Infinity]])).toThrow(
      matchError('NON_FINITE', 'matrixEntryNotFinite', { value: Infinity, row: 2, column: 0 }),
    );
    const wideMatrix = buildRows(3, 70_000, (i, j) => (i === 1 && j === 69_000 ? NaN : 1));
    expect(() => svd(wideMatrix)).toThrow(
      matchError('NON_FINITE', 'matrixEntryNotFinite', { value: NaN, row: 1, column: 69_000 }),
    );
  });
});
