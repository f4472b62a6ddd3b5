// The guarantees of docs/accuracy.md: column scales, offsets, constant columns, null directions and size limits.

import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { configure, diagnose, fit, fitBatches, Moments, toRows } from '../../src/index.ts';
import { matchError } from '../errors.ts';
import {
  generateCorrelatedRows,
  generateMixedScaleRows,
  generateNormalRows,
  loadFeatures,
  mapEntries,
} from './inputs.ts';
import { computeWhiteningError, expectClose } from './oracles.ts';

const WHITENING_METHODS = ['pca-whiten', 'zca', 'pca-cor', 'zca-cor', 'cholesky'];
const fitTransform = (x, steps) => fit(x, steps).transform(x);
const divideColumns = (x, scales) => mapEntries(toRows(x), (value, j) => value / scales[j]);

describe('fit: column scales', () => {
  const exponent = fc.double({ min: -8, max: 8, noNaN: true });
  const duplicateArbitrary = fc.record({ sourceIndex: fc.nat(), insertIndex: fc.nat(), exponent });
  const inputArbitrary = fc.record({
    exponents: fc.array(exponent, { minLength: 4, maxLength: 30, size: 'max' }),
    duplicates: fc.array(duplicateArbitrary, { maxLength: 3 }),
    wide: fc.boolean(),
    seed: fc.integer({ min: 1, max: 1e6 }),
  });

  test('whitens to 1e-11 and inverts at any scales, including wide data and duplicate columns', async () => {
    await fc.assert(
      fc.property(inputArbitrary, ({ exponents, duplicates, wide, seed }) => {
        const cols = exponents.length;
        const columns = exponents.map((power, sourceIndex) => ({ sourceIndex, scale: 10 ** power }));
        for (const duplicate of duplicates)
          columns.splice(duplicate.insertIndex % cols, 0, {
            sourceIndex: duplicate.sourceIndex % cols,
            scale: 10 ** duplicate.exponent,
          });
        const scales = columns.map(({ scale }) => scale);
        const x = generateCorrelatedRows(wide ? cols >> 1 : 4 * cols, cols, seed).map((row) =>
          columns.map(({ sourceIndex, scale }) => row[sourceIndex] * scale),
        );
        const rank = Math.min(cols, x.length - 1);
        for (const method of WHITENING_METHODS) {
          const fitted = fit(x, method);
          const z = fitted.transform(x);
          expect(fitted.steps[0].rank).toBe(rank);
          expect(computeWhiteningError(z, rank)).toBeLessThan(1e-11);
          expectClose(divideColumns(fitted.inverseTransform(z), scales), divideColumns(x, scales), 1e-11);
        }
      }),
      { numRuns: 150 },
    );
  });

  test.each([0.6, 1.5, 2.5, 3, 3.5, 45])('whitens 130 columns with scales spanning 1e±%d to 1e-11', (span) => {
    for (const rows of [60, 500]) {
      const x = mapEntries(generateCorrelatedRows(rows, 130), (value, j) => value * 10 ** (span * Math.sin(j * j)));
      expect(computeWhiteningError(fitTransform(x, 'pca-whiten'))).toBeLessThan(1e-11);
    }
  });

  test('pca decorrelates the smallest component from the largest', () => {
    const x = generateMixedScaleRows(200, 17);
    const pca = fit(x, 'pca');
    const z = divideColumns(pca.transform(x), pca.steps[0].explainedVariance.map(Math.sqrt));
    expect(computeWhiteningError({ rows: 200, cols: 17, data: z.flat() })).toBeLessThan(1e-11);
  });

  test.each(['standardize', 'min-max', 'robust', 'pca-cor', 'zca-cor', 'cholesky'])(
    '%s is invariant to column scale',
    (method) => {
      const x = generateCorrelatedRows(100, 7);
      const scaled = mapEntries(x, (value, j) => value * 10 ** (90 * (j - 3)));
      expectClose(fitTransform(scaled, method), fitTransform(x, method), 1e-11);
    },
  );

  test.each([1e-300, 1e-150, 1e150, 1e300])('is invariant to a global scale factor of %d', (factor) => {
    for (const rows of [5, 600]) {
      const x = generateCorrelatedRows(rows, 8).map((row) => [...row, row[0] + row[1], 3]);
      const scaled = mapEntries(x, (value) => value * factor);
      const [before, after] = [diagnose(x), diagnose(scaled)];
      expect(after).toMatchObject({ rank: before.rank, conditionNumber: Infinity, constantColumns: [9] });
      expect(after.effectiveConditionNumber / before.effectiveConditionNumber).toBeCloseTo(1, 11);
      for (const steps of [
        ...WHITENING_METHODS,
        { method: 'zca', shrinkage: 'auto' },
        { method: 'pca', unitRms: true },
      ]) {
        expectClose(fitTransform(scaled, steps), fitTransform(x, steps), 1e-11);
      }
    }
  });

  test.each([1e3, 1e6, 1e9])(
    'whitens a sum of columns with scale ratio %d, to full precision with pca-cor',
    (ratio) => {
      const x = generateCorrelatedRows(200, 6).map(([large, ...rest]) => [
        large * ratio,
        large * ratio + rest[0],
        ...rest,
      ]);
      expect(computeWhiteningError(fitTransform(x, 'pca-whiten'))).toBeLessThan(1e-10);
      expect(computeWhiteningError(fitTransform(x, 'pca-cor'))).toBeLessThan(1e-13);
      expect(diagnose(x).rank).toBe(6);
    },
  );

  test('rejects a scale ratio above 1e100 unless the columns are standardized first', () => {
    const x = mapEntries(generateNormalRows(9, 2), (value, j) => value * [1e-80, 1e80][j]);
    expect(() => fit(x, 'zca')).toThrow(matchError('BAD_VALUE', 'unitsTooFarApart', { wide: 1, narrow: 0 }));
    expect(computeWhiteningError(fitTransform(x, ['standardize', 'zca']))).toBeLessThan(1e-14);
  });

  test('throws on float64 overflow', () => {
    expect(() => fit([[1e308], [-1e308]], 'center')).toThrow(matchError('BAD_VALUE', 'rangeOverflows', { column: 0 }));
    expect(() => fit([[0], [1e-300]], 'min-max').transform([[0], [1e9]])).toThrow(
      matchError('NON_FINITE', 'matrixEntryNotFinite', { row: 1 }),
    );
  });
});

