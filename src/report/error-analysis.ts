/** Error analysis on the test set: the confusion matrix or the residual plot. */
import type { TestResult } from '../analysis/index.ts';
import type { Localizer } from '../i18n/localizer.ts';
import type { Block } from './blocks.ts';

const MAX_PLOTTED_CLASSES = 24;

type ConfusionMatrix = NonNullable<TestResult['confusion']>;

function describeMostFrequentError({ classes, counts }: ConfusionMatrix, localizer: Localizer): string {
  let [maxCount, actual, predicted] = [0, 0, 0];
  for (const [i, row] of counts.entries()) {
    for (const [j, count] of row.entries())
      if (i !== j && count > maxCount) [maxCount, actual, predicted] = [count, i, j];
  }
  if (maxCount === 0)
    return localizer.translate('Every test row was classified correctly.', '测试集的每一行都预测对了。');
  const [rowCount, actualClass, predictedClass] = [
    localizer.formatCount(maxCount, 'row', '行'),
    localizer.quoteName(classes[actual]),
    localizer.quoteName(classes[predicted]),
  ];
  return localizer.translate(
    `The most frequent error is ${actualClass} misclassified as ${predictedClass}, in ${rowCount}.`,
    `最常见的错误是把${actualClass}误判为${predictedClass}，共${rowCount}。`,
  );
}

function createConfusionBlocks(confusion: ConfusionMatrix, localizer: Localizer): Block[] {
  const { classes, counts } = confusion;
  const classSizes = counts.map((row) => row.reduce((sum, count) => sum + count, 0));
  const largestClasses = [...classes.keys()]
    .sort((a, b) => classSizes[b] - classSizes[a])
    .slice(0, MAX_PLOTTED_CLASSES);
  const plottedClasses = largestClasses.sort((a, b) => classes[a].localeCompare(classes[b], 'en', { numeric: true }));
  const figure = {
    title: localizer.translate('Confusion matrix', '混淆矩阵'),
    caption: localizer.joinSentences(
      localizer.translate(
        'Counts of test rows. Correct predictions are on the diagonal.',
        '数字是测试集的行数，对角线上是预测正确的。',
      ),
      plottedClasses.length < classes.length &&
        localizer.translate(
          `Only the ${plottedClasses.length} largest classes are shown.`,
          `只画出了样本最多的${plottedClasses.length}个类别。`,
        ),
    ),
    chart: {
      kind: 'confusion' as const,
      classes: plottedClasses.map((i) => classes[i]),
      counts: plottedClasses.map((i) => plottedClasses.map((j) => counts[i][j])),
      xLabel: localizer.translate('predicted', '预测类别'),
      yLabel: localizer.translate('actual', '真实类别'),
    },
  };
  return [{ figures: [figure] }, describeMostFrequentError(confusion, localizer)];
}

function createResidualBlocks(
  { actual, predicted }: NonNullable<TestResult['residuals']>,
  testRows: number,
  localizer: Localizer,
): Block[] {
  const testRowCount = localizer.formatCount(testRows, 'test row', '行测试数据');
  const sampleDescription =
    actual.length < testRows
      ? localizer.translate(`A sample of the ${testRowCount}`, `从${testRowCount}中抽样绘制`)
      : localizer.translate(testRowCount, `共${testRowCount}`);
  const figure = {
    title: localizer.translate('Residuals', '残差图'),
    caption: localizer.translate(
      `${sampleDescription}. Residuals should be evenly distributed around zero. Curvature indicates underfitting, and a funnel shape indicates non-constant error variance (heteroscedasticity).`,
      `${sampleDescription}。残差应均匀分布在0附近；呈弧形说明欠拟合，呈喇叭形说明误差的方差不恒定（异方差）。`,
    ),
    chart: {
      kind: 'residuals' as const,
      points: actual.map((value, i) => ({ actual: value, predicted: predicted[i] })),
      xLabel: localizer.translate('predicted', '预测值'),
      yLabel: localizer.translate('actual − predicted', '真实值 − 预测值'),
    },
  };
  return [{ figures: [figure] }];
}

export function createErrorAnalysisBlocks(
  { confusion, residuals }: TestResult,
  testRowCount: number,
  localizer: Localizer,
): Block[] {
  if (confusion) return createConfusionBlocks(confusion, localizer);
  if (residuals) return createResidualBlocks(residuals, testRowCount, localizer);
  return [localizer.translate('There are too many classes for a confusion matrix.', '类别太多，无法给出混淆矩阵。')];
}
