/** Runs the search of `compare` and fits a `Predictor` from its result. */

import { selectFrameRows } from '../../data/data-frame.ts';
import { type Ensemble, Predictor } from '../../ensemble/index.ts';
import { selectEnsembleMembers } from '../../ensemble/member-selection.ts';
import type { Verdict } from '../../model-selection/search/comparison.ts';
import type { RankedCandidate } from '../../model-selection/search/ranking.ts';
import { collectTestFindings, estimateNetworkFlops, trainEnsemble } from '../../model-selection/search/refit.ts';
import type { SearchResult } from '../../model-selection/search/search-result.ts';
import { createInt32Range } from '../../utils/index-arrays.ts';
import { booleanValidator, validateOptions } from '../../utils/validation.ts';
import type { Data } from '../columns/input-conversion.ts';
import { createError } from '../errors.ts';
import type { TestResult } from '../evaluate/evaluation.ts';
import { getSkillScore } from '../evaluate/skill-score.ts';
import { scoreTestRows, selectTestRows, type TestRows } from '../evaluate/test-set.ts';
import { type CompareOptions, compareOptionSchema } from '../search/options.ts';
import { createStageReporter, runSearch } from '../search/run-search.ts';
import { computeImportances } from './importance.ts';
import type { TrainingReport } from './training-report.ts';

export interface TrainingOptions extends CompareOptions {
  /** Weights all classes equally: `predict` divides each probability by the class's training frequency. */
  balanced?: boolean;
  /** Whether to compute `report.importances`. The default is true. */
  importances?: boolean;
}

const MAX_NETWORK_COUNT = 16;
/** The cost of the importances, relative to that of the search and one ensemble. */
const IMPORTANCE_BUDGET_FRACTION = 0.1;

/** The overall progress at the end of the search, and after training the ensemble that is evaluated. */
const [SEARCH_END_FRACTION, EVALUATION_END_FRACTION] = [0.5, 0.72];

function selectMembers({ search, ranking, trainIndices }: SearchResult): RankedCandidate[] {
  const candidates = ranking.map(({ summary, candidate }) => ({
    summary,
    candidate,
    foldCount: summary.runs,
    isPruned: summary.dropped,
  }));
  return selectEnsembleMembers(candidates, trainIndices.length, (members, foldCount) =>
    search.computeEnsembleLoss(
      members.map(({ candidate }) => candidate),
      foldCount,
    ),
  );
}

/** Returns the test rows whose label is not reported as mistyped, or `testRows` itself if that is all of them. */
function excludeMistypedRows(testRows: TestRows, { findings }: Verdict): TestRows {
  const { frame, y, groupIds } = testRows;
  const outliers = findings.flatMap((finding) => (finding.code === 'label-outliers' ? finding.outliers : []));
  const mistypedValues = new Set(outliers.flatMap(({ value, isTestRow }) => (isTestRow ? value : [])));
  if (mistypedValues.size === 0) return testRows;
  const rowIndices = createInt32Range(0, y.length).filter((row) => !mistypedValues.has(y[row]));
  return {
    frame: selectFrameRows(frame, rowIndices),
    y: Float64Array.from(rowIndices, (row) => y[row]),
    groupIds: rowIndices.map((row) => groupIds[row]),
  };
}

/** One mistyped test label determines R² by itself, so the mean absolute error decides in that case. */
function isAboveBaseline(test: TestResult, hasMistypedLabel: boolean): boolean {
  if (hasMistypedLabel && test.residuals) return test.residuals.meanError < test.residuals.guessError;
  const { score, baseline } = getSkillScore(test);
  return score.mean > baseline;
}

/** Selects preprocessing methods on validation rows, scores the ensemble on test rows, then refits it on all rows. */
export async function train(data: Data, options: TrainingOptions = {}): Promise<Predictor<TrainingReport>> {
  validateOptions('train', options, {
    ...compareOptionSchema,
    balanced: booleanValidator,
    importances: booleanValidator,
  });
  const { balanced = false } = options;
  const searchResult = await runSearch('train', data, {
    ...options,
    onProgress: createStageReporter(options, 0, SEARCH_END_FRACTION),
  });
  const { validationResult, samples, trainIndices, ranking, search } = searchResult;
  const members = selectMembers(searchResult);
  const candidates = members.map(({ candidate }) => candidate);
  const fitEnsemble = async (rowIndices: Int32Array, startFraction: number, endFraction: number): Promise<Ensemble> => {
    const ensembleOptions = {
      members: candidates,
      trainIndices: rowIndices,
      maxNetworkCount: MAX_NETWORK_COUNT,
      balanced,
    };
    const ensemble =
      members.length > 0 &&
      (await trainEnsemble(searchResult, {
        ...ensembleOptions,
        onProgress: createStageReporter(options, startFraction, endFraction),
      }));
    if (!ensemble) throw createError('everyNetworkDiverged', {});
    return ensemble;
  };

  const evaluatedEnsemble = await fitEnsemble(trainIndices, SEARCH_END_FRACTION, EVALUATION_END_FRACTION);
  const testRows = selectTestRows(searchResult);
  const test = await scoreTestRows(evaluatedEnsemble, testRows, options.signal);
  // Validation scores use the decision rule of `balanced`, so they are comparable only with that rule's test score.
  if (balanced || test.metric === 'r2')
    validationResult.findings.push(...collectTestFindings(test.score, ranking[0].summary.score));
  const networksPerMember = evaluatedEnsemble.members[0].networks.length;
  const networkFlops = estimateNetworkFlops(searchResult, candidates);
  const cleanTestRows = excludeMistypedRows(testRows, validationResult);
  const importanceOptions = {
    flopBudget: IMPORTANCE_BUDGET_FRACTION * (search.spentFlops + networksPerMember * members.length * networkFlops),
    seed: validationResult.plan.seed,
    signal: options.signal,
  };
  const importances =
    options.importances === false ? [] : await computeImportances(evaluatedEnsemble, cleanTestRows, importanceOptions);
  const finalEnsemble =
    trainIndices.length < samples.rowIndices.length
      ? await fitEnsemble(samples.rowIndices, EVALUATION_END_FRACTION, 1)
      : evaluatedEnsemble;
  options.onProgress?.(1);
  return Predictor.fromEnsemble(finalEnsemble, {
    ...validationResult,
    chosen: members.map(({ summary: { step, name, learningRate } }) => ({
      step,
      name,
      learningRate,
      networks: networksPerMember,
    })),
    test,
    importances,
    beatsGuessing: validationResult.recommended !== null && isAboveBaseline(test, cleanTestRows !== testRows),
    learnedRows: samples.rowIndices.length,
  });
}
