import Table from 'cli-table3';
import { escapeControlCharacters } from '../../i18n/format.ts';
import type { Alignment } from '../../report/index.ts';

const BORDER_PARTS =
  'top top-mid top-left top-right bottom bottom-mid bottom-left bottom-right left left-mid mid mid-mid right right-mid';

/**
 * Formats a borderless table. CJK characters count as two terminal columns.
 * `align` defaults to left for the first column and right for the others.
 */
export function formatTable(
  head: readonly string[],
  rows: readonly (readonly (string | number)[])[],
  align: readonly Alignment[] = [],
): string {
  const table = new Table({
    chars: { ...Object.fromEntries(BORDER_PARTS.split(' ').map((part) => [part, ''])), middle: '  ' },
    style: { head: [], border: [], 'padding-left': 0, 'padding-right': 0 },
    colAligns: (rows[0] ?? head).map((_, j) => align[j] ?? (j === 0 ? 'left' : 'right')),
  });
  for (const row of head.length > 0 ? [head, ...rows] : rows)
    table.push(row.map((cell) => escapeControlCharacters(String(cell)).replace(/[\t\n]/g, ' ')));
  return table.toString().replace(/ +$/gm, '');
}
