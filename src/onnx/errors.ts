import { createErrorFactory, type ErrorCatalog, type ErrorFactory } from '../utils/error-catalog.ts';

export const onnxErrors = {
  onnxPredictorInList: [
    'BAD_OPTION',
    (_: object, { translate }) =>
      translate(
        'A Predictor includes its preprocessing, so it cannot be chained with other models. Export it alone.',
        'Predictor 已包含预处理，不能与其他模型串联。请单独导出。',
      ),
  ],
  onnxTakesNumbers: [
    'BAD_OPTION',
    (_: object, { translate }) =>
      translate(
        'A model that encodes categories or dates must be listed first, because each later model receives a numeric matrix.',
        '对类别或日期做编码的模型必须排在最前面，因为后面的模型接收的都是数值矩阵。',
      ),
  ],
  onnxWidthsDiffer: [
    'BAD_SHAPE',
    (values: { place: number; gives: number; takes: number }, { translate }) => {
      const { place: modelNumber, gives: outputWidth, takes: inputWidth } = values;
      return translate(
        `Model ${modelNumber} outputs ${outputWidth} columns, but the next model expects ${inputWidth}. List the models in execution order.`,
        `第 ${modelNumber} 个模型输出 ${outputWidth} 列，下一个模型却需要 ${inputWidth} 列。请按执行顺序列出模型。`,
      );
    },
  ],
} as const satisfies ErrorCatalog;

export const createError: ErrorFactory<typeof onnxErrors> = /* @__PURE__ */ createErrorFactory(onnxErrors);
