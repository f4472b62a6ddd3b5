/** Reads one worksheet with hucre, and resolves its number formats, merged ranges and formulas. */
import type { ReadOptions, Sheet } from 'hucre';
import { cellRef, readXlsx } from 'hucre/xlsx';
import { createError } from '../errors.ts';
import { MAX_CELL_COUNT, MAX_DOCUMENT_BYTES } from '../limits.ts';
import { inspectArchive } from './archive.ts';
import { classifyFormat, hasAmbiguousFormats } from './number-format.ts';
import { TemporalCell, unifyDurations } from './temporal-cell.ts';

export interface Worksheet {
  name: string;
  sheetNames: string[];
  /** Rows of equal length. A cell is null, a string, a number, a boolean or a `TemporalCell`. */
  rows: unknown[][];
  /** Indices of the columns with more dates and times than numbers. */
  dateColumns: Set<number>;
  /** The formulas that have no stored result. Their cells are null. */
  uncachedFormulas: { line: number; columnIndex: number; reference: string }[];
}

type SheetReader = (options: ReadOptions) => Promise<{ sheet?: Sheet; is1904: boolean }>;

/** `requestedSheet` is a name or a 1-based position. Any error but a `SpheringError` indicates corruption. */
export async function readWorksheet(zip: Uint8Array, fileName: string, requestedSheet?: string): Promise<Worksheet> {
  const { stylesXml, requiresRecalculation } = inspectArchive(zip, fileName);
  const readSheet = createSheetReader(zip, fileName);
  const { sheet, is1904, sheetNames } = await selectSheet(readSheet, requestedSheet);
  if (!sheet) throw createError('noSuchSheet', { file: fileName, sheet: requestedSheet ?? '1', sheets: sheetNames });
  const rows: unknown[][] = sheet.rows;
  const rereadSheet = async (options: ReadOptions): Promise<Sheet> => {
    const range = `A1:${cellRef(rows.length - 1, rows[0].length - 1)}`;
    return (await readSheet({ ...options, sheets: [sheet.name], range })).sheet as Sheet;
  };

  // Styles cost time and memory per cell, so they are read only if they may change a type.
  if (rows.length > 0 && hasAmbiguousFormats(stylesXml))
    applyNumberFormats(rows, await rereadSheet({ readStyles: true, dates: 'serial' }), is1904);
  let shiftedRows: unknown[][] | undefined;
  for (const [i, row] of rows.entries()) {
    for (let j = 0; j < row.length; j++) {
      const value = row[j];
      if (typeof value === 'string' && value.trim() === '') row[j] = null;
      if (!(value instanceof Date)) continue;
      const cell = TemporalCell.fromDate(value, is1904);
      row[j] = cell;
      if (is1904 || !(cell.milliseconds < 0)) continue;
      // Before 1900, hucre is a day late for a serial but not for ISO text. Only a serial depends on the date system.
      shiftedRows ??= (await rereadSheet({ dateSystem: '1904' })).rows;
      if (Number(shiftedRows[i][j]) !== cell.timestamp) row[j] = TemporalCell.fromSerial(cell.serial, false);
    }
  }
  const uncachedFormulas = clearUncachedFormulas(sheet, requiresRecalculation);
  fillMergedRanges(sheet);
  return { name: sheet.name, sheetNames, rows, dateColumns: resolveTemporalColumns(rows), uncachedFormulas };
}

