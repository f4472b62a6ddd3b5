/** Preconditioned Jacobi SVD: reduces the matrix to a triangular factor, then runs one-sided Jacobi on that factor. */
import type { Pointer, Workspace } from '../../runtime/workspace.ts';
import { allocIdentity, completeBasis } from '../basis.ts';
import { assertNoOverflow } from '../extended-range.ts';
import { FACTOR_EXPONENT, orthogonalizeRows } from '../jacobi.ts';
import { createZeroMatrix } from '../matrix.ts';
import { factorPivotedLq } from '../qr.ts';
import { RowSource } from '../row-source.ts';
import { loadVectors, type Svd, storeVectors } from './vectors.ts';

/** An SVD in the workspace. Singular vectors are rows on both sides, and their signs are arbitrary. */
interface WorkspaceSvd {
  /** rows×rows */
  left: Pointer;
  values: Float64Array;
  /** rows×cols */
  right: Pointer;
}

/**
 * A row with a smaller diagonal entry, relative to the first, is treated as 0, because its fourth power would
 * underflow.
 */
const MIN_DIAGONAL_RATIO = 2 ** -380;

/**
 * Vectors are split into blocks of 1 to 2 times this length, which fit in cache and reduce the size at least fourfold.
 */
function getBlockLength(vectorCount: number): number {
  return Math.max(4 * vectorCount, Math.ceil(2 ** 16 / vectorCount));
}

/** Returns the peak workspace size of `computeFactoredSvd`, which occurs in `computeWideSvd`. */
export function estimateFactoredSvdBytes(vectorCount: number, length: number): number {
  const maxBlockLength = Math.min(length, 2 * getBlockLength(vectorCount));
  return 8 * (2 * vectorCount * maxBlockLength + 13 * vectorCount * vectorCount + 36 * maxBlockLength);
}

/**
 * The signs of the singular vectors are arbitrary. Singular values below about MIN_DIAGONAL_RATIO·σ_max are returned as
 * 0.
 */
export function computeFactoredSvd(workspace: Workspace, source: RowSource): Svd {
  const { rows, cols } = source;
  const [n, length, isTall] = [Math.min(rows, cols), Math.max(rows, cols), rows > cols];
  const blockCount = Math.floor(length / getBlockLength(n));
  if (blockCount > 1) return computeBlockedSvd(workspace, source, blockCount);

  const [u, vt] = [createZeroMatrix(rows, n), createZeroMatrix(n, cols)];
  const vectors = loadVectors(workspace, source, 0, length);
  const { left, values, right } = computeWideSvd(workspace, vectors, n, length);
  workspace.kernels.transpose(vectors, isTall ? right : left, n, rows);
  u.data.set(workspace.getView(vectors, rows * n));
  vt.data.set(workspace.getView(isTall ? left : right, n * cols));
  return { u, values, vt };
}

/**
 * Factors each block as S·Q, with S square. The concatenated S factors have the singular values of the input, and their
 * singular vectors times each Q give the long singular vectors. Each Q is stored in the output, so the workspace needs
 * only one block at a time.
 */
