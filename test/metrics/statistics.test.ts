import { describe, expect, test } from 'vitest';
import { computeRecalls, scorePredictions } from '../../src/metrics/scores.ts';
import { estimateScore, getTCriticalValue, pairedDifference, sum } from '../../src/metrics/statistics.ts';
import { matchError } from '../errors.ts';
import reference from '../fixtures/scores.json';

const { classes, regression, seeds } = reference;
const toTypedArrays = ({ truth, predicted }) => [Float64Array.from(truth), Float64Array.from(predicted)] as const;
const createSeedComponents = (seedScores) => ({ seedScores, influences: [], runs: seedScores.length });
const expectAllCloseTo = (values) => values.map((value) => expect.closeTo(value, 8));

describe('getTCriticalValue', () => {
  test.each(reference.t)('matches SciPy at %i degrees of freedom', (degreesOfFreedom, expected) => {
    expect(Math.abs(getTCriticalValue(degreesOfFreedom) / expected - 1)).toBeLessThan(1e-5);
  });
});

describe('estimateScore and pairedDifference', () => {
  test('matches SciPy for single and paired intervals over seeds', () => {
    const [first, second] = [createSeedComponents(seeds.first), createSeedComponents(seeds.second)];
    expect(estimateScore(first, seeds.first, true)).toMatchObject({
      sd: expect.closeTo(seeds.sd, 12),
      interval: expectAllCloseTo(seeds.interval),
    });
    expect(pairedDifference({ evidence: first }, { evidence: second }).interval).toEqual(
      expectAllCloseTo(seeds.paired),
    );
    expect(() => pairedDifference({ evidence: first }, { evidence: createSeedComponents([1]) })).toThrow(
      matchError('BAD_SHAPE', 'unpairedCells'),
    );
  });
});

describe('scorePredictions', () => {
  test.each(['accuracy', 'balanced-accuracy'] as const)('matches scikit-learn for %s', (metric) => {
    const { score, influences } = scorePredictions(metric, ...toTypedArrays(classes), 1);
    expect(score).toBeCloseTo(classes[metric], 14);
    expect(sum(influences)).toBeCloseTo(0, 14);
  });

  test('matches scikit-learn recalls and returns NaN for an empty class', () => {
    expect(computeRecalls(...toTypedArrays(classes)).recalls).toEqual(classes.recalls.toSpliced(3, 0, Number.NaN));
  });

  test.each([1, 1e-170, 1e170])('matches scikit-learn for R² at scale %d', (scale) => {
    const [yTrue, yPred] = toTypedArrays(regression).map((values) => values.map((value) => value * scale));
    expect(scorePredictions('r2', yTrue, yPred, 3).score).toBeCloseTo(regression.r2, 12);
  });

  test.each([
    ['accuracy', classes, 1],
    ['balanced-accuracy', classes, 1],
    ['r2', regression, 3],
  ] as const)('returns influences on %s that match the effect of duplicating a row', (metric, data, outputCount) => {
    const COPY_COUNT = 400;
    const { score, influences } = scorePredictions(metric, ...toTypedArrays(data), outputCount);
    for (const row of [0, 7, 19]) {
      const [yTrue, yPred] = [data.truth, data.predicted].map((values) =>
        Float64Array.from([
          ...Array(COPY_COUNT).fill(values).flat(),
          ...values.slice(row * outputCount, (row + 1) * outputCount),
        ]),
      );
      expect(
        (COPY_COUNT * (scorePredictions(metric, yTrue, yPred, outputCount).score - score)) / influences[row],
      ).toBeCloseTo(1, 2);
    }
  });
});

describe('estimateScore', () => {
  test('retains the row variance if independent seeds have equal scores', () => {
    const influences = Array.from({ length: 100 }, (_, i) => (i % 2 ? 0.5 : -0.5) / 100 / Math.SQRT2);
    const { interval } = estimateScore(
      { seedScores: [0.5, 0.5], influences, freshRows: true, runs: 2 },
      [0.5, 0.5],
      true,
    );
    // Wilson's interval for 100 successes in 200 trials.
    expect(interval).toEqual([expect.closeTo(0.4314, 3), expect.closeTo(0.5686, 3)]);
  });

  test('returns a nonzero-width interval for a perfect score on 50 rows', () => {
    const { interval } = estimateScore({ seedScores: [1, 1], influences: Array(50).fill(0), runs: 2 }, [1, 1], true);
    expect(interval).toEqual([expect.closeTo(0.925, 2), 1]);
  });
});
