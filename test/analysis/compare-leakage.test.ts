/** Neither test rows nor duplicate rows may influence model selection. */

import { describe, expect, test } from 'vitest';
import { type Comparison, compare, train } from '../../src/analysis/index.ts';
import { runSearch } from '../../src/analysis/search/run-search.ts';
import { openTable, toNpy } from '../../src/io/index.ts';
import { matrix } from '../../src/linalg/matrix.ts';
import { Random } from '../../src/runtime/random.ts';
import { matchError } from '../errors.ts';
import {
  type Columns,
  createArray,
  createTable,
  createTwoClassColumns,
  FAST_OPTIONS,
  getOutline,
  sampleNormal,
  zipColumns,
} from './tables.ts';

const SEARCH_OPTIONS = { methods: ['none', 'standardize', 'zca'], learningRates: [0.003, 0.03], steps: 40 } as const;
const pickValidationFields = ({ data, baseline, ranking, recommended, versusRaw }: Comparison) => ({
  data,
  baseline,
  ranking,
  recommended,
  versusRaw,
});

/** Includes missing values and text, so that imputation statistics and categories could leak. */
function createMixedColumns(rowCount: number, seed: number) {
  const { a, b, y } = createTwoClassColumns(rowCount, seed);
  return { a, b: b.map((value, i) => (i % 7 ? value : '')), colour: createArray(rowCount, (i) => 'rgb'[i % 3]), y };
}

