/** Tests exports from spreadsheets, pandas and R, including titles, summary rows and footers. */
import { describe, expect, test } from 'vitest';
import { describeLeftOut, loadTable, openTable, toNpy } from '../../src/io/index.ts';
import { matchError } from '../errors.ts';
import { encodeUtf8, readTable } from './helpers.ts';

const NA = Number.NaN;
const readFirstColumn = async (text: string, options = {}) =>
  (await readTable(text, options)).rows.map(([value]) => value);

describe('loadTable with formatted numbers', () => {
  test.each([
    ['a;b\nR$ 1.200,50;1\n-R$ 2,25;2\n', [1200.5, -2.25]],
    ["a;b\nCHF 1'200.50;1\nCHF -2.25;2\n", [1200.5, -2.25]],
    ['a;b\n1\u202f200,5 zł;1\n-   zł;2\n', [1200.5, 0]],
    ['a,b\n" $1,200.50 ",1\n $(2.25),2\n $-   ,3\n', [1200.5, -2.25, 0]],
    ['a;b\n1.200,50;1\n2,25-;2\n', [1200.5, -2.25]],
    ['a,b\n181.5 cm,1\n170cm,2\n0,3\n', [181.5, 170, 0]],
    ['a，b\n12元，1\n2.5元，2\n', [12, 2.5]],
    ['身高，体重\n170，60\n180，75\n', [170, 180]],
    ['a,b\n\u200e-1,1\n\u200e3,2\n', [-1, 3]],

    ['a\tb\n1.200\t1\n900.000\t2\n', [1.2, 900]],
  ])('parses %j', async (text, values) => {
    expect(await readFirstColumn(text)).toEqual(values);
  });

  test.each([
    ['a,b\n181 cm,1\n1.7 m,2\n', 'otherUnit', { line: 3, unit: 'm', expected: 'cm' }],
    ['a,b\n50%,1\n45,2\n', 'otherUnit', { line: 3, unit: '', expected: '%' }],
    ['a,b\n4,1\n3-,2\n5,3\n', 'notANumber', { line: 3, cell: '3-' }],
    ['a\tb\n1.200\t1\n900\t2\n', 'markInDoubt', { line: 2, point: 1.2, comma: 1200 }],
    ['a;b\n1,200;1\n900;2\n', 'markInDoubt', { line: 2, point: 1200, comma: 1.2 }],
    ['a;b\n1,5;1\n7.942E+03;2\n2,5;4\n', 'twoMarks', { line: 3 }],
    ['a,b\n-,1\n-,2\n#DIV/0!,3\n7,4\n', 'notANumber', { line: 2, cell: '-' }],
  ])('rejects an inconsistent or ambiguous format: %j', async (text, id, values) => {
    await expect(readTable(text)).rejects.toThrow(matchError('BAD_VALUE', id, values));
  });

  test('warns that percentages are converted to fractions', async () => {
    const { notes, remarks } = await openTable(encodeUtf8('a,b,c\n50%,1,up 5%\n4%,2,flat\n'));
    expect(remarks).toEqual([{ id: 'percentages', values: { columns: ['a'] } }]);
    expect(notes).toEqual([expect.stringContaining('"a"')]);
  });

  test('parses labels as numbers and preserves digits and units in text columns', async () => {
    const text = 'a;price;code\n1,5;1.200,50 €;1,10\n2;3 €;1,1\n';
    const table = await openTable(encodeUtf8(text), { label: 'price', text: ['code'] });
    expect(await loadTable(table, { text: ['price', 'code'] })).toMatchObject({
      labels: { values: Float64Array.of(1200.5, 3) },
      text: [
        ['1200.50 €', '3 €'],
        ['1,10', '1,1'],
      ],
    });
  });
});

