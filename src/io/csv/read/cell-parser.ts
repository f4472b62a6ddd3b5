import { CellFormat } from '../../../generated/constants.ts';
import { type DateOrder, isDateString, parseDate } from '../../../utils/dates.ts';
import type { RowCursor } from '../../cell-source.ts';
import { isBoolean, isMissingNumber, isPlainNumber, normalizeUnicode, textValue } from '../../cells.ts';
import { createError } from '../../errors.ts';
import {
  type DecimalSeparator,
  inferSeparator,
  type ParseCandidates,
  parseFormattedNumber,
  toAscii,
} from '../../number-parsing.ts';
import type { ColumnRequest } from '../../record-batch-reader.ts';
import { getSourceLocation, type TableLayout } from '../layout.ts';
import { COMPACT_DATE_PATTERN, SERIAL_DATE_PATTERN } from '../sniff/column-type.ts';

/** Spreadsheet serial date of 1970-01-01. */
const SERIAL_DATE_AT_UNIX_EPOCH = 25_569;
const MS_PER_DAY = 86_400_000;
/** A number with an unsupported unit, such as "12 oz". */
const UNKNOWN_UNIT_PATTERN = /^-?[\d.,]+ ?([\p{L}/]+)$/u;

const DATE_FORMATS = { ymd: CellFormat.IsoDate, dmy: CellFormat.DayFirstDate, mdy: CellFormat.MonthFirstDate };

/** Parses the cells of one pass. Enforces each column's schema, and a single decimal separator per column. */
export class CellParser {
  /** The first unit found in each column whose unit is optional. */
  private readonly firstUnitByColumn = new Map<number, string>();
  /** The requests whose training file had a decimal separator, and whose cells in this file imply one. */
  private readonly comparableRequests: readonly ColumnRequest[];
  /** The separator of this file, if it evidently differs from that of the training file. */
  private readonly changedSeparator?: DecimalSeparator;
  private readonly layout: TableLayout;

  constructor(layout: TableLayout, requests: readonly ColumnRequest[]) {
    this.layout = layout;
    const getSeparator = ({ columnIndex }: ColumnRequest) => layout.columns[columnIndex].decimal;
    this.comparableRequests = requests.filter((request) => this.getTrainingSeparator(request) && getSeparator(request));
    this.changedSeparator = this.comparableRequests
      .filter((request) => getSeparator(request) !== request.schema.decimal)
      .map(getSeparator)[0];
  }

  /** Returns the format in which the CSV tokenizer may convert the cells of a number or date `request`. */
  getCellFormat(request: ColumnRequest): number {
    const { schema, missingCodes, columnIndex } = request;
    const { unit, decimal = this.layout.options.decimal } = this.layout.columns[columnIndex];
    if (schema.kind === 'date')
      return missingCodes.codes.values().some(isDateString)
        ? CellFormat.Text
        : DATE_FORMATS[this.getDateOrder(request) ?? 'ymd'];
    // A code such as "-999,0" is matched by its text.
    if ((schema.unit ?? unit) || missingCodes.codes.values().some((code) => /\d,|,\d/.test(code)))
      return CellFormat.Text;
    if (!decimal) return CellFormat.Integer;
    return decimal === '.' ? CellFormat.DecimalPoint : CellFormat.DecimalComma;
  }

  /** Returns a number, a date in milliseconds since the Unix epoch, or NaN for a missing cell. */
  parseNumberOrDate(cursor: RowCursor, request: ColumnRequest): number {
    const temporalValue = cursor.getTemporalValue?.(request);
    if (temporalValue !== undefined && request.missingCodes.isEmpty) return temporalValue;
    const cell = cursor.getCell(request.columnIndex);
    if (cell === '' || isMissingNumber(cell) || request.missingCodes.has(cell)) return Number.NaN;
    if (temporalValue !== undefined) return temporalValue;
    if (request.schema.kind === 'date') return this.parseDateCell(cell, cursor, request);
    const value = this.parseNumber(cell, cursor, request);
    if (value !== undefined) return value;
    const otherUnit = request.schema.unit && UNKNOWN_UNIT_PATTERN.exec(cell)?.[1];
    if (otherUnit) this.validateUnit(otherUnit, cursor, request);
    throw createError('notANumber', this.locateCell(cursor, request.columnIndex));
  }

