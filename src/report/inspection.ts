/** The report for the result of `inspect`. */
import type { ColumnSummary, Inspection, Spectrum } from '../analysis/index.ts';
import { formatAtResolution, formatNumber } from '../i18n/format.ts';
import type { Localizer } from '../i18n/localizer.ts';
import type { MessageContext } from '../i18n/message-context.ts';
import { createBiplotBlocks } from './biplot.ts';
import { type Block, createDefinitionsBlock, createListBlocks, type Figure, type Section } from './blocks.ts';
import { describeLabel, describeUnusedColumns } from './columns.ts';
import { describeImages } from './image-shape.ts';
import { describeInspectionFinding } from './inspection-findings.ts';
import { getMethodStyleIndex } from './methods.ts';

const LEADING_EIGENVALUE_COUNT = 5;
const MAX_LISTED_INCOMPLETE_COLUMNS = 8;
const MAX_TABLE_COLUMNS = 1000;

/** Uses enough digits that a magnitude below 1 is not rounded to 1. */
const formatCorrelation = (value: number): string => formatAtResolution(value, Math.max(1e-9, 1 - Math.abs(value)));

function describeMissingValues({ missing, columns }: Inspection, localizer: Localizer): string {
  if (missing.cells === 0) return localizer.translate('none', '无');
  const incompleteColumns = columns.filter((column) => column.missing > 0).sort((a, b) => b.missing - a.missing);
  const columnList = localizer.formatTruncatedList(
    incompleteColumns.map(
      ({ name, missing }) => localizer.quoteName(name) + localizer.translate(` (${missing})`, `（${missing}）`),
    ),
    MAX_LISTED_INCOMPLETE_COLUMNS,
  );
  const [cells, rows] = [
    localizer.formatCount(missing.cells, 'value', '个'),
    localizer.formatCount(missing.rows, 'row', '行'),
  ];
  return localizer.joinSentences(
    localizer.translate(`${cells} in ${rows}: ${columnList}.`, `共${cells}，涉及${rows}：${columnList}。`),
    missing.handling === 'dropped'
      ? localizer.translate('Those rows are excluded from the spectrum.', '计算特征值时舍去了这些行。')
      : localizer.translate(
          'For the spectrum, they are imputed with the column means.',
          '计算特征值时用所在列的均值填补。',
        ),
  );
}

function describeLabelCoverage({ label, rows }: Inspection, localizer: Localizer): string | null {
  if (!label) return null;
  const countedRows = label.classes.reduce((sum, entry) => sum + entry.rows, 0);
  const hasUncountedClasses = countedRows > 0 && countedRows + label.missing < rows;
  const unlabelledRows = localizer.formatCount(label.missing, 'row', '行');
  return [
    describeLabel(label, localizer),
    hasUncountedClasses ? localizer.translate('; further classes were not counted', '；其余类别未作统计') : '',
    label.missing > 0 ? localizer.translate(`; missing in ${unlabelledRows}`, `；有${unlabelledRows}缺少标签`) : '',
  ].join('');
}

function describeDependentColumns(
  { rank, columns, constantColumns, dependentColumns }: Inspection,
  localizer: Localizer,
): string {
  if (rank + constantColumns.length + dependentColumns.length !== columns.length) {
    return localizer.translate('undetermined (too few rows)', '行数太少，无法判断');
  }
  const names = localizer.quoteNames(dependentColumns);
  return names
    ? localizer.translate(`${names} (linearly dependent on earlier columns)`, `${names}（与前面的列线性相关）`)
    : localizer.translate('none', '无');
}

