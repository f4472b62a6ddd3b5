// The kernels that TypeScript calls. Pointers are byte addresses; lengths and strides count float64 entries.
// Kernels never allocate, and static data is read-only, because several threads may share one memory.

export { gemm } from './blas/gemm';
export {
  addMagnitudes,
  addScaled,
  copy,
  dot,
  fill,
  fillIndices,
  findMaxAbs,
  findNonFinite,
  scale,
  scaleToExponent,
} from './blas/vector';
export { cholesky, computePivotTolerances } from './linalg/cholesky';
export { getTridiagonalEigenWorkSize, solveTridiagonalEigen } from './linalg/divide-and-conquer';
export { accumulateGramProduct } from './linalg/gram-product';
export { applyReflectorBlock, applyReflectors, computeReflector, getReflectorWorkSize } from './linalg/householder';
export { normalizeRows, runGramSweep, runJacobiSweep, sortRowsByNorm } from './linalg/jacobi';
export { factorLuPanel } from './linalg/lu';
export {
  addToDiagonal,
  clearLowerTriangle,
  gatherColumns,
  gatherRows,
  scatterColumns,
  scatterRows,
  symmetrize,
  transpose,
} from './linalg/matrix-layout';
export { factorPivotedLq } from './linalg/qr';
export { solveTriangular } from './linalg/triangular';
export { getTridiagonalizeWorkSize, tridiagonalize } from './linalg/tridiagonalize';
export { log } from './math/log';
export { deriveRandomKey, fillNormal, fillUniform, getShuffledIndex } from './math/random';
export { vectorBits } from './math/simd';
export * from './nn/index';
export * from './preprocessing/index';
export { getScratchByteLength, initializeThread, runTask } from './threads';
