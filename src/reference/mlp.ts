import type { Matrix } from '../linalg/matrix.ts';
import { addProduct, createZeroMatrix } from './matmul.ts';

export interface ReferenceTrainOptions {
  layers: readonly number[];
  steps: number;
  learningRate: number;
  /** Batches take the rows in order, and wrap around. The default is all rows. */
  batchSize?: number;
}

interface DenseLayer {
  weights: Matrix;
  biases: Float64Array;
  input: Matrix;
  output: Matrix;
  /** The loss's gradient with respect to the output, before its activation. */
  delta: Matrix;
}

/**
 * Gradient descent on a tanh network with softmax cross-entropy. Updates `parameters`, which has the layout of
 * `Mlp.parameters`, and returns the loss before each step.
 */
export function train(
  parameters: Float64Array,
  x: Matrix,
  y: ArrayLike<number>,
  options: ReferenceTrainOptions,
): Float64Array {
  const { layers: widths, steps, learningRate, batchSize = x.rows } = options;
  const batch = batchSize === x.rows ? x : createZeroMatrix(batchSize, x.cols);
  const layers = createLayers(parameters, widths, batch);
  const outputLayer = layers[layers.length - 1];
  const labels = new Int32Array(batchSize);
  const losses = new Float64Array(steps);
  for (let step = 0; step < steps; step++) {
    for (let i = 0; i < batchSize; i++) {
      const row = (step * batchSize + i) % x.rows;
      labels[i] = y[row];
      if (batch !== x) batch.data.set(x.data.subarray(row * x.cols, (row + 1) * x.cols), i * x.cols);
    }
    for (const layer of layers) forward(layer, layer !== outputLayer);
    losses[step] = computeCrossEntropy(outputLayer, labels);
    for (let i = layers.length - 1; i >= 0; i--) {
      if (i > 0) backpropagate(layers[i], layers[i - 1].delta);
      applyGradientStep(layers[i], learningRate / batchSize);
    }
  }
  return losses;
}

function createLayers(parameters: Float64Array, widths: readonly number[], batch: Matrix): DenseLayer[] {
  const layers: DenseLayer[] = [];
  let start = 0;
  for (const cols of widths.slice(1)) {
    const input = layers.at(-1)?.output ?? batch;
    const biasStart = start + input.cols * cols;
    layers.push({
      weights: { rows: input.cols, cols, data: parameters.subarray(start, biasStart) },
      biases: parameters.subarray(biasStart, biasStart + cols),
      input,
      output: createZeroMatrix(batch.rows, cols),
      delta: createZeroMatrix(batch.rows, cols),
    });
    start = biasStart + cols;
  }
  return layers;
}

function forward({ weights, biases, input, output }: DenseLayer, isHidden: boolean): void {
  const z = output.data;
  for (let row = 0; row < z.length; row += output.cols) z.set(biases, row);
  addProduct(output, 1, input, weights, {});
  // Faster than Math.tanh, with similar absolute error.
  if (isHidden) for (let i = 0; i < z.length; i++) z[i] = 1 - 2 / (Math.exp(2 * z[i]) + 1);
}

/** Returns the mean loss, and sets `delta` to the gradient of the summed loss. */
function computeCrossEntropy(
  { output: { rows, cols, data: logits }, delta: { data: delta } }: DenseLayer,
  labels: Int32Array,
): number {
  let loss = 0;
  for (let i = 0, row = 0; i < rows; i++, row += cols) {
    let maxLogit = logits[row];
    for (let index = row + 1; index < row + cols; index++) if (logits[index] > maxLogit) maxLogit = logits[index];
    let sum = 0;
    for (let index = row; index < row + cols; index++) {
      delta[index] = Math.exp(logits[index] - maxLogit);
      sum += delta[index];
    }
    for (let index = row, scale = 1 / sum; index < row + cols; index++) delta[index] *= scale;
    delta[row + labels[i]] -= 1;
    loss += Math.log(sum) + maxLogit - logits[row + labels[i]];
  }
  return loss / rows;
}

function backpropagate({ weights, input, delta }: DenseLayer, previousDelta: Matrix): void {
  const gradient = previousDelta.data.fill(0);
  const activations = input.data;
  addProduct(previousDelta, 1, delta, weights, { transposeB: true });
  for (let i = 0; i < gradient.length; i++) gradient[i] *= 1 - activations[i] * activations[i];
}

function applyGradientStep({ weights, biases, input, delta }: DenseLayer, stepSize: number): void {
  addProduct(weights, -stepSize, input, delta, { transposeA: true });
  const { cols, data } = delta;
  for (let row = 0; row < data.length; row += cols) {
    for (let j = 0; j < cols; j++) biases[j] -= stepSize * data[row + j];
  }
}
