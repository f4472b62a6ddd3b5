/** Copy one column of a row group to a batch. Stored numbers are copied, and each distinct string is parsed once. */
import { MISSING_CODE } from '../../data/data-frame.ts';
import { CategoryParser } from '../csv/read/category-parser.ts';
import type { CellParser } from '../csv/read/cell-parser.ts';
import { createError } from '../errors.ts';
import type { ColumnRequest } from '../record-batch-reader.ts';
import { expectsStoredValues, TIME_UNIT } from '../time-unit.ts';
import { type ColumnChunk, NULL_INDEX, type NumberVector, type StorageType } from './column-source.ts';
import type { RowGroupCursor } from './row-group-cursor.ts';

/** A larger dictionary is not shared with the next batch, so that memory does not grow with the row count. */
const MAX_SHARED_CATEGORY_COUNT = 2 ** 16;
/** In a cache of parsed values, marks an entry that is not parsed yet. No parser returns it. */
const UNPARSED = Number.NEGATIVE_INFINITY;

abstract class ColumnReader {
  protected chunk: ColumnChunk = {};
  /** The parsed value of each entry of the chunk's vectors. */
  private stringCache?: Float64Array;
  private numberCache?: Float64Array;
  protected readonly cursor: RowGroupCursor;
  protected readonly cellParser: CellParser;
  protected readonly request: ColumnRequest;
  protected readonly storageType: StorageType;
  /** Whether the numbers are seconds and `request` expects a unit that they cannot be read in. */
  private readonly hasUnitConflict: boolean = false;
  private readonly readsStoredCounts: boolean = false;
  private readonly expectedUnit: string;

  constructor(cursor: RowGroupCursor, cellParser: CellParser, request: ColumnRequest, storageType: StorageType) {
    const { schema, isUnitOptional } = request;
    [this.cursor, this.cellParser, this.request, this.storageType] = [cursor, cellParser, request, storageType];
    this.expectedUnit = schema.unit ?? TIME_UNIT;
    if (storageType !== 'duration' && storageType !== 'time') return;
    const { usesTrainingSchema } = request;
    this.readsStoredCounts = !isUnitOptional && !!usesTrainingSchema && expectsStoredValues(schema);
    const isUnitless = this.expectedUnit === '' && (!!isUnitOptional || this.readsStoredCounts);
    this.hasUnitConflict = schema.kind === 'number' && this.expectedUnit !== TIME_UNIT && !isUnitless;
    this.request = { ...request, schema: { ...schema, unit: '' } };
  }

  /** Call after the cursor has moved to another row group. */
  loadChunk(): void {
    const { cursor, request } = this;
    const { chunks } = cursor.group;
    const { numbers } = chunks[request.columnIndex];
    if (this.readsStoredCounts && numbers?.getStoredCounts)
      chunks[request.columnIndex] = { numbers: { indices: numbers.indices, values: numbers.getStoredCounts() } };
    this.chunk = chunks[request.columnIndex];
    this.clearCaches();
    const row = this.hasUnitConflict ? (numbers?.indices.findIndex((index) => index !== NULL_INDEX) ?? -1) : -1;
    if (row < 0) return;
    cursor.rowIndex = row;
    const location = this.cellParser.locateCell(cursor, request.columnIndex);
    throw createError('otherUnit', { ...location, unit: TIME_UNIT, expected: this.expectedUnit, fitted: true });
  }

  protected clearCaches(): void {
    this.stringCache = this.numberCache = undefined;
  }

  /** Returns `parseCell` of `row`, or `missingValue`. Calls `parseCell` once per entry of the chunk's vectors. */
  protected readCell(row: number, missingValue: number): number {
    const { strings, numbers } = this.chunk;
    let index = strings ? strings.indices[row] : NULL_INDEX;
    let cache: Float64Array;
    if (strings && index !== NULL_INDEX)
      cache = this.stringCache ??= new Float64Array(strings.values.length).fill(UNPARSED);
    else {
      index = numbers ? numbers.indices[row] : NULL_INDEX;
      if (!numbers || index === NULL_INDEX) return missingValue;
      cache = this.numberCache ??= new Float64Array(numbers.values.length).fill(UNPARSED);
    }
    if (cache[index] === UNPARSED) {
      this.cursor.rowIndex = row;
      cache[index] = this.parseCell();
    }
    return cache[index];
  }

