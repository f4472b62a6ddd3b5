// The eigenproblem of D + ρ·z·zᵀ, with ρ > 0, distinct poles d in descending order, and no zᵢ negligible.
// Its eigenvalues are the roots of f(λ) = 1 + Σ ρ·zⱼ²/(dⱼ − λ), which interlace the poles: root i is above pole i.
//
// Each root is stored as an origin (the nearer pole) plus an offset, so every difference dⱼ − λ has full relative
// accuracy. Loops over the poles are unrolled by four, so the arrays are padded with poles of zero weight.

import { dot, fill, scale } from '../blas/vector';
import { divideCeil, getAddress, loadF64, multiplyAdd, storeF64, sumGroupOfFour, ULP } from '../math/simd';
import { allocateJob, forEachTask, getPanelScratch } from '../threads';
import { gatherColumns } from './matrix-layout';

const MAX_ITERATIONS = 100;
/** Convergence is quadratic, so after a step this small relative to the offset, the error is at rounding level. */
const STEP_TOLERANCE: f64 = 1e-9;
/** Less than every real pole; those lie in [−1, 1]. */
const PADDING_POLE: f64 = -2;
const ROOTS_PER_TASK = 16;

@unmanaged
class SecularEquation {
  poleCount: i32;
  poles: usize;
  /** ρ·z² */
  weights: usize;
  origins: usize;
  offsets: usize;
}

export function padToMultipleOfFour(count: i32): i32 {
  return (count + 3) & ~3;
}

/**
 * Computes all eigenpairs. Below, stride = padToMultipleOfFour(count).
 *
 * d, z     `count` entries, with capacity for stride. Both are overwritten.
 * roots    receives the eigenvalues.
 * vectors  receives the eigenvectors, as rows stride apart. Column j corresponds to pole columnPermutation[j].
 * work     2·stride.
 */
// biome-ignore format: groups the parameters as inputs, then outputs
export function solveSecular(
  d: usize, z: usize, count: i32, rho: f64,
  roots: usize, vectors: usize, columnPermutation: usize, work: usize,
): void {
  const stride = padToMultipleOfFour(count);
  const weights = work, origins = roots, offsets = getAddress(work, stride);
  fill(getAddress(d, count), PADDING_POLE, stride - count);
  fill(getAddress(z, count), 0, stride - count);
  for (let j = 0; j < stride; j++) storeF64(weights, j, rho * loadF64(z, j) * loadF64(z, j));
  const equation = allocateJob<SecularEquation>();
  equation.poleCount = count; equation.poles = d; equation.weights = weights;
  equation.origins = origins; equation.offsets = offsets;
  forEachTask(findRoots, equation, divideCeil(count, ROOTS_PER_TASK), 60.0 * count * count);

  // Gu and Eisenstat: recompute z so that the computed roots are exact. The eigenvectors are then orthogonal to working
  // precision, even for clustered roots.
  for (let j = 0; j < count; j += 4) computeExactWeights(getAddress(weights, j), getAddress(d, j), equation);
  for (let j = 0; j < count; j++) storeF64(z, j, copysign(sqrt(loadF64(weights, j)), loadF64(z, j)));

  gatherColumns(d, 1, count, columnPermutation, weights);
  gatherColumns(z, 1, count, columnPermutation, weights);
  for (let i = 0; i < count; i++) {
    const vector = getAddress(vectors, i * stride);
    const origin = v128.load64_splat(getAddress(origins, i)), offset = v128.load64_splat(getAddress(offsets, i));
    for (let j = 0; j < stride; j += 4) {
      const low = f64x2.div(v128.load(getAddress(z, j)), subtractRoot(v128.load(getAddress(d, j)), origin, offset));
      v128.store(
        getAddress(vector, j),
        f64x2.div(v128.load(getAddress(z, j), 16), subtractRoot(v128.load(getAddress(d, j), 16), origin, offset)),
        16,
      );
      v128.store(getAddress(vector, j), low);
    }
    scale(vector, 1 / sqrt(dot(vector, vector, stride)), vector, stride);
    storeF64(roots, i, loadF64(origins, i) + loadF64(offsets, i));
  }
}

