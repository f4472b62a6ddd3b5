import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { diagnose, Mlp } from '../../src/index.ts';
import { roundToStep } from '../../src/lab/fields.ts';
import { applyCloudTransform, computeTarget } from '../../src/lab/sections/cloud/geometry.ts';
import { computeScene } from '../../src/lab/sections/cloud/scene.ts';
import { defaultSettings, fields } from '../../src/lab/settings.ts';
import { computeMaxStepCount } from './convergence-bound.ts';

const createFieldArbitrary = (field) =>
  fc
    .integer({ min: 0, max: Math.round((field.max - field.min) / field.step) })
    .map((i) => roundToStep(field.min + i * field.step, field));
const shapeArbitrary = fc.record(
  Object.fromEntries(
    ['seed', 'length', 'width', 'tilt', 'offsetX', 'offsetY'].map((name) => [name, createFieldArbitrary(fields[name])]),
  ),
);

test.each(fields.stage.choices)(
  'computeScene converges within the step bound of its condition number for stage %s',
  async (stage) => {
    const checkShape = (shape) => {
      const { result, unitPoints, pose } = computeScene({ ...defaultSettings, ...shape, stage });
      const points = applyCloudTransform(unitPoints, pose).map(([x, y]) => (stage === 'keep-one' ? [x] : [x, y]));
      expect(result.conditionNumberWithBias / diagnose(points).conditionNumberWithBias).toBeCloseTo(1, 9);
      expect(result.steps).toBeLessThanOrEqual(computeMaxStepCount(result.conditionNumberWithBias));
      if (stage !== 'keep-one') expect(result.lossLeft).toBeLessThanOrEqual(1e-3);
    };
    await fc.assert(fc.property(shapeArbitrary, checkShape), { numRuns: 20, seed: 1 });
  },
);

test('computeScene returns the same descent path as a linear Mlp with a bias', () => {
  const { unitPoints, pose, path } = computeScene(defaultSettings);
  const [x, y] = [applyCloudTransform(unitPoints, pose), unitPoints.map(computeTarget)];
  const network = new Mlp({ layers: [2, 1], loss: 'mse' });
  const trainFromZero = (steps, learningRate) => {
    network.parameters.fill(0);
    network.train(x, y, { steps, learningRate });
    return [...network.parameters];
  };
  const rate = path[1][0] / trainFromZero(1, 1)[0];
  expect(trainFromZero(path.length - 1, rate)).toEqual(path.at(-1).map((value) => expect.closeTo(value, 9)));
  expect(path.some(([, , bias]) => Math.abs(bias) > 0.1)).toBe(true);
});
