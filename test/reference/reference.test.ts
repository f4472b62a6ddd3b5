import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { matrix, toRows } from '../../src/index.ts';
import { fitPcaWhitening, matmul, standardize, svd, symmetricEigen, train } from '../../src/reference/index.ts';

const randomDigits = await fc.sample(fc.noBias(fc.integer({ min: -9, max: 9 })), { numRuns: 60_000 });
const createIntegerMatrix = (rows, cols, offset) => ({
  rows,
  cols,
  data: Float64Array.from(randomDigits.slice(100 * offset, 100 * offset + rows * cols)),
});
const transpose = (rows) => rows[0].map((_, j) => rows.map((row) => row[j]));
const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
const multiplyByTranspose = (a, b) => a.map((left) => b.map((right) => dot(left, right) + 0));
const toCloseMatchers = (rows) => rows.map((row) => row.map((value) => expect.closeTo(value, 9)));
const createScaledIdentity = (n, scale) =>
  Array.from({ length: n }, (_, i) => Array.from({ length: n }, (_, j) => scale * +(i === j)));

test.each([
  [1, 1, 1],
  [2, 5, 3],
  [7, 3, 6],
  [197, 259, 9],
])('matmul is exact on integers at %i×%i×%i for every transpose option', (m, k, n) => {
  const [a, b] = [toRows(createIntegerMatrix(m, k, 1)), toRows(createIntegerMatrix(k, n, 2))];
  const expected = multiplyByTranspose(a, transpose(b));
  for (const transposeA of [false, true]) {
    for (const transposeB of [false, true]) {
      const [left, right] = [matrix(transposeA ? transpose(a) : a), matrix(transposeB ? transpose(b) : b)];
      expect(toRows(matmul(left, right, { transposeA, transposeB }))).toEqual(expected);
    }
  }
});

test('matmul with `upper` computes the full upper triangle', () => {
  const x = createIntegerMatrix(201, 5, 3);
  const extractUpperTriangle = (rows) => rows.map((row, i) => row.slice(i));
  expect(extractUpperTriangle(toRows(matmul(x, x, { transposeB: true, upper: true })))).toEqual(
    extractUpperTriangle(multiplyByTranspose(toRows(x), toRows(x))),
  );
});

test.each([1, 2, 3, 8, 37])('symmetricEigen returns orthonormal eigenpairs at order %i', (n) => {
  const noise = toRows(createIntegerMatrix(n, n, n));
  const indefinite = noise.map((row, i) => row.map((value, j) => value + noise[j][i]));
  const rankOne = noise[0].map((a) => noise[0].map((b) => a * b));
  for (const a of [indefinite, rankOne, createScaledIdentity(n, 0), createScaledIdentity(n, 2)]) {
    const { values, vt } = symmetricEigen(matrix(a));
    const vectors = toRows(vt);
    expect(values).toEqual(values.toSorted().reverse());
    expect(multiplyByTranspose(vectors, vectors)).toEqual(toCloseMatchers(createScaledIdentity(n, 1)));
    expect(multiplyByTranspose(vectors, a)).toEqual(
      toCloseMatchers(vectors.map((v, i) => v.map((entry) => entry * values[i]))),
    );
  }
});

test.each([1, 1e-170, 1e170])(
  'symmetricEigen returns orthonormal eigenvectors for a rank-one matrix at scale %d',
  (scale) => {
    for (let n = 12; n < 40; n++) {
      const x = Array.from({ length: n }, (_, i) => 1 + (i % 3));
      const { values, vt } = symmetricEigen(matrix(x.map((a) => x.map((b) => a * b * scale))));
      expect(values[0] / scale).toBeCloseTo(dot(x, x), 9);
      expect(multiplyByTranspose(toRows(vt), toRows(vt))).toEqual(toCloseMatchers(createScaledIdentity(n, 1)));
    }
  },
);

test.each([
  [3, 3],
  [9, 4],
  [4, 9],
])('svd factors a %i×%i matrix', (rows, cols) => {
  const a = createIntegerMatrix(rows, cols, 7);
  const { u, values, vt } = svd(a);
  const scaledU = toRows(u).map((row) => row.map((entry, k) => entry * values[k]));
  expect(multiplyByTranspose(scaledU, transpose(toRows(vt)))).toEqual(toCloseMatchers(toRows(a)));
  expect(values).toEqual(values.toSorted().reverse());
  for (const vectors of [transpose(toRows(u)), toRows(vt)])
    expect(multiplyByTranspose(vectors, vectors)).toEqual(toCloseMatchers(createScaledIdentity(values.length, 1)));
});

test('standardize handles a large offset and a constant column', () => {
  const rows = Array.from({ length: 18 }, (_, i) => [1e9 + (i % 2) * 6, 0.1]);
  expect(toRows(standardize(matrix(rows)))).toEqual(toCloseMatchers(rows.map((_, i) => [i % 2 ? 1 : -1, 0])));
});

test.each([7, 5])(
  'fitPcaWhitening with %i components gives identity covariance for batches and single rows',
  (components) => {
    const x = createIntegerMatrix(50, 7, 4);
    const transform = fitPcaWhitening(x, components);
    const z = toRows(transform(x));
    expect(multiplyByTranspose(transpose(z), transpose(z))).toEqual(
      toCloseMatchers(createScaledIdentity(components, 49)),
    );
    expect(toRows(x).map((row) => toRows(transform(matrix([row])))[0])).toEqual(toCloseMatchers(z));
  },
);

describe('train', () => {
  const layers = [3, 5, 2, 3];
  const x = createIntegerMatrix(6, 3, 5);
  const y = [0, 1, 2, 2, 1, 0];
  const initialParameters = createIntegerMatrix(1, 41, 6).data.map((value) => value / 20);

  function computeLoss(parameters, rows) {
    const losses = rows.map((row) => {
      const remainingParameters = Array.from(parameters);
      let values = toRows(x)[row];
      for (const [layer, width] of layers.slice(1).entries()) {
        const input = layer > 0 ? values.map(Math.tanh) : values;
        const weights = transpose(input.map(() => remainingParameters.splice(0, width)));
        values = remainingParameters.splice(0, width).map((bias, j) => bias + dot(input, weights[j]));
      }
      return Math.log(values.reduce((sum, logit) => sum + Math.exp(logit), 0)) - values[y[row]];
    });
    return losses.reduce((sum, loss) => sum + loss) / rows.length;
  }

  test('takes a step that matches the finite-difference gradient', () => {
    const computePerturbedLoss = (i, delta) =>
      computeLoss(initialParameters.with(i, initialParameters[i] + delta), [0, 1, 2, 3, 4, 5]);
    const parameters = initialParameters.slice();
    const [loss] = train(parameters, x, y, { layers, steps: 1, learningRate: 0.5 });
    expect(loss).toBeCloseTo(computePerturbedLoss(0, 0), 12);
    for (const [i, value] of parameters.entries()) {
      expect((initialParameters[i] - value) / 0.5).toBeCloseTo(
        (computePerturbedLoss(i, 1e-6) - computePerturbedLoss(i, -1e-6)) / 2e-6,
        7,
      );
    }
  });

  test('reads batches in row order and wraps around', () => {
    const losses = train(initialParameters.slice(), x, y, { layers, steps: 2, learningRate: 0, batchSize: 4 });
    expect([Array.from(losses)]).toEqual(
      toCloseMatchers([[computeLoss(initialParameters, [0, 1, 2, 3]), computeLoss(initialParameters, [4, 5, 0, 1])]]),
    );
  });
});
