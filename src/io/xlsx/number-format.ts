/** Classifies number format codes (ECMA-376, part 1, section 18.8.31). */

export type FormatType = 'number' | 'timestamp' | 'time' | 'duration';

/** Quoted text, an escaped character, padding, a fill character, a color and the word General. */
const LITERAL_PATTERN = /"[^"]*"|[\\_*].|\[(?![hms]+\])\w*\]|general/gi;
/** The built-in format `[h]:mm:ss`. */
const ELAPSED_FORMAT_ID_PATTERN = /numFmtId=["']46["']/;
/** Excel's limit. It also bounds the time that the patterns take. */
const MAX_FORMAT_LENGTH = 255;

function removeLiterals(formatCode: string): string {
  return formatCode.slice(0, MAX_FORMAT_LENGTH).replace(LITERAL_PATTERN, '').toLowerCase();
}

export function classifyFormat(formatCode: string): FormatType {
  const code = removeLiterals(formatCode);
  if (/\[(?:h+|m+|s+)\]/.test(code)) return 'duration';
  // The remaining brackets are locales, currencies and conditions. Zeros after seconds are not digit placeholders.
  const tokens = code.replace(/\[[^\]]*\]|(?<=s)[.,]0+/g, '');
  if (/[0#?]/.test(tokens)) return 'number';
  if (/[yd]|mmm/.test(tokens)) return 'timestamp';
  return /[hs]/.test(tokens) ? 'time' : 'number';
}

/**
 * Whether `stylesXml` has a format that hucre may convert wrongly: it returns durations as dates, takes some currencies,
 * such as `[$€-de-DE]`, for dates, and takes some times, such as `hhmm`, for numbers.
 */
export function hasAmbiguousFormats(stylesXml: string): boolean {
  const isAmbiguous = (code: string): boolean =>
    classifyFormat(code) !== 'timestamp' && /[dhsy]|mmm|\[m/.test(removeLiterals(code));
  return (
    ELAPSED_FORMAT_ID_PATTERN.test(stylesXml) ||
    stylesXml
      .matchAll(/formatCode=(?:"([^"]*)"|'([^']*)')/g)
      .some(([, a, b]) => isAmbiguous((a ?? b).replaceAll('&quot;', '"')))
  );
}
