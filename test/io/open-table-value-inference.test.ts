/** Column types and layouts that are decided from the cell values. */
import { describe, expect, test } from 'vitest';
import { formsOf, loadTyped, openTable } from '../../src/io/index.ts';
import { Random } from '../../src/runtime/random.ts';
import { parseDate } from '../../src/utils/dates.ts';
import { matchError } from '../errors.ts';
import { encodeUtf8, readRecords, readTable } from './helpers.ts';

const formatColumn = (name: string, cells: readonly (string | number)[]): string =>
  `${name},x\n${cells.map((cell, i) => `${cell},${Math.sin(i * i)}\n`).join('')}`;
const inferRole = async (name: string, cells: readonly (string | number)[]): Promise<string> =>
  (await openTable(encodeUtf8(formatColumn(name, cells)))).columns[0].role;
const repeatCells = (cells: string[]): string[] => Array.from({ length: 60 }, (_, i) => cells[i % cells.length]);

describe('openTable categories that are partly numbers', () => {
  test.each([
    '0%|1 - 10%|11 - 23%|100%',
    '1|2|3+',
    '0|1|2|3|4|5 or more',
    '<1|1|2|3|4',
    '0|1|2|3-5',
    '0|1|2|3以上',
    '1|2|3|4|>= 5|-',
  ])('reads %s as text', async (cells) => {
    expect(await inferRole('c', repeatCells(cells.split('|')))).toBe('text');
  });

  test.each([
    [repeatCells(['1', '2', '3', 'absent']), 'absent'],
    [[...Array.from({ length: 60 }, (_, i) => `${i}.5`), ...repeatCells(['<0.01'])], '<0.01'],
    [['1.5', '2.5', '7', '<1'], '<1'],
  ])('rejects an annotation among measurements: %#', async (cells, cell) => {
    await expect(readTable(formatColumn('c', cells))).rejects.toThrow(matchError('BAD_VALUE', 'notANumber', { cell }));
  });

  test('compares the categories of a numeric column by value, except for leading zeros', async () => {
    const [form] = formsOf(await openTable(encodeUtf8('c,x\n1,1\n2.5,7\n')), ['c']);
    const table = await openTable(encodeUtf8('c;x\n1,0;1\n2,00;2\n2,50;7\n007;4\nother;1\n'));
    const { rows } = await loadTyped(table, { columns: [{ ...form, kind: 'text' }] });
    expect(rows.text).toEqual([['1', '2', '2.5', '007', 'other']]);
  });
});

test.each([
  '"n" "city" "k"\n1 "New York" 4\n2 "Oslo" 9\n',
  '"n" "city" "k"\n"1" 1 "New York" 4\n"2" 2 "Oslo" 9\n',
  '"n" "city" "state" "k"\n1 "New York" "NY, US" 4\n2 "Oslo" "Oslo, Norway" 9\n',
  '"n" "city" "code" "note" "k"\n1 "New York" "a b" NA 4\n2 "Oslo" "c" "d e" 9\n',
])('openTable reads the quoted space-separated file %j', async (text) => {
  expect(await readRecords(text)).toMatchObject([
    { n: 1, city: 'New York', k: 4 },
    { n: 2, city: 'Oslo', k: 9 },
  ]);
});

describe('openTable headers with unnamed columns', () => {
  test.each([
    [',b,,b\n1,x,1.1,y\n2,z,2.1,w\n', ['column 1', 'b', 'column 3', 'b (2)']],
    ['x,x,,\n1,a,2.5,b\n2,c,3.5,d\n', ['x', 'x (2)', 'column 3', 'column 4']],
    ['a,,b,\nx,1,y,1.1\nz,2,w,2.1\n', ['a', 'column 2', 'b', 'column 4']],
    [',b,,\n1,x,1.1,5\n2,z,2.1,\n', ['column 1', 'b', 'column 3', 'column 4']],
  ])('detects the header of %j', async (text, names) => {
    const table = await openTable(encodeUtf8(text));
    expect([table.columns.map(({ name }) => name), table.rows]).toEqual([names, 2]);
  });

  test('reads a first row with a repeated category as data', async () => {
    expect((await readTable(',cat\n1,dog\n2,cat\n')).rows).toHaveLength(3);
  });

  test('rejects a first row that may be data with a missing value', async () => {
    await expect(readTable(',Ann\n1,Bo\n,Cy\n2,Di\n')).rejects.toThrow(matchError('BAD_FILE', 'headerInDoubt'));
  });
});

describe('openTable serial dates', () => {
  const random = new Random(1);
  const sampleIntegers = (count: number, min: number, max: number): number[] =>
    Array.from({ length: count }, () => min + random.nextInteger(max - min));

  test.each([
    ['revenue_to_date', sampleIntegers(30, 20_000, 50_000), 'feature'],
    ['paid to date', sampleIntegers(600, 38_000, 46_000), 'feature'],
    ['revenue_to_date', Array.from({ length: 1000 }, (_, i) => 20_000 + 30 * i), 'feature'],
    ['order_date', sampleIntegers(300, 44_000, 45_500), 'date'],
    ['to_date', Array.from({ length: 1500 }, (_, i) => 35_000 + 7 * i), 'date'],
  ])('decides the role of %s from its values: %#', async (name, values, role) => {
    expect(await inferRole(name, values)).toBe(role);
  });

  test('reads serial dates for a model that was fitted on them', async () => {
    const records = await readRecords('born\n25569\n45322\n', { forms: [{ name: 'born', kind: 'date' }] });
    expect(records).toEqual([{ born: 0 }, { born: Date.UTC(2024, 0, 31) }]);
  });
});

describe('times of day', () => {
  test.each(['24:59', '24:00:01', '25:00', '10:60', '10:30:60', '10:00+99:99', '10:00+05:60', '10:00:00-24:00'])(
    'loadTyped rejects %s',
    async (time) => {
      const cell = `2024-01-31T${time}`;
      await expect(readRecords(formatColumn('d', ['2024-01-30T10:00', cell]))).rejects.toThrow(
        matchError('BAD_VALUE', 'notADate', { line: 3, cell }),
      );
    },
  );

  test.each(['2024-01-31T24:00', '2024-01-31T23:59:60Z', '2024-02-01T14:00+14:00'])('parseDate accepts %s', (text) => {
    expect(parseDate(text)).toBe(Date.UTC(2024, 1, 1));
  });
});

describe('openTable past the first megabyte', () => {
  const note = 'n'.repeat(500);

  test.each(['\nSource: annual report,,\n', '\nend of file\nprinted today\n\n', '# done\n'])(
    'skips the footer %j',
    async (footer) => {
      const rows = Array.from({ length: 2500 }, (_, i) => `${note},${i % 7},2.5\n`).join('');
      const { x, table } = await readTable(`note,a,b\n${rows}${footer}`);
      expect([x.rows, table.remarks?.map(({ id }) => id)]).toEqual([2500, ['footerSkipped']]);
    },
  );

  test('rejects a value in a column that a one-shot stream excluded as empty', async () => {
    const blob = new Blob([`note,a,b\n${`${note},1,\n`.repeat(2500)}x,2,7\n`]);
    await expect(readTable(blob.stream())).rejects.toThrow(
      matchError('BAD_VALUE', 'valueInEmptyColumn', { line: 2502, column: 'b' }),
    );
    expect((await readTable(blob.stream(), { keep: ['b'] })).rows.at(-1)).toEqual([2, 7]);
    expect((await readTable(blob.stream(), { ignore: ['b'] })).rows.at(-1)).toEqual([2]);
  });
});
