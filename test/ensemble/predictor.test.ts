import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { train } from '../../src/analysis/index.ts';
import { Mlp, Predictor } from '../../src/index.ts';
import { deserialize, serialize } from '../../src/utils/serialization.ts';
import { createArray, createTwoClassColumns, FAST_OPTIONS, sampleNormal, zipColumns } from '../analysis/tables.ts';
import { matchError } from '../errors.ts';
import { createMixedRecords, createUnusualRecords, hashOutputs } from './records.ts';

const version1Cases = JSON.parse(String(gunzipSync(readFileSync('test/fixtures/saved/predictor-v1.json.gz'))));
const options = { ...FAST_OPTIONS, label: 'y', importances: false };

describe('Predictor.fromJSON', () => {
  test.each(version1Cases)(
    'gives the bits of version 1, also after saving again: $saved.label',
    ({ saved, digest }) => {
      const model = Predictor.fromJSON(saved);
      expect([saved.version, model.toJSON().version]).toEqual([1, 2]);
      expect(hashOutputs(model, createUnusualRecords())).toBe(digest);
      expect(hashOutputs(Predictor.fromJSON(JSON.stringify(model)), createUnusualRecords())).toBe(digest);
      expect(model.countOutOfRange(createUnusualRecords())).toEqual([]);
    },
  );

  test.each([[[2, 1]], [[1]], [['0', 1]]])('rejects the outputRange %j', (outputRange) => {
    const format = { kind: 'Predictor', version: 2 };
    const saved = serialize(format, { ...deserialize<object>(format, version1Cases[1].saved), outputRange });
    expect(() => Predictor.fromJSON(saved)).toThrow(matchError('BAD_FILE', 'savedDataCorrupt'));
  });
});

describe('a regression Predictor', async () => {
  const [a, noise] = [sampleNormal(300, 1), sampleNormal(300, 2)];
  const records = a.map((value, i) => ({
    a: value,
    noise: noise[i],
    zero: 0,
    gaps: i % 5 ? i % 3 : null,
    y: 55 + 10 * value + (i % 7) / 7,
  }));
  const model = Predictor.fromJSON(JSON.stringify(await train(records, options)));
  const typicalRow = { a: 0, noise: 0, zero: 0, gaps: 1 };

  test.each([{ noise: 99_999 }, { noise: -1e300 }, { zero: 500 }])('is not disturbed by the cell %j', (cell) => {
    const [[column, value]] = Object.entries(cell);
    const rows = [typicalRow, { ...typicalRow, ...cell }, { ...typicalRow, ...cell }];
    expect(Math.abs(Number(model.predict(rows)[1]) - 55)).toBeLessThan(5);
    expect(model.countOutOfRange(rows)).toEqual([{ column, count: 2, examples: [value] }]);
  });

  test('extrapolates a little beyond the training range, and counts no training value', () => {
    const [edge, beyond] = model.predict([0, 0.5].map((offset) => ({ ...typicalRow, a: Math.max(...a) + offset })));
    expect(beyond).toBeGreaterThan(Number(edge) + 2);
    expect(model.countOutOfRange(records)).toEqual([]);
  });

  test('rejects an infinite value instead of clipping it', () => {
    expect(() => model.predict([typicalRow, { ...typicalRow, noise: Infinity }])).toThrow(
      matchError('NON_FINITE', 'infiniteNumber', { column: 'noise', row: 1 }),
    );
  });

  test('counts missing values only in columns that had none in training', () => {
    const rows = createArray(3, (i) => ({ ...typicalRow, gaps: null, noise: null, a: i || null }));
    expect(model.countMissing(rows)).toEqual([
      { column: 'a', count: 1 },
      { column: 'noise', count: 3 },
    ]);
  });

  test('bounds the prediction for a row that breaks a near-collinearity of whitened columns', async () => {
    const collinearRecords = a.map((value, i) => ({ a: value, b: value + 1e-6 * noise[i], y: 10 * value + noise[i] }));
    const whitenedModel = await train(collinearRecords, { ...options, methods: ['zca'] });
    expect(Math.abs(Number(whitenedModel.predict([{ a: 1, b: -1 }])[0]))).toBeLessThan(60);
  });

  test.each([
    ['lognormal', (value: number) => Math.exp(1.5 * value), 1],
    ['zero-inflated', (value: number) => Math.max(0, 100 * (value - 0.5)), 1],
    ['negative', (value: number) => -Math.exp(1.5 * value), -1],
  ])('keeps the sign and the mean of %s labels', async (_, getLabel, sign) => {
    const x = zipColumns(a, noise, sampleNormal(300, 3));
    const signedModel = await train({ x, y: a.map(getLabel) }, { ...FAST_OPTIONS, importances: false });
    const unboundedModel = Predictor.fromEnsemble({ ...signedModel.getEnsemble(), outputRange: undefined }, null);
    const [bounded, unbounded] = [signedModel, unboundedModel].map((each) =>
      each.predict(x).map((y) => sign * Number(y)),
    );
    expect(Math.min(...unbounded)).toBeLessThan(0);
    expect(Math.min(...bounded)).toBeGreaterThanOrEqual(0);
    const [boundedSum, unboundedSum] = [bounded, unbounded].map((values) => values.reduce((sum, y) => sum + y));
    expect(boundedSum / unboundedSum).toBeLessThan(1.05);
  });
});

