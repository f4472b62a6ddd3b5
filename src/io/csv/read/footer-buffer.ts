import { getRowCells, type RawRow, type RowCursor } from '../../cell-source.ts';
import type { ColumnKind } from '../../types.ts';
import { isFooterRow, isFooterStart, MAX_FOOTER_ROW_COUNT } from '../sniff/footer.ts';

/**
 * Withholds the rows that may be a footer, for a source whose end cannot be read in advance. They are a footer if the
 * source ends after them, and data if another row follows.
 */
export class FooterBuffer {
  readonly rows: (RawRow & { quotedCells: boolean[] })[] = [];
  private precedingBlankWidth = 0;
  private isDoubleSpaced = false;
  private readonly kinds: readonly ColumnKind[];

  constructor(kinds: readonly ColumnKind[]) {
    this.kinds = kinds;
  }

  observeBlankRow({ cellCount }: RowCursor): void {
    this.precedingBlankWidth = Math.max(this.precedingBlankWidth, cellCount);
  }

  /** Returns whether the current row of `cursor` was withheld. `hasNumber` is true if it is known to contain a number. */
  withholdRow(cursor: RowCursor, hasNumber: boolean): boolean {
    const { precedingBlankWidth, kinds, rows } = this;
    this.precedingBlankWidth = 0;
    if (!hasNumber && rows.length < MAX_FOOTER_ROW_COUNT && (cursor.cellCount < 2 || this.mayLackCells(cursor))) {
      const row = { line: cursor.line, nextLine: cursor.nextLine, cells: getRowCells(cursor), precedingBlankWidth };
      if (isFooterRow(row, kinds)) {
        if (rows.length === 0 && !isFooterStart(row, kinds, this.isDoubleSpaced)) return false;
        rows.push({ ...row, quotedCells: row.cells.map((_, j) => cursor.isQuoted(j)) });
        return true;
      }
    }
    this.isDoubleSpaced = precedingBlankWidth > 0;
    return false;
  }

  /** Empties the buffer, and returns a cursor positioned on each withheld row. None of their cells is a number. */
  releaseRows(): RowCursor[] {
    return this.rows.splice(0).map(({ line, nextLine, cells, quotedCells }) => ({
      line,
      nextLine,
      cellCount: cells.length,
      isBlank: false,
      hasUnparsedCells: true,
      readNextRow: () => false,
      getCell: (j) => cells[j],
      isQuoted: (j) => quotedCells[j],
    }));
  }

  /** A prefilter that decodes one cell at most. */
  private mayLackCells(cursor: RowCursor): boolean {
    return cursor.cellCount < this.kinds.length || cursor.getCell(1) === '';
  }
}
