/** Sentences on how a model compares with the baseline, shared by the reports of `train` and `evaluate`. */
import { getSkillScore } from '../analysis/evaluate/skill-score.ts';
import type { TestResult } from '../analysis/index.ts';
import { formatFixed, formatNumber, formatPercent } from '../i18n/format.ts';
import type { Localizer } from '../i18n/localizer.ts';
import type { MessageContext } from '../i18n/message-context.ts';
import { ScoreFormatter } from './score-formatter.ts';

/** The decision rule of `balanced` is suggested if it raises the balanced accuracy by at least this much. */
const MIN_BALANCED_GAIN = 0.02;
/** It is also suggested if the rarer of two classes has at most this fraction of the training rows. */
const MAX_RARE_CLASS_FRACTION = 0.25;

/** `rows` describes the scored rows, as in "40 test rows". */
export function describeScore({ metric, score }: TestResult, rows: string, localizer: Localizer): string {
  const formatter = new ScoreFormatter(metric, [score.mean], localizer);
  const scoreText = formatter.formatScore(score.mean) + formatter.formatInterval(score);
  return localizer.translate(
    `On ${rows}, the model's ${formatter.metricName} is ${scoreText}.`,
    `在${rows}上，模型的${formatter.metricName}为${scoreText}。`,
  );
}

export function describeSkill(result: TestResult, { translate }: Localizer): string {
  const { score, baseline } = getSkillScore(result);
  if (score.interval[0] > baseline) return translate('It clearly outperforms the baseline.', '它显著优于基线。');
  return score.mean > baseline
    ? translate(
        'It scores above the baseline, but these rows are too few for the difference to be significant.',
        '它的得分高于基线，但行数太少，差异并不显著。',
      )
    : translate('It does not outperform the baseline on these rows.', '在这些行上，它并不优于基线。');
}

/** Gives the baseline's score beside the model's, in the metric by which the model is judged. */
export function describeBaseline(
  { metric, baseline, probabilities, residuals }: TestResult,
  localizer: Localizer,
): string {
  const { translate } = localizer;
  const baselineScore = new ScoreFormatter(metric, [], localizer).formatScore(baseline);
  if (residuals) {
    const [modelError, baselineError] = [residuals.meanError, residuals.guessError].map(formatNumber);
    return translate(
      `The baseline, which predicts the mean of these rows, scores ${baselineScore}. The mean absolute error is ${modelError}; predicting the training mean gives ${baselineError}.`,
      `基线总是预测这些行的均值，得分是${baselineScore}。平均绝对误差为${modelError}；若总是预测训练集的均值，则为${baselineError}。`,
    );
  }
  const rocAuc = probabilities?.rocAuc;
  const [auc, low, high] = rocAuc ? [rocAuc.mean, ...rocAuc.interval].map((value) => formatFixed(value, 3)) : [];
  return localizer.joinSentences(
    translate(`The majority-class baseline scores ${baselineScore}.`, `多数类基线的得分是${baselineScore}。`),
    auc &&
      translate(
        `Skill is judged from the probabilities: their ROC AUC is ${auc} (95% interval ${low} to ${high}), and the baseline's is 0.5.`,
        `模型是否有效按预测概率判断：ROC AUC为${auc}（95%置信区间：${low} 至 ${high}），基线为0.5。`,
      ),
  );
}

/** Whether the model predicts its rare classes less often than the decision rule of `balanced` would, to its cost. */
export function shouldSuggestBalancing({ score, probabilities }: TestResult): boolean {
  if (!probabilities) return false;
  const { balancedScore, curves } = probabilities;
  const hasRareClass = curves !== null && curves.balancedThreshold <= MAX_RARE_CLASS_FRACTION;
  return balancedScore >= score.mean + MIN_BALANCED_GAIN || (hasRareClass && balancedScore !== score.mean);
}

/** Returns the threshold that is equivalent to `balanced`, rounded for a command line. */
export function formatBalancedThreshold(balancedThreshold: number): string {
  return String(Number(balancedThreshold.toPrecision(balancedThreshold > 0.9 ? 4 : 2)));
}

export function describeBalancing({ probabilities }: TestResult, context: MessageContext): string {
  const score = formatPercent(probabilities?.balancedScore ?? Number.NaN);
  const balancedOption = context.formatOption('balanced', true);
  return context.translate(
    `The classes are imbalanced; weighting them equally predicts the rare ones more often, for a balanced accuracy of ${score}. To do so, train with ${balancedOption}.`,
    `各类别不平衡；若让它们的权重相同，罕见类别会更常被预测出来，平衡准确率为${score}。为此，请用${balancedOption}重新训练。`,
  );
}
