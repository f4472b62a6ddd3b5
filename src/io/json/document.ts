/** Locates the records of a JSON document. */
import { createError } from '../errors.ts';
import { END_OF_INPUT, type JsonScanner, OPEN_BRACE, OPEN_BRACKET } from './json-scanner.ts';

export interface RecordList {
  /** The offset of the array of records, or undefined if the document is a single record. */
  arrayOffset?: number;
  /** The index columns that pandas declares with `orient="table"`. */
  indexNames: unknown[];
}

/** Accepts an array of records, a single record, or an envelope object with one array of records. Validates the syntax. */
export function findRecordList(scanner: JsonScanner, fileName: string): RecordList {
  const isArray = scanner.peekCode() === OPEN_BRACKET;
  const documentOffset = scanner.offset;
  const arrayOffsets: number[] = [];
  let [memberCount, containerCount] = [0, 0];
  let tableSchema: { pandas_version?: unknown; primaryKey?: unknown } | undefined;
  if (!isArray && scanner.peekCode() !== OPEN_BRACE) throw scanner.createSyntaxError();
  scanner.visitMembers((key) => {
    const code = scanner.peekCode();
    const { offset } = scanner;
    memberCount++;
    if (code === OPEN_BRACE || code === OPEN_BRACKET) containerCount++;
    if (code === OPEN_BRACKET && !isArray) {
      scanner.offset++;
      if (scanner.peekCode() === OPEN_BRACE) arrayOffsets.push(offset);
      scanner.offset = offset;
    }
    if (key === 'schema' && code === OPEN_BRACE) tableSchema = JSON.parse(scanner.readJsonText());
    else scanner.skipValue();
  });
  if (scanner.peekCode() !== END_OF_INPUT) throw scanner.createSyntaxError();

  if (isArray)
    return { arrayOffset: containerCount > 0 || memberCount === 0 ? documentOffset : undefined, indexNames: [] };
  // Reject column-oriented JSON (the pandas default), which would otherwise parse as a single record.
  if (arrayOffsets.length > 1 || (arrayOffsets.length === 0 && memberCount > 1 && containerCount === memberCount))
    throw createError('jsonWithoutRecords', { file: fileName });
  return {
    arrayOffset: arrayOffsets[0],
    indexNames: tableSchema?.pandas_version ? [tableSchema.primaryKey].flat() : [],
  };
}
