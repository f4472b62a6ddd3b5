// Invariants of every method, on tall and wide data.

import { describe, expect, test } from 'vitest';
import { describeSteps, fit, fitBatches, Moments, matrix, methods, Preprocessor, toRows } from '../../src/index.ts';
import { matchError } from '../errors.ts';
import { generateCorrelatedRows, mapEntries, splitIntoBatches } from './inputs.ts';
import { expectClose, multiplyRows } from './oracles.ts';

const variants = [
  ...methods,
  { method: 'standardize', ddof: 1 },
  { method: 'pca-whiten', epsilon: 0.1, ddof: 0 },
  { method: 'zca', epsilon: 500 },
  { method: 'zca-cor', shrinkage: 0.3, unitRms: true },
  { method: 'pca-cor', shrinkage: 'auto' },
  { method: 'cholesky', shrinkage: 'auto' },
  { method: 'cholesky', epsilon: 500 },
  ['min-max', 'center', 'zca'],
  ['clip', 'standardize'],
  { method: 'center', channels: 1 },
  { method: 'standardize', channels: 1 },
  ['zca-cor', 'robust', 'max-abs'],
  { method: 'pca', center: false },
  ['min-max', { method: 'pca', center: false }],
  { method: 'quantile', quantiles: 5 },
  { method: 'zca', columns: [7, 0, 2] },
  [{ method: 'yeo-johnson', columns: [0, 3] }, 'zca-cor'],
  [
    { method: 'bins', bins: 2, columns: [0, 5] },
    { method: 'pca', columns: [0, 2, 3] },
  ],
];

const createSample = (rows, cols, seed) =>
  mapEntries(generateCorrelatedRows(rows, cols, seed), (value, j) => value * (1 + j * j) + j);
const shapes = { tall: [700, 9], wide: [8, 21] };
const cases = Object.keys(shapes).flatMap((shape) => variants.map((steps) => [describeSteps(steps), shape, steps]));

