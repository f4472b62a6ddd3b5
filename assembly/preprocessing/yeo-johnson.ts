// The Yeo–Johnson transform ψ(x) = (eᵖᵘ − 1)/p, where u = sign(x)·log(1 + |x|), and p is λ for x ≥ 0 and λ − 2 for x <
// 0.
//
// Far from 0, ψ can saturate so that all values round to the same number. Therefore u is measured from an origin, the
// training value nearest to 0. This changes ψ only by an affine map, which standardization removes.

import { exp, expm1 } from '../math/exp';
import { computeLogPair } from '../math/log';
import { divideCeil, getAddress, loadF64, storeF64, storePair, sumLanes } from '../math/simd';
import { allocateJob, forEachTask, getPanelScratch } from '../threads';
import { YEO_JOHNSON_FLOPS } from './constants';

/** Outputs are clamped to this magnitude, so that inputs far outside the training range give finite results. */
const MAX_OUTPUT: f64 = 1e300;

function clampMagnitude(x: f64, limit: f64): f64 {
  return abs(x) > limit ? copysign(limit, x) : x;
}

function log1p(x: v128, one: v128): v128 {
  const sum = f64x2.add(one, x);
  return f64x2.add(inline.always(computeLogPair(sum)), f64x2.div(f64x2.sub(x, f64x2.sub(sum, one)), sum));
}

function computeLogDistancePair(x: v128, origin: v128, one: v128): v128 {
  const difference = f64x2.sub(x, origin);
  const magnitude = f64x2.abs(difference);
  const base = f64x2.add(one, f64x2.pmin(f64x2.abs(x), f64x2.abs(origin)));
  return v128.or(inline.always(log1p(f64x2.div(magnitude, base), one)), v128.xor(difference, magnitude));
}

/** Returns u(x) − u(origin) without cancellation. `x` and `origin` must not have opposite signs. */
export function computeLogDistance(x: f64, origin: f64): f64 {
  return f64x2.extract_lane(computeLogDistancePair(f64x2.splat(x), f64x2.splat(origin), f64x2.splat(1)), 0);
}

/** Replaces each of x[0..count) with `computeLogDistance(x, origin)`, and returns the sum of the results. */
export function toLogDistances(x: usize, count: i32, origin: f64): f64 {
  const origins = f64x2.splat(origin);
  const one = f64x2.splat(1);
  let sum = f64x2.splat(0);
  for (let i = 0; i < count; i += 2) {
    const pair = i + 1 < count ? v128.load(getAddress(x, i)) : v128.load64_lane(getAddress(x, i), origins, 0);
    const distances = inline.always(computeLogDistancePair(pair, origins, one));
    storePair(getAddress(x, i), distances, i + 1 < count);
    sum = f64x2.add(sum, distances);
  }
  return sumLanes(sum);
}

function computeBoxCoxPair(u: v128, exponent: v128, epsilon: v128): v128 {
  const t = f64x2.mul(exponent, u);
  return v128.bitselect(u, f64x2.div(inline.always(expm1(t)), exponent), f64x2.lt(f64x2.abs(t), epsilon));
}

/** Returns (eᵖᵘ − 1)/p for p = `exponent`: the Box–Cox transform of eᵘ. */
export function computeBoxCox(u: f64, exponent: f64): f64 {
  const y = computeBoxCoxPair(f64x2.splat(u), f64x2.splat(exponent), f64x2.splat(f64.EPSILON));
  return clampMagnitude(f64x2.extract_lane(y, 0), f64.MAX_VALUE);
}

function getExponent(sign: f64, lambda: f64): f64 {
  return sign < 0 ? lambda - 2 : lambda;
}

/**
 * Returns the x with the sign of `origin` that maps to `y`. If `y` is past an asymptote, returns the first x that
 * rounds to the asymptote.
 */
