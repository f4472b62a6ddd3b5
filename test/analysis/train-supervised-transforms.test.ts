/** Target encoding and relevance scaling, which depend on the labels and which only `train` uses. */
import { describe, expect, test } from 'vitest';
import { compare, train } from '../../src/analysis/index.ts';
import { Predictor } from '../../src/ensemble/index.ts';
import { Random } from '../../src/runtime/random.ts';
import { createArray, FAST_OPTIONS, getOutline, sampleNormal } from './tables.ts';

const OPTIONS = { ...FAST_OPTIONS, label: 'y' } as const;

describe('train with high-cardinality categories', () => {
  const effects = sampleNormal(300, 1);
  const createRecords = (count: number, seed: number) =>
    sampleNormal(count, seed).map((noise, i) => ({
      town: `t${i % 300}`,
      x: Math.sin(i * seed),
      y: effects[i % 300] + 0.2 * noise,
    }));

  test('reaches an R² of 0.9 on 300 categories, and saves the encoding', async () => {
    const model = await train(createRecords(5000, 2), OPTIONS);
    expect(model.report.test.score.mean).toBeGreaterThan(0.9);
    expect(model.report.findings).toContainEqual({ code: 'target-encoded', columns: ['town'] });
    expect(model.report.findings.map(({ code }) => code)).not.toContain('merged-categories');
    const freshRecords = createRecords(300, 3);
    expect(Predictor.fromJSON(JSON.stringify(model)).predict(freshRecords)).toEqual(model.predict(freshRecords));
  });

  test('compare merges them instead, and reports how many', async () => {
    expect((await getOutline(createRecords(5000, 2), OPTIONS)).findings).toEqual([
      { code: 'merged-categories', merged: [{ column: 'town', categoryCount: 300, mergedCount: 236 }] },
    ]);
  });

  const noise = sampleNormal(600, 4);
  const towns = new Random(5).shuffle(createArray(600, (i) => `t${i % 200}`));
  test.each([
    ['shuffled labels', (i: number) => ({ town: towns[i], y: noise[i] }), {}],
    [
      'a label per group',
      (i: number) => ({ town: `t${i >> 2}`, site: i >> 2, y: noise[i >> 2] }),
      { group: 'site', keep: ['town'] },
    ],
    [
      'a label per period',
      (i: number) => ({ town: `t${i >> 2}`, day: i >> 2, y: noise[i >> 2] }),
      { time: 'day', keep: ['town'] },
    ],
  ])('finds no skill under %s', async (_, createRecord, options) => {
    const records = createArray(600, (i) => ({ ...createRecord(i), x: Math.sin(i * i) }));
    const { report } = await train(records, { ...OPTIONS, ...options });
    expect(report.findings).toContainEqual({ code: 'target-encoded', columns: ['town'] });
    expect(report.recommended).toBeNull();
    expect(report.test.score.mean).toBeLessThan(0.1);
  });
});

describe('train with irrelevant columns', () => {
  const createRows = (count: number, cols: number, seed: number) => {
    const x = createArray(count, (i) => sampleNormal(cols, 10_000 * seed + i));
    return { x, y: x.map(([a, b]) => Number(a > 0.3 !== b > -0.5)) };
  };

  test('reaches an accuracy of 0.9 with 2 informative columns of 100, and saves the scales', async () => {
    const model = await train(createRows(800, 100, 1), { ...FAST_OPTIONS, steps: 200 });
    expect(model.report.chosen.map(({ name }) => name)).toEqual(['standardize + relevance']);
    const { x, y } = createRows(1000, 100, 2);
    const predictions = Predictor.fromJSON(JSON.stringify(model)).predict(x);
    expect(predictions.filter((label, i) => label === y[i]).length).toBeGreaterThan(900);
  });

  test('compare ranks only label-free transforms', async () => {
    const { ranking } = await compare(createRows(300, 20, 1), FAST_OPTIONS);
    expect(ranking.map(({ name }) => name)).toEqual(['standardize']);
  });

  test('finds no skill under shuffled labels', async () => {
    const { x, y } = createRows(200, 40, 1);
    const { report } = await train({ x, y: new Random(1).shuffle(y) }, FAST_OPTIONS);
    expect(report.recommended).toBeNull();
  });
});
