export const MAX_COLUMN_COUNT = 1_000_000;
/** In bytes. Prevents an unterminated quote from buffering the whole file. */
export const MAX_ROW_LENGTH = 2 ** 25;
/** Maximum size of the numeric data in memory at one time. */
export const MAX_LOAD_BYTES = 2 ** 31;
/** Maximum size of an uncompressed workbook or a JSON document, each of which must fit in one string. */
export const MAX_DOCUMENT_BYTES = 500_000_000;
/** Maximum number of cells decoded at once: one worksheet, or one Parquet row group. */
export const MAX_CELL_COUNT = 100_000_000;
