/** Symmetric FastICA with the log cosh contrast (Hyvärinen, 1999), on whitened data. */
import { ACCUMULATE } from '../../generated/constants.ts';
import type { Matrix } from '../../linalg/matrix.ts';
import { compute } from '../../runtime/compute.ts';
import { Random } from '../../runtime/random.ts';
import { generateArray } from '../vectors.ts';

/** A singular value grows by half in each Newton–Schulz iteration, so this many lift one from 1e-20 to 1. */
const MAX_POLAR_ITERATIONS = 125;
/** The iteration converges quadratically, so a residual this small leaves an error below the rounding error. */
const POLAR_TOLERANCE = 1e-9;

export interface FastIcaOptions {
  seed: number;
  maxIterations: number;
  /** The iteration stops when 1 − |cos| of the angle through which every unmixing vector moved is below this. */
  tolerance: number;
  reproducible?: boolean;
}

export interface FastIcaResult {
  /** Orthogonal, k×k. The sources of a whitened row z are z·rotationᵀ. */
  rotation: Matrix;
  iterations: number;
  converged: boolean;
}

/** `blocks` holds the rows of the `componentCount` whitened columns. Each block is in column-major order. */
export function runFastIca(
  blocks: readonly Float64Array[],
  componentCount: number,
  { seed, maxIterations, tolerance, reproducible }: FastIcaOptions,
): FastIcaResult {
  const orthogonalize = (data: Float64Array): Matrix => computePolarFactor(data, componentCount, reproducible);
  const random = new Random(seed).deriveStream('ica');
  let rotation = orthogonalize(generateArray(componentCount * componentCount, () => random.nextNormal()));
  for (let iterations = 1; ; iterations++) {
    const previous = rotation;
    rotation = orthogonalize(computeFixedPointUpdate(blocks, previous, reproducible));
    const converged = computeMaxChange(previous, rotation) < tolerance;
    if (converged || iterations === maxIterations) return { rotation, iterations, converged };
  }
}

/** Returns the orthogonal matrix nearest to the k×k `data`, by the Newton–Schulz iteration W ← W + (I − W·Wᵀ)·W/2. */
function computePolarFactor(data: Float64Array, k: number, reproducible?: boolean): Matrix {
  return compute({ flops: 80 * k ** 3, reproducible }, (workspace) => {
    const { kernels } = workspace;
    const [w, residual, previous] = [workspace.copyIn(data), workspace.alloc(k * k), workspace.alloc(k * k)];
    kernels.scale(w, 1 / Math.sqrt(kernels.dot(w, w, k * k)), w, k * k);
    for (let iteration = 0; iteration < MAX_POLAR_ITERATIONS; iteration++) {
      kernels.gemm(k, k, k, -1, w, k, 1, w, 1, k, residual, k, 0);
      kernels.addToDiagonal(residual, k, 1);
      kernels.copy(previous, w, k * k);
      kernels.gemm(k, k, k, 0.5, residual, k, 1, previous, k, 1, w, k, ACCUMULATE);
      if (kernels.findMaxAbs(residual, k * k) < POLAR_TOLERANCE / k) break;
    }
    return { rows: k, cols: k, data: workspace.copyOut(w, k * k) };
  });
}

/** Returns Σ tanh(w·z)·z − Σ tanh′(w·z)·w over the whitened rows z, for each row w of `rotation`. */
function computeFixedPointUpdate(
  blocks: readonly Float64Array[],
  rotation: Matrix,
  reproducible?: boolean,
): Float64Array {
  const k = rotation.rows;
  const maxBlockLength = blocks.reduce((length, block) => Math.max(length, block.length), 0);
  return compute({ flops: 4 * k * maxBlockLength * blocks.length, reproducible }, (workspace) => {
    const { kernels } = workspace;
    const [w, update] = [workspace.copyIn(rotation.data), workspace.allocZeros(k * k)];
    const [z, sources] = [workspace.alloc(maxBlockLength), workspace.alloc(maxBlockLength + 1)];
    const derivativeSums = new Float64Array(k);
    for (const block of blocks) {
      const n = block.length / k;
      workspace.write(z, block);
      kernels.gemm(k, n, k, 1, w, k, 1, z, n, 1, sources, n, 0);
      kernels.applyTanh(sources, k * n);
      for (let i = 0, g = sources; i < k; i++, g += 8 * n) derivativeSums[i] += n - kernels.dot(g, g, n);
      kernels.gemm(k, k, n, 1, sources, n, 1, z, 1, n, update, k, ACCUMULATE);
    }
    return workspace
      .copyOut(update, k * k)
      .map((sum, offset) => sum - derivativeSums[Math.floor(offset / k)] * rotation.data[offset]);
  });
}

/** Returns the largest 1 − |cos| between corresponding rows of the orthogonal matrices `a` and `b`. */
function computeMaxChange(a: Matrix, b: Matrix): number {
  let maxChange = 0;
  for (let i = 0, offset = 0; i < a.rows; i++) {
    let cosine = 0;
    for (let j = 0; j < a.cols; j++, offset++) cosine += a.data[offset] * b.data[offset];
    maxChange = Math.max(maxChange, 1 - Math.abs(cosine));
  }
  return maxChange;
}
