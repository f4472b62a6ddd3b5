/** Detects rows of extremes, quantiles, counts and other statistics at the end of a table. */

export const MIN_SUMMARY_ODDS = 1e4;
/** The odds multiplier of a row whose label is blank or of the wrong type. */
export const ANOMALOUS_LABEL_PRIOR = 1e4;
/** The number of final rows that are tested. pandas' `describe` writes 8. */
const TAIL_ROW_COUNT = 12;
/** Past this many rows, only those that hold an extreme are retained, so memory does not grow with the row count. */
const MAX_BUFFERED_ROW_COUNT = 2 ** 16;
/** After that, rows are discarded in blocks of this size, which fit in the CPU cache. */
const DISCARD_BLOCK_ROW_COUNT = 2 ** 10;
const MIN_DATA_ROW_COUNT = 4;
/** The minimum odds of the first row of a block, so that a block does not absorb the last data row. */
const MIN_FIRST_ROW_ODDS = 100;
/** Discounts the frequency of a repeated value, because discrete columns are usually correlated. */
const REPEATED_VALUE_DISCOUNT = 4;
const QUANTILE_LEVELS = { q1: 0.25, median: 0.5, q3: 0.75 };
const STATISTICS = ['min', 'max', 'count', 'q1', 'median', 'q3', 'std', 'populationStd', 'mean', 'sum'] as const;
type Statistic = (typeof STATISTICS)[number];

/** Returns the place value of the last displayed digit of `value`: 0.01 for 4.75, and 1 for 70. */
export function getDecimalResolution(value: number): number {
  let resolution = 1;
  while (Math.abs(Math.round(value / resolution) * resolution - value) > 1e-12 * Math.abs(value)) resolution /= 10;
  return resolution;
}

/** The non-missing values of one column in the data rows. */
class ColumnSample {
  private sorted: Float64Array;
  private sum = 0;
  private squaredDeviationSum = 0;
  private readonly discardedCount: number;

  constructor(values: Float64Array, discardedCount: number) {
    this.sorted = values.filter((value) => !Number.isNaN(value)).sort();
    this.discardedCount = discardedCount;
    for (const value of this.sorted) this.sum += value;
    const mean = this.sum / this.sorted.length;
    for (const value of this.sorted) this.squaredDeviationSum += (value - mean) ** 2;
  }

  addValue(value: number): void {
    if (Number.isNaN(value)) return;
    const { sorted } = this;
    const { length } = sorted;
    const index = sorted.findLastIndex((other) => other <= value) + 1;
    this.sorted = new Float64Array(length + 1).fill(value, index, index + 1);
    this.sorted.set(sorted.subarray(0, index));
    this.sorted.set(sorted.subarray(index), index + 1);
    if (length > 0) this.squaredDeviationSum += ((value - this.sum / length) ** 2 * length) / (length + 1);
    this.sum += value;
  }

  /** Returns the odds against a data value equalling `statistic` by chance, or 0 if `value` differs from it. */
  computeOdds(statistic: Statistic, value: number): number {
    const { sorted } = this;
    const [min, max] = [sorted[0], sorted[sorted.length - 1]];
    const resolution = getDecimalResolution(value);
    const isExact = statistic === 'min' || statistic === 'max' || statistic === 'count';
    const tolerance = isExact ? 0 : Math.min(0.501 * resolution, 0.05 * Math.abs(value));
    if (!(Math.abs(value - this.computeStatistic(statistic)) <= tolerance)) return 0;
    // Two-level factors and indicators match by design, and a zero-based counter equals the count of preceding rows.
    if (!sorted.some((other) => other > min && other < max) || value === max + 1) return 1;
    if (value < min || value > max) return statistic === 'count' ? 100 : 10;
    const tieCount = sorted.includes(value) ? sorted.lastIndexOf(value) - sorted.indexOf(value) + 1 : 0;
    // Ratings on a short scale are often all extreme, or all central, in one row.
    if (max - min < 10 * resolution && sorted.every(Number.isInteger)) return tieCount > 1 ? 1 : 2;
    // A repeated extreme is a bound of the scale or a level of a grid.
    if (value === min || value === max) return tieCount > 1 ? 1 : Math.max(sorted.length, (max - min) / resolution);
    if (tieCount > 1) return Math.max(1, sorted.length / tieCount / REPEATED_VALUE_DISCOUNT);
    return Math.max(1, Math.min(value - min, max - value) / resolution / 2);
  }

  /** Returns NaN if `statistic` depends on discarded rows. */
  private computeStatistic(statistic: Statistic): number {
    const { sorted, sum, squaredDeviationSum, discardedCount } = this;
    const { length } = sorted;
    if (statistic === 'min') return sorted[0];
    if (statistic === 'max') return sorted[length - 1];
    if (statistic === 'count') return length + discardedCount;
    if (discardedCount > 0) return Number.NaN;
    if (statistic === 'sum') return sum;
    if (statistic === 'mean') return sum / length;
    if (statistic === 'std') return Math.sqrt(squaredDeviationSum / (length - 1));
    if (statistic === 'populationStd') return Math.sqrt(squaredDeviationSum / length);
    const position = QUANTILE_LEVELS[statistic] * (length - 1);
    const lower = sorted[Math.floor(position)];
    return lower + (position % 1) * (sorted[Math.ceil(position)] - lower);
  }
}

/**
 * Adds to `rowIndices` the first and last rows that hold the minimum and the maximum of every `stride`-th value, and
 * returns the number of non-missing values.
 */
