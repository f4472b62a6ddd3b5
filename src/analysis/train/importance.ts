/** Permutation importance of each input column, within a budget of arithmetic operations. */
import { type ColumnLocation, locateColumns } from '../../data/column-selection.ts';
import { type DataFrame, selectFrameRows } from '../../data/data-frame.ts';
import { isCategorical } from '../../data/typed-rows.ts';
import type { Ensemble } from '../../ensemble/index.ts';
import { CompiledEnsemble } from '../../ensemble/inference.ts';
import { computeRowLogLosses } from '../../metrics/prediction-metrics.ts';
import { getTCriticalValue, mean, sum } from '../../metrics/statistics.ts';
import type { Score } from '../../model-selection/search/comparison.ts';
import { norm, square } from '../../preprocessing/vectors.ts';
import { Random } from '../../runtime/random.ts';
import { createYieldThrottle } from '../../utils/event-loop.ts';
import { concatArrays, createInt32Range } from '../../utils/index-arrays.ts';
import type { TestRows } from '../evaluate/test-set.ts';

/** The increase in log loss or, for regression, the decrease in R², when `column` is permuted among the test rows. */
export interface Importance extends Score {
  column: string;
}

export interface ImportanceOptions {
  flopBudget: number;
  seed: number;
  signal?: AbortSignal;
}

/** Limits on the permuted rows per column. Beyond the upper ones, the size of the test set dominates the error. */
const PERMUTED_ROW_COUNTS = { min: 8, max: 8192, maxPerTestRow: 10 };
/** After a very short training, the budget is raised to this many rows per column, if that takes a fraction of a second. */
const MIN_BUDGET = { rowCount: 48, maxFlops: 3e9 };
/** The fixed cost of a prediction, which copies in every network, as a number of rows. */
const CALL_OVERHEAD_ROW_COUNT = 16;
/** On wide data, this fraction of the budget is spent on a second, more precise estimate of the leading columns. */
const REFINEMENT = { columnCount: 20, budgetFraction: 0.3 };

/** Permuted row i is test row `rowIndices[i]`, with one cell taken from test row `donorIndices[i]`. */
interface Permutation {
  rowIndices: Int32Array;
  donorIndices: Int32Array;
}

/** Each pass over the shuffled test rows rotates them by a different offset, so that no row is its own donor. */
function samplePermutation(testRowCount: number, rowCount: number, random: Random): Permutation {
  const order = random.shuffle(createInt32Range(0, testRowCount));
  const offsets = random.shuffle(createInt32Range(1, testRowCount));
  const indices = createInt32Range(0, Math.min(rowCount, testRowCount * offsets.length));
  return {
    rowIndices: indices.map((i) => order[i % testRowCount]),
    donorIndices: indices.map((i) => order[(i + offsets[Math.floor(i / testRowCount)]) % testRowCount]),
  };
}

/** Exchanges one column between two frames of equal shape. */
function swapColumn(a: DataFrame, b: DataFrame, { form, storageIndex }: ColumnLocation): void {
  const [aValues, bValues] = [a, b].map((frame) =>
    isCategorical(form) ? frame.categoricals[storageIndex].codes : frame.numbers.data,
  );
  const [start, stride] = isCategorical(form) ? [0, 1] : [storageIndex, a.numbers.cols];
  for (let i = start; i < aValues.length; i += stride) [aValues[i], bValues[i]] = [bValues[i], aValues[i]];
}

/** Each difference depends on two test rows, so the variance is robust to clustering by the group of either one. */
function estimateMeanDifference(differences: Float64Array, permutation: Permutation, groupIds: Int32Array): Score {
  const center = mean(differences);
  const groupSums = new Map<number, number>();
  for (const rowIndices of [permutation.rowIndices, permutation.donorIndices]) {
    for (const [i, row] of rowIndices.entries())
      groupSums.set(groupIds[row], (groupSums.get(groupIds[row]) ?? 0) + differences[i] - center);
  }
  const independentSum = sum(differences.map((difference) => square(difference - center)));
  // Each squared deviation occurs in the sums of two groups, so one copy is subtracted.
  const clusteredSum = sum([...groupSums.values()].map(square)) - independentSum;
  const t = getTCriticalValue(Math.max(1, Math.min(groupSums.size, differences.length) - 1));
  const halfWidth = (t * Math.sqrt(Math.max(independentSum, clusteredSum))) / differences.length;
  return { mean: center, interval: [center - halfWidth, center + halfWidth] };
}

