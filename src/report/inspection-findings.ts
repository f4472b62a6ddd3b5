/** Descriptions of the findings of `inspect`. */
import type { InspectFinding } from '../analysis/index.ts';
import { formatNumber } from '../i18n/format.ts';
import type { MessageContext } from '../i18n/message-context.ts';
import { describeSimilarCategories } from './columns.ts';

const MAX_LISTED_COLUMNS = 4;

export function describeInspectionFinding(finding: InspectFinding, context: MessageContext): string {
  switch (finding.code) {
    case 'uneven-scales': {
      const [widest, narrowest] = [finding.widest, finding.narrowest].map((name) => context.quoteName(name));
      const [ratio, gain] = [finding.ratio, finding.gain].map(formatNumber);
      return context.translate(
        `Feature scales differ: the standard deviation of ${widest} is ${ratio} times that of ${narrowest}. Standardizing divides the condition number by ${gain}, so try it first.`,
        `各列的尺度相差悬殊：${widest}的标准差是${narrowest}的${ratio}倍。原始数据的条件数是标准化之后的${gain}倍，建议先试标准化。`,
      );
    }
    case 'correlated': {
      const conditionNumber = formatNumber(finding.conditionNumber);
      return context.translate(
        `The columns are correlated: after standardizing, the condition number is still ${conditionNumber}. Whitening (zca-cor) reduces it to 1, but also amplifies low-variance components that may be noise, so it can raise or lower the score.`,
        `各列彼此相关：标准化之后，条件数仍有${conditionNumber}。白化（zca-cor）能把它降到1，但也会放大可能只含噪声的低方差成分，因此未必有益。`,
      );
    }
    case 'well-conditioned': {
      const conditionNumber = formatNumber(finding.conditionNumber);
      return context.translate(
        `The data is well-conditioned: standardizing has little effect on the condition number, which is then ${conditionNumber}. Whitening is unlikely to help.`,
        `数据是良态的：标准化对条件数影响不大，之后为${conditionNumber}。白化的收益有限。`,
      );
    }
    case 'off-centre': {
      const columns = context.quoteNames(finding.columns, MAX_LISTED_COLUMNS);
      return context.translate(
        `A mean far from zero can saturate activations, and does not affect the covariance. Centre or standardize ${columns}.`,
        `均值远离0会使激活函数饱和，而这从协方差上看不出来。建议对这些列做中心化或标准化：${columns}。`,
      );
    }
    case 'outliers': {
      const columns = context.quoteNames(finding.columns, MAX_LISTED_COLUMNS);
      return context.translate(
        `There are outliers more than 10 standard deviations from the mean in ${columns}. If they are not data errors, try the robust or quantile method.`,
        `这些列中有偏离均值10个标准差以上的离群值：${columns}。如果不是录入错误，可以试试稳健缩放（robust）或分位数变换（quantile）。`,
      );
    }
    case 'compressible': {
      const { components, rank } = finding;
      return context.translate(
        `${components} of the ${rank} principal components ${components === 1 ? 'explains' : 'explain'} 95% of the standardized variance, so pca-cor can reduce the dimensionality with little loss. Fit it with ${context.formatOption('components', 0.95)}.`,
        `标准化之后，${rank}个主成分中的${components}个就解释了95%的方差，用pca-cor降维不会损失多少。拟合时加上${context.formatOption('components', 0.95)}即可。`,
      );
    }
    case 'few-rows': {
      const [rows, columns] = [
        context.formatCount(finding.rows, 'row', '行'),
        context.formatCount(finding.columns, 'column', '列'),
      ];
      return context.translate(
        `With ${rows} for ${columns}, the small eigenvalues are dominated by sampling noise. If you whiten, add ${context.formatOption('shrinkage', 'auto')}.`,
        `${columns}数据只有${rows}，较小的特征值主要是抽样噪声。若要白化，请加上${context.formatOption('shrinkage', 'auto')}。`,
      );
    }
    case 'id-columns': {
      const columns = context.quoteNames(finding.columns);
      return context.translate(
        `These columns appear to be ids or row indices, which can leak the label, and are excluded from the statistics: ${columns}. To include one, list it in ${context.formatOption('keep')}.`,
        `编号和行号可能泄露标签。这些列像是编号，因此没有计入各项指标：${columns}。如需使用，请用${context.formatOption('keep')}指定。`,
      );
    }
    case 'similar-categories':
      return describeSimilarCategories(finding, context);
    case 'all-constant':
      return context.translate(
        'Every column is constant, so there is nothing to preprocess.',
        '所有列都是常数，无需预处理。',
      );
  }
}
