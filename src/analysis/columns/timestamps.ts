/** Detects times that are stored as numbers, without the labels. */
import type { FrameColumn } from '../../data/frame-columns.ts';
import { countDistinct, dropMissing, hasIdName, MIN_DISTINCT_ID_COUNT, normalizeColumnName } from './id-detection.ts';

const TIME_NAME_PATTERN = /(^| )(time|timestamp|clock|date|datetime)( |$)|时间|日期/;
/** Seconds, milliseconds, microseconds and nanoseconds. */
const UNITS_PER_SECOND = [1, 1e3, 1e6, 1e9];
/** Unix times from 2000 to 2040. Few measurements lie wholly within so narrow a range. */
const RECENT_SECONDS = { min: 946_684_800, max: 2_208_988_800 };
/** Local midnights and whole hours are multiples of this, and rounded amounts are not, because it has the factor 9. */
const QUARTER_HOUR_SECONDS = 900;
/** A series of such multiples may start at any time, if it ends after 1975. */
const MIN_LATEST_GRID_SECONDS = 157_766_400;
const COMPACT_DATE_PATTERN = /^(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])(([01]\d|2[0-3])([0-5]\d){0,2})?$/;
const MIN_COMPACT_DATE = 19_000_101;

export function hasTimeName(name: string): boolean {
  return TIME_NAME_PATTERN.test(normalizeColumnName(name));
}

/**
 * Whether the numeric `column` holds Unix times, or dates written like 20240131. Fractional Unix times also need the
 * name of a time, because a measurement with a large offset looks the same.
 */
export function isNumericTime({ form: { name, kind }, getValue, copyValues }: FrameColumn, rowCount: number): boolean {
  if (kind !== 'number' || hasIdName(name)) return false;
  // This rules out most columns at their first rows, without a copy.
  for (let row = 0; row < rowCount; row++)
    if (Math.abs(getValue(row)) < MIN_COMPACT_DATE && getValue(row) % QUARTER_HOUR_SECONDS !== 0) return false;
  const values = dropMissing(copyValues());
  const latest = values.reduce((max, value) => Math.max(max, value), -Infinity);
  if (latest < MIN_COMPACT_DATE || countDistinct(values) < MIN_DISTINCT_ID_COUNT) return false;
  if (!hasTimeName(name) && !values.every(Number.isInteger)) return false;
  const isUnixTime = (unit: number): boolean =>
    latest <= RECENT_SECONDS.max * unit &&
    latest >= MIN_LATEST_GRID_SECONDS * unit &&
    (values.every((value) => value >= RECENT_SECONDS.min * unit) ||
      values.every((value) => Math.round(value / unit) % QUARTER_HOUR_SECONDS === 0));
  return UNITS_PER_SECOND.some(isUnixTime) || values.every((value) => COMPACT_DATE_PATTERN.test(`${value}`));
}
