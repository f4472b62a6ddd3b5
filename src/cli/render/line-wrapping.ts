/** Matches an unbreakable segment: a word, or one Han character with its adjacent punctuation. */
const SEGMENT_PATTERN = /\s*[（“]?(?:\p{sc=Han}|[^\s\p{sc=Han}（“]*)[，。：；、？！）”]*/gu;

/** Returns the width of `text` in terminal columns. CJK characters count as 2. */
export function getDisplayWidth(text: string): number {
  return text.replace(/[\u2e80-\uffef]/g, '  ').length;
}

/** Splits `text` into lines of at most `width` terminal columns. A longer segment gets a line of its own. */
export function wrapLines(text: string, width: number): string[] {
  const lines = [''];
  for (const segment of text.match(SEGMENT_PATTERN) ?? []) {
    const line = lines[lines.length - 1];
    if (line && segment && getDisplayWidth(line + segment) > width) lines.push(segment.trimStart());
    else lines[lines.length - 1] += segment;
  }
  return lines;
}
