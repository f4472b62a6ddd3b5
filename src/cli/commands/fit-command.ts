import type { Comparison } from '../../analysis/index.ts';
import type { Table } from '../../io/index.ts';
import { type DataFlags, DIALECT_OPTIONS, pickFlags, SELECTION_OPTIONS } from '../flags.ts';
import { escapeListItem } from '../list-syntax.ts';
import { quoteShellPath, quoteShellWord } from '../shell.ts';

/** Returns the command-line arguments that the flag parsers parse back to `value` for `option`. */
function formatFlagArguments(option: string, value: unknown): string[] {
  const name = option.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
  if (value === undefined) return [];
  if (typeof value === 'boolean') return [value ? `--${name}` : `--no-${name}`];
  if (!Array.isArray(value)) return [`--${name}`, value === '\t' ? 'tab' : String(value)];
  const items = value.map((item) => escapeListItem(String(item)));
  // A trailing backslash would escape the separating comma, so the flag is repeated for each item instead.
  const lists = items.some((item) => item.endsWith('\\')) ? items : [items.join(',')];
  return items.length > 0 ? lists.flatMap((list) => [`--${name}`, list]) : [];
}

/** Returns the `sphering fit` command that reproduces the recommended transform, or undefined if there is none. */
export function formatFitCommand(
  { recipe, recommended }: Comparison,
  table: Table,
  path: string,
  flags: DataFlags,
): string | undefined {
  if (recommended === null) return undefined;
  const { columns, encode, missing, flagMissing } = recipe;
  const numericColumns = new Set(columns).difference(new Set(encode));
  const options = {
    ...pickFlags(flags, [...SELECTION_OPTIONS, ...DIALECT_OPTIONS]),
    label: flags.labels === undefined ? flags.label : undefined,
    ignore: [...(flags.ignore ?? []), ...new Set(table.features).difference(new Set(columns))],
    keep: flags.keep?.filter((name) => numericColumns.has(table.column(name).name)),
    encode,
    method: typeof recommended === 'string' ? recommended : JSON.stringify(recommended),
    missing,
    flagMissing,
  };
  const commandArguments = Object.entries(options).flatMap(([option, value]) => formatFlagArguments(option, value));
  return `sphering fit ${quoteShellPath(path)} ${commandArguments.map(quoteShellWord).join(' ')} -o model.json`;
}
