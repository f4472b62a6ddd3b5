import { describe, expect, test } from 'vitest';
import { compare, evaluate, train } from '../../src/analysis/index.ts';
import { computeImportances } from '../../src/analysis/train/importance.ts';
import { createInt32Range } from '../../src/utils/index-arrays.ts';
import { matchError } from '../errors.ts';
import { createArray, createTable, createTwoClassColumns, FAST_OPTIONS, sampleNormal, zipColumns } from './tables.ts';

describe('evaluate on two classes', async () => {
  const columns = createTwoClassColumns(60, 2);
  const { a, b, y } = columns;
  const records = y.map((label, i) => ({ y: label, b: b[i], a: a[i] }));
  const model = await train(await createTable(createTwoClassColumns()), {
    ...FAST_OPTIONS,
    test: await createTable(columns),
  });

  test('gives the test result of train for every kind of input', async () => {
    const inputs = [
      await createTable(columns),
      await createTable({ y, b, a }, { label: undefined }),
      records,
      { x: zipColumns(a, b), y },
      { x: zipColumns(b, a), y, columns: ['b', 'a'] },
    ];
    for (const data of inputs) {
      const evaluation = await evaluate(model, data);
      expect(evaluation).toMatchObject({ rows: 60, ...model.report.test });
      expect(JSON.parse(JSON.stringify(evaluation))).toStrictEqual(evaluation);
    }
  });

  test('scores the predictions at a threshold, and draws the curves of the positive class', async () => {
    const options = { positive: 'no', threshold: 0.02 };
    const { metrics, probabilities } = await evaluate(model, records, options);
    const correctCount = model.predict(records, options).filter((label, i) => label === y[i]).length;
    expect([metrics.accuracy, probabilities.curves.positive]).toEqual([correctCount / 60, 'no']);
    expect(metrics.accuracy).toBeLessThan(model.report.test.metrics.accuracy);
    expect(metrics.rocAuc).toBe(model.report.test.metrics.rocAuc);
  });

  test('skips and counts missing and unknown labels', async () => {
    const otherRecords = [null, 'maybe', 'maybe'].map((label) => ({ a: 1, b: 1, y: label }));
    expect(await evaluate(model, [...otherRecords, ...records])).toMatchObject({
      rows: 60,
      metrics: model.report.test.metrics,
      unlabelledRows: 1,
      unknownClasses: [{ name: 'maybe', rows: 2 }],
    });
    await expect(evaluate(model, otherRecords)).rejects.toEqual(matchError('TOO_LITTLE_DATA', 'tooFewRowsToEvaluate'));
  });

  test('has no ROC AUC on rows of one class', async () => {
    const { metrics, probabilities } = await evaluate(
      model,
      records.filter((record) => record.y === 'no'),
    );
    expect([metrics.rocAuc, probabilities.curves, metrics.classes[1].rows]).toEqual([null, null, 0]);
  });

  test('rejects data without labels, and a model that is not a Predictor', async () => {
    await expect(evaluate(model, [{ a: 1, b: 2 }])).rejects.toEqual(
      matchError('BAD_SHAPE', 'absentColumn', { column: 'y' }),
    );
    await expect(evaluate(model, zipColumns(a, b))).rejects.toEqual(matchError('BAD_OPTION', 'labelsNeeded'));
    await expect(evaluate(model, { x: [[1, 2]], y })).rejects.toEqual(matchError('BAD_SHAPE', 'sampleCountMismatch'));
    await expect(evaluate(model.toJSON(), records)).rejects.toEqual(matchError('BAD_OPTION', 'invalidOption'));
  });
});

