/** A column is parsed by its own cells, and an option for one column does not change another. */
import { describe, expect, test } from 'vitest';
import { formsOf, loadTable, loadTyped, openTable, type TableOptions, toNpy } from '../../src/io/index.ts';
import { matchError } from '../errors.ts';
import { encodeUtf8, readRecords, readTable } from './helpers.ts';

const NA = Number.NaN;
const openText = (text: string, options?: TableOptions) => openTable(encodeUtf8(text), options);

describe('openTable decimal separators', () => {
  const text = 'weight,choices\n1.250,"1,5"\n2.125,2\n1.875,"3,4"\n';

  test.each([{ ignore: ['choices'] }, { text: ['choices'] }, { ignore: [2] }])(
    'are not resolved by a column in %j, which passes through unchanged',
    async (options) => {
      const table = await openText(text, options);
      const [{ x, text: cells }] = await Array.fromAsync(table.batches({ text: ['choices'] }));
      expect([[...x.data], cells, table.remarks]).toEqual([[1.25, 2.125, 1.875], [['1,5', '2', '3,4']], []]);
    },
  );

  test('are not resolved by a column that the model does not read', async () => {
    const table = await openText(text, { ignore: ['choices'] });
    await loadTable(table);
    expect((await readRecords(text, { forms: formsOf(table) }))[0]).toEqual({ weight: 1.25 });
  });

  test.each([
    ['a;b\n1,5;1.250\n2,5;2.125\n', [1.5, 1250]],
    ['a;b\n1,5;0.25\n2,5;2.125\n', [1.5, 0.25]],
    ['a;b\n1,5;7.942E+03\n2,5;4\n', [1.5, 7942]],
  ])('come from the own cells of a column, and otherwise from the other features: %j', async (fileText, firstRow) => {
    expect((await readTable(fileText)).rows[0]).toEqual(firstRow);
  });

  test('are ambiguous if the other features disagree', async () => {
    await expect(readTable('a;b;c\n1,5;0.5;1.250\n2,5;3.5;2.125\n')).rejects.toThrow(
      matchError('BAD_VALUE', 'markInDoubt', { column: 'c' }),
    );
  });

  test.each([
    ['a;b\n1,5;2\n', 'a,b\n1.5,2\n', { a: 1.5, b: 2 }],
    ['a,b\n1.5,2\n', 'a;b\n1,5;2\n', { a: 1.5, b: 2 }],
    ['a;b\n1,5;2,5\n', 'a,b\n1.5,1.234\n', { a: 1.5, b: 1.234 }],
    ['a;b\n1,5;2,5\n', 'a,b\n1.234,2\n0.5,2\n', { a: 1.234, b: 2 }],
    ['a;b\n1,5;2.5\n', 'a;b\n1,5;1.234\n', { a: 1.5, b: 1.234 }],
  ])('after training on %j, follow the unambiguous cells of %j', async (trainingText, inferenceText, firstRecord) => {
    const forms = formsOf(await openText(trainingText));
    expect((await readRecords(inferenceText, { forms }))[0]).toEqual(firstRecord);
  });
});

describe('openTable missing-value codes', () => {
  const text = 'dose,note,grade\n1.5,无,无\n无,a,轻\n2.5,b,重\n7.5,a,无\n';
  const grades = ['无', '轻', '重', '无'];

  test('apply only to the column that they name', async () => {
    const table = await openText(text, { na: { Dose: ['无'] }, label: 'grade' });
    const { rows, labels } = await loadTyped(table, { columns: ['dose', 'note'] });
    expect([[...rows.x.data], rows.text, labels?.values]).toEqual([
      [1.5, NA, 2.5, 7.5],
      [['无', 'a', 'b', 'a']],
      grades,
    ]);
    expect(rows.columns.map(({ missingCodes }) => missingCodes)).toEqual([['无'], undefined]);
    expect((await readTable('a,b\n-1,-1\n2,5\n', { na: [{ 2: ['-1'] }] })).rows[0]).toEqual([-1, NA]);
    await expect(openText(text, { na: { dos: ['无'] } })).rejects.toThrow(matchError('BAD_OPTION', 'noSuchFileColumn'));
  });

  test('delete a class only if they name the label', async () => {
    const { rows, labels, table } = await readTable(text, { na: ['无'], label: 'grade' });
    expect([rows[1], labels?.values]).toEqual([[NA], grades]);
    expect(table.remarks).toEqual([{ id: 'missingCodeIsClass', values: { column: 'grade', codes: ['无'] } }]);
    expect(formsOf(table, ['grade'])[0].missingCodes).toBeUndefined();
    const named = await readTable(text, { na: ['无', { grade: ['无'] }], label: 'grade' });
    expect([named.labels?.values, named.table.remarks]).toEqual([[null, '轻', '重', null], []]);
  });

  test.each([
    [[-1, 1, 1, -1, 1, -1], -1],
    [[-1, 0.5, 0.5, 0.5, 1.5, 1.5], NA],
    [[-1, ...Array.from({ length: 90 }, (_, i) => i % 30)], NA],
  ])('apply to a numeric label only if it is continuous, in any file: %j', async (values, firstLabel) => {
    const csv = `x,y\n${values.map((value) => `7,${value}\n`).join('')}`;
    const results = await Promise.all([
      readTable(csv, { na: ['-1'], label: 'y' }),
      readTable(toNpy(values.map((value) => [7, value])), { na: ['-1'], label: 2 }),
      readTable(csv, { na: ['-1'], labels: toNpy(values.map((value) => [value])) }),
    ]);
    expect(results.map(({ labels }) => labels?.values[0])).toEqual([firstLabel, firstLabel, firstLabel]);
  });

  test('match a date', async () => {
    const records = await readRecords('d,x\n1900-01-01,1\n2024-01-31,2\n', { na: ['1900-01-01'] });
    expect(records.map(({ d }) => d)).toEqual([NA, Date.UTC(2024, 0, 31)]);
  });
});
