import { type ByteChunks, ByteReader } from '../../bytes/byte-reader.ts';
import type { FileInput } from '../../bytes/file-input.ts';
import type { ScanOptions } from '../../cell-source.ts';
import { createError } from '../../errors.ts';

const BYTE_ORDER_MARK = [0xef, 0xbb, 0xbf];

/** Decodes `input` chunk by chunk, normalizes line endings to line feeds, and appends a final line feed. */
export async function* decodeText(
  input: FileInput,
  { isPeek, replacesInvalidBytes, onProgress }: ScanOptions,
  encoding = 'utf-8',
): AsyncGenerator<string, void> {
  const decodeChunk = createChunkDecoder(input.name, encoding, !replacesInvalidBytes);
  // Python on Windows writes \r\r\n, so trailing carriage returns are deferred until the next chunk.
  let pendingCarriageReturns = '';
  for await (const chunk of isPeek ? input.peekChunks() : input.readChunks(onProgress)) {
    const text = pendingCarriageReturns + decodeChunk(chunk);
    pendingCarriageReturns = text.endsWith('\r\r') ? '\r\r' : text.endsWith('\r') ? '\r' : '';
    yield text.includes('\r')
      ? text.slice(0, text.length - pendingCarriageReturns.length).replace(/\r\r?\n|\r/g, '\n')
      : text;
  }
  yield `${decodeChunk()}\n`;
}

/** Reads `input` as UTF-8 without a byte-order mark, and appends a final line feed. UTF-8 input is not validated. */
export async function* readUtf8Chunks(input: FileInput, options: ScanOptions, encoding = 'utf-8'): ByteChunks {
  const encoder = new TextEncoder();
  if (!/^utf-?8$/i.test(encoding)) {
    for await (const text of decodeText(input, options, encoding)) yield encoder.encode(text);
    return;
  }
  const reader = new ByteReader(options.isPeek ? input.peekChunks() : input.readChunks(options.onProgress));
  try {
    const prefix = await reader.readBytes(BYTE_ORDER_MARK.length);
    if (BYTE_ORDER_MARK.some((byte, i) => prefix[i] !== byte)) yield prefix;
    yield* reader.readRemainingChunks();
  } finally {
    await reader.close();
  }
  yield encoder.encode('\n');
}

function createChunkDecoder(fileName: string, encoding: string, fatal: boolean): (chunk?: Uint8Array) => string {
  let textDecoder: TextDecoder;
  try {
    textDecoder = new TextDecoder(encoding, { fatal });
  } catch {
    throw createError('unknownEncoding', { encoding });
  }
  return (chunk) => {
    try {
      return textDecoder.decode(chunk, { stream: chunk !== undefined });
    } catch (error) {
      throw createError('wrongEncoding', { file: fileName, encoding }, error);
    }
  };
}