test('Predictor.probabilities equals the mean over its preprocessors and networks', async () => {
  const methods = ['standardize', 'zca', 'bins'] as const;
  const model = await train(createMixedRecords(90, 1), { ...options, label: 'grade', methods, steps: 10, time: false });
  const rows = createUnusualRecords().slice(0, 1100);
  const outputs = model
    .toJSON()
    .members.flatMap(({ networks }, k) =>
      networks.map((network) => Mlp.fromJSON(network).probabilities(model.preprocessors[k].transform(rows)).data),
    );
  expect(model.preprocessors.length).toBeGreaterThan(1);
  expect(model.probabilities(rows).data).toEqual(
    outputs[0].map((_, i) => outputs.reduce((sum, values) => sum + values[i], 0) / outputs.length),
  );
});

describe('Predictor.predict with a threshold', async () => {
  const { a, b, y } = createTwoClassColumns();
  const x = zipColumns(a, b);
  const model = await train({ x, y }, { ...FAST_OPTIONS, steps: 20, balanced: true });
  const probabilities = model.probabilities(x);

  test.each([
    ['yes', 1, 'no'],
    ['no', 0, 'yes'],
  ])('predicts %s from that probability upward', (positive, index, negative) => {
    const threshold = probabilities.data[2 * 5 + index];
    const expected = x.map((_, i) => (probabilities.data[2 * i + index] >= threshold ? positive : negative));
    expect(model.predict(x, { positive, threshold })).toEqual(expected);
    expect(model.decide(probabilities, { positive, threshold })).toEqual(expected);
    expect(model.predict(x, { positive })).toEqual(model.predict(x));
  });

  test('matches the positive class by value, and defaults to 1', async () => {
    const numericModel = await train(
      { x, y: y.map((label) => Number(label === 'yes')) },
      { ...FAST_OPTIONS, steps: 20 },
    );
    expect(numericModel.predict(x, { threshold: 0 })).toEqual(x.map(() => 1));
    expect(numericModel.predict(x, { positive: '0.0', threshold: 0 })).toEqual(x.map(() => 0));
  });

  test.each([
    [{ threshold: 0.3 }, 'positiveClassRequired'],
    [{ positive: 'Yes', threshold: 0.3 }, 'unknownPositiveClass'],
    [{ positive: 'yes', threshold: 30 }, 'invalidOption'],
  ])('rejects %j', (decisionOptions, id) => {
    expect(() => model.predict(x, decisionOptions)).toThrow(matchError('BAD_OPTION', id));
  });

  test.each(version1Cases)('rejects a model without two classes: $saved.label', ({ saved }) => {
    expect(() => Predictor.fromJSON(saved).predict([], { threshold: 0.3 })).toThrow(
      matchError('BAD_OPTION', 'thresholdRequiresTwoClasses'),
    );
  });
});
