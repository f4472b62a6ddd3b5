/** The internal table type, which readers produce and encoders and splitters consume. */
import { createZeroMatrix, type Matrix } from '../linalg/matrix.ts';
import type { ColumnForm, TypedRows } from './typed-rows.ts';

/** The code of a missing value. */
export const MISSING_CODE = -1;

/** A dictionary-encoded text or boolean column. */
export interface CategoricalColumn {
  /** For each row, an index into `categories`, or `MISSING_CODE`. */
  codes: Int32Array;
  /** Distinct values, possibly unused. Batches may share one append-only array, so lookups can be cached by its identity. */
  categories: readonly string[];
}

export interface DataFrame {
  schema: readonly ColumnForm[];
  rowCount: number;
  /** The number and date columns of `schema`, in order. Row-major, like the kernels' input. Missing values are NaN. */
  numbers: Matrix;
  /** The text and boolean columns of `schema`, in order. */
  categoricals: readonly CategoricalColumn[];
}

export function isDataFrame(data: unknown): data is DataFrame {
  const { schema, numbers, categoricals } = (data ?? {}) as DataFrame;
  return Array.isArray(schema) && Array.isArray(categoricals) && numbers !== undefined;
}

/** Assigns codes to strings in order of first appearance. */
export class DictionaryBuilder {
  readonly categories: string[] = [];
  private readonly codesByCategory = new Map<string, number>();

  getCode(category: string): number {
    let code = this.codesByCategory.get(category);
    if (code === undefined) {
      code = this.categories.push(category) - 1;
      this.codesByCategory.set(category, code);
    }
    return code;
  }
}

export function encodeCategorical(cells: readonly (string | null)[]): CategoricalColumn {
  const dictionary = new DictionaryBuilder();
  const codes = new Int32Array(cells.length);
  for (let i = 0; i < codes.length; i++) {
    const cell = cells[i];
    codes[i] = cell === null ? MISSING_CODE : dictionary.getCode(cell);
  }
  return { codes, categories: dictionary.categories };
}

/** Gathers the codes at `rowIndices`. The result shares `categories` with the input. */
export function selectCategoricalRows(
  { codes, categories }: CategoricalColumn,
  rowIndices: ArrayLike<number>,
): CategoricalColumn {
  const selectedCodes = new Int32Array(rowIndices.length);
  for (let i = 0; i < selectedCodes.length; i++) selectedCodes[i] = codes[rowIndices[i]];
  return { codes: selectedCodes, categories };
}

/** Copies the rows `rowIndices`. The result shares its schema and its dictionaries with the input. */
export function selectFrameRows(
  { schema, numbers, categoricals }: DataFrame,
  rowIndices: ArrayLike<number>,
): DataFrame {
  return {
    schema,
    rowCount: rowIndices.length,
    numbers: gatherMatrix(numbers, rowIndices),
    categoricals: categoricals.map((column) => selectCategoricalRows(column, rowIndices)),
  };
}

/** Copies the rows `rowIndices` and the columns `columnIndices` (default: all) into a matrix from `allocate`. */
export function gatherMatrix(
  { cols, data }: Matrix,
  rowIndices: ArrayLike<number>,
  columnIndices?: ArrayLike<number>,
  allocate: (rows: number, cols: number) => Matrix = createZeroMatrix,
): Matrix {
  const columnCount = columnIndices?.length ?? cols;
  const result = allocate(rowIndices.length, columnCount);
  for (let i = 0, offset = 0; i < rowIndices.length; i++) {
    const rowOffset = rowIndices[i] * cols;
    for (let j = 0; j < columnCount; j++)
      result.data[offset++] = data[rowOffset + (columnIndices ? columnIndices[j] : j)];
  }
  return result;
}

export function decodeCategorical({ codes, categories }: CategoricalColumn): (string | null)[] {
  const cells = new Array<string | null>(codes.length);
  for (let i = 0; i < codes.length; i++) cells[i] = codes[i] === MISSING_CODE ? null : categories[codes[i]];
  return cells;
}

export function fromTypedRows({ columns, x, text }: TypedRows): DataFrame {
  return { schema: columns, rowCount: x.rows, numbers: x, categoricals: text.map(encodeCategorical) };
}

export function decodeDataFrame({ schema, numbers, categoricals }: DataFrame): TypedRows {
  return { columns: schema, x: numbers, text: categoricals.map(decodeCategorical) };
}
