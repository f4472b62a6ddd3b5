import { MISSING_CODE } from './data-frame.ts';

/** Returns a key that is equal for strings that differ only in case or character width. */
export function foldCategory(category: string): string {
  // Normalization is slow, and does not change ASCII.
  return (/[^ -~]/.test(category) ? category.normalize('NFKC') : category).toLowerCase();
}

/** Maps dictionary codes to numbers, calling `resolve` once per category that occurs. */
export class CategoryLookup {
  /** For each dictionary, the result of code c at index c − MISSING_CODE, or NaN if it is not resolved yet. */
  private readonly tables = new WeakMap<readonly string[], Float64Array>();
  private readonly resolve: (category: string | null) => number;

  /** `resolve` receives null for a missing value, and must not return NaN. */
  constructor(resolve: (category: string | null) => number) {
    this.resolve = resolve;
  }

  /** Writes the result for each of `codes` to the start of `target`. */
  mapCodes(codes: Int32Array, categories: readonly string[], target: Float64Array): void {
    const table = this.getTable(categories);
    for (let i = 0; i < codes.length; i++) {
      const code = codes[i];
      if (Number.isNaN(table[code - MISSING_CODE]))
        table[code - MISSING_CODE] = this.resolve(code === MISSING_CODE ? null : categories[code]);
      target[i] = table[code - MISSING_CODE];
    }
  }

  private getTable(categories: readonly string[]): Float64Array {
    const cachedTable = this.tables.get(categories);
    if (cachedTable && cachedTable.length > categories.length) return cachedTable;
    const table = new Float64Array(Math.max(categories.length + 1, 2 * (cachedTable?.length ?? 0))).fill(Number.NaN);
    if (cachedTable) table.set(cachedTable);
    this.tables.set(categories, table);
    return table;
  }
}
