/** Detects a group key from its values alone: rows that share one are near-duplicates with similar labels. */
import { type FrameColumn, listColumns } from '../../data/frame-columns.ts';
import type { SampleSet } from '../../model-selection/search/search-data.ts';
import { MAX_LOW_CARDINALITY } from './label-encoder.ts';
import { computeDistanceRatio, measureSerialDependence } from './serial-dependence.ts';

/** The scan of a column stops at either limit. Its rows are in random order, so it finds a random sample of pairs. */
const SCAN_LIMITS = { pairCount: 500, rowCount: 200_000 };
/** A key repeats in at least this many rows, and this fraction of them. */
const MIN_REPEATS = { count: 12, fraction: 0.1 };
/**
 * Limits on `computeDistanceRatio` for rows that share a key. Text has no order that could show it to be a
 * measurement, and the rows of an ordinary category are somewhat alike, so its limit is lower.
 */
const MAX_DISTANCE_RATIOS = { label: 0.5, integerKey: 0.15, textKey: 0.02 };
/** Features are compared on this many rows. */
const POPULATION_ROW_COUNT = 1000;

interface KeyScan {
  firstRowByValue: Map<number, number>;
  /** Pairs of rows that share a value and are not yet in one group. */
  pairs: [firstRows: Int32Array, laterRows: Int32Array];
}

/** Returns undefined if `column` has a fractional value, few distinct values, or few repeats. */
function scanKeyColumn({ getValue }: FrameColumn, rowIndices: Int32Array, groupIds: Int32Array): KeyScan | undefined {
  const firstRowByValue = new Map<number, number>();
  const [firstRows, laterRows]: number[][] = [[], []];
  let scannedCount = 0;
  for (const row of rowIndices.subarray(0, SCAN_LIMITS.rowCount)) {
    if (laterRows.length === SCAN_LIMITS.pairCount) break;
    scannedCount++;
    const value = getValue(row);
    if (Number.isNaN(value)) continue;
    if (!Number.isInteger(value)) return undefined;
    const firstRow = firstRowByValue.get(value);
    if (firstRow === undefined) firstRowByValue.set(value, row);
    else if (groupIds[firstRow] !== groupIds[row]) {
      firstRows.push(firstRow);
      laterRows.push(row);
    }
  }
  // A sample of a fraction f of the rows contains f² of their pairs.
  const minPairCount = (MIN_REPEATS.fraction * scannedCount * scannedCount) / rowIndices.length;
  if (firstRowByValue.size <= MAX_LOW_CARDINALITY || laterRows.length < Math.max(MIN_REPEATS.count, minPairCount))
    return undefined;
  return { firstRowByValue, pairs: [new Int32Array(firstRows), new Int32Array(laterRows)] };
}

/**
 * Returns the name of an integer or text feature that identifies dependent rows which `groupIds` does not join. An
 * integer column whose adjacent values predict the label is a measurement. `trainIndices` must be in random order.
 */
export function findGroupKey(
  { frame, y, classes, groupIds }: SampleSet,
  trainIndices: Int32Array,
  forcedFeatures: ReadonlySet<string>,
): string | undefined {
  const columns = listColumns(frame);
  const isClassification = classes.length > 0;
  const populationIndices = trainIndices.subarray(0, POPULATION_ROW_COUNT);
  const copyLabels = (rowIndices: ArrayLike<number>): Float64Array => Float64Array.from(rowIndices, (row) => y[row]);

  /** Returns the number of distinct keys, or undefined if `key` is no group key. */
  const countKeys = (key: FrameColumn): number | undefined => {
    const isEligible = key.form.kind !== 'date' && !forcedFeatures.has(key.form.name);
    const scan = isEligible && scanKeyColumn(key, trainIndices, groupIds);
    if (!scan) return undefined;
    const [firstRows, laterRows] = scan.pairs;
    const computeRatio = (copyValues: (rowIndices: Int32Array) => Float64Array, isCategorical: boolean): number =>
      computeDistanceRatio(copyValues(firstRows), copyValues(laterRows), copyValues(populationIndices), isCategorical);
    if (!(computeRatio(copyLabels, isClassification) <= MAX_DISTANCE_RATIOS.label)) return undefined;
    const orderedRows = [...scan.firstRowByValue].sort(([a], [b]) => a - b).map(([, row]) => row);
    if (!key.categories && measureSerialDependence(copyLabels(orderedRows), isClassification) !== undefined)
      return undefined;
    const ratios = columns
      .filter((column) => column !== key)
      .map(({ copyValues, categories }) => computeRatio(copyValues, categories !== undefined))
      .filter((ratio) => !Number.isNaN(ratio));
    const maxRatio = key.categories ? MAX_DISTANCE_RATIOS.textKey : MAX_DISTANCE_RATIOS.integerKey;
    const isKey = 2 * ratios.filter((ratio) => ratio <= maxRatio).length > ratios.length;
    return isKey ? orderedRows.length : undefined;
  };
  // An attribute of the subjects can qualify too, but has no more distinct values than their key.
  const keyCounts = columns.map((column) => countKeys(column) ?? 0);
  const maxKeyCount = keyCounts.reduce((max, count) => Math.max(max, count), 0);
  return maxKeyCount > 0 ? columns[keyCounts.indexOf(maxKeyCount)].form.name : undefined;
}
