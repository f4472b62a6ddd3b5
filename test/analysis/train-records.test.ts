import { describe, expect, test } from 'vitest';
import { train } from '../../src/analysis/index.ts';
import { matchError } from '../errors.ts';
import { createArray, createTwoClassColumns } from './tables.ts';

const FAST_OPTIONS = { methods: ['standardize'], learningRates: [0.01], steps: 20 } as const;
const { a, b, y } = createTwoClassColumns(100);

describe('train', () => {
  test('accepts the labels of records as a separate array', async () => {
    const x = createArray(100, (i) => ({ a: a[i], b: b[i], town: 'pqr'[i % 3] }));
    const labelledRecords = x.map((row, i) => ({ ...row, y: y[i] }));
    const [separateLabelModel, inlineLabelModel] = await Promise.all([
      train({ x, y }, FAST_OPTIONS),
      train(labelledRecords, { ...FAST_OPTIONS, label: 'y' }),
    ]);
    expect(separateLabelModel.probabilities(x)).toEqual(inlineLabelModel.probabilities(x));
    await expect(train({ x, y: y.slice(1) })).rejects.toThrow(
      matchError('BAD_SHAPE', 'sampleCountMismatch', { argument: 'y', expected: 100 }),
    );
  });

  test('rejects numeric strings unless the column is listed in keep or ignore', async () => {
    const x = createArray(100, (i) => ({ a: i === 0 ? 'NA' : String(a[i]), b: b[i] }));
    await expect(train({ x, y }, FAST_OPTIONS)).rejects.toThrow(
      matchError('BAD_VALUE', 'numericStrings', { column: 'a' }),
    );
    expect((await train({ x, y }, { ...FAST_OPTIONS, ignore: ['a'] })).forms).toMatchObject([{ name: 'b' }]);
    expect((await train({ x, y }, { ...FAST_OPTIONS, keep: ['a'] })).forms).toMatchObject([
      { kind: 'text' },
      { name: 'b' },
    ]);
  });
});
