/** Tests schema inference, and reading an inference file with the schemas of a training file. */
import { describe, expect, test } from 'vitest';
import { formsOf, openTable, type TableOptions, toCsv, typedBatches } from '../../src/io/index.ts';
import { matchError } from '../errors.ts';
import { encodeUtf8, readRecords, readTable } from './helpers.ts';

const NA = Number.NaN;

/** Returns the schemas as a model stores them: after a full pass and a JSON round trip. */
async function inferForms(text: string, options?: TableOptions) {
  const table = await openTable(encodeUtf8(text), options);
  const columns = table.columns.map(({ name }) => name);
  await Array.fromAsync(typedBatches(table, { columns }));
  return JSON.parse(JSON.stringify(formsOf(table, columns)));
}

test('formsOf infers the kind and parse options of each column', async () => {
  const text = 'w;n;ok;day;id;stamp\n1,5 kg;-1;True;31/01/2024;NA;20240131\n2 kg;3;FALSE;01/02/2024;7;20240201\n';
  expect(await inferForms(text, { text: ['id'] })).toEqual([
    { name: 'w', kind: 'number', unit: 'kg', decimal: ',' },
    { name: 'n', kind: 'number', unit: '', decimal: ',' },
    { name: 'ok', kind: 'boolean' },
    { name: 'day', kind: 'date', dateOrder: 'dmy' },
    { name: 'id', kind: 'text', literal: true },
    { name: 'stamp', kind: 'date' },
  ]);
  const timestamp = Date.UTC(2024, 0, 31);
  expect((await readRecords(text, { text: ['id'] }))[0]).toEqual({
    w: 1.5,
    n: -1,
    ok: 'true',
    day: timestamp,
    id: 'NA',
    stamp: timestamp,
  });
  expect(await readRecords('visit date\n45322\n45322.5\n')).toEqual([
    { 'visit date': timestamp },
    { 'visit date': timestamp + 432e5 },
  ]);
});

test('formsOf includes a decimal separator that first occurs after the sample', async () => {
  expect((await inferForms(`a;b\n${'12345678;12345678\n'.repeat(70_000)}1,5;2\n`))[0].decimal).toBe(',');
});

describe('loadTyped with training schemas', () => {
  test.each([
    ['a,b\n1,-999\n2,absent\n4,3\n', { na: ['-999', 'absent'] }, 'b,a\n-999.0,absent\n', { a: NA, b: NA }],
    ['a\tb\n1.200,5\t1\n', {}, 'a\tb\n1.234\t2\n', { a: 1234, b: 2 }],
    ['d,a\n31/01/2024,1\n', {}, 'd,a\n01/02/2024,1\n', { d: Date.UTC(2024, 1, 1), a: 1 }],
    ['d,a\n31/01/2024,1\n', {}, 'd,a\n2024-02-01,1\n', { d: Date.UTC(2024, 1, 1), a: 1 }],
    ['t,a\nx,1\ny,2\n', {}, 'A,T\n5,007\n', { t: '007', a: 5 }],
    ['t,a\nx,1\ny,2\n', {}, 'z,5\n', { t: 'z', a: 5 }],
    ['t,a\nNA,1\nEU,2\n', { text: ['t'] }, 't,a\nNA,3\n', { t: 'NA', a: 3 }],
    ['w,a\n70 kg,1\n', {}, 'w,a\n,3\n', { w: NA, a: 3 }],
  ])(
    'applies the schemas of %j with options %j to %j',
    async (trainingText, options, inferenceText, expectedRecord) => {
      expect(await readRecords(inferenceText, { forms: await inferForms(trainingText, options) })).toEqual([
        expectedRecord,
      ]);
    },
  );

  test.each([
    ['70 kg', '80000 g', 'otherUnit', { unit: 'g', expected: 'kg', fitted: true }, undefined],
    ['50%', '50', 'otherUnit', { unit: '', expected: '%', fitted: true }, [{ sameUnit: ['x'] }, 50]],
    ['70', '80 kg', 'otherUnit', { unit: 'kg', expected: '', fitted: true }, [{ sameUnit: ['x'] }, 80]],
    [
      '31/01/2024',
      '01/31/2024',
      'otherDateOrder',
      { order: 'dmy', fitted: true },
      [{ dateOrder: 'mdy' }, Date.UTC(2024, 0, 31)],
    ],
    ['2024-01-31', '01/02/24', 'dateOrderInDoubt', {}, [{ dateOrder: 'dmy' }, Date.UTC(2024, 1, 1)]],
    ['2024-01-31', '17', 'notADate', {}, [{ na: ['17'] }, NA]],
    ['true', 'maybe', 'notABoolean', {}, [{ na: ['maybe'] }, null]],
    ['5', 'five', 'notANumber', {}, [{ na: ['five'] }, NA]],
  ])(
    'rejects a column with %j in training and %j at inference',
    async (trainingCell, inferenceCell, id, values, suggestedFix) => {
      const forms = await inferForms(`x\ty\n${trainingCell}\t1\n`);
      const inferenceText = `x\ty\n${inferenceCell}\t2\n`;
      await expect(readRecords(inferenceText, { forms })).rejects.toThrow(
        matchError('BAD_VALUE', id, { line: 2, column: 'x', cell: inferenceCell, ...values }),
      );
      if (suggestedFix)
        expect(await readRecords(inferenceText, { forms, ...(suggestedFix[0] as object) })).toEqual([
          { x: suggestedFix[1], y: 2 },
        ]);
    },
  );
});

