/** Labels shared by several sections. */

import type { Localizer } from '../../i18n/localizer.ts';
import { formatMethodName } from '../../report/methods.ts';
import type { Settings } from '../settings.ts';

const COMMON_TERMS = {
  accuracy: ['Test accuracy', '测试准确率'],
  trainingLoss: ['Training loss', '训练损失'],
  conditionNumber: ['Condition number', '条件数'],
  step: ['Step', '步数'],
  learningRate: ['Learning rate', '学习率'],
  activation: ['Activation function', '激活函数'],
  optimizer: ['Optimizer', '优化器'],
  method: ['Method', '方法'],
  diverged: ['diverged', '发散'],
  diagnosing: ['Testing which change would help…', '正在检验怎样调整会有帮助……'],
  pending: ['The result appears here when every network has been trained.', '所有网络训练完毕后，结论会显示在这里。'],
} as const;

export function getCommonTerms({ translate }: Localizer): Record<keyof typeof COMMON_TERMS, string> {
  return Object.fromEntries(Object.entries(COMMON_TERMS).map(([name, [en, zh]]) => [name, translate(en, zh)])) as never;
}

const METHOD_LABELS: Record<string, string> = {
  none: 'Raw',
  center: 'Centred',
  standardize: 'Standardized',
  pca: 'PCA',
  'pca-whiten': 'PCA-whitened',
  zca: 'ZCA',
};

/** Returns the display label of `method`, such as "Standardized" for 'standardize'. */
export function getMethodLabel(method: string, localizer: Localizer): string {
  return localizer.translate(METHOD_LABELS[method] ?? method, formatMethodName(method, localizer));
}

export function getActivationLabels({ translate }: Localizer): Record<Settings['activation'], string> {
  return {
    tanh: 'tanh',
    relu: 'ReLU',
    sigmoid: 'sigmoid',
    'leaky-relu': 'Leaky ReLU',
    linear: translate('Linear', '线性'),
  };
}

export function getInitLabel(init: Settings['init'], { translate }: Localizer): string {
  if (typeof init === 'number') return translate(`Normal, std ${init}`, `正态分布，标准差${init}`);
  return init === 'he' ? 'He' : 'Xavier';
}
