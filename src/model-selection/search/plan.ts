/** Sizes the search from the data. Costs are operation counts, not timings, so a result depends only on the seed. */

import { countParameters } from '../../nn/operations.ts';
import { GLOBAL_STANDARDIZATION, IMAGE_WHITENING } from '../../preprocessing/image-steps.ts';
import { methods as allMethods, describeSteps, type Method } from '../../preprocessing/index.ts';
import { cloneAsJson } from '../experiment/config.ts';
import { countGroups } from '../row-groups.ts';
import type { DataSummary, Plan, Preprocessing } from './comparison.ts';
import type { TestSet, TrainTestSplit } from './search-data.ts';

/** The options passed to every `fit` in a search. */
export const SEARCH_FIT_OPTIONS = { missing: 'median', flagMissing: true, maxCategories: 64 } as const;

/** Simplest first. 'standardize' precedes the other scalers, which are sensitive to outliers or less common. */
const METHODS_BY_COMPLEXITY: Method[] = [
  'none',
  'center',
  'standardize',
  'max-abs',
  'min-max',
  'robust',
  'yeo-johnson',
  'quantile',
];
/** Used up to both limits: on few rows a second layer overfits sooner, and on many columns a wide layer is too slow. */
const SHALLOW_NETWORK = { hidden: [128], maxRows: 1000, maxColumns: 200 };
const DEEP_HIDDEN_WIDTHS = [64, 32];
const DEFAULT_LEARNING_RATES = { small: [0.002, 0.005, 0.015], large: [0.007] };
const MAX_FOLD_COUNT = 5;
const MAX_ROWS_FOR_CROSS_VALIDATION = 10_000;
/** Up to this row count, fold assignment dominates the variance and repeating cross-validation is cheap. */
const MAX_ROWS_FOR_REPEATS = 1000;
/** Binning multiplies the input width, and whitening costs O(min(rows, columns)³). */
const MAX_COLUMN_COUNTS = { bins: 200, whitening: 2048 };
const STEP_LIMITS = { min: 200, max: 4000 };
const MAX_EPOCHS = 60;

/** One core executes about 1e10 floating-point operations per second. */
const RUN_FLOP_BUDGET = 1e10;
const MAX_EPOCH_FLOPS_FOR_RATE_SWEEP = 3e7;

/** Counts one forward and two backward products, the Adam update, and a fixed call overhead. */
export function estimateStepFlops(parameterCount: number, batchSize: number): number {
  return (6 * batchSize + 50) * parameterCount + 1e5;
}

/** A pipeline ranks just after its most complex step. */
function getComplexity(step: Preprocessing): number {
  if (Array.isArray(step)) return Math.max(...step.map(getComplexity)) + 0.25;
  const { method, ...options } = typeof step === 'string' ? { method: step } : step;
  return [...METHODS_BY_COMPLEXITY, ...allMethods].indexOf(method) + (Object.keys(options).length > 0 ? 0.5 : 0);
}

function sortByComplexity(steps: readonly Preprocessing[]): Preprocessing[] {
  const stepsByName = new Map(steps.map((step) => [describeSteps(step), cloneAsJson(step)]));
  return [...stepsByName.values()].sort((a, b) => getComplexity(a) - getComplexity(b));
}

function getDefaultMethods(rowCount: number, columnCount: number, hasImages = false): Preprocessing[] {
  const methods: Preprocessing[] = ['none', 'standardize', 'min-max', 'quantile'];
  if (hasImages) methods.push(GLOBAL_STANDARDIZATION);
  if (columnCount <= MAX_COLUMN_COUNTS.bins) methods.push('bins');
  if (Math.min(rowCount, columnCount) <= MAX_COLUMN_COUNTS.whitening)
    methods.push('zca', 'zca-cor', ...(hasImages ? [IMAGE_WHITENING] : []));
  return methods;
}

/** Overrides for the defaults that `createPlan` derives from the data. */
export interface PlanOptions {
  methods?: readonly Preprocessing[];
  /** Whether the rows are images, which adds their methods to the defaults. */
  hasImages?: boolean;
  learningRates?: readonly number[];
  steps?: number;
}

export function createPlan(
  { samples, trainIndices }: TrainTestSplit,
  test: TestSet,
  data: DataSummary,
  options: PlanOptions,
  seed: number,
): Plan {
  const rowCount = trainIndices.length;
  const numericColumnCount = data.features.length + data.dates.length;
  const inputWidth = data.categorical.reduce(
    (total, { values }) => total + Math.min(values.length, SEARCH_FIT_OPTIONS.maxCategories),
    numericColumnCount,
  );
  const batchSize = 32 * 2 ** [4000, 8000, 32_000].filter((size) => rowCount > size).length;
  const hidden =
    rowCount <= SHALLOW_NETWORK.maxRows && inputWidth <= SHALLOW_NETWORK.maxColumns
      ? SHALLOW_NETWORK.hidden
      : DEEP_HIDDEN_WIDTHS;
  const stepFlops = estimateStepFlops(countParameters([inputWidth, ...hidden, samples.classes.length || 1]), batchSize);
  const defaultRates =
    (stepFlops * rowCount) / batchSize <= MAX_EPOCH_FLOPS_FOR_RATE_SWEEP
      ? DEFAULT_LEARNING_RATES.small
      : DEFAULT_LEARNING_RATES.large;
  const maxStepCount = Math.min(STEP_LIMITS.max, RUN_FLOP_BUDGET / stepFlops, (MAX_EPOCHS * rowCount) / batchSize);

  // Methods transform only numeric columns, so they are all equivalent on categorical data.
  const methods =
    numericColumnCount === 0
      ? ['none' as const]
      : sortByComplexity(options.methods ?? getDefaultMethods(rowCount, numericColumnCount, options.hasImages));
  const learningRates = [...new Set(options.learningRates ?? defaultRates)].sort((a, b) => a - b);
  const independentRows = countGroups(samples.groupIds, trainIndices);
  const isLarge = samples.rowIndices.length > MAX_ROWS_FOR_CROSS_VALIDATION;
  const foldCount = isLarge ? 1 : Math.min(MAX_FOLD_COUNT, independentRows);
  const repeatCount = rowCount <= MAX_ROWS_FOR_REPEATS && !samples.time ? 2 : 1;
  return {
    metric: data.label.task === 'regression' ? 'r2' : 'balanced-accuracy',
    methods,
    learningRates,
    hidden: [...hidden],
    batchSize,
    steps: options.steps ?? Math.max(STEP_LIMITS.min, 100 * Math.round(maxStepCount / 100)),
    validation: samples.time ? 'later' : isLarge ? 'split' : 'folds',
    folds: foldCount,
    repeats: repeatCount,
    runs: methods.length * learningRates.length * foldCount * repeatCount,
    trainingRows: rowCount,
    independentRows,
    testRows: test.rowIndices.length,
    testSource: test.source,
    seed,
  };
}