describe.each(cases)('fit: %s on %s data', (label, shape, steps) => {
  const [rows, cols] = shapes[shape];
  // Independent components are identifiable only in non-Gaussian data.
  const train = mapEntries(createSample(rows, cols, 1), (value, j) =>
    label === 'ica' ? (value - j) ** 3 / (1 + j * j) ** 2 : value,
  );
  const testRows = createSample(70, cols, 2);
  const fitted = fit(train, steps);
  const z = fitted.transform(testRows);
  const isAffine = !/quantile|yeo|bins|normalize|clip|row-/.test(label);
  const isInvertible = !/normalize|row-/.test(label);
  const expectSameFit = (otherFit) =>
    expectClose(otherFit.transform(testRows), z, 1e-12 * Math.max(...z.data.map(Math.abs)));

  test('is invariant to row order', () => expectSameFit(fit(train.toReversed(), steps)));

  test('matches `fitBatches` and a fit from `Moments`', async () => {
    expectSameFit(await fitBatches(() => splitIntoBatches(train, [1, 3, 300]), steps));
    const moments = splitIntoBatches(train, [2, 1, 290]).reduce((sum, batch) => sum.add(batch), new Moments());
    if (/robust|auto|ica|quantile|yeo|bins|columns|→ pca.center/.test(label))
      expect(() => fit(moments, steps)).toThrow(matchError('NEEDS_ROWS', 'fitNeedsRows'));
    else expectSameFit(fit(moments, steps));
  });

  test('`transform` is bit-identical for single rows and batches', () => {
    expect(testRows.flatMap((row) => toRows(fitted.transform([row])))).toEqual(toRows(z));
    expect(fitted.transform([])).toMatchObject({ rows: 0, cols: fitted.outputWidth });
  });

  test('`inverseTransform` round-trips training rows and outputs', () => {
    if (!isInvertible)
      return expect(() => fitted.inverseTransform(z)).toThrow(
        matchError('BAD_OPTION', 'notInvertible', { step: label }),
      );
    expectClose(fitted.inverseTransform(fitted.transform(train)), train, 1e-10);
    expectClose(fitted.transform(fitted.inverseTransform(z)), z, 1e-9);
  });

  test('a JSON round trip is bit-identical', () => {
    const loaded = Preprocessor.fromJSON(JSON.parse(JSON.stringify(fitted)));
    expect(loaded.transform(testRows)).toEqual(z);
    if (isInvertible) expect(loaded.inverseTransform(z)).toEqual(fitted.inverseTransform(z));
    expect(loaded.steps).toEqual(fitted.steps);
    expect(loaded.toJSON()).toEqual(fitted.toJSON());
  });

  test('`toAffine` matches `transform`, or throws with the non-affine step', () => {
    if (!isAffine)
      return expect(() => fitted.toAffine()).toThrow(
        matchError('BAD_OPTION', 'notAffine', { step: label.match(/^[\w-]+/)[0] }),
      );
    const { mean, matrix: linearMap, offset } = fitted.toAffine();
    const product = multiplyRows(
      mapEntries(testRows, (value, j) => value - mean[j]),
      toRows(linearMap),
    );
    expectClose(
      mapEntries(product, (value, j) => value + offset[j]),
      z,
      1e-10,
    );
  });

  test('`out` receives the output in float64 or rounded to float32', () => {
    for (const ArrayType of [Float64Array, Float32Array]) {
      const out = { ...z, data: new ArrayType(z.data.length).fill(7) };
      expect(fitted.transform(testRows, { out })).toBe(out);
      expect(out.data).toEqual(new ArrayType(z.data));
    }
  });

  test('records in any key order give the same output as a matrix', () => {
    const toRecords = (x, reorderEntries) =>
      x.map((row) => Object.fromEntries(reorderEntries(row.map((value, j) => [`c${j}`, value]))));
    const recordFit = fit(toRecords(train, Array.from), steps);
    expect(recordFit.transform(toRecords(testRows, (entries) => entries.reverse()))).toEqual(z);
    expect(new Set(recordFit.outputColumns).size).toBe(z.cols);
  });

  test('throws BAD_SHAPE for a wrong column count', () => {
    expect(() => fitted.transform([[...testRows[0], 1]])).toThrow(matchError('BAD_SHAPE', 'transformWidthMismatch'));
    if (isInvertible)
      expect(() => fitted.inverseTransform([[1, 2]])).toThrow(matchError('BAD_SHAPE', 'transformWidthMismatch'));
  });

  test.each([Number.NaN, Infinity, -Infinity])('throws NON_FINITE with the row and column of %d', (nonFiniteValue) => {
    const injectNonFinite = (x) =>
      mapEntries(x, (value, j, i) => (i === x.length - 1 && j === 4 ? nonFiniteValue : value));
    const matchNonFiniteError = (row) =>
      matchError('NON_FINITE', 'matrixEntryNotFinite', { value: nonFiniteValue, row, column: 4 });
    expect(() => fit(injectNonFinite(train), steps)).toThrow(matchNonFiniteError(rows - 1));
    expect(() => fitted.transform(injectNonFinite(train))).toThrow(matchNonFiniteError(rows - 1));
    if (isInvertible)
      expect(() => fitted.inverseTransform(injectNonFinite(toRows(z)))).toThrow(matchNonFiniteError(69));
  });

  // Quantiles exclude imputed values; see fit-missing-values.test.ts.
  test.skipIf(/^(robust|quantile|bins)/.test(label))("missing: 'mean' equals a fit on mean-imputed data", () => {
    const isMissing = (j, i) => (i + 2 * j) % 5 === 0;
    const means = train[0].map((_, j) => {
      const observedRows = train.filter((_, i) => !isMissing(j, i));
      return observedRows.reduce((sum, row) => sum + row[j], 0) / observedRows.length;
    });
    const withMissing = (x, fillValues) =>
      mapEntries(x, (value, j, i) => (isMissing(j, i) ? (fillValues?.[j] ?? Number.NaN) : value));
    const saved = fit(withMissing(train), steps, { missing: 'mean' }).toJSON();
    const expected = fit(withMissing(train, means), steps).transform(withMissing(testRows, means));
    expectClose(Preprocessor.fromJSON(saved).transform(withMissing(testRows)), expected, 1e-8);
  });

  test('reports a constant column and does not amplify its rounding error', () => {
    const withConstant = (x) => x.map((row, i) => [0.1 + (i % 2) * 2 ** -56, ...row]);
    const otherFit = fit(withConstant(train), steps);
    const [{ constantColumns, columns = [0] }] = otherFit.steps;
    expect(constantColumns).toEqual([columns.indexOf(0)]);
    if (!/pca|ica/.test(label)) expect(otherFit.steps.at(-1).constantColumns).toEqual(constantColumns);
    const exactlyConstantRows = testRows.map((row) => [0.1, ...row]);
    expectClose(otherFit.transform(withConstant(testRows)), otherFit.transform(exactlyConstantRows), 1e-12);
  });

  test('returns finite output if all columns are constant', () => {
    if (/^(ica|pca(?!.center))/.test(label))
      expect(fit([train[0], train[0]], steps).transform(testRows)).toMatchObject({ cols: 0 });
    else expect(fit([train[0], train[0]], steps).transform(testRows).data.every(Number.isFinite)).toBe(true);
  });

  test('`unitRms` scales the training output to an RMS of 1', () => {
    if ([steps].flat().at(-1).columns) return;
    const stepList = [steps].flat().map((step) => ({ ...(step.method ? step : { method: step }), unitRms: true }));
    const { data } = fit(train, stepList).transform(train);
    expect(data.reduce((sum, value) => sum + value * value, 0) / data.length).toBeCloseTo(1, 12);
  });

  test('neither mutates its inputs nor exposes mutable state', () => {
    const input = matrix(train);
    const otherFit = fit(input, steps);
    const output = otherFit.transform(input);
    if (isInvertible) otherFit.inverseTransform(output);
    expect(input).toEqual(matrix(train));
    const exposedValues = [input, ...otherFit.steps, isAffine && otherFit.toAffine()].flatMap(Object.values).flat();
    for (const values of exposedValues) (values.data ?? values).fill?.(7);
    expect(otherFit.toJSON()).toEqual(fitted.toJSON());
    expect(otherFit.transform(testRows)).toEqual(z);
  });

  test('gives bit-identical output for every matrix representation', () => {
    const integerRows = mapEntries(train, (value) => Math.round(10 * value) + 0);
    const expected = fit(integerRows, steps).transform(integerRows);
    for (const x of [
      integerRows.map((row) => Float32Array.from(row)),
      { rows, cols, data: Int32Array.from(integerRows.flat()) },
      { rows, cols, data: integerRows.flat() },
    ]) {
      expect(fit(x, steps).transform(x)).toEqual(expected);
    }
  });
});
