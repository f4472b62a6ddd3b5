import { hash } from 'node:crypto';
import { Random } from '../../src/runtime/random.ts';

export function createNormalMatrix(rows, cols, seed = 1) {
  const random = new Random(seed);
  return { rows, cols, data: Float64Array.from({ length: rows * cols }, () => random.nextNormal()) };
}

/** Returns standard normal rows, each labeled with the argmax of its first `classCount` entries. */
export function createClassificationData(rows, cols, classCount, seed = 1) {
  const x = createNormalMatrix(rows, cols, seed);
  const y = Int32Array.from({ length: rows }, (_, i) => {
    const classScores = x.data.subarray(i * cols, i * cols + Math.min(cols, classCount));
    return classScores.indexOf(Math.max(...classScores));
  });
  return { x, y };
}

export const smallDataset = createClassificationData(50, 5, 3);

/** Returns the complete state of `net` as JSON text. */
export const serializeState = (net) => JSON.stringify(net);

export function createExamples({ layers, loss }, rows = 600) {
  const { x, y } = createClassificationData(rows, layers[0], layers.at(-1));
  return { x, y: loss === 'mse' ? createNormalMatrix(rows, layers.at(-1), 2) : y };
}

/** Runs `forward`, `train` and `backward` on `net`, and returns the SHA-256 of their results and its parameters. */
export function hashResumedTraining(net, options) {
  const { x, y } = createExamples(net);
  const results = [net.forward(x).data, net.train(x, y, options).losses, net.parameters, net.backward(x, y).gradient];
  return hash('sha256', new Uint8Array(Float64Array.from(results.flatMap((values) => [...values])).buffer));
}
