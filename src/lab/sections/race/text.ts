import type { Localizer } from '../../../i18n/localizer.ts';
import type { TermName } from '../../components/glossary.ts';
import type { SectionText } from '../../components/section.ts';
import type { Settings } from '../../settings.ts';
import type { RunMetrics } from './training-run.ts';

export function getSectionText({ translate }: Localizer): SectionText {
  return {
    name: translate('Race', '赛跑'),
    title: translate('Does better-conditioned data train better?', '条件数越小，学得越好吗？'),
    introduction: [
      translate(
        'These networks are about to learn to classify the same images. They have the same hidden layers and the same seed, and differ only in how their input was preprocessed. Pick your winner, then press play.',
        '让几个网络学着给同一批图片分类。它们的隐藏层和随机种子都一样，区别只在输入的预处理方式。先猜猜谁会赢，再按下开始。',
      ),
    ],
    explanation: [
      translate(
        'Training [loss](loss) shows how well a network fits the images that it has seen; [test accuracy](testAccuracy) shows how it does on new ones. Conditioning is about the first alone. A network whose input has amplified noise can memorize that noise, which is called [overfitting](overfitting).',
        '训练[损失](loss)反映网络对见过的图片拟合得如何，[测试准确率](testAccuracy)反映它面对新图片的表现。条件数只关系到前者：如果输入里的噪声也被放大了，网络可能把噪声一并记下来，这就是[过拟合](overfitting)。',
      ),
      translate(
        'Differences in accuracy are given in [percentage points](percentagePoints). Whitened input is rescaled here, and in the sweep, to a root mean square of 1, so that ε changes its shape and not its size.',
        '准确率之差以[百分点](percentagePoints)为单位。这一节和下一节里，白化后的输入还会整体缩放到均方根为1，这样ε只改变它的形状，不改变大小。',
      ),
    ],
  };
}

export function getFailureLabels({ translate }: Localizer): Record<NonNullable<RunMetrics['failure']>, string> {
  return {
    diverged: translate('Diverged', '已发散'),
    collapsed: translate('Collapsed', '已崩溃'),
    stalled: translate('Barely learning', '几乎没学'),
  };
}

export interface UnitMetric {
  field: 'saturated' | 'dead';
  term: TermName;
  label: string;
  caption: string;
}

/** Returns the metric that indicates vanishing gradients for `activation`, or undefined for 'linear'. */
export function getUnitMetric(activation: Settings['activation'], { translate }: Localizer): UnitMetric | undefined {
  const saturationMetric = {
    field: 'saturated',
    term: 'saturation',
    label: translate('Saturated', '饱和比例'),
  } as const;
  const saturationCaption = translate(
    'The bar is the fraction of the first layer’s outputs on the flat ends of the activation function, where hardly any gradient gets through.',
    '横条是第一层输出中落在激活函数两端平坦区的比例，梯度在那里几乎传不过去。',
  );
  const metricsByActivation: Partial<Record<Settings['activation'], UnitMetric>> = {
    tanh: { ...saturationMetric, caption: saturationCaption },
    sigmoid: {
      ...saturationMetric,
      caption:
        saturationCaption +
        translate(
          ' An empty bar does not mean quick learning: even at its steepest, a sigmoid passes only a quarter of the gradient.',
          '横条为空不代表学得快：sigmoid即使在最陡处，也只能传过四分之一的梯度。',
        ),
    },
    relu: {
      field: 'dead',
      term: 'deadUnit',
      label: translate('Dead units', '死亡单元'),
      caption: translate(
        'ReLU does not saturate, but a unit that no image activates gets no gradient. The bar is the fraction of such units in the worst layer.',
        'ReLU不会饱和，但任何图片都激活不了的单元得不到梯度。横条是这种单元在最严重的一层里所占的比例。',
      ),
    },
    'leaky-relu': {
      field: 'dead',
      term: 'deadUnit',
      label: translate('Inactive units', '未激活单元'),
      caption: translate(
        'A unit that no image activates gets only a hundredth of the gradient. The bar is the fraction of such units in the worst layer.',
        '任何图片都激活不了的单元只能得到百分之一的梯度。横条是这种单元在最严重的一层里所占的比例。',
      ),
    },
  };
  return metricsByActivation[activation];
}
