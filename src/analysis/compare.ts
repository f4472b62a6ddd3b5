/** Selects a preprocessing method on validation rows, then scores it once on test rows. */

import type { Comparison } from '../model-selection/search/comparison.ts';
import { collectTestFindings, trainEnsemble } from '../model-selection/search/refit.ts';
import { validateOptions } from '../utils/validation.ts';
import type { Data } from './columns/input-conversion.ts';
import { scoreTestRows, selectTestRows } from './evaluate/test-set.ts';
import { type CompareOptions, compareOptionSchema } from './search/options.ts';
import { createStageReporter, runSearch } from './search/run-search.ts';

const SEARCH_PROGRESS_FRACTION = 0.9;
const MAX_NETWORK_COUNT = 4;

/** Ranks preprocessing methods by validation score and recommends at most one. */
export async function compare(data: Data, options: CompareOptions = {}): Promise<Comparison> {
  validateOptions('compare', options, compareOptionSchema);
  const searchResult = await runSearch('compare', data, {
    ...options,
    onProgress: createStageReporter(options, 0, SEARCH_PROGRESS_FRACTION),
  });
  const { validationResult, recommendation, trainIndices } = searchResult;
  let test: Comparison['test'] = null;
  if (recommendation) {
    const { name, learningRate, score: validationScore } = recommendation.summary;
    const ensemble = await trainEnsemble(searchResult, {
      members: [recommendation.candidate],
      trainIndices,
      maxNetworkCount: MAX_NETWORK_COUNT,
      balanced: true,
      onProgress: createStageReporter(options, SEARCH_PROGRESS_FRACTION, 1),
    });
    if (ensemble) {
      const { score } = await scoreTestRows(ensemble, selectTestRows(searchResult), options.signal);
      test = { name, learningRate, score };
      validationResult.findings.push(...collectTestFindings(score, validationScore));
    } else validationResult.findings.push({ code: 'diverged', methods: [name] });
  }
  options.onProgress?.(1);
  return { ...validationResult, test };
}