describe('fit: offsets', () => {
  // Multiples of 1/16 are exact at an offset of 1e14, and the mean of 1024 of them is exact at an offset of 1e9.
  const x = mapEntries(generateCorrelatedRows(1024, 5), (value) => Math.round(160 * value) / 16);
  const addOffset = (rows, offset) => mapEntries(rows, (value, j) => value + offset * (j % 2 ? 1 : -1));

  test.each([1e9, 1e14])('an offset of %d does not reduce eigenvalue accuracy', (offset) => {
    for (const rows of [x, x.slice(0, 1000), x.slice(0, 3)]) {
      expectClose([diagnose(addOffset(rows, offset)).eigenvalues], [diagnose(rows).eigenvalues], 1e-11);
    }
  });

  test.each([...WHITENING_METHODS, 'standardize'])('%s is invariant to an offset of 1e9', (method) => {
    expectClose(fitTransform(addOffset(x, 1e9), method), fitTransform(x, method), 1e-12);
  });

  test.each([1e6, 1e10, 1e13])(
    'rounding error from an offset of %d does not increase the rank, even after earlier steps',
    (offset) => {
      const rows = addOffset(
        generateCorrelatedRows(300, 4).map((row) => [...row, row[0] + row[3]]),
        offset,
      );
      expect(diagnose(rows).rank).toBe(4);
      for (const firstStep of ['center', 'standardize', 'robust', { method: 'zca', epsilon: 0.1 }]) {
        expect(fit(rows, [firstStep, 'zca']).steps[1].rank).toBe(4);
      }
    },
  );

  test.each(['none', 'max-abs', 'min-max'])('`toAffine` puts the offset in `mean` after %s', (firstStep) => {
    const { mean, offset } = fit(addOffset(x, 1e9), [firstStep, 'zca']).toAffine();
    expectClose([mean], [fit(addOffset(x, 1e9), 'center').steps[0].mean], 1e-6);
    expectClose([offset], [[0, 0, 0, 0, 0]], 1e-7);
  });

  test('an outlier in the first row does not reduce accuracy', () => {
    const rows = [[1e12], ...generateNormalRows(5000, 1)];
    expect(diagnose(rows).eigenvalues[0] / diagnose(rows.toReversed()).eigenvalues[0]).toBeCloseTo(1, 14);
  });
});

