import { expect, test } from 'vitest';
import { renderTextReport } from '../../src/cli/render/text.ts';
import type { Section } from '../../src/report/index.ts';

const createTerminalStub = (hasColors = false) =>
  ({ isTTY: true, columns: 24, hasColors: () => hasColors }) as NodeJS.WriteStream;
const sections: Section[] = [
  {
    heading: 'Plan',
    blocks: [{ definitions: [['Test', 'one two three four five six']] }, { list: ['一二三四五六七八九十甲，乙丙'] }],
  },
  { heading: 'Charts', blocks: [{ figures: [] }] },
];

test('renderTextReport does not wrap lines without a TTY, and omits empty sections', () => {
  expect(renderTextReport(sections, {} as NodeJS.WriteStream)).toBe(
    'Plan\nTest  one two three four five six\n\n- 一二三四五六七八九十甲，乙丙\n',
  );
});

test('renderTextReport wraps with hanging indents and never starts a line with a CJK comma', () => {
  expect(renderTextReport(sections, createTerminalStub())).toBe(
    'Plan\nTest  one two three four\n      five six\n\n- 一二三四五六七八九十\n  甲，乙丙\n',
  );
});

test('renderTextReport escapes control characters in text but not in its own styling', () => {
  expect(renderTextReport([{ blocks: [{ conclusion: 'a\u001b[2J' }] }], createTerminalStub(true))).toBe(
    '\u001b[1ma\\u001b[2J\u001b[22m\n',
  );
});
