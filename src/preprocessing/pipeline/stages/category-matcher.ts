import { foldCategory } from '../../../data/category-lookup.ts';
import { computeHash } from '../../../utils/serialization.ts';

/** The result for a training value that is not in `values`. */
export const RARE_CATEGORY = -1;
export const UNSEEN_CATEGORY = -2;

/** The fields of a categorical encoder that identify its training values. */
interface KnownCategories {
  values: readonly string[];
  rareHashes?: readonly number[];
  matchesVariants?: boolean;
}

/** Returns a function that maps a string to its index in `values`, or to RARE_CATEGORY or UNSEEN_CATEGORY. */
export function createCategoryMatcher({
  values,
  rareHashes,
  matchesVariants,
}: KnownCategories): (category: string) => number {
  // A column of identifiers has no known values, so its many distinct strings need no lookup.
  if (values.length === 0 && !rareHashes?.length) return () => UNSEEN_CATEGORY;
  const indexByValue = new Map(values.map((value, index) => [value, index]));
  const rareHashSet = new Set(rareHashes);
  const indicesByFoldedValue = matchesVariants
    ? Map.groupBy(values.keys(), (index) => foldCategory(values[index]))
    : undefined;
  return (category) => {
    const index = indexByValue.get(category);
    if (index !== undefined) return index;
    if (rareHashSet.size > 0 && rareHashSet.has(computeHash(category))) return RARE_CATEGORY;
    const variantIndices = indicesByFoldedValue?.get(foldCategory(category));
    return variantIndices?.length === 1 ? variantIndices[0] : UNSEEN_CATEGORY;
  };
}