describe('openTable with the na option', () => {
  const na = ['absent', '-999'];

  test('applies the codes to features and labels at any frequency', async () => {
    const { rows, labels } = await readTable('a,b,y\nabsent,-999.0,x\nabsent,2,absent\nabsent,3,z\n7,4,-999\n', {
      na: [...na, { y: na }],
      label: 'y',
    });
    expect(rows.flat()).toEqual([NA, NA, NA, 2, NA, 3, 7, 4]);
    expect(labels?.values).toEqual(['x', null, 'z', null]);
  });

  test('applies the codes to the first row and to NPY files', async () => {
    expect((await readTable('absent,absent\n1,2\n3,4\n', { na })).rows.flat()).toEqual([NA, NA, 1, 2, 3, 4]);
    expect((await readTable(toNpy([[1, -999]]), { na })).rows).toEqual([[1, NA]]);
  });
});

describe('loadTable with labeled summary rows', () => {
  const rows = 'x,20,1,2\ny,21,3,4\nz,30,6,9\n';

  test.each([
    [`${rows}Total,23.7,10,15\n`, { line: 5, means: false }],
    [`${rows}合计：,,10,15\n`, { line: 5, means: false }],
    [`${rows},,10,15\n`, { line: 5, means: false }],
    [`Grand Total,,10,15\n${rows}`, { line: 2, means: false }],
    [`${rows}North Total,,10,15\n${rows}South Total,,10,15\n`, { line: 5, means: false }],
    [`${rows}平均,,3.3,5\n`, { line: 5, means: true }],
    [`${rows}Average,23.7,3.3,5\nSD,5.5,2.5,3.6\nMax,30,6,9\n`, { line: 5, means: true }],
  ])('rejects %j', async (body, values) => {
    await expect(readTable(`name,age,a,b\n${body}`)).rejects.toThrow(matchError('BAD_FILE', 'summaryRow', values));
  });

  test.each([`${rows}Average,23.7,3.3,8\n`, `${rows}Total,25,10,7\n`])(
    'reads a row as data if its values do not match: %j',
    async (body) => {
      expect((await readTable(`name,age,a,b\n${body}`)).rows).toHaveLength(body.split('\n').length - 1);
    },
  );
});

describe('loadTable with summary rows in all-numeric tables', () => {
  const rows = '1,10,2.5\n2,12,3\n3,11,1.5\n4,14,2\n5,13,4\n';

  test.each([
    ['15,60,13', {}, { line: 7, means: false }],
    [',60,13', {}, { line: 7, means: false }],
    ['Total,60,2.6', { ignore: ['id'] }, { line: 7, means: false }],
    ['Total,60,2.6', { label: 'id' }, { line: 7, means: false }],
    ['合计：,60,2.6', { na: ['合计：'] }, { line: 7, means: false }],
    ['Average,12,2.6', { ignore: ['id'] }, { line: 7, means: true }],
  ])('rejects %j with options %j', async (lastRow, options, values) => {
    await expect(readTable(`id,a,b\n${rows}${lastRow}\n`, options)).rejects.toThrow(
      matchError('BAD_FILE', 'summaryRow', values),
    );
  });

  test('reports the summary row instead of its non-numeric label', async () => {
    const text = `id,a,b\n${rows}Итого,60,13\n`;
    await expect(readTable(text)).rejects.toThrow(matchError('BAD_FILE', 'summaryRow', { line: 7, means: false }));
    expect((await readTable(text, { summaryRows: 'drop' })).rows).toHaveLength(5);
    await expect(readTable(`id,a,b\n${rows}Итого,7,1\n`)).rejects.toThrow(
      matchError('BAD_VALUE', 'notANumber', { cell: 'Итого' }),
    );
  });

  test.each([
    `${rows}6,15,13\n`,
    '1\n1\n1\n3\n',
    '1,1\n1,-1\n-1,1\n1,-1\n-1,1\n1,1\n',
    Array.from({ length: 14 }, (_, k) => `${2 ** k},${8 * 2 ** k}\n`).join(''),
  ])('reads rows that match a sum by chance as data: %j', async (text) => {
    expect((await readTable(text)).rows).toHaveLength(text.split('\n').length - 1);
  });
});

