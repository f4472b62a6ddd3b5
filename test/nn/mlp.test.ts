import { describe, expect, test } from 'vitest';
import { Mlp, toRows } from '../../src/index.ts';
import { matchError } from '../errors.ts';
import { createClassificationData, serializeState, smallDataset } from './test-data.ts';

const { x, y } = smallDataset;
const layers = [5, 7, 3];
const shortTraining = { steps: 3, learningRate: 0.1 };

describe('Mlp initial weights', () => {
  test.each([
    [{}, Math.sqrt(2 / 400)],
    [{ activation: 'relu' }, Math.sqrt(2 / 300)],
    [{ activation: 'relu', init: 'xavier' }, Math.sqrt(2 / 400)],
    [{ activation: 'leaky-relu' }, Math.sqrt(2 / 300)],
    [{ init: 0.1 }, 0.1],
  ])('under %j have the expected standard deviation, with zero biases', (options, expectedStd) => {
    const { parameters } = new Mlp({ layers: [300, 100], ...options });
    expect(Math.hypot(...parameters) / Math.sqrt(30_000) / expectedStd).toBeCloseTo(1, 1.5);
    expect(parameters.subarray(30_000)).toEqual(new Float64Array(100));
  });

  test('depend on the seed, but not on the shapes of other layers', () => {
    const getLastLayerParameters = (inputs, seed) => new Mlp({ layers: [inputs, 7, 3], seed }).parameters.slice(-24);
    expect(getLastLayerParameters(5, 1)).toEqual(getLastLayerParameters(9, 1));
    expect(getLastLayerParameters(5, 1)).not.toEqual(getLastLayerParameters(5, 2));
  });
});

test('predict, probabilities and evaluate agree with forward across chunks', () => {
  const net = new Mlp({ layers: [5, 999, 3] });
  const { x, y } = createClassificationData(1300, 5, 3);
  const logits = toRows(net.forward(x));
  const classes = logits.map((row) => row.indexOf(Math.max(...row)));
  expect([...net.predict(x)]).toEqual(classes);
  expect(net.evaluate(x, y).accuracy).toBe(classes.filter((prediction, i) => prediction === y[i]).length / 1300);
  for (const [i, [first, second, third]] of toRows(net.probabilities(x)).entries()) {
    expect(first + second + third).toBeCloseTo(1, 14);
    expect(Math.log(first / third)).toBeCloseTo(logits[i][0] - logits[i][2], 13);
  }
  expect(toRows(net.forward(toRows(x).slice(-1)))).toEqual(logits.slice(-1));
});

test('a list of identical activations is equivalent to a single activation', () => {
  const [perLayerNet, sharedActivationNet] = [['relu', 'relu'], 'relu'].map(
    (activation) => new Mlp({ layers: [5, 7, 4, 3], activation }),
  );
  expect(perLayerNet.train(x, y, shortTraining)).toEqual(sharedActivationNet.train(x, y, shortTraining));
});

test.each(['none', 'batch', 'layer'])(
  'forward over two adjacent layer ranges equals the full pass, under normalization %s',
  (normalization) => {
    const net = new Mlp({
      layers: [5, 7, 2, 7, 5],
      activation: ['relu', 'linear', 'relu'],
      loss: 'mse',
      normalization,
      dropout: 0.1,
    });
    net.train(x, x, shortTraining);
    for (const [layerIndex, hiddenOutput] of net.activations(x).entries()) {
      expect(net.forward(x, { to: layerIndex + 1 })).toEqual(hiddenOutput);
      expect(net.forward(hiddenOutput, { from: layerIndex + 1 })).toEqual(net.forward(x));
    }
  },
);

test('evaluate averages R² over outputs, is offset-invariant, and scores a constant target as 0', () => {
  const net = new Mlp({ layers: [1, 3], loss: 'mse' });
  net.parameters.set([1, 2, 0, 0, 1e12, 7]);
  const targets = [
    [1, 1e12, 7],
    [1, 1e12 + 3, 7],
    [4, 1e12 + 3, 7],
  ];
  // The residuals are 1, 0, 2 for output 0 and 0, 1, 1 for output 1. Each total sum of squares is 6.
  expect(net.evaluate([[0], [1], [2]], targets).r2).toBeCloseTo((1 / 6 + 4 / 6 + 0) / 3, 14);
});

test('train accepts every array type for x and y, and does not modify them', () => {
  const rows = toRows(x).map((row) => row.map(Math.fround));
  const inputVariants = [
    [rows, [...y]],
    [rows, { ...y, length: y.length }],
    [rows.map((row) => Float32Array.from(row)), Uint8Array.from(y)],
    [{ ...x, data: Float32Array.from(x.data) }, BigInt64Array.from(y, BigInt)],
    [
      { ...x, data: rows.flat() },
      { rows: 50, cols: 1, data: y },
    ],
  ];
  const copies = structuredClone(inputVariants);
  const results = inputVariants.map(([x, y]) => new Mlp({ layers }).train(x, y, { ...shortTraining, batchSize: 4 }));
  for (const result of results) expect(result).toEqual(results[0]);
  expect(inputVariants).toEqual(copies);
});

