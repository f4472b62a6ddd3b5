/** Dates, times of day and durations. A workbook stores each as a serial number of days, and the format gives its type. */
import { formatTimestamp } from '../cell-formatting.ts';
import type { ColumnRequest } from '../record-batch-reader.ts';
import { expectsStoredValues, TIME_UNIT } from '../time-unit.ts';

const MS_PER_DAY = 86_400_000;
/** The date of serial 0, as serials from March 1900 onward and negative serials count. */
const EPOCH_1900 = Date.UTC(1899, 11, 30);
const EPOCH_1904 = Date.UTC(1904, 0, 1);
/** Excel counts a nonexistent 29 February 1900, so positive serials before it are one day later. */
const FICTITIOUS_LEAP_DAY = 60 * MS_PER_DAY;
/** In a column with times of day, serials below this are durations rather than dates in the year of the epoch. */
const MAX_INFERRED_DURATION = 366 * MS_PER_DAY;

export class TemporalCell {
  type: 'timestamp' | 'time' | 'duration';
  /** The serial number, in milliseconds. */
  readonly milliseconds: number;
  readonly timestamp: number;

  private constructor(milliseconds: number, timestamp: number, isDuration: boolean) {
    this.type = isDuration ? 'duration' : milliseconds >= 0 && milliseconds < MS_PER_DAY ? 'time' : 'timestamp';
    this.milliseconds = milliseconds;
    this.timestamp = timestamp;
  }

  static fromSerial(serial: number, is1904: boolean, isDuration = false): TemporalCell {
    const milliseconds = Math.round(serial * MS_PER_DAY);
    const leapDayShift = milliseconds >= 0 && milliseconds < FICTITIOUS_LEAP_DAY ? MS_PER_DAY : 0;
    return new TemporalCell(milliseconds, milliseconds + (is1904 ? EPOCH_1904 : EPOCH_1900 + leapDayShift), isDuration);
  }

  /** Inverts hucre's conversion, in which all serials below 60, even negative ones, are one day later. */
  static fromDate(date: Date, is1904: boolean): TemporalCell {
    const timestamp = date.getTime();
    const offset = timestamp - (is1904 ? EPOCH_1904 : EPOCH_1900);
    const leapDayShift = !is1904 && offset < FICTITIOUS_LEAP_DAY + MS_PER_DAY ? MS_PER_DAY : 0;
    return new TemporalCell(offset - leapDayShift, timestamp, false);
  }

  get serial(): number {
    return this.milliseconds / MS_PER_DAY;
  }

  /** Returns the value in the form that `request` expects, or undefined if the text must be parsed instead. */
  convert({ schema, usesTrainingSchema }: ColumnRequest, isDateColumn: boolean): number | undefined {
    const { type, milliseconds, timestamp } = this;
    if (schema.kind === 'date') {
      if (type !== 'duration') return type === 'time' ? milliseconds : timestamp;
      // Version 0.2.0 read durations as dates, and dropped the date from those under two days.
      return milliseconds >= 0 && milliseconds < 2 * MS_PER_DAY ? milliseconds % MS_PER_DAY : EPOCH_1900 + milliseconds;
    }
    if (type !== 'timestamp' && schema.unit === TIME_UNIT) return milliseconds / 1000;
    const expectsSerial = type !== 'duration' && isDateColumn && usesTrainingSchema && expectsStoredValues(schema);
    return expectsSerial ? this.serial : undefined;
  }

  /** Workbooks have no time zones, so the text has none. */
  toString(): string {
    if (this.type === 'duration') return `${this.milliseconds / 1000} ${TIME_UNIT}`;
    if (this.type === 'timestamp') return formatTimestamp(this.timestamp).replace('Z', '');
    return formatTimestamp(this.milliseconds).slice('1970-01-01T'.length, -1) || '00:00:00';
  }
}

/**
 * Converts the times of day among the `cells` of one column to durations if any cell is a duration or exceeds a day.
 * Excel formats an entry of 2:00 as `h:mm` and one of 26:00 as `[h]:mm:ss`.
 */
export function unifyDurations(cells: readonly TemporalCell[]): void {
  const types = new Set(cells.map(({ type }) => type));
  const isShort = ({ type, milliseconds }: TemporalCell): boolean =>
    type !== 'timestamp' || Math.abs(milliseconds) < MAX_INFERRED_DURATION;
  if (types.size > 1 && cells.every(isShort)) for (const cell of cells) cell.type = 'duration';
}
