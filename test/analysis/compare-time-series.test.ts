/** With a time column, validation and test rows are later than their training rows. */
import { describe, expect, test } from 'vitest';
import { compare, train } from '../../src/analysis/index.ts';
import { runSearch } from '../../src/analysis/search/run-search.ts';
import { createArray, createTable, createTwoClassColumns, FAST_OPTIONS, getOutline, sampleNormal } from './tables.ts';

const formatDay = (i: number) => new Date(Date.UTC(2020, 0, 1 + i)).toISOString().slice(0, 10);
const day = createArray(300, formatDay);
function createRandomWalk(seed: number) {
  let level = 0;
  return sampleNormal(300, seed).map((step) => (level += step));
}
const createRandomWalkColumns = (seed: number) => ({
  day,
  ...Object.fromEntries([...'abcdy'].map((name, j) => [name, createRandomWalk(5 * seed + j)])),
});

describe('compare', () => {
  test('scores independent random walks above the baseline only with time: false', async () => {
    expect(
      (await compare(await createTable(createRandomWalkColumns(1)), { ...FAST_OPTIONS, time: false })).test?.score.mean,
    ).toBeGreaterThan(0.6);
    for (let seed = 1; seed <= 8; seed++) {
      const { data, plan, recommended } = await compare(await createTable(createRandomWalkColumns(seed)), FAST_OPTIONS);
      expect([data.time, plan.validation, plan.testSource, recommended]).toEqual(['day', 'later', 'latest', null]);
    }
  });

  test('keeps the time split with a few missing dates and excludes those rows from the test set', async () => {
    const { validationResult, test: testSet } = await runSearch(
      'compare',
      await createTable({ ...createRandomWalkColumns(1), day: day.with(3, '').with(290, '') }),
      FAST_OPTIONS,
    );
    expect([validationResult.plan.validation, validationResult.recommended]).toEqual(['later', null]);
    expect(Math.min(...testSet.rowIndices)).toBeGreaterThan(230);
    expect(testSet.rowIndices).not.toContain(290);
  });

  test('excludes a date column that is missing in exactly one class and splits randomly', async () => {
    const isRare = (i: number) => i % 25 === 0;
    const y = createArray(300, (i) => (isRare(i) ? 'rare' : 'common'));
    const { data, plan } = await getOutline(
      await createTable({ a: sampleNormal(300, 1), day: day.map((date, i) => (isRare(i) ? '' : date)), y }),
    );
    expect(data.leftOut).toContainEqual({ name: 'day', reason: 'label-copy' });
    expect(plan.testSource).toBe('held-out');
  });

  test('train learns a real dependence under a time split', async () => {
    const a = sampleNormal(300, 1);
    const { report } = await train(await createTable({ day, a, y: a.map((value) => value * value) }), {
      ...FAST_OPTIONS,
      steps: 300,
    });
    expect(report).toMatchObject({ beatsGuessing: true, learnedRows: 300, plan: { testRows: 60 } });
  });

  test.each([
    ['short-lived', (i: number) => Math.floor((i + 3) / 7)],
    ['long-lived', (i: number) => i % 30],
  ])('separates every split by both time and group for %s groups', async (_, getPatientId) => {
    const columns = {
      ...createTwoClassColumns(300),
      day: createArray(300, (i) => formatDay(i >> 1)),
      patient: createArray(300, getPatientId),
    };
    const {
      trainIndices,
      test: testSet,
      search,
      validationResult,
    } = await runSearch('compare', await createTable(columns), FAST_OPTIONS);
    const splits = [
      [trainIndices, testSet.rowIndices],
      ...search.folds.map((fold) => [fold.trainIndices, fold.validation.rowIndices]),
    ];
    expect(splits).toHaveLength(6);
    for (const [trainRows, testRows] of splits) {
      expect(Math.max(...trainRows) >> 1).toBeLessThan(Math.min(...testRows) >> 1);
      expect(new Set(trainRows.map(getPatientId)).isDisjointFrom(new Set(testRows.map(getPatientId)))).toBe(true);
    }
    expect(validationResult.findings).toContainEqual({
      code: 'straddling-rows',
      rows: 300 - trainIndices.length - testSet.rowIndices.length,
    });
  });

  test('reports a class that occurs only in the test period and includes it in the final fit', async () => {
    const { a, b, y } = createTwoClassColumns(300);
    const isLateClass = (i: number) => i >= 260 && i % 2 === 0;
    const columns = {
      day,
      a,
      b: b.map((value, i) => value + 9 * Number(isLateClass(i))),
      y: y.map((label, i) => (isLateClass(i) ? 'new' : label)),
    };
    const model = await train(await createTable(columns), { ...FAST_OPTIONS, balanced: true });
    expect(model.report.findings).toContainEqual({ code: 'late-classes', classes: ['new'] });
    expect(model.report.plan.testRows).toBe(40);
    expect(model.predict([{ day: day[299], a: 0, b: 9 }])).toEqual(['new']);
  });

  test('rejects several date columns unless time or test is set', async () => {
    const columns = { ...createTwoClassColumns(300), day, born: createArray(300, (i) => formatDay((-7 * i) % 999)) };
    const data = await createTable(columns);
    await expect(getOutline(data)).rejects.toMatchObject({
      problem: { id: 'whichTime', values: { columns: ['day', 'born'] } },
    });
    expect((await getOutline(data, { time: 'Day' })).data).toMatchObject({ time: 'day', dates: ['day', 'born'] });
    expect((await getOutline(data, { time: false })).plan.validation).toBe('folds');
    const testTable = await createTable({ ...columns, ...createTwoClassColumns(300, 2) });
    expect((await getOutline(data, { test: testTable })).plan).toMatchObject({
      testSource: 'given',
      trainingRows: 300,
    });
  });

  test.each([
    ['timeHasGaps', { day: day.map((date, i) => (i % 10 === 3 ? '' : date)) }, { time: 'day' }],
    ['tooFewLaterRows', { day: createArray(300, (i) => formatDay(i % 7 ? 0 : 1)) }, {}],
    ['tooFewLaterRows', { day, y: createArray(300, (i) => (i < 270 ? 'old' : 'new')) }, {}],
  ])('suggests the time option in %s (%#)', async (id, columns, options) => {
    await expect(
      getOutline(await createTable({ ...createTwoClassColumns(300), ...columns }), options),
    ).rejects.toMatchObject({
      problem: { id, options: expect.arrayContaining(['time']) },
    });
  });
});
