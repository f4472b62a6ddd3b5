import { formatNumber } from '../../i18n/format.ts';
import { type Language, languages } from '../../i18n/localizer.ts';
import { createEnumValidator, objectValidator, validateOption } from '../../utils/validation.ts';
import { lessonProtocol } from '../protocol.ts';
import { type LessonResult, type RoundName, roundNames, type SectionResults } from '../run-rounds.ts';
import { describeClaims, type Ruling } from './claims.ts';
import { describeConditioning, describeIdentity } from './conditioning.ts';
import { getGlossaryEntries } from './glossary.ts';
import { LessonLocalizer, type SectionText } from './lesson-localizer.ts';
import { describeDeadPixels, describeLeak, describeSpectrum } from './pitfalls.ts';
import { describeAccuracy, describeSkew, describeSweep } from './training.ts';

export interface LessonSection extends SectionText {
  round: RoundName;
  /** Present only in the sections of the 'claims' round. */
  ruling?: Ruling;
}

export interface LessonText {
  title: string;
  /** Paragraphs that describe the experimental setup and the table notation. */
  setting: string[];
  /** One for each round in the result, and one for each claim. */
  sections: LessonSection[];
  /** The standard terms that the text uses. */
  glossary: [term: string, definition: string][];
}

const DESCRIBERS: {
  [Name in RoundName]: (round: SectionResults[Name], localizer: LessonLocalizer) => SectionText | SectionText[];
} = {
  conditioning: describeConditioning,
  identity: describeIdentity,
  accuracy: describeAccuracy,
  skew: describeSkew,
  sweep: describeSweep,
  leakTrap: describeLeak,
  spectrumTrap: describeSpectrum,
  deadPixelTrap: describeDeadPixels,
  claims: describeClaims,
};

function describeSetting(localizer: LessonLocalizer): string[] {
  const { data, seeds, epsilon, trainRows, testRows, columns } = localizer.settings;
  const { hidden, init, steps, learningRate } = lessonProtocol;
  const source = {
    glyphs: localizer.translate('Synthetic digits with random shifts and noise', '合成的数字字形，带随机平移和噪点'),
    digits: localizer.translate(
      'Handwritten digits (E. Alpaydin and C. Kaynak; UCI, CC BY 4.0)',
      '真实的手写数字（E. Alpaydin 与 C. Kaynak；UCI，CC BY 4.0）',
    ),
    custom: localizer.translate('Your own data', '你自己的数据'),
  }[data];
  const featureNoun =
    data === 'custom'
      ? localizer.translate('columns (“pixels” below)', '特征（下文称为像素）')
      : localizer.translate('pixels', '像素');
  return [
    localizer.translate(
      `${source}: ${trainRows} to train and ${testRows} to test, with ${columns} ${featureNoun} each. The network has hidden layers of ${localizer.formatList(hidden)} units, the tanh activation function, and a weight initialization with standard deviation ${init}. It takes ${steps} steps of full-batch gradient descent at learning rate ${learningRate}.`,
      `${source}：训练集${trainRows}个样本，测试集${testRows}个，每个样本${columns}个${featureNoun}。网络的隐藏层分别有${localizer.formatList(hidden)}个单元，激活函数为tanh，权重初始化的标准差为${init}，以学习率${learningRate}做${steps}步全批量梯度下降。`,
    ),
    localizer.translate(
      `Principal component analysis (PCA) rotates the data onto its directions of greatest variance, the principal components. Whitening then gives each of them variance 1, and zero-phase component analysis (ZCA) rotates the result back. Whitening uses ε = ${formatNumber(epsilon)}.`,
      `主成分分析（PCA）把数据旋转到方差最大的各个方向上，这些方向称为主成分。白化再把每个主成分的方差变为1，零相位成分分析（ZCA）则把白化的结果旋转回去。白化取ε = ${formatNumber(epsilon)}。`,
    ),
    seeds.length > 1
      ? localizer.translate(
          `Accuracies are means over ${seeds.length} seeds, with 95% confidence intervals in brackets; condition numbers are medians. Differences are in percentage points, paired by seed.`,
          `准确率是${seeds.length}个随机种子的平均值，方括号内是95%置信区间；条件数取中位数。差值按种子配对，单位是百分点。`,
        )
      : localizer.translate(
          `This is one run of each, with seed ${seeds[0]}; another seed will give somewhat different figures. Differences are in percentage points.`,
          `每项实验只运行一次，随机种子为${seeds[0]}；换一个种子，数字会略有不同。差值的单位是百分点。`,
        ),
  ];
}

function describeSection<Name extends RoundName>(
  round: Name,
  results: Partial<SectionResults>,
  localizer: LessonLocalizer,
): LessonSection[] {
  const result = results[round];
  if (!result) return [];
  return [DESCRIBERS[round](result, localizer)].flat().map((sectionText) => ({ round, ...sectionText }));
}

/** Formats a `runLesson` result as tables and sentences, in English or Simplified Chinese. */
export function describeLesson(result: LessonResult, language: Language = 'en'): LessonText {
  validateOption('describeLesson', 'result.settings', result?.settings, objectValidator);
  validateOption('describeLesson', 'language', language, createEnumValidator(languages));
  const localizer = new LessonLocalizer(language, result.settings);
  const sections = roundNames.flatMap((round) => describeSection(round, result, localizer));
  return {
    title: sections.every(({ round }) => round === 'claims')
      ? localizer.translate('Common claims about preprocessing, tested', '关于数据预处理的常见说法，逐条检验')
      : localizer.translate('Does preprocessing help a neural network?', '数据预处理对神经网络有帮助吗？'),
    setting: describeSetting(localizer),
    sections,
    glossary: getGlossaryEntries(localizer),
  };
}
