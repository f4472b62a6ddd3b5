/**
 * The largest eigenpairs of a symmetric operator, by block Lanczos with full reorthogonalization and thick restarts
 * (Wu and Simon, 2000). The start block is pseudorandom with a fixed seed.
 */
import { ACCUMULATE } from '../../generated/constants.ts';
import type { Pointer, Workspace } from '../../runtime/workspace.ts';
import type { Matrix } from '../matrix.ts';
import { getLeadingSign } from '../signs.ts';
import { createError } from '../solver-errors.ts';
import { factorLq, multiplyByQ } from '../solvers/lq.ts';
import { diagonalizeByDivideAndConquer } from '../tridiagonal-eigen.ts';
import { ConvergenceMonitor, type RitzValues } from './convergence.ts';
import type { SymmetricOperator } from './operators.ts';
import { getMaxBasisSize, NARROW_PRODUCT_COST } from './plan.ts';

export interface LeadingEigenpairs {
  /** In descending order. */
  values: Float64Array;
  /** The unit eigenvectors as rows, each with a positive largest entry. */
  vt: Matrix;
}

export interface KrylovOptions {
  /** The function name for error messages. */
  caller: string;
  count: number;
  /** The cost of the solver that the caller runs after a failure, or undefined if the matrix is too large for it. */
  fallbackCost?: number;
}

/** Entries that tie in exact arithmetic differ by the eigenvector's error, which is far above the Jacobi solver's. */
export const KRYLOV_TIE_TOLERANCE = 2 ** -24;
/** Noise of this relative size, below rounding error, lets the basis grow after it spans an invariant subspace. */
const PERTURBATION = 2 ** -56;
/** Convergence checks take at most about this fraction of the cost. */
const MAX_CHECK_FRACTION = 0.15;

/** Returns undefined if the result cannot be certified. Without a `fallbackCost`, throws NO_CONVERGENCE instead. */
export function computeLeadingEigenpairs(
  workspace: Workspace,
  operator: SymmetricOperator,
  { caller, count, fallbackCost }: KrylovOptions,
): LeadingEigenpairs | undefined {
  const { order, blockSize, passCost } = operator;
  const maxSize = getMaxBasisSize(count, blockSize);
  const basis = new KrylovBasis(workspace, operator, maxSize);
  const monitor = new ConvergenceMonitor(count, blockSize, passCost, fallbackCost);
  for (let passCount = 1, cost = 0, costAtLastCheck = 0; ; passCount++) {
    basis.extend();
    const { size } = basis;
    cost += passCost + 8 * size * order * blockSize * NARROW_PRODUCT_COST;
    const checkCost = 8 * size * size * size;
    const isCheckDue = size >= count + blockSize && checkCost <= MAX_CHECK_FRACTION * (cost - costAtLastCheck);
    if (isCheckDue || size === maxSize) {
      cost = costAtLastCheck = cost + checkCost;
      const verdict = monitor.checkRitzValues(basis.computeRitzPairs(count), cost);
      if (verdict === 'converged') return basis.getEigenpairs(count);
      if (verdict && fallbackCost !== undefined) return undefined;
      if (verdict) throw createError('krylovNotCertified', { caller, count, passCount, reason: verdict });
    }
    basis.orthonormalizeNextBlock();
    if (size === maxSize) basis.restart(blockSize * Math.floor(maxSize / 2 / blockSize));
  }
}

/** Orthonormal rows V, the projected matrix T = V·A·Vᵀ, and the block of rows that extends V next. */
class KrylovBasis {
  /** The number of rows of V. */
  size = 0;
  private readonly workspace: Workspace;
  private readonly operator: SymmetricOperator;
  private readonly maxSize: number;
  /** The rows of V, followed by the next block. */
  private readonly vectors: Pointer;
  /** The lower triangle of T, with rows `maxSize` entries apart. */
  private readonly projected: Pointer;
  /** The sorted eigenpairs of T at the last `computeRitzPairs`, with the eigenvectors as rows of `size` entries. */
  private ritzValues = new Float64Array(0);
  private readonly ritzVectors: Pointer;
  private randomPosition = 0;
  /** The noise to add to the next block. A block of zeros is replaced by noise. */
  private noiseStd = 1;

  constructor(workspace: Workspace, operator: SymmetricOperator, maxSize: number) {
    this.workspace = workspace;
    this.operator = operator;
    this.maxSize = maxSize;
    this.vectors = workspace.alloc((maxSize + operator.blockSize) * operator.order);
    this.projected = workspace.allocZeros(maxSize * maxSize);
    this.ritzVectors = workspace.alloc(maxSize * maxSize);
    workspace.kernels.fill(this.vectors, 0, operator.blockSize * operator.order);
    this.orthonormalizeNextBlock();
  }

  private get nextBlock(): Pointer {
    return this.vectors + 8 * this.size * this.operator.order;
  }

  /** Appends the next block to V, and replaces it with the component of its product with A that is orthogonal to V. */
  extend(): void {
    const { workspace, operator, maxSize } = this;
    const { kernels } = workspace;
    const { order, blockSize } = operator;
    const projectedRows = this.projected + 8 * this.size * maxSize;
    workspace.withScope(() => {
      const [x, y] = [workspace.alloc(order * blockSize), workspace.alloc(order * blockSize)];
      kernels.transpose(x, this.nextBlock, blockSize, order);
      operator.multiply(x, y);
      this.size += blockSize;
      kernels.transpose(this.nextBlock, y, order, blockSize);
    });
    this.noiseStd = PERTURBATION * kernels.findMaxAbs(this.nextBlock, order * blockSize) || 1;
    this.subtractProjection(projectedRows, maxSize);
  }

