// Small inputs with known results. Each covers a common class of preprocessing bug.

import { expect, test } from 'vitest';
import { diagnose, fit, Moments, toRows } from '../../src/index.ts';
import { compute } from '../../src/runtime/compute.ts';
import { matchError } from '../errors.ts';
import { generateMixedScaleRows, generateNormalRows, toColumn } from './inputs.ts';
import { computeWhiteningError, expectClose } from './oracles.ts';

// biome-ignore format: a matrix
const CROSS_MATRIX = [[2, 0], [-2, 0], [0, 1], [0, -1]];
const SQRT_1_5 = Math.sqrt(1.5);
const createSignMatrix = (a, b = a) => CROSS_MATRIX.map(([x, y]) => [Math.sign(x) * a, Math.sign(y) * b]);
const repeatRows = (rows, repeatCount) => Array.from({ length: repeatCount }, () => rows).flat();
const fitTransform = (x, steps) => fit(x, steps).transform(x);

test.each([7, 300, 100_003])('`standardize` detects %i rows of 0.1 as a constant column', (rows) => {
  const x = repeatRows([[0.1]], rows);
  expect(fit(x, 'standardize').steps[0].constantColumns).toEqual([0]);
  expect(fitTransform(x, 'standardize').data.every((value) => value === 0)).toBe(true);
});

test('`standardize` centers a constant column without scaling it', () => {
  expect(toRows(fit(toColumn(4, 4, 4), 'standardize').transform(toColumn(4, 6)))).toEqual(toColumn(0, 2));
});

test('`fit` accepts a constant column in a list of steps', () => {
  const x = [1, 2, 3].map((value) => [value, 7]);
  const { rank, components } = fit(x, ['standardize', 'pca']).steps[1];
  expect(rank).toBe(1);
  expectClose(components, [[1, 0]]);
});

test('scalers use no absolute threshold for constant columns', () => {
  expectClose(fitTransform(toColumn(1e-20, 2e-20, 3e-20), 'standardize'), toColumn(-SQRT_1_5, 0, SQRT_1_5));
  expect(toRows(fitTransform(toColumn(1e-20, -4e-20, 2e-20), 'max-abs'))).toEqual(toColumn(0.25, -1, 0.5));
});

test('`standardize` scales columns, not rows', () => {
  const x = [1, 3].map((value) => [value, 100 * value]);
  expect(toRows(fitTransform(x, 'standardize')).flat()).toEqual([-1, -1, 1, 1]);
});

test('`diagnose` has no cancellation error at an offset of 1e9', () => {
  const x = repeatRows(CROSS_MATRIX, 5).map((row) => row.map((value) => value + 1e9));
  expectClose([diagnose(x).eigenvalues], [[40 / 19, 10 / 19]]);
});

test('`zca` drops a null direction instead of amplifying it', () => {
  const x = [1, 2, 3].map((value) => [value, 2 * value]);
  const zca = fit(x, 'zca');
  expect(zca.steps[0].rank).toBe(1);
  expectClose(zca.transform([[2, 5]]), [[0.4 / Math.sqrt(5), 0.8 / Math.sqrt(5)]]);
});

test('`zca` retains a column of scale 1e-9', () => {
  const x = createSignMatrix(1, 1e-9);
  expect(fit(x, 'zca').steps[0].rank).toBe(2);
  expectClose(fitTransform(x, 'zca'), createSignMatrix(SQRT_1_5));
});

test.each([64, 200, 5000])('`diagnose` excludes float32 rounding from the rank of %i zero-sum rows', (rows) => {
  const x = generateNormalRows(rows + 1, 64).map((row) => {
    const mean = row.reduce((sum, value) => sum + value) / 64;
    return Float32Array.from(row, (value) => value - mean);
  });
  expect(diagnose(x)).toMatchObject({ rank: 63, dependentColumns: [63] });
});

test.each([0, 4, 11])('`diagnose` detects a duplicate of column %i among mixed scales', (duplicatedColumn) => {
  const x = generateMixedScaleRows(200, 12).map((row) => [...row, row[duplicatedColumn]]);
  expect(diagnose(x)).toMatchObject({ rank: 12, dependentColumns: [12] });
  expect(computeWhiteningError(fitTransform(x, 'pca-whiten'))).toBeLessThan(1e-11);
});

