import { Random } from '../../src/runtime/random.ts';

/** Two overlapping classes. The first column separates them; the second is noise with a larger scale. */
export function createBlobs(rowCount: number, seed = 1) {
  const random = new Random(seed).deriveStream('blobs');
  const y = Array.from({ length: rowCount }, () => random.nextInteger(2));
  return { x: y.map((label) => [random.nextNormal() + 2 * label, 4 * random.nextNormal()]), y };
}

export function selectSamples({ x, y }, rowIndices: number[]) {
  return { x: rowIndices.map((row) => x[row]), y: rowIndices.map((row) => y[row]) };
}

/** A few steps of logistic regression, below the cost threshold for starting a worker. */
export const FAST_OPTIONS = { hidden: [], steps: 20, learningRate: 0.3 };
