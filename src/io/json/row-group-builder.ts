import { type ColumnChunk, NULL_INDEX, type RowGroup } from '../columnar/column-source.ts';
import { createError } from '../errors.ts';
import { computeBatchRowCount } from '../record-batch-reader.ts';
import { CLOSE_BRACKET, type JsonScanner, OPEN_BRACE, OPEN_BRACKET } from './json-scanner.ts';
import type { JsonField, LeafReader } from './record-schema.ts';
import { StringColumnBuilder } from './string-column-builder.ts';

/** A row group is complete once its records span this many bytes, because it retains their chunks. */
const MAX_GROUP_BYTES = 2 ** 22;

/** The values of one column in one row group. Each array is allocated at its first value. */
class ColumnBuilder {
  numbers?: Float64Array = undefined;
  strings?: StringColumnBuilder = undefined;
}

/** Accumulates the values of the requested columns into row groups. */
export class RowGroupBuilder implements LeafReader {
  private rowCount = 0;
  private firstRow = 0;
  private byteCount = 0;
  private readonly rowCapacity: number;
  private readonly identityIndices: Int32Array;
  /** Indexed by column. Undefined for a column that is not requested. */
  private readonly builders: (ColumnBuilder | undefined)[];
  private readonly fileName: string;

  constructor(fileName: string, columnCount: number, columnIndices: readonly number[]) {
    this.fileName = fileName;
    this.rowCapacity = computeBatchRowCount(columnIndices.length);
    this.identityIndices = Int32Array.from({ length: this.rowCapacity }, (_, i) => i);
    this.builders = Array.from({ length: columnCount });
    for (const j of columnIndices) this.builders[j] = new ColumnBuilder();
  }

  readLeaf(scanner: JsonScanner, field: JsonField, code: number): void {
    if (field.length > 0) this.readList(scanner, field, code);
    else if (field.length === 0) this.readCell(scanner, field.firstColumn, code);
    else if (!/^(?:null|\[\])$/.test(scanner.readJsonText())) throw createError('changedFile', { file: this.fileName });
  }

  /** Ends a record of `byteCount` bytes. Returns whether the row group is complete. */
  finishRow(byteCount: number): boolean {
    this.byteCount += byteCount;
    return ++this.rowCount === this.rowCapacity || this.byteCount > MAX_GROUP_BYTES;
  }

  takeRowGroup(): RowGroup {
    const { rowCount, builders, identityIndices } = this;
    const chunks: ColumnChunk[] = [];
    for (const [j, builder] of builders.entries()) {
      if (!builder) continue;
      const { numbers, strings } = builder;
      chunks[j] = { numbers: numbers && { indices: identityIndices, values: numbers }, strings };
      builders[j] = new ColumnBuilder();
    }
    this.firstRow += rowCount;
    this.rowCount = this.byteCount = 0;
    return { rowCount, chunks };
  }

  private readList(scanner: JsonScanner, field: JsonField, code: number): void {
    let length = 0;
    if (code !== OPEN_BRACKET) length = scanner.readJsonText() === 'null' ? 0 : -1;
    else if (scanner.enterContainer(CLOSE_BRACKET)) {
      do this.readCell(scanner, length < field.length ? field.firstColumn + length : -1, scanner.peekCode());
      while (++length && scanner.advanceMember(CLOSE_BRACKET));
    }
    if (length === 0 || length === field.length) return;
    throw createError('unevenLists', {
      file: this.fileName,
      row: this.firstRow + this.rowCount + 1,
      column: field.name,
      length: Math.abs(length),
      expected: field.length,
    });
  }

  private readCell(scanner: JsonScanner, columnIndex: number, code: number): void {
    const builder = columnIndex < 0 ? undefined : this.builders[columnIndex];
    const { rowCapacity, rowCount: row } = this;
    const start = scanner.offset;
    if (!builder) scanner.skipValue(code);
    else if (code === OPEN_BRACE || code === OPEN_BRACKET) {
      const json = scanner.readJsonText();
      builder.strings ??= new StringColumnBuilder(rowCapacity);
      if (json !== '[]') builder.strings.setText(row, json);
    } else if (scanner.readScalar(code)) {
      builder.strings ??= new StringColumnBuilder(rowCapacity);
      builder.strings.setToken(row, scanner, start);
    } else {
      builder.numbers ??= new Float64Array(rowCapacity).fill(Number.NaN);
      builder.numbers[row] = scanner.number;
      // The last of several equal keys wins, as in `JSON.parse`.
      if (builder.strings) builder.strings.indices[row] = NULL_INDEX;
    }
  }
}