describe('openTable with non-numeric cells in the first row', () => {
  test.each([
    'absent,absent,1.2\n4.9,3,1.4\n4.7,3.2,1.3\n',
    '#DIV/0!,-,1.2\n4.9,3,1.4\n4.7,3.2,1.3\n',
    '2024-01-01,closed\n2024-01-02,3.5\n2024-01-03,4\n',
    'absent,absent,boy\n4.9,3,girl\n4.7,3.2,boy\n',
    'Ann,-,-\nBob,3,1.4\nCy,3.2,1.3\n',
    '#DIV/0!\n1.5\n2.5\n',
  ])('rejects an ambiguous row instead of using it as the header: %j', async (text) => {
    await expect(readTable(text)).rejects.toThrow(matchError('BAD_FILE', 'headerInDoubt', { line: 1 }));
  });

  test.each(['#,name\n7,x\n9,z\n', 'age,bmi,smoker\n30,21,smoker\n40,25,no\n', 'x,x\n1,2\n3,5\n'])(
    'accepts unusual column names: %j',
    async (text) => {
      expect((await readTable(text)).rows).toHaveLength(2);
    },
  );
});

describe('openTable footer detection', () => {
  const table = 'name,a,b\nx,1,2\ny,3,5\n';

  test.each(['\nSource: a report, spring\n', ',,\nSource: a report,,\nChecked,,\n', '# end\n', '```\n', '\x1a'])(
    'skips the footer %j',
    async (footer) => {
      const result = await readTable(table + footer);
      expect(result.rows.flat()).toEqual([1, 2, 3, 5]);
      expect(result.table.remarks?.map(({ id }) => id)).toEqual(['footerSkipped']);
    },
  );

  test('does not treat an incomplete or truncated row as a footer', async () => {
    expect((await readTable(`${table}z,,\n`)).rows).toHaveLength(3);
    expect((await readTable(`${table}z,,\n`.replaceAll('\n', '\r\r\n'))).rows).toHaveLength(3);
    await expect(readTable(`${table}z`)).rejects.toThrow(matchError('BAD_FILE', 'raggedRow', { line: 4, cells: 1 }));
  });
});

describe('openTable with a numeric header', () => {
  const body = 'x,5.5,6,1\ny,1,4.5,3\nz,3,3,1\n';

  test.each(['name,1,2,3', 'dose,0.1,1,100'])(
    'rejects the ambiguous header %s instead of reading it as data',
    async (header) => {
      await expect(readTable(`${header}\n${body}`)).rejects.toThrow(
        matchError('BAD_FILE', 'headerInDoubt', { line: 1 }),
      );
    },
  );

  test('detects a header whose numbers have units', async () => {
    expect((await readTable(`k,25%,50%,10 mg\n${body}`)).features).toEqual(['25%', '50%', '10 mg']);
  });

  test.each([`w,1.5,2,4\n${body}`, `x,?,?,?\n${body}`])(
    'does not detect a data row as the header: %j',
    async (text) => {
      expect((await readTable(text)).rows).toHaveLength(4);
    },
  );
});

describe('openTable semantic type inference', () => {
  test.each([
    [',a\n5,1.5\n5,3\n2,4\n', '"column 1" (row index)'],
    ['"","a"\n"99999",1.5\n"1e+05",3\n', '"column 1" (row index)'],
    ['"...1","a"\n1,1.5\n2,3\n', '"column 1" (row index)'],
    ['Unnamed: 0.1,Unnamed: 0,a\n0,4,1.5\n1,7,3\n', '"column 1", "column 2" (row index)'],
    ['day,a\n20240131,1.5\n20240201,3\n', '"day" (dates)'],
    ['visit date,a\n45294,1.5\n45326.5,3\n', '"visit date" (dates)'],
    ['card,a\n110101199003074477,1.5\n110101199003074478,3\n', '"card" (text)'],
  ])('excludes an index, date or identifier column unless it is in keep: %j', async (text, leftOut) => {
    const { features, table } = await readTable(text);
    expect([features, describeLeftOut(table.leftOut)]).toEqual([['a'], leftOut]);
    expect((await readTable(text, { keep: ['1'] })).features).toHaveLength(2);
  });

  test('does not infer dates from a column name that only contains "date" as a substring', async () => {
    expect((await readTable('updated income,a\n45294,1.5\n45326,3\n')).features).toHaveLength(2);
  });
});
