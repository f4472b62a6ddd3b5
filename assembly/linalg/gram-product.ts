import { ACCUMULATE } from '../blas/constants';
import { gemm } from '../blas/gemm';
import { divideCeil, getAddress } from '../math/simd';
import { allocateJob, forEachTask } from '../threads';
import { GRAM_CHUNK_ROWS, GRAM_PARTITION_COUNT } from './constants';

@unmanaged
class GramProductJob {
  x: usize;
  rows: i32;
  cols: i32;
  v: usize;
  count: i32;
  sums: usize;
  work: usize;
}

/**
 * Adds Xᵀ·(X·V) to `sums`, reading X from memory once: each chunk of rows is still in cache for its second product.
 *
 * x     rows×cols.
 * v     cols×count.
 * sums  GRAM_PARTITION_COUNT matrices of cols×count, one for each partition of the rows. The caller adds them up.
 * work  GRAM_PARTITION_COUNT·GRAM_CHUNK_ROWS·count.
 */
// biome-ignore format: one line per operand
export function accumulateGramProduct(x: usize, rows: i32, cols: i32, v: usize, count: i32, sums: usize, work: usize): void {
  const job = allocateJob<GramProductJob>();
  job.x = x; job.rows = rows; job.cols = cols;
  job.v = v; job.count = count;
  job.sums = sums; job.work = work;
  forEachTask(accumulatePartition, job, GRAM_PARTITION_COUNT, 4.0 * rows * cols * count);
}

function accumulatePartition(job: GramProductJob, partitionIndex: i32): void {
  const cols = job.cols;
  const count = job.count;
  const partitionRows = divideCeil(job.rows, GRAM_PARTITION_COUNT);
  const end = min(job.rows, (partitionIndex + 1) * partitionRows);
  const sums = getAddress(job.sums, partitionIndex * cols * count);
  const product = getAddress(job.work, partitionIndex * GRAM_CHUNK_ROWS * count);
  for (let start = partitionIndex * partitionRows; start < end; start += GRAM_CHUNK_ROWS) {
    const rows = min(GRAM_CHUNK_ROWS, end - start);
    const chunk = getAddress(job.x, start * cols);
    gemm(rows, count, cols, 1, chunk, cols, 1, job.v, count, 1, product, count, 0);
    gemm(cols, count, rows, 1, chunk, 1, cols, product, count, 1, sums, count, ACCUMULATE);
  }
}
