import { formatNumber, formatPercent, subtractPercentages } from '../../i18n/format.ts';
import { type Accuracy, findBestIndex, type Verdict } from '../contrast.ts';
import { lessonProtocol } from '../protocol.ts';
import type { AccuracyRound, SkewRound, SweepRound } from '../sections/training.ts';
import {
  filterFindings,
  formatConditionNumber,
  formatPoints,
  type LessonLocalizer,
  type SectionText,
  toSentenceCase,
} from './lesson-localizer.ts';

export function describeAccuracy({ inputs }: AccuracyRound, localizer: LessonLocalizer): SectionText {
  const [, ...preprocessedInputs] = inputs;
  const zca = inputs[inputs.length - 1];
  const tiedInputs = preprocessedInputs.filter(
    ({ verdict, difference }) => ['unclear', 'same'].includes(verdict) && localizer.isSmallDifference(difference),
  );
  const tiedInputNames = localizer.formatList(tiedInputs.map(({ input }) => localizer.formatInputName(input)));
  return {
    title: localizer.translate('Does accuracy follow?', '准确率会跟着提高吗？'),
    intro: localizer.translate(
      'The same network trains on each input in turn. If a low condition number were all that mattered, the whitened inputs would win.',
      '用同一个网络分别在每种输入上训练。如果条件数越小就越好，白化后的输入应该胜出。',
    ),
    table: {
      head: [
        localizer.translate('input', '输入'),
        localizer.translate('test accuracy', '测试准确率'),
        localizer.translate('against raw', '与原始输入之差'),
      ],
      rows: inputs.map((row, i) => [
        localizer.formatInputName(row.input),
        localizer.formatAccuracy(row.accuracy),
        i > 0 ? localizer.formatDifference(row) : '',
      ]),
    },
    findings: filterFindings(
      tiedInputs.length > 0 &&
        (localizer.settings.seeds.length > 1
          ? localizer.translate(
              `${toSentenceCase(tiedInputNames)} made no difference that stands out from chance.`,
              `${tiedInputNames}带来的差别没有超出随机波动。`,
            )
          : localizer.translate(
              `One seed cannot tell ${tiedInputNames} from raw input: differences this small come and go with the seed.`,
              `单凭一个种子，分不出${tiedInputNames}与原始输入的高下：这么小的差距，换个种子就可能消失。`,
            )),
      ...preprocessedInputs
        .filter((row) => !tiedInputs.includes(row))
        .map((row) =>
          localizer.describeContrast(localizer.formatInputName(row.input), localizer.formatInputName('raw'), row),
        ),
      zca.verdict === 'lower' &&
        localizer.translate(
          'Better conditioning does not guarantee better accuracy. Whitening cannot tell signal from noise, and it amplifies the low-variance principal components most, which hold mainly noise. The network memorizes that noise, which is called overfitting.',
          '条件数变好，准确率未必变好。白化分不清信号和噪声，被它放大得最多的是方差小的主成分，而那里主要是噪声。网络把这些噪声也记了下来，这就是过拟合。',
        ),
    ),
  };
}

export function describeSkew({ inputs, saturated }: SkewRound, localizer: LessonLocalizer): SectionText {
  const factor = formatNumber(localizer.settings.skew);
  const [raw, standardized, zca] = inputs;
  const [before, after] = [saturated.before, saturated.after].map((fraction) => formatPercent(fraction));
  const describeChange = (row: SkewRound['inputs'][number]): string =>
    localizer.describeContrast(
      localizer.translate(
        `after rescaling, ${localizer.formatInputName(row.input)}`,
        `缩放后${localizer.formatInputName(row.input)}`,
      ),
      localizer.translate('its earlier result', '缩放前'),
      row,
    );
  return {
    title: localizer.translate('What if the feature scales differ?', '如果特征尺度不同呢？'),
    intro: localizer.translate(
      `Every third pixel is multiplied by ${factor}, as if it had been recorded in another unit. That changes its feature scale, and no information is gained or lost.`,
      `把每三个像素中的一个乘以${factor}，就像换了一种计量单位。改变的只是特征尺度，信息既没有增加，也没有减少。`,
    ),
    table: localizer.createContrastTable(
      [
        localizer.translate('input', '输入'),
        localizer.translate('condition number', '条件数'),
        localizer.translate('rescaled', '缩放后'),
        localizer.translate('before', '缩放前'),
      ],
      inputs.map((row) => [
        [localizer.formatInputName(row.input), formatConditionNumber(row.effectiveConditionNumber)],
        row,
      ]),
    ),
    findings: filterFindings(
      describeChange(raw),
      raw.verdict === 'lower' &&
        saturated.after > saturated.before + 0.01 &&
        localizer.translate(
          `Large inputs push tanh to its flat ends, where gradients vanish. That is saturation: ${after} of the first layer's outputs start saturated, against ${before} before.`,
          `过大的输入把tanh推到了两端的饱和区，那里几乎没有梯度：训练开始时，第一层有${after}的输出处于饱和，缩放前是${before}。`,
        ),
      standardized.verdict === 'same'
        ? localizer.translate(
            'Standardizing divides the factor out again, and gets back exactly the score that it had.',
            '标准化把这个倍数又除了回去，准确率与缩放前完全相同。',
          )
        : describeChange(standardized),
      describeChange(zca),
    ),
  };
}

