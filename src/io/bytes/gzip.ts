/**
 * A gzip file may have several members (`cat` and bgzip produce such files), but `DecompressionStream` stops after
 * the first. Node therefore uses zlib, and browsers use fflate.
 */
import { Gunzip } from 'fflate';
import { createError } from '../errors.ts';
import type { ByteChunks } from './byte-reader.ts';
import { computeCrc32 } from './crc.ts';

/** Deflate expands data by at most about 1000×, so this input size bounds the output of one step. */
const INPUT_CHUNK_BYTES = 2 ** 14;
/** A member's trailer contains its CRC-32 and uncompressed length. */
const TRAILER_BYTES = 8;

/** In Node, `chunkSize` is the maximum output of one step on zlib's thread, and the read-ahead is twice that. */
export async function* decompressGzip(compressedChunks: ByteChunks, fileName: string, chunkSize: number): ByteChunks {
  let sourceError: unknown;
  async function* captureSourceErrors(): ByteChunks {
    try {
      yield* compressedChunks;
    } catch (error) {
      sourceError = error;
      throw error;
    }
  }
  try {
    yield* typeof globalThis.process?.getBuiltinModule === 'function'
      ? decompressWithZlib(captureSourceErrors(), chunkSize)
      : decompressWithFflate(captureSourceErrors());
  } catch (error) {
    throw sourceError ?? createError('damagedFile', { file: fileName, format: 'gzip' }, error);
  }
}

async function* decompressWithZlib(compressedChunks: ByteChunks, chunkSize: number): ByteChunks {
  const streamOptions = { chunkSize, highWaterMark: 2 * chunkSize };
  const gunzipStream = process.getBuiltinModule('node:zlib').createGunzip(streamOptions);
  const pipelinePromise = process.getBuiltinModule('node:stream/promises').pipeline(compressedChunks, gunzipStream);
  // Errors also propagate through `gunzipStream`. Awaiting the pipeline leaves no pending read on a one-shot stream.
  const pipelineSettled = pipelinePromise.catch(() => {});
  try {
    yield* gunzipStream;
  } finally {
    await pipelineSettled;
  }
}

export async function* decompressWithFflate(compressedChunks: ByteChunks): ByteChunks {
  const outputChunks: Uint8Array[] = [];
  let [crc, outputLength, consumedBytes] = [0, 0, 0];
  /** The most recent input bytes: enough to include the trailer that precedes the current member's header. */
  let recentBytes = new Uint8Array(0);
  const verifyTrailer = (end: number): void => {
    const trailer = new DataView(recentBytes.buffer, recentBytes.length - (consumedBytes - end) - TRAILER_BYTES);
    if (trailer.getUint32(0, true) !== crc || trailer.getUint32(4, true) !== outputLength >>> 0)
      throw new Error('The trailer differs.');
    [crc, outputLength] = [0, 0];
  };
  const stream = new Gunzip((bytes) => {
    crc = computeCrc32(bytes, crc);
    outputLength += bytes.length;
    outputChunks.push(bytes);
  });
  stream.onmember = verifyTrailer;
  for await (const chunk of compressedChunks) {
    for (let offset = 0; offset < chunk.length; offset += INPUT_CHUNK_BYTES) {
      const inputChunk = chunk.subarray(offset, offset + INPUT_CHUNK_BYTES);
      const previousBytes = recentBytes.subarray(-INPUT_CHUNK_BYTES);
      recentBytes = new Uint8Array(previousBytes.length + inputChunk.length);
      recentBytes.set(previousBytes);
      recentBytes.set(inputChunk, previousBytes.length);
      consumedBytes += inputChunk.length;
      stream.push(inputChunk);
      yield* outputChunks.splice(0);
    }
  }
  stream.push(new Uint8Array(0), true);
  verifyTrailer(consumedBytes);
  yield* outputChunks;
}
