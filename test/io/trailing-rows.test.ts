/** Tests rows of statistics below a table, and the footers of sources that are not seekable. */
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { openTable } from '../../src/io/index.ts';
import { Random } from '../../src/runtime/random.ts';
import { matchError } from '../errors.ts';
import { encodeUtf8, readTable } from './helpers.ts';

const joinRows = (rowCount: number, createRow: (i: number) => unknown[]): string =>
  Array.from({ length: rowCount }, (_, i) => `${createRow(i).join()}\n`).join('');

describe('loadTable with trailing statistics', () => {
  const table =
    'name,a,b,c\nu,12.5,340,7.25\nv,48.1,125,3.5\nw,30.2,910,1.75\nx,22.9,515,9.1\ny,41.7,288,4.4\nz,17.3,702,6.05\n';
  const rows = {
    max: 'Max,48.1,910,9.1\n',
    min: '最小值,12.5,125,1.75\n',
    median: 'Median,26.55,427.5,5.225\n',
    count: 'n,6,6,6\n',
    std: 'SD,13.95,289.1,2.66\n',
    sum: 'Total,172.7,2880,32.05\n',
  };

  test.each([rows.max, rows.min, rows.median, rows.count, rows.std, ',48.1,,9.1\n'])('rejects %j', async (row) => {
    await expect(readTable(table + row)).rejects.toThrow(matchError('BAD_FILE', 'summaryRow', { line: 8 }));
  });

  test.each([Object.values(rows), Object.values(rows).reverse()])(
    'drops a block that starts with %j',
    async (...block) => {
      expect((await readTable(table + block.join(''), { summaryRows: 'drop' })).rows).toEqual(
        (await readTable(table)).rows,
      );
    },
  );

  test.each(['190.5,180.5', '-70.5,-60.5', '70004,70004'])('rejects %s after 70,004 rows', async (row) => {
    const body = joinRows(70_000, (i) => [i % 97, i % 89]);
    await expect(readTable(`a,b\n190.5,1\n2,180.5\n-70.5,3\n4,-60.5\n${body}${row}\n`)).rejects.toThrow(
      matchError('BAD_FILE', 'summaryRow', { line: 70_006 }),
    );
  });

  test.each(['', '0.5'])('finds totals after 10 columns in which the row has %j', async (cell) => {
    const body = joinRows(9, (i) => [`s${i}`, ...new Array(10).fill(1 + (i % 4)), 100.25 + i, 31 * i]);
    await expect(readTable(`${body}Total,${`${cell},`.repeat(10)}938.25,1116\n`, { header: false })).rejects.toThrow(
      matchError('BAD_FILE', 'summaryRow', { line: 10, means: false }),
    );
  });

  test.each([
    ['a strict maximum of every column', `${table}Max,50.3,950,9.9\n`],
    [
      'a plateau of cumulative series',
      joinRows(31, (i) => [`s${i}`, ...[1.37, 211, 5.9].map((x) => x * Math.min(i, 29))]),
    ],
    ['a grid', joinRows(1000, (i) => [`s${i}`, (i % 10) * 1.25, (Math.floor(i / 10) % 10) * 37, Math.floor(i / 100)])],
    ['a near sum of more precise terms', joinRows(9, (i) => [`s${i}`, i === 7 ? 91.4 : 10.01 + i + 0.005 * i])],
    ['zero-based counters', joinRows(50, (i) => [`s${i}`, i, i, i])],
    [
      'the bounds of a rating scale',
      `${joinRows(40, (i) => [`s${i}`, ...[1, 2, 3, 4].map((k) => 1 + ((i * k + k) % 5))])}t,5,5,5,5\n`,
    ],
  ])('reads %s as data', async (_, text) => {
    expect((await readTable(text)).rows).toEqual((await readTable(text, { summaryRows: 'keep' })).rows);
  });

  test('accepts 300 random tables of correlated discrete columns', async () => {
    const random = new Random(2);
    for (let k = 0; k < 300; k++) {
      const text = joinRows([8, 20, 60][k % 3], (i) => {
        const factor = random.nextNormal();
        const sampleValue = () => Math.min(5, Math.max(1, Math.round(3 + factor + 0.5 * random.nextNormal())));
        return [`s${i}`, ...Array.from({ length: 2 + (k % 7) }, sampleValue)];
      });
      await expect(readTable(text, { header: false })).resolves.toBeDefined();
    }
  });
});

describe.each([
  ['a gzipped file', (text: string) => gzipSync(text)],
  ['a stream', (text: string) => new Blob([text]).stream()],
])('the footer of %s of over a megabyte', (_, createSource) => {
  const table = `note,a,b\n${joinRows(2500, (i) => ['x'.repeat(500), i % 7, i % 11])}`;

  test.each(['\nSource: export\nAll rights reserved\n', ',,\nSource: export,,\nDraft,,\n', '# end,,\n# of file\n'])(
    'is skipped and reported: %j',
    async (footer) => {
      const result = await readTable(createSource(table + footer));
      expect(result.x.rows).toBe(2500);
      expect(result.table.remarks).toEqual((await readTable(table + footer)).table.remarks);
    },
  );

  test('is data if a row follows it', async () => {
    const text = `${table},,\nNote: closed,,\n,,\ny,3,4\n`;
    const [actual, expected] = await Promise.all(
      [createSource(text), encodeUtf8(text)].map(async (source) =>
        Array.fromAsync((await openTable(source)).batches({ text: ['note'], keepEmptyRows: true }), (batch) =>
          JSON.stringify([batch.lines, batch.empty, batch.text, [...batch.x.data]]),
        ),
      ),
    );
    expect(actual).toEqual(expected);
  });

  test.each([
    ['y', 2502],
    ['\nSource: export\ny,3,4\n', 2503],
  ])('does not include the short row in %j', async (tail, line) => {
    await expect(readTable(createSource(table + tail))).rejects.toThrow(matchError('BAD_FILE', 'raggedRow', { line }));
  });
});

test.each([
  ['empty', 'k,note,v\n', () => ''],
  ['row-counter', '', (i: number) => i],
])('the footer of a gzipped file does not change the role %s of its first column', async (role, header, createCell) => {
  const rows = joinRows(2500, (i) => [createCell(i), 'x'.repeat(500), i % 7]);
  expect((await openTable(gzipSync(`${header}${rows}\nSource: export\n`))).columns[0].role).toBe(role);
});
