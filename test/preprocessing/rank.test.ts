// A direction is dropped only if it is within rounding error, and every retained direction is whitened.
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { diagnose, diagnoseBatches, fit, fitBatches, Moments, Preprocessor, toRows } from '../../src/index.ts';
import { transposeRows } from '../linalg/matrices.ts';
import {
  computeExactCovariance,
  computeExactEigenvalue,
  computeExactSecondMoments,
  countEigenvaluesAbove,
} from './exact-arithmetic.ts';
import { generateCorrelatedRows, generateNormalRows, loadFeatures, mapEntries, splitIntoBatches } from './inputs.ts';
import { computeReferenceCovariance, computeWhiteningError, expectClose, multiplyRows } from './oracles.ts';

const WHITENING_METHODS = ['pca-whiten', 'zca', 'pca-cor', 'zca-cor', 'cholesky'];
const seedArbitrary = fc.integer({ min: 1, max: 1e6 });
const createIntegerArbitrary = (min, max) => fc.noBias(fc.integer({ min, max }));

/** Checks each whitening method, from rows and from `Moments`. `roundTripTolerance` is relative to the column range. */
function expectWhitened(x, rank, roundTripTolerance = 1e-4) {
  const ranges = transposeRows(x).map((values) => Math.max(...values) - Math.min(...values));
  const normalizeByRange = (rows) => mapEntries(toRows(rows), (value, j) => (value - x[0][j]) / ranges[j]);
  expect(diagnose(x).rank).toBe(rank);
  for (const method of WHITENING_METHODS) {
    const fitted = Preprocessor.fromJSON(JSON.stringify(fit(x, method)));
    const z = fitted.transform(x);
    expect(fitted.steps[0].rank).toBe(rank);
    expect(computeWhiteningError(z, rank)).toBeLessThan(1e-8);
    expectClose(normalizeByRange(fitted.inverseTransform(z)), normalizeByRange(x), roundTripTolerance);

    const momentsFit = fit(new Moments().add(x), method);
    const { rank: resolved, unresolved = 0 } = momentsFit.steps[0];
    expect(resolved + unresolved).toBe(Math.min(x.length - 1, x[0].length));
    expect(resolved).toBeLessThanOrEqual(rank);
    expect(computeWhiteningError(momentsFit.transform(x), resolved)).toBeLessThan(1e-3);
  }
}

function generateRotation(order, seed) {
  const rows = generateNormalRows(order, order, seed);
  for (const [i, row] of rows.entries()) {
    for (const previousRow of [...rows.slice(0, i), ...rows.slice(0, i)]) {
      const projection = multiplyRows([row], transposeRows([previousRow]))[0][0];
      for (const j of row.keys()) row[j] -= projection * previousRow[j];
    }
    rows[i] = row.map((value) => value / Math.hypot(...row));
  }
  return rows;
}

/** Generates rows whose covariance has a condition number of about 10^decades, with randomly rotated axes. */
function generateIllConditionedRows(rows, cols, decades, seed) {
  const scaledRows = mapEntries(
    generateNormalRows(rows, cols, seed + 1),
    (value, j) => value * 10 ** ((-decades * j) / (cols - 1) / 2),
  );
  return multiplyRows(scaledRows, generateRotation(cols, seed));
}

/** Generates start and end timestamps over about a year, for jobs that last 1 to 30 ticks. */
function generateJobTimes(rows, ticksPerSecond = 1, seed = 1) {
  return generateNormalRows(rows, 2, seed).map(([startNoise, durationNoise]) => {
    const start = Math.round((1.7e9 + 1e7 * startNoise) * ticksPerSecond);
    return [start, start + Math.round(15.5 + 4.8 * durationNoise)];
  });
}

