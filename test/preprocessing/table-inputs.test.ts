import { describe, expect, test } from 'vitest';
import { convertRecords } from '../../src/data/records.ts';
import { fit, fitBatches, Preprocessor, toRows, toTypedRows } from '../../src/index.ts';
import { phaseFunctions } from '../../src/preprocessing/pipeline/stages/cycles.ts';
import { matchError } from '../errors.ts';

const toRecords = (name, values) => values.map((value) => ({ [name]: value }));

describe('category variants', () => {
  const fitted = Preprocessor.fromJSON(fit(toRecords('sex', ['female', 'male']), 'none').toJSON());

  test('an unseen value matches the one category that differs only in case or width', () => {
    const records = toRecords('sex', ['Male', 'ＦＥＭＡＬＥ', 'other']);
    expect(toRows(fitted.transform(records))).toEqual([
      [0, 1],
      [1, 0],
      [0, 0],
    ]);
    expect(fitted.countUnseen(records)).toEqual([{ column: 'sex', count: 1, examples: ['other'], exact: true }]);
  });

  test('training variants stay distinct, and a value that matches several is unseen', () => {
    const ambiguous = fit(toRecords('unit', ['MB', 'Mb']), 'none');
    expect(toRows(ambiguous.transform(toRecords('unit', ['MB', 'Mb', 'mb'])))).toEqual([
      [1, 0],
      [0, 1],
      [0, 0],
    ]);
  });
});

describe('numbers and dates stored as strings', () => {
  test.each([
    [['49.96', '12'], '49.96'],
    [['5', 'N/A', ' 1,299.00 '], '1,299.00'],
    [['49,96 €', '3 €'], '49,96 €'],
    [['$5', '$12'], '$5'],
    [['-.5', '1.5e3'], '-.5'],
  ])('`fit` and `fitBatches` reject %j unless `text` lists the column', async (values, value) => {
    const records = toRecords('price', values);
    const error = matchError('BAD_VALUE', 'numbersStoredAsStrings', { column: 'price', value });
    expect(() => fit(records, 'none')).toThrow(error);
    expect(() => toTypedRows(records)).toThrow(error);
    expect(toTypedRows(records, undefined, { text: ['price'] }).text).toEqual([values]);
    await expect(fitBatches(() => records.map((record) => [record]), 'none')).rejects.toThrow(error);
    expect(fit(records, 'none', { text: ['price'] }).outputWidth).toBe(values.length);
    expect((await fitBatches(() => [records], 'none', { text: ['price'] })).outputWidth).toBe(values.length);
  });

  test.each([
    [['01234', '90210']],
    [['1.2.3', '1.2.4']],
    [['1.5', 'large']],
    [['2024-03', 'May 2024']],
    [['N/A', 'none']],
    [['10.0.100.200', '10.100.100.200']],
  ])('%j remains text', (values) => {
    expect(fit(toRecords('code', values), 'none').forms).toEqual([{ name: 'code', kind: 'text' }]);
  });

  test.each([
    [['01/02/2024', '13/02/2024'], '01/02/2024'],
    [['2024-02-01', 'N/A', '2024-02-13'], 'N/A'],
  ])('`fit` rejects the dates %j unless `text` lists the column', (values, value) => {
    const records = toRecords('day', values);
    expect(() => fit(records, 'none')).toThrow(matchError('BAD_VALUE', 'datesStoredAsStrings', { value }));
    expect(fit(records, 'none', { text: ['day'] }).outputWidth).toBe(values.length);
  });

  test('`text` encodes numbers as categories, and rejects an unknown name', () => {
    const records = toRecords('floor', [1, 2]);
    expect(fit(records, 'none', { text: ['floor'] }).outputColumns).toEqual(['floor=1', 'floor=2']);
    expect(() => fit(records, 'none', { text: ['flor'] })).toThrow(matchError('BAD_SHAPE', 'absentColumn'));
  });
});

test('`transform` resolves categories that are appended to a shared dictionary', () => {
  const fitted = fit(toRecords('city', ['Oslo', 'Rome']), 'none');
  const frame = convertRecords(toRecords('city', ['Rome', null]));
  expect(toRows(fitted.transform(frame))).toEqual([
    [0, 1],
    [0, 0],
  ]);
  const [{ codes, categories }] = frame.categoricals;
  codes[1] = categories.push('Lima', 'Oslo') - 1;
  expect(toRows(fitted.transform(frame, { rows: [1, 0] }))).toEqual([
    [1, 0],
    [0, 1],
  ]);
});

test('the phase of the year equals that from `Date` around every new year from −400 to 9999', () => {
  const getYearStart = (year) => new Date(0).setUTCFullYear(year);
  const mismatches = [];
  for (let year = -400; year < 10_000; year++) {
    const [start, end] = [getYearStart(year), getYearStart(year + 1)];
    for (const time of [start, start + 86_400_000, start + 1e10, end - 86_400_001, end - 1])
      if (phaseFunctions.year(time) !== (time - start) / (end - start)) mismatches.push(time);
  }
  expect(mismatches).toEqual([]);
});

test('cyclical features are exact at quarter turns, zero for a missing date, and match `Math.sin` elsewhere', () => {
  const toDates = (hours) =>
    toRecords(
      'time',
      hours.map((hour) => new Date(hour * 3_600_000)),
    );
  const fitted = fit(toDates([0, 23]), 'none', { missing: 'mean' });
  const encodeHours = (hours) => toRows(fitted.transform(toDates(hours))).map((row) => row.slice(1));
  expect(encodeHours([0, 6, 12, 18, Number.NaN])).toEqual([
    [0, 1],
    [1, 0],
    [0, -1],
    [-1, 0],
    [0, 0],
  ]);
  for (let hour = -24; hour < 24; hour += 0.375) {
    const angle = (2 * Math.PI * hour) / 24;
    expect(encodeHours([hour])).toEqual([[expect.closeTo(Math.sin(angle), 14), expect.closeTo(Math.cos(angle), 14)]]);
  }
});
