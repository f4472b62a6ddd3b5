/** Scans beyond the sample for columns of ambiguous type, so that inference does not depend on row order. */

import { EMPTY_NUMBER_BUFFER } from '../../cell-source.ts';
import type { MissingCodes } from '../../missing-codes.ts';
import { isRowIndex } from '../../row-index.ts';
import type { ColumnKind } from '../../types.ts';
import type { TableLayout } from '../layout.ts';
import { FooterBuffer } from '../read/footer-buffer.ts';
import { type ColumnTypeCounter, filterNonMissing } from './column-type.ts';

interface RowRange extends Pick<TableLayout, 'cellSource' | 'firstLine' | 'skippedLines'> {
  /** The column kinds, if the range may end with a footer that is not in `skippedLines`. */
  footerKinds?: readonly ColumnKind[];
}

/** Yields the cells of `columnIndices`, one chunk of rows at a time. */
async function* readColumnChunks(
  { cellSource, firstLine, skippedLines, footerKinds }: RowRange,
  columnIndices: readonly number[],
): AsyncGenerator<string[][]> {
  const footerBuffer = footerKinds && new FooterBuffer(footerKinds);
  for await (const cursor of cellSource.scanRows({ firstLine, skippedLines, columnIndices, isPeek: true })) {
    const chunk = columnIndices.map((): string[] => []);
    while (cursor.readNextRow(EMPTY_NUMBER_BUFFER, 0)) {
      if (cursor.isBlank) footerBuffer?.observeBlankRow(cursor);
      else if (!footerBuffer?.withholdRow(cursor, false))
        for (const row of [...(footerBuffer?.releaseRows() ?? []), cursor])
          for (const [k, j] of columnIndices.entries()) chunk[k].push(j < row.cellCount ? row.getCell(j) : '');
    }
    yield chunk;
  }
}

/** Updates the ambiguous `typeCounters` from `rowRange.firstLine` onward, until none is ambiguous. */
export async function scanAmbiguousColumns(
  rowRange: RowRange,
  typeCounters: readonly ColumnTypeCounter[],
  missingCodes: readonly MissingCodes[],
): Promise<void> {
  const ambiguousColumns = [...typeCounters.keys()].filter((j) => typeCounters[j].isAmbiguous);
  if (ambiguousColumns.length === 0) return;
  for await (const chunk of readColumnChunks(rowRange, ambiguousColumns)) {
    for (const [k, j] of ambiguousColumns.entries())
      typeCounters[j].addCells(filterNonMissing(chunk[k], missingCodes[j]));
    if (!ambiguousColumns.some((j) => typeCounters[j].isAmbiguous)) return;
  }
}

/** Whether the first column is a row index. `isComplete` indicates that `cells` is the entire column. */
export async function isFirstColumnRowIndex(
  rowRange: RowRange,
  cells: readonly string[],
  isComplete: boolean,
): Promise<boolean> {
  let values = cells.map(Number);
  if (!isComplete && values.every(Number.isInteger) && new Set(values).size === values.length) {
    values = [];
    for await (const [chunk] of readColumnChunks(rowRange, [0])) for (const cell of chunk) values.push(+cell);
  }
  return isRowIndex(values);
}
