import { formatNumber, formatPercent, formatSignificant } from '../../../i18n/format.ts';
import type { Localizer } from '../../../i18n/localizer.ts';
import { formatScoreDifference } from '../../components/format.ts';
import type { SectionText } from '../../components/section.ts';
import { describeDiagnosis, describeInactiveUnits } from '../../diagnosis/text.ts';
import type { Settings } from '../../settings.ts';
import type { AutoencoderResult, AutoencoderSnapshot } from './autoencoder.ts';
import type { LayerSignals, NormalizationComparison } from './jobs.ts';

export function getSectionText({ translate }: Localizer): SectionText {
  return {
    name: translate('Layers', '深入各层'),
    title: translate('Every layer has an input', '每一层都有自己的输入'),
    introduction: [
      translate(
        'You can standardize the pixels, but the second layer never sees them: its input is whatever the first layer gives. Below, standardized images pass through a deep network that has not been trained yet. What is left of them at the far end, and how much gradient comes back?',
        '像素可以标准化，可第二层根本见不到像素：它的输入是第一层的输出。下面让标准化后的图片穿过一个尚未训练的深层网络。传到最后还剩下什么？又有多少梯度能传回来？',
      ),
    ],
    explanation: [
      translate(
        'Each layer multiplies the standard deviation by some factor, and depth raises that factor to a power. The signal and the gradient then shrink to nothing, which is the [vanishing gradient](vanishingGradient) problem, or they explode. [Weight initialization](weightInitialization) by Xavier’s or He’s rule makes the factor about 1, for the tanh or the ReLU [activation function](activationFunction). [Batch normalization](normalization) does not leave it to chance: it standardizes every unit at every step. Like standardizing the pixels, it fixes each feature’s scale and leaves their correlations.',
        '每一层都把标准差乘上某个倍数，层数一多，这个倍数就被连乘许多次：信号和梯度要么缩到几乎为零，即[梯度消失](vanishingGradient)，要么爆炸。Xavier和He两种[权重初始化](weightInitialization)分别针对tanh和ReLU [激活函数](activationFunction)，让这个倍数接近1。[批归一化](normalization)则不碰运气：每一步都把每个单元重新标准化。和像素的标准化一样，它只管各特征的尺度，管不了特征之间的相关性。',
      ),
      translate(
        'The [autoencoder](autoencoder) leads back to PCA. Trained only to reconstruct its input from a few numbers, a linear network converges to the subspace that PCA finds. Nothing asks its units to be ordered or orthogonal, so they may be any mixture of the [principal components](principalComponent).',
        '[自编码器](autoencoder)又把我们带回了PCA。只要求一个线性网络通过很窄的编码重建输入，它就会趋向PCA找到的那个子空间。没有什么要求它的单元有先后或彼此正交，所以它们可以是[主成分](principalComponent)的任意混合。',
      ),
    ],
  };
}

/** Uses 2 significant digits, because values span many orders of magnitude and the columns are narrow. */
export const formatMagnitude = (value: number): string => formatSignificant(value, 2);

/** A smaller change between the first and last layers has little effect on training. */
const MODERATE_CHANGE_FACTOR = 5;
const EXTREME_CHANGE_FACTOR = 100;

/** Describes the change from `initialStd` to `finalStd` as a verb phrase. */
function describeScaleChange(initialStd: number, finalStd: number, { translate }: Localizer): string {
  if (finalStd * EXTREME_CHANGE_FACTOR < initialStd) return translate('vanishes', '消失了');
  if (finalStd * MODERATE_CHANGE_FACTOR < initialStd) return translate('shrinks', '变小了');
  if (finalStd > EXTREME_CHANGE_FACTOR * initialStd) return translate('explodes', '爆炸了');
  return finalStd > MODERATE_CHANGE_FACTOR * initialStd
    ? translate('grows', '变大了')
    : translate(`stays within a factor of ${MODERATE_CHANGE_FACTOR}`, `变化不超过${MODERATE_CHANGE_FACTOR}倍`);
}

