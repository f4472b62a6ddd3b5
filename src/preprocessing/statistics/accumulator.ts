import { RowSource } from '../../linalg/row-source.ts';
import { getChunkSize } from '../chunks.ts';
import type { PassPurpose } from '../errors.ts';
import type { PassGenerator, RankInput } from '../fitting/passes.ts';
import { MISSING_VALUE_HINT } from '../input/input-rows.ts';
import { assertWideDataSize } from './limits.ts';
import { addRows, createEmptySums, mergeSums, type RunningSums } from './sums.ts';

/** Running sums of the rows. With fewer rows than columns, `rows` holds the data instead of `sums.products`. */
export interface AccumulatedMoments {
  sums: RunningSums;
  rows?: Float64Array;
}

const MIN_BATCH_ROWS = 256;

/**
 * Accumulates batches of any size. Small batches are buffered, because row-by-row updates are slow and less accurate.
 * With `hasProducts`, rows are buffered until they number at least `cols`, so wide data never allocates a d×d matrix.
 */
export class MomentsAccumulator {
  private buffer = new Float64Array(0);
  private bufferedRowCount = 0;
  readonly cols: number;
  readonly hasProducts: boolean;
  private readonly reproducible?: boolean;
  private sums?: RunningSums;

  constructor(cols: number, hasProducts: boolean, reproducible?: boolean, sums?: RunningSums) {
    this.cols = cols;
    this.hasProducts = hasProducts;
    this.reproducible = reproducible;
    this.sums = sums;
  }

  get rowCount(): number {
    return (this.sums?.rowCount ?? 0) + this.bufferedRowCount;
  }

  addBatch(batch: RowSource): void {
    const flushThreshold = this.hasProducts
      ? Math.max(MIN_BATCH_ROWS, this.cols)
      : getChunkSize(MIN_BATCH_ROWS, this.cols, 'columnwise');
    if (this.bufferedRowCount + batch.rows < flushThreshold) this.bufferBatch(batch);
    else this.flush(batch);
  }

  merge(other: MomentsAccumulator): void {
    const bufferedRows = other.getBufferedRows();
    if (other.sums) {
      const sums = this.sums ?? createEmptySums(this.cols, this.hasProducts);
      mergeSums(sums, other.sums);
      this.sums = sums;
    }
    this.addBatch(bufferedRows);
  }

  /** The result is valid until the next `addBatch` or `merge`. */
  getMoments(): AccumulatedMoments {
    if (this.sums || !this.hasProducts || this.bufferedRowCount >= this.cols) return { sums: this.flush() };
    const sums = createEmptySums(this.cols, false);
    addRows(sums, [this.getBufferedRows()], this.reproducible);
    return { sums, rows: this.buffer.subarray(0, this.bufferedRowCount * this.cols) };
  }

  /** Adds the buffered rows and `batches` to the sums. */
  flush(...batches: RowSource[]): RunningSums {
    if (this.sums && this.bufferedRowCount === 0 && batches.length === 0) return this.sums;
    const sums = this.sums ?? createEmptySums(this.cols, this.hasProducts);
    addRows(sums, [this.getBufferedRows(), ...batches], this.reproducible);
    this.sums = sums;
    this.bufferedRowCount = 0;
    return sums;
  }

  private bufferBatch(batch: RowSource): void {
    assertWideDataSize(this.bufferedRowCount + batch.rows, this.cols);
    const start = this.bufferedRowCount * this.cols;
    const end = start + batch.rows * this.cols;
    if (end > this.buffer.length) {
      const resizedBuffer = new Float64Array(Math.max(end, 2 * start));
      resizedBuffer.set(this.buffer);
      this.buffer = resizedBuffer;
    }
    const values = this.buffer.subarray(start, end);
    batch.copyRows(0, batch.rows, values);
    for (let i = 0; i < values.length; i++) {
      if (!Number.isFinite(values[i])) throw batch.createNonFiniteError(values[i], i, MISSING_VALUE_HINT);
    }
    this.bufferedRowCount += batch.rows;
  }

  private getBufferedRows(): RowSource {
    const { bufferedRowCount: rows, cols } = this;
    return new RowSource({ rows, cols, data: this.buffer.subarray(0, rows * cols) }, 'Moments', 'rows');
  }
}

/** Returns the sums with `products`, computing them from `rows` for wide data. */
export function ensureProducts({ sums, rows }: AccumulatedMoments, reproducible?: boolean): Required<RunningSums> {
  if (!rows) return sums as Required<RunningSums>;
  const cols = sums.mean.length;
  const source = new RowSource({ rows: sums.rowCount, cols, data: rows }, 'Moments', 'rows');
  return new MomentsAccumulator(cols, true, reproducible).flush(source) as Required<RunningSums>;
}

/** Accumulates the moments of `rows` in one pass. */
export function* accumulateMoments(
  rows: RankInput,
  purpose: PassPurpose,
  hasProducts: boolean,
): PassGenerator<AccumulatedMoments> {
  let accumulator: MomentsAccumulator | undefined;
  yield rows.createPass(purpose, (batch) => {
    accumulator ??= new MomentsAccumulator(batch.cols, hasProducts, rows.reproducible);
    accumulator.addBatch(batch);
  });
  return (accumulator as MomentsAccumulator).getMoments();
}