test.each(['012', '021', '102', '120', '201', '210'])(
  '`pca` component signs are the same for row order %s',
  (order) => {
    const x = [...order].map((i) => [[3, -3, 0][i], [-4, 4, 0][i]]);
    expectClose(fit(x, 'pca').steps[0].components, [[-0.6, 0.8]]);
  },
);

test('`ddof` selects the variance divisor n − 1 or n', () => {
  expectClose(fitTransform(CROSS_MATRIX, 'zca'), createSignMatrix(SQRT_1_5));
  expectClose(fitTransform(CROSS_MATRIX, { method: 'zca', ddof: 0 }), createSignMatrix(Math.SQRT2));
});

test('`inverseTransform` accounts for `epsilon`', () => {
  const zca = fit(CROSS_MATRIX, { method: 'zca', ddof: 0, epsilon: 0.5 });
  expectClose(zca.transform(CROSS_MATRIX), createSignMatrix(Math.sqrt(1.6), 1));
  expectClose(zca.inverseTransform(zca.transform(CROSS_MATRIX)), CROSS_MATRIX);
});

test.each(['pca-whiten', 'zca', 'zca-cor', 'cholesky'])('%s fits 4×100,000 data without a d×d matrix', (method) => {
  const x = generateNormalRows(4, 100_000);
  const fitted = fit(x, method);
  expect(fitted.steps[0].rank).toBe(3);
  expectClose(fitted.inverseTransform(fitted.transform(x)), x, 1e-11);
});

test('`pca` fits tall data without an n×n matrix', () => {
  expectClose(
    [fit(repeatRows(CROSS_MATRIX, 50_000), { method: 'pca', ddof: 0 }).steps[0].explainedVariance],
    [[2, 0.5]],
  );
});

test('`Moments` weights batches by row count', () => {
  const moments = new Moments().add([[1]]).add(toColumn(2, 3, 6));
  expect([...moments.mean, ...moments.variance({ ddof: 0 })]).toEqual([3, 3.5]);
  expect([...fit(moments, 'standardize').steps[0].scale]).toEqual([Math.sqrt(3.5)]);
});

test('`fit` and `transform` throw BAD_SHAPE for ragged rows or a wrong width', () => {
  expect(() => fit([[1, 2], [3]], 'center')).toThrow(matchError('BAD_SHAPE', 'matrixRowLength', { row: 1 }));
  expect(() => fit(CROSS_MATRIX, 'zca').transform([[1, 2, 3]])).toThrow(
    matchError('BAD_SHAPE', 'transformWidthMismatch', { rows: 1, cols: 3, expectedCols: 2 }),
  );
});

test('results remain valid after WebAssembly memory grows', () => {
  const zca = fit(CROSS_MATRIX, 'zca');
  const [z, { eigenvalues }] = [zca.transform(CROSS_MATRIX), diagnose(CROSS_MATRIX)];
  compute({ flops: 0 }, (workspace) => workspace.allocZeros(workspace.memory.buffer.byteLength / 8));
  expectClose(z, createSignMatrix(SQRT_1_5));
  expectClose([eigenvalues], [[8 / 3, 2 / 3]]);
  expect(zca.transform(CROSS_MATRIX)).toEqual(z);
});

test('5,000 fits, 10% of which throw, leak no workspace memory', () => {
  const inputs = [3, 17, 40].map((cols) => generateNormalRows(50, cols));
  const getHeapTop = () => compute({ flops: 0 }, (workspace) => workspace.alloc(0));
  const initialHeapTop = getHeapTop();
  for (let i = 0; i < 5000; i++) {
    const x = inputs[i % 3];
    if (i % 10) fitTransform(x, 'zca');
    else expect(() => fit(x, { method: 'zca', components: 41 })).toThrow(matchError('RANK_TOO_LOW'));
  }
  expect(getHeapTop()).toBeLessThanOrEqual(initialHeapTop);
});