  /** Projects and normalizes until a projection removes little, which takes one round unless the block is singular. */
  orthonormalizeNextBlock(): void {
    const { workspace, nextBlock, size } = this;
    const { order, blockSize } = this.operator;
    this.addNoise();
    workspace.withScope(() => {
      const { kernels } = workspace;
      const reflectors = {
        pointer: workspace.alloc(blockSize * order),
        rows: blockSize,
        cols: order,
        count: blockSize,
      };
      const [l, coefficients] = [workspace.alloc(blockSize * blockSize), workspace.alloc(blockSize * size)];
      for (let isOrthogonal = false; !isOrthogonal;) {
        kernels.copy(reflectors.pointer, nextBlock, blockSize * order);
        factorLq(workspace, reflectors, l);
        kernels.fill(nextBlock, 0, blockSize * order);
        for (let i = 0; i < blockSize; i++) kernels.fill(nextBlock + 8 * i * (order + 1), 1, 1);
        multiplyByQ(workspace, reflectors, nextBlock, blockSize, true);
        this.subtractProjection(coefficients, size);
        // Removing coefficients of norm c changes the inner products within the block by c².
        isOrthogonal = !(kernels.dot(coefficients, coefficients, blockSize * size) > Number.EPSILON);
      }
    });
  }

  /** Diagonalizes T. It must be called between `extend` and `orthonormalizeNextBlock`. */
  computeRitzPairs(count: number): RitzValues {
    const { workspace, size, ritzVectors } = this;
    const { order, blockSize } = this.operator;
    return workspace.withScope(() => {
      const { kernels } = workspace;
      const upper = workspace.alloc(size * size);
      for (let i = 0; i < size; i++)
        kernels.copy(ritzVectors + 8 * i * size, this.projected + 8 * i * this.maxSize, size);
      kernels.transpose(upper, ritzVectors, size, size);
      const scale = kernels.scaleToExponent(upper, size * size, 0);
      const eigenpairs = diagonalizeByDivideAndConquer(workspace, upper, size);
      const unsorted = workspace.copyOut(eigenpairs.values, size);
      const indices = [...unsorted.keys()].sort((i, j) => unsorted[j] - unsorted[i]);
      kernels.gatherRows(ritzVectors, eigenpairs.vectors, workspace.copyInIndices(indices), size, size);
      this.ritzValues = Float64Array.from(indices, (i) => unsorted[i] / scale);

      // Only the last block of V has a product with A outside V, so it alone contributes to the residuals.
      const residual = workspace.alloc(order);
      const residualNorms = new Float64Array(count).map((_, i) => {
        const weights = ritzVectors + 8 * ((i + 1) * size - blockSize);
        kernels.gemm(1, order, blockSize, 1, weights, size, 1, this.nextBlock, order, 1, residual, order, 0);
        return Math.sqrt(kernels.dot(residual, residual, order));
      });
      return { values: this.ritzValues, residualNorms };
    });
  }

  getEigenpairs(count: number): LeadingEigenpairs {
    const { workspace } = this;
    const { order } = this.operator;
    const vectors = this.combineRitzVectors(count);
    for (let i = 0, row = vectors; i < count; i++, row += 8 * order)
      workspace.kernels.scale(row, getLeadingSign(workspace.getView(row, order), KRYLOV_TIE_TOLERANCE), row, order);
    const vt = { rows: count, cols: order, data: workspace.copyOut(vectors, count * order) };
    return { values: this.ritzValues.slice(0, count), vt };
  }

  /** Replaces V with its first `retainedCount` Ritz vectors, for which T is diagonal. */
  restart(retainedCount: number): void {
    const { workspace, nextBlock, maxSize } = this;
    const { order, blockSize } = this.operator;
    workspace.withScope(() =>
      workspace.kernels.copy(this.vectors, this.combineRitzVectors(retainedCount), retainedCount * order),
    );
    this.size = retainedCount;
    workspace.kernels.copy(this.nextBlock, nextBlock, blockSize * order);
    const projected = workspace.getView(this.projected, maxSize * maxSize).fill(0);
    for (let i = 0; i < retainedCount; i++) projected[i * (maxSize + 1)] = this.ritzValues[i];
  }

  private combineRitzVectors(count: number): Pointer {
    const { workspace, size } = this;
    const { order } = this.operator;
    const result = workspace.alloc(count * order);
    workspace.kernels.gemm(count, order, size, 1, this.ritzVectors, size, 1, this.vectors, order, 1, result, order, 0);
    return result;
  }

  /** W −= C·V for the next block W, where C = W·Vᵀ is written to `coefficients`, with rows `stride` entries apart. */
  private subtractProjection(coefficients: Pointer, stride: number): void {
    const { workspace, vectors, nextBlock, size } = this;
    const { order, blockSize } = this.operator;
    const { gemm } = workspace.kernels;
    gemm(blockSize, size, order, 1, nextBlock, order, 1, vectors, 1, order, coefficients, stride, 0);
    gemm(blockSize, order, size, -1, coefficients, stride, 1, vectors, order, 1, nextBlock, order, ACCUMULATE);
  }

  private addNoise(): void {
    const { workspace } = this;
    const length = this.operator.blockSize * this.operator.order;
    workspace.withScope(() => {
      const noise = workspace.alloc(length);
      workspace.kernels.fillNormal(0, this.randomPosition, noise, length);
      workspace.kernels.addScaled(this.nextBlock, this.noiseStd, noise, length);
    });
    this.randomPosition += length;
  }
}