function createOverviewBlock(inspection: Inspection, localizer: Localizer): Block {
  const { rows, columns, constantColumns, imageShape } = inspection;
  const [rank, width] = [inspection.rank, columns.length].map((size) => size.toLocaleString('en-US'));
  const [strongestPair] = inspection.correlations.strongest.map(({ columns, correlation }) => {
    const [pair, value] = [
      localizer.formatList(columns.map((name) => localizer.quoteName(name))),
      formatCorrelation(correlation),
    ];
    return localizer.translate(`${pair}, correlation ${value}`, `${pair}，相关系数${value}`);
  });
  const [encodableColumns, unusedColumns] = [true, false].map((isEncodable) =>
    describeUnusedColumns(
      inspection.leftOut.filter(({ reason }) => (reason === 'text' || reason === 'date') === isEncodable),
      localizer,
    ),
  );
  return createDefinitionsBlock(
    [
      localizer.translate('Shape', '规模'),
      `${localizer.formatCount(rows, 'row', '行')} × ${localizer.formatCount(columns.length, 'numeric column', '个数值列')}`,
    ],
    [localizer.translate('Images', '图像'), imageShape && describeImages(rows, imageShape, localizer)],
    [localizer.translate('Label', '标签'), describeLabelCoverage(inspection, localizer)],
    [
      localizer.translate('Non-numeric', '非数值列'),
      encodableColumns &&
        localizer.translate(
          `${encodableColumns}. These statistics exclude them, but compare and train can encode them.`,
          `${encodableColumns}。它们不计入这里的指标，但比较和训练时可以用到。`,
        ),
    ],
    [localizer.translate('Excluded', '已排除'), unusedColumns],
    [localizer.translate('Missing', '缺失值'), describeMissingValues(inspection, localizer)],
    [
      localizer.translate('Constant', '常数列'),
      localizer.quoteNames(constantColumns) || localizer.translate('none', '无'),
    ],
    [localizer.translate('Dependent', '线性相关列'), describeDependentColumns(inspection, localizer)],
    [localizer.translate('Rank', '秩'), localizer.translate(`${rank} of ${width}`, `${rank}（共${width}列）`)],
    [localizer.translate('Most correlated', '最相关的两列'), strongestPair],
  );
}

const getSpectrumNames = (localizer: Localizer): string[] => [
  localizer.translate('raw', '原始数据'),
  localizer.translate('standardized', '标准化之后'),
];

function createSpectrumFigures(
  { raw, standardized, correlations, columns }: Inspection,
  localizer: Localizer,
): Figure[] {
  const { matrix, columns: names } = correlations;
  const series = [raw, standardized].map(({ eigenvalues }, i) => ({
    name: getSpectrumNames(localizer)[i],
    styleIndex: getMethodStyleIndex(['none', 'standardize'][i]),
    values: eigenvalues.filter(Boolean).map((value) => value / eigenvalues[0]),
  }));
  const order = names.length;
  const samplingNotice =
    order < columns.length
      ? localizer.translate(`, subsampled to ${order} at regular intervals`, `，等间隔抽取了${order}列`)
      : '';
  return [
    {
      title: localizer.translate('Eigenvalue spectrum', '特征值谱'),
      caption: localizer.translate(
        'The variance of each principal component, relative to the largest. The ratio of the first to the last is the condition number.',
        '各主成分的方差与最大方差之比。曲线首尾两点之比就是条件数。',
      ),
      chart: {
        kind: 'spectrum',
        height: 380,
        series,
        xLabel: localizer.translate('component', '主成分'),
        yLabel: localizer.translate('eigenvalue / largest', '特征值 / 最大特征值'),
      },
    },
    {
      title: localizer.translate('Correlation matrix', '相关系数矩阵'),
      caption: localizer.translate(
        `Columns are in file order${samplingNotice}. Standardizing does not change this matrix; whitening makes it the identity.`,
        `各列按文件中的顺序排列${samplingNotice}。标准化不改变这个矩阵；白化之后它成为单位矩阵。`,
      ),
      chart: { kind: 'heat-map', names, limit: 1, matrix: { rows: order, cols: order, data: matrix.flat() } },
    },
  ];
}

