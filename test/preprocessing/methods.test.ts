// Behavior specific to quantile, yeo-johnson, bins, normalize and uncentered pca.
import * as fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { configure, fit, matmul, svd, toRows } from '../../src/index.ts';
import { generateCorrelatedRows, generateNormalRows, mapEntries, toColumn } from './inputs.ts';
import { expectClose } from './oracles.ts';

const transformValues = (fitted, values) => toRows(fitted.transform(toColumn(...values)));
const normals = generateNormalRows(301, 1).flat();
const skewed = normals.map((z) => Math.exp(z));
const columns = {
  normal: normals,
  skewed,
  negative: skewed.map((value) => -value),
  'both signs': skewed.map((value) => value - 1),
  ties: normals.map(Math.round),
  'two values': normals.map((z) => Number(z > 1)),
  'mostly 0': normals.map((z) => (z > 2 ? 1e6 * z : 0)),
  'an outlier': [...normals, 1e12],
  constant: normals.map(() => 7),
  'one row': [3],
  'two rows': [-3, 5],
};
const scales = [1e-300, 1e-12, 1, 1e12, 1e290];

describe.each(['quantile', 'yeo-johnson', 'bins'])('%s', (method) => {
  const cases = Object.entries(columns).flatMap(([name, values]) => [
    ...scales.map((scale) => [`${name} × ${scale}`, values.map((value) => value * scale)]),
    [`${name} + 1e9`, values.map((value) => value + 1e9)],
  ]);

  test.each(cases)('%s: output is finite and monotonic inside and outside the training range', (_, values) => {
    const fitted = fit(toColumn(...values), method);
    const outOfRangeValues = [0, 1e-320, 1e-5, 1, 1e5, 1e100, Number.MAX_VALUE].flatMap((magnitude) => [
      magnitude,
      -magnitude,
    ]);
    const z = transformValues(
      fitted,
      [...values, ...outOfRangeValues].sort((a, b) => a - b),
    );
    expect(z.flat().every(Number.isFinite)).toBe(true);
    const decreasingRows = z.filter((row, i) =>
      row.some((value, j) => value < z[i - 1]?.[j] - 1e-13 * Math.abs(value)),
    );
    expect(decreasingRows).toEqual([]);
    expect(fitted.inverseTransform(z).data.every(Number.isFinite)).toBe(true);

    const [low, high] = transformValues(fitted, [Math.min(...values), Math.max(...values)]);
    if (new Set(values).size > 1) expect(high[0] - low[0]).toBeGreaterThan(0.99);
  });

  test.each(cases.filter(([name]) => !/outlier|mostly/.test(name)))(
    '%s: `inverseTransform` restores the training rows',
    (_, values) => {
      const fitted = fit(toColumn(...values), method);
      const magnitude = Math.max(...values.map(Math.abs));
      expectClose(fitted.inverseTransform(transformValues(fitted, values)), toColumn(...values), 1e-9 * magnitude);
    },
  );
});

describe('quantile', () => {
  test('matches the quantile function of the normal distribution', () => {
    const fitted = fit(toColumn(0, 1), 'quantile');
    // From mpmath.
    const scores = { 0.5: 0, 0.75: 0.6744897501960817, 0.025: -1.959963984540054, 0.000001: -4.753424308822899 };
    expectClose(transformValues(fitted, Object.keys(scores).map(Number)), toColumn(...Object.values(scores)), 4e-15);
    expectClose(
      fitted.inverseTransform(toColumn(...Object.values(scores))),
      toColumn(...Object.keys(scores).map(Number)),
    );
    expectClose(transformValues(fitted, [-1, 0, 1, 2]), toColumn(-5.1993376, -5.1993376, 5.1993376, 5.1993376), 1e-7);
  });

  test('maps tied values to their mean rank', () => {
    expect(transformValues(fit(toColumn(0, 1, 1, 1, 9), 'quantile'), [1, 5, 1]).flat()).toEqual([
      0,
      expect.closeTo(1.15035, 5),
      0,
    ]);
  });

  test('is invariant to scale', () => {
    const z = transformValues(fit(toColumn(...skewed), 'quantile'), skewed);
    const scaledValues = skewed.map((value) => value * 2 ** -900);
    expect(transformValues(fit(toColumn(...scaledValues), 'quantile'), scaledValues)).toEqual(z);
  });

  test('stores the quantiles of any column, including ties', async () => {
    const valuesArbitrary = fc.array(fc.integer({ min: -30, max: 30 }), { minLength: 2, maxLength: 200, size: 'max' });
    await fc.assert(
      fc.property(valuesArbitrary, fc.integer({ min: 2, max: 250 }), (values, quantiles) => {
        const sorted = values.toSorted((a, b) => a - b);
        const { cols, data } = fit(toColumn(...values), { method: 'quantile', quantiles }).steps[0].quantiles;
        expect(cols).toBe(Math.min(quantiles, values.length));
        const positions = Array.from(data, (_, i) => (i * (values.length - 1)) / (cols - 1));
        const interpolate = (position) =>
          sorted[Math.floor(position)] + (position % 1) * (sorted[Math.ceil(position)] - sorted[Math.floor(position)]);
        expectClose([data], [positions.map(interpolate)], 1e-11);
      }),
    );
  });
});

