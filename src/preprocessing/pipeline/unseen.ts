import { CategoryLookup } from '../../data/category-lookup.ts';
import type { InputRows } from '../input/input-rows.ts';
import { createCategoryMatcher, UNSEEN_CATEGORY } from './stages/category-matcher.ts';
import type { Transform } from './transform.ts';

/** The categories of one column that do not occur in the training data. */
export interface Unseen {
  column: string;
  /** The number of rows with an unseen category. */
  count: number;
  /** The first distinct unseen categories, at most 5. */
  examples: string[];
  /** False if the fit had too many rare values to store their hashes; `count` then includes those values. */
  exact: boolean;
}

export const MAX_EXAMPLE_COUNT = 5;

export function countUnseen({ stages, columns = [] }: Transform, input: InputRows): Unseen[] {
  const encoders = stages.find((stage) => stage.kind === 'encoding')?.encoders ?? [];
  const oneHotEncoders = encoders.flatMap((encoder, j) =>
    encoder.kind === 'category' ? [{ ...encoder, column: columns[j] }] : [],
  );
  const isUnseen = new Float64Array(input.rowCount);
  return oneHotEncoders.flatMap((encoder, j) => {
    const { column, hasRareColumn, rareHashes } = encoder;
    const { codes, categories } = input.categoricals[j];
    const matchCategory = createCategoryMatcher({ ...encoder, ...encoder.targetEncoding });
    const examples: string[] = [];
    new CategoryLookup((category) => {
      if (category === null || matchCategory(category) !== UNSEEN_CATEGORY) return 0;
      if (examples.length < MAX_EXAMPLE_COUNT) examples.push(category);
      return 1;
    }).mapCodes(codes, categories, isUnseen);
    let unseenCount = 0;
    for (let i = 0; i < isUnseen.length; i++) unseenCount += isUnseen[i];
    return unseenCount > 0
      ? [{ column, count: unseenCount, examples, exact: !hasRareColumn || rareHashes !== undefined }]
      : [];
  });
}
