/** Encodes the binaries as the text that src/runtime/wasm/binary-text.ts decodes. */
import {
  type BuildVariant,
  type EncodedBinaries,
  FIRST_CHAR_CODE,
  hasLocalOperand,
  RADIX,
} from '../src/runtime/wasm/binary-text.ts';

/** The two binaries are nearly identical, so interleaving chunks within gzip's 32 kB window makes the second almost free. */
const CHUNK_LENGTH = 14_000;

function encodeNumbers(numbers: number[]): string {
  const toDigits = (n: number): number[] => (n < RADIX ? [n] : [RADIX - 1 + Math.floor(n / RADIX), n % RADIX]);
  return Buffer.from(numbers.flatMap(toDigits).map((digit) => FIRST_CHAR_CODE + digit)).toString();
}

function splitStreams(binary: Uint8Array): { code: number[]; locals: number[] } {
  const [code, locals]: number[][] = [[], []];
  for (let offset = 0; offset < binary.length; offset++) {
    code.push(binary[offset]);
    if (hasLocalOperand(binary[offset]) && offset + 1 < binary.length) locals.push(binary[++offset]);
  }
  return { code, locals };
}

function interleaveChunks(noFma: string, fma: string): Record<BuildVariant, string>[] {
  const chunkCount = Math.floor(fma.length / CHUNK_LENGTH) + 1;
  const getChunk = (text: string, i: number): string =>
    text.slice((i * text.length) / chunkCount, ((i + 1) * text.length) / chunkCount);
  return Array.from({ length: chunkCount }, (_, i) => ({ noFma: getChunk(noFma, i), fma: getChunk(fma, i) }));
}

export function encodeBinaries(binaries: Record<BuildVariant, Uint8Array>): EncodedBinaries {
  const [noFma, fma] = [binaries.noFma, binaries.fma].map(splitStreams);
  const alphabet = [...Map.groupBy([...noFma.code, ...fma.code], (byte) => byte)]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([byte]) => byte);
  const encodeCode = (code: number[]): string => encodeNumbers(code.map((byte) => alphabet.indexOf(byte)));
  return {
    alphabet: encodeNumbers(alphabet),
    code: interleaveChunks(encodeCode(noFma.code), encodeCode(fma.code)),
    locals: interleaveChunks(encodeNumbers(noFma.locals), encodeNumbers(fma.locals)),
  };
}