function computeBlockedSvd(workspace: Workspace, source: RowSource, blockCount: number): Svd {
  const { kernels } = workspace;
  const { rows, cols } = source;
  const [n, length, isTall] = [Math.min(rows, cols), Math.max(rows, cols), rows > cols];
  const longVectors = createZeroMatrix(rows, cols);
  const squareFactors = createZeroMatrix(n, blockCount * n);
  const forEachBlock = (callback: (blockIndex: number, start: number, count: number) => void): void => {
    const getBlockStart = (blockIndex: number): number => Math.floor((blockIndex * length) / blockCount);
    for (let b = 0; b < blockCount; b++)
      workspace.withScope(() => callback(b, getBlockStart(b), getBlockStart(b + 1) - getBlockStart(b)));
  };

  forEachBlock((blockIndex, start, count) => {
    const blockVectors = loadVectors(workspace, source, start, count);
    const scale = kernels.scaleToExponent(blockVectors, n * count, FACTOR_EXPONENT);
    const { l, permutation, multiplyByQ } = factorPivotedLq(workspace, blockVectors, n, count);
    storeVectors(workspace, multiplyByQ(allocIdentity(workspace, n), n), longVectors, start, count);
    const squareFactor = workspace.alloc(n * n);
    kernels.scatterRows(squareFactor, l, permutation, n, n);
    kernels.scale(squareFactor, 1 / scale, squareFactor, n * n);
    assertNoOverflow(source, kernels.findMaxAbs(squareFactor, n * n), 'singular value');
    storeVectors(workspace, squareFactor, squareFactors, blockIndex * n, n);
  });

  const reducedSvd = workspace.withScope(() => computeFactoredSvd(workspace, new RowSource(squareFactors, 'svd', 'a')));
  const [bases, weights] = [longVectors, reducedSvd.vt].map((matrix) => new RowSource(matrix, 'svd', 'a'));
  forEachBlock((blockIndex, start, count) => {
    const [w, q] = [loadVectors(workspace, weights, blockIndex * n, n), loadVectors(workspace, bases, start, count)];
    const vectors = workspace.alloc(n * count);
    kernels.gemm(n, count, n, 1, w, n, 1, q, count, 1, vectors, count, 0);
    storeVectors(workspace, vectors, longVectors, start, count);
  });
  if (!isTall) return { ...reducedSvd, vt: longVectors };
  const transposedMatrix = workspace.alloc(n * n);
  kernels.transpose(transposedMatrix, workspace.copyIn(reducedSvd.u.data), n, n);
  return {
    u: longVectors,
    values: reducedSvd.values,
    vt: { rows: n, cols: n, data: workspace.copyOut(transposedMatrix, n * n) },
  };
}

/**
 * Computes the SVD of the rows×cols matrix `a`, where rows ≤ cols, and overwrites `a`. Two pivoted factorizations give
 * a triangular factor on which Jacobi is accurate under both row and column scaling of `a` (Drmač and Veselić, 2008).
 */
function computeWideSvd(workspace: Workspace, a: Pointer, rows: number, cols: number): WorkspaceSvd {
  const { kernels } = workspace;
  const n = rows;
  const scale = kernels.scaleToExponent(a, rows * cols, FACTOR_EXPONENT);

  // A = P₁·L₁·Q₁ and L₁ᵀ = P₂·L₂·Q₂, so A = P₁·Q₂ᵀ·G·P₂ᵀ·Q₁ with G = L₂ᵀ.
  const firstLq = factorPivotedLq(workspace, a, rows, cols);
  const transposedMatrix = workspace.alloc(n * n);
  kernels.transpose(transposedMatrix, firstLq.l, n, n);
  const secondLq = factorPivotedLq(workspace, transposedMatrix, n, n);
  const triangle = firstLq.l;
  kernels.transpose(triangle, secondLq.l, n, n);

  // Rotating [G I] gives [Σ·Zᵀ Jᵀ], where G = J·Σ·Zᵀ.
  const augmented = workspace.allocZeros(2 * n * n);
  const [triangleView, augmentedView] = [workspace.getView(triangle, n * n), workspace.getView(augmented, 2 * n * n)];
  let rank = 0;
  for (let i = 0; i < n; i++) {
    if (Math.abs(triangleView[i * n + i]) > MIN_DIAGONAL_RATIO * Math.abs(triangleView[0])) rank++;
    augmentedView.set(triangleView.subarray(i * n, (i + 1) * n), 2 * i * n);
    augmentedView[2 * i * n + n + i] = 1;
  }
  const values = new Float64Array(n);
  const { norms } = orthogonalizeRows(workspace, augmented, rank, n, { augmentedCols: n });
  values.set(norms.map((norm) => norm / scale));

  const work = workspace.alloc(n);
  const left = secondLq.multiplyByQ(augmented + 8 * n, n, 2 * n);
  kernels.scatterColumns(left, n, n, firstLq.permutation, work);

  const zt = triangle;
  for (let i = 0; i < rank; i++) kernels.scale(zt + 8 * i * n, 1 / norms[i], augmented + 16 * i * n, n);
  completeBasis(workspace, zt, rank, n);
  kernels.scatterColumns(zt, n, n, secondLq.permutation, work);
  return { left, values, right: firstLq.multiplyByQ(zt, n) };
}
