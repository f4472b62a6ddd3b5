import { formatValue } from '../i18n/format.ts';
import type { LocalizedText } from '../i18n/localizer.ts';
import type { Pointer, Workspace } from '../runtime/workspace.ts';
import type { SpheringError } from '../utils/sphering-error.ts';
import { createError } from './errors.ts';

/** A matrix argument: flat row-major data with its shape, or an array of rows. Any typed array is accepted. */
export type MatrixLike = { rows: number; cols: number; data: ArrayLike<number> } | readonly ArrayLike<number>[];

/** A right-hand operand: a matrix, or a flat list of numbers, which is one column. */
export type MatrixOrVector = MatrixLike | ArrayLike<number>;

type FlatMatrix = Exclude<MatrixLike, readonly unknown[]>;

function isArrayLike(value: unknown): value is ArrayLike<number> {
  return typeof value === 'object' && value !== null && isNonNegativeInteger((value as ArrayLike<number>).length);
}

function isNonNegativeInteger(value: unknown): value is number {
  return Number.isSafeInteger(value) && (value as number) >= 0;
}

/** Whether `values` is a typed array of numbers (not bigints), from any realm. */
function isNumericTypedArray(values: ArrayLike<number>): values is Float64Array {
  return ArrayBuffer.isView(values) && typeof values[0] === 'number';
}

/** Returns a flat list as a matrix of one column, and any other value unchanged. */
export function toColumnMatrix(x: MatrixOrVector): MatrixLike {
  const isVector = isArrayLike(x) && (ArrayBuffer.isView(x) || ['number', 'bigint'].includes(typeof x[0]));
  return isVector ? { rows: x.length, cols: 1, data: x } : (x as MatrixLike);
}

/** Validates the shape of a matrix argument, and reads it in chunks of rows to avoid a full copy. */
export class RowSource {
  readonly rows: number;
  readonly cols: number;
  private readonly x: MatrixLike;
  readonly caller: string;
  readonly name: string;

  /** `caller` and `name` are the function name and parameter name for error messages, as in "fit: train has …". */
  constructor(x: MatrixLike, caller: string, name: string) {
    this.x = x;
    this.caller = caller;
    this.name = name;
    if (Array.isArray(x)) {
      this.rows = x.length;
      this.cols = x[0]?.length ?? 0;
      for (let i = 0; i < x.length; i++) this.validateRow(x[i], i);
      return;
    }
    const { rows, cols, data } = (x ?? {}) as FlatMatrix;
    if (!isNonNegativeInteger(rows) || !isNonNegativeInteger(cols) || !isArrayLike(data)) {
      const isSingleRow =
        isArrayLike(x) || (typeof x === 'object' && x !== null && !(x instanceof Promise) && data === undefined);
      throw createError('notMatrix', { caller, name, actual: formatValue(x), isSingleRow });
    }
    if (data.length !== rows * cols) {
      throw createError('matrixDataLength', { caller, name, rows, cols, actual: data.length });
    }
    this.rows = rows;
    this.cols = cols;
  }

  get shape(): string {
    return `${this.rows}×${this.cols}`;
  }

  /** Creates a BAD_SHAPE error. In both languages, `reason` continues a sentence that starts with `name`. */
  createShapeError(reason: LocalizedText): SpheringError {
    const { caller, name, rows, cols } = this;
    return createError('invalidMatrixShape', { caller, name, rows, cols, reason });
  }

  /** Copies `rowCount` rows from `firstRow` and `colCount` columns from `firstCol` to the start of `target`. */
  copyRows(firstRow: number, rowCount: number, target: Float64Array, firstCol = 0, colCount = this.cols): void {
    const { x, cols } = this;
    const flatData = Array.isArray(x) ? undefined : (x as FlatMatrix).data;
    if (flatData && colCount === cols) {
      this.copySegment(flatData, firstRow * cols, rowCount * cols, target, 0, firstRow * cols);
      return;
    }
    for (let i = 0; i < rowCount; i++) {
      const index = (firstRow + i) * cols + firstCol;
      this.copySegment(
        flatData ?? (x as number[][])[firstRow + i],
        flatData ? index : firstCol,
        colCount,
        target,
        i * colCount,
        index,
      );
    }
  }

