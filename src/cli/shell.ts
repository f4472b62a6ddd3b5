import { escapeControlCharacters } from '../i18n/format.ts';

/** Quotes `word` as one POSIX shell argument. The result contains no control characters. */
export function quoteShellWord(word: string): string {
  if (/^[\p{L}\p{N}_.,/:@+-]+$/u.test(word)) return word;
  if (escapeControlCharacters(word) === word) return `'${word.replaceAll("'", `'\\''`)}'`;
  const octalEscapes = Array.from(Buffer.from(word), (byte) => `\\${byte.toString(8).padStart(3, '0')}`);
  return `"$(printf '${octalEscapes.join('')}')"`;
}

/** Quotes `path`, prefixing `./` if it would otherwise be parsed as a flag. */
export function quoteShellPath(path: string): string {
  return quoteShellWord(/^-./.test(path) ? `./${path}` : path);
}
