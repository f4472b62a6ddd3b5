import { type FileHandle, open } from 'node:fs/promises';
import { getImageShape } from '../io/image-shape.ts';
import { openTable, type StreamSource, type Table } from '../io/index.ts';
import type { ColumnForm } from '../preprocessing/index.ts';
import { describeImages } from '../report/image-shape.ts';
import { describeParserWarnings } from '../report/parser-warnings.ts';
import { createError, wrapSystemError } from './errors.ts';
import { type DataFlags, DIALECT_OPTIONS, parseMissingCodeFlag, pickFlags, SELECTION_OPTIONS } from './flags.ts';
import { context } from './message-context.ts';
import { writeSpoolFile } from './temporary-files.ts';
import { logMessage } from './terminal.ts';
import { enableWideVectorsForInput } from './wide-vectors.ts';

const CHUNK_BYTES = 2 ** 20;

/** Handles stay open until exit to allow further passes. These references prevent garbage collection from closing them. */
const openFiles: FileHandle[] = [];
let isStdinAcquired = false;

function acquireStdin(): NodeJS.ReadStream {
  if (isStdinAcquired) throw createError('stdinAlreadyUsed', {});
  if (process.stdin.isTTY)
    logMessage(context.translate('Reading from the terminal. End with Ctrl-D.', '正在从终端读取，按Ctrl-D结束。'));
  isStdinAcquired = true;
  return process.stdin;
}

/** Pipes are not seekable, so their contents are spooled to a temporary file. */
async function openSeekableFile(path: string): Promise<FileHandle> {
  if (path === '-') return writeSpoolFile(acquireStdin());
  const file = await open(path);
  openFiles.push(file);
  const stats = await file.stat();
  if (stats.isDirectory()) throw createError('inputIsDirectory', { path });
  return stats.isFile() ? file : writeSpoolFile(file.createReadStream());
}

/** Opens the file at `path`, or standard input if `path` is '-'. */
export async function openFile(path: string): Promise<Required<StreamSource>> {
  const name = path === '-' ? context.translate('standard input', '标准输入') : path;
  const throwReadError = (error: unknown): never => {
    throw wrapSystemError('read', name, error);
  };
  const file = await openSeekableFile(path).catch(throwReadError);
  openFiles.push(file);
  const { size } = await file.stat();
  enableWideVectorsForInput(size);
  const readRange = async (start: number, end: number): Promise<ArrayBuffer> => {
    const bytes = new Uint8Array(end - start);
    const { bytesRead } = await file.read(bytes, 0, bytes.length, start).catch(throwReadError);
    return bytesRead === bytes.length ? bytes.buffer : bytes.buffer.slice(0, bytesRead);
  };
  const createStream = (): ReadableStream<Uint8Array> => {
    let position = 0;
    return new ReadableStream({
      async pull(controller) {
        const chunk = new Uint8Array(await readRange(position, position + CHUNK_BYTES));
        position += chunk.length;
        if (chunk.length > 0) controller.enqueue(chunk);
        else controller.close();
      },
    });
  };
  return { name, size, stream: createStream, slice: (start, end) => ({ arrayBuffer: () => readRange(start, end) }) };
}

/**
 * Opens a table with the data options in `flags`, ignoring other flags, and logs the parser's warnings.
 * `schema` is a fitted model's column schema, so that columns are parsed as they were during training.
 */
export async function openDataFile(path: string, flags: DataFlags, schema?: readonly ColumnForm[]): Promise<Table> {
  const source = await openFile(path);
  const labels = flags.labels === undefined ? undefined : await openFile(flags.labels);
  const table = await openTable(source, {
    ...pickFlags(flags, [...SELECTION_OPTIONS, ...DIALECT_OPTIONS]),
    na: parseMissingCodeFlag(flags.na),
    labels,
    forms: schema,
  });
  const logNote = (note: string): void => logMessage(table.name + context.translate(': ', '：') + note);
  const warnings = describeParserWarnings(table, context);
  for (const warning of warnings) logNote(warning);
  const imageShape = getImageShape(table);
  if (imageShape) logNote(describeImages(table.rows ?? 0, imageShape, context) + context.translate('.', '。'));
  // The footer of a large gzipped file is found only by reading it.
  process.once('beforeExit', () => {
    for (const warning of describeParserWarnings(table, context)) if (!warnings.includes(warning)) logNote(warning);
  });
  return table;
}
