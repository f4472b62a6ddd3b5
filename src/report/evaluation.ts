/** The report for the result of `evaluate`. */
import type { Evaluation } from '../analysis/index.ts';
import type { MessageContext } from '../i18n/message-context.ts';
import { createListBlocks, type Section } from './blocks.ts';
import { describeClasses } from './columns.ts';
import { createErrorAnalysisBlocks } from './error-analysis.ts';
import { createMetricsSection } from './metrics.ts';
import { describeBaseline, describeScore, describeSkill } from './skill.ts';

/** `warnings` are appended to the verdict. */
export function createEvaluationSections(
  evaluation: Evaluation,
  warnings: readonly string[],
  context: MessageContext,
): Record<'verdict' | 'metrics' | 'errors', Section> {
  const { translate, formatOption } = context;
  const { rows, unlabelledRows, unknownClasses } = evaluation;
  const [unlabelled, unknown] = [
    context.formatCount(unlabelledRows, 'row', '行'),
    describeClasses(unknownClasses, context),
  ];
  const conclusion = context.joinSentences(
    describeScore(evaluation, context.formatCount(rows, 'row', '行数据'), context),
    describeSkill(evaluation, context),
  );
  const notes = createListBlocks([
    describeBaseline(evaluation, context),
    unlabelledRows > 0 && translate(`Skipped ${unlabelled} with no label.`, `有${unlabelled}缺少标签，已跳过。`),
    unknownClasses.length > 0 &&
      translate(
        `Skipped the rows of classes that the model was not trained on and cannot predict: ${unknown}.`,
        `模型没有学过这些类别，无法预测，相应的行已跳过：${unknown}。`,
      ),
    ...warnings,
    evaluation.probabilities?.curves &&
      translate(
        `To trade precision for recall, set ${formatOption('positive')} and ${formatOption('threshold')}.`,
        `如需在精确率与召回率之间取舍，请设置${formatOption('positive')}和${formatOption('threshold')}。`,
      ),
    translate(
      'The scores are optimistic if the model was trained on any of these rows.',
      '如果其中有些行参与过训练，得分会偏高。',
    ),
  ]);
  return {
    verdict: { blocks: [{ conclusion }, ...notes] },
    metrics: createMetricsSection(evaluation, context),
    errors: { heading: translate('Errors', '误差分析'), blocks: createErrorAnalysisBlocks(evaluation, rows, context) },
  };
}