describe('fit: condition numbers from 1 to 1e24', () => {
  test('retains and whitens every direction', async () => {
    await fc.assert(
      fc.property(
        createIntegerArbitrary(2, 12),
        createIntegerArbitrary(0, 24),
        seedArbitrary,
        fc.boolean(),
        (cols, decades, seed, hasMixedScales) => {
          const x = generateIllConditionedRows(5 * cols + 10, cols, decades, seed);
          expectWhitened(
            hasMixedScales ? mapEntries(x, (value, j) => value * 10 ** (((7 * j) % 13) - 6)) : x,
            cols,
            1e-3,
          );
        },
      ),
      { numRuns: 60, examples: [[12, 24, 1, false]] },
    );
  });

  test('retains every direction of wide data', async () => {
    await fc.assert(
      fc.property(createIntegerArbitrary(3, 9), createIntegerArbitrary(0, 24), seedArbitrary, (rank, decades, seed) => {
        const x = transposeRows(generateIllConditionedRows(30, rank, decades, seed));
        expectWhitened([Array(30).fill(0), ...x], rank, 1e-3);
      }),
      { numRuns: 30 },
    );
  });

  test('eigenvalues match exact arithmetic to within the rounding error of the input', async () => {
    await fc.assert(
      fc.property(createIntegerArbitrary(2, 6), createIntegerArbitrary(0, 24), seedArbitrary, (cols, decades, seed) => {
        const x = generateIllConditionedRows(40, cols, decades, seed);
        const [{ eigenvalues }, exact] = [diagnose(x), computeExactCovariance(x)];
        for (const [i, value] of eigenvalues.entries()) {
          const tolerance = 1e-9 + 4 * Number.EPSILON * Math.sqrt(eigenvalues[0] / value);
          expect(countEigenvaluesAbove(exact, value * (1 - tolerance))).toBeGreaterThan(i);
          expect(countEigenvaluesAbove(exact, value * (1 + tolerance))).toBeLessThanOrEqual(i);
        }
      }),
      { numRuns: 50 },
    );
  });

  test('in-memory and streamed inputs give the same rank', async () => {
    await fc.assert(
      fc.asyncProperty(
        createIntegerArbitrary(0, 24),
        createIntegerArbitrary(1, 90),
        seedArbitrary,
        async (decades, batchSize, seed) => {
          const x = generateIllConditionedRows(300, 5, decades, seed).map((row) => [...row, row[0] + row[1]]);
          const readBatches = () => splitIntoBatches(x, [batchSize]);
          const batched = await fitBatches(readBatches, 'zca');
          const diagnoses = [
            diagnose(x),
            await diagnoseBatches(readBatches),
            await diagnoseBatches(readBatches, { moments: new Moments().add(x) }),
          ];
          expect([...diagnoses, batched.steps[0]].map(({ rank }) => rank)).toEqual([5, 5, 5, 5]);
          expect(computeWhiteningError(batched.transform(x), 5)).toBeLessThan(1e-8);
        },
      ),
      { numRuns: 25 },
    );
  });
});

