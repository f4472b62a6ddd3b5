// The `columns`, `passthrough`, `dropBlank` and `rows` options.

import { expect, test } from 'vitest';
import { describeSteps, fit, toRows } from '../../src/index.ts';
import { matchError } from '../errors.ts';
import { generateCorrelatedRows } from './inputs.ts';
import { expectClose } from './oracles.ts';

const x = generateCorrelatedRows(80, 4);
const columns = ['a', 'b', 'c', 'd'];
const selectColumns = (rows, columnIndices) => toRows(rows).map((row) => columnIndices.map((j) => row[j]));
const fitTransform = (rows, steps) => toRows(fit(rows, steps).transform(rows));

test.each([
  ['cholesky', ['a', 'b', 'c', 'd'], [3, 1], [0, 2]],
  ['pca', ['a', 'c', 'pc1', 'pc2'], [2, 3], [0, 1]],
  [{ method: 'bins', bins: 2 }, ['a', 'b:bin1', 'b:bin2', 'c', 'd:bin1', 'd:bin2'], [4, 5, 1, 2], [0, 3]],
])(
  '%j transforms the selected columns in order and passes the others through',
  (step, expectedNames, generatedIndices, unchangedIndices) => {
    const fitted = fit(x, { ...(step.method ? step : { method: step }), columns: ['d', 1] }, { columns });
    const z = fitted.transform(x);
    expect([fitted.outputColumns, fitted.steps[0].columns]).toEqual([expectedNames, [3, 1]]);
    expect(selectColumns(z, generatedIndices)).toEqual(fitTransform(selectColumns(x, [3, 1]), step));
    expect(selectColumns(z, unchangedIndices)).toEqual(selectColumns(x, [0, 2]));
  },
);

test('`columns` resolves an input name or index after earlier steps move the column', () => {
  const firstStep = { method: 'bins', bins: 2, columns: [0] };
  const getSecondStepColumns = (selectedColumns) =>
    fit(x, [firstStep, { method: 'center', columns: selectedColumns }], { columns }).steps[1].columns;
  expect([['a'], [1], ['a:bin2', 'd', 3]].map(getSecondStepColumns)).toEqual([[0, 1], [2], [1, 4]]);
  expect(fit(x, ['pca', { method: 'center', columns: [1, 'pc3'] }]).steps[1].columns).toEqual([1, 2]);
  expect(() => fit(x, ['pca', { method: 'center', columns: ['a'] }], { columns })).toThrow(
    matchError('BAD_OPTION', 'unknownStepColumn', { column: 'a' }),
  );
  expect(() => fit(x, { method: 'center', columns: [4] })).toThrow(
    matchError('BAD_OPTION', 'unknownStepColumn', { column: 4 }),
  );
});

test('`columns` resolves a text column to its one-hot columns', () => {
  const train = [...'abba'].map((c, n) => ({ n, c }));
  expect(toRows(fit(train, { method: 'center', columns: ['c'] }).transform([train[3]]))).toEqual([[3, 0.5, -0.5]]);
});

test('steps with different `columns` equal separate fits', () => {
  const steps = [
    { method: 'standardize', columns: [0, 1] },
    { method: 'min-max', columns: [1, 2] },
    { method: 'pca', columns: [0, 1] },
    { method: 'pca', columns: [2, 3] },
  ];
  expectClose(fit(x, steps).transform(x), steps.reduce(fitTransform, x), 1e-14);
  expect(fit(x, steps).outputColumns).toEqual(['pc1', 'pc2', 'pc1#2', 'pc2#2']);
  expect(describeSteps(steps[0])).toBe('standardize(columns=[0, 1])');
});

test('`passthrough` columns are imputed but not transformed', () => {
  const rowsWithMissing = [[1, Number.NaN, 2, 3], ...x];
  const z = fit(rowsWithMissing, ['zca', 'max-abs'], { passthrough: [1], missing: 'median' }).transform(
    rowsWithMissing,
  );
  expectClose(selectColumns(z, [0, 2, 3]), fitTransform(selectColumns(rowsWithMissing, [0, 2, 3]), ['zca', 'max-abs']));
  expect(selectColumns(z, [1]).slice(1)).toEqual(selectColumns(x, [1]));
  expect(toRows(fit(x, 'zca', { passthrough: [0, 1, 2, 3] }).transform(x))).toEqual(x);
  expect(() => fit(x, 'zca', { passthrough: ['e'], columns })).toThrow(
    matchError('BAD_OPTION', 'unknownPassthroughColumn', { column: 'e' }),
  );
});

test('`dropBlank` drops a column that is missing in all selected rows', () => {
  const rowsWithMissing = x.map(([a, b, c], i) => [a, i < 60 ? Number.NaN : b, c]);
  const rows = [...Array(60).keys()];
  const fitted = fit(rowsWithMissing, 'zca', { rows, dropBlank: true });
  expect(fitted.transform(rowsWithMissing)).toEqual(
    fit(selectColumns(x.slice(0, 60), [0, 2]), 'zca').transform(selectColumns(x, [0, 2])),
  );
  expect(() => fit(rowsWithMissing, 'zca', { rows, missing: 'mean' })).toThrow(
    matchError('NON_FINITE', 'blankColumn', { column: 1 }),
  );
  expect(() => fit([[Number.NaN]], 'zca', { dropBlank: true })).toThrow(matchError('NON_FINITE', 'allColumnsBlank'));
});

test('`rows` is validated, and errors report the original row index', () => {
  expect(() => fit(x, 'zca', { rows: [0, 80] })).toThrow(
    matchError('BAD_OPTION', 'selectedRowOutOfRange', { actual: '80' }),
  );
  expect(() => fit(x, 'zca', { rows: [] })).toThrow(matchError('BAD_SHAPE', 'emptyFitInput'));
  expect(() => fit([...x, [0, 0, Infinity, 0]], 'zca', { rows: [80, 1] })).toThrow(
    matchError('NON_FINITE', 'matrixEntryNotFinite', { row: 80, column: 2 }),
  );
});
