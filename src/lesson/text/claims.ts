import { formatNumber } from '../../i18n/format.ts';
import type { Contrast, Verdict } from '../contrast.ts';
import { lessonProtocol } from '../protocol.ts';
import type { Claims } from '../sections/claims.ts';
import { formatConditionNumber, type LessonLocalizer, type SectionText } from './lesson-localizer.ts';
import { describeDeadPixels, describeLeak, isEpsilonGuardHarmful } from './pitfalls.ts';

/** The outcome of testing a claim. */
export type Ruling = 'supported' | 'contradicted' | 'undecided';

export interface ClaimText extends SectionText {
  ruling: Ruling;
}

type ClaimEvidence = Pick<SectionText, 'table' | 'findings'>;
type NamedContrast = [subject: string, baseline: string, contrast: Contrast];

/** The threshold for "several points" of accuracy, as a fraction. */
const SUBSTANTIAL_ACCURACY_GAIN = 0.02;

function classifyClaim(isSupported: boolean, isContradicted: boolean): Ruling {
  if (isSupported === isContradicted) return 'undecided';
  return isSupported ? 'supported' : 'contradicted';
}

/** Classifies a claim that every one of `contrasts` is an improvement. */
function classifyGainClaim(...contrasts: Contrast[]): Ruling {
  const hasVerdict = (...verdicts: Verdict[]): boolean => contrasts.some(({ verdict }) => verdicts.includes(verdict));
  return classifyClaim(hasVerdict('higher'), hasVerdict('lower'));
}

function describeContrasts(
  localizer: LessonLocalizer,
  contrasts: NamedContrast[],
  ...extraFindings: string[]
): ClaimEvidence {
  const head = [
    localizer.translate('input', '输入'),
    localizer.translate('accuracy', '准确率'),
    localizer.translate('baseline', '对照'),
  ];
  return {
    table: localizer.createContrastTable(
      head,
      contrasts.map(([subject, , contrast]) => [[subject], contrast]),
    ),
    findings: [...contrasts.map((namedContrast) => localizer.describeContrast(...namedContrast)), ...extraFindings],
  };
}

function createClaimText(
  localizer: LessonLocalizer,
  claim: string,
  ruling: Ruling,
  { table, findings }: ClaimEvidence,
): ClaimText {
  const conclusions = {
    supported: localizer.translate(
      'These runs support it, on this data at least.',
      '至少在这份数据上，实验支持这个说法。',
    ),
    contradicted: localizer.translate('These runs contradict it.', '实验否定了这个说法。'),
    undecided: localizer.translate('These runs do not settle it.', '实验还不足以下结论。'),
  };
  return { title: `“${claim}”`, intro: conclusions[ruling], table, findings, ruling };
}

/** Describes the claims that one input is more accurate than another. */
function describeRankingClaims(claims: Claims, localizer: LessonLocalizer): ClaimText[] {
  const { whiteningHelps, standardizingHelps, pcaIsBest, largerEpsilon } = claims;
  const seedCount = localizer.settings.seeds.length;
  const describePairwiseClaim = (claim: string, ruling: Ruling, namedContrast: NamedContrast): ClaimText => {
    const { wins } = namedContrast[2];
    const winSummary = localizer.translate(
      `It was ahead on ${wins} of ${seedCount} seeds.`,
      `${seedCount}次实验中，它领先了${wins}次。`,
    );
    return createClaimText(
      localizer,
      claim,
      ruling,
      describeContrasts(localizer, [namedContrast], ...(seedCount > 1 ? [winSummary] : [])),
    );
  };
  const formatZcaLabel = (epsilon: number): string =>
    localizer.translate(`ZCA at ε = ${formatNumber(epsilon)}`, `ZCA（ε = ${formatNumber(epsilon)}）`);
  return [
    describePairwiseClaim(
      localizer.translate('Whitening always raises accuracy.', '白化总能提高准确率。'),
      classifyClaim(
        whiteningHelps.verdict === 'higher' && whiteningHelps.wins === seedCount,
        whiteningHelps.verdict === 'lower',
      ),
      [localizer.formatInputName('zca'), localizer.formatInputName('raw'), whiteningHelps],
    ),
    describePairwiseClaim(
      localizer.translate('Standardizing beats raw input.', '标准化比原始输入好。'),
      classifyGainClaim(standardizingHelps),
      [localizer.formatInputName('standardized'), localizer.formatInputName('raw'), standardizingHelps],
    ),
    describePairwiseClaim(
      localizer.translate('PCA is the best preprocessing.', 'PCA 是最好的预处理。'),
      classifyGainClaim(pcaIsBest),
      [
        localizer.formatInputName('pca'),
        localizer.translate(
          `the best of the others (${localizer.formatInputName(pcaIsBest.bestAlternative)})`,
          `其余方法中的最好者（${localizer.formatInputName(pcaIsBest.bestAlternative)}）`,
        ),
        pcaIsBest,
      ],
    ),
    createClaimText(
      localizer,
      localizer.translate('A larger ε helps ZCA.', 'ε大一些，ZCA 的效果更好。'),
      classifyGainClaim(...largerEpsilon),
      describeContrasts(
        localizer,
        largerEpsilon.map((row) => [
          formatZcaLabel(row.epsilon),
          formatZcaLabel(lessonProtocol.whitening.epsilon),
          row,
        ]),
      ),
    ),
  ];
}

