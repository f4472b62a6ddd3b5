import { describe, expect, test } from 'vitest';
import { inspect } from '../../src/analysis/index.ts';
import {
  escapeControlCharacters,
  formatAtResolution,
  formatPercent,
  subtractPercentages,
} from '../../src/i18n/format.ts';
import { Localizer } from '../../src/i18n/localizer.ts';
import { openTable } from '../../src/io/index.ts';
import { createInspectionSections, formatError, getMethodStyleIndex, MessageContext } from '../../src/report/index.ts';
import { ScoreFormatter } from '../../src/report/score-formatter.ts';
import { createError } from '../../src/utils/errors.ts';

const [en, zh] = [new Localizer('en'), new Localizer('zh')];

test('Localizer inserts spaces between Chinese and Latin text, except in quoted names', () => {
  expect(zh.translate('', `${zh.quoteName('身高cm')}有3行，用--na指定`)).toBe('“身高cm”有 3 行，用 --na 指定');
  expect([
    en.formatCount(1, 'row', '行'),
    en.formatCount(1200, 'class', '类'),
    zh.formatCount(1200, 'row', '行'),
  ]).toEqual(['1 row', '1,200 classes', '1,200 行']);
  expect([en.quoteNames([...'abc'], 2), zh.quoteNames([...'abc'], 2)]).toEqual([
    '"a", "b" and 1 more',
    '“a”、“b”等 3 个',
  ]);
});

test.each([
  ['en', 'It leaks. Use Roles.'],
  ['zh', '泄漏了。请用 Roles。'],
] as const)('MessageContext omits hints about unsupported options (%s)', (language, expected) => {
  const { translate, formatOption } = new MessageContext(language, (name) => (name === 'ignore' ? 'Roles' : undefined));
  const [supportedOption, unsupportedOption] = [formatOption('ignore'), formatOption('steps')];
  expect(
    translate(
      `It leaks. Raise ${unsupportedOption}. Use ${supportedOption}.`,
      `泄漏了。请加大${unsupportedOption}。请用${supportedOption}。`,
    ),
  ).toBe(expected);
});

test('formatError localizes a validation error and uses the frontend option name', () => {
  const error = createError('invalidOption', {
    caller: 'fit',
    option: 'ddof',
    expected: ['small', '较小的数'],
    actual: '9',
  });
  const formatInLanguage = (language) =>
    formatError(error, new MessageContext(language, (name) => ({ ddof: '--ddof' })[name]));
  expect(formatInLanguage('en')).toMatch(/^--ddof .*small.*9/);
  expect(formatInLanguage('zh')).toMatch(/^--ddof .*较小的数.*9/);
});

test('formatError translates a message and preserves the file name', async () => {
  const error = await openTable(Buffer.from('a\n1\n2\n'), { name: '成绩2.csv', label: 'b' }).catch((thrown) => thrown);
  expect(formatError(error, new MessageContext('en'))).toBe(error.message);
  expect(formatError(error, new MessageContext('zh'))).toMatch(/^“?成绩2\.csv.*\p{sc=Han} 1 \p{sc=Han}/u);
});

describe('ScoreFormatter', () => {
  test('formats accuracy differences in points and R² differences without a unit', () => {
    expect(new ScoreFormatter('balanced-accuracy', [0.9], en).formatDifference(0.2)).toBe('20.0 percentage points');
    expect(new ScoreFormatter('balanced-accuracy', [0.9], zh).formatDifference(0.2)).toBe('20.0 个百分点');
    expect(new ScoreFormatter('r2', [0.9], en).formatDifference(0.2)).toBe('0.200');
  });

  test('does not round a score below 1 up to 1', () => {
    expect(new ScoreFormatter('r2', [0.99997, 0.5], en).formatScore(0.99997)).toBe('0.99997');
    expect(new ScoreFormatter('balanced-accuracy', [0.9996], en).formatScore(0.9996)).toBe('99.96%');
    expect(new ScoreFormatter('balanced-accuracy', [1], en).formatScore(1)).toBe('100.0%');
  });
});

test.each([
  [2020.25, 8, '2,020.3'],
  [123_456, 1e6, '123,456'],
  [1_700_000_030, 30, '1.70000003×10⁹'],
  [-1.00012, 0.0003, '−1.00012'],
  [0.123456, 5, '0.123'],
  [2024.5, 0, '2,024.5'],
  [0, 0, '0'],
])('formats %d at resolution %d as %s', (value, distance, text) => {
  expect(formatAtResolution(value, distance)).toBe(text);
});

test('createInspectionSections prints enough digits for column ranges and correlations near 1', async () => {
  const rows = Array.from({ length: 9 }, (_, i) => `${2016 + i},${i + (i % 2) / 50}`);
  const inspection = await inspect(await openTable(Buffer.from(['year,near', ...rows].join('\n'))));
  const [summaries, pairs] = createInspectionSections(inspection, new MessageContext('en')).columns.blocks;
  expect(summaries.blocks[0].table.rows[0]).toEqual(['year', '2,020', '2.74', '2,016', '2,024', '0']);
  expect(pairs.blocks[0].table.rows[0][2]).toMatch(/^0\.9999\d+$/);
});

test('escapeControlCharacters keeps JSON parseable and preserves zero-width joiners', () => {
  const text = 'a\u001b\u007f\u202e\u2028\u{e0041}';
  expect(escapeControlCharacters(JSON.stringify(text))).toMatch(/^[ -~]+$/);
  expect(JSON.parse(escapeControlCharacters(JSON.stringify(text)))).toBe(text);
  expect(escapeControlCharacters('می\u200cخواهم')).toBe('می\u200cخواهم');
});

test('getMethodStyleIndex assigns distinct indices to the methods of a chart', () => {
  const all = ['bins', 'none', 'min-max', 'quantile', 'standardize', 'zca', 'zca-cor'];
  expect(new Set(all.map((name) => getMethodStyleIndex(name, all))).size).toBe(all.length);
});

describe('rounding', () => {
  test.each([
    [0.99996, 1, '>99.9%'],
    [0.9994, 1, '99.9%'],
    [1 - Number.EPSILON, 1, '100.0%'],
    [0.0004, 1, '<0.1%'],
    [0, 1, '0.0%'],
    [0.996, 0, '>99%'],
  ])('formatPercent(%d, %i) is %s', (fraction, decimals, expected) => {
    expect(formatPercent(fraction, decimals)).toBe(expected);
  });

  test('subtractPercentages equals the difference of the displayed accuracies', () => {
    for (let correctCount = 1; correctCount < 799; correctCount += 3) {
      const [a, b] = [736 / 800, correctCount / 800];
      const [displayedA, displayedB] = [a, b].map((fraction) => Number.parseFloat(formatPercent(fraction)));
      expect(100 * subtractPercentages(a, b)).toBeCloseTo(displayedA - displayedB, 9);
    }
  });

  test('ScoreFormatter rounds a difference with its scores, unless it was measured on other folds', () => {
    const formatter = new ScoreFormatter('accuracy', [0.9], en);
    expect(formatter.roundDifference(0.2428, 0.9204, 0.6776)).toBeCloseTo(0.242, 12);
    expect(formatter.roundDifference(0.3, 0.9204, 0.6776)).toBe(0.3);
  });
});
