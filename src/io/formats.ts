/** Detects a file's format from its contents, ignoring its name. */
import { createArrayBatchReader } from './binary/array-batch-reader.ts';
import { IDX_SIGNATURE, readIdxHeader } from './binary/idx.ts';
import { NPY_SIGNATURE, readNpyHeader } from './binary/npy.ts';
import type { FileInput } from './bytes/file-input.ts';
import type { CellSource } from './cell-source.ts';
import { createColumnBatchReader } from './columnar/column-batch-reader.ts';
import type { ColumnSource } from './columnar/column-source.ts';
import { createCellBatchReader } from './csv/cell-batch-reader.ts';
import { openCsvSource } from './csv/csv-source.ts';
import { createError, type UnsupportedFormat } from './errors.ts';
import { openJsonSource } from './json/json-source.ts';
import type { RecordBatchReader } from './record-batch-reader.ts';
import type { TableOptions } from './types.ts';
import type { XlsxSource } from './xlsx/xlsx-source.ts';

const SIGNATURE_BYTES = 256;
const JSON_START_PATTERN =
  /^(?:\xef\xbb\xbf)?(?:(?:```json|\/\/).*)?\s*(?:\{\s*["}]|\[\s*[[{\]]|\[\s*(?:-?[\d.]+(?:e[-+]?\d+)?|null|"[^"]*")\s*,)/i;
/** A byte-order mark, or ASCII characters interleaved with NUL bytes. */
const UTF16_START_PATTERN = /^(?:\xff\xfe|\xfe\xff|(?:[\t-~]\0){3}|(?:\0[\t-~]){3})/;

/** Signatures of common unsupported formats. */
const UNSUPPORTED_SIGNATURES: [UnsupportedFormat, RegExp][] = [
  ['compressed', /^(?:BZh\d1AY|\xfd7zXZ|\(\xb5\/\xfd|7z\xbc\xaf|Rar!)/],
  ['xls', /^\xd0\xcf.\xe0/],
  ['hdf5', /^\x89HDF/],
  ['arrow', /^(?:ARROW1|FEA1|\xff{4})/],
  ['markup', /^\s*<(?:!doctype|html|\?xml)/i],
  // biome-ignore lint/suspicious/noControlCharactersInRegex: control characters near the start identify binary data
  ['other', /^%PDF-|^\x89PNG|^\xff\xd8\xff|^.*[\0-\x06]|(?:[\0-\x06][^\0-\x06]*){3}/],
];

/** Returns a reader for an array format, and a source of cells or columns otherwise. The xlsx and Parquet modules are imported lazily. */
export async function openByFormat(
  input: FileInput,
  options: TableOptions,
): Promise<CellSource | XlsxSource | ColumnSource | RecordBatchReader> {
  const prefix = String.fromCharCode(...(await input.peekBytes(SIGNATURE_BYTES)));
  if (prefix.startsWith('PK\x03\x04')) return (await import('./xlsx/xlsx-source.ts')).openXlsxSource(input, options);
  if (prefix.startsWith('PAR1\x15'))
    return (await import('./parquet/parquet-source.ts')).openParquetSource(input, options);
  if (prefix.startsWith(NPY_SIGNATURE)) return createArrayBatchReader(input, await readNpyHeader(input));
  if (prefix.startsWith(IDX_SIGNATURE)) return createArrayBatchReader(input, await readIdxHeader(input));
  if (JSON_START_PATTERN.test(prefix) && options.delimiter === undefined) return openJsonSource(input, options);
  const isUtf16 = UTF16_START_PATTERN.test(prefix) || /^utf-?16/i.test(options.encoding ?? '');
  // Replace the delimiter first, because it may be a control character, as in Hive.
  const normalizedPrefix = prefix.replaceAll(options.delimiter ?? ',', ',');
  const [format] =
    UNSUPPORTED_SIGNATURES.find(
      ([format, signature]) => !(isUtf16 && format === 'other') && signature.test(normalizedPrefix),
    ) ?? [];
  if (format) throw createError('notATable', { file: input.name, format });
  return openCsvSource(input, options);
}

export async function openBatchReader(input: FileInput, options: TableOptions): Promise<RecordBatchReader> {
  const source = await openByFormat(input, options);
  if ('createBatchReader' in source) return source.createBatchReader();
  if ('readRowGroups' in source) return createColumnBatchReader(input.name, source, options);
  return 'scanRows' in source ? createCellBatchReader(input, source, options) : source;
}
