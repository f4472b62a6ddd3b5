/** Descriptions of the findings of a search: data cleaning steps and warnings about the result. */
import type { CompareFinding, LabelOutlier, Plan } from '../analysis/index.ts';
import type { MessageContext } from '../i18n/message-context.ts';
import { describeClasses, describeSimilarCategories } from './columns.ts';
import { formatMethodList } from './methods.ts';
import type { ScoreFormatter } from './score-formatter.ts';

/** Findings that depend on training results. All other findings are available before training. */
const POST_TRAINING_CODES = new Set<CompareFinding['code']>(['still-improving', 'diverged', 'loose-tie', 'test-lower']);

export function isPostTrainingFinding({ code }: CompareFinding): boolean {
  return POST_TRAINING_CODES.has(code);
}

function describeLabelOutliers(outliers: readonly LabelOutlier[], context: MessageContext): string {
  const { translate, formatOption } = context;
  const listOutliers = (listedOutliers: readonly LabelOutlier[]): string =>
    context.formatTruncatedList(
      listedOutliers.map(({ row, line, value }) =>
        line === null
          ? translate(`${value} in data row ${row}`, `第${row}个数据行的${value}`)
          : translate(`${value} on line ${line}`, `第${line}行的${value}`),
      ),
    );
  const [all, tested] = [outliers, outliers.filter(({ isTestRow }) => isTestRow)].map(listOutliers);
  return context.joinSentences(
    translate(
      `Labels that lie far beyond all others are probably mistyped, and are not used for training: ${all}. If they are correct, use ${formatOption('keepOutliers', true)}.`,
      `这些标签远远超出其余的值，很可能是录入错误，因此不用于训练：${all}。如果数值无误，请用${formatOption('keepOutliers', true)}。`,
    ),
    tested &&
      translate(
        `Test labels are never changed, so the test score includes ${tested}.`,
        `测试集的标签不作任何改动，因此测试得分包含${tested}。`,
      ),
  );
}

