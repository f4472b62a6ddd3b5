/** Decides which categorical columns are target-encoded, and reports the categories that are still merged. */
import { selectCategoricalRows } from '../../data/data-frame.ts';
import { isCategorical } from '../../data/typed-rows.ts';
import { TARGET_ENCODING_LIMITS } from '../../model-selection/fit/target-encoder.ts';
import type { CompareFinding } from '../../model-selection/search/comparison.ts';
import { SEARCH_FIT_OPTIONS } from '../../model-selection/search/plan.ts';
import type { TrainTestSplit } from '../../model-selection/search/search-data.ts';
import { CategoryCounter } from '../../preprocessing/fitting/category-counter.ts';

export interface CategoryPlan {
  targetEncodedColumns: string[];
  findings: CompareFinding[];
}

/** If `usesLabels`, each column with more training categories than one-hot encoding allows is target-encoded. */
export function planCategories({ samples, trainIndices }: TrainTestSplit, usesLabels: boolean): CategoryPlan {
  const { maxCategories } = SEARCH_FIT_OPTIONS;
  const canEncodeTargets = usesLabels && samples.classes.length <= TARGET_ENCODING_LIMITS.classCount;
  const targetEncodedColumns: string[] = [];
  const merged = samples.frame.schema.filter(isCategorical).flatMap(({ name: column }, j) => {
    const trainColumn = selectCategoricalRows(samples.frame.categoricals[j], trainIndices);
    const categoryCount = new Set(trainColumn.codes.filter((code) => code >= 0)).size;
    let keptCount = TARGET_ENCODING_LIMITS.categoryCount;
    if (canEncodeTargets && categoryCount > maxCategories) targetEncodedColumns.push(column);
    else {
      const counter = new CategoryCounter();
      counter.addColumn(trainColumn);
      if (counter.hasOverflowed) counter.startRecount()(trainColumn);
      keptCount = counter.createEncoder(maxCategories, false).values.length;
    }
    return keptCount < categoryCount ? { column, categoryCount, mergedCount: categoryCount - keptCount } : [];
  });
  const findings: CompareFinding[] = [];
  if (targetEncodedColumns.length > 0) findings.push({ code: 'target-encoded', columns: targetEncodedColumns });
  if (merged.length > 0) findings.push({ code: 'merged-categories', merged });
  return { targetEncodedColumns, findings };
}
