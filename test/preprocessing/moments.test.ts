import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { correlation, covariance, diagnose, fit, Moments, toRows } from '../../src/index.ts';
import { matchError } from '../errors.ts';
import { transposeRows } from '../linalg/matrices.ts';
import { generateCorrelatedRows, mapEntries, splitIntoBatches } from './inputs.ts';
import { computeReferenceCovariance, expectClose } from './oracles.ts';

const x = generateCorrelatedRows(40, 3);
const reloadMoments = (moments) => Moments.fromJSON(JSON.stringify(moments));

test('`Moments` is invariant to batching, sharding and serialization', async () => {
  const batchSizesArbitrary = fc.array(fc.integer({ min: 1, max: 700 }), { minLength: 1 });
  const shapeArbitrary = fc.tuple(fc.integer({ min: 2, max: 1500 }), fc.integer({ min: 1, max: 12 }));
  await fc.assert(
    fc.property(
      shapeArbitrary,
      batchSizesArbitrary,
      fc.integer({ min: 1, max: 4 }),
      fc.boolean(),
      ([rows, cols], batchSizes, shardCount, shouldReload) => {
        // The drift term gives each batch a different mean.
        const allRows = mapEntries(
          generateCorrelatedRows(rows, cols),
          (value, j, i) => value + 1e9 * (j % 2) + i / rows,
        );
        const shards = Array.from({ length: shardCount }, () => new Moments());
        for (const [i, batch] of splitIntoBatches(allRows, batchSizes).entries()) shards[i % shardCount].add(batch);
        const total = shards.reduce(
          (sum, shard) => sum.merge(shouldReload ? reloadMoments(shard) : shard),
          new Moments(),
        );

        const expected = computeReferenceCovariance(allRows);
        expect([total.count, total.cols]).toEqual([rows, cols]);
        expectClose(covariance(total), expected, 1e-13);
        expectClose([total.variance()], [expected.map((row, j) => row[j])], 1e-13);
        expect([...total.min]).toEqual(transposeRows(allRows).map((values) => Math.min(...values)));
        expect([...total.max]).toEqual(transposeRows(allRows).map((values) => Math.max(...values)));
        const means = transposeRows(allRows).map(
          (values) => values[0] + values.reduce((sum, v) => sum + (v - values[0]), 0) / rows,
        );
        expectClose([total.mean], [means], 2e-7);
      },
    ),
    { numRuns: 60 },
  );
});

test('`Moments` combines batches with scales from 1e-200 to 1e140 in either order', () => {
  const parts = [1e-200, 1e-40, 1e140].map((scale) =>
    mapEntries(generateCorrelatedRows(300, 3), (value) => value * scale),
  );
  const expected = mapEntries(computeReferenceCovariance(parts.flat()), (value) => value / 1e280);
  for (const order of [parts, parts.toReversed()]) {
    const added = order.reduce((sum, part) => sum.add(part), new Moments());
    const merged = order.reduce((sum, part) => sum.merge(new Moments().add(part)), new Moments());
    for (const moments of [added, merged]) {
      expectClose(
        mapEntries(toRows(covariance(moments)), (value) => value / 1e280),
        expected,
      );
      expect(moments.variance()[2] / 1e280).toBeCloseTo(expected[2][2], 13);
    }
  }
});

test('`Moments.fromJSON` resumes accumulation bit-identically', () => {
  const moments = new Moments().add(x);
  const copy = reloadMoments(moments);
  expect(copy.add(x).toJSON()).toEqual(moments.add(x).toJSON());
  expect(reloadMoments(new Moments({ covariance: false })).toJSON()).toEqual(
    new Moments({ covariance: false }).toJSON(),
  );
});

test('`Moments.merge` does not modify its argument, and a self-merge doubles the rows', () => {
  const other = new Moments().add(generateCorrelatedRows(300, 3)).add(x);
  const snapshot = reloadMoments(other);
  new Moments().add(x).merge(other).add(x);
  expect(other.toJSON()).toEqual(snapshot.toJSON());
  const moments = new Moments().add(x);
  expectClose(covariance(moments.merge(moments)), computeReferenceCovariance([...x, ...x]));
});

