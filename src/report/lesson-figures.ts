/** Figures for the lesson's HTML report. */

import type { Language } from '../i18n/localizer.ts';
import {
  type InputName,
  inputNames,
  type LessonResult,
  lessonDigits,
  lessonProtocol,
  lessonSplit,
  lessonStep,
  type RoundName,
} from '../lesson/index.ts';
import { LessonLocalizer } from '../lesson/text/lesson-localizer.ts';
import { covariance, fit } from '../preprocessing/index.ts';
import type { Figure } from './blocks.ts';

/** Returns the figures by lesson section. Sections without figures are omitted. */
export function createLessonFigures(result: LessonResult, language: Language): Partial<Record<RoundName, Figure[]>> {
  const { settings, conditioning, identity, accuracy, skew, sweep } = result;
  const localizer = new LessonLocalizer(language, settings);
  const createSeries = (input: InputName): { name: string; styleIndex: number } => ({
    name: localizer.formatInputName(input),
    styleIndex: inputNames.indexOf(input),
  });
  const testAccuracy = localizer.translate('test accuracy', '测试准确率');
  const intervalCaption =
    settings.seeds.length > 1
      ? localizer.translate('Bars are 95% confidence intervals.', '线段是95%置信区间。')
      : localizer.translate('One run per configuration.', '每种设置只运行一次。');

  const createCovarianceFigure = (input: InputName, title: string): Figure => {
    const { x } = lessonSplit(settings.data === 'digits' ? lessonDigits() : 'glyphs', settings.seeds[0]).train;
    return {
      title,
      caption: localizer.translate(
        'The covariance matrix, with a row and a column for each pixel.',
        '协方差矩阵，每个像素对应一行一列。',
      ),
      chart: { kind: 'heat-map', matrix: covariance(fit(x, lessonStep(input, settings)).transform(x)) },
    };
  };

  return {
    conditioning: conditioning && [
      {
        title: localizer.translate('Variance of each principal component', '各主成分的方差'),
        caption: localizer.translate(
          "The ratio of a line's first value to its last is the condition number. Centring does not change the spectrum, and is omitted.",
          '曲线首尾两点之比就是条件数。中心化不改变这条曲线，因此没有画出。',
        ),
        chart: {
          kind: 'spectrum',
          xLabel: localizer.translate('component', '主成分'),
          yLabel: localizer.translate('eigenvalue', '特征值'),
          series: conditioning.inputs
            .filter(({ input }) => input !== 'centered')
            .map(({ input, eigenvalues }) => ({ ...createSeries(input), values: eigenvalues })),
        },
      },
    ],
    identity: identity && [
      createCovarianceFigure('raw', localizer.translate('Raw pixels', '原始像素')),
      createCovarianceFigure('zca', localizer.translate('After ZCA', 'ZCA白化之后')),
    ],
    accuracy: accuracy && [
      {
        title: localizer.translate('Test accuracy', '测试集上的准确率'),
        caption: intervalCaption,
        chart: {
          kind: 'scores',
          xLabel: testAccuracy,
          scores: accuracy.inputs.map((entry) => ({ ...createSeries(entry.input), ...entry.accuracy })),
        },
      },
      {
        title: localizer.translate('Training loss', '训练损失'),
        caption: localizer.translate('For the first seed.', '取第一个随机种子。'),
        chart: {
          kind: 'curves',
          height: 210,
          log: true,
          xLabel: localizer.translate('step', '步数'),
          yLabel: localizer.translate('training loss', '训练损失'),
          series: accuracy.inputs.map(({ input, losses }) => ({
            ...createSeries(input),
            values: losses,
            steps: losses.map((_, i) => i * lessonProtocol.lossStride),
          })),
        },
      },
    ],
    skew: skew && [
      {
        title: localizer.translate('Accuracy of each input, before and after rescaling', '各种输入在缩放前后的准确率'),
        caption: intervalCaption,
        chart: {
          kind: 'scores',
          xLabel: testAccuracy,
          scores: skew.inputs.flatMap(({ input, baseline, accuracy: skewedAccuracy }) => {
            const { name, styleIndex } = createSeries(input);
            return [
              { name, styleIndex, ...baseline },
              {
                name: localizer.translate(`${name}, rescaled`, `${name}，缩放后`),
                styleIndex,
                ...skewedAccuracy,
                highlighted: true,
              },
            ];
          }),
        },
      },
    ],
    sweep: sweep && [
      {
        title: localizer.translate('Accuracy at each learning rate', '不同学习率下的准确率'),
        caption: intervalCaption,
        chart: {
          kind: 'sweep',
          xLabel: localizer.translate('learning rate', '学习率'),
          yLabel: testAccuracy,
          series: [
            {
              ...createSeries('raw'),
              points: sweep.rates.map((entry) => ({ rate: entry.learningRate, ...entry.baseline })),
            },
            {
              ...createSeries('zca'),
              points: sweep.rates.map((entry) => ({ rate: entry.learningRate, ...entry.accuracy })),
            },
          ],
        },
      },
    ],
  };
}
