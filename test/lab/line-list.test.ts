import { expect, test } from 'vitest';
import { formatLineRanges, parseLineList } from '../../src/lab/sections/data/line-list.ts';

test.each([
  ['', []],
  ['7, 2 - 4 3', [2, 3, 4, 7]],
  ['２至３、９', [2, 3, 9]],
])('parses the line list %j', (text, expectedLines) => {
  expect(parseLineList(text)).toEqual(expectedLines);
});

test.each(['0', '-2', '2-', '4-2', '1.5', 'two', '1-2-3', '1-10001', '1-999999999999', '9'.repeat(20)])(
  'rejects the line list %j',
  (text) => {
    expect(parseLineList(text)).toBeUndefined();
  },
);

test('formats consecutive lines as ranges', () => {
  expect(formatLineRanges([9, 2, 3, 4, 3, 11, 12])).toEqual(['2-4', '9', '11-12']);
});