function subtractRoot(poles: v128, origin: v128, offset: v128): v128 {
  return f64x2.sub(f64x2.sub(poles, origin), offset);
}

/** For each of the four poles at `poleGroup`, computes Π(distance to each root) / Π(distance to each other pole). */
function computeExactWeights(target: usize, poleGroup: usize, equation: SecularEquation): void {
  const polesLow = v128.load(poleGroup);
  const polesHigh = v128.load(poleGroup, 16);
  const minusOne = f64x2.splat(-1);
  let low = f64x2.neg(minusOne);
  let high = low;
  for (let i = 0; i < equation.poleCount; i++) {
    const pole = v128.load64_splat(getAddress(equation.poles, i));
    const origin = v128.load64_splat(getAddress(equation.origins, i));
    const offset = v128.load64_splat(getAddress(equation.offsets, i));
    const poleDistanceLow = v128.bitselect(minusOne, f64x2.sub(polesLow, pole), f64x2.eq(polesLow, pole));
    const poleDistanceHigh = v128.bitselect(minusOne, f64x2.sub(polesHigh, pole), f64x2.eq(polesHigh, pole));
    low = f64x2.mul(low, f64x2.div(subtractRoot(polesLow, origin, offset), poleDistanceLow));
    high = f64x2.mul(high, f64x2.div(subtractRoot(polesHigh, origin, offset), poleDistanceHigh));
  }
  v128.store(target, high, 16);
  v128.store(target, low);
}

function findRoots(equation: SecularEquation, taskIndex: i32): void {
  for (let i = taskIndex * ROOTS_PER_TASK; i < min(equation.poleCount, (taskIndex + 1) * ROOTS_PER_TASK); i++)
    findRoot(equation, i);
}

/**
 * Finds the root above pole i. Each iteration solves a two-pole rational model of f (Li, 1993), with bisection as a
 * fallback.
 */
function findRoot(equation: SecularEquation, i: i32): void {
  const d = equation.poles;
  const weights = equation.weights;
  const count = equation.poleCount;
  const isLargestRoot = i === 0;
  let nearPole = i;
  let farPole = isLargestRoot ? 1 : i - 1;
  let lowerBound: f64 = 0;
  let upperBound: f64 = 0;
  if (isLargestRoot) for (let j = 0; j < count; j++) upperBound += loadF64(weights, j) * (1 + 4 * ULP);
  else upperBound = loadF64(d, farPole) - loadF64(d, nearPole);
  let offset = count === 1 ? loadF64(weights, 0) : 0.5 * upperBound;

  const sums = getPanelScratch();
  let isNearWeightFixed = true;
  let previousF: f64 = 0;
  for (let iteration = 0; iteration < MAX_ITERATIONS && count > 1; iteration++) {
    sumTerms(sums, d, weights, count, loadF64(d, nearPole), offset);
    const f = 1 + sumGroupOfFour(sums, PartialSum.Terms);
    if (abs(f) <= 4 * ULP * (1 + sumGroupOfFour(sums, PartialSum.Magnitudes))) break;

    if (iteration === 0 && f < 0 && !isLargestRoot) {
      nearPole = i - 1;
      farPole = i;
      offset = -offset;
      upperBound = 0;
    }
    if (f < 0) lowerBound = offset;
    else upperBound = offset;

    // The model is constant + nearWeight/(0 − offset) + farWeight/(poleDistance − offset).
    const poleDistance = loadF64(d, farPole) - loadF64(d, nearPole);
    const farDistance = poleDistance - offset;
    let nearWeight = loadF64(weights, nearPole);
    let farWeight = loadF64(weights, farPole);
    if (iteration > 0) {
      const derivative = sumGroupOfFour(sums, PartialSum.Derivatives);
      if (f * previousF > 0 && abs(f) > 0.1 * abs(previousF) && !isLargestRoot) isNearWeightFixed = !isNearWeightFixed;
      // Unless its weight is fixed, the near pole models all poles on its side of the root.
      if (!isNearWeightFixed)
        nearWeight =
          0.5 *
          (derivative - copysign(1.0, offset) * sumGroupOfFour(sums, PartialSum.SignedDerivatives)) *
          offset *
          offset;
      farWeight = max<f64>(0, derivative - nearWeight / (offset * offset)) * farDistance * farDistance;
    }
    previousF = f;
    const constant = f + nearWeight / offset - farWeight / farDistance;
    const a = constant * poleDistance + nearWeight + farWeight;
    const b = nearWeight * poleDistance;
    const discriminantRoot = sqrt(abs(a * a - 4 * b * constant));
    const sum = a + copysign(discriminantRoot, a);
    let nextOffset = a > 0 !== isLargestRoot ? (2 * b) / sum : sum / (2 * constant);
    const isBracketed = nextOffset > lowerBound && nextOffset < upperBound;
    if (!isBracketed) nextOffset = 0.5 * (lowerBound + upperBound);
    if (nextOffset === lowerBound || nextOffset === upperBound) break;
    const hasConverged = isBracketed && iteration > 0 && abs(nextOffset - offset) <= STEP_TOLERANCE * abs(offset);
    offset = nextOffset;
    if (hasConverged) break;
  }
  storeF64(equation.origins, i, loadF64(d, nearPole));
  storeF64(equation.offsets, i, offset);
}

