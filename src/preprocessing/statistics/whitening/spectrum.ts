/** The eigenvalues and eigenvectors of a covariance D·R·D, from a factor of R. */

import { UPPER } from '../../../generated/constants.ts';
import { cholesky } from '../../../linalg/cholesky.ts';
import { orthogonalizeRows } from '../../../linalg/jacobi.ts';
import { solveTriangular } from '../../../linalg/triangular.ts';
import type { Pointer, Workspace } from '../../../runtime/workspace.ts';
import { createError } from '../../errors.ts';
import { mapColumns } from '../../pipeline/bindings.ts';
import { createFilledArray, generateArray, getMaxValue, norm, square } from '../../vectors.ts';
import {
  type CorrelationFactor,
  copyColumnsToWorkspace,
  getNonPivotColumns,
  type PivotedFactor,
  repivotFactor,
  scatterColumns,
  solvePivotBlock,
} from '../rank/factor.ts';
import { hasEigenvaluesAbove } from '../rank/wide-data.ts';

/** Up to this ratio of column standard deviations, scaling causes no significant loss of precision. */
const MAX_UNGRADED_STD_RATIO = 16;
/** Above this ratio of column standard deviations, the solver would underflow when squaring the smallest. */
const MAX_STD_RATIO = 1e100;
/** Whitening with the eigenvectors has an error of about ulp·σmax/σmin, which is acceptable up to this ratio. */
const MAX_SINGULAR_VALUE_RATIO = 1024;

function isGraded(workspace: Workspace, { u, rank, pivots }: CorrelationFactor, relativeStd: Float64Array): boolean {
  if (relativeStd.every((value) => value * MAX_UNGRADED_STD_RATIO >= 1)) return false;
  if (pivots) return true;
  // Pivoting wide data is slow, and such data is usually well-conditioned at any column scale.
  return workspace.withScope(() => {
    const scaled = workspace.copyIn(u);
    mapColumns(workspace, scaled, rank, { scale: relativeStd });
    return !hasEigenvaluesAbove(
      workspace,
      scaled,
      rank,
      relativeStd.length,
      square(norm(relativeStd) / MAX_SINGULAR_VALUE_RATIO),
    );
  });
}

/** Valid only within one `compute` call. Vectors are returned as rows, with one entry per input column. */
export class Spectrum {
  /** The square roots of the non-zero eigenvalues, descending. */
  readonly singularValues: Float64Array;
  private readonly workspace: Workspace;
  private readonly factor: CorrelationFactor;
  /** For graded column scales: the factor, repivoted by scaled residual. */
  private readonly gradedFactor?: PivotedFactor;
  /** The diagonal of D, divided by its maximum. */
  private readonly relativeStd: Float64Array;
  /** G = Jᵀ·U·D for an orthogonal J. Its rows are orthogonal, with lengths `norms`. */
  private readonly g: Pointer;
  private readonly norms: Float64Array;
  private readonly width: number;

  /** `columnStd` is the diagonal of D, with one entry per input column. */
  constructor(workspace: Workspace, factor: CorrelationFactor, columnStd: Float64Array) {
    const { columns } = factor;
    const maxStd = getMaxValue(columnStd);
    const relativeStd = generateArray(columns.length, (i) => columnStd[columns[i]] / maxStd);
    const underflowIndex = relativeStd.findIndex((value) => value * MAX_STD_RATIO < 1);
    if (underflowIndex >= 0)
      throw createError('unitsTooFarApart', { wide: columnStd.indexOf(maxStd), narrow: columns[underflowIndex] });
    this.workspace = workspace;
    this.factor = factor;
    this.relativeStd = relativeStd;
    this.width = columnStd.length;
    if (isGraded(workspace, factor, relativeStd))
      this.gradedFactor = repivotFactor(workspace, factor, { weight: relativeStd.map(square) });

    const { u, rank, pivots } = this.gradedFactor ?? factor;
    const order = pivots && Int32Array.from([...pivots, ...getNonPivotColumns({ columns, pivots })]);
    this.g = workspace.copyIn(u);
    mapColumns(workspace, this.g, rank, { scale: relativeStd });
    this.norms = rank
      ? orthogonalizeRows(workspace, this.g, rank, columns.length, { permutation: order }).norms
      : createFilledArray(0, 0);
    this.singularValues = this.norms.map((rowNorm) => rowNorm * maxStd);
  }

