import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Mlp, toRows } from '../../src/index.ts';
import { expectClose } from '../preprocessing/oracles.ts';
import { createClassificationData, createNormalMatrix, serializeState } from './test-data.ts';

const activations = {
  tanh: Math.tanh,
  relu: (z) => Math.max(z, 0),
  'leaky-relu': (z) => Math.max(z, z / 100),
  sigmoid: (z) => 1 / (1 + Math.exp(-z)),
  linear: (z) => z,
};

const computeMean = (values) => values.reduce((sum, value) => sum + value) / values.length;

/** Computes every layer's outputs for `row` from the definitions and the documented parameter layout. */
function computeReferenceOutputs({ layers, parameters, activation, normalization, operations }, row) {
  const layerOutputs = [row];
  const batchNorms = operations.filter(({ kind }) => kind === 'batch-norm');
  let offset = 0;
  for (const [index, width] of layers.slice(1).entries()) {
    const layerInput = layerOutputs.at(-1);
    const biasOffset = offset + layerInput.length * width;
    let sums = Array.from({ length: width }, (_, j) =>
      layerInput.reduce(
        (sum, value, i) => sum + value * parameters[offset + i * width + j],
        parameters[biasOffset + j],
      ),
    );
    offset = biasOffset + width;
    if (index < activation.length && normalization !== 'none') {
      const rowStatistics = {
        mean: computeMean(sums),
        variance: computeMean(sums.map((sum) => (sum - computeMean(sums)) ** 2)),
      };
      sums = sums.map((sum, j) => {
        const [mean, variance] = ['mean', 'variance'].map(
          (name) => batchNorms[index]?.[name][j] ?? rowStatistics[name],
        );
        return (parameters[offset + j] * (sum - mean)) / Math.sqrt(variance + 1e-5) + parameters[offset + width + j];
      });
      offset += 2 * width;
    }
    layerOutputs.push(sums.map(activations[activation[index] ?? 'linear']));
  }
  return layerOutputs;
}

const networkArbitrary = fc
  .record({
    inputs: fc.integer({ min: 1, max: 7 }),
    hidden: fc.array(fc.tuple(fc.integer({ min: 1, max: 7 }), fc.constantFrom(...Object.keys(activations))), {
      maxLength: 3,
    }),
    outputs: fc.integer({ min: 2, max: 5 }),
    rows: fc.integer({ min: 2, max: 140 }),
    normalization: fc.constantFrom('none', 'batch', 'layer'),
    dropout: fc.constantFrom(0, 0.3),
    loss: fc.constantFrom('cross-entropy', 'mse'),
    seed: fc.nat(),
  })
  .map(({ inputs, hidden, outputs, rows, seed, ...options }) => {
    const layers = [inputs, ...hidden.map(([width]) => width), outputs];
    const net = new Mlp({ ...options, layers, activation: hidden.map(([, activation]) => activation) });
    net.parameters.set(createNormalMatrix(1, net.parameters.length, seed).data.map((value) => value / 2));
    const examples = createClassificationData(rows, inputs, outputs, seed + 1);
    const y = net.loss === 'mse' ? createNormalMatrix(rows, outputs, seed + 2) : examples.y;
    // With learningRate 0, only the running statistics are updated.
    net.train(examples.x, y, { steps: 3, learningRate: 0 });
    return { net, x: examples.x, y };
  });

test('layer outputs and the loss match a reference implementation', async () => {
  await fc.assert(
    fc.property(networkArbitrary, ({ net, x, y }) => {
      const expected = toRows(x).map((row) => computeReferenceOutputs(net, row));
      for (const [index, layer] of [...net.activations(x), net.forward(x)].entries()) {
        expectClose(
          layer,
          expected.map((layerOutputs) => layerOutputs[index + 1]),
          1e-11,
        );
      }
      const rowLosses = expected.map((layerOutputs, i) => {
        const outputs = layerOutputs.at(-1);
        return net.loss === 'mse'
          ? outputs.reduce((sum, z, j) => sum + (z - y.data[i * y.cols + j]) ** 2 / y.cols, 0)
          : Math.log(outputs.reduce((sum, z) => sum + Math.exp(z), 0)) - outputs[y[i]];
      });
      const loss = rowLosses.reduce((sum, rowLoss) => sum + rowLoss) / x.rows;
      expect(net.evaluate(x, y).loss).toBeCloseTo(loss, 11);
      if (net.normalization !== 'batch') expect(net.backward(x, y).loss).toBeCloseTo(loss, 11);
    }),
  );
});

function computeFiniteDifference(net, computeLoss, index) {
  const step = 1e-7;
  const value = net.parameters[index];
  const [upperLoss, lowerLoss] = [step, -step].map((shift) => {
    net.parameters[index] = value + shift;
    return computeLoss(net);
  });
  net.parameters[index] = value;
  return (upperLoss - lowerLoss) / (2 * step);
}

