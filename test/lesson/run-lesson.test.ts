import { expect, test } from 'vitest';
import { digits } from '../../src/datasets/index.ts';
import { toRows } from '../../src/index.ts';
import { contrast, describeLesson, lessonDigits, lessonSplit, runLesson } from '../../src/lesson/index.ts';
import { matchError } from '../errors.ts';
import { createSmallGlyphs } from './small-glyphs.ts';

const data = createSmallGlyphs(1);

test('runLesson runs only the requested rounds, and deduplicates shared experiments', async () => {
  const reports = [];
  const result = await runLesson(
    { data, seed: 4, seeds: 2, rounds: ['skew', 'accuracy'] },
    { onProgress: (report) => reports.push(report) },
  );
  expect(Object.keys(result)).toEqual(['settings', 'accuracy', 'skew']);
  expect(result.settings).toMatchObject({ data: 'custom', seeds: [4, 5], trainRows: 12, testRows: 60, columns: 9 });
  expect(reports.at(-1)).toEqual({ done: 2 * (5 + 3), total: 2 * (5 + 3) });
});

test('the result for a seed does not depend on the other seeds', async () => {
  const getRunAccuracies = async (seeds) =>
    (await runLesson({ data: createSmallGlyphs, seeds, rounds: ['spectrumTrap'] })).spectrumTrap.smallest.accuracy.runs;
  expect((await getRunAccuracies([3, 8]))[1]).toBe((await getRunAccuracies([8]))[0]);
});

test('a data function that returns a constant split gives the same intervals as that split, under a perturbation', async () => {
  const [objectResult, functionResult] = await Promise.all(
    [data, () => data].map((data) => runLesson({ data, seeds: 2, rounds: ['leakTrap'] })),
  );
  expect(functionResult).toEqual(objectResult);
});

test('lessonSplit samples disjoint sets of 400 and 800 digits, scaled by 1/16', () => {
  const allRows = toRows(digits().x);
  const { train, test } = lessonSplit(lessonDigits(), 2);
  const testRowKeys = new Set(toRows(test.x).map(String));
  expect([train.x.rows, testRowKeys.size]).toEqual([400, 800]);
  expect(toRows(train.x).filter((row) => testRowKeys.has(String(row)))).toEqual([]);
  expect(toRows(test.x)[5].map((pixel) => 16 * pixel)).toEqual(allRows[test.groups[5]]);
});

test('rank-deficient data reports its rank and effective condition number', async () => {
  const result = await runLesson({ data: 'digits', seeds: 2, rounds: ['conditioning', 'identity'] });
  const [raw] = result.conditioning.inputs;
  expect(raw.conditionNumber).toBe(Number.POSITIVE_INFINITY);
  expect(result.identity.deadPixels).toBeGreaterThanOrEqual(3);
  const { head, rows } = describeLesson(result).sections[0].table;
  expect(head).toContain('effective condition number');
  expect(rows[0]).toContain(`${raw.rank}/64`);
});

test.each([1, 2])('leakTrap refits on a test set of %i rows', async (rowCount) => {
  const { leakTrap } = await runLesson({ data: createSmallGlyphs(1, 12, rowCount), rounds: ['leakTrap'] });
  expect(Number.isInteger(leakTrap.pca.accuracy.mean * rowCount)).toBe(true);
});

test('contrast throws BAD_OPTION for arguments that are not cells', () => {
  expect(() => contrast(null, {})).toThrow(matchError('BAD_OPTION', 'invalidOption', { option: 'cell.evidence' }));
});

test('runLesson rejects with the abort reason', async () => {
  const controller = new AbortController();
  const runOptions = { signal: controller.signal, onProgress: () => controller.abort('enough') };
  await expect(runLesson({ seeds: 50 }, runOptions)).rejects.toBe('enough');
});

test.each([
  [
    { data: 'mnist' },
    matchError('BAD_OPTION', 'invalidOption', {
      option: 'data',
      expected: [expect.stringContaining('"glyphs", "digits"'), expect.any(String)],
    }),
  ],
  [{ lang: 'zh' }, matchError('BAD_OPTION', 'unknownOption', { option: 'lang' })],
  [
    { seeds: 201 },
    matchError('BAD_OPTION', 'invalidOption', {
      option: 'seeds',
      expected: [expect.stringContaining('200'), expect.any(String)],
    }),
  ],
  [{ seed: 1, seeds: [1] }, matchError('BAD_OPTION', 'lessonSeedConflict')],
  [
    { data, seed: 2 ** 53 - 2, seeds: 3, rounds: ['identity'] },
    matchError('BAD_OPTION', 'lessonSeedOverflow', { seedCount: 3, firstSeed: 2 ** 53 - 2 }),
  ],
  [{ epsilon: -1 }, matchError('BAD_OPTION', 'invalidOption', { option: 'epsilon' })],
  [{ skew: 0 }, matchError('BAD_OPTION', 'invalidOption', { option: 'skew' })],
  [{ rounds: ['traps'] }, matchError('BAD_OPTION', 'invalidOption', { option: 'rounds' })],
  [{ data: { x: [[1, 2]], y: [0] } }, matchError('BAD_SHAPE', 'lessonDataTooSmall', { rows: 1, cols: 2, minRows: 12 })],
  [{ data: { ...data.train, y: [0] } }, matchError('BAD_SHAPE', 'lessonLabelCountMismatch', { labelCount: 1 })],
  [
    { data: { ...data.train, y: Array(12).fill('cat') } },
    matchError('BAD_VALUE', 'lessonLabelInvalid', { actual: '"cat"', row: 0 }),
  ],
  [
    { data: { ...data, test: { x: [[1, 2]], y: [0] } } },
    matchError('BAD_SHAPE', 'lessonColumnCountMismatch', { testCols: 2, trainCols: 9 }),
  ],
  [{ data: { x: Array(12).fill([1, 2]), y: data.train.y } }, matchError('RANK_TOO_LOW', 'lessonDataConstant')],
  [
    { data: { x: Array(12).fill([1, Number.NaN]), y: data.train.y } },
    matchError('NON_FINITE', 'matrixEntryNotFinite', { value: Number.NaN, row: 0, column: 1 }),
  ],
])('runLesson rejects invalid options %#', async (options, expectedError) => {
  await expect(runLesson(options)).rejects.toEqual(expectedError);
});

test('runLesson accepts the result of lessonSplit as data', async () => {
  const options = { rounds: ['conditioning'], seeds: 2 };
  const digits = lessonDigits();
  const { conditioning } = await runLesson({ ...options, data: (seed) => lessonSplit(digits, seed) });
  expect(conditioning).toEqual((await runLesson({ ...options, data: 'digits' })).conditioning);
});
