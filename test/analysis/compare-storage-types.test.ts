/** Leakage checks must not depend on a column's storage type, or on whether the test set is external. */
import { describe, expect, test } from 'vitest';
import { compare } from '../../src/analysis/index.ts';
import { Random } from '../../src/runtime/random.ts';
import {
  type Columns,
  createArray,
  createTable,
  createTwoClassColumns,
  FAST_OPTIONS,
  getExclusions,
  getOutline,
  sampleNormal,
  zipColumns,
} from './tables.ts';

const planColumns = async (columns: Columns, options = {}) => getOutline(await createTable(columns), options);

/** Three near-identical rows for each subject in [`start`, `end`), with a random label per subject. */
function createSubjects(start: number, end: number, seed = 1) {
  const subjects = createArray(3 * (end - start), (i) => start + Math.floor(i / 3));
  const createFeature = (j: number) => {
    const [levels, noise] = [sampleNormal(end, j), sampleNormal(subjects.length, 100 * seed + j)];
    return subjects.map((subject, i) => levels[subject] + 0.05 * noise[i]);
  };
  const outcomes = sampleNormal(end, 9);
  return {
    mrn: subjects.map((subject) => 40_000 + 37 * subject),
    a: createFeature(1),
    b: createFeature(2),
    c: createFeature(3),
    y: subjects.map((subject) => (outcomes[subject] > 0 ? 'ill' : 'well')),
  };
}

describe('compare with group keys', () => {
  const { mrn, ...measurements } = createSubjects(0, 120);

  test('finds no skill in near-duplicates with an integer key', async () => {
    const { data, recommended } = await compare(await createTable({ mrn, ...measurements }), FAST_OPTIONS);
    expect([data.group, data.features, recommended]).toEqual(['mrn', ['a', 'b', 'c'], null]);
  });

  const noisyLabels = measurements.y.map((label, i) => 3 * Number(label === 'ill') + Math.sin(i * i) / 3);
  test.each<[string, Columns]>([
    ['a ten-digit key', { mrn: mrn.map((key) => key + 1.2e9) }],
    ['a noisy regression label', { mrn, y: noisyLabels }],
    ['a text key and a noisy label', { mrn: mrn.map((key) => `P${key}`), y: noisyLabels }],
    ['a visit number and an attribute', { age: mrn.map((key) => key % 59), mrn, visit: mrn.map((_, i) => i % 3) }],
  ])('detects the key with %s', async (_, columns) => {
    const outline = await planColumns({ ...measurements, ...columns });
    expect([getExclusions(outline), outline.data.time]).toEqual([{ mrn: 'group' }, null]);
  });

  test('keeps an integer as a feature if it predicts the label, its rows differ, or options say so', async () => {
    const age = mrn.map((key) => (key - 40_000) / 37);
    const y = age.map((years) => (years >= 65 ? 'old' : 'young'));
    expect(getExclusions(await planColumns({ ...measurements, age, y }))).toEqual({});
    expect(getExclusions(await planColumns({ ...createTwoClassColumns(360), mrn, y: measurements.y }))).toEqual({});
    for (const options of [{ group: false }, { keep: ['mrn'] }])
      expect(getExclusions(await planColumns({ ...measurements, mrn }, options))).toEqual({});
  });

  test.each([
    ['mrn', (key: number) => key],
    ['patient_id', (key: number) => key],
    ['patient_id', (key: number) => `P${key}`],
  ])('does not score external test rows that share a detected %s (%#)', async (name, formatKey) => {
    const [data, testData] = [createSubjects(0, 120), createSubjects(100, 130, 2)].map(({ mrn, ...columns }) => ({
      ...columns,
      [name]: mrn.map((key): string | number => formatKey(key)),
    }));
    const { findings, plan } = await planColumns(data, { test: await createTable(testData) });
    expect([findings, plan.testRows]).toEqual([[{ code: 'test-overlap', rows: 60 }], 30]);
    const { [name]: _, ...keylessTestData } = testData as Columns;
    expect((await planColumns(data, { test: await createTable(keylessTestData) })).plan.testRows).toBe(90);
  });

  test('detects the key in matrices without column names', async () => {
    const [data, testData] = [createSubjects(0, 120), createSubjects(100, 130, 2)].map(({ y, ...columns }) => ({
      x: zipColumns(...Object.values(columns)),
      y,
    }));
    expect((await getOutline(data, { test: testData })).plan.testRows).toBe(30);
  });

  test('groups by an id with one large group, and ignores a placeholder in most rows', async () => {
    const planWithLargeGroup = (size: number) =>
      planColumns({ ...createTwoClassColumns(360), patient_id: mrn.map((key, i) => (i < size ? 0 : key)) });
    expect((await planWithLargeGroup(120)).data.group).toBe('patient_id');
    const { data, plan } = await planWithLargeGroup(240);
    expect(data.group).toBe('patient_id');
    expect(plan.independentRows).toBeGreaterThan(200);
  });
});