function createSpectrumBlocks(inspection: Inspection, localizer: Localizer): Block[] {
  const { raw, standardized, rank, columns } = inspection;
  if (rank === 0) return [];
  const createRow = (english: string, chinese: string, getValue: (spectrum: Spectrum) => number | null): string[] => [
    localizer.translate(english, chinese),
    ...[raw, standardized].map((spectrum) => formatNumber(getValue(spectrum) ?? Infinity)),
  ];
  const indices = [...new Set([...Array(Math.min(rank, LEADING_EIGENVALUE_COUNT)).keys(), rank - 1])];
  const effectiveConditionRow = createRow(
    'excluding zero eigenvalues',
    '不计零特征值',
    (spectrum) => spectrum.effectiveConditionNumber,
  );
  const rows = [
    createRow('condition number', '条件数', (spectrum) => spectrum.conditionNumber),
    ...(rank < columns.length ? [effectiveConditionRow] : []),
    createRow(
      'components for 95% of the variance',
      '解释95%方差所需的主成分数',
      (spectrum) => spectrum.componentsFor95,
    ),
    ...indices.map((index) =>
      createRow(`eigenvalue ${index + 1}`, `第${index + 1}个特征值`, (spectrum) => spectrum.eigenvalues[index]),
    ),
  ];
  return [
    { figures: createSpectrumFigures(inspection, localizer) },
    { table: { head: ['', ...getSpectrumNames(localizer)], rows, highlightedRow: 0 } },
  ];
}

function formatColumnRow({ name, mean, sd, min, max, missing }: ColumnSummary): string[] {
  const [meanText, minText, maxText] = [mean, min, max].map((value) => formatAtResolution(value, max - min));
  return [name, meanText, formatNumber(sd), minText, maxText, missing.toLocaleString('en-US')];
}

function createColumnDetailBlocks({ columns, correlations }: Inspection, localizer: Localizer): Block[] {
  const rows = columns.slice(0, MAX_TABLE_COLUMNS).map(formatColumnRow);
  const columnCount = localizer.formatCount(rows.length, 'column', '列');
  const columnScope =
    rows.length < columns.length ? localizer.translate(`the first ${columnCount}`, `前${columnCount}`) : columnCount;
  const head = localizer.translate('column|mean|sd|min|max|missing', '列|均值|标准差|最小值|最大值|缺失').split('|');
  const summaryBlock = {
    disclosureTitle: localizer.translate(
      `Mean, standard deviation and range of ${columnScope}`,
      `${columnScope}的均值、标准差和范围`,
    ),
    blocks: [{ table: { head, rows } }],
  };
  const pairs = correlations.strongest.map((pair) => [...pair.columns, formatCorrelation(pair.correlation)]);
  if (pairs.length === 0) return [summaryBlock];
  const pairHead = [
    localizer.translate('column', '列'),
    localizer.translate('other column', '另一列'),
    localizer.translate('correlation', '相关系数'),
  ];
  return [
    summaryBlock,
    {
      disclosureTitle: localizer.translate('Most strongly correlated pairs', '相关性最强的几对列'),
      blocks: [{ table: { head: pairHead, rows: pairs, align: ['left', 'left'] } }],
    },
  ];
}

export function createInspectionSections(
  inspection: Inspection,
  context: MessageContext,
): Record<'overview' | 'advice' | 'spectrum' | 'components' | 'columns', Section> {
  return {
    overview: { blocks: [createOverviewBlock(inspection, context)] },
    advice: {
      heading: context.translate('Findings', '诊断结果'),
      blocks: createListBlocks(inspection.findings.map((finding) => describeInspectionFinding(finding, context))),
    },
    spectrum: { heading: context.translate('Spectrum', '特征值'), blocks: createSpectrumBlocks(inspection, context) },
    components: {
      heading: context.translate('Principal components', '主成分'),
      blocks: createBiplotBlocks(inspection, context),
    },
    columns: {
      heading: context.translate('Columns', '各列详情'),
      blocks: createColumnDetailBlocks(inspection, context),
    },
  };
}