function createSheetReader(zip: Uint8Array, fileName: string): SheetReader {
  return async (options) => {
    const { sheets, dateSystem } = await readXlsx(zip, {
      ...options,
      maxTotalCells: MAX_CELL_COUNT,
      maxDecompressedBytes: MAX_DOCUMENT_BYTES,
      onWarning({ code, message }) {
        // hucre would read these cells as blank.
        if (code === 'unresolved-shared-string' || code === 'malformed-cell-ref') throw new Error(message);
      },
    }).catch((error) => {
      const [, cellCount] = /spans \d+ rows x \d+ columns \((\d+) cells/.exec(error.message) ?? [];
      throw cellCount
        ? createError('tooManyCells', { file: fileName, cells: +cellCount, limit: MAX_CELL_COUNT })
        : error;
    });
    return { sheet: sheets[0], is1904: dateSystem === '1904' };
  };
}

/** Reads `requestedSheet` or, by default, the first visible sheet that is not a chart. */
async function selectSheet(
  readSheet: SheetReader,
  requestedSheet?: string,
): Promise<Awaited<ReturnType<SheetReader>> & { sheetNames: string[] }> {
  const normalizeName = (name: string): string => name.trim().toLowerCase();
  const sheetNames: string[] = [];
  const candidates: number[] = [];
  // hucre lists the sheets only through this filter, which accepts the first candidate.
  let result = await readSheet({
    sheets({ name, hidden, veryHidden }, index) {
      sheetNames.push(name);
      const isCandidate =
        requestedSheet === undefined ? !hidden && !veryHidden : normalizeName(name) === normalizeName(requestedSheet);
      return isCandidate && candidates.push(index) === 1;
    },
  });
  const position = Number(requestedSheet ?? 1);
  if (!result.sheet && Number.isInteger(position)) result = await readSheet({ sheets: [position - 1] });
  for (let k = 1; result.sheet?.kind && k < candidates.length; k++)
    result = await readSheet({ sheets: [candidates[k]] });
  return { ...result, sheetNames };
}

/** Yields the cells for which hucre has details, such as a style or a formula, with their row and column indices. */
function* iterateCellDetails({ cells }: Sheet) {
  for (const [key, cell] of cells ?? []) {
    const [i, j] = key.split(',').map(Number);
    yield { i, j, cell };
  }
}

function applyNumberFormats(rows: unknown[][], styledSheet: Sheet, is1904: boolean): void {
  const typeByFormat = new Map<string, ReturnType<typeof classifyFormat>>();
  for (const { i, j, cell } of iterateCellDetails(styledSheet)) {
    const { value, style: { numFmt } = {} } = cell;
    if (!numFmt || typeof value !== 'number') continue;
    const type = typeByFormat.get(numFmt) ?? classifyFormat(numFmt);
    typeByFormat.set(numFmt, type);
    if (type === 'number') rows[i][j] = value;
    else if (type !== 'timestamp') rows[i][j] = TemporalCell.fromSerial(value, is1904, type === 'duration');
  }
}

/** openpyxl stores no result for a formula. XlsxWriter stores 0 for every formula, and requests a recalculation. */
function clearUncachedFormulas(sheet: Sheet, requiresRecalculation: boolean): Worksheet['uncachedFormulas'] {
  const formulas = iterateCellDetails(sheet)
    .filter(({ cell }) => cell.formula !== undefined)
    .toArray();
  const isZero = (value: unknown): boolean =>
    value === 0 || (value instanceof TemporalCell && value.milliseconds === 0);
  const hasPlaceholders = requiresRecalculation && formulas.every(({ i, j }) => isZero(sheet.rows[i][j]));
  return formulas
    .filter(({ cell }) => cell.value === null || hasPlaceholders)
    .map(({ i, j }) => {
      sheet.rows[i][j] = null;
      return { line: i + 1, columnIndex: j, reference: cellRef(i, j) };
    });
}

/** Repeats the value of each merged range in its rows. It is not repeated across columns, where it is usually a title. */
function fillMergedRanges({ rows, merges = [] }: Sheet): void {
  const countValues = (row: readonly unknown[]): number => row.filter((value) => value !== null).length;
  if (merges.length === 0 || rows.length === 0) return;
  const storedCounts = rows.map(countValues);
  let remainingCellCount = rows.length * rows[0].length;
  for (const { startRow, endRow, startCol } of merges) {
    const value = rows[startRow]?.[startCol] ?? null;
    for (let i = startRow + 1; value !== null && i <= Math.min(endRow, rows.length - 1); i++) {
      if (remainingCellCount-- === 0) throw new RangeError('Merged ranges overlap.');
      rows[i][startCol] = value;
    }
  }
  // If all cells of a row are merged with the next row, as in a tall header, they are one row of the table.
  for (let i = rows.length - 1; i > 0 && rows[0].length > 1; i--)
    if (storedCounts[i] === 0 && rows[i].every((value, j) => value === rows[i - 1][j])) rows[i].fill(null);
}

/** Unifies the durations of each column, and returns the indices of the columns with more dates and times than numbers. */
function resolveTemporalColumns(rows: readonly unknown[][]): Set<number> {
  const dateColumns = new Set<number>();
  for (const j of rows[0]?.keys() ?? []) {
    const cells: TemporalCell[] = [];
    let numberCount = 0;
    for (const { [j]: value } of rows) {
      if (value instanceof TemporalCell) cells.push(value);
      else if (typeof value === 'number') numberCount++;
    }
    unifyDurations(cells);
    if (cells.length > numberCount) dateColumns.add(j);
  }
  return dateColumns;
}
