import type { DataFrame } from '../../data/data-frame.ts';
import type { Preprocessor } from '../../preprocessing/index.ts';
import type { CandidateSearch, SearchContext } from './candidate-search.ts';
import type { Verdict } from './comparison.ts';
import type { RankedCandidate } from './ranking.ts';
import type { TestSet, TrainTestSplit } from './search-data.ts';

/** A completed search, with the state that is required to refit and evaluate its candidates. */
export interface SearchResult extends TrainTestSplit {
  /** The source data, including its excluded columns. */
  dataset: { columnNames: string[]; frame: DataFrame };
  test: TestSet;
  context: SearchContext;
  /** Standardizes the regression target. Undefined for classification. */
  targetScaler?: Preprocessor;
  /** The `steps` option, which limits the training steps of every network. */
  maxSteps?: number;
  search: CandidateSearch;
  ranking: RankedCandidate[];
  recommendation?: RankedCandidate;
  validationResult: Verdict;
}
