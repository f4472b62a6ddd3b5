import { describe, expect, test } from 'vitest';
import { fit, toRows } from '../../src/index.ts';
import { matchError } from '../errors.ts';
import { loadFeatures, mapEntries, readFixture } from './inputs.ts';
import { expectClose } from './oracles.ts';

const references = JSON.parse(readFixture('image-methods.json'));
const [digits, wine] = ['digits', 'wine'].map(loadFeatures);

describe('row-standardize', () => {
  const standardizeRows = (rows) => fit(rows, 'row-standardize').transform(rows);

  test.each([1, 1e-300, 1e300])("matches scikit-learn's scale(axis=1) on rows scaled by %d", (factor) => {
    const rows = mapEntries(wine.slice(0, 3), (value) => value * factor);
    expectClose(standardizeRows(rows), references.rowStandardized, 1e-14);
  });

  test('is exact under a large offset', () => {
    expect(toRows(standardizeRows([[1e15 + 1, 1e15 + 3, 1e15 + 1, 1e15 + 3]]))).toEqual([[-1, 1, -1, 1]]);
  });

  test.each([0, 0.1, -1.7e308, 5e-324])('maps a constant row of %d to zeros', (value) => {
    expect(toRows(standardizeRows([Array(7).fill(value)]))).toEqual([Array(7).fill(0)]);
  });
});

describe('the channels option', () => {
  const repeatPerPixel = (channelValues) => [digits[0].map((_, j) => channelValues[j % channelValues.length])];

  test("pools each channel's mean and standard deviation as NumPy does", () => {
    const [step] = fit(digits, { method: 'standardize', channels: 4 }).steps;
    expectClose([[...step.mean]], repeatPerPixel(references.channelMean), 1e-13);
    expectClose([[...step.scale]], repeatPerPixel(references.channelStd), 1e-13);
    expect(fit(digits, { method: 'center', channels: 4 }).steps[0].mean).toEqual(step.mean);
  });

  test('subtracts ddof from the count of all values in the channel', () => {
    const [step] = fit(digits, { method: 'standardize', channels: 1, ddof: 1 }).steps;
    expectClose([[...step.scale]], repeatPerPixel([references.globalStd]), 1e-13);
  });

  test('leaves a constant channel unscaled', () => {
    const rows = [1, 2, 4].map((value) => [value, 0.1, 2 * value, 0.1, 0, 0.1]);
    const fitted = fit(rows, { method: 'standardize', channels: 2 });
    expect(toRows(fitted.transform([[0, 0.1, 0, 1.1, 0, 0.1]]))[0].filter((_, j) => j % 2)).toEqual([0, 1, 0]);
  });

  test('rejects a channel count that does not divide the width', () => {
    expect(() => fit(digits, { method: 'center', channels: 3 })).toThrow(
      matchError('BAD_OPTION', 'channelsDoNotDivideWidth', { channels: 3, width: 64 }),
    );
  });
});

test("loadings match scikit-learn's components times their standard deviations", () => {
  const [, { loadings }] = fit(wine, ['standardize', { method: 'pca', components: 3 }]).steps;
  expectClose(loadings, references.loadings, 1e-12);
});
