/** Splits a JSON file into chunks that can be parsed independently. */
import { ByteBuffer } from '../bytes/byte-buffer.ts';
import type { ByteChunks } from '../bytes/byte-reader.ts';
import type { FileInput } from '../bytes/file-input.ts';
import type { ScanOptions } from '../cell-source.ts';
import { decodeText } from '../csv/read/decode-text.ts';
import { createError } from '../errors.ts';
import { MAX_DOCUMENT_BYTES } from '../limits.ts';
import {
  CARRIAGE_RETURN,
  CLOSE_BRACE,
  CLOSE_BRACKET,
  LINE_FEED,
  OPEN_BRACE,
  OPEN_BRACKET,
  UTF8_ENCODER,
} from './json-scanner.ts';

/** Complete lines of JSON Lines, or a whole document, in UTF-8. Ends in a line break. */
export interface JsonChunk {
  bytes: Uint8Array;
  isDocument: boolean;
}

const BYTE_ORDER_MARK = [0xef, 0xbb, 0xbf];
const SPACE = 32;

/** The file is JSON Lines if its first line ends an array or object and the next starts one. Otherwise it is one document. */
export async function* readJsonChunks(
  input: FileInput,
  scanOptions: ScanOptions,
  encoding?: string,
): AsyncGenerator<JsonChunk> {
  const detector = new JsonLinesDetector();
  let pendingChunks: Uint8Array[] = [];
  let [pendingLength, isFirstChunk] = [0, true];
  function appendBytes(bytes: Uint8Array): void {
    pendingChunks.push(bytes);
    pendingLength += bytes.length;
    if (pendingLength > MAX_DOCUMENT_BYTES)
      throw createError('fileTooLarge', { file: input.name, limit: MAX_DOCUMENT_BYTES });
  }
  function takePendingBytes(): Uint8Array {
    const buffer = new ByteBuffer(pendingLength);
    for (const chunk of pendingChunks) buffer.appendBytes(chunk);
    const hasMark = isFirstChunk && BYTE_ORDER_MARK.every((byte, k) => buffer.bytes[k] === byte);
    [pendingChunks, pendingLength, isFirstChunk] = [[], 0, false];
    return buffer.bytes.subarray(hasMark ? BYTE_ORDER_MARK.length : 0);
  }
  for await (const chunk of readUtf8Chunks(input, scanOptions, encoding)) {
    const end = detector.addBytes(chunk) ? chunk.findLastIndex(isLineBreak) + 1 : 0;
    if (end > 0) {
      // Only the line that spans chunks is copied.
      const start = chunk.findIndex(isLineBreak) + 1;
      appendBytes(chunk.subarray(0, start));
      yield { bytes: takePendingBytes(), isDocument: false };
      yield { bytes: chunk.subarray(start, end), isDocument: false };
    }
    appendBytes(chunk.subarray(end));
  }
  if (!detector.isJsonLines) yield { bytes: takePendingBytes(), isDocument: true };
}

/** Appends a final line feed. */
async function* readUtf8Chunks(input: FileInput, scanOptions: ScanOptions, encoding?: string): ByteChunks {
  if (encoding) for await (const text of decodeText(input, scanOptions, encoding)) yield UTF8_ENCODER.encode(text);
  else {
    yield* scanOptions.isPeek ? input.peekChunks() : input.readChunks();
    yield Uint8Array.of(LINE_FEED);
  }
}

function isLineBreak(byte: number): boolean {
  return byte === LINE_FEED || byte === CARRIAGE_RETURN;
}

class JsonLinesDetector {
  /** Undefined until the first byte of the second non-blank line. */
  isJsonLines?: boolean;
  private lastCode = 0;
  private hasLineEnded = false;

  addBytes(bytes: Uint8Array): boolean | undefined {
    for (let k = 0; k < bytes.length && this.isJsonLines === undefined; k++) {
      const code = bytes[k];
      if (code <= SPACE || code >= 0x80) this.hasLineEnded ||= this.lastCode > 0 && isLineBreak(code);
      else if (!this.hasLineEnded) this.lastCode = code;
      // Within a single document, a comma would separate the two values.
      else
        this.isJsonLines =
          [CLOSE_BRACE, CLOSE_BRACKET].includes(this.lastCode) && [OPEN_BRACE, OPEN_BRACKET].includes(code);
    }
    return this.isJsonLines;
  }
}
