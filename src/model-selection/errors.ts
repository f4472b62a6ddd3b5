/** The errors of `runExperiment` and of data splitting. */
import type { Localizer } from '../i18n/localizer.ts';
import { createErrorFactory, type ErrorCatalog, type ErrorFactory } from '../utils/error-catalog.ts';

/** `independent` is `rows` with each set of duplicate rows, and each group, counted once. */
export type RowCounts = { rows: number; independent: number };

/** Explains why `independent` is less than `rows`. Returns an empty string if they are equal. */
export function describeIndependentRows({ rows, independent }: RowCounts, { translate }: Localizer): string {
  if (independent === rows) return '';
  return translate(
    `Duplicate rows and the rows of one group count once, so these ${rows} rows count as ${independent}.`,
    `重复的行只算一行，同一组的行也是如此，所以这${rows}行只相当于${independent}行。`,
  );
}

export const modelSelectionErrors = {
  // This layer exports `pairedDifference`, which throws them.
  conflictingSpecOptions: [
    'BAD_OPTION',
    ({ first, second }: { first: string; second: string }, { translate, formatOption }) =>
      translate(
        `${formatOption(first)} and ${formatOption(second)} are mutually exclusive.`,
        `${formatOption(first)} 和 ${formatOption(second)} 不能同时设置。`,
      ),
  ],
  metricLossMismatch: [
    'BAD_OPTION',
    ({ metric, expected, actual }: { metric: string; expected: string; actual: string }, { translate }) =>
      translate(
        `The metric "${metric}" requires the loss "${expected}", got "${actual}".`,
        `指标“${metric}”要求损失函数为“${expected}”，实际为“${actual}”。`,
      ),
  ],
  validationFractionRequired: [
    'BAD_OPTION',
    (_: object, { translate, formatOption }) =>
      translate(
        `Early stopping requires ${formatOption('validation')}, the fraction of the training rows to hold out.`,
        `早停需要设置 ${formatOption('validation')}，即从训练集中留出的比例。`,
      ),
  ],
  foldsOnSplitData: [
    'BAD_OPTION',
    (_: object, { translate, formatOption }) =>
      translate(
        `${formatOption('folds')} applies only to data of the form { x, y }; this data is already split.`,
        `${formatOption('folds')} 只适用于 { x, y } 形式的数据，而这份数据已经划分过了。`,
      ),
  ],
  tooFewRowsForFolds: [
    'BAD_OPTION',
    ({ folds, independent }: { folds: number; independent: number }, { translate }) =>
      translate(
        `${folds} folds require at least ${folds} independent rows, got ${independent}; duplicate rows and the rows of one group count once. Use fewer folds, or pass { train, test }.`,
        `${folds}折交叉验证至少需要${folds}个相互独立的行，实际只有${independent}个；重复的行和同一组的行只算一行。请减少折数，或传入 { train, test }。`,
      ),
  ],
  tooFewRowsForValidation: [
    'BAD_OPTION',
    (_: object, { translate, formatOption }) =>
      translate(
        `${formatOption('validation')} requires at least 2 independent training rows.`,
        `${formatOption('validation')} 至少需要2个相互独立的训练行。`,
      ),
  ],
  passthroughIndexOutOfRange: [
    'BAD_OPTION',
    ({ column, maxIndex }: { column: number | string; maxIndex: number }, { translate, formatOption }) =>
      translate(
        `${formatOption('passthrough')} contains the column index ${column}; the maximum is ${maxIndex}.`,
        `${formatOption('passthrough')} 包含列索引${column}，而最大的索引是${maxIndex}。`,
      ),
  ],
  emptySamples: [
    'BAD_SHAPE',
    ({ argument, shape }: { argument: string; shape: string }, { translate }) =>
      translate(
        `${argument} is ${shape}; at least 1 row and 1 column are required.`,
        `${argument}的形状是${shape}，至少需要1行1列。`,
      ),
  ],
  sampleWidthMismatch: [
    'BAD_SHAPE',
    (
      {
        argument,
        reference,
        expected,
        actual,
      }: { argument: string; reference: string; expected: number; actual: number },
      { translate },
    ) =>
      translate(
        `${argument} must have ${expected} columns like ${reference}, got ${actual}.`,
        `${argument}必须与${reference}一样有${expected}列，实际为${actual}列。`,
      ),
  ],
  sampleCountMismatch: [
    'BAD_SHAPE',
    (
      {
        argument,
        reference,
        expected,
        actual,
      }: { argument: string; reference: string; expected: number; actual: number },
      { translate },
    ) =>
      translate(
        `${argument} must have ${expected} entries, one per row of ${reference}; got ${actual}.`,
        `${argument}必须有${expected}项，与${reference}的各行对应；实际为${actual}项。`,
      ),
  ],
  classTargetsNotVector: [
    'BAD_SHAPE',
    ({ argument, shape }: { argument: string; shape: string }, { translate, formatOption }) =>
      translate(
        `${argument} must have one class index per row, got a ${shape} matrix. For regression, set ${formatOption('metric', 'r2')}.`,
        `${argument}的每一行必须是一个类别索引，实际为${shape}的矩阵。如果是回归，请设置${formatOption('metric', 'r2')}。`,
      ),
  ],
  invalidSampleClassIndex: [
    'BAD_VALUE',
    (
      { argument, value, row, limit }: { argument: string; value: number; row: number; limit: number },
      { translate, formatOption },
    ) =>
      translate(
        `${argument} has ${value} at row ${row}; a class index must be an integer from 0 to ${limit - 1}. For regression, set ${formatOption('metric', 'r2')}.`,
        `${argument}的第${row}行是${value}，而类别索引必须是0到${limit - 1}之间的整数。如果是回归，请设置${formatOption('metric', 'r2')}。`,
      ),
  ],
  noPreprocessedColumns: [
    'RANK_TOO_LOW',
    (_: object, { translate }) =>
      translate(
        'Preprocessing produced 0 columns, because the training rows are all identical or all missing.',
        '训练集的各行完全相同或全部缺失，因此预处理后没有剩下任何列。',
      ),
  ],
  tooFewToSplit: [
    'TOO_LITTLE_DATA',
    (values: RowCounts, context) =>
      context.joinSentences(
        context.translate(
          'There are too few independent rows for training, validation and test sets.',
          '相互独立的行太少，不够分成训练集、验证集和测试集。',
        ),
        describeIndependentRows(values, context),
      ),
  ],
  tooFewLaterRows: [
    'TOO_LITTLE_DATA',
    ({ column }: { column: string }, context) =>
      context.translate(
        `The rows cannot be split by ${context.quoteName(column)} into an earlier training set and a later test set: there are too few distinct times, or too few rows or classes on one side. If row order is irrelevant, set ${context.formatOption('time', false)}. If the column only records when each class was collected, set ${context.formatOption('ignore', column)}.`,
        `按${context.quoteName(column)}排序后，无法把数据分成较早的训练集和较晚的测试集：不同的时间点太少，或者某一侧的行数或类别太少。如果先后顺序无关紧要，请设置${context.formatOption('time', false)}。如果这一列只是记录了各个类别的采集时间，请设置${context.formatOption('ignore', column)}。`,
      ),
  ],
} as const satisfies ErrorCatalog;

export const createError: ErrorFactory<typeof modelSelectionErrors> =
  /* @__PURE__ */ createErrorFactory(modelSelectionErrors);