/** Returns the maximum minus the minimum mean accuracy, or NaN if any run diverged. */
function computeAccuracyRange(accuracies: Accuracy[]): number {
  const means = accuracies.map(({ mean, diverged }) => (diverged > 0 ? Number.NaN : mean));
  return subtractPercentages(Math.max(...means), Math.min(...means));
}

function listSweepFindings({ rates }: SweepRound, localizer: LessonLocalizer): string[] {
  const describeRates = (verdicts: Verdict[], formatFinding: (rateList: string) => string): string | false => {
    const matchingRates = rates.filter(({ verdict }) => verdicts.includes(verdict));
    return (
      matchingRates.length > 0 &&
      formatFinding(localizer.formatList(matchingRates.map(({ learningRate }) => learningRate)))
    );
  };
  const [zca, raw] = [rates.map(({ accuracy }) => accuracy), rates.map(({ baseline }) => baseline)];
  const [zcaRange, rawRange] = [computeAccuracyRange(zca), computeAccuracyRange(raw)];
  const [bestZca, bestRaw] = [zca, raw].map((accuracies) => accuracies[findBestIndex(accuracies)]?.mean);
  return filterFindings(
    describeRates(['higher'], (rateList) =>
      localizer.translate(`ZCA was ahead at ${rateList}.`, `学习率为${rateList}时，ZCA 领先。`),
    ),
    describeRates(['lower'], (rateList) =>
      localizer.translate(`Raw input was ahead at ${rateList}.`, `学习率为${rateList}时，原始输入领先。`),
    ),
    describeRates(['unclear', 'same'], (rateList) =>
      localizer.translate(
        `At ${rateList} these runs cannot tell which is ahead.`,
        `学习率为${rateList}时，现有的实验还分不出高下。`,
      ),
    ),
    describeRates(['diverged'], (rateList) =>
      localizer.translate(`At ${rateList} training diverged.`, `学习率为${rateList}时，训练发散了。`),
    ),
    !Number.isNaN(zcaRange + rawRange) &&
      localizer.translate(
        `Across the learning rates, accuracy moved by ${formatPoints(rawRange)} percentage points on raw input and by ${formatPoints(zcaRange)} after ZCA. Their best scores were ${formatPercent(bestRaw)} and ${formatPercent(bestZca)}.`,
        `随着学习率变化，原始输入的准确率上下相差${formatPoints(rawRange)}个百分点，ZCA 相差${formatPoints(zcaRange)}个百分点；两者的最好成绩分别是${formatPercent(bestRaw)}和${formatPercent(bestZca)}。`,
      ),
    rawRange > 1.5 * zcaRange + 0.02 &&
      localizer.translate(
        'After whitening, the choice of learning rate matters less here.',
        '在这份数据上，白化后的输入对学习率不那么挑剔。',
      ),
  );
}

export function describeSweep(result: SweepRound, localizer: LessonLocalizer): SectionText {
  const { steps } = lessonProtocol.sweep;
  return {
    title: localizer.translate('How much does the learning rate matter?', '学习率的影响有多大？'),
    intro: localizer.translate(
      `A comparison at one learning rate may only show which input suits that rate. Here each rate gets ${steps} steps.`,
      `只在一个学习率下比较，得到的也许只是哪种输入更适合这个学习率。下面每个学习率各训练${steps}步。`,
    ),
    table: localizer.createContrastTable(
      [
        localizer.translate('learning rate', '学习率'),
        localizer.formatInputName('zca'),
        localizer.formatInputName('raw'),
      ],
      result.rates.map((row) => [[String(row.learningRate)], row]),
    ),
    findings: listSweepFindings(result, localizer),
  };
}
