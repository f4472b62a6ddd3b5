import { createErrorFactory, type ErrorCatalog, type ErrorFactory } from '../utils/error-catalog.ts';

export const ensembleErrors = {
  predictorConstructorPrivate: [
    'BAD_VALUE',
    (_: object, { translate }) =>
      translate(
        "The Predictor constructor is private. Use train(data) from 'sphering/analysis', or Predictor.fromJSON(json).",
        "Predictor 的构造函数是私有的。请使用 'sphering/analysis' 的 train(data)，或 Predictor.fromJSON(json)。",
      ),
  ],
  predictorHasNoClasses: [
    'BAD_OPTION',
    (_: object, { translate }) =>
      translate(
        'A regression model has no class probabilities. Use predict.',
        '回归模型没有类别概率。请使用 predict。',
      ),
  ],
  predictorProbabilityWidth: [
    'BAD_SHAPE',
    ({ classCount }: { classCount: number }, { translate }) =>
      translate(
        `Expected the matrix that probabilities returns, with one column for each of the ${classCount} classes.`,
        `需要 probabilities 返回的矩阵，${classCount} 个类别各占一列。`,
      ),
  ],
  predictorRequiresRecords: [
    'BAD_SHAPE',
    ({ column }: { column: string }, context) =>
      context.translate(
        `rows is a matrix, but the column ${context.quoteName(column)} is not numeric. Pass records instead.`,
        `rows 是矩阵，但${context.quoteName(column)}列不是数值列。请改为传入记录。`,
      ),
  ],
  predictorInputWidth: [
    'BAD_SHAPE',
    ({ shape, expectedWidth }: { shape: string; expectedWidth: number }, { translate }) =>
      translate(
        `rows is ${shape}; expected the ${expectedWidth} numeric columns of the training data.`,
        `rows 的形状是 ${shape}，应包含训练数据的 ${expectedWidth} 个数值列。`,
      ),
  ],
  thresholdRequiresTwoClasses: [
    'BAD_OPTION',
    ({ classCount }: { classCount: number }, { translate, formatOption }) => {
      const [positive, threshold] = [formatOption('positive'), formatOption('threshold')];
      return translate(
        `${positive} and ${threshold} require a model with 2 classes, but this one ${classCount > 0 ? `has ${classCount}` : 'is a regression model'}.`,
        `${positive}和${threshold}只适用于二分类模型，而这个模型${classCount > 0 ? `有${classCount}个类别` : '是回归模型'}。`,
      );
    },
  ],
  positiveClassRequired: [
    'BAD_OPTION',
    ({ classes }: { classes: string[] }, context) =>
      context.translate(
        `${context.formatOption('threshold')} requires ${context.formatOption('positive')}, the class to which it applies: one of ${context.quoteNames(classes)}.`,
        `使用${context.formatOption('threshold')}时，必须用${context.formatOption('positive')}指定正类：${context.quoteNames(classes)}之一。`,
      ),
  ],
  unknownPositiveClass: [
    'BAD_OPTION',
    ({ positive, classes }: { positive: string; classes: string[] }, context) =>
      context.translate(
        `${context.formatOption('positive')} must be one of the model's classes ${context.quoteNames(classes)}, got ${context.quoteName(positive)}.`,
        `${context.formatOption('positive')}必须是模型的类别${context.quoteNames(classes)}之一，实际为${context.quoteName(positive)}。`,
      ),
  ],
  tooFewRowsToEvaluate: [
    'TOO_LITTLE_DATA',
    (values: { rowCount: number; unlabelledRows: number; unknownLabels: string[] }, context) => {
      const { translate } = context;
      const [unlabelled, unknown] = [
        context.formatCount(values.unlabelledRows, 'row', '行'),
        context.quoteNames(values.unknownLabels),
      ];
      return context.joinSentences(
        translate(
          `At least 2 labelled rows are required, got ${values.rowCount}.`,
          `至少需要2行带标签的数据，实际只有${values.rowCount}行。`,
        ),
        values.unlabelledRows > 0 && translate(`The label is missing in ${unlabelled}.`, `有${unlabelled}缺少标签。`),
        unknown &&
          translate(`These labels are not classes of the model: ${unknown}.`, `这些标签不是模型的类别：${unknown}。`),
      );
    },
  ],
} as const satisfies ErrorCatalog;

export const createError: ErrorFactory<typeof ensembleErrors> = /* @__PURE__ */ createErrorFactory(ensembleErrors);
