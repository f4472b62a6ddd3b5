import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { matchError } from '../errors.ts';
import { createChunkedSource, encodeUtf8, readTable } from './helpers.ts';

const EXPECTED_ROWS = [
  [1.5, 1200],
  [-2.25, 30],
  [0.125, 4],
];

describe('openTable CSV dialect detection', () => {
  test.each(
    Object.entries({
      clean: 'a,b\n1.5,1200\n-2.25,30\n0.125,4\n',
      'no final line end': 'a,b\n1.5,1200\n-2.25,30\n0.125,4',
      'mixed line ends': 'a,b\r1.5,1200\r\n-2.25,30\n0.125,4\r',
      'blank lines and rows': '\n\na,b\n1.5,1200\n  \n-2.25,30\n,\n0.125,4\n,\n\n',
      tabs: 'a\tb\n1.5\t1200\n-2.25\t30\n0.125\t4\n',
      pipes: 'a|b\n1.5|1200\n-2.25|30\n0.125|4\n',
      'aligned with spaces': '     a     b\n   1.5  1200 \n -2.25    30\n 0.125     4\n',
      'numpy.savetxt': '# a b\n1.500000000000000000e+00 1.2e+03\n-2.25e+00 3.0e+01\n1.25e-01 4.0e+00\n',
      'a commented header': '# made today\n# a,b\n1.5,1200\n-2.25,30\n0.125,4\n',
      'decimal commas': 'a;b\n1,5;1200\n-2,25;30\n0,125;4\n',
      'decimal commas and thousands points': 'a;b\n1,5;1.200\n-2,25;30\n0,125;4\n',
      'decimal commas and thousands spaces': 'a\tb\n1,5\t1\u00a0200,0\n-2,25\t30\n0,125\t4\n',
      'quoted decimal commas': 'a,b\n"1,5",1200\n"-2,25",30\n"0,125",4\n',
      'thousands commas': 'a,b\n1.5,"1,200"\n-2.25,30\n0.125,4\n',
      quotes: '"a","b"\n"1.5","1200"\n"-2.25","30"\n"0.125","4"\n',
      'spaces around cells': ' a , "b"\n1.5 , 1200\n-2.25, "30"\n.125, +4.\n',
      'a title': 'Results, final\n\nTable 1\na,b,\n1.5,1200,\n-2.25,30,\n0.125,4,\n',
      'a padded title': 'Results,\n,\na,b\n1.5,1200\n-2.25,30\n0.125,4\n',
      'a title as wide as the table': 'Results, final\n\na,b\n1.5,1200\n-2.25,30\n0.125,4\n',
      'export details': 'Exported,2024-01-31\nRows,3\n\na,b\n1.5,1200\n-2.25,30\n0.125,4\n',
      "Excel's sep line": 'sep=;\na;b\n1.5;1200\n-2.25;30\n0.125;4\n',
      'delimiters after data rows only': 'a,b\n1.5,1200,\n-2.25,30,\n0.125,4,\n',
      "pandas' shuffled index": ',a,b\n7,1.5,1200\n0,-2.25,30\n3,0.125,4\n',
      'an index that pandas read back': 'Unnamed: 0,a,b\n0,1.5,1200\n1,-2.25,30\n2,0.125,4\n',
      "R's row names": '"a" "b"\n"1" 1.5 1200\n"2" -2.25 30\n"3" 0.125 4\n',
      'spreadsheet formats': 'a,b\n1.50,"$1,200.00"\n(2.25),$30\n０．１２５,$4\n',
      'a Unicode minus': 'a,b\n1.5,1200\n−2.25,30\n0.125,4\n',
      'text with delimiters, quotes and line breaks': 'a,note,b\n1.5,"x, ""y""\nz",1200\n-2.25,5" nail,30\n0.125,,4\n',
      'quoted text after a space': 'a, note, b\n1.5, "x, y", 1200\n-2.25, "z", 30\n0.125, "u, v", 4\n',
    }),
  )('reads the same rows from a file with: %s', async (_, text) => {
    expect(await readTable(text)).toMatchObject({ features: ['a', 'b'], rows: EXPECTED_ROWS });
    expect((await readTable(createChunkedSource(encodeUtf8(text), 1))).rows).toEqual(EXPECTED_ROWS);
    expect((await readTable(gzipSync(text))).rows).toEqual(EXPECTED_ROWS);
  });

  test.each(['1.5,1200\n-2.25,30\n0.125,4\n', '1,5;1200\n-2,25;30\n0,125;4\n', 'Results\n1.5 1200\n-2.25 30\n0.125 4'])(
    'assigns positional names without a header: %j',
    async (text) => {
      const { features, rows, table } = await readTable(text);
      expect([features, rows]).toEqual([['column 1', 'column 2'], EXPECTED_ROWS]);
      expect(table.remarks).toContainEqual({ id: 'noHeader', values: {} });
    },
  );

  test('skips a byte-order mark and blank lines, and reads missing cells as NaN', async () => {
    const text = '\ufeffa,b\r\n1,2\r\n\r\n3,4\r\n';
    expect(await readTable(text)).toMatchObject({
      features: ['a', 'b'],
      x: { rows: 2, data: Float64Array.of(1, 2, 3, 4) },
    });
    for (const missingCell of ['', ' ', '""', 'NA', 'NaN', 'nan', 'n/a', '#N/A', 'NULL', '?']) {
      expect((await readTable(`${text}5,${missingCell}`)).rows[2]).toEqual([5, Number.NaN]);
    }
  });

  test('reads a single-column file', async () => {
    expect((await readTable('x\n1\n""\nNA\n\n2\n')).rows.flat()).toEqual([1, Number.NaN, Number.NaN, 2]);
    expect((await readTable('x\n1,5\n2,25\n3\n')).rows.flat()).toEqual([1.5, 2.25, 3]);
  });

  test('distinguishes decimal commas from delimiters', async () => {
    expect((await readTable('t\tx\na\t0,5\n\t1,25\n\t2,5\n')).rows).toEqual([[0.5], [1.25], [2.5]]);
    expect((await readTable('0,025\n1,5\n')).rows).toEqual([[0.025], [1.5]]);
    expect((await readTable('7,25\n1,5\n')).features).toHaveLength(2);
    expect((await readTable('1\t,25\t\n3\t,5\t\n')).rows.flat()).toEqual([1, 25, 3, 5]);
  });

  test('keeps a headerless last column that has a value only in the first row', async () => {
    expect((await readTable('1,5\n4,\n2,\n3,\n')).rows.flat().slice(0, 4)).toEqual([1, 5, 4, Number.NaN]);
  });

  test('requires the encoding option for non-UTF-8 text', async () => {
    const gbk = Buffer.from('c9edb8df2ccce5d6d80a312c320a', 'hex');
    await expect(readTable(gbk)).rejects.toThrow(matchError('BAD_FILE', 'wrongEncoding', { encoding: 'utf-8' }));
    expect((await readTable(createChunkedSource(gbk, 1), { encoding: 'gbk' })).features).toEqual(['身高', '体重']);
    const utf16 = Buffer.from('a\tb\r\n1\t2\r\n', 'utf16le');
    await expect(readTable(utf16)).rejects.toThrow(matchError('BAD_FILE', 'wrongEncoding', { encoding: 'utf-8' }));
    expect((await readTable(utf16, { encoding: 'utf-16le' })).rows).toEqual([[1, 2]]);
    await expect(readTable(gbk, { encoding: 'klingon' })).rejects.toThrow(
      matchError('BAD_OPTION', 'unknownEncoding', { encoding: 'klingon' }),
    );
  });

  test('round-trips quoted cells for any chunk size', async () => {
    const cellArbitrary = fc
      .string({ unit: fc.constantFrom('x', '"', ',', ';', '\t', '\n', ' ', '猫') })
      .map((text) => `x${text}x`);
    const rowArbitrary = fc.tuple(
      fc.double({ noNaN: true, noDefaultInfinity: true, min: 1e-300 }),
      cellArbitrary,
      fc.integer(),
    );
    const caseArbitrary = fc.tuple(
      fc.array(rowArbitrary, { minLength: 1 }),
      fc.constantFrom(',', ';', '\t'),
      fc.integer({ min: 1, max: 50 }),
    );
    await fc.assert(
      fc.asyncProperty(caseArbitrary, async ([rows, delimiter, chunkSize]) => {
        const lines = rows.map(([a, note, b]) => [a, `"${note.replaceAll('"', '""')}"`, b]);
        const text = [['a', 'note', 'b'], ...lines].map((line) => line.join(delimiter)).join('\r\n');
        const result = await readTable(createChunkedSource(encodeUtf8(text), chunkSize), { label: 'note' });
        expect(result.rows).toEqual(rows.map(([a, , b]) => [a, b]));
        expect(result.labels?.values).toEqual(rows.map(([, note]) => note));
      }),
    );
  });
});

