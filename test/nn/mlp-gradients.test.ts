// Reference values are from test/fixtures/pytorch_gradients.py.
import { describe, expect, test } from 'vitest';
import { Mlp, toRows } from '../../src/index.ts';
import { matchError } from '../errors.ts';
import { readFixture } from '../preprocessing/inputs.ts';
import { expectClose } from '../preprocessing/oracles.ts';
import { createClassificationData, createExamples, createNormalMatrix, serializeState } from './test-data.ts';

const createWeights = (rowCount) => Array.from({ length: rowCount }, (_, i) => (i * 7) % 4);
const smoothLabels = (labels) => Array.from(labels, (label) => [0, 1, 2].map((j) => (j === label ? 0.8 : 0.1)));

test.each(JSON.parse(readFixture('pytorch-gradients.json')))(
  '$targetKind with normalization $network.normalization matches PyTorch',
  ({ network, parameters, x, y, sampleWeights, ...expected }) => {
    const net = new Mlp(network);
    net.parameters.set(parameters);
    expectClose(net.forward(x, { training: true }), expected.outputs, 1e-12);
    const result = net.backward(x, y, { sampleWeights, inputGradient: true });
    expect(result.loss).toEqual(sampleWeights ? expect.closeTo(expected.loss, 12) : NaN);
    expectClose([result.gradient], [expected.gradient], 1e-12);
    expectClose(result.inputGradient, expected.inputGradient, 1e-12);
    net.applyGradient(result, { optimizer: 'adam', learningRate: 0.1 });
    // Adam amplifies the rounding error in the zero gradient of a bias before batch normalization by 1/ε.
    expectClose(net.forward(x), expected.outputsAfterAdamStep, 1e-6);
  },
);

describe.each([
  ['several blocks in a shard', { layers: [5, 7, 3] }, 1100],
  ['several chunks', { layers: [5, 2001, 3], normalization: 'layer' }, 300],
  ['batch normalization over shards', { layers: [5, 7, 6, 3], normalization: 'batch' }, 301],
])('Mlp.backward with %s', (_, options, rowCount) => {
  const { x, y } = createClassificationData(rowCount, 5, 3);
  const sampleWeights = createWeights(rowCount);
  const outputGradient = createNormalMatrix(rowCount, 3, 4);
  const computeCustomLoss = (net) =>
    net.forward(x, { training: true }).data.reduce((sum, output, i) => sum + output * outputGradient.data[i], 0);

  test.each([
    ['weighted classes', y, { sampleWeights }],
    ['weighted probabilities', smoothLabels(y), { sampleWeights }],
    ['an output gradient', { outputGradient }, {}],
  ])('agrees with finite differences for %s', (_, targets, lossOptions) => {
    const net = new Mlp(options);
    const computeLoss = () =>
      targets.outputGradient ? computeCustomLoss(net) : net.backward(x, targets, lossOptions).loss;
    const { gradient, inputGradient } = net.backward(x, targets, { ...lossOptions, inputGradient: true });
    // A directional derivative covers every entry with two evaluations.
    for (const [values, derivatives] of [
      [net.parameters, gradient],
      [x.data, inputGradient.data],
    ]) {
      const [initialValues, direction, step] = [values.slice(), createNormalMatrix(1, values.length, 5).data, 1e-6];
      const [upperLoss, lowerLoss] = [step, -step].map((shift) => {
        values.set(initialValues.map((value, i) => value + shift * direction[i]));
        return computeLoss();
      });
      values.set(initialValues);
      const slope = derivatives.reduce((sum, derivative, i) => sum + derivative * direction[i], 0);
      expect((upperLoss - lowerLoss) / (2 * step) / slope).toBeCloseTo(1, 5);
    }
  });

  test.each(['sgd', 'adam'])('followed by applyGradient equals train under %s, bit for bit', (optimizer) => {
    const [manual, trained] = [new Mlp(options), new Mlp(options)];
    const optimizerOptions = { optimizer, learningRate: 0.01, weightDecay: 0.1 };
    for (let step = 0; step < 3; step++)
      manual.applyGradient(manual.backward(x, y, { sampleWeights }), optimizerOptions);
    trained.train(x, y, { ...optimizerOptions, steps: 3, sampleWeights });
    expect(serializeState(manual) === serializeState(trained)).toBe(true);
  });
});

