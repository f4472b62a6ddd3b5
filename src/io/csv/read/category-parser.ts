import type { RowCursor } from '../../cell-source.ts';
import { isPlainNumber, MAX_NUMERIC_CATEGORY_COUNT, textValue } from '../../cells.ts';
import { createError } from '../../errors.ts';
import type { ColumnRequest } from '../../record-batch-reader.ts';
import type { CellParser } from './cell-parser.ts';

/** Maximum number of distinct cells cached per column. A column with more bypasses the cache. */
const MAX_CACHE_SIZE = 4096;
/** Labels with at least this many rows per distinct value are categorical, regardless of cardinality. */
const MIN_ROWS_PER_CLASS = 5;

/** A V8 substring references its parent, so a category stored in a model would otherwise retain a whole text chunk. */
function copyString(text: string): string {
  return ` ${text}`.slice(1);
}

/** Returns the zero padding that distinguishes 1.10 from 1.1, and 007 from 7. Treats 1.0 and 1 as equal. */
function getZeroPadding(cell: string): string {
  const [, leadingZeros, trailingZeros] = /^(0*)\d+(?:[.,]\d*[1-9](0*))?(?:[.,]0*)?$/.exec(cell) ?? [];
  return leadingZeros === undefined ? '' : `${leadingZeros}.${trailingZeros ?? ''}`;
}

/** Parses one column of categories or labels. Each distinct cell is parsed once, and its result is interned. */
export class CategoryParser {
  private readonly cache = new Map<string, string>();
  /** Maps the canonical text of each number to the first cell with that value. */
  private readonly firstTextByValue = new Map<string, string>();
  private conflictError?: Error;
  private parsedCellCount = 0;
  private readonly cellParser: CellParser;
  private readonly request: ColumnRequest;

  constructor(cellParser: CellParser, request: ColumnRequest) {
    this.cellParser = cellParser;
    this.request = request;
  }

  parseCell(row: RowCursor): string | null {
    this.parsedCellCount++;
    const rawCell = row.getCell(this.request.columnIndex);
    const cachedCategory = this.cache.size < MAX_CACHE_SIZE ? this.cache.get(rawCell) : undefined;
    if (cachedCategory !== undefined) return cachedCategory;
    const cell = copyString(rawCell);
    const category = this.cellParser.parseCategory(
      this.request.normalizesDecimal ? copyString(this.cellParser.readNormalizedText(row, this.request)) : cell,
      row,
      this.request,
    );
    // "NA" is a category when quoted and missing otherwise, so it is not cached.
    if (category === null || this.cache.size === MAX_CACHE_SIZE || textValue(cell) === null) return category;
    this.cache.set(cell, category);
    // Only a numeric column has a `unit`, also if it is encoded as categories.
    const { schema, comparesByValue } = this.request;
    if ((schema.kind === 'number' || schema.unit !== undefined) && !comparesByValue && isPlainNumber(category))
      this.detectFormatConflict(category, cell, row);
    return category;
  }

  /** Call after the last row. Throws if the column is categorical and one number appears with two zero paddings. */
  finishPass(rowCount = this.parsedCellCount): void {
    const { size } = this.firstTextByValue;
    const isCategorical =
      this.cache.size < MAX_CACHE_SIZE && size <= Math.max(MAX_NUMERIC_CATEGORY_COUNT, rowCount / MIN_ROWS_PER_CLASS);
    if (this.conflictError && isCategorical) throw this.conflictError;
  }

  private detectFormatConflict(category: string, cell: string, row: RowCursor): void {
    const firstText = this.firstTextByValue.get(category);
    if (firstText === undefined) this.firstTextByValue.set(category, cell);
    else if (getZeroPadding(firstText) !== getZeroPadding(cell))
      this.conflictError ??= createError('twoSpellings', {
        ...this.cellParser.locateCell(row, this.request.columnIndex),
        other: firstText,
      });
  }
}
