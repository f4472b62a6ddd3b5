import { describe, expect, test } from 'vitest';
import { evaluate, train } from '../../src/analysis/index.ts';
import { findExtremeValues } from '../../src/analysis/search/label-outliers.ts';
import { type Columns, createArray, createTable, FAST_OPTIONS, getOutline, sampleNormal } from './tables.ts';

const DISTRIBUTIONS = {
  normal: (value: number) => 50 + 10 * value,
  lognormal: (value: number) => Math.exp(value),
  'very skewed lognormal': (value: number) => Math.exp(2 * value),
  'zero-inflated': (value: number, i: number) => (i % 10 ? 0 : Math.exp(1.5 * value)),
  'rarely non-zero': (value: number, i: number) => (i % 200 ? 0 : Math.exp(value)),
};

function createColumns(rowCount: number, seed: number) {
  const [a, noise] = [sampleNormal(rowCount, seed), sampleNormal(rowCount, seed + 100)];
  return { a, y: a.map((value, i) => 50 + 10 * value + 2 * noise[i]) };
}

async function findOutliers(columns: Columns, options = {}) {
  const { findings } = await getOutline(await createTable(columns), options);
  return findings.find(({ code }) => code === 'label-outliers')?.outliers ?? [];
}

describe('findExtremeValues', () => {
  test.each(Object.entries(DISTRIBUTIONS))('flags at most 1 of 100 clean %s samples', (_, getLabel) => {
    const samples = createArray(100, (seed) => Float64Array.from(sampleNormal(800, seed), getLabel));
    expect(samples.filter((y) => findExtremeValues(y).length > 0).length).toBeLessThanOrEqual(1);
  });

  test.each([
    ['normal', 800, [500]],
    ['normal', 800, [-999, 50_000, 49_000]],
    ['normal', 40, [50_000]],
    ['lognormal', 800, [1500]],
    ['zero-inflated', 800, [99_999]],
  ])('finds in a %s sample of %i exactly the values %j', (name, count, values) => {
    const y = Float64Array.from(sampleNormal(count, 1), DISTRIBUTIONS[name]);
    y.set(values);
    expect([...findExtremeValues(y)]).toEqual([...values.keys()]);
  });

  test('keeps a subpopulation of 2% with far larger labels', () => {
    const y = Float64Array.from(sampleNormal(800, 1), (value, i) => (50 + value) * (i % 50 ? 1 : 1000));
    expect(findExtremeValues(y)).toHaveLength(0);
  });
});

describe('a mistyped regression label', async () => {
  const { a, y } = createColumns(300, 1);
  const multiplyLabel = (row: number) => ({ a, y: y.with(row, 1000 * y[row]) });
  const rowsByRole = new Map<boolean, number>();
  for (let row = 0; rowsByRole.size < 2; row++)
    rowsByRole.set((await findOutliers(multiplyLabel(row)))[0].isTestRow, row);

  test.each([false, true])(
    'is reported with its line and does not harm the model; in a test row: %s',
    async (isTestRow) => {
      const row = rowsByRole.get(isTestRow);
      const model = await train(await createTable(multiplyLabel(row)), FAST_OPTIONS);
      const { findings, test: result, beatsGuessing, learnedRows } = model.report;
      const outlier = { row: row + 1, line: row + 2, value: 1000 * y[row], isTestRow };
      expect(findings).toContainEqual({ code: 'label-outliers', outliers: [outlier] });
      expect(result.residuals.actual.includes(outlier.value)).toBe(isTestRow);
      expect([beatsGuessing, learnedRows]).toEqual([true, 299]);
      expect(model.report.importances[0].interval[0]).toBeGreaterThan(1);
      expect((await evaluate(model, await createTable(createColumns(300, 2)))).metrics.mae).toBeLessThan(2);
    },
  );

  test('is kept under keepOutliers', async () => {
    expect(await findOutliers(multiplyLabel(0), { keepOutliers: true })).toEqual([]);
  });

  test('is kept if a feature of its row is extreme too', async () => {
    expect(await findOutliers({ ...multiplyLabel(0), a: a.with(0, 5000) })).toEqual([]);
  });

  test('is kept if the extreme rows have a category of their own', async () => {
    const columns = createColumns(800, 1);
    const y = columns.y.map((label, i) => (i < 4 ? 1000 * label : label));
    const createKinds = (count: number) => y.map((_, i) => (i < count ? 'yacht' : 'dinghy'));
    expect(await findOutliers({ ...columns, y, kind: createKinds(4) })).toEqual([]);
    expect(await findOutliers({ ...columns, y, kind: createKinds(400) })).toHaveLength(4);
  });
});