function invertYeoJohnson(origin: f64, y: f64, lambda: f64): f64 {
  const sign = copysign(1.0, origin === 0 ? y : origin);
  const exponent = getExponent(sign, lambda);
  const scaledOutput = f64x2.splat(max(min(exponent * y, f64.MAX_VALUE), f64.EPSILON / 2 - 1));
  const u = abs(exponent * y) < f64.EPSILON ? y : f64x2.extract_lane(log1p(scaledOutput, f64x2.splat(1)), 0) / exponent;
  return origin + sign * (1 + abs(origin)) * computeBoxCox(sign * u, 1);
}

@unmanaged
class YeoJohnsonJob {
  chunk: usize;
  rows: i32;
  cols: i32;
  parameters: usize;
  isInverse: bool;
}

/** Large enough to amortize computing the per-column constants. */
const ROWS_PER_TASK = 128;

/**
 * x ← (ψ(x) − mean)/scale on a finite rows×cols chunk, or the inverse map if `isInverse`. `parameters` is 4×cols: the
 * lambdas, origins, means and scales.
 */
export function applyYeoJohnson(chunk: usize, rows: i32, cols: i32, parameters: usize, isInverse: bool): void {
  const job = allocateJob<YeoJohnsonJob>();
  job.chunk = chunk;
  job.rows = rows;
  job.cols = cols;
  job.parameters = parameters;
  job.isInverse = isInverse;
  forEachTask(transformRowBlock, job, divideCeil(rows, ROWS_PER_TASK), <f64>rows * cols * YEO_JOHNSON_FLOPS);
}

function transformRowBlock(job: YeoJohnsonJob, taskIndex: i32): void {
  const cols = job.cols;
  const parameters = job.parameters;
  const rows = min(ROWS_PER_TASK, job.rows - taskIndex * ROWS_PER_TASK);
  for (let j = 0; j < cols; j++) {
    const column = getAddress(job.chunk, taskIndex * ROWS_PER_TASK * cols + j);
    const lambda = loadF64(parameters, j);
    const origin = loadF64(parameters, cols + j);
    const mean = loadF64(parameters, 2 * cols + j);
    const scale = loadF64(parameters, 3 * cols + j);
    // If x and `origin` have opposite signs, the result is valueAtZero + slopeAtZero·ψ(x), with ψ measured from 0.
    const logDistanceToZero = computeLogDistance(0, origin);
    const valueAtZero = computeBoxCox(logDistanceToZero, getExponent(origin, lambda));
    const slopeAtZero = max(
      f64x2.extract_lane(exp(f64x2.splat(getExponent(origin, lambda) * logDistanceToZero)), 0),
      f64.MIN_NORMAL_VALUE,
    );
    if (job.isInverse) {
      for (let i = 0; i < rows; i++) {
        const y = loadF64(column, i * cols) * scale + mean;
        const x =
          (y - valueAtZero) * origin < 0
            ? invertYeoJohnson(0, (y - valueAtZero) / slopeAtZero, lambda)
            : invertYeoJohnson(origin, y, lambda);
        storeF64(column, i * cols, clampMagnitude(x, f64.MAX_VALUE));
      }
      continue;
    }
    const transformedValues = getPanelScratch();
    for (let i = 0; i < rows; i++) storeF64(transformedValues, i, loadF64(column, i * cols));
    toLogDistances(transformedValues, rows, origin);
    applyBoxCox(transformedValues, rows, getExponent(origin, lambda), origin > 0 ? lambda : lambda - 2);
    for (let i = 0; i < rows; i++) {
      const x = loadF64(column, i * cols);
      const y =
        x * origin < 0
          ? valueAtZero + slopeAtZero * computeBoxCox(computeLogDistance(x, 0), getExponent(x, lambda))
          : loadF64(transformedValues, i);
      storeF64(column, i * cols, clampMagnitude((y - mean) / scale, MAX_OUTPUT));
    }
  }
}

