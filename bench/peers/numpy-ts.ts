/** numpy-ts, with emlapack as the eigensolver. Temporaries are freed eagerly: a full heap triggers its JavaScript fallback. */
import * as np from 'numpy-ts';
import type { Matrix } from '../../src/index.ts';
import { createTimingJob } from '../jobs/timer.ts';
import { type ArrayLibrary, createTrainFunction } from './backpropagation.ts';
import { loadLapack, MAX_ORDER } from './lapack.ts';

type Tensor = np.NDArray;

let temporaries: Tensor[] = [];

function trackTemporary(x: unknown): Tensor {
  temporaries.push(x as Tensor);
  return x as Tensor;
}

/** Frees every temporary that `callback` creates, except the tensors that it returns in an array. */
function runInScope<Result>(callback: () => Result): Result {
  temporaries = [];
  const result = callback();
  for (const x of temporaries) if (!(Array.isArray(result) && result.includes(x))) x.dispose();
  return result;
}

/** Copies in bulk; `np.array` converts one entry at a time. */
function toTensor({ rows, cols, data }: Matrix): Tensor {
  const x = np.empty([rows, cols]);
  (x.data as Float64Array).set(data);
  return x;
}

const toTemporaryTensor = (x: Matrix): Tensor => trackTemporary(toTensor(x));
const toMatrix = ({ shape: [rows, cols], data }: Tensor): Matrix => ({
  rows,
  cols,
  data: (data as Float64Array).slice(),
});

function toTemporaryVector({ data }: Matrix): Tensor {
  const x = trackTemporary(np.empty([data.length]));
  (x.data as Float64Array).set(data);
  return x;
}

const toColumn = (x: unknown): Matrix => ({ ...toMatrix(trackTemporary(x)), cols: 1 });

/** The WebAssembly kernels take only contiguous operands, and a plain loop transposes faster than `copy` does. */
function transposeTensor({ shape: [rows, cols], data }: Tensor): Tensor {
  const result = trackTemporary(np.empty([cols, rows]));
  const destination = result.data;
  for (let startRow = 0; startRow < rows; startRow += 16) {
    const endRow = Math.min(startRow + 16, rows);
    for (let j = 0; j < cols; j++)
      for (let i = startRow; i < endRow; i++) destination[j * rows + i] = data[i * cols + j];
  }
  return result;
}

const multiplyMatrices = (a: Tensor, b: Tensor): Tensor => trackTemporary(np.matmul(a, b));
const subtract = (a: Tensor, b: Tensor): Tensor => trackTemporary(np.subtract(a, b));
const multiply = (a: Tensor, b: Tensor | number): Tensor => trackTemporary(np.multiply(a, b));
const createOnes = (rows: number, cols: number): Tensor => trackTemporary(np.ones([rows, cols]));
const sumColumns = (x: Tensor): Tensor => multiplyMatrices(createOnes(1, x.shape[0]), x);
/** Tiles `row` explicitly, because broadcasting uses the much slower JavaScript fallback. */
const repeatRow = (row: Tensor, rows: number): Tensor => (rows === 1 ? row : trackTemporary(np.tile(row, [rows, 1])));
const computeColumnMeans = (x: Tensor): Tensor => multiply(sumColumns(x), 1 / x.shape[0]);
const subtractRow = (x: Tensor, row: Tensor): Tensor => subtract(x, repeatRow(row, x.shape[0]));

const ops: ArrayLibrary<Tensor> = {
  fromMatrix: toTensor,
  readValues: (x) => x.data as Float64Array,
  runInScope,
  freeTensor: (x) => x.dispose(),
  matmul: (a, b, transposeA, transposeB) =>
    multiplyMatrices(transposeA ? transposeTensor(a) : a, transposeB ? transposeTensor(b) : b),
  applyDense: (x, weights, biases) =>
    trackTemporary(np.add(multiplyMatrices(x, weights), repeatRow(biases, x.shape[0]))),
  tanh: (x) => trackTemporary(np.tanh(x)),
  softmax(x) {
    const exponentials = trackTemporary(np.exp(x));
    return trackTemporary(np.divide(exponentials, multiplyMatrices(exponentials, createOnes(x.shape[1], x.shape[1]))));
  },
  subtract,
  multiply,
  sumColumns,
};

