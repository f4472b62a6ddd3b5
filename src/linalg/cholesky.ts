import type { Pointer, Workspace } from '../runtime/workspace.ts';

export interface CholeskyFactor {
  rank: number;
  /** The pivots in order, then the dependent columns. U[i, permutation[j]] = 0 for j < i. */
  permutation: Int32Array;
}

/**
 * Overwrites the first `rank` rows of the symmetric n×n matrix `a` with U, so that a ≈ UᵀU. Column j is linearly
 * dependent once its residual is at most tolerances[j]. The pivot is the independent column with the largest
 * residual·pivotWeights[j], or the first one if `pivotWeights` is omitted. Later entries of a dependent column are set
 * to 0 if they are at rounding level.
 */
export function cholesky(
  workspace: Workspace,
  a: Pointer,
  n: number,
  tolerances: Pointer,
  pivotWeights?: Pointer,
  maxRank = n,
): CholeskyFactor {
  return workspace.withScope(() => {
    const permutation = workspace.alloc(n);
    const rank = workspace.kernels.cholesky(
      a,
      n,
      maxRank,
      tolerances,
      pivotWeights ?? 0,
      permutation,
      workspace.alloc(3 * n),
    );
    return { rank, permutation: workspace.getInt32View(permutation, n).slice() };
  });
}
