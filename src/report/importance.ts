/** The permutation importance of the input columns, as a bar chart and a table. */
import type { TrainingReport } from '../analysis/index.ts';
import { formatFixed } from '../i18n/format.ts';
import type { Localizer } from '../i18n/localizer.ts';
import type { Figure, Section } from './blocks.ts';

const MAX_LISTED_COLUMNS = 20;

function formatImportance(value: number): string {
  return formatFixed(value, 3);
}

export function createImportanceSection({ importances, plan }: TrainingReport, localizer: Localizer): Section {
  const { translate } = localizer;
  const heading = translate('Feature importance', '特征重要性');
  if (importances.length === 0) {
    const notice = translate(
      'Not computed: with this many columns, it would add over 20% to the training time.',
      '未计算：列数太多，计算它会使训练时间增加20%以上。',
    );
    return { heading, blocks: [notice] };
  }
  const listedImportances = importances.slice(0, MAX_LISTED_COLUMNS);
  const measure =
    plan.metric === 'r2'
      ? translate('decrease in R²', 'R²的降幅')
      : translate('increase in log loss', '对数损失的增幅');
  const figure: Figure = {
    title: translate('Permutation importance', '置换重要性'),
    caption: translate('Bars are means, and lines are 95% intervals.', '条形表示均值，线段表示95%置信区间。'),
    chart: {
      kind: 'scores',
      scores: listedImportances.map(({ column, mean, interval }) => ({
        name: column,
        mean,
        interval,
        text: formatImportance(mean),
      })),
      hasBars: true,
      unit: 'number',
      xLabel: measure,
    },
  };
  const table = {
    head: [translate('column', '列'), measure, translate('95% interval', '95%置信区间')],
    rows: listedImportances.map(({ column, mean, interval }) => [
      column,
      formatImportance(mean),
      interval.map(formatImportance).join(translate(' to ', ' 至 ')),
    ]),
  };
  const columnCount = localizer.formatCount(importances.length, 'column', '列');
  const explanation = localizer.joinSentences(
    translate(
      "Each column is shuffled among the test rows in turn. This measures the model's reliance on it, not a causal effect, and correlated columns share their importance.",
      '做法是依次打乱测试集中的每一列。它衡量的是模型对该列的依赖程度，而不是因果效应；相关的列会分摊重要性。',
    ),
    importances.length > MAX_LISTED_COLUMNS &&
      translate(
        `The top ${MAX_LISTED_COLUMNS} of ${columnCount} are listed.`,
        `共${columnCount}，这里列出前${MAX_LISTED_COLUMNS}列。`,
      ),
  );
  return { heading, blocks: [{ figures: [figure] }, { table }, explanation] };
}