describe.each(['cross-entropy', 'mse'])('sampleWeights under %s', (loss) => {
  const options = { layers: [5, 4, 3], loss };
  const { x, y } = createExamples(options, 200);
  const sampleWeights = createWeights(200);
  const repeatRows = (rows) => rows.flatMap((row, i) => Array(sampleWeights[i]).fill(row));
  const repeated = { x: repeatRows(toRows(x)), y: repeatRows(loss === 'mse' ? toRows(y) : [...y]) };

  test('integer weights equal repeated rows, in training, validation and evaluation', () => {
    const [net, expectedNet] = [new Mlp(options), new Mlp(options)];
    const training = { steps: 10, learningRate: 0.1 };
    const actual = net.train(x, y, { ...training, sampleWeights, validation: { x, y, sampleWeights } });
    const expected = expectedNet.train(repeated.x, repeated.y, { ...training, validation: repeated });
    expectClose([actual.losses], [expected.losses], 1e-12);
    expectClose([actual.validation.losses], [expected.validation.losses], 1e-12);
    const [evaluation, expectedEvaluation] = [
      net.evaluate(x, y, { sampleWeights }),
      net.evaluate(repeated.x, repeated.y),
    ];
    for (const name of ['loss', loss === 'mse' ? 'r2' : 'accuracy'])
      expect(evaluation[name]).toBeCloseTo(expectedEvaluation[name], 12);
  });

  test.each([1, 100])('the losses of mini-batches of %i rows average to the weighted mean', (batchSize) => {
    const net = new Mlp(options);
    const { losses } = net.train(x, y, { epochs: 1, batchSize, learningRate: 0, sampleWeights });
    expect(losses.reduce((sum, value) => sum + value) / losses.length).toBeCloseTo(
      net.evaluate(repeated.x, repeated.y).loss,
      12,
    );
  });

  test('short calls, which gather their rows, equal one long call', () => {
    const [resumed, uninterrupted] = [new Mlp(options), new Mlp(options)];
    const training = { batchSize: 16, learningRate: 0.1, sampleWeights };
    for (let step = 0; step < 20; step++) resumed.train(x, y, { ...training, steps: 1 });
    uninterrupted.train(x, y, { ...training, steps: 20 });
    expect(resumed.parameters).toEqual(uninterrupted.parameters);
  });

  test.each([1e308, 5e-324])('equal weights of %d give the unweighted gradient', (weight) => {
    const net = new Mlp(options);
    expect(net.backward(x, y, { sampleWeights: Array(200).fill(weight) }).gradient).toEqual(
      net.backward(x, y).gradient,
    );
  });
});

test('one-hot probabilities equal class indices in shuffled mini-batches', () => {
  const { x, y } = createClassificationData(200, 5, 3);
  const oneHot = Array.from(y, (label) => [0, 1, 2].map((j) => Number(j === label)));
  const [net, expectedNet] = [oneHot, y].map((targets) => {
    const trained = new Mlp({ layers: [5, 4, 3] });
    trained.train(x, targets, { epochs: 2, batchSize: 70, learningRate: 0.1 });
    return trained;
  });
  expect(net.parameters).toEqual(expectedNet.parameters);
  expect(net.evaluate(x, smoothLabels(y)).accuracy).toBe(net.evaluate(x, y).accuracy);
});

describe('Mlp with batch normalization', () => {
  const { x, y } = createClassificationData(3, 5, 3);
  const createNetwork = () => new Mlp({ layers: [5, 4, 4, 3], normalization: 'batch', dropout: 0.5 });

  test('forward in training mode composes over layer ranges, and does not modify the network', () => {
    const net = createNetwork();
    const initialState = serializeState(net);
    const hidden = net.forward(x, { to: 1, training: true });
    expect(net.forward(hidden, { from: 1, training: true })).toEqual(net.diagnose(x, y)[2].outputs);
    expect(serializeState(net)).toBe(initialState);
  });

  const applyModified = (net, createFields, learningRate = 1) => {
    const result = net.backward(x, y);
    net.applyGradient({ ...result, ...createFields(result) }, { learningRate });
  };
  test.each([
    ['BAD_SHAPE', 'networkTargetCountMismatch', (net) => net.evaluate(x, y, { sampleWeights: [1, 2] })],
    ['BAD_VALUE', 'invalidSampleWeight', (net) => net.backward(x, y, { sampleWeights: [1, -1, 1] })],
    ['BAD_VALUE', 'invalidSampleWeight', (net) => net.backward(x, y, { sampleWeights: [1, NaN, 1] })],
    ['BAD_VALUE', 'matrixEntryNotNumber', (net) => net.backward(x, y, { sampleWeights: [1, null, 1] })],
    [
      'BAD_VALUE',
      'sampleWeightsAllZero',
      (net) => net.train(x, y, { steps: 1, learningRate: 1, sampleWeights: [0, 0, 0] }),
    ],
    ['BAD_VALUE', 'invalidClassProbabilities', (net) => net.backward(x, Array(3).fill([0.5, 0.5, 0.5]))],
    ['BAD_VALUE', 'invalidClassProbabilities', (net) => net.evaluate(x, Array(3).fill([1.5, -0.5, 0]))],
    ['BAD_SHAPE', 'networkTargetWidthMismatch', (net) => net.backward(x, { outputGradient: y })],
    ['BAD_OPTION', 'unknownOption', (net) => net.backward(x, { outputGradient: x, inputGradient: true })],
    [
      'BAD_OPTION',
      'sampleWeightsWithOutputGradient',
      (net) => net.backward(x, { outputGradient: x }, { sampleWeights: y }),
    ],
    ['TOO_LITTLE_DATA', 'batchOfOne', (net) => net.forward([[1, 2, 3, 4, 5]], { training: true })],
    [
      'BAD_SHAPE',
      'gradientFieldMismatch',
      (net) => net.applyGradient(net.backward(x, y).gradient, { learningRate: 1 }),
    ],
    ['BAD_SHAPE', 'gradientFieldMismatch', (net) => applyModified(net, () => ({ batchStatistics: undefined }))],
    [
      'NON_FINITE',
      'gradientEntryNotFinite',
      (net) => applyModified(net, ({ gradient }) => ({ gradient: gradient.fill(NaN) })),
    ],
    [
      'DIVERGED',
      'trainingDiverged',
      (net) => applyModified(net, ({ gradient }) => ({ gradient: gradient.fill(1e300) }), 1e300),
    ],
  ])('throws %s %s and stays unmodified', (code, id, call) => {
    const net = createNetwork();
    const initialState = serializeState(net);
    expect(() => call(net)).toThrow(matchError(code, id));
    expect(serializeState(net)).toBe(initialState);
  });
});
