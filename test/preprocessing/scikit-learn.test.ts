import { describe, expect, test } from 'vitest';
import { describeSteps, fit } from '../../src/index.ts';
import { loadFeatures, mapEntries, readFixture } from './inputs.ts';
import { expectClose } from './oracles.ts';

const { sets } = JSON.parse(readFixture('scikit-learn.json'));

describe.each(Object.keys(sets))('`fit` matches scikit-learn on %s', (name) => {
  const reference = sets[name];
  const x = loadFeatures(name);
  const [row, ...train] = x;

  test.each(reference.cases.map(({ steps, z }) => [describeSteps(steps), steps, z]))('%s', (_, steps, z) => {
    expectClose(fit(train, steps).transform([row]), [z], 1e-9);
  });

  test.each(reference.curves.map((testCase) => [describeSteps(testCase.steps), testCase]))(
    '%s',
    (_, { steps, z, tolerance }) => {
      expectClose(fit(x.slice(4), steps).transform(x.slice(0, 4)), z, tolerance);
    },
  );

  test('mean imputation', () => {
    const [rowWithMissing, ...rowsWithMissing] = mapEntries(x, (value, j, i) =>
      (i * row.length + j) % 7 ? value : Number.NaN,
    );
    expectClose(
      fit(rowsWithMissing, 'standardize', { missing: 'mean' }).transform([rowWithMissing]),
      [reference.imputed],
      1e-9,
    );
  });

  test.each(['explainedVariance', 'explainedVarianceRatio'])('%s', (field) => {
    const ratios = fit(train, 'pca').steps[0][field].map((value, i) => value / reference[field][i]);
    expect(ratios.length).toBe(name === 'digits' ? 61 : row.length);
    expectClose([ratios], [ratios.map(() => 1)], 1e-9);
  });

  test('Ledoit–Wolf shrinkage', () => {
    expect(fit(train, { method: 'zca', shrinkage: 'auto' }).steps[0].shrinkage).toBeCloseTo(reference.ledoitWolf, 12);
  });
});
