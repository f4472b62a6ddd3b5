// Imputation, missing indicators, and quantiles of the non-missing values.

import { expect, test } from 'vitest';
import { fit, toRows } from '../../src/index.ts';
import { matchError } from '../errors.ts';
import { generateCorrelatedRows, toColumn } from './inputs.ts';
import { expectClose } from './oracles.ts';

const MISSING = Number.NaN;
const mostlyMissing = toColumn(1e6, 3e6, 9e6, ...Array(6).fill(MISSING));

test.each(['mean', 'median'])('`robust` with missing: %s computes quartiles from the non-missing values', (missing) => {
  for (const steps of ['robust', ['standardize', 'robust'], ['center', 'min-max', 'robust']]) {
    expectClose(fit(mostlyMissing, steps, { missing }).transform(toColumn(9e6, 3e6)), toColumn(1.5, 0));
  }
});

test.each(['robust', 'quantile', 'bins'])('%s excludes imputed values from the fit', (method) => {
  const x = generateCorrelatedRows(90, 2).map(([a, b], i) => [i % 3 ? MISSING : a, b]);
  const step = { method, ...(method === 'quantile' && { quantiles: 7 }) };
  const singleColumnFits = [0, 1].map((j) => fit(toColumn(...x.map((row) => row[j]).filter(Number.isFinite)), step));
  const expected = singleColumnFits.flatMap((fitted) => [...fitted.transform([[0.3]]).data]);
  expect([...fit(x, step, { missing: 'mean' }).transform([[0.3, 0.3]]).data]).toEqual(expected);
});

test('`robust` scales by the mean absolute deviation if the interquartile range is 0', () => {
  const x = toColumn(...Array(8).fill(0), 2e6, 3e6);
  expect([...fit(x, 'robust').transform(toColumn(0, 3e6)).data]).toEqual([0, 6]);
});

test('`flagMissing` adds indicators only for the columns imputed in training', () => {
  // biome-ignore format: a matrix
  const x = [[1, 5, MISSING], [2, 6, 4], [MISSING, 7, 1], [90, 8, MISSING]];
  const fitted = fit(x, 'max-abs', { missing: 'median', flagMissing: true });
  expect([fitted.missing, fitted.flagMissing]).toEqual(['median', true]);
  expect(fitted.outputColumns).toEqual(['x0', 'x1', 'x2', 'x0:missing', 'x2:missing']);
  const z = fitted.transform([[MISSING, MISSING, 2], x[3]]);
  expect(toRows(z).flat()).toEqual([2 / 90, 6.5 / 8, 0.5, 1, 0, 1, 1, 2.5 / 4, 0, 1]);
  expectClose(fitted.inverseTransform(z), [[2, 6.5, 2], x[3].with(2, 2.5)]);
  expect(() => fitted.toAffine()).toThrow(matchError('BAD_OPTION', 'notAffine', { step: 'flagMissing' }));
});
