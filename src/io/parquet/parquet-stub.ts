/** Replaces parquet-source.ts in size-limited bundles, such as the lab. */
import type { FileInput } from '../bytes/file-input.ts';
import { createError } from '../errors.ts';

export function openParquetSource(input: FileInput): never {
  throw createError('parquetLeftOut', { file: input.name });
}
