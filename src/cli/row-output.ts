/** Output format selection and row writing for `apply` and `predict`. */
import { pipeline, Readable } from 'node:stream';
import { createGzip } from 'node:zlib';
import { createError } from './errors.ts';
import { getExtension, isOtherFormatExtension } from './file-extensions.ts';
import type { OutputFlags, OutputFormat } from './flags.ts';
import { context } from './message-context.ts';
import { validateBinaryOutput, writeOutput } from './output.ts';
import { type ChunkStream, readSpoolFile, writeSpoolFile } from './temporary-files.ts';
import { logMessage } from './terminal.ts';

export function isBinaryFormat(format: OutputFormat): boolean {
  return format === 'npy' || format === 'png';
}

/** Selects one of `formats` from `--format` or the extension of `--output`. Defaults to CSV. */
export function resolveOutputFormat(
  { format, output = '-' }: OutputFlags,
  formats: readonly OutputFormat[],
): OutputFormat {
  const extension = getExtension(output.replace(/\.gz$/i, ''));
  const selectedFormat = format ?? formats.find((candidate) => candidate === extension);
  if (!selectedFormat && isOtherFormatExtension(extension, 'csv')) {
    throw createError('unsupportedOutputExtension', { extension, formats });
  }
  if (selectedFormat && isBinaryFormat(selectedFormat)) validateBinaryOutput(output, selectedFormat.toUpperCase());
  return selectedFormat ?? 'csv';
}

async function* withByteOrderMark(chunks: ChunkStream): ChunkStream {
  yield new TextEncoder().encode('\ufeff');
  yield* chunks;
}

/** The gzip stream reads ahead, and the producer of `chunks` may reuse their buffers. */
async function* copyChunks(chunks: ChunkStream): ChunkStream {
  for await (const chunk of chunks) yield (chunk as Uint8Array).slice();
}

async function* compressGzip(chunks: ChunkStream, updatesHeader: boolean): ChunkStream {
  // A compressed header cannot be overwritten, so the update is applied to an uncompressed copy first.
  const bytes = updatesHeader ? readSpoolFile(await writeSpoolFile(chunks)) : copyChunks(chunks);
  // `pipeline` destroys the gzip stream on any error, so the error propagates to its consumer.
  yield* pipeline(Readable.from(bytes, { highWaterMark: 1 }), createGzip({ level: 1, chunkSize: 2 ** 20 }), () => {});
}

/** `updatesHeader` must be true if `chunks` may include a `HeaderUpdate`. */
export function writeRows(
  chunks: ChunkStream,
  format: OutputFormat,
  { output, bom }: OutputFlags,
  updatesHeader = false,
): Promise<void> {
  const contents = bom && !isBinaryFormat(format) ? withByteOrderMark(chunks) : chunks;
  return writeOutput(output, getExtension(output ?? '') === 'gz' ? compressGzip(contents, updatesHeader) : contents);
}

export function logRowsWritten(rowCount: number, { output = '-' }: OutputFlags): void {
  const rowCountText = context.formatCount(rowCount, 'row', '行');
  if (output !== '-')
    logMessage(context.translate(`Wrote ${rowCountText} to ${output}.`, `已将${rowCountText}写入“${output}”。`));
}
