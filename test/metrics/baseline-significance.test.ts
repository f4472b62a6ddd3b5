import { describe, expect, test } from 'vitest';
import { isAboveChance } from '../../src/metrics/baseline-significance.ts';
import { computeEffectiveClassSizes } from '../../src/metrics/recall-interval.ts';
import { createArray } from '../analysis/tables.ts';

/** The G statistic of a contingency table, from its textbook definition. */
function computeGStatistic(counts: number[][]) {
  const sum = (values: number[]) => values.reduce((total, value) => total + value);
  const grandTotal = sum(counts.flat());
  const terms = counts.flatMap((row) =>
    row.map(
      (observed, j) =>
        observed &&
        observed * Math.log((observed * grandTotal) / sum(row) / sum(counts.map((otherRow) => otherRow[j]))),
    ),
  );
  return 2 * sum(terms);
}

describe('isAboveChance', () => {
  test.each([
    [4, 150],
    [20, 20],
    [9, 31],
  ])('matches the G-test at 3.5 standard deviations for class sizes %i and %i', (m, n) => {
    for (let firstCorrect = 0; firstCorrect <= m; firstCorrect++) {
      for (let secondCorrect = 0; secondCorrect <= n; secondCorrect++) {
        const g = computeGStatistic([
          [firstCorrect, m - firstCorrect],
          [n - secondCorrect, secondCorrect],
        ]);
        const expected = firstCorrect / m + secondCorrect / n > 1 && g > 3.5 ** 2;
        expect(
          isAboveChance([firstCorrect / m, secondCorrect / n], [m, n]),
          `${firstCorrect} and ${secondCorrect} right`,
        ).toBe(expected);
      }
    }
  });

  test('ignores classes of size 0', () => {
    expect(isAboveChance([0.9, Number.NaN, 0.9], [50, 0, 50])).toBe(true);
  });
});

describe('computeEffectiveClassSizes', () => {
  test('counts a single-label group as one row and does not discount a mixed group', () => {
    const computeSizes = (getLabel: (i: number) => number, getGroup: (i: number) => number) =>
      computeEffectiveClassSizes(
        Float64Array.from(createArray(200, getLabel)),
        Int32Array.from(createArray(200, getGroup)),
        2,
      );
    const getParity = (i: number) => i % 2;
    expect(computeSizes(getParity, (i) => i)).toEqual([100, 100]);
    expect(computeSizes(getParity, (i) => i % 20)).toEqual([10, 10]);
    expect(computeSizes(getParity, (i) => Math.floor(i / 10))).toEqual([100, 100]);
  });
});
