/** Classification and normalization of cell text. */

/** Case-sensitive: "Na" (sodium) and "None" are valid categories. */
const MISSING_TEXT_VALUES = new Set(['', 'NA', 'N/A', 'n/a', '#N/A', '<NA>', 'NaN', 'nan', 'NULL', 'null']);
const MISSING_NUMBER_PATTERN = /^(?:|n\.?a\.?|#?n\/a|<na>|[-+]?nan|null|none|\?|\\n)$/i;
const PLAIN_NUMBER_PATTERN = /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?$/i;
const BOOLEAN_PATTERN = /^(?:true|false)$/i;

/** Normalizes `text` to NFC. Skips ASCII text, for which `normalize` is slow and has no effect. */
export function normalizeUnicode(text: string): string {
  return /[^ -~]/.test(text) ? text.normalize() : text;
}

/** Returns the trimmed text of `cell`, or null if it is blank or a missing-value marker such as NA or NaN. */
export function textValue(cell: string): string | null {
  const text = normalizeUnicode(cell.trim());
  // The length check avoids hashing most cells.
  return text.length <= 4 && MISSING_TEXT_VALUES.has(text) ? null : text;
}

/** Whether the trimmed `text` denotes a missing value in a numeric column. */
export function isMissingNumber(text: string): boolean {
  return text.length <= 4 && MISSING_NUMBER_PATTERN.test(text);
}

/** Whether `text` is a decimal floating-point literal. `Number` would also accept "", "0x1F" and "Infinity". */
export function isPlainNumber(text: string): boolean {
  return PLAIN_NUMBER_PATTERN.test(text);
}

export function isBoolean(text: string): boolean {
  return BOOLEAN_PATTERN.test(text);
}

/** Returns the shortest text that round-trips to `value`, preserving the sign of zero. */
export function formatCanonical(value: number): string {
  return Object.is(value, -0) ? '-0' : String(value);
}

/** A column with more distinct numbers than this is treated as continuous rather than categorical. */
export const MAX_NUMERIC_CATEGORY_COUNT = 20;