  /** Returns a category or label, or null for a missing cell. Numbers are converted to their canonical text. */
  parseCategory(cell: string, cursor: RowCursor, request: ColumnRequest): string | null {
    const { kind, literal, unit } = request.schema;
    if (cell === '' || request.missingCodes.has(cell)) return null;
    if (request.isCategorical && !literal && /^-?\d+\.0$/.test(cell)) return cell.slice(0, -2);
    // The schema of a numeric column that is encoded as categories retains its unit. Leading zeros are significant.
    const isNumericCategory = request.isCategorical && kind === 'text' && unit === '' && !/^-?0\d/.test(cell);
    if ((kind === 'text' && !isNumericCategory) || kind === 'date')
      return literal || cursor.isQuoted(request.columnIndex) ? normalizeUnicode(cell) : textValue(cell);
    if (isMissingNumber(cell)) return null;
    if (kind === 'boolean') {
      if (isBoolean(cell)) return cell.toLowerCase();
      throw createError('notABoolean', this.locateCell(cursor, request.columnIndex));
    }
    // Identifiers of 16 or more digits stay text, because distinct values could round to the same double.
    const value = /^\d{16,}$/.test(cell) ? undefined : this.parseNumber(cell, cursor, request);
    if (value === undefined) return normalizeUnicode(cell);
    return Number.isNaN(value) ? null : String(value);
  }

  /** Returns the cell, with decimal commas normalized in a numeric column: "1.200,50 €" becomes "1200.50 €". */
  readNormalizedText(cursor: RowCursor, request: ColumnRequest): string {
    const { columnIndex } = request;
    const cell = cursor.getCell(columnIndex);
    if (this.layout.columns[columnIndex].kind !== 'number') return cell;
    const candidates =
      /[.,，]/.test(cell) && cursor.getStoredNumber?.(columnIndex) === undefined && parseFormattedNumber(cell);
    if (!candidates || this.resolveSeparator(candidates, cursor, request) === '.' || candidates[','] === undefined)
      return cell;
    return toAscii(cell)
      .replace(/\.(?=\d)/g, '')
      .replace(',', '.');
  }

  private getDateOrder({ schema, columnIndex }: ColumnRequest): DateOrder | undefined {
    return this.layout.options.dateOrder ?? schema.dateOrder ?? this.layout.columns[columnIndex].dateOrder;
  }

  private getTrainingSeparator({ schema, usesTrainingSchema }: ColumnRequest): DecimalSeparator | undefined {
    return usesTrainingSchema && this.layout.cellSource.format === 'csv' ? schema.decimal : undefined;
  }

  private parseDateCell(cell: string, cursor: RowCursor, request: ColumnRequest): number {
    const { schema, columnIndex, usesTrainingSchema = false } = request;
    const dateOrder = this.getDateOrder(request);
    const timestamp = parseDate(cell, dateOrder) ?? parseDate(cell.replace(COMPACT_DATE_PATTERN, '$1-$2-$3'));
    if (timestamp !== undefined) return timestamp;
    if (SERIAL_DATE_PATTERN.test(cell) && this.layout.columns[columnIndex].kind === 'number') {
      return Math.round((+cell.replace(',', '.') - SERIAL_DATE_AT_UNIX_EPOCH) * MS_PER_DAY);
    }
    const location = this.locateCell(cursor, columnIndex);
    if (!isDateString(cell)) throw createError('notADate', location);
    if (!dateOrder) throw createError('dateOrderInDoubt', location);
    throw createError('otherDateOrder', {
      ...location,
      order: dateOrder,
      fitted: usesTrainingSchema && dateOrder === schema.dateOrder,
    });
  }

