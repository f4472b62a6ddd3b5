// Records and typed rows: encoding of categories, booleans and dates, and column matching.

import { describe, expect, test } from 'vitest';
import { diagnose, fit, fitBatches, methods, Preprocessor, toRows, toTypedRows } from '../../src/index.ts';
import { matchError } from '../errors.ts';
import { generateNormalRows, splitIntoBatches } from './inputs.ts';
import { expectClose } from './oracles.ts';

const DAY_MS = 86_400_000;
const reloadPreprocessor = (fitted) => Preprocessor.fromJSON(JSON.stringify(fitted));
const transformToRecord = (fitted, record) => {
  const { data } = fitted.transform([record]);
  return Object.fromEntries(fitted.outputColumns.map((name, j) => [name, data[j]]));
};
const toRecords = (name, values) => values.map((value) => ({ [name]: value }));
const expandCounts = (counts) => Object.entries(counts).flatMap(([value, count]) => Array(count).fill(value));

const generatePeople = (count, seed) =>
  generateNormalRows(count, 5, seed).map(([a, b, c, d, e], i) => ({
    age: i % 7 === 3 ? null : 40 + 10 * a,
    sex: b > 0 ? 'female' : 'male',
    joined: i % 11 === 5 ? undefined : new Date(Date.UTC(2020, 0, 1) + Math.round(200 * c * DAY_MS)),
    member: d > 0.5,
    port: i % 13 === 1 ? null : 'CQS'[i % 3],
    fare: 30 + e * e * 20 + a,
  }));
const options = { missing: 'median', flagMissing: true };

describe.each(methods)('fit: %s on records', (method) => {
  const [train, testRecords] = [generatePeople(300, 1), generatePeople(40, 2)];
  const fitted = fit(train, method, options);
  const z = fitted.transform(testRecords);

  test('batches, typed rows and shuffled rows give the same fit', async () => {
    const typedRows = toTypedRows(train);
    const readTypedBatches = () => splitIntoBatches(train, [120]).map((batch) => toTypedRows(batch, typedRows.columns));
    for (const otherFit of [
      await fitBatches(() => splitIntoBatches(train, [1, 4, 100]), method, options),
      await fitBatches(readTypedBatches, method, options),
      fit(typedRows, method, options),
      fit(train.toReversed(), method, options),
    ]) {
      expect(otherFit.outputColumns).toEqual(fitted.outputColumns);
      expectClose(otherFit.transform(testRecords), z, 1e-10);
    }
  });

  test('output is bit-identical for single rows and after a JSON round trip', () => {
    expect(testRecords.flatMap((record) => toRows(fitted.transform([record])))).toEqual(toRows(z));
    expect(reloadPreprocessor(fitted).transform(JSON.parse(JSON.stringify(testRecords)))).toEqual(z);
    expect(reloadPreprocessor(fitted).toJSON()).toEqual(fitted.toJSON());
    expect(fitted.transform([])).toMatchObject({ rows: 0, cols: z.cols });
  });

  test('transforms numbers and date trends, and passes other encoded columns through', () => {
    const encodingOnlyFit = fit(train, 'none', options);
    const selectOutputs = (preprocessor, x, isNumeric) =>
      toRows(preprocessor.transform(x)).map((row) =>
        row.filter((_, j) => isNumeric === ['value', 'component', 'ramp'].includes(preprocessor.outputOrigins[j].role)),
      );
    expect(selectOutputs(fitted, testRecords, false)).toEqual(selectOutputs(encodingOnlyFit, testRecords, false));
    const completeRecords = train.filter(({ age, joined }) => age && joined);
    const [encodingFit, methodFit] = [fit(completeRecords, 'none'), fit(completeRecords, method)];
    const numbers = selectOutputs(encodingFit, completeRecords, true);
    expectClose(selectOutputs(methodFit, completeRecords, true), fit(numbers, method).transform(numbers), 1e-12);
  });

  test('rows outside `rows` affect no parameter, category or missing indicator', () => {
    const excludedRecords = testRecords.map((record) => ({
      ...record,
      sex: 'other',
      member: null,
      fare: null,
      joined: new Date(0),
    }));
    const table = toTypedRows([...excludedRecords, ...train]);
    const rows = Int32Array.from(train.keys(), (i) => excludedRecords.length + i);
    const subsetFit = fit(table, method, { ...options, rows });
    expect(subsetFit.transform(table, { rows })).toEqual(fitted.transform(train));
    subsetFit.transform(excludedRecords);
    expect(subsetFit.toJSON()).toEqual(fitted.toJSON());
    expect(fit(table, method, options).outputColumns).toEqual(expect.arrayContaining(['sex=other', 'fare:missing']));
  });
});

