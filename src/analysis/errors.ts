/** The errors of `inspect`, `compare`, `train` and `neighboursKept`. */
import { describeIndependentRows, type RowCounts } from '../model-selection/errors.ts';
import { createErrorFactory, type ErrorCatalog, type ErrorFactory } from '../utils/error-catalog.ts';

type FileParameters = { file: string };
type ColumnParameters = { column: string };

const formatInteger = (value: number): string => value.toLocaleString('en-US');

export const analysisErrors = {
  nothingToInspect: [
    'NO_FEATURES',
    ({ file }: FileParameters, { translate }) =>
      translate(`${file} has no numeric column to inspect.`, `${file}中没有可供检查的数值列。`),
  ],
  noSpreadToInspect: [
    'TOO_LITTLE_DATA',
    ({ file, rows }: FileParameters & { rows: number }, context) =>
      context.translate(
        `${file} has ${context.formatCount(rows, 'row', '行')}; at least 2 rows are required to compute a standard deviation.`,
        `${file}有${rows}行数据，而计算标准差至少需要2行。`,
      ),
  ],
  nothingToLearnFrom: [
    'NO_FEATURES',
    ({ file, leftOut }: FileParameters & { leftOut: string[] }, context) =>
      context.joinSentences(
        context.translate(`${file} has no feature column.`, `${file}中没有可用作特征的列。`),
        leftOut.length > 0 &&
          context.translate(
            `Excluded columns: ${context.quoteNames(leftOut)}. To use one as a feature, set ${context.formatOption('keep')}.`,
            `已排除：${context.quoteNames(leftOut)}。如果仍想使用其中某一列，请设置${context.formatOption('keep')}。`,
          ),
      ),
  ],
  tooLargeToSearch: [
    'TOO_LARGE',
    ({ file, rows, columns }: FileParameters & { rows: number; columns: number }, { translate }) =>
      translate(
        `${file} has over ${formatInteger(rows)} rows, which is the limit for ${formatInteger(columns)} columns. Train on a sample of its rows.`,
        `${file}超过了${formatInteger(rows)}行，这是${columns}列数据所能载入的上限。请抽取一部分行来训练。`,
      ),
  ],
  sourceNotOpened: [
    'BAD_OPTION',
    (_: object, { translate }) =>
      translate(
        "Expected rows or a table, got a path, a file or a promise. Open a file with `await openTable(…)` from 'sphering/io'.",
        "需要数据行或表格，实际传入的是路径、文件或 Promise。请用 'sphering/io' 中的 `await openTable(…)` 打开文件。",
      ),
  ],
  labelRequiresRecords: [
    'BAD_OPTION',
    (_: object, { translate }) =>
      translate(
        '`label` applies only to records. Set the label of a table in `openTable`, and pass the labels of arrays as `y`.',
        '`label` 只适用于记录。表格的标签请在 `openTable` 中指定，数组的标签请通过 `y` 传入。',
      ),
  ],
  columnsRequireMatrix: [
    'BAD_OPTION',
    (_: object, { translate }) =>
      translate(
        '`columns` applies only to a matrix; the column names of records are their keys.',
        '`columns` 只适用于矩阵；记录的列名就是它的键。',
      ),
  ],
  datasetHasNoColumns: [
    'BAD_SHAPE',
    ({ shape }: { shape: string }, { translate }) =>
      translate(`x is ${shape}; at least 1 row and 1 column are required.`, `x 的形状是${shape}，至少需要1行1列。`),
  ],
  invalidColumnNameCount: [
    'BAD_SHAPE',
    ({ expected, actual, distinct }: { expected: number; actual: number; distinct: number }, { translate }) =>
      translate(
        `\`columns\` must have ${expected} distinct names, one per column of x; got ${actual}, of which ${distinct} are distinct.`,
        `\`columns\` 必须有${expected}个互不相同的名称，与 x 的各列对应；实际有${actual}个，其中${distinct}个互不相同。`,
      ),
  ],
  invalidRowKey: [
    'BAD_VALUE',
    ({ argument, isDate }: { argument: string; isDate: boolean }, { translate }) =>
      translate(
        `${argument} must have one number or string per row, got ${isDate ? 'a Date. To predict a time, pass its getTime()' : 'an object'}.`,
        `${argument}的每一行必须是一个数值或字符串，实际为${isDate ? 'Date。如果要预测时间，请传入它的 getTime()' : '对象'}。`,
      ),
  ],
  numericStrings: [
    'BAD_VALUE',
    ({ column, example }: ColumnParameters & { example: string }, context) =>
      context.translate(
        `The column ${context.quoteName(column)} contains numbers as strings, such as ${context.quoteName(example)}. Convert them with Number(). If they are category codes, list the column in ${context.formatOption('keep')} or ${context.formatOption('ignore')}.`,
        `${context.quoteName(column)}列中的数值是字符串，例如${context.quoteName(example)}。请用 Number() 转换。如果它们是类别编码，请把这一列加入${context.formatOption('keep')}或${context.formatOption('ignore')}。`,
      ),
  ],
  labelsNeeded: [
    'BAD_OPTION',
    (_: object, { translate, formatOption }) =>
      translate(
        `Training requires labels. Specify the label column with ${formatOption('label')}. For a separate label file, set ${formatOption('labels')}.`,
        `训练需要标签。请用${formatOption('label')}指定标签所在的列。如果标签在另一个文件中，请设置${formatOption('labels')}。`,
      ),
  ],
  testLabelsNeeded: [
    'BAD_OPTION',
    ({ file }: FileParameters, { translate, formatOption }) =>
      translate(
        `${file} has no labels, which a test set requires. Specify the label file with ${formatOption('testLabels')}.`,
        `${file}没有标签，无法用于测试。请用${formatOption('testLabels')}指定标签文件。`,
      ),
  ],
  testColumnsMissing: [
    'BAD_SHAPE',
    ({ file, columns }: FileParameters & { columns: string[] }, context) =>
      context.translate(
        `${file} has no column for ${context.quoteNames(columns)}.`,
        `${file}中缺少这些列：${context.quoteNames(columns)}。`,
      ),
  ],
  labelInTwoRoles: [
    'BAD_OPTION',
    ({ column }: ColumnParameters, context) =>
      context.translate(
        `${context.quoteName(column)} is the label, so it cannot also be the group or time column.`,
        `${context.quoteName(column)}是标签，不能同时用作分组列或时间列。`,
      ),
  ],
  labelNeverGiven: [
    'TOO_LITTLE_DATA',
    ({ column }: ColumnParameters, context) =>
      context.translate(
        `The label ${context.quoteName(column)} is missing in every row.`,
        `标签${context.quoteName(column)}在每一行都是缺失的。`,
      ),
  ],
  labelNeverVaries: [
    'TOO_LITTLE_DATA',
    ({ column, value }: ColumnParameters & { value: string }, context) =>
      context.translate(
        `The label ${context.quoteName(column)} is ${context.quoteName(value)} in every row; at least 2 distinct values are required.`,
        `标签${context.quoteName(column)}在每一行都是${context.quoteName(value)}，至少需要2个不同的值。`,
      ),
  ],
  labelIsNoQuantity: [
    'BAD_VALUE',
    ({ column, value, row }: ColumnParameters & { value: string; row: number }, context) =>
      context.translate(
        `The label ${context.quoteName(column)} is ${context.quoteName(value)} in data row ${row}, but regression requires numbers. Correct or clear that cell. If it marks a missing label, list it in ${context.formatOption('na')}. If the labels are classes, set ${context.formatOption('task', 'classification')}.`,
        `标签${context.quoteName(column)}在第${row}个数据行是${context.quoteName(value)}，而回归要求标签是数值。请改正或清空这个单元格。如果它表示缺失，请把它加入${context.formatOption('na')}。如果标签是类别，请设置${context.formatOption('task', 'classification')}。`,
      ),
  ],
  classesOrQuantity: [
    'BAD_OPTION',
    ({ column, values }: ColumnParameters & { values: number }, context) =>
      context.translate(
        `The label ${context.quoteName(column)} has ${formatInteger(values)} distinct numeric values, which could be class codes or a regression target such as a count. As classes, values in fewer than 5 rows would be dropped. Set ${context.formatOption('task', 'classification')} or ${context.formatOption('task', 'regression')}.`,
        `标签${context.quoteName(column)}取${values}个不同的数值，既可能是类别编码，也可能是计数之类的回归目标。若作为类别，不足5行的取值会被舍去。请设置${context.formatOption('task', 'classification')}或${context.formatOption('task', 'regression')}。`,
      ),
  ],
  tooManyClasses: [
    'TOO_LARGE',
    ({ column, limit }: ColumnParameters & { limit: number }, context) =>
      context.translate(
        `The label ${context.quoteName(column)} has over ${formatInteger(limit)} classes, which is the limit. Merge classes, or check that it is the correct column. If it is a regression target, set ${context.formatOption('task', 'regression')}.`,
        `标签${context.quoteName(column)}的类别超过了上限${limit}个。请合并一些类别，或检查是否选错了列。如果它是回归目标，请设置${context.formatOption('task', 'regression')}。`,
      ),
  ],
  tooFewClasses: [
    'TOO_LITTLE_DATA',
    (values: ColumnParameters & RowCounts & { classes: number; usable: number }, context) =>
      context.joinSentences(
        context.translate(
          `Classification requires 2 classes with at least 5 rows each, 3 of them independent; ${values.usable === 0 ? 'none' : 'only 1'} of the ${values.classes} classes of ${context.quoteName(values.column)} qualifies.`,
          `分类至少需要2个类别，每类至少5行，其中3行相互独立；而${context.quoteName(values.column)}的${values.classes}个类别中${values.usable === 0 ? '没有一个' : '只有一个'}达到要求。`,
        ),
        describeIndependentRows(values, context),
      ),
  ],
  tooFewForRegression: [
    'TOO_LITTLE_DATA',
    (values: RowCounts, context) =>
      context.joinSentences(
        context.translate(
          `Regression requires at least 10 labelled rows, 3 of them independent; got ${values.rows}.`,
          `回归至少需要10行带标签的数据，其中3行相互独立，而现在有${values.rows}行。`,
        ),
        describeIndependentRows(values, context),
      ),
  ],
  tooFewTestRows: [
    'TOO_LITTLE_DATA',
    (
      {
        file,
        rows,
        overlap,
        unusable,
        group,
      }: FileParameters & { rows: number; overlap: number; unusable: number; group?: string },
      context,
    ) =>
      context.joinSentences(
        context.translate(
          `${file} has fewer than 2 usable test rows. Of its ${rows} rows, ${overlap} duplicate a training row or share its group, and ${unusable} have a missing or unseen label.`,
          `${file}中可用于测试的数据不足2行。在全部${rows}行中，${overlap}行与训练集重复或同属一组，${unusable}行缺少标签或属于未参与训练的类别。`,
        ),
        group !== undefined &&
          context.translate(
            `The groups were detected from ${context.quoteName(group)}. If the model will predict only for these same groups, or the files are numbered separately, set ${context.formatOption('group', false)}.`,
            `分组是根据${context.quoteName(group)}识别的。如果模型只用于预测这些已有的组，或两个文件是各自编号的，请设置${context.formatOption('group', false)}。`,
          ),
      ),
  ],
  groupsEliminateClass: [
    'BAD_OPTION',
    ({ column }: ColumnParameters, context) =>
      context.translate(
        `${context.quoteName(column)} identifies groups of rows, but some classes occur in fewer than 3 groups, so they cannot be tested on new groups. To drop those classes, set ${context.formatOption('group', column)}. If the model will predict only for these same groups, set ${context.formatOption('group', false)}.`,
        `${context.quoteName(column)}把各行分成了若干组，但有些类别出现在不足3个组中，无法在新的组上测试。如果要舍去这些类别，请设置${context.formatOption('group', column)}。如果模型只用于预测这些已有的组，请设置${context.formatOption('group', false)}。`,
      ),
  ],
  whichTime: [
    'BAD_OPTION',
    ({ columns }: { columns: string[] }, context) =>
      context.translate(
        `The time column is ambiguous: ${context.quoteNames(columns)}. Specify it with ${context.formatOption('time')} to test the model on later rows. If row order is irrelevant, set ${context.formatOption('time', false)}.`,
        `有多列都可能是时间列：${context.quoteNames(columns)}。请用${context.formatOption('time')}指定其中一列，模型将在较晚的数据上测试。如果先后顺序无关紧要，请设置${context.formatOption('time', false)}。`,
      ),
  ],
  timeHasGaps: [
    'BAD_VALUE',
    ({ column }: ColumnParameters, context) =>
      context.translate(
        `${context.quoteName(column)} cannot be the time column, which must have a date or a number in at least 95% of the rows. Choose another column with ${context.formatOption('time')}.`,
        `${context.quoteName(column)}不能用作时间列：至少95%的行在这一列要有日期或数值。请用${context.formatOption('time')}另选一列。`,
      ),
  ],
  clockOrMeasurement: [
    'BAD_OPTION',
    ({ column }: ColumnParameters, context) =>
      context.translate(
        `${context.quoteName(column)} alone determines the class, as a serial number or timestamp does if the rows were collected class by class. If this is target leakage, set ${context.formatOption('ignore', column)}. If it is a measurement that is available at prediction time, set ${context.formatOption('keep', column)}.`,
        `仅凭${context.quoteName(column)}就能确定类别；逐类采集数据时，流水号和时间戳正是这样。如果这属于目标泄漏，请设置${context.formatOption('ignore', column)}。如果它是预测时也能得到的测量值，请设置${context.formatOption('keep', column)}。`,
      ),
  ],
  everyNetworkDiverged: [
    'DIVERGED',
    (_: object, { translate, formatOption }) =>
      translate(
        `Training diverged for every method. Try smaller ${formatOption('learningRates')}.`,
        `所有方法的训练都发散了。可以把${formatOption('learningRates')}调小再试。`,
      ),
  ],
  tooFewVectors: [
    'TOO_LITTLE_DATA',
    ({ neighbours, vectors, queries }: { neighbours: number; vectors: number; queries: number }, { translate }) =>
      translate(
        `A search for ${neighbours} neighbours requires over ${neighbours} vectors and at least 1 query; got ${vectors} and ${queries}.`,
        `查找${neighbours}个近邻需要多于${neighbours}个向量和至少1个查询向量，实际分别为${vectors}个和${queries}个。`,
      ),
  ],
  queryWidthMismatch: [
    'BAD_SHAPE',
    ({ expected, actual }: { expected: number; actual: number }, { translate }) =>
      translate(
        `The queries must have ${expected} columns like the vectors, got ${actual}.`,
        `查询向量必须与向量一样有${expected}列，实际为${actual}列。`,
      ),
  ],
} as const satisfies ErrorCatalog;

export const createError: ErrorFactory<typeof analysisErrors> = /* @__PURE__ */ createErrorFactory(analysisErrors);
