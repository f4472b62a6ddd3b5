/** The symmetric matrices that the block Krylov solver accepts, each defined by its product with a block of vectors. */
import { GRAM_CHUNK_ROWS, GRAM_PARTITION_COUNT } from '../../generated/constants.ts';
import type { Pointer, Workspace } from '../../runtime/workspace.ts';
import type { RowSource } from '../row-source.ts';
import { fitsInWorkspace, getRowsBlockSize, getRowsPassCost, NARROW_PRODUCT_COST } from './plan.ts';

/** The norm must be far from both ends of the float64 range. */
export interface SymmetricOperator {
  order: number;
  blockSize: number;
  /** The cost of one `multiply`, in the flop-equivalents of plan.ts. */
  passCost: number;
  /** Y = A·X, where X and Y are order×blockSize. */
  multiply(x: Pointer, y: Pointer): void;
}

/** A matrix that can be read repeatedly, as batches of rows. */
export interface RowScan {
  rows: number;
  cols: number;
  forEachBatch(visitBatch: (batch: RowSource) => void): void;
  /** Centers or scales rows in place, after they are copied into the workspace. */
  prepareChunk(chunk: Pointer, rowCount: number): void;
}

/** Calls `visitChunk` on consecutive rows of a matrix, which are in the workspace only during that call. */
export type ChunkIterator = (visitChunk: (chunk: Pointer, startRow: number, rowCount: number) => void) => void;

const DENSE_BLOCK_SIZE = 8;
/** Rows are copied and prepared in pieces of this many entries, which stay in cache between the two. */
const LOAD_ENTRIES = 2 ** 15;
const STREAMED_CHUNK_ENTRIES = 2 ** 23;

/** `a` is n×n, with both triangles filled. */
export function createDenseOperator({ kernels }: Workspace, a: Pointer, n: number): SymmetricOperator {
  const blockSize = DENSE_BLOCK_SIZE;
  return {
    order: n,
    blockSize,
    passCost: 2 * n * n * blockSize * NARROW_PRODUCT_COST,
    multiply: (x, y) => kernels.gemm(n, blockSize, n, 1, a, n, 1, x, blockSize, 1, y, blockSize, 0),
  };
}

/** Copies the matrix into the workspace if it is small enough. Otherwise each iteration reads it again. */
export function createChunkIterator(workspace: Workspace, scan: RowScan): ChunkIterator {
  const { rows, cols } = scan;
  const capacity = fitsInWorkspace(rows, cols) ? rows : Math.ceil(STREAMED_CHUNK_ENTRIES / cols);
  const chunk = workspace.alloc(capacity * cols);
  const readChunks: ChunkIterator = (visitChunk) => {
    let [startRow, loadedCount] = [0, 0];
    scan.forEachBatch((batch) => {
      for (let batchRow = 0; batchRow < batch.rows;) {
        const rowCount = Math.min(Math.ceil(LOAD_ENTRIES / cols), batch.rows - batchRow, capacity - loadedCount);
        const target = chunk + 8 * loadedCount * cols;
        batch.copyRows(batchRow, rowCount, workspace.getView(target, rowCount * cols));
        scan.prepareChunk(target, rowCount);
        batchRow += rowCount;
        loadedCount += rowCount;
        if (loadedCount < capacity && startRow + loadedCount < rows) continue;
        visitChunk(chunk, startRow, loadedCount);
        [startRow, loadedCount] = [startRow + loadedCount, 0];
      }
    });
  };
  if (capacity < rows) return readChunks;
  readChunks(() => {});
  return (visitChunk) => visitChunk(chunk, 0, rows);
}

/** The operator XᵀX, where `forEachChunk` iterates over the rows×cols matrix X, for finding `count` eigenpairs. */
export function createGramOperator(
  workspace: Workspace,
  forEachChunk: ChunkIterator,
  { rows, cols }: { rows: number; cols: number },
  count: number,
): SymmetricOperator {
  const { kernels } = workspace;
  const blockSize = getRowsBlockSize(rows, cols, count);
  const blockLength = cols * blockSize;
  const sums = workspace.alloc(GRAM_PARTITION_COUNT * blockLength);
  const work = workspace.alloc(GRAM_PARTITION_COUNT * GRAM_CHUNK_ROWS * blockSize);
  const multiply = (x: Pointer, y: Pointer): void => {
    kernels.fill(sums, 0, GRAM_PARTITION_COUNT * blockLength);
    forEachChunk((chunk, _, rowCount) =>
      kernels.accumulateGramProduct(chunk, rowCount, cols, x, blockSize, sums, work),
    );
    kernels.copy(y, sums, blockLength);
    for (let i = 1; i < GRAM_PARTITION_COUNT; i++) kernels.addScaled(y, 1, sums + 8 * i * blockLength, blockLength);
  };
  return { order: cols, blockSize, passCost: getRowsPassCost(rows, cols, blockSize), multiply };
}
