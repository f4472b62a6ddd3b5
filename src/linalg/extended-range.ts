/**
 * Jacobi's method for matrices whose entries span most of the float64 range. The kernels square their inputs, so small
 * entries would underflow. These loops square only ratios, and are much slower.
 */
import type { Pointer, Workspace } from '../runtime/workspace.ts';
import { allocIdentity } from './basis.ts';
import { getOrthogonalityTolerance } from './jacobi.ts';
import type { Matrix } from './matrix.ts';
import type { RowSource } from './row-source.ts';
import { createError } from './solver-errors.ts';

/** One sweep may reduce an entry by only 16 of the 600 orders of magnitude in the float64 range. */
const MAX_SWEEPS = 200;
/** The smallest normal float64. Smaller magnitudes have reduced precision. */
export const MIN_NORMAL: number = 2 ** -1022;

export function assertNoOverflow(
  { caller, name }: RowSource,
  maxMagnitude: number,
  kind: 'eigenvalue' | 'singular value',
): void {
  if (maxMagnitude < Infinity) return;
  throw createError('spectrumOverflow', { caller, name, kind });
}

/** Returns the ratio of the largest to the smallest nonzero magnitude among every `stride`-th entry. */
export function computeDynamicRange(entries: Float64Array, stride: number): number {
  let minMagnitude = Infinity;
  let maxMagnitude = 0;
  for (let i = 0; i < entries.length; i += stride) {
    minMagnitude = Math.min(minMagnitude, Math.abs(entries[i]) || minMagnitude);
    maxMagnitude = Math.max(maxMagnitude, Math.abs(entries[i]));
  }
  return maxMagnitude / minMagnitude;
}

/** Returns a binary exponent up to which `count` entries are guaranteed to have a finite L2 norm. */
export function getMaxSafeExponent(count: number): number {
  return 1020 - ((32 - Math.clz32(count)) >> 1);
}

function argsortDescending(n: number, getKey: (i: number) => number): number[] {
  return [...Array(n).keys()].sort((i, j) => getKey(j) - getKey(i));
}

/**
 * Calls `rotatePair` on all index pairs, by descending magnitude, until a sweep rotates none. Returns the sweep count.
 */
function sweepPairs(
  n: number,
  getMagnitude: (i: number) => number,
  rotatePair: (i: number, j: number) => boolean,
): number {
  for (let sweeps = 1; sweeps <= MAX_SWEEPS; sweeps++) {
    let hasRotated = false;
    const permutation = argsortDescending(n, getMagnitude);
    for (let i = 0; i < n; i++)
      for (let j = i + 1; j < n; j++) if (rotatePair(permutation[i], permutation[j])) hasRotated = true;
    if (!hasRotated) return sweeps;
  }
  throw createError('jacobiNotConverged', { sweepCount: MAX_SWEEPS });
}

/** (x, y) = cos·(x + tan·y, y − tan·x), for `count` entries that start at offsets `x` and `y`, `stride` apart. */
function applyRotation(a: Float64Array, x: number, y: number, count: number, stride: number, tan: number): void {
  const cos = 1 / Math.sqrt(1 + tan * tan);
  for (let k = 0; k < count * stride; k += stride) {
    const xEntry = a[x + k];
    a[x + k] = cos * (xEntry + tan * a[y + k]);
    a[y + k] = cos * (a[y + k] - tan * xEntry);
  }
}

/** Returns the L2 norm of a[start..start + count), scaled to avoid overflow and underflow. */
export function computeNorm(a: Float64Array, start: number, count: number): number {
  let [maxMagnitude, sum] = [0, 0];
  for (let k = start; k < start + count; k++) maxMagnitude = Math.max(maxMagnitude, Math.abs(a[k]));
  for (let k = start; k < start + count; k++) sum += (a[k] / maxMagnitude) * (a[k] / maxMagnitude);
  return maxMagnitude && maxMagnitude * Math.sqrt(sum);
}

/**
 * Rotates the rows of `g`, n×(cols + n), until their first `cols` entries are orthogonal, and returns the norms of
 * those.
 */
