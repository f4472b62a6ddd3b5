import { formatNumber } from '../../../i18n/format.ts';
import type { Localizer } from '../../../i18n/localizer.ts';
import type { Contrast, DeadPixelTrap } from '../../../lesson/index.ts';
import { formatScoreDifference } from '../../components/format.ts';
import type { SectionText } from '../../components/section.ts';
import type { Settings } from '../../settings.ts';

export function getSectionText({ translate }: Localizer): SectionText {
  return {
    name: translate('Traps', '陷阱'),
    title: translate('Three mistakes that raise no error', '三个不报错的坑'),
    introduction: [
      translate(
        'Each of these looks reasonable in code, runs to the end, and prints an accuracy. The only way to learn what it cost is to train with and without it.',
        '这些写法看上去都合情合理，程序能顺利跑完，也会给出一个准确率。想知道代价有多大，只能把对的和错的各训练一遍。',
      ),
    ],
    explanation: [
      translate(
        'The fixes are short. Leave a constant feature unscaled. Fit the preprocessing once, on the training set, and apply that same transform to everything else; anything else is [data leakage](dataLeakage). Sort by [eigenvalue](eigenvalue) before you choose [principal components](principalComponent).',
        '对策都很简单：常数特征不要缩放；预处理只在训练集上拟合一次，之后对所有数据都用同一个变换，否则就是[数据泄漏](dataLeakage)；挑选[主成分](principalComponent)之前，先按[特征值](eigenvalue)排序。',
      ),
    ],
  };
}

export function getPitfallLabels({ translate }: Localizer): Record<Settings['trap'], string> {
  return {
    'tiny-divisor': translate('Dividing by std\u00a0+\u00a01e-8', '除以 std\u00a0+\u00a01e-8'),
    leak: translate('Fitting on the test set', '在测试集上拟合'),
    'wrong-end': translate('Keeping the wrong components', '留错了主成分'),
  };
}

export function getPitfallDescriptions({ translate }: Localizer): Record<Settings['trap'], string> {
  return {
    'tiny-divisor': translate(
      'The 1e-8 avoids dividing by a standard deviation (std) of zero. But take the statistics from a clean or small sample, in which some pixels never light. When one of them does light, it reaches the network a hundred million times too large.',
      '加上 1e-8 本是为了避免标准差（std）为零时除以零。可如果均值和标准差取自一批干净或少量的图片，其中有些像素从未亮过，那么它们一旦亮起，送进网络的数值就会被放大一亿倍。',
    ),
    leak: translate(
      'Preprocessing is part of the model. Fitted again on the test set, it learns from data that should be unseen, which is called data leakage. It also gives the network features that no longer mean what they did in training.',
      '预处理是模型的一部分。在测试集上重新拟合，既用到了本不该看的数据，造成数据泄漏，又让特征的含义与训练时对不上。',
    ),
    'wrong-end': translate(
      'Many eigensolvers list the smallest eigenvalue first. Take the first k eigenvectors without checking, and you keep the principal components along which the data varies least.',
      '不少特征值求解器按从小到大的顺序返回结果。不加检查就取前 k 个特征向量，留下的恰恰是数据变化最小的主成分。',
    ),
  };
}

export function getCaseLabels({ translate }: Localizer): Record<string, string> {
  return {
    tanh: 'tanh',
    relu: 'ReLU',
    standardized: translate('Standardizing', '标准化'),
    pca: translate('PCA whitening', 'PCA 白化'),
    smallest: translate('PCA whitening', 'PCA 白化'),
  };
}

export function describeDeadPixels({ deadPixels, largestInput }: DeadPixelTrap, { translate }: Localizer): string {
  const maxInputText = formatNumber(largestInput);
  return translate(
    `In a typical run, ${deadPixels === 1 ? '1 pixel is' : `${deadPixels} pixels are`} constant in that sample, and the largest input is ${maxInputText}.`,
    `这批图片里有${deadPixels}个像素始终不变，送进网络的数值最大为${maxInputText}（均取各次实验的中位数）。`,
  );
}

export function describePitfall(name: string, comparison: Contrast, { translate }: Localizer): string {
  const differenceText = translate(
    `(${formatScoreDifference(comparison)} percentage points)`,
    `（${formatScoreDifference(comparison)}个百分点）`,
  );
  const verdictText = {
    lower: translate(`clearly lowers the accuracy ${differenceText}`, `让准确率明显下降${differenceText}`),
    higher: translate(
      `raises the score ${differenceText}, which does not make it right`,
      `让得分变高了${differenceText}，但错的终究是错的`,
    ),
    unclear: translate(
      `makes no clear difference this time ${differenceText}`,
      `这次没有造成明显差别${differenceText}`,
    ),
    same: translate('makes no difference this time', '这次没有造成任何差别'),
    diverged: translate('cannot be measured, since training diverged', '的影响无法衡量，因为训练发散了'),
  }[comparison.verdict];
  return translate(`${name}: the mistake ${verdictText}.`, `${name}：错误的写法${verdictText}。`);
}