  /** Returns undefined if `cell` is not numeric, and NaN if its value is a missing-value code. */
  private parseNumber(cell: string, cursor: RowCursor, request: ColumnRequest): number | undefined {
    const { columnIndex } = request;
    const { decimal = this.layout.options.decimal } = this.layout.columns[columnIndex];
    const isPlain = isPlainNumber(cell) && (decimal === '.' || !cell.includes('.'));
    let value = cursor.getStoredNumber?.(columnIndex) ?? (isPlain ? Number(cell) : undefined);
    let unit = '';
    if (value === undefined) {
      const candidates = parseFormattedNumber(cell);
      if (!candidates) return undefined;
      const separator = this.resolveSeparator(candidates, cursor, request);
      [value, unit] = [candidates[separator], candidates.unit];
      if (value === undefined)
        throw createError('twoMarks', { ...this.locateCell(cursor, columnIndex), mark: separator });
    }
    if (!Number.isFinite(value)) throw createError('infiniteCell', this.locateCell(cursor, columnIndex));
    if (request.missingCodes.numericCodes.includes(value)) return Number.NaN;
    // A unitless 0 is valid in a column of any unit.
    if (unit || value !== 0) this.validateUnit(unit, cursor, request);
    return value;
  }

  private validateUnit(
    unit: string,
    cursor: RowCursor,
    { schema, columnIndex, usesTrainingSchema = false, isUnitOptional }: ColumnRequest,
  ): void {
    let expectedUnit = schema.unit ?? this.layout.columns[columnIndex].unit ?? '';
    if (isUnitOptional) {
      if (!unit) return;
      expectedUnit ||= this.firstUnitByColumn.get(columnIndex) ?? unit;
      this.firstUnitByColumn.set(columnIndex, expectedUnit);
    }
    if (unit === expectedUnit) return;
    throw createError('otherUnit', {
      ...this.locateCell(cursor, columnIndex),
      unit,
      expected: expectedUnit,
      fitted: usesTrainingSchema && expectedUnit === schema.unit,
    });
  }

  /** The first cell that depends on the separator fixes it for its column, unless the sample has already done so. */
  private resolveSeparator(candidates: ParseCandidates, cursor: RowCursor, request: ColumnRequest): DecimalSeparator {
    if (candidates['.'] === candidates[',']) return '.';
    const { layout } = this;
    const column = layout.columns[request.columnIndex];
    const impliedSeparator = inferSeparator(candidates);
    if (layout.sharedDecimalColumns?.has(request.columnIndex) ?? true) layout.decimal ??= impliedSeparator;
    column.decimal ??= layout.options.decimal ?? impliedSeparator ?? this.selectFallbackSeparator(cursor, request);
    if (column.decimal) return column.decimal;
    throw createError('markInDoubt', {
      ...this.locateCell(cursor, request.columnIndex),
      point: candidates['.'] as number,
      comma: candidates[','] as number,
    });
  }

  /** Selects the separator of a column whose own cells are ambiguous, from the other features or the training file. */
  private selectFallbackSeparator(cursor: RowCursor, request: ColumnRequest): DecimalSeparator | undefined {
    const { decimal, defaultsToDecimalPoint, cellSource } = this.layout;
    const trainingSeparator = this.getTrainingSeparator(request);
    if (!trainingSeparator)
      return decimal ?? (defaultsToDecimalPoint && cursor.getCell(request.columnIndex).includes('.') ? '.' : undefined);
    if (this.comparableRequests.length > 0) return this.changedSeparator ?? trainingSeparator;
    // Only columns that the model does not read have evidence, and the delimiter suggests another locale's export.
    if (decimal && decimal !== trainingSeparator && cellSource.delimiter === ';')
      throw createError('otherMarkThanFitted', { ...this.locateCell(cursor, request.columnIndex), mark: decimal });
    return trainingSeparator;
  }

  locateCell(cursor: RowCursor, columnIndex: number): { file: string; column: string; cell: string } {
    return {
      ...getSourceLocation(this.layout, cursor.line),
      column: this.layout.columns[columnIndex].name,
      cell: cursor.getCell(columnIndex),
    };
  }
}
