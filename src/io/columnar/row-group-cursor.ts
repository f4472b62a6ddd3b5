import type { RowCursor, ScanOptions } from '../cell-source.ts';
import { formatCanonical } from '../cells.ts';
import { NULL_INDEX, type RowGroup } from './column-source.ts';

/** Presents the rows of successive row groups to the type inference and cell parsers that all formats share. */
export class RowGroupCursor implements RowCursor {
  readonly isBlank = false;
  readonly hasUnparsedCells = true;
  readonly cellCount: number;
  group: RowGroup = { rowCount: 0, chunks: [] };
  /** The index of the current row in `group`. */
  rowIndex = -1;
  private firstRow = 0;
  private readonly scanOptions: ScanOptions;

  constructor(cellCount: number, scanOptions: ScanOptions) {
    this.cellCount = cellCount;
    this.scanOptions = scanOptions;
  }

  get line(): number {
    return this.firstRow + this.rowIndex + 1;
  }

  get nextLine(): number {
    return this.line + 1;
  }

  /** Positions the cursor before the first row of the next row group. */
  setRowGroup(group: RowGroup): this {
    this.firstRow += this.group.rowCount;
    [this.group, this.rowIndex] = [group, -1];
    return this;
  }

  /** Returns the ranges [start, end) of the rows of `group` that the scan options do not skip. */
  getRowRanges(): [start: number, end: number][] {
    const { firstLine = 1, skippedLines = [] } = this.scanOptions;
    const [start, end] = [Math.max(0, firstLine - 1 - this.firstRow), this.group.rowCount];
    const skippedRows = Array.from(skippedLines, (line) => line - 1 - this.firstRow)
      .filter((row) => row >= start && row < end)
      .sort((a, b) => a - b);
    return [...skippedRows, end].map((rangeEnd, k) => [k === 0 ? start : skippedRows[k - 1] + 1, rangeEnd]);
  }

  /** Writes no numbers: batches are filled column by column instead. */
  readNextRow(): boolean {
    const { firstLine = 1, skippedLines } = this.scanOptions;
    while (++this.rowIndex < this.group.rowCount)
      if (this.line >= firstLine && !skippedLines?.has(this.line)) return true;
    return false;
  }

  getCell(j: number): string {
    const { numbers, strings } = this.group.chunks[j];
    if (strings && this.isQuoted(j)) return strings.values[strings.indices[this.rowIndex]].trim();
    const value = this.getStoredNumber(j);
    if (value === undefined) return '';
    return numbers?.formatValue?.(numbers.indices[this.rowIndex]) ?? formatCanonical(value);
  }

  /** These formats have a null, so the string "NA" is not missing. */
  isQuoted(j: number): boolean {
    return (this.group.chunks[j].strings?.indices[this.rowIndex] ?? NULL_INDEX) !== NULL_INDEX;
  }

  getStoredNumber(j: number): number | undefined {
    const { numbers } = this.group.chunks[j];
    const index = !numbers || this.isQuoted(j) ? NULL_INDEX : numbers.indices[this.rowIndex];
    const value = index === NULL_INDEX ? Number.NaN : numbers?.values[index];
    return Number.isNaN(value) ? undefined : value;
  }
}
