import { expect, test } from 'vitest';
import { diagnose, fit } from '../../src/index.ts';
import { matchError } from '../errors.ts';
import { generateCorrelatedRows, generateNormalRows, loadFeatures } from './inputs.ts';
import { expectClose } from './oracles.ts';

test('`diagnose` reports constant columns and columns that depend on earlier ones', () => {
  const x = generateCorrelatedRows(60, 4).map(([a, b, c, d]) => [a + b, 5, a, b, c, 1e6 * c, d]);
  const { eigenvalues, effectiveConditionNumber, ...rest } = diagnose(x);
  expect(rest).toEqual({
    rank: 4,
    conditionNumber: Infinity,
    conditionNumberWithBias: Infinity,
    constantColumns: [1],
    dependentColumns: [3, 5],
  });
  expect([...eigenvalues.subarray(4)]).toEqual([0, 0, 0]);
  expect(effectiveConditionNumber / (eigenvalues[0] / eigenvalues[3])).toBeCloseTo(1, 14);
});

test('`diagnose` finds independent columns at the end of wide data', () => {
  const x = generateNormalRows(4, 3).map(([a, b, c]) => [...Array(20).fill(a), b, c, a + c]);
  const { rank, dependentColumns } = diagnose(x);
  expect([rank, x[0].map((_, j) => j).filter((j) => !dependentColumns.includes(j))]).toEqual([3, [0, 20, 21]]);
});

test('`diagnose` with `standardize` returns the eigenvalues of the standardized data', () => {
  const x = loadFeatures('wine');
  const standardizedDiagnosis = diagnose(fit(x, { method: 'standardize', ddof: 1 }).transform(x));
  expectClose([diagnose(x, { standardize: true }).eigenvalues], [standardizedDiagnosis.eigenvalues], 1e-13);
});

test('`diagnose` returns rank 0 and no NaN for zero-variance data', () => {
  expect(diagnose([[1, 2]])).toEqual({
    eigenvalues: new Float64Array(2),
    rank: 0,
    conditionNumber: Infinity,
    effectiveConditionNumber: Infinity,
    conditionNumberWithBias: Infinity,
    constantColumns: [0, 1],
    dependentColumns: [],
  });
  for (const empty of [[], [[]]]) expect(() => diagnose(empty)).toThrow(matchError('BAD_SHAPE', 'emptyFitInput'));
});
