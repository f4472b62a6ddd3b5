import type { Localizer } from '../i18n/localizer.ts';

const CHINESE_METHOD_NAMES = new Map(
  Object.entries({
    none: '原始输入',
    center: '中心化',
    'max-abs': '最大绝对值缩放',
    'min-max': '最值归一化',
    robust: '稳健缩放',
    standardize: '标准化',
    pca: 'PCA',
    'pca-whiten': 'PCA 白化',
    zca: 'ZCA 白化',
    'pca-cor': 'PCA-cor 白化',
    'zca-cor': 'ZCA-cor 白化',
    cholesky: 'Cholesky 白化',
    quantile: '分位数变换',
    'yeo-johnson': 'Yeo–Johnson 变换',
    bins: '分箱',
    'row-standardize': '按行标准化',
    ica: '独立成分分析',
    relevance: '相关性缩放',
    clip: '截断',
    normalize: '按行归一化',
  }),
);

/** In English, returns the method's identifier unchanged. */
export function formatMethodName(name: string, localizer: Localizer): string {
  const chineseParts = name.split(' + ').map((part) => CHINESE_METHOD_NAMES.get(part) ?? part);
  return localizer.translate(name, chineseParts.join(' + '));
}

/** Formats `names` for use in a sentence, writing 'none' as "raw input" to avoid ambiguity. */
export function formatMethodList(names: readonly string[], localizer: Localizer): string {
  return localizer.formatList(
    names.map((name) =>
      name === 'none' ? localizer.translate('raw input', '原始输入') : formatMethodName(name, localizer),
    ),
  );
}

const FIXED_STYLE_METHODS = ['zca', 'none', 'standardize', 'pca-whiten', 'pca', 'center'];

/** Returns the series style index for `name`. It is fixed for `FIXED_STYLE_METHODS`; the rest of `allMethods` get unused indices. */
export function getMethodStyleIndex(name: string, allMethods: readonly string[] = []): number {
  if (FIXED_STYLE_METHODS.includes(name)) return FIXED_STYLE_METHODS.indexOf(name);
  const otherMethods = allMethods.filter((method) => !FIXED_STYLE_METHODS.includes(method));
  const freeIndices = [...Array(FIXED_STYLE_METHODS.length + otherMethods.length).keys()].filter(
    (styleIndex) => !allMethods.includes(FIXED_STYLE_METHODS[styleIndex]),
  );
  return freeIndices[Math.max(0, otherMethods.indexOf(name))];
}
