import { describe, expect, test } from 'vitest';
import { compare, train } from '../../src/analysis/index.ts';
import { configure, fit, Predictor, toRows } from '../../src/index.ts';
import { loadTyped } from '../../src/io/index.ts';
import { Random } from '../../src/runtime/random.ts';
import { matchError } from '../errors.ts';
import {
  createArray,
  createTable,
  createTwoClassColumns,
  FAST_OPTIONS,
  openFixtureTable,
  sampleNormal,
  zipColumns,
} from './tables.ts';

const computeTrueFraction = (flags: boolean[]) => flags.filter(Boolean).length / flags.length;

/** The label equals `member` in the north region, and `age > 50` elsewhere. */
function createCustomerRecords(count: number, seed: number) {
  const random = new Random(seed);
  return createArray(count, (id) => {
    const [age, region, member] = [
      20 + 60 * random.nextUniform(),
      ['north', 'south', 'east'][random.nextInteger(3)],
      random.nextInteger(2) > 0,
    ];
    return {
      id,
      age,
      region,
      member,
      income: id % 9 ? random.nextNormal() : null,
      buys: region === 'north' ? member : age > 50,
    };
  });
}

describe('train', () => {
  describe('on records', async () => {
    const options = { label: 'buys', methods: ['standardize', 'bins'], learningRates: [0.01], steps: 300 } as const;
    const [trainRecords, testRecords] = [createCustomerRecords(400, 1), createCustomerRecords(300, 2)];
    const model = await train(trainRecords, options);

    test('predicts labels in their original type and matches fields by name', () => {
      const predictions = model.predict(
        testRecords.map(({ member, region, income, age }) => ({ member, region, income, age })),
      );
      expect(model.classes).toEqual([false, true]);
      expect(
        computeTrueFraction(predictions.map((prediction, i) => prediction === testRecords[i].buys)),
      ).toBeGreaterThan(0.93);
      expect(toRows(model.probabilities(testRecords)).map(([no, yes]) => [no + yes, yes > no])).toEqual(
        predictions.map((prediction) => [expect.closeTo(1, 12), prediction]),
      );
      expect(model.predict([])).toEqual([]);
    });

    test('round-trips through JSON bit-identically and rejects corrupt JSON', () => {
      const json = JSON.stringify(model);
      const restoredModel = Predictor.fromJSON(json);
      expect(restoredModel.probabilities(testRecords)).toEqual(model.probabilities(testRecords));
      expect(restoredModel.report).toStrictEqual(model.report);
      expect(() => Predictor.fromJSON(json.replace('"north"', '"NORTH"'))).toThrow(
        matchError('BAD_FILE', 'savedDataCorrupt'),
      );
      expect(() => Predictor.fromJSON(JSON.stringify(model.preprocessors[0]))).toThrow(
        matchError('BAD_FILE', 'savedFormatMismatch', { kind: 'Predictor' }),
      );
    });

    test('counts unseen categories and rejects rows with the wrong columns', () => {
      const unseenRecords = testRecords.slice(0, 5).map((row, i) => ({ ...row, region: i < 2 ? 'west' : row.region }));
      expect(model.unseenCategories(unseenRecords)).toEqual([{ column: 'region', rows: 2 }]);
      expect(() => model.predict(testRecords.map(({ age, ...rest }) => ({ ...rest, agee: age })))).toThrow(
        matchError('BAD_SHAPE', 'absentColumn', { column: 'age' }),
      );
      expect(() => model.predict([[1, 2, 3, 4]])).toThrow(matchError('BAD_SHAPE', 'predictorRequiresRecords'));
    });

    test('accepts an absent column only if it had missing values in training', () => {
      const { age, income, ...rest } = testRecords[1];
      expect(model.probabilities([{ ...rest, age }])).toEqual(model.probabilities([{ ...rest, age, income: null }]));
      expect(() => model.predict([{ ...rest, age, Income: income }])).toThrow(
        matchError('BAD_SHAPE', 'absentColumn', { column: 'income' }),
      );
      expect(() => model.predict([{ region: 'north', member: true, income }])).toThrow(
        matchError('BAD_SHAPE', 'absentColumn', { column: 'age' }),
      );
      expect(model.predict([{ ...rest, income, age: null }])).toHaveLength(1);
    });

    test('reports the same search as compare and a confusion matrix that matches its score', async () => {
      const { test: _, ...validationResult } = await compare(trainRecords, options);
      const { confusion, score, metric } = model.report.test;
      expect(model.report).toMatchObject({ ...validationResult, beatsGuessing: true, learnedRows: 400 });
      const [noRecall, yesRecall] = confusion.counts.map((row, k) => row[k] / (row[0] + row[1]));
      expect([metric, (noRecall + yesRecall) / 2]).toEqual([
        validationResult.plan.metric,
        expect.closeTo(score.mean, 12),
      ]);
    });

    test('contains the preprocessor that its recipe reproduces', () => {
      const {
        recipe: { columns, missing, flagMissing },
        chosen,
      } = model.report;
      const expectedPreprocessor = fit(trainRecords, chosen[0].step, { columns, missing, flagMissing });
      expect(model.preprocessors[0].outputColumns).toEqual(expectedPreprocessor.outputColumns);
      expect([...model.preprocessors[0].transform(testRecords).data]).toEqual(
        Array.from(expectedPreprocessor.transform(testRecords).data, (value) => expect.closeTo(value, 10)),
      );
    });
  });

  test('predicts in target units from a matrix with or without its id column', async () => {
    const [a, b] = [sampleNormal(300, 1), sampleNormal(300, 2)];
    const x = zipColumns(
      createArray(300, (i) => i),
      a,
      b,
    );
    const model = await train(
      { x, y: a.map((value, i) => 5e9 + 1e6 * (value - b[i])) },
      { ...FAST_OPTIONS, steps: 300 },
    );
    const [prediction] = model.predict([[999, 1, -0.5]]);
    expect(Math.abs(Number(prediction) - 5.0015e9)).toBeLessThan(1e5);
    expect(model.predict([[1, -0.5]])).toEqual([prediction]);
    expect(model.report.test).toMatchObject({ metric: 'r2', confusion: null, residuals: { actual: { length: 60 } } });
    expect(() => model.predict([[1]])).toThrow(matchError('BAD_SHAPE', 'predictorInputWidth', { expectedWidth: 3 }));
    expect(() => model.probabilities(x)).toThrow(matchError('BAD_OPTION', 'predictorHasNoClasses'));
  });

  test('raises minority recall with balanced and leaves the probabilities unchanged', async () => {
    const y = createArray(600, (i) => (i % 15 ? 'common' : 'rare'));
    const x = sampleNormal(600, 1).map((value, i) => [value + 1.5 * Number(y[i] === 'rare')]);
    const [unbalancedModel, balancedModel] = await Promise.all(
      [false, true].map((balanced) => train({ x, y }, { ...FAST_OPTIONS, balanced })),
    );
    const rareRows = x.filter((_, i) => y[i] === 'rare');
    expect(computeTrueFraction(unbalancedModel.predict(rareRows).map((label) => label === 'rare'))).toBeLessThan(0.4);
    expect(computeTrueFraction(balancedModel.predict(rareRows).map((label) => label === 'rare'))).toBeGreaterThan(0.6);
    expect(balancedModel.probabilities(x)).toEqual(unbalancedModel.probabilities(x));
    expect(unbalancedModel.report.test.probabilities.balancedScore).toBe(balancedModel.report.test.score.mean);
    expect([unbalancedModel.report.beatsGuessing, balancedModel.report.beatsGuessing]).toEqual([true, true]);
  });

  test('reports the score of the final model on an external test set', async () => {
    const testData = createTwoClassColumns(50, 2);
    const model = await train(await createTable(createTwoClassColumns()), {
      ...FAST_OPTIONS,
      test: await createTable(testData),
    });
    const { rows } = await loadTyped(await createTable(testData), { columns: model.forms });
    expect(model.report.test.metrics.accuracy).toBe(
      computeTrueFraction(model.predict(rows).map((label, i) => label === testData.y[i])),
    );
    expect(model.report.learnedRows).toBe(100);
  });

  test('preserves the spelling of numeric labels and matches test labels by value', async () => {
    const createLabelledTable = ({ a, b, y }, no: string, yes: string) =>
      createTable({ a, b, y: y.map((label) => (label === 'no' ? no : yes)) });
    const testData = await createLabelledTable(createTwoClassColumns(40, 2), '2', '10');
    const model = await train(await createLabelledTable(createTwoClassColumns(), '2.0', '10.0'), {
      ...FAST_OPTIONS,
      test: testData,
    });
    expect(model.classes).toEqual(['2.0', '10.0']);
    expect(model.report.plan.testRows).toBe(40);
  });

  test('reports beatsGuessing: false on noise and throws if every network diverges', async () => {
    const { b, y } = createTwoClassColumns(200);
    expect((await train({ x: zipColumns(b), y }, FAST_OPTIONS)).report).toMatchObject({
      beatsGuessing: false,
      recommended: null,
    });
    await expect(
      train({ x: zipColumns(b), y: b.toReversed() }, { ...FAST_OPTIONS, learningRates: [1e300] }),
    ).rejects.toMatchObject({
      code: 'DIVERGED',
    });
  });

  test('returns the same model for any thread count and reports monotonic progress', async () => {
    const models = [];
    for (const threads of [1, 2]) {
      configure({ threads });
      const fractions: number[] = [];
      const options = {
        methods: ['standardize', 'quantile'],
        learningRates: [0.01],
        onProgress: (fraction) => fractions.push(fraction),
      } as const;
      models.push((await train(await openFixtureTable('wine', 'cultivar'), options)).toJSON());
      expect(fractions).toEqual(fractions.toSorted((a, b) => a - b).with(-1, 1));
    }
    expect(models[1]).toEqual(models[0]);
  });

  test('rejects with the abort reason', async () => {
    const controller = new AbortController();
    const options = { signal: controller.signal, onProgress: () => controller.abort('enough') };
    await expect(train(await openFixtureTable('wine', 'cultivar'), options)).rejects.toBe('enough');
  });

  test('fits every singleton category of a table that is loaded in chunks', async () => {
    const rowCount = 110_000;
    const [a, y] = [sampleNormal(rowCount, 1), sampleNormal(rowCount, 2)];
    const records = a.map((value, i) => ({ a: value, word: i < 40 ? `once${i}` : `w${i % 70}`, y: value + y[i] / 10 }));
    const model = await train(records, { ...FAST_OPTIONS, label: 'y', steps: 150 });
    expect(model.report.test.score.mean).toBeGreaterThan(0.95);
    expect(model.unseenCategories(records)).toEqual([]);
  });
});
