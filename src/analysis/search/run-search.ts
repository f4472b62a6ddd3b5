/** The pipeline shared by `compare` and `train`: input conversion, splitting, search and ranking. */

import { gatherMatrix } from '../../data/data-frame.ts';
import { getImageShape } from '../../io/image-shape.ts';
import { CandidateSearch } from '../../model-selection/search/candidate-search.ts';
import type { Verdict } from '../../model-selection/search/comparison.ts';
import { createPlan } from '../../model-selection/search/plan.ts';
import { rankCandidates, toScore } from '../../model-selection/search/ranking.ts';
import {
  collectSearchFindings,
  computeBaseline,
  selectRecommendation,
} from '../../model-selection/search/recommendation.ts';
import { tryRelevanceScaling } from '../../model-selection/search/relevance-search.ts';
import type { SearchResult } from '../../model-selection/search/search-result.ts';
import { createValidationFolds } from '../../model-selection/search/validation-folds.ts';
import { checkSteps, fit } from '../../preprocessing/index.ts';
import { isReproducible } from '../../runtime/settings.ts';
import { convertInput, type Data, isTable } from '../columns/input-conversion.ts';
import { loadSourceData, type SourceData } from '../columns/source-data.ts';
import { createError } from '../errors.ts';
import { planCategories } from './category-plan.ts';
import { collectDataFindings, createRecipe, summarizeData } from './data-summary.ts';
import { readExternalTestSet } from './external-test-set.ts';
import { excludeLabelOutliers } from './label-outliers.ts';
import type { CompareOptions } from './options.ts';
import { createHeldOutTestSet, splitDataset } from './train-test-split.ts';

/** `options.onProgress` receives the progress of the search only. Only 'train' uses transforms that depend on the labels. */
export async function runSearch(
  caller: 'compare' | 'train',
  input: Data,
  options: CompareOptions,
): Promise<SearchResult> {
  for (const steps of options.methods ?? []) checkSteps(steps, caller);
  const { signal, label, ignore, group, time, seed = 1 } = options;
  const reproducible = isReproducible(options.reproducible);
  signal?.throwIfAborted();
  const source = convertInput(input, { caller, name: 'The data', label, ignore, group, time });
  const testData =
    options.test &&
    convertInput(options.test, {
      caller,
      name: 'The test data',
      label: isTable(source) ? source.label : label,
      referenceData: source,
    });
  if ((isTable(source) ? source.label : source.labels) === undefined) throw createError('labelsNeeded', {});
  const dataset = (isTable(source) ? await loadSourceData(source, options, signal) : source) as Required<SourceData>;

  const fullSplit = await splitDataset(dataset, options, seed);
  const test = testData
    ? await readExternalTestSet(testData, dataset, fullSplit, signal)
    : createHeldOutTestSet(fullSplit);
  const split = options.keepOutliers ? fullSplit : excludeLabelOutliers(fullSplit, dataset.lines);
  const { samples, trainIndices } = split;
  const dataSummary = summarizeData(dataset, split);
  const hasImages = isTable(source) && getImageShape(source) !== undefined;
  const plan = createPlan(split, test, dataSummary, { ...options, hasImages }, seed);
  const folds = createValidationFolds(split, plan);
  plan.folds = folds.length / plan.repeats;
  const usesLabels = caller === 'train';
  const { targetEncodedColumns, findings: categoryFindings } = planCategories(split, usesLabels);
  const searchSummary = {
    data: dataSummary,
    recipe: createRecipe(samples),
    plan,
    findings: [...collectDataFindings(split, test), ...categoryFindings],
  };
  options.onPlan?.(structuredClone(searchSummary));

  const labels = { rows: samples.y.length, cols: 1, data: samples.y };
  // `missing: 'mean'` lets the scaler transform unlabelled rows, whose values are never read.
  const targetScaler =
    plan.metric === 'r2'
      ? fit(gatherMatrix(labels, trainIndices), 'standardize', { missing: 'mean', reproducible })
      : undefined;
  const trainingData = {
    x: samples.frame,
    y: targetScaler?.transform(labels) ?? labels,
    metric: plan.metric,
    classCount: samples.classes.length,
    ...(targetEncodedColumns.length > 0 && { groupIds: samples.groupIds, times: samples.time?.values }),
  };
  const context = { dataset: trainingData, targetEncodedColumns, plan, reproducible, signal };
  const search = await new CandidateSearch(folds, context).runRounds((fraction) => options.onProgress?.(fraction));
  if (usesLabels) await tryRelevanceScaling(search);

  const ranking = rankCandidates(search);
  const baseline = computeBaseline(search, ranking, samples.classes);
  const recommendation = selectRecommendation(search, ranking, baseline);
  const rawInputCandidate = ranking.find(({ summary }) => summary.step === 'none');
  const validationResult: Verdict = {
    ...searchSummary,
    findings: [...searchSummary.findings, ...collectSearchFindings(plan, ranking, recommendation)],
    baseline,
    ranking: ranking.map(({ summary }) => summary),
    recommended: recommendation?.summary.step ?? null,
    versusRaw:
      recommendation && rawInputCandidate && recommendation !== rawInputCandidate
        ? toScore(search.computePairedDifference(recommendation.candidate, rawInputCandidate.candidate))
        : null,
  };
  return {
    ...split,
    dataset,
    test,
    context,
    targetScaler,
    maxSteps: options.steps,
    search,
    ranking,
    recommendation,
    validationResult,
  };
}

/** Maps the progress of one stage to the range [`startFraction`, `endFraction`] of `onProgress`. */
export function createStageReporter(
  { onProgress }: CompareOptions,
  startFraction: number,
  endFraction: number,
): (fraction: number) => void {
  return (fraction) => onProgress?.(startFraction + fraction * (endFraction - startFraction));
}