test.each([
  ['1.5', '1.234', ','],
  ['1,5', '1,234', '.'],
])(
  'loadTyped trained on %s rejects %s if another column has the other decimal separator',
  async (trainingCell, inferenceCell, separator) => {
    const forms = await inferForms(`x;y\n${trainingCell};1\n`);
    const inferenceText = `x;y;z\n${inferenceCell};1;2${separator}5\n`;
    await expect(readRecords(inferenceText, { forms })).rejects.toThrow(
      matchError('BAD_VALUE', 'otherMarkThanFitted', { column: 'x' }),
    );
    expect(await readRecords(inferenceText, { forms, decimal: separator as never })).toEqual([{ x: 1234, y: 1 }]);
  },
);

describe('loadTyped date order', () => {
  const ambiguousText = `d,a\n${'01/02/2024 10:00:00,1.25\n'.repeat(50_000)}`;

  test('is inferred from any row of the file', async () => {
    expect((await readRecords(`${ambiguousText}01/13/2024,2\n`))[0].d).toBe(Date.UTC(2024, 0, 2, 10));
  });

  test('must be specified if ambiguous, but only if the date column is read', async () => {
    const text = 'd,a\n01/02/2024,1\n';
    await expect(readRecords(text)).rejects.toThrow(matchError('BAD_VALUE', 'dateOrderInDoubt'));
    await expect(readRecords(text)).rejects.toThrow('`dateOrder: "dmy"`');
    expect(await readRecords(text, { dateOrder: 'dmy' })).toEqual([{ d: Date.UTC(2024, 1, 1), a: 1 }]);
    expect((await readTable(text)).rows).toEqual([[1]]);
  });
});

describe('Table.batches with keepEmptyRows', () => {
  const roundTripCsv = async (text: string, keepEmptyRows: boolean): Promise<string> => {
    const batches = await Array.fromAsync((await openTable(encodeUtf8(text))).batches({ keepEmptyRows }));
    return batches.map(({ x, empty }) => new TextDecoder().decode(toCsv(x, { emptyRows: empty }))).join('');
  };

  test.each([
    [',\na,b\n,\n1,2\n,\n\n3,7\n,\n', ',\n1,2\n,\n3,7\n', '1,2\n3,7\n'],
    ['a\n1\n\n3\n\n', '1\n""\n3\n', '1\n3\n'],
    ['a\r\r\n1\r\r\n3\r\r\n', '1\n3\n', '1\n3\n'],
  ])('preserves the interior empty rows of %j', async (text, expectedWithEmptyRows, expectedWithoutEmptyRows) => {
    expect([await roundTripCsv(text, true), await roundTripCsv(text, false)]).toEqual([
      expectedWithEmptyRows,
      expectedWithoutEmptyRows,
    ]);
  });

  test('preserves empty rows across batch boundaries', async () => {
    const rows = Array.from({ length: 20_000 }, (_, i) => (i % 4096 > 4090 ? ',\n' : `${i},5\n`)).join('');
    expect((await roundTripCsv(`a,b\n${rows}`, true)) === rows).toBe(true);
  });

  test('toCsv quotes a row that consists of one blank cell', () => {
    expect(new TextDecoder().decode(toCsv([[1], [2]], { columns: [['', 'x']] }))).toBe('""\nx\n');
  });
});
