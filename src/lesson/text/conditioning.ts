import { formatNumber } from '../../i18n/format.ts';
import type {
  ConditioningRound,
  CovarianceSummary,
  IdentityRound,
  InputConditioning,
} from '../sections/conditioning.ts';
import {
  filterFindings,
  formatConditionNumber,
  formatNounCount,
  type LessonLocalizer,
  type SectionText,
} from './lesson-localizer.ts';

/** Data with a condition number up to this value is reported as fully whitened. */
const MAX_WHITENED_CONDITION_NUMBER = 1.05;

function describeBiasConditioning([raw, centered]: InputConditioning[], { translate }: LessonLocalizer): string {
  const [before, after] = [raw, centered].map(({ conditionNumberWithBias }) =>
    formatConditionNumber(conditionNumberWithBias),
  );
  const explanation = translate(
    'Gradient descent meets the mean as well: the bias is a weight on an input that is always 1, and a mean far from zero adds one very steep direction to the loss.',
    '不过梯度下降还会受均值影响：偏置相当于一个权重，对应的输入恒为1；均值远离0，损失曲面就多出一个很陡的方向。',
  );
  if (before === after || centered.conditionNumberWithBias > raw.conditionNumberWithBias) return explanation;
  return (
    explanation +
    translate(
      ` With the bias counted, centring lowers the number from ${before} to ${after}.`,
      `把偏置算进去，中心化使条件数从${before}降到${after}。`,
    )
  );
}

function listConditioningFindings({ inputs, singularSeeds }: ConditioningRound, localizer: LessonLocalizer): string[] {
  const [raw, centered, standardized, , zca] = inputs.map(({ effectiveConditionNumber }) => effectiveConditionNumber);
  const [rawText, standardizedText, zcaText] = [raw, standardized, zca].map(formatConditionNumber);
  const { seeds, epsilon } = localizer.settings;
  const seedPrefix =
    singularSeeds < seeds.length
      ? localizer.translate(
          `On ${singularSeeds} of ${seeds.length} seeds, some`,
          `${seeds.length}次抽样中有${singularSeeds}次，`,
        )
      : localizer.translate('Some', '');
  return filterFindings(
    singularSeeds > 0 &&
      localizer.translate(
        `${seedPrefix} direction has zero variance, as with a constant pixel. That makes the condition number infinite, so the table leaves such directions out and shows the rank.`,
        `${seedPrefix}训练集在某些方向上完全没有变化（比如从不点亮的像素），条件数因此是无穷大。表中略去了这些方向，并列出了秩。`,
      ),
    formatConditionNumber(centered) === rawText &&
      localizer.translate(
        `Centring moves the data without reshaping it, so the number stays at ${rawText}.`,
        `中心化只是平移，不改变数据的形状，所以条件数仍是${rawText}。`,
      ),
    describeBiasConditioning(inputs, localizer),
    localizer.translate(
      `Standardizing takes the plain condition number from ${rawText} to ${standardizedText}.`,
      `标准化把条件数从${rawText}变为${standardizedText}。`,
    ) +
      (standardized > MAX_WHITENED_CONDITION_NUMBER
        ? localizer.translate(
            ' Every pixel that varies now has the same variance; what remains comes from correlations between pixels.',
            '各像素的尺度已经一致，剩下的差异来自像素之间的相关性。',
          )
        : ''),
    zca <= MAX_WHITENED_CONDITION_NUMBER
      ? localizer.translate(
          `Whitening evens out every direction that varies: after ZCA it is ${zcaText}.`,
          `白化把所有存在变化的方向都拉平了：ZCA 之后条件数是${zcaText}。`,
        )
      : localizer.translate(
          `ZCA reaches ${zcaText} and not 1, because ε = ${formatNumber(epsilon)} limits the amplification of the lowest-variance directions.`,
          `ZCA 之后条件数是${zcaText}而不是1，因为ε = ${formatNumber(epsilon)}限制了对方差最小的方向的放大。`,
        ),
  );
}

