/** The syntax of list flags: items are separated by commas, and `\,` is a literal comma. */

export function splitList(text: string): string[] {
  return text.split(/(?<!\\),/).map((item) => item.replaceAll('\\,', ',').trim());
}

/** Escapes commas, so that `splitList` parses `text` as one item. */
export function escapeListItem(text: string): string {
  return text.replaceAll(',', '\\,');
}
