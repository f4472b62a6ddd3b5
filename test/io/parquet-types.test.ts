/** The fixtures were written by pyarrow, pandas and polars. See make-types.py for the stored values. */
import { describe, expect, test } from 'vitest';
import { fit, Preprocessor, toRows } from '../../src/index.ts';
import { formsOf, loadTable, loadTyped, openTable, type TableOptions } from '../../src/io/index.ts';
import { matchError } from '../errors.ts';
import { encodeUtf8, readColumns, readFixture, readTable } from './helpers.ts';

const NA = Number.NaN;
const readFixtureColumns = (name: string, options?: TableOptions) => readColumns(readFixture(name), options);

describe('durations and times of day', () => {
  const durations = [7200, NA, 1 - 400 * 86_400];
  const times = [37_800, NA, 86_399];

  test('are seconds in every stored unit, also in structs and lists', async () => {
    const columns = await readFixtureColumns('temporal.parquet');
    for (const unit of ['s', 'ms', 'us', 'ns'])
      expect([columns[`duration_${unit}`], columns[`time_${unit}`]]).toEqual([durations, times]);
    expect([columns['lap.best'], columns['splits[0]']]).toEqual([durations, durations]);
    expect(await readFixtureColumns('temporal-polars.parquet')).toEqual({
      kind: ['a', 'b', 'a'],
      duration: durations,
      time: times,
    });
  });

  test.each([
    ['duration-s.parquet', 'duration-ns.parquet'],
    ['duration-ns.parquet', 'elapsed-time.xlsx'],
    ['time-ms.parquet', 'time-us.parquet'],
  ])('a model fitted on %s saves the unit, and gives the same output on %s', async (trainingFile, newFile) => {
    const { rows } = await loadTyped(await openTable(readFixture(trainingFile)));
    const model = Preprocessor.fromJSON(JSON.stringify(fit(rows, 'standardize')));
    expect(model.forms?.map(({ unit }) => unit).sort()).toEqual(['', 's']);
    const newRows = (await loadTyped(await openTable(readFixture(newFile)), { columns: model.forms })).rows;
    expect(model.transform(newRows)).toEqual(model.transform(rows));
  });

  test('a time of day satisfies a model that was fitted on times as text', async () => {
    const forms = formsOf(await openTable(encodeUtf8('time_ns,x\n10:30:00,1\n11:00:00,2\n')), ['time_ns']);
    expect(await readFixtureColumns('temporal.parquet', { forms })).toEqual({ time_ns: [37_800_000, NA, 86_399_000] });
  });

  test.each([{ unit: 'min' }, { unit: '', decimal: '.' }] as const)(
    'are rejected by a model with %j',
    async (fields) => {
      const forms = [{ name: 'elapsed', kind: 'number', ...fields } as const];
      await expect(readFixtureColumns('duration-ns.parquet', { forms })).rejects.toThrow(
        matchError('BAD_VALUE', 'otherUnit', { row: 1, unit: 's', expected: fields.unit }),
      );
    },
  );

  test('a duration label is in seconds', async () => {
    const { labels } = await loadTable(await openTable(readFixture('duration-ns.parquet'), { label: 'elapsed' }));
    expect(labels?.values).toEqual(Float64Array.of(7200, 93_600, 181_800));
  });
});

describe('a model saved by 0.2.0', () => {
  const cases: { file: string; model: object; output: number[][] }[] = JSON.parse(
    readFixture('models-0.2.json').toString(),
  );

  test.each(cases)('gives the same bits on its training file $file', async ({ file, model, output }) => {
    const preprocessor = Preprocessor.fromJSON(JSON.stringify(model));
    const { rows } = await loadTyped(await openTable(readFixture(file)), { columns: preprocessor.forms });
    // JSON does not preserve the sign of zero.
    expect(JSON.stringify(toRows(preprocessor.transform(rows)))).toBe(JSON.stringify(output));
  });

  test('still matches the durations that it encoded as categories', async () => {
    const { elapsed } = await readFixtureColumns('duration-ns.parquet', { forms: [{ name: 'elapsed', kind: 'text' }] });
    expect(elapsed).toEqual(['7200000000000', '93600000000000', '181800000000000']);
  });

  test('is reported to have no time unit', async () => {
    const { forms } = Preprocessor.fromJSON(JSON.stringify(cases[0].model));
    const { remarks } = await openTable(readFixture('duration-ns.parquet'), { forms });
    expect(remarks).toEqual([{ id: 'storedCountsRead', values: { columns: ['elapsed'] } }]);
  });
});

