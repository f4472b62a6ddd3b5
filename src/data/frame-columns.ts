/** Access to the columns of a `DataFrame`, independent of how they are stored. */
import type { Matrix } from '../linalg/matrix.ts';
import { createInt32Range } from '../utils/index-arrays.ts';
import { locateColumns } from './column-selection.ts';
import { type CategoricalColumn, type DataFrame, gatherMatrix, MISSING_CODE } from './data-frame.ts';
import { createSharedMatrix } from './frame-builder.ts';
import { type ColumnForm, isCategorical } from './typed-rows.ts';

/** `codes` and `categories` are set for a text or boolean column. */
export interface FrameColumn extends Partial<CategoricalColumn> {
  form: ColumnForm;
  /** Returns the number or the dictionary code in `row`; NaN if it is missing. */
  getValue(row: number): number;
  /** Copies the values of `rowIndices`, which defaults to all rows. */
  copyValues(rowIndices?: Int32Array): Float64Array;
}

/** Copies the column `columnIndex`, restricted to `rowIndices` if given. */
export function copyColumn({ rows, cols, data }: Matrix, columnIndex: number, rowIndices?: Int32Array): Float64Array {
  const column = new Float64Array(rowIndices?.length ?? rows);
  for (let i = 0; i < column.length; i++) column[i] = data[(rowIndices ? rowIndices[i] : i) * cols + columnIndex];
  return column;
}

export function listColumns({ schema, rowCount, numbers, categoricals }: DataFrame): FrameColumn[] {
  const { cols, data } = numbers;
  return locateColumns(schema).map(({ form, storageIndex }): FrameColumn => {
    if (!isCategorical(form)) {
      return {
        form,
        getValue: (row) => data[row * cols + storageIndex],
        copyValues: (rowIndices) => copyColumn(numbers, storageIndex, rowIndices),
      };
    }
    const { codes, categories } = categoricals[storageIndex];
    const getValue = (row: number): number => (codes[row] === MISSING_CODE ? Number.NaN : codes[row]);
    const copyValues = (rowIndices = createInt32Range(0, rowCount)): Float64Array =>
      new Float64Array(rowIndices).map(getValue);
    return { form, codes, categories, getValue, copyValues };
  });
}

/** Selects the columns `names`, in that order. The numbers are copied only if their selection or order changes. */
export function selectFrameColumns(frame: DataFrame, names: readonly string[]): DataFrame {
  const { rowCount, numbers } = frame;
  const locations = locateColumns(frame.schema, names);
  const numericIndices = locations.flatMap(({ form, storageIndex }) => (isCategorical(form) ? [] : storageIndex));
  const keepsNumbers = numericIndices.length === numbers.cols && numericIndices.every((index, j) => index === j);
  return {
    schema: locations.map(({ form }) => form),
    rowCount,
    numbers: keepsNumbers
      ? numbers
      : gatherMatrix(numbers, createInt32Range(0, rowCount), numericIndices, createSharedMatrix),
    categoricals: locations.flatMap(({ form, storageIndex }) =>
      isCategorical(form) ? frame.categoricals[storageIndex] : [],
    ),
  };
}

export function toDataFrame(numbers: Matrix, names: readonly string[]): DataFrame {
  return { schema: names.map((name) => ({ name, kind: 'number' })), rowCount: numbers.rows, numbers, categoricals: [] };
}
