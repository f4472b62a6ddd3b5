import { ACCUMULATE, UPPER } from '../generated/constants.ts';
import type { Pointer, Workspace } from '../runtime/workspace.ts';
import { cholesky } from './cholesky.ts';

export function allocIdentity(workspace: Workspace, n: number): Pointer {
  const entries = workspace.allocZeros(n * n);
  workspace.kernels.addToDiagonal(entries, n, 1);
  return entries;
}

export function allocFilled(workspace: Workspace, count: number, value: number): Pointer {
  const entries = workspace.alloc(count);
  workspace.kernels.fill(entries, value, count);
  return entries;
}

/** Extends the first `rank` rows of the n×n matrix `v`, which must be orthonormal, to an orthogonal matrix. */
export function completeBasis(workspace: Workspace, v: Pointer, rank: number, n: number): void {
  if (rank === n) return;
  workspace.withScope(() => {
    const { kernels } = workspace;
    const [approximateProjector, projector] = [allocIdentity(workspace, n), workspace.allocZeros(n * n)];
    kernels.gemm(n, n, rank, -1, v, 1, n, v, n, 1, approximateProjector, n, ACCUMULATE);
    // Squaring I − VᵀV squares the orthogonality error of V, which the last pivots would amplify by up to n.
    kernels.gemm(n, n, n, 1, approximateProjector, n, 1, approximateProjector, n, 1, projector, n, UPPER);
    // The Cholesky factor of a projector has orthonormal rows that span its range. Until the factorization is complete,
    // some residual is at least 1/n, so no pivot tolerance is needed.
    cholesky(workspace, projector, n, allocFilled(workspace, n, -1), allocFilled(workspace, n, 1), n - rank);
    const complement = v + 8 * rank * n;
    kernels.copy(complement, projector, (n - rank) * n);
    kernels.normalizeRows(complement, n - rank, n);
  });
}
