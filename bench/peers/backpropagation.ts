import type { Matrix } from '../../src/index.ts';
import type { Implementation } from '../implementations/implementation.ts';

/** The tensor operations that training requires. Explicit backpropagation is three times as fast as `tf.minimize`. */
export interface ArrayLibrary<Tensor> {
  fromMatrix(x: Matrix): Tensor;
  readValues(x: Tensor): ArrayLike<number>;
  /** Frees every tensor that `callback` allocates, except those it returns. */
  runInScope(callback: () => Tensor[]): Tensor[];
  freeTensor(x: Tensor): void;
  matmul(a: Tensor, b: Tensor, transposeA: boolean, transposeB: boolean): Tensor;
  applyDense(x: Tensor, weights: Tensor, biases: Tensor): Tensor;
  tanh(x: Tensor): Tensor;
  softmax(x: Tensor): Tensor;
  subtract(a: Tensor, b: Tensor): Tensor;
  multiply(a: Tensor, b: Tensor | number): Tensor;
  sumColumns(x: Tensor): Tensor;
}

/** `parameters` alternates weights and biases. `scaledLearningRate` is the learning rate divided by the batch size. */
function runTrainingStep<Tensor>(
  ops: ArrayLibrary<Tensor>,
  parameters: Tensor[],
  [x, oneHot]: Tensor[],
  scaledLearningRate: number,
): Tensor[] {
  const inputs = [x];
  for (let i = 0; i < parameters.length; i += 2) {
    const z = ops.applyDense(inputs[i / 2], parameters[i], parameters[i + 1]);
    inputs.push(i + 2 < parameters.length ? ops.tanh(z) : ops.softmax(z));
  }
  let delta = ops.multiply(ops.subtract(inputs[inputs.length - 1], oneHot), scaledLearningRate);
  const updatedParameters: Tensor[] = [];
  for (let i = parameters.length - 2; i >= 0; i -= 2) {
    const input = inputs[i / 2];
    updatedParameters[i] = ops.subtract(parameters[i], ops.matmul(input, delta, true, false));
    updatedParameters[i + 1] = ops.subtract(parameters[i + 1], ops.sumColumns(delta));
    if (i === 0) break;
    const inputGradient = ops.matmul(delta, parameters[i], false, true);
    delta = ops.subtract(inputGradient, ops.multiply(inputGradient, ops.multiply(input, input)));
  }
  return updatedParameters;
}

export function createTrainFunction<Tensor>(ops: ArrayLibrary<Tensor>): Implementation['train'] {
  return (initialParameters, x, y, { layers, steps, batchSize, learningRate }) => {
    const loadBlock = (data: Float64Array, offset: number, rows: number, cols: number): Tensor =>
      ops.fromMatrix({ rows, cols, data: data.subarray(offset, offset + rows * cols) });
    const classCount = layers[layers.length - 1];
    const oneHot = new Float64Array(x.rows * classCount);
    for (let i = 0; i < x.rows; i++) oneHot[i * classCount + y[i]] = 1;
    // Build the batches in advance, so that a step has no gather cost.
    const batches = Array.from({ length: Math.floor(x.rows / batchSize) }, (_, i) => [
      loadBlock(x.data, i * batchSize * x.cols, batchSize, x.cols),
      loadBlock(oneHot, i * batchSize * classCount, batchSize, classCount),
    ]);
    let offset = 0;
    let parameters = layers.slice(1).flatMap((width, i) =>
      [layers[i], 1].map((rows) => {
        offset += rows * width;
        return loadBlock(initialParameters, offset - rows * width, rows, width);
      }),
    );

    for (let i = 0; i < steps; i++) {
      const previousParameters = parameters;
      parameters = ops.runInScope(() =>
        runTrainingStep(ops, previousParameters, batches[i % batches.length], learningRate / batchSize),
      );
      for (const tensor of previousParameters) ops.freeTensor(tensor);
    }
    const trainedParameters = new Float64Array(initialParameters.length);
    offset = 0;
    for (const values of parameters.map(ops.readValues)) {
      trainedParameters.set(values, offset);
      offset += values.length;
    }
    for (const tensor of [...parameters, ...batches.flat()]) ops.freeTensor(tensor);
    return trainedParameters;
  };
}
