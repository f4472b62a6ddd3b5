import { DICTIONARY_BYTES, MAX_CELL_ID_COUNT } from '../../../generated/constants.ts';
import { ByteBuffer } from '../../bytes/byte-buffer.ts';
import type { RowCursor, ScanOptions } from '../../cell-source.ts';
import { createError } from '../../errors.ts';
import { MAX_COLUMN_COUNT, MAX_ROW_LENGTH } from '../../limits.ts';
import { allocateBytes, copyInBytes, runCsvKernels } from '../kernels.ts';

const LINE_FEED = 10;
const CARRIAGE_RETURN = 13;
const SPACE = 32;
const QUOTE = 34;
/** The size of a cell record and of a row record, in 32-bit words. See `scanRows` in assembly/csv. */
const RECORD_LENGTH = 4;
/** Past this many cells of an ASCII block, it is faster to decode the whole block and slice it. */
const MAX_SEPARATELY_DECODED_CELL_COUNT = 200;
const MAX_LINE_INDEX = 2 ** 31 - 1;

/** Whether a UTF-8 character that starts with `leadByte` may be one that `trim` removes. */
function mayBeWhitespace(leadByte: number): boolean {
  return leadByte <= SPACE || leadByte === 0xc2 || (leadByte >= 0xe1 && leadByte <= 0xe3) || leadByte === 0xef;
}

/** Returns the length of the complete lines of `bytes`. Up to two final carriage returns may precede a line feed. */
function findLastLineEnd(bytes: Uint8Array): number {
  let end = bytes.length;
  while (end > bytes.length - 2 && bytes[end - 1] === CARRIAGE_RETURN) end--;
  while (end > 0 && bytes[end - 1] !== LINE_FEED && bytes[end - 1] !== CARRIAGE_RETURN) end--;
  return end;
}

/**
 * Incremental parser of UTF-8 CSV. A kernel tokenizes each block of rows and converts its plain numbers and dates, and
 * a string is allocated only when `getCell` is called.
 */
export class CsvScanner implements RowCursor {
  line = 0;
  nextLine = 1;
  cellCount = 0;
  isBlank = false;
  hasUnparsedCells = false;
  hasUnescapedQuote = false;
  /** Shorter rows are padded with trailing blank cells. */
  minCellCount = 0;
  /** The current block, followed by the bytes that are not yet tokenized. */
  private readonly buffer = new ByteBuffer();
  private blockLength = 0;
  private isBlockAscii = false;
  private blockText?: string;
  private decodedCellCount = 0;
  private blockFirstLine = 1;
  private blockLineCount = 0;
  /** Added to the kernel's dictionary ids, which are valid only within a block. */
  private firstCellId = 0;
  private hasUnscannedRows = false;
  private rowRecords = new Int32Array(0);
  private rowCount = 0;
  private rowIndex = 0;
  private cellRecords = new Int32Array(0);
  /** A view of `cellRecords`. */
  private cellValues = new Float64Array(0);
  /** The cells of the current row, excluding padding, are the records from `firstCell` to `endCell`. */
  private firstCell = 0;
  private endCell = 0;
  private readonly fileName: string;
  private readonly packedDelimiter: number;
  private readonly decoder: TextDecoder;
  private readonly outputIndices: Int32Array;
  private readonly cellFormats: Uint8Array;
  private readonly firstLine: number;
  private readonly skippedLines: number[];

  constructor(fileName: string, delimiter: string, options: ScanOptions) {
    this.fileName = fileName;
    this.packedDelimiter = new TextEncoder().encode(delimiter).reduceRight((word, byte) => (word << 8) | byte, 0);
    this.decoder = new TextDecoder('utf-8', { fatal: !options.replacesInvalidBytes, ignoreBOM: true });
    this.outputIndices = options.outputIndices ?? new Int32Array(0);
    this.cellFormats = options.cellFormats ?? new Uint8Array(0);
    this.firstLine = options.firstLine ?? 1;
    this.skippedLines = [...(options.skippedLines ?? [])].sort((a, b) => a - b);
  }

