/**
 * SVD by one-sided Jacobi directly on the input, without preconditioning. The signs of the singular vectors are
 * arbitrary.
 */
import type { Pointer, Workspace } from '../../runtime/workspace.ts';
import { computeNorm, getMaxSafeExponent, MIN_NORMAL, orthogonalizeRowsExtendedRange } from '../extended-range.ts';
import { FACTOR_EXPONENT, getOrthogonalityTolerance } from '../jacobi.ts';
import type { RowSource } from '../row-source.ts';
import type { Svd } from './vectors.ts';

/** n scaled input vectors, each followed by a row of the identity that accumulates the rotations. */
interface AugmentedMatrix {
  pointer: Pointer;
  g: Float64Array;
  n: number;
  length: number;
  scale: number;
}

/** A matrix that needs more sweeps, or has a smaller ratio σ_min/σ_max, falls back to `computeFactoredSvd`. */
const MAX_DIRECT_SWEEPS = 12;
const MIN_SINGULAR_VALUE_RATIO = 2 ** -26;

/**
 * Whether direct Jacobi is faster than `computeFactoredSvd`, for `vectorCount` = min(rows, cols) and `entryCount`
 * entries.
 */
export function shouldUseDirectSvd(vectorCount: number, entryCount: number): boolean {
  return vectorCount <= 12 && entryCount <= (vectorCount <= 4 ? 2 ** 22 : vectorCount <= 6 ? 2 ** 15 : 2 ** 10);
}

/** Returns undefined if the matrix is ill-conditioned. */
export function tryDirectSvd(workspace: Workspace, source: RowSource): Svd | undefined {
  const { kernels } = workspace;
  const augmentedMatrix = loadAugmentedMatrix(workspace, source, FACTOR_EXPONENT);
  const { pointer, n, length } = augmentedMatrix;
  for (
    let sweeps = 1;
    kernels.runJacobiSweep(pointer, n, length, length + n, getOrthogonalityTolerance(length));
    sweeps++
  ) {
    if (sweeps === MAX_DIRECT_SWEEPS) return undefined;
  }
  const norms = new Float64Array(n);
  for (let i = 0, vector = pointer; i < n; i++, vector += 8 * (length + n))
    norms[i] = Math.sqrt(kernels.dot(vector, vector, length));
  const result = extractSvd(augmentedMatrix, norms, source);
  return result.values[n - 1] > MIN_SINGULAR_VALUE_RATIO * result.values[0] ? result : undefined;
}

export function computeSvdExtendedRange(workspace: Workspace, source: RowSource): Svd {
  const augmentedMatrix = loadAugmentedMatrix(workspace, source, getMaxSafeExponent(source.rows * source.cols));
  const { g, n, length } = augmentedMatrix;
  const norms = orthogonalizeRowsExtendedRange(g, n, length);
  // Rounding error over many sweeps changes the row norms of the accumulated rotation matrix.
  for (let i = 0; i < n; i++) normalizeVector(g.subarray(i * (length + n) + length).subarray(0, n));
  const directions = Array.from(norms, (_, i) => g.subarray(i * (length + n)).subarray(0, length));
  const basis = directions.filter((_, i) => norms[i] >= MIN_NORMAL);
  for (const vector of basis) normalizeVector(vector);
  for (const vector of directions.filter((_, i) => norms[i] < MIN_NORMAL))
    basis.push(fillOrthogonalVector(vector, basis));
  return extractSvd(augmentedMatrix, norms, source, true);
}

function normalizeVector(vector: Float64Array): Float64Array {
  const norm = computeNorm(vector, 0, vector.length);
  for (let j = 0; j < vector.length; j++) vector[j] /= norm;
  return vector;
}

/**
 * Overwrites `vector` with a unit vector orthogonal to `basis`, by Gram–Schmidt from the axis with the smallest
 * projection.
 */
function fillOrthogonalVector(vector: Float64Array, basis: Float64Array[]): Float64Array {
  const axisWeights = vector.map((_, j) =>
    basis.reduce((sum, basisVector) => sum + basisVector[j] * basisVector[j], 0),
  );
  vector.fill(0)[axisWeights.indexOf(axisWeights.reduce((a, b) => Math.min(a, b)))] = 1;
  for (const basisVector of [...basis, ...basis]) {
    const projection = vector.reduce((sum, entry, j) => sum + entry * basisVector[j], 0);
    for (let j = 0; j < vector.length; j++) vector[j] -= projection * basisVector[j];
  }
  return normalizeVector(vector);
}

function loadAugmentedMatrix(workspace: Workspace, source: RowSource, exponent: number): AugmentedMatrix {
  const { rows, cols } = source;
  const isTall = rows > cols;
  const n = isTall ? cols : rows;
  const length = isTall ? rows : cols;
  const augmentedSize = n * (length + n);
  const pointer = workspace.alloc(augmentedSize + rows * cols);
  source.loadFinite(workspace, 0, rows, pointer + 8 * augmentedSize);
  const scale = workspace.kernels.scaleToExponent(pointer + 8 * augmentedSize, rows * cols, exponent);
  const g = workspace.getView(pointer, augmentedSize + rows * cols);
  const stride = isTall ? cols : 1;
  for (let i = 0, targetIndex = 0; i < n; i++) {
    for (let j = 0, sourceIndex = augmentedSize + (isTall ? i : i * cols); j < length; j++, sourceIndex += stride)
      g[targetIndex++] = g[sourceIndex];
    for (let j = 0; j < n; j++) g[targetIndex++] = i === j ? 1 : 0;
  }
  return { pointer, g, n, length, scale };
}

/** Builds the SVD from the orthogonalized vectors in descending order of `norms`, which is overwritten. */
function extractSvd(
  { g, n, length, scale }: AugmentedMatrix,
  norms: Float64Array,
  { rows, cols }: RowSource,
  isNormalized = false,
): Svd {
  const u = new Float64Array(rows * n);
  const values = new Float64Array(n);
  const vt = new Float64Array(n * cols);
  const isTall = rows > cols;
  for (let k = 0; k < n; k++) {
    let maxIndex = 0;
    for (let i = 1; i < n; i++) if (norms[i] > norms[maxIndex]) maxIndex = i;
    const vectorOffset = maxIndex * (length + n);
    const inverseNorm = isNormalized ? 1 : 1 / norms[maxIndex];
    const uFactor = isTall ? inverseNorm : 1;
    const vFactor = isTall ? 1 : inverseNorm;
    for (
      let targetIndex = k, sourceIndex = isTall ? vectorOffset : vectorOffset + length;
      targetIndex < u.length;
      targetIndex += n
    )
      u[targetIndex] = uFactor * g[sourceIndex++];
    for (let j = 0, sourceIndex = isTall ? vectorOffset + length : vectorOffset; j < cols; j++)
      vt[k * cols + j] = vFactor * g[sourceIndex++];
    values[k] = norms[maxIndex] / scale;
    norms[maxIndex] = -1;
  }
  return { u: { rows, cols: n, data: u }, values, vt: { rows: n, cols, data: vt } };
}
