import { markdownTable } from 'markdown-table';

export const NOT_RUN = '–';

const threeDigitFormat = new Intl.NumberFormat('en-US', { minimumSignificantDigits: 3, maximumSignificantDigits: 3 });

export function formatDuration(ms: number | undefined): string {
  if (ms === undefined) return NOT_RUN;
  const [scale, unit] = ms >= 999.5 ? [1e-3, 's'] : ms >= 0.9995 ? [1, 'ms'] : [1e3, 'µs'];
  return `${threeDigitFormat.format(ms * scale)} ${unit}`;
}

export function formatRatio(value: number): string {
  return Number.isFinite(value) ? `${value.toFixed(2)}×` : NOT_RUN;
}

/** Prints a Markdown table to stdout, unless `rows` is empty. */
export function printTable(heading: string, header: string[], rows: string[][]): void {
  if (rows.length > 0) console.log(`### ${heading}\n\n${markdownTable([header, ...rows])}\n`);
}

export function logProgress(message: string): void {
  console.error(message);
}
