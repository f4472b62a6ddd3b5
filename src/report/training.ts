/** The report for the result of `train`. */
import type { TrainingReport } from '../analysis/index.ts';
import type { Localizer } from '../i18n/localizer.ts';
import type { MessageContext } from '../i18n/message-context.ts';
import { type Block, createListBlocks, type Section } from './blocks.ts';
import { createErrorAnalysisBlocks } from './error-analysis.ts';
import { createImportanceSection } from './importance.ts';
import { formatMethodList } from './methods.ts';
import { createMetricsSection } from './metrics.ts';
import { createRankingSections, describeInsufficientSignal, hasOracleBaseline } from './ranking.ts';
import { ScoreFormatter } from './score-formatter.ts';
import { createSearchSummarySections } from './search-summary.ts';
import { describeBalancing, describeBaseline, describeScore, describeSkill, shouldSuggestBalancing } from './skill.ts';

/** Explains why the model does not outperform the baseline. */
function explainBaselineParity(report: TrainingReport, context: MessageContext): string {
  if (report.recommended === null) return describeInsufficientSignal(report, context);
  return context.translate(
    'The model outperforms the baseline on the validation set, but does not generalize to the test set.',
    '模型在验证集上优于基线，但未能泛化到测试集。',
  );
}

/** A model can beat the baseline with an R² of at most 0 only if a test label is mistyped. */
function describeTestSkill({ test }: TrainingReport, localizer: Localizer): string {
  if (test.metric !== 'r2' || test.score.mean > 0) return describeSkill(test, localizer);
  return localizer.translate(
    'A mistyped test label determines that score; by mean absolute error, the model outperforms the baseline.',
    '这个得分取决于测试集中一个录入错误的标签；按平均绝对误差衡量，模型优于基线。',
  );
}

function describeModel({ chosen, learnedRows, plan }: TrainingReport, localizer: Localizer): string {
  const networks = localizer.formatCount(
    chosen.reduce((sum, member) => sum + member.networks, 0),
    'network',
    '个网络',
  );
  const methods = formatMethodList(
    chosen.map(({ name }) => name),
    localizer,
  );
  const rows = localizer.formatCount(learnedRows, 'row', '行');
  return localizer.joinSentences(
    localizer.translate(
      `The model is an ensemble of ${networks} using ${methods}, selected by validation loss.`,
      `模型是${networks}的集成，输入采用${methods}，这是按验证损失选出的。`,
    ),
    learnedRows > plan.trainingRows &&
      localizer.translate(`After evaluation, it was refitted on all ${rows}.`, `评估之后，又用全部${rows}重新训练。`),
  );
}

function createConclusionBlocks(report: TrainingReport, context: MessageContext): Block[] {
  const { test, beatsGuessing, plan } = report;
  const testSummary = describeScore(test, context.formatCount(plan.testRows, 'test row', '行测试数据'), context);
  const baselineWarning = hasOracleBaseline(plan)
    ? context.translate(
        "The model does not significantly outperform each period's own mean: do not rely on it for variation within a period.",
        '模型没有显著优于各时段自身的均值，请不要用它预测时段之内的变化。',
      )
    : context.translate(
        'The model does not outperform the baseline: do not rely on its predictions.',
        '模型并不优于基线，请不要依赖它的预测。',
      );
  return [
    {
      conclusion: beatsGuessing
        ? context.joinSentences(testSummary, describeTestSkill(report, context))
        : baselineWarning,
    },
    ...createListBlocks([
      !beatsGuessing && explainBaselineParity(report, context),
      !beatsGuessing && testSummary,
      describeBaseline(test, context),
      beatsGuessing && shouldSuggestBalancing(test) && describeBalancing(test, context),
      context.translate('The test set was not used for model selection.', '测试集没有用于模型选择。'),
      describeModel(report, context),
    ]),
  ];
}

export function createTrainingSections(
  report: TrainingReport,
  context: MessageContext,
): Record<'verdict' | 'metrics' | 'importance' | 'errors' | 'data' | 'ranking' | 'training' | 'plan', Section> {
  const means = report.ranking.map(({ score }) => score.mean);
  const selectedMethods = report.chosen.map(({ name }) => name);
  return {
    verdict: { blocks: createConclusionBlocks(report, context) },
    metrics: createMetricsSection(report.test, context),
    importance: createImportanceSection(report, context),
    errors: {
      heading: context.translate('Test set errors', '测试集上的误差'),
      blocks: createErrorAnalysisBlocks(report.test, report.plan.testRows, context),
    },
    ...createSearchSummarySections(report, context),
    ...createRankingSections(report, selectedMethods, new ScoreFormatter(report.plan.metric, means, context), context),
  };
}
