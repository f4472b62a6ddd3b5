export type ByteChunks = AsyncGenerator<Uint8Array, void>;

/** Reads byte ranges of arbitrary length from a stream of chunks. */
export class ByteReader {
  private unreadBytes: Uint8Array = new Uint8Array(0);
  private readonly chunks: ByteChunks;

  constructor(chunks: ByteChunks) {
    this.chunks = chunks;
  }

  /** Returns the next `byteCount` bytes in a new buffer, or fewer at the end of the stream. */
  async readBytes(byteCount: number): Promise<Uint8Array> {
    const bytes = new Uint8Array(byteCount);
    let filledLength = 0;
    while (filledLength < byteCount) {
      if (this.unreadBytes.length === 0) {
        const next = await this.chunks.next();
        if (next.done) break;
        this.unreadBytes = next.value;
      }
      const slice = this.unreadBytes.subarray(0, byteCount - filledLength);
      bytes.set(slice, filledLength);
      filledLength += slice.length;
      this.unreadBytes = this.unreadBytes.subarray(slice.length);
    }
    return bytes.subarray(0, filledLength);
  }

  async *readRemainingChunks(): ByteChunks {
    yield this.unreadBytes;
    yield* this.chunks;
  }

  async close(): Promise<void> {
    await this.chunks.return();
  }
}
