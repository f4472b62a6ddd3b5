/** The report for the result of `compare`. */
import type { Comparison, RankedMethod, Score } from '../analysis/index.ts';
import type { Localizer } from '../i18n/localizer.ts';
import type { MessageContext } from '../i18n/message-context.ts';
import { type Block, createListBlocks, type Section } from './blocks.ts';
import { formatMethodList, formatMethodName } from './methods.ts';
import { createRankingSections, describeInsufficientSignal } from './ranking.ts';
import { ScoreFormatter } from './score-formatter.ts';
import { createSearchSummarySections } from './search-summary.ts';

function explainSelection(selectedMethod: RankedMethod, ranking: RankedMethod[], localizer: Localizer): string {
  if (selectedMethod !== ranking[0]) {
    const bestName = formatMethodList([ranking[0].name], localizer);
    return localizer.translate(
      `It is the simplest method that is statistically tied with the best, ${bestName}.`,
      `得分最高的是${bestName}；在与之持平的方法中，它最简单。`,
    );
  }
  const tiedMethods = ranking.filter((entry) => entry.tied && entry !== selectedMethod).map(({ name }) => name);
  if (tiedMethods.length > 0) {
    const tiedNames = formatMethodList(tiedMethods, localizer);
    return localizer.translate(
      `It has the highest score, but is statistically tied with ${tiedNames}.`,
      `它的得分最高，但与${tiedNames}的差异不显著。`,
    );
  }
  return ranking.length > 1
    ? localizer.translate('No other method is statistically tied with it.', '没有其他方法与它持平。')
    : localizer.translate('It is the only method ranked.', '参与排名的只有这一种方法。');
}

function describeGainOverRaw(gain: Score, scoreFormatter: ScoreFormatter, localizer: Localizer): string {
  const gainText = scoreFormatter.formatDifference(gain.mean) + scoreFormatter.formatInterval(gain);
  return gain.interval[0] > 0
    ? localizer.translate(`It outperforms raw input by ${gainText}.`, `它比原始输入高${gainText}。`)
    : localizer.translate(
        `Its gain over raw input is ${gainText}, which is not statistically significant.`,
        `它比原始输入高${gainText}，差异不显著。`,
      );
}

function createConclusionBlocks(
  comparison: Comparison,
  selectedMethod: RankedMethod | undefined,
  scoreFormatter: ScoreFormatter,
  localizer: Localizer,
): Block[] {
  const { ranking, versusRaw, plan, test } = comparison;
  if (!selectedMethod) {
    const conclusion = localizer.translate(
      'No recommendation: no method significantly outperforms the baseline.',
      '不作推荐：没有哪种方法显著优于基线。',
    );
    const testSetNotice = localizer.translate('The test set was not used.', '测试集没有用到。');
    return [{ conclusion }, localizer.joinSentences(describeInsufficientSignal(comparison, localizer), testSetNotice)];
  }
  const name =
    selectedMethod.step === 'none'
      ? localizer.translate('no preprocessing', '不做预处理')
      : formatMethodName(selectedMethod.name, localizer);
  const rate = selectedMethod.learningRate;
  const rawScore = ranking.find(({ step }) => step === 'none')?.score.mean ?? NaN;
  const testRows = localizer.formatCount(plan.testRows, 'test row', '行测试数据');
  const testScore = test && scoreFormatter.formatScore(test.score.mean) + scoreFormatter.formatInterval(test.score);
  return [
    {
      conclusion: localizer.translate(
        `Recommended: ${name}, at learning rate ${rate}.`,
        `推荐：${name}，学习率${rate}。`,
      ),
    },
    ...createListBlocks([
      explainSelection(selectedMethod, ranking, localizer),
      versusRaw &&
        describeGainOverRaw(
          { ...versusRaw, mean: scoreFormatter.roundDifference(versusRaw.mean, selectedMethod.score.mean, rawScore) },
          scoreFormatter,
          localizer,
        ),
      testScore &&
        localizer.translate(
          `On the ${testRows}, its ${scoreFormatter.metricName} is ${testScore}.`,
          `在${testRows}上，它的${scoreFormatter.metricName}为${testScore}。`,
        ),
    ]),
  ];
}

export function createComparisonSections(
  comparison: Comparison,
  context: MessageContext,
): Record<'verdict' | 'data' | 'ranking' | 'training' | 'plan', Section> {
  const { plan, ranking, recommended, test } = comparison;
  const selectedMethod = ranking.find(({ step }) => JSON.stringify(step) === JSON.stringify(recommended));
  const means = [...ranking, ...(test ? [test] : [])].map(({ score }) => score.mean);
  const scoreFormatter = new ScoreFormatter(plan.metric, means, context);
  return {
    verdict: { blocks: createConclusionBlocks(comparison, selectedMethod, scoreFormatter, context) },
    ...createSearchSummarySections(comparison, context),
    ...createRankingSections(comparison, selectedMethod ? [selectedMethod.name] : [], scoreFormatter, context),
  };
}
