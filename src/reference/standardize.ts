import type { Matrix } from '../linalg/matrix.ts';
import { createZeroMatrix } from './matmul.ts';

/** A block of this many rows stays in cache while each column's sums stay in registers. */
const BLOCK_ROWS = 8;

/** Each column's mean and variance (ddof 0), in one pass over the differences from the first row. */
export function computeColumnMoments({ rows, cols, data }: Matrix): { mean: Float64Array; variance: Float64Array } {
  const mean = new Float64Array(cols);
  const variance = new Float64Array(cols);
  for (let rowStart = 0; rowStart < rows; rowStart += BLOCK_ROWS) {
    const end = Math.min(rowStart + BLOCK_ROWS, rows) * cols;
    for (let j = 0; j < cols; j++) {
      const origin = data[j];
      let sum = 0;
      let squaredSum = 0;
      for (let index = rowStart * cols + j; index < end; index = (index + cols) | 0) {
        const difference = data[index] - origin;
        sum += difference;
        squaredSum += difference * difference;
      }
      mean[j] += sum;
      variance[j] += squaredSum;
    }
  }
  for (let j = 0; j < cols; j++) {
    variance[j] = variance[j] / rows - (mean[j] / rows) ** 2;
    mean[j] = data[j] + mean[j] / rows;
  }
  return { mean, variance };
}

export function shiftAndScale(
  { rows, cols, data }: Matrix,
  mean: Float64Array,
  scale: Float64Array,
  result: Matrix = createZeroMatrix(rows, cols),
): Matrix {
  const z = result.data;
  for (let row = 0; row < data.length; row += cols) {
    for (let j = 0; j < cols; j++) z[(row + j) | 0] = (data[(row + j) | 0] - mean[j]) * scale[j];
  }
  return result;
}

/** Fits and transforms. A constant column becomes 0. */
export function standardize(x: Matrix, out?: Matrix): Matrix {
  const { mean, variance } = computeColumnMoments(x);
  const scale = variance.map((value) => (value > 0 ? 1 / Math.sqrt(value) : 1));
  return shiftAndScale(x, mean, scale, out);
}
