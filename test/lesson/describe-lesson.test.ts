/** Checks the generated findings against their tables, including under settings that reverse the default results. */
import { describe, expect, test } from 'vitest';
import type { Cell } from '../../src/index.ts';
import { contrast, describeLesson, roundNames, runLesson } from '../../src/lesson/index.ts';
import { createSmallGlyphs } from './small-glyphs.ts';

const SETTINGS = [
  { data: createSmallGlyphs, seeds: 3 },
  { data: createSmallGlyphs(2), seeds: 1, epsilon: 0, skew: 1 },
  { data: createSmallGlyphs(3, 6, 3), seeds: 1, epsilon: 1e12, skew: 1e12 },
  { data: createSmallGlyphs(4, 45).train, seeds: 2, epsilon: 0.1, skew: 1e-12 },
];

const parseCell = (cell: string) => Number.parseFloat(cell.replace('−', '-').replaceAll(',', ''));
const parseDifference = (row: string[]) => parseCell(row.at(-1));
const parseRates = (rateList: string) => rateList.split(/, | and /);
const selectRowsByRate = (rows, rateList) => rows.filter(([rate]) => parseRates(rateList).includes(rate));
const computeColumnRange = (rows, column) =>
  Math.max(...rows.flatMap((a) => rows.map((b) => parseCell(a[column]) - parseCell(b[column]))));

/** Pairs of a sentence pattern and the predicate that the section's table must satisfy if the pattern matches. */
const SENTENCE_CHECKS: [RegExp, (rows: string[][], ...captures: string[]) => boolean][] = [
  [/scored ([\d.]+) percentage points above/, (rows, points) => rows.some((row) => parseDifference(row) === +points)],
  [/scored ([\d.]+) percentage points below/, (rows, points) => rows.some((row) => parseDifference(row) === -points)],
  [
    /came within ([\d.]+) percentage points/,
    (rows, points) => +points <= 3 && rows.some((row) => Math.abs(parseDifference(row)) === +points),
  ],
  [/scored exactly the same/, (rows) => rows.some((row) => parseDifference(row) === 0)],
  [/gets back exactly the score/, (rows) => parseCell(rows[1][2]) === parseCell(rows[1][3])],
  [/the number stays at (\S+)\./, (rows, value) => rows[0][1] === value && rows[1][1] === value],
  [
    /centring lowers the number from (\S+) to (\S+)\.$/,
    (rows, from, to) => rows[0].at(-2) === from && rows[1].at(-2) === to,
  ],
  [/evens out every direction/, (rows) => parseCell(rows[4][1]) <= 1.05],
  [/ZCA reaches (\S+) and not 1/, (rows, value) => rows[4][1] === value && parseCell(value) > 1.05],
  [/has zero variance/, (rows) => rows[0].at(-1) !== '9/9'],
  [/The check passes/, (rows) => rows[1][2].includes('10⁻') || parseCell(rows[1][2]) < 0.02],
  [/falls short of the identity.* have (\d+)/, (_, count) => +count > 0],
  [/does not guarantee better accuracy/, (rows) => parseDifference(rows[4]) < 0],
  [/push tanh to its flat ends/, (rows) => parseDifference(rows[0]) < 0],
  [
    /ZCA was ahead at (.*)\./,
    (rows, rateList) => selectRowsByRate(rows, rateList).every((row) => parseDifference(row) > 0),
  ],
  [
    /Raw input was ahead at (.*)\./,
    (rows, rateList) => selectRowsByRate(rows, rateList).every((row) => parseDifference(row) < 0),
  ],
  [/choice of learning rate matters less/, (rows) => computeColumnRange(rows, 1) < computeColumnRange(rows, 2)],
  [/A new fit finds new principal components/, (rows) => parseDifference(rows[1]) < 0],
  [/Sort by eigenvalue/, (rows) => parseDifference(rows[0]) < 0],
  [/The damage can come/, (rows) => rows.some((row) => parseDifference(row) < 0)],
];

const results = [];
for (const settings of SETTINGS) results.push(await runLesson({ ...settings, rounds: roundNames }));

