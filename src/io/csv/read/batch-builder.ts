import { DictionaryBuilder, MISSING_CODE } from '../../../data/data-frame.ts';
import { CellFormat } from '../../../generated/constants.ts';
import { ByteBuffer } from '../../bytes/byte-buffer.ts';
import { getRowCells, type RowCursor } from '../../cell-source.ts';
import { isMissingNumber } from '../../cells.ts';
import { createError } from '../../errors.ts';
import { parseNumberLeniently } from '../../number-parsing.ts';
import { type ColumnSelection, computeBatchRowCount, type RecordBatch } from '../../record-batch-reader.ts';
import type { TableLayout } from '../layout.ts';
import { CategoryParser } from './category-parser.ts';
import { CellCache } from './cell-cache.ts';
import { CellParser } from './cell-parser.ts';
import { FooterBuffer } from './footer-buffer.ts';
import { SummaryRowDetector, selectTestedColumns } from './summary-rows.ts';

/** A batch is flushed early once its passthrough bytes or new categories exceed this length. */
const MAX_BATCH_TEXT_LENGTH = 2 ** 23;
/** Past this many categories in all columns, the dictionaries restart, so memory does not grow with the row count. */
const MAX_CATEGORY_COUNT = 2 ** 15;
/** Added to the length of each category, so that one threshold bounds both their count and their length. */
const CATEGORY_OVERHEAD = MAX_BATCH_TEXT_LENGTH / MAX_CATEGORY_COUNT;

/** Reads the selected columns of every data row, in batches. */
export async function* readBatches(layout: TableLayout, selection: ColumnSelection): AsyncGenerator<RecordBatch> {
  const { cellSource, firstLine, skippedLines } = layout;
  const builder = new BatchBuilder(layout, selection);
  const { outputIndices, cellFormats } = builder;
  const { onProgress } = selection;
  for await (const cursor of cellSource.scanRows({ firstLine, skippedLines, outputIndices, cellFormats, onProgress })) {
    while (builder.addRows(cursor)) yield* builder.completedBatches.splice(0);
  }
  builder.finishPass();
  yield* builder.completedBatches;
}

/** Accumulates the selected cells of each row into record batches. */
class BatchBuilder {
  readonly outputIndices: Int32Array;
  readonly cellFormats: Uint8Array;
  /** Output queue, drained by the caller. */
  readonly completedBatches: RecordBatch[] = [];
  /** Whether the cursor leaves any column of `x` unwritten. */
  private readonly hasSlowPathColumns: boolean;
  private readonly unreadEmptyColumns: number[];
  private readonly cellParser: CellParser;
  private readonly categoryParsers: CategoryParser[];
  private readonly cellCache = new CellCache();
  private readonly summaryDetector?: SummaryRowDetector;
  private readonly footerBuffer?: FooterBuffer;
  /** The index in a row of `data` of a number that the cursor writes, or −1. */
  private readonly probeIndex: number;
  private readonly rowCapacity: number;
  /** Line numbers of pending empty rows. They belong to the table only if a non-empty row follows. */
  private emptyLines: number[] = [];
  private dictionaries: DictionaryBuilder[];
  /** The total length of the categories in `dictionaries`, and of those that the current batch added. */
  private dictionaryLength = 0;
  private newCategoryLength = 0;
  private firstRow = 0;
  /** The numbers of the current batch. `flushBatch` copies them. */
  private readonly data: Float64Array;
  /** Column-major, with `rowCapacity` entries per column, as are `textStarts` and `textEnds`. */
  private codes!: Int32Array;
  private textStarts!: Int32Array;
  private textEnds!: Int32Array;
  private readonly textBuffer = new ByteBuffer();
  private lineNumbers!: number[];
  private emptyRowIndices!: number[];
  private readonly layout: TableLayout;
  private readonly selection: ColumnSelection;

