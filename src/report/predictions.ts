import type { InputIssues } from '../analysis/train/input-issues.ts';
import type { UnseenCounts } from '../analysis/train/unseen-counts.ts';
import type { Localizer } from '../i18n/localizer.ts';

function formatColumnCount({ column, count }: { column: string; count: number }, localizer: Localizer): string {
  const [name, rows] = [localizer.quoteName(column), localizer.formatCount(count, 'row', '行')];
  return localizer.translate(`${rows} in ${name}`, `${name}中有${rows}`);
}

export function describeUnseenCategories(unseenCounts: UnseenCounts, localizer: Localizer): string[] {
  return Array.from(
    Map.groupBy(unseenCounts, ([, { exact }]) => exact),
    ([exact, columns]) => {
      const counts = localizer.formatTruncatedList(
        columns.map(([column, { count }]) => formatColumnCount({ column, count }, localizer)),
      );
      return exact
        ? localizer.translate(
            `Categories not seen in training: ${counts}. They are encoded as the rare category, or as all zeros if the column has none.`,
            `有些类别在训练时从未出现：${counts}。它们按罕见类别处理；若训练时没有罕见类别，则编码为全零。`,
          )
        : localizer.translate(
            `Rare or unseen categories in high-cardinality columns: ${counts}.`,
            `高基数列中罕见或从未出现的类别：${counts}。`,
          );
    },
  );
}

/** Returns one warning for each kind of issue that occurs. */
export function describeInputIssues(issues: InputIssues, localizer: Localizer): string[] {
  const { translate } = localizer;
  const outOfRange = localizer.formatTruncatedList(
    issues.outOfRange.map((entry) => {
      const [count, [example]] = [formatColumnCount(entry, localizer), entry.examples];
      return translate(`${count} (such as ${example})`, `${count}（如${example}）`);
    }),
  );
  const [blank, missing] = [issues.blankColumns, issues.unexpectedMissing].map((counts) =>
    localizer.formatTruncatedList(counts.map((entry) => formatColumnCount(entry, localizer))),
  );
  const warnings = [
    outOfRange &&
      translate(
        `Values far outside the training range: ${outOfRange}. They were clipped, so check those rows for typing errors or other units.`,
        `有些数值远超训练数据的范围：${outOfRange}。它们已被截断，请检查这些行是否录入有误或单位不同。`,
      ),
    blank &&
      translate(
        `Columns that are blank in every row: ${blank}. They were imputed, so the predictions do not use their information.`,
        `有些列整列为空：${blank}。它们已按缺失值填补，预测没有用到这些列的信息。`,
      ),
    missing &&
      translate(
        `Missing values in columns that had none in training: ${missing}. They were imputed.`,
        `有些列在训练时没有缺失值，现在却有：${missing}。这些值已被填补。`,
      ),
  ];
  return [...describeUnseenCategories(issues.unseenCounts, localizer), ...warnings.filter(Boolean)];
}
