/** Counts the categories of a column in bounded memory, and selects those to one-hot encode. */
import { type CategoricalColumn, MISSING_CODE } from '../../data/data-frame.ts';
import { computeHash } from '../../utils/serialization.ts';
import type { OneHotEncoder } from '../pipeline/stages/encoding.ts';

/** Above this many distinct values, counts are approximate; every value of frequency > 1/MAX_COUNTERS is retained. */
const MAX_COUNTERS = 2 ** 15;
/** A value below this relative frequency is rare, regardless of its count. Must exceed 1/MAX_COUNTERS. */
const MIN_FREQUENCY = 1e-4;
/** A value is also rare if it is below both `count` and `frequency`. */
const RARE_THRESHOLD = { count: 5, frequency: 0.005 };
/** The maximum number of rare-value hashes that a fit stores. Must be less than MAX_COUNTERS. */
const MAX_RARE_HASHES = 10_000;

export class CategoryCounter {
  private readonly counts = new Map<string, number>();
  /** The count of each dictionary code in the current batch. All zero between batches. */
  private codeCounts = new Int32Array(0);
  private nonMissingCount = 0;
  private missingCount = 0;
  /** The number of times that every count was decremented, which bounds the error of a count. */
  private decrementCount = 0;
  /** Whether the distinct values exceeded MAX_COUNTERS. If so, a second pass with `startRecount` is required. */
  hasOverflowed = false;

  /** Misra–Gries summary: above MAX_COUNTERS, every count is decremented and those that reach 0 are deleted. */
  addColumn(column: CategoricalColumn): void {
    const { counts } = this;
    this.missingCount += column.codes.length;
    this.forEachCategory(column, (category, batchCount) => {
      this.missingCount -= batchCount;
      this.nonMissingCount += batchCount;
      const count = counts.get(category);
      // Copy a new key: a sliced string would retain the whole text of its source file.
      counts.set(count ? category : ` ${category}`.slice(1), (count ?? 0) + batchCount);
      while (counts.size > MAX_COUNTERS) {
        this.hasOverflowed = true;
        this.decrementCount++;
        this.updateCounts((valueCount) => (valueCount > 1 ? valueCount - 1 : undefined));
      }
    });
  }

  /** Returns a column visitor that counts the retained values exactly, making the result independent of row order. */
  startRecount(): (column: CategoricalColumn) => void {
    const { counts } = this;
    // A value that cannot reach MIN_FREQUENCY is rare whatever its exact count.
    const minCount = this.hasOverflowed ? MIN_FREQUENCY * this.nonMissingCount - this.decrementCount : 0;
    this.updateCounts((count) => (count >= minCount ? 0 : undefined));
    if (counts.size === 0) return () => {};
    return (column) =>
      this.forEachCategory(column, (category, batchCount) => {
        const count = counts.get(category);
        if (count !== undefined) counts.set(category, count + batchCount);
      });
  }

  /** Removes the values for which `update` returns undefined. Refilling the map is faster than deleting most keys. */
  private updateCounts(update: (count: number) => number | undefined): void {
    const retainedEntries: [string, number][] = [];
    this.counts.forEach((count, value) => {
      const updatedCount = update(count);
      if (updatedCount !== undefined) retainedEntries.push([value, updatedCount]);
    });
    this.counts.clear();
    for (const [value, count] of retainedEntries) this.counts.set(value, count);
  }

  /** Visits each category that occurs in `codes` once, in time independent of the size of a shared dictionary. */
  private forEachCategory(
    { codes, categories }: CategoricalColumn,
    visit: (category: string, count: number) => void,
  ): void {
    if (this.codeCounts.length < categories.length) this.codeCounts = new Int32Array(2 * categories.length);
    const { codeCounts } = this;
    const presentCodes: number[] = [];
    for (let i = 0; i < codes.length; i++) {
      if (codes[i] !== MISSING_CODE && codeCounts[codes[i]]++ === 0) presentCodes.push(codes[i]);
    }
    for (const code of presentCodes) {
      visit(categories[code], codeCounts[code]);
      codeCounts[code] = 0;
    }
  }

  createEncoder(maxCategories: number, flagMissing: boolean): OneHotEncoder {
    const { counts, nonMissingCount, hasOverflowed } = this;
    const exceedsMaxCategories = hasOverflowed || counts.size > maxCategories;
    // In a high-cardinality column, a value that occurs once is treated as an identifier.
    const minCount = Math.max(
      Math.min(RARE_THRESHOLD.count, RARE_THRESHOLD.frequency * nonMissingCount),
      MIN_FREQUENCY * nonMissingCount,
      exceedsMaxCategories ? 2 : 1,
    );
    const frequentEntries = [...counts].filter(([, count]) => count >= minCount);
    frequentEntries.sort(([a, countA], [b, countB]) => countB - countA || (a < b ? -1 : 1));
    const values = new Set(frequentEntries.slice(0, maxCategories).map(([value]) => value));
    const hasRareValues = hasOverflowed || values.size < counts.size;
    const storesRareHashes = hasRareValues && !hasOverflowed && counts.size - values.size <= MAX_RARE_HASHES;
    const rareHashes = storesRareHashes
      ? [...counts.keys()].filter((value) => !values.has(value)).map((value) => computeHash(value))
      : undefined;
    return {
      kind: 'category',
      values: [...values].sort(),
      matchesVariants: true,
      hasRareColumn: hasRareValues,
      rareHashes: rareHashes?.sort((a, b) => a - b),
      hasMissingIndicator: flagMissing && this.missingCount > 0,
    };
  }
}
