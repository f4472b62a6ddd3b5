import { expect, test } from 'vitest';
import { BlankRowInserter } from '../../src/io/csv/write/blank-row-inserter.ts';

function insertRows(inserter: BlankRowInserter, csv: string, firstRow: number, lines?: number[]): string {
  return new TextDecoder().decode(inserter.insertRows(new TextEncoder().encode(csv), { firstRow, lines }));
}

test('inserts a blank row for each skipped line, across batches and multi-line cells', () => {
  const inserter = new BlankRowInserter([7, 2, 5, 8, 99], 2);
  expect(insertRows(inserter, 'a,b\n"x\n""y",1\nz,2\n', 0, [3, 6])).toBe('a,b\n,\n"x\n""y",1\n,\nz,2\n');
  expect(insertRows(inserter, 'w,3\n', 2, [9])).toBe(',\n,\nw,3\n');
});

test('counts rows if the format has no lines', () => {
  const inserter = new BlankRowInserter([1, 3, 4], 2, '\t');
  expect(insertRows(inserter, 'a\tb\n2\t2\n', 0)).toBe('a\tb\n\t\n2\t2\n');
  expect(insertRows(inserter, '5\t5\n6\t6\n', 1)).toBe('\t\n\t\n5\t5\n6\t6\n');
});