describe('fit: low-variance directions', () => {
  test.each([1, 1e3, 1e6])('recovers durations from timestamps with %d ticks per second', (ticksPerSecond) => {
    const x = generateJobTimes(1000, ticksPerSecond);
    expectWhitened(x, 2);
    for (const steps of ['pca', 'zca', ['standardize', 'pca-whiten'], ['max-abs', 'zca']]) {
      const fitted = fit(x, steps);
      const restored = toRows(fitted.inverseTransform(fitted.transform(x)));
      const getDurations = (rows) => [rows.map(([start, end]) => end - start)];
      expectClose(getDurations(restored), getDurations(x), 2e-6 * ticksPerSecond);
    }
    expect(diagnose(new Moments().add(x))).toMatchObject({ rank: 1, unresolved: 1 });
  });

  test('applies no float32 tolerance to integers, and limits decimals to their last place', () => {
    const x = generateJobTimes(500).map(([start, end]) =>
      [start - 1.7e9, end - 1.7e9].map((time) => Math.round(time / 10)),
    );
    expect(diagnose(x).rank).toBe(2);
    expect(diagnose(mapEntries(generateJobTimes(500, 1e3), (time) => time / 1e3)).rank).toBe(2);
  });

  test('retains a sparse difference whose RMS is below the last decimal place', () => {
    const roundToCents = (value) => Number(value.toFixed(2));
    const rows = generateNormalRows(2000, 2, 1).map(([a, b]) => [roundToCents(5e6 + 1e5 * a), 1e5 * b]);
    const rowsWithFees = rows.map(([balance], i) => [balance, roundToCents(balance + (i % 1000 === 7 ? 0.1 : 0))]);
    expectWhitened(rowsWithFees, 2);
    // A separately rounded total differs by 0.01 in many rows, but never by more.
    const totals = rows.map(([, b], i) => [b, 1e5 * Math.sin(i), b + 1e5 * Math.sin(i)].map(roundToCents));
    expectWhitened(
      rowsWithFees.map((row, i) => [...row, ...totals[i]]),
      4,
    );
  });

  test('whitens a Vandermonde matrix', () => {
    const x = Array.from({ length: 20 }, (_, i) => Array.from({ length: 10 }, (_, j) => (i + 1) ** (j + 1)));
    expectWhitened(x, 10);
  });

  test('whitens a Kahan matrix, whose pivots do not reveal the smallest direction', () => {
    const kahan = mapEntries(generateNormalRows(30, 30), (_, j, i) => (j < i ? 0 : 0.89 ** i * (j === i ? 1 : -0.45)));
    expectWhitened(multiplyRows(generateNormalRows(120, 30), kahan), 30);
  });

  test('retains a small direction while dropping larger float32 rounding error', () => {
    const totals = generateNormalRows(200, 2, 7).map(([a, b]) => [a, b, a + b].map(Math.fround));
    const x = generateJobTimes(200, 1e3).map((row, i) => [...totals[i], ...row]);
    expectWhitened(x, 4);
    expect(diagnose(x).dependentColumns).toEqual([2]);
  });

  test('whitens with `unitRms`, and after a scaler with a large offset', () => {
    const x = generateJobTimes(300, 1e3);
    const z = fit(x, { method: 'zca', ddof: 0, unitRms: true }).transform(x);
    // biome-ignore format: a matrix
    expectClose(computeReferenceCovariance(z, 0), [[1, 0], [0, 1]], 1e-8);
    const offsetRows = mapEntries(generateCorrelatedRows(300, 4), (value) => value + 1e12);
    expect(computeWhiteningError(fit(offsetRows, ['max-abs', 'zca']).transform(offsetRows))).toBeLessThan(1e-8);
  });

  test('uncentered `pca` retains a small direction', () => {
    expect(fit(generateJobTimes(300), { method: 'pca', center: false }).steps[0].rank).toBe(2);
  });
});

describe('fit: input rounding error', () => {
  const storageFormats = {
    float64: (value) => value,
    float32: Math.fround,
    'float32 in decimals': (value) => Number(Math.fround(value).toPrecision(9)),
    'eight digits': (value) => Number(value.toPrecision(8)),
    'twelve digits': (value) => Number(value.toPrecision(12)),
  };

  test.each(Object.keys(storageFormats))(
    'drops a sum column stored as %s and whitens the other columns',
    async (format) => {
      const exponentsArbitrary = fc.array(createIntegerArbitrary(-8, 6), { minLength: 2, maxLength: 7 });
      await fc.assert(
        fc.property(
          exponentsArbitrary,
          createIntegerArbitrary(3, 80),
          fc.nat(),
          seedArbitrary,
          (exponents, rows, insertIndex, seed) => {
            const x = mapEntries(
              generateNormalRows(rows, exponents.length, seed),
              (value, j) => value * 10 ** exponents[j],
            )
              .map((row) =>
                row.toSpliced(
                  insertIndex % row.length,
                  0,
                  row.reduce((sum, value) => sum + value),
                ),
              )
              .map((row) => row.map(storageFormats[format]));
            expectWhitened(x, Math.min(rows - 1, exponents.length));
          },
        ),
        { numRuns: 30 },
      );
    },
  );

  test.each([12, 200])('is dropped from %i low-rank rows rounded to 8 decimal places', (rows) => {
    const x = mapEntries(multiplyRows(generateNormalRows(rows, 5), generateNormalRows(5, 20, 3)), (value) =>
      Number(value.toFixed(8)),
    );
    expectWhitened(x, 5);
  });

  test('is dropped after a float32 layer normalization, also after earlier steps', () => {
    const x = generateNormalRows(600, 128).map((row) => {
      const raw = Float32Array.from(row);
      const mean = Math.fround(raw.reduce((sum, value) => Math.fround(sum + value)) / 128);
      return raw.map((value) => value - mean);
    });
    for (const firstStep of ['none', 'standardize', 'normalize', { method: 'zca', epsilon: 0.1 }]) {
      expect(fit(x, [firstStep, 'pca-whiten']).outputWidth).toBe(127);
    }
  });
});