function describeWorstLayer({ layers }: LayerSignals, localizer: Localizer): string | false {
  // An activation function has either saturated outputs or dead units, so one term of the sum is 0.
  const fractions = layers.map(({ saturatedShare, deadShare }) => saturatedShare + deadShare);
  const index = fractions.indexOf(Math.max(...fractions));
  const { saturatedShare: saturated, deadShare: dead } = layers[index];
  return describeInactiveUnits(
    { saturated, dead },
    localizer.translate(`layer ${index + 1}`, `第${index + 1}层`),
    localizer,
  );
}

export function describeSignals(signals: LayerSignals, localizer: Localizer): string[] {
  const { translate } = localizer;
  const { layers } = signals;
  const depth = layers.length;
  const [firstLayer, lastLayer] = [layers[0], layers[depth - 1]];
  if (firstLayer.activationStd === 0) {
    return [
      translate(
        'The first layer gives every image the same output, so nothing of them gets through.',
        '第一层对所有图片的输出都一样，图片的信息一点也传不过去。',
      ),
    ];
  }
  const [firstOutputStd, lastOutputStd, lastGradientStd, firstGradientStd] = [
    firstLayer.activationStd,
    lastLayer.activationStd,
    lastLayer.gradientSpread,
    firstLayer.gradientSpread,
  ].map(formatMagnitude);
  const forwardChange = describeScaleChange(firstLayer.activationStd, lastLayer.activationStd, localizer);
  const backwardChange = describeScaleChange(lastLayer.gradientSpread, firstLayer.gradientSpread, localizer);
  const [firstConditionNumber, lastConditionNumber] = [firstLayer, lastLayer].map(
    (layer) => layer.inputEffectiveConditionNumber,
  );
  const [firstConditionText, lastConditionText] = [firstConditionNumber, lastConditionNumber].map(formatMagnitude);
  return [
    translate(
      `In the forward pass, the signal ${forwardChange}: its standard deviation is ${firstOutputStd} in layer 1, and ${lastOutputStd} in layer ${depth}.`,
      `前向传播时，信号${forwardChange}：标准差在第1层是${firstOutputStd}，在第${depth}层是${lastOutputStd}。`,
    ),
    translate(
      `In the backward pass, the gradient ${backwardChange}: ${lastGradientStd} in layer ${depth}, and ${firstGradientStd} in layer 1.`,
      `反向传播时，梯度${backwardChange}：在第${depth}层是${lastGradientStd}，到第1层是${firstGradientStd}。`,
    ),
    describeWorstLayer(signals, localizer),
    lastConditionNumber > firstConditionNumber &&
      lastConditionText !== firstConditionText &&
      translate(
        `Layer ${depth} gets a more ill-conditioned input than layer 1 does: a condition number of ${lastConditionText}, against ${firstConditionText}.`,
        `第${depth}层的输入比第1层的更病态：条件数是${lastConditionText}，而第1层是${firstConditionText}。`,
      ),
  ].filter((sentence) => sentence !== false);
}

export function getNormalizationPhrases({ translate }: Localizer): Record<Settings['normalization'], string> {
  return {
    none: translate('With no normalization', '不做归一化'),
    batch: translate('With batch normalization', '使用批归一化'),
    layer: translate('With layer normalization', '使用层归一化'),
  };
}

const CHANCE_MARGIN = 0.05;

function describeStandardization(
  comparison: NormalizationComparison,
  classCount: number,
  localizer: Localizer,
): string {
  const { translate } = localizer;
  const { verdict, interval, accuracy, baseline, normalization } = comparison;
  const normalizationPhrase = getNormalizationPhrases(localizer)[normalization];
  if (verdict !== 'diverged' && Math.max(accuracy.mean, baseline.mean) < 1 / classCount + CHANCE_MARGIN) {
    return translate(
      `${normalizationPhrase}, the network does little better than guess, standardized or not.`,
      `${normalizationPhrase}时，无论是否标准化，网络都和盲猜差不多。`,
    );
  }
  const scoreDifference = formatScoreDifference(comparison);
  const differenceText = interval
    ? translate(` (${scoreDifference} percentage points)`, `（${scoreDifference}个百分点）`)
    : '';
  const effect = {
    higher: translate(`helps${differenceText}`, `有帮助${differenceText}`),
    lower: translate(`does harm${differenceText}`, `反而有害${differenceText}`),
    unclear: translate(`may or may not help${differenceText}`, `是否有帮助还无法断定${differenceText}`),
    same: translate('changes nothing', '没有任何影响'),
    diverged: translate('cannot be judged, since training diverged', '的效果无从判断，因为训练发散了'),
  }[verdict];
  return translate(
    `${normalizationPhrase}, standardizing the input ${effect}.`,
    `${normalizationPhrase}时，把输入标准化${effect}。`,
  );
}

