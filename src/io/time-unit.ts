import type { ColumnForm } from '../data/typed-rows.ts';

/** The unit of durations, and of times of day that are read as numbers, whatever unit the file stores. */
export const TIME_UNIT = 's';

/**
 * Whether `form` may have been saved by version 0.2.0, which read durations, times and some workbook dates as the
 * unitless numbers that the file stores. Only a form from delimited text has a decimal separator.
 */
export function expectsStoredValues({ kind, unit, decimal, literal }: ColumnForm): boolean {
  return decimal === undefined && (kind === 'number' ? unit === '' : kind === 'text' && !unit && !literal);
}