/** Applies `computeBoxCox` to each entry of `u`, choosing the exponent by its sign. `u` needs 1 padding entry. */
function applyBoxCox(u: usize, count: i32, positiveExponent: f64, negativeExponent: f64): void {
  const positiveExponents = f64x2.splat(positiveExponent);
  const negativeExponents = f64x2.splat(negativeExponent);
  const zero = f64x2.splat(0);
  const epsilon = f64x2.splat(f64.EPSILON);
  for (const end = getAddress(u, count); u < end; u += 16) {
    const pair = v128.load(u);
    v128.store(
      u,
      inline.always(
        computeBoxCoxPair(pair, v128.bitselect(positiveExponents, negativeExponents, f64x2.gt(pair, zero)), epsilon),
      ),
    );
  }
}

/**
 * With y = outputScale·computeBoxCox(u) − shift and d = derivativeScale·∂y/∂λ, writes Σy, Σy², Σd and Σy·d to `sums`.
 * The exponent is `positiveExponent` for u > 0, and `negativeExponent` otherwise.
 */
export function sumYeoJohnsonMoments(
  u: usize,
  count: i32,
  positiveExponent: f64,
  negativeExponent: f64,
  outputScale: f64,
  shift: f64,
  derivativeScale: f64,
  sums: usize,
): void {
  const one = f64x2.splat(1);
  let sum = f64x2.splat(0);
  let squaredSum = sum;
  let derivativeSum = sum;
  let productSum = sum;
  for (let i = 0; i < count; i += 2) {
    const laneMask = i + 1 < count ? i64x2.splat(-1) : i64x2(-1, 0);
    const x = v128.and(v128.load(getAddress(u, i)), laneMask);
    const t = f64x2.mul(
      x,
      v128.bitselect(f64x2.splat(positiveExponent), f64x2.splat(negativeExponent), f64x2.gt(x, f64x2.splat(0))),
    );
    // The transform is u·E(t) with E = (eᵗ − 1)/t, and its derivative in λ is u²·E′(t). Near 0, a series for E′ avoids
    // cancellation.
    const expMinusOne = inline.always(expm1(t));
    const reciprocal = f64x2.div(one, t);
    const ratio = v128.bitselect(
      one,
      f64x2.mul(expMinusOne, reciprocal),
      f64x2.lt(f64x2.abs(t), f64x2.splat(f64.EPSILON)),
    );
    let series = f64x2.add(f64x2.splat(1.0 / 30), f64x2.mul(t, f64x2.splat(1.0 / 144)));
    series = f64x2.add(f64x2.splat(1.0 / 3), f64x2.mul(t, f64x2.add(f64x2.splat(1.0 / 8), f64x2.mul(t, series))));
    const ratioDerivative = v128.bitselect(
      f64x2.add(f64x2.splat(0.5), f64x2.mul(t, series)),
      f64x2.mul(f64x2.sub(f64x2.add(expMinusOne, one), ratio), reciprocal),
      f64x2.lt(f64x2.abs(t), f64x2.splat(0.005)),
    );
    const scaledInput = f64x2.mul(x, f64x2.splat(outputScale));
    const y = v128.and(f64x2.sub(f64x2.mul(scaledInput, ratio), f64x2.splat(shift)), laneMask);
    const d = f64x2.mul(f64x2.mul(scaledInput, ratioDerivative), f64x2.mul(x, f64x2.splat(derivativeScale)));
    sum = f64x2.add(sum, y);
    squaredSum = f64x2.add(squaredSum, f64x2.mul(y, y));
    derivativeSum = f64x2.add(derivativeSum, d);
    productSum = f64x2.add(productSum, f64x2.mul(y, d));
  }
  storeF64(sums, 0, sumLanes(sum));
  storeF64(sums, 1, sumLanes(squaredSum));
  storeF64(sums, 2, sumLanes(derivativeSum));
  storeF64(sums, 3, sumLanes(productSum));
}
