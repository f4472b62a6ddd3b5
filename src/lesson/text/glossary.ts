/** The standard terms that the lesson and the lab teach, with short definitions. */
import type { LocalizedText, Localizer } from '../../i18n/localizer.ts';

export type Glossary = Record<string, readonly [term: LocalizedText, definition: LocalizedText]>;

/** In the order in which the lesson introduces them. */
export const lessonGlossary = {
  gradientDescent: [
    ['gradient descent', '梯度下降'],
    [
      'Training that repeatedly moves the weights a small step in the direction that lowers the loss fastest.',
      '一种训练方法：反复让权重朝损失下降最快的方向移动一小步。',
    ],
  ],
  learningRate: [
    ['learning rate', '学习率'],
    [
      'The factor that sets the size of each step of gradient descent. Too low is slow; too high makes the loss rise.',
      '决定梯度下降每一步大小的系数。太小则学得慢，太大则损失不降反升。',
    ],
  ],
  activationFunction: [
    ['activation function', '激活函数'],
    [
      'The function, such as tanh or ReLU, that each unit applies to its weighted sum. It makes a network nonlinear.',
      '每个单元对加权和施加的函数，如tanh或ReLU。网络的非线性由此而来。',
    ],
  ],
  weightInitialization: [
    ['weight initialization', '权重初始化'],
    [
      'How the random weights are drawn before training. The Xavier and He rules scale them to the width of each layer.',
      '训练开始前随机抽取权重的方式。Xavier和He初始化会按每层的宽度确定权重的大小。',
    ],
  ],
  seed: [
    ['random seed', '随机种子'],
    [
      'The number that fixes every random choice, such as the sample and the initial weights, so that a run can be repeated.',
      '用来固定抽样、初始权重等所有随机选择的数，使实验可以复现。',
    ],
  ],
  confidenceInterval: [
    ['confidence interval', '置信区间'],
    [
      'The range of true values that the runs are compatible with. A 95% interval contains the true value in 95% of experiments.',
      '与实验结果相容的真值范围。重复实验时，95%置信区间约有95%的次数包含真值。',
    ],
  ],
  percentagePoints: [
    ['percentage points', '百分点'],
    [
      'The unit of a difference between percentages: from 90% to 92% is 2 percentage points.',
      '两个百分数之差的单位：从90%到92%是提高了2个百分点。',
    ],
  ],
  covarianceMatrix: [
    ['covariance matrix', '协方差矩阵'],
    [
      'A table with each feature’s variance on the diagonal, and how each pair of features varies together off it.',
      '对角线上是各特征的方差，其余元素表示每两个特征共同变化的程度。',
    ],
  ],
  principalComponent: [
    ['principal component', '主成分'],
    [
      'An eigenvector of the covariance matrix. The first is the direction of greatest variance, and each next one is at right angles to those before.',
      '协方差矩阵的特征向量。第一主成分是方差最大的方向，之后的每一个都与前面的垂直。',
    ],
  ],
  eigenvalue: [
    ['eigenvalue', '特征值'],
    [
      'For a covariance matrix, the variance of the data along one principal component.',
      '对协方差矩阵而言，就是数据沿某个主成分的方差。',
    ],
  ],
  conditionNumber: [
    ['condition number', '条件数'],
    [
      'The largest eigenvalue of the covariance matrix divided by the smallest. It is 1 if all directions have the same variance.',
      '协方差矩阵最大与最小特征值之比。各方向的方差相同时等于1。',
    ],
  ],
  illConditioned: [
    ['ill-conditioned', '病态'],
    [
      'Having a large condition number, so that no single learning rate suits all directions.',
      '指条件数很大，没有哪个学习率能同时适合所有方向。',
    ],
  ],
  standardization: [
    ['standardization', '标准化'],
    [
      'Subtracting each feature’s mean, and dividing by its standard deviation (std).',
      '每个特征减去自己的均值，再除以自己的标准差（std）。',
    ],
  ],
  pca: [
    ['PCA', 'PCA'],
    [
      'Principal component analysis: rotating centred data onto its principal components, and often keeping only the first few.',
      '主成分分析：把中心化后的数据旋转到主成分上，通常只保留前几个。',
    ],
  ],
  whitening: [
    ['whitening', '白化'],
    [
      'A transform after which the features are uncorrelated and have variance 1. It is also called sphering.',
      '使各特征互不相关且方差都为1的变换，也叫球化。',
    ],
  ],
  zca: [
    ['ZCA', 'ZCA'],
    [
      'Zero-phase component analysis: PCA whitening followed by a rotation back to the original axes.',
      '零相位成分分析：先做PCA白化，再旋转回原来的坐标轴。',
    ],
  ],
  epsilon: [
    ['regularization, ε', '正则项ε'],
    [
      'A constant added to each eigenvalue before whitening divides by its square root. It limits how much noise is amplified.',
      '白化除以特征值的平方根之前，先给特征值加上的常数，用来限制噪声被放大的倍数。',
    ],
  ],
  identityMatrix: [
    ['identity matrix', '单位矩阵'],
    [
      'The matrix with 1 on the diagonal and 0 elsewhere. It is the covariance matrix of whitened data.',
      '对角线为1、其余为0的矩阵。白化后数据的协方差矩阵就是它。',
    ],
  ],
  overfitting: [
    ['overfitting', '过拟合'],
    [
      'Memorizing noise in the training set, so that a model does well on it and worse on new data.',
      '模型记住了训练集里的噪声，在训练集上表现很好，在新数据上却较差。',
    ],
  ],
  featureScale: [
    ['feature scale', '特征尺度'],
    [
      'The size of a feature’s values, which depends on its unit. Here every third pixel is multiplied by this factor.',
      '特征数值的大小，取决于计量单位。这里把每三个像素中的一个乘以这个倍数。',
    ],
  ],
  saturation: [
    ['saturation', '饱和'],
    [
      'An output on a flat end of tanh or the sigmoid, where almost no gradient passes.',
      '输出落在tanh或sigmoid两端的平坦区，梯度几乎无法通过。',
    ],
  ],
  dataLeakage: [
    ['data leakage', '数据泄漏'],
    [
      'Using information that would be unavailable in real use, such as statistics of the test set. It invalidates the score.',
      '用到了实际使用时拿不到的信息，例如测试集的统计量，得分因此不可信。',
    ],
  ],
} as const satisfies Glossary;

export function getGlossaryEntries({ translate }: Localizer): [term: string, definition: string][] {
  return Object.values(lessonGlossary).map(([term, definition]: Glossary[string]) => [
    translate(...term),
    translate(...definition),
  ]);
}
