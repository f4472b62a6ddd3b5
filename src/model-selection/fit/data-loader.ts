/** Provides network input in bounded memory. */
import type { Matrix } from '../../linalg/matrix.ts';

/** Input of up to this many elements is transformed once and cached. Larger input is transformed in each epoch. */
const MAX_CACHED_ELEMENTS = 2 ** 23;
/** The chunk size for input that is not cached. */
const CHUNK_ELEMENT_COUNT = 2 ** 20;

export interface DataChunk {
  x: Matrix;
  y: Matrix;
}

/** Provides the transformed features and the targets of `rowIndices`, one chunk at a time. */
export class DataLoader {
  readonly chunkCount: number;
  readonly rowIndices: Int32Array;
  private readonly loadChunk: (rowIndices: Int32Array) => DataChunk;
  private cache?: { index: number; chunk: DataChunk };

  /** `rowWidth` is the width of the widest array that is allocated for a whole chunk. With 0 there is one chunk. */
  constructor(rowIndices: Int32Array, rowWidth: number, loadChunk: (rowIndices: Int32Array) => DataChunk) {
    const elementCount = rowIndices.length * rowWidth;
    this.chunkCount =
      elementCount <= MAX_CACHED_ELEMENTS
        ? 1
        : Math.min(rowIndices.length, Math.ceil(elementCount / CHUNK_ELEMENT_COUNT));
    this.rowIndices = rowIndices;
    this.loadChunk = loadChunk;
  }

  /** Returns the chunk at `chunkNumber` modulo `chunkCount`. */
  getChunk(chunkNumber = 0): DataChunk {
    const { rowIndices, chunkCount } = this;
    const index = chunkNumber % chunkCount;
    const [start, end] = [index, index + 1].map((boundary) => Math.round((boundary * rowIndices.length) / chunkCount));
    if (this.cache?.index !== index) this.cache = { index, chunk: this.loadChunk(rowIndices.subarray(start, end)) };
    return this.cache.chunk;
  }
}

/** Returns the targets in the form that `Mlp` takes, in which class indices are a flat list. */
export function getTargets({ y }: DataChunk): Matrix | Float64Array {
  return y.cols === 1 ? y.data : y;
}
