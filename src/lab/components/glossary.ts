/** The lesson's glossary, extended with the terms that only the lab uses. */
import { type Glossary, lessonGlossary } from '../../lesson/text/glossary.ts';
import type { SettingName } from '../settings.ts';

export const glossary = {
  ...lessonGlossary,
  loss: [
    ['loss', '损失'],
    [
      'The measure of error that training minimizes. The networks here use cross-entropy, for which 0 is perfect.',
      '衡量误差的量，训练就是要让它变小。这里的网络使用交叉熵，0表示完全正确。',
    ],
  ],
  testAccuracy: [
    ['test accuracy', '测试准确率'],
    [
      'The fraction of examples classified correctly, among those that were not used for training.',
      '在没有参与训练的样本中，分类正确的比例。',
    ],
  ],
  bias: [
    ['bias', '偏置'],
    [
      'A weight on an input that is always 1. Counting that input, the condition number also reflects how far the mean is from 0.',
      '输入恒为1的那个权重。把这个输入算进去，条件数还能反映均值离0有多远。',
    ],
  ],
  componentCount: [
    ['number of components, k', '主成分个数k'],
    [
      'How many principal components PCA keeps, starting with the one of greatest variance. The others are dropped.',
      'PCA按方差从大到小保留的主成分个数，其余的全部丢弃。',
    ],
  ],
  hiddenLayer: [
    ['hidden layer', '隐藏层'],
    [
      'A layer of units between the input and the output. Its width is its number of units.',
      '位于输入和输出之间的一层单元。单元的个数称为宽度。',
    ],
  ],
  optimizer: [
    ['optimizer', '优化器'],
    [
      'The rule that turns gradients into steps. Momentum accumulates recent gradients, RMSProp scales each weight’s step, and Adam does both.',
      '根据梯度更新权重的规则。动量法累积近期的梯度，RMSProp为每个权重单独调整步长，Adam两者兼用。',
    ],
  ],
  deadUnit: [
    ['dead unit', '死亡单元'],
    [
      'A ReLU unit that no training example activates. It gets no gradient, so it cannot learn.',
      '任何训练样本都激活不了的ReLU单元。它得不到梯度，因此无法学习。',
    ],
  ],
  vanishingGradient: [
    ['vanishing gradient', '梯度消失'],
    [
      'The gradient shrinks at each layer of the backward pass, so the first layers hardly learn.',
      '反向传播时梯度逐层变小，靠前的层几乎学不到东西。',
    ],
  ],
  decisionBoundary: [
    ['decision boundary', '决策边界'],
    [
      'The line along which a classifier’s prediction changes from one class to the other.',
      '分类器的预测从一类变为另一类的分界线。',
    ],
  ],
  batchSize: [
    ['batch size', '批大小'],
    [
      'The number of examples from which each step’s gradient is computed. Smaller batches give more steps, and noisier ones.',
      '每一步用来计算梯度的样本数。批越小，步数越多，每一步的噪声也越大。',
    ],
  ],
  noise: [
    ['noise', '噪声'],
    ['The standard deviation of a random offset that is added to each point.', '给每个点加上的随机偏移的标准差。'],
  ],
  inputFeatures: [
    ['input features', '输入特征'],
    [
      'The numbers that describe each point to the network. With squares and products, even a linear model can draw a curve.',
      '网络用来描述每个点的数值。加入平方项和乘积项后，线性模型也能画出曲线。',
    ],
  ],
  normalization: [
    ['normalization layer', '归一化层'],
    [
      'Standardization inside the network: of each unit over a batch (batch normalization), or of each example over the units (layer normalization).',
      '网络内部的标准化：批归一化对每个单元在一批样本上做，层归一化对每个样本在一层单元上做。',
    ],
  ],
  dropout: [
    ['dropout', 'Dropout（随机失活）'],
    [
      'The fraction of units that are set to 0 at random in each training step, to reduce overfitting.',
      '每一步训练中被随机置零的单元比例，用来减轻过拟合。',
    ],
  ],
  weightDecay: [
    ['weight decay', '权重衰减'],
    [
      'Shrinking every weight a little at each step, to reduce overfitting.',
      '每一步都把所有权重缩小一点，用来减轻过拟合。',
    ],
  ],
  activationStd: [
    ['standard deviation of the signal', '信号的标准差'],
    [
      'How much a typical unit’s output varies from image to image. Near 0, the layer cannot tell the images apart.',
      '一个典型单元的输出在不同图片之间变化的大小。接近0时，这一层就分不清图片了。',
    ],
  ],
  gradientStd: [
    ['standard deviation of the gradient', '梯度的标准差'],
    [
      'The typical size of the derivative of each image’s loss with respect to the layer’s weighted sums.',
      '每张图片的损失对该层加权和的导数的典型大小。',
    ],
  ],
  autoencoder: [
    ['autoencoder', '自编码器'],
    [
      'A network that is trained to reconstruct its input from a few numbers. Their count is the latent dimension.',
      '训练目标是用少数几个数重建输入的网络。这些数的个数称为潜在维数。',
    ],
  ],
} as const satisfies Glossary;

export type TermName = keyof typeof glossary;

/** The term that explains each control whose label is not self-explanatory. */
export const SETTING_TERMS: Partial<Record<SettingName, TermName>> = {
  seed: 'seed',
  seeds: 'seed',
  epsilon: 'epsilon',
  components: 'componentCount',
  skew: 'featureScale',
  inputSkew: 'featureScale',
  activation: 'activationFunction',
  optimizer: 'optimizer',
  rate: 'learningRate',
  layers: 'hiddenLayer',
  depth: 'hiddenLayer',
  noise: 'noise',
  features: 'inputFeatures',
  init: 'weightInitialization',
  normalization: 'normalization',
  dropout: 'dropout',
  batch: 'batchSize',
  decay: 'weightDecay',
  code: 'autoencoder',
};
