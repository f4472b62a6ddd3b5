/** Descriptions of columns and labels that all reports share. */

import type { LabelSummary, UnusedColumn } from '../analysis/index.ts';
import type { Localizer } from '../i18n/localizer.ts';
import type { SimilarCategoriesFinding } from '../model-selection/search/data-description.ts';

const MAX_LISTED_CLASSES = 6;

const EXCLUSION_REASONS: Record<UnusedColumn['reason'], [english: string, chinese: string]> = {
  label: ['label', '标签'],
  group: ['group id', '分组依据'],
  ignored: ['ignored', '已忽略'],
  id: ['id or row index', '编号或行号'],
  'row-counter': ['row index', '行号'],
  'label-copy': ['duplicate of the label', '与标签重复'],
  text: ['text', '文本'],
  date: ['dates', '日期'],
  empty: ['empty', '空列'],
};

/** For example: `"name", "city" (text); "born" (dates)`. */
export function describeLeftOut(columns: readonly UnusedColumn[], localizer: Localizer): string {
  return Array.from(
    Map.groupBy(columns, ({ reason }) => reason),
    ([reason, columnGroup]) => {
      const [english, chinese] = EXCLUSION_REASONS[reason];
      const names = localizer.quoteNames(columnGroup.map(({ name }) => name));
      return localizer.translate(`${names} (${english})`, `${names}（${chinese}）`);
    },
  ).join(localizer.translate('; ', '；'));
}

/** Like `describeLeftOut`, but omits the label and group columns, which reports list separately. */
export function describeUnusedColumns(columns: readonly UnusedColumn[], localizer: Localizer): string {
  return describeLeftOut(
    columns.filter(({ reason }) => reason !== 'label' && reason !== 'group'),
    localizer,
  );
}

export function describeClasses(classes: LabelSummary['classes'], localizer: Localizer): string {
  const descriptions = classes.map(({ name, rows }) => {
    const size = localizer.formatCount(rows, 'row', '行');
    return localizer.quoteName(name) + localizer.translate(` (${size})`, `（${size}）`);
  });
  return localizer.formatTruncatedList(descriptions, MAX_LISTED_CLASSES);
}

export function describeLabel({ name, task, classes }: LabelSummary, localizer: Localizer): string {
  // `name` may be a file path, which `quoteName` would truncate.
  const title = localizer.translate(JSON.stringify(name), `“${name}”`);
  if (task === 'regression')
    return localizer.translate(`${title}, continuous (regression)`, `${title}，连续数值（回归）`);
  if (classes.length === 0) return title;
  const [classCount, classSizes] = [
    localizer.formatCount(classes.length, 'class', '个类别'),
    describeClasses(classes, localizer),
  ];
  return localizer.translate(`${title}, ${classCount}: ${classSizes}`, `${title}，共${classCount}：${classSizes}`);
}

export function describeSimilarCategories(
  { column, categories }: SimilarCategoriesFinding,
  localizer: Localizer,
): string {
  const [name, variants] = [localizer.quoteName(column), localizer.quoteNames(categories)];
  return localizer.translate(
    `Some categories of ${name} differ only in case, character width or spacing: ${variants}. They are treated as distinct. If they mean the same, correct the data.`,
    `${name}中有些类别只有大小写、全半角或空格的差别：${variants}。它们被当作不同的类别；如果含义相同，请统一写法。`,
  );
}