  constructor(layout: TableLayout, selection: ColumnSelection) {
    const { numbers, categories, text } = selection;
    const { columns, options, cellSource } = layout;
    this.layout = layout;
    this.selection = selection;
    this.cellParser = new CellParser(layout, [...numbers, ...categories]);
    this.categoryParsers = categories.map((request) => new CategoryParser(this.cellParser, request));
    this.dictionaries = categories.map(() => new DictionaryBuilder());
    this.outputIndices = new Int32Array(columns.length).fill(-1);
    this.cellFormats = new Uint8Array(columns.length);
    for (const { columnIndex } of categories) this.cellFormats[columnIndex] = CellFormat.Text;
    for (const [outputIndex, request] of numbers.entries()) {
      const format = this.cellParser.getCellFormat(request);
      this.cellFormats[request.columnIndex] = format;
      // Other cursors return stored numbers as they are, which is wrong for a date.
      const isConverted =
        format !== CellFormat.Text && (request.schema.kind === 'number' || cellSource.format === 'csv');
      this.outputIndices[request.columnIndex] = isConverted ? outputIndex : -1;
    }
    this.hasSlowPathColumns = numbers.some(
      ({ columnIndex }, outputIndex) => this.outputIndices[columnIndex] !== outputIndex,
    );
    this.unreadEmptyColumns = layout.unverifiedEmptyColumns.filter(
      (j) => this.cellFormats[j] === CellFormat.Skip && !text.includes(j),
    );
    if (!options.summaryRows && !cellSource.names) {
      const numericIndices = [...numbers.keys()].filter((outputIndex) => numbers[outputIndex].schema.kind === 'number');
      const testedIndices = selectTestedColumns(layout, numericIndices, (k) => numbers[k].columnIndex);
      this.summaryDetector = new SummaryRowDetector(layout, testedIndices, (values) => {
        throw createError('summaryRow', values);
      });
    }
    if (layout.mayHaveUnreadFooter) this.footerBuffer = new FooterBuffer(columns.map(({ kind }) => kind));
    this.probeIndex = this.outputIndices.find((outputIndex) => outputIndex >= 0) ?? -1;
    this.rowCapacity = Math.min(
      computeBatchRowCount(numbers.length, categories.length + text.length),
      layout.rowCount ?? Number.POSITIVE_INFINITY,
    );
    this.data = new Float64Array(this.rowCapacity * numbers.length);
    this.startBatch();
  }

  /** Consumes rows from the cursor `row`. Returns true if it stopped because a batch is complete. */
  addRows(row: RowCursor): boolean {
    const columnCount = this.layout.columns.length;
    while (this.completedBatches.length === 0 && row.readNextRow(this.data, this.rowOffset)) {
      if (row.isBlank) {
        // A blank line is an empty row only in a single-column table.
        if (this.selection.keepEmptyRows && (row.cellCount > 1 || columnCount === 1)) this.emptyLines.push(row.line);
        this.footerBuffer?.observeBlankRow(row);
        continue;
      }
      if (this.footerBuffer && this.withholdFooterRow(this.footerBuffer, row)) continue;
      this.addRow(row);
    }
    return this.completedBatches.length > 0;
  }

  /** Runs the end-of-file checks and flushes the last batch. */
  finishPass(): void {
    const { warnings } = this.layout;
    const footerRows = this.footerBuffer?.rows ?? [];
    if (footerRows.length > 0 && !warnings.some(({ id }) => id === 'footerSkipped'))
      warnings.push({ id: 'footerSkipped', values: { lines: footerRows.length, from: footerRows[0].line } });
    this.summaryDetector?.finishPass();
    for (const parser of this.categoryParsers) parser.finishPass(this.firstRow + this.lineNumbers.length);
    if (this.lineNumbers.length > 0) this.flushBatch();
  }

  /** Offset of the next row in `data`. */
  private get rowOffset(): number {
    return this.lineNumbers.length * this.selection.numbers.length;
  }

  private addRow(row: RowCursor): void {
    if (row.cellCount !== this.layout.columns.length || row.hasUnescapedQuote) this.validateRowShape(row);
    if (this.emptyLines.length > 0) this.insertEmptyRows(row.line);
    if (row.hasUnparsedCells || this.hasSlowPathColumns) this.addUnparsedNumbers(row);
    this.addCategories(row);
    this.addText(row);
    if (this.unreadEmptyColumns.length > 0) this.assertColumnsAreEmpty(row);
    this.summaryDetector?.observeRow(row, this.data, this.rowOffset);
    this.finishRow(row.line);
  }

