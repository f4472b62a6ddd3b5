import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { matrix } from '../../src/index.ts';
import { computeBinaryCurves } from '../../src/metrics/binary-curves.ts';
import { computeLog } from '../../src/metrics/log-loss.ts';
import { computeClassificationMetrics, computeRegressionMetrics } from '../../src/metrics/prediction-metrics.ts';
import { estimateRocAuc } from '../../src/metrics/roc-auc.ts';
import { argmaxRows } from '../../src/utils/argmax.ts';
import { createInt32Range } from '../../src/utils/index-arrays.ts';
import { createArray, sampleNormal } from '../analysis/tables.ts';

const { classification, regression } = JSON.parse(readFileSync('test/fixtures/metrics.json', 'utf8'));

/** Replaces each number in `value` by a matcher with a tolerance of 5e-13. */
const toApproximate = (value: unknown) =>
  JSON.parse(JSON.stringify(value), (_, child) => (typeof child === 'number' ? expect.closeTo(child, 12) : child));

function estimateBinaryAuc(y: number[], scores: number[], groupIds = createInt32Range(0, y.length)) {
  return estimateRocAuc(Float64Array.from(y), matrix(scores.map((score) => [-score, score])), groupIds);
}

describe.each(classification)('metrics of $name', ({ yTrue: labels, probabilities: rows, expected, curves }) => {
  const [yTrue, probabilities] = [Float64Array.from(labels), matrix(rows)];

  test('equal those of scikit-learn', () => {
    const predictions = {
      yTrue,
      yPred: new Float64Array(argmaxRows(probabilities)),
      trueClassProbabilities: yTrue.map((k, i) => rows[i][k]),
    };
    const rocAuc = estimateRocAuc(yTrue, probabilities, createInt32Range(0, yTrue.length)).mean;
    expect(computeClassificationMetrics(predictions, Object.keys(rows[0]), rocAuc)).toMatchObject(
      toApproximate(expected),
    );
  });

  test.runIf(curves)('have the curves of scikit-learn', () => {
    const scores = Float64Array.from(rows, (row) => row[1]);
    expect(computeBinaryCurves(yTrue, scores)).toMatchObject(toApproximate(curves));
  });
});

test('computeRegressionMetrics equals scikit-learn', () => {
  const [yTrue, yPred] = [regression.yTrue, regression.yPred].map((values) => Float64Array.from(values));
  expect(computeRegressionMetrics(yTrue, yPred)).toEqual(toApproximate(regression.expected));
});

test('computeLog is within 2 ulps of Math.log', () => {
  for (const x of [1e-300, Number.EPSILON, 0.3, 1, 1 + 1e-9, 7e20])
    expect(Math.abs(computeLog(x) - Math.log(x))).toBeLessThanOrEqual(2 * Number.EPSILON * Math.abs(Math.log(x)));
});

test('computeBinaryCurves bounds its size and ends at a recall of 1', () => {
  const scores = Float64Array.from(sampleNormal(5000, 1));
  const { points, calibration } = computeBinaryCurves(
    scores.map((_, i) => i % 2),
    scores,
  );
  expect(points.length).toBeLessThanOrEqual(402);
  expect(points.at(-1)).toMatchObject({ recall: 1, falsePositiveRate: 1, precision: 0.5 });
  expect(calibration.map(({ rows }) => rows)).toEqual(createArray(10, () => 500));
});

describe('estimateRocAuc', () => {
  const y = createArray(100, (i) => Number(i % 10 === 0));

  test.each([
    [0, 0.5],
    [1.3, 0.821],
  ])('covers the true value in about 95%% of samples with a class separation of %f', (separation, trueAuc) => {
    const intervals = createArray(200, (seed) => {
      const scores = sampleNormal(100, seed).map((value, i) => value + separation * y[i]);
      return estimateBinaryAuc(y, scores).interval;
    });
    expect(intervals.filter(([low, high]) => low <= trueAuc && trueAuc <= high).length).toBeGreaterThan(184);
    expect(intervals.filter(([low]) => low > 0.5).length / 200).toBeCloseTo(separation ? 1 : 0, 0.6);
  });

  test('is not significant for one positive row, or for copies of it in one group', () => {
    const scores = createArray(100, (i) => -Math.floor(i / 10));
    const isFirstGroup = scores.map((score) => Number(score === 0));
    expect(estimateBinaryAuc(isFirstGroup, scores).interval[0]).toBeGreaterThan(0.8);
    expect(estimateBinaryAuc(isFirstGroup, scores, Int32Array.from(scores, Math.abs)).interval[0]).toBeLessThan(0.5);
    expect(estimateBinaryAuc(isFirstGroup.slice(9), scores.slice(9)).interval[0]).toBeLessThan(0.5);
  });

  test('returns null if only one class occurs', () => {
    expect(estimateBinaryAuc([1, 1], [0.2, 0.4])).toBeNull();
  });
});
