import { addScaled, copy, dot, fill } from '../blas/vector';
import { getAddress, loadF64, multiplyAdd, multiplySubtract, storeF64, sumGroupOfFour, sumLanes } from '../math/simd';
import { allocateJob, forEachTask, getPanelScratch } from '../threads';
import { computeReflector } from './householder';

/**
 * The trailing rows are assigned round-robin to partitions, one task each. The count depends only on the matrix order.
 */
const MAX_PARTITIONS = 8;
const ROWS_PER_PARTITION = 64;

/** One fused pass over the trailing matrix: A −= v·wᵀ + w·vᵀ for the previous reflector, and y = A·x for the next. */
@unmanaged
class TrailingUpdateJob {
  a: usize;
  n: i32;
  firstRow: i32;
  partitionCount: i32;
  v: usize;
  w: usize;
  x: usize;
  /** The contribution to y of the upper triangle, including the diagonal. */
  rowSums: usize;
  /** n entries per partition: its contribution to y from the strictly lower triangle. */
  y: usize;
}

export function getTridiagonalizeWorkSize(n: i32): i32 {
  return (MAX_PARTITIONS + 2) * n;
}

/**
 * Reduces a symmetric matrix to tridiagonal form: A = Q·T·Qᵀ, with Q = H[0]···H[n−2].
 *
 * a     n×n; only the upper triangle is read. The first n − 1 rows receive the reflectors for `applyReflectors`.
 * d, e  receive T's diagonal and, in e[0..n−1), its off-diagonal.
 * work  getTridiagonalizeWorkSize(n).
 */
export function tridiagonalize(a: usize, n: i32, d: usize, e: usize, work: usize): void {
  const w = work;
  const rowSums = getAddress(work, n);
  const y = getAddress(rowSums, n);
  fill(w, 0, n);
  for (let k = 0, v = w; k < n; k++) {
    const x = getAddress(a, k * n);
    addScaled(getAddress(x, k), -loadF64(v, k), getAddress(w, k), n - k);
    addScaled(getAddress(x, k), -loadF64(w, k), getAddress(v, k), n - k);
    storeF64(d, k, loadF64(x, k));
    const firstRow = k + 1;
    const length = n - firstRow;
    if (length === 0) return;
    fill(x, 0, firstRow);
    storeF64(e, k, computeReflector(getAddress(x, firstRow), length));

    const job = allocateJob<TrailingUpdateJob>();
    job.a = a;
    job.n = n;
    job.firstRow = firstRow;
    job.partitionCount = max(1, min(MAX_PARTITIONS, (length / ROWS_PER_PARTITION) & ~1));
    job.v = v;
    job.w = w;
    job.x = x;
    job.rowSums = rowSums;
    job.y = y;
    // The flop count is tripled: each partition stays in its thread's cache between passes, so threads help at smaller
    // sizes.
    forEachTask(updatePartition, job, job.partitionCount, 12.0 * length * length);

    copy(getAddress(w, firstRow), getAddress(rowSums, firstRow), length);
    for (let partitionIndex = 0; partitionIndex < job.partitionCount; partitionIndex++)
      addScaled(getAddress(w, firstRow), 1, getAddress(y, partitionIndex * n + firstRow), length);
    addScaled(
      getAddress(w, firstRow),
      -0.5 * dot(getAddress(w, firstRow), getAddress(x, firstRow), length),
      getAddress(x, firstRow),
      length,
    );
    v = x;
  }
}

/** Rows are paired from the last row up, so the entries right of each pair's 2×2 diagonal block have an even count. */
function updatePartition(job: TrailingUpdateJob, partitionIndex: i32): void {
  const y = getAddress(job.y, partitionIndex * job.n);
  fill(getAddress(y, job.firstRow), 0, job.n - job.firstRow);
  let i = job.n - 2 - 2 * partitionIndex;
  for (; i >= job.firstRow; i -= 2 * job.partitionCount) updateRowPair(job, i, y);
  if (i + 1 === job.firstRow) updateRow(job, job.firstRow, y);
}

function updateRow(job: TrailingUpdateJob, i: i32, y: usize): void {
  const row = getAddress(job.a, i * job.n + i);
  const length = job.n - i;
  addScaled(row, -loadF64(job.v, i), getAddress(job.w, i), length);
  addScaled(row, -loadF64(job.w, i), getAddress(job.v, i), length);
  addScaled(getAddress(y, i + 1), loadF64(job.x, i), getAddress(row, 1), length - 1);
  storeF64(job.rowSums, i, dot(row, getAddress(job.x, i), length));
}

