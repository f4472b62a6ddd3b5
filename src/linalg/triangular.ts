import { LOWER_TRIANGULAR } from '../generated/constants.ts';
import type { Pointer, Workspace } from '../runtime/workspace.ts';

/** The triangle of the contiguous n×n matrix at `pointer` that `flags` selects, as in the `solveTriangular` kernel. */
export interface Triangle {
  pointer: Pointer;
  n: number;
  flags: number;
}

/** B = T⁻¹·B, or T⁻ᵀ·B if `transposed`. B is n×cols. */
export function solveWithTriangle(
  { kernels }: Workspace,
  { pointer, n, flags }: Triangle,
  b: Pointer,
  cols: number,
  transposed = false,
): void {
  if (transposed) kernels.solveTriangular(pointer, 1, n, n, b, cols, cols, flags ^ LOWER_TRIANGULAR);
  else kernels.solveTriangular(pointer, n, 1, n, b, cols, cols, flags);
}

/** B = U⁻¹·B, or U⁻ᵀ·B if `transposed`. U is upper triangular, n×n; B is n×cols. */
export function solveTriangular(
  workspace: Workspace,
  u: Pointer,
  n: number,
  b: Pointer,
  cols: number,
  transposed: boolean,
): void {
  solveWithTriangle(workspace, { pointer: u, n, flags: 0 }, b, cols, transposed);
}

/**
 * Returns a lower bound on ‖A⁻¹‖₁, where A is the product of `factors`, or Infinity if A is singular. It takes one step
 * of Hager's method from a pseudorandom vector. The bound is tight if A is close to a singular matrix.
 */
export function estimateInverseNorm(workspace: Workspace, factors: Triangle[]): number {
  const { kernels } = workspace;
  const { n } = factors[0];
  const x = workspace.alloc(n);
  kernels.fillUniform(0, 0, x, n);
  for (const factor of factors) solveWithTriangle(workspace, factor, x, 1);
  const entries = workspace.getView(x, n);
  for (let i = 0; i < n; i++) entries[i] = entries[i] < 0 ? -1 : 1;
  for (let i = factors.length - 1; i >= 0; i--) solveWithTriangle(workspace, factors[i], x, 1, true);
  return kernels.findNonFinite(x, n) < 0 ? kernels.findMaxAbs(x, n) : Infinity;
}
