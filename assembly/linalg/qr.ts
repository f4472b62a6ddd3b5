import { addScaled, copy, dot, fill, fillIndices } from '../blas/vector';
import { divideCeil, getAddress, loadI32, storeF64, storeI32 } from '../math/simd';
import { allocateJob, forEachTask } from '../threads';
import { choosePivot } from './cholesky';
import { computeReflector } from './householder';
import { swapEntries } from './matrix-layout';

const ENTRIES_PER_TASK = 4096;

@unmanaged
class ReflectionJob {
  /** The reflector. The rows to transform follow it, `stride` entries apart. */
  reflector: usize;
  stride: i32;
  rows: i32;
  rowsPerTask: i32;
  width: i32;
  /** Receives the squared norm of each row, excluding its first entry. */
  residuals: usize;
  zeroThreshold: f64;
}

/**
 * Householder LQ with row pivoting, equivalent to column-pivoted QR of Aᵀ: row permutation[i] of A is row i of L·Q.
 * Returns the rank, at most `maxRank`, which must not exceed min(rows, cols).
 *
 * a                         rows×cols. Receives the reflectors for `applyReflectors`: Q = [I 0]·H[rank−1]···H[0].
 * tolerances, pivotWeights  `rows` entries each, as in `cholesky`. A residual is a row's remaining squared norm.
 * zeroThreshold             The remainder of a row is set to 0 once its residual is below this.
 * l                         receives the rows×maxRank lower trapezoidal factor.
 * permutation               receives `rows` indices.
 * work                      `rows` entries.
 */
// biome-ignore format: groups the parameters as matrix, pivoting options, outputs
export function factorPivotedLq(
  a: usize, rows: i32, cols: i32,
  maxRank: i32, tolerances: usize, pivotWeights: usize, zeroThreshold: f64,
  l: usize, permutation: usize, work: usize,
): i32 {
  const residuals = work;
  fillIndices(permutation, rows);
  fill(l, 0, rows * maxRank);
  for (let i = 0; i < rows; i++) storeF64(residuals, i, dot(getAddress(a, i * cols), getAddress(a, i * cols), cols));

  let k = 0;
  for (; k < maxRank; k++) {
    const pivot = choosePivot(k, rows, residuals, tolerances, pivotWeights, permutation);
    if (pivot < 0) break;
    for (let j = 0; j < cols; j++) swapEntries(a, k * cols + j, pivot * cols + j);
    const pivotRow = loadI32(permutation, pivot);
    storeI32(permutation, pivot, loadI32(permutation, k));
    storeI32(permutation, k, pivotRow);

    const row = getAddress(a, k * cols);
    copy(getAddress(l, k * maxRank), row, k);
    fill(row, 0, k);
    storeF64(l, k * maxRank + k, computeReflector(getAddress(row, k), cols - k));

    const job = allocateJob<ReflectionJob>();
    job.reflector = getAddress(row, k);
    job.stride = cols;
    job.rows = rows - k - 1;
    job.width = cols - k;
    job.rowsPerTask = divideCeil(ENTRIES_PER_TASK, job.width);
    job.residuals = getAddress(residuals, k + 1);
    job.zeroThreshold = zeroThreshold;
    forEachTask(reflectRows, job, divideCeil(job.rows, job.rowsPerTask), 6.0 * job.rows * job.width);
  }
  for (let i = k; i < rows; i++) copy(getAddress(l, i * maxRank), getAddress(a, i * cols), k);
  return k;
}

function reflectRows(job: ReflectionJob, taskIndex: i32): void {
  for (let i = taskIndex * job.rowsPerTask; i < min(job.rows, (taskIndex + 1) * job.rowsPerTask); i++) {
    const row = getAddress(job.reflector, (i + 1) * job.stride);
    addScaled(row, -dot(row, job.reflector, job.width), job.reflector, job.width);
    // Recomputed while the row is in cache, because downdating the previous residual would cause cancellation.
    const residual = dot(getAddress(row, 1), getAddress(row, 1), job.width - 1);
    storeF64(job.residuals, i, residual);
    if (residual < job.zeroThreshold) fill(getAddress(row, 1), 0, job.width - 1);
  }
}