describe('fit: a few rows of outlying magnitude', () => {
  /** Rows of a, b and a + b + noise, and `extraCount` exact sums. The first `largeCount` are `ratio` times larger. */
  const generateRows = ({ noise, ratio = 1e6, largeCount = 3, extraCount = 0, store = Math.fround }) =>
    generateNormalRows(1000, 3, 5).map(([a, b, error], i) => {
      const scale = i < largeCount ? 100 * ratio : 100;
      const exactSums = Array.from({ length: extraCount }, (_, k) => scale * (a - (k + 1) * b));
      return [scale * a, scale * b, ...exactSums, scale * (a + b) + noise * error].map(store);
    });

  test.each([
    ['three float32 rows', {}],
    ['one row', { largeCount: 1 }],
    ['a third of the rows', { largeCount: 333 }],
    ['a ratio of 1e10', { ratio: 1e10 }],
    ['exact sums beside the noisy one', { extraCount: 2 }],
    ['eight significant digits', { store: (value) => Number(value.toPrecision(8)) }],
  ])('do not determine the tolerance of the other rows: %s', (_, options) => {
    const x = generateRows({ ...options, noise: 0.1 });
    expectWhitened(x, 3);
    expect(fit(x, ['standardize', 'pca']).steps[1].rank).toBe(3);
    expectWhitened(generateRows({ ...options, noise: 0 }), 2);
  });

  test('do not lower the rank of wide data', () => {
    const x = mapEntries(generateNormalRows(20, 60), (value, _, i) => Math.fround(i < 3 ? 1e8 * value : value));
    expectWhitened(x, 19);
  });
});

test('`fitBatches` reads well-conditioned data in one pass', async () => {
  for (const x of [
    loadFeatures('breast-cancer'),
    loadFeatures('digits'),
    mapEntries(generateCorrelatedRows(300, 9), (value) => value + 1e9),
  ]) {
    for (const method of WHITENING_METHODS) {
      let passCount = 0;
      await fitBatches(() => ++passCount && [x], method);
      expect(passCount).toBe(1);
    }
  }
});

test('`conditionNumberWithBias` matches exact arithmetic on the second moments of [x, 1]', async () => {
  await fc.assert(
    fc.property(
      createIntegerArbitrary(1, 4),
      createIntegerArbitrary(-4, 4),
      createIntegerArbitrary(-3, 6),
      seedArbitrary,
      (cols, scaleExponent, offset, seed) => {
        const x = mapEntries(
          generateCorrelatedRows(20, cols, seed),
          (value, j) => value * 10 ** (scaleExponent * (j % 2)) + 10 ** offset,
        );
        const moments = computeExactSecondMoments(x.map((row) => [...row, 1]));
        const expected = computeExactEigenvalue(moments, 0) / computeExactEigenvalue(moments, cols);
        expect(diagnose(x).conditionNumberWithBias / expected).toBeCloseTo(1, 7);
      },
    ),
    { numRuns: 20 },
  );
  // biome-ignore format: a matrix
  const centered = [[4, 0], [-4, 0], [0, 2], [0, -2]];
  expect(diagnose(centered).conditionNumberWithBias).toBeCloseTo(8, 12);
  expect(diagnose(mapEntries(centered, (value) => value / 8)).conditionNumberWithBias).toBeCloseTo(32, 12);
});