/** The outputs of `sumTerms`. Each is stored as four partial sums. */
enum PartialSum {
  Terms,
  Magnitudes,
  Derivatives,
  /** The derivative terms of the poles above the root minus those of the poles below it. */
  SignedDerivatives,
}

/** Sums f's terms, and their derivatives, at origin + offset. */
// biome-ignore format: keeps the low and high vectors of each operation on one line
function sumTerms(sums: usize, d: usize, weights: usize, count: i32, origin: f64, offset: f64): void {
  const origins = f64x2.splat(origin), offsets = f64x2.splat(offset), ones = f64x2.splat(1), zero = f64x2.splat(0);
  let terms0 = zero, magnitudes0 = zero, derivatives0 = zero, signedDerivatives0 = zero;
  let terms1 = zero, magnitudes1 = zero, derivatives1 = zero, signedDerivatives1 = zero;
  const end = getAddress(d, count);
  do {
    const inverse0 = f64x2.div(ones, subtractRoot(v128.load(d), origins, offsets));
    const inverse1 = f64x2.div(ones, subtractRoot(v128.load(d, 16), origins, offsets));
    const term0 = f64x2.mul(v128.load(weights), inverse0), term1 = f64x2.mul(v128.load(weights, 16), inverse1);
    const magnitude0 = f64x2.abs(term0), magnitude1 = f64x2.abs(term1);
    terms0 = f64x2.add(terms0, term0); terms1 = f64x2.add(terms1, term1);
    magnitudes0 = f64x2.add(magnitudes0, magnitude0); magnitudes1 = f64x2.add(magnitudes1, magnitude1);
    derivatives0 = multiplyAdd(term0, inverse0, derivatives0); derivatives1 = multiplyAdd(term1, inverse1, derivatives1);
    signedDerivatives0 = multiplyAdd(magnitude0, inverse0, signedDerivatives0);
    signedDerivatives1 = multiplyAdd(magnitude1, inverse1, signedDerivatives1);
    d += 32; weights += 32;
  } while (d < end);
  v128.store(sums, terms1, 16); v128.store(sums, terms0);
  v128.store(sums, magnitudes1, 48); v128.store(sums, magnitudes0, 32);
  v128.store(sums, derivatives1, 80); v128.store(sums, derivatives0, 64);
  v128.store(sums, signedDerivatives1, 112); v128.store(sums, signedDerivatives0, 96);
}