describe('fit: constant columns', () => {
  const train = [1, 2, 4].map((value) => [value, -5]);

  test.each([
    ['standardize', 2],
    ['min-max', 2],
    ['robust', 2],
    ['max-abs', -0.6],
    ['zca', 0],
    ['zca-cor', 0],
    ['cholesky', 0],
    [{ method: 'zca', epsilon: 0.25 }, 4],
    [{ method: 'zca', epsilon: 0.25, components: 1 }, 0],
  ])('%j maps −3 to %d in a column that was constant at −5', (step, expected) => {
    expect(fit(train, step).transform([[1, -3]]).data[1]).toBeCloseTo(expected, 14);
  });

  test('do not affect other columns, even if they make the data wide', async () => {
    const shapes = [fc.integer({ min: 3, max: 20 }), fc.integer({ min: 1, max: 12 }), fc.integer({ min: 1, max: 30 })];
    await fc.assert(
      fc.property(...shapes, (rows, cols, constantCount) => {
        const x = generateMixedScaleRows(rows, cols);
        const padded = x.map((row) => [...row, ...Array(constantCount).fill(0.1)]);
        const { rank, effectiveConditionNumber } = diagnose(padded);
        expect(rank).toBe(Math.min(rows - 1, cols));
        expect(effectiveConditionNumber / diagnose(x).effectiveConditionNumber).toBeCloseTo(1, 8);
        for (const method of WHITENING_METHODS) {
          const z = toRows(fitTransform(padded, method)).map((row) => row.slice(0, cols));
          expectClose(z, fitTransform(x, method), 1e-8);
        }
      }),
    );
  });

  test('a range just above rounding error is not constant', () => {
    expect(diagnose([[1], [1 + 2 ** -48]])).toMatchObject({ constantColumns: [], rank: 1 });
    expect(diagnose([[1], [1 + 2 ** -50]])).toMatchObject({ constantColumns: [0], rank: 0 });
  });

  test('`robust` uses the mean absolute deviation only if the interquartile range is 0', () => {
    const x = [0, 1, 2, 3, 4].map((i) => [i === 4 ? 9 : 0.3, i === 4 ? 1e300 : i]);
    expect([...fit(x, 'robust').steps[0].scale]).toEqual([8.7 / 5, 2]);
  });

  test('a constant column remains exactly constant after imputation', () => {
    const x = Array.from({ length: 1000 }, (_, i) => [i % 3 ? 0.1 : Number.NaN]);
    expect([...fit(x, 'center', { missing: 'mean' }).transform(x).data]).toEqual(x.map(() => 0));
  });
});

