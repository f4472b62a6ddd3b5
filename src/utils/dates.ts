/** Parses common date formats independently of the local time zone. `Date.parse` would assume a zone and a field order. */

export const dateOrders = ['ymd', 'dmy', 'mdy'] as const;
export type DateOrder = (typeof dateOrders)[number];

const MONTHS = 'january february march april may june july august september october november december'.split(' ');
const MAX_DATE_LENGTH = 64;
/** No time zone, current or historical, is 16 hours from UTC. */
const MAX_ZONE_HOURS = 15;
const MS_PER_DAY = 86_400_000;
/** Days from 1 March of the year −400 to 1 January 1970. */
const EPOCH_DAY = 719_468 + 146_097;

const WEEKDAY = '(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6},? )?';
const TIME = '(\\d\\d?):(\\d\\d)(?::(\\d\\d(?:[.,]\\d+)?))?(?: ?([ap])\\.?m\\.?)?';
const TIME_ZONE = '(?: ?(?:z|utc|gmt))?(?: ?([-+])(\\d\\d)(?::?(\\d\\d))?)?';
/** The ISO alternative is redundant, and comes first for speed. */
const DATE_TIME = new RegExp(`^${WEEKDAY}(\\d{4}-\\d\\d-\\d\\d|.*?)(?:(?:^|t|,? +)${TIME}${TIME_ZONE})?$`, 'i');

const YEAR_FIRST = /^(\d{4})(?:([-/.])(\d\d?)\2(\d\d?)|[-/](\d\d)|年(\d\d?)月(?:(\d\d?)日)?)$/;
/** With dots and a two-digit year, each field must have two digits, so that the version 1.2.10 does not match. */
const NUMERIC_DATE = /^(?!\d\.\d+\.\d\d$|\d+\.\d\.\d\d$)(\d\d?)([-/.])(\d\d?)\2(\d\d|\d{4})$/;
const DAY_FIRST = /^(?:(\d\d?)(?:st|nd|rd|th|\.)?[- /])?([a-z]{3,9})\.?,?[- /](\d\d|\d{4})$/i;
const MONTH_FIRST = /^([a-z]{3,9})\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{4})$/i;

type CalendarDate = [year: string, month: number, day: number];

function parseMonthName(name: string): number {
  return MONTHS.findIndex((month) => month.startsWith(name.toLowerCase())) + 1;
}

function parseCalendarDate(text: string, order: DateOrder | undefined): CalendarDate | undefined {
  let match = YEAR_FIRST.exec(text);
  if (match) return [match[1], +(match[3] ?? match[5] ?? match[6]), +(match[4] ?? match[7] ?? 1)];
  match = NUMERIC_DATE.exec(text);
  if (match) {
    const [, first, , second, third] = match;
    if (order === 'ymd') return first.length === 2 ? [first, +second, +third] : undefined;
    return order && (order === 'dmy' ? [third, +second, +first] : [third, +first, +second]);
  }
  match = DAY_FIRST.exec(text);
  // "Mar-24" is ambiguous: 24 is a year or a day.
  if (match)
    return match[1] || match[3].length === 4 ? [match[3], parseMonthName(match[2]), +(match[1] ?? 1)] : undefined;
  match = MONTH_FIRST.exec(text);
  return match ? [match[3], parseMonthName(match[1]), +match[2]] : undefined;
}

/** Two-digit years map to 1969–2068, as in POSIX. */
function parseYear(text: string): number {
  return text.length === 4 ? +text : +text + (+text < 69 ? 2000 : 1900);
}

/** Returns midnight UTC, or undefined for an invalid date. Several times faster than `Date.UTC`. */
function toEpochMilliseconds(year: number, month: number, day: number): number | undefined {
  const isLeapYear = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  const monthLength = month === 2 ? 28 + +isLeapYear : 30 + ((month + (month >> 3)) & 1);
  if (!(year >= 0 && month >= 1 && month <= 12 && day >= 1 && day <= monthLength)) return undefined;
  // Years that start in March end with the leap day.
  const marchYear = year + 400 - +(month <= 2);
  const leapDayCount = (marchYear >> 2) - Math.floor(marchYear / 100) + Math.floor(marchYear / 400);
  const dayOfYear = Math.floor((153 * ((month + 9) % 12) + 2) / 5) + day - 1;
  return (365 * marchYear + leapDayCount + dayOfYear - EPOCH_DAY) * MS_PER_DAY;
}

