import { getAddress } from '../math/simd';

/** The number of rows or columns copied per inner loop. */
const VECTORS_PER_GROUP = 4;
/**
 * Panels are a power of two apart and map to the same cache sets. Writing this many entries at a time limits conflict
 * misses.
 */
const K_CHUNK_SIZE = 8;

/**
 * Copies `vectorCount` vectors (rows of A or columns of B) of `kc` entries into panels of `panelWidth` interleaved
 * vectors, so that the micro-kernel reads sequentially. `panelWidth` must be a multiple of 4, and either `vectorStride`
 * or `entryStride` must be 1. The padding of the last panel is unspecified.
 */
export function packPanels(
  target: usize,
  panelWidth: i32,
  source: usize,
  vectorCount: i32,
  kc: i32,
  vectorStride: i32,
  entryStride: i32,
): void {
  const chunkSize = vectorStride === 1 ? K_CHUNK_SIZE : kc;
  for (let p = 0; p < kc; p += chunkSize) {
    const chunkBytes = getAddress(0, panelWidth * min(chunkSize, kc - p));
    for (let vectorIndex = 0, panelStart = 0; vectorIndex < vectorCount; vectorIndex += VECTORS_PER_GROUP) {
      if (vectorIndex === panelStart + panelWidth) panelStart = vectorIndex;
      let sourceAddress = getAddress(source, p * entryStride + vectorIndex * vectorStride);
      let targetAddress = getAddress(target, panelStart * kc + p * panelWidth + vectorIndex - panelStart);
      const end = targetAddress + chunkBytes;
      if (vectorStride === 1) {
        for (
          ;
          targetAddress < end;
          sourceAddress = getAddress(sourceAddress, entryStride), targetAddress = getAddress(targetAddress, panelWidth)
        ) {
          const low = v128.load(sourceAddress);
          v128.store(targetAddress, v128.load(sourceAddress, 16), 16);
          v128.store(targetAddress, low);
        }
      } else {
        const maxVectorOffset = vectorCount - 1 - vectorIndex;
        const offset1 = getAddress(0, min(1, maxVectorOffset) * vectorStride);
        const offset2 = getAddress(0, min(2, maxVectorOffset) * vectorStride);
        const offset3 = getAddress(0, min(3, maxVectorOffset) * vectorStride);
        for (; targetAddress < end; sourceAddress += 8, targetAddress = getAddress(targetAddress, panelWidth)) {
          v128.store(targetAddress, v128.load64_lane(sourceAddress + offset1, v128.load64_zero(sourceAddress), 1));
          v128.store(
            targetAddress,
            v128.load64_lane(sourceAddress + offset3, v128.load64_zero(sourceAddress + offset2), 1),
            16,
          );
        }
      }
    }
  }
}
