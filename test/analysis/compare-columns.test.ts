/** Checks the rows and columns that `compare` selects, using the outline passed to `onPlan`. */

import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { inspect } from '../../src/analysis/index.ts';
import { openTable } from '../../src/io/index.ts';
import { Random } from '../../src/runtime/random.ts';
import { matchError } from '../errors.ts';
import {
  type Columns,
  createArray,
  createTable,
  createTwoClassColumns,
  getExclusions,
  getOutline,
  sampleNormal,
  zipColumns,
} from './tables.ts';

const baseColumns = createTwoClassColumns();
const shuffledIndices = new Random(1).shuffle(createArray(100, (i) => i));
const sparseIds = shuffledIndices.map((i) => 1009 * i + 17);
const planWithColumns = async (extraColumns: Columns, options = {}) =>
  getOutline(await createTable({ ...baseColumns, ...extraColumns }), options);

describe('compare', () => {
  describe('id and temporal columns', () => {
    test.each<[string, Columns[string]]>([
      ['n', createArray(100, (i) => i + 1)],
      ['n', createArray(100, (i) => 5000 - i)],
      ['n', shuffledIndices],
      ['sampleID', sparseIds],
      ['Case No.', sparseIds],
      ['学号', sparseIds],
      ['tag', createArray(100, (i) => `S${i}`)],
    ])('excludes %s as an id unless it is listed in keep (%#)', async (name, cells) => {
      expect(getExclusions(await planWithColumns({ [name]: cells }))).toEqual({ [name]: 'id' });
      expect(getExclusions(await planWithColumns({ [name]: cells }, { keep: [name] }))).toEqual({});
    });

    test.each<[string, Columns[string]]>([
      ['salary', sparseIds],
      ['number of staff', sparseIds],
      ['信号', sparseIds],
      ['acid', sparseIds],
      ['has_id', shuffledIndices.map((i) => i % 2)],
      ['age', createArray(100, (i) => 20 + Math.floor(i / 3))],
      ['refractive index', sampleNormal(100, 5)],
      ['area', createArray(100, (i) => 5000 - 7 * i)],
      ['hour', createArray(100, (i) => i % 24)],
      ['ID (mm)', sparseIds],
      ['ID inch', sparseIds],
      ['NO', sparseIds],
      ['shop_id', shuffledIndices.map((i) => i % 3)],
    ])('uses %s as a feature', async (name, cells) => {
      expect(getExclusions(await planWithColumns({ [name]: cells }))).toEqual({});
    });

    test('detects a counter from all rows, not only the first sample', async () => {
      const columns = {
        ...createTwoClassColumns(1000),
        n: createArray(1000, (i) => i),
        k: createArray(1000, (i) => i % 500),
      };
      expect(getExclusions(await getOutline(await createTable(columns)))).toEqual({ n: 'id' });
    });

    test.each<[string, Columns[string]]>([
      ['t', createArray(100, (i) => 1.7e9 + 60.5 * i)],
      ['elapsed time', createArray(100, (i) => i + 0.5)],
      ['serial_x', createArray(100, (i) => 7 * i)],
      ['day', createArray(100, (i) => new Date(2e10 + 864e5 * i).toISOString().slice(0, 10))],
    ])('rejects %s as a temporal leak only if it determines the class', async (name, cells) => {
      const sortedColumns = { [name]: cells, y: baseColumns.y.toSorted() };
      await expect(planWithColumns(sortedColumns)).rejects.toMatchObject({
        problem: { id: 'clockOrMeasurement', values: { column: name }, options: ['ignore', 'keep'] },
      });
      expect(getExclusions(await planWithColumns(sortedColumns, { ignore: [name] }))).toEqual({ [name]: 'ignored' });
      expect((await planWithColumns(sortedColumns, { keep: [name] })).findings).toContainEqual({
        code: 'label-copies',
        columns: [name],
      });
      expect(getExclusions(await planWithColumns({ [name]: cells }))).toEqual({});
    });
  });

  test('assigns column roles independently of row order', async () => {
    const y = baseColumns.y.toSorted();
    const candidateColumns: Columns = {
      n: createArray(100, (i) => i),
      hour: createArray(100, (i) => i % 24),
      area: createArray(100, (i) => 3 * i),
      score: createArray(100, (i) => i / 3),
      patient_id: createArray(100, (i) => i >> 2),
      who: createArray(100, (i) => `w${i >> 1}`),
      nearly: y.with(3, 'yes'),
      town: createArray(100, (i) => `t${i % 30}`),
      left: y.map((label, i) => (label === 'no' ? '' : `2024-01-${10 + (i % 19)}`)),
      day: createArray(100, (i) => `2024-03-${10 + (i % 19)}`),
    };
    const getRoles = async (columns: Columns) => [
      await getOutline(await createTable(columns)).catch((error) => error.problem),
      (await inspect(await createTable(columns))).roles,
    ];
    await fc.assert(
      fc.asyncProperty(
        fc.subarray(Object.entries(candidateColumns), { maxLength: 4 }),
        fc.nat(),
        async (selectedEntries, seed) => {
          const columns = { ...baseColumns, ...Object.fromEntries(selectedEntries), y };
          const order = new Random(seed).shuffle(createArray(100, (i) => i));
          const shuffledEntries = Object.entries(columns).map(([name, cells]) => [name, order.map((i) => cells[i])]);
          expect(await getRoles(Object.fromEntries(shuffledEntries))).toEqual(await getRoles(columns));
        },
      ),
      { numRuns: 40 },
    );
  });

  describe('target leakage', () => {
    const code = baseColumns.y.map((label) => (label === 'yes' ? 7 : 3));
    const price = sampleNormal(100, 9);

    test('excludes a copy of the label', async () => {
      const category = code.map((value) => (value === 7 ? 'ill' : 'well'));
      expect(getExclusions(await planWithColumns({ code, word: category }))).toEqual({
        code: 'label-copy',
        word: 'label-copy',
      });
      const refund = price.map((value) => 5 - 100 * value);
      expect(getExclusions(await planWithColumns({ refund, y: price }))).toEqual({ refund: 'label-copy' });
    });

    test.each([
      ['a date', (i: number) => `2024-02-${10 + (i % 19)}`],
      ['a number', (i: number) => price[i]],
      ['a category', (i: number) => `w${i % 7}`],
    ])('excludes %s column that is missing in exactly one class', async (_, createCell) => {
      const y = createArray(100, (i) => 'abc'[i % 3]);
      const partiallyMissing = y.map((label, i) => (label === 'b' ? '' : createCell(i)));
      expect(getExclusions(await planWithColumns({ left: partiallyMissing, y }))).toEqual({ left: 'label-copy' });
      const mostlyMissing = partiallyMissing.map((value, i) => (i % 5 ? value : createCell(i)));
      expect(getExclusions(await planWithColumns({ mostly: mostlyMissing, y }))).toEqual({});
    });

    test.each<[string, Columns, object?]>([
      ['it could be an accurate measurement', { z: code.map((value, i) => value + price[i] / 10) }],
      ['its categories subdivide the classes', { z: baseColumns.y.map((label, i) => `${label}${i % 3}`) }],
      ['it is a nonlinear function of the target', { z: price.map(Math.exp), y: price }],
      ['it is listed in keep', { z: code }, { keep: ['z'] }],
    ])('uses and reports a separating column if %s', async (_, extraColumns, options) => {
      const summary = await planWithColumns(extraColumns, options);
      expect(getExclusions(summary)).toEqual({});
      expect(summary.findings).toEqual([{ code: 'label-copies', columns: ['z'] }]);
    });

    test('uses a label copy that is the only feature', async () => {
      const { data } = await getOutline(await createTable({ z: price.map((value) => 2 * value), y: price }));
      expect(data.features).toEqual(['z']);
    });
  });

  describe('groups', () => {
    const patient = shuffledIndices.map((i) => i % 25);

    test.each<[string, Columns[string]]>([
      ['patient_id', patient],
      ['Patient', patient.map((i) => `p${i}`)],
      ['recording', createArray(100, (i) => `r${i % 50}`)],
    ])('groups rows by the repeated id column %s', async (name, cells) => {
      const { data, plan } = await planWithColumns({ [name]: cells });
      expect(data).toMatchObject({ group: name, features: ['a', 'b'], categorical: [] });
      expect(plan.trainingRows / plan.independentRows).toBe(100 / new Set(cells).size);
    });

    test.each([[patient], [patient.map((i) => `p${i}`)]])('groups by a repeated pandas index (%#)', async (mrn) => {
      const data = createArray(100, (i) => ({ mrn: mrn[i], a: baseColumns.a[i], y: baseColumns.y[i] }));
      const json = JSON.stringify({ schema: { primaryKey: ['mrn'], pandas_version: '1.4.0' }, data });
      const table = await openTable(new Blob([json]), { label: 'y' });
      expect((await getOutline(table)).data).toMatchObject({ group: 'mrn', features: ['a'] });
    });

    test('groups by an ignored id column unless group is false', async () => {
      const columns = { ...baseColumns, patient_id: patient };
      expect((await getOutline(await createTable(columns, { ignore: ['patient_id'] }))).data.group).toBe('patient_id');
      expect((await getOutline(await createTable(columns), { group: false })).plan.independentRows).toBe(80);
    });

    test('does not group by a plain category, and asks about an id that would make a class unusable', async () => {
      expect(getExclusions(await planWithColumns({ town: patient.map((i) => `t${i}`) }))).toEqual({});
      const y = patient.map((i, row) => (i < 2 ? 'rare' : baseColumns.y[row]));
      await expect(planWithColumns({ shop_id: patient, y })).rejects.toMatchObject({
        problem: { id: 'groupsEliminateClass', values: { column: 'shop_id' }, options: ['group'] },
      });
      expect(getExclusions(await planWithColumns({ shop_id: patient, y }, { group: false }))).toEqual({
        shop_id: 'id',
      });
    });

    test('excludes the group column and treats each missing key as its own group', async () => {
      const site = createArray(100, (i) => (i < 50 ? i % 5 : ''));
      const summary = await planWithColumns(
        { site },
        { group: 'SITE', test: await createTable({ ...createTwoClassColumns(10, 7), site: site.slice(90) }) },
      );
      expect(getExclusions(summary)).toEqual({ site: 'group' });
      expect(summary.plan.independentRows).toBe(55);
    });
  });

  test('uses text, boolean and date columns and lists them in the recipe', async () => {
    const highCardinality = shuffledIndices.map((i) => `v${i % 40}`);
    const day = shuffledIndices.map((i) => (i % 9 ? `2024-05-0${1 + (i % 3)}` : ''));
    const { data, recipe } = await planWithColumns({
      n: shuffledIndices,
      many: highCardinality,
      day,
      member: shuffledIndices.map((i) => (i % 3 ? 'True' : 'False')),
    });
    expect(data).toMatchObject({ features: ['a', 'b'], dates: ['day'], time: null });
    expect(data.categorical.map(({ name }) => name)).toEqual(['many', 'member']);
    expect(recipe).toEqual({
      columns: ['a', 'b', 'many', 'day', 'member'],
      encode: ['many', 'day', 'member'],
      missing: 'median',
      flagMissing: true,
    });
  });

  test('reports missing cells, unlabelled rows, rare classes, similar classes and duplicates', async () => {
    const y = baseColumns.y.map((label, i) => ['', '', 'odd', 'Yes', 'Yes'][i] ?? label);
    const [a, b] = [baseColumns.a, baseColumns.b].map((column) => column.with(99, column[97]));
    const { findings, plan } = await planWithColumns({ a, b: b.map((value, i) => (i % 20 === 0 ? 'NA' : value)), y });
    expect(findings).toEqual([
      { code: 'unlabelled-rows', rows: 2 },
      {
        code: 'rare-classes',
        classes: [
          { name: 'Yes', rows: 2 },
          { name: 'odd', rows: 1 },
        ],
      },
      { code: 'similar-classes', classes: ['yes', 'Yes'] },
      { code: 'identical-rows', rows: 1 },
      { code: 'missing-cells', cells: 4, columns: ['b'] },
    ]);
    expect(plan.trainingRows + plan.testRows).toBe(95);
  });

  test('infers regression from over 20 distinct numeric labels unless task is set', async () => {
    const { a, b } = createTwoClassColumns(210);
    const getMetric = async (distinctCount: number, options = {}, readOptions = {}) =>
      (
        await getOutline(
          await createTable({ a, b, y: createArray(210, (i) => 2 * (i % distinctCount)) }, readOptions),
          options,
        )
      ).plan.metric;
    expect(await getMetric(20)).toBe('balanced-accuracy');
    expect(await getMetric(21)).toBe('r2');
    expect(await getMetric(5, { task: 'regression' })).toBe('r2');
    expect(await getMetric(21, { task: 'classification' })).toBe('balanced-accuracy');
    expect(await getMetric(21, {}, { text: ['y'] })).toBe('balanced-accuracy');
  });

  test('rejects ambiguous integer labels and more than 5000 classes', async () => {
    const codedTable = await createTable({ ...createTwoClassColumns(260), y: createArray(260, (i) => 65 + (i % 26)) });
    await expect(getOutline(codedTable)).rejects.toMatchObject({
      problem: { id: 'classesOrQuantity', options: ['task'] },
    });
    expect((await getOutline(codedTable, { task: 'classification' })).data.label.classes).toHaveLength(26);
    const tableWithAbsentCode = await createTable({
      ...createTwoClassColumns(240),
      y: createArray(240, (i) => (i % 24) + Number(i % 24 > 8)),
    });
    await expect(getOutline(tableWithAbsentCode)).rejects.toMatchObject({ problem: { id: 'classesOrQuantity' } });
    const x = { rows: 40_000, cols: 1, data: sampleNormal(40_000, 1) };
    await expect(getOutline({ x, y: createArray(40_000, (i) => `c${i % 6000}`) })).rejects.toMatchObject({
      code: 'TOO_LARGE',
    });
  });

  test('rejects a table whose declared row count exceeds the limit', async () => {
    const oversizedTable = Object.create(await createTable(baseColumns), { rows: { value: 17e6 } });
    await expect(getOutline(oversizedTable)).rejects.toMatchObject({
      code: 'TOO_LARGE',
      problem: { values: { rows: 1e7 } },
    });
  });

  test('cross-validates up to 10,000 rows and uses a single split above that', async () => {
    const getPlan = async (rowCount: number) => {
      const { a, b, y } = createTwoClassColumns(rowCount);
      return (await getOutline({ x: zipColumns(a, b), y })).plan;
    };
    expect(await getPlan(10_000)).toMatchObject({
      methods: ['none', 'standardize', 'min-max', 'quantile', 'zca', 'zca-cor', 'bins'],
      validation: 'folds',
      folds: 5,
      repeats: 1,
      testRows: 2000,
    });
    expect(await getPlan(10_001)).toMatchObject({ validation: 'split', folds: 1 });
  });

  test.each<[string, Columns, object, string, object]>([
    ['BAD_OPTION', { a: baseColumns.a }, {}, 'labelsNeeded', {}],
    ['BAD_OPTION', baseColumns, { group: 'y' }, 'labelInTwoRoles', { column: 'y' }],
    ['BAD_OPTION', baseColumns, { group: 'z' }, 'noSuchFileColumn', { name: 'z' }],
    ['BAD_OPTION', baseColumns, { methods: ['zcaa'] }, 'invalidOption', { actual: '"zcaa"' }],
    ['BAD_OPTION', baseColumns, { label: 'a' }, 'labelRequiresRecords', {}],
    ['BAD_OPTION', baseColumns, { step: 5 }, 'unknownOption', { option: 'step' }],
    ['BAD_OPTION', baseColumns, { seed: 2 ** 52 }, 'invalidOption', { caller: 'compare', option: 'seed' }],
    ['BAD_VALUE', baseColumns, { task: 'regression' }, 'labelIsNoQuantity', { value: 'no' }],
    ['NO_FEATURES', { id: shuffledIndices, y: baseColumns.y }, {}, 'nothingToLearnFrom', { leftOut: ['id'] }],
    [
      'TOO_LITTLE_DATA',
      { a: baseColumns.a, y: baseColumns.y.map(() => 'no') },
      {},
      'labelNeverVaries',
      { value: 'no' },
    ],
    ['TOO_LITTLE_DATA', createTwoClassColumns(8), {}, 'tooFewClasses', { usable: 0 }],
    [
      'TOO_LITTLE_DATA',
      { ...baseColumns, site: shuffledIndices.map((i) => i % 2) },
      { group: 'site' },
      'tooFewClasses',
      { rows: 100, independent: 2 },
    ],
    ['TOO_LITTLE_DATA', { a: sampleNormal(9, 1), y: sampleNormal(9, 2) }, {}, 'tooFewForRegression', { rows: 9 }],
  ])('rejects invalid input with %s (%#)', async (code, columns, options, id, values) => {
    await expect(getOutline(await createTable(columns), options)).rejects.toThrow(matchError(code, id, values));
  });
});
