import type { FileInput } from '../bytes/file-input.ts';
import type { CellSource, RowCursor, ScanOptions } from '../cell-source.ts';
import { createError } from '../errors.ts';
import { MAX_ROW_LENGTH } from '../limits.ts';
import { isNumericText } from '../number-parsing.ts';
import type { TableOptions } from '../types.ts';
import { CsvScanner } from './read/csv-scanner.ts';
import { decodeText, readUtf8Chunks } from './read/decode-text.ts';
import { inferHeaderWidth, readSampleText, sniffDelimiter } from './sniff/delimiter.ts';

/** A block of this size and its cell records fit in the CPU cache. */
const BLOCK_BYTES = 2 ** 18;
const TAIL_BYTES = 2 ** 12;

/** Opens delimited text as a `CellSource`. */
export async function openCsvSource(input: FileInput, options: TableOptions): Promise<CellSource> {
  const { encoding, skip = 0, skipLines } = options;
  const sampleText = await readSampleText(
    decodeText(input, { isPeek: true, replacesInvalidBytes: true }, encoding),
    skip,
  );
  // Excel supports a first line that declares the delimiter, such as "sep=;".
  const declaredDelimiter = /^"?sep=([^"\n])"?\n/i.exec(sampleText)?.[1];
  const firstContentLine = declaredDelimiter ? 2 : 1;
  const sampleOptions = { firstLine: Math.max(skip + 1, firstContentLine), skippedLines: new Set(skipLines) };
  const delimiter = options.delimiter ?? declaredDelimiter ?? sniffDelimiter(input.name, sampleText, sampleOptions);
  const minCellCount = options.padRows ? inferHeaderWidth(input.name, sampleText, delimiter, sampleOptions) : 0;

  async function* scanRows(scanOptions: ScanOptions): AsyncGenerator<RowCursor> {
    // ASCII text encoded as UTF-16 is also valid UTF-8, so detect it by its NUL bytes.
    if (!scanOptions.replacesInvalidBytes && /^.*\0/.test(sampleText))
      throw createError('wrongEncoding', { file: input.name, encoding: encoding ?? 'utf-8' });
    const firstLine = Math.max(scanOptions.firstLine ?? 1, firstContentLine);
    const scanner = new CsvScanner(input.name, delimiter, { ...scanOptions, firstLine });
    scanner.minCellCount = minCellCount;
    let blockBytes = BLOCK_BYTES;
    for await (const chunk of readUtf8Chunks(input, scanOptions, encoding)) {
      scanner.appendBytes(chunk);
      if (scanner.pendingLength < blockBytes) continue;
      scanner.scanBlock();
      yield scanner;
      // Rescan an incomplete row only after the buffer has doubled, which keeps long rows linear in time.
      blockBytes = Math.max(BLOCK_BYTES, Math.min(2 * scanner.pendingLength, MAX_ROW_LENGTH + 1));
    }
    scanner.scanBlock();
    yield scanner;
    scanner.assertFullyParsed();
  }

  /** A footer has no numbers. */
  async function mayEndWithFooter(): Promise<boolean> {
    const { size = 0 } = input;
    const tail = new TextDecoder(encoding).decode(await input.readRange(Math.max(0, size - TAIL_BYTES), size));
    const rows = tail
      .split(/[\r\n]/)
      .map((line) => line.split(delimiter).map((cell) => cell.replaceAll('"', '').trim()));
    return !rows.findLast((cells) => cells.some(Boolean))?.some(isNumericText);
  }
  return { format: 'csv', delimiter, scanRows, ...(input.isSeekable && input.size ? { mayEndWithFooter } : {}) };
}
