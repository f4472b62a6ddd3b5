/** Identifies records (one object per row), and reads and classifies their values. */
import { formatValue } from '../i18n/format.ts';
import { parseDate } from '../utils/dates.ts';
import { createError } from './errors.ts';
import type { ValueKind } from './typed-rows.ts';

/** One object per row and one key per column. Values are numbers, strings, booleans or dates. */
export type Records = readonly object[];

/** Unlike `instanceof`, the type tag also identifies values from another realm. */
function getTypeTag(value: unknown): string {
  return Object.prototype.toString.call(value);
}

/** Excludes arrays, maps and promises. A record may have a `length` key, so an array-like must also have index 0. */
function isRecord(row: unknown): row is Record<string, unknown> {
  return getTypeTag(row) === '[object Object]' && !('length' in (row as object) && 0 in (row as object));
}

export function isRecords(data: unknown): data is Records {
  return Array.isArray(data) && isRecord(data[0]);
}

export function getRecord(records: Records, row: number): Record<string, unknown> {
  const record = records[row];
  if (isRecord(record)) return record;
  throw createError('rowNotRecord', { row, actual: formatValue(record) });
}

/** Accepts class getters, but not properties inherited from `Object.prototype`, such as `constructor`. */
export function hasKey(record: object, name: string): boolean {
  return Object.hasOwn(record, name) || (name in record && !(name in Object.prototype));
}

/** Converts a Temporal date to its ISO string, without the bracketed time zone or calendar. */
export function normalizeValue(value: unknown): unknown {
  const mayBeTemporal = typeof value === 'object' && !(value instanceof Date);
  return mayBeTemporal && TEMPORAL_DATE.test(getTypeTag(value)) ? `${value}`.split('[')[0] : value;
}

export function isMissing(value: unknown): boolean {
  return value === undefined || value === null || value === '' || Number.isNaN(value);
}

const TEMPORAL_DATE = /Temporal\.(Instant|\w+Date)/;
const ISO_DATE = /^\d{4}-\d\d-\d\d/;

/** A string is a date only in ISO 8601 format, where the order of day and month is unambiguous. */
export function inferValueKind(value: unknown, name: string, row: number): ValueKind {
  if (typeof value === 'number' || typeof value === 'bigint') return 'number';
  if (typeof value === 'boolean') return 'boolean';
  if (typeof value === 'string') return ISO_DATE.test(value) && parseDate(value) !== undefined ? 'date' : 'text';
  if (getTypeTag(value) === '[object Date]') return 'date';
  throw createError('unsupportedRecordValue', { column: name, row, actual: formatValue(value) });
}
