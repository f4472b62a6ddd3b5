/** Finds categories that may be spellings of one value. They are only reported, because "MB" and "Mb" may differ. */
import { foldCategory } from '../../data/category-lookup.ts';
import type { SimilarCategoriesFinding } from '../../model-selection/search/data-description.ts';

/** Only this many distinct values of a column are compared, which bounds the memory of a scan. */
export const MAX_COMPARED_CATEGORIES = 10_000;
const MAX_LISTED_GROUPS = 20;

/** Returns a finding if some of the distinct `categories` differ only in case, character width or whitespace. */
export function findSimilarCategories(column: string, categories: readonly string[]): SimilarCategoriesFinding[] {
  const groups = Map.groupBy(categories.slice(0, MAX_COMPARED_CATEGORIES).sort(), (category) =>
    foldCategory(category).replace(/\s/g, ''),
  );
  const variants = [...groups.values()].filter(({ length }) => length > 1).slice(0, MAX_LISTED_GROUPS);
  return variants.length > 0 ? [{ code: 'similar-categories', column, categories: variants.flat() }] : [];
}
