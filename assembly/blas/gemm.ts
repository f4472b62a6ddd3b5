// Matrix multiplication as loops around a micro-kernel: blocks of C (one task each), k blocks, packed panels of A,
// micro-panels.

import { divideCeil, getAddress } from '../math/simd';
import { allocateJob, forEachTask, getPanelScratch, getThreadCount } from '../threads';
import { ACCUMULATE, B_LOWER, B_UPPER, K_BLOCK_SIZE, SKINNY_DIMENSION, SKINNY_FLOP_WEIGHT, UPPER } from './constants';
import { getTileWidth, MicroPanel, MR_MAX, MR_MIN, multiplyMicroPanel, NR_256 } from './micro-kernel';
import { packPanels } from './pack';
import { multiplyRow } from './row-kernel';
import { fill } from './vector';

/** A packed K_BLOCK_SIZE×BLOCK_COLS block of B fits in the L2 cache. */
const BLOCK_COLS = 128;
/** The number of rows of C that reuse one packed block of B. */
const BLOCK_ROWS = 512;
/** Rows of a transposed A per packed panel: a multiple of both tile heights and of the cache line. */
const PACKED_A_ROWS = 24;
/** An operand that spans at most this many entries fits in the L1 cache and is not packed. */
const MAX_UNPACKED_SPAN = 4096;
const CACHE_LINE_BYTES = 64;
/** Trades load balancing, which needs many tasks, against redundant packing, which grows with the task count. */
const TASKS_PER_THREAD = 8;
/** Bounds how long the other threads are idle while the last task finishes. */
const MAX_TASK_FLOPS: f64 = 4e7;
const MIN_BLOCK_COLS = 16;
const MIN_BLOCK_ROWS = 32;
/** With fewer rows, `multiplyRow` is faster than a partially filled tile. */
const MIN_TILED_ROWS = 3;

@unmanaged
class GemmJob {
  m: i32;
  n: i32;
  k: i32;
  alpha: f64;
  a: usize;
  rowStrideA: i32;
  colStrideA: i32;
  b: usize;
  rowStrideB: i32;
  colStrideB: i32;
  c: usize;
  rowStrideC: i32;
  flags: i32;
  blockRows: i32;
  blockCols: i32;
}

/**
 * C = alpha·A·B, or C += alpha·A·B if `flags` includes ACCUMULATE.
 *
 * a  m×k, with A[i,p] at a[i·rowStrideA + p·colStrideA]. One stride must be 1; swap the strides to transpose.
 * b  k×n, addressed in the same way.
 * c  m×n, with contiguous rows `rowStrideC` entries apart. It must not overlap `a` or `b`.
 *
 * The error of an entry is at most about (K_BLOCK_SIZE + k/K_BLOCK_SIZE)·u·Σ|aᵢₚ·bₚⱼ|, where u is the unit roundoff.
 * Its bits depend only on its row of A and column of B, not on m, n, the strides, the tile shape or the thread count.
 */
// biome-ignore format: one line per operand
export function gemm(
  m: i32, n: i32, k: i32, alpha: f64,
  a: usize, rowStrideA: i32, colStrideA: i32,
  b: usize, rowStrideB: i32, colStrideB: i32,
  c: usize, rowStrideC: i32, flags: i32,
): void {
  if (m === 0 || n === 0) return;
  const job = allocateJob<GemmJob>();
  job.m = m; job.n = n; job.k = k; job.alpha = alpha;
  job.a = a; job.rowStrideA = rowStrideA; job.colStrideA = colStrideA;
  job.b = b; job.rowStrideB = rowStrideB; job.colStrideB = colStrideB;
  job.c = c; job.rowStrideC = rowStrideC; job.flags = flags;
  const weightedFlops = 2.0 * m * n * k * (min(m, min(n, k)) < SKINNY_DIMENSION ? SKINNY_FLOP_WEIGHT : 1);
  const threadCount = getThreadCount(weightedFlops);
  const isSingleBlock = threadCount === 1 && m <= BLOCK_ROWS && n <= BLOCK_COLS && !(flags & (B_UPPER | B_LOWER));
  if (isSingleBlock) multiplyRange(job, 0, m, 0, n);
  else forEachTask(multiplyBlock, job, partitionIntoBlocks(job, threadCount), weightedFlops);
}