// biome-ignore format: keeps the low and high vectors of each operation on one line
function updateRowPair(job: TrailingUpdateJob, i: i32, y: usize): void {
  const v = job.v, w = job.w, x = job.x;
  const upperRow = getAddress(job.a, i * job.n), lowerRow = getAddress(upperRow, job.n);
  const end = getAddress(0, job.n);
  let j = getAddress(0, i);
  const v0 = v128.load64_splat(v + j), v1 = v128.load64_splat(v + j, 8);
  const w0 = v128.load64_splat(w + j), w1 = v128.load64_splat(w + j, 8);
  const x0 = v128.load64_splat(x + j), x1 = v128.load64_splat(x + j, 8);

  // The 2×2 diagonal block temporarily stores both off-diagonal entries, and contributes to y only once. One more pair
  // of columns is peeled if needed, so that the remaining column count is a multiple of 4.
  storeF64(lowerRow, i, loadF64(upperRow, i + 1));
  let head0 = f64x2.splat(0), head1 = head0;
  do {
    const vs = v128.load(v + j), ws = v128.load(w + j), xs = v128.load(x + j);
    const a0 = inline.always(applyRankTwoUpdate(v128.load(upperRow + j), v0, w0, vs, ws));
    const a1 = inline.always(applyRankTwoUpdate(v128.load(lowerRow + j), v1, w1, vs, ws));
    v128.store(upperRow + j, a0);
    v128.store(lowerRow + j, a1);
    head0 = multiplyAdd(a0, xs, head0);
    head1 = multiplyAdd(a1, xs, head1);
    if (j > getAddress(0, i)) v128.store(y + j, multiplyAdd(a1, x1, multiplyAdd(a0, x0, v128.load(y + j))));
    j += 16;
  } while ((end - j) & 16);
  const headSums = f64x2(sumLanes(head0), sumLanes(head1));

  const zero = f64x2.splat(0);
  let low0 = zero, high0 = zero, low1 = zero, high1 = zero;
  for (; j < end; j += 32) {
    const vLow = v128.load(v + j), vHigh = v128.load(v + j, 16), wLow = v128.load(w + j), wHigh = v128.load(w + j, 16);
    const a0 = inline.always(applyRankTwoUpdate(v128.load(upperRow + j), v0, w0, vLow, wLow));
    const b0 = inline.always(applyRankTwoUpdate(v128.load(upperRow + j, 16), v0, w0, vHigh, wHigh));
    v128.store(upperRow + j, b0, 16); v128.store(upperRow + j, a0);
    const a1 = inline.always(applyRankTwoUpdate(v128.load(lowerRow + j), v1, w1, vLow, wLow));
    const b1 = inline.always(applyRankTwoUpdate(v128.load(lowerRow + j, 16), v1, w1, vHigh, wHigh));
    v128.store(lowerRow + j, b1, 16); v128.store(lowerRow + j, a1);
    const xLow = v128.load(x + j), xHigh = v128.load(x + j, 16);
    low0 = multiplyAdd(a0, xLow, low0); high0 = multiplyAdd(b0, xHigh, high0);
    low1 = multiplyAdd(a1, xLow, low1); high1 = multiplyAdd(b1, xHigh, high1);
    const yLow = multiplyAdd(a1, x1, multiplyAdd(a0, x0, v128.load(y + j)));
    v128.store(y + j, multiplyAdd(b1, x1, multiplyAdd(b0, x0, v128.load(y + j, 16))), 16);
    v128.store(y + j, yLow);
  }
  // V8 converts accumulators to 256 bits only if they end in a pair of adjacent stores.
  const sums = getPanelScratch();
  v128.store(sums, high0, 16); v128.store(sums, low0);
  v128.store(sums, high1, 48); v128.store(sums, low1, 32);
  v128.store(getAddress(job.rowSums, i), f64x2.add(headSums, f64x2(sumGroupOfFour(sums, 0), sumGroupOfFour(sums, 1))));
}

/** Returns two entries of row i minus vᵢ·w + wᵢ·v. */
function applyRankTwoUpdate(entries: v128, vi: v128, wi: v128, vs: v128, ws: v128): v128 {
  return multiplySubtract(wi, vs, multiplySubtract(vi, ws, entries));
}
