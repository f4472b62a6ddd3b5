/** Reads a JSON array of records, or JSON Lines. A record is an object, or an array of unnamed cells. */
import type { FileInput } from '../bytes/file-input.ts';
import type { ScanOptions } from '../cell-source.ts';
import { type ColumnSource, getUnflattenedNames, type RowGroup } from '../columnar/column-source.ts';
import { createError } from '../errors.ts';
import type { TableOptions } from '../types.ts';
import { type JsonChunk, readJsonChunks } from './chunks.ts';
import { findRecordList, type RecordList } from './document.ts';
import { CLOSE_BRACKET, END_OF_INPUT, JsonScanner, OPEN_BRACE, OPEN_BRACKET } from './json-scanner.ts';
import { RecordSchema } from './record-schema.ts';
import { RowGroupBuilder } from './row-group-builder.ts';

/** Any record may add a column, so opening reads the whole file once. */
export async function openJsonSource(input: FileInput, options: TableOptions): Promise<ColumnSource> {
  const fileName = input.name;
  const schema = new RecordSchema(fileName, getUnflattenedNames(options));
  let document: (JsonChunk & RecordList) | undefined;
  let [rowCount, openingCode] = [0, 0];

  /** Calls `readRecord` at each record, and yields whenever it returns true. */
  async function* visitRecords(
    scanOptions: ScanOptions,
    readRecord: (scanner: JsonScanner) => boolean,
  ): AsyncGenerator<void> {
    let firstLine = 1;
    for await (const { bytes, isDocument } of document
      ? [document]
      : readJsonChunks(input, scanOptions, options.encoding)) {
      const scanner = new JsonScanner(bytes, fileName);
      let recordLine = firstLine;
      try {
        if (isDocument) document ??= { bytes, isDocument, ...findRecordList(scanner, fileName) };
        const isArray = document?.arrayOffset !== undefined;
        scanner.offset = document?.arrayOffset ?? 0;
        let hasRecord = !isArray || scanner.enterContainer(CLOSE_BRACKET);
        while (hasRecord && scanner.peekCode() !== END_OF_INPUT) {
          recordLine = firstLine + scanner.lineFeedCount;
          if (readRecord(scanner)) yield;
          hasRecord = !isArray || scanner.advanceMember(CLOSE_BRACKET);
        }
      } catch (error) {
        if (!(error instanceof SyntaxError)) throw error;
        // In JSON Lines, a truncated record is detected only on the next line.
        const line = isDocument ? scanner.findLineNumber() : recordLine;
        throw createError('brokenJson', { file: fileName, line, detail: error.message }, error);
      }
      firstLine += scanner.lineFeedCount;
    }
  }

  function updateSchema(scanner: JsonScanner): boolean {
    const code = scanner.peekCode();
    if (rowCount++ === 0) openingCode = code === OPEN_BRACKET ? OPEN_BRACKET : OPEN_BRACE;
    if (code !== openingCode) {
      scanner.skipValue();
      throw createError('jsonWithoutRecords', { file: fileName, row: rowCount });
    }
    schema.readRecord(scanner, schema);
    return false;
  }
  await visitRecords({ isPeek: true }, updateSchema).next();
  const storedColumns = schema.finalizeColumns();
  if (storedColumns.length === 0) throw createError('emptyFile', { file: fileName });
  for (const column of storedColumns) {
    column.isIndex = column.depth === 1 && document?.indexNames.includes(column.name);
    if (openingCode === OPEN_BRACKET) column.name = '';
  }

  async function* readRowGroups(columnIndices: readonly number[], scanOptions: ScanOptions): AsyncGenerator<RowGroup> {
    const builder = new RowGroupBuilder(fileName, storedColumns.length, columnIndices);
    function addRow(scanner: JsonScanner): boolean {
      const start = scanner.offset;
      if (scanner.peekCode() !== openingCode) throw createError('changedFile', { file: fileName });
      schema.readRecord(scanner, builder);
      return builder.finishRow(scanner.offset - start);
    }
    for await (const _ of visitRecords(scanOptions, addRow)) yield builder.takeRowGroup();
    yield builder.takeRowGroup();
  }
  return { format: 'json', storedColumns, rowCount, readRowGroups };
}