describe('openTable header detection', () => {
  test.each([
    ['0,1,2\n0.5,1.5,2\n3,1,2\n', ['0', '1', '2']],
    [',0,1\n0,5,6\n1,7,9\n', ['0', '1']],
    ['0,1,target\n5,6,1\n7,9,0\n', ['0', '1', 'target']],
    ['area,2019,2020,2021\n5,6,1,2\n7,9,0,3\n', ['area', '2019', '2020', '2021']],
    ['Na,K\n1,2\n', ['Na', 'K']],
    ['x,x,,x (2)\n1,2,3,4\n', ['x', 'x (3)', 'column 3', 'x (2)']],
    ['1,2,3\n4,5,7\n', ['column 1', 'column 2', 'column 3']],
    ['1,,cat\n4,5,dog\n6,7,cat\n', ['column 1', 'column 2']],
    ['1,,,\n4,5,6,7\n6,7,8,1\n', ['column 1', 'column 2', 'column 3', 'column 4']],
  ])('infers the column names of %j', async (text, features) => {
    const result = await readTable(text);
    expect(result.features).toEqual(features);
    expect(result.rows).toHaveLength(text.split('\n').length - (features[0] === 'column 1' ? 1 : 2));
  });

  test.each(['dose,400,450,500\nPeru,5,6,1\nChad,7,9,0\n', '1,oops,3\n4,5,6\n7,8,1\n'])(
    'requires the header option for an ambiguous first row: %j',
    async (text) => {
      await expect(readTable(text)).rejects.toThrow(matchError('BAD_FILE', 'headerInDoubt', { line: 1 }));
      expect((await readTable(text, { header: true })).rows).toHaveLength(2);
    },
  );

  test('does not parse the lines excluded by skip', async () => {
    expect((await readTable('"open\nx,y\na,b\n1,2\n', { skip: 2 })).features).toEqual(['a', 'b']);
  });
});

