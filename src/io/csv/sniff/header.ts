/** Locates the first row of a table and detects its header. */
import { isDateString } from '../../../utils/dates.ts';
import type { RawRow } from '../../cell-source.ts';
import { isPositionalName } from '../../column-names.ts';
import { createError } from '../../errors.ts';
import type { MissingCodes } from '../../missing-codes.ts';
import { isNumericText } from '../../number-parsing.ts';
import type { ColumnKind, TableOptions } from '../../types.ts';
import { COMMENT_PREFIX_PATTERN, ColumnTypeCounter, filterNonMissing, findModalWidth } from './column-type.ts';
import { detectHeaderRow, findNonNumericCells, hasRowNumbers } from './first-row.ts';

export interface TableStart {
  /** Number of non-blank rows above the table: titles, export metadata and comments. */
  preambleRowCount: number;
  /** One name per column, blank for an unnamed column. Undefined if there is no header. */
  names?: string[];
  columnCount: number;
}

const MAX_PREAMBLE_ROW_COUNT = 100;
const BODY_SAMPLE_ROW_COUNT = 200;

/** Returns the number of cells, excluding trailing blank cells. */
const getTrimmedWidth = (cells: readonly string[]): number => cells.findLastIndex((cell) => cell !== '') + 1;
const filterNonBlank = (cells: readonly string[]): string[] => cells.filter((cell) => cell !== '');
const countDistinct = (cells: readonly string[]): number => new Set(filterNonBlank(cells)).size;
const isComment = ({ cells }: RawRow): boolean => /^#(?: |$)/.test(cells[0]);

/** Infers the column kinds from the later `rows`, which are the least likely to be preamble or header. */
export function inferBodyKinds(rows: readonly RawRow[], missingCodes: MissingCodes): ColumnKind[] {
  const sampledRows = rows.slice(Math.min(MAX_PREAMBLE_ROW_COUNT, rows.length >> 1)).slice(0, BODY_SAMPLE_ROW_COUNT);
  // Footer rows may outnumber the data rows of a short table.
  const numericRows = sampledRows.filter(({ cells }) => cells.some(isNumericText));
  const bodyRows = numericRows.length > 0 ? numericRows : sampledRows;
  const { width } = findModalWidth(bodyRows);
  const regularRows = sampledRows.filter(({ cells }) => cells.length === width);
  const columnCount = Math.max(1, ...regularRows.map(({ cells }) => getTrimmedWidth(cells)));
  const getColumnCells = (j: number): string[] => regularRows.map(({ cells }) => cells[j]);
  return Array.from(
    { length: columnCount },
    (_, j) => new ColumnTypeCounter().addCells(filterNonMissing(getColumnCells(j), missingCodes)).kind,
  );
}