describe.each(results.map((result, i) => [i, result]))('describeLesson with settings %i', (_, result) => {
  const [english, chinese] = [describeLesson(result), describeLesson(result, 'zh')];

  test('no sentence contradicts its table', () => {
    let matchCount = 0;
    for (const { table, findings } of english.sections) {
      for (const sentence of findings) {
        for (const [pattern, isConsistent] of SENTENCE_CHECKS) {
          const match = pattern.exec(sentence);
          if (match) expect(isConsistent(table.rows, ...match.slice(1)), sentence).toBe(true);
          if (match) matchCount++;
        }
      }
    }
    expect(matchCount).toBeGreaterThan(15);
  });

  test('the Chinese text has the same numbers and comparison directions, and no English words', () => {
    const extractNumbers = (text) => [...new Set(text.match(/\d+\.\d+/g))].sort();
    const getDirection = (text, higherPattern, lowerPattern) =>
      Number(higherPattern.test(text)) - Number(lowerPattern.test(text));
    expect(
      chinese.sections.map(({ findings }) =>
        findings.map((text) => [extractNumbers(text), getDirection(text, /准确率高了/, /准确率低了/)]),
      ),
    ).toEqual(
      english.sections.map(({ findings }) =>
        findings.map((text) => [extractNumbers(text), getDirection(text, /points above/, /points below/)]),
      ),
    );
    const prose = chinese.sections.flatMap(({ title, intro, table, findings }) => [
      title,
      intro,
      table.head,
      table.rows,
      findings,
    ]);
    expect(String([chinese.setting, prose]).match(/\b(?!tanh|std)[a-z]{3,}/g)).toBeNull();
  });

  test('each difference equals the difference of the displayed accuracies', () => {
    const tables = english.sections.map(({ table }) => table).filter(({ head }) => head.at(-1) === 'difference');
    const rows = tables.flatMap(({ rows }) => rows.map((row) => row.slice(-3).map(parseCell)));
    const completeRows = rows.filter((row) => row.every(Number.isFinite));
    expect(completeRows.length).toBeGreaterThan(10);
    for (const [accuracy, baseline, difference] of completeRows) expect(difference).toBeCloseTo(accuracy - baseline, 9);
  });

  test('uses and defines the standard terms', () => {
    const text = JSON.stringify([english.setting, english.sections.map(({ round, ...section }) => section)]);
    const definedTerms = english.glossary.map(([term]) => term);
    for (const term of [
      'ill-conditioned',
      'principal component',
      'covariance matrix',
      'identity matrix',
      'gradient descent',
      'learning rate',
      'activation function',
      'data leakage',
      'percentage points',
      'weight initialization',
      'feature scale',
    ]) {
      expect(text).toContain(term);
      expect(definedTerms).toContain(term);
    }
    expect(text).not.toMatch(/skew|spread/i);
  });

  test('every cell has a value', () => {
    for (const { head, rows } of english.sections.map(({ table }) => table)) {
      expect(rows.map(({ length }) => length)).toEqual(rows.map(() => head.length));
      expect(String(rows)).not.toMatch(/NaN|undefined|null|Infinity/);
    }
  });
});

describe('contrast', () => {
  const createCell = (...seedScores: number[]) =>
    ({
      evidence: { seedScores, influences: [], runs: seedScores.length },
      diverged: seedScores.some(Number.isNaN),
    }) as Cell;
  const baseline = createCell(0.5, 0.6, 0.9);

  test.each([
    ['higher', createCell(0.55, 0.66, 0.95)],
    ['lower', createCell(0.45, 0.54, 0.85)],
    ['unclear', createCell(0.7, 0.6, 0.85)],
    ['same', baseline],
    ['diverged', createCell(Number.NaN, Number.NaN, Number.NaN)],
  ])('returns the verdict %s', (verdict, input) => {
    expect(contrast(input, baseline).verdict).toBe(verdict);
  });

  test('excludes a diverged seed from both sides', () => {
    expect(contrast(createCell(0.6, 0.7, Number.NaN), baseline)).toMatchObject({
      accuracy: { mean: expect.closeTo(0.65), diverged: 1 },
      baseline: { mean: expect.closeTo(0.55), diverged: 0 },
      difference: expect.closeTo(0.1),
    });
  });
});
