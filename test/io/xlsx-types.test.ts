/** The fixtures were written by openpyxl; some were then edited to imitate other writers. */
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { openTable, previewTable, type TableOptions } from '../../src/io/index.ts';
import { matchError } from '../errors.ts';
import { readColumns, readFixture, readTable } from './helpers.ts';

const HOUR = 3_600_000;
const readFixtureColumns = (name: string, options?: TableOptions) => readColumns(readFixture(`${name}.xlsx`), options);

/** Applies `transformXml` to every part of the fixture `name`. */
function editFixture(name: string, transformXml: (xml: string) => string): Uint8Array {
  const parts = Object.entries(unzipSync(readFixture(`${name}.xlsx`)));
  return zipSync(Object.fromEntries(parts.map(([path, bytes]) => [path, strToU8(transformXml(strFromU8(bytes)))])));
}

function buildWorkbook(rows: (string | number | null)[][], mergedRanges: string[] = []): Uint8Array {
  const formatCell = (value: string | number | null): string =>
    typeof value === 'string' ? `<c t="inlineStr"><is><t>${value}</t></is></c>` : `<c><v>${value ?? ''}</v></c>`;
  const data = rows.map((row) => `<row>${row.map(formatCell).join('')}</row>`).join('');
  const merges = mergedRanges.map((range) => `<mergeCell ref="${range}"/>`).join('');
  return editFixture('merged-cells', (xml) =>
    xml.replace(/<sheetData>.*<\/mergeCells>/, `<sheetData>${data}</sheetData><mergeCells>${merges}</mergeCells>`),
  );
}

afterEach(() => vi.unstubAllEnvs());

describe('number formats', () => {
  test.each(['number-formats', 'number-formats-iso'])('determine the column types of %s', async (name) => {
    expect(await readFixtureColumns(name)).toEqual({
      mixed: [7200, 93_600, 60.5 * 86_400],
      wrapped: [7200, 93_600, 86_400],
      minutes: [90.5, -30, 0],
      compact: [10.5 * HOUR, 0, 18 * HOUR],
      euro: [1.23456789012, 60, -2],
      labelled: [1.5, 2, 3],
      early: [Date.UTC(1850, 5, 1), Date.UTC(1900, 1, 28), Date.UTC(1900, 2, 1)],
    });
  });

  test('elapsed times are durations in seconds', async () => {
    expect((await readFixtureColumns('elapsed-time')).elapsed).toEqual([2 * 3600, 26 * 3600, 50.5 * 3600]);
  });

  test('custom and locale-specific built-in date formats are dates', async () => {
    const { x: _, ...columns } = await readFixtureColumns('date-formats');
    expect(Object.values(columns).map(([first]) => first)).toEqual(Array(11).fill(Date.UTC(2024, 0, 31)));
    const chineseDate = editFixture('date-formats', (xml) => xml.replace('<xf numFmtId="164"', '<xf numFmtId="31"'));
    expect((await readColumns(chineseDate)).compact[0]).toBe(Date.UTC(2024, 0, 31));
  });

  test('ISO date cells are in UTC in any time zone', async () => {
    vi.stubEnv('TZ', 'Asia/Tokyo');
    const { d } = await readFixtureColumns('iso-date-cells');
    expect(d.slice(0, 2)).toEqual([Date.UTC(2024, 0, 31, 10), Date.UTC(2024, 1, 29)]);
  });

  test.each(['date1904-true', 'date1904-midnight', 'iso-time-cell'])(
    '%s does not depend on the time zone',
    async (name) => {
      vi.stubEnv('TZ', 'Asia/Tokyo');
      const { d, t } = await readFixtureColumns(name);
      expect(d).toEqual([
        Date.UTC(2024, 0, 31, 10),
        Date.UTC(2024, 1, 29),
        Date.UTC(1969, 6, 20, 20, 17),
        Date.UTC(2000, 0, 1),
      ]);
      expect(t).toEqual([10.5 * HOUR, 0, 24 * HOUR - 1000, 6.25 * HOUR]);
      expect((await previewTable(readFixture(`${name}.xlsx`))).rows[2].cells).toEqual([
        '2024-02-29',
        '00:00:00',
        '2.25',
      ]);
    },
  );

  test('times of day satisfy a model that was fitted on durations', async () => {
    const forms = [{ name: 't', kind: 'number', unit: 's' } as const];
    expect(await readFixtureColumns('date1904-true', { forms })).toEqual({ t: [37_800, 0, 86_399, 22_500] });
  });

  test('a missing-value code applies to a stored date', async () => {
    expect((await readFixtureColumns('date1904-true', { na: ['2000-01-01'] })).d[3]).toBeNaN();
  });
});

