import { describe, expect, test } from 'vitest';
import type { Plan } from '../../src/model-selection/search/comparison.ts';
import { FoldEvaluator } from '../../src/model-selection/search/validation-folds.ts';
import { createInt32Range } from '../../src/utils/index-arrays.ts';

describe('FoldEvaluator', () => {
  test('gives a usable interval if two repeats of cross-validation disagree', () => {
    const rowIndices = createInt32Range(0, 288);
    const y = Float64Array.from(rowIndices, (row) => row % 2);
    const validation = { rowIndices, clusterIds: rowIndices };
    const folds = [0, 1].map((repeatIndex) => ({ trainIndices: rowIndices, validation, repeatIndex, seed: 1 }));
    const evaluator = new FoldEvaluator(folds, y, { metric: 'balanced-accuracy', validation: 'folds' } as Plan);
    // The repeats score 0.90 and 0.83.
    const predictions = [30, 50].map((errorCount) => y.map((label, row) => (row < errorCount ? 1 - label : label)));
    const [low, high] = evaluator.evaluatePredictions(predictions).score.interval as number[];
    expect(low).toBeGreaterThan(0.7);
    expect(low).toBeLessThan(0.83);
    expect(high).toBeGreaterThan(0.9);
  });
});
