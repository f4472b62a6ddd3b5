import { ACCUMULATE } from '../blas/constants';
import { gemm } from '../blas/gemm';
import { addScaled, dot, scale } from '../blas/vector';
import { divideCeil, getAddress, loadF64, storeF64 } from '../math/simd';
import { allocateJob, forEachTask, getThreadCount } from '../threads';
import { LOWER_TRIANGULAR, UNIT_DIAGONAL } from './constants';

/** Up to this order, substitution is faster than recursing through `gemm`. */
const MAX_SUBSTITUTION_ORDER = 4;
/** The columns of B are independent. Each task solves a multiple of this many. */
const MIN_TASK_COLS = 24;
const TASKS_PER_THREAD = 6;

@unmanaged
class TriangularJob {
  t: usize;
  rowStrideT: i32;
  colStrideT: i32;
  n: i32;
  b: usize;
  rowStrideB: i32;
  cols: i32;
  flags: i32;
  colsPerTask: i32;
}

/**
 * B = T⁻¹·B. T is split recursively, so nearly all operations run in `gemm`.
 *
 * t  n×n, addressed as in `gemm`, and upper triangular unless `flags` includes LOWER_TRIANGULAR. The other triangle is
 *    not read. To solve with Tᵀ, swap the strides and toggle that flag.
 * b  n×cols. The bits of the result do not depend on the thread count.
 */
// biome-ignore format: one line per operand
export function solveTriangular(
  t: usize, rowStrideT: i32, colStrideT: i32, n: i32,
  b: usize, rowStrideB: i32, cols: i32, flags: i32,
): void {
  if (cols === 1 && rowStrideB === 1) {
    solveVector(t, rowStrideT, colStrideT, n, b, flags);
    return;
  }
  const flops = <f64>n * n * cols;
  const threadCount = getThreadCount(flops);
  if (threadCount === 1 || cols < 2 * MIN_TASK_COLS) {
    solveRecursively(t, rowStrideT, colStrideT, n, b, rowStrideB, cols, flags);
    return;
  }
  const job = allocateJob<TriangularJob>();
  job.t = t; job.rowStrideT = rowStrideT; job.colStrideT = colStrideT; job.n = n;
  job.b = b; job.rowStrideB = rowStrideB; job.cols = cols; job.flags = flags;
  job.colsPerTask = MIN_TASK_COLS * divideCeil(cols, MIN_TASK_COLS * TASKS_PER_THREAD * threadCount);
  forEachTask(solveColumnBlock, job, divideCeil(cols, job.colsPerTask), flops);
}

/** Substitution for one contiguous column, along the rows or the columns of T, whichever are contiguous. */
function solveVector(t: usize, rowStrideT: i32, colStrideT: i32, n: i32, x: usize, flags: i32): void {
  const isLower = (flags & LOWER_TRIANGULAR) !== 0;
  const isByRows = colStrideT === 1;
  for (let step = 0; step < n; step++) {
    const i = isLower ? step : n - 1 - step;
    // The off-diagonal part of row or column i starts at index `start`.
    const start = isLower === isByRows ? 0 : i + 1;
    const count = isLower === isByRows ? i : n - start;
    const entries = getAddress(t, i * max(rowStrideT, colStrideT) + start);
    let value = loadF64(x, i);
    if (isByRows) value -= dot(entries, getAddress(x, start), count);
    if (!(flags & UNIT_DIAGONAL)) value /= loadF64(t, i * (rowStrideT + colStrideT));
    storeF64(x, i, value);
    if (!isByRows) addScaled(getAddress(x, start), -value, entries, count);
  }
}

function solveColumnBlock(job: TriangularJob, taskIndex: i32): void {
  const colStart = taskIndex * job.colsPerTask;
  const b = getAddress(job.b, colStart);
  const cols = min(job.colsPerTask, job.cols - colStart);
  solveRecursively(job.t, job.rowStrideT, job.colStrideT, job.n, b, job.rowStrideB, cols, job.flags);
}

// biome-ignore format: one line per operand
function solveRecursively(
  t: usize, rowStrideT: i32, colStrideT: i32, n: i32,
  b: usize, rowStrideB: i32, cols: i32, flags: i32,
): void {
  const isLower = (flags & LOWER_TRIANGULAR) !== 0;
  if (n <= MAX_SUBSTITUTION_ORDER) {
    for (let step = 0; step < n; step++) {
      const i = isLower ? step : n - 1 - step;
      const row = getAddress(b, i * rowStrideB);
      for (let previousStep = 0; previousStep < step; previousStep++) {
        const j = isLower ? previousStep : n - 1 - previousStep;
        addScaled(row, -loadF64(t, i * rowStrideT + j * colStrideT), getAddress(b, j * rowStrideB), cols);
      }
      if (!(flags & UNIT_DIAGONAL)) scale(row, 1 / loadF64(t, i * (rowStrideT + colStrideT)), row, cols);
    }
    return;
  }
  // The half at `firstIndex` does not depend on the half at `secondIndex`.
  const splitIndex = ((n >> 1) + 3) & ~3;
  const firstIndex = isLower ? 0 : splitIndex, secondIndex = splitIndex - firstIndex;
  const firstOrder = isLower ? splitIndex : n - splitIndex, secondOrder = n - firstOrder;
  const firstB = getAddress(b, firstIndex * rowStrideB), secondB = getAddress(b, secondIndex * rowStrideB);
  const diagonalStride = rowStrideT + colStrideT;
  solveRecursively(
    getAddress(t, firstIndex * diagonalStride), rowStrideT, colStrideT, firstOrder,
    firstB, rowStrideB, cols, flags,
  );
  gemm(
    secondOrder, cols, firstOrder, -1,
    getAddress(t, secondIndex * rowStrideT + firstIndex * colStrideT), rowStrideT, colStrideT,
    firstB, rowStrideB, 1,
    secondB, rowStrideB, ACCUMULATE,
  );
  solveRecursively(
    getAddress(t, secondIndex * diagonalStride), rowStrideT, colStrideT, secondOrder,
    secondB, rowStrideB, cols, flags,
  );
}
