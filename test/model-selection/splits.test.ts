import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { glyphs } from '../../src/datasets/index.ts';
import { matrix } from '../../src/index.ts';
import { resolveExperimentConfig } from '../../src/model-selection/experiment/config.ts';
import { generatePartitions } from '../../src/model-selection/experiment/partitions.ts';
import { takeSnapshot } from '../../src/model-selection/experiment/snapshot.ts';
import { factorizeHashes, groupRecurringRows, hashRows, mergeGroups } from '../../src/model-selection/row-groups.ts';
import { assignStratifiedGroupFolds, splitHoldOut } from '../../src/model-selection/stratified-split.ts';
import { createInt32Range } from '../../src/utils/index-arrays.ts';
import { createBlobs } from './samples.ts';

async function collectSplits(spec) {
  const config = resolveExperimentConfig({ preprocess: ['none'], ...spec });
  return Array.fromAsync(generatePartitions(config, takeSnapshot(spec.data, config)), ({ split }) => split);
}

const findDuplicateIds = async (x) => factorizeHashes(await hashRows(x));

describe('generatePartitions', () => {
  test('tests every row once and never separates duplicates or groups', async () => {
    const row = fc.record({ value: fc.nat(400), label: fc.nat(2), group: fc.nat(400) });
    await fc.assert(
      fc.asyncProperty(fc.array(row, { minLength: 80, maxLength: 150 }), async (rows) => {
        const data = {
          x: rows.map(({ value }) => [value, 1]),
          y: rows.map(({ label }) => label),
          groups: rows.map(({ group }) => `g${group}`),
        };
        const folds = await collectSplits({ data, seeds: 1, folds: 3, validation: 0.25 });
        expect(folds.flatMap(({ testIndices }) => [...testIndices]).sort((a, b) => a - b)).toEqual([...rows.keys()]);
        for (const split of folds) {
          const parts = Object.values<Int32Array>(split).map((part) => [...part]);
          expect(parts.flat()).toHaveLength(rows.length);
          for (const key of ['value', 'group']) {
            const keys = parts.flatMap((part) => [...new Set(part.map((i) => rows[i][key]))]);
            expect(new Set(keys).size).toBe(keys.length);
          }
        }
      }),
      { numRuns: 40 },
    );
  });
});

describe('assignStratifiedGroupFolds', () => {
  test('balances each class across folds to within one row', async () => {
    await fc.assert(
      fc.property(
        fc.array(fc.nat(4), { minLength: 10, maxLength: 200 }),
        fc.integer({ min: 2, max: 7 }),
        (labels, foldCount) => {
          const foldIds = assignStratifiedGroupFolds(
            { labels, isRegression: false, groupIds: createInt32Range(0, labels.length) },
            Array(foldCount).fill(1 / foldCount),
            1,
          );
          for (const label of new Set(labels)) {
            const counts = [...createInt32Range(0, foldCount)].map(
              (fold) => labels.filter((y, i) => y === label && foldIds[i] === fold).length,
            );
            expect(Math.max(...counts) - Math.min(...counts)).toBeLessThanOrEqual(1);
          }
        },
      ),
    );
  });

  test('stratifies regression targets by decile', () => {
    const labels = Array.from({ length: 100 }, (_, i) => (i * 37) % 100);
    const foldIds = assignStratifiedGroupFolds(
      { labels, isRegression: true, groupIds: createInt32Range(0, 100) },
      Array(5).fill(0.2),
      3,
    );
    const deciles = labels.filter((_, i) => foldIds[i] === 2).map((target) => Math.floor(target / 10));
    expect(deciles.sort().join('')).toBe('00112233445566778899');
  });
});