  /** The number of appended bytes that are not yet tokenized. */
  get pendingLength(): number {
    return this.buffer.length - this.blockLength;
  }

  appendBytes(chunk: Uint8Array): void {
    this.buffer.appendBytes(chunk);
  }

  /** Tokenizes the complete rows among the pending bytes. Call it only after all previous rows have been read. */
  scanBlock(): void {
    this.buffer.removePrefix(this.blockLength);
    this.blockFirstLine += this.blockLineCount;
    this.firstCellId += MAX_CELL_ID_COUNT;
    this.rowIndex = this.endCell = 0;
    const { fileName: file, buffer } = this;
    const lines = buffer.bytes.subarray(0, findLastLineEnd(buffer.contents));
    this.tokenizeLines(lines);
    [this.blockText, this.decodedCellCount] = [undefined, 0];
    try {
      if (!this.isBlockAscii) this.decoder.decode(lines);
    } catch (error) {
      throw createError('wrongEncoding', { file, encoding: 'utf-8' }, error);
    }
    if (this.hasUnscannedRows && this.rowCount === 0)
      throw createError('tooManyFileColumns', { file, limit: MAX_COLUMN_COUNT });
    if (!this.hasUnscannedRows && this.pendingLength > MAX_ROW_LENGTH)
      throw createError('rowTooLong', { file, line: this.blockFirstLine + this.blockLineCount });
  }

  /** Call at the end of the input. Throws if a quoted cell is unterminated. */
  assertFullyParsed(): void {
    if (this.pendingLength > 0)
      throw createError('openQuote', { file: this.fileName, line: this.blockFirstLine + this.blockLineCount });
  }

  readNextRow(data: Float64Array, offset: number): boolean {
    if (this.rowIndex === this.rowCount && this.hasUnscannedRows) this.scanBlock();
    if (this.rowIndex === this.rowCount) return false;
    const { rowRecords, cellValues, outputIndices, endCell: firstCell } = this;
    const record = RECORD_LENGTH * ++this.rowIndex;
    this.firstCell = firstCell;
    this.endCell = rowRecords[record];
    this.line = this.blockFirstLine + rowRecords[record + 1];
    this.nextLine = this.blockFirstLine + rowRecords[record + 2];
    this.hasUnescapedQuote = rowRecords[record + 3] !== 0;
    const cellCount = this.endCell - firstCell;
    this.isBlank = !this.hasUnescapedQuote && this.hasOnlyBlankCells(cellCount);
    this.cellCount = this.isBlank ? cellCount : Math.max(cellCount, this.minCellCount);
    let hasUnparsedCells = false;
    for (let j = 0, end = Math.min(cellCount, outputIndices.length); j < end; j++) {
      const outputIndex = outputIndices[j];
      if (outputIndex < 0) continue;
      const value = cellValues[2 * (firstCell + j) + 1];
      data[offset + outputIndex] = value;
      if (Number.isNaN(value)) hasUnparsedCells = true;
    }
    for (let j = cellCount; j < outputIndices.length && !this.isBlank; j++) {
      if (outputIndices[j] >= 0) data[offset + outputIndices[j]] = Number.NaN;
      hasUnparsedCells = true;
    }
    this.hasUnparsedCells = hasUnparsedCells;
    return true;
  }

  getCell(j: number): string {
    const record = this.findCellRecord(j);
    if (record < 0) return '';
    const cell = this.decodeRange(this.cellRecords[record], this.cellRecords[record + 1]).trim();
    if (!this.isQuoted(j)) return cell;
    const unescapedCell = cell.includes('"') ? cell.replaceAll('""', '"') : cell;
    return cell.includes('\r') ? unescapedCell.replace(/\r\r?\n|\r/g, '\n') : unescapedCell;
  }

  isQuoted(j: number): boolean {
    const record = this.findCellRecord(j);
    const start = record < 0 ? 0 : this.cellRecords[record];
    return start > 0 && this.buffer.bytes[start - 1] === QUOTE;
  }

  getCellId(j: number): number {
    const record = this.findCellRecord(j);
    if (record < 0 || !Number.isNaN(this.cellValues[record / 2 + 1])) return -1;
    const id = this.cellRecords[record + 2];
    return id < 0 ? -1 : this.firstCellId + id;
  }

