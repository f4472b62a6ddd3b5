import { describe, expect, test } from 'vitest';
import { Evaluator } from '../../src/metrics/evaluator.ts';
import { computeMeanRecallInterval } from '../../src/metrics/recall-interval.ts';
import { Random } from '../../src/runtime/random.ts';

describe('computeMeanRecallInterval', () => {
  test("equals Wilson's interval for one class", () => {
    // SciPy's binomtest(81, 100).proportion_ci(method='wilson'). 101 rows have 100 degrees of freedom.
    expect(computeMeanRecallInterval([0.81], [101])).toEqual([
      expect.closeTo(0.722212, 5),
      expect.closeTo(0.874852, 5),
    ]);
  });
});

describe('Evaluator', () => {
  test.each([[[200, 1]], [[200, 2]], [[200, 3]], [[200, 5]], [[200, 12]], [[50, 50, 2, 1]], [Array(30).fill(2)]])(
    'covers the true balanced accuracy in at least 93 of 100 trials for class sizes %j',
    (classSizes) => {
      const TRIAL_COUNT = 400;
      const random = new Random(1);
      const yTrue = Float64Array.from(classSizes.flatMap((size, label) => Array(size).fill(label)));
      const evaluator = new Evaluator('balanced-accuracy', [{ yTrue, groupIds: Int32Array.from(yTrue.keys()) }]);
      for (const rareRecall of [0.1, 0.3, 0.5, 0.7, 0.9]) {
        const recalls = classSizes.map((size) => (size < 50 ? rareRecall : 0.95));
        const expected = recalls.reduce((total, recall) => total + recall) / classSizes.length;
        let coveredCount = 0;
        for (let trial = 0; trial < TRIAL_COUNT; trial++) {
          const yPred = yTrue.map((label) => (random.nextUniform() < recalls[label] ? label : -1));
          const [low, high] = evaluator.evaluatePredictions([yPred]).score.interval;
          coveredCount += Number(low <= expected && expected <= high);
        }
        expect(coveredCount / TRIAL_COUNT, `at a recall of ${rareRecall}`).toBeGreaterThanOrEqual(0.93);
      }
    },
  );

  test.each([10, 30, 200])(
    'covers the true R² in at least 9 of 10 trials on %i rows of a skewed target',
    (rowCount) => {
      const random = new Random(1);
      // yTrue = exp(s + e) and yPred = E[yTrue | s], for normal s and e with variances 0.5 and 0.0625.
      const expected = (Math.exp(0.5) - 1) / (Math.exp(0.5625) - 1);
      const groupIds = Int32Array.from({ length: rowCount }, (_, i) => i);
      let coveredCount = 0;
      for (let trial = 0; trial < 1000; trial++) {
        const signal = new Float64Array(rowCount).map(() => Math.exp(Math.SQRT1_2 * random.nextNormal()));
        const yTrue = signal.map((value) => value * Math.exp(random.nextNormal() / 4));
        const yPred = signal.map((value) => value * Math.exp(0.0625 / 2));
        const [low, high] = new Evaluator('r2', [{ yTrue, groupIds }]).evaluatePredictions([yPred]).score.interval;
        coveredCount += Number(low <= expected && expected <= high);
      }
      expect(coveredCount).toBeGreaterThanOrEqual(900);
    },
  );

  test.each([30, 100])('covers the true R² on %i rows when the largest targets are underpredicted', (rowCount) => {
    const random = new Random(1);
    const simulateScore = (count) => {
      const signal = new Float64Array(count).map(() => random.nextNormal());
      const yTrue = signal.map((value) => Math.exp(0.7 * value + random.nextNormal() / 4));
      const yPred = signal.map((value) => 0.9 * Math.exp(0.7 * Math.min(value, 2)));
      return new Evaluator('r2', [{ yTrue, groupIds: Int32Array.from(yTrue.keys()) }]).evaluatePredictions([yPred])
        .score;
    };
    const expected = simulateScore(100_000).mean;
    const intervals = Array.from({ length: 500 }, () => simulateScore(rowCount).interval);
    expect(intervals.filter(([low, high]) => low <= expected && expected <= high).length).toBeGreaterThanOrEqual(450);
    expect(intervals.filter(([low]) => low > 0).length).toBeGreaterThanOrEqual(450);
  });
});