test.each([3, 900])('`Moments.add` leaves the state unchanged after an invalid batch of %i rows', (rows) => {
  const invalidBatch = mapEntries(generateCorrelatedRows(rows, 3), (value, j, i) =>
    i === rows - 1 && j === 2 ? Number.NaN : value,
  );
  const moments = new Moments().add(x);
  expect(() => moments.add(invalidBatch)).toThrow(
    matchError('NON_FINITE', 'matrixEntryNotFinite', { row: rows - 1, column: 2 }),
  );
  expect(() => moments.add([[1, 2]])).toThrow(
    matchError('BAD_SHAPE', 'momentsWidthMismatch', { cols: 2, expectedCols: 3 }),
  );
  expect(moments.add([]).toJSON()).toEqual(new Moments().add(x).toJSON());
});

test('`Moments.add` does not retain the batch buffer', () => {
  const [moments, buffer] = [new Moments(), new Float64Array(3)];
  for (const row of x) {
    buffer.set(row);
    moments.add([buffer]);
  }
  expectClose(covariance(moments), computeReferenceCovariance(x));
});

test('`Moments` serializes, merges and fits wide shards without a d×d matrix', () => {
  const shards = [1, 2].map((seed) => generateCorrelatedRows(2, 20_000, seed));
  const [first, second] = shards.map((rows) => reloadMoments(new Moments().add(rows)));
  const zca = fit(first.merge(second), 'zca');
  expect(zca.steps[0].rank).toBe(3);
  expect(zca.toJSON()).toEqual(fit(shards.flat(), 'zca').toJSON());
});

test('`covariance: false` supports column scalers and otherwise throws NEEDS_ROWS', () => {
  const moments = new Moments({ covariance: false }).add(x).merge(new Moments().add(x));
  const steps = ['standardize', 'min-max'];
  expectClose(fit(reloadMoments(moments), steps).transform(x), fit([...x, ...x], steps).transform(x));
  for (const operation of [() => fit(moments, 'pca'), () => diagnose(moments), () => new Moments().merge(moments)]) {
    expect(operation).toThrow(matchError('NEEDS_ROWS', 'momentsLackCovariance'));
  }
});

test('`fit` from `Moments` reports the operation that requires the rows', () => {
  const moments = new Moments().add(x);
  expect(() => fit(moments, 'robust')).toThrow(
    matchError('NEEDS_ROWS', 'fitNeedsRows', { purpose: { kind: 'method', name: 'robust' } }),
  );
  expect(() => fit(moments, { method: 'zca', shrinkage: 'auto' })).toThrow(
    matchError('NEEDS_ROWS', 'fitNeedsRows', { purpose: { kind: 'option', name: "shrinkage: 'auto'" } }),
  );
  expect(() => fit(moments, 'zca', { missing: 'mean' })).toThrow(
    matchError('NEEDS_ROWS', 'fitNeedsRows', { purpose: { kind: 'option', name: "missing: 'mean'" } }),
  );
  expect(() => fit(moments, ['pca', 'min-max'])).toThrow(
    matchError('NEEDS_ROWS', 'fitNeedsRows', { purpose: { kind: 'stepAfter', name: 'pca' } }),
  );
  expect(() => fit(new Moments(), 'center')).toThrow(matchError('BAD_SHAPE', 'momentsEmpty'));
  expect(() => moments.merge(moments.toJSON())).toThrow(matchError('BAD_VALUE', 'mergeArgumentNotMoments'));
});

test.each([2, 700])('`covariance` and `correlation` of %i rows match the reference formulas', (rows) => {
  const data = generateCorrelatedRows(rows, 6).map((row) => [...row, 0.1]);
  for (const ddof of [0, 1]) expectClose(covariance(data, { ddof }), computeReferenceCovariance(data, ddof), 1e-13);
  const c = computeReferenceCovariance(data);
  const expected = mapEntries(c, (value, j, i) => (i === 6 || j === 6 ? 0 : value / Math.sqrt(c[i][i] * c[j][j])));
  expectClose(correlation(data), expected);
  expect(() => covariance(data, { ddof: rows })).toThrow(matchError('BAD_SHAPE', 'tooFewRows', { rows, ddof: rows }));
});
