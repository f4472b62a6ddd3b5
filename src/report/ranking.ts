/** The report sections on the validation scores of each method. */
import type { RankedMethod, Verdict } from '../analysis/index.ts';
import { formatPercent } from '../i18n/format.ts';
import type { Localizer } from '../i18n/localizer.ts';
import type { MessageContext } from '../i18n/message-context.ts';
import { type Block, createListBlocks, type Section } from './blocks.ts';
import { formatMethodName } from './methods.ts';
import { createRankingFigures } from './ranking-figures.ts';
import type { ScoreFormatter } from './score-formatter.ts';
import { describeSearchFinding, isPostTrainingFinding } from './search-findings.ts';

function describeRankStatus(
  { tied, dropped, versusBest }: RankedMethod,
  rankIndex: number,
  localizer: Localizer,
): string {
  if (rankIndex === 0) return localizer.translate('best', '最佳');
  if (dropped) return localizer.translate('pruned', '已剪枝');
  if (tied) return localizer.translate('tied', '持平');
  return versusBest.interval[1] < 0
    ? localizer.translate('worse', '较差')
    : localizer.translate('likely worse', '可能较差');
}

function createRankingTable(
  { ranking, baseline }: Verdict,
  highlightedMethods: readonly string[],
  scoreFormatter: ScoreFormatter,
  localizer: Localizer,
): Block {
  const rows = ranking.map((entry, rankIndex) => [
    formatMethodName(entry.name, localizer),
    scoreFormatter.formatScore(entry.score.mean),
    scoreFormatter.formatBounds(entry.score),
    describeRankStatus(entry, rankIndex, localizer),
    rankIndex === 0
      ? ''
      : `${scoreFormatter.formatUnitless(scoreFormatter.roundDifference(entry.versusBest.mean, entry.score.mean, ranking[0].score.mean))} (${scoreFormatter.formatBounds(entry.versusBest)})`,
    String(entry.learningRate),
  ]);
  const head = localizer.translate(
    'method|score|95% interval|status|difference from best|learning rate',
    '方法|得分|95%置信区间|结论|与最佳之差|学习率',
  );
  return {
    table: {
      head: head.split('|'),
      rows: [
        ...rows,
        [localizer.translate('baseline', '基线'), scoreFormatter.formatScore(baseline.score), '', '', '', ''],
      ],
      align: ['left', 'right', 'right', 'left', 'right', 'right'],
      highlightedRow: ranking.findIndex(({ name }) => name === highlightedMethods[0]),
    },
  };
}

/** Whether the baseline predicts each validation period's own mean, which is unavailable at prediction time. */
export function hasOracleBaseline({ metric, validation }: Verdict['plan']): boolean {
  return metric === 'r2' && validation === 'later';
}

function explainScore({ baseline: { majority }, plan }: Verdict, localizer: Localizer): string {
  if (hasOracleBaseline(plan)) {
    return localizer.translate(
      "The score is R², the fraction of the within-period variance that is explained. The baseline predicts each period's own mean, which is not available at prediction time.",
      '得分是R²，即各时段之内被模型解释的方差占比。基线预测的是该时段自身的均值，而这个值在预测时无法得知。',
    );
  }
  if (!majority) {
    return localizer.translate(
      'The score is R², the fraction of the variance that is explained. The baseline always predicts the mean.',
      '得分是R²，即模型所解释的方差占比。基线总是预测均值。',
    );
  }
  const [name, majorityFraction] = [localizer.quoteName(majority.name), formatPercent(majority.share)];
  return localizer.translate(
    `The score is balanced accuracy, which weights all classes equally. The baseline always predicts the majority class ${name}, which has ${majorityFraction} of the rows.`,
    `得分是平衡准确率，各类别的权重相同。基线总是预测多数类${name}，该类占全部行的${majorityFraction}。`,
  );
}

export function describeInsufficientSignal({ plan }: Verdict, localizer: Localizer): string {
  const { independentRows, trainingRows } = plan;
  const rows =
    independentRows < trainingRows
      ? localizer.formatCount(independentRows, 'independent row', '行相互独立的数据')
      : localizer.formatCount(independentRows, 'row', '行数据');
  return localizer.translate(
    `Either the features carry little information about the label, or ${rows} are too few to detect it.`,
    `要么这些特征与标签关系不大，要么${rows}太少，不足以看出规律。`,
  );
}

/** `highlightedMethods` are the names of the selected methods. */
export function createRankingSections(
  validationResult: Verdict,
  highlightedMethods: readonly string[],
  scoreFormatter: ScoreFormatter,
  context: MessageContext,
): Record<'ranking' | 'training', Section> {
  const { plan, ranking, findings } = validationResult;
  const { scores, sweep, losses } = createRankingFigures(validationResult, highlightedMethods, scoreFormatter, context);
  const hasRankedMethods = ranking.length > 0;
  return {
    ranking: {
      heading: context.translate('Validation ranking', '验证集上的排名'),
      blocks: [
        ...(hasRankedMethods ? [{ figures: [scores] }] : []),
        createRankingTable(validationResult, highlightedMethods, scoreFormatter, context),
        context.joinSentences(
          explainScore(validationResult, context),
          ranking.some(({ dropped }) => dropped) &&
            context.translate(
              'For a pruned method, the score and the difference from the best use the first folds only.',
              '被剪枝的方法，其得分及与最佳之差都只按最初几折计算。',
            ),
        ),
        ...createListBlocks(
          findings
            .filter(isPostTrainingFinding)
            .map((finding) => describeSearchFinding(finding, plan, scoreFormatter, context)),
        ),
      ],
    },
    training: {
      heading: context.translate('Training', '训练过程'),
      blocks: hasRankedMethods ? [{ figures: plan.learningRates.length > 1 ? [sweep, losses] : [losses] }] : [],
    },
  };
}
