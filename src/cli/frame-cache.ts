/** Stores parsed batches in a temporary file, so that a fit with several passes parses its input only once. */
import type { FileHandle } from 'node:fs/promises';
import type { DataFrame } from '../data/data-frame.ts';
import { writeSpoolFile } from './temporary-files.ts';

/** Above this size the cache is discarded, because the temporary directory may be small or held in memory. */
const MAX_CACHE_BYTES = 2 ** 30;

/** The categories that a batch appends to a column's dictionary, or that start a new dictionary. */
interface DictionaryUpdate {
  isNewDictionary: boolean;
  categories: string[];
}

/** A batch is stored as its numbers, then the codes of each categorical column, then a JSON `DictionaryUpdate[]`. */
interface StoredBatch {
  rowCount: number;
  cols: number;
  position: number;
  byteLength: number;
}

export class FrameCache {
  /** Undefined if the cache is discarded or not yet created. */
  private file?: FileHandle;
  private isComplete = false;
  private isDiscarded = false;
  private byteLength = 0;
  private schema: DataFrame['schema'] = [];
  private readonly batches: StoredBatch[] = [];
  /** For each categorical column, its current dictionary and the number of entries that are stored. */
  private readonly dictionaries: { categories: readonly string[]; storedCount: number }[] = [];
  private readonly readSource: () => AsyncIterable<DataFrame>;

  /** `readSource` is called for the first pass, and for later passes only if the cache cannot be written. */
  constructor(readSource: () => AsyncIterable<DataFrame>) {
    this.readSource = readSource;
  }

  /** Runs one pass. The consumer must not modify or retain a batch. */
  async *readFrames(): AsyncGenerator<DataFrame> {
    if (this.isComplete && this.file) return yield* this.replayFrames(this.file);
    let pendingWrite: Promise<void> | undefined;
    for await (const frame of this.readSource()) {
      await pendingWrite;
      if (!this.isDiscarded) pendingWrite = this.storeFrame(frame).catch(() => this.close());
      yield frame;
    }
    await pendingWrite;
    this.isComplete = true;
  }

  /** Discards the cache. Later passes read the source. */
  async close(): Promise<void> {
    const { file } = this;
    this.file = undefined;
    this.isDiscarded = true;
    await file?.close().catch(() => {});
  }

  private async storeFrame({ schema, rowCount, numbers, categoricals }: DataFrame): Promise<void> {
    const updates = categoricals.map(({ categories }, j): DictionaryUpdate => {
      const isNewDictionary = this.dictionaries[j]?.categories !== categories;
      const startIndex = isNewDictionary ? 0 : this.dictionaries[j].storedCount;
      this.dictionaries[j] = { categories, storedCount: categories.length };
      return { isNewDictionary, categories: categories.slice(startIndex) };
    });
    const arrays = [numbers.data, ...categoricals.map(({ codes }) => codes), Buffer.from(JSON.stringify(updates))];
    const parts = arrays.map(({ buffer, byteOffset, byteLength }) => new Uint8Array(buffer, byteOffset, byteLength));
    const byteLength = parts.reduce((total, { length }) => total + length, 0);
    this.batches.push({ rowCount, cols: numbers.cols, position: this.byteLength, byteLength });
    this.schema = schema;
    this.byteLength += byteLength;
    if (this.byteLength > MAX_CACHE_BYTES) return this.close();
    this.file ??= await writeSpoolFile('');
    const { bytesWritten } = await this.file.writev(parts);
    if (bytesWritten < byteLength) await this.close();
  }

  private async *replayFrames(file: FileHandle): AsyncGenerator<DataFrame> {
    const buffer = new ArrayBuffer(
      this.batches.reduce((maxLength, { byteLength }) => Math.max(maxLength, byteLength), 0),
    );
    const dictionaries: string[][] = [];
    for (const { rowCount, cols, position, byteLength } of this.batches) {
      await file.read(new Uint8Array(buffer), 0, byteLength, position);
      const numbers = { rows: rowCount, cols, data: new Float64Array(buffer, 0, rowCount * cols) };
      const getCodesOffset = (j: number): number => numbers.data.byteLength + 4 * rowCount * j;
      const jsonOffset = getCodesOffset(this.dictionaries.length);
      const updates: DictionaryUpdate[] = JSON.parse(Buffer.from(buffer).toString('utf8', jsonOffset, byteLength));
      const categoricals = updates.map(({ isNewDictionary, categories }, j) => {
        if (isNewDictionary) dictionaries[j] = categories;
        else for (const category of categories) dictionaries[j].push(category);
        return { codes: new Int32Array(buffer, getCodesOffset(j), rowCount), categories: dictionaries[j] };
      });
      yield { schema: this.schema, rowCount, numbers, categoricals };
    }
  }
}
