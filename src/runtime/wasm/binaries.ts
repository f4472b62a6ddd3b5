/** Decodes the embedded binaries, and patches them for shared memory and 256-bit SIMD. */
import encodedBinaries from '../../generated/binaries.ts';
import { type BuildVariant, decodeBinary } from './binary-text.ts';

/** The bit in a memory's limits that declares it shared. */
const SHARED_FLAG = 2;

const decodedBinaries = new Map<BuildVariant, Uint8Array>();

export function getBinary(variant: BuildVariant, { wide = false, sharedMemory = false } = {}): Uint8Array<ArrayBuffer> {
  const template = decodedBinaries.get(variant) ?? decodeBinary(encodedBinaries, variant);
  decodedBinaries.set(variant, template);
  const bytes = template.slice();
  const { memoryFlags, vectorBits } = encodedBinaries.patchOffsets[variant];
  if (sharedMemory) bytes[memoryFlags] |= SHARED_FLAG;
  // The patched byte also prevents V8 from reusing code that it optimized before its flag was set.
  if (wide) bytes[vectorBits] *= 2;
  return bytes;
}
