/** The operations to which every transform compiles. bindings.ts runs them, and the ONNX export translates them. */
import type { Matrix } from '../../linalg/matrix.ts';
import type { Pointer, Workspace } from '../../runtime/workspace.ts';
import type { InputRows } from '../input/input-rows.ts';

/** x → (x − shift)·scale + offset or, with `divide`, (x − shift)/scale + offset. */
export interface ColumnMap {
  shift?: Float64Array;
  scale: Float64Array;
  offset?: Float64Array;
  divide?: boolean;
}

/** x → x·first or, with `second`, x·first·second + x·diag(diagonal). */
export interface ProductOperation {
  kind: 'product';
  first: Matrix;
  second?: Matrix;
  diagonal?: Float64Array;
  /** Whether `first` is zero below its diagonal, which halves the work. */
  triangular?: boolean;
}

/** Replaces NaN in column j with `values[j]`, and appends a 0/1 missing indicator for each column in `flagged`. */
export interface ImputeOperation {
  kind: 'fill';
  values: Float64Array;
  flagged: readonly number[];
}

/** Limits column j to [lower[j], upper[j]]. */
export interface ClipOperation {
  kind: 'clip';
  lower: Float64Array;
  upper: Float64Array;
}

/** x → [x, operations(x[columns])][order] */
export interface SubsetOperation {
  kind: 'subset';
  columns: readonly number[];
  operations: Operation[];
  order: readonly number[];
}

/** A stage-specific kernel that maps finite inputs to finite outputs. */
export interface KernelOperation {
  kind: 'kernel';
  /** The output width, if the kernel writes to a separate chunk. If omitted, the kernel runs in place. */
  width?: number;
  /** The constant data that the kernel reads in addition to the chunk. */
  parameters: Float64Array;
  /** The approximate cost per row, if the kernel is multithreaded. */
  flops?: number;
  run(workspace: Workspace, call: { source: Pointer; target: Pointer; rows: number; parameters: Pointer }): void;
}

/** Writes the first chunk from the input rows, replacing the input copy. Valid only as the first operation. */
export interface EncodeOperation {
  kind: 'encode';
  width: number;
  writeRows(input: InputRows, startRow: number, rowCount: number, target: Float64Array): void;
  /** The columns in which `writeRows` writes a phase, which is then replaced by its sine and, in the next column, its cosine. */
  phaseColumns: readonly number[];
  /** Whether numeric input column `j` is dropped. */
  skipsColumn(j: number): boolean;
}

/** `normalize` divides each row by its Euclidean norm. */
export type Operation =
  | ({ kind: 'map' } & ColumnMap)
  | ProductOperation
  | ImputeOperation
  | ClipOperation
  | SubsetOperation
  | KernelOperation
  | EncodeOperation
  | { kind: 'normalize' };

export function getOperationWidth(operation: Operation, width: number): number {
  switch (operation.kind) {
    case 'product':
      return (operation.second ?? operation.first).cols;
    case 'fill':
      return width + operation.flagged.length;
    case 'subset':
      return operation.order.length;
    case 'kernel':
    case 'encode':
      return operation.width ?? width;
    default:
      return width;
  }
}