test('zero rows and zero steps return empty arrays', () => {
  const net = new Mlp({ layers });
  expect(net.predict([])).toEqual(new Int32Array(0));
  expect(net.train(x, y, { ...shortTraining, steps: 0 }).losses).toEqual(new Float64Array(0));
});

describe('Mlp input validation', () => {
  const withInputEntry = (value) => ({ ...x, data: x.data.with(5 * 41 + 2, value) });
  const withLabel = (label) => [...y].with(41, label);
  const singleRowTraining = { ...shortTraining, steps: 1, batchSize: 1 };

  test.each([
    [undefined, matchError('BAD_OPTION', 'optionsNotObject')],
    [{ layers: [5] }, matchError('BAD_OPTION', 'invalidOption', { option: 'layers' })],
    [{ layers: [5, 0, 3] }, matchError('BAD_OPTION', 'invalidOption', { option: 'layers' })],
    [{ layers, activaton: 'relu' }, matchError('BAD_OPTION', 'unknownOption', { option: 'activaton' })],
    [{ layers, seed: 0.5 }, matchError('BAD_OPTION', 'invalidOption', { option: 'seed' })],
    [
      { layers, activation: ['relu', 'relu'] },
      matchError('BAD_OPTION', 'activationCountMismatch', { activationCount: 2, hiddenLayerCount: 1 }),
    ],
    [{ layers, dropout: 1 }, matchError('BAD_OPTION', 'invalidOption', { option: 'dropout' })],
    [{ layers: [5, 1] }, matchError('BAD_OPTION', 'tooFewClassOutputs', { outputCount: 1 })],
    [{ layers: [65_536, 65_536, 2] }, matchError('TOO_LARGE', 'tooManyParameters', { parameters: 4_295_163_906 })],
  ])('the constructor rejects %j', (options, expectedError) => {
    expect(() => new Mlp(options)).toThrow(expectedError);
  });

  test.each([
    [
      (net) => net.forward([[1, 2]]),
      matchError('BAD_SHAPE', 'layerWidthMismatch', { caller: 'forward', rows: 1, cols: 2, width: 5 }),
    ],
    [(net) => net.predict([1, 2, 3, 4, 5]), matchError('BAD_SHAPE', 'matrixRowNotArray', { isSingleRow: true })],
    [(net) => net.evaluate([], []), matchError('BAD_SHAPE', 'noExamples', { name: 'x' })],
    [
      (net) => net.evaluate(x, [0, 1]),
      matchError('BAD_SHAPE', 'networkTargetCountMismatch', { rows: 2, inputRows: 50 }),
    ],
    [(net) => net.backward(x, x), matchError('BAD_SHAPE', 'classTargetsNotOneColumn', { rows: 50, cols: 5 })],
    [(net) => net.backward(x), matchError('BAD_SHAPE', 'notMatrix', { name: 'y', actual: 'undefined' })],
    [
      (net) => net.activations(withInputEntry(Infinity)),
      matchError('NON_FINITE', 'matrixEntryNotFinite', { name: 'x', value: Infinity, row: 41, column: 2 }),
    ],
    [
      (net) => net.train(withInputEntry(NaN), y, singleRowTraining),
      matchError('NON_FINITE', 'matrixEntryNotFinite', { name: 'x', value: NaN, row: 41, column: 2 }),
    ],
    [
      (net) => net.train(x, withLabel(3), singleRowTraining),
      matchError('BAD_VALUE', 'classIndexOutOfRange', { name: 'y', value: 3, row: 41, classCount: 3 }),
    ],
    [
      (net) => net.train(x, withLabel(-1), shortTraining),
      matchError('BAD_VALUE', 'classIndexOutOfRange', { name: 'y', value: -1, row: 41, classCount: 3 }),
    ],
    [
      (net) => net.evaluate(x, withLabel(0.5)),
      matchError('BAD_VALUE', 'classIndexOutOfRange', { name: 'y', value: 0.5, row: 41, classCount: 3 }),
    ],
    [
      (net) => net.evaluate(x, withLabel('cat')),
      matchError('BAD_VALUE', 'matrixEntryNotNumber', { actual: '"cat"', row: 41 }),
    ],
    [
      (net) => net.train(x, y, { ...shortTraining, epoch: 3 }),
      matchError('BAD_OPTION', 'unknownOption', { option: 'epoch' }),
    ],
    [(net) => net.train(x, y, { ...shortTraining, epochs: 3 }), matchError('BAD_OPTION', 'trainingLengthConflict')],
    [(net) => net.train(x, y, { learningRate: 0.1 }), matchError('BAD_OPTION', 'trainingLengthMissing')],
    [
      (net) => net.train(x, y, { ...shortTraining, momentum: 1 }),
      matchError('BAD_OPTION', 'invalidOption', { option: 'momentum' }),
    ],
    [
      (net) => net.forward(x, { from: 1 }),
      matchError('BAD_SHAPE', 'layerWidthMismatch', { rows: 50, cols: 5, layerIndex: 1, width: 7 }),
    ],
    [
      (net) => net.forward(x, { from: 2 }),
      matchError('BAD_OPTION', 'invalidOption', {
        option: 'from',
        expected: [expect.stringContaining('0 to 1'), expect.any(String)],
      }),
    ],
    [
      (net) => net.forward(x, { to: 0 }),
      matchError('BAD_OPTION', 'invalidOption', {
        option: 'to',
        expected: [expect.stringContaining('1 to 2'), expect.any(String)],
      }),
    ],
    [
      (net) => net.train(x, y, { ...shortTraining, learningRate: NaN }),
      matchError('BAD_OPTION', 'invalidOption', { option: 'learningRate' }),
    ],
    [
      (net) => net.train(x, y, { ...shortTraining, patience: 2 }),
      matchError('BAD_OPTION', 'validationSetMissing', { option: 'patience' }),
    ],
    [
      (net) => net.train(x, y, { ...shortTraining, validation: { x, y, patience: 2 } }),
      matchError('BAD_OPTION', 'optionNestedInValidation', { option: 'patience' }),
    ],
    [
      (net) => net.train(x, y, { ...shortTraining, validation: { x } }),
      matchError('BAD_SHAPE', 'notMatrix', { name: 'validation.y' }),
    ],
    [
      (net) => net.train(x, y, { ...shortTraining, validation: { x: withInputEntry(NaN), y } }),
      matchError('NON_FINITE', 'matrixEntryNotFinite', { name: 'validation.x', value: NaN, row: 41, column: 2 }),
    ],
  ])('invalid call %# throws and leaves the network unmodified', (call, expectedError) => {
    const net = new Mlp({ layers });
    expect(() => call(net)).toThrow(expectedError);
    expect(serializeState(net)).toBe(serializeState(new Mlp({ layers })));
    expect(net.train(x, y, shortTraining)).toEqual(new Mlp({ layers }).train(x, y, shortTraining));
  });

  test('rejects a row that became non-finite between calls', () => {
    const net = new Mlp({ layers });
    const rows = toRows(x);
    net.train(rows, y, singleRowTraining);
    rows[7][1] = NaN;
    expect(() => {
      for (let step = 0; step < 100; step++) net.train(rows, y, singleRowTraining);
    }).toThrow(matchError('NON_FINITE', 'matrixEntryNotFinite', { row: 7, column: 1 }));
  });

  test('rejects non-finite parameters and overflowing outputs', () => {
    const net = new Mlp({ layers: [1, 1], loss: 'mse' });
    net.parameters[0] = 1e200;
    expect(() => net.predict([[0], [1e200]])).toThrow(matchError('DIVERGED', 'outputOverflowed', { row: 1 }));
    expect(() => net.evaluate([[1]], [0])).toThrow(matchError('DIVERGED', 'lossOverflowed', { gradient: false }));
    expect(() => net.backward([[1e200]], [0])).toThrow(matchError('DIVERGED', 'lossOverflowed', { gradient: true }));
    net.parameters[1] = NaN;
    expect(() => net.forward([[0]])).toThrow(matchError('NON_FINITE', 'nonFiniteParameter', { index: 1, value: NaN }));
    expect(() => JSON.stringify(net)).toThrow(matchError('NON_FINITE', 'nonFiniteParameter', { index: 1, value: NaN }));
  });

  test('rejects an overflowing gradient when the loss is finite', () => {
    const net = new Mlp({ layers: [1, 1, 1], loss: 'mse', activation: 'relu' });
    net.parameters.set([1e-300, 0, 1e100, 0]);
    expect(() => net.backward([[1e300]], [0])).toThrow(matchError('DIVERGED', 'lossOverflowed', { gradient: true }));
  });

  test('rejects batch sizes outside the limits of batch normalization', () => {
    const net = new Mlp({ layers: [5, 30_000, 3], normalization: 'batch' });
    expect(() => net.train(x, y, singleRowTraining)).toThrow(matchError('TOO_LITTLE_DATA', 'batchOfOne'));
    const largeDataset = createClassificationData(1000, 5, 3);
    expect(() => net.train(largeDataset.x, largeDataset.y, shortTraining)).toThrow(
      matchError('TOO_LARGE', 'batchTooLarge', { rows: 1000, limit: 745 }),
    );
    expect(() => net.diagnose(largeDataset.x, largeDataset.y)).toThrow(
      matchError('TOO_LARGE', 'tooManyRowsToDiagnose', { rows: 1000, limit: 745 }),
    );
  });

  test.each(['batch', 'layer'])('rejects an overflowing variance in %s normalization', (normalization) => {
    const net = new Mlp({ layers, normalization, activation: 'relu' });
    expect(() => net.backward(withInputEntry(1e200), y)).toThrow(matchError('DIVERGED'));
  });

  test('under mse, rejects probabilities and targets of the wrong width', () => {
    const net = new Mlp({ layers, loss: 'mse' });
    expect(() => net.probabilities(x)).toThrow(matchError('BAD_OPTION', 'probabilitiesUnderMse'));
    expect(() => net.evaluate(x, y)).toThrow(
      matchError('BAD_SHAPE', 'networkTargetWidthMismatch', { rows: 50, cols: 1, outputCount: 3 }),
    );
  });
});
