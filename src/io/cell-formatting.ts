/** Formats typed values as the equivalent CSV cells, for previews, error messages and passthrough columns. */
import { formatCanonical } from './cells.ts';

/** Returns ISO 8601 text without a zero time or fraction. `subMillisecondDigits` extends the fraction. */
export function formatTimestamp(timestamp: number, subMillisecondDigits = ''): string {
  const text = new Date(timestamp).toJSON() ?? '';
  return subMillisecondDigits
    ? text.replace('Z', `${subMillisecondDigits}Z`)
    : text.replace(/T00:00:00.000Z|\.000(?=Z)/, '');
}

export function formatCellValue(value: unknown): string {
  if (typeof value === 'string') return value.trim();
  if (value === null || value === undefined || Number.isNaN(value)) return '';
  if (typeof value === 'number') return formatCanonical(value);
  if (value instanceof Date) return formatTimestamp(value.getTime());
  if (typeof value !== 'object') return String(value);
  return JSON.stringify(value, (_, member) => (typeof member === 'bigint' ? String(member) : member));
}
