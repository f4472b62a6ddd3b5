import { allocateFloat64Array } from '../runtime/address-space.ts';
import { createTooLargeError } from '../utils/errors.ts';
import { type MatrixLike, RowSource } from './row-source.ts';

export type { MatrixLike };

/** A dense row-major matrix. In a data set, rows are samples. */
export interface Matrix {
  rows: number;
  cols: number;
  data: Float64Array;
}

const MAX_RESULT_BYTES = 8 * 2 ** 30;

/** Allocates a matrix of zeros. Throws TOO_LARGE if it exceeds MAX_RESULT_BYTES or the available memory. */
export function createZeroMatrix(rows: number, cols: number): Matrix {
  const bytes = rows * cols * 8;
  if (bytes > MAX_RESULT_BYTES)
    throw createTooLargeError([`A ${rows}×${cols} matrix`, `${rows}×${cols}的矩阵`], bytes, MAX_RESULT_BYTES);
  return { rows, cols, data: allocateFloat64Array(rows * cols) };
}

/** Returns a copy of the first `rowCount` rows. */
export function sliceRows({ cols, data }: Matrix, rowCount: number): Matrix {
  return { rows: rowCount, cols, data: data.slice(0, rowCount * cols) };
}

/** Copies nested arrays, typed rows or flat data into a new `Matrix`. */
export function matrix(x: MatrixLike): Matrix {
  const source = new RowSource(x, 'matrix', 'x');
  const copy = createZeroMatrix(source.rows, source.cols);
  source.copyRows(0, source.rows, copy.data);
  return copy;
}

/** `transpose` copies tiles of this many rows and columns, which stay in cache. */
const [TILE_ROWS, TILE_COLS] = [16, 1024];

/** Returns the transpose of `a` as a new `Matrix`. */
export function transpose(a: MatrixLike): Matrix {
  const source = new RowSource(a, 'transpose', 'a');
  const { rows, cols } = source;
  const result = createZeroMatrix(cols, rows);
  const { data } = result;
  const tile = new Float64Array(Math.min(rows, TILE_ROWS) * Math.min(cols, TILE_COLS));
  for (let colStart = 0; colStart < cols; colStart += TILE_COLS) {
    const colCount = Math.min(TILE_COLS, cols - colStart);
    for (let rowStart = 0; rowStart < rows; rowStart += TILE_ROWS) {
      const rowCount = Math.min(TILE_ROWS, rows - rowStart);
      source.copyRows(rowStart, rowCount, tile, colStart, colCount);
      for (let j = 0, offset = colStart * rows + rowStart; j < colCount; j++, offset += rows)
        for (let i = 0; i < rowCount; i++) data[offset + i] = tile[i * colCount + j];
    }
  }
  return result;
}

/** Copies a matrix into one plain array per row. */
export function toRows(x: MatrixLike): number[][] {
  const source = new RowSource(x, 'toRows', 'x');
  const row = new Float64Array(source.cols);
  return Array.from({ length: source.rows }, (_, i) => {
    source.copyRows(i, 1, row);
    return Array.from(row);
  });
}
