import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { cholesky, configure, inverse, lstsq, matmul, matrix, qr, solve, toRows, transpose } from '../../src/index.ts';
import { matchError } from '../errors.ts';
import {
  buildRows,
  computeFrobeniusDistance,
  computeFrobeniusNorm,
  computeOrthogonalityError,
  createGramMatrix,
  createMatrixWithSpectrum,
  createOrthogonalMatrix,
  createUniformGenerator,
  multiplyByTranspose,
  transposeRows,
  ULP,
} from './matrices.ts';

const reference = JSON.parse(readFileSync('test/fixtures/linear-solvers.json', 'utf8'));

/** Errors are measured in units of n·u, as in LAPACK's test suite, whose threshold is 30. */
const MAX_ERROR_RATIO = 10;
/** These straddle the block sizes of the factorizations. */
const ORDERS = [1, 2, 3, 5, 9, 17, 33, 70, 131];

const multiply = (a, b) => multiplyByTranspose(a, transposeRows(b));
const createRandom = (rows, cols, seed = 1) => buildRows(rows, cols, createUniformGenerator(rows + 3 * cols + seed));
const scaleEntries = (a, getScale) => a.map((row, i) => row.map((value, j) => value * getScale(i, j)));
const getMixedScale = (index) => 10 ** (((index * 7) % 17) - 8);
const computeRelativeDistance = (actual, expected) =>
  computeFrobeniusDistance(actual, expected) / (computeFrobeniusNorm(expected) || 1);

/** Returns a matrix whose singular values decay geometrically from 1 to 1/condition, and are 0 beyond `rank`. */
function createWithCondition(rows, cols, condition, rank = Math.min(rows, cols)) {
  const [u, v] = [createOrthogonalMatrix(rows, 1), createOrthogonalMatrix(cols, 2)];
  const takeColumns = (q) => q.map((row) => row.slice(0, rank));
  const left = scaleEntries(takeColumns(u), (_, k) => condition ** (-k / Math.max(1, rank - 1)));
  return multiplyByTranspose(left, takeColumns(v));
}

const nonsingularClasses = {
  random: (n) => createRandom(n, n),
  diagonal: (n) => scaleEntries(createRandom(n, n), (i, j) => +(i === j)),
  'reversal permutation': (n) => buildRows(n, n, (i, j) => +(i + j === n - 1)),
  'upper triangular': (n) => scaleEntries(createRandom(n, n), (i, j) => (i < j ? 1 / n : +(i === j) * 1e3)),
  'lower triangular': (n) => scaleEntries(createRandom(n, n), (i, j) => (i > j ? 1 / n : +(i === j) * 1e3)),
  'condition 1e7': (n) => createWithCondition(n, n, 1e7),
  'condition 1e13': (n) => createWithCondition(n, n, 1e13),
  'exponential pivot growth': (n) => buildRows(n, n, (i, j) => (i === j || j === n - 1 ? 1 : i > j ? -0.99 : 0)),
};

describe.each(Object.entries(nonsingularClasses))('solve and inverse of class %s', (_, createMatrix) => {
  test.each(ORDERS)('have a small backward error at order %i', (n) => {
    const a = createMatrix(n);
    const [b, identity] = [createRandom(n, 3, 2), buildRows(n, n, (i, j) => +(i === j))];
    for (const [x, expected] of [
      [toRows(solve(a, b)), b],
      [toRows(inverse(a)), identity],
    ]) {
      const residual = computeFrobeniusDistance(multiply(a, x), expected);
      expect(residual / (computeFrobeniusNorm(a) * computeFrobeniusNorm(x) * n * ULP)).toBeLessThan(MAX_ERROR_RATIO);
    }
  });
});

