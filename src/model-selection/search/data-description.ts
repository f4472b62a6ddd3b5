/** Result types shared by `inspect`, `compare` and `train`. */

export type Task = 'classification' | 'regression';

export interface ClassSize {
  name: string;
  rows: number;
}

export interface LabelSummary {
  name: string;
  task: Task;
  /** Largest first. Empty for regression. */
  classes: ClassSize[];
}

/** An excluded column and the reason. Only `inspect`, which analyzes numeric columns, reports 'text' and 'date'. */
export interface UnusedColumn {
  name: string;
  reason: 'label' | 'ignored' | 'row-counter' | 'text' | 'date' | 'empty' | 'id' | 'group' | 'label-copy';
}

/** The `categories` of a feature that differ from another only in case, character width or whitespace. */
export interface SimilarCategoriesFinding {
  code: 'similar-categories';
  column: string;
  categories: string[];
}