describe('workbook structure', () => {
  test.each([
    ['character-reference', { s: ['😂', '😃', 'p', 'z'] }],
    ['cdata', { s: ['hello', 'q & r', 'p', 'z'] }],
    ['chart-sheet', { a: [1, 2, 3, 9] }],
    ['no-cell-references', { x: [1.5, 2.25, 7, 3.5] }],
    ['root-workbook', { v: [1, 7, 4] }],
    ['hidden-sheet', { b: [10, 30, 20] }],
    ['merged-cells', { site: ['north', 'north', 'south', 'south'] }],
  ])('reads %s', async (name, expected) => {
    expect(await readFixtureColumns(name)).toMatchObject(expected);
  });

  test.each(['lookup', '1'])('reads the hidden worksheet %j on request', async (sheet) => {
    expect(await readFixtureColumns('hidden-sheet', { sheet })).toEqual({ code: [1, 7], rate: [0.5, 0.9] });
  });

  test('a merged title is not a header, and a header of double height is one row', async () => {
    const rows = [['Results'], ['a', 'b'], [], [5, 1], [null, 2], [null, null], [7, 4]];
    const workbook = buildWorkbook(rows, ['A1:B1', 'A2:A3', 'B2:B3', 'A4:A6', 'A7:A1048576']);
    expect(await readColumns(workbook)).toEqual({ a: [5, 5, 5, 7], b: [1, 2, Number.NaN, 4] });
  });

  test('strings determine their own decimal separator', async () => {
    const workbook = buildWorkbook([
      ['a', 'b'],
      ['1,250', 0.5],
      ['2,5', 1.25],
    ]);
    expect(await readColumns(workbook)).toEqual({ a: [1.25, 2.5], b: [0.5, 1.25] });
  });

  test('rejects a reference to a missing shared string', async () => {
    const workbook = editFixture('merged-cells', (xml) => xml.replace('r="B3" t="n"', 'r="B3" t="s"'));
    await expect(readTable(workbook)).rejects.toThrow(matchError('BAD_FILE', 'damagedFile'));
  });
});

describe('formulas without a stored result', () => {
  const withZeros = editFixture('uncached-formulas', (xml) => xml.replaceAll('<v />', '<v>0</v>'));

  test.each([
    ['blank', readFixture('uncached-formulas.xlsx')],
    ['zero', withZeros],
  ])('are rejected only in a column that is used, if stored as %s', async (_, workbook) => {
    const error = matchError('BAD_VALUE', 'uncachedFormulas', { column: 'total', cells: ['C2', 'C3', 'C4', 'C5'] });
    await expect(readTable(workbook)).rejects.toThrow(error);
    await expect(readTable(workbook, { label: 'total' })).rejects.toThrow(error);
    expect((await readTable(workbook, { ignore: ['total'] })).rows[0]).toEqual([1, 2.5]);
  });

  test('zeros are results if the workbook requests no recalculation', async () => {
    const workbook = editFixture('uncached-formulas', (xml) =>
      xml.replaceAll('<v />', '<v>0</v>').replace('fullCalcOnLoad="1"', ''),
    );
    expect((await openTable(workbook)).features).toContain('total');
    expect((await readColumns(workbook)).total).toEqual([0, 0, 0, 0]);
  });
});
