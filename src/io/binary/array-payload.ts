import { ByteReader } from '../bytes/byte-reader.ts';
import type { FileInput } from '../bytes/file-input.ts';
import { createError } from '../errors.ts';
import { MAX_COLUMN_COUNT, MAX_LOAD_BYTES, MAX_ROW_LENGTH } from '../limits.ts';
import type { ColumnSelection } from '../record-batch-reader.ts';
import type { ElementType } from './element-type.ts';

/** A parsed NPY or IDX header. The first axis indexes the rows; the remaining axes are flattened into columns. */
export interface ArrayHeader {
  format: 'npy' | 'idx';
  /** Byte offset of the first element. */
  dataOffset: number;
  shape: number[];
  elementType: ElementType;
  fortranOrder: boolean;
}

/** Upper bound on the compression ratio of a deflate stream. */
const MAX_DEFLATE_RATIO = 1032;
const BLOCK_BYTES = 2 ** 25;
const MIN_BLOCK_ROW_COUNT = 1024;

/** Validates the elements of an array file against its header and reads them in row-major order, for either storage order. */
export class ArrayPayload {
  readonly rowCount: number;
  readonly columnCount: number;
  private readonly rowBytes: number;
  private readonly input: FileInput;
  private readonly header: ArrayHeader;

  constructor(input: FileInput, header: ArrayHeader) {
    this.input = input;
    this.header = header;
    const [rowCount, ...trailingAxes] = header.shape;
    this.rowCount = rowCount;
    this.columnCount = trailingAxes.reduce((product, length) => product * length, 1);
    this.rowBytes = this.columnCount * header.elementType.byteSize;
    if (header.shape.length === 0 || header.shape.includes(0)) {
      throw createError('arrayWithoutRows', { file: input.name, shape: header.shape });
    }
    const storedBytes = input.size ?? Number.MAX_SAFE_INTEGER;
    const declaredBytes = header.dataOffset + rowCount * this.rowBytes;
    if (declaredBytes > storedBytes * (input.isGzipped ? MAX_DEFLATE_RATIO : 1)) throw this.createLengthError(false);
    if (declaredBytes < (input.size ?? 0) && !input.isGzipped) throw this.createLengthError(true);
    if (this.columnCount > MAX_COLUMN_COUNT)
      throw createError('tooManyFileColumns', { file: input.name, limit: MAX_COLUMN_COUNT });
    if (this.rowBytes > MAX_ROW_LENGTH) throw createError('fileTooLarge', { file: input.name, limit: MAX_ROW_LENGTH });
  }

  /** Yields row-major chunks of `chunkRowCount` rows (the last may be shorter), each in a new buffer. */
  readRowChunks(chunkRowCount: number, onProgress: ColumnSelection['onProgress']): AsyncGenerator<Uint8Array> {
    const isColumnMajor = this.header.fortranOrder && this.columnCount > 1;
    return isColumnMajor
      ? this.readColumnMajorChunks(chunkRowCount, onProgress)
      : this.readRowMajorChunks(chunkRowCount, onProgress);
  }

  private async *readRowMajorChunks(
    chunkRowCount: number,
    onProgress: ColumnSelection['onProgress'],
  ): AsyncGenerator<Uint8Array> {
    const reader = new ByteReader(this.input.readChunks(onProgress));
    try {
      await reader.readBytes(this.header.dataOffset);
      for (let row = 0; row < this.rowCount; row += chunkRowCount) {
        const length = Math.min(chunkRowCount, this.rowCount - row) * this.rowBytes;
        const chunk = await reader.readBytes(length);
        if (chunk.length < length) throw this.createLengthError(false);
        // Reading to the end of the file also verifies the gzip checksum.
        if (row + chunkRowCount >= this.rowCount && (await reader.readBytes(1)).length > 0)
          throw this.createLengthError(true);
        yield chunk;
      }
    } finally {
      await reader.close();
    }
  }

