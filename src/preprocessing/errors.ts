/** The errors of fitting and of accumulating statistics. */
import { type ColumnParameters, formatColumn } from '../data/errors.ts';
import { formatValue } from '../i18n/format.ts';
import type { LocalizedText } from '../i18n/localizer.ts';
import { createErrorFactory, type ErrorCatalog } from '../utils/error-catalog.ts';

/** The reason for a pass over the training rows. */
export type PassPurpose =
  | { kind: 'method' | 'option' | 'stepAfter'; name: string }
  | { kind: 'columnSubset' | 'categoryCounts' | 'rank' | 'refinement' };

function describePurpose(purpose: PassPurpose): LocalizedText {
  switch (purpose.kind) {
    case 'method':
      return [`The method ${formatValue(purpose.name)}`, `方法 ${purpose.name} `];
    case 'option':
      return [`The option \`${purpose.name}\``, `选项 \`${purpose.name}\` `];
    case 'stepAfter':
      return [`A step after ${formatValue(purpose.name)}`, `${purpose.name} 之后的步骤`];
    case 'columnSubset':
      return ['A step on a subset of the columns', '只处理部分列的步骤'];
    case 'categoryCounts':
      return ['Counting categories', '统计类别'];
    case 'rank':
      return ['Computing the rank', '计算秩'];
    case 'refinement':
      return ['Refining a whitening', '修正白化'];
  }
}

const formatInteger = (value: number): string => value.toLocaleString('en-US');