describe('openTable column inference', () => {
  const text = ',when,name,x,y,blank\n0,2024-01-31,Ann,1,2,\n1,2024-02-01 10:00,Bo,3,4,\n';

  test('lists excluded columns with their reasons', async () => {
    const { table } = await readTable(text, { ignore: [' Y'] });
    expect(table.features).toEqual(['x']);
    expect(table.leftOut.map(({ name, reason }) => `${name}: ${reason}`)).toEqual([
      'column 1: row-counter',
      'when: date',
      'name: text',
      'y: ignored',
      'blank: empty',
    ]);
  });

  test('applies the keep and text options', async () => {
    expect((await readTable(text, { keep: ['1', 'blank'], text: ['x'] })).features).toEqual(['column 1', 'y', 'blank']);
  });

  test('detects a column that is blank throughout the sample', async () => {
    const { features, rows } = await readTable(`a,b\n${'1234567.125,\n'.repeat(200_000)}1,2\n`);
    expect([features, rows.at(-1)]).toEqual([
      ['a', 'b'],
      [1, 2],
    ]);
  });

  test('detects a decimal separator that first occurs after the sample', async () => {
    expect((await readTable(`a;b\n${'12345678;12345678\n'.repeat(70_000)}1,5;2\n`)).rows.at(-1)).toEqual([1.5, 2]);
  });
});

