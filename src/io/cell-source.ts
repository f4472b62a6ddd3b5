/** Rows of untyped cells, before header and type inference. Implemented for CSV, xlsx, JSON and Parquet. */

import type { ByteBuffer } from './bytes/byte-buffer.ts';
import type { ColumnRequest } from './record-batch-reader.ts';
import type { ReadOptions, Table } from './types.ts';

/** Iterates over the buffered rows. Its properties describe the current row. */
export interface RowCursor {
  readonly line: number;
  /** The first line number after this row, which may span several lines. */
  readonly nextLine: number;
  readonly cellCount: number;
  /** Whether every cell is blank. False for a single `""`, which distinguishes a missing value from a blank line. */
  readonly isBlank: boolean;
  /** Whether `readNextRow` wrote NaN for any requested cell. */
  readonly hasUnparsedCells: boolean;
  /** Whether text follows a closing quote, which makes the cell boundaries unreliable. */
  readonly hasUnescapedQuote?: boolean;
  /**
   * Advances to the next buffered row, or returns false. For each column j with `outputIndices[j] >= 0`, sets
   * `data[offset + outputIndices[j]]` to the cell's value if it is a plain number, and to NaN otherwise.
   */
  readNextRow(data: Float64Array, offset: number): boolean;
  /** Returns the trimmed text of cell `j`. */
  getCell(j: number): string;
  /** Whether the file marks cell `j` as a string, in which case "NA" is not a missing value. */
  isQuoted(j: number): boolean;
  /** Returns an id that only cells with the same column, text and quoting share during one scan, or −1. */
  getCellId?(j: number): number;
  /** Appends the UTF-8 bytes of `getCell(j)` to `output`. */
  copyCell?(j: number, output: ByteBuffer): void;
  /** Returns the value of cell `j` if the format stores it as a number. */
  getStoredNumber?(j: number): number | undefined;
  /** Returns the value of the requested cell if the format stores it as a date, a time or a duration that fits `request`. */
  getTemporalValue?(request: ColumnRequest): number | undefined;
}

export interface ScanOptions extends Pick<ReadOptions, 'onProgress'> {
  /** For each column, its index in a row of the numeric output, or −1 to skip it. */
  outputIndices?: Int32Array;
  /** For delimited text, the `CellFormat` of each column. The caller may change it during the scan. */
  cellFormats?: Uint8Array;
  /** If set, only these columns are accessed, so a columnar format need not decode the others. */
  columnIndices?: readonly number[];
  /** Line numbers to skip, in addition to those before `firstLine`. */
  skippedLines?: ReadonlySet<number>;
  firstLine?: number;
  /** Whether to scan without consuming a one-shot stream. */
  isPeek?: boolean;
  /** Whether invalid byte sequences decode to U+FFFD instead of throwing. */
  replacesInvalidBytes?: boolean;
}

export interface CellSource {
  format: Table['format'];
  delimiter?: string;
  /** Column names, if the format stores them; every row is then data. A blank name denotes an unnamed column. */
  names?: string[];
  rowCount?: number;
  /** Names of the columns that the format declares as strings. */
  declaredTextColumns?: ReadonlySet<string>;
  /** For a workbook, the selected worksheet and the names of all worksheets. */
  workbook?: { sheet: string; sheets: string[] };
  /** A cheap test of the end of the file. Undefined if that cannot be read without a full pass. */
  mayEndWithFooter?(): Promise<boolean>;
  /** Yields the same cursor each time more rows have been buffered. */
  scanRows(options: ScanOptions): AsyncIterable<RowCursor>;
}

/** A materialized row of a `CellSource`. */
export interface RawRow {
  line: number;
  nextLine: number;
  cells: string[];
  /** For each cell, whether the format stores it as a number. Undefined for delimited text. */
  isStoredNumber?: boolean[];
  /** Maximum cell count of the blank rows directly above: 0 if there are none, 1 for blank lines. */
  precedingBlankWidth: number;
}

export interface RowSample {
  rows: RawRow[];
  /** Whether `rows` extends to the end of the file. */
  isComplete: boolean;
}

export const EMPTY_NUMBER_BUFFER: Float64Array = new Float64Array(0);

export function getRowCells(cursor: RowCursor): string[] {
  const cells: string[] = [];
  for (let j = 0; j < cursor.cellCount; j++) cells.push(cursor.getCell(j));
  return cells;
}

/** Reads non-blank rows from the start of `cellSource` until `isSampleFull` returns true. */
export async function readSampleRows(
  cellSource: CellSource,
  options: ScanOptions,
  isSampleFull: (rowCount: number, characterCount: number) => boolean,
): Promise<RowSample> {
  const rows: RawRow[] = [];
  let [characterCount, precedingBlankWidth] = [0, 0];
  for await (const cursor of cellSource.scanRows({ ...options, isPeek: true })) {
    while (cursor.readNextRow(EMPTY_NUMBER_BUFFER, 0)) {
      if (!cursor.isBlank) {
        if (isSampleFull(rows.length, characterCount)) return { rows, isComplete: false };
        const cells = getRowCells(cursor);
        const isStoredNumber = cursor.getStoredNumber && cells.map((_, j) => cursor.getStoredNumber?.(j) !== undefined);
        rows.push({ line: cursor.line, nextLine: cursor.nextLine, cells, isStoredNumber, precedingBlankWidth });
        for (const cell of cells) characterCount += cell.length + 1;
      }
      precedingBlankWidth = cursor.isBlank ? Math.max(precedingBlankWidth, cursor.cellCount) : 0;
    }
  }
  return { rows, isComplete: true };
}
