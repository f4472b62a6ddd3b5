/** Column type inference. The result depends only on the cell values, not on their order. */
import { type DateOrder, inferDateOrders, parseDate } from '../../../utils/dates.ts';
import type { RawRow } from '../../cell-source.ts';
import { isBoolean, isMissingNumber, isPlainNumber, MAX_NUMERIC_CATEGORY_COUNT } from '../../cells.ts';
import type { MissingCodes } from '../../missing-codes.ts';
import { parseFormattedNumber } from '../../number-parsing.ts';
import type { InferredColumn } from '../../record-batch-reader.ts';
import type { ColumnKind } from '../../types.ts';

/** A dash, a dot or a spreadsheet error such as #DIV/0!, written instead of a number. */
export const PLACEHOLDER_PATTERN = /^(?:[-–—./]+|#+|#[^ ]+[!?])$/;
/** A header or data cell may also match, so a match alone does not identify a comment. */
export const COMMENT_PREFIX_PATTERN = /^(?:#|%|\/\/)/;
export const COMPACT_DATE_PATTERN = /^((?:19|20)\d\d)(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])$/;
/** Spreadsheet serial dates count days since 1900. This range covers 1927 to 2064. */
export const SERIAL_DATE_PATTERN = /^[1-5]\d{4}(?:[.,]\d+)?$/;
const DECIMAL_COMMA_PATTERN = /^-?\d{1,20},\d{1,20}$/;
const DATE_COLUMN_NAME_PATTERN = /(?<![a-z])(?:date|datum|fecha|dob|timestamp)(?![a-z])|日期/i;
/** A column with this many distinct non-numeric strings is text, even if it has numbers. Fewer count as invalid cells. */
const TEXT_CARDINALITY_THRESHOLD = 24;

/** An interval or a bound, such as "1 - 10%", "3+", "<5" or "5 or more". */
const RANGE_PATTERN =
  /\d\D{0,4}[-–—~～]\D{0,4}\d|\d\D{0,4}\+|^[<>≤≥]=? ?\D?\d|\d (?:to|or|and) |\d.?(?:以[上下]|[至到]\d)/u;
/** An ISO date and time, whose fields may be out of range. */
const TIMESTAMP_PATTERN = /^(\d{4}-\d\d-\d\d)[T ]\d\d?:\d\d(?::\d\d(?:\.\d+)?)? ?(?:Z|[-+]\d\d:?\d\d)?$/;
/** Values that occur this many times on average are categories rather than measurements. */
const MIN_ROWS_PER_CATEGORY = 3;
/** The longest spans of serial dates, in days: of irregular events, and of a daily, weekly or monthly series. */
const MAX_EVENT_SPAN = 3660;
const MAX_SERIES_SPAN = 15_000;

export type ColumnTypeInfo = Omit<InferredColumn, 'name' | 'named'>;

/** Returns the most frequent cell count and the fraction of `rows` that have it. Ties select the first seen. */
export function findModalWidth(rows: readonly Pick<RawRow, 'cells'>[]): { width: number; fraction: number } {
  const groups = Map.groupBy(rows, ({ cells }) => cells.length);
  const [width, modalRows] = [...groups].reduce(
    (best, group) => (group[1].length > best[1].length ? group : best),
    [0, []],
  );
  return { width, fraction: modalRows.length / Math.max(1, rows.length) };
}

export function filterNonMissing(cells: readonly (string | undefined)[], missingCodes: MissingCodes): string[] {
  return cells.filter((cell = '') => !isMissingNumber(cell) && !missingCodes.has(cell)) as string[];
}

/** Counts the non-missing cells of one column by type. Cells may be added in any number of chunks. */
export class ColumnTypeCounter {
  private readonly cellCounts = { number: 0, unit: 0, date: 0, text: 0, placeholder: 0 };
  /** `distinctTexts` and `distinctNumbers` stop growing at their decision thresholds. */
  private readonly distinctTexts = new Set<string>();
  private readonly distinctNumbers = new Set<string>();
  private unit = '';
  /** The date orders consistent with every order-dependent date seen so far. */
  private dateOrders?: readonly DateOrder[];
  /** The first non-empty chunk, from which `semanticType` is inferred. */
  private firstChunk: readonly string[] = [];

  addCells(cells: readonly string[]): this {
    const { cellCounts, distinctTexts, distinctNumbers } = this;
    if (this.firstChunk.length === 0) this.firstChunk = cells;
    const otherCellCounts = new Map<string, number>();
    for (const cell of cells) {
      if (isPlainNumber(cell) || DECIMAL_COMMA_PATTERN.test(cell)) {
        cellCounts.number++;
        if (distinctNumbers.size <= MAX_NUMERIC_CATEGORY_COUNT) distinctNumbers.add(cell);
      } else otherCellCounts.set(cell, (otherCellCounts.get(cell) ?? 0) + 1);
    }
    for (const [cell, count] of otherCellCounts) {
      if (distinctTexts.size >= TEXT_CARDINALITY_THRESHOLD) break;
      cellCounts[this.classifyCell(cell, count)] += count;
    }
    return this;
  }

  /** A few text cells do not change the kind of a numeric or date column, so reading reports them as errors. */
  get kind(): ColumnKind {
    const { number, date, text } = this.cellCounts;
    if (this.firstChunk.length === 0) return 'empty';
    if (this.distinctTexts.size >= TEXT_CARDINALITY_THRESHOLD) return 'text';
    if (date > number + text) return 'date';
    if (this.hasOrdinalCategories) return 'text';
    // A measurement column may contain one annotation, such as "<0.01", in most rows.
    return number > 0 && (text + date <= number || this.distinctNumbers.size > MAX_NUMERIC_CATEGORY_COUNT)
      ? 'number'
      : 'text';
  }

  /** Whether the cells are a few repeated values, of which some are ranges, as in 1, 2 and 3+. */
  private get hasOrdinalCategories(): boolean {
    const { distinctNumbers, distinctTexts, cellCounts } = this;
    return (
      distinctNumbers.size <= MAX_NUMERIC_CATEGORY_COUNT &&
      cellCounts.number + cellCounts.text >= MIN_ROWS_PER_CATEGORY * (distinctNumbers.size + distinctTexts.size) &&
      distinctTexts.values().some((cell) => cell.length <= 40 && RANGE_PATTERN.test(cell))
    );
  }

  /** Whether the cells seen so far are absent, of mixed types, or dates that match several orders. */
  get isAmbiguous(): boolean {
    const { number, date, text } = this.cellCounts;
    const typeCount = [number, date, text].filter((count) => count > 0).length;
    return (
      this.distinctTexts.size < TEXT_CARDINALITY_THRESHOLD && (typeCount !== 1 || (this.dateOrders?.length ?? 0) > 1)
    );
  }

  getTypeInfo(name: string): ColumnTypeInfo {
    const { kind, cellCounts, dateOrders, firstChunk } = this;
    if (kind === 'date') return { kind, dateOrder: dateOrders?.length === 1 ? dateOrders[0] : undefined };
    // If only some cells have a unit, select the majority format so that reading reports the minority.
    if (kind === 'number')
      return {
        kind,
        unit: 2 * cellCounts.unit >= cellCounts.number ? this.unit : '',
        semanticType: inferSemanticType(name, firstChunk),
      };
    const hasOnlyText = cellCounts.text > 0 && cellCounts.number + cellCounts.date + cellCounts.placeholder === 0;
    return { kind, isBoolean: hasOnlyText && this.distinctTexts.values().every(isBoolean) };
  }

  private classifyCell(cell: string, count: number): keyof ColumnTypeCounter['cellCounts'] {
    // ISO dates are tested first only for speed.
    if (cell[4] === '-' && parseDate(cell) !== undefined) return 'date';
    const candidates = parseFormattedNumber(cell);
    if (candidates) {
      if (this.distinctNumbers.size <= MAX_NUMERIC_CATEGORY_COUNT) this.distinctNumbers.add(cell);
      if (candidates.unit) this.cellCounts.unit += count;
      this.unit ||= candidates.unit;
      return 'number';
    }
    if (PLACEHOLDER_PATTERN.test(cell)) return 'placeholder';
    if (parseDate(cell) !== undefined) return 'date';
    const matchingOrders = inferDateOrders([cell]);
    if (matchingOrders.length > 0) {
      this.dateOrders = matchingOrders.filter((order) => this.dateOrders?.includes(order) ?? true);
      return 'date';
    }
    // Reading then reports the invalid time or offset.
    if (parseDate(TIMESTAMP_PATTERN.exec(cell)?.[1] ?? '') !== undefined) return 'date';
    this.distinctTexts.add(cell);
    return 'text';
  }
}

/** Whether `cells` are distributed like spreadsheet dates. Amounts such as `revenue_to_date` span decades of days. */
function areSerialDates(cells: readonly string[]): boolean {
  if (!cells.every((cell) => SERIAL_DATE_PATTERN.test(cell))) return false;
  const days = [...new Set(cells.map((cell) => Number.parseInt(cell, 10)))].sort((a, b) => a - b);
  const span = days[days.length - 1] - days[0];
  const steps = days.slice(1).map((day, i) => day - days[i]);
  const calendarSteps = steps.filter((step) => step === 1 || step === 7 || (step >= 28 && step <= 31));
  return span <= (calendarSteps.length >= 0.75 * steps.length ? MAX_SERIES_SPAN : MAX_EVENT_SPAN);
}

/** Detects numeric columns that are not continuous values: dates such as 20240131, or long identifiers. */
function inferSemanticType(name: string, cells: readonly string[]): InferredColumn['semanticType'] {
  if (cells.every((cell) => COMPACT_DATE_PATTERN.test(cell))) return 'date';
  if (DATE_COLUMN_NAME_PATTERN.test(name) && areSerialDates(cells)) return 'date';
  const isLongIdentifier = cells.every((cell) => cell.length === cells[0].length && /^\d{16,}X?$/i.test(cell));
  // Digits that do not round-trip through a double indicate an identifier.
  return isLongIdentifier && cells.some((cell) => String(Number(cell)) !== cell) ? 'text' : undefined;
}
