// The quantile transform to standard normal scores, and its inverse. `chunk` is row-major rows×cols. Each column has
// `knotCount` ascending knots: its quantiles at evenly spaced probabilities from 0 to 1.

import { exp } from '../math/exp';
import { log } from '../math/log';
import { getAddress, loadF64, loadI32, multiplyAdd, storeF64 } from '../math/simd';
import { getPanelScratch } from '../threads';

/** Probabilities are clipped to this distance from 0 and 1, as in scikit-learn, which bounds scores to ±5.2. */
const MIN_TAIL_PROBABILITY: f64 = 1e-7 - f64.EPSILON;

/**
 * Replaces each finite value with its normal score. A value equal to several knots gets their average rank. Uses
 * 8·rows bytes of this thread's scratch.
 */
export function toNormalScores(chunk: usize, rows: i32, cols: i32, knots: usize, knotCount: i32): void {
  // Column by column, so that one column's knots stay in the cache.
  for (let j = 0; j < cols; j++) toRanks(getAddress(chunk, j), rows, cols, getAddress(knots, j * knotCount), knotCount);
  for (let i = 0; i < rows * cols; i++) storeF64(chunk, i, inline.always(computeNormalQuantile(loadF64(chunk, i))));
}

function toRanks(column: usize, rows: i32, stride: i32, knots: usize, knotCount: i32): void {
  const minKnot = loadF64(knots, 0);
  const maxKnot = loadF64(knots, knotCount - 1);
  const rankStep = 1 / <f64>(knotCount - 1);
  const lowerIndices = getPanelScratch();
  const tieIndices = lowerIndices + ((<usize>rows) << 2);
  inline.always(searchKnots(lowerIndices, column, rows, stride, knots, knotCount, false));
  for (let i = 0, hasSearchedTies = false; i < rows; i++) {
    const x = loadF64(column, i * stride);
    let rank = <f64>(x > minKnot);
    if (x > minKnot && x < maxKnot) {
      const lowerIndex = loadI32(lowerIndices, i);
      let fraction = (x - loadF64(knots, lowerIndex)) / (loadF64(knots, lowerIndex + 1) - loadF64(knots, lowerIndex));
      if (loadF64(knots, lowerIndex + 1) === x) {
        // Rows before i have been overwritten with ranks, so their search results are invalid, but they are not read.
        if (!hasSearchedTies) inline.always(searchKnots(tieIndices, column, rows, stride, knots, knotCount, true));
        hasSearchedTies = true;
        fraction = <f64>(loadI32(tieIndices, i) - lowerIndex + 1) / 2;
      }
      rank = (<f64>lowerIndex + fraction) * rankStep;
    }
    storeF64(column, i * stride, rank);
  }
}

/**
 * For each value x, writes to `indices` the index of the last knot < x, or ≤ x if `inclusive`. The binary searches are
 * branch-free and interleaved to hide load latency.
 */
function searchKnots(
  indices: usize,
  column: usize,
  rows: i32,
  stride: i32,
  knots: usize,
  knotCount: i32,
  inclusive: bool,
): void {
  const end = indices + ((<usize>rows) << 2);
  memory.fill(indices, 0, end - indices);
  for (let half = knotCount >> 1; half > 0; knotCount -= half, half = knotCount >> 1) {
    const probeKnots = getAddress(knots, half);
    for (
      let indexAddress = indices, address = column;
      indexAddress < end;
      indexAddress += 4, address = getAddress(address, stride)
    ) {
      const index = load<i32>(indexAddress);
      const knot = loadF64(probeKnots, index);
      store<i32>(
        indexAddress,
        index + (half & -(<i32>(inclusive ? knot <= load<f64>(address) : knot < load<f64>(address)))),
      );
    }
  }
}

