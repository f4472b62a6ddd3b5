import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { describeSteps, fit, fitBatches, Preprocessor } from '../../src/index.ts';
import { OVERFLOW_HINT } from '../../src/preprocessing/input/input-rows.ts';
import { matchError } from '../errors.ts';
import { generateCorrelatedRows, splitIntoBatches, toColumn } from './inputs.ts';
import { computeWhiteningError, expectClose } from './oracles.ts';

const x = generateCorrelatedRows(60, 5);

test.each([
  ['whiten', 'invalidOption', { option: 'method', actual: '"whiten"' }],
  [undefined, 'invalidOption', { option: 'method', actual: 'undefined' }],
  [[], 'emptyStepList', {}],
  [[['zca']], 'invalidOption', { option: 'method', actual: 'Array(1)' }],
  [{ components: 2 }, 'missingOption', { option: 'method' }],
  [{ method: 'zca', epsilom: 1 }, 'unknownOption', { option: 'epsilom' }],
  [{ method: 'zca', epsilon: -1 }, 'invalidOption', { option: 'epsilon' }],
  [{ method: 'zca', shrinkage: 1.5 }, 'invalidOption', { option: 'shrinkage' }],
  [{ method: 'pca', components: 2.5 }, 'invalidOption', { option: 'components' }],
  [{ method: 'pca', components: 0 }, 'invalidOption', { option: 'components' }],
  [{ method: 'standardize', epsilon: 1e-8 }, 'unsupportedStepOption', { method: 'standardize', option: 'epsilon' }],
  [
    { method: 'cholesky', components: 2 },
    'unsupportedStepOption',
    { option: 'components', supportingMethods: expect.arrayContaining(['pca']) },
  ],
])('`fit` throws BAD_OPTION for the steps %j', (steps, id, values) => {
  expect(() => fit(x, steps)).toThrow(matchError('BAD_OPTION', id, values));
});

test('`fit` identifies invalid options and data in its errors', () => {
  expect(() => fit(x, 'zca', { missing: 'drop' })).toThrow(
    matchError('BAD_OPTION', 'invalidOption', { option: 'missing' }),
  );
  expect(() => fit(x, 'pca', { components: 2 })).toThrow(
    matchError('BAD_OPTION', 'misplacedStepOption', { method: 'pca', option: 'components' }),
  );
  expect(() => fit(x, 'zca', { columns: ['a'] })).toThrow(
    matchError('BAD_OPTION', 'columnNameCountMismatch', { nameCount: 1, cols: 5 }),
  );
  expect(() => fit([], 'none')).toThrow(matchError('BAD_SHAPE', 'emptyFitInput', { rows: 0, cols: 0 }));
  expect(() => fit([x[0]], 'zca')).toThrow(matchError('BAD_SHAPE', 'tooFewRows', { rows: 1, ddof: 1 }));
  expect(() => fit([[1], [null]], 'center')).toThrow(
    matchError('BAD_VALUE', 'matrixEntryNotNumber', { row: 1, column: 0 }),
  );
  expect(() => fit(x, { method: 'zca', components: 6 })).toThrow(
    matchError('RANK_TOO_LOW', 'tooManyComponents', { rank: 5 }),
  );
  expect(() => fit(toColumn(1, 1), ['pca', 'center'])).toThrow(matchError('RANK_TOO_LOW', 'noColumnsLeft'));
  expect(() => new Preprocessor()).toThrow(matchError('BAD_VALUE', 'preprocessorConstructorCalled'));
});

