/** Cross-fitted target encoding: no training row is encoded with its own label, or with that of its group. */
import { type CategoricalColumn, type DataFrame, MISSING_CODE } from '../../data/data-frame.ts';
import { selectFrameColumns } from '../../data/frame-columns.ts';
import type { Matrix } from '../../linalg/matrix.ts';
import type { OutputOrigin } from '../../preprocessing/index.ts';
import type { OneHotEncoder } from '../../preprocessing/pipeline/stages/encoding.ts';
import { findIndices, square } from '../../preprocessing/vectors.ts';
import { countOccurrences, createInt32Range, getIndexBound } from '../../utils/index-arrays.ts';
import { factorizeIndices } from '../row-groups.ts';
import type { Dataset } from './types.ts';

/** These bound the size of a saved model. Less frequent categories are encoded like unseen ones. */
export const TARGET_ENCODING_LIMITS = { categoryCount: 20_000, classCount: 20 };
/** A category this frequent also keeps its one-hot column, from which a network can learn interactions. */
const MIN_ONE_HOT = { count: 30, fraction: 1 / 100 };
/** A time block is encoded from the earlier blocks only, so smaller blocks waste fewer rows. */
const FOLD_COUNTS = { random: 5, time: 10 };

/**
 * Computes each category's mean of `y` minus the overall mean, with the empirical Bayes shrinkage of scikit-learn's
 * `TargetEncoder`. `codes[i]` is the category of `y[i]`; a negative code contributes to the overall moments only.
 */
export function computeShrunkEffects(
  codes: Int32Array,
  y: Float64Array,
  categoryCount: number,
): { effects: Float64Array; std: number } {
  const overallMean = y.reduce((total, value) => total + value, 0) / y.length;
  const [counts, sums, squaredSums] = [0, 1, 2].map(() => new Float64Array(categoryCount));
  let variance = 0;
  for (let i = 0; i < y.length; i++) {
    const deviation = y[i] - overallMean;
    variance += square(deviation) / y.length;
    if (codes[i] < 0) continue;
    counts[codes[i]]++;
    sums[codes[i]] += deviation;
    squaredSums[codes[i]] += square(deviation);
  }
  const effects = counts.map((count, code) => {
    const effect = sums[code] / count;
    const withinVariance = Math.max(0, squaredSums[code] / count - square(effect));
    return (effect * variance * count) / (variance * count + withinVariance) || 0;
  });
  return { effects, std: Math.sqrt(variance) };
}

/** Returns the fold of each of `trainIndices`. With `times`, a group's fold is the time block of its latest row. */
function assignFolds({ groupIds, times }: Dataset, trainIndices: Int32Array): Int32Array {
  const groups = factorizeIndices(trainIndices.map((row) => groupIds?.[row] ?? row));
  if (!times) return groups.map((group) => group % FOLD_COUNTS.random);
  const latestTimes = new Float64Array(getIndexBound(groups)).fill(-Infinity);
  for (const [i, row] of trainIndices.entries()) latestTimes[groups[i]] = Math.max(latestTimes[groups[i]], times[row]);
  const sortedTimes = Float64Array.from(groups, (group) => latestTimes[group]).sort();
  const blockStarts = Array.from(
    createInt32Range(0, FOLD_COUNTS.time),
    (block) => sortedTimes[Math.floor((block * groups.length) / FOLD_COUNTS.time)],
  );
  return groups.map((group) => blockStarts.findLastIndex((start) => start <= latestTimes[group]));
}

interface EncodedColumn {
  codes: Int32Array;
  /** The table row of code c at index c − MISSING_CODE, or −1 if it has none. */
  tableRows: Int32Array;
  /** The table that encodes the rows of each fold. */
  foldTables: Float64Array[];
}

export class TargetEncoder {
  /** By column name: the encoders that are fitted on all training rows, for inference. */
  readonly categoryEncoders = new Map<string, OneHotEncoder>();
  private readonly columns: EncodedColumn[];
  /** One column for regression and for two classes, and otherwise one per class. */
  private readonly width: number;
  private readonly dataset: Dataset;
  private readonly trainIndices: Int32Array;
  private readonly foldByRow: Uint8Array;
  /** For each fold, the training rows from which it is encoded. */
  private readonly sourceIndices: Int32Array[];