describe('solve and inverse', () => {
  test.each(reference.square)('match NumPy, case %#', ({ a, b, solution, inverse: expectedInverse }) => {
    expect(computeRelativeDistance(toRows(solve(a, b)), solution)).toBeLessThan(1e-12);
    expect(computeRelativeDistance(toRows(inverse(a)), expectedInverse)).toBeLessThan(1e-12);
  });

  test.each([
    ['rows and columns in mixed units', (i) => getMixedScale(i) ** 5, (j) => getMixedScale(j + 3)],
    ['entries near underflow', () => 1e-300, () => 1],
    ['entries near overflow', () => 1e300, () => 1],
  ])('are accurate for %s', (_, getRowScale, getColumnScale) => {
    const [a, expected] = [createWithCondition(40, 40, 10), createRandom(40, 2)];
    const scaledA = scaleEntries(a, (i, j) => getRowScale(i) * getColumnScale(j));
    const x = toRows(solve(scaledA, scaleEntries(multiply(a, expected), getRowScale)));
    expect(computeRelativeDistance(scaleEntries(x, getColumnScale), expected)).toBeLessThan(1e-12);
  });

  test.each(ORDERS.slice(1))('throw SINGULAR at order %i', (n) => {
    const random = createRandom(n, n);
    for (const a of [
      buildRows(n, n, () => 0),
      scaleEntries(random, (_, j) => +(j !== n >> 1)),
      scaleEntries(random, (i) => +(i !== 0)),
      random.with(n - 1, random[0]),
      createWithCondition(n, n, 2, n - 1),
      scaleEntries(createWithCondition(n, n, 2, n >> 1), (i, j) => getMixedScale(i) * getMixedScale(j)),
    ]) {
      expect(() => solve(a, createRandom(n, 1))).toThrow(matchError('SINGULAR', 'matrixSingular'));
      expect(() => inverse(a)).toThrow(matchError('SINGULAR', 'matrixSingular'));
    }
  });

  test('detect ill-conditioning that no pivot reveals', () => {
    const a = buildRows(70, 70, (i, j) => (i === j ? 1 : -(i < j)));
    for (const triangle of [a, transposeRows(a)]) expect(() => inverse(triangle)).toThrow(matchError('SINGULAR'));
  });

  test('throw NON_FINITE if the result overflows', () => {
    expect(() => solve([[1e-300]], [1e300])).toThrow(matchError('NON_FINITE', 'resultOverflow'));
  });
});

const definiteClasses = {
  covariance: (n) => createGramMatrix(n, 2 * n),
  'condition 1e13': (n) => createMatrixWithSpectrum(n, (k) => 1e13 ** (-k / n)),
  'mixed units': (n) => createGramMatrix(n, 2 * n, (i) => getMixedScale(i) ** 17),
};

describe('cholesky', () => {
  describe.each(Object.entries(definiteClasses))('of class %s', (_, createMatrix) => {
    test.each(ORDERS)('has a small backward error relative to the diagonal at order %i', (n) => {
      const a = createMatrix(n);
      const l = toRows(cholesky(a));
      expect(l.every((row, i) => row[i] > 0 && row.slice(i + 1).every((value) => value === 0))).toBe(true);
      const normalize = (x) => scaleEntries(x, (i, j) => 1 / Math.sqrt(a[i][i]) / Math.sqrt(a[j][j]));
      const error = computeRelativeDistance(normalize(multiplyByTranspose(l, l)), normalize(a));
      expect(error / (n * ULP)).toBeLessThan(MAX_ERROR_RATIO);
    });
  });

  test.each(reference.square)('matches NumPy, case %#', ({ gram, cholesky: expected }) => {
    expect(computeRelativeDistance(toRows(cholesky(gram)), expected)).toBeLessThan(1e-11);
  });

  test.each([0, 1, 31, 32, 50, 69])('reports column %i as the first that is not positive definite', (column) => {
    const a = createGramMatrix(70, 140);
    const expected = matchError('NOT_POSITIVE_DEFINITE', 'matrixNotPositiveDefinite', { column });
    expect(() => cholesky(scaleEntries(a, (i, j) => (i === column && j === column ? -1 : 1)))).toThrow(expected);
    expect(() => cholesky(scaleEntries(a, (i, j) => +(i !== column && j !== column)))).toThrow(expected);
  });

  test('rejects semidefinite and asymmetric matrices', () => {
    expect(() => cholesky(buildRows(2, 2, (i, j) => 2 ** (1 + i + j)))).toThrow(matchError('NOT_POSITIVE_DEFINITE'));
    expect(() => cholesky(buildRows(2, 2, (i, j) => 2 + i - 2 * j))).toThrow(matchError('NOT_SYMMETRIC'));
  });
});

