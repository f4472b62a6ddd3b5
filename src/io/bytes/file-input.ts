import { createError } from '../errors.ts';
import type { Source, StreamSource } from '../types.ts';
import { type ByteChunks, ByteReader } from './byte-reader.ts';
import { decompressGzip } from './gzip.ts';

/** Text decoded from a chunk of this size fits in the CPU cache and is cheap to garbage-collect. */
const CHUNK_BYTES = 2 ** 16;
/** zlib inflates a chunk of this size on another thread while the caller processes the previous one. */
const GZIP_CHUNK_BYTES = 2 ** 20;
const GZIP_SIGNATURE = [0x1f, 0x8b];

/** Uniform access to the bytes of any `Source`, with transparent gzip decompression. */
export class FileInput {
  isGzipped = false;
  /** Chunks read from `oneShotStream` while peeking. Undefined once the stream is consumed. */
  private bufferedChunks: Uint8Array[] | undefined = [];
  private readonly oneShotStream?: ByteChunks;
  private readonly source?: StreamSource;
  readonly name: string;

  private constructor(source: Source, name: string) {
    this.name = name;
    if ('getReader' in source) this.oneShotStream = iterateStream(source);
    else this.source = 'stream' in source ? source : createMemorySource(source);
  }

  static async open(source: Source, name: string): Promise<FileInput> {
    const input = new FileInput(source, name);
    const signature = await input.peekBytes(GZIP_SIGNATURE.length);
    input.isGzipped = GZIP_SIGNATURE.every((byte, i) => signature[i] === byte);
    return input;
  }

  /** Size in bytes before decompression, if known. */
  get size(): number | undefined {
    return this.source?.size;
  }

  get isRereadable(): boolean {
    return this.source !== undefined;
  }

  get isSeekable(): boolean {
    return this.source?.slice !== undefined && !this.isGzipped;
  }

  /** Reads from offset 0 without consuming a one-shot stream. */
  peekChunks(): ByteChunks {
    const chunks = this.readRawChunks(true, CHUNK_BYTES);
    return this.isGzipped ? decompressGzip(chunks, this.name, CHUNK_BYTES) : chunks;
  }

  /** Returns the first `byteCount` bytes, or the whole file if it is shorter. */
  async peekBytes(byteCount: number): Promise<Uint8Array> {
    const reader = new ByteReader(this.peekChunks());
    try {
      return await reader.readBytes(byteCount);
    } finally {
      await reader.close();
    }
  }

  /** Reads the file from offset 0. Consumes a one-shot stream. */
  readChunks(onProgress?: (fraction: number) => void): ByteChunks {
    if (!this.isGzipped) return this.readRawChunks(false, CHUNK_BYTES, onProgress);
    const compressedChunks = this.readRawChunks(false, GZIP_CHUNK_BYTES, onProgress);
    return splitChunks(decompressGzip(compressedChunks, this.name, 2 * GZIP_CHUNK_BYTES), CHUNK_BYTES);
  }

  /** Buffers the whole file, for formats that cannot be streamed. Throws if it exceeds `maxBytes`. */
  async readAllBytes(maxBytes: number): Promise<Uint8Array<ArrayBuffer>> {
    const chunks: Uint8Array[] = [];
    let length = 0;
    for await (const chunk of this.readChunks()) {
      chunks.push(chunk);
      length += chunk.length;
      if (Math.max(length, this.size ?? 0) > maxBytes)
        throw createError('fileTooLarge', { file: this.name, limit: maxBytes });
    }
    return new Blob(chunks as BlobPart[]).bytes();
  }

  /** Reads the byte range [`start`, `end`). Requires `isSeekable`. */
  async readRange(start: number, end: number): Promise<Uint8Array> {
    return new Uint8Array(await (this.source as Required<StreamSource>).slice(start, end).arrayBuffer());
  }

  private async *readRawChunks(
    isPeek: boolean,
    maxLength: number,
    onProgress?: (fraction: number) => void,
  ): ByteChunks {
    const chunks = this.source ? iterateStream(this.source.stream()) : this.replayStream(isPeek);
    let consumedBytes = 0;
    for await (const chunk of splitChunks(chunks, maxLength)) {
      yield chunk;
      consumedBytes += chunk.length;
      if (this.size) onProgress?.(consumedBytes / this.size);
    }
  }

  private async *replayStream(isPeek: boolean): ByteChunks {
    const { bufferedChunks } = this;
    const oneShotStream = this.oneShotStream as ByteChunks;
    if (!bufferedChunks) throw createError('spentStream', { file: this.name });
    if (!isPeek) {
      this.bufferedChunks = undefined;
      try {
        yield* bufferedChunks;
        yield* oneShotStream;
      } finally {
        await oneShotStream.return();
      }
      return;
    }
    yield* bufferedChunks;
    // `for await` would cancel the stream when the caller stops iterating.
    for (let next = await oneShotStream.next(); !next.done; next = await oneShotStream.next()) {
      bufferedChunks.push(next.value);
      yield next.value;
    }
  }
}

async function* splitChunks(chunks: ByteChunks, maxLength: number): ByteChunks {
  for await (const chunk of chunks)
    for (let offset = 0; offset < chunk.length; offset += maxLength) yield chunk.subarray(offset, offset + maxLength);
}

/** Safari does not implement async iteration of `ReadableStream`. */
async function* iterateStream(stream: ReadableStream<Uint8Array>): ByteChunks {
  const reader = stream.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    await reader.cancel().catch(() => {});
  }
}

function createMemorySource(contents: Uint8Array | ArrayBuffer): StreamSource {
  const bytes = ArrayBuffer.isView(contents)
    ? new Uint8Array(contents.buffer, contents.byteOffset, contents.byteLength)
    : new Uint8Array(contents);
  return {
    size: bytes.length,
    slice: (start, end) => ({ arrayBuffer: async () => bytes.slice(start, end).buffer }),
    stream: () =>
      new ReadableStream({
        start(controller) {
          controller.enqueue(bytes);
          controller.close();
        },
      }),
  };
}
