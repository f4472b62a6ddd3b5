/** The report that a `Predictor` saves. Every key is part of the saved format, and every value round-trips through JSON. */
import type { Preprocessing, Verdict } from '../../model-selection/search/comparison.ts';
import type { TestResult } from '../evaluate/evaluation.ts';
import type { Importance } from './importance.ts';

export interface TrainingReport extends Verdict {
  /** The methods whose networks the model averages, best first. */
  chosen: { step: Preprocessing; name: string; learningRate: number; networks: number }[];
  test: TestResult;
  /** Each input column's permutation importance on the test rows, largest first. Empty if disabled or too costly. */
  importances: Importance[];
  /** True if a method is `recommended`, and the test ROC AUC exceeds 0.5 or the test R² exceeds 0. */
  beatsGuessing: boolean;
  /** The number of rows in the final fit: all usable rows, except those of an external `test` set. */
  learnedRows: number;
}