/** Returns the function that computes each row's log loss, or its squared error relative to the variance of `y`. */
function createLossFunction(
  compiledEnsemble: CompiledEnsemble,
  y: Float64Array,
): (frame: DataFrame, rowIndices: Int32Array) => Float64Array {
  const { outputWidth } = compiledEnsemble;
  const center = mean(y);
  const std = norm(y.map((target) => Math.abs(target - center))) / Math.sqrt(y.length) || Infinity;
  return (frame, rowIndices) => {
    let startRow = 0;
    const chunks = compiledEnsemble.computeOutputChunks(frame, 'train').map(({ rows, data }) => {
      const targets = Float64Array.from(rowIndices.subarray(startRow, startRow + rows), (row) => y[row]);
      startRow += rows;
      return outputWidth === 1
        ? targets.map((target, i) => square((target - data[i]) / std))
        : computeRowLogLosses(targets.map((k, i) => data[i * outputWidth + k]));
    });
    return concatArrays(chunks.toArray());
  };
}

/** Returns the importances in descending order, or none if the flop budget allows too few permuted rows per column. */
export async function computeImportances(
  ensemble: Ensemble,
  { frame, y, groupIds }: TestRows,
  { flopBudget, seed, signal }: ImportanceOptions,
): Promise<Importance[]> {
  if (y.length < 2) return [];
  const compiledEnsemble = new CompiledEnsemble(ensemble);
  const computeLosses = createLossFunction(compiledEnsemble, y);
  const random = new Random(seed).deriveStream('importance');
  const yieldIfDue = createYieldThrottle(signal);
  const names = frame.schema.map(({ name }) => name);
  const { flopsPerRow } = compiledEnsemble;
  const minRowBudget = Math.min(MIN_BUDGET.rowCount * (names.length + 1), MIN_BUDGET.maxFlops / flopsPerRow);
  const rowBudget = Math.max(minRowBudget, flopBudget / flopsPerRow);
  const maxRowCount = Math.min(PERMUTED_ROW_COUNTS.max, PERMUTED_ROW_COUNTS.maxPerTestRow * y.length);
  /** One more prediction than there are columns gives the loss without permutation. */
  const computeMaxRowCount = (columnCount: number, budgetFraction: number): number =>
    Math.min(maxRowCount, Math.floor((budgetFraction * rowBudget) / (columnCount + 1)) - CALL_OVERHEAD_ROW_COUNT);

  async function estimateImportances(columnNames: readonly string[], rowCount: number): Promise<Importance[]> {
    const permutation = samplePermutation(y.length, rowCount, random);
    const { rowIndices, donorIndices: permutedRowIndices } = permutation;
    const [rows, donors] = [selectFrameRows(frame, rowIndices), selectFrameRows(frame, permutedRowIndices)];
    const originalLosses = computeLosses(rows, rowIndices);
    const importances: Importance[] = [];
    for (const location of locateColumns(frame.schema, columnNames)) {
      swapColumn(rows, donors, location);
      const differences = computeLosses(rows, rowIndices).map((loss, i) => loss - originalLosses[i]);
      swapColumn(rows, donors, location);
      importances.push({ column: location.form.name, ...estimateMeanDifference(differences, permutation, groupIds) });
      await yieldIfDue();
    }
    return importances.sort((a, b) => b.mean - a.mean);
  }

  const refinedRowCount = computeMaxRowCount(REFINEMENT.columnCount, REFINEMENT.budgetFraction);
  const shouldRefine = refinedRowCount > 2 * Math.max(0, computeMaxRowCount(names.length, 1));
  const rowCount = computeMaxRowCount(names.length, shouldRefine ? 1 - REFINEMENT.budgetFraction : 1);
  if (rowCount < PERMUTED_ROW_COUNTS.min) return [];
  const importances = await estimateImportances(names, rowCount);
  if (!shouldRefine) return importances;
  const leadingNames = importances.splice(0, REFINEMENT.columnCount).map(({ column }) => column);
  return [...(await estimateImportances(leadingNames, refinedRowCount)), ...importances].sort(
    (a, b) => b.mean - a.mean,
  );
}
