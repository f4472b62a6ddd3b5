// onnxruntime-web executes the exported graphs as an independent oracle.
import * as ort from 'onnxruntime-web';
import { describe, expect, test } from 'vitest';
import { train } from '../../src/analysis/index.ts';
import { fit } from '../../src/index.ts';
import { toOnnx } from '../../src/onnx/index.ts';
import { matchError } from '../errors.ts';
import { expectClose } from '../preprocessing/oracles.ts';

ort.env.wasm.numThreads = 1;

const createRecords = (count, millisecondsPerRow, start) =>
  Array.from({ length: count }, (_, i) => ({
    km: i % 11 ? (i * 7.3) % 20 : null,
    城市: i % 13 ? ['北京', 'Oslo', 'Lima', `rare ${i}`][i % 53 ? i % 3 : 3] : null,
    shop: `shop ${i % 80}`,
    member: i % 4 === 0,
    start: i % 17 ? new Date(start + ((i * 37) % count) * millisecondsPerRow) : null,
    prediction: i % 5,
  }));
const trainRecords = createRecords(400, 123_456_789, Date.UTC(2023, 0, 1));
/** Dates from 1890 to 2130 with year boundaries, unseen categories, and a number far outside the training range. */
const newRecords = [
  ...createRecords(120, 63_113_904_017, Date.UTC(1890, 0, 1)),
  ...[Date.UTC(2024, 0, 1), Date.UTC(2024, 0, 1) - 1, Date.UTC(2000, 11, 31), -1].map((time) => ({
    ...trainRecords[1],
    城市: 'Rome',
    shop: 'new',
    km: 1e6,
    start: new Date(time),
  })),
];

async function runOnnxModel(model, options?) {
  const toTensor = ({ name, kind }) => {
    const values = newRecords.map((record) => record[name]);
    if (kind === 'number')
      return new ort.Tensor(
        'float64',
        values.map((value) => value ?? Number.NaN),
      );
    if (kind === 'date')
      return new ort.Tensor(
        'int64',
        values.map((date) => BigInt(date?.getTime() ?? -(2 ** 63))),
      );
    return new ort.Tensor(
      'string',
      values.map((value) => String(value ?? '')),
    );
  };
  const session = await ort.InferenceSession.create(toOnnx(model, options));
  const inputs = model.forms.map((form) => [form.name === 'prediction' ? '_prediction' : form.name, toTensor(form)]);
  const outputs = await session.run(Object.fromEntries(inputs));
  await session.release();
  return outputs;
}

const toMatrix = ({ dims: [rows, cols = 1], data }) => ({ rows, cols, data });

test.each([
  ['float64', 1e-12],
  ['float32', 1e-6],
])('toOnnx matches the encoding of a table in %s', async (arithmetic, tolerance) => {
  const preprocessor = fit(trainRecords, ['clip', 'standardize'], { missing: 'median', flagMissing: true });
  expectClose(
    toMatrix((await runOnnxModel(preprocessor, { arithmetic })).output),
    preprocessor.transform(newRecords),
    tolerance,
  );
});

describe('toOnnx of a Predictor', () => {
  const trainModel = (getLabel, options) =>
    train(
      trainRecords.map((record, i) => ({ ...record, y: getLabel(record, i) })),
      {
        label: 'y',
        methods: ['quantile', 'bins'],
        learningRates: [0.01],
        steps: 20,
        time: false,
        group: false,
        ...options,
      },
    );

  test.each([
    ['string', ({ km }) => (km > 15 ? 'far' : km > 3 ? 'mid' : 'near'), String],
    ['int64', ({ km }, i) => Number(km + (i % 3) > 15), BigInt],
    ['bool', ({ km }, i) => km + (i % 3) > 15, Number],
  ])('matches predict and probabilities for %s classes', async (type, getLabel, toElement) => {
    const model = await trainModel(getLabel, { balanced: type !== 'bool', keep: ['km'] });
    const { prediction, probabilities } = await runOnnxModel(model);
    expect(prediction.type).toBe(type);
    expect([...prediction.data]).toEqual(model.predict(newRecords).map((label) => toElement(label)));
    expectClose(toMatrix(probabilities), model.probabilities(newRecords), 1e-9);
  });

  test('matches predict for a non-negative regression target, and cannot be chained', async () => {
    const model = await trainModel(({ km }, i) => Math.max(0, km + ((i % 80) ** 2 % 31) / 3 - 12));
    const { prediction } = await runOnnxModel(model);
    expectClose(
      toMatrix(prediction),
      model.predict(newRecords).map((value) => [value]),
      1e-8,
    );
    expect(() => toOnnx([model, fit([[1], [2]], 'none')])).toThrow(matchError('BAD_OPTION', 'onnxPredictorInList'));
  });
});
