import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { configure, covariance, fit, Mlp, Moments, Preprocessor, SpheringError, toRows } from '../../src/index.ts';
import { deserialize, serialize } from '../../src/utils/serialization.ts';
import { matchError } from '../errors.ts';
import { generateCorrelatedRows, generateMixedScaleRows, mapEntries, readFixture } from './inputs.ts';
import { computeReferenceCovariance, expectClose, multiplyRows } from './oracles.ts';

const x = generateMixedScaleRows(20, 3).map((row) => [...row, 4, row[0]]);
// Together, the fits on `x` and `table` populate every field of the saved format.
const steps = [
  { method: 'zca', shrinkage: 1e-3, unitRms: true },
  'cholesky',
  'robust',
  { method: 'pca', components: 2 },
];
const options = { missing: 'mean', columns: ['a', 'b', 'c', 'd', 'e'], reproducible: true };

const table = generateCorrelatedRows(300, 4).map(([a, b, c, d], i) => ({
  a: i % 9 ? a : null,
  town: i < 2 ? `rare ${i}` : ['x', 'y', null][i % 3],
  b,
  c: b + c * 1e-7,
  day: new Date(Date.UTC(2020, 0, i)),
  d,
}));
const tableSteps = [
  { method: 'cholesky', columns: ['b', 'c'] },
  { method: 'yeo-johnson', columns: ['a'] },
  { method: 'quantile', quantiles: 5, columns: ['d'] },
  { method: 'bins', bins: 2, columns: ['day'] },
  { method: 'normalize', unitRms: true },
];
const tableOptions = { missing: 'median', flagMissing: true, reproducible: true };

test('`Preprocessor.fromJSON` loads format version 2 with bit-identical output', () => {
  const { saved, z } = JSON.parse(readFixture('saved/preprocessor-2.json'));
  expect([...Preprocessor.fromJSON(saved).transform(table.slice(0, 3)).data]).toEqual(z);
});

test.each(['pca-whiten', 'zca', 'cholesky'])(
  '%s with a refinement supports serialization, `inverseTransform` and `toAffine`',
  (method) => {
    const rows = generateCorrelatedRows(200, 3).map(([a, b, c]) => [a, a + 1e-7 * b, 4, c]);
    const fitted = fit(rows, method);
    expect(fitted.toJSON().stages[0].basis.refinement).toBeDefined();
    const z = fitted.transform(rows);
    const loaded = Preprocessor.fromJSON(JSON.stringify(fitted));
    expect(loaded.transform(rows)).toEqual(z);
    // Whitening amplifies rounding error by 1e7 here, and cholesky propagates it to the later columns.
    expectClose(loaded.inverseTransform(z), rows, method === 'cholesky' ? 1e-8 : 1e-13);
    const { mean, matrix, offset } = loaded.toAffine();
    const product = multiplyRows(
      mapEntries(rows, (value, j) => value - mean[j]),
      toRows(matrix),
    );
    expectClose(
      mapEntries(product, (value, j) => value + offset[j]),
      z,
      1e-7,
    );
  },
);

test('cholesky on wide data saves only the pivot columns of its projectors', () => {
  const wide = generateCorrelatedRows(10, 2000);
  const fitted = fit(wide, 'cholesky');
  const text = JSON.stringify(fitted);
  expect(text.length).toBeLessThan(12 * 2000 * 8 * (4 / 3));
  expect(Preprocessor.fromJSON(text).transform(wide)).toEqual(fitted.transform(wide));
});

test('`fromJSON` loads format version 1', () => {
  const fitted = Preprocessor.fromJSON(readFixture('saved/preprocessor-1.json'));
  expect([fitted.columns, fitted.missing]).toEqual([options.columns, 'mean']);
  expectClose(fitted.transform([[2e-8, Number.NaN, -1, 4, 2e-8]]), [[-0.6505228809631562, 2.5938509588359766]], 1e-9);

  const moments = Moments.fromJSON(readFixture('saved/moments-1.json'));
  expect(moments.count).toBe(20);
  expectClose(covariance(moments), computeReferenceCovariance(generateCorrelatedRows(20, 3)));
});

