import { describe, expect, test } from 'vitest';
import { inspect } from '../../src/analysis/index.ts';
import { openTable, toNpy } from '../../src/io/index.ts';
import { matrix } from '../../src/linalg/matrix.ts';
import { matchError } from '../errors.ts';
import { type Columns, createArray, createTable, openFixtureTable, sampleNormal, zipColumns } from './tables.ts';

const mean = (values: number[]) => values.reduce((total, value) => total + value) / values.length;
function covariance(a: number[], b: number[]) {
  const [meanA, meanB] = [mean(a), mean(b)];
  return a.reduce((total, value, i) => total + (value - meanA) * (b[i] - meanB), 0) / (a.length - 1);
}
const correlation = (a: number[], b: number[]) => covariance(a, b) / Math.sqrt(covariance(a, a) * covariance(b, b));
const expectCloseTo = (value: number) => expect.closeTo(value, 9);
const [a, b, c] = [1, 2, 3].map((seed) => sampleNormal(200, seed));

// From the singular values of the centred data, by NumPy.
describe('inspect', () => {
  test.each([
    ['wine', 'cultivar', 13, 12092318.286398634, 45.52083790144241, 10],
    ['breast-cancer', 'diagnosis', 30, 632171419434.3835, 99828.06847077853, 10],
    ['digits', 'digit', 61, 434247.4764940568, 145.80362660623476, 40],
  ])('matches the NumPy spectrum of %s', async (name, label, rank, rawCondition, standardizedCondition, components) => {
    const result = await inspect(await openFixtureTable(name, label));
    expect(result.rank).toBe(rank);
    expect(Number(result.raw.effectiveConditionNumber) / rawCondition).toBeCloseTo(1, 8);
    expect(Number(result.standardized.effectiveConditionNumber) / standardizedCondition).toBeCloseTo(1, 8);
    expect(result.standardized.componentsFor95).toBe(components);
    expect(JSON.parse(JSON.stringify(result))).toStrictEqual(result);
  });

  test('reports constant, dependent, empty and text columns', async () => {
    const total = a.map((value, i) => value + b[i]);
    const [flat, blank, word] = [0.1, '', 'x'].map((cell) => a.map(() => cell));
    expect(await inspect(await createTable({ a, flat, b, blank, total, word }))).toMatchObject({
      rows: 200,
      rank: 2,
      constantColumns: ['flat'],
      dependentColumns: ['total'],
      leftOut: [
        { name: 'blank', reason: 'empty' },
        { name: 'word', reason: 'text' },
      ],
      raw: { conditionNumber: null },
    });
  });

  test('matches reference statistics and correlations across batches', async () => {
    const [p, q] = [sampleNormal(300_000, 1).map((value) => value + 1e6), sampleNormal(300_000, 2)];
    const r = q.map((value, i) => (i < 150_000 ? 1 : 5) * value - p[i]);
    const { columns, correlations } = await inspect({ x: zipColumns(p, q, r), columns: ['p', 'q', 'r'] });
    expect(columns[0].mean).toBeCloseTo(mean(p), 6);
    expect(columns[2].sd).toBeCloseTo(Math.sqrt(covariance(r, r)), 9);
    expect(columns[1].max).toBe(q.reduce((max, value) => Math.max(max, value)));
    expect(correlations.matrix[0][2]).toBeCloseTo(correlation(p, r), 9);
    expect(correlations.strongest[0]).toEqual({ columns: ['q', 'r'], correlation: expectCloseTo(correlation(q, r)) });
  });

  describe('missing values', () => {
    test('drops a few incomplete rows, which preserves linear dependence', async () => {
      const total = a.map((value, i) => (i < 3 ? '' : value + b[i] + 100));
      const result = await inspect(await createTable({ a, b, total }));
      expect(result.missing).toEqual({ cells: 3, rows: 3, handling: 'dropped' });
      expect(result.columns[2]).toMatchObject({ missing: 3, mean: expectCloseTo(mean(total.slice(3) as number[])) });
      expect(result.dependentColumns).toEqual(['total']);
    });

    test('imputes the mean if most rows are incomplete', async () => {
      const presentValues = b.slice(150);
      const imputedValues = b.map((value, i) => (i < 150 ? mean(presentValues) : value));
      const result = await inspect(
        zipColumns(
          a,
          b.map((value, i) => (i < 150 ? Number.NaN : value)),
        ),
      );
      expect(result.missing.handling).toBe('filled');
      expect(result.columns[1].sd).toBeCloseTo(Math.sqrt(covariance(presentValues, presentValues)), 12);
      expect(result.correlations.matrix[0][1]).toBeCloseTo(correlation(a, imputedValues), 12);
    });
  });

  test('handles a wide file with no column names and an empty column', async () => {
    const x = matrix(createArray(6, (i) => [Number.NaN, ...sampleNormal(3000, i + 1)]));
    const result = await inspect(await openTable(toNpy(x)));
    expect(result).toMatchObject({ rank: 5, dependentColumns: [], leftOut: [{ name: 'column 1', reason: 'empty' }] });
    const { columns, matrix: displayedMatrix } = result.correlations;
    const getColumn = (name: string) => createArray(6, (i) => x.data[i * x.cols + Number(name.split(' ')[1]) - 1]);
    expect(columns).toHaveLength(100);
    expect(displayedMatrix[3][99]).toBeCloseTo(correlation(getColumn(columns[3]), getColumn(columns[99])), 12);
  });

  test.each<[string, Columns]>([
    ['well-conditioned', { a, b }],
    ['uneven-scales', { a, b: b.map((value) => 100 * value) }],
    ['correlated', { a, b: b.map((value, i) => a[i] + value / 100) }],
    ['well-conditioned off-centre', { a, b: b.map((value) => value + 50) }],
    ['well-conditioned outliers', { a, b: b.map((value, i) => (i === 0 ? 14 : value / 10)) }],
    ['few-rows', { a: a.slice(0, 8), b: b.slice(0, 8) }],
    ['id-columns well-conditioned', { a, n: createArray(200, (i) => i) }],
    ['all-constant', { a: [1, 1, 1], b: [2, 2, 2] }],
    [
      'compressible',
      Object.fromEntries(createArray(8, (j) => [`x${j}`, sampleNormal(200, j + 9).map((e, i) => c[i] + e / 4)])),
    ],
  ])('reports the findings "%s"', async (codes, columns) => {
    const { findings } = await inspect(await createTable(columns));
    const actualCodes = findings.map(({ code }) => code);
    if (codes === 'compressible') expect(actualCodes).toContain(codes);
    else expect(actualCodes.join(' ')).toBe(codes);
  });

  test('excludes id columns unless they are listed in keep or are the only columns', async () => {
    const n = createArray(200, (i) => (7 * i) % 200);
    const data = await createTable({ n, a, b, name: n.map((i) => `n${i}`), colour: n.map((i) => 'rgb'[i % 3]), y: c });
    const { roles, leftOut, findings, ...statistics } = await inspect(data);
    expect(await inspect(await createTable({ a, b, y: c }))).toMatchObject(statistics);
    expect(roles.map(({ role }) => role)).toEqual(['id', 'number', 'number', 'id', 'category', 'label']);
    expect(leftOut).toContainEqual({ name: 'n', reason: 'id' });
    expect(findings).toContainEqual({ code: 'id-columns', columns: ['n'] });
    expect((await inspect(data, { keep: ['n'] })).rank).toBe(3);
    expect((await inspect(await createTable({ n }))).rank).toBe(1);
  });

  test('detects a shuffled counter that spans several batches', async () => {
    const rowCount = 300_000;
    const x = sampleNormal(rowCount, 1).map((value, i) => [(7919 * i) % rowCount, value]);
    expect(await inspect(x)).toMatchObject({ rank: 1, leftOut: [{ name: 'column 1', reason: 'id' }] });
  });

  test('resolves a small difference between two large timestamps in the rank', async () => {
    const start = a.map((value) => Math.round(1.7e9 + 1e7 * value));
    const end = start.map((value, i) => value + 1 + (i % 30));
    expect(await inspect(await createTable({ start, end }))).toMatchObject({ rank: 2, dependentColumns: [] });
  });

  test('returns the same result for records and for a table', async () => {
    const records = a.map((value, i) => ({ a: value, word: 'xy'[i % 2], b: b[i], y: c[i] }));
    const columns = { a, word: records.map(({ word }) => word), b, y: c };
    expect(await inspect(records, { label: 'y' })).toEqual(await inspect(await createTable(columns)));
  });

  test('summarizes the label and excludes it from the features', async () => {
    const classificationResult = await inspect(
      await createTable({ a, y: createArray(200, (i) => (i === 0 ? '' : i < 50 ? 'p' : 'q')) }),
    );
    expect(classificationResult.label).toEqual({
      name: 'y',
      task: 'classification',
      missing: 1,
      classes: [
        { name: 'q', rows: 150 },
        { name: 'p', rows: 49 },
      ],
    });
    const regressionResult = await inspect(await createTable({ a, y: b }));
    expect(regressionResult).toMatchObject({ rank: 1, label: { task: 'regression', classes: [] } });
  });

  test('reports monotonic progress up to 1 and rejects on abort', async () => {
    const fractions: number[] = [];
    await inspect(zipColumns(a, b), { onProgress: (fraction) => fractions.push(fraction) });
    expect(fractions).toEqual(fractions.toSorted());
    expect(fractions.at(-1)).toBe(1);
    await expect(inspect(zipColumns(a, b), { signal: AbortSignal.abort('enough') })).rejects.toBe('enough');
  });

  test.each<[string, unknown, string, object]>([
    ['TOO_LITTLE_DATA', [[1, 2]], 'noSpreadToInspect', { rows: 1 }],
    ['BAD_SHAPE', [], 'datasetHasNoColumns', {}],
    ['BAD_SHAPE', { x: [[1], [2]], y: [1] }, 'sampleCountMismatch', { argument: 'y', expected: 2 }],
    ['BAD_SHAPE', { x: [[1], [2]], columns: ['a', 'b'] }, 'invalidColumnNameCount', { expected: 1, actual: 2 }],
    ['BAD_VALUE', { x: [[1], [2]], y: [[1], [2]] }, 'invalidRowKey', { argument: 'y' }],
    ['NON_FINITE', [[1], [-Infinity]], 'matrixEntryNotFinite', { row: 1, column: 0 }],
    ['NO_FEATURES', [[Number.NaN], [Number.NaN]], 'nothingToInspect', {}],
    ['BAD_OPTION', { x: [[1], [2]], label: [1, 2] }, 'unknownOption', { option: 'label' }],
  ])('rejects invalid data with %s: %j', async (code, data, id, values) => {
    await expect(inspect(data as never)).rejects.toThrow(matchError(code, id, values));
  });

  test.each(['wine.csv', new Blob(['a\n1\n2']), Promise.resolve([[1], [2]])])(
    'rejects the unopened source %s',
    async (data) => {
      await expect(inspect(data as never)).rejects.toThrow(matchError('BAD_OPTION', 'sourceNotOpened'));
    },
  );
});
