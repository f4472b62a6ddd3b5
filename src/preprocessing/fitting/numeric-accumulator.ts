import { compute } from '../../runtime/compute.ts';
import { forEachChunk, getChunkSize } from '../chunks.ts';
import type { InputRows } from '../input/input-rows.ts';
import { createFilledArray } from '../vectors.ts';
import type { DateAccumulator } from './date-accumulator.ts';

/** Counts and averages the non-missing values of a table's numeric and date columns. */
export class NumericAccumulator {
  rowCount = 0;
  /** The per-column origins, sums and counts that the kernel updates. */
  private readonly totals: Float64Array[];
  private readonly dateAccumulators: ReadonlyMap<number, DateAccumulator>;
  private readonly reproducible?: boolean;

  /** `dateAccumulators`, keyed by column index, receive every value of their columns. */
  constructor(cols: number, dateAccumulators: ReadonlyMap<number, DateAccumulator>, reproducible?: boolean) {
    this.totals = [Number.NaN, 0, 0].map((initialValue) => createFilledArray(cols + 1, initialValue));
    this.dateAccumulators = dateAccumulators;
    this.reproducible = reproducible;
  }

  addBatch(batch: InputRows): void {
    const { cols } = batch;
    this.rowCount += batch.rowCount;
    compute({ flops: 0, reproducible: this.reproducible }, (workspace) => {
      const totalPointers = this.totals.map((values) => workspace.copyIn(values));
      const chunkSize = getChunkSize(batch.rowCount, cols, 'columnwise');
      const chunk = workspace.alloc(chunkSize * cols);
      forEachChunk(batch.rowCount, chunkSize, (startRow, rowCount) => {
        const chunkValues = workspace.getView(chunk, rowCount * cols);
        batch.copyNumericRows(startRow, rowCount, chunkValues);
        workspace.kernels.sumNonMissing(chunk, rowCount, cols, totalPointers[0], totalPointers[1], totalPointers[2]);
        const hasNonFiniteSum = workspace.kernels.findNonFinite(totalPointers[1], cols) >= 0;
        if (hasNonFiniteSum && chunkValues.some((value) => Math.abs(value) === Infinity))
          throw batch.createNonFiniteError(startRow, rowCount, () => true);
        for (const [j, dateAccumulator] of this.dateAccumulators)
          for (let offset = j; offset < chunkValues.length; offset += cols)
            dateAccumulator.addTimestamp(chunkValues[offset]);
      });
      for (const [i, values] of this.totals.entries()) values.set(workspace.getView(totalPointers[i], cols));
    });
  }

  getNonMissingCount(j: number): number {
    return this.totals[2][j];
  }

  /** The result is non-finite if the sum of column `j` overflowed. */
  getMean(j: number): number {
    const [origins, sums, counts] = this.totals;
    return origins[j] + sums[j] / counts[j];
  }
}
