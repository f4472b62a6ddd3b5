import { createZeroMatrix, type Matrix } from '../linalg/matrix.ts';
import type { RowSource } from '../linalg/row-source.ts';

/** Samples as the rows of `x`, and their class indices in `y`. */
export interface LabeledData {
  x: Matrix;
  y: Int32Array;
}

/** Copies `source` into a new matrix. Throws if it contains NaN or an infinity. */
export function copyFiniteMatrix(source: RowSource): Matrix {
  const copy = createZeroMatrix(source.rows, source.cols);
  source.copyRows(0, source.rows, copy.data);
  const nonFiniteIndex = copy.data.findIndex((value) => !Number.isFinite(value));
  if (nonFiniteIndex >= 0) throw source.createNonFiniteError(copy.data[nonFiniteIndex], nonFiniteIndex);
  return copy;
}
