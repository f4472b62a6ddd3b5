// onnxruntime-web executes the exported graphs as an independent oracle.
import * as ort from 'onnxruntime-web';
import { PbfReader } from 'pbf';
import { expect, test } from 'vitest';
import { fit, Mlp, matrix, toRows } from '../../src/index.ts';
import { toOnnx } from '../../src/onnx/index.ts';
import { matchError } from '../errors.ts';
import { generateCorrelatedRows, loadFeatures, mapEntries } from '../preprocessing/inputs.ts';
import { computeReferenceCovariance, expectClose } from '../preprocessing/oracles.ts';

ort.env.wasm.numThreads = 1;

const roundToFloat32 = (x) => mapEntries(x, Math.fround);
const cancerFeatures = roundToFloat32(loadFeatures('breast-cancer'));

async function runOnnxModel(bytes, x, dtype = 'float32') {
  const session = await ort.InferenceSession.create(bytes);
  const { rows, cols, data } = matrix(x);
  const entries = dtype === 'float32' ? Float32Array.from(data) : data;
  const { output } = await session.run({ x: new ort.Tensor(dtype, entries, [rows, cols]) });
  await session.release();
  expect(output.type).toBe(dtype);
  return { rows: output.dims[0], cols: output.dims[1], data: output.data };
}

/** The tolerance is 1e-5 of the standard deviation of each column of `expected`. */
function expectCloseRelativeToStd(actual, expected) {
  const columnStds = computeReferenceCovariance(expected).map((row, j) => Math.sqrt(row[j]) || 1);
  const divideByStd = (z) => mapEntries(toRows(z), (value, j) => value / columnStds[j]);
  expectClose(divideByStd(actual), divideByStd(expected), 1e-5);
}

test.each([
  ...['none', 'center', 'max-abs', 'min-max', 'robust', 'standardize', 'pca', 'pca-whiten'].map((step) => [step]),
  ...['zca', 'pca-cor', 'zca-cor', 'cholesky', 'normalize', 'row-standardize', 'clip'].map((step) => [step]),
  [{ method: 'ica', components: 3 }],
  [
    [
      { method: 'bins', columns: [4, 1] },
      { method: 'yeo-johnson', columns: [2], unitRms: true },
    ],
  ],
  [{ method: 'zca-cor', components: 4, unitRms: true }],
  [[{ method: 'pca', center: false, components: 9 }, 'normalize', 'standardize']],
  [[{ method: 'pca-whiten', columns: [7, 2, 3], components: 2 }, 'standardize']],
])('toOnnx matches transform for %j on data with condition number 6e11', async (steps) => {
  const preprocessor = fit(cancerFeatures, steps);
  expectCloseRelativeToStd(
    await runOnnxModel(toOnnx(preprocessor), cancerFeatures),
    preprocessor.transform(cancerFeatures),
  );
});

test('toOnnx matches regularized ZCA with more columns than rows', async () => {
  const [train, x] = [generateCorrelatedRows(5, 40), roundToFloat32(generateCorrelatedRows(30, 40, 2))];
  const preprocessor = fit(train, { method: 'zca', epsilon: 0.1 });
  expectCloseRelativeToStd(await runOnnxModel(toOnnx(preprocessor), x), preprocessor.transform(x));
});

test('toOnnx exports imputation, missing indicators and normalization of an all-zero row', async () => {
  const x = mapEntries(cancerFeatures, (value, j, i) => (j % 4 === 1 && (i + j) % 7 === 0 ? Number.NaN : value));
  const preprocessor = fit(x, 'zca-cor', { missing: 'median', flagMissing: true });
  expectCloseRelativeToStd(await runOnnxModel(toOnnx(preprocessor), x), preprocessor.transform(x));
  for (const arithmetic of ['float32', 'float64']) {
    // biome-ignore format: matrices
    expectClose(await runOnnxModel(toOnnx(fit([[1, 2]], 'normalize'), { arithmetic }), [[0, 0], [3, 4]]), [[0, 0], [0.6, 0.8]], 1e-7);
  }
});

test('toOnnx with dtype float64 preserves timestamp differences that float32 would lose', async () => {
  const x = generateCorrelatedRows(200, 2).map(([a, b]) => [1.7e9 + 1e7 * a, 1.7e9 + 1e7 * a + 5 * b]);
  const preprocessor = fit(x, 'zca');
  expectCloseRelativeToStd(
    await runOnnxModel(toOnnx(preprocessor, { dtype: 'float64' }), x, 'float64'),
    preprocessor.transform(x),
  );
});

