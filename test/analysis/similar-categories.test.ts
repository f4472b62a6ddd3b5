import { expect, test } from 'vitest';
import { compare, inspect } from '../../src/analysis/index.ts';
import { openTable } from '../../src/io/index.ts';

const cities = ['Paris', 'Oslo', 'PARIS', 'Ｐａｒｉｓ', 'Rome'];
const records = Array.from({ length: 100 }, (_, i) => ({
  x: Math.sin(i),
  city: cities[i % 5],
  y: Math.sin(i) > 0 ? 'up' : 'down',
}));
const expected = [{ code: 'similar-categories', column: 'city', categories: ['PARIS', 'Paris', 'Ｐａｒｉｓ'] }];
const selectFindings = ({ findings }) => findings.filter(({ code }) => code === 'similar-categories');

test('`inspect` lists the variants of a category, but not those of booleans or missing values', async () => {
  const lines = records.map(
    ({ x, city }, i) => `${x},${city},${['true', 'TRUE', 'False'][i % 3]},${['NaN', 'nan', 'a', 'b'][i % 4]}`,
  );
  const table = await openTable(new TextEncoder().encode(`x,city,member,tag\n${lines.join('\n')}`));
  expect(selectFindings(await inspect(table))).toEqual(expected);
  expect(selectFindings(await inspect(records))).toEqual(expected);
  expect(selectFindings(await inspect(records, { ignore: ['city'] }))).toEqual([]);
});

test('`compare` lists the variants of a category', async () => {
  expect(selectFindings(await compare(records, { label: 'y', methods: ['none'], steps: 5 }))).toEqual(expected);
});
