import { afterEach, describe, expect, test } from 'vitest';
import { configure, Mlp, toRows } from '../../src/index.ts';
import { compute } from '../../src/runtime/compute.ts';
import { matchError } from '../errors.ts';
import { createClassificationData, serializeState, smallDataset } from './test-data.ts';

const { x, y } = smallDataset;
const createNetwork = (options = {}) => new Mlp({ layers: [5, 7, 3], seed: 1, ...options });

describe.each([
  ['sgd', {}],
  ['momentum', { normalization: 'layer' }],
  ['rmsprop', { normalization: 'batch', dropout: 0.1 }],
  ['adam', {}],
  ['adam', { dropout: 0.2, activation: ['leaky-relu'] }],
])('Mlp.train with %s on %j', (optimizer, network) => {
  test.each([undefined, 16])(
    '750 steps, serialization and 750 more steps equal 1500 steps, at batch size %s',
    (batchSize) => {
      const options = { learningRate: 0.01, weightDecay: 0.01, optimizer, batchSize };
      const [uninterruptedNet, resumedNet] = [createNetwork(network), createNetwork(network)];
      const { losses } = uninterruptedNet.train(x, y, { ...options, steps: 1500 });
      const firstHalf = resumedNet.train(x, y, { ...options, steps: 750 });
      const loadedNet = Mlp.fromJSON(JSON.stringify(resumedNet));
      for (const net of [resumedNet, loadedNet]) {
        expect([...firstHalf.losses, ...net.train(x, y, { ...options, steps: 750 }).losses]).toEqual([...losses]);
        expect(serializeState(net)).toBe(serializeState(uninterruptedNet));
      }
      expect(uninterruptedNet.evaluate(x, y).accuracy).toBeGreaterThan(0.9);
    },
  );
});

test.each([
  ['small data', [5, 7, 3], 200, 9, { dropout: 0.3 }],
  ['normalized batches larger than a chunk', [5, 2100, 3], 300, 260, { normalization: 'batch' }],
  ['data too large to copy whole', [900, 3], 5000, 64, {}],
  ['batches larger than a chunk', [5, 2100, 3], 300, 260, { dropout: 0.3 }],
])(
  'single steps, onProgress and trainAsync give bit-identical results on %s',
  async (_, layers, rows, batchSize, network) => {
    const { x, y } = createClassificationData(rows, layers[0], 3);
    const options = { steps: 12, learningRate: 0.001, optimizer: 'adam', batchSize };
    const [referenceNet, singleStepNet, progressNet, asyncNet] = Array.from({ length: 4 }, () =>
      createNetwork({ layers, ...network }),
    );
    const { losses } = referenceNet.train(x, y, options);
    expect(losses.map(() => singleStepNet.train(x, y, { ...options, steps: 1 }).losses[0])).toEqual(losses);
    expect(
      progressNet.train(x, y, { ...options, onProgress: () => progressNet.forward([x.data.subarray(0, x.cols)]) }),
    ).toEqual({
      losses,
    });
    expect(await asyncNet.trainAsync(x, y, options)).toEqual({ losses });
    expect(new Set([referenceNet, singleStepNet, progressNet, asyncNet].map(serializeState)).size).toBe(1);
  },
);

describe('Mlp.train with threads', () => {
  afterEach(() => configure({ threads: 1 }));

  test.each([
    [[64, 32, 16, 10], undefined, {}, 150],
    [[64, 33, 17, 10], undefined, { normalization: 'batch', dropout: 0.1 }, 150],
    [[64, 33, 17, 10], 300, { normalization: 'layer' }, 150],
    [[64, 300, 101, 10], 64, {}, 40],
    [[64, 300, 101, 10], undefined, {}, 8],
  ])(
    'is bit-identical across thread counts for %j at batch size %s, with %j',
    async (layers, batchSize, network, steps) => {
      const { x, y } = createClassificationData(401, 64, 10);
      const results = new Set();
      for (const threads of [1, 2, 3]) {
        configure({ threads });
        // Start the workers and wait for them to initialize.
        compute({ flops: 1e12 }, () => {});
        await new Promise((resolve) => setTimeout(resolve, threads > 1 ? 200 : 0));
        const net = createNetwork({ layers, ...network });
        net.train(x, y, { steps, batchSize, learningRate: 0.01, optimizer: 'adam' });
        results.add(JSON.stringify([net, net.evaluate(x, y)]));
      }
      expect(results.size).toBe(1);
    },
  );
});

