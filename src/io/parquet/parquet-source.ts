import { type AsyncBuffer, type ColumnMetaData, type FileMetaData, parquetMetadataAsync } from 'hyparquet';
import { SpheringError } from '../../utils/sphering-error.ts';
import type { FileInput } from '../bytes/file-input.ts';
import {
  type ColumnChunk,
  type ColumnSource,
  getUnflattenedNames,
  type RowGroup,
  type StoredColumn,
} from '../columnar/column-source.ts';
import { createError } from '../errors.ts';
import { MAX_CELL_COUNT, MAX_COLUMN_COUNT, MAX_LOAD_BYTES } from '../limits.ts';
import type { TableOptions } from '../types.ts';
import { loadDecompressors } from './codecs.ts';
import { convertField, flattenSchema, type ParquetField } from './fields.ts';
import { decodeLeaf } from './pages.ts';
import { createRangeChunk, findNamedRange, readPandasIndex } from './pandas-index.ts';

/** Opens a Parquet file as a `ColumnSource` that decodes only the requested columns. */
export async function openParquetSource(input: FileInput, options: TableOptions): Promise<ColumnSource> {
  const fileName = input.name;
  const buffer = await createAsyncBuffer(input);
  const wrapDecodeErrors = <Result>(runDecoder: () => Promise<Result>): Promise<Result> =>
    runDecoder().catch((error) => {
      throw error instanceof SpheringError
        ? error
        : createError('damagedFile', { file: fileName, format: 'Parquet' }, error);
    });
  const { metadata, fields, indexColumns } = await wrapDecodeErrors(async () => {
    const metadata = await parquetMetadataAsync(buffer);
    validateLimits(metadata, fileName);
    const fields = flattenSchema(metadata, getUnflattenedNames(options));
    return { metadata, fields, indexColumns: readPandasIndex(metadata) };
  });
  let rowCount = 0;
  const groups = metadata.row_groups
    .filter(({ num_rows }) => num_rows > 0)
    .map(({ columns, num_rows }) => {
      const location = { fileName, firstRow: rowCount, rowCount: Number(num_rows) };
      rowCount += location.rowCount;
      return { columns, location };
    });
  if (rowCount === 0 || fields.length === 0) throw createError('emptyFile', { file: fileName });
  const decompressors = await loadDecompressors(metadata);

  /** Type inference reads the first row group, and a fit rereads a single-group file in every pass. */
  const firstGroupCache = new Map<ParquetField, ColumnChunk[]>();
  function readField(field: ParquetField, groupIndex: number): Promise<ColumnChunk[]> {
    const { columns, location } = groups[groupIndex];
    return wrapDecodeErrors(async () => {
      const cachedChunks = groupIndex === 0 && firstGroupCache.get(field);
      if (cachedChunks) return cachedChunks;
      const leaves = field.leafPaths.map(async (leafPath, k) => {
        const chunkMetadata = columns[field.firstLeafIndex + k].meta_data as ColumnMetaData;
        const start = Number(chunkMetadata.dictionary_page_offset || chunkMetadata.data_page_offset);
        const bytes = await buffer.slice(start, start + Number(chunkMetadata.total_compressed_size));
        return decodeLeaf(new Uint8Array(bytes), chunkMetadata, leafPath, decompressors, fileName);
      });
      const chunks = convertField(field, await Promise.all(leaves), location);
      if (groupIndex === 0) firstGroupCache.set(field, chunks);
      return chunks;
    });
  }

  const columns: (StoredColumn & { field: ParquetField; position: number })[] = [];
  for (const field of fields) {
    for (let g = 0; field.listLength === 0 && g < groups.length; g++) await readField(field, g);
    const { name, path, leafType, listLength } = field;
    const type = leafType?.storageType ?? 'untyped';
    const depth = path.length - 1;
    const isIndex = depth === 1 && indexColumns.includes(name);
    for (let position = 0; position < (listLength || 1); position++)
      columns.push({ name: listLength ? `${name}[${position}]` : name, type, depth, isIndex, field, position });
    if (columns.length > MAX_COLUMN_COUNT)
      throw createError('tooManyFileColumns', { file: fileName, limit: MAX_COLUMN_COUNT });
  }

  const range = findNamedRange(indexColumns, rowCount);
  const rangeColumns: StoredColumn[] = range ? [{ name: range.name, type: 'number', depth: 1, isIndex: true }] : [];

  async function* readRowGroups(columnIndices: readonly number[]): AsyncGenerator<RowGroup> {
    const indicesByField = [
      ...Map.groupBy(
        columnIndices.filter((j) => j < columns.length),
        (j) => columns[j].field,
      ),
    ];
    for (const [groupIndex, { location }] of groups.entries()) {
      const chunks: ColumnChunk[] = [];
      if (range && columnIndices.includes(columns.length)) chunks[columns.length] = createRangeChunk(range, location);
      // Concurrent reads overlap with decoding.
      await Promise.all(
        indicesByField.map(async ([field, indices]) => {
          const fieldChunks = await readField(field, groupIndex);
          for (const j of indices) chunks[j] = fieldChunks[columns[j].position] ?? {};
        }),
      );
      yield { rowCount: location.rowCount, chunks };
    }
  }
  return { format: 'parquet', storedColumns: [...columns, ...rangeColumns], rowCount, readRowGroups };
}

async function createAsyncBuffer(input: FileInput): Promise<AsyncBuffer> {
  const byteLength = input.size;
  if (!input.isSeekable || byteLength === undefined) return (await input.readAllBytes(MAX_LOAD_BYTES)).buffer;
  const readRange = async (start: number, end = byteLength): Promise<ArrayBuffer> => {
    if (!(start >= 0 && start <= end && end <= byteLength)) throw new RangeError('A byte range exceeds the file size.');
    return (await input.readRange(start, end)).buffer as ArrayBuffer;
  };
  return { byteLength, slice: readRange };
}

function validateLimits({ row_groups }: FileMetaData, fileName: string): void {
  for (const { columns, num_rows } of row_groups) {
    const sumColumnMetadata = (field: 'num_values' | 'total_uncompressed_size'): number =>
      columns.reduce((sum, { meta_data }) => sum + Math.abs(Number(meta_data?.[field] ?? 0)), 0);
    const cellCount = Math.max(sumColumnMetadata('num_values'), Number(num_rows));
    if (cellCount > MAX_CELL_COUNT)
      throw createError('tooManyCells', { file: fileName, cells: cellCount, limit: MAX_CELL_COUNT });
    if (sumColumnMetadata('total_uncompressed_size') > MAX_LOAD_BYTES)
      throw createError('fileTooLarge', { file: fileName, limit: MAX_LOAD_BYTES });
  }
}