/** Returns the value of the decimal digits in `text[start, end)`, or NaN. */
function readDigits(text: string, start: number, end: number): number {
  let value = 0;
  for (let i = start; i < end; i++) {
    const digit = text.charCodeAt(i) - 48;
    value = digit >= 0 && digit <= 9 ? 10 * value + digit : Number.NaN;
  }
  return value;
}

/** A fast path for YYYY-MM-DD with an optional HH:MM:SS, milliseconds and Z. Returns undefined for any other text. */
function parseIsoTimestamp(text: string): number | undefined {
  if (text.length < 10 || text[4] !== '-' || text[7] !== '-') return undefined;
  const midnight = toEpochMilliseconds(readDigits(text, 0, 4), readDigits(text, 5, 7), readDigits(text, 8, 10));
  if (text.length === 10 || midnight === undefined) return midnight;
  const end = text.length - +(text[text.length - 1] === 'Z');
  if (end !== 19 && !(end === 23 && text[19] === '.')) return undefined;
  if ((text[10] !== 'T' && text[10] !== ' ') || text[13] !== ':' || text[16] !== ':') return undefined;
  const hours = readDigits(text, 11, 13);
  const minutes = readDigits(text, 14, 16);
  const milliseconds = 1000 * readDigits(text, 17, 19) + readDigits(text, 20, end);
  return hours < 24 && minutes < 60 && milliseconds < 60_000
    ? midnight + 60_000 * (60 * hours + minutes) + milliseconds
    : undefined;
}

/**
 * Returns epoch milliseconds. A time without a zone is UTC, and a time without a date is on 1 January 1970.
 * Returns undefined if `text` is not a date, or is ambiguous (01/02/2024) and `order` is absent or does not match.
 */
export function parseDate(text: string, order?: DateOrder): number | undefined {
  const timestamp = parseIsoTimestamp(text);
  if (timestamp !== undefined) return timestamp;
  const match = text.length <= MAX_DATE_LENGTH && DATE_TIME.exec(text);
  if (!match) return undefined;
  const [, day, hours, minutes, seconds = '0', meridiem, sign, zoneHours = 0, zoneMinutes = 0] = match;
  const calendarDate = parseCalendarDate(day, order);
  const midnight =
    day === '' && hours
      ? 0
      : calendarDate && toEpochMilliseconds(parseYear(calendarDate[0]), calendarDate[1], calendarDate[2]);
  if (midnight === undefined || !hours) return midnight;
  const second = +seconds.replace(',', '.');
  // ISO 8601 allows 24:00 for the end of a day, and a leap second at the end of an hour.
  const maxHours = meridiem ? 12 : +minutes + second === 0 ? 24 : 23;
  if (+hours > maxHours || +minutes > 59 || second >= (+minutes === 59 ? 61 : 60)) return undefined;
  if (+zoneHours > MAX_ZONE_HOURS || +zoneMinutes > 59) return undefined;
  const hour = meridiem ? (+hours % 12) + (meridiem.toLowerCase() === 'p' ? 12 : 0) : +hours;
  const offset = (sign === '-' ? -1 : 1) * (60 * +zoneHours + +zoneMinutes);
  return midnight + 60_000 * (60 * hour + +minutes - offset) + Math.round(1000 * second);
}

export function isDateString(text: string): boolean {
  return dateOrders.some((order) => parseDate(text, order) !== undefined);
}

/** Returns the field orders under which all `texts` parse, or "ymd" if none of them is ambiguous. */
export function inferDateOrders(texts: Iterable<string>): DateOrder[] {
  let validOrders: DateOrder[] | undefined;
  for (const text of texts) {
    if (parseDate(text) === undefined)
      validOrders = (validOrders ?? dateOrders).filter((order) => parseDate(text, order) !== undefined);
  }
  return validOrders ?? ['ymd'];
}
