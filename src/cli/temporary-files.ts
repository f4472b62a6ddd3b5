import { type FileHandle, open, unlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { wrapSystemError } from './errors.ts';

/** Overwrites the start of the file with `header`, which must have the length of the header that it replaces. */
export interface HeaderUpdate {
  header: Uint8Array;
}

/** A chunk's buffer may be reused once the second chunk after it has been requested. */
export type ChunkStream = AsyncIterable<Uint8Array | HeaderUpdate>;
export type FileContents = string | Uint8Array | ChunkStream;

/** Writes all of `bytes`, at `position` or else at the current file position. */
async function writeBytes(file: FileHandle, bytes: Uint8Array, position?: number): Promise<void> {
  for (let offset = 0; offset < bytes.length;) {
    const filePosition = position === undefined ? null : position + offset;
    offset += (await file.write(bytes, offset, bytes.length - offset, filePosition)).bytesWritten;
  }
}

/** Writes each chunk on a libuv thread while the next one is produced. */
export async function writeContents(file: FileHandle, contents: FileContents): Promise<void> {
  if (typeof contents === 'string' || contents instanceof Uint8Array) return file.writeFile(contents);
  let pendingWrite: Promise<void> | undefined;
  try {
    for await (const chunk of contents) {
      await pendingWrite;
      pendingWrite = 'header' in chunk ? writeBytes(file, chunk.header, 0) : writeBytes(file, chunk);
      // The next `await pendingWrite` throws the error. Until then it must not count as unhandled.
      pendingWrite.catch(() => {});
    }
  } finally {
    await pendingWrite;
  }
}

/** Temporary files are opened exclusively, so the name need not be unpredictable. This avoids loading node:crypto. */
export function generateTemporaryName(): string {
  return `sphering-${process.pid}-${Math.random().toString(36).slice(2)}`;
}

/** Writes `contents` to an unlinked temporary file, which the operating system deletes when the process exits. */
export async function writeSpoolFile(contents: FileContents): Promise<FileHandle> {
  const path = join(tmpdir(), generateTemporaryName());
  let file: FileHandle | undefined;
  try {
    file = await open(path, 'wx+', 0o600);
    await unlink(path);
    await writeContents(file, contents);
    return file;
  } catch (error) {
    await file?.close();
    throw wrapSystemError('spool', tmpdir(), error);
  }
}

/** Streams `file` from offset 0 and closes it at the end. */
export function readSpoolFile(file: FileHandle): AsyncIterable<Uint8Array> {
  return file.createReadStream({ start: 0, highWaterMark: 2 ** 20 });
}
