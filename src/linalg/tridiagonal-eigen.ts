import type { Pointer, Workspace } from '../runtime/workspace.ts';

/**
 * Allocates the unsorted eigenvalues, and the eigenvectors as rows, of the symmetric n×n matrix in the upper triangle of
 * `a`, which is overwritten. Divide and conquer is fast, but its errors are relative to the largest eigenvalue.
 * `onProgress` receives the completed fraction of the time.
 */
export function diagonalizeByDivideAndConquer(
  workspace: Workspace,
  a: Pointer,
  n: number,
  onProgress?: (fraction: number) => void,
): { values: Pointer; vectors: Pointer } {
  const { kernels } = workspace;
  const [values, offDiagonal, vectors] = [workspace.alloc(n), workspace.alloc(n), workspace.alloc(n * n)];
  const work = workspace.alloc(
    Math.max(
      kernels.getTridiagonalizeWorkSize(n),
      kernels.getTridiagonalEigenWorkSize(n),
      kernels.getReflectorWorkSize(n, n),
    ),
  );
  kernels.tridiagonalize(a, n, values, offDiagonal, work);
  onProgress?.(0.4);
  kernels.solveTridiagonalEigen(values, offDiagonal, n, vectors, work);
  onProgress?.(0.6);
  kernels.applyReflectors(a, n - 1, vectors, n, n, work);
  onProgress?.(1);
  return { values, vectors };
}