  /** Throws BAD_VALUE for any entry that `copyRows` would reject. */
  validateEntries(): void {
    this.segments.forEach((segment, i) => {
      if (isNumericTypedArray(segment)) return;
      for (let j = 0; j < segment.length; j++)
        if (typeof segment[j] !== 'number') this.toNumber(segment[j], i * this.cols + j);
    });
  }

  /**
   * Returns whether the matrix and `data` are disjoint ('none'), alias entry for entry ('same'), or overlap otherwise.
   */
  detectOverlap(data: Float64Array | Float32Array): 'none' | 'same' | 'partial' {
    const start = data.byteOffset;
    let overlap: 'none' | 'same' = 'none';
    for (const [i, segment] of this.segments.entries()) {
      if (!ArrayBuffer.isView(segment) || segment.buffer !== data.buffer) continue;
      if (segment.byteOffset >= start + data.byteLength || segment.byteOffset + segment.byteLength <= start) continue;
      const bytesPerElement = data.BYTES_PER_ELEMENT;
      const isAligned =
        segment.byteLength === bytesPerElement * segment.length &&
        segment.byteOffset === start + bytesPerElement * i * this.cols;
      if (!isAligned || data.length !== this.rows * this.cols) return 'partial';
      overlap = 'same';
    }
    return overlap;
  }

  /** The underlying arrays: one per row, or the single flat array. */
  private get segments(): readonly ArrayLike<number>[] {
    return Array.isArray(this.x) ? this.x : [(this.x as FlatMatrix).data];
  }

  /**
   * Copies rows to `target` and returns a view of the copy. Throws NON_FINITE, with `hint` appended, on NaN or
   * Infinity.
   */
  loadFinite(
    workspace: Workspace,
    firstRow: number,
    rowCount: number,
    target: Pointer,
    hint?: LocalizedText,
  ): Float64Array {
    const entries = workspace.getView(target, rowCount * this.cols);
    this.copyRows(firstRow, rowCount, entries);
    const index = workspace.kernels.findNonFinite(target, entries.length);
    if (index >= 0) throw this.createNonFiniteError(entries[index], firstRow * this.cols + index, hint);
    return entries;
  }

  /** Creates the NON_FINITE error for `value` at the row-major `index`. */
  createNonFiniteError(
    value: number,
    index: number,
    hint: LocalizedText = ['Every entry must be finite.', '所有元素都必须是有限数。'],
  ): SpheringError {
    return createError('matrixEntryNotFinite', { ...this.locateEntry(index), value, hint });
  }

  private locateEntry(index: number): { caller: string; name: string; row: number; column: number } {
    const { caller, name, cols } = this;
    return { caller, name, row: Math.floor(index / cols), column: index % cols };
  }

  private validateRow(values: unknown, row: number): void {
    if (isArrayLike(values) && values.length === this.cols) return;
    const { caller, name, cols } = this;
    if (isArrayLike(values))
      throw createError('matrixRowLength', { caller, name, row, actual: values.length, expected: cols });
    const isSingleRow = typeof values === 'number';
    throw createError('matrixRowNotArray', { caller, name, row, actual: formatValue(values), isSingleRow });
  }

  private copySegment(
    segment: ArrayLike<number>,
    sourceOffset: number,
    count: number,
    target: Float64Array,
    targetOffset: number,
    index: number,
  ): void {
    if (isNumericTypedArray(segment)) {
      target.set(
        count === segment.length ? segment : segment.subarray(sourceOffset, sourceOffset + count),
        targetOffset,
      );
      return;
    }
    // `Float64Array.set` would silently convert null and '' to 0.
    for (let j = 0; j < count; j++) {
      const value: unknown = segment[sourceOffset + j];
      target[targetOffset + j] = typeof value === 'number' ? value : this.toNumber(value, index + j);
    }
  }

  private toNumber(value: unknown, index: number): number {
    if (typeof value === 'bigint') return Number(value);
    const isText = typeof value === 'string' && value !== '';
    throw createError('matrixEntryNotNumber', { ...this.locateEntry(index), actual: formatValue(value), isText });
  }
}