function shouldUseRowKernel(job: GemmJob): bool {
  return job.m < MIN_TILED_ROWS && job.colStrideB === 1;
}

/** Sets `job.blockRows` and `job.blockCols`, and returns the number of blocks of C. */
function partitionIntoBlocks(job: GemmJob, threadCount: i32): i32 {
  let maxBlockCols = shouldUseRowKernel(job) ? 8 * BLOCK_COLS : BLOCK_COLS;
  // The zeros of a triangular B are skipped per block, so narrow blocks skip more of them.
  if (job.flags & (B_UPPER | B_LOWER)) maxBlockCols = job.n > BLOCK_COLS ? 2 * MIN_BLOCK_COLS : MIN_BLOCK_COLS;
  let rows = min(job.m, BLOCK_ROWS);
  let cols = min(job.n, maxBlockCols);
  const minTaskCount = max<f64>(TASKS_PER_THREAD * threadCount, (2.0 * job.m * job.n * job.k) / MAX_TASK_FLOPS);
  // Splitting the rows packs B once more. Splitting the columns reads A once more, which is cheaper unless A is packed.
  const maxAspectRatio = job.colStrideA === 1 ? 4 : 1;
  while (threadCount > 1 && divideCeil(job.m, rows) * divideCeil(job.n, cols) < minTaskCount) {
    if (cols > MIN_BLOCK_COLS && (rows <= MIN_BLOCK_ROWS || maxAspectRatio * cols >= rows)) cols = divideCeil(cols, 2);
    else if (rows > MIN_BLOCK_ROWS) rows = divideCeil(rows, 2);
    else break;
  }
  job.blockRows = computeBlockSize(job.m, rows, MR_MIN);
  job.blockCols = computeBlockSize(job.n, cols, NR_256);
  return divideCeil(job.m, job.blockRows) * divideCeil(job.n, job.blockCols);
}

/** Returns the multiple of `tileSize` that divides `dimension` into near-equal blocks of about `targetSize`. */
function computeBlockSize(dimension: i32, targetSize: i32, tileSize: i32): i32 {
  return (
    divideCeil(
      targetSize === dimension ? dimension : divideCeil(dimension, divideCeil(dimension, targetSize)),
      tileSize,
    ) * tileSize
  );
}

function multiplyBlock(job: GemmJob, blockIndex: i32): void {
  const colBlockCount = divideCeil(job.n, job.blockCols);
  const rowStart = (blockIndex / colBlockCount) * job.blockRows;
  const colStart = (blockIndex % colBlockCount) * job.blockCols;
  multiplyRange(job, rowStart, min(job.m, rowStart + job.blockRows), colStart, min(job.n, colStart + job.blockCols));
}

function multiplyRange(job: GemmJob, rowStart: i32, rowEnd: i32, colStart: i32, colEnd: i32): void {
  if (job.flags & UPPER) rowEnd = min(rowEnd, colEnd);
  if (rowStart >= rowEnd) return;

  let accumulate = (job.flags & ACCUMULATE) !== 0;
  const kEnd = job.flags & B_UPPER ? min(job.k, colEnd) : job.k;
  for (let p = job.flags & B_LOWER ? colStart : 0; p < kEnd; accumulate = true) {
    const kc = min(kEnd - p, K_BLOCK_SIZE - (p % K_BLOCK_SIZE));
    if (shouldUseRowKernel(job))
      multiplyKBlockByRows(job, rowStart, rowEnd, colStart, colEnd - colStart, p, kc, accumulate);
    else multiplyKBlockByTiles(job, rowStart, rowEnd, colStart, colEnd - colStart, p, kc, accumulate);
    p += kc;
  }
  if (!accumulate)
    for (let i = rowStart; i < rowEnd; i++)
      fill(getAddress(job.c, i * job.rowStrideC + colStart), 0, colEnd - colStart);
}

