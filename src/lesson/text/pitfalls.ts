import { formatNumber } from '../../i18n/format.ts';
import { lessonProtocol } from '../protocol.ts';
import type { DeadPixelTrap, LeakTrap, SpectrumTrap } from '../sections/pitfalls.ts';
import { filterFindings, formatNounCount, type LessonLocalizer, type SectionText } from './lesson-localizer.ts';

export function describeLeak({ standardized, pca }: LeakTrap, localizer: LessonLocalizer): SectionText {
  const baselineLabel = localizer.translate("the training set's fit", '沿用训练集的参数');
  return {
    title: localizer.translate('Pitfall: fitting on the test set', '陷阱：在测试集上拟合'),
    intro: localizer.translate(
      'Preprocessing is part of the model, so it is learned from the training set and then only applied. Here the test set gets a fit of its own.',
      '预处理是模型的一部分：只能从训练集学习，之后原样套用。这里故意让测试集自己重新拟合一次。',
    ),
    table: localizer.createContrastTable(
      [
        localizer.translate('method', '方法'),
        localizer.translate('refitted', '重新拟合'),
        localizer.translate('correct', '正确做法'),
      ],
      [
        [[localizer.formatInputName('standardized')], standardized],
        [[localizer.formatInputName('pca')], pca],
      ],
    ),
    findings: filterFindings(
      localizer.describeContrast(
        localizer.translate("using the test set's own mean and standard deviation", '改用测试集自己的均值和标准差后'),
        baselineLabel,
        standardized,
      ),
      localizer.describeContrast(localizer.translate('refitting PCA', '重新拟合PCA后'), baselineLabel, pca),
      pca.verdict === 'lower' &&
        localizer.translate(
          'A new fit finds new principal components, so the columns no longer mean what the network learned.',
          '重新拟合得到的是另一组主成分，每一列的含义都与网络学到的不同了。',
        ),
      localizer.translate(
        'Whichever way the score moves, it is data leakage: in real use a sample arrives alone, with no test set to fit on.',
        '无论分数升还是降，这都是数据泄漏：实际使用时样本是一个一个来的，并没有测试集可供拟合。',
      ),
    ),
  };
}

export function describeSpectrum({ smallest }: SpectrumTrap, localizer: LessonLocalizer): SectionText {
  const { components } = localizer.settings;
  const [smallestLabel, largestLabel] = [
    localizer.translate(`the smallest ${components}`, `最小的${components}个`),
    localizer.translate(`the largest ${components}`, `最大的${components}个`),
  ];
  return {
    title: localizer.translate('Pitfall: keeping the wrong principal components', '陷阱：留错了主成分'),
    intro: localizer.translate(
      `Many eigensolvers list the smallest eigenvalue first. Taking their first ${components} columns then keeps the directions in which the data varies least.`,
      `许多特征值求解器按从小到大排列结果。这时直接取前${components}列，留下的恰恰是数据变化最小的方向。`,
    ),
    table: localizer.createContrastTable(
      [localizer.translate('method', '方法'), smallestLabel, largestLabel],
      [[[localizer.formatInputName('pca')], smallest]],
    ),
    findings: filterFindings(
      localizer.describeContrast(
        localizer.translate(`keeping ${smallestLabel}`, `保留${smallestLabel}时`),
        localizer.translate(`keeping ${largestLabel}`, `保留${largestLabel}主成分`),
        smallest,
      ),
      smallest.verdict === 'lower' &&
        localizer.translate(
          'Sort by eigenvalue before you reduce the dimension.',
          '降维之前，先按特征值从大到小排序。',
        ),
    ),
  };
}

/** Correct standardization of a few hundred rows cannot produce an input this large. */
const MAX_PLAUSIBLE_INPUT = 1e5;

export function isEpsilonGuardHarmful({ tanh, relu }: DeadPixelTrap): boolean {
  return [tanh, relu].some(
    ({ verdict, accuracy, baseline }) => verdict === 'lower' || accuracy.diverged > baseline.diverged,
  );
}

export function describeDeadPixels(result: DeadPixelTrap, localizer: LessonLocalizer): SectionText {
  const { data, trainRows } = localizer.settings;
  const sampleRowCount = Math.min(trainRows, lessonProtocol.deadPixels.sampleRows);
  const source =
    data === 'glyphs'
      ? localizer.translate('rows of glyphs that have no noise', '不带噪声的字形')
      : localizer.translate(`the first ${sampleRowCount} training rows`, `训练集的前${sampleRowCount}行`);
  const largestInputText = formatNumber(result.largestInput);
  const activations = [
    ['tanh', result.tanh],
    ['ReLU', result.relu],
  ] as const;
  const hasSilentFailure = activations.some(
    ([, { verdict, accuracy }]) => verdict === 'lower' && accuracy.diverged === 0,
  );
  return {
    title: localizer.translate('Pitfall: dividing by std + 1e-8', '陷阱：除以std + 1e-8'),
    intro: localizer.translate(
      `Adding 1e-8 avoids a division by zero, until a pixel that had always been dark lights up. Here each mean and standard deviation (std) comes from ${source}. The correct version leaves a constant pixel unscaled.`,
      `加上1e-8能避免除以零，可一旦某个从未亮过的像素亮起来，麻烦就来了。这里的均值和标准差（std）取自${source}。正确的做法是不缩放恒定的像素。`,
    ),
    table: localizer.createContrastTable(
      [localizer.translate('activation', '激活函数'), 'std + 1e-8', localizer.translate('correct', '正确做法')],
      activations.map(([name, contrast]) => [[name], contrast]),
    ),
    findings: filterFindings(
      localizer.translate(
        `Those rows have ${formatNounCount(result.deadPixels, 'constant pixel')}, and the network received a value as large as ${largestInputText}.`,
        `这些样本中${result.deadPixels > 0 ? `有${result.deadPixels}个` : '没有'}恒定不变的像素，送进网络的数值最大达到${largestInputText}。`,
      ),
      result.largestInput < MAX_PLAUSIBLE_INPUT &&
        !isEpsilonGuardHarmful(result) &&
        localizer.translate('On this data, the pitfall seldom has an effect.', '在这份数据上，这个陷阱很少造成影响。'),
      ...activations.map(([name, contrast]) =>
        localizer.describeContrast(
          localizer.translate(`under ${name}, dividing by std + 1e-8`, `除以std + 1e-8后${name}网络`),
          localizer.translate('the correct version', '正确做法'),
          contrast,
        ),
      ),
      hasSilentFailure &&
        localizer.translate(
          'The damage can come with no error and no NaN to warn of it.',
          '出了这种问题，可能既没有报错，也没有NaN来提醒你。',
        ),
    ),
  };
}