test("missing: 'mean' imputes only NaN and requires an observed value", () => {
  const options = { missing: 'mean', columns: ['age'] };
  const fitted = fit(toColumn(1, Number.NaN, 5), 'none', options);
  expect([fitted.missing, ...fitted.transform(toColumn(Number.NaN, 100)).data]).toEqual(['mean', 3, 100]);
  expect(() => fitted.transform(toColumn(Number.NaN, Infinity))).toThrow(
    matchError('NON_FINITE', 'matrixEntryNotFinite', { value: Infinity, row: 1 }),
  );
  expect(() => fit(toColumn(1, Infinity), 'none', options)).toThrow(
    matchError('NON_FINITE', 'matrixEntryNotFinite', { value: Infinity, row: 1 }),
  );
  expect(() => fit(toColumn(Number.NaN), 'none', options)).toThrow(
    matchError('NON_FINITE', 'blankColumn', { column: 'age' }),
  );
  expect(() => fit(toColumn(Number.NaN, -Infinity), 'none', options)).toThrow(
    matchError('NON_FINITE', 'matrixEntryNotFinite', { row: 1 }),
  );
  expect(() => fit(toColumn(0, 1e308, 1e308), 'none', options)).toThrow(
    matchError('NON_FINITE', 'columnOverflows', { column: 'age' }),
  );
});

test('later steps process every chunk of a long input, and errors report absolute row indices', () => {
  const data = Float64Array.from({ length: 1_200_000 }, (_, i) => (i % 5 ? i % 1009 : Number.NaN));
  const longMatrix = { rows: 600_000, cols: 2, data };
  const imputed = fit(longMatrix, 'none', { missing: 'mean' }).transform(longMatrix);
  for (const steps of ['zca', 'yeo-johnson']) {
    expectClose(
      fit(longMatrix, steps, { missing: 'mean' }).transform([[1, 2]]),
      fit(imputed, steps).transform([[1, 2]]),
      1e-12,
    );
  }
  imputed.data.set([1e308, 0], 2 * 599_990);
  const smallScaleFit = fit(
    [
      [0, 0],
      [1e-9, 1],
      [0, 2],
    ],
    'zca',
  );
  expect(() => smallScaleFit.transform(imputed)).toThrow(
    matchError('NON_FINITE', 'matrixEntryNotFinite', { row: 599_990, column: 0, hint: OVERFLOW_HINT }),
  );
});

test('`none` is the identity, and `min-max` maps the extremes to exactly 0 and 1', () => {
  const edgeValues = toColumn(-0, 5e-324, 1e300, 0.1);
  expect([...fit(edgeValues, 'none').transform(edgeValues).data]).toEqual(edgeValues.flat());
  for (let maxValue = 1; maxValue < 200; maxValue++) {
    expect([...fit(toColumn(0, maxValue), 'min-max').transform(toColumn(0, maxValue)).data]).toEqual([0, 1]);
  }
});

test('`robust` computes the quartiles of any column, including ties', async () => {
  await fc.assert(
    fc.property(fc.array(fc.integer({ min: -9, max: 9 }), { minLength: 1, maxLength: 60, size: 'max' }), (values) => {
      const sorted = values.toSorted((a, b) => a - b);
      const quantile = (fraction) => {
        const position = fraction * (sorted.length - 1);
        return (
          sorted[Math.floor(position)] + (position % 1) * (sorted[Math.ceil(position)] - sorted[Math.floor(position)])
        );
      };
      const { mean, scale } = fit(toColumn(...values), 'robust').steps[0];
      expect([mean[0] + 0, scale[0]]).toEqual([quantile(0.5), quantile(0.75) - quantile(0.25) || 1]);
    }),
    { numRuns: 400 },
  );
});

test('fractional `components` is a variance ratio to exceed, and 1 is a count', () => {
  const [firstRatio, secondRatio] = fit(x, 'pca').steps[0].explainedVarianceRatio;
  const getOutputWidth = (components) => fit(x, { method: 'pca', components }).outputWidth;
  expect([firstRatio - 1e-9, firstRatio, firstRatio + secondRatio - 1e-9, 1 - 2 ** -53, 1].map(getOutputWidth)).toEqual(
    [1, 2, 2, 5, 1],
  );
});

test.each([1, 2, 4])('`zca` with %i components preserves the width and inverts to the PCA projection', (components) => {
  const [zca, pca] = ['zca', 'pca'].map((method) => fit(x, { method, components }));
  expect(zca.outputWidth).toBe(5);
  expect(computeWhiteningError(zca.transform(x), components)).toBeLessThan(1e-13);
  expectClose(zca.inverseTransform(zca.transform(x)), pca.inverseTransform(pca.transform(x)), 1e-13);
});