export const preprocessingErrors = {
  emptyStepList: [
    'BAD_OPTION',
    (_: object, { translate }) =>
      translate(
        'The list of steps is empty. For the identity transform, use "none".',
        '步骤列表为空。如需恒等变换，请使用 none。',
      ),
  ],
  preprocessorAsStep: [
    'BAD_OPTION',
    (_: object, { translate }) =>
      translate(
        'Expected a step such as "zca", got a fitted Preprocessor.',
        '需要 zca 这样的步骤，实际为已拟合的 Preprocessor。',
      ),
  ],
  unsupportedStepOption: [
    'BAD_OPTION',
    (
      { method, option, supportingMethods }: { method: string; option: string; supportingMethods: string[] },
      { translate, formatOption },
    ) =>
      translate(
        `The method ${formatValue(method)} does not support ${formatOption(option)}. These methods do: ${supportingMethods.join(', ')}.`,
        `方法 ${method} 不支持 ${formatOption(option)}。支持它的方法有：${supportingMethods.join('、')}。`,
      ),
  ],
  whitenOptionUnsupported: [
    'BAD_OPTION',
    ({ method, validOptions }: { method: string; validOptions: string[] }, { translate }) =>
      translate(
        `The method ${formatValue(method)} has no option "whiten". Its options are ${validOptions.join(', ')}. For principal components of unit variance, use the method "pca-whiten".`,
        `方法 ${method} 没有 whiten 选项。它的选项有：${validOptions.join('、')}。如需方差为1的主成分，请使用方法 pca-whiten。`,
      ),
  ],
  misplacedStepOption: [
    'BAD_OPTION',
    ({ method, option }: { method: string; option: string }, { translate }) =>
      translate(
        `\`${option}\` is a step option. Pass it as { method: '${method}', ${option}: … }.`,
        `\`${option}\` 是步骤的选项。请写成 { method: '${method}', ${option}: … }。`,
      ),
  ],
  columnNameCountMismatch: [
    'BAD_OPTION',
    ({ nameCount, cols }: { nameCount: number; cols: number }, { translate }) =>
      translate(
        `\`columns\` must have one name per input column: expected ${cols}, got ${nameCount}.`,
        `\`columns\` 必须为每个输入列提供一个名称：应为${cols}个，实际为${nameCount}个。`,
      ),
  ],
  unknownStepColumn: [
    'BAD_OPTION',
    ({ method, column }: ColumnParameters & { method: string }, context) =>
      context.translate(
        `The step ${formatValue(method)} selects column ${formatColumn(column, context)}, which is not in its input.`,
        `步骤 ${method} 选择了${formatColumn(column, context)}，但它的输入中没有这一列。`,
      ),
  ],
  unknownPassthroughColumn: [
    'BAD_OPTION',
    ({ column }: ColumnParameters, context) =>
      context.translate(
        `${context.formatOption('passthrough')} lists column ${formatColumn(column, context)}, which is not in the input.`,
        `${context.formatOption('passthrough')} 指定了${formatColumn(column, context)}，但输入中没有这一列。`,
      ),
  ],
  emptyFitInput: [
    'BAD_SHAPE',
    ({ name, rows, cols }: { name: string; rows: number; cols: number }, { translate }) =>
      translate(
        `${name} must have at least 1 row and 1 column, got ${rows}×${cols}.`,
        `${name} 至少需要1行1列，实际为${rows}×${cols}。`,
      ),
  ],
  batchesNotIterable: [
    'BAD_VALUE',
    ({ actual }: { actual: string }, { translate }) =>
      translate(
        `\`read\` must return an iterable or async iterable of batches, got ${actual}.`,
        `\`read\` 必须返回由批次组成的可迭代对象或异步可迭代对象，实际为 ${actual}。`,
      ),
  ],
  batchesEmpty: [
    'BAD_SHAPE',
    (_: object, { translate }) => translate('`read` returned no rows.', '`read` 没有返回任何行。'),
  ],
  batchRowCountChanged: [
    'BAD_SHAPE',
    ({ expectedRows, rows }: { expectedRows: number; rows: number }, { translate }) =>
      translate(
        `\`read\` returned ${expectedRows} rows in the first pass and ${rows} in a later pass. Each call must restart at the first row.`,
        `\`read\` 第一遍返回了${expectedRows}行，之后却返回了${rows}行。每次调用都必须从首行重新开始。`,
      ),
  ],
  batchNotRecords: [
    'BAD_SHAPE',
    ({ startRow }: { startRow: number }, { translate }) =>
      translate(
        `The batch at row ${startRow} must contain records, like the earlier batches.`,
        `从索引为${startRow}的行开始的批次必须和之前的批次一样由记录组成。`,
      ),
  ],
  batchSchemaMismatch: [
    'BAD_SHAPE',
    ({ startRow, cols, expectedCols }: { startRow: number; cols: number; expectedCols: number }, { translate }) =>
      translate(
        `The batch at row ${startRow} must have the same type and column count as the first batch: expected ${expectedCols} columns, got ${cols}.`,
        `从索引为${startRow}的行开始的批次必须与第一个批次的类型和列数相同：应为${expectedCols}列，实际为${cols}列。`,
      ),
  ],
  fitNeedsRows: [
    'NEEDS_ROWS',
    ({ purpose }: { purpose: PassPurpose }, { translate }) => {
      const [english, chinese] = describePurpose(purpose);
      return translate(
        `${english} requires the rows, which Moments does not store. Fit on the rows, or use fitBatches.`,
        `${chinese}需要原始数据行，而 Moments 不保存它们。请直接用数据行拟合，或使用 fitBatches。`,
      );
    },
  ],
  momentsLackCovariance: [
    'NEEDS_ROWS',
    (_: object, { translate }) =>
      translate(
        'Co-moments are required, but the Moments were created with { covariance: false }. Create them without that option.',
        '此操作需要协矩，但这个 Moments 是用 { covariance: false } 创建的。请去掉该选项后重新创建。',
      ),
  ],
  momentsEmpty: [
    'BAD_SHAPE',
    (_: object, { translate }) =>
      translate('The Moments are empty. Add at least 1 row first.', 'Moments 为空。请先添加至少1行。'),
  ],
  momentsWidthMismatch: [
    'BAD_SHAPE',
    ({ cols, expectedCols }: { cols: number; expectedCols: number }, { translate }) =>
      translate(
        `The new rows must have ${expectedCols} columns, like the earlier rows, got ${cols}.`,
        `新增的行必须和已有的行一样有${expectedCols}列，实际为${cols}列。`,
      ),
  ],
  mergeArgumentNotMoments: [
    'BAD_VALUE',
    ({ actual }: { actual: string }, { translate }) =>
      translate(
        `\`other\` must be a Moments instance, got ${actual}. Load saved moments with Moments.fromJSON.`,
        `\`other\` 必须是 Moments 实例，实际为 ${actual}。已保存的数据请先用 Moments.fromJSON 加载。`,
      ),
  ],
  blankColumn: [
    'NON_FINITE',
    ({ column }: ColumnParameters, context) =>
      context.translate(
        `Column ${formatColumn(column, context)} is missing in every row, so it cannot be imputed. Exclude it.`,
        `${formatColumn(column, context)}在每一行都缺失，无法填补。请排除这一列。`,
      ),
  ],
  allColumnsBlank: [
    'NON_FINITE',
    (_: object, { translate }) => translate('Every value of the training data is missing.', '训练数据的所有值都缺失。'),
  ],
  columnOverflows: [
    'NON_FINITE',
    ({ column }: ColumnParameters, context) =>
      context.translate(
        `The sum of column ${formatColumn(column, context)} overflows float64. Scale the column down.`,
        `${formatColumn(column, context)}的总和超出了 float64 的范围。请先缩小这一列。`,
      ),
  ],
  rangeOverflows: [
    'BAD_VALUE',
    ({ column, min, max }: { column: number; min: number; max: number }, { translate }) =>
      translate(
        `The range of the column at index ${column}, from ${min} to ${max}, overflows float64. Scale the column down.`,
        `索引为${column}的列取值从 ${min} 到 ${max}，极差超出了 float64 的范围。请先缩小这一列。`,
      ),
  ],
  unitsTooFarApart: [
    'BAD_VALUE',
    ({ wide, narrow }: { wide: number; narrow: number }, { translate }) =>
      translate(
        `The standard deviation of the column at index ${wide} is over 1e100 times that at index ${narrow}. Standardize first.`,
        `索引为${wide}的列的标准差超过索引为${narrow}的列的1e100倍。请先标准化。`,
      ),
  ],
  tooFewRows: [
    'BAD_SHAPE',
    ({ rows, ddof }: { rows: number; ddof: number }, { translate, formatOption }) =>
      translate(
        `A variance with ddof ${ddof} requires at least ${ddof + 1} rows, got ${rows}. Add rows. Or reduce ${formatOption('ddof')}.`,
        `ddof 为${ddof}时，计算方差至少需要${ddof + 1}行，实际为${rows}行。请增加行数。也可以调低 ${formatOption('ddof')}。`,
      ),
  ],
  channelsDoNotDivideWidth: [
    'BAD_OPTION',
    ({ channels, width }: { channels: number; width: number }, { translate, formatOption }) =>
      translate(
        `The step has ${width} columns, which is not a multiple of ${formatOption('channels', channels)}.`,
        `这一步有${width}列，不是 ${formatOption('channels', channels)} 的整数倍。`,
      ),
  ],
  tooManyComponents: [
    'RANK_TOO_LOW',
    ({ method, components, rank }: { method: string; components: number; rank: number }, { translate, formatOption }) =>
      translate(
        `The step ${formatValue(method)} cannot retain ${components} components, because the data has rank ${rank}. Reduce or omit ${formatOption('components')}.`,
        `数据的秩为${rank}，${method} 无法保留${components}个主成分。请调小或省略 ${formatOption('components')}。`,
      ),
  ],
  noColumnsLeft: [
    'RANK_TOO_LOW',
    ({ method }: { method: string }, { translate }) =>
      translate(
        `Every column is constant, so ${formatValue(method)} outputs no columns for the next step.`,
        `所有列都是常数，${method} 没有可供下一步使用的输出列。`,
      ),
  ],
  tooManyToHold: [
    'TOO_LARGE',
    ({ name, rows, cols, limit }: { name: string; rows: number; cols: number; limit: number }, { translate }) =>
      translate(
        `${formatValue(name)} buffers every value in memory, and ${rows}×${cols} exceeds the limit of ${formatInteger(limit)} values. Fit on a sample of the rows.`,
        `${name} 需要把所有数值缓存在内存中，而${rows}×${cols}超过了${formatInteger(limit)}个数值的上限。请抽样后再拟合。`,
      ),
  ],
  covarianceTooLarge: [
    'TOO_LARGE',
    ({ order, limit }: { order: number; limit: number }, { translate }) =>
      translate(
        `A ${order}×${order} covariance matrix requires ${formatInteger(8 * order * order)} bytes; the limit is ${limit} columns. Use at most ${limit} columns, or at most ${limit} rows.`,
        `${order}×${order}的协方差矩阵需要${formatInteger(8 * order * order)}字节，上限是${limit}列。请把列数或行数减少到${limit}以内。`,
      ),
  ],
  wideDataTooLarge: [
    'TOO_LARGE',
    ({ rows, cols, limit }: { rows: number; cols: number; limit: number }, { translate }) =>
      translate(
        `Factorizing ${rows}×${cols} data requires ${formatInteger(8 * rows * cols)} bytes; the limit is ${formatInteger(limit)} bytes. Use fewer rows or columns.`,
        `分解${rows}×${cols}的数据需要${formatInteger(8 * rows * cols)}字节，上限是${formatInteger(limit)}字节。请减少行数或列数。`,
      ),
  ],
  rankNotConverged: [
    'NO_CONVERGENCE',
    ({ iterations }: { iterations: number }, { translate }) =>
      translate(
        `The rank computation did not converge in ${iterations} iterations. This is a bug in sphering.`,
        `秩的计算在${iterations}次迭代后仍未收敛。这是 sphering 的缺陷。`,
      ),
  ],
  refinementSingular: [
    'NO_CONVERGENCE',
    (_: object, { translate }) =>
      translate(
        'The covariance of the whitened rows is singular. This is a bug in sphering.',
        '白化后数据的协方差矩阵是奇异的。这是 sphering 的缺陷。',
      ),
  ],
} as const satisfies ErrorCatalog;

export const createError = /* @__PURE__ */ createErrorFactory(preprocessingErrors);
