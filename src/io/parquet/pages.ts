/** Decodes the pages of one column chunk. Unlike hyparquet's reader, verifies checksums and preserves the dictionary. */
import type { ColumnMetaData, Compressors, DecodedArray, SchemaTree } from 'hyparquet';
import { parquetHeader } from 'hyparquet/src/column.js';
import { DEFAULT_PARSERS } from 'hyparquet/src/convert.js';
import { decompressPage, readDataPage, readDataPageV2 } from 'hyparquet/src/datapage.js';
import { readPlain } from 'hyparquet/src/plain.js';
import { getMaxDefinitionLevel, getMaxRepetitionLevel } from 'hyparquet/src/schema.js';
import { computeCrc32 } from '../bytes/crc.ts';
import { NULL_INDEX } from '../columnar/column-source.ts';
import { createError } from '../errors.ts';

type ColumnDecoder = Parameters<typeof readDataPage>[2];

/** A leaf column of one row group. It has one entry per row or, within a list, per element. */
export interface DecodedLeaf {
  /** The physical values of the dictionary, followed by those of the pages that do not use it. */
  values: DecodedArray;
  /** For each entry, an index into `values`, or `NULL_INDEX`. */
  indices: Int32Array;
  /** Each is empty if its maximum level is 0. */
  definitionLevels: Uint8Array;
  repetitionLevels: Uint8Array;
  decoder: ColumnDecoder;
}

/** `schemaPath` leads from the root to the leaf. Any error but a `SpheringError` indicates corruption. */
export function decodeLeaf(
  bytes: Uint8Array,
  { codec, num_values }: ColumnMetaData,
  schemaPath: SchemaTree[],
  compressors: Compressors,
  fileName: string,
): DecodedLeaf {
  const { element, path: pathInSchema } = schemaPath[schemaPath.length - 1];
  const type = element.type as ColumnDecoder['type'];
  const decoder = { pathInSchema, type, element, schemaPath, codec, compressors, parsers: DEFAULT_PARSERS };
  const entryCount = Number(num_values);
  const maxDefinitionLevel = getMaxDefinitionLevel(schemaPath);
  const indices = new Int32Array(entryCount);
  const definitionLevels = new Uint8Array(maxDefinitionLevel && entryCount);
  const repetitionLevels = new Uint8Array(getMaxRepetitionLevel(schemaPath) && entryCount);
  const valuePages: DecodedArray[] = [];
  let [entryOffset, valueCount, dictionarySize] = [0, 0, 0];

  const reader = createReader(bytes);
  while (entryOffset < entryCount) {
    const header = parquetHeader(reader);
    const pageBytes = bytes.subarray(reader.offset, reader.offset + header.compressed_page_size);
    if (pageBytes.length !== header.compressed_page_size) throw new RangeError('A page exceeds its column chunk.');
    reader.offset += pageBytes.length;
    if (header.crc !== undefined && computeCrc32(pageBytes) !== header.crc >>> 0)
      throw createError('checksumMismatch', { file: fileName, column: pathInSchema.join('.') });
    const decompress = (): Uint8Array => decompressPage(pageBytes, header.uncompressed_page_size, codec, compressors);

    if (header.dictionary_page_header && valueCount === 0) {
      valueCount = dictionarySize = header.dictionary_page_header.num_values;
      if (valueCount > 0) valuePages.push(readPlain(createReader(decompress()), type, valueCount, element.type_length));
      continue;
    }
    const dataHeader = header.data_page_header ?? header.data_page_header_v2;
    if (!dataHeader || !(dataHeader.num_values >= 0 && dataHeader.num_values <= entryCount - entryOffset))
      throw new RangeError('Expected a data page with at most the remaining number of values.');
    const page = header.data_page_header
      ? readDataPage(decompress(), header.data_page_header, decoder)
      : readDataPageV2(pageBytes, header, decoder);
    const pageLevels = page.definitionLevels as Uint8Array;
    const pageIndices = indices.subarray(entryOffset, entryOffset + dataHeader.num_values);
    const { dataPage } = page;
    if (dataHeader.encoding.endsWith('_DICTIONARY')) copyIndices(dataPage as number[], pageIndices, dictionarySize);
    else if (dataPage.length > 0) {
      fillSequence(pageIndices, valueCount);
      valuePages.push(dataPage);
      valueCount += dataPage.length;
    }
    if (dataPage.length !== pageIndices.length)
      insertNulls(pageIndices, dataPage.length, pageLevels, maxDefinitionLevel);
    if (definitionLevels.length > 0) definitionLevels.set(pageLevels, entryOffset);
    if (repetitionLevels.length > 0) repetitionLevels.set(page.repetitionLevels, entryOffset);
    entryOffset += pageIndices.length;
  }
  return { values: concatenatePages(valuePages, valueCount), indices, definitionLevels, repetitionLevels, decoder };
}

function createReader({ buffer, byteOffset, length }: Uint8Array): { view: DataView; offset: number } {
  return { view: new DataView(buffer, byteOffset, length), offset: 0 };
}

function fillSequence(target: Int32Array, firstValue: number): void {
  for (let k = 0; k < target.length; k++) target[k] = firstValue + k;
}

function copyIndices(source: readonly number[], target: Int32Array, dictionarySize: number): void {
  for (let k = 0; k < source.length; k++) {
    if (!(source[k] >= 0 && source[k] < dictionarySize)) throw new RangeError('An index exceeds the dictionary size.');
    target[k] = source[k];
  }
}

/** Moves the first `definedCount` entries of `indices` to the positions whose level is `maxLevel`, in place. */
function insertNulls(indices: Int32Array, definedCount: number, levels: Uint8Array, maxLevel: number): void {
  let remainingCount = definedCount;
  for (let k = indices.length - 1; k >= 0; k--)
    indices[k] = levels[k] === maxLevel ? indices[--remainingCount] : NULL_INDEX;
  if (remainingCount !== 0) throw new RangeError('The definition levels do not match the number of values.');
}

function concatenatePages(pages: DecodedArray[], valueCount: number): DecodedArray {
  if (pages.length < 2) return pages[0] ?? [];
  if (Array.isArray(pages[0])) return pages.flat();
  const values = new (pages[0].constructor as Float64ArrayConstructor)(valueCount);
  let offset = 0;
  for (const page of pages) {
    values.set(page as Float64Array, offset);
    offset += page.length;
  }
  return values;
}
