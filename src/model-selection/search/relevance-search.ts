/** Extends a completed search with a candidate that scales its inputs by learned relevance. Only `train` uses it. */
import { type CandidateSearch, hasDiverged, type SearchCandidate } from './candidate-search.ts';

/** A network learns to ignore irrelevant inputs by itself if they are few, or if it has many rows for each. */
const MIN_COLUMN_COUNT = 16;
const MAX_ROWS_PER_COLUMN = 500;
/** Relevance belongs to single columns, so the method must give them equal scales without mixing them. */
const BASE_METHODS = new Set<unknown>(['standardize', 'quantile', 'robust', 'yeo-johnson']);
/** The candidate must have at most this fraction of the lowest loss, on the initial folds and then on all. */
const MAX_LOSS_RATIO = 0.97;

/** Adds the candidate to `search.candidates` only if it has the lowest validation loss. */
export async function tryRelevanceScaling(search: CandidateSearch): Promise<void> {
  const { candidates, initialFoldCount, context } = search;
  const columnCount = context.dataset.x.schema.length;
  if (columnCount < MIN_COLUMN_COUNT || context.plan.trainingRows > MAX_ROWS_PER_COLUMN * columnCount) return;
  const sortByLoss = (foldCount: number): SearchCandidate[] =>
    candidates
      .filter(({ runs }) => runs.length >= foldCount)
      .sort((a, b) => search.computeEnsembleLoss([a], foldCount) - search.computeEnsembleLoss([b], foldCount));
  const initialRanking = sortByLoss(initialFoldCount);
  const base = initialRanking.find(({ step }) => BASE_METHODS.has(step)) ?? initialRanking[0];
  if (!base) return;

  const candidate: SearchCandidate = { ...base, scalesByRelevance: true, runs: [], learningRateCandidates: [] };
  candidate.learningRateCandidates.push(candidate);
  for (const foldCount of new Set([initialFoldCount, Math.max(...candidates.map(({ runs }) => runs.length))])) {
    await search.trainCandidates([[candidate]], foldCount);
    if (hasDiverged(candidate)) return;
    const minLoss = search.computeEnsembleLoss([sortByLoss(foldCount)[0]], foldCount);
    if (!(search.computeEnsembleLoss([candidate]) < MAX_LOSS_RATIO * minLoss)) return;
  }
  candidates.push(candidate);
}
