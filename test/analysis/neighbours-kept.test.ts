import { describe, expect, test } from 'vitest';
import { neighboursKept } from '../../src/analysis/neighbours/neighbours-kept.ts';
import { fit, toRows } from '../../src/index.ts';
import { matchError } from '../errors.ts';
import { generateCorrelatedRows, mapEntries } from '../preprocessing/inputs.ts';

const x = mapEntries(generateCorrelatedRows(1500, 12), (value) => value + 1);
const dot = (a, b) => a.reduce((sum, value, j) => sum + value * b[j], 0);
const distanceFunctions = {
  cosine: (a, b) => -dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b)),
  euclidean: (a, b) => Math.hypot(...a.map((value, j) => value - b[j])),
};

function findNearest(rows, query, neighbourCount, distance, queryIndex) {
  const distances = rows
    .map((row, i) => [distanceFunctions[distance](query, row), i])
    .filter(([, i]) => i !== queryIndex);
  return new Set(
    distances
      .sort(([a], [b]) => a - b)
      .map(([, i]) => i)
      .slice(0, neighbourCount),
  );
}

function computeReferenceRecall(rows, queries, transform, neighbourCount, distance) {
  const [z, zQueries] = [rows, queries].map((input) => toRows(transform.transform(input)));
  const overlapCounts = queries.map((query, i) => {
    const queryIndex = rows === queries ? i : -1;
    return findNearest(rows, query, neighbourCount, distance, queryIndex).intersection(
      findNearest(z, zQueries[i], neighbourCount, distance, queryIndex),
    ).size;
  });
  return overlapCounts.reduce((sum, overlapCount) => sum + overlapCount) / neighbourCount / queries.length;
}

describe('neighboursKept', () => {
  test.each(['cosine', 'euclidean'])('matches a brute-force search by %s distance', async (distance) => {
    const transform = fit(x, { method: 'pca-whiten', components: 6 });
    const subset = x.slice(0, 200);
    const sampledResult = await neighboursKept(subset, transform, { distance });
    expect(sampledResult).toMatchObject({ neighbours: 10, queries: 200, distance });
    expect(sampledResult.kept).toBeCloseTo(computeReferenceRecall(subset, subset, transform, 10, distance), 12);

    // With this many queries, the vectors are processed in several blocks.
    const queries = generateCorrelatedRows(30, 12, 5);
    const repeatedQueries = Array(40).fill(queries).flat();
    const explicitResult = await neighboursKept(x, transform, { distance, queries: repeatedQueries, neighbours: 3 });
    expect(explicitResult.kept).toBeCloseTo(computeReferenceRecall(x, queries, transform, 3, distance), 12);
    expect(explicitResult.kept).toBeLessThan(0.8);
  });

  test('reports full Euclidean recall for a rotation, with a large offset and duplicate rows', async () => {
    const rows = mapEntries([...x.slice(0, 99), ...x.slice(0, 99), ...x.slice(0, 99)], (value) => value + 1e9);
    expect(await neighboursKept(rows, fit(rows, 'pca'), { distance: 'euclidean' })).toMatchObject({ kept: 1 });
  });

  test('returns an interval that contains the recall over all queries', async () => {
    const transform = fit(x, { method: 'pca', components: 4 });
    const { kept } = await neighboursKept(x, transform, { queries: x.length });
    const [low, high] = (await neighboursKept(x, transform, { queries: 200 })).interval;
    expect([low < kept, kept < high, high - low < 0.1]).toEqual([true, true, true]);
  });

  test('rejects invalid input with a specific error code', async () => {
    const transform = fit(x, 'zca');
    await expect(neighboursKept(x.slice(0, 10), transform)).rejects.toThrow(
      matchError('TOO_LITTLE_DATA', 'tooFewVectors'),
    );
    await expect(neighboursKept(x, 'zca')).rejects.toThrow(
      matchError('BAD_OPTION', 'invalidOption', { option: 'transform' }),
    );
    await expect(neighboursKept(x, transform, { queries: [[1]] })).rejects.toThrow(
      matchError('BAD_SHAPE', 'queryWidthMismatch'),
    );
    const rowsWithNaN = x.with(700, x[700].with(3, Number.NaN));
    await expect(neighboursKept(rowsWithNaN, transform)).rejects.toThrow(
      matchError('NON_FINITE', 'matrixEntryNotFinite', { row: 700, column: 3 }),
    );
  });
});
