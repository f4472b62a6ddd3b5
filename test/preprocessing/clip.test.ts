import { expect, test } from 'vitest';
import { fit, fitBatches, Moments, Preprocessor, toRows } from '../../src/index.ts';
import { matchError } from '../errors.ts';

const train = [
  { size: 10, city: 'Oslo', constant: 0, day: '2024-01-01' },
  { size: 30, city: 'Rome', constant: 0, day: '2024-01-02' },
  { size: 50, city: 'Oslo', constant: 0, day: '2024-01-03' },
];
const createRecords = (sizes, constant = 0) =>
  sizes.map((size) => ({ ...train[0], size, constant, day: '2030-01-01' }));

test('`clip` limits each column to a margin around its training range', () => {
  const x = [
    [0, 5],
    [40, 5],
  ];
  expect(
    toRows(
      fit(x, 'clip').transform([
        [-99, 500],
        [45, 5],
        [99999, -1],
      ]),
    ),
  ).toEqual([
    [-10, 5],
    [45, 5],
    [50, 5],
  ]);
  expect(toRows(fit(x, { method: 'clip', margin: 0 }).transform([[45, 6]]))).toEqual([[40, 5]]);
  expect(fit(x, 'clip').steps[0]).toMatchObject({ lower: Float64Array.of(-10, 5), upper: Float64Array.of(50, 5) });
});

test('`clip` has finite bounds if the margin overflows', () => {
  const loaded = Preprocessor.fromJSON(fit([[0], [1.7e308]], 'clip').toJSON());
  expect(loaded.transform([[1.79e308]]).data[0]).toBe(1.79e308);
});

test('`clip` changes neither the next step nor the number of passes', async () => {
  const x = [
    [1, 7],
    [2, 3],
    [4, 9],
  ];
  let passCount = 0;
  const clipped = await fitBatches(() => {
    passCount++;
    return [x];
  }, ['clip', 'zca']);
  expect(passCount).toBe(1);
  expect(clipped.transform(x)).toEqual(fit(x, 'zca').transform(x));
  expect(fit(new Moments().add(x), ['clip', 'zca']).transform(x)).toEqual(clipped.transform(x));
});

test('`countOutOfRange` counts clipped cells by column, and ignores missing values and dates', () => {
  const fitted = fit(train, ['clip', 'standardize'], { missing: 'mean' });
  expect(fitted.countOutOfRange(createRecords([0, 60, null]))).toEqual([]);
  expect(fitted.countOutOfRange(createRecords([61, 61, 20, -1, null], 500))).toEqual([
    { column: 'size', count: 3, examples: [61, -1] },
    { column: 'constant', count: 5, examples: [500] },
  ]);
  expect(fit(train, 'standardize').countOutOfRange(createRecords([1e9]))).toEqual([]);
});

test('`countOutOfRange` reports the input values of a later `clip` step', () => {
  const fitted = fit(train, ['min-max', { method: 'clip', columns: ['size'] }]);
  expect(fitted.countOutOfRange(createRecords([90, 50]))).toEqual([{ column: 'size', count: 1, examples: [2] }]);
});

test('`clip` rejects a negative margin', () => {
  expect(() => fit(train, { method: 'clip', margin: -1 })).toThrow(matchError('BAD_OPTION'));
});
