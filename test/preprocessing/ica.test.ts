import { describe, expect, test } from 'vitest';
import { covariance, fit, matmul, Preprocessor, toRows } from '../../src/index.ts';
import { generateNormalRows, mapEntries, readFixture } from './inputs.ts';
import { expectClose } from './oracles.ts';

const { icaSources } = JSON.parse(readFixture('image-methods.json'));
const sources = Array.from({ length: 2000 }, (_, t) => [
  (t % 37) - 18,
  t % 101 < 50 ? 9 : -9,
  ((t * t) % 89 < 3 ? 40 : 0) + (t % 3),
]);
const signals = toRows(
  matmul(sources, [
    [1, 2, -1, 3],
    [2, -1, 1, 1],
    [1, 1, 3, -2],
  ]),
);

describe('ica', () => {
  test.each([1, 2, 3])("matches scikit-learn's FastICA up to order and sign with seed %i", (seed) => {
    const z = toRows(fit(signals, { method: 'ica', seed, tolerance: 1e-12 }).transform(signals.slice(0, 40)));
    for (const expected of icaSources) {
      const errors = [0, 1, 2].flatMap((j) =>
        [1, -1].map((sign) => Math.max(...z.map((row, i) => Math.abs(sign * row[j] - expected[i])))),
      );
      expect(Math.min(...errors)).toBeLessThan(1e-5);
    }
  });

  test('gives the same order and signs for every seed', () => {
    const [first, second] = [1, 2].map((seed) => fit(signals, { method: 'ica', seed }).transform(signals));
    expectClose(first, second, 1e-2);
  });

  test('is bit-identical for the same seed', () => {
    expect(fit(signals, { method: 'ica', seed: 7 }).toJSON()).toEqual(
      fit(signals, { method: 'ica', seed: 7 }).toJSON(),
    );
  });

  test('`mixing` reconstructs the centered input from the components', () => {
    const fitted = fit(signals, 'ica');
    const [{ mean, mixing }] = fitted.steps;
    expectClose(
      matmul(fitted.transform(signals), mixing),
      mapEntries(signals, (value, j) => value - mean[j]),
      1e-10,
    );
    expect(fitted.outputColumns).toEqual(['ic1', 'ic2', 'ic3']);
  });

  test('reports and saves non-convergence, and still whitens', () => {
    const rows = generateNormalRows(200, 6);
    const fitted = Preprocessor.fromJSON(fit(rows, { method: 'ica', components: 2, maxIterations: 1 }).toJSON());
    expect(fitted.steps[0]).toMatchObject({ iterations: 1, converged: false });
    expectClose(
      covariance(fitted.transform(rows), { ddof: 0 }),
      [
        [1, 0],
        [0, 1],
      ],
      1e-12,
    );
    expect(fit(signals, 'ica').steps[0].converged).toBe(true);
  });
});