describe('Mlp.train with batchSize', () => {
  /** With zero outputs and learningRate 0, each loss is the squared target, which identifies the sampled row. */
  function getSampledRows(layers, seed) {
    const net = new Mlp({ layers, loss: 'mse', init: 0, seed });
    const targets = Array.from({ length: 20 }, (_, i) => i);
    const rows = targets.map(() => Array(layers[0]).fill(1));
    return Array.from(net.train(rows, targets, { steps: 40, batchSize: 1, learningRate: 0 }).losses, Math.sqrt);
  }

  test('each epoch samples every row once, in a new order', () => {
    const sampledRows = getSampledRows([1, 1], 1);
    const epochs = [sampledRows.slice(0, 20), sampledRows.slice(20)];
    for (const epoch of epochs) expect(new Set(epoch).size).toBe(20);
    expect(epochs[0]).not.toEqual(epochs[1]);
  });

  test('the row order depends on the seed, but not on the layers', () => {
    expect(getSampledRows([3, 4, 1], 1)).toEqual(getSampledRows([1, 1], 1));
    expect(getSampledRows([1, 1], 2)).not.toEqual(getSampledRows([1, 1], 1));
  });

  test('an epoch is ⌈rows/batchSize⌉ steps, and epochs accumulate across calls', () => {
    const options = { learningRate: 0.1, batchSize: 16 };
    const net = createNetwork();
    const losses = [1, 2].flatMap((epochs) => [...net.train(x, y, { ...options, epochs }).losses]);
    expect(losses).toEqual([...createNetwork().train(x, y, { ...options, steps: 12 }).losses]);
    expect(createNetwork().train(x, y, { learningRate: 0.1, epochs: 7 }).losses.length).toBe(7);
  });

  test('a batchSize above the row count selects the full batch', () => {
    const options = { steps: 5, learningRate: 0.1 };
    expect(createNetwork().train(x, y, { ...options, batchSize: 1000 })).toEqual(createNetwork().train(x, y, options));
  });
});

test('changing the optimizer resets its state', () => {
  const [trainedNet, copy] = [createNetwork(), createNetwork()];
  trainedNet.train(x, y, { steps: 9, learningRate: 0.1, optimizer: 'momentum' });
  copy.parameters.set(trainedNet.parameters);
  const options = { steps: 9, learningRate: 0.01, optimizer: 'adam' };
  expect(trainedNet.train(x, y, options)).toEqual(copy.train(x, y, options));
});

test('mse fits a linear function, with targets as a list or as a matrix', () => {
  const targets = toRows(x).map((row) => 3 * row[0] - row[4] + 0.5);
  for (const targetInput of [targets, targets.map((target) => [target])]) {
    const net = createNetwork({ layers: [5, 1], loss: 'mse' });
    net.train(x, targetInput, { steps: 500, learningRate: 0.1 });
    for (const [i, value] of [3, 0, 0, 0, -1, 0.5].entries()) expect(net.parameters[i]).toBeCloseTo(value, 12);
    expect(net.predict(x)).toEqual(net.forward(x));
  }
});

describe('Mlp.train with onProgress', () => {
  test('reports steps in order, with the current parameters visible to the callback', () => {
    const net = createNetwork();
    const reports = [];
    const onProgress = ({ step, steps, losses }) =>
      reports.push({ step, steps, losses, next: net.evaluate(x, y).loss });
    const { losses } = net.train(x, y, { steps: 95, learningRate: 0.1, onProgress });
    expect(reports.map(({ step }) => step)).toEqual([10, 20, 30, 40, 50, 60, 70, 80, 90, 95]);
    for (const report of reports.slice(0, -1)) {
      expect(report).toEqual({
        step: report.step,
        steps: 95,
        losses: losses.slice(0, report.step),
        next: expect.closeTo(losses[report.step], 13),
      });
    }
  });

  test('a callback may change the parameters', () => {
    const net = createNetwork();
    const { losses } = net.train(x, y, { steps: 10, learningRate: 0.1, onProgress: () => net.parameters.fill(0) });
    expect(losses[9]).toBeCloseTo(Math.log(3), 14);
  });
});

describe('Mlp.trainAsync', () => {
  test('can be aborted from a timer, and retains the completed steps', async () => {
    const [net, referenceNet] = [createNetwork(), createNetwork()];
    const controller = new AbortController();
    setTimeout(() => controller.abort(new Error('enough')), 20);
    let steps = 0;
    const onProgress = ({ step }) => {
      steps = step;
    };
    const training = net.trainAsync(x, y, { steps: 1e12, learningRate: 0.01, signal: controller.signal, onProgress });
    await expect(training).rejects.toThrow('enough');
    referenceNet.train(x, y, { steps, learningRate: 0.01 });
    expect(steps).toBeGreaterThan(0);
    expect(serializeState(net)).toBe(serializeState(referenceNet));
  });

  test('rejects an aborted signal or invalid options without training', async () => {
    const net = createNetwork();
    await expect(
      net.trainAsync(x, y, { steps: 1, learningRate: 1, signal: AbortSignal.abort() }),
    ).rejects.toMatchObject({ name: 'AbortError' });
    await expect(net.trainAsync(x, y, { steps: 1 })).rejects.toThrow(
      matchError('BAD_OPTION', 'missingOption', { option: 'learningRate' }),
    );
    expect(serializeState(net)).toBe(serializeState(createNetwork()));
  });
});

