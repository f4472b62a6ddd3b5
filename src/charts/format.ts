import { formatNumber, formatPercent, formatSignificant } from '../i18n/format.ts';

export { formatNumber, formatPercent };

/** Score format: 'percent' for accuracies, 'number' for other metrics such as R². */
export type Unit = 'percent' | 'number';

export function formatScore(value: number, unit: Unit): string {
  return unit === 'percent' ? formatPercent(value) : formatNumber(value);
}

const TICK_DIGITS = 9;

/** Values of up to `TICK_DIGITS` significant digits (1024, 0.9992) are not rounded, so the label matches the tick position. */
export function formatTick(value: number, unit: Unit): string {
  if (unit === 'percent') return `${formatSignificant(100 * value, TICK_DIGITS)}%`;
  return formatSignificant(value, Number(value.toPrecision(TICK_DIGITS)) === value ? TICK_DIGITS : 3);
}
