/**
 * Decodes a text encoding of WebAssembly that gzips to half the size of base64, which misaligns repeated byte
 * sequences.
 * scripts/embed.ts is the encoder.
 *
 * Similar code differs mostly in local variable indices, so those are stored in a separate stream. Every other byte is
 * stored as its index in an alphabet sorted by frequency, so most bytes take one character.
 */

/** The kernels are compiled once without and once with fused multiply-add. */
export type BuildVariant = 'noFma' | 'fma';

/** Both variants, split into interleaved segments. */
export interface EncodedBinaries {
  alphabet: string;
  code: Record<BuildVariant, string>[];
  locals: Record<BuildVariant, string>[];
}

/**
 * A value below RADIX is the character FIRST_CHAR_CODE + value. The next two characters are prefixes that add 1 or 2
 * times RADIX.
 */
export const FIRST_CHAR_CODE = 35;
export const RADIX = 90;

/**
 * Matches `local.get`, `local.set` and `local.tee`. Operand bytes with the same values also match, and still
 * round-trip.
 */
export function hasLocalOperand(byte: number): boolean {
  return byte >= 0x20 && byte <= 0x22;
}

function decodeNumbers(text: string): Uint8Array {
  const numbers = new Uint8Array(text.length);
  let count = 0;
  for (let index = 0; index < text.length; index++) {
    const digit = text.charCodeAt(index) - FIRST_CHAR_CODE;
    if (digit < RADIX) numbers[count++] += digit;
    else numbers[count] = (digit - RADIX + 1) * RADIX;
  }
  return numbers.subarray(0, count);
}

export function decodeBinary(encodedBinaries: EncodedBinaries, variant: BuildVariant): Uint8Array {
  const joinSegments = (segments: Record<BuildVariant, string>[]): string =>
    segments.map((segment) => segment[variant]).join('');
  const [alphabet, code, locals] = [
    encodedBinaries.alphabet,
    joinSegments(encodedBinaries.code),
    joinSegments(encodedBinaries.locals),
  ].map(decodeNumbers);
  const bytes = new Uint8Array(code.length + locals.length);
  for (let index = 0, localIndex = 0; index < code.length; index++) {
    const byte = alphabet[code[index]];
    bytes[index + localIndex] = byte;
    if (hasLocalOperand(byte) && localIndex < locals.length) bytes[index + localIndex + 1] = locals[localIndex++];
  }
  return bytes;
}
