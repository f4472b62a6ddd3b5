/** Buffers whole columns for the methods whose statistics cannot be accumulated incrementally. */
import { compute } from '../../runtime/compute.ts';
import type { Pointer, Workspace } from '../../runtime/workspace.ts';
import { forEachChunk, getChunkSize } from '../chunks.ts';
import { createError } from '../errors.ts';
import type { ColumnStatistics } from '../statistics/column-statistics.ts';
import type { PassGenerator, StepInput } from './passes.ts';

/** 2 GB */
const MAX_BUFFERED_VALUES = 250e6;
/** Large blocks make each column's segments long, so that gathering a column takes few copies. */
const BLOCK_ELEMENT_COUNT = 2 ** 17;

/** The non-NaN values of one column, in the workspace. The caller may reorder or overwrite them. */
export interface BufferedColumn {
  workspace: Workspace;
  values: Pointer;
  valueCount: number;
}

export class ColumnBuffer {
  /** Blocks of consecutive rows, each in column-major order. */
  readonly blocks: Float64Array[] = [];
  private rowCount = 0;
  private readonly methodName: string;
  private readonly cols: number;
  private readonly reproducible?: boolean;

  /** `methodName` is the method or option that requires the buffer, for error messages. */
  constructor(methodName: string, cols: number, reproducible?: boolean) {
    this.methodName = methodName;
    this.cols = cols;
    this.reproducible = reproducible;
  }

  /** Throws if `additionalRowCount` more rows would exceed MAX_BUFFERED_VALUES. */
  assertCapacity(additionalRowCount: number): void {
    const { methodName, cols } = this;
    const totalRowCount = this.rowCount + additionalRowCount;
    if (totalRowCount * cols > MAX_BUFFERED_VALUES)
      throw createError('tooManyToHold', { name: methodName, rows: totalRowCount, cols, limit: MAX_BUFFERED_VALUES });
  }

  addRows(rowCount: number, copyRows: (startRow: number, chunkRowCount: number, target: Float64Array) => void): void {
    const { cols } = this;
    this.assertCapacity(rowCount);
    compute({ flops: 0, reproducible: this.reproducible }, (workspace) => {
      const chunkSize = Math.min(
        rowCount,
        Math.max(getChunkSize(rowCount, cols, 'sums'), Math.floor(BLOCK_ELEMENT_COUNT / cols)),
      );
      const [chunk, block] = [workspace.alloc(chunkSize * cols), workspace.alloc(chunkSize * cols)];
      forEachChunk(rowCount, chunkSize, (startRow, chunkRowCount) => {
        copyRows(startRow, chunkRowCount, workspace.getView(chunk, chunkRowCount * cols));
        workspace.kernels.transpose(block, chunk, chunkRowCount, cols);
        this.blocks.push(workspace.copyOut(block, chunkRowCount * cols));
      });
    });
    this.rowCount += rowCount;
  }

  /** Returns the result of `computeStatistic` for each column. */
  mapColumns<Result>(computeStatistic: (column: BufferedColumn, j: number) => Result): Result[] {
    return compute({ flops: 0, reproducible: this.reproducible }, (workspace) => {
      const values = workspace.alloc(this.rowCount);
      return Array.from({ length: this.cols }, (_, j) => {
        let writePointer = values;
        for (const block of this.blocks) {
          const blockRowCount = block.length / this.cols;
          workspace.write(writePointer, block.subarray(j * blockRowCount, (j + 1) * blockRowCount));
          writePointer += 8 * blockRowCount;
        }
        const valueCount = workspace.kernels.dropMissing(values, this.rowCount);
        return workspace.withScope(() => computeStatistic({ workspace, values, valueCount }, j));
      });
    });
  }
}

/** Buffers a step's columns: after imputation or, with `createPassWithMissing`, only their observed values. */
export function* bufferColumns(
  method: string,
  { rowCount, mean }: ColumnStatistics,
  rows: StepInput,
  passFactory: 'createPass' | 'createPassWithMissing',
): PassGenerator<ColumnBuffer> {
  const buffer = new ColumnBuffer(method, mean.length, rows.reproducible);
  buffer.assertCapacity(rowCount);
  yield rows[passFactory]({ kind: 'method', name: method }, (batch) =>
    buffer.addRows(batch.rows, batch.copyRows.bind(batch)),
  );
  return buffer;
}

/** Returns the values at the ascending, zero-based `positions` of the sorted column, with linear interpolation. */
export function computeOrderStatistics(
  { workspace, values, valueCount }: BufferedColumn,
  positions: ArrayLike<number>,
): Float64Array {
  const resultPointer = workspace.copyIn(positions);
  workspace.kernels.computeQuantiles(values, valueCount, resultPointer, positions.length);
  return workspace.copyOut(resultPointer, positions.length);
}