function describeTestStatisticsClaim({ testStatistics: leak }: Claims, localizer: LessonLocalizer): ClaimText {
  const { interval, verdict } = leak.standardized;
  const [low, high] = interval ?? [Number.NaN, Number.NaN];
  return createClaimText(
    localizer,
    localizer.translate(
      "The test set's own statistics add several percentage points.",
      '用测试集自己的统计量，能提高好几个百分点。',
    ),
    classifyClaim(low >= SUBSTANTIAL_ACCURACY_GAIN, high < SUBSTANTIAL_ACCURACY_GAIN || verdict === 'lower'),
    describeLeak(leak, localizer),
  );
}

function describeMilderSkewClaim({ milderSkew: { raw, zca } }: Claims, localizer: LessonLocalizer): ClaimText {
  const [mildFactor, strongFactor] = [lessonProtocol.claims.mildSkew, lessonProtocol.skew.factor];
  const [mildConditionNumber, strongConditionNumber] = raw.conditionNumbers.map(formatConditionNumber);
  const formatSkewLabel = (input: 'raw' | 'zca', factor: number): string =>
    localizer.translate(
      `${localizer.formatInputName(input)} at feature scale ×${factor}`,
      `${localizer.formatInputName(input)}（特征尺度×${factor}）`,
    );
  return createClaimText(
    localizer,
    localizer.translate(
      `A feature scale of ×${mildFactor} does less harm than one of ×${strongFactor}.`,
      `特征尺度相差${mildFactor}倍的危害比${strongFactor}倍小。`,
    ),
    classifyGainClaim(raw),
    describeContrasts(
      localizer,
      [
        [formatSkewLabel('raw', mildFactor), formatSkewLabel('raw', strongFactor), raw],
        [formatSkewLabel('zca', mildFactor), formatSkewLabel('raw', mildFactor), zca],
      ],
      localizer.translate(
        `The condition number is ${mildConditionNumber} at ×${mildFactor}, and ${strongConditionNumber} at ×${strongFactor}.`,
        `相差${mildFactor}倍时条件数是${mildConditionNumber}，${strongFactor}倍时是${strongConditionNumber}。`,
      ),
    ),
  );
}

function describeEpsilonGuardClaim({ guardIsSafe: pitfall }: Claims, localizer: LessonLocalizer): ClaimText {
  const claim = localizer.translate('Dividing by std + 1e-8 is safe.', '除以std + 1e-8是安全的。');
  const { intro, table, findings } = describeDeadPixels(pitfall, localizer);
  return createClaimText(localizer, claim, classifyClaim(false, isEpsilonGuardHarmful(pitfall)), {
    table,
    findings: [intro, ...findings],
  });
}

