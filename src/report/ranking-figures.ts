import type { RankedMethod, Verdict } from '../analysis/index.ts';
import type { Localizer } from '../i18n/localizer.ts';
import type { Figure } from './blocks.ts';
import { formatMethodList, formatMethodName, getMethodStyleIndex } from './methods.ts';
import type { ScoreFormatter } from './score-formatter.ts';

export function createRankingFigures(
  { ranking, baseline }: Verdict,
  highlightedMethods: readonly string[],
  scoreFormatter: ScoreFormatter,
  localizer: Localizer,
): Record<'scores' | 'sweep' | 'losses', Figure> {
  const { metricName: metric, unit } = scoreFormatter;
  const names = ranking.map(({ name }) => name).sort();
  const methods = ranking.map((entry) => ({
    ...entry,
    name: formatMethodName(entry.name, localizer),
    styleIndex: getMethodStyleIndex(entry.name, names),
    highlighted: highlightedMethods.includes(entry.name),
  }));
  // R² has no lower bound, so a negative score or a distant baseline would compress the axis range of the other methods.
  const isBelowBaseline = ({ score }: RankedMethod): boolean =>
    unit === 'number' && score.mean < 0 && ranking[0].score.mean > 0;
  const plottedMethods = methods.filter((entry) => !isBelowBaseline(entry));
  const omittedNames = formatMethodList(
    ranking.filter(isBelowBaseline).map(({ name }) => name),
    localizer,
  );
  const minScore = Math.min(...plottedMethods.map(({ score }) => score.mean));
  const showBaseline = minScore - baseline.score < 1 - minScore;
  return {
    scores: {
      title: localizer.translate('Validation score of each method', '各方法的验证得分'),
      caption: localizer.joinSentences(
        localizer.translate(
          "Each method's learning rate is chosen by validation loss.",
          '各方法的学习率按验证损失选定。',
        ),
        localizer.translate(
          'Bars are 95% confidence intervals. They can overlap even if the paired difference in the table is significant.',
          '线段是95%置信区间。即使线段重叠，表中的配对差值仍可能是显著的。',
        ),
        highlightedMethods.length > 0 && localizer.translate('Selected methods are in bold.', '粗体是选中的方法。'),
        omittedNames &&
          localizer.translate(
            `Below the baseline, and not plotted: ${omittedNames}.`,
            `低于基线，因此没有画出：${omittedNames}。`,
          ),
      ),
      chart: {
        kind: 'scores',
        unit,
        xLabel: metric,
        scores: plottedMethods.map(({ name, styleIndex, score, highlighted }) => ({
          name,
          styleIndex,
          ...score,
          highlighted,
          text: scoreFormatter.formatScore(score.mean),
        })),
        baseline: showBaseline ? { name: localizer.translate('baseline', '基线'), value: baseline.score } : undefined,
      },
    },
    sweep: {
      title: localizer.translate('Validation score at each learning rate', '不同学习率下的验证得分'),
      caption: localizer.translate(
        'Computed on the first folds only. The chosen rate has the lowest validation loss, and not always the highest score. A flat line means that the method is insensitive to the learning rate.',
        '只用了最初的几折。选定的学习率验证损失最低，得分却不一定最高。曲线越平，说明该方法对学习率越不敏感。',
      ),
      chart: {
        kind: 'sweep',
        unit,
        xLabel: localizer.translate('learning rate', '学习率'),
        yLabel: metric,
        series: methods.map(({ name, styleIndex, sweep }) => ({
          name,
          styleIndex,
          points: sweep.map(({ learningRate, score }) => ({ rate: learningRate, mean: score?.mean ?? Number.NaN })),
        })),
      },
    },
    losses: {
      title: localizer.translate('Training loss', '训练损失'),
      caption: localizer.translate(
        "At each method's chosen learning rate, averaged over its runs.",
        '各方法在选定的学习率下多次训练的平均值。',
      ),
      chart: {
        kind: 'curves',
        height: 300,
        log: true,
        xLabel: localizer.translate('step', '步数'),
        yLabel: localizer.translate('training loss', '训练损失'),
        series: methods.map(({ name, styleIndex, losses }) => ({ name, styleIndex, ...losses })),
      },
    },
  };
}