  /** `trainIndices` must be in random order, and `columnNames` in the order of the columns. */
  constructor(dataset: Dataset<DataFrame>, trainIndices: Int32Array, columnNames: readonly string[]) {
    const { x, classCount = 0, times } = dataset;
    this.dataset = dataset;
    this.trainIndices = trainIndices;
    this.width = classCount > 2 ? classCount : 1;
    const folds = assignFolds(dataset, trainIndices);
    this.foldByRow = new Uint8Array(x.rowCount);
    for (const [i, row] of trainIndices.entries()) this.foldByRow[row] = folds[i];
    this.sourceIndices = Array.from(createInt32Range(0, getIndexBound(folds)), (fold) =>
      trainIndices.filter((_, i) => (times ? folds[i] < fold : folds[i] !== fold)),
    );
    this.columns = selectFrameColumns(x, columnNames).categoricals.map((column, j) =>
      this.fitColumn(columnNames[j], column),
    );
  }

  /** Overwrites the target columns of `features`, which holds the transformed training rows `rowIndices`. */
  writeOutOfFoldEncodings(features: Matrix, rowIndices: Int32Array, origins: readonly OutputOrigin[]): void {
    const { width, foldByRow } = this;
    const outputIndices = findIndices(origins.length, (j) => origins[j].role === 'target');
    for (const [j, { codes, tableRows, foldTables }] of this.columns.entries()) {
      for (let i = 0; i < rowIndices.length; i++) {
        const tableRow = tableRows[codes[rowIndices[i]] - MISSING_CODE];
        const table = foldTables[foldByRow[rowIndices[i]]];
        for (let k = 0; k < width; k++)
          features.data[i * features.cols + outputIndices[j * width + k]] =
            tableRow < 0 ? 0 : table[tableRow * width + k];
      }
    }
  }

  private fitColumn(name: string, { codes, categories }: CategoricalColumn): EncodedColumn {
    const { trainIndices, width, dataset } = this;
    const counts = countOccurrences(
      trainIndices.map((row) => codes[row] - MISSING_CODE),
      categories.length + 1,
    );
    const getCount = (code: number): number => counts[code - MISSING_CODE];
    const presentCodes = findIndices(categories.length, (code) => getCount(code) > 0).sort(
      (a, b) => getCount(b) - getCount(a) || (categories[a] < categories[b] ? -1 : 1),
    );
    const encodedCodes = presentCodes.slice(0, TARGET_ENCODING_LIMITS.categoryCount);
    const tableRows = new Int32Array(categories.length + 1).fill(-1);
    for (const [tableRow, code] of [...encodedCodes, MISSING_CODE].entries()) tableRows[code - MISSING_CODE] = tableRow;

    /** The effects are in standard deviations of the target, so that they have the scale of other network inputs. */
    const fitTable = (rowIndices: Int32Array): Float64Array => {
      const rowCodes = rowIndices.map((row) => tableRows[codes[row] - MISSING_CODE]);
      const labels = new Float64Array(rowIndices).map((row) => dataset.y.data[row]);
      const table = new Float64Array((encodedCodes.length + 1) * width);
      for (let k = 0; k < width; k++) {
        const targets = width > 1 ? labels.map((label) => Number(label === k)) : labels;
        const { effects, std } = computeShrunkEffects(rowCodes, targets, encodedCodes.length + 1);
        for (const [tableRow, effect] of effects.entries()) table[tableRow * width + k] = effect / std || 0;
      }
      return table;
    };
    const minOneHotCount = Math.max(MIN_ONE_HOT.count, MIN_ONE_HOT.fraction * trainIndices.length);
    this.categoryEncoders.set(name, {
      kind: 'category',
      values: encodedCodes.flatMap((code) => (getCount(code) >= minOneHotCount ? categories[code] : [])).sort(),
      matchesVariants: true,
      hasRareColumn: encodedCodes.length < presentCodes.length,
      hasMissingIndicator: getCount(MISSING_CODE) > 0,
      targetEncoding: { values: encodedCodes.map((code) => categories[code]), width, table: fitTable(trainIndices) },
    });
    return { codes, tableRows, foldTables: this.sourceIndices.map(fitTable) };
  }
}
