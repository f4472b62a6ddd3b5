import { expect, test } from 'vitest';
import { diagnose, Mlp, toRows } from '../../src/index.ts';
import { createClassificationData, serializeState } from './test-data.ts';

const { x, y } = createClassificationData(300, 5, 3);

function computeStd(values) {
  const mean = values.reduce((sum, value) => sum + value) / values.length;
  return Math.hypot(...values.map((value) => value - mean)) / Math.sqrt(values.length);
}

test('each statistic matches its definition', () => {
  const net = new Mlp({ layers: [5, 6, 4, 3], activation: ['tanh', 'sigmoid'], init: 3, dropout: 0.5 });
  const outputs = [...net.activations(x), net.forward(x)];
  const dense = net.operations.filter(({ kind }) => kind === 'dense');
  // For one row, the gradient with respect to the pre-activations equals the bias gradient.
  const gradients = toRows(x).map((row, i) => net.backward([row], [y[i]]).gradient);
  const slopes = [(tanh) => 1 - tanh * tanh, (sigmoid) => 4 * sigmoid * (1 - sigmoid), () => 1];
  const layerStatistics = net.diagnose(x, y);
  expect(layerStatistics).toEqual(
    outputs.map((layer, index) => {
      const biasOffset = dense[index].biases.byteOffset / 8;
      const { conditionNumber, rank } = diagnose([x, ...outputs][index]);
      const unitStds = Array.from({ length: layer.cols }, (_, j) => computeStd(toRows(layer).map((row) => row[j])));
      return {
        outputs: layer,
        activationStd: expect.closeTo(Math.hypot(...unitStds) / Math.sqrt(layer.cols), 12),
        outputSpread: expect.closeTo(computeStd(layer.data), 12),
        gradientSpread: expect.closeTo(
          computeStd(gradients.flatMap((gradient) => [...gradient.subarray(biasOffset, biasOffset + layer.cols)])),
          12,
        ),
        saturatedShare: layer.data.filter((output) => slopes[index](output) < 1 - 0.99 ** 2).length / layer.data.length,
        deadShare: 0,
        inputConditionNumber: expect.closeTo(conditionNumber, 7),
        inputEffectiveConditionNumber: expect.closeTo(conditionNumber, 7),
        inputRank: rank,
      };
    }),
  );
  expect(layerStatistics[0].saturatedShare).toBeGreaterThan(0.3);
});

test("dead units are counted, and reduce the next layer's input rank", () => {
  const net = new Mlp({ layers: [5, 8, 3], activation: 'relu' });
  net.operations[0].biases.fill(-100, 0, 2);
  const [hidden, outputLayer] = net.diagnose(x, y);
  expect(hidden.deadShare).toBe(0.25);
  expect(outputLayer).toMatchObject({ inputRank: 6, inputConditionNumber: Infinity });
  expect(outputLayer.inputEffectiveConditionNumber).toBeCloseTo(diagnose(hidden.outputs).effectiveConditionNumber, 8);
});

test('a linear layer with a large bias does not raise the rank', () => {
  const net = new Mlp({ layers: [5, 8, 3], activation: 'linear' });
  net.operations[0].biases.fill(1e6);
  expect(net.diagnose(x, y)[1].inputRank).toBe(5);
});

test('batch normalization uses batch statistics, and the network is not modified', () => {
  const net = new Mlp({ layers: [5, 7, 3], activation: 'linear', normalization: 'batch', init: 50 });
  const initialState = serializeState(net);
  expect(net.diagnose(x, y)[0].outputSpread).toBeCloseTo(1, 7);
  expect(serializeState(net)).toBe(initialState);
});

test('standard deviations whose squares underflow are computed accurately', () => {
  const [small, large] = [1e-100, 1].map((init) =>
    new Mlp({ layers: [5, 4, 3], activation: 'linear', init }).diagnose(x, y),
  );
  expect(small[1].outputSpread / large[1].outputSpread / 1e-200).toBeCloseTo(1, 12);
  expect(small[1].activationStd / large[1].activationStd / 1e-200).toBeCloseTo(1, 12);
});

test('activationStd is 0 for a layer that outputs only its biases', () => {
  const net = new Mlp({ layers: [5, 3, 3], init: 0 });
  net.operations[0].biases.set([-1, 0.1, 2]);
  const [hidden] = net.diagnose(x, y);
  expect(hidden.activationStd).toBe(0);
  expect(hidden.outputSpread).toBeGreaterThan(0.5);
});
