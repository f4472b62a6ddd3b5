import { formatPercent } from '../../../i18n/format.ts';
import type { Localizer } from '../../../i18n/localizer.ts';
import type { SectionText } from '../../components/section.ts';
import { getCommonTerms, getMethodLabel } from '../../components/terms.ts';
import { describeDiagnosis } from '../../diagnosis/text.ts';
import type { Settings } from '../../settings.ts';
import type { PlaygroundResult } from './jobs.ts';

export function getSectionText({ translate }: Localizer): SectionText {
  return {
    name: translate('Playground', '游乐场'),
    title: translate('The same problem, before and after', '同一道题，预处理前后'),
    introduction: [
      translate(
        'Two identical networks get the same shifted, stretched and tilted points, preprocessed differently. A [decision boundary](decisionBoundary) that separates the classes still exists. Can gradient descent find it?',
        '两个相同的网络拿到同一组经过平移、拉伸和倾斜的点，只是预处理不同。能分开两类的[决策边界](decisionBoundary)依然存在，可梯度下降还找得到它吗？',
      ),
    ],
    explanation: [
      translate(
        '[Weight initialization](weightInitialization) assumes that the input is centred and about 1 in size. A shift moves the points away from where the units change their output, and a stretch leaves no learning rate that suits both directions. Centring undoes the shift. Standardizing undoes a stretch along an axis; a tilted one leaves the input [ill-conditioned](illConditioned), and takes whitening.',
        '[权重初始化](weightInitialization)默认输入以0为中心、大小约为1。平移让数据远离了各单元输出发生变化的地带；拉伸则让任何一个学习率都顾不了两个方向。中心化能抵消平移，标准化能抵消沿坐标轴的拉伸，而倾斜的拉伸会让输入依然[病态](illConditioned)，只能靠白化。',
      ),
    ],
  };
}

export function getNormalizationLabels({ translate }: Localizer): Record<Settings['normalization'], string> {
  return {
    none: translate('None', '无'),
    batch: translate('Batch', '批归一化'),
    layer: translate('Layer', '层归一化'),
  };
}

export function formatNetworkName(index: number, input: string, localizer: Localizer): string {
  return localizer.translate(
    `${'AB'[index]} (${getMethodLabel(input, localizer)})`,
    `${'AB'[index]}（${getMethodLabel(input, localizer)}）`,
  );
}

/** Drawn points have no test set, so their accuracy is the training accuracy. */
export function getAccuracyLabel({ shape }: Settings, localizer: Localizer): string {
  return shape === 'drawn'
    ? localizer.translate('Training accuracy', '训练准确率')
    : getCommonTerms(localizer).accuracy;
}

const TARGET_ACCURACY = 0.95;
/** A smaller accuracy difference is within the variation between seeds. */
const MIN_CLEAR_DIFFERENCE = 0.05;

function describeAccuracies(
  { epoch, networks }: PlaygroundResult,
  names: string[],
  settings: Settings,
  localizer: Localizer,
): string {
  const { translate } = localizer;
  const [a, b] = networks.map(({ accuracies }) => accuracies[epoch]);
  const metricLabel = getAccuracyLabel(settings, localizer).toLowerCase();
  const scoresText = translate(
    `After ${localizer.formatCount(epoch, 'epoch', '轮')}, ${metricLabel} is ${formatPercent(a)} for ${names[0]} and ${formatPercent(b)} for ${names[1]}.`,
    `训练${epoch}轮后，${names[0]}的${metricLabel}为${formatPercent(a)}，${names[1]}为${formatPercent(b)}。`,
  );
  if (settings.inputA === settings.inputB) {
    return localizer.joinSentences(
      scoresText,
      translate('They are given the same input, so they are the same network.', '两者的输入相同，所以是同一个网络。'),
    );
  }
  const targetText = formatPercent(TARGET_ACCURACY, 0);
  const firstTargetEpochs = networks.map(({ accuracies }) =>
    accuracies.findIndex((accuracy) => accuracy >= TARGET_ACCURACY),
  );
  const [progressTextA, progressTextB] = firstTargetEpochs.map((firstEpoch, index) =>
    firstEpoch < 0
      ? translate(`${'AB'[index]} has not reached ${targetText}`, `${'AB'[index]}还没有达到过${targetText}`)
      : translate(
          `${'AB'[index]} first reached ${targetText} at epoch ${firstEpoch}`,
          `${'AB'[index]}在第${firstEpoch}轮首次达到${targetText}`,
        ),
  );
  return localizer.joinSentences(
    scoresText,
    a !== b &&
      Math.abs(a - b) < MIN_CLEAR_DIFFERENCE &&
      translate(
        'With one seed, so small a difference may be random variation.',
        '这只是一个种子的结果，这么小的差距也许只是随机波动。',
      ),
    Math.max(...firstTargetEpochs) >= 0 &&
      translate(`${progressTextA}; ${progressTextB}.`, `${progressTextA}；${progressTextB}。`),
  );
}

export function describePlayground(result: PlaygroundResult, settings: Settings, localizer: Localizer): string[] {
  const { translate } = localizer;
  const { networks, diagnoses = [] } = result;
  const { units, activation, normalization, features, init } = settings;
  const names = networks.map(({ input }, index) => formatNetworkName(index, input, localizer));
  const isLinear = units.length === 0 || (activation === 'linear' && normalization !== 'layer');
  return [
    !networks.some(({ diverged }) => diverged) && describeAccuracies(result, names, settings, localizer),
    ...diagnoses.map(
      (diagnosis, index) => diagnosis !== null && describeDiagnosis(names[index], diagnosis, settings, localizer),
    ),
    isLinear &&
      features === 'plain' &&
      translate(
        'Without a nonlinear activation function, the decision boundary can only be straight.',
        '没有非线性的激活函数，决策边界只能是直线。',
      ),
    init === 0 &&
      units.length > 0 &&
      settings.dropout === 0 &&
      translate(
        'Units that all start at 0 get the same gradient, so those of one layer stay alike.',
        '权重全从0出发，同一层的单元得到的梯度相同，所以始终一模一样。',
      ),
  ].filter((sentence) => sentence !== false);
}
