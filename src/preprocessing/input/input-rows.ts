import { assertTypedRowsShape, locateColumns } from '../../data/column-selection.ts';
import {
  type CategoricalColumn,
  type DataFrame,
  encodeCategorical,
  isDataFrame,
  selectCategoricalRows,
} from '../../data/data-frame.ts';
import { convertRecords, isRecords, type Records } from '../../data/records.ts';
import { type ColumnForm, isCategorical, isTypedRows, type TypedRows } from '../../data/typed-rows.ts';
import { formatValue } from '../../i18n/format.ts';
import type { LocalizedText } from '../../i18n/localizer.ts';
import type { Matrix } from '../../linalg/matrix.ts';
import { type MatrixLike, RowSource } from '../../linalg/row-source.ts';
import type { SpheringError } from '../../utils/sphering-error.ts';
import { createValidator, type Validator } from '../../utils/validation.ts';
import { createError } from '../transform-errors.ts';
import { createIndexRange, getMaxValue } from '../vectors.ts';

/** Input of `fit` and `transform`. Matrix columns are matched by index, and table columns by name. */
export type PreprocessorInput = MatrixLike | Records | TypedRows | DataFrame;

export interface InputOptions {
  /** `caller` and `name` are the function and argument names in error messages, as in "fit: train has …". */
  caller: string;
  name: string;
  /** The table columns to select, in order. If `forms` is set, their kinds and units must match it. */
  columnNames?: readonly string[];
  forms?: readonly ColumnForm[];
  /** For records without `forms`: the columns that are text. If set, other numbers stored as strings are an error. */
  textNames?: readonly string[];
  /** The indices of the rows to select, in order. */
  rows?: ArrayLike<number>;
  /** The number of rows in earlier batches, which is added to row indices in error messages. */
  rowOffset?: number;
}

export const rowIndicesValidator: Validator = /* @__PURE__ */ createValidator(
  ['an array of row indices', '由行索引组成的数组'],
  (rows) => Array.isArray(rows) || ArrayBuffer.isView(rows),
);

export const MISSING_VALUE_HINT: LocalizedText = [
  "Every entry must be finite. To impute NaN with the training mean, fit with missing: 'mean'.",
  "所有元素都必须是有限数。要用训练均值填补 NaN，请在拟合时指定 missing: 'mean'。",
];
export const OVERFLOW_HINT: LocalizedText = ['The output overflows. Check the units.', '输出溢出了。请检查单位。'];
const INFINITY_HINT: LocalizedText = ['Only NaN is treated as a missing value.', '只有 NaN 会被当作缺失值。'];

/** A view of the selected rows and columns of a `PreprocessorInput`. Numbers are copied only from records. */
export class InputRows {
  readonly rowCount: number;
  /** The number of numeric and date columns. */
  readonly cols: number;
  /** The forms of all selected columns, if the input is a table. */
  readonly forms?: readonly ColumnForm[];
  /** The selected rows of the selected text and boolean columns. */
  readonly categoricals: readonly CategoricalColumn[] = [];
  /** All numeric columns and rows of the input, before selection. */
  readonly source: RowSource;
  private readonly options: InputOptions;
  private readonly x: MatrixLike;
  /** The index in `source` of each selected numeric column. Undefined for the identity mapping. */
  private readonly sourceIndices?: number[];

  constructor(data: PreprocessorInput, options: InputOptions) {
    const { caller, name, columnNames, forms, rows } = options;
    this.options = options;
    const table = isRecords(data) ? convertRecords(data, forms ?? columnNames, options.textNames) : data;
    this.x = isDataFrame(table) ? table.numbers : isTypedRows(table) ? table.x : (table as MatrixLike);
    this.source = new RowSource(this.x, caller, name);
    assertRowIndices(rows ?? [], this.source);
    this.rowCount = rows?.length ?? this.source.rows;
    if (isTypedRows(table)) assertTypedRowsShape(table, this.source);
    if (isDataFrame(table) || isTypedRows(table)) {
      const selected = locateColumns(isDataFrame(table) ? table.schema : table.columns, columnNames, forms);
      this.forms = selected.map(({ form }) => form);
      this.categoricals = selected
        .filter(({ form }) => isCategorical(form))
        .map(({ storageIndex }) => readCategorical(table, storageIndex, rows));
      const sourceIndices = selected.filter(({ form }) => !isCategorical(form)).map(({ storageIndex }) => storageIndex);
      if (sourceIndices.length < this.source.cols || sourceIndices.some((sourceIndex, j) => sourceIndex !== j))
        this.sourceIndices = sourceIndices;
    }
    this.cols = this.sourceIndices?.length ?? this.source.cols;
  }

