import { createErrorFactory, type ErrorCatalog, type ErrorFactory } from '../utils/error-catalog.ts';

export const metricsErrors = {
  unpairedCells: [
    'BAD_SHAPE',
    (_: object, { translate }) =>
      translate(
        'a and b must be cells with the same seeds and test rows.',
        'a 和 b 必须是随机种子和测试行都相同的实验结果。',
      ),
  ],
} as const satisfies ErrorCatalog;

export const createError: ErrorFactory<typeof metricsErrors> = /* @__PURE__ */ createErrorFactory(metricsErrors);
