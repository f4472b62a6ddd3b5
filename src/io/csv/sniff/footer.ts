import {
  type CellSource,
  EMPTY_NUMBER_BUFFER,
  type RawRow,
  readSampleRows,
  type ScanOptions,
} from '../../cell-source.ts';
import { isNumericText } from '../../number-parsing.ts';
import type { ColumnKind } from '../../types.ts';

/** A comment, a closing Markdown code fence, or a control character such as the DOS end-of-file marker. */
const FOOTER_MARKER_PATTERN = /^(?:#(?: |$)|```$|\p{Cc}$)/u;
/** Sentence-like text that is implausible as a row label, such as "Source: annual report". */
const PROSE_PATTERN = /^# |: |：|。|(?: \S+){4}/;
/** The number of final rows that are searched for the footer of a file larger than the sample. */
export const MAX_FOOTER_ROW_COUNT = 200;

/** Whether `row` may be part of a footer: it contains no number, and it is short or has only its first cell. */
export function isFooterRow({ cells }: RawRow, kinds: readonly ColumnKind[]): boolean {
  const hasOnlyFirstCell = cells.slice(1).every((cell) => cell === '') && !/^\d/.test(cells[0]);
  return (cells.length < kinds.length || hasOnlyFirstCell) && !cells.some(isNumericText);
}

/**
 * Whether `row` can start a footer. It is not valid data: it is short, prose, or text in a non-text column. A preceding
 * blank row or a footer marker distinguishes it from a truncated data row.
 */
export function isFooterStart(row: RawRow, kinds: readonly ColumnKind[], isDoubleSpaced: boolean): boolean {
  const [firstCell] = row.cells;
  const isNonData = row.cells.length < kinds.length || kinds[0] !== 'text' || PROSE_PATTERN.test(firstCell);
  // Blank rows are not significant in a double-spaced file, or in a single column, where any row could be a footer.
  const followsBlankRow = kinds.length > 1 && !isDoubleSpaced && row.precedingBlankWidth > 0;
  return isNonData && (followsBlankRow || FOOTER_MARKER_PATTERN.test(firstCell));
}

export function countFooterRows(rows: readonly RawRow[], kinds: readonly ColumnKind[]): number {
  const lastDataIndex = rows.findLastIndex((row) => !isFooterRow(row, kinds));
  if (lastDataIndex < 0) return 0;
  const isDoubleSpaced = rows[lastDataIndex].precedingBlankWidth > 0;
  const trailingRows = rows.slice(lastDataIndex + 1);
  const footerStart = trailingRows.findIndex((row) => isFooterStart(row, kinds, isDoubleSpaced));
  return footerStart < 0 ? 0 : trailingRows.length - footerStart;
}

/** Returns the footer rows of a source that extends past the sample. Costs a pass only if the last line may be one. */
export async function findFooterPastSample(
  cellSource: CellSource,
  rowRange: ScanOptions,
  kinds: readonly ColumnKind[],
): Promise<RawRow[]> {
  if (!(cellSource.workbook || (await cellSource.mayEndWithFooter?.()))) return [];
  let lines: number[] = [];
  for await (const cursor of cellSource.scanRows({ ...rowRange, isPeek: true })) {
    while (cursor.readNextRow(EMPTY_NUMBER_BUFFER, 0)) if (!cursor.isBlank) lines.push(cursor.line);
    lines = lines.slice(-MAX_FOOTER_ROW_COUNT);
  }
  const { rows } = await readSampleRows(cellSource, { ...rowRange, firstLine: lines[0] }, () => false);
  return rows.slice(rows.length - countFooterRows(rows, kinds));
}