  /** Returns whether `row` may belong to a footer. Otherwise the rows withheld before it are data, and are added. */
  private withholdFooterRow(footerBuffer: FooterBuffer, row: RowCursor): boolean {
    const { data, probeIndex } = this;
    const isComplete = row.cellCount >= this.layout.columns.length;
    const hasNumber = isComplete && probeIndex >= 0 && !Number.isNaN(data[this.rowOffset + probeIndex]);
    if (footerBuffer.withholdRow(row, hasNumber)) return true;
    if (footerBuffer.rows.length === 0) return false;
    const { length } = this.selection.numbers;
    const pendingValues = data.slice(this.rowOffset, this.rowOffset + length);
    for (const withheldRow of footerBuffer.releaseRows()) {
      data.fill(Number.NaN, this.rowOffset, this.rowOffset + length);
      this.addRow(withheldRow);
    }
    data.set(pendingValues, this.rowOffset);
    return false;
  }

  private addUnparsedNumbers(row: RowCursor): void {
    const { data, rowOffset, outputIndices, cellCache } = this;
    const { numbers } = this.selection;
    for (let k = 0; k < numbers.length; k++) {
      const { columnIndex } = numbers[k];
      if (outputIndices[columnIndex] === k && !Number.isNaN(data[rowOffset + k])) continue;
      const cellId = row.getCellId?.(columnIndex) ?? -1;
      data[rowOffset + k] = cellCache.hasValue(cellId, k)
        ? cellCache.getValue(cellId)
        : cellCache.setValue(cellId, k, this.parseNumericCell(row, k));
    }
  }

  private addCategories(row: RowCursor): void {
    const { codes, rowCapacity, cellCache } = this;
    const { numbers, categories } = this.selection;
    for (let k = 0, index = this.lineNumbers.length; k < categories.length; k++, index += rowCapacity) {
      const cellId = row.getCellId?.(categories[k].columnIndex) ?? -1;
      codes[index] = cellCache.hasValue(cellId, numbers.length + k)
        ? cellCache.getValue(cellId)
        : cellCache.setValue(cellId, numbers.length + k, this.encodeCategory(row, k));
    }
  }

  private addText(row: RowCursor): void {
    const { textBuffer, textStarts, textEnds, rowCapacity } = this;
    const { text } = this.selection;
    for (let k = 0, index = this.lineNumbers.length; k < text.length; k++, index += rowCapacity) {
      textStarts[index] = textBuffer.length;
      if (row.copyCell) row.copyCell(text[k], textBuffer);
      else textBuffer.appendText(row.getCell(text[k]));
      textEnds[index] = textBuffer.length;
    }
  }

  private encodeCategory(row: RowCursor, requestIndex: number): number {
    const category = this.categoryParsers[requestIndex].parseCell(row);
    if (category === null) return MISSING_CODE;
    const dictionary = this.dictionaries[requestIndex];
    const previousCount = dictionary.categories.length;
    const code = dictionary.getCode(category);
    if (code === previousCount) {
      this.newCategoryLength += category.length;
      this.dictionaryLength += category.length + CATEGORY_OVERHEAD;
    }
    return code;
  }

  /** Text in a year or date column may label a summary row; in that case `summaryRow` replaces the parse error. */
  private parseNumericCell(row: RowCursor, requestIndex: number): number {
    const { numbers } = this.selection;
    const request = numbers[requestIndex];
    try {
      const value = this.cellParser.parseNumberOrDate(row, request);
      // The cell may have determined the column's decimal separator.
      if (this.cellFormats[request.columnIndex] === CellFormat.Integer)
        this.cellFormats[request.columnIndex] = this.cellParser.getCellFormat(request);
      return value;
    } catch (error) {
      const { columns, decimal } = this.layout;
      const values = numbers.map(({ columnIndex: j }) =>
        parseNumberLeniently(row.getCell(j), columns[j].decimal ?? decimal),
      );
      this.summaryDetector?.observeRow(row, Float64Array.from(values), 0);
      this.summaryDetector?.finishPass();
      throw error;
    }
  }