  /** The number of selected columns, numeric and categorical. */
  get width(): number {
    return this.cols + this.categoricals.length;
  }

  /** Whether the input is a matrix with no row selection, so that `source` can be read directly. */
  get isWholeMatrix(): boolean {
    return !this.forms && !this.options.rows;
  }

  /** Maps selected row `i` to its row index in the input. */
  private getSourceRow(i: number): number {
    return this.options.rows?.[i] ?? i;
  }

  /** Copies the numeric columns of `rowCount` rows, beginning at `startRow`, to the start of `target`. */
  copyNumericRows(startRow: number, rowCount: number, target: Float64Array): void {
    const { source, cols } = this;
    if (!this.sourceIndices && !this.options.rows) {
      source.copyRows(startRow, rowCount, target);
      return;
    }
    const sourceIndices = this.sourceIndices ?? createIndexRange(cols);
    const { data } = this.x as Matrix;
    const flatData = data instanceof Float64Array ? data : undefined;
    const values = flatData ?? new Float64Array(source.cols);
    for (let i = 0; i < rowCount; i++) {
      const row = this.getSourceRow(startRow + i);
      if (!flatData) source.copyRows(row, 1, values);
      const rowOffset = flatData ? row * source.cols : 0;
      for (let j = 0; j < cols; j++) target[i * cols + j] = values[rowOffset + sourceIndices[j]];
    }
  }

  /** Whether writing output rows to `target` could overwrite an input row before it is read. */
  hasUnsafeOverlap(target: Float64Array | Float32Array): boolean {
    const overlap = this.source.detectOverlap(target);
    return overlap === 'partial' || (overlap === 'same' && this.options.rows !== undefined);
  }

  /** Locates the value that made the output non-finite. `allowsNaN(j)` is true if column j is imputed or skipped. */
  createNonFiniteError(
    startRow: number,
    rowCount: number,
    allowsNaN: (j: number) => boolean,
    hint = MISSING_VALUE_HINT,
  ): SpheringError {
    const { cols, source } = this;
    const values = new Float64Array(rowCount * cols);
    this.copyNumericRows(startRow, rowCount, values);
    const nonFiniteIndex = values.findIndex((value, index) =>
      Number.isNaN(value) ? !allowsNaN(index % cols) : !Number.isFinite(value),
    );
    const magnitudes = values.map((value) => Math.abs(value) || 0);
    const errorIndex = nonFiniteIndex < 0 ? magnitudes.indexOf(getMaxValue(magnitudes)) : nonFiniteIndex;
    const [value, row, j] = [
      values[errorIndex],
      this.getSourceRow(startRow + Math.floor(errorIndex / cols)),
      errorIndex % cols,
    ];
    if (!this.forms) {
      const reason = nonFiniteIndex < 0 ? OVERFLOW_HINT : allowsNaN(j) ? INFINITY_HINT : hint;
      return source.createNonFiniteError(value, row * cols + j, reason);
    }
    const column = this.forms.filter((form) => !isCategorical(form))[j]?.name;
    const cell = { column, row: row + (this.options.rowOffset ?? 0) };
    if (nonFiniteIndex < 0) return createError('resultOverflows', { ...cell, value });
    return createError(Number.isNaN(value) ? 'missingNumber' : 'infiniteNumber', cell);
  }
}

function assertRowIndices(rows: ArrayLike<number>, { caller, name, rows: rowCount }: RowSource): void {
  for (let i = 0; i < rows.length; i++) {
    if (Number.isInteger(rows[i]) && rows[i] >= 0 && rows[i] < rowCount) continue;
    throw createError('selectedRowOutOfRange', { caller, name, rowCount, actual: formatValue(rows[i]) });
  }
}

/** Runs in O(`rows.length`), independent of the table's row count. */
function readCategorical(table: DataFrame | TypedRows, index: number, rows?: ArrayLike<number>): CategoricalColumn {
  if (isDataFrame(table))
    return rows ? selectCategoricalRows(table.categoricals[index], rows) : table.categoricals[index];
  const cells = table.text[index];
  return encodeCategorical(rows ? Array.from(rows, (row) => cells[row]) : cells);
}