  /** Parses the cell of the cursor's current row. */
  protected abstract parseCell(): number;
}

export class NumberColumnReader extends ColumnReader {
  /** Writes the rows [start, end) to `data[offset]`, `data[offset + stride]`, …. */
  copyRows(start: number, end: number, data: Float64Array, offset: number, stride: number): void {
    const { numbers, strings } = this.chunk;
    if (numbers && !strings && this.canCopyNumbers && copyFiniteNumbers(numbers, start, end, data, offset, stride))
      return;
    for (let row = start, target = offset; row < end; row++, target += stride)
      data[target] = this.readCell(row, Number.NaN);
  }

  private get canCopyNumbers(): boolean {
    const { schema, isUnitOptional, missingCodes } = this.request;
    if (schema.kind === 'date') return this.storageType === 'timestamp' && missingCodes.isEmpty;
    return this.storageType !== 'timestamp' && (!schema.unit || !!isUnitOptional);
  }

  protected parseCell(): number {
    const { cursor, request, storageType, cellParser } = this;
    const { columnIndex, schema, missingCodes } = request;
    const value = cursor.getStoredNumber(columnIndex);
    const isDate = storageType === 'timestamp' || (storageType === 'time' && schema.kind === 'date');
    if (value === undefined || !isDate) {
      const isCopyable = value !== undefined && Number.isFinite(value) && this.canCopyNumbers;
      return isCopyable ? value : cellParser.parseNumberOrDate(cursor, request);
    }
    if (!missingCodes.isEmpty && missingCodes.has(cursor.getCell(columnIndex))) return Number.NaN;
    if (schema.kind !== 'date') throw createError('notANumber', cellParser.locateCell(cursor, columnIndex));
    return storageType === 'time' ? Math.round(1000 * value) : value;
  }
}

/** Returns false if it stops at an infinite value. */
function copyFiniteNumbers(
  { indices, values }: NumberVector,
  start: number,
  end: number,
  data: Float64Array,
  offset: number,
  stride: number,
): boolean {
  for (let row = start, target = offset; row < end; row++, target += stride) {
    const index = indices[row];
    const value = index === NULL_INDEX ? Number.NaN : values[index];
    if (Math.abs(value) === Number.POSITIVE_INFINITY) return false;
    data[target] = value;
  }
  return true;
}

export class CategoryColumnReader extends ColumnReader {
  categories: string[] = [];
  private codesByCategory = new Map<string, number>();
  readonly parser: CategoryParser = new CategoryParser(this.cellParser, this.request);

  /** Writes the codes of the rows [start, end) to `codes`, from `offset` onward. */
  copyRows(start: number, end: number, codes: Int32Array, offset: number): void {
    if (offset === 0 && this.categories.length > MAX_SHARED_CATEGORY_COUNT) {
      [this.categories, this.codesByCategory] = [[], new Map()];
      this.clearCaches();
    }
    for (let row = start; row < end; row++) codes[offset + row - start] = this.readCell(row, MISSING_CODE);
  }

  protected parseCell(): number {
    const { cursor, request, storageType } = this;
    // The shared parser would take a stored timestamp for a number.
    if (storageType === 'timestamp' && request.schema.kind === 'number')
      throw createError('notANumber', this.cellParser.locateCell(cursor, request.columnIndex));
    const category = this.parser.parseCell(cursor);
    if (category === null) return MISSING_CODE;
    let code = this.codesByCategory.get(category);
    if (code === undefined) {
      code = this.categories.push(category) - 1;
      this.codesByCategory.set(category, code);
    }
    return code;
  }
}
