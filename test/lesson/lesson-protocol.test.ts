/** Runs the full-size lesson with one seed. bench/lesson.ts runs the same comparison with twelve. */
import { expect, test } from 'vitest';
import { glyphs } from '../../src/datasets/index.ts';
import { fit, Mlp } from '../../src/index.ts';
import { describeLesson, roundNames, runLesson } from '../../src/lesson/index.ts';
import { compareAccuracies, compareWithReference } from './reference.ts';

const result = await runLesson({ rounds: roundNames, seeds: 1 });

test("all sixteen accuracies agree with NumPy's", () => {
  const agreements = compareAccuracies(result);
  expect(agreements).toHaveLength(16);
  expect(agreements.filter(({ agrees }) => !agrees)).toEqual([]);
  expect(compareWithReference('ZCA as raw', result.accuracy.inputs[4].accuracy, 1, [0.915, 0.008]).agrees).toBe(false);
});

test('fit and Mlp reproduce a lesson accuracy bit for bit', () => {
  const { train, test } = glyphs({ seed: 1 });
  const zca = fit(train.x, { method: 'zca', epsilon: 1e-6, ddof: 0, unitRms: true }, { reproducible: true });
  const net = new Mlp({ layers: [64, 32, 16, 10], init: 0.1, seed: 1, reproducible: true });
  net.train(zca.transform(train.x), train.y, { steps: 800, learningRate: 0.5 });
  expect(result.sweep.rates[2].accuracy.mean).toBe(net.evaluate(zca.transform(test.x), test.y).accuracy);
});

test('centering preserves the condition number, standardizing lowers it, and whitening reduces it to 1', () => {
  const [raw, centered, standardized, pca, zca] = result.conditioning.inputs.map((input) => input.conditionNumber);
  expect(raw).toBeGreaterThan(224);
  expect(centered).toBeCloseTo(raw, 8);
  expect(Math.abs(standardized - 224)).toBeLessThan(4 * 16);
  expect([pca, zca]).toEqual([expect.closeTo(1, 3), expect.closeTo(1, 3)]);
});

test('centering lowers conditionNumberWithBias', () => {
  const [raw, centered] = result.conditioning.inputs;
  expect(raw.conditionNumberWithBias).toBeGreaterThan(2 * centered.conditionNumberWithBias);
  expect(describeLesson(result).sections[0].findings.join()).toContain('With the bias counted, centring lowers');
});

test('with one seed, a small difference is unclear and a large one is significant', () => {
  const [pca, zca] = result.accuracy.inputs.slice(3);
  expect([Math.abs(pca.difference) > 0.02, pca.verdict, zca.verdict]).toEqual([true, 'unclear', 'lower']);
  expect(describeLesson(result).sections[2].findings[0]).toMatch(/^One seed cannot tell .*PCA/);
});

test('after ZCA the covariance is 400/399 of the identity', () => {
  const { raw, zca } = result.identity;
  expect(zca.diagonal).toEqual([expect.closeTo(400 / 399, 3), expect.closeTo(400 / 399, 3)]);
  expect(zca.offDiagonal).toBeLessThan(1e-4);
  expect(raw.offDiagonal).toBeCloseTo(0.19, 1);
});

test('skew saturates the network on raw input, and standardizing cancels it exactly', () => {
  expect(result.skew.inputs.slice(0, 2).map(({ verdict }) => verdict)).toEqual(['lower', 'same']);
  expect(result.skew.saturated.after - result.skew.saturated.before).toBeGreaterThan(0.5);
});

test('each pitfall lowers accuracy', () => {
  const { leakTrap, spectrumTrap, deadPixelTrap } = result;
  expect(deadPixelTrap).toMatchObject({ deadPixels: 8, largestInput: 1e8, tanh: { verdict: 'lower' } });
  expect(deadPixelTrap.relu.accuracy.mean).toBeCloseTo(0.1, 1);
  expect(Math.max(leakTrap.pca.difference, spectrumTrap.smallest.difference)).toBeLessThan(-0.3);
});

test('claims that one seed can decide have the same rulings as with many seeds', () => {
  const rulings = describeLesson(result).sections.flatMap(({ ruling }) => ruling ?? []);
  expect(rulings).toEqual([
    ...['contradicted', 'undecided', 'undecided', 'undecided', 'undecided'],
    ...['supported', 'contradicted', 'contradicted', 'contradicted', 'contradicted'],
  ]);
  expect(result.claims.whiteningShrinks.rms).toMatchObject({
    centered: expect.closeTo(0.42, 2),
    zca: expect.closeTo(1, 12),
  });
});