test('`fit` preserves column order and appends numeric missing indicators last', () => {
  const train = [
    { age: 20, sex: 'male', member: true, length: 1 },
    { age: null, sex: 'female', member: false, length: 2 },
    { age: 40, sex: '', member: true, length: 6 },
  ];
  const fitted = fit(train, 'center', options);
  expect(
    Object.entries(transformToRecord(fitted, { length: 5, member: false, sex: 'female', age: null, id: 7 })),
  ).toEqual([
    ['age', 0],
    ['sex=female', 1],
    ['sex=male', 0],
    ['sex:missing', 0],
    ['member=false', 1],
    ['member=true', 0],
    ['length', 2],
    ['age:missing', 1],
  ]);
  expect(fitted.outputOrigins.map(({ input }) => input)).toEqual([0, 1, 1, 1, 2, 2, 3, 0]);
  expect(fitted.forms.map(({ kind }) => kind)).toEqual(['number', 'text', 'boolean', 'number']);
  expect(() => fitted.toAffine()).toThrow(matchError('BAD_OPTION', 'notAffine', { step: 'encode' }));
  expect(() => fitted.inverseTransform([Array(8).fill(0)])).toThrow(
    matchError('BAD_OPTION', 'notInvertible', { step: 'encode' }),
  );
});

describe('fit: categories', () => {
  test('encodes an unseen value as all zeros, or as rare if a rare column exists', () => {
    const fitWithoutRare = fit(toRecords('c', ['a', 'b']), 'zca');
    expect(transformToRecord(fitWithoutRare, { c: 'z' })).toEqual({ 'c=a': 0, 'c=b': 0 });
    const fitWithRare = reloadPreprocessor(fit(toRecords('c', expandCounts({ a: 500, b: 500, x: 1, y: 4 })), 'zca'));
    for (const c of ['x', 'z'])
      expect(transformToRecord(fitWithRare, { c })).toEqual({ 'c=a': 0, 'c=b': 0, 'c:rare': 1 });
    expect(fitWithRare.countUnseen(toRecords('c', ['a', 'x', 'z', null, 'z', 'w']))).toEqual([
      { column: 'c', count: 3, examples: ['z', 'w'], exact: true },
    ]);
    expect(fitWithRare.countUnseen(toRecords('c', ['a', 'y']))).toEqual([]);
  });

  test('`maxCategories` retains the most frequent values and breaks ties lexicographically', () => {
    const train = toRecords('c', expandCounts({ d: 3, c: 3, z: 9, a: 2 }));
    expect(fit(train, 'none', { maxCategories: 2 }).outputColumns).toEqual(['c=c', 'c=z', 'c:rare']);
  });

  test('finds the frequent values in any row order after the counters overflow', () => {
    const names = Array.from({ length: 100_000 }, (_, i) => `passenger number ${i}`);
    const [leadingValues, trailingValues] = [expandCounts({ a: 12, b: 10 }), expandCounts({ c: 11, d: 10 })];
    const train = toRecords('c', [...leadingValues, ...names, ...trailingValues]);
    const fitted = fit(train, 'none');
    expect(fitted.outputColumns).toEqual(['c=a', 'c=c', 'c:rare']);
    expect(fit(train.toReversed(), 'none').toJSON()).toEqual(fitted.toJSON());
    expect(fitted.countUnseen([{ c: 'new' }])).toMatchObject([{ count: 1, exact: false }]);
  });

  test('accepts `__proto__` as a name and deduplicates output names', () => {
    const train = JSON.parse(
      '[{"__proto__": "constructor", "a": "b", "a=b": 1}, {"__proto__": "x", "a": "b", "a=b": 2}]',
    );
    expect(reloadPreprocessor(fit(train, 'none')).outputColumns).toEqual([
      '__proto__=constructor',
      '__proto__=x',
      'a=b#2',
      'a=b',
    ]);
  });
});

