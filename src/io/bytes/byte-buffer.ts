const encoder = /* @__PURE__ */ new TextEncoder();

/** A growable byte array. */
export class ByteBuffer {
  bytes: Uint8Array<ArrayBuffer>;
  length = 0;

  constructor(capacity = 0) {
    this.bytes = new Uint8Array(capacity);
  }

  /** A view of the appended bytes. */
  get contents(): Uint8Array<ArrayBuffer> {
    return this.bytes.subarray(0, this.length);
  }

  appendBytes(source: Uint8Array): void {
    this.reserveBytes(source.length).set(source, this.length);
    this.length += source.length;
  }

  /** Appends `source[start, end)`. For a few bytes, a loop is faster than creating a view. */
  appendRange(source: Uint8Array, start: number, end: number): void {
    const bytes = this.reserveBytes(end - start);
    let { length } = this;
    for (let i = start; i < end; i++) bytes[length++] = source[i];
    this.length = length;
  }

  /** Appends `text` as UTF-8. For short ASCII strings, a loop is faster than a call to `encodeInto`. */
  appendText(text: string): void {
    // A UTF-16 code unit requires at most 3 bytes.
    const bytes = this.reserveBytes(3 * text.length);
    const start = this.length;
    let i = 0;
    for (; i < text.length && text.charCodeAt(i) < 128; i++) bytes[start + i] = text.charCodeAt(i);
    this.length += i === text.length ? i : encoder.encodeInto(text, bytes.subarray(start)).written;
  }

  removePrefix(byteCount: number): void {
    this.bytes.copyWithin(0, byteCount, this.length);
    this.length -= byteCount;
  }

  /** Ensures capacity for `byteCount` more bytes, and returns `bytes`. */
  reserveBytes(byteCount: number): Uint8Array {
    if (this.length + byteCount > this.bytes.length) {
      const { contents } = this;
      this.bytes = new Uint8Array(Math.max(this.length + byteCount, 2 * this.length));
      this.bytes.set(contents);
    }
    return this.bytes;
  }
}