export function orthogonalizeRowsExtendedRange(g: Float64Array, n: number, cols: number): Float64Array {
  const rowStride = cols + n;
  const norms = new Float64Array(n).map((_, i) => computeNorm(g, i * rowStride, cols));
  sweepPairs(
    n,
    (i) => norms[i],
    (i, j) => {
      const [largerRow, smallerRow] = norms[i] < norms[j] ? [j, i] : [i, j];
      if (norms[smallerRow] < MIN_NORMAL) return false;
      const [x, y] = [largerRow * rowStride, smallerRow * rowStride];
      let cosine = 0;
      for (let k = 0; k < cols; k++) cosine += (g[x + k] / norms[largerRow]) * (g[y + k] / norms[smallerRow]);
      if (Math.abs(cosine) <= 2 * getOrthogonalityTolerance(cols)) return false;

      const ratio = norms[smallerRow] / norms[largerRow];
      const halfDifference = 0.5 * (1 - ratio * ratio);
      const tan =
        (cosine * ratio) /
        (halfDifference + Math.sqrt(halfDifference * halfDifference + cosine * ratio * cosine * ratio));
      if (Math.abs(tan) >= MIN_NORMAL) applyRotation(g, x, y, rowStride, 1, tan);
      // If the angle underflows, the rotation changes only the row of smaller norm.
      else for (let k = 0; k < cols; k++) g[y + k] -= cosine * norms[smallerRow] * (g[x + k] / norms[largerRow]);
      for (const row of [i, j]) norms[row] = computeNorm(g, row * rowStride, cols);
      return true;
    },
  );
  return norms;
}

/**
 * Two-sided Jacobi, accurate for the small eigenvalues of a graded matrix (Demmel and Veselić). Both buffers are n×n.
 */
export function computeEigenExtendedRange(
  workspace: Workspace,
  source: RowSource,
  matrixBuffer: Pointer,
  vectorBuffer: Pointer,
): { values: Float64Array; vt: Matrix; sweeps: number } {
  const { kernels } = workspace;
  const n = source.rows;
  source.loadFinite(workspace, 0, n, matrixBuffer);
  const scale = kernels.scaleToExponent(matrixBuffer, n * n, getMaxSafeExponent(n * n));
  kernels.symmetrize(matrixBuffer, n, Infinity);
  const vectors = allocIdentity(workspace, n);
  const [a, v] = [workspace.getView(matrixBuffer, n * n), workspace.getView(vectors, n * n)];

  const sweeps = sweepPairs(
    n,
    (i) => Math.abs(a[i * n + i]),
    (i, j) => {
      const [xx, yy, xy] = [a[i * n + i], a[j * n + j], a[i * n + j]];
      if (Math.abs(xy) <= Number.EPSILON * Math.sqrt(Math.abs(xx)) * Math.sqrt(Math.abs(yy))) return false;
      const rotationScale = Math.max(Math.abs(xx - yy), Math.abs(xy));
      const [halfDifference, offDiagonal] = [(0.5 * (xx - yy)) / rotationScale, xy / rotationScale];
      const tan =
        offDiagonal /
        (halfDifference +
          (halfDifference < 0 ? -1 : 1) * Math.sqrt(halfDifference * halfDifference + offDiagonal * offDiagonal));
      applyRotation(a, i * n, j * n, n, 1, tan);
      applyRotation(a, i, j, n, n, tan);
      applyRotation(v, i * n, j * n, n, 1, tan);
      a[i * n + i] = xx + tan * xy;
      a[j * n + j] = yy - tan * xy;
      a[i * n + j] = a[j * n + i] = 0;
      return true;
    },
  );

  const permutation = argsortDescending(n, (i) => a[i * n + i]);
  const values = Float64Array.from(permutation, (i) => a[i * n + i] / scale);
  kernels.gatherRows(vectorBuffer, vectors, workspace.copyInIndices(permutation), n, n);
  kernels.normalizeRows(vectorBuffer, n, n);
  return { values, vt: { rows: n, cols: n, data: workspace.copyOut(vectorBuffer, n * n) }, sweeps };
}