describe('fit: dates', () => {
  const generateDateRecords = (intervalMs, count, start = Date.UTC(2021, 0, 1)) =>
    Array.from({ length: count }, (_, i) => ({ t: new Date(start + i * intervalMs) }));
  const getFittedCycles = (train) =>
    fit(train, 'none').outputColumns.flatMap((name) => /:(.*)-sin/.exec(name)?.[1] ?? []);

  test.each([
    ['ten hours', generateDateRecords(DAY_MS / 24, 10), []],
    ['a day of hours', generateDateRecords(DAY_MS / 24, 24), ['day']],
    ['ninety days', generateDateRecords(DAY_MS, 90), ['week']],
    ['two years of weeks', generateDateRecords(7 * DAY_MS, 104), ['year']],
    ['July of ten years', Array.from({ length: 10 }, (_, i) => ({ t: new Date(Date.UTC(2010 + i, 6, 1)) })), ['week']],
    ['hours of years before 1970', generateDateRecords(DAY_MS / 2, 900, Date.UTC(1950, 0, 1)), ['day', 'week', 'year']],
  ])('%s: encodes the cycles that are spanned and vary in phase', (_, train, cycles) =>
    expect(getFittedCycles(train)).toEqual(cycles),
  );

  test('clamps the trend to the training range and extrapolates the cycles', () => {
    const fitted = fit(generateDateRecords(DAY_MS / 2, 801), 'none');
    // A Tuesday, 18 hours into the year's 59th day.
    const phases = [0.75, 1.75 / 7, 58.75 / 365];
    const expected = phases.flatMap((phase) => [Math.sin(2 * Math.PI * phase), Math.cos(2 * Math.PI * phase)]);
    for (const t of [new Date('2023-02-28T18:00Z'), '2023-02-28 18:00', '2023-03-01T02:00+08:00']) {
      expectClose(fitted.transform([{ t }]), [[1, ...expected]], 1e-15);
    }
    expect(['1900-01-01', '2021-04-11'].map((t) => transformToRecord(fitted, { t }).t)).toEqual([0, 0.25]);
  });

  test('encodes a missing date as the imputed trend and zero cycle features', () => {
    const train = [...generateDateRecords(DAY_MS, 9), { t: new Date(Number.NaN) }];
    expect(Object.values(transformToRecord(fit(train, 'none', options), { t: null }))).toEqual([0.5, 0, 0, 1]);
    expect(() => fit(train, 'none')).toThrow(matchError('NON_FINITE', 'missingNumber', { column: 't', row: 9 }));
  });

  test('parses an ambiguous date only with a fitted `dateOrder`', () => {
    const table = toTypedRows(generateDateRecords(DAY_MS, 101));
    expect(() => fit(table, 'none').transform([{ t: '02/01/2021' }])).toThrow(
      matchError('BAD_VALUE', 'unlikeTrainingKind', { column: 't', was: 'date' }),
    );
    const dayFirst = reloadPreprocessor(
      fit({ ...table, columns: [{ name: 't', kind: 'date', dateOrder: 'dmy' }] }, 'none'),
    );
    expect(transformToRecord(dayFirst, { t: '02/01/2021' }).t).toBe(0.01);
  });

  test('accepts Temporal dates, and treats those without a time zone as UTC', () => {
    const noon = Temporal.Instant.from('2024-03-01T12:00Z');
    const utc = noon.toZonedDateTimeISO('UTC');
    const dates = [noon, noon.toZonedDateTimeISO('Asia/Kolkata'), utc.toPlainDateTime(), utc.toPlainDate()];
    const { columns, x } = toTypedRows(toRecords('t', dates));
    expect(columns[0].kind).toBe('date');
    expect([...x.data]).toEqual([12, 12, 12, 0].map((hour) => Date.UTC(2024, 2, 1, hour)));
  });

  test('infers a date column only if every string is in ISO format', () => {
    expect(fit(toRecords('t', ['2020-01-01', '2020-01-02T10:00:00.000Z']), 'none').forms[0].kind).toBe('date');
    expect(fit(toRecords('t', ['2020-01-01', 'never', '2020-01-02']), 'none').forms[0].kind).toBe('text');
  });
});