function collectExtremeRows(values: Float64Array, stride: number, rowIndices: Set<number>): number {
  const offsets = new Int32Array(4);
  let min = Infinity;
  let max = -Infinity;
  let count = 0;
  for (let offset = 0; offset < values.length; offset += stride) {
    const value = values[offset];
    if (Number.isNaN(value)) continue;
    count++;
    if (value <= min) {
      if (value < min) offsets[0] = offset;
      offsets[1] = offset;
      min = value;
    }
    if (value >= max) {
      if (value > max) offsets[2] = offset;
      offsets[3] = offset;
      max = value;
    }
  }
  for (const offset of offsets) rowIndices.add(offset / stride);
  return count;
}

export class TrailingStatisticsDetector {
  /** Row-major. Each row has `columnCount` values, then its line number and its prior odds. */
  private buffer = new Float64Array(0);
  private rowCount = 0;
  private rowCapacity = MAX_BUFFERED_ROW_COUNT;
  private readonly columnCount: number;
  private readonly stride: number;
  private readonly discardedCounts: number[];

  constructor(columnCount: number) {
    this.columnCount = columnCount;
    this.stride = columnCount + 2;
    this.discardedCounts = new Array(columnCount).fill(0);
  }

  addRow(values: Float64Array, line: number, priorOdds: number): void {
    const { columnCount, stride } = this;
    if (this.rowCount === this.rowCapacity) this.discardInteriorRows();
    const offset = this.rowCount++ * stride;
    if (offset === this.buffer.length) {
      const previousBuffer = this.buffer;
      this.buffer = new Float64Array(Math.max(16 * stride, 4 * offset));
      this.buffer.set(previousBuffer);
    }
    const { buffer } = this;
    for (let k = 0; k < columnCount; k++) buffer[offset + k] = values[k];
    buffer[offset + columnCount] = line;
    buffer[offset + columnCount + 1] = priorOdds;
  }

  /** Returns the line numbers of the final rows that are statistics of the rows above them. */
  findSummaryLines(): number[] {
    const { rowCount, columnCount } = this;
    const samples: { sample: ColumnSample; rowCount: number }[] = [];
    for (let start = Math.max(MIN_DATA_ROW_COUNT, rowCount - TAIL_ROW_COUNT); start < rowCount; start++) {
      // Sorted on demand, because the first column rejects almost every data row.
      const getSample = (k: number): ColumnSample => {
        samples[k] ??= {
          sample: new ColumnSample(this.copyColumn(k, start), this.discardedCounts[k]),
          rowCount: start,
        };
        while (samples[k].rowCount < start) samples[k].sample.addValue(this.getValue(samples[k].rowCount++, k));
        return samples[k].sample;
      };
      const firstOdds = this.scoreRow(start, start, getSample);
      if (firstOdds < MIN_FIRST_ROW_ODDS) continue;
      const rowOdds = Array.from({ length: rowCount - start }, (_, i) => this.scoreRow(start + i, start, getSample));
      // A block that contains other rows could have been anywhere in the table, so its threshold scales with the row count.
      const threshold = MIN_SUMMARY_ODDS * (rowOdds.includes(0) ? start : 1);
      if (rowOdds.reduce((product, odds) => product * (odds || 1), 1) >= threshold)
        return rowOdds.flatMap((odds, i) => (odds ? this.getValue(start + i, columnCount) : []));
    }
    return [];
  }

  /** Returns the odds that row `i` is one statistic of the first `dataRowCount` rows in every column, or 0. */
  private scoreRow(i: number, dataRowCount: number, getSample: (k: number) => ColumnSample): number {
    const columnIndices = [...this.discardedCounts.keys()].filter((k) => !Number.isNaN(this.getValue(i, k)));
    if (columnIndices.length === 0) return 0;
    const odds = Math.max(
      ...STATISTICS.map((statistic) =>
        columnIndices.reduce(
          (product, k) => product && product * getSample(k).computeOdds(statistic, this.getValue(i, k)),
          1,
        ),
      ),
    );
    const priorOdds = this.getValue(i, this.columnCount + 1);
    if (odds <= 2) return Math.min(1, odds);
    if (priorOdds === ANOMALOUS_LABEL_PRIOR && columnIndices.length > 1) return odds * priorOdds;
    // A copy of a data row, as on a plateau of a cumulative series, matches in all columns at once.
    for (let other = 0; other < dataRowCount; other++)
      if (columnIndices.every((k) => this.getValue(other, k) === this.getValue(i, k))) return 1;
    return odds * priorOdds;
  }

  private getValue(i: number, k: number): number {
    return this.buffer[i * this.stride + k];
  }

  private copyColumn(k: number, rowCount: number): Float64Array {
    const values = new Float64Array(rowCount);
    for (let i = 0; i < rowCount; i++) values[i] = this.getValue(i, k);
    return values;
  }

  /** Retains the final rows, and up to two rows for each extreme of each column. */
  private discardInteriorRows(): void {
    const { buffer, stride, discardedCounts } = this;
    const tailStart = this.rowCount - TAIL_ROW_COUNT;
    const retainedRows = new Set(Array.from({ length: TAIL_ROW_COUNT }, (_, i) => tailStart + i));
    for (let k = 0; k < this.columnCount; k++) {
      discardedCounts[k] += collectExtremeRows(buffer.subarray(k, tailStart * stride), stride, retainedRows);
    }
    this.rowCapacity = DISCARD_BLOCK_ROW_COUNT;
    this.rowCount = 0;
    for (const i of [...retainedRows].sort((a, b) => a - b)) {
      for (const k of discardedCounts.keys())
        if (i < tailStart && !Number.isNaN(this.getValue(i, k))) discardedCounts[k]--;
      buffer.copyWithin(this.rowCount++ * stride, i * stride, (i + 1) * stride);
    }
  }
}
