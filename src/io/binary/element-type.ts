import { formatCanonical } from '../cells.ts';

/** The binary encoding of one array element. */
export interface ElementType {
  byteSize: number;
  /** Undefined for string types. `bytes` must be aligned to `byteSize` and may be overwritten. */
  decodeNumbers?(bytes: Uint8Array, allocate?: (length: number) => Float64Array): Float64Array;
  /** Whether every element is finite. */
  isInteger?: boolean;
  formatElement(bytes: Uint8Array, values: Float64Array | undefined, index: number): string;
}

type Float64Decoder = (
  buffer: ArrayBufferLike,
  offset: number,
  length: number,
  allocate: (length: number) => Float64Array,
) => Float64Array;

function createTypedArrayDecoder(
  TypedArray: new (buffer: ArrayBuffer, offset: number, length: number) => ArrayLike<number>,
): Float64Decoder {
  return (buffer, offset, length, allocate) => {
    const values = allocate(length);
    values.set(new TypedArray(buffer as ArrayBuffer, offset, length));
    return values;
  };
}

function createInt64Decoder(HighWordArray: Int32ArrayConstructor | Uint32ArrayConstructor): Float64Decoder {
  return (buffer, offset, length) => {
    const lowWords = new Uint32Array(buffer, offset, 2 * length);
    const highWords = new HighWordArray(buffer as ArrayBuffer, offset, 2 * length);
    return new Float64Array(length).map((_, i) => highWords[2 * i + 1] * 2 ** 32 + lowWords[2 * i]);
  };
}

/** Keyed by NumPy type code: the kind letter followed by the size in bytes. */
const FLOAT64_DECODERS: Record<string, Float64Decoder> = {
  b1: createTypedArrayDecoder(Uint8Array),
  u1: createTypedArrayDecoder(Uint8Array),
  i1: createTypedArrayDecoder(Int8Array),
  u2: createTypedArrayDecoder(Uint16Array),
  i2: createTypedArrayDecoder(Int16Array),
  u4: createTypedArrayDecoder(Uint32Array),
  i4: createTypedArrayDecoder(Int32Array),
  u8: createInt64Decoder(Uint32Array),
  i8: createInt64Decoder(Int32Array),
  f2: createTypedArrayDecoder(Float16Array),
  f4: createTypedArrayDecoder(Float32Array),
  f8: (buffer, offset, length) => new Float64Array(buffer, offset, length),
};

function swapBytes(bytes: Uint8Array, byteSize: number): void {
  for (let start = 0; start < bytes.length; start += byteSize) {
    for (let i = start, j = start + byteSize - 1; i < j; i++, j--) {
      const byte = bytes[i];
      bytes[i] = bytes[j];
      bytes[j] = byte;
    }
  }
}

function createNumericElementType(typeCode: string, bigEndian: boolean): ElementType {
  const byteSize = Number(typeCode[1]);
  return {
    byteSize,
    isInteger: typeCode[0] !== 'f',
    decodeNumbers(bytes, allocate = (length) => new Float64Array(length)) {
      if (bigEndian && byteSize > 1) swapBytes(bytes, byteSize);
      return FLOAT64_DECODERS[typeCode](bytes.buffer, bytes.byteOffset, bytes.length / byteSize, allocate);
    },
    formatElement: (_, values, index) => formatCanonical((values as Float64Array)[index]),
  };
}

/** Fixed-width, NUL-padded strings: UTF-8 if `charByteSize` is 1, UTF-32 if it is 4. */
function createStringElementType(length: number, charByteSize: 1 | 4, bigEndian: boolean): ElementType {
  const byteSize = length * charByteSize;
  const utf8Decoder = new TextDecoder();
  const decodeString = (bytes: Uint8Array): string => {
    if (charByteSize === 1) return utf8Decoder.decode(bytes);
    const view = new DataView(bytes.buffer, bytes.byteOffset, byteSize);
    const codePoints = Array.from({ length }, (_, i) => view.getUint32(4 * i, !bigEndian));
    return codePoints.map((codePoint) => String.fromCodePoint(codePoint > 0x10ffff ? 0xfffd : codePoint)).join('');
  };
  return {
    byteSize,
    formatElement: (bytes, _, index) =>
      decodeString(bytes.subarray(index * byteSize, (index + 1) * byteSize))
        .replaceAll('\0', '')
        .trim(),
  };
}

/** Parses a NumPy type code such as "f8" or "U12". Returns undefined for an unsupported type. */
export function parseElementType(typeCode: string, bigEndian: boolean): ElementType | undefined {
  if (Object.hasOwn(FLOAT64_DECODERS, typeCode)) return createNumericElementType(typeCode, bigEndian);
  const [, kind, length] = /^([SU])([1-9]\d{0,4})$/.exec(typeCode) ?? [];
  return kind ? createStringElementType(Number(length), kind === 'U' ? 4 : 1, bigEndian) : undefined;
}