test.each([
  { activation: 'tanh' },
  { activation: ['relu', 'sigmoid'], normalization: 'batch', dropout: 0.2 },
  { activation: ['leaky-relu', 'linear'], normalization: 'layer' },
])('toOnnx matches forward for a network with %j, alone and after a preprocessor', async (options) => {
  const preprocessor = fit(cancerFeatures, 'standardize');
  const z = roundToFloat32(toRows(preprocessor.transform(cancerFeatures)));
  const network = new Mlp({ layers: [30, 12, 7, 2], ...options });
  const y = z.map(([radius]) => Number(radius > 0));
  network.train(z, y, { steps: 40, learningRate: 0.1, batchSize: 32 });
  expectCloseRelativeToStd(await runOnnxModel(toOnnx(network), z), network.forward(z));
  expectCloseRelativeToStd(
    await runOnnxModel(toOnnx([preprocessor, network]), cancerFeatures),
    network.forward(preprocessor.transform(cancerFeatures)),
  );
});

test('toOnnx with float32 arithmetic halves the file size and matches on well-conditioned data', async () => {
  const x = roundToFloat32(generateCorrelatedRows(400, 60));
  const preprocessor = fit(x, 'zca');
  const bytes = toOnnx(preprocessor, { arithmetic: 'float32' });
  expect(bytes.length / toOnnx(preprocessor).length).toBeCloseTo(0.5, 1);
  expectCloseRelativeToStd(await runOnnxModel(bytes, x), preprocessor.transform(x));
});

test.each(['quantile', 'yeo-johnson', 'bins'])(
  'toOnnx matches %s on ties, constants, offsets and values outside the training range',
  async (method) => {
    const createRows = (seed, spread) =>
      generateCorrelatedRows(300, 2, seed).map(([a, b]) => [
        spread * a,
        Math.round(spread * b) / 10,
        7,
        1e9 + spread * a,
        Math.exp(a) - spread + 2,
        -5 - spread * b * b,
      ]);
    const preprocessor = fit(createRows(1, 1), method);
    const x = [...createRows(1, 1), ...createRows(2, 4)];
    const actual = await runOnnxModel(toOnnx(preprocessor, { dtype: 'float64' }), x, 'float64');
    const expected = preprocessor.transform(x);
    const divideByExpected = (z) =>
      mapEntries(toRows(z), (value, j, i) => value / (1 + Math.abs(expected.data[i * expected.cols + j])));
    expectClose(divideByExpected(actual), divideByExpected(expected), 1e-10);
  },
);

test('toOnnx gives a tied value its average rank after the input is rounded to float32', async () => {
  const x = [0, 0.1, 0.1, 0.1, 0.1, 0.1, 1].map((value) => [value]);
  expectClose(await runOnnxModel(toOnnx(fit(x, 'quantile')), [[0.1]]), [[0]], 1e-7);
});

test('toOnnx rejects a table encoding after another model, mismatched widths and invalid models', () => {
  expect(() => toOnnx([fit([[1], [2]], 'none'), fit([{ port: 'C' }, { port: 'S' }], 'none')])).toThrow(
    matchError('BAD_OPTION', 'onnxTakesNumbers'),
  );
  const mismatchedModels = [fit(cancerFeatures, 'center'), new Mlp({ layers: [3, 2] })];
  expect(() => toOnnx(mismatchedModels)).toThrow(matchError('BAD_SHAPE', 'onnxWidthsDiffer', { gives: 30, takes: 3 }));
  for (const invalidModel of [[], 'zca', fit(cancerFeatures, 'center').toJSON()]) {
    expect(() => toOnnx(invalidModel)).toThrow(matchError('BAD_OPTION', 'invalidOption', { option: 'models' }));
  }
});

test.each([
  ['float32', [2 ** -147, 1e-25, 1, 1e25, 2 ** 125]],
  ['float64', [2 ** -1072, 1e-170, 1e170, 2 ** 1021]],
])('normalize in %s gives unit length at every scale', async (precision, scales) => {
  const bytes = toOnnx(fit([[1, 2]], 'normalize'), { dtype: precision, arithmetic: precision });
  const rows = scales.map((scale) => [-4 * scale, 3 * scale]);
  expectClose(await runOnnxModel(bytes, rows, precision), Array(scales.length).fill([-0.8, 0.6]), 2e-7);
});

test('the metadata lists the input and output columns', () => {
  const readMetadata = (bytes) =>
    new PbfReader(bytes).readFields((field, metadata, reader) => {
      if (field !== 14) return;
      const [key, value] = reader.readMessage((_, strings) => strings.push(reader.readString()), []);
      metadata[key] = JSON.parse(value);
    }, {});
  const columns = cancerFeatures[0].map((_, j) => `列 "${j}"`);
  const preprocessor = fit(cancerFeatures, { method: 'pca', components: 2 }, { columns });
  expect(readMetadata(toOnnx(preprocessor))).toEqual({ input_columns: columns, output_columns: ['pc1', 'pc2'] });
  expect(readMetadata(toOnnx([preprocessor, new Mlp({ layers: [2, 2] })]))).toEqual({ input_columns: columns });
});
