import { describe, expect, test } from 'vitest';
import { fit, toRows } from '../../src/index.ts';
import { matchError } from '../errors.ts';
import { generateMixedScaleRows, loadFeatures, readFixture } from './inputs.ts';
import { expectClose } from './oracles.ts';

const { outlierScores } = JSON.parse(readFixture('image-methods.json'));
const digits = loadFeatures('digits');
const [trainRows, testRows] = [digits.slice(5), digits.slice(0, 5)];
const toScoreRows = ({ mahalanobis, reconstructionError }) => [[...mahalanobis], [...reconstructionError]];
const computeRowNorms = (z) => toRows(z).map((row) => Math.hypot(...row));

describe('Preprocessor.scoreOutliers', () => {
  test.each([
    [{ method: 'pca', components: 10 }],
    [{ method: 'pca-whiten', components: 10, unitRms: true }],
    [{ method: 'zca', components: 10 }],
    [['center', { method: 'pca', components: 10 }, 'normalize']],
  ])('matches scikit-learn for %j', (steps) => {
    expectClose(toScoreRows(fit(trainRows, steps).scoreOutliers(testRows)), toScoreRows(outlierScores), 1e-9);
  });

  test.each(['pca-whiten', 'zca', 'zca-cor', 'cholesky'])(
    '%s reports a change in a constant pixel as reconstruction error',
    (method) => {
      const { mahalanobis, reconstructionError } = fit(trainRows, method).scoreOutliers([
        testRows[0],
        testRows[0].with(0, 1e6),
      ]);
      expect(mahalanobis[1]).toBeCloseTo(mahalanobis[0], 9);
      expect(reconstructionError[0]).toBeLessThan(1e-18);
      expect(reconstructionError[1] / 1e12).toBeCloseTo(1, 12);
    },
  );

  test.each([{ method: 'zca' }, { method: 'cholesky' }, { method: 'zca-cor', shrinkage: 0.2 }])(
    'the distance equals the whitened norm for %j on mixed units',
    (step) => {
      const rows = generateMixedScaleRows(100, 10).map((row) => [...row, row[0] + 1e-12 * row[0] ** 2]);
      const fitted = fit(rows, step);
      expectClose([[...fitted.scoreOutliers(rows).mahalanobis]], [computeRowNorms(fitted.transform(rows))], 1e-10);
    },
  );

  test('scores only the columns that the step selects', () => {
    const columns = [20, 3, 43];
    const selectColumns = (rows) => rows.map((row) => columns.map((j) => row[j]));
    const scores = fit(trainRows, { method: 'pca', components: 2, columns }).scoreOutliers(testRows);
    const expected = fit(selectColumns(trainRows), { method: 'pca', components: 2 }).scoreOutliers(
      selectColumns(testRows),
    );
    expectClose(toScoreRows(scores), toScoreRows(expected), 1e-11);
  });

  test('gives the squared distance from the mean when the training rows are constant', () => {
    expect(
      toScoreRows(
        fit(
          [
            [1, 2],
            [1, 2],
          ],
          'zca',
        ).scoreOutliers([[4, 6]]),
      ),
    ).toEqual([[0], [25]]);
  });

  test('rejects a fit without a PCA or whitening step', () => {
    expect(() => fit(trainRows, 'standardize').scoreOutliers(testRows)).toThrow(
      matchError('BAD_OPTION', 'outlierScoresNeedBasis'),
    );
  });

  test('rejects a non-finite entry', () => {
    expect(() => fit(trainRows, 'pca').scoreOutliers([testRows[0].with(9, Number.NaN)])).toThrow(
      matchError('NON_FINITE'),
    );
  });
});
