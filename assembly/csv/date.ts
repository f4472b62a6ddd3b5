// Parses the all-numeric subset of the date formats of `parseDate` in src/utils/dates.ts, with identical results.

import { COLON, loadByte, MINUS, PLUS, POINT, SLASH, SPACE, UPPER_T, UPPER_Z, ZERO } from './ascii';
import { CellFormat } from './constants';
import { appendDigits, digitsEnd, getPowerOfTen } from './decimal';

/** Exceeds the valid range of every field. */
const INVALID_FIELD: u32 = 10_000;
/** Days from 1 March of the year −400 to 1 January 1970. */
const EPOCH_DAY = 719_468 + 146_097;

function readTwoDigits(position: usize): u32 {
  const tens = loadByte(position) - ZERO;
  const units = loadByte(position + 1) - ZERO;
  return select<u32>(10 * tens + units, INVALID_FIELD, max(tens, units) <= 9);
}

function readYear(position: usize): u32 {
  return 100 * readTwoDigits(position) + readTwoDigits(position + 2);
}

/** Reads one or two digits. The caller derives their count from `getFieldLength`. */
function readField(position: usize): u32 {
  const digit = loadByte(position) - ZERO;
  return getFieldLength(position) === 2 ? readTwoDigits(position) : digit <= 9 ? digit : INVALID_FIELD;
}

function getFieldLength(position: usize): usize {
  return loadByte(position + 1) - ZERO <= 9 ? 2 : 1;
}

/** Returns the days since 1 January 1970, or NaN for an invalid date. */
function countEpochDays(year: u32, month: u32, day: u32): f64 {
  if (year >= INVALID_FIELD || month - 1 > 11 || day === 0) return NaN;
  if (day > 28) {
    const isLeapYear = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
    if (day > (month === 2 ? 28 + <u32>isLeapYear : 30 + ((month + (month >> 3)) & 1))) return NaN;
  }
  // Years that start in March end with the leap day.
  const marchYear = year + 400 - <u32>(month <= 2);
  const dayOfYear = (153 * ((month + 9) % 12) + 2) / 5 + day - 1;
  return <i32>(365 * marchYear + marchYear / 4 - marchYear / 100 + marchYear / 400 + dayOfYear) - EPOCH_DAY;
}

/** Returns the milliseconds since midnight UTC of the time and optional zone in [position, end), or NaN. */
function parseTime(position: usize, end: usize): f64 {
  const hours = readField(position);
  position += getFieldLength(position);
  const minutes = readTwoDigits(position + 1);
  if (loadByte(position) !== COLON || hours > 23 || minutes > 59) return NaN;
  position += 3;
  let milliseconds = <f64>(60_000 * (60 * hours + minutes));
  if (position < end && loadByte(position) === COLON) {
    const seconds = readTwoDigits(position + 1);
    if (seconds > 59) return NaN;
    position += 3;
    if (position < end && loadByte(position) === POINT) {
      const mantissa = appendDigits(seconds, ++position);
      const digitCount = <i32>(digitsEnd - position);
      if (digitCount < 1 || digitCount > 9) return NaN;
      milliseconds += floor(1000 * (<f64>mantissa / getPowerOfTen(digitCount)) + 0.5);
      position = digitsEnd;
    } else milliseconds += 1000 * seconds;
  }
  const sign = loadByte(position);
  if (position === end || (sign === UPPER_Z && position + 1 === end)) return milliseconds;
  if ((sign !== PLUS && sign !== MINUS) || position + 6 !== end || loadByte(position + 3) !== COLON) return NaN;
  const zoneHours = readTwoDigits(position + 1);
  const zoneMinutes = readTwoDigits(position + 4);
  if (zoneHours > 14 || zoneMinutes > 59) return NaN;
  return milliseconds + (sign === MINUS ? 60_000.0 : -60_000.0) * (60 * zoneHours + zoneMinutes);
}

/** Returns the epoch milliseconds of the date in [position, end), or NaN. */
export function parseDate(position: usize, end: usize, format: CellFormat): f64 {
  let year = readYear(position);
  const isYearFirst = year < INVALID_FIELD;
  if (!isYearFirst && format === CellFormat.IsoDate) return NaN;
  const separator = loadByte(position + (isYearFirst ? 4 : getFieldLength(position)));
  if (separator !== MINUS && separator !== SLASH && separator !== POINT) return NaN;
  if (isYearFirst) position += 5;
  const firstField = readField(position);
  position += getFieldLength(position);
  if (loadByte(position++) !== separator) return NaN;
  const secondField = readField(position);
  position += getFieldLength(position);
  if (!isYearFirst) {
    if (loadByte(position) !== separator) return NaN;
    year = readYear(position + 1);
    position += 5;
  }
  const isDayFirst = !isYearFirst && format === CellFormat.DayFirstDate;
  const midnight =
    86_400_000 * countEpochDays(year, isDayFirst ? secondField : firstField, isDayFirst ? firstField : secondField);
  if (position === end) return midnight;
  const hasTime = position < end && (loadByte(position) === UPPER_T || loadByte(position) === SPACE);
  return hasTime ? midnight + parseTime(position + 1, end) : NaN;
}
