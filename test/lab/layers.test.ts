import { describe, expect, test } from 'vitest';
import { glyphs } from '../../src/datasets/index.ts';
import { Localizer } from '../../src/i18n/localizer.ts';
import { diagnose, fit, Mlp } from '../../src/index.ts';
import { glyphImages as images } from '../../src/lab/compute/images.ts';
import { compareNormalizations, computeLayerSignals, trainAutoencoder } from '../../src/lab/sections/layers/jobs.ts';
import { describeComparisons, describeSignals, describeSnapshot } from '../../src/lab/sections/layers/text.ts';
import { defaultSettings, fields } from '../../src/lab/settings.ts';

const [english, chinese] = [new Localizer('en'), new Localizer('zh')];
const createRequest = (changes) => ({ images, settings: { ...defaultSettings, ...changes } });
const extractNumbers = (sentences) => new Set(sentences.join(' ').match(/\d[\d.,×⁻⁰¹²³⁴-⁹]*[\d⁰¹²³⁴-⁹]/g));

describe('describeSignals', () => {
  test.each([
    [{ init: 0.01 }, /signal vanishes.*gradient vanishes/],
    [{ init: 1 }, /gradient (grows|explodes).*saturated/],
    [{ activation: 'sigmoid' }, /signal vanishes.*gradient vanishes/],
    [{ activation: 'relu' }, /signal shrinks/],
    [{ activation: 'relu', init: 'he' }, /signal stays.*gradient stays/],
    [{ init: 0.01, normalization: 'batch' }, /signal stays.*gradient stays.*more ill-conditioned/],
    [{ init: 0 }, /the same output/],
  ])('describes the signal and gradient for %j', (changes, expectedPattern) => {
    expect(describeSignals(computeLayerSignals(createRequest(changes)), english).join(' ')).toMatch(expectedPattern);
  });

  test.each(fields.activation.choices)('is consistent with the layer statistics for %s', (activation) => {
    for (const init of [0, 0.01, 'xavier', 3]) {
      for (const normalization of fields.normalization.choices) {
        const signals = computeLayerSignals(createRequest({ activation, init, normalization, depth: 3 }));
        const sentences = describeSignals(signals, english);
        const text = sentences.join(' ');
        const [first, , last] = signals.layers;
        for (const { histogram } of signals.layers)
          expect(histogram.reduce((sum, fraction) => sum + fraction)).toBeCloseTo(1, 12);
        expect(text).not.toMatch(/NaN|undefined|–|∞/);
        expect(extractNumbers(describeSignals(signals, chinese))).toEqual(extractNumbers(sentences));
        expect(text.includes('the same output')).toBe(init === 0);
        if (init === 0) continue;
        const [forwardRatio, backwardRatio] = [
          last.activationStd / first.activationStd,
          first.gradientSpread / last.gradientSpread,
        ];
        const getExpectedVerb = (ratio) =>
          ['vanishes', 'shrinks', 'stays', 'grows', 'explodes'][
            [0.01, 0.2, 5, 100].filter((threshold) => ratio > threshold).length
          ];
        expect(text).toMatch(
          new RegExp(`signal ${getExpectedVerb(forwardRatio)}.*gradient ${getExpectedVerb(backwardRatio)}`),
        );
        const [, layer, fraction] = text.match(/In layer (\d), \D*(\d+)%/) ?? [];
        const inactiveFractions = signals.layers.map(({ saturatedShare, deadShare }) => saturatedShare + deadShare);
        if (layer)
          expect([inactiveFractions[layer - 1], Number(fraction)]).toEqual([
            Math.max(...inactiveFractions),
            Math.round(100 * Math.max(...inactiveFractions)),
          ]);
        else expect(Math.max(...inactiveFractions)).toBeLessThan(activation.endsWith('relu') ? 0.5 : 0.2);
        if (text.includes('ill-conditioned'))
          expect(last.inputEffectiveConditionNumber).toBeGreaterThan(first.inputEffectiveConditionNumber);
      }
    }
  });
});

describe('compareNormalizations', () => {
  const runComparison = (changes) =>
    compareNormalizations(createRequest({ seeds: 3, depth: 2, ...changes }), {
      reportProgress() {},
      signal: new AbortController().signal,
    });

  test('matches Mlp, and reports that standardizing improves accuracy with batch normalization', async () => {
    const comparisons = await runComparison({});
    const { train, test } = glyphs({ seed: 1 });
    const scaler = fit(train.x, 'standardize');
    const network = new Mlp({ layers: [64, 32, 32, 10], normalization: 'batch', seed: 1 });
    network.train(scaler.transform(train.x), train.y, { epochs: 20, batchSize: 50, learningRate: 0.1 });
    const { accuracy, baseline } = comparisons.find(
      ({ input, normalization }) => input === 'standardize' && normalization === 'batch',
    );
    expect(accuracy.runs[0]).toBeCloseTo(network.evaluate(scaler.transform(test.x), test.y).accuracy, 12);
    expect(describeComparisons(comparisons, 10, defaultSettings, english)[1]).toContain(
      `batch normalization, standardizing the input helps (+${((100 * accuracy.mean).toFixed(1) - (100 * baseline.mean).toFixed(1)).toFixed(1)}`,
    );
    expect(extractNumbers(describeComparisons(comparisons, 10, defaultSettings, chinese))).toEqual(
      extractNumbers(describeComparisons(comparisons, 10, defaultSettings, english)),
    );
  });

  test.each([
    [{ init: 0 }, /little better than guess/],
    [{ activation: 'linear', rate: 1e6 }, /training diverged/],
  ])('reports no improvement for %j', async (changes, expectedPattern) => {
    expect(describeComparisons(await runComparison({ ...changes, seeds: 2 }), 10, defaultSettings, english)[0]).toMatch(
      expectedPattern,
    );
  });
});

test.each([1, 3, 6])(
  'trainAutoencoder with code size %i converges to the PCA subspace and never exceeds its explained variance',
  (code) => {
    const autoencoder = trainAutoencoder({ images, seed: 1, code });
    const { eigenvalues } = diagnose(glyphs({ seed: 1 }).train.x);
    const sumValues = (values) => values.reduce((sum, value) => sum + value);
    expect(autoencoder.kept).toBeCloseTo(sumValues(eigenvalues.slice(0, code)) / sumValues(eigenvalues), 12);
    for (const snapshot of autoencoder.turns) {
      const maxAngle = Math.max(...snapshot.angles);
      expect(snapshot.kept).toBeLessThanOrEqual(autoencoder.kept + 1e-12);
      expect(describeSnapshot(autoencoder, snapshot, english)[0]).toContain(
        maxAngle <= 5 ? `within ${maxAngle}°` : `up to ${maxAngle}°`,
      );
      // The norm of a projected component is at least the cosine of the largest principal angle.
      expect(Math.hypot(...snapshot.projectedComponents.data.subarray(0, 64))).toBeGreaterThan(
        Math.cos((maxAngle * Math.PI) / 180) - 1e-3,
      );
    }
    expect(Math.min(...autoencoder.turns[0].angles)).toBeGreaterThan(45);
    expect(Math.max(...autoencoder.turns.at(-1).angles)).toBeLessThan(5);
    expect(autoencoder.turns.at(-1).kept).toBeCloseTo(autoencoder.kept, 3);
  },
);