function describeShrinkingClaim(
  { whiteningShrinks: { zca, rescaled, rms } }: Claims,
  localizer: LessonLocalizer,
): ClaimText {
  const [rate] = lessonProtocol.sweep.learningRates;
  const [rawRms, centeredRms, zcaRms] = [rms.raw, rms.centered, rms.zca].map(formatNumber);
  const rawLabel = localizer.translate(`raw input at learning rate ${rate}`, `学习率同为${rate}的原始输入`);
  const isRmsReduced = rms.zca < rms.raw;
  return createClaimText(
    localizer,
    localizer.translate(
      'At a small learning rate, whitening wins by shrinking the input.',
      '学习率小时白化占优，是因为它缩小了输入。',
    ),
    classifyClaim(
      isRmsReduced && zca.verdict === 'higher' && rescaled.verdict === 'higher',
      !isRmsReduced || zca.verdict === 'lower',
    ),
    describeContrasts(
      localizer,
      [
        [localizer.formatInputName('zca'), rawLabel, zca],
        [localizer.translate('centred input at RMS 1', '均方根为1的中心化输入'), rawLabel, rescaled],
      ],
      localizer.translate(
        `Whitening ${isRmsReduced ? 'shrinks' : 'enlarges'} this input: its root mean square goes from ${rawRms} (${centeredRms} once centred) to ${zcaRms}.`,
        `白化${isRmsReduced ? '缩小' : '放大'}了这里的输入：均方根从${rawRms}（中心化后是${centeredRms}）变为${zcaRms}。`,
      ),
    ),
  );
}

function describeGlobalScaleClaim({ oneScale: contrast }: Claims, localizer: LessonLocalizer): ClaimText {
  const [globalConditionNumber, perColumnConditionNumber] = contrast.conditionNumbers.map(formatConditionNumber);
  const factor = formatNumber(localizer.settings.skew);
  return createClaimText(
    localizer,
    localizer.translate(
      'One mean and one standard deviation will do for the whole table.',
      '整张表共用一个均值和一个标准差就够了。',
    ),
    classifyClaim(contrast.verdict === 'higher' || contrast.verdict === 'same', contrast.verdict === 'lower'),
    describeContrasts(
      localizer,
      [
        [
          localizer.translate('one scale for all columns', '整表统一缩放'),
          localizer.translate('a scale for each', '逐列标准化'),
          contrast,
        ],
      ],
      localizer.translate(
        `Every third pixel is multiplied by ${factor}. One scale cannot change its shape: the condition number is ${globalConditionNumber}, against ${perColumnConditionNumber} with a scale for each column.`,
        `每三个像素中有一个乘以了${factor}。统一缩放改变不了数据的形状：条件数是${globalConditionNumber}，而逐列标准化后是${perColumnConditionNumber}。`,
      ),
    ),
  );
}

function describeEigenvalueClaim(claims: Claims, localizer: LessonLocalizer): ClaimText {
  const { conditionNumbers, singularValueGap } = claims.dividesByEigenvalues;
  const { undivided, eigenvalues, roots } = conditionNumbers;
  const relativeDifference = formatNumber(singularValueGap);
  return createClaimText(
    localizer,
    localizer.translate('Whitening divides by the eigenvalues.', '白化就是除以特征值。'),
    classifyClaim(false, formatConditionNumber(eigenvalues) !== formatConditionNumber(roots)),
    {
      table: {
        head: [
          localizer.translate('principal components divided by', '主成分除以'),
          localizer.translate('condition number', '条件数'),
        ],
        rows: [
          ['1', formatConditionNumber(undivided)],
          [localizer.translate('their eigenvalues', '特征值'), formatConditionNumber(eigenvalues)],
          [localizer.translate('the square roots of those', '特征值的平方根'), formatConditionNumber(roots)],
        ],
      },
      findings: [
        localizer.translate(
          'An eigenvalue is a variance, so the standard deviation to divide by is its square root. Dividing by the eigenvalue itself only swaps wide and narrow.',
          '特征值是方差，该除的是标准差，也就是它的平方根。直接除以特征值，只会让宽窄方向互换。',
        ),
        localizer.translate(
          `Code that takes a singular value decomposition of the covariance matrix needs the root too: the singular values are the eigenvalues, here to within ${relativeDifference} of the largest.`,
          `对协方差矩阵做奇异值分解时同样要开方：它的奇异值就是特征值，这里两者的相对误差是${relativeDifference}。`,
        ),
      ],
    },
  );
}

export function describeClaims(claims: Claims, localizer: LessonLocalizer): ClaimText[] {
  const describers = [
    describeTestStatisticsClaim,
    describeMilderSkewClaim,
    describeEpsilonGuardClaim,
    describeShrinkingClaim,
    describeGlobalScaleClaim,
    describeEigenvalueClaim,
  ];
  return [
    ...describeRankingClaims(claims, localizer),
    ...describers.map((describeClaim) => describeClaim(claims, localizer)),
  ];
}