export default createTimingJob(async ({ spec }) => {
  // numpy-ts's svd takes minutes when a dimension is 1,000.
  if (spec.kind === 'svd' && Math.max(spec.rows, spec.cols) > 64) return {};
  // Its lstsq takes seconds at 1,000×25.
  if (spec.kind === 'lstsq' && Math.max(spec.rows, spec.cols) > 100) return {};
  // Its qr is timed only on square matrices, where it is already slower than emlapack's.
  if (spec.kind === 'qr' && spec.rows !== spec.cols) return {};
  np.configureWasm({ maxMemory: 2 ** 30 });
  const { eigen } = await loadLapack();

  function fitWhitening(x: Matrix, components: number): Tensor[] {
    const raw = toTemporaryTensor(x);
    const mean = computeColumnMeans(raw);
    const centered = subtractRow(raw, mean);
    const { values, vt } = eigen(toMatrix(multiplyMatrices(transposeTensor(centered), centered)));
    const data = vt.data.subarray(0, components * x.cols);
    for (let i = 0; i < components; i++) {
      const scale = Math.sqrt((x.rows - 1) / values[i]);
      for (let index = i * x.cols; index < (i + 1) * x.cols; index++) data[index] *= scale;
    }
    return [centered, transposeTensor(toTemporaryTensor({ rows: components, cols: x.cols, data })), mean];
  }

  return {
    maxColumnCount: MAX_ORDER,
    matmul: (a, b) => runInScope(() => toMatrix(multiplyMatrices(toTemporaryTensor(a), toTemporaryTensor(b)))),
    svd: (a) =>
      runInScope(() => {
        const { u, s, vt } = np.linalg.svd(toTemporaryTensor(a), false) as Record<string, Tensor>;
        return {
          u: toMatrix(trackTemporary(u)),
          values: toMatrix(trackTemporary(s)).data,
          vt: toMatrix(trackTemporary(vt)),
        };
      }),
    solve: (a, b) => runInScope(() => toColumn(np.linalg.solve(toTemporaryTensor(a), toTemporaryVector(b)))),
    inverse: (a) => runInScope(() => toMatrix(trackTemporary(np.linalg.inv(toTemporaryTensor(a))))),
    cholesky: (a) => runInScope(() => toMatrix(trackTemporary(np.linalg.cholesky(toTemporaryTensor(a))))),
    qr: (a) =>
      runInScope(() => {
        const { q, r } = np.linalg.qr(toTemporaryTensor(a)) as Record<string, Tensor>;
        return { q: toMatrix(trackTemporary(q)), r: toMatrix(trackTemporary(r)) };
      }),
    lstsq: (a, b) => runInScope(() => toColumn(np.linalg.lstsq(toTemporaryTensor(a), toTemporaryVector(b)).x)),
    whiten: (x, components) =>
      runInScope(() => {
        const [centered, axes] = fitWhitening(x, components);
        return toMatrix(multiplyMatrices(centered, axes));
      }),
    project(x, components) {
      const [, axes, mean] = runInScope(() => fitWhitening(x, components));
      return (row) => runInScope(() => toMatrix(multiplyMatrices(subtractRow(toTemporaryTensor(row), mean), axes)));
    },
    standardize: (x) =>
      runInScope(() => {
        const raw = toTemporaryTensor(x);
        const centered = subtractRow(raw, computeColumnMeans(raw));
        const variance = toMatrix(computeColumnMeans(multiply(centered, centered)));
        const scale = toTemporaryTensor({
          ...variance,
          data: variance.data.map((value) => 1 / (Math.sqrt(value) || 1)),
        });
        return toMatrix(multiply(centered, repeatRow(scale, x.rows)));
      }),
    train: createTrainFunction(ops),
  };
});