describe('splitHoldOut', () => {
  test.each([
    ['a regression of 20 rows', createInt32Range(0, 20), true, 2],
    ['a regression of 130 rows', createInt32Range(0, 130), true, 13],
    ['100 classes of 3 rows', createInt32Range(0, 300).map((i) => i % 100), false, 30],
  ])('holds out one tenth of %s from as many strata as possible', (_, labels, isRegression, expectedCount) => {
    const { trainIndices, testIndices } = splitHoldOut(
      { labels, isRegression, groupIds: createInt32Range(0, labels.length) },
      0.1,
      1,
      false,
    );
    expect([trainIndices.length, testIndices.length]).toEqual([labels.length - expectedCount, expectedCount]);
    const strata = new Set(testIndices.map((i) => (isRegression ? (10 * i) / labels.length : labels[i])));
    expect(strata.size).toBe(isRegression ? Math.min(10, expectedCount) : expectedCount);
  });

  test('preserves the majority proportion and whole groups with many rare classes', () => {
    // 200 rows of class 0, and 50 classes of 4 rows, all in pairs.
    const labels = createInt32Range(0, 400).map((i) => (i < 200 ? 0 : i >> 2));
    const { testIndices } = splitHoldOut(
      { labels, isRegression: false, groupIds: createInt32Range(0, 400).map((i) => i >> 1) },
      0.2,
      1,
      false,
    );
    expect([testIndices.length, testIndices.filter((i) => labels[i] === 0).length]).toEqual([80, 40]);
    expect(new Set(testIndices.map((i) => i >> 1)).size).toBe(40);
  });

  test('exceeds its fraction to cover every class in a test set but not in a validation set', async () => {
    // 10 classes, each of 3 pairs of rows.
    const [labels, groupIds] = [createInt32Range(0, 60).map((i) => i / 6), createInt32Range(0, 60).map((i) => i / 2)];
    const { testIndices } = splitHoldOut({ labels, isRegression: false, groupIds }, 0.2, 1);
    expect([testIndices.length, new Set(testIndices.map((i) => labels[i])).size]).toEqual([20, 10]);
    expect(
      splitHoldOut({ labels: createInt32Range(0, 20), isRegression: true, groupIds: createInt32Range(0, 20) }, 0.2, 1)
        .testIndices,
    ).toHaveLength(4);

    const train = { x: Array.from(labels, (_, i) => [i]), y: labels, groups: groupIds };
    const [{ validationIndices }] = await collectSplits({ data: { train, test: train }, validation: 0.2 });
    expect(validationIndices).toHaveLength(12);
  });
});

describe('generatePartitions seeding', () => {
  test('generates folds deterministically from the seed', async () => {
    const data = createBlobs(50);
    const [singleSeedSplits, twoSeedSplits] = [
      await collectSplits({ data, seeds: [7] }),
      await collectSplits({ data, seeds: [8, 7] }),
    ];
    expect(twoSeedSplits.slice(5)).toEqual(singleSeedSplits);
    expect(twoSeedSplits.slice(0, 5)).not.toEqual(singleSeedSplits);
  });
});

describe('hashRows', () => {
  test('hashes rows by value and merges groups transitively', async () => {
    const x = matrix([
      [0, 1],
      [1, 0],
      [-0, 1],
      [Number.NaN, 2],
      [-Number.NaN, 2],
      [0, 1 + 2 ** -52],
    ]);
    expect([...(await findDuplicateIds(x))]).toEqual([0, 1, 0, 2, 2, 3]);
    expect([...mergeGroups(await findDuplicateIds(x), ['a', 'b', 'c', 'c', 'd', 'e'])]).toEqual([0, 1, 0, 0, 0, 2]);
  });

  test('has no collisions on 100,000 rows of small integers', async () => {
    const x = matrix(Array.from({ length: 1e5 }, (_, i) => Array.from(String(i).padStart(5, '0'), Number)));
    expect((await findDuplicateIds(x)).at(-1)).toBe(1e5 - 1);
  });
});

describe('groupRecurringRows', () => {
  test('distinguishes overlapping samples from independent draws with chance repeats', async () => {
    const draws = await Promise.all([1, 2, 3].map((seed) => hashRows(glyphs({ seed }).test.x)));
    expect(new Set(draws.flatMap((draw) => [...draw])).size).toBeLessThan(2200);
    expect(groupRecurringRows(draws)).toBeUndefined();
    const binaryHashes = Float64Array.of(1, 2, 1, 1, 2, 2);
    expect(groupRecurringRows([binaryHashes, binaryHashes])).toEqual([createInt32Range(0, 6), createInt32Range(0, 6)]);
    const [first, second] = groupRecurringRows([draws[0], draws[0].toReversed()]);
    expect(second.toReversed()).toEqual(first);
  });
});
