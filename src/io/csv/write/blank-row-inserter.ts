import { ByteBuffer } from '../../bytes/byte-buffer.ts';
import type { Batch } from '../../types.ts';

const QUOTE = 0x22;
const LINE_FEED = 0x0a;

/** Returns the offset after the CSV row that starts at `offset`. */
function findRowEnd(csv: Uint8Array, offset: number): number {
  let end = offset;
  for (let isQuoted = false; end < csv.length && (isQuoted || csv[end] !== LINE_FEED); end++)
    if (csv[end] === QUOTE) isQuoted = !isQuoted;
  return end + 1;
}

/** Writes a blank row for each skipped input line that precedes a row, so that the output stays aligned with the input. */
export class BlankRowInserter {
  private readonly skippedLines: number[];
  private readonly blankRow: string;
  private insertedCount = 0;

  constructor(skippedLines: readonly number[], columnCount: number, delimiter = ',') {
    this.skippedLines = [...new Set(skippedLines)].sort((a, b) => a - b);
    this.blankRow = `${delimiter.repeat(columnCount - 1)}\n`;
  }

  /** Call for each batch in order. `csv` holds its rows, preceded by the header if `firstRow` is 0. */
  insertRows(
    csv: Uint8Array<ArrayBuffer>,
    { firstRow, lines }: Pick<Batch, 'firstRow' | 'lines'>,
  ): Uint8Array<ArrayBuffer> {
    if (this.insertedCount === this.skippedLines.length) return csv;
    const output = new ByteBuffer();
    let offset = firstRow === 0 ? findRowEnd(csv, 0) : 0;
    output.appendRange(csv, 0, offset);
    for (let i = 0; offset < csv.length; i++) {
      // In a format without lines, `skippedLines` are 1-based row numbers.
      while (this.skippedLines[this.insertedCount] <= (lines?.[i] ?? firstRow + i + 1 + this.insertedCount)) {
        output.appendText(this.blankRow);
        this.insertedCount++;
      }
      const rowEnd = findRowEnd(csv, offset);
      output.appendRange(csv, offset, rowEnd);
      offset = rowEnd;
    }
    return output.contents;
  }
}
