import { formatNumber, formatPercent, formatSignificant } from '../../../i18n/format.ts';
import type { Localizer } from '../../../i18n/localizer.ts';
import { classifyChange } from '../../components/format.ts';
import type { SectionText } from '../../components/section.ts';
import type { Settings } from '../../settings.ts';
import type { CloudResult } from './scene.ts';

type CloudStage = Settings['stage'];

export function getSectionText({ translate }: Localizer): SectionText {
  return {
    name: translate('Point cloud', '点云'),
    title: translate('Why does gradient descent zigzag?', '梯度下降为什么会走“之”字？'),
    introduction: [
      translate(
        'A linear model learns from this cloud of points by taking small steps downhill on its [loss](loss), which is called [gradient descent](gradientDescent). Drag the three handles to move, stretch and tilt the cloud, then step through the methods. Which of them straighten the path?',
        '一个线性模型沿着[损失](loss)下降的方向一小步一小步地拟合这团点，这就是[梯度下降](gradientDescent)。拖动三个控制点，把点云挪开、拉长、转斜，再依次试试各种方法：哪些能让下降的路线变直？',
      ),
    ],
    explanation: [
      translate(
        'The loss is steep in directions where the data is wide, and shallow where it is narrow. Gradient descent has one step size for both, the [learning rate](learningRate). The steep direction limits that rate, so progress in the shallow direction is slow. Such data is [ill-conditioned](illConditioned).',
        '数据铺得越开的方向，损失曲面越陡；挤得越紧的方向，曲面越平。可是梯度下降只有一个步长，即[学习率](learningRate)：为了不在陡的方向上冲过头，步子只能放小，平的方向上就只好慢慢挪。这样的数据称为[病态](illConditioned)的。',
      ),
      translate(
        'The [condition number](conditionNumber) measures how ill-conditioned it is. It is the variance along the widest direction divided by the variance along the narrowest: the largest [eigenvalue](eigenvalue) of the [covariance matrix](covarianceMatrix) over the smallest. [Standardizing](standardization) corrects a stretch that runs along the axes, and does nothing for one that runs at 45°. [Whitening](whitening) corrects both. It starts with principal component analysis ([PCA](pca)), which rotates the cloud onto its own axes, the [principal components](principalComponent). Zero-phase component analysis ([ZCA](zca)) is whitening that rotates back afterwards.',
        '[条件数](conditionNumber)衡量的正是病态的程度。它等于最宽方向的方差除以最窄方向的方差，也就是[协方差矩阵](covarianceMatrix)最大与最小[特征值](eigenvalue)之比。点云顺着坐标轴拉长，[标准化](standardization)就能纠正；斜着 45° 拉长，标准化便无能为力。[白化](whitening)则两种都能对付。它先做主成分分析（[PCA](pca)），把点云转到它自己的轴，即[主成分](principalComponent)上；白化之后再转回去，就是零相位成分分析（[ZCA](zca)）。',
      ),
      translate(
        'Centring leaves the condition number unchanged, and can still help. The model’s [bias](bias) is a weight on an input that is always 1, and a cloud far from the origin makes the loss very steep along its mean. The condition number with the bias counts that extra input, so it is the one that governs gradient descent.',
        '中心化不改变条件数，却照样可能有用。模型的[偏置](bias)相当于一个权重，对应的输入恒为1；点云离原点越远，损失曲面沿均值的方向就越陡。“含偏置的条件数”把这个输入也算了进去，它才是梯度下降真正面对的那个数。',
      ),
    ],
  };
}

export function getStageLabels({ translate }: Localizer): Record<CloudStage, string> {
  return {
    none: translate('Raw', '原始'),
    center: translate('Centre', '中心化'),
    'max-abs': translate('Scale', '归一化'),
    standardize: translate('Standardize', '标准化'),
    pca: 'PCA',
    'keep-one': translate('Keep one', '降维'),
    'pca-whiten': translate('Whiten', '白化'),
    zca: 'ZCA',
  };
}