test.each([0, 1])(
  '`cholesky` whitens 300 columns with %i duplicates, bit-identically for a single row',
  (duplicateCount) => {
    const rows = generateCorrelatedRows(400, 300).map((row) => [...row.slice(0, duplicateCount), ...row]);
    const fitted = fit(rows, 'cholesky');
    const z = fitted.transform(rows);
    expect(computeWhiteningError(z, 300)).toBeLessThan(1e-11);
    expect(fitted.transform([rows[0]]).data).toEqual(z.data.slice(0, z.cols));
  },
);

test('a list of steps equals sequential fits', () => {
  const steps = [
    'max-abs',
    { method: 'center', unitRms: true },
    { method: 'pca', components: 3 },
    'robust',
    'cholesky',
  ];
  const sequentialResult = steps.reduce((rows, step) => fit(rows, step).transform(rows), x);
  expectClose(fit(x, steps).transform(x), sequentialResult, 1e-13);
});

test('`outputColumns` preserves input names and generates component names', () => {
  const columns = ['a', 'b', 'c', '酒精', '__proto__'];
  const zca = Preprocessor.fromJSON(JSON.stringify(fit(x, 'zca', { columns })));
  expect([zca.columns, zca.outputColumns]).toEqual([columns, columns]);
  expect(fit(x, [{ method: 'pca', components: 2 }, 'zca'], { columns }).outputColumns).toEqual(['pc1', 'pc2']);
  expect(Object.isFrozen(columns)).toBe(false);
});

test('`describeSteps` formats methods and their defined options', () => {
  const steps = ['standardize', { method: 'zca', unitRms: true, epsilon: 0.01, ddof: undefined }];
  expect(describeSteps(steps)).toBe('standardize → zca(epsilon=0.01, unitRms)');
});

test.each([
  [['standardize', 'min-max', 'zca'], 'error', 1],
  ['zca', 'mean', 2],
  [{ method: 'zca', shrinkage: 'auto' }, 'error', 2],
  [['pca', 'standardize'], 'error', 2],
  ['robust', 'error', 2],
])('`fitBatches` fits %j with missing: %s in %i passes', async (steps, missing, expectedPassCount) => {
  let readCount = 0;
  async function* readBatches() {
    readCount++;
    yield* splitIntoBatches(x, [7]);
  }
  const fitted = await fitBatches(readBatches, steps, { missing });
  expect(readCount).toBe(expectedPassCount);
  expectClose(fitted.transform(x), fit(x, steps).transform(x), 1e-13);
});

test('`fitBatches` rejects an empty, consumed or ragged stream', async () => {
  const oneShotIterator = splitIntoBatches(x, [7]).values();
  await expect(fitBatches(() => oneShotIterator, 'robust')).rejects.toThrow(
    matchError('BAD_SHAPE', 'batchRowCountChanged', { expectedRows: 60, rows: 0 }),
  );
  await expect(fitBatches(() => [[]], 'zca')).rejects.toThrow(matchError('BAD_SHAPE', 'batchesEmpty'));
  await expect(fitBatches(() => [x, [[1]]], 'zca')).rejects.toThrow(
    matchError('BAD_SHAPE', 'batchSchemaMismatch', { startRow: 60, cols: 1 }),
  );
  await expect(fitBatches(() => 7, 'zca')).rejects.toThrow(
    matchError('BAD_VALUE', 'batchesNotIterable', { actual: '7' }),
  );
  await expect(fitBatches([x], 'zca')).rejects.toThrow(matchError('BAD_OPTION', 'invalidOption', { option: 'read' }));
});

test('`fit` rejects a Preprocessor as a step', () => {
  expect(() => fit(x, [fit(x, 'center'), 'zca'])).toThrow(matchError('BAD_OPTION', 'preprocessorAsStep'));
});
