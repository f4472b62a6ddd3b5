import type { ColumnForm } from '../data/typed-rows.ts';
import { Localizer } from '../i18n/localizer.ts';
import { createError } from './errors.ts';
import type { Column, ColumnKey, ExclusionReason, LeftOut, Table } from './types.ts';

export function getPositionalName(index: number): string {
  return `column ${index + 1}`;
}

export function isPositionalName(name: string): boolean {
  return /^column \d+$/.test(name);
}

/** Replaces blank names with positional names, and suffixes duplicates: "x", "x (2)", …. */
export function deduplicateNames(names: readonly string[]): string[] {
  const usedNames = new Set(names);
  const occurrenceCounts = new Map<string, number>();
  return names.map((originalName, index) => {
    const name = originalName || getPositionalName(index);
    let occurrence = occurrenceCounts.get(name) ?? (originalName || !usedNames.has(name) ? 0 : 1);
    let uniqueName = name;
    if (occurrence++ > 0) {
      while (usedNames.has(`${name} (${occurrence})`)) occurrence++;
      uniqueName = `${name} (${occurrence})`;
    }
    occurrenceCounts.set(name, occurrence);
    usedNames.add(uniqueName);
    return uniqueName;
  });
}

/** Normalizes case, whitespace, underscores and Unicode forms, and removes a spreadsheet's leading apostrophe. */
function normalizeName(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/^'|[\s_]+/g, ' ')
    .trim();
}

function formatNameList(names: readonly string[]): string {
  return new Localizer('en').quoteNames(names);
}

/** Looks up columns by name. An exact match takes precedence over a normalized match. */
export class ColumnNameIndex {
  /** Built on first use, because it is slow for a million columns. */
  private indexByName?: Map<string, number>;
  private indicesByNormalizedName?: Map<string, number[]>;
  private readonly fileName: string;
  private readonly names: readonly string[];

  constructor(fileName: string, names: readonly string[]) {
    this.fileName = fileName;
    this.names = names;
  }

  findIndex(name: string): number | undefined {
    this.indexByName ??= new Map(this.names.map((columnName, index) => [columnName, index]));
    if (this.indexByName.has(name)) return this.indexByName.get(name);
    const matches = this.findNormalizedMatches(name);
    if (matches.length < 2) return matches[0];
    throw createError('ambiguousColumn', {
      file: this.fileName,
      name,
      names: matches.map((index) => this.names[index]),
    });
  }

  /** Interprets `key` as a name or, if no name matches, as a 1-based position. */
  findKeyIndex(key: ColumnKey): number | undefined {
    const name = String(key);
    const index = (key === name ? this.findIndex(name) : undefined) ?? (/^\d+$/.test(name) ? Number(name) - 1 : -1);
    return index >= 0 && index < this.names.length ? index : undefined;
  }

  /** Like `findKeyIndex`, but throws if there is no such column. */
  resolveIndex(key: ColumnKey): number {
    const index = this.findKeyIndex(key);
    if (index !== undefined) return index;
    const name = String(key);
    const names = this.names.every(isPositionalName) ? [] : [...this.names];
    throw createError('noSuchFileColumn', { file: this.fileName, name, width: this.names.length, names });
  }

  private findNormalizedMatches(name: string): number[] {
    if (!this.indicesByNormalizedName) {
      this.indicesByNormalizedName = new Map();
      for (const [index, key] of this.names.map(normalizeName).entries()) {
        if (!this.indicesByNormalizedName.get(key)?.push(index)) this.indicesByNormalizedName.set(key, [index]);
      }
    }
    return this.indicesByNormalizedName.get(normalizeName(name)) ?? [];
  }
}

/**
 * Returns the columns of `table` that correspond to `requested`: another file's names or forms, or a column count.
 * Matches by name if both sides have names, and by order otherwise.
 */
export function matchColumns(
  table: Table,
  requestedColumnsOrCount: readonly (string | ColumnForm)[] | number,
): Column[] {
  const { columns, name: fileName } = table;
  const requestedColumns = typeof requestedColumnsOrCount === 'number' ? [] : requestedColumnsOrCount;
  const names = requestedColumns.map((item) => (typeof item === 'string' ? item : item.name));
  const expectedCount =
    typeof requestedColumnsOrCount === 'number' ? requestedColumnsOrCount : requestedColumnsOrCount.length;
  const nameIndex = new ColumnNameIndex(
    fileName,
    columns.map(({ name }) => name),
  );
  const matchedIndices = names.map((name) => nameIndex.findIndex(name));

  const isNumericOnly = requestedColumns.every((item) => typeof item === 'string' || item.kind === 'number');
  const isUsable = ({ role }: Column): boolean =>
    role === 'feature' || (!isNumericOnly && (role === 'text' || role === 'date'));
  const lacksNames = names.every(isPositionalName) || columns.every(({ named }) => !named);
  // Match a headerless text file by position, so that a label column excluded in training need not be specified again.
  const isUsableIndex = (columnIndex: number | undefined): boolean =>
    columnIndex !== undefined && (isUsable(columns[columnIndex]) || columns[columnIndex].role === 'empty');
  const isArray = table.format === 'npy' || table.format === 'idx';
  if (lacksNames && (isArray || names.length === 0 || !matchedIndices.every(isUsableIndex))) {
    const usableColumns = columns.filter(isUsable);
    if (usableColumns.length === expectedCount) return usableColumns;
    throw createError('unmatchedWidth', {
      file: fileName,
      found: usableColumns.length,
      needed: expectedCount,
      numeric: isNumericOnly,
    });
  }
  const usedIndices = new Set<number | undefined>([undefined]);
  const missingNames = names.filter(
    (_, j) => usedIndices.has(matchedIndices[j]) || !usedIndices.add(matchedIndices[j]),
  );
  if (missingNames.length === 0) return matchedIndices.map((columnIndex) => columns[columnIndex as number]);
  const unmatchedNames = columns.filter((_, columnIndex) => !usedIndices.has(columnIndex)).map(({ name }) => name);
  throw createError('unmatchedColumns', { file: fileName, missing: missingNames, spare: unmatchedNames });
}

const REASON_LABELS: Record<ExclusionReason, string> = {
  label: 'label',
  ignored: 'ignored',
  'row-counter': 'row index',
  text: 'text',
  date: 'dates',
  empty: 'empty',
};

/** Formats excluded columns grouped by reason, for example `"name", "city" (text); "born" (dates)`. */
export function describeLeftOut(leftOut: readonly LeftOut[]): string {
  return Object.entries(REASON_LABELS)
    .map(([reason, reasonLabel]) => ({
      reasonLabel,
      names: leftOut.filter((item) => item.reason === reason).map(({ name }) => name),
    }))
    .filter(({ names }) => names.length > 0)
    .map(({ reasonLabel, names }) => `${formatNameList(names)} (${reasonLabel})`)
    .join('; ');
}