// biome-ignore format: keeps the arguments of each operand on one line
function multiplyKBlockByRows(
  job: GemmJob, rowStart: i32, rowEnd: i32, colStart: i32, cols: i32,
  p: i32, kc: i32, accumulate: bool,
): void {
  for (let i = rowStart; i < rowEnd; i++) {
    multiplyRow(
      cols, kc, job.alpha,
      getAddress(job.a, i * job.rowStrideA + p * job.colStrideA), job.colStrideA,
      getAddress(job.b, p * job.rowStrideB + colStart), job.rowStrideB,
      getAddress(job.c, i * job.rowStrideC + colStart), accumulate, getPanelScratch(),
    );
  }
}

/** Adds one k block's product to a block of C. Packs an operand only if unpacked reads would miss the cache. */
function multiplyKBlockByTiles(
  job: GemmJob,
  rowStart: i32,
  rowEnd: i32,
  colStart: i32,
  cols: i32,
  p: i32,
  kc: i32,
  accumulate: bool,
): void {
  const microPanel = changetype<MicroPanel>(getPanelScratch());
  const packedA = getPanelScratch() + CACHE_LINE_BYTES;
  const packedB = getAddress(packedA, PACKED_A_ROWS * K_BLOCK_SIZE);
  const tileWidth = getTileWidth();

  let b = getAddress(job.b, p * job.rowStrideB + colStart * job.colStrideB);
  const shouldPackB = job.colStrideB !== 1 || kc * job.rowStrideB > MAX_UNPACKED_SPAN;
  if (shouldPackB) {
    packPanels(packedB, tileWidth, b, cols, kc, job.colStrideB, job.rowStrideB);
    b = packedB;
  }
  const tileStrideB = 8 * (shouldPackB ? tileWidth * kc : tileWidth);
  const shouldPackA = job.colStrideA !== 1 && kc * job.colStrideA > MAX_UNPACKED_SPAN;
  microPanel.kc = kc;
  microPanel.alpha = job.alpha;
  microPanel.rowStrideA = 8 * job.rowStrideA;
  microPanel.colStrideA = 8 * (shouldPackA ? PACKED_A_ROWS : job.colStrideA);
  microPanel.rowStrideB = 8 * (shouldPackB ? tileWidth : job.rowStrideB);
  microPanel.rowStrideC = 8 * job.rowStrideC;
  microPanel.accumulate = accumulate;

  for (let i = rowStart; i < rowEnd;) {
    const packedRowEnd = shouldPackA ? min(rowEnd, i + PACKED_A_ROWS) : rowEnd;
    microPanel.a = getAddress(job.a, i * job.rowStrideA + p * job.colStrideA);
    if (shouldPackA) {
      packPanels(packedA, PACKED_A_ROWS, microPanel.a, packedRowEnd - i, kc, 1, job.colStrideA);
      microPanel.a = packedA;
    }
    for (; i < packedRowEnd; i += microPanel.rows, microPanel.a += microPanel.rows * microPanel.rowStrideA) {
      // Two MR_MIN tiles compute fewer unused rows than one MR_MAX tile and a remainder.
      microPanel.rows =
        packedRowEnd - i > MR_MAX && packedRowEnd - i <= 2 * MR_MIN ? MR_MIN : min(MR_MAX, packedRowEnd - i);
      const skippedTileCount = job.flags & UPPER ? max(0, i - colStart) >> ctz(tileWidth) : 0;
      const c = getAddress(job.c, i * job.rowStrideC + colStart + skippedTileCount * tileWidth);
      multiplyMicroPanel(
        microPanel,
        cols - skippedTileCount * tileWidth,
        b + skippedTileCount * tileStrideB,
        tileStrideB,
        c,
      );
    }
  }
}