describe('loadTable CSV errors', () => {
  test.each([
    ['a,b\n1,2\n\n3,oops\n4,5\n', 'BAD_VALUE', 'notANumber', { line: 4, column: 'b', cell: 'oops' }],
    ['a,t,b\n1,"x\ny",2\n3,z,0x10\n4,z,5\n', 'BAD_VALUE', 'notANumber', { line: 4, column: 'b', cell: '0x10' }],
    ['a,b\n1,2\n3,1e999\n', 'NON_FINITE', 'infiniteCell', { line: 3, column: 'b' }],
    ['a,b\n1,2\n3,-inf\n', 'NON_FINITE', 'infiniteCell', { line: 3, column: 'b' }],
    ['a,b\n1,"1,234"\n2,5\n', 'BAD_VALUE', 'markInDoubt', { line: 2, point: 1234, comma: 1.234 }],
    ['a;b\n1;1.234\n2;5\n', 'BAD_VALUE', 'markInDoubt', { line: 2, point: 1.234, comma: 1234 }],
    ['a;b\n1,5;2,5\n3.5;4\n', 'BAD_VALUE', 'twoMarks', { line: 3, column: 'a' }],
    ['a,b\n1,$2\n3,€4\n', 'BAD_VALUE', 'otherUnit', { line: 3, unit: '€', expected: '$' }],
    ['a,b,c\n1,2,3\n4,5,6\n7,8', 'BAD_FILE', 'raggedRow', { line: 4, cells: 2, columns: 3 }],
    ['a,b,c\n1,2,3\n4,5', 'BAD_FILE', 'raggedRow', { line: 3, cells: 2 }],
    ['a,b\n1,2\n3,4,5\n', 'BAD_FILE', 'raggedRow', { line: 3, cells: 3 }],
    ['a,b\n1,2\n3,4,5\n6,7,8\n9,1,2\n', 'BAD_FILE', 'raggedRow', { line: 3, cells: 3 }],
    ['a,b\n1,5,2,5\n3,5,4,5\n', 'BAD_FILE', 'raggedRow', { line: 2, cells: 4 }],
    ['a,b\n1,2\n3,"4\n5,6\n', 'BAD_FILE', 'openQuote', { line: 3 }],
    ['a,b\n1,x\n3,"y"z"\n5,x\n', 'BAD_FILE', 'strayQuote', { line: 3 }],
    ['a,b\ncm,kg\n1,2\n3,4\n', 'BAD_FILE', 'secondHeader', { line: 2 }],
    ['name,a,b\nx,1.5,2\ny,2,3\nTotal,3.5,5\n', 'BAD_FILE', 'summaryRow', { line: 4, means: false }],
    ['a,b\n1,2\n3,4\n\na,b\n5,6\n', 'BAD_FILE', 'secondHeader', { line: 5 }],
    ['a,b\n', 'BAD_FILE', 'headerOnly', {}],
    ['', 'BAD_FILE', 'emptyFile', {}],
    ['PK\x03\x04...', 'BAD_FILE', 'damagedFile', { format: 'xlsx' }],
    ['BZh91AY&SY', 'BAD_FILE', 'notATable', { format: 'compressed' }],
    ['<!DOCTYPE html>', 'BAD_FILE', 'notATable', { format: 'markup' }],
  ])('reports the cause and location for %j', async (text, code, id, values) => {
    await expect(readTable(text)).rejects.toThrow(matchError(code, id, values));
  });

  test.each([
    ['1,oops,3\n4,5,6\n7,8,1\n', '`header: true`'],
    ['a,b\n1,"1,234"\n2,5\n', '`decimal: ","`'],
    ['a,b\n1,2\n3,4\n\na,b\n5,6\n', '`skip: 4`'],
    ['a,b\n-,1\n-,2\n#DIV/0!,3\n7,4\n', '`na: "-"`'],
    ['a,b\n50%,1\n45,2\n', '`sameUnit: "a"`'],
  ])('for %j suggests the option %s', async (text, option) => {
    await expect(readTable(text)).rejects.toThrow(option);
  });

  test('reads a last row labeled "total" as data if it does not match the sum', async () => {
    expect((await readTable('kind,a\npartial,1\nnone,2\ntotal,7\n')).rows).toHaveLength(3);
  });

  test('rejects an unterminated quote in an infinite stream', async () => {
    const chunk = encodeUtf8('1,2\n'.repeat(2 ** 18));
    const stream = () =>
      new ReadableStream({
        start: (controller) => controller.enqueue(encodeUtf8('a,b\n1,2\n3,"4\n')),
        pull: (controller) => controller.enqueue(chunk),
      });
    await expect(readTable({ stream })).rejects.toThrow(matchError('BAD_FILE', 'rowTooLong', { line: 3 }));
  });

  test('returns a table or throws a SpheringError for arbitrary text', async () => {
    const textArbitrary = fc.string({ unit: fc.constantFrom(...'12,,;\t\n\n"a .-#'), maxLength: 40, size: 'max' });
    await fc.assert(
      fc.asyncProperty(textArbitrary, async (text) => {
        const outcome = await readTable(text).catch((error) => error);
        if (outcome instanceof Error) expect(outcome).toMatchObject({ name: 'SpheringError' });
        else expect(outcome.rows).toHaveLength(outcome.table.rows ?? outcome.x.rows);
      }),
      { numRuns: 1000 },
    );
  });
});
