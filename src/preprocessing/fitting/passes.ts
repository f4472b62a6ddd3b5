/**
 * A fit is a generator that yields each pass that it requires over the training rows. The caller runs the pass on
 * in-memory rows or on a stream, or throws NEEDS_ROWS if it has only `Moments`.
 */

import type { RowSource } from '../../linalg/row-source.ts';
import type { PassPurpose } from '../errors.ts';
import type { InputRows } from '../input/input-rows.ts';
import type { Operation } from '../pipeline/operations.ts';

export interface Pass {
  /** The operation that requires the pass, for the NEEDS_ROWS error. */
  purpose: PassPurpose;
  visitBatch(batch: InputRows): void;
}

export type PassGenerator<Result> = Generator<Pass, Result, void>;

/** The training input of one step: its selected columns after all earlier steps. Do not retain a visited batch. */
export interface StepInput {
  createPass(purpose: PassPurpose, visitBatch: (batch: RowSource) => void): Pass;
  /** Like `createPass`, but restores imputed values to NaN, except in columns that an earlier step has mixed. */
  createPassWithMissing(purpose: PassPurpose, visitBatch: (batch: RowSource) => void): Pass;
  /** Returns the same input with `operations` appended. */
  withOperations(operations: Operation[]): StepInput;
  /** Measures the storage rounding errors of the input values, propagated through the earlier steps. */
  measureRounding(): PassGenerator<RoundingErrors>;
  /** Set if the rows are in memory. An iterative solver then reads them without leaving its `compute` call. */
  inMemory?: { rowCount: number; forEachBatch(visitBatch: (batch: RowSource) => void): void };
  /** Whether only `Moments` are available, so that any pass would throw NEEDS_ROWS. */
  isMomentsOnly?: boolean;
  reproducible?: boolean;
}

/** The part of `StepInput` that moments and the rank are computed from. */
export type RankInput = Pick<StepInput, 'createPass' | 'measureRounding' | 'isMomentsOnly' | 'reproducible'>;

/** The estimated storage rounding error of each column; 0 if none is detected. */
export interface RoundingErrors {
  /** The maximum float32 rounding error of a value at the column's RMS magnitude. */
  float32: Float64Array;
  /** The RMS error of rounding to the detected decimal digits. */
  decimal: Float64Array;
  /** If rows of outlying magnitude determine these errors, the input without those rows. */
  typicalRows?: RankInput;
}
