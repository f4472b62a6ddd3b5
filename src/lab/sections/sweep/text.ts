import { formatNumber, formatPercent } from '../../../i18n/format.ts';
import type { Localizer } from '../../../i18n/localizer.ts';
import type { Verdict } from '../../../lesson/index.ts';
import type { SectionText } from '../../components/section.ts';
import { getMethodLabel } from '../../components/terms.ts';
import type { SweepEntry } from './jobs.ts';

export function getSectionText({ translate }: Localizer): SectionText {
  return {
    name: translate('Sweep', '学习率'),
    title: translate('Was it the method, or the learning rate?', '赢在方法，还是赢在学习率？'),
    introduction: [
      translate(
        'One race at one [learning rate](learningRate) settles little. A fair comparison tries every method at several rates, and repeats each trial with another [random seed](seed), which redraws the images and the [weight initialization](weightInitialization). Does the order of the methods hold from left to right?',
        '只在一个[学习率](learningRate)下比一场，说明不了多少问题。公平的比较要让每种方法都试过几个学习率，还要换几个[随机种子](seed)，重新抽取图片、重新做[权重初始化](weightInitialization)，多做几遍。学习率从小到大，名次会不会变？',
      ),
    ],
    explanation: [
      translate(
        'Preprocessing changes the size of the input as well as its shape, and larger inputs act much like a larger learning rate. So a method can win at one rate merely because that rate suits it. Compare each method at its own best learning rate. The results also vary from seed to seed, so each difference has a range of plausible values, its [confidence interval](confidenceInterval). Believe a difference only if that interval excludes zero.',
        '预处理不仅改变输入的形状，也改变它的大小，而放大输入的效果很像调高学习率。所以某种方法胜出，可能只是因为这个学习率恰好适合它。应当在各自的最佳学习率下比较。结果还会随种子波动，所以每个差值都有一个可能的范围，即[置信区间](confidenceInterval)；只有区间不包含 0 的差距才可信。',
      ),
    ],
  };
}

/** Returns each method's most accurate entry, in descending order. Excludes entries in which any run diverged. */
function selectBestEntries(entries: readonly SweepEntry[]): SweepEntry[] {
  return entries
    .filter(({ accuracy }) => accuracy.diverged === 0)
    .sort((a, b) => b.accuracy.mean - a.accuracy.mean)
    .filter((entry, i, sorted) => sorted.findIndex(({ method }) => method === entry.method) === i);
}

export function describeSweep(entries: readonly SweepEntry[], localizer: Localizer): string[] {
  const { translate } = localizer;
  const tieLabel = translate('too close to call', '难分高下');
  const verdictLabels: Record<Verdict, string> = {
    higher: translate('ahead', '领先'),
    lower: translate('behind', '落后'),
    unclear: tieLabel,
    same: tieLabel,
    diverged: translate('not comparable, since training diverged,', '因训练发散而无从比较'),
  };
  const entriesByVerdict = Map.groupBy(
    entries.filter(({ method }) => method === 'zca'),
    ({ verdict }) => verdictLabels[verdict],
  );
  const clauses = Array.from(entriesByVerdict, ([verdictLabel, group]) => {
    const rates = localizer.formatList(group.map(({ learningRate }) => formatNumber(learningRate)));
    return translate(`${verdictLabel} at ${rates}`, `学习率为${rates}时${verdictLabel}`);
  });
  const bestScoresText = localizer.formatTruncatedList(
    selectBestEntries(entries).map(
      ({ method, accuracy }) => `${getMethodLabel(method, localizer)} ${formatPercent(accuracy.mean)}`,
    ),
  );
  return [
    translate(`Against raw input, ZCA is ${clauses.join('; ')}.`, `ZCA白化与原始输入相比：${clauses.join('；')}。`),
    translate(`Each at its own best learning rate: ${bestScoresText}.`, `各取最佳学习率：${bestScoresText}。`),
  ];
}
