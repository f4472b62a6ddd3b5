import type { Matrix } from '../../linalg/matrix.ts';
import { Random } from '../../runtime/random.ts';
import type { LabelColumn } from '../columns/label-encoder.ts';

const MAX_SAMPLE_ROWS = 2000;
const MAX_SAMPLE_CELLS = 2 ** 23;

export interface SampledRow {
  rowIndex: number;
  values: Float64Array;
  /** The row's entries of `LabelColumn.codes` and `LabelColumn.numbers`. */
  labelCode: number;
  labelNumber: number;
}

/** Draws a seeded uniform sample of the rows in one pass (reservoir sampling). It is independent of the batch size. */
export class RowSampler {
  private readonly reservoir: SampledRow[] = [];
  private readonly random = new Random(1);
  private rowCount = 0;

  addBatch({ rows, cols, data }: Matrix, labels?: LabelColumn): void {
    const capacity = Math.min(MAX_SAMPLE_ROWS, Math.ceil(MAX_SAMPLE_CELLS / cols));
    for (let i = 0; i < rows; i++) {
      const rowIndex = this.rowCount++;
      const slot = rowIndex < capacity ? rowIndex : this.random.nextInteger(rowIndex + 1);
      if (slot >= capacity) continue;
      this.reservoir[slot] = {
        rowIndex,
        values: data.slice(i * cols, (i + 1) * cols),
        labelCode: labels?.codes[i] ?? -1,
        labelNumber: labels?.numbers[i] ?? Number.NaN,
      };
    }
  }

  /** In source order. */
  get rows(): SampledRow[] {
    return this.reservoir.toSorted((a, b) => a.rowIndex - b.rowIndex);
  }
}
