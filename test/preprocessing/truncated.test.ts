import { describe, expect, test } from 'vitest';
import { covariance, fit, fitBatches, Moments, matmul, Preprocessor } from '../../src/index.ts';
import { matchError } from '../errors.ts';
import { computeMaxAxisError, computeMaxRelativeError, createSample } from '../linalg/known-spectrum.ts';

const computeHarmonicDecay = (i) => 1 / (i + 1);
const mapEntries = (x, getEntry) => ({ ...x, data: x.data.map((value, k) => getEntry(value, k % x.cols)) });
const getRow = ({ cols, data }, i) => data.subarray(i * cols, (i + 1) * cols);
const sliceRows = ({ cols, data }, start, end) => ({
  rows: end - start,
  cols,
  data: data.subarray(start * cols, end * cols),
});

function expectKnownSpectrum(preprocessor, getEigenvalue, getAxis?) {
  const step = preprocessor.steps.at(-1);
  expect(step).not.toHaveProperty('rank');
  expect(computeMaxRelativeError(step.explainedVariance, getEigenvalue)).toBeLessThan(1e-11);
  if (getAxis) expect(computeMaxAxisError(step.components, getAxis)).toBeLessThan(1e-9);
}

const tall = createSample(1100, 1024, computeHarmonicDecay);
const wide = createSample(1024, 1200, computeHarmonicDecay);

describe.each([
  ['tall', tall],
  ['wide', wide],
])('a truncated fit of %s data', (_, { x, getAxis }) => {
  const step = { method: 'pca', components: 3 } as const;

  test('is exact, and keeps its bits when saved', () => {
    const preprocessor = fit(
      mapEntries(x, (value) => value + 10),
      step,
    );
    expectKnownSpectrum(preprocessor, computeHarmonicDecay, getAxis);
    const totalVariance = Array.from({ length: Math.min(x.rows - 1, x.cols) }, (_, i) =>
      computeHarmonicDecay(i),
    ).reduce((a, b) => a + b);
    expect(
      computeMaxRelativeError(
        preprocessor.steps[0].explainedVarianceRatio,
        (i) => computeHarmonicDecay(i) / totalVariance,
      ),
    ).toBeLessThan(1e-11);
    const loaded = Preprocessor.fromJSON(JSON.stringify(preprocessor));
    expect(loaded.steps).toEqual(preprocessor.steps);
    expect(loaded.transform(x)).toEqual(preprocessor.transform(x));
  });

  test('is exact from a stream, after a scaler', async () => {
    const shifted = mapEntries(x, (value) => value + 10);
    const readBatches = () => [sliceRows(shifted, 0, 300), sliceRows(shifted, 300, x.rows)];
    expectKnownSpectrum(await fitBatches(readBatches, ['center', step]), computeHarmonicDecay, getAxis);
  });

  test('without centering finds the mean as an axis', () => {
    const mean = getAxis(0);
    const preprocessor = fit(
      mapEntries(x, (value, j) => value + 2 * mean[j]),
      { ...step, center: false },
    );
    expectKnownSpectrum(preprocessor, (i) => (i ? computeHarmonicDecay(i) : 1 + (4 * x.rows) / (x.rows - 1)), getAxis);
  });
});