describe('fit: null directions', () => {
  test('one-hot columns have a rank deficiency of 1, for 1e6 rows and for row-by-row accumulation', () => {
    const data = new Float64Array(3e6);
    for (let i = 0; i < 1e6; i++) data[3 * i + Math.min(2, i % 7)] = 1;
    expect(diagnose({ rows: 1e6, cols: 3, data })).toMatchObject({ rank: 2, dependentColumns: [2] });
    const moments = new Moments();
    for (let i = 0; i < 300_000; i++) moments.add([data.subarray(3 * i, 3 * i + 3)]);
    expect(diagnose(moments).rank).toBe(2);
  });

  test.each([5, 200])('a null-space perturbation does not change the output for %i mixed-scale rows', (rows) => {
    const x = generateMixedScaleRows(rows, 9).map((row) => [...row, 2 * row[2]]);
    const perturbed = mapEntries(x, (value, j) => value + (j === 2 ? 2 : j === 9 ? -1 : 0));
    for (const method of ['pca-whiten', 'zca'])
      expectClose(fit(x, method).transform(perturbed), fitTransform(x, method), 1e-11);
  });

  test('detects the rank of low-rank wide data', () => {
    const distinct = generateMixedScaleRows(6, 50);
    expect(diagnose([...distinct, ...distinct]).rank).toBe(5);
    expect(computeWhiteningError(fitTransform([...distinct, ...distinct], 'pca-whiten'))).toBeLessThan(1e-11);
  });

  test('`zca` with `epsilon` scales the null space by 1/√epsilon', () => {
    for (const cols of [2, 40]) {
      const padRow = (row) => [...row, ...Array.from({ length: cols - 2 }, () => row[0] + 2 * row[1])];
      const zca = fit(
        [1, 2, 3].map((value) => padRow([value, 2 * value])),
        { method: 'zca', epsilon: 0.25 },
      );
      const addNullComponent = (row) => row.map((value, j) => value + (j < 2 ? [2, -1][j] : 0));
      expectClose(zca.transform([addNullComponent(padRow([2, 4]))]), [padRow([4, -2])], 1e-13);
      expectClose(zca.inverseTransform([padRow([4, -2])]), [addNullComponent(padRow([2, 4]))], 1e-13);
    }
  });

  test("shrinkage: 'auto' is exactly 0 for two rows", () => {
    for (let seed = 1; seed < 20; seed++) {
      expect(fit(generateNormalRows(2, 5, seed), { method: 'zca', shrinkage: 'auto' }).steps[0].shrinkage).toBe(0);
    }
  });

  test('`cholesky` is triangular and outputs 0 for a dependent column', () => {
    const x = generateCorrelatedRows(50, 4).map(([a, b, c, d]) => [a, a + 100 * b, b, c, d]);
    const fitted = fit(x, 'cholesky');
    expect(toRows(fitted.transform(generateNormalRows(3, 5))).map((row) => row[2])).toEqual([0, 0, 0]);
    const weights = toRows(fitted.toAffine().matrix);
    expect(weights.flatMap((row, i) => row.slice(0, i)).every((weight) => weight === 0)).toBe(true);
  });
});

describe('fit: large inputs', () => {
  test('throws TOO_LARGE before reading data that exceeds a limit', () => {
    const squareMatrix = { rows: 6000, cols: 6000, data: { length: 36e6 } };
    expect(() => fit(squareMatrix, 'zca')).toThrow(matchError('TOO_LARGE', 'covarianceTooLarge', { order: 6000 }));
    expect(() => diagnose({ rows: 1000, cols: 1e6, data: { length: 1e9 } })).toThrow(
      matchError('TOO_LARGE', 'wideDataTooLarge', { rows: 1000, cols: 1e6 }),
    );
  });

  test('`robust` throws TOO_LARGE above its buffer limit', async () => {
    const batch = { rows: 1000, cols: 1000, data: new Float64Array(1e6) };
    const fitPromise = fitBatches(() => Array(251).fill(batch), 'robust');
    await expect(fitPromise).rejects.toThrow(matchError('TOO_LARGE', 'tooManyToHold', { rows: 251_000, cols: 1000 }));
  });

  test('output is bit-identical for any thread count', () => {
    const x = mapEntries(generateCorrelatedRows(1500, 300), (value, j) => value * 1.05 ** j).map((row) => [
      ...row,
      row[7],
    ]);
    const results = [1, 2, 3].map((threads) => {
      configure({ threads });
      const zca = fit(x, 'zca');
      return [zca.toJSON().checksum, Buffer.from(zca.transform(x).data.buffer).toString('base64')].join();
    });
    expect(new Set(results).size).toBe(1);
  });
});

test('`diagnose` matches the known spectra of the digits and breast-cancer data sets', () => {
  expect(diagnose(loadFeatures('digits'))).toMatchObject({
    rank: 61,
    constantColumns: [0, 32, 39],
    dependentColumns: [],
  });
  expect(diagnose(loadFeatures('breast-cancer')).conditionNumber / 6.3e11).toBeCloseTo(1, 1);
});