const SHAPES = [...ORDERS.map((n) => [n, n]), [1, 6], [6, 1], [45, 12], [12, 45], [150, 37], [37, 150]];
const getHalfRank = (rows, cols) => Math.ceil(Math.min(rows, cols) / 2);
/** Each class has a factory and the expected rank. */
const rectangularClasses = {
  random: [createRandom, Math.min],
  zero: [(rows, cols) => buildRows(rows, cols, () => 0), () => 0],
  'condition 1e11': [(rows, cols) => createWithCondition(rows, cols, 1e11), Math.min],
  'half rank': [(rows, cols) => createWithCondition(rows, cols, 100, getHalfRank(rows, cols)), getHalfRank],
};

describe.each(Object.entries(rectangularClasses))('class %s', (_, [createMatrix, getRank]) => {
  test.each(SHAPES)('qr and lstsq have small backward errors at %i×%i', (rows, cols) => {
    const unit = Math.max(rows, cols) * ULP;
    const a = createMatrix(rows, cols);
    const { q, r } = qr(a);
    expect([q.rows, q.cols, r.rows, r.cols]).toEqual([rows, Math.min(rows, cols), Math.min(rows, cols), cols]);
    expect(toRows(r).every((row, i) => row[i] >= 0 && row.slice(0, i).every((value) => value === 0))).toBe(true);
    expect(computeOrthogonalityError(transposeRows(toRows(q))) / unit).toBeLessThan(MAX_ERROR_RATIO);
    expect(computeRelativeDistance(multiply(toRows(q), toRows(r)), a) / unit).toBeLessThan(MAX_ERROR_RATIO);

    const b = createRandom(rows, 5, 2);
    const { solution, rank, residualNorms } = lstsq(a, b);
    expect(rank).toBe(getRank(rows, cols));
    const x = toRows(solution);
    const residual = multiply(a, x).map((row, i) => row.map((value, j) => value - b[i][j]));
    const bound =
      MAX_ERROR_RATIO * unit * (computeFrobeniusNorm(a) * computeFrobeniusNorm(x) + computeFrobeniusNorm(b));
    expect(computeFrobeniusNorm(multiply(transposeRows(a), residual))).toBeLessThanOrEqual(
      bound * computeFrobeniusNorm(a),
    );
    const expectedNorms = transposeRows(residual).map((column) => computeFrobeniusNorm([column]));
    expect(computeFrobeniusDistance([[...residualNorms]], [expectedNorms])).toBeLessThan(bound);
  });
});

describe('qr and lstsq', () => {
  test.each(reference.rectangular)('match NumPy, case %#', ({ a, b, ...expected }) => {
    const { solution, rank, residualNorms } = lstsq(a, b);
    expect(rank).toBe(expected.rank);
    expect(computeRelativeDistance(toRows(solution), expected.solution)).toBeLessThan(1e-11);
    expect(computeFrobeniusDistance([[...residualNorms]], [expected.residualNorms])).toBeLessThan(1e-11);
    if (!expected.q) return;
    const { q, r } = qr(a);
    expect(computeRelativeDistance(toRows(q), expected.q)).toBeLessThan(1e-13);
    expect(computeRelativeDistance(toRows(r), expected.r)).toBeLessThan(1e-13);
  });

  test('qr is invariant to column scales from 1e-280 to 1e280', () => {
    const a = createRandom(40, 20);
    const getScale = (j) => getMixedScale(j) ** 35;
    const [expected, { q, r }] = [qr(a), qr(scaleEntries(a, (_, j) => getScale(j)))];
    expect(computeRelativeDistance(toRows(q), toRows(expected.q))).toBeLessThan(1e-14);
    const unscaledR = scaleEntries(toRows(r), (_, j) => 1 / getScale(j));
    expect(computeRelativeDistance(unscaledR, toRows(expected.r))).toBeLessThan(1e-14);
  });

  test.each([
    [60, 0],
    [60, 17],
    [20_000, 0],
    [20_000, 17],
  ])('lstsq recovers coefficients in mixed units from %i rows with %i duplicate columns', (rows, duplicateCount) => {
    const [independent, expected] = [createRandom(rows, 17), createRandom(17, 1)];
    const a = buildRows(rows, 17 + duplicateCount, (i, j) => independent[i][j % 17] * getMixedScale(j));
    const { solution, rank, residualNorms } = lstsq(a, multiply(independent, expected).flat());
    expect(rank).toBe(17);
    expect(residualNorms[0]).toBeLessThan(1e-11);
    // The minimum norm divides each coefficient equally between a column and its duplicate.
    const coefficients = scaleEntries(toRows(solution), (j) => getMixedScale(j) * (duplicateCount ? 2 : 1));
    expect(computeRelativeDistance(coefficients, duplicateCount ? [...expected, ...expected] : expected)).toBeLessThan(
      1e-12,
    );
  });

  test('lstsq accumulates the residual over chunks of rows', () => {
    const a = buildRows(50_000, 1, () => 1);
    const b = a.map((_, i) => 3 + (-1) ** i);
    const { solution, residualNorms } = lstsq(a, b);
    expect(Math.abs(solution.data[0] / 3 - 1)).toBeLessThan(50_000 * ULP);
    expect(residualNorms[0]).toBeCloseTo(Math.sqrt(50_000), 9);
  });
});

