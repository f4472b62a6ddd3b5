/** The errors of reading input and applying a fit. A bundle that never fits needs only this catalog. */

import { type CellParameters, type ColumnParameters, formatColumn } from '../data/errors.ts';
import { formatValue } from '../i18n/format.ts';
import { createErrorFactory, type ErrorCatalog } from '../utils/error-catalog.ts';

/** `name` is the parameter that holds the matrix. */
type ShapeParameters = { name: string; rows: number; cols: number };

export const transformErrors = {
  missingNumber: [
    'NON_FINITE',
    ({ column, row }: CellParameters, context) =>
      context.translate(
        `Column ${formatColumn(column, context)} has a missing value in row ${row}. To impute missing values, fit with ${context.formatOption('missing', 'median')}.`,
        `${formatColumn(column, context)}在索引为${row}的行有缺失值。要填补缺失值，请在拟合时使用 ${context.formatOption('missing', 'median')}。`,
      ),
  ],
  infiniteNumber: [
    'NON_FINITE',
    ({ column, row }: CellParameters, context) =>
      context.translate(
        `Column ${formatColumn(column, context)} is infinite in row ${row}. All numbers must be finite.`,
        `${formatColumn(column, context)}在索引为${row}的行是无穷大。所有数值都必须是有限值。`,
      ),
  ],
  resultOverflows: [
    'NON_FINITE',
    ({ column, row, value }: CellParameters & { value: number }, context) =>
      context.translate(
        `Column ${formatColumn(column, context)} has the value ${value} in row ${row}, which overflows the output. Check its unit.`,
        `${formatColumn(column, context)}在索引为${row}的行的值为${value}，导致输出溢出。请检查单位。`,
      ),
  ],
  selectedRowOutOfRange: [
    'BAD_OPTION',
    ({ name, rowCount, actual }: { name: string; rowCount: number; actual: string }, { translate }) =>
      translate(
        `\`rows\` must contain integer indices in [0, ${rowCount}), the rows of ${name}, got ${actual}.`,
        `\`rows\` 必须是 ${name} 的行索引，即 [0, ${rowCount}) 内的整数，实际为 ${actual}。`,
      ),
  ],
  fitHasNoColumnNames: [
    'BAD_SHAPE',
    (_: object, { translate, formatOption }) =>
      translate(
        `The input has named columns, but the fit has no column names. Pass a matrix. Or fit with ${formatOption('columns')}.`,
        `输入带有列名，但拟合结果中没有列名。请传入矩阵。也可以在拟合时指定 ${formatOption('columns')}。`,
      ),
  ],
  matrixForCategoricalFit: [
    'BAD_SHAPE',
    ({ column }: ColumnParameters, context) =>
      context.translate(
        `The input is a matrix, which cannot contain the categorical column ${formatColumn(column, context)}. Pass records.`,
        `输入是矩阵，无法包含类别型的${formatColumn(column, context)}。请传入记录。`,
      ),
  ],
  transformWidthMismatch: [
    'BAD_SHAPE',
    ({ name, rows, cols, expectedCols }: ShapeParameters & { expectedCols: number }, { translate }) =>
      translate(
        `${name} must be ${rows}×${expectedCols} to match the fit, got ${rows}×${cols}.`,
        `${name} 必须是${rows}×${expectedCols}才能与拟合结果匹配，实际为${rows}×${cols}。`,
      ),
  ],
  transformOutputShapeMismatch: [
    'BAD_SHAPE',
    (values: { rows: number; cols: number; expectedRows: number; expectedCols: number }, { translate }) =>
      translate(
        `\`out\` must have the output shape ${values.expectedRows}×${values.expectedCols}, got ${values.rows}×${values.cols}.`,
        `\`out\` 的形状必须与输出一致，即${values.expectedRows}×${values.expectedCols}，实际为${values.rows}×${values.cols}。`,
      ),
  ],
  transformOutputOverlapsInput: [
    'BAD_SHAPE',
    (_: object, { translate }) =>
      translate(
        '`out` shares memory with x, so rows would be overwritten before they are read. Pass another array, or x itself without `rows`.',
        '`out` 与 x 共用内存，会在读取之前覆盖某些行。请传入另一个数组，或在不指定 `rows` 时传入 x 本身。',
      ),
  ],
  preprocessorConstructorCalled: [
    'BAD_VALUE',
    (_: object, { translate }) =>
      translate(
        'The Preprocessor constructor is private. Use fit(train, steps) or Preprocessor.fromJSON(json).',
        'Preprocessor 的构造函数是私有的。请使用 fit(train, steps) 或 Preprocessor.fromJSON(json)。',
      ),
  ],
  notInvertible: [
    'BAD_OPTION',
    ({ step }: { step: string }, { translate }) =>
      translate(
        `The transform has no inverse, because the step ${formatValue(step)} is not invertible.`,
        `该变换没有逆变换，因为步骤 ${step} 不可逆。`,
      ),
  ],
  notAffine: [
    'BAD_OPTION',
    ({ step }: { step: string }, { translate }) =>
      translate(`The step ${formatValue(step)} is not affine.`, `步骤 ${step} 不是仿射变换。`),
  ],
  outlierScoresNeedBasis: [
    'BAD_OPTION',
    (_: object, { translate }) =>
      translate(
        'Outlier scores require a PCA or whitening step, and this fit has none.',
        '计算离群分数需要 PCA 或白化步骤，而这个拟合结果中没有这类步骤。',
      ),
  ],
  needsFloat64: [
    'BAD_VALUE',
    ({ method }: { method: string }, { translate }) =>
      translate(
        `In float32, the relative error of ${formatValue(method)} would exceed 0.001, because some columns are nearly collinear. Use float64.`,
        `部分列近似共线，改用 float32 后 ${method} 的相对误差会超过0.001。请使用 float64。`,
      ),
  ],
} as const satisfies ErrorCatalog;

export const createError = /* @__PURE__ */ createErrorFactory(transformErrors);