describe('yeo-johnson', () => {
  const applyYeoJohnson = (x, lambda) =>
    x >= 0 ? ((1 + x) ** lambda - 1) / lambda : -((1 - x) ** (2 - lambda) - 1) / (2 - lambda);
  const computeMean = (values) => values.reduce((sum, value) => sum + value) / values.length;
  const computeMoments = (values) => [
    computeMean(values),
    computeMean(values.map((value) => (value - computeMean(values)) ** 2)),
  ];
  const computeLogLikelihood = (values, lambda) =>
    (lambda - 1) * computeMean(values.map((x) => Math.sign(x) * Math.log1p(Math.abs(x)))) -
    Math.log(computeMoments(values.map((x) => applyYeoJohnson(x, lambda)))[1]) / 2;

  test.each(['normal', 'skewed', 'negative', 'both signs', 'ties'])(
    '%s: matches the reference formula at the maximum-likelihood lambda',
    (name) => {
      const values = columns[name];
      const fitted = fit(toColumn(...values), 'yeo-johnson');
      const [lambda] = fitted.steps[0].lambdas;
      for (const step of [-1e-5, 1e-5])
        expect(computeLogLikelihood(values, lambda + step)).toBeLessThan(computeLogLikelihood(values, lambda));
      const [mean, variance] = computeMoments(values.map((x) => applyYeoJohnson(x, lambda)));
      const testValues = [-4, -0.5, 0, 0.001, 2, 30];
      const expected = toColumn(...testValues.map((x) => (applyYeoJohnson(x, lambda) - mean) / Math.sqrt(variance)));
      expectClose(transformValues(fitted, testValues), expected, 1e-13 * Math.max(...expected.flat().map(Math.abs)));
      expectClose(fitted.inverseTransform(expected), toColumn(...testValues), 1e-9);
    },
  );

  test.each([
    ['years', normals.map((z) => 2000 + 5 * z)],
    ['a large offset', skewed.map((value) => 1e9 + value)],
    ['tiny units', skewed.map((value) => value * 1e-200)],
    ['huge units', skewed.map((value) => value * 1e200)],
  ])('%s: output is standardized and preserves distinct values', (_, values) => {
    const z = transformValues(fit(toColumn(...values), 'yeo-johnson'), values).flat();
    expectClose([computeMoments(z)], [[0, 1]], 1e-12);
    expect(new Set(z).size).toBe(new Set(values).size);
  });

  test('output is bit-identical for any thread count', () => {
    onTestFinished(() => configure({ threads: 1 }));
    const data = Float64Array.from({ length: 2_700_000 }, (_, i) => skewed[i % 301] - (i % 3));
    const fitted = fit({ rows: 301, cols: 9, data: data.subarray(0, 2709) }, 'yeo-johnson');
    const [singleThreadBytes, twoThreadBytes] = [1, 2].map((threads) => {
      configure({ threads });
      return Buffer.from(fitted.transform({ rows: 300_000, cols: 9, data }).data.buffer);
    });
    expect(singleThreadBytes.equals(twoThreadBytes)).toBe(true);
  });
});

describe('bins', () => {
  test('each output is linear within its bin and constant outside it', () => {
    const fitted = fit(toColumn(0, 1, 2, 6, 10), { method: 'bins', bins: 2 });
    expect(fitted.outputColumns).toEqual(['x0:bin1', 'x0:bin2']);
    expect(transformValues(fitted, [-1, 1, 2, 8, 11]).flat()).toEqual([
      -0.5, -0.5, 0, -0.5, 0.5, -0.5, 0.5, 0.25, 0.5, 0.5,
    ]);
  });

  test('defaults to 12 bins, merges tied edges and retains constant columns', () => {
    const x = normals.map((z, i) => [z, columns['two values'][i], 7]);
    expect(fit(x, 'bins').steps[0].edges.map(({ length }) => length)).toEqual([13, 2, 1]);
    expect(fit(x, 'bins').outputWidth).toBe(14);
  });
});

test('`normalize` scales rows of any magnitude to unit norm and preserves a zero row', () => {
  const rows = [0, 5e-324, 1e-170, 1, 1e170, 4e307].map((scale) => [3 * scale, 0, -4 * scale]);
  const expected = rows.map(([firstValue]) => (firstValue ? [0.6, 0, -0.8] : [0, 0, 0]));
  expectClose(fit(rows.slice(0, 1), 'normalize').transform(rows), expected, 2e-16);
});

test.each([
  [300, 6],
  [6, 20],
])('uncentered `pca` of %i×%i matches the SVD, preserves dot products and maps 0 to 0', (rows, cols) => {
  const x = mapEntries(generateCorrelatedRows(rows, cols), (value, j) => (j ? value + j : 5));
  const fitted = fit(x, { method: 'pca', center: false });
  const z = fitted.transform(x);
  const singularValues = fitted.steps[0].explainedVariance.map((variance) => Math.sqrt(variance * (rows - 1)));
  expectClose([singularValues], [svd(x).values], 1e-11);
  expectClose(matmul(z, z, { transposeB: true }), matmul(x, x, { transposeB: true }), 1e-10);
  expectClose(fitted.transform([Array(cols).fill(0)]), [Array(6).fill(0)], 0);
});
