/** The metrics of a model: a summary, a table of the classes, and the curves of a two-class model. */
import type { ClassificationMetrics, ProbabilityScores, RegressionMetrics, TestResult } from '../analysis/index.ts';
import { formatFixed, formatNumber, formatPercent } from '../i18n/format.ts';
import type { Localizer } from '../i18n/localizer.ts';
import { type Block, createDefinitionsBlock, type Figure, type Section } from './blocks.ts';

const MAX_LISTED_CLASSES = 30;
const DIAGONAL = [
  [0, 0],
  [1, 1],
] as const;

function createRegressionBlock({ r2, mae, rmse }: RegressionMetrics, { translate }: Localizer): Block {
  return createDefinitionsBlock(
    ['R²', formatFixed(r2, 3)],
    [translate('Mean absolute error', '平均绝对误差'), formatNumber(mae)],
    [translate('Root mean squared error', '均方根误差'), formatNumber(rmse)],
  );
}

function createSummaryBlock(
  { accuracy, balancedAccuracy, rocAuc, logLoss, classes }: ClassificationMetrics,
  { baselineLogLoss }: ProbabilityScores,
  { translate }: Localizer,
): Block {
  const classSizes = classes.map(({ rows }) => rows);
  const majorityFraction = Math.max(...classSizes) / classSizes.reduce((total, size) => total + size);
  const appendBaseline = (value: string, baseline: string): string =>
    translate(`${value} (baseline ${baseline})`, `${value}（基线${baseline}）`);
  return createDefinitionsBlock(
    [translate('Accuracy', '准确率'), appendBaseline(formatPercent(accuracy), formatPercent(majorityFraction))],
    [
      translate('Balanced accuracy', '平衡准确率'),
      appendBaseline(formatPercent(balancedAccuracy), formatPercent(1 / classSizes.filter(Boolean).length)),
    ],
    ['ROC AUC', rocAuc !== null && appendBaseline(formatFixed(rocAuc, 3), formatFixed(0.5, 3))],
    [translate('Log loss', '对数损失'), appendBaseline(formatFixed(logLoss, 3), formatFixed(baselineLogLoss, 3))],
  );
}

function createClassBlocks({ classes }: ClassificationMetrics, { translate }: Localizer): Block[] {
  const largestClasses = new Set(classes.toSorted((a, b) => b.rows - a.rows).slice(0, MAX_LISTED_CLASSES));
  const table = {
    head: translate('class|rows|precision|recall|F1', '类别|行数|精确率|召回率|F1').split('|'),
    rows: classes
      .filter((entry) => largestClasses.has(entry))
      .map(({ name, rows, precision, recall, f1 }) => [
        name,
        rows.toLocaleString('en-US'),
        ...[precision, recall, f1].map((value) => formatPercent(value)),
      ]),
  };
  const truncationNotice = translate(
    `Only the ${MAX_LISTED_CLASSES} largest classes are listed.`,
    `只列出了样本最多的${MAX_LISTED_CLASSES}个类别。`,
  );
  return classes.length > MAX_LISTED_CLASSES ? [{ table }, truncationNotice] : [{ table }];
}

function createCurveFigures(
  { classes }: ClassificationMetrics,
  { positive, points, averagePrecision, calibration }: NonNullable<ProbabilityScores['curves']>,
  localizer: Localizer,
): Figure[] {
  const { translate } = localizer;
  const name = localizer.quoteName(positive);
  const [positiveClass, negativeClass] = classes[0].name === positive ? classes : classes.toReversed();
  const positiveFraction = positiveClass.rows / (positiveClass.rows + negativeClass.rows);
  const [precisionText, recallLabel] = [formatFixed(averagePrecision, 3), translate('recall', '召回率')];
  const bins = calibration.map(({ predicted, observed }) => [predicted, observed] as const);
  const roc: Figure = {
    title: translate('ROC curve', 'ROC曲线'),
    caption: translate(
      `Each point is one threshold on the probability of ${name}. The dot marks the model's predictions, and the dashed line the baseline.`,
      `曲线上每一点对应${name}的一个概率阈值。圆点是模型当前的预测，虚线是基线。`,
    ),
    chart: {
      kind: 'unit-curve',
      points: [[0, 0], ...points.map(({ falsePositiveRate, recall }) => [falsePositiveRate, recall] as const)],
      reference: DIAGONAL,
      markers: [[1 - negativeClass.recall, positiveClass.recall]],
      xLabel: translate('false positive rate', '假正率'),
      yLabel: translate('true positive rate', '真正率'),
    },
  };
  const precisionRecall: Figure = {
    title: translate('Precision-recall curve', '精确率-召回率曲线'),
    caption: translate(
      `The average precision for ${name} is ${precisionText}. A lower threshold raises recall, usually at the cost of precision. The dashed line is the frequency of the class.`,
      `${name}的平均精确率为${precisionText}。降低阈值可以提高召回率，但精确率通常会下降。虚线是该类别的占比。`,
    ),
    chart: {
      kind: 'unit-curve',
      points: [[0, points[0].precision], ...points.map(({ recall, precision }) => [recall, precision] as const)],
      reference: [
        [0, positiveFraction],
        [1, positiveFraction],
      ],
      markers: positiveClass.recall > 0 ? [[positiveClass.recall, positiveClass.precision]] : [],
      xLabel: recallLabel,
      yLabel: translate('precision', '精确率'),
    },
  };
  const reliability: Figure = {
    title: translate('Calibration', '校准曲线'),
    caption: translate(
      `Rows are binned by their predicted probability of ${name}. If the probabilities are calibrated, the dots lie near the dashed line.`,
      `按${name}的预测概率把各行分箱。概率校准得好时，圆点应靠近虚线。`,
    ),
    chart: {
      kind: 'unit-curve',
      points: bins,
      reference: DIAGONAL,
      markers: bins,
      xLabel: translate('mean predicted probability', '平均预测概率'),
      yLabel: translate('observed frequency', '实际频率'),
    },
  };
  return [roc, precisionRecall, reliability];
}

export function createMetricsSection({ metrics, probabilities }: TestResult, localizer: Localizer): Section {
  const heading = localizer.translate('Metrics', '评估指标');
  if ('r2' in metrics) return { heading, blocks: [createRegressionBlock(metrics, localizer)] };
  const scores = probabilities as ProbabilityScores;
  return {
    heading,
    blocks: [
      createSummaryBlock(metrics, scores, localizer),
      ...createClassBlocks(metrics, localizer),
      ...(scores.curves ? [{ figures: createCurveFigures(metrics, scores.curves, localizer) }] : []),
    ],
  };
}
