import { constants, fstatSync, rmSync, type Stats } from 'node:fs';
import { access, open, realpath, rename, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { isatty } from 'node:tty';
import { escapeControlCharacters } from '../i18n/format.ts';
import { createError, wrapSystemError } from './errors.ts';
import {
  type FileContents,
  generateTemporaryName,
  readSpoolFile,
  writeContents,
  writeSpoolFile,
} from './temporary-files.ts';
import { ignoreBrokenPipe, stdout } from './terminal.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const [STDIN, STDOUT] = [0, 1];

/** Returns the stats of `path`, or undefined if `stat` fails. The path '-' denotes the descriptor `fd`. */
async function getFileStats(path: string, fd: number): Promise<Stats | undefined> {
  return path === '-' ? fstatSync(fd) : stat(path).catch(() => undefined);
}

function isSameFile(a: Stats | undefined, b: Stats | undefined): boolean {
  return a !== undefined && a.ino === b?.ino && a.dev === b.dev;
}

/**
 * Throws if `path` is not writable or is the same file as one of `inputPaths`. Call it before any long computation.
 * Once a command has an output file, it continues when the reader of standard output exits.
 */
export async function validateOutputPath(path = '-', inputPaths: readonly (string | undefined)[] = []): Promise<void> {
  const existingStats = await getFileStats(path, STDOUT);
  if (existingStats?.isDirectory()) throw createError('outputIsDirectory', { path });
  for (const inputPath of existingStats?.isFile() ? inputPaths : []) {
    if (inputPath === undefined || !isSameFile(await getFileStats(inputPath, STDIN), existingStats)) continue;
    throw createError('outputOverwritesInput', { path, inputPath });
  }
  if (path === '-') return;
  if (!isSameFile(existingStats, fstatSync(STDOUT))) ignoreBrokenPipe();
  try {
    if (existingStats) await access(path, constants.W_OK);
    // An atomic replacement creates a temporary file in the same directory.
    if (!existingStats || existingStats.isFile())
      await access(dirname(existingStats ? await realpath(path) : path), constants.W_OK);
  } catch (error) {
    throw wrapSystemError('write', path, error);
  }
}

export function validateBinaryOutput(path: string, format: string): void {
  if (path === '-' && isatty(STDOUT)) throw createError('binaryOutputToTerminal', { format });
}

/** Writes to `path`, or to standard output if it is '-' or undefined. Writes nothing if producing `contents` throws. */
export async function writeOutput(path: string | undefined = '-', contents: FileContents): Promise<void> {
  const existingStats = await getFileStats(path, STDOUT);
  // /dev/stdout may resolve to a file that the shell opened in append mode.
  if (isSameFile(existingStats, fstatSync(STDOUT)))
    return pipeline(await collectContents(STDOUT, contents), stdout, { end: false }).catch((error) => {
      if (error.code !== 'EPIPE') throw error;
    });
  try {
    if (!existingStats) await replaceFile(path, contents);
    else if (existingStats.isFile()) await replaceFile(await realpath(path), contents, existingStats.mode);
    else {
      // Devices and named pipes are written directly, because a rename would replace the node.
      await using device = await open(path, 'w');
      await writeFile(device, await collectContents(device.fd, contents));
    }
  } catch (error) {
    throw wrapSystemError('write', path, error);
  }
}

/** Buffers all of `contents` before yielding any of it. Escapes control characters if `fd` is a TTY. */
async function collectContents(fd: number, contents: FileContents): Promise<AsyncIterable<string | Uint8Array>> {
  const isInMemory = typeof contents === 'string' || contents instanceof Uint8Array;
  const bytes = isInMemory ? [Buffer.from(contents)] : readSpoolFile(await writeSpoolFile(contents));
  const decoder = isatty(fd) ? new TextDecoder() : undefined;
  return (async function* () {
    for await (const chunk of bytes)
      yield decoder ? escapeControlCharacters(decoder.decode(chunk, { stream: true })) : chunk;
  })();
}

async function replaceFile(path: string, contents: FileContents, mode?: number): Promise<void> {
  const temporaryPath = join(dirname(path), `.${generateTemporaryName()}.part`);
  const removeTemporaryFile = (): void => rmSync(temporaryPath, { force: true });
  // Handlers are installed only while the temporary file exists: unlike the default action, they wait for synchronous code.
  const handleSignal = (signal: NodeJS.Signals): void => {
    removeTemporaryFile();
    process.kill(process.pid, signal);
  };
  for (const signal of SIGNALS) process.once(signal, handleSignal);
  try {
    const file = await open(temporaryPath, 'wx');
    try {
      if (mode !== undefined) await file.chmod(mode);
      await writeContents(file, contents);
      // Flush the new contents to disk before the rename discards the old file.
      if (mode !== undefined) await file.datasync();
    } finally {
      await file.close();
    }
    await rename(temporaryPath, path);
  } finally {
    removeTemporaryFile();
    for (const signal of SIGNALS) process.off(signal, handleSignal);
  }
}
