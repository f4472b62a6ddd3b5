const SUPERSCRIPTS = '⁰¹²³⁴⁵⁶⁷⁸⁹';
const replaceHyphenWithMinus = (text: string): string => text.replace('-', '−');

/** Formats `value` to three significant digits: 0.0123, 328, 80,400, 6.3×10¹¹, 10⁻⁶ or ∞. */
export function formatNumber(value: number): string {
  return formatSignificant(value, 3);
}

/** As `formatNumber`, to at most `digits` significant digits. */
export function formatSignificant(value: number, digits: number): string {
  if (Number.isNaN(value)) return '–';
  if (!Number.isFinite(value)) return value > 0 ? '∞' : '−∞';
  const rounded = Number(value.toPrecision(digits));
  const magnitude = Math.abs(rounded);
  if (magnitude === 0 || (magnitude >= 1e-4 && magnitude < 1e6)) {
    return replaceHyphenWithMinus(String(rounded).replace(/^(-?\d+)(\d{3})\b/, '$1,$2'));
  }
  const [mantissa, exponent] = magnitude.toExponential().split('e');
  const superscript = exponent
    .replace('+', '')
    .replace('-', '⁻')
    .replace(/\d/g, (digit) => SUPERSCRIPTS[Number(digit)]);
  return `${value < 0 ? '−' : ''}${mantissa === '1' ? '' : `${mantissa}×`}10${superscript}`;
}

/** Formats `value` with all its integer digits, and enough precision to distinguish values that differ by `resolution`. */
export function formatAtResolution(value: number, resolution: number): string {
  const getExponent = (magnitude: number): number => Math.floor(Math.log10(Math.abs(magnitude)));
  const integerDigitCount = Math.abs(value) < 1e6 ? getExponent(value) + 1 : 0;
  const requiredDigitCount = value === 0 ? 0 : getExponent(value) - getExponent(resolution) + 2;
  return formatSignificant(value, Math.min(15, Math.max(3, integerDigitCount, requiredDigitCount || 0)));
}

/** Formats `value` with `decimals` decimal places. A value that rounds to zero has no sign. */
export function formatFixed(value: number, decimals: number): string {
  return replaceHyphenWithMinus(value.toFixed(decimals).replace(/^-(?=[0.]+$)/, ''));
}

/** A sum of fractions that differs from 0 or 1 by less than this does so only through rounding error. */
const FRACTION_TOLERANCE = 1e-13;

/** Formats `fraction` as a percentage. Only 0 and 1 give 0% and 100%; values next to them give "<0.1%" and ">99.9%". */
export function formatPercent(fraction: number, decimals = 1): string {
  if (!Number.isFinite(fraction)) return '–';
  const [text, resolution] = [formatFixed(100 * fraction, decimals), 1 / 10 ** decimals];
  if (Number(text) === 0 && fraction > FRACTION_TOLERANCE) return `<${formatFixed(resolution, decimals)}%`;
  if (Number(text) === 100 && fraction < 1 - FRACTION_TOLERANCE) return `>${formatFixed(100 - resolution, decimals)}%`;
  return `${text}%`;
}

/** Returns `a` − `b` after rounding each to `decimals` decimal places, so that the three displayed figures add up. */
export function subtractRounded(a: number, b: number, decimals: number): number {
  return Number(a.toFixed(decimals)) - Number(b.toFixed(decimals));
}

/** As `subtractRounded`, for fractions that `formatPercent` displays. */
export function subtractPercentages(a: number, b: number, decimals = 1): number {
  return subtractRounded(100 * a, 100 * b, decimals) / 100;
}

/** Control and format characters, which can reorder or hide text, except tab, line feed and the two join controls. */
const UNPRINTABLE = /(?![\t\n]|\p{Join_Control})[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

/** Replaces `UNPRINTABLE` characters with JSON escapes, so a file's `text` cannot control a terminal. JSON stays valid. */
export function escapeControlCharacters(text: string): string {
  const escapeCodeUnit = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return text.replace(UNPRINTABLE, (character) => character.split('').map(escapeCodeUnit).join(''));
}

const MAX_QUOTED_LENGTH = 40;

/** Formats a caller's `value` for an error message, in a notation that needs no translation. */
export function formatValue(value: unknown): string {
  if (typeof value === 'string') {
    return JSON.stringify(value.length > MAX_QUOTED_LENGTH ? `${value.slice(0, MAX_QUOTED_LENGTH)}…` : value);
  }
  if (Array.isArray(value)) return `Array(${value.length})`;
  if (typeof value === 'function') return 'Function';
  if (ArrayBuffer.isView(value)) return value.constructor.name;
  if (value instanceof Promise) return 'Promise (missing await)';
  if (typeof value !== 'object' || value === null) return String(value);
  return 'data' in value && ArrayBuffer.isView(value.data) ? `Matrix<${value.data.constructor.name}>` : 'Object';
}