function getStageDescriptions({ translate }: Localizer): Record<CloudStage, string> {
  return {
    none: translate(
      'This is the data as it came, with two features for each point x.',
      '这是未经处理的数据，每个点 x 有两个特征。',
    ),
    center: translate(
      'Centring subtracts the mean, μ. The cloud slides to the origin and keeps its shape.',
      '中心化就是减去均值 μ：点云平移到原点，形状不变。',
    ),
    'max-abs': translate(
      'Scaling divides each feature by its largest absolute value, so every point lies between −1 and 1.',
      '归一化把每个特征除以它的最大绝对值，所有点都落在 −1 到 1 之间。',
    ),
    standardize: translate(
      'Standardizing centres each feature and divides it by its standard deviation, σ. Any correlation stays.',
      '标准化先减均值，再把每个特征除以各自的标准差 σ；特征之间的相关性不受影响。',
    ),
    pca: translate(
      'Principal component analysis (PCA) centres the cloud and rotates it onto its principal components, V: the eigenvectors of the covariance matrix. The features are now uncorrelated.',
      '主成分分析（PCA）先中心化，再把点云转到主成分 V（协方差矩阵的特征向量）上，两个特征从此不再相关。',
    ),
    'keep-one': translate(
      'Dimensionality reduction keeps the first principal component, v₁, and drops the other, along with its information.',
      '降维只留下第一主成分 v₁，另一个主成分连同其中的信息一起丢掉。',
    ),
    'pca-whiten': translate(
      'Whitening follows PCA by dividing each principal component by the square root of its eigenvalue, λ.',
      '白化在 PCA 之后，再把每个主成分除以对应特征值 λ 的平方根。',
    ),
    zca: translate(
      'Zero-phase component analysis (ZCA) whitens and then rotates back, which of all ways to whiten moves the centred points least.',
      '零相位成分分析（ZCA）在白化之后再转回去。在所有白化方法中，它对中心化后的数据改动最小。',
    ),
  };
}

/** Rounding hides the factor n / (n − 1) = 140/139 between a covariance and a second moment. */
const roundToTenth = (conditionNumber: number): number => Math.round(10 * conditionNumber) / 10;

export const formatConditionNumber = (conditionNumber: number): string => formatNumber(roundToTenth(conditionNumber));

export function describeCloud(result: CloudResult, stage: CloudStage, localizer: Localizer): string[] {
  const { translate } = localizer;
  const { steps, rawSteps, lossLeft } = result;
  const describeChange = (current: number, raw: number): string => {
    const [to, from] = [current, raw].map(formatConditionNumber);
    return {
      same: stage === 'none' ? translate(`is ${to}`, `为${to}`) : translate(`stays at ${to}`, `仍是${to}`),
      lower: translate(`falls from ${from} to ${to}`, `从${from}降到${to}`),
      higher: translate(`rises from ${from} to ${to}`, `从${from}升到${to}`),
    }[classifyChange(roundToTenth(current), roundToTenth(raw))];
  };
  const changeWithoutBias = describeChange(result.conditionNumber, result.rawConditionNumber);
  const changeWithBias = describeChange(result.conditionNumberWithBias, result.rawConditionNumberWithBias);
  const stepsText =
    steps === 1
      ? translate('a single step', '一步到位')
      : translate(`${formatSignificant(steps, 9)} steps`, `需要${steps}步`);
  const rawStepsText =
    steps === rawSteps
      ? ''
      : translate(`, against ${formatSignificant(rawSteps, 9)} on raw data`, `，原始数据则要${rawSteps}步`);
  const remainingLoss = formatPercent(lossLeft, 0);
  const finding =
    stage === 'keep-one'
      ? translate(
          `With one weight and the bias, gradient descent takes ${stepsText}, and leaves ${remainingLoss} of the loss.`,
          `只剩一个权重和偏置，梯度下降${stepsText}，损失还剩${remainingLoss}。`,
        )
      : translate(
          `The condition number ${changeWithoutBias}, and with the bias it ${changeWithBias}. Gradient descent takes ${stepsText}${rawStepsText}.`,
          `条件数${changeWithoutBias}，含偏置的条件数${changeWithBias}。梯度下降${stepsText}${rawStepsText}。`,
        );
  return [getStageDescriptions(localizer)[stage], finding];
}
