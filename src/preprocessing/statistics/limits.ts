import type { RowSource } from '../../linalg/row-source.ts';
import { createError } from '../errors.ts';

/** The maximum order of a dense covariance matrix. Data with more columns may have at most this many rows. */
const MAX_COVARIANCE_ORDER = 5120;

export function assertCovarianceOrder(order: number): void {
  if (order > MAX_COVARIANCE_ORDER) throw createError('covarianceTooLarge', { order, limit: MAX_COVARIANCE_ORDER });
}

/** The maximum size of buffered wide data. Factorization makes several copies of it in the workspace. */
const MAX_WIDE_DATA_BYTES = 400e6;

export function assertWideDataSize(rows: number, cols: number): void {
  assertCovarianceOrder(Math.min(rows, cols));
  if (8 * rows * cols > MAX_WIDE_DATA_BYTES)
    throw createError('wideDataTooLarge', { rows, cols, limit: MAX_WIDE_DATA_BYTES });
}

/** Whether data of this shape is within the limits of the full eigensolver. */
export function canFactorize(rows: number, cols: number): boolean {
  return Math.min(rows, cols) <= MAX_COVARIANCE_ORDER && (rows >= cols || 8 * rows * cols <= MAX_WIDE_DATA_BYTES);
}

/** `rows` and `cols` are the shape of `source` after any row and column selection. */
export function assertNotEmpty(source: RowSource, rows = source.rows, cols = source.cols): void {
  if (rows * cols === 0) throw createError('emptyFitInput', { caller: source.caller, name: source.name, rows, cols });
}
