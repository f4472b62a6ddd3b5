/** Scores an ensemble on the test rows of a search. */
import { type DataFrame, selectFrameRows } from '../../data/data-frame.ts';
import type { Ensemble } from '../../ensemble/index.ts';
import { factorizeKeys } from '../../model-selection/row-groups.ts';
import type { SearchResult } from '../../model-selection/search/search-result.ts';
import type { TestResult } from './evaluation.ts';
import { PredictionCollector } from './prediction-collector.ts';
import { createTestResult } from './test-result.ts';

/** Labelled rows. Those with equal `groupIds`, which are zero-based, are not independent. */
export interface TestRows {
  frame: DataFrame;
  /** The class index or regression target of each row. */
  y: Float64Array;
  groupIds: Int32Array;
}

export function selectTestRows({ test }: SearchResult): TestRows {
  return {
    frame: selectFrameRows(test.frame, test.rowIndices),
    y: Float64Array.from(test.rowIndices, (row) => test.y[row]),
    groupIds: factorizeKeys(test.clusterIds),
  };
}

export async function scoreTestRows(
  ensemble: Ensemble,
  { frame, y, groupIds }: TestRows,
  signal?: AbortSignal,
): Promise<TestResult> {
  const collector = new PredictionCollector(ensemble, 'predict', { signal });
  await collector.addBatch(frame, y);
  return createTestResult(collector.getPredictions(), ensemble, groupIds);
}
