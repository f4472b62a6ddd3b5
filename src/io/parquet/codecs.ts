import type { Compressors, FileMetaData } from 'hyparquet';
import { snappyUncompressor } from 'hysnappy';
import { getNodeModule } from '../../runtime/node.ts';

/** Returns the decompressors that `metadata` requires. Those that Node lacks, or all but Snappy, are imported lazily. */
export async function loadDecompressors({ row_groups }: FileMetaData): Promise<Compressors> {
  const decompressors: Compressors = { SNAPPY: snappyUncompressor() };
  const zlib = getNodeModule('node:zlib');
  const nativeCodecs = { GZIP: zlib?.gunzipSync, ZSTD: zlib?.zstdDecompressSync, BROTLI: zlib?.brotliDecompressSync };
  for (const [codec, decompress] of Object.entries(nativeCodecs)) {
    if (!decompress) continue;
    decompressors[codec as keyof typeof nativeCodecs] = (bytes, outputLength) => {
      // A single chunk avoids a concatenation.
      const output = decompress(bytes, { maxOutputLength: outputLength || 1, chunkSize: outputLength + 64 });
      return new Uint8Array(output.buffer, output.byteOffset, output.length);
    };
  }
  const isComplete = row_groups.every(({ columns }) =>
    columns.every(
      ({ meta_data }) => !meta_data || meta_data.codec === 'UNCOMPRESSED' || meta_data.codec in decompressors,
    ),
  );
  return isComplete ? decompressors : { ...(await import('./portable-codecs.ts')).compressors, ...decompressors };
}
