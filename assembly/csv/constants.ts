/** How `scanRows` converts the cells of a column. A cell that it cannot convert is treated as `Text`. */
export enum CellFormat {
  /** Only the bounds of the cell are recorded. */
  Skip,
  /** Equal cells get the same dictionary id. */
  Text,
  /** Year-first dates, which the next two formats also accept. */
  IsoDate,
  DayFirstDate,
  MonthFirstDate,
  /** A number format is the code of its decimal separator. UTF-8 has no byte 255. */
  DecimalComma = 44,
  DecimalPoint = 46,
  Integer = 255,
}

/** The number of dictionary ids per call of `scanRows`. Further distinct cells get the id −1. */
export const MAX_CELL_ID_COUNT = 4096;
/** The size of the hash table and the keys of that dictionary. */
export const DICTIONARY_BYTES = 24 * MAX_CELL_ID_COUNT;

/** The table of powers of ten covers the exponents from −MAX_DECIMAL_EXPONENT to MAX_DECIMAL_EXPONENT. */
export const MAX_DECIMAL_EXPONENT = 64;
/** The maximum length of `String(value)` for a double. */
export const MAX_NUMBER_BYTES = 25;
/** Kernels may read or overwrite this many bytes past the end of a text. */
export const TEXT_PADDING_BYTES = 32;
