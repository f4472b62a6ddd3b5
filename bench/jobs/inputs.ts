/** Generates benchmark inputs without calling the engine, so that its first timed call is a cold start. */
import type { Matrix } from 'sphering';
import { matmul } from '../../src/reference/index.ts';
import type { DatasetName, SampleSpec } from '../workloads.ts';
import { readAsset } from './assets.ts';

/** Returns entries uniform between −`amplitude` and `amplitude`, from a Park–Miller generator seeded by `seed`. */
export function generateUniformMatrix(rows: number, cols: number, seed: number, amplitude = 1): Matrix {
  const data = new Float64Array(rows * cols);
  for (let i = 0, state = seed * 1_000_003; i < data.length; i++) {
    state = (state * 48_271) % 2_147_483_647;
    data[i] = (state / 2 ** 30 - 1) * amplitude;
  }
  return { rows, cols, data };
}

/** For a real dataset, `rows: Infinity` selects all rows. */
export async function loadSample({ rows, cols, data: name }: SampleSpec): Promise<Matrix> {
  if (name) {
    const data = new Float64Array(await readAsset(`${name}.f64`)).slice(0, rows * cols);
    return { rows: data.length / cols, cols, data };
  }
  const { data } = generateUniformMatrix(rows, cols, 1);
  for (let rowOffset = 0; rowOffset < data.length; rowOffset += cols) {
    for (let j = 0, trend = 0; j < cols; j++) {
      trend = 0.8 * trend + data[rowOffset + j];
      data[rowOffset + j] = 3 + trend * (1 + (j % 5));
    }
  }
  return { rows, cols, data };
}

export function centerColumns({ rows, cols, data }: Matrix): Matrix {
  const mean = new Float64Array(cols);
  for (let i = 0; i < data.length; i++) mean[i % cols] += data[i];
  return { rows, cols, data: data.map((value, i) => value - mean[i % cols] / rows) };
}

/** Returns an n×n scatter matrix or, if `indefinite` is set, a random symmetric matrix. */
export async function createSymmetricMatrix(
  n: number,
  indefinite?: boolean,
  datasetName?: DatasetName,
): Promise<Matrix> {
  const x = centerColumns(await loadSample({ rows: datasetName ? Infinity : 2 * n, cols: n, data: datasetName }));
  const a = indefinite ? generateUniformMatrix(n, n, 2) : matmul(x, x, { transposeA: true, upper: true });
  for (let i = 0; i < n; i++) for (let j = 0; j < i; j++) a.data[i * n + j] = a.data[j * n + i];
  return a;
}

/** Returns learnable labels: each row's label is the argmax of `classCount` random linear projections. */
export function generateLabels(x: Matrix, classCount: number): Int32Array {
  const { data } = matmul(x, generateUniformMatrix(x.cols, classCount, 3));
  return Int32Array.from({ length: x.rows }, (_, i) => {
    const scores = data.subarray(i * classCount, (i + 1) * classCount);
    return scores.indexOf(Math.max(...scores));
  });
}
