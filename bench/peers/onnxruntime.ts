/** onnxruntime-web's WebAssembly backend, on all cores. Whitening centers with src/reference and solves with emlapack. */
import { env, InferenceSession, Tensor } from 'onnxruntime-web';
import { PbfWriter } from 'pbf';
import type { Matrix } from '../../src/index.ts';
import { computeColumnMoments, shiftAndScale } from '../../src/reference/index.ts';
import { createTimingJob } from '../jobs/timer.ts';
import { loadLapack, MAX_ORDER } from './lapack.ts';

/** A protobuf message, as pairs of a field's number in onnx.proto and its value. */
type Fields = [tag: number, value: number | string | Uint8Array][];

function encodeMessage(...fields: Fields): Uint8Array {
  const writer = new PbfWriter();
  for (const [tag, value] of fields) {
    if (typeof value === 'number') writer.writeVarintField(tag, value);
    else if (typeof value === 'string') writer.writeStringField(tag, value);
    else writer.writeBytesField(tag, value);
  }
  return writer.finish();
}

/** Encodes a one-node graph: `MatMul` for c = a·b, or `Gemm` with `transposeAttribute` set to 1. */
function encodeMatmulModel(usesFloat32: boolean, transposeAttribute?: 'transA' | 'transB'): Uint8Array {
  const type = encodeMessage([1, encodeMessage([1, usesFloat32 ? 1 : 11])]);
  const [a, b, c] = ['a', 'b', 'c'].map((name) => encodeMessage([1, name], [2, type]));
  const operator: Fields = transposeAttribute
    ? [
        [4, 'Gemm'],
        [5, encodeMessage([1, transposeAttribute], [3, 1], [20, 2])],
      ]
    : [[4, 'MatMul']];
  const graph = encodeMessage(
    [1, encodeMessage([1, 'a'], [1, 'b'], [2, 'c'], ...operator)],
    [2, 'product'],
    [11, a],
    [11, b],
    [12, c],
  );
  return encodeMessage([1, 8], [7, graph], [8, encodeMessage([2, 13])]);
}

/** With `usesFloat32`, operands are converted once and the result stays float32, so conversion is not timed. */
async function createMatmulFunction(
  usesFloat32: boolean,
  transposeAttribute?: 'transA' | 'transB',
): Promise<(a: Matrix, b: Matrix) => Promise<Matrix>> {
  const session = await InferenceSession.create(encodeMatmulModel(usesFloat32, transposeAttribute));
  const float32Cache = new Map<Float64Array, Float32Array>();
  const toTensor = ({ rows, cols, data }: Matrix): Tensor =>
    new Tensor(usesFloat32 ? float32Cache.getOrInsertComputed(data, () => new Float32Array(data)) : data, [rows, cols]);
  return async (a, b) => {
    const { c } = await session.run({ a: toTensor(a), b: toTensor(b) });
    return { rows: c.dims[0], cols: c.dims[1], data: c.data as Float64Array };
  };
}

export default createTimingJob(async ({ spec, usesFloat32 = false }) => {
  env.wasm.numThreads = navigator.hardwareConcurrency;
  if (spec.kind === 'matmul') return { usesFloat32, matmul: await createMatmulFunction(usesFloat32) };
  if (spec.kind !== 'whiten' || usesFloat32) return {};

  const [computeScatter, projectRows] = [
    await createMatmulFunction(false, 'transA'),
    await createMatmulFunction(false, 'transB'),
  ];
  const { eigen } = await loadLapack();
  return {
    maxColumnCount: MAX_ORDER,
    async whiten(x, components) {
      const centered = shiftAndScale(x, computeColumnMoments(x).mean, new Float64Array(x.cols).fill(1));
      const { values, vt } = eigen(await computeScatter(centered, centered));
      const data = vt.data.subarray(0, components * x.cols);
      for (let i = 0; i < components; i++) {
        const scale = Math.sqrt((x.rows - 1) / values[i]);
        for (let index = i * x.cols; index < (i + 1) * x.cols; index++) data[index] *= scale;
      }
      return projectRows(centered, { rows: components, cols: x.cols, data });
    },
  };
});
