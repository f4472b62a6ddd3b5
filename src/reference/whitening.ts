import type { Matrix } from '../linalg/matrix.ts';
import { symmetricEigen } from './eigen.ts';
import { createZeroMatrix, matmul } from './matmul.ts';
import { computeColumnMoments, shiftAndScale } from './standardize.ts';

/** Fits PCA whitening and returns the transform. The leading `components` eigenvalues must be positive. */
export function fitPcaWhitening(train: Matrix, components: number = train.cols): (x: Matrix) => Matrix {
  const { cols } = train;
  const { mean } = computeColumnMoments(train);
  const ones = new Float64Array(cols).fill(1);
  const centered = shiftAndScale(train, mean, ones);
  const { values, vt } = symmetricEigen(matmul(centered, centered, { transposeA: true, upper: true }));
  const axes = { rows: components, cols, data: vt.data.subarray(0, components * cols) };
  for (let i = 0; i < components; i++) {
    const scale = Math.sqrt((train.rows - 1) / values[i]);
    for (let index = i * cols; index < (i + 1) * cols; index++) axes.data[index] *= scale;
  }
  return (x) => {
    const input = x === train ? centered : shiftAndScale(x, mean, ones);
    return x.rows === 1 ? projectRow(input.data, axes) : matmul(input, axes, { transposeB: true });
  };
}

/** Projects a single row with four dot products at a time, because packing is not amortized over one row. */
// biome-ignore format: one statement for each axis
function projectRow(x: Float64Array, { rows, cols, data }: Matrix): Matrix {
  const z = createZeroMatrix(1, rows);
  const lastRow = rows - 1;
  for (let i = 0; i < rows; i += 4) {
    const i1 = Math.min(i + 1, lastRow), i2 = Math.min(i + 2, lastRow), i3 = Math.min(i + 3, lastRow);
    const r0 = i * cols, r1 = i1 * cols, r2 = i2 * cols, r3 = i3 * cols;
    let z0 = 0, z1 = 0, z2 = 0, z3 = 0;
    for (let j = 0; j < x.length; j++) {
      const xj = x[j];
      z0 += xj * data[(r0 + j) | 0]; z1 += xj * data[(r1 + j) | 0];
      z2 += xj * data[(r2 + j) | 0]; z3 += xj * data[(r3 + j) | 0];
    }
    z.data[i] = z0; z.data[i1] = z1; z.data[i2] = z2; z.data[i3] = z3;
  }
  return z;
}