describe('a truncated fit', () => {
  test('is exact from Moments', () => {
    expectKnownSpectrum(
      fit(new Moments().add(tall.x), { method: 'pca', components: 40 }),
      computeHarmonicDecay,
      tall.getAxis,
    );
  });

  test('whitens mixed units with pca-cor as it does after standardize, and ignores constant columns', () => {
    const x = mapEntries(tall.x, (value, j) => (j === 7 ? 3 : value * 10 ** ((j % 17) - 8)));
    // A factor that all columns share separates the leading eigenvalues of the correlation matrix.
    for (let k = 0; k < x.data.length; k++) {
      const [i, j] = [Math.floor(k / x.cols), k % x.cols];
      if (j !== 7) x.data[k] += (Math.sin(i * (1 + (j % 3))) * 10 ** ((j % 17) - 8)) / (5 + 3 * (j % 3));
    }
    const preprocessor = fit(x, { method: 'pca-cor', components: 3 });
    const output = preprocessor.transform(x);
    expect(computeMaxAxisError(covariance(output), (i) => [0, 1, 2].map((j) => +(i === j)))).toBeLessThan(1e-11);
    expect(getRow(preprocessor.steps[0].components, 0)[7]).toBe(0);
    const expected = fit(x, ['standardize', { method: 'pca-whiten', components: 3 }]).transform(x);
    expect(computeMaxAxisError(output, (i) => getRow(expected, i))).toBeLessThan(1e-9);
  });

  test('signs an axis by the first of two columns that are negatives of each other', () => {
    for (const sign of [1, -1]) {
      const x = mapEntries(tall.x, (value, j) => (j === 0 ? sign * value : value));
      for (let i = 0; i < x.rows; i++) x.data[i * x.cols + 900] = -x.data[i * x.cols];
      const axis = getRow(fit(x, { method: 'pca', components: 1 }).steps[0].components, 0);
      expect([axis[0] > 0.5, axis[900] < -0.5]).toEqual([true, true]);
    }
  });

  test.each([
    ['mixed units', 3, (i) => (i < 4 ? 1e-3 ** i : 0), true],
    ['repeated eigenvalues', 8, (i) => (i < 6 ? 2 : i < 10 ? computeHarmonicDecay(i) : 0), false],
    ['a flat spectrum', 2, (i) => 1 - (i / 1024) ** 2, false],
  ])('falls back to Jacobi for %s, and still has no rank', (_, components, getEigenvalue, hasSeparatedAxes) => {
    const { x, getAxis } = createSample(1025, 1024, getEigenvalue);
    expectKnownSpectrum(fit(x, { method: 'pca', components }), getEigenvalue, hasSeparatedAxes ? getAxis : undefined);
  });

  test('throws RANK_TOO_LOW', () => {
    const { x } = createSample(1024, 1024, (i) => +(i < 2));
    const expected = matchError('RANK_TOO_LOW', 'tooManyComponents', { rank: 2 });
    expect(() => fit(x, { method: 'pca', components: 3 })).toThrow(expected);
  });

  test('accepts float32 data beyond 5,120 rows and columns, where it has no fallback', () => {
    const n = 5900;
    // Two orthogonal ±1 patterns, in both the rows and the columns.
    const getPattern = (axis, index) => ((index >> axis) & 1 ? -1 : 1);
    const data = new Float32Array(n * n);
    for (let i = 0; i < n; i++) {
      if (i >= 4) data.copyWithin(i * n, (i % 4) * n, ((i % 4) + 1) * n);
      else
        for (let j = 0; j < n; j++)
          data[i * n + j] = 3 * getPattern(0, i) * getPattern(0, j) + getPattern(1, i) * getPattern(1, j);
    }
    const x = { rows: n, cols: n, data };
    const preprocessor = fit(x, { method: 'pca', components: 2, ddof: 0 });
    const getAxis = (axis) => Array.from({ length: n }, (_, j) => getPattern(axis, j) / Math.sqrt(n));
    expectKnownSpectrum(preprocessor, (i) => [9 * n, n][i], getAxis);
    expect(() => fit(x, { method: 'pca', components: 3 })).toThrow(matchError('NO_CONVERGENCE', 'krylovNotCertified'));
    expect(() => fit(x, 'pca')).toThrow(matchError('TOO_LARGE'));
  });
});

test('the leading scores are accurate if the omitted directions are ill-conditioned', () => {
  const { x, getAxis } = createSample(200, 120, (i) => (1 + i) ** -10);
  const axes = Array.from({ length: 6 }, (_, i) => getAxis(i));
  const expected = matmul(x, axes, { transposeB: true });
  const actual = fit(x, { method: 'pca', components: 6 }).transform(x);
  expect(computeMaxAxisError(actual, (i) => getRow(expected, i))).toBeLessThan(1e-12);
});
