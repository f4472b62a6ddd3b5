/** The text form of a list of line numbers, such as "2, 5-7". */

export const MAX_LISTED_LINE_COUNT = 10_000;

/** Returns the sorted, distinct numbers, or undefined if `text` is invalid or lists over `MAX_LISTED_LINE_COUNT`. */
export function parseLineList(text: string): number[] | undefined {
  // NFKC converts the full-width digits and punctuation of a Chinese input method.
  const items = text
    .normalize('NFKC')
    .replace(/\s*[-–—~至到]+\s*/g, '-')
    .split(/[\s,;、]+/)
    .filter(Boolean);
  const lines = new Set<number>();
  for (const item of items) {
    const match = /^(\d{1,15})(?:-(\d{1,15}))?$/.exec(item);
    if (!match) return undefined;
    const [first, last] = [Number(match[1]), Number(match[2] ?? match[1])];
    if (first < 1 || last < first) return undefined;
    for (let line = first; line <= last; line++) if (lines.add(line).size > MAX_LISTED_LINE_COUNT) return undefined;
  }
  return [...lines].sort((a, b) => a - b);
}

/** Returns one item for each run of consecutive `lines`. */
export function formatLineRanges(lines: readonly number[]): string[] {
  const sortedLines = [...new Set(lines)].sort((a, b) => a - b);
  const runs = Map.groupBy(sortedLines, (line, i) => line - i).values();
  return Array.from(runs, (run) => (run.length > 1 ? `${run[0]}-${run.at(-1)}` : String(run[0])));
}
