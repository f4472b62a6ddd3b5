import { createErrorFactory, type ErrorCatalog, type ErrorFactory } from '../utils/error-catalog.ts';

export const lessonErrors = {
  lessonDataTooSmall: [
    'BAD_SHAPE',
    ({ name, rows, cols, minRows }: { name: string; rows: number; cols: number; minRows: number }, { translate }) =>
      translate(
        `${name}.x is ${rows}×${cols}; the lesson requires at least ${minRows}×2.`,
        `${name}.x 的形状是 ${rows}×${cols}；课程至少需要 ${minRows}×2。`,
      ),
  ],
  lessonLabelCountMismatch: [
    'BAD_SHAPE',
    ({ name, rows, labelCount }: { name: string; rows: number; labelCount: number }, { translate }) =>
      translate(
        `${name}.y has length ${labelCount}; it must equal the row count of ${name}.x, which is ${rows}.`,
        `${name}.y 的长度是 ${labelCount}；它必须等于 ${name}.x 的行数，即 ${rows}。`,
      ),
  ],
  lessonLabelInvalid: [
    'BAD_VALUE',
    ({ name, actual, row }: { name: string; actual: string; row: number }, { translate }) =>
      translate(
        `${name}.y has ${actual} at row ${row}; each label must be a class index, a non-negative integer.`,
        `${name}.y 的第 ${row} 行是 ${actual}；每个标签都必须是类别索引，即非负整数。`,
      ),
  ],
  lessonColumnCountMismatch: [
    'BAD_SHAPE',
    ({ trainCols, testCols }: { trainCols: number; testCols: number }, { translate }) =>
      translate(
        `test.x has ${testCols} columns, but train.x has ${trainCols}; the column counts must be equal.`,
        `test.x 有 ${testCols} 列，而 train.x 有 ${trainCols} 列；两者的列数必须相同。`,
      ),
  ],
  lessonDataConstant: [
    'RANK_TOO_LOW',
    (_: object, { translate }) =>
      translate(
        'All training rows are identical, so their covariance has rank 0.',
        '训练集的各行完全相同，协方差的秩为 0。',
      ),
  ],
  lessonSeedConflict: [
    'BAD_OPTION',
    (_: object, { translate, formatOption }) =>
      translate(
        `Set ${formatOption('seed')} or a list of ${formatOption('seeds')}, not both.`,
        `${formatOption('seed')} 和 ${formatOption('seeds')} 列表只能指定一个。`,
      ),
  ],
  lessonSeedOverflow: [
    'BAD_OPTION',
    ({ seedCount, firstSeed }: { seedCount: number; firstSeed: number }, { translate, formatOption }) =>
      translate(
        `${seedCount} consecutive seeds from ${firstSeed} exceed the maximum of 2⁵³ − 1. Lower ${formatOption('seed')}.`,
        `从 ${firstSeed} 开始的 ${seedCount} 个连续种子超出了上限 2⁵³ − 1。请调小 ${formatOption('seed')}。`,
      ),
  ],
} as const satisfies ErrorCatalog;

export const createError: ErrorFactory<typeof lessonErrors> = /* @__PURE__ */ createErrorFactory(lessonErrors);