  /** Returns the first `axisCount` eigenvectors. */
  getAxes(axisCount: number): Float64Array {
    const { columns } = this.factor;
    return scatterColumns(
      this.workspace.getView(this.g, axisCount * columns.length),
      columns,
      this.width,
      (i) => 1 / this.norms[i],
    );
  }

  /**
   * Recomputes the eigenvectors for projection, or returns undefined if `getAxes` is accurate enough. Reconstruction
   * needs only small absolute errors, but projection needs much smaller ones in the entries for large-scale columns.
   */
  computeProjectors(axisCount: number): Float64Array | undefined {
    const { workspace, gradedFactor, norms, relativeStd } = this;
    if (!gradedFactor || axisCount === 0 || norms[0] <= MAX_SINGULAR_VALUE_RATIO * norms[axisCount - 1])
      return undefined;
    const { rank, columns, pivots } = gradedFactor;
    // The solves below amplify rounding error by the condition of all directions, including those that are not retained.
    if (axisCount < rank && MAX_UNGRADED_STD_RATIO * norms[0] < gradedFactor.amplification * norms[axisCount - 1])
      return undefined;
    const cols = columns.length;
    if (rank === cols) return this.computePivotProjectors(gradedFactor, axisCount);

    // A data row equals its pivot columns times M = U₁⁻¹U. Mᵀ(MMᵀ)⁻¹W also whitens it, and maps the null space to 0.
    const { kernels } = workspace;
    const w = this.whitenPivots(gradedFactor, axisCount);
    const [m, gram, result] = [
      workspace.copyIn(gradedFactor.u),
      workspace.alloc(rank * rank),
      workspace.alloc(axisCount * cols),
    ];
    solvePivotBlock(workspace, gradedFactor, m, cols, false);
    mapColumns(workspace, m, rank, { scale: relativeStd });
    for (const [i, j] of pivots.entries()) kernels.scale(m + 8 * i * cols, 1 / relativeStd[j], m + 8 * i * cols, cols);
    kernels.gemm(rank, rank, cols, 1, m, cols, 1, m, 1, cols, gram, rank, UPPER);
    cholesky(workspace, gram, rank, workspace.allocZeros(rank));
    solveTriangular(workspace, gram, rank, w, axisCount, true);
    solveTriangular(workspace, gram, rank, w, axisCount, false);
    kernels.gemm(axisCount, cols, rank, 1, w, 1, axisCount, m, cols, 1, result, cols, 0);
    return scatterColumns(workspace.getView(result, axisCount * cols), columns, this.width, (i) => norms[i]);
  }

  /** Returns projectors that are 0 outside the pivot columns, so they exclude the truncated residuals. */
  computePivotProjectors(factor: PivotedFactor, axisCount: number): Float64Array {
    const { workspace } = this;
    const { rank, columns, pivots } = factor;
    const rows = workspace.alloc(axisCount * rank);
    workspace.kernels.transpose(rows, this.whitenPivots(factor, axisCount), rank, axisCount);
    const pivotColumns = pivots.map((j) => columns[j]);
    return scatterColumns(workspace.getView(rows, axisCount * rank), pivotColumns, this.width, (i) => this.norms[i]);
  }

  /** Computes W = D₁⁻¹U₁⁻¹J (rank×axisCount), which whitens the pivot columns (subscript ₁). J = U₁⁻ᵀD₁⁻¹G₁ᵀ. */
  private whitenPivots(factor: PivotedFactor, axisCount: number): Pointer {
    const { workspace, relativeStd } = this;
    const { kernels } = workspace;
    const { rank, pivots } = factor;
    const w = workspace.alloc(rank * axisCount);
    const g1 = copyColumnsToWorkspace(
      workspace,
      workspace.copyOut(this.g, axisCount * relativeStd.length),
      relativeStd.length,
      pivots,
    );
    kernels.transpose(w, g1, axisCount, rank);
    const divideByStd = (): void => {
      for (const [i, j] of pivots.entries())
        kernels.scale(w + 8 * i * axisCount, 1 / relativeStd[j], w + 8 * i * axisCount, axisCount);
    };
    divideByStd();
    solvePivotBlock(workspace, factor, w, axisCount, true);
    solvePivotBlock(workspace, factor, w, axisCount, false);
    divideByStd();
    return w;
  }
}