export function describeSearchFinding(
  finding: CompareFinding,
  plan: Plan,
  scoreFormatter: ScoreFormatter,
  context: MessageContext,
): string {
  const { formatOption } = context;
  const rows = 'rows' in finding ? context.formatCount(finding.rows, 'row', '行') : '';
  const columns = 'columns' in finding ? context.quoteNames(finding.columns) : '';
  const methods = 'methods' in finding ? formatMethodList(finding.methods, context) : '';
  switch (finding.code) {
    case 'unlabelled-rows':
      return context.joinSentences(
        context.translate(`Dropped ${rows} with no label.`, `有${rows}缺少标签，已舍去。`),
        plan.metric !== 'r2' &&
          context.translate(
            `If NA is a valid label, list the label column in ${formatOption('text')}.`,
            `如果NA本身就是一个标签，请用${formatOption('text')}指定标签列。`,
          ),
      );
    case 'label-outliers':
      return describeLabelOutliers(finding.outliers, context);
    case 'rare-classes': {
      const classes = describeClasses(finding.classes, context);
      return context.translate(
        `Dropped classes with too few rows for training, validation and testing: ${classes}.`,
        `这些类别的样本太少，不够训练、验证和测试，已舍去：${classes}。`,
      );
    }
    case 'similar-categories':
      return describeSimilarCategories(finding, context);
    case 'similar-classes':
      return context.translate(
        `These classes differ only in letter case or whitespace, and are treated as distinct: ${context.quoteNames(finding.classes)}.`,
        `这些类别只有大小写或空格不同，仍按不同类别处理：${context.quoteNames(finding.classes)}。`,
      );
    case 'test-lacks-classes':
      return context.translate(
        `The test set has no rows of class ${context.quoteNames(finding.classes)}, so the test score covers the other classes only.`,
        `测试集中没有${context.quoteNames(finding.classes)}的样本，测试得分只涵盖其余类别。`,
      );
    case 'late-classes':
      return context.translate(
        `These classes appear only in the latest rows, so they are not scored: ${context.quoteNames(finding.classes)}.`,
        `这些类别只出现在最晚的那些行里，因此没有计分：${context.quoteNames(finding.classes)}。`,
      );
    case 'straddling-rows':
      return context.translate(
        `Excluded ${rows} of groups that span the start of the test period, to prevent leakage between the training and test sets.`,
        `有${rows}所属的组跨越了测试期的起点。为了不让同一组既参与训练又参与测试，评分时没有使用它们。`,
      );
    case 'missing-cells': {
      const cells = context.formatCount(finding.cells, 'missing value', '个缺失值');
      return context.translate(
        `Imputed ${cells} in ${columns} with the training medians, and added missing indicators.`,
        `${columns}中共有${cells}，已用训练集的中位数填补，并添加了缺失指示列。`,
      );
    }
    case 'identical-rows':
      return context.translate(
        `Found ${context.formatCount(finding.rows, 'duplicate row', '')}. Duplicates are kept in the same fold to prevent leakage.`,
        `有${rows}是重复的。相同的行总是分在同一折，以防止数据泄漏。`,
      );
    case 'test-overlap':
      return context.translate(
        `Dropped ${context.formatCount(finding.rows, 'test row', '')} with a duplicate or the same group in the training set.`,
        `测试集中有${rows}与训练集重复或同属一组，已舍去。`,
      );
    case 'test-not-later':
      return context.translate(
        `The test set has ${rows} earlier than the last training row, so the test score measures interpolation. Only the validation score measures prediction of later rows.`,
        `测试集中有${rows}早于最后一个训练行，因此测试得分衡量的是内插。只有验证得分衡量对较晚数据的预测。`,
      );
    case 'target-encoded':
      return context.translate(
        `Encoded each category of ${columns} by its mean label (target encoding). No training row is encoded with its own label.`,
        `${columns}的每个类别已按其标签均值编码（目标编码）。任何训练行的编码都不使用它自己的标签。`,
      );
    case 'merged-categories': {
      const counts = finding.merged.map(({ column, categoryCount, mergedCount }) =>
        context.translate(
          `${mergedCount} of ${categoryCount} in ${context.quoteName(column)}`,
          `${context.quoteName(column)}的${categoryCount}个类别中的${mergedCount}个`,
        ),
      );
      return context.translate(
        `The least frequent categories share one encoding: ${context.formatList(counts)}.`,
        `出现次数最少的类别共用一个编码：${context.formatList(counts)}。`,
      );
    }
    case 'test-unusable':
      return context.translate(
        `Dropped ${context.formatCount(finding.rows, 'test row', '')} with no label, or with a class that is not in the training set.`,
        `测试集中有${rows}缺少标签，或属于未参与训练的类别，已舍去。`,
      );
    case 'label-copies':
      return context.translate(
        `The label is perfectly predictable from ${columns}. This is target leakage unless the values are available at prediction time. To exclude a column, use ${formatOption('ignore')}.`,
        `仅凭${columns}就能毫无差错地得出标签。除非预测时就能得到这些值，否则属于目标泄漏。可以用${formatOption('ignore')}排除。`,
      );
    case 'still-improving':
      return context.translate(
        `Validation loss is still decreasing after ${context.formatCount(plan.steps, 'step', '')}: ${methods}. A larger ${formatOption('steps')} may change the ranking.`,
        `训练${plan.steps}步之后，验证损失仍在下降：${methods}。加大${formatOption('steps')}，排名可能改变。`,
      );
    case 'diverged':
      return context.translate(
        `Not ranked, because training diverged or the method could not be fitted: ${methods}. Smaller ${formatOption('learningRates')} may help.`,
        `这些方法训练发散，或不适用于这份数据，未参与排名：${methods}。可以把${formatOption('learningRates')}调小再试。`,
      );
    case 'loose-tie': {
      const [bestName, scoreDifference] = [
        formatMethodList([finding.best], context),
        scoreFormatter.formatDifference(finding.gap),
      ];
      return context.translate(
        `The tie with ${bestName} has a wide confidence interval: the recommended method could be up to ${scoreDifference} worse.`,
        `与${bestName}持平的结论置信区间较宽：推荐的方法最多可能低${scoreDifference}。`,
      );
    }
    case 'test-lower':
      return context.translate(
        'The test score is significantly below the validation score, which may indicate distribution shift.',
        '测试得分显著低于验证得分，测试集的分布可能与其余数据不同。',
      );
  }
}