describe('Parquet scalars', () => {
  test('numbers are correctly rounded', async () => {
    expect(await readFixtureColumns('decimal.parquet')).toMatchObject({
      d: [3, 7, 2805, 0.3],
      e: [0.35, -1.15, 19.99, 0.57],
    });
    expect(await readFixtureColumns('scalars.parquet', { na: ['-Infinity'] })).toEqual({
      d9: [0.35, -1.1, NA],
      d18: [Number('900719925.474099317'), -1e-9, NA],
      d50: [2805, Number('-0.1234567890123456789012345'), NA],
      u32: [2 ** 32 - 1, 0, NA],
      u64: [2 ** 64, 1, NA],
      i64: [-(2 ** 53) - 4, -1, NA],
      f16: [0.5, -2, NA],
      infinite: [1, NA, NA],
      ns: [1706695201_123, -1, NA],
      binary: ['0xff00', '0xfe00', 'text'],
      uuid: ['00000000-0000-0000-0000-000000000001', null, null],
      null: [NA, NA, NA],
    });
    expect(await readFixtureColumns('int96.parquet')).toEqual({ ns: [1706695201_123, -1, NA] });
  });

  test('text has every stored digit', async () => {
    const { id } = await readFixtureColumns('decimal-id.parquet', { text: ['id'] });
    expect(id).toEqual(['1413617112501850121', '1413617112501850122', '1413617112501850123']);
    const options = { text: ['d18', 'd50', 'u64', 'i64', 'ns'], na: ['-Infinity'] };
    expect(await readFixtureColumns('scalars.parquet', options)).toMatchObject({
      d18: ['900719925.474099317', '-0.000000001', null],
      d50: ['2805', '-0.1234567890123456789012345', null],
      u64: ['18446744073709551615', '1', null],
      i64: ['-9007199254740995', '-1', null],
      ns: ['2024-01-31T10:00:01.123456789Z', '1969-12-31T23:59:59.999999999Z', null],
    });
  });

  test('rejects an infinite value, and a timestamp where a number is expected', async () => {
    await expect(readFixtureColumns('scalars.parquet')).rejects.toThrow(
      matchError('NON_FINITE', 'infiniteCell', { row: 2, column: 'infinite' }),
    );
    await expect(readFixtureColumns('int96.parquet', { forms: [{ name: 'ns', kind: 'number' }] })).rejects.toThrow(
      matchError('BAD_VALUE', 'notANumber', { row: 1 }),
    );
  });
});

describe('Parquet columns', () => {
  test('keep their order', async () => {
    const { label, features } = await openTable(readFixture('integer-names.parquet'), { label: 1 });
    expect([label, features]).toEqual(['target', ['400', '450']]);
  });

  test('are all read if their names collide', async () => {
    expect(await readFixtureColumns('dotted-name.parquet')).toMatchObject({
      'a.b': [1, 2, 3, 4],
      'a.b (2)': [10, 20, 30, 45],
    });
    expect(await readFixtureColumns('duplicate-names.parquet')).toEqual({ a: [1, 2, 3, 9], 'a (2)': [10, 20, 35, 40] });
  });

  test('keep their type inside a struct', async () => {
    expect((await readFixtureColumns('nested-string.parquet'))['s.zip']).toEqual(['01234', '02134', '10001', '94105']);
    expect((await readFixtureColumns('nested-map.parquet'))['s.m'].slice(0, 2)).toEqual(['{"a":"1"}', '{"b":"2"}']);
    expect((await readFixtureColumns('vectors.parquet', { text: ['at'] })).at.slice(0, 2)).toEqual([
      '{"x":"1","y":2.5}',
      null,
    ]);
  });

  test.each(['multi-index.parquet', 'multi-index.json'])('of the pandas index in %s are not features', async (name) => {
    const { features, leftOut } = await openTable(readFixture(name));
    expect([features, leftOut.map(({ name, reason }) => `${name}: ${reason}`)]).toEqual([
      ['x'],
      ['patient: row-counter', 'visit: row-counter', 'day: date'],
    ]);
    expect((await openTable(readFixture(name), { keep: ['visit'] })).features).toContain('visit');
  });

  test('of a single named pandas index are not features', async () => {
    expect((await openTable(readFixture('named-index.parquet'))).features).toEqual(['a', 'b']);
  });

  test('include a named range index, which is stored only as metadata', async () => {
    expect(await readFixtureColumns('range-index.parquet')).toEqual({ x: [3, 1, 2], year: [2000, 2005, 2010] });
    expect((await openTable(readFixture('range-index.parquet'))).features).toEqual(['x']);
  });

  test.each(['pages-v1.parquet', 'pages-v2.parquet'])('span pages and row groups in %s', async (name) => {
    const rows = Array.from({ length: 600 }, (_, i) => i).filter((i) => i >= 2 && i !== 349 && i !== 350);
    expect(await readFixtureColumns(name, { skip: 2, skipLines: [351, 350] })).toEqual({
      x: rows.map((i) => (i % 7 === 0 ? NA : i / 4)),
      word: rows.map((i) => (i % 5 === 0 ? null : `w${i % 90}`)),
      flag: rows.map((i) => (i % 11 === 0 ? null : String(i % 3 === 0))),
      'late[0]': rows.map((i) => (i < 400 ? NA : i)),
      'late[1]': rows.map((i) => (i < 400 ? NA : -i)),
    });
  });

  test('are verified against their page checksums', async () => {
    await expect(readTable(readFixture('bad-crc.parquet'))).rejects.toThrow(
      matchError('BAD_FILE', 'checksumMismatch', { column: 'x' }),
    );
  });
});
