import { describe, expect, test } from 'vitest';
import { blobs, circles, moons, spirals, xor } from '../../src/datasets/index.ts';
import { Mlp, toRows } from '../../src/index.ts';
import { matchError } from '../errors.ts';

describe.each([blobs, circles, xor, moons, spirals].map((createDataset) => [createDataset.name, createDataset]))(
  '%s',
  (name, createDataset) => {
    test('is deterministic per seed and has cyclic labels', () => {
      const { train, test } = createDataset();
      expect([train.x.rows, train.x.cols, test.x.rows]).toEqual([200, 2, 200]);
      expect(train.y.every((label, i) => label === i % 2)).toBe(true);
      expect(createDataset({ seed: 1, test: 0 }).train).toEqual(train);
      expect(createDataset({ seed: 2 }).train.x).not.toEqual(train.x);
      expect(test.x).not.toEqual(train.x);
    });

    test('adds noise with the requested standard deviation to the same points', () => {
      const [noiselessData, noisyData] = [0, 0.3].map((noise) => createDataset({ noise, train: 2000 }).train.x.data);
      expect(Math.hypot(...noisyData.map((value, i) => value - noiselessData[i])) / Math.sqrt(4000)).toBeCloseTo(
        0.3,
        1.5,
      );
    });

    test('is separable by a small MLP, and linearly separable only for blobs', () => {
      const { train, test } = createDataset({ train: 400 });
      const [linearAccuracy, mlpAccuracy] = [
        [2, 2],
        [2, 16, 16, 2],
      ].map((layers) => {
        const model = new Mlp({ layers });
        model.train(train.x, train.y, { steps: 500, learningRate: 0.02, optimizer: 'adam' });
        return model.evaluate(test.x, test.y).accuracy;
      });
      expect(mlpAccuracy).toBeGreaterThan(0.95);
      expect(linearAccuracy > 0.95).toBe(name === 'blobs');
    });
  },
);

test.each([
  [circles, { classes: 3 }, (x, y, label) => Math.hypot(x, y) - [0.9, 0.6, 0.3][label]],
  [moons, {}, (x, y, label) => (label ? Math.hypot(x - 0.3, y - 0.15) : Math.hypot(x + 0.3, y + 0.15)) - 0.6],
  [xor, {}, (x, y, label) => Number(x * y < 0) - label],
  [
    spirals,
    { classes: 3 },
    (x, y, label) => Math.sin((Math.atan2(y, x) - 2 * Math.PI * ((Math.hypot(x, y) - 0.05) / 0.6 + label / 3)) / 2),
  ],
])('noise-free points of dataset %# satisfy its curve equation', (createDataset, options, computeResidual) => {
  const { x, y } = createDataset({ ...options, noise: 0 }).train;
  for (const [i, point] of toRows(x).entries()) expect(computeResidual(...point, y[i])).toBeCloseTo(0, 13);
});

test('moons and blobs reject invalid options', () => {
  expect(() => moons({ classes: 3 })).toThrow(
    matchError('BAD_OPTION', 'unknownOption', { caller: 'moons', option: 'classes' }),
  );
  expect(() => blobs({ noise: -1 })).toThrow(matchError('BAD_OPTION', 'invalidOption', { option: 'noise' }));
});