describe('compare with numeric times', () => {
  const createRandomWalk = (seed: number) => {
    let level = 0;
    return sampleNormal(600, seed).map((step) => (level += step));
  };
  const walks = { a: createRandomWalk(1), b: createRandomWalk(2), y: createRandomWalk(3) };
  const seconds = createArray(600, (i) => 1.6e9 + 3607 * i);
  const formatDay = (i: number) => new Date(Date.UTC(2020, 0, 1 + i)).toISOString().slice(0, 10);

  test('finds no skill in a random walk', async () => {
    const { plan, recommended } = await compare(await createTable({ ...walks, timestamp: seconds }), FAST_OPTIONS);
    expect([plan.validation, plan.testSource, recommended]).toEqual(['later', 'latest', null]);
  });

  test.each([
    ['t', seconds],
    ['t', createArray(600, (i) => 1.6e9 + i)],
    ['date', seconds.map((time) => 1000 * time)],
    ['t', seconds.map((time) => 1e9 * time)],
    ['t', createArray(600, (i) => Date.UTC(1965, i))],
    ['t', createArray(600, (i) => Number(formatDay(i).replaceAll('-', '')))],
    ['time', seconds.map((time) => time + 0.25)],
  ])('splits by %s with or without an external test set (%#)', async (name, times) => {
    const columns = { ...walks, [name]: times };
    const testTable = await createTable({ ...columns, a: walks.b });
    for (const options of [{}, { test: testTable }]) expect((await planColumns(columns, options)).data.time).toBe(name);
  });

  test.each([
    ['revenue', createArray(600, (i) => 1e6 * (100 + 3 * i))],
    ['frequency', sampleNormal(600, 4).map((value) => 1.4e9 + 1e6 * value)],
  ])('does not split by the measurement %s', async (name, values) => {
    expect((await planColumns({ ...walks, [name]: values })).data.time).toBeNull();
  });

  test('with an external test set, selects the time along which labels are dependent', async () => {
    const columns = { ...walks, born: new Random(1).shuffle(createArray(600, formatDay)), timestamp: seconds };
    const { data, findings } = await planColumns(columns, { test: await createTable({ ...columns, a: walks.b }) });
    expect([data.time, findings]).toEqual(['timestamp', [{ code: 'test-not-later', rows: 599 }]]);
  });
});

describe('compare', () => {
  const { a, b, y } = createTwoClassColumns(200);

  test('asks for the task if classification would drop a rare number', async () => {
    const counts = a.map((value) => Math.round(Math.abs(value) ** 1.3));
    await expect(planColumns({ a, b, y: counts })).rejects.toMatchObject({
      problem: { id: 'classesOrQuantity', options: ['task'] },
    });
    expect((await planColumns({ a, b, y: counts }, { task: 'regression' })).plan.metric).toBe('r2');
    expect((await planColumns({ a, b, y: createArray(200, (i) => i % 20) })).data.label.classes).toHaveLength(20);
  });

  test.each(['cell number', 'price index'])('uses distinct whole measurements named %s', async (name) => {
    const values = sampleNormal(200, 3).map((value) => Math.round(5e6 + 1e6 * value));
    expect(new Set(values).size).toBe(200);
    expect(getExclusions(await planColumns({ a, b, y, [name]: values }))).toEqual({});
  });
});