  copyCell(j: number, output: ByteBuffer): void {
    const record = this.findCellRecord(j);
    if (record < 0) return;
    const { bytes } = this.buffer;
    const start = this.cellRecords[record];
    const end = this.cellRecords[record + 1];
    if (start === end) return;
    let lastCharacter = end - 1;
    while ((bytes[lastCharacter] & 0xc0) === 0x80) lastCharacter--;
    let isVerbatim = !mayBeWhitespace(bytes[start]) && !mayBeWhitespace(bytes[lastCharacter]);
    if (start > 0 && bytes[start - 1] === QUOTE)
      for (let i = start; isVerbatim && i < end; i++) isVerbatim = bytes[i] !== QUOTE && bytes[i] !== CARRIAGE_RETURN;
    if (isVerbatim) output.appendRange(bytes, start, end);
    else output.appendText(this.getCell(j));
  }

  private decodeRange(start: number, end: number): string {
    const { bytes } = this.buffer;
    if (!this.isBlockAscii || this.decodedCellCount++ < MAX_SEPARATELY_DECODED_CELL_COUNT)
      return this.decoder.decode(bytes.subarray(start, end));
    this.blockText ??= this.decoder.decode(bytes.subarray(0, this.blockLength));
    return this.blockText.slice(start, end);
  }

  /** Returns the index in `cellRecords` of cell `j` of the current row, or −1 if the row is shorter. */
  private findCellRecord(j: number): number {
    return this.firstCell + j < this.endCell ? RECORD_LENGTH * (this.firstCell + j) : -1;
  }

  private hasOnlyBlankCells(cellCount: number): boolean {
    for (let j = 0; j < cellCount; j++) {
      const record = this.findCellRecord(j);
      const start = this.cellRecords[record];
      if (start === this.cellRecords[record + 1]) continue;
      if (!mayBeWhitespace(this.buffer.bytes[start]) || this.getCell(j) !== '') return false;
    }
    return cellCount > 1 || !this.isQuoted(0);
  }

  private tokenizeLines(lines: Uint8Array): void {
    const { blockFirstLine, cellFormats } = this;
    const cellCapacity = Math.min(lines.length, MAX_COLUMN_COUNT);
    const skippedLineIndices = this.skippedLines
      .map((line) => line - blockFirstLine)
      .filter((lineIndex) => lineIndex >= 0 && lineIndex < lines.length);
    runCsvKernels((kernels, workspace) => {
      const cells = allocateBytes(workspace, 4 * RECORD_LENGTH * cellCapacity);
      const rows = allocateBytes(workspace, 4 * RECORD_LENGTH * (cellCapacity + 2));
      const text = copyInBytes(workspace, lines);
      this.isBlockAscii = Boolean(kernels.isAscii(text, lines.length));
      this.rowCount = kernels.scanRows(
        text,
        lines.length,
        this.packedDelimiter,
        copyInBytes(workspace, cellFormats),
        cellFormats.length,
        Math.max(0, Math.min(this.firstLine - blockFirstLine, MAX_LINE_INDEX)),
        workspace.copyInIndices([...skippedLineIndices, MAX_LINE_INDEX]),
        allocateBytes(workspace, DICTIONARY_BYTES),
        cells,
        cellCapacity,
        rows,
      );
      this.rowRecords = workspace.getInt32View(rows, RECORD_LENGTH * (this.rowCount + 1)).slice();
      const wordCount = this.rowCount === 0 ? 0 : RECORD_LENGTH * this.rowRecords[RECORD_LENGTH * this.rowCount];
      if (wordCount > this.cellRecords.length) {
        this.cellRecords = new Int32Array(2 * wordCount);
        this.cellValues = new Float64Array(this.cellRecords.buffer);
      }
      this.cellRecords.set(workspace.getInt32View(cells, wordCount));
    });
    [this.blockLength, this.blockLineCount] = this.rowRecords;
    this.hasUnscannedRows = this.rowRecords[2] !== 0;
  }
}