describe('compare', () => {
  test('returns bit-identical validation results for any external test set', async () => {
    const [data, testColumns] = [await createTable(createMixedColumns(100, 1)), createMixedColumns(40, 2)];
    const variants: Columns[] = [
      testColumns,
      { ...testColumns, y: testColumns.y.toReversed() },
      { ...testColumns, y: testColumns.y.map((label, i) => (i % 3 ? label : 'new')) },
      {
        ...testColumns,
        a: testColumns.a.map((value) => 1e6 * value + 1e9),
        colour: testColumns.colour.map(() => 'puce'),
      },
      createMixedColumns(130, 1),
    ];
    const results = [];
    for (const columns of variants)
      results.push(await compare(data, { ...SEARCH_OPTIONS, test: await createTable(columns) }));
    expect(results[0].recommended).not.toBeNull();
    for (const result of results) expect(pickValidationFields(result)).toEqual(pickValidationFields(results[0]));
    expect(results[1].test?.score.mean).toBeLessThan(0.3);
    expect(results[1].findings).toContainEqual({ code: 'test-lower' });
  });

  test('train fits no median, missing indicator or category on the test set', async () => {
    const [data, testColumns] = [await createTable(createMixedColumns(100, 1)), createMixedColumns(40, 2)];
    const alteredColumns = {
      ...testColumns,
      a: testColumns.a.map((value, i) => (i % 2 ? '' : 1e6 * value)),
      colour: testColumns.y.map(() => 'puce'),
    };
    const trainMembers = async (columns: Columns) =>
      (await train(data, { ...SEARCH_OPTIONS, test: await createTable(columns) })).toJSON().members;
    expect(await trainMembers(alteredColumns)).toEqual(await trainMembers(testColumns));
  });

  test('changes only the test score if the held-out rows change', async () => {
    const columns = { ...createMixedColumns(100, 1), t: createArray(100, (i) => i) };
    const alteredColumns = {
      ...columns,
      a: columns.a.map((value, i) => (i < 80 ? value : 1e3 * (1 - value))),
      colour: columns.colour.map((value, i) => (i < 80 ? value : 'puce')),
    };
    const [before, after] = await Promise.all(
      [columns, alteredColumns].map(async (variant) =>
        compare(await createTable(variant), { ...SEARCH_OPTIONS, time: 't' }),
      ),
    );
    expect(pickValidationFields(after)).toEqual(pickValidationFields(before));
    expect(after.test?.score.mean).toBeLessThan(Number(before.test?.score.mean) - 0.3);
  });

  test('excludes held-out rows and their groups from every fold', async () => {
    const site = createArray(100, (i) => i % 25);
    const { test: testSet, search } = await runSearch(
      'compare',
      await createTable({ ...createTwoClassColumns(), site }),
      {
        ...FAST_OPTIONS,
        group: 'site',
      },
    );
    const collectSites = (rowIndices: Int32Array) => new Set(Array.from(rowIndices, (row) => site[row]));
    expect(collectSites(testSet.rowIndices).size).toBe(5);
    for (const { trainIndices, validation } of search.folds) {
      const parts = [testSet.rowIndices, trainIndices, validation.rowIndices].map(collectSites);
      expect(parts.reduce((total, { size }) => total + size, 0)).toBe(25);
      expect(parts.reduce((union, part) => union.union(part)).size).toBe(25);
    }
  });

  test('does not learn random labels through duplicate or grouped rows', async () => {
    const people = createArray(40, (i) => sampleNormal(8, i + 1));
    const labels = new Random(3).shuffle(createArray(40, (i) => i % 2));
    const patientIds = createArray(200, (i) => i % 40);
    const [duplicates, y] = [patientIds.map((i) => people[i]), patientIds.map((i) => labels[i])];
    const visits = duplicates.map((row, i) => row.map((value) => value + i / 1e4));
    const options = { ...FAST_OPTIONS, steps: 150 };
    const dataWithIds = {
      x: visits.map((row, i) => [...row, patientIds[i]]),
      y,
      columns: [...'abcdefgh', 'patient_id'],
    };
    const namedRecords = visits.map((row, i) => ({ ...row, who: `w${patientIds[i]}`, y: y[i] }));

    // Positive control: without grouping, the visits leak the labels.
    expect((await compare({ x: visits, y }, options)).ranking[0].score.mean).toBeGreaterThan(0.9);
    for (const data of [{ x: duplicates, y }, { x: visits, y, groups: patientIds }, dataWithIds, namedRecords]) {
      const { ranking, recommended } = await compare(data, {
        ...options,
        label: data === namedRecords ? 'y' : undefined,
      });
      expect(ranking[0].score.mean).toBeLessThan(0.7);
      expect(recommended).toBeNull();
    }
  });

  test('treats rows that differ only in an excluded column as duplicates', async () => {
    const duplicates = {
      a: sampleNormal(50, 1).flatMap((value) => [value, value]),
      y: createArray(100, (i) => (i < 50 ? 'no' : 'yes')),
    };
    for (const extraColumns of [{ n: createArray(100, (i) => i) }, { copy: duplicates.y }]) {
      const { plan } = await getOutline(await createTable({ ...duplicates, ...extraColumns }));
      expect(plan).toMatchObject({ trainingRows: 80, independentRows: 40 });
    }
  });

  test('does not treat identical low-cardinality rows as duplicates', async () => {
    const random = new Random(1);
    const [sex, deck] = [2, 3].map((levelCount) => createArray(600, () => random.nextInteger(levelCount)));
    const y = sex.map((value, i) => Number((value === deck[i] % 2) !== random.nextUniform() < 0.1));
    const { plan, test: testResult } = await compare({ x: zipColumns(sex, deck), y }, FAST_OPTIONS);
    expect(plan.independentRows).toBe(480);
    expect(testResult?.score.mean).toBeGreaterThan(0.8);
  });

  test('drops and counts overlapping and unusable test rows', async () => {
    const trainColumns = { ...createTwoClassColumns(100), site: createArray(100, (i) => `s${i % 9}`) };
    const { a, b, y } = createTwoClassColumns(20, 5);
    const testColumns = {
      a: a.with(0, trainColumns.a[0]),
      b: b.with(0, trainColumns.b[0]),
      y: y.map((_, i) => (i === 2 ? '' : i === 3 ? 'maybe' : 'no')),
      site: createArray(20, (i) => (i === 1 ? 's1' : `t${i}`)),
    };
    const { findings, plan } = await getOutline(await createTable(trainColumns), {
      group: 'site',
      test: await createTable(testColumns),
    });
    expect(plan).toMatchObject({ trainingRows: 100, testRows: 16, testSource: 'given' });
    expect(findings).toEqual([
      { code: 'test-unusable', rows: 2 },
      { code: 'test-overlap', rows: 2 },
      { code: 'test-lacks-classes', classes: ['yes'] },
    ]);
    await expect(
      getOutline(await createTable(trainColumns), { test: await createTable(trainColumns) }),
    ).rejects.toThrow(matchError('TOO_LITTLE_DATA', 'tooFewTestRows', { overlap: 100 }));
  });

  test('matches test columns by name, or by position if they have no names', async () => {
    const [trainColumns, { a, b, y }] = [createTwoClassColumns(100), createTwoClassColumns(40, 2)];
    const n = createArray(100, (i) => i);
    const openNpyTable = (x: number[][], labels: string[]) =>
      openTable(toNpy(matrix(x)), { labels: toNpy(matrix(labels.map((label) => [Number(label === 'yes')]))) });
    const getTestResult = async (...[data, testColumns]: Parameters<typeof compare>[0][]) =>
      (await compare(data, { ...FAST_OPTIONS, test: testColumns })).test;

    const expected = await getTestResult(await createTable(trainColumns), await createTable({ a, b, y }));
    expect(expected?.score.mean).toBeGreaterThan(0.7);
    expect(
      await getTestResult(await createTable({ n, ...trainColumns }), await createTable({ y, B: b, extra: a, A: a })),
    ).toEqual(expected);
    expect(await getTestResult(await createTable(trainColumns), { x: zipColumns(a, b), y })).toEqual(expected);
    expect(
      await getTestResult(
        await openNpyTable(zipColumns(n, trainColumns.a, trainColumns.b), trainColumns.y),
        await openNpyTable(zipColumns(a, a, b), y),
      ),
    ).toEqual(expected);
    await expect(getTestResult(await createTable(trainColumns), await createTable({ a, y }))).rejects.toThrow(
      matchError('BAD_SHAPE', 'unmatchedColumns', { missing: ['b'] }),
    );
  });
});