describe('arguments', () => {
  const calls = {
    solve: (a, options) => solve(a, new Float64Array(a.rows), options),
    lstsq: (a, options) => lstsq(a, new Float64Array(a.rows), options),
    inverse,
    cholesky,
    qr,
  };

  test.each(Object.entries(calls))('%s rejects non-finite and oversized input, and unknown options', (_, call) => {
    const a = matrix(createGramMatrix(3, 6));
    expect(() => call(a, { pivot: true })).toThrow(matchError('BAD_OPTION', 'unknownOption'));
    a.data[5] = Number.NaN;
    expect(() => call(a)).toThrow(matchError('NON_FINITE', 'matrixEntryNotFinite', { row: 1, column: 2 }));
    const oversized = { rows: 20_000, cols: 20_000, data: { length: 4e8 } };
    expect(() => call(oversized)).toThrow(matchError('TOO_LARGE', 'byteLimitExceeded'));
  });

  test('shapes are checked', () => {
    for (const call of [calls.solve, inverse, cholesky])
      expect(() => call(matrix(createRandom(3, 2)))).toThrow(matchError('BAD_SHAPE', 'matrixNotSquare'));
    for (const call of [solve, lstsq]) {
      expect(() => call([[1]], [1, 2])).toThrow(matchError('BAD_SHAPE', 'rightHandSideRowCount'));
      expect(() => call([[1]], [Infinity])).toThrow(matchError('NON_FINITE', 'matrixEntryNotFinite', { name: 'b' }));
    }
  });

  test('empty matrices give empty results', () => {
    const createEmpty = (rows, cols) => ({ rows, cols, data: new Float64Array(rows * cols) });
    for (const result of [solve([], []), inverse([]), cholesky([])]) expect(result).toEqual(createEmpty(0, 0));
    expect(qr(createEmpty(2, 0))).toEqual({ q: createEmpty(2, 0), r: createEmpty(0, 0) });
    expect(lstsq(createEmpty(2, 0), [3, 4])).toEqual({
      solution: createEmpty(0, 1),
      rank: 0,
      residualNorms: Float64Array.of(5),
    });
    expect(lstsq(createEmpty(0, 2), createEmpty(0, 1)).solution).toEqual(createEmpty(2, 1));
  });

  test.each([matmul, solve, (a, b) => lstsq(a, b).solution])('a flat list is one column, case %#', (call) => {
    const a = createRandom(3, 3);
    for (const b of [[1, 2, 3], Float32Array.of(1, 2, 3)]) expect(call(a, b)).toEqual(call(a, [[1], [2], [3]]));
  });

  test.each([
    [1, 1],
    [37, 5],
    [18, 1030],
  ])('transpose of %i×%i', (rows, cols) => {
    const a = createRandom(rows, cols);
    for (const input of [a, matrix(a)]) expect(transpose(input)).toEqual(matrix(transposeRows(a)));
  });
});

test('results have the same bits on any number of threads', () => {
  const a = matrix(createRandom(330, 330));
  const gram = matmul(a, a, { transposeA: true });
  const [expected, actual] = [1, 3].map((threads) => {
    configure({ threads });
    const results = [inverse(a), solve(a, a), lstsq(a, a).solution, cholesky(gram), qr(a).q, inverse(a)];
    return Buffer.concat(results.map(({ data }) => Buffer.from(data.buffer)));
  });
  expect(actual.equals(expected)).toBe(true);
});
