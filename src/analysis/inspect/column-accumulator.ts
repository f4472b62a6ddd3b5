import type { Matrix } from '../../linalg/matrix.ts';
import type { ColumnSummary } from './inspection.ts';

/** Welford's running statistics over the non-missing cells of each column. `Moments` does not accept NaN. */
export class ColumnAccumulator {
  rowCount = 0;
  private readonly count: Float64Array;
  private readonly mean: Float64Array;
  private readonly squaredDeviations: Float64Array;
  private readonly min: Float64Array;
  private readonly max: Float64Array;
  private readonly columnNames: readonly string[];

  constructor(names: readonly string[]) {
    this.columnNames = names;
    const createFilledArray = (value: number): Float64Array => new Float64Array(names.length).fill(value);
    [this.count, this.mean, this.squaredDeviations, this.min, this.max] = [0, 0, 0, Infinity, -Infinity].map(
      createFilledArray,
    );
  }

  /** Returns the rows that have no missing cell. */
  addBatch({ rows, cols, data }: Matrix): Float64Array[] {
    const { count, mean, squaredDeviations, min, max } = this;
    const completeRows: Float64Array[] = [];
    for (let i = 0; i < rows; i++) {
      const row = data.subarray(i * cols, (i + 1) * cols);
      let missingCount = 0;
      for (let j = 0; j < cols; j++) {
        const value = row[j];
        if (Number.isNaN(value)) {
          missingCount++;
          continue;
        }
        const delta = value - mean[j];
        mean[j] += delta / ++count[j];
        squaredDeviations[j] += delta * (value - mean[j]);
        if (value < min[j]) min[j] = value;
        if (value > max[j]) max[j] = value;
      }
      if (missingCount === 0) completeRows.push(row);
    }
    this.rowCount += rows;
    return completeRows;
  }

  get summaries(): ColumnSummary[] {
    return this.columnNames.map((name, j) => ({
      name,
      missing: this.rowCount - this.count[j],
      mean: this.mean[j] + 0,
      sd: Math.sqrt(this.squaredDeviations[j] / Math.max(1, this.count[j] - 1)),
      min: this.min[j] + 0,
      max: this.max[j] + 0,
    }));
  }
}
