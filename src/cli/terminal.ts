import { writeFileSync } from 'node:fs';
import { Socket } from 'node:net';
import { Writable } from 'node:stream';
import { escapeControlCharacters } from '../i18n/format.ts';

/** When redirected to a file, `process.stdout` ignores short writes, so a full disk would silently truncate the output. */
function createCheckedStdout(): Writable {
  return new Writable({
    write(chunk, _, callback) {
      try {
        writeFileSync(process.stdout.fd, chunk);
      } catch (error) {
        return callback(error as Error);
      }
      callback();
    },
  });
}

/** Use this stream instead of `process.stdout`. */
export const stdout: Writable = process.stdout instanceof Socket ? process.stdout : createCheckedStdout();

let shouldExitOnBrokenPipe = true;

/** Lets the command continue after EPIPE on standard output, because it has other output to write. */
export function ignoreBrokenPipe(): void {
  shouldExitOnBrokenPipe = false;
}

/** Exits with code 0, as expected in a pipe to `head`, unless `ignoreBrokenPipe` was called. */
export function handleBrokenPipe(): void {
  if (shouldExitOnBrokenPipe) process.exit(0);
}

/** Writes `text` to standard output with control characters escaped. */
export function printLine(text: string): void {
  stdout.write(`${escapeControlCharacters(text)}\n`);
}

/** Typed arrays are serialized as arrays, and non-finite numbers as null. */
export function printJson(result: unknown): void {
  printLine(
    JSON.stringify(result, (_, value) => (ArrayBuffer.isView(value) ? Array.from(value as Float64Array) : value), 2),
  );
}

/** Writes a diagnostic message to standard error with control characters escaped. */
export function logMessage(text: string): void {
  process.stderr.write(`${escapeControlCharacters(text)}\n`);
}
