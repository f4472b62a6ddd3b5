import { formatCellValue } from '../cell-formatting.ts';
import type { RowCursor, ScanOptions } from '../cell-source.ts';
import type { ColumnRequest } from '../record-batch-reader.ts';
import { TemporalCell } from './temporal-cell.ts';
import type { Worksheet } from './worksheet.ts';

export class WorksheetCursor implements RowCursor {
  line = 0;
  isBlank = false;
  hasUnparsedCells = false;
  private currentRow: readonly unknown[] = [];
  private readonly worksheet: Worksheet;
  private readonly scanOptions: ScanOptions;

  constructor(worksheet: Worksheet, scanOptions: ScanOptions) {
    this.worksheet = worksheet;
    this.scanOptions = scanOptions;
  }

  get nextLine(): number {
    return this.line + 1;
  }

  get cellCount(): number {
    return this.currentRow.length;
  }

  readNextRow(data: Float64Array, offset: number): boolean {
    const { outputIndices = [], firstLine = 1, skippedLines } = this.scanOptions;
    const { rows } = this.worksheet;
    do if (this.line === rows.length) return false;
    while (++this.line < firstLine || skippedLines?.has(this.line));
    const currentRow = rows[this.line - 1];
    this.currentRow = currentRow;
    this.isBlank = currentRow.every((value) => value === null);
    this.hasUnparsedCells = false;
    for (let j = 0; j < outputIndices.length; j++) {
      if (outputIndices[j] < 0) continue;
      const isFiniteNumber = Number.isFinite(currentRow[j]);
      data[offset + outputIndices[j]] = isFiniteNumber ? (currentRow[j] as number) : Number.NaN;
      if (!isFiniteNumber) this.hasUnparsedCells = true;
    }
    return true;
  }

  getCell(j: number): string {
    const value = this.currentRow[j];
    return value instanceof TemporalCell ? value.toString() : formatCellValue(value);
  }

  isQuoted(): boolean {
    return false;
  }

  getStoredNumber(j: number): number | undefined {
    const value = this.currentRow[j];
    return typeof value === 'number' ? value : undefined;
  }

  getTemporalValue(request: ColumnRequest): number | undefined {
    const value = this.currentRow[request.columnIndex];
    if (!(value instanceof TemporalCell)) return undefined;
    return value.convert(request, this.worksheet.dateColumns.has(request.columnIndex));
  }
}