/** The inverse of `toNormalScores`. Scores outside the clipped range map to the first or last knot. */
export function fromNormalScores(chunk: usize, rows: i32, cols: i32, knots: usize, knotCount: i32): void {
  const maxScore = computeNormalQuantile(1);
  for (let j = 0; j < cols; j++, knots = getAddress(knots, knotCount)) {
    for (
      let address = getAddress(chunk, j), end = getAddress(address, rows * cols);
      address < end;
      address = getAddress(address, cols)
    ) {
      const z = load<f64>(address);
      const position = (abs(z) < maxScore ? computeNormalCdf(z) : <f64>(z > 0)) * (knotCount - 1);
      const lowerKnot = loadF64(knots, <i32>position);
      store<f64>(address, lowerKnot + (loadF64(knots, <i32>ceil(position)) - lowerKnot) * (position - floor(position)));
    }
  }
}

// Rational approximations from Wichura's algorithm AS 241 (1988), with numerator and denominator coefficients
// interleaved.
const CENTRAL_COEFFICIENTS = memory.data<f64>([
  3.387132872796366608, 1, 133.14166789178437745, 42.313330701600911252, 1971.5909503065514427, 687.1870074920579083,
  13731.693765509461125, 5394.1960214247511077, 45921.953931549871457, 21213.794301586595867, 67265.770927008700853,
  39307.89580009271061, 33430.575583588128105, 28729.085735721942674, 2509.0809287301226727, 5226.495278852854561,
]);
const TAIL_COEFFICIENTS = memory.data<f64>([
  1.42343711074968357734, 1, 4.6303378461565452959, 2.05319162663775882187, 5.7694972214606914055,
  1.6763848301838038494, 3.64784832476320460504, 0.68976733498510000455, 1.27045825245236838258, 0.14810397642748007459,
  0.24178072517745061177, 0.0151986665636164571966, 0.0227238449892691845833, 5.475938084995344946e-4,
  7.7454501427834140764e-4, 1.05075007164441684324e-9,
]);

/** Φ⁻¹(p), accurate to about 1e-15, with p clipped by MIN_TAIL_PROBABILITY. */
function computeNormalQuantile(p: f64): f64 {
  const q = p - 0.5;
  if (abs(q) <= 0.425) return q * inline.always(evaluateRational(CENTRAL_COEFFICIENTS, 0.180625 - q * q));
  return copysign(
    evaluateRational(TAIL_COEFFICIENTS, sqrt(-log(max(q < 0 ? p : 1 - p, MIN_TAIL_PROBABILITY))) - 1.6),
    q,
  );
}

/** Evaluates the numerator and the denominator in the two SIMD lanes, using Estrin's scheme. */
function evaluateRational(coefficients: usize, r: f64): f64 {
  const x = f64x2.splat(r);
  const square = f64x2.mul(x, x);
  const low = multiplyAdd(evaluateLinear(coefficients + 32, x), square, evaluateLinear(coefficients, x));
  const high = multiplyAdd(evaluateLinear(coefficients + 96, x), square, evaluateLinear(coefficients + 64, x));
  const polynomials = multiplyAdd(high, f64x2.mul(square, square), low);
  return f64x2.extract_lane(polynomials, 0) / f64x2.extract_lane(polynomials, 1);
}

function evaluateLinear(coefficients: usize, x: v128): v128 {
  return multiplyAdd(v128.load(coefficients, 16), x, v128.load(coefficients));
}

/** Φ(z) = ½ + φ(z)·(z + z³/3 + z⁵/15 + …), with absolute error 1e-15. All terms have the same sign, so none cancel. */
function computeNormalCdf(z: f64): f64 {
  let sum: f64 = 0;
  for (let term = z, divisor: f64 = 3; sum + term !== sum; divisor += 2) {
    sum += term;
    term *= (z * z) / divisor;
  }
  return 0.5 + (sum * f64x2.extract_lane(exp(f64x2.splat(-0.5 * z * z)), 0)) / sqrt(2 * Math.PI);
}