  /** The cursor has already written the current row at `rowOffset`, so it is moved after the inserted rows. */
  private insertEmptyRows(endLine: number): void {
    const { length } = this.selection.numbers;
    const pendingValues = this.data.slice(this.rowOffset, this.rowOffset + length);
    for (const line of this.emptyLines.filter((emptyLine) => emptyLine < endLine)) {
      const { codes, rowCapacity } = this;
      this.data.fill(Number.NaN, this.rowOffset, this.rowOffset + length);
      for (let index = this.lineNumbers.length; index < codes.length; index += rowCapacity) codes[index] = MISSING_CODE;
      this.emptyRowIndices.push(this.lineNumbers.length);
      this.finishRow(line);
    }
    this.emptyLines = this.emptyLines.filter((emptyLine) => emptyLine > endLine);
    this.data.set(pendingValues, this.rowOffset);
  }

  private finishRow(line: number): void {
    const textLength = this.textBuffer.length + this.newCategoryLength;
    if (this.lineNumbers.push(line) < this.rowCapacity && textLength <= MAX_BATCH_TEXT_LENGTH) return;
    this.flushBatch();
    this.startBatch();
  }

  private startBatch(): void {
    const { rowCapacity } = this;
    const { categories, text } = this.selection;
    this.codes = new Int32Array(rowCapacity * categories.length);
    this.textStarts = new Int32Array(rowCapacity * text.length);
    this.textEnds = new Int32Array(rowCapacity * text.length);
    [this.lineNumbers, this.emptyRowIndices, this.textBuffer.length, this.newCategoryLength] = [[], [], 0, 0];
    if (this.dictionaryLength <= MAX_BATCH_TEXT_LENGTH) return;
    this.dictionaries = categories.map(() => new DictionaryBuilder());
    this.dictionaryLength = 0;
    this.cellCache.clear();
  }

  private flushBatch(): void {
    const { firstRow, lineNumbers, emptyRowIndices, rowCapacity, selection } = this;
    const rowCount = lineNumbers.length;
    const getColumn = (columns: Int32Array, k: number): Int32Array =>
      columns.subarray(k * rowCapacity, k * rowCapacity + rowCount);
    // The caller's allocator may reuse the buffer of a batch that is still queued.
    const allocateNumbers = this.completedBatches.length === 0 ? selection.allocateNumbers : undefined;
    const data = allocateNumbers?.(this.rowOffset) ?? new Float64Array(this.rowOffset);
    data.set(this.data.subarray(0, this.rowOffset));
    const bytes = this.textBuffer.contents.slice();
    this.completedBatches.push({
      x: { rows: rowCount, cols: selection.numbers.length, data },
      firstRow,
      text: selection.text.map((_, k) => ({
        bytes,
        starts: getColumn(this.textStarts, k),
        ends: getColumn(this.textEnds, k),
      })),
      categories: this.dictionaries.map(({ categories }, k) => ({ codes: getColumn(this.codes, k), categories })),
      ...(!this.layout.cellSource.names && { lines: lineNumbers }),
      ...(emptyRowIndices.length > 0 && { empty: emptyRowIndices }),
    });
    this.firstRow += rowCount;
  }

  private assertColumnsAreEmpty(row: RowCursor): void {
    const j = this.unreadEmptyColumns.find((columnIndex) => !isMissingNumber(row.getCell(columnIndex)));
    if (j !== undefined) throw createError('valueInEmptyColumn', this.cellParser.locateCell(row, j));
  }

  private validateRowShape(row: RowCursor): void {
    const { fileName, columns, cellSource } = this.layout;
    const { line, cellCount } = row;
    if (row.hasUnescapedQuote) throw createError('strayQuote', { file: fileName, line });
    let firstExtraIndex = columns.length;
    while (firstExtraIndex < cellCount && isMissingNumber(row.getCell(firstExtraIndex))) firstExtraIndex++;
    if (firstExtraIndex === cellCount) return;
    throw createError('raggedRow', {
      file: fileName,
      line,
      cells: cellCount,
      columns: columns.length,
      text: getRowCells(row).join(cellSource.delimiter).slice(0, 80),
    });
  }
}