function describeDivergedRuns(
  comparisons: readonly NormalizationComparison[],
  { translate }: Localizer,
): string | false {
  const runs = comparisons.flatMap(({ accuracy }) => accuracy.runs);
  const divergedRunCount = runs.filter(Number.isNaN).length;
  const affectedCount = comparisons.filter(({ accuracy }) => accuracy.diverged > 0).length;
  return (
    divergedRunCount > 0 &&
    translate(
      `Training diverged in ${divergedRunCount} of ${runs.length} runs, in ${affectedCount} of the ${comparisons.length} configurations. The accuracies leave those runs out.`,
      `${runs.length}次训练中有${divergedRunCount}次发散，涉及${comparisons.length}种配置中的${affectedCount}种。准确率不计这些训练。`,
    )
  );
}

/** Describes the effect of standardizing the input under each normalization, and then any faults in training. */
export function describeComparisons(
  comparisons: readonly NormalizationComparison[],
  classCount: number,
  settings: Settings,
  localizer: Localizer,
): string[] {
  const standardized = comparisons.filter(({ input }) => input === 'standardize');
  const describeFault = ({ normalization, diagnosis }: NormalizationComparison): string | false => {
    if (!diagnosis || diagnosis.cause === 'still-learning') return false;
    const phrase = getNormalizationPhrases(localizer)[normalization];
    const subject = localizer.translate(
      `${phrase} (standardized input, seed ${settings.seed})`,
      `${phrase}（标准化输入，种子${settings.seed}）`,
    );
    return describeDiagnosis(subject, diagnosis, settings, localizer);
  };
  return [
    ...standardized.map((comparison) => describeStandardization(comparison, classCount, localizer)),
    describeDivergedRuns(comparisons, localizer),
    ...standardized.map(describeFault),
  ].filter((sentence) => sentence !== false);
}

/** Subspaces whose largest principal angle is at most this are reported as aligned. */
const ALIGNED_ANGLE_DEGREES = 5;
/** Convergence is slow when `nextEigenvalueRatio` exceeds this value. */
const CLOSE_EIGENVALUE_RATIO = 0.8;

export function describeSnapshot(
  autoencoder: AutoencoderResult,
  { step, angles, kept }: AutoencoderSnapshot,
  localizer: Localizer,
): string[] {
  const { translate } = localizer;
  const maxAngle = Math.max(...angles);
  const [angleText, autoencoderVariance, pcaVariance] = [
    `${formatNumber(maxAngle)}°`,
    formatPercent(Math.max(0, kept)),
    formatPercent(autoencoder.kept),
  ];
  const ratioText = formatPercent(autoencoder.nextEigenvalueRatio, 0);
  const isSlowToConverge =
    step === autoencoder.turns.at(-1)?.step &&
    maxAngle > ALIGNED_ANGLE_DEGREES &&
    autoencoder.nextEigenvalueRatio > CLOSE_EIGENVALUE_RATIO;
  return [
    localizer.joinSentences(
      translate(
        `After ${step} steps the autoencoder reconstructs ${autoencoderVariance} of the variance, where PCA keeps ${pcaVariance}.`,
        `训练${step}步后，自编码器能重建${autoencoderVariance}的方差，PCA能保留${pcaVariance}。`,
      ),
      maxAngle <= ALIGNED_ANGLE_DEGREES
        ? translate(
            `Its subspace lies within ${angleText} of PCA’s.`,
            `它的子空间与PCA的子空间相差不超过${angleText}。`,
          )
        : translate(
            `Its subspace is up to ${angleText} away from PCA’s.`,
            `它的子空间与PCA的子空间最多相差${angleText}。`,
          ),
      isSlowToConverge &&
        translate(
          `Convergence is slow, since the first principal component that PCA drops has ${ratioText} of the variance of the last that it keeps.`,
          `收敛很慢：PCA舍弃的第一个主成分，方差是它保留的最后一个的${ratioText}，两者难分高下。`,
        ),
    ),
  ];
}