describe('transform: column matching', () => {
  const createWeightTable = (unit, data = [60, 80]) => ({
    columns: [{ name: 'weight', kind: 'number', unit, missingCodes: ['-999'] }],
    x: { rows: data.length, cols: 1, data: Float64Array.from(data) },
    text: [],
  });

  test('applies the fitted column forms and rejects a different kind or unit', () => {
    const fitted = reloadPreprocessor(fit(createWeightTable('kg'), 'center', { missing: 'mean' }));
    expect(fitted.forms).toEqual(createWeightTable('kg').columns);
    expect([...fitted.transform([{ weight: -999 }, { weight: 71 }]).data]).toEqual([0, 1]);
    expect(() => fitted.transform(createWeightTable('g'))).toThrow(
      matchError('BAD_VALUE', 'unlikeTrainingUnit', { column: 'weight', was: 'kg', is: 'g' }),
    );
    expect(() => fitted.transform(createWeightTable(''))).toThrow(
      matchError('BAD_VALUE', 'unlikeTrainingUnit', { column: 'weight', is: '' }),
    );
    expect(() => fitted.transform([{ weight: '70' }])).toThrow(
      matchError('BAD_VALUE', 'unlikeTrainingKind', { column: 'weight', was: 'number', is: 'text' }),
    );
    expect(() => fitted.transform(toTypedRows([{ weight: 'a' }]))).toThrow(
      matchError('BAD_VALUE', 'unlikeTrainingKind', { was: 'number' }),
    );
  });

  test('matches records by name against a matrix fit with `columns`', () => {
    const x = generateNormalRows(9, 2);
    const fitted = fit(x, 'zca', { columns: ['a', 'b'] });
    expect(fitted.transform([{ b: 2, note: [], a: 1 }])).toEqual(fitted.transform([[1, 2]]));
    expect(fitted.transform(toTypedRows([{ b: 2, note: 'x', a: 1 }]))).toEqual(fitted.transform([[1, 2]]));
    expect(() => fit(x, 'zca').transform([{ a: 1, b: 2 }])).toThrow(matchError('BAD_SHAPE', 'fitHasNoColumnNames'));
  });

  test('rejects an absent column unless it is imputed and no key is unknown', () => {
    const [strictFit, imputingFit] = [{}, options].map((fitOptions) => fit([{ age: 1, sex: 'f' }], 'none', fitOptions));
    expect(() => strictFit.transform([{ age: 1 }])).toThrow(matchError('BAD_SHAPE', 'absentColumn', { column: 'sex' }));
    expect(() => imputingFit.transform([{ Age: 5, sex: 'f' }])).toThrow(
      matchError('BAD_SHAPE', 'absentColumn', { column: 'age', present: ['Age', 'sex'] }),
    );
    expect(transformToRecord(imputingFit, { sex: 'f' })).toEqual({ age: 1, 'sex=f': 1 });
    expect(() => imputingFit.transform([[1, 0]])).toThrow(
      matchError('BAD_SHAPE', 'matrixForCategoricalFit', { column: 'sex' }),
    );
  });

  test('reads class getters and rejects a Map or Promise as a record', () => {
    const fitted = fit([{ age: 1, constructor: 2 }], 'none', options);
    class Person {
      get age() {
        return 7;
      }
    }
    expect(toRows(fitted.transform([new Person()]))).toEqual([[7, 2]]);
    expect(() => fitted.transform([new Map([['age', 7]])])).toThrow(
      matchError('BAD_SHAPE', 'matrixRowNotArray', { row: 0 }),
    );
    expect(() => fitted.transform([{ age: 7 }, Promise.resolve({})])).toThrow(
      matchError('BAD_SHAPE', 'rowNotRecord', { row: 1 }),
    );
  });

  test('rejects a reference to a duplicated column name', () => {
    const columns = ['a', 'a'];
    expect(() => fit([[1, 2]], { method: 'center', columns: ['a'] }, { columns })).toThrow(
      matchError('BAD_VALUE', 'repeatedColumnName'),
    );
    expect(() => fit([[1, 2]], 'center', { columns, passthrough: ['a'] })).toThrow(
      matchError('BAD_VALUE', 'repeatedColumnName'),
    );
  });

  test('`columns` selects and orders the columns of a table', () => {
    const train = [{ id: {}, a: 1, b: 2 }];
    expect(fit(train, 'none', { columns: ['b', 'a'] }).outputColumns).toEqual(['b', 'a']);
    expect(() => fit(train, 'none', { columns: ['c'] })).toThrow(
      matchError('BAD_SHAPE', 'absentColumn', { column: 'c' }),
    );
    expect(() => fit(train, 'none')).toThrow(
      matchError('BAD_VALUE', 'unsupportedRecordValue', { column: 'id', row: 0, actual: 'Object' }),
    );
  });

  test('identifies invalid records in its errors', async () => {
    expect(() => fit(toRecords('a', [1, 'n/a']), 'none')).toThrow(
      matchError('BAD_VALUE', 'mixedKinds', { column: 'a', kinds: ['number', 'text'], value: 'n/a' }),
    );
    expect(() => fit([{ a: 1 }, null], 'none')).toThrow(matchError('BAD_SHAPE', 'rowNotRecord', { row: 1 }));
    expect(() => fit([{ a: 1 }], 'none').transform({ a: 1 })).toThrow(
      matchError('BAD_SHAPE', 'notMatrix', { isSingleRow: true }),
    );
    expect(() => diagnose([{ a: 1 }])).toThrow(matchError('BAD_SHAPE', 'matrixRowNotArray', { isSingleRow: false }));
    expect(() => fit([{}], 'none')).toThrow(matchError('BAD_SHAPE', 'emptyFitInput', { rows: 1, cols: 0 }));
    const readBatches = () => [toRecords('a', [1, 2]), toRecords('a', [3, Infinity])];
    await expect(fitBatches(readBatches, 'none')).rejects.toThrow(
      matchError('NON_FINITE', 'infiniteNumber', { column: 'a', row: 3 }),
    );
    await expect(fitBatches(() => [[{ a: 1 }], [[2]]], 'none')).rejects.toThrow(matchError('BAD_SHAPE'));
  });

  test('`fitBatches` includes a key that first occurs in a later batch', async () => {
    const fitted = await fitBatches(() => [[{ a: 1 }], [{ a: null, b: 'x' }]], 'none', options);
    expect(fitted.outputColumns).toEqual(['a', 'b=x', 'b:missing', 'a:missing']);
  });
});
