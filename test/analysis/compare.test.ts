import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { compare } from '../../src/analysis/index.ts';
import { loadTable } from '../../src/io/index.ts';
import { Random } from '../../src/runtime/random.ts';
import {
  createArray,
  createTable,
  createTwoClassColumns,
  FAST_OPTIONS,
  openFixtureTable,
  sampleNormal,
  zipColumns,
} from './tables.ts';

const TWO_METHOD_OPTIONS = { methods: ['none', 'standardize'], learningRates: [0.001, 0.01], steps: 300 } as const;

describe('compare', () => {
  test.each([
    ['wine', 'cultivar'],
    ['breast-cancer', 'diagnosis'],
  ])('recommends standardize over raw input on %s, and nothing on shuffled labels', async (name, label) => {
    const data = await openFixtureTable(name, label);
    const result = await compare(data, TWO_METHOD_OPTIONS);
    expect(result.recommended).toBe('standardize');
    expect(result.versusRaw?.interval[0]).toBeGreaterThan(0);
    expect(result.versusRaw?.mean).toBeCloseTo(-result.ranking[1].versusBest.mean, 12);
    expect(result.test?.score.mean).toBeGreaterThan(0.9);
    expect(JSON.parse(JSON.stringify(result))).toStrictEqual(result);

    const { x, labels } = await loadTable(data);
    const y = new Random(1).shuffle([...(labels?.values ?? [])]);
    expect(await compare({ x, y }, TWO_METHOD_OPTIONS)).toMatchObject({
      recommended: null,
      versusRaw: null,
      test: null,
    });
  });

  test('scores by mean recall against a majority-class baseline', async () => {
    const createFeatures = (labels: number[], seed: number) =>
      sampleNormal(labels.length, seed).map((value, i) => [value / 10 + 4 * labels[i]]);
    const y = createArray(200, (i) => Number(i < 20));
    // The features of all 30 majority rows, and of 4 of the 10 minority rows, fall in the majority cluster.
    const testData = {
      x: createFeatures(
        createArray(40, (i) => Number(i < 6)),
        2,
      ),
      y: createArray(40, (i) => Number(i < 10)),
    };
    const result = await compare({ x: createFeatures(y, 1), y }, { ...FAST_OPTIONS, test: testData });
    expect(result.test?.score.mean).toBeCloseTo((1 + 0.6) / 2, 12);
    expect(result.baseline).toEqual({ score: 0.5, majority: { name: '0', share: 0.9 } });
  });

  test('computes R² independently of the scale and offset of the target', async () => {
    const [a, b, p, q, error] = [1, 2, 3, 4, 5].map((seed) => sampleNormal(200, seed));
    const computeTarget = (u: number, v: number) => 1e9 + 1e6 * (u - v);
    const y = p.map((value, i) => computeTarget(value, q[i]) + 1e6 * error[i]);
    const targetMean = y.reduce((total, value) => total + value) / y.length;
    const sumSquares = (values: number[]) => values.reduce((total, value) => total + value * value, 0);
    const expectedR2 =
      1 - sumSquares(error.map((value) => 1e6 * value)) / sumSquares(y.map((value) => value - targetMean));

    const train = { x: zipColumns(a, b), y: a.map((value, i) => computeTarget(value, b[i])) };
    const result = await compare(train, {
      ...FAST_OPTIONS,
      learningRates: [0.01],
      steps: 300,
      test: { x: zipColumns(p, q), y },
    });
    expect(result.baseline).toEqual({ score: 0, majority: null });
    expect(result.test?.score.mean).toBeCloseTo(expectedR2, 1);
    expect((await compare({ x: zipColumns(a, b), y }, FAST_OPTIONS)).recommended).toBeNull();
  });

  test('recommends the simplest tied method regardless of the order of methods', async () => {
    const result = await compare(await createTable(createTwoClassColumns(200)), {
      ...FAST_OPTIONS,
      methods: ['zca', 'min-max', 'standardize'],
    });
    expect(result.plan.methods).toEqual(['standardize', 'min-max', 'zca']);
    expect(result.ranking.filter(({ tied }) => tied).length).toBeGreaterThan(1);
    expect(result.recommended).toBe('standardize');
    const means = result.ranking.map(({ score }) => score.mean);
    expect(means).toEqual(means.toSorted((a, b) => b - a));
  });

  test('recommends whitening if the label depends on a low-variance component', async () => {
    const [sharedSignal, lowVarianceSignal] = [sampleNormal(200, 1), sampleNormal(200, 2)];
    const x = sharedSignal.map((value, i) => [value, value + lowVarianceSignal[i] / 1e4]);
    const methods = ['none', 'standardize', { method: 'zca', ddof: 0 }] as const;
    const { recommended, ranking } = await compare(
      { x, y: lowVarianceSignal.map((value) => value > 0) },
      { ...FAST_OPTIONS, methods },
    );
    expect(recommended).toEqual({ method: 'zca', ddof: 0 });
    // 'standardize' is pruned, 'none' completes the first repeat, and the narrow interval skips the second repeat.
    expect(Object.fromEntries(ranking.map(({ name, runs }) => [name, runs]))).toEqual({
      'zca(ddof=0)': 5,
      none: 5,
      standardize: 2,
    });
  });

  test('one-hot encodes text columns and bypasses the preprocessing step for them', async () => {
    const colour = createArray(150, (i) => 'rgb'[i % 3]);
    const y = colour.map((value, i) => ((value === 'g') !== (i % 25 === 0) ? 'go' : 'stop'));
    // If the step included the one-hot columns, its single component would be the high-variance noise column.
    const data = await createTable({ a: sampleNormal(150, 1).map((value) => 100 * value), colour, y });
    const result = await compare(data, { ...FAST_OPTIONS, methods: [{ method: 'pca-whiten', components: 1 }] });
    expect(result.data.categorical).toEqual([{ name: 'colour', values: ['b', 'g', 'r'] }]);
    expect(result.ranking[0].score.mean).toBeGreaterThan(0.85);
  });

  test('reports still-improving if runs reach the step limit', async () => {
    const data = await createTable(createTwoClassColumns(200));
    const isStillImproving = async (learningRates: number[], steps: number) =>
      (await compare(data, { ...FAST_OPTIONS, learningRates, steps })).findings.some(
        ({ code }) => code === 'still-improving',
      );
    expect(await isStillImproving([0.0003], 60)).toBe(true);
    expect(await isStillImproving([0.003], 2000)).toBe(false);
  });

  test('uses a cyclic hour column as a feature', async () => {
    const hour = createArray(480, (i) => i % 24);
    const y = sampleNormal(480, 1).map((error, i) => Math.sin((Math.PI * hour[i]) / 12) + error / 20);
    const result = await compare(await createTable({ hour, y }), {
      methods: ['standardize', 'bins'],
      learningRates: [0.01],
    });
    expect(result.test?.score.mean).toBeGreaterThan(0.98);
  });

  test('learns from missing indicators', async () => {
    const y = createArray(300, (i) => i % 2);
    const income = sampleNormal(300, 1).map((value, i) => (y[i] === Number(i % 11 > 0) ? '' : value));
    expect(
      (await compare(await createTable({ income, b: sampleNormal(300, 2), y }), FAST_OPTIONS)).test?.score.mean,
    ).toBeGreaterThan(0.8);
  });

  test('copies its input before returning', async () => {
    const { a, b, y } = createTwoClassColumns();
    const [x, labels] = [zipColumns(a, b), [...y]];
    const pendingResult = compare({ x, y: labels }, FAST_OPTIONS);
    for (const row of x) row.fill(0);
    labels.reverse();
    expect(await pendingResult).toEqual(await compare({ x: zipColumns(a, b), y }, FAST_OPTIONS));
  });

  test('reports and does not rank a method that diverges at every learning rate', async () => {
    const { a, b } = createTwoClassColumns();
    const result = await compare({ x: zipColumns(a), y: b }, { ...FAST_OPTIONS, learningRates: [1e300] });
    expect(result).toMatchObject({ ranking: [], recommended: null });
    expect(result.findings).toContainEqual({ code: 'diverged', methods: ['standardize'] });
  });

  test('uses a single split for large data and calls onPlan before onProgress', async () => {
    const { a, b, y } = createTwoClassColumns(10_500);
    const events: (number | string)[] = [];
    const result = await compare(
      { x: zipColumns(a, b), y },
      {
        ...FAST_OPTIONS,
        onPlan: ({ plan }) => events.push(plan.validation),
        onProgress: (fraction) => events.push(fraction),
      },
    );
    // The Bayes accuracy for two unit normals 2.5 apart is Φ(1.25).
    expect(Math.abs(Number(result.test?.score.mean) - 0.894)).toBeLessThan(0.025);
    expect(events).toEqual(['split', ...events.slice(1).sort()]);
    expect(events.at(-1)).toBe(1);
  });

  test('returns the same result for any row order', async () => {
    const columns = { ...createTwoClassColumns(), town: createArray(100, (i) => `t${i % 7}`) };
    const reversedColumns = Object.fromEntries(
      Object.entries(columns).map(([name, cells]) => [name, cells.toReversed()]),
    );
    expect(await compare(await createTable(reversedColumns), FAST_OPTIONS)).toEqual(
      await compare(await createTable(columns), FAST_OPTIONS),
    );
  });

  test('is deterministic for a given seed', async () => {
    const data = await createTable(createTwoClassColumns());
    const [firstResult, sameSeedResult, otherSeedResult] = await Promise.all(
      [5, 5, 6].map((seed) => compare(data, { ...FAST_OPTIONS, seed })),
    );
    expect(sameSeedResult).toEqual(firstResult);
    expect(otherSeedResult.ranking).not.toEqual(firstResult.ranking);
  });

  test('returns JSON-safe data or a data error for any small table', async () => {
    const cell = fc.oneof(
      { arbitrary: fc.integer({ min: 0, max: 9 }), weight: 9 },
      { arbitrary: fc.constant(Number.NaN), weight: 1 },
    );
    const row = fc.record({ x: fc.tuple(cell, cell), y: fc.nat(2), group: fc.nat(5) });
    const rows = fc.array(row, { minLength: 10, maxLength: 30, size: 'max' });
    let completedCount = 0;
    await fc.assert(
      fc.asyncProperty(rows, fc.boolean(), fc.boolean(), async (records, isGrouped, isRegression) => {
        const groups = isGrouped ? records.map(({ group }) => group) : undefined;
        const data = { x: records.map(({ x }) => x), y: records.map(({ y }) => y), groups };
        const task = isRegression ? 'regression' : 'classification';
        const result = await compare(data, { methods: ['zca'], learningRates: [0.01], steps: 2, task }).catch(
          (error) => {
            expect(['TOO_LITTLE_DATA', 'NO_FEATURES'], error.message).toContain(error.code);
          },
        );
        if (!result) return;
        expect(JSON.parse(JSON.stringify(result))).toEqual(result);
        completedCount++;
      }),
      { numRuns: 30 },
    );
    expect(completedCount).toBeGreaterThan(10);
  });

  test('accepts Proxy objects as methods', async () => {
    const plans = [];
    const methods = [new Proxy({ method: 'zca' }, {})];
    await compare(await createTable(createTwoClassColumns()), {
      ...FAST_OPTIONS,
      methods,
      onPlan: ({ plan }) => plans.push(plan),
    });
    expect(plans.map((plan) => plan.methods)).toEqual([[{ method: 'zca' }]]);
  });
});
