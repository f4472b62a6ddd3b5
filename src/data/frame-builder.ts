/** Concatenates batches into one `DataFrame`, in memory that workers can share. */
import { createZeroMatrix, type Matrix } from '../linalg/matrix.ts';
import { CategoryLookup } from './category-lookup.ts';
import { type DataFrame, DictionaryBuilder, MISSING_CODE } from './data-frame.ts';
import { type ColumnForm, isCategorical } from './typed-rows.ts';

const SharedBuffer: SharedArrayBufferConstructor | ArrayBufferConstructor = globalThis.SharedArrayBuffer ?? ArrayBuffer;

/** Allocates a zero matrix in a `SharedArrayBuffer`, if available, so that all workers read one copy. */
export function createSharedMatrix(rows: number, cols: number): Matrix {
  // `createZeroMatrix` validates the size. Its pages are never touched.
  return { rows, cols, data: new Float64Array(new SharedBuffer(createZeroMatrix(rows, cols).data.byteLength)) };
}

function moveChunks<Target extends Float64Array | Int32Array>(chunks: ArrayLike<number>[], target: Target): Target {
  let offset = 0;
  for (const chunk of chunks.splice(0)) {
    target.set(chunk, offset);
    offset += chunk.length;
  }
  return target;
}

/** All batches must have the same columns. Each is copied, so the caller may reuse it. */
export class DataFrameBuilder {
  rowCount = 0;
  private schema: readonly ColumnForm[];
  private readonly numberChunks: Float64Array[] = [];
  private readonly categoricals: { categories: string[]; lookup: CategoryLookup; codeChunks: Int32Array[] }[];

  constructor(schema: readonly ColumnForm[]) {
    this.schema = schema;
    this.categoricals = schema.filter(isCategorical).map(() => {
      const dictionary = new DictionaryBuilder();
      const lookup = new CategoryLookup((value) => (value === null ? MISSING_CODE : dictionary.getCode(value)));
      return { categories: dictionary.categories, lookup, codeChunks: [] };
    });
  }

  addBatch({ schema, rowCount, numbers, categoricals }: DataFrame): this {
    // A reader may detect a unit or a decimal separator after the first batch.
    this.schema = schema;
    this.numberChunks.push(numbers.data.slice(0, rowCount * numbers.cols));
    const mappedCodes = new Float64Array(rowCount);
    for (const [j, { codes, categories }] of categoricals.entries()) {
      this.categoricals[j].lookup.mapCodes(codes, categories, mappedCodes);
      this.categoricals[j].codeChunks.push(new Int32Array(mappedCodes));
    }
    this.rowCount += rowCount;
    return this;
  }

  buildFrame(): DataFrame {
    const { rowCount, schema } = this;
    const numbers = createSharedMatrix(rowCount, schema.length - this.categoricals.length);
    moveChunks(this.numberChunks, numbers.data);
    const categoricals = this.categoricals.map(({ categories, codeChunks }) => ({
      codes: moveChunks(codeChunks, new Int32Array(new SharedBuffer(Int32Array.BYTES_PER_ELEMENT * rowCount))),
      categories,
    }));
    return { schema: schema.map((form) => ({ ...form })), rowCount, numbers, categoricals };
  }
}
