// Householder reflectors H = I − v·vᵀ, stored as rows v with ‖v‖² = 2, or v = 0 for the identity.

import { ACCUMULATE, UPPER } from '../blas/constants';
import { gemm } from '../blas/gemm';
import { copy, dot, fill, scale } from '../blas/vector';
import { getAddress, loadF64, storeF64 } from '../math/simd';
import { LOWER_TRIANGULAR, UNIT_DIAGONAL } from './constants';
import { solveTriangular } from './triangular';

/** A smaller sum of squares has lost precision to underflow. Callers scale their matrices well above this. */
const MIN_SQUARED_NORM: f64 = 1e-280;

/** Overwrites x with the reflector that maps it to (β, 0, …, 0), and returns β. */
export function computeReflector(x: usize, count: i32): f64 {
  const alpha = loadF64(x, 0);
  const tailSquaredNorm = dot(getAddress(x, 1), getAddress(x, 1), count - 1);
  if (tailSquaredNorm < MIN_SQUARED_NORM) {
    fill(x, 0, count);
    return alpha;
  }
  const beta = -copysign(sqrt(alpha * alpha + tailSquaredNorm), alpha);
  storeF64(x, 0, alpha - beta);
  scale(x, 1 / sqrt(beta * (beta - alpha)), x, count);
  return beta;
}

const REFLECTOR_BLOCK_SIZE = 32;

export function getReflectorWorkSize(rows: i32, cols: i32): i32 {
  return REFLECTOR_BLOCK_SIZE * (REFLECTOR_BLOCK_SIZE + rows + cols);
}

/**
 * C = C·H[reflectorCount−1]···H[1]·H[0], using blocked reflectors.
 *
 * v     reflectorCount×cols. Row i is reflector i, and is zero left of column i.
 * c     rows×cols.
 * work  getReflectorWorkSize(rows, cols).
 */
export function applyReflectors(v: usize, reflectorCount: i32, c: usize, rows: i32, cols: i32, work: usize): void {
  // Forming a block of b reflectors costs as much as applying it to b/2 rows, so small `rows` uses small blocks.
  const blockSize = rows < 4 * REFLECTOR_BLOCK_SIZE ? 8 : REFLECTOR_BLOCK_SIZE;
  for (let end = reflectorCount; end > 0; end -= blockSize) {
    const start = max(0, end - blockSize);
    const panel = getAddress(v, start * cols + start);
    applyReflectorBlock(panel, end - start, getAddress(c, start), rows, cols - start, cols, false, work);
  }
}

/**
 * C = C·H[count−1]···H[0], or C·H[0]···H[count−1] if `isForward`.
 *
 * v, c  count×cols and rows×cols, both with rows `stride` entries apart.
 * work  count·(count + rows + cols).
 */
// biome-ignore format: one line per operand
export function applyReflectorBlock(
  v: usize, count: i32,
  c: usize, rows: i32, cols: i32, stride: i32,
  isForward: bool, work: usize,
): void {
  const gram = work;
  const y = getAddress(gram, count * count);
  const coefficients = getAddress(y, count * cols);
  // The product is I − YᵀV, where Y = S⁻¹V and S is the unit upper triangle of VVᵀ. The forward order transposes S.
  gemm(count, count, cols, 1, v, stride, 1, v, 1, stride, gram, count, UPPER);
  for (let i = 0; i < count; i++) copy(getAddress(y, i * cols), getAddress(v, i * stride), cols);
  const flags = UNIT_DIAGONAL | (isForward ? LOWER_TRIANGULAR : 0);
  solveTriangular(gram, isForward ? 1 : count, isForward ? count : 1, count, y, cols, cols, flags);
  gemm(rows, count, cols, 1, c, stride, 1, y, 1, cols, coefficients, count, 0);
  gemm(rows, cols, count, -1, coefficients, count, 1, v, stride, 1, c, stride, ACCUMULATE);
}
