/** Parsing of locale- and spreadsheet-formatted numbers. */
import { isPlainNumber } from './cells.ts';

export type DecimalSeparator = '.' | ',';

/** The value of a cell under each decimal separator; undefined for a separator under which it is invalid. */
export type ParseCandidates = { [Separator in DecimalSeparator]?: number } & { unit: string };

const MAX_NUMBER_LENGTH = 400;
const INFINITY_PATTERN = /^[-+]?(?:inf|infinity|∞)$/i;
const CURRENCY_PATTERN = '[A-Z]{0,2}\\p{Sc}|CHF|EUR|USD|GBP|CNY|RMB|kr\\.?|Rs\\.?|Rp|zł|Kč|Ft|руб\\.?|[元円]';
/** A single-letter unit requires a preceding space, because "4g" and "3m" are often names. */
const UNIT_PATTERN = '%|°[CF]?|℃|[kcmµ]m|[kmµ]g|m[lLs]|min|lbs?|(?<= )[mgshlL]|[岁分]';
const UNIT_ALIASES: Record<string, string> = { lbs: 'lb', ml: 'mL', l: 'L', '℃': '°C' };
const FORMATTED_NUMBER_PATTERN = new RegExp(
  `^([-+]?)(${CURRENCY_PATTERN})? *([-+]?)([\\d.,][\\d.,' ]*?)(?:[eE]([-+]?\\d+))? ?(${CURRENCY_PATTERN}|${UNIT_PATTERN})?$`,
  'u',
);
/** Zero in an accounting format, such as "$-". */
const ACCOUNTING_ZERO_PATTERN = new RegExp(`^(?:(?:${CURRENCY_PATTERN}) *-|- *(?:${CURRENCY_PATTERN}))$`, 'u');
/** Groups of 3 digits (or 2, in the Indian system) with a consistent group separator. */
const DIGIT_GROUPING_PATTERNS = {
  '.': /^[1-9]\d{0,2}([,' ])(?:\d{2,3}\1)*\d{3}(?:\.\d*)?$/,
  ',': /^[1-9]\d{0,2}([.' ])(?:\d{3}\1)*\d{3}(?:,\d*)?$/,
};

/** Converts full-width characters, typographic spaces and dashes to ASCII, and removes format characters. */
export function toAscii(text: string): string {
  if (!/[^ -~]/.test(text)) return text;
  return text
    .replace(/[！-～]/g, (fullWidthCharacter) => fullWidthCharacter.normalize('NFKC'))
    .replace(/\p{Cf}/gu, '')
    .replace(/\s/g, ' ')
    .replace(/[−–]/g, '-')
    .replaceAll('’', "'");
}

/** Converts the accounting forms "(4.50)" and "4.50-" to "-4.50". "4-" is unchanged, because it is a school grade. */
function normalizeAccountingSign(text: string): string {
  if (text.endsWith(')')) return text.replace(/^([^\d(]*)\((.*)\)$/, '-$1$2');
  if (!text.includes('-')) return text;
  return ACCOUNTING_ZERO_PATTERN.test(text) ? text.replace('-', '0') : text.replace(/^(.*[.,]\d+)-$/, '-$1');
}

/**
 * Parses a number with either decimal separator, digit grouping, a currency or unit, an accounting sign or
 * full-width digits. Returns undefined if `text` is invalid under both separators.
 */
export function parseFormattedNumber(text: string): ParseCandidates | undefined {
  if (text.length > MAX_NUMBER_LENGTH) return undefined;
  const match = FORMATTED_NUMBER_PATTERN.exec(normalizeAccountingSign(toAscii(text)));
  if (!match) return INFINITY_PATTERN.test(text) ? { '.': Infinity, ',': Infinity, unit: '' } : undefined;
  const [, sign, prefix = '', innerSign, digits, exponent, suffix = ''] = match;
  // Adjusting the exponent rounds once; dividing by 100 would round twice.
  const decimalExponent = Number(exponent ?? 0) - (suffix === '%' ? 2 : 0);
  const parseWithSeparator = (decimalSeparator: DecimalSeparator): number | undefined => {
    const groupSeparator = exponent ? undefined : DIGIT_GROUPING_PATTERNS[decimalSeparator].exec(digits)?.[1];
    const ungroupedDigits = groupSeparator ? digits.replaceAll(groupSeparator, '') : digits;
    if (ungroupedDigits.includes(decimalSeparator === ',' ? '.' : ',')) return undefined;
    const value = Number(
      sign +
        innerSign +
        (decimalSeparator === ',' ? ungroupedDigits.replace(',', '.') : ungroupedDigits) +
        (decimalExponent ? `e${decimalExponent}` : ''),
    );
    return Number.isNaN(value) ? undefined : value;
  };
  const candidates = {
    '.': parseWithSeparator('.'),
    ',': parseWithSeparator(','),
    unit: prefix + (UNIT_ALIASES[suffix] ?? suffix),
  };
  return (candidates['.'] ?? candidates[',']) === undefined ? undefined : candidates;
}

export function isNumericText(text: string): boolean {
  return isPlainNumber(text) || parseFormattedNumber(text) !== undefined;
}

/** Returns the decimal separator if exactly one of the `candidates` is valid. */
export function inferSeparator(candidates: ParseCandidates): DecimalSeparator | undefined {
  if (candidates['.'] === undefined) return ',';
  return candidates[','] === undefined ? '.' : undefined;
}

/** Parses `text` with `decimalSeparator`, falling back to the other separator, for heuristics. Returns NaN if invalid. */
export function parseNumberLeniently(text: string, decimalSeparator: DecimalSeparator = '.'): number {
  if (decimalSeparator === '.' && isPlainNumber(text)) return Number(text);
  const candidates = parseFormattedNumber(text);
  return candidates?.[decimalSeparator] ?? candidates?.['.'] ?? candidates?.[','] ?? Number.NaN;
}

/** Returns the unit of a number, such as "kg", or "" for a unitless number or non-numeric `text`. */
export function parseUnit(text: string): string {
  return isPlainNumber(text) ? '' : (parseFormattedNumber(text)?.unit ?? '');
}
