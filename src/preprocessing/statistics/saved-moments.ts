/** The saved format of `Moments`, as documented in docs/saved-formats.md. Every key is public. */
import {
  createFiniteArrayValidator,
  createOptionalValidator,
  deserialize,
  type Saved,
  type SavedFormat,
  serialize,
  validateSavedFields,
} from '../../utils/serialization.ts';
import {
  booleanValidator,
  createIntegerValidator,
  nonNegativeNumberValidator,
  positiveNumberValidator,
} from '../../utils/validation.ts';
import type { RunningSums } from './sums.ts';

const MOMENTS_FORMAT: SavedFormat = { kind: 'Moments', version: 1 };

interface SavedMoments {
  covariance: boolean;
  reproducible?: boolean;
  cols: number;
  rows?: Float64Array;
  sums?: SavedSums;
}

interface SavedSums {
  count: number;
  mean: Float64Array;
  residue: Float64Array;
  squares: Float64Array;
  min: Float64Array;
  max: Float64Array;
  unit: Float64Array;
  /** The upper triangle, packed row by row. */
  products?: Float64Array;
}

/** The state of a `Moments`. Wide data has `rows`, which replaces `sums`. Both are undefined if `cols` is 0. */
export interface MomentsState {
  covariance: boolean;
  reproducible?: boolean;
  cols: number;
  rows?: Float64Array;
  sums?: RunningSums;
}

export function serializeMoments(state: MomentsState): Saved {
  const saved: SavedMoments = {
    covariance: state.covariance,
    reproducible: state.reproducible,
    cols: state.cols,
    rows: state.rows,
    sums: state.sums && !state.rows ? toSavedSums(state.sums) : undefined,
  };
  return serialize(MOMENTS_FORMAT, saved);
}

export function deserializeMoments(json: unknown): MomentsState {
  const saved = deserialize<SavedMoments>(MOMENTS_FORMAT, json);
  validateSavedFields(MOMENTS_FORMAT, saved, {
    covariance: booleanValidator,
    reproducible: createOptionalValidator(booleanValidator),
    cols: createIntegerValidator(0),
  });
  const { covariance, reproducible, cols, rows } = saved;
  if (cols === 0) return { covariance, reproducible, cols };
  if (!rows) return { covariance, reproducible, cols, sums: fromSavedSums(saved.sums as SavedSums, cols, covariance) };
  const rowCount = Math.ceil(rows.length / cols) || 1;
  validateSavedFields(MOMENTS_FORMAT, saved, { rows: createFiniteArrayValidator(rowCount * cols) });
  return { covariance, reproducible, cols, rows };
}

function toSavedSums(sums: RunningSums): SavedSums {
  return {
    count: sums.rowCount,
    mean: sums.mean,
    residue: sums.meanCompensation,
    squares: sums.sumsOfSquares,
    min: sums.min,
    max: sums.max,
    unit: sums.scaleFactors,
    products: sums.products && packUpperTriangle(sums.products, sums.mean.length),
  };
}

function fromSavedSums(saved: SavedSums, cols: number, hasProducts: boolean): RunningSums {
  const vectorValidator = createFiniteArrayValidator(cols);
  validateSavedFields(MOMENTS_FORMAT, saved, {
    count: createIntegerValidator(1),
    mean: vectorValidator,
    residue: vectorValidator,
    squares: createFiniteArrayValidator(cols, nonNegativeNumberValidator),
    min: vectorValidator,
    max: vectorValidator,
    unit: createFiniteArrayValidator(cols, positiveNumberValidator),
    ...(hasProducts && { products: createFiniteArrayValidator(getTriangleSize(cols)) }),
  });
  return {
    rowCount: saved.count,
    mean: saved.mean,
    meanCompensation: saved.residue,
    sumsOfSquares: saved.squares,
    min: saved.min,
    max: saved.max,
    scaleFactors: saved.unit,
    products: hasProducts ? unpackUpperTriangle(saved.products as Float64Array, cols) : undefined,
  };
}

function packUpperTriangle(matrix: Float64Array, order: number): Float64Array {
  const packed = new Float64Array(getTriangleSize(order));
  for (let i = 0; i < order; i++)
    packed.set(matrix.subarray(i * order + i, (i + 1) * order), getPackedRowOffset(i, order));
  return packed;
}

function unpackUpperTriangle(packed: Float64Array, order: number): Float64Array {
  const matrix = new Float64Array(order * order);
  for (let i = 0; i < order; i++) {
    matrix.set(packed.subarray(getPackedRowOffset(i, order), getPackedRowOffset(i + 1, order)), i * order + i);
  }
  return matrix;
}

function getTriangleSize(order: number): number {
  return (order * (order + 1)) / 2;
}

/** Returns the offset of row `i` in an upper triangle that is packed row by row. */
function getPackedRowOffset(i: number, order: number): number {
  return getTriangleSize(order) - getTriangleSize(order - i);
}
