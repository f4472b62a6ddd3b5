// Cuppen's divide-and-conquer eigensolver for symmetric tridiagonal matrices: solve two halves, then merge them by a
// rank-one update. Its error is small only relative to the largest eigenvalue, so it is used as a warm start for
// Jacobi.

import { gemm } from '../blas/gemm';
import { copy, fill, fillIndices, findMaxAbs, rotate, sortIndices } from '../blas/vector';
import { getAddress, loadF64, loadI32, storeF64, storeI32, ULP } from '../math/simd';
import { addToDiagonal } from './matrix-layout';
import { padToMultipleOfFour, solveSecular } from './secular';
import { diagonalizeByShiftedQr } from './shifted-qr';

/** Up to this order, QR iteration is faster than further recursion. */
const MAX_LEAF_ORDER = 24;

/** The columns in which an eigenvector can be nonzero. Skipping the others halves the cost of a merge. */
enum Support {
  Left,
  Both,
  Right,
  /** The rank-one update does not change this eigenvector. */
  Deflated,
}

export function getTridiagonalEigenWorkSize(n: i32): i32 {
  return (2 * n + 9) * padToMultipleOfFour(n);
}

/**
 * d        n: the diagonal. Overwritten with the eigenvalues, unsorted.
 * e        n − 1: the off-diagonal.
 * vectors  n×n: receives the eigenvectors as rows.
 * work     getTridiagonalEigenWorkSize(n).
 */
export function solveTridiagonalEigen(d: usize, e: usize, n: i32, vectors: usize, work: usize): void {
  fill(vectors, 0, n * n);
  addToDiagonal(vectors, n, 1);
  solveRecursively(d, e, n, vectors, n, work);
}

function solveRecursively(d: usize, e: usize, n: i32, vectors: usize, stride: i32, work: usize): void {
  if (n <= MAX_LEAF_ORDER) {
    diagonalizeByShiftedQr(d, e, n, vectors, stride);
    return;
  }
  const leftSize = n >> 1;
  const coupling = loadF64(e, leftSize - 1);
  storeF64(d, leftSize - 1, loadF64(d, leftSize - 1) - abs(coupling));
  storeF64(d, leftSize, loadF64(d, leftSize) - abs(coupling));
  solveRecursively(d, e, leftSize, vectors, stride, work);
  solveRecursively(
    getAddress(d, leftSize),
    getAddress(e, leftSize),
    n - leftSize,
    getAddress(vectors, leftSize * stride + leftSize),
    stride,
    work,
  );
  if (coupling !== 0) mergeEigenpairs(d, n, leftSize, coupling, vectors, stride, work);
}