describe('a regression on columns of known importance', async () => {
  function createRecords(count: number, seed: number) {
    const [strong, weak, noise] = createArray(3, (j) => sampleNormal(count, seed + 100 * j));
    return createArray(count, (i) => {
      const town = ['Ely', 'Rye'][i % 2];
      return { noise: noise[i], weak: weak[i], town, strong: strong[i], y: 3 * strong[i] + weak[i] + 4 * (i % 2) };
    });
  }
  const testRecords = createRecords(400, 2);
  const model = await train(createRecords(300, 1), { ...FAST_OPTIONS, label: 'y', steps: 150, test: testRecords });

  test('is evaluated from records, or from a table opened without a label', async () => {
    const errors = model.predict(testRecords).map((prediction, i) => Math.abs(Number(prediction) - testRecords[i].y));
    const columns = Object.fromEntries(
      Object.keys(testRecords[0]).map((key) => [key, testRecords.map((row) => row[key])]),
    );
    for (const data of [testRecords, await createTable(columns, { label: undefined })])
      expect((await evaluate(model, data)).metrics.mae).toBeCloseTo(
        errors.reduce((sum, error) => sum + error) / 400,
        12,
      );
    await expect(evaluate(model, [...testRecords, { ...testRecords[0], y: 'high' }])).rejects.toEqual(
      matchError('BAD_VALUE', 'labelIsNoQuantity', { value: 'high', row: 401 }),
    );
  });

  test('has importances whose intervals contain twice the explained fraction of the variance', () => {
    const expected = { strong: 18 / 14, town: 8 / 14, weak: 2 / 14, noise: 0 };
    const { importances } = model.report;
    expect(importances.map(({ column }) => column)).toEqual(Object.keys(expected));
    for (const { column, interval } of importances) {
      expect(interval[0] - 0.002).toBeLessThan(expected[column]);
      expect(interval[1] + 0.002).toBeGreaterThan(expected[column]);
      expect(interval[1] - interval[0]).toBeLessThan(0.01 + expected[column] / 2);
    }
  });

  test('has wider importance intervals if the test rows are copies within groups', async () => {
    const copies = createArray(200, (i) => testRecords[i % 20]);
    const rows = { frame: model.convertInput(copies, 'test'), y: Float64Array.from(copies, ({ y }) => y) };
    const widths = [];
    for (const groupIds of [createInt32Range(0, 200), createInt32Range(0, 200).map((i) => i % 20)]) {
      const [{ interval }] = await computeImportances(
        model.getEnsemble(),
        { ...rows, groupIds },
        { flopBudget: 3e8, seed: 1 },
      );
      widths.push(interval[1] - interval[0]);
    }
    expect(widths[1]).toBeGreaterThan(2 * widths[0]);
  });
});

test('train finds the informative columns among 60, and skips the importances on request', async () => {
  const x = zipColumns(...createArray(60, (j) => sampleNormal(300, j)));
  const data = { x, y: x.map((row) => row[7] + row[41] > 0) };
  const options = { ...FAST_OPTIONS, learningRates: [0.005] };
  const { importances } = (await train(data, options)).report;
  const leadingColumns = importances.slice(0, 2).map(({ column }) => column);
  expect([importances.length, leadingColumns.sort()]).toEqual([60, ['column 42', 'column 8']]);
  expect((await train(data, { ...options, steps: 1, importances: false })).report.importances).toEqual([]);
});

test('train calls a model skilful from its probabilities, in the metric of compare', async () => {
  const y = createArray(1000, (i) => (i % 10 ? 'no' : 'yes'));
  const data = { x: sampleNormal(1000, 1).map((value, i) => [value + 1.3 * Number(y[i] === 'yes')]), y };
  const { test: result, beatsGuessing } = (await train(data, FAST_OPTIONS)).report;
  expect([beatsGuessing, result.metric]).toEqual([true, (await compare(data, FAST_OPTIONS)).plan.metric]);
  expect(result.metrics.accuracy).toBeLessThan(0.92);
  expect(result.probabilities.rocAuc.interval[0]).toBeGreaterThan(0.6);
  expect(result.probabilities.curves).toMatchObject({ positive: 'yes', balancedThreshold: 0.1 });
});