describe('Mlp.train with validation', () => {
  // One third of the labels are wrong, so that the network overfits quickly.
  const noisyLabels = y.map((label, i) => (i % 3 ? label : (label + 1) % 3));
  const validation = createClassificationData(80, 5, 3, 2);
  const options = { learningRate: 0.01, optimizer: 'adam', batchSize: 16 };

  test('without patience, records losses and does not affect training', () => {
    const [net, referenceNet] = [createNetwork(), createNetwork()];
    const result = net.train(x, noisyLabels, { ...options, steps: 25, validation });
    const expected = [10, 10, 5].map((steps) => {
      referenceNet.train(x, noisyLabels, { ...options, steps });
      return referenceNet.evaluate(validation.x, validation.y).loss;
    });
    expect(result.validation).toEqual({ steps: [10, 20, 25], losses: expected, bestStep: 20 });
    expect(serializeState(net)).toBe(serializeState(referenceNet));
  });

  test.each([{}, { normalization: 'batch', dropout: 0.1 }])(
    'with patience, %j stops early and restores the best checkpoint',
    (network) => {
      const [net, referenceNet] = [createNetwork(network), createNetwork(network)];
      const result = net.train(x, noisyLabels, { ...options, steps: 1e9, validation, validateEvery: 7, patience: 3 });
      const { bestStep, losses } = result.validation;
      expect(result.losses.length).toBe(bestStep + 3 * 7);
      expect(net.evaluate(validation.x, validation.y).loss).toBe(Math.min(...losses));
      referenceNet.train(x, noisyLabels, { ...options, steps: bestStep });
      expect(serializeState(net)).toBe(serializeState(referenceNet));
    },
  );
});

describe('Mlp.train on divergence', () => {
  const createLinearModel = () => createNetwork({ layers: [5, 1], loss: 'mse' });
  const divergentOptions = { learningRate: 50, optimizer: 'momentum', batchSize: 10 };

  test.each([
    ['in one step chunk', {}],
    ['across step chunks', { onProgress() {} }],
    ['under validation', { validation: smallDataset, validateEvery: 1 }],
  ])('%s, reports the step and the losses, and restores the network', (name, extraOptions) => {
    const [net, singleStepNet] = [createLinearModel(), createLinearModel()];
    for (const network of [net, singleStepNet])
      network.train(x, y, { ...divergentOptions, steps: 3, learningRate: 0.01 });
    const initialState = serializeState(net);
    let step = 0;
    const losses = [];
    expect(() => {
      for (step = 1; ; step++)
        losses.push(...singleStepNet.train(x, y, { ...divergentOptions, ...extraOptions, steps: 1 }).losses);
    }).toThrow(matchError('DIVERGED'));
    expect(step, name).toBeGreaterThan(40);
    expect(() => net.train(x, y, { ...divergentOptions, ...extraOptions, steps: 200 })).toThrow(
      matchError('DIVERGED', 'trainingDiverged', { step }),
    );
    expect(serializeState(net)).toBe(initialState);
    // Validation runs after its step, so the loss of that step is included.
    const expectedLosses = name === 'under validation' ? [...losses, expect.any(Number)] : losses;
    expect(() => net.train(x, y, { ...divergentOptions, ...extraOptions, steps: 200 })).toThrow(
      expect.toSatisfy((error) => expect([...error.losses]).toEqual(expectedLosses) ?? true),
    );
  });

  test.each([
    ['parameters that overflow in the last update', 'sgd', 1e308, 1e10],
    ["Adam's squares that overflow", 'adam', 0.1, 1e200],
  ])('throws DIVERGED for %s', (_, optimizer, learningRate, entry) => {
    const net = createNetwork({ layers: [1, 2], init: 0 });
    const initialState = serializeState(net);
    expect(() => net.train([[entry]], [0], { steps: 1, optimizer, learningRate })).toThrow(
      matchError('DIVERGED', 'trainingDiverged', { step: 1 }),
    );
    expect(serializeState(net)).toBe(initialState);
  });
});