function mergeEigenpairs(
  d: usize,
  n: i32,
  leftSize: i32,
  coupling: f64,
  vectors: usize,
  stride: i32,
  work: usize,
): void {
  const z = work;
  const poles = getAddress(z, n);
  const weights = getAddress(poles, padToMultipleOfFour(n));
  const eigenvalues = getAddress(weights, padToMultipleOfFour(n));
  const permutation = getAddress(eigenvalues, n);
  const support = getAddress(permutation, n);
  const groupPermutation = getAddress(support, n);
  const secularWork = getAddress(groupPermutation, n);
  const previousVectors = getAddress(secularWork, 2 * padToMultipleOfFour(n));
  const secularVectors = getAddress(previousVectors, n * n);

  for (let i = 0; i < n; i++) {
    storeF64(
      z,
      i,
      i < leftSize
        ? loadF64(vectors, i * stride + leftSize - 1)
        : copysign(1.0, coupling) * loadF64(vectors, i * stride + leftSize),
    );
    storeI32(support, i, i < leftSize ? Support.Left : Support.Right);
  }
  fillIndices(permutation, n);
  sortIndices(permutation, d, n);
  const matrixScale = max(findMaxAbs(d, n), abs(coupling));
  const activeCount = deflate(d, z, n, abs(coupling), 2 * ULP * matrixScale, permutation, support, vectors, stride);

  // Copy the eigenvectors to `previousVectors`, grouped by support, with the deflated ones last.
  let copiedCount = 0;
  let leftOnlyCount = 0;
  let leftSupportCount = 0;
  for (let group = Support.Left; group <= Support.Right; group++) {
    for (let j = 0; j < activeCount; j++) {
      const i = loadI32(permutation, j);
      if (loadI32(support, i) !== group) continue;
      storeF64(poles, j, loadF64(d, i) / matrixScale);
      storeF64(weights, j, loadF64(z, i));
      copy(getAddress(previousVectors, copiedCount * n), getAddress(vectors, i * stride), n);
      storeI32(groupPermutation, copiedCount++, j);
    }
    if (group === Support.Left) leftOnlyCount = copiedCount;
    if (group === Support.Both) leftSupportCount = copiedCount;
  }
  for (let i = 0; i < n; i++) {
    if (loadI32(support, i) !== Support.Deflated) continue;
    storeF64(eigenvalues, copiedCount, loadF64(d, i));
    copy(getAddress(previousVectors, copiedCount++ * n), getAddress(vectors, i * stride), n);
  }

  solveSecular(
    poles,
    weights,
    activeCount,
    abs(coupling) / matrixScale,
    eigenvalues,
    secularVectors,
    groupPermutation,
    secularWork,
  );
  const secularStride = padToMultipleOfFour(activeCount);
  gemm(
    activeCount,
    leftSize,
    leftSupportCount,
    1,
    secularVectors,
    secularStride,
    1,
    previousVectors,
    n,
    1,
    vectors,
    stride,
    0,
  );
  const previousRightBlock = getAddress(previousVectors, leftOnlyCount * n + leftSize);
  gemm(
    activeCount,
    n - leftSize,
    activeCount - leftOnlyCount,
    1,
    getAddress(secularVectors, leftOnlyCount),
    secularStride,
    1,
    previousRightBlock,
    n,
    1,
    getAddress(vectors, leftSize),
    stride,
    0,
  );
  for (let i = activeCount; i < n; i++) copy(getAddress(vectors, i * stride), getAddress(previousVectors, i * n), n);
  for (let i = 0; i < n; i++)
    storeF64(d, i, i < activeCount ? loadF64(eigenvalues, i) * matrixScale : loadF64(eigenvalues, i));
}

/**
 * Deflates each eigenvector that the update ρ·z·zᵀ changes by at most `tolerance`: either zᵢ is negligible, or two
 * eigenvalues are nearly equal and a Givens rotation zeroes one of their weights. Moves the indices of the remaining
 * eigenvectors to the front of `permutation`, and returns their count.
 */
// biome-ignore format: groups the parameters as inputs, then outputs
function deflate(
  d: usize, z: usize, n: i32, rho: f64, tolerance: f64,
  permutation: usize, support: usize, vectors: usize, stride: i32,
): i32 {
  let activeCount = 0;
  for (let j = 0; j < n; j++) {
    const i = loadI32(permutation, j);
    const weight = loadF64(z, i);
    if (rho * abs(weight) <= tolerance) {
      storeI32(support, i, Support.Deflated);
      continue;
    }
    if (activeCount > 0) {
      const previousIndex = loadI32(permutation, activeCount - 1);
      const previousWeight = loadF64(z, previousIndex);
      const difference = loadF64(d, previousIndex) - loadF64(d, i);
      const squaredNorm = weight * weight + previousWeight * previousWeight;
      if (abs(difference * weight * previousWeight) <= tolerance * squaredNorm) {
        const norm = sqrt(squaredNorm);
        const sin = previousWeight / norm;
        rotate(getAddress(vectors, i * stride), getAddress(vectors, previousIndex * stride), weight / norm, sin, n);
        storeF64(z, i, norm);
        storeF64(d, i, loadF64(d, i) + sin * sin * difference);
        storeF64(d, previousIndex, loadF64(d, previousIndex) - sin * sin * difference);
        if (loadI32(support, i) !== loadI32(support, previousIndex)) storeI32(support, i, Support.Both);
        storeI32(support, previousIndex, Support.Deflated);
        activeCount--;
      }
    }
    storeI32(permutation, activeCount++, i);
  }
  return activeCount;
}