  private async *readColumnMajorChunks(
    chunkRowCount: number,
    onProgress: ColumnSelection['onProgress'],
  ): AsyncGenerator<Uint8Array> {
    const { rowCount, rowBytes } = this;
    const preferredRowCount =
      Math.ceil(Math.max(MIN_BLOCK_ROW_COUNT, BLOCK_BYTES / rowBytes) / chunkRowCount) * chunkRowCount;
    const blockRowCount = this.input.isSeekable ? Math.min(rowCount, preferredRowCount) : rowCount;
    if (blockRowCount * rowBytes > MAX_LOAD_BYTES)
      throw createError('fileTooLarge', { file: this.input.name, limit: MAX_LOAD_BYTES });
    const columnOrder = computeFortranColumnOrder(this.header.shape.slice(1));
    for (let firstRow = 0; firstRow < rowCount; firstRow += blockRowCount) {
      const blockHeight = Math.min(blockRowCount, rowCount - firstRow);
      const block = await this.readBlock(firstRow, blockHeight);
      for (let row = 0; row < blockHeight; row += chunkRowCount) {
        const outputRowCount = Math.min(chunkRowCount, blockHeight - row);
        yield gatherRows(
          block,
          { blockHeight, columnOrder, elementBytes: this.header.elementType.byteSize },
          row,
          outputRowCount,
        );
        onProgress?.((firstRow + row + outputRowCount) / rowCount);
      }
    }
  }

  /** Reads `blockHeight` rows starting at `firstRow`, in column-major order. */
  private async readBlock(firstRow: number, blockHeight: number): Promise<Uint8Array> {
    const { dataOffset, elementType } = this.header;
    if (blockHeight === this.rowCount)
      for await (const allBytes of this.readRowMajorChunks(blockHeight, undefined)) return allBytes;
    const block = new Uint8Array(blockHeight * this.rowBytes);
    for (let j = 0; j < this.columnCount; j++) {
      const start = dataOffset + (j * this.rowCount + firstRow) * elementType.byteSize;
      const column = await this.input.readRange(start, start + blockHeight * elementType.byteSize);
      if (column.length < blockHeight * elementType.byteSize) throw this.createLengthError(false);
      block.set(column, j * column.length);
    }
    return block;
  }

  private createLengthError(isTooLong: boolean): Error {
    return createError('arrayLength', { file: this.input.name, shape: this.header.shape, longer: isTooLong });
  }
}

/** Maps each flattened column index to its index in Fortran order, in which the first axis varies fastest. */
function computeFortranColumnOrder(axes: readonly number[]): number[] {
  let columnOrder = [0];
  for (const length of axes.filter((length) => length > 1)) {
    const stride = columnOrder.length;
    columnOrder = columnOrder.flatMap((start) => Array.from({ length }, (_, i) => start + i * stride));
  }
  return columnOrder;
}

function gatherRows(
  block: Uint8Array,
  {
    blockHeight,
    columnOrder,
    elementBytes,
  }: { blockHeight: number; columnOrder: readonly number[]; elementBytes: number },
  firstRow: number,
  rowCount: number,
): Uint8Array {
  const chunk = new Uint8Array(rowCount * columnOrder.length * elementBytes);
  const WordArray = elementBytes % 4 === 0 ? Uint32Array : Uint8Array;
  const source = new WordArray(block.buffer as ArrayBuffer);
  const target = new WordArray(chunk.buffer);
  const wordsPerElement = elementBytes / WordArray.BYTES_PER_ELEMENT;
  for (let j = 0; j < columnOrder.length; j++) {
    let sourceOffset = (columnOrder[j] * blockHeight + firstRow) * wordsPerElement;
    for (let i = 0; i < rowCount; i++) {
      const targetOffset = (i * columnOrder.length + j) * wordsPerElement;
      for (let w = 0; w < wordsPerElement; w++) target[targetOffset + w] = source[sourceOffset++];
    }
  }
  return chunk;
}