/** Returns the loss and gradient of the next training step of `net`, including dropout, without modifying `net`. */
function simulateNextStep(net, x, y) {
  const copy = Mlp.fromJSON(net.toJSON());
  const [loss] = copy.train(x, y, { steps: 1, learningRate: 1 }).losses;
  return { loss, gradient: net.parameters.map((value, index) => value - copy.parameters[index]) };
}

test.each([
  ['backward', (net, x, y) => net.backward(x, y), 100],
  ['a training step', simulateNextStep, 40],
])('the gradient of %s agrees with finite differences', async (_, differentiate, numRuns) => {
  await fc.assert(
    fc.property(networkArbitrary, ({ net, x, y }) => {
      const { gradient } = differentiate(net, x, y);
      const computeLoss = (network) => differentiate(network, x, y).loss;
      const scale = Math.max(1, ...gradient.map(Math.abs));
      expectClose(
        [gradient],
        [gradient.map((_, index) => computeFiniteDifference(net, computeLoss, index))],
        1e-6 * scale,
      );
    }),
    { numRuns, seed: 1 },
  );
});

test('backward equals a training step without dropout, and does not modify the network', async () => {
  await fc.assert(
    fc.property(networkArbitrary, ({ net, x, y }) => {
      const initialState = serializeState(net);
      const { loss, gradient } = net.backward(x, y);
      expect(serializeState(net)).toBe(initialState);
      const netWithoutDropout = new Mlp({
        layers: net.layers,
        activation: net.activation,
        normalization: net.normalization,
        loss: net.loss,
      });
      netWithoutDropout.parameters.set(net.parameters);
      const step = simulateNextStep(netWithoutDropout, x, y);
      expect(step.loss).toBe(loss);
      expectClose([step.gradient], [gradient], 1e-12);
    }),
  );
});

describe.each([{}, { normalization: 'batch' }, { normalization: 'layer', dropout: 0.5 }])(
  'Mlp.train with %j',
  (options) => {
    test.each([
      ['several blocks in a shard', [5, 7, 3], 1100],
      ['several chunks', [5, 501, 3], 1200],
      ['a network too large for small blocks', [301, 71, 3], 700],
    ])('gradients agree with finite differences across %s', (_, layers, rows) => {
      const net = new Mlp({ layers, ...options });
      const { x, y } = createClassificationData(rows, layers[0], 3);
      const { gradient } = simulateNextStep(net, x, y);
      for (let index = gradient.length - 1; index >= 0; index -= Math.ceil(gradient.length / 8)) {
        expect(gradient[index]).toBeCloseTo(
          computeFiniteDifference(net, (network) => simulateNextStep(network, x, y).loss, index),
          7,
        );
      }
    });
  },
);

describe('Mlp dropout', () => {
  /** Every hidden unit is 1, and the output is the mean of the last hidden layer. */
  function createAveragingNetwork(hidden, dropout) {
    const net = new Mlp({ layers: [1, ...hidden, 1], activation: 'linear', loss: 'mse', init: 0, dropout });
    const dense = net.operations.filter(({ kind }) => kind === 'dense');
    for (const { weights, inputs } of dense) weights.fill(1 / inputs);
    return net;
  }
  const collectLosses = (net, rows, steps) =>
    net.train(Array(rows).fill([1]), Array(rows).fill(1), { steps, learningRate: 0 }).losses;

  test.each([0.1, 0.5])('at rate %f drops units independently and preserves their mean', (rate) => {
    // Each unit has mean 1 and variance rate/(1 − rate).
    expect(
      computeMean(collectLosses(createAveragingNetwork([20], rate), 500, 40)) / (rate / (1 - rate) / 20),
    ).toBeCloseTo(1, 1);
    // The dropout factors of two single-unit layers multiply.
    expect(
      computeMean(collectLosses(createAveragingNetwork([1, 1], rate), 500, 80)) / (1 / (1 - rate) ** 2 - 1),
    ).toBeCloseTo(1, 1);
  });

  test('samples a new mask for each step and each chunk', () => {
    const net = createAveragingNetwork([4000], 0.5);
    expect(new Set(collectLosses(net, 10, 5)).size).toBe(5);
    // A chunk of this network has 131 rows. If the second chunk reused the first mask, the losses would be equal.
    const [oneChunkLoss, twoChunkLoss] = [131, 262].map(
      (rows) => collectLosses(createAveragingNetwork([4000], 0.5), rows, 1)[0],
    );
    expect(Math.abs(oneChunkLoss / twoChunkLoss - 1)).toBeGreaterThan(1e-6);
  });
});

test('a logit of 1000 does not overflow the loss', () => {
  const net = new Mlp({ layers: [1, 2] });
  net.parameters.set([0, 0, 1000, 0]);
  const { loss, gradient } = net.backward([[0]], [1]);
  expect(loss).toBe(1000);
  expect([...gradient.subarray(2)]).toEqual([1, -1]);
  expect(net.evaluate([[0]], [1])).toEqual({ loss: 1000, accuracy: 0 });
  expect(toRows(net.probabilities([[0]]))).toEqual([[1, 0]]);
});