test('`toJSON` stores each whitening weight once', () => {
  const text = JSON.stringify(fit(generateCorrelatedRows(400, 100), 'zca'));
  expect(text.length).toBeLessThan(1.05 * 100 * 100 * 8 * (4 / 3));
});

test('`toJSON` stores the global `reproducible` setting', () => {
  onTestFinished(() => configure({ reproducible: false }));
  const serializeModels = (options) =>
    [fit(x, 'zca', options), new Mlp({ layers: [2, 2], ...options })].map((model) => model.toJSON());
  const expected = serializeModels({ reproducible: true });
  expect(serializeModels({})).not.toEqual(expected);
  configure({ reproducible: true });
  expect(serializeModels({})).toEqual(expected);
});

test('`fromJSON` rejects a wrong format, a newer version and a checksum mismatch', () => {
  const saved = fit(x, 'zca').toJSON();
  expect(() => Moments.fromJSON(saved)).toThrow(matchError('BAD_FILE', 'savedFormatMismatch', { kind: 'Moments' }));
  expect(() => Preprocessor.fromJSON({ ...saved, version: 4 })).toThrow(matchError('NEWER_FORMAT'));
  const corruptedJson = JSON.stringify(saved).replace('"zca"', '"pca"');
  expect(() => Preprocessor.fromJSON(corruptedJson)).toThrow(matchError('BAD_FILE', 'savedDataCorrupt'));
});

function listFields(tree) {
  if (typeof tree !== 'object' || ArrayBuffer.isView(tree)) return [];
  return Object.keys(tree).flatMap((name) => [[tree, name], ...listFields(tree[name])]);
}

test.each([
  ['Preprocessor', fit(x, steps, options), (saved) => exerciseOnMatrix(Preprocessor.fromJSON(saved))],
  ['Preprocessor', fit(table, tableSteps, tableOptions), (saved) => exerciseOnTable(Preprocessor.fromJSON(saved))],
  ...[x, x.slice(0, 3)].map((rows) => [
    'Moments',
    new Moments().add(rows),
    (saved) => fit(Moments.fromJSON(saved).add(x), 'zca'),
  ]),
])(
  'a saved %s with a valid checksum and one invalid field either works or throws a SpheringError',
  async (kind, object, exercise) => {
    const format = { kind, version: object.toJSON().version };
    const arrays = [0, 1, 5, 15, 25].flatMap((length) =>
      [0, -1, 1e300].map((value) => new Float64Array(length).fill(value)),
    );
    const invalidValueArbitrary = fc.constantFrom(
      undefined,
      null,
      -1,
      0,
      1.5,
      1e9,
      'pca',
      'zca',
      [],
      [9],
      [0, 0],
      {},
      [{}],
      ...arrays,
    );
    await fc.assert(
      fc.property(fc.nat(), invalidValueArbitrary, (fieldIndex, value) => {
        const body = deserialize(format, object.toJSON());
        const fields = listFields(body);
        const [parent, name] = fields[fieldIndex % fields.length];
        parent[name] = value;
        try {
          exercise(serialize(format, body));
        } catch (error) {
          expect(error).toBeInstanceOf(SpheringError);
          expect(error.code).not.toBe('ENGINE_FAILED');
        }
      }),
      { numRuns: 1500 },
    );
  },
);

function exerciseOnTable(fitted) {
  const rows = table.slice(0, 5);
  return [fitted.transform(rows), fitted.countUnseen(rows), fitted.outputColumns, fitted.steps, fitted.toFloat32()];
}

function exerciseOnMatrix(fitted) {
  return [fitted.inverseTransform(fitted.transform(x)), fitted.steps, fitted.toAffine()];
}
