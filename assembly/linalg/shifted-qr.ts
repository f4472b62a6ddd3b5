import { findMaxAbs, rotate, scale } from '../blas/vector';
import { getAddress, loadF64, storeF64, ULP } from '../math/simd';

/** Reaching this limit is not an error: the result is only a warm start, and Jacobi corrects it. */
const MAX_ITERATIONS_PER_EIGENVALUE = 30;
/**
 * An off-diagonal entry below this, relative to the largest entry, is treated as 0 so that its square cannot cause
 * underflow.
 */
const MIN_COUPLING: f64 = 1e-60;
const MIN_SQUARED_PRODUCT: f64 = 1e-150;

/**
 * Diagonalizes a small symmetric tridiagonal matrix by the QR method with Wilkinson's shift.
 *
 * d, e     the diagonal, overwritten with the eigenvalues, and the off-diagonal, which is destroyed.
 * vectors  n×n, with rows `stride` entries apart. Every rotation is applied to them.
 */
export function diagonalizeByShiftedQr(d: usize, e: usize, n: i32, vectors: usize, stride: i32): void {
  const matrixScale = max(MIN_COUPLING, max(findMaxAbs(d, n), findMaxAbs(e, n - 1)));
  scale(d, 1 / matrixScale, d, n);
  scale(e, 1 / matrixScale, e, n - 1);
  for (let lastIndex = n - 1; lastIndex > 0; lastIndex--) {
    for (let iteration = 0; iteration < MAX_ITERATIONS_PER_EIGENVALUE; iteration++) {
      let firstIndex = lastIndex;
      while (firstIndex > 0 && isCoupled(d, e, firstIndex - 1)) firstIndex--;
      if (firstIndex === lastIndex) break;
      runQrIteration(d, e, firstIndex, lastIndex, vectors, stride, n);
    }
  }
  scale(d, matrixScale, d, n);
}

function isCoupled(d: usize, e: usize, k: i32): bool {
  return abs(loadF64(e, k)) > MIN_COUPLING + ULP * (abs(loadF64(d, k)) + abs(loadF64(d, k + 1)));
}

/**
 * Rotation k eliminates eₖ against a pivot; rₖ is the norm of the two. The pivot times r₀···rₖ₋₁ is a leading principal
 * minor of the shifted matrix. The recurrences for the minors and the squared product use only multiplication and
 * addition, which keeps square roots and divisions out of the loop-carried dependency.
 */
function runQrIteration(
  d: usize,
  e: usize,
  firstIndex: i32,
  lastIndex: i32,
  vectors: usize,
  stride: i32,
  n: i32,
): void {
  const halfDifference = 0.5 * (loadF64(d, lastIndex - 1) - loadF64(d, lastIndex));
  const squaredCoupling = loadF64(e, lastIndex - 1) * loadF64(e, lastIndex - 1);
  const shift =
    loadF64(d, lastIndex) -
    squaredCoupling /
      (halfDifference + copysign(sqrt(halfDifference * halfDifference + squaredCoupling), halfDifference));

  let minor = loadF64(d, firstIndex) - shift;
  let previousMinor: f64 = 1;
  let squaredProduct: f64 = 1;
  let product: f64 = 1;
  let inverseProduct: f64 = 1;
  let sin: f64 = 0;
  /** The current diagonal entry of the shifted matrix, after the preceding rotations. */
  let diagonal = minor;
  for (let k = firstIndex; k < lastIndex; k++) {
    const coupling = loadF64(e, k);
    const nextEntry = loadF64(d, k + 1);
    const nextMinor = minor * (nextEntry - shift) - previousMinor * (coupling * coupling);
    squaredProduct = minor * minor + squaredProduct * (coupling * coupling);
    const nextProduct = sqrt(squaredProduct);
    if (k > firstIndex) storeF64(e, k - 1, sin * nextProduct * inverseProduct);
    inverseProduct = 1 / nextProduct;
    const cos = minor * inverseProduct;
    sin = coupling * product * inverseProduct;
    const nextDiagonal = cos * (nextMinor * inverseProduct);
    storeF64(d, k, nextEntry + (diagonal - nextDiagonal));
    inline.always(rotate(getAddress(vectors, k * stride), getAddress(vectors, (k + 1) * stride), cos, sin, n));

    diagonal = nextDiagonal;
    previousMinor = minor;
    minor = nextMinor;
    product = nextProduct;
    if (squaredProduct < MIN_SQUARED_PRODUCT) {
      minor *= inverseProduct;
      previousMinor = cos;
      squaredProduct = product = inverseProduct = 1;
    }
  }
  storeF64(e, lastIndex - 1, sin * minor * inverseProduct);
  storeF64(d, lastIndex, diagonal + shift);
}