export function describeConditioning(result: ConditioningRound, localizer: LessonLocalizer): SectionText {
  const hasMultipleSeeds = localizer.settings.seeds.length > 1;
  const isFullRank = result.inputs.every(({ conditionNumberWithBias }) => Number.isFinite(conditionNumberWithBias));
  const formatRow = ({
    input,
    effectiveConditionNumber,
    conditionNumberWithBias,
    range,
    rank,
    columns,
  }: InputConditioning): string[] =>
    filterFindings(
      localizer.formatInputName(input),
      formatConditionNumber(effectiveConditionNumber),
      hasMultipleSeeds && range.map(formatConditionNumber).join(' – '),
      isFullRank && formatConditionNumber(conditionNumberWithBias),
      `${rank}/${columns}`,
    );
  return {
    title: localizer.translate('How ill-conditioned is the data?', '数据有多病态？'),
    intro: localizer.translate(
      'Data can be wide in some directions and narrow in others. The condition number measures that: it is the largest eigenvalue of the covariance matrix divided by the smallest. Data with a large one is ill-conditioned. It slows gradient descent, which has one learning rate for all directions.',
      '数据可能在某些方向上很宽，在另一些方向上很窄。条件数衡量这种悬殊程度：它是协方差矩阵最大与最小特征值之比。条件数很大的数据称为病态的。梯度下降对所有方向只用一个学习率，遇到病态的数据就会变慢。',
    ),
    table: {
      head: filterFindings(
        localizer.translate('input', '输入'),
        result.singularSeeds > 0
          ? localizer.translate('effective condition number', '有效条件数')
          : localizer.translate('condition number', '条件数'),
        hasMultipleSeeds && localizer.translate('range over seeds', '各种子的范围'),
        isFullRank && localizer.translate('with the bias', '含偏置的条件数'),
        hasMultipleSeeds ? localizer.translate('lowest rank', '最低的秩') : localizer.translate('rank', '秩'),
      ),
      rows: result.inputs.map(formatRow),
    },
    findings: listConditioningFindings(result, localizer),
  };
}

function listIdentityFindings(
  { zca, deadPixels, dampedDirections }: IdentityRound,
  localizer: LessonLocalizer,
): string[] {
  const [minDiagonal, maxDiagonal] = zca.diagonal;
  const rowCount = localizer.settings.trainRows;
  const isNearIdentity = minDiagonal >= 0.98 * maxDiagonal && zca.offDiagonal <= 0.01 * maxDiagonal;
  return filterFindings(
    isNearIdentity
      ? localizer.translate(
          `The check passes: the diagonal is uniform, and the largest entry off it is ${formatNumber(zca.offDiagonal)}.`,
          `检验通过：对角线上的值几乎相等，其余元素中绝对值最大的只有${formatNumber(zca.offDiagonal)}。`,
        )
      : localizer.translate(
          `This falls short of the identity matrix. A direction whose variance is 0, or not well above ε, is not scaled up to variance 1, and these rows have ${formatNounCount(dampedDirections, 'such direction')}.`,
          `结果与单位矩阵还有差距：方差为0或者没有远大于ε的方向不会被完全拉平，这样的方向有${dampedDirections}个。`,
        ),
    deadPixels > 0 &&
      localizer.translate(
        `The table leaves out ${formatNounCount(deadPixels, 'pixel')} with zero variance, which whitening sets to 0. Scaling the whole output to a root mean square (RMS) of 1 lifts the others' average above 1.`,
        `有${deadPixels}个像素从不变化，白化后保持为0，未计入表中。整体缩放到均方根为1之后，其余像素的平均方差就大于1了。`,
      ),
    isNearIdentity &&
      deadPixels === 0 &&
      localizer.translate(
        `The diagonal averages ${rowCount}/${rowCount - 1} and not 1, since the fit divides by n and this check by n − 1.`,
        `对角线的平均值是${rowCount}/${rowCount - 1}而不是1，因为拟合时除以n，检验时除以n − 1。`,
      ),
  );
}

export function describeIdentity(result: IdentityRound, localizer: LessonLocalizer): SectionText {
  const [seed] = localizer.settings.seeds;
  const formatEntry = (value: number): string => (value >= 0.5 && value < 10 ? value.toFixed(4) : formatNumber(value));
  const formatRow = ({ diagonal, offDiagonal }: CovarianceSummary): string[] => [
    diagonal.map(formatEntry).join(' – '),
    formatNumber(offDiagonal),
  ];
  return {
    title: localizer.translate('Did whitening work?', '白化成功了吗？'),
    intro: localizer.translate(
      `The covariance matrix of whitened data should have 1 on the diagonal and 0 everywhere else, which is the identity matrix. These are the training rows of seed ${seed}.`,
      `白化后的协方差矩阵应当对角线为1、其余为0，也就是单位矩阵。下面用种子${seed}的训练集来检验。`,
    ),
    table: {
      head: [
        localizer.translate('covariance of', '协方差'),
        localizer.translate('diagonal', '对角线'),
        localizer.translate('largest off the diagonal', '非对角元素的最大绝对值'),
      ],
      rows: (['raw', 'zca'] as const).map((input) => [localizer.formatInputName(input), ...formatRow(result[input])]),
    },
    findings: listIdentityFindings(result, localizer),
  };
}
