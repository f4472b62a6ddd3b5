/** The translation mechanism: English and Chinese stand side by side, so one branch selects the text of both. */
import { escapeControlCharacters, formatValue } from './format.ts';

export const languages = ['en', 'zh'] as const;
export type Language = (typeof languages)[number];

/** Text that is stored before the language is known. Pass it to `translate` with spread syntax. */
export type LocalizedText = readonly [english: string, chinese: string];

const MAX_LIST_LENGTH = 12;

/** A boundary between Han characters and Latin letters, digits or a flag. Group 1 consumes quoted text, which is skipped. */
const SCRIPT_BOUNDARY = /(“[^”]*”)|(?<=\p{sc=Han})(?=[\wε−±∞]|--|[<>]\d)|(?<=[\wε%∞⁰¹²³⁴-⁹])(?=\p{sc=Han})/gu;

export class Localizer {
  readonly language: Language;

  constructor(language: Language) {
    this.language = language;
  }

  /** Selects the text for `language`. `chinese` gets a space at each script boundary, except inside “quotes”. */
  readonly translate = (english: string, chinese: string): string =>
    this.postprocess(this.language === 'en' ? english : chinese.replace(SCRIPT_BOUNDARY, (_, quoted) => quoted ?? ' '));

  /** Applied to every result of `translate`. Subclasses override it. */
  postprocess(text: string): string {
    return text;
  }

  /** Joins the truthy `sentences` into a paragraph. */
  joinSentences(...sentences: (string | false | null | undefined)[]): string {
    return sentences.filter(Boolean).join(this.translate(' ', ''));
  }

  /** Formats `items` as "a, b and c". */
  formatList(items: readonly (string | number)[]): string {
    return new Intl.ListFormat(this.language === 'en' ? 'en-GB' : 'zh').format(items.map(String));
  }

  /** Lists the first `maxLength` of `items`, and counts the remainder. */
  formatTruncatedList(items: readonly string[], maxLength: number = MAX_LIST_LENGTH): string {
    const list = items.slice(0, maxLength).join(this.translate(', ', '、'));
    if (items.length <= maxLength) return list;
    const [omitted, total] = [items.length - maxLength, items.length].map((count) => count.toLocaleString('en-US'));
    return this.translate(`${list} and ${omitted} more`, `${list}等${total}个`);
  }

  /** Quotes, truncates and escapes a `name` from the user's data. */
  quoteName(name: string): string {
    const quoted = escapeControlCharacters(formatValue(name));
    return this.language === 'en' ? quoted : `“${quoted.slice(1, -1)}”`;
  }

  quoteNames(names: readonly string[], maxLength?: number): string {
    return this.formatTruncatedList(
      names.map((name) => this.quoteName(name)),
      maxLength,
    );
  }

  /** Formats "1,200 rows" or "1,200 行". `noun` is singular, and `chinese` includes the measure word. */
  formatCount(count: number, noun: string, chinese: string): string {
    // The first call of `toLocaleString` loads locale data, which takes a noticeable part of a short command.
    const digits = Number.isSafeInteger(count)
      ? `${count}`.replace(/\B(?=(\d{3})+$)/g, ',')
      : count.toLocaleString('en-US');
    const suffix = count === 1 ? '' : noun.endsWith('s') ? 'es' : 's';
    return this.translate(`${digits} ${noun}${suffix}`, digits + chinese);
  }
}
