import { formatNumber, formatPercent } from '../../../i18n/format.ts';
import type { Localizer } from '../../../i18n/localizer.ts';
import { classifyChange } from '../../components/format.ts';
import type { SectionText } from '../../components/section.ts';
import type { PixelMethod } from '../../compute/inputs.ts';
import type { PixelResult } from './jobs.ts';

export function getSectionText({ translate }: Localizer): SectionText {
  return {
    name: translate('Pixels', '像素'),
    title: translate('What does whitening do to a picture?', '白化会把图片变成什么样？'),
    introduction: [
      translate(
        'An image is a point too, with one axis for each pixel. Neighbouring pixels tend to light up together, so this cloud is also long and tilted, though we can no longer look at it directly. We can look at its [covariance matrix](covarianceMatrix). For a round cloud that has 1 on the diagonal and 0 elsewhere: the [identity matrix](identityMatrix). Which methods get there?',
        '一张图片也是一个点，每个像素就是一条坐标轴。相邻的像素往往同亮同暗，所以这团点云同样又长又斜，只是维数太高，没法直接看。不过可以看它的[协方差矩阵](covarianceMatrix)：点云如果是圆的，矩阵就是对角线为1、其余为0的[单位矩阵](identityMatrix)。哪些方法做得到？',
      ),
    ],
    explanation: [
      translate(
        'Every image is the mean plus a mixture of [principal components](principalComponent). [Whitening](whitening) gives them all the same variance, whether they hold strokes or noise. Adding ε to each eigenvalue limits how much the low-variance components are amplified, and keeping only k components drops them altogether.',
        '每张图片都等于均值加上各个[主成分](principalComponent)的某种组合。[白化](whitening)把这些方向的方差拉得一样大，不管上面是笔画还是噪点。给每个特征值加上 ε，可以限制方差小的主成分被放大的倍数；只保留 k 个主成分，则是干脆把它们丢掉。',
      ),
      translate(
        'The [feature scale](featureScale) multiplies every third pixel by a constant, as if those pixels had been measured in another unit. No information is lost. Which methods does it affect?',
        '[特征尺度](featureScale)这一项是每三个像素挑一个乘上常数，好比给它们换了计量单位，信息一点没少。哪些方法会受影响？',
      ),
    ],
  };
}

export function getGalleryCaptions(k: number, { translate }: Localizer): Record<PixelMethod, string> {
  return {
    none: translate('as given', '未经处理'),
    center: translate('minus the mean', '减去均值'),
    standardize: translate('pixel by pixel', '逐像素缩放'),
    pca: translate(`reconstructed with k = ${k}`, `用${k}个主成分重建`),
    'pca-whiten': translate(`k = ${k}, no longer pixels`, `${k}个主成分，不再是像素`),
    zca: translate('whitened, then rotated back', '白化后转回像素空间'),
  };
}

export function describePixels(
  { method, before, after, components, varianceKept }: PixelResult,
  { translate }: Localizer,
): string[] {
  const [rawConditionText, newConditionText] = [before.conditionNumber, after.conditionNumber].map(formatNumber);
  const changeText = {
    same: translate(' This method leaves it there.', '，处理之后保持不变。'),
    lower: translate(` This method lowers it to ${newConditionText}.`, `，处理之后降到${newConditionText}。`),
    higher: translate(` This method raises it to ${newConditionText}.`, `，处理之后升到${newConditionText}。`),
  }[classifyChange(after.conditionNumber, before.conditionNumber)];
  const { rank } = before;
  const [pixelCount, varianceText] = [before.eigenvalues.length, formatPercent(varianceKept)];
  const rankNote = translate(
    `The rank is ${rank} for ${pixelCount} pixels. Condition numbers here leave out the directions of zero variance.`,
    `像素有${pixelCount}个，秩只有${rank}；这里的条件数不计方差为零的方向。`,
  );
  return [
    translate(
      `The raw images have a condition number of ${rawConditionText}.`,
      `原始图片的条件数是${rawConditionText}`,
    ) + (method === 'none' ? translate('', '。') : changeText),
    translate(
      `The first ${components} of their ${rank} principal components ${components === 1 ? 'holds' : 'hold'} ${varianceText} of the variance.`,
      `${rank}个主成分里，前${components}个占了总方差的${varianceText}。`,
    ),
    ...(rank < pixelCount ? [rankNote] : []),
  ];
}
