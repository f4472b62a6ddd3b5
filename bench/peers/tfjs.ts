/** TensorFlow.js's WebAssembly backend, which supports only float32. */
import { setWasmPaths } from '@tensorflow/tfjs-backend-wasm';
import wasmUrl from '@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-simd.wasm';
import * as tf from '@tensorflow/tfjs-core';
import type { Matrix } from '../../src/index.ts';
import { createTimingJob } from '../jobs/timer.ts';
import { createTrainFunction } from './backpropagation.ts';

const toTensor = ({ rows, cols, data }: Matrix): tf.Tensor => tf.tensor2d(new Float32Array(data), [rows, cols]);

export default createTimingJob(async () => {
  setWasmPaths(decodeURI(new URL('.', new URL(wasmUrl, import.meta.url)).pathname));
  tf.enableProdMode();
  if (!(await tf.setBackend('wasm'))) throw new Error("TensorFlow.js's wasm backend did not load.");
  return {
    usesFloat32: true,
    matmul(a, b) {
      const data = new Float64Array(a.rows * b.cols);
      tf.tidy(() => data.set(tf.matMul(toTensor(a), toTensor(b)).dataSync()));
      return { rows: a.rows, cols: b.cols, data };
    },
    train: createTrainFunction<tf.Tensor>({
      fromMatrix: toTensor,
      readValues: (x) => x.dataSync(),
      runInScope: (callback) => tf.tidy(callback),
      freeTensor: tf.dispose,
      // Transpose explicitly: the fast kernel is used only when neither transpose flag is set.
      matmul: (a, b, transposeA, transposeB) =>
        tf.matMul(transposeA ? tf.transpose(a) : a, transposeB ? tf.transpose(b) : b),
      applyDense: (x, weights, biases) => tf.add(tf.matMul(x, weights), biases),
      tanh: tf.tanh,
      softmax: (x) => tf.softmax(x),
      subtract: tf.sub,
      multiply: tf.mul,
      sumColumns: (x) => tf.sum(x, 0, true),
    }),
  };
});