export function findTableStart(
  fileName: string,
  rows: readonly RawRow[],
  kinds: readonly ColumnKind[],
  options: TableOptions,
  missingCodes: MissingCodes,
): TableStart {
  const knownHeaderIndex = options.header === false ? -1 : findKnownHeader(rows, options);
  const startIndex = knownHeaderIndex >= 0 ? knownHeaderIndex : findFirstTableRow(rows, kinds, missingCodes);
  const { cells, line } = rows[startIndex];
  const bodyRows = rows.slice(startIndex + 1, startIndex + 1 + BODY_SAMPLE_ROW_COUNT);
  // NumPy and gnuplot write the header as a comment.
  const names = isIndexHeaderOmitted(cells, bodyRows, kinds.length)
    ? ['', ...cells]
    : cells.with(0, cells[0].replace(/^#\s+/, ''));
  const header =
    options.header ??
    (knownHeaderIndex >= 0 ||
      detectHeaderRow(
        names.map((cell) => (missingCodes.has(cell) ? '' : cell)),
        bodyRows,
        kinds,
      ));
  if (typeof header === 'string') throw createError('headerInDoubt', { file: fileName, line, cell: header });
  if (header) {
    const width = Math.min(names.length, Math.max(kinds.length, getTrimmedWidth(names)));
    return { preambleRowCount: startIndex, names: names.slice(0, width), columnCount: width };
  }

  // Without a header, skip only comments and single-cell text rows. Any other row is data or an error.
  const isPreambleRow = ({ cells }: RawRow): boolean =>
    COMMENT_PREFIX_PATTERN.test(cells[0]) ||
    (getTrimmedWidth(cells) === 1 &&
      !isNumericText(cells[0]) &&
      (cells.length === 1 || findNonNumericCells(cells, kinds).length > 0));
  const preambleRowCount = rows.findIndex((row, i) => i === startIndex || !isPreambleRow(row));
  const firstCells = rows[preambleRowCount].cells;
  // The header has fewer cells than the data rows; reading reports the first such row as `raggedRow`.
  if (options.header === undefined && firstCells.length < kinds.length && !firstCells.some(isNumericText)) {
    return { preambleRowCount, names: firstCells, columnCount: firstCells.length };
  }
  // Trailing columns may be blank in every row from which `kinds` was inferred.
  const sameWidthRows = rows.slice(preambleRowCount).filter(({ cells }) => cells.length === firstCells.length);
  return {
    preambleRowCount,
    columnCount: sameWidthRows.reduce((width, { cells }) => Math.max(width, getTrimmedWidth(cells)), kinds.length),
  };
}

/** Returns the index of the header row if `skip` or the names in `forms` identify it, and −1 otherwise. */
function findKnownHeader(rows: readonly RawRow[], { header, skip, forms = [] }: TableOptions): number {
  if (header && skip !== undefined && rows[0].line === skip + 1 && rows[0].cells.length >= findModalWidth(rows).width)
    return 0;
  const names = new Set(forms.map(({ name }) => name).filter((name) => !isPositionalName(name)));
  return names.size === 0
    ? -1
    : rows.slice(0, MAX_PREAMBLE_ROW_COUNT).findIndex(({ cells }) => names.isSubsetOf(new Set(cells)));
}

/** Returns the index of the table's first row, whether header or data. */
function findFirstTableRow(rows: readonly RawRow[], kinds: readonly ColumnKind[], missingCodes: MissingCodes): number {
  const width = kinds.length;
  const nonEmptyColumnCount = kinds.filter((kind) => kind !== 'empty').length;
  const numericColumnCount = kinds.filter((kind) => kind === 'number').length;
  const modalWidth = Math.max(width, findModalWidth(rows).width);
  const isFullWidthRow = (line: RawRow, i: number): boolean => {
    const { cells } = line;
    if (COMMENT_PREFIX_PATTERN.test(cells[0]) && getTrimmedWidth(cells) > modalWidth) return false;
    const isWideEnough = isComment(line)
      ? getTrimmedWidth(cells) === width
      : cells.length >= width || isIndexHeaderOmitted(cells, rows.slice(i + 1, i + BODY_SAMPLE_ROW_COUNT), width);
    const nonBlankCount = filterNonBlank(cells).length;
    // A header may name only the text columns. A title, in contrast, is one cell in the first column.
    const namesTextColumns =
      getTrimmedWidth(cells) > 1 &&
      kinds.every((kind, j) => (kind === 'text') === Boolean(cells[j])) &&
      hasNumbers(rows[i + 1]?.cells ?? [], kinds);
    // A half-blank row is a header only if data follows it. Above another header, it is export metadata.
    const isHalfNamed = (): boolean =>
      nonBlankCount > 1 &&
      2 * nonBlankCount >= width &&
      !cells.some((cell) => isNumericText(cell) || isDateString(cell) || cell.endsWith(':')) &&
      rows[i + 1]?.line === line.nextLine &&
      hasNumbers(rows[i + 1].cells, kinds) &&
      detectHeaderRow(rows[i + 1].cells, rows.slice(i + 2, i + BODY_SAMPLE_ROW_COUNT), kinds) === false;
    return (
      isWideEnough &&
      (2 * nonBlankCount > nonEmptyColumnCount ||
        namesTextColumns ||
        isHalfNamed() ||
        (cells[0] === '' && getTrimmedWidth(cells) === width && 2 * nonBlankCount >= width))
    );
  };
  const canBeHeader = ({ cells }: RawRow): boolean =>
    countDistinct(cells) >= nonEmptyColumnCount && !cells.some((cell) => isNumericText(cell) || isDateString(cell));

  let startIndex: number | undefined;
  for (const [i, line] of rows.slice(0, MAX_PREAMBLE_ROW_COUNT).entries()) {
    if (!isFullWidthRow(line, i)) continue;
    startIndex ??= i;
    const nonNumericCells = findNonNumericCells(line.cells, kinds).filter((cell) => !missingCodes.has(cell));
    if (nonNumericCells.length === 0) break;
    // If this row is a better header candidate, the previous candidate was a title or a row of group names.
    // If both qualify and this row could be data with non-numeric cells, keep the previous candidate.
    const followsBlankRow =
      line.line - rows[startIndex].line > i - startIndex &&
      (numericColumnCount === nonEmptyColumnCount || !canBeHeader(rows[startIndex]));
    const hasMoreDistinctCells = countDistinct(line.cells) > countDistinct(rows[startIndex].cells);
    const isStartComment = isComment(rows[startIndex]);
    const hasDistinctText = new Set(nonNumericCells).size > 1 || (isStartComment && numericColumnCount === 1);
    if (
      hasDistinctText &&
      !hasNumbers(line.cells, kinds) &&
      (followsBlankRow || hasMoreDistinctCells || isStartComment)
    )
      startIndex = i;
  }
  return startIndex ?? 0;
}

/** R omits the header cell above its row names, which default to row numbers. */
function isIndexHeaderOmitted(cells: readonly string[], bodyRows: readonly RawRow[], width: number): boolean {
  if (cells.length !== width - 1 || width < 3 || bodyRows.length < 2) return false;
  if (cells.some(isNumericText) || cells.includes('')) return false;
  const firstCells = bodyRows.map((line) => line.cells[0]);
  const hasRowNames =
    countDistinct(firstCells) === firstCells.length &&
    !firstCells.some(isNumericText) &&
    bodyRows[0].cells.some(isNumericText);
  return hasRowNames || hasRowNumbers(bodyRows);
}

/** Throws `secondHeader` if an early data row resembles a header. Reading would report the less specific `notANumber`. */
export function assertNoSecondHeader(
  fileName: string,
  dataRows: readonly RawRow[],
  kinds: readonly ColumnKind[],
  missingCodes: MissingCodes,
): void {
  for (const [i, { cells, line, precedingBlankWidth }] of dataRows.slice(0, MAX_PREAMBLE_ROW_COUNT).entries()) {
    if (cells.length < kinds.length || hasNumbers(cells, kinds)) continue;
    const nonNumericCells = findNonNumericCells(cells, kinds).filter((cell) => !missingCodes.has(cell));
    if (nonNumericCells.length === 0) continue;
    const nonDates = cells.filter((cell, j) => kinds[j] === 'date' && !isDateString(cell));
    nonNumericCells.push(...filterNonMissing(nonDates, missingCodes));
    // A single distinct string is more likely an annotation such as "absent".
    if (new Set(nonNumericCells).size > (precedingBlankWidth > 0 && i > 0 && kinds.length > 1 ? 0 : 1))
      throw createError('secondHeader', { file: fileName, line, cell: nonNumericCells[0] });
  }
}

function hasNumbers(cells: readonly string[], kinds: readonly ColumnKind[]): boolean {
  return cells.some((cell, j) => kinds[j] === 'number' && isNumericText(cell));
}
