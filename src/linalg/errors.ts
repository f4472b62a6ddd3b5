import type { LocalizedText } from '../i18n/localizer.ts';
import { createErrorFactory, type ErrorCatalog } from '../utils/error-catalog.ts';

/** The position of an entry in the matrix parameter `name`. */
export interface EntryPosition {
  name: string;
  row: number;
  column: number;
}

const SINGLE_ROW_HINT: LocalizedText = [' Pass one row as [row].', '单独一行请写成 [row]。'];
const NO_HINT: LocalizedText = ['', ''];

export const linalgErrors = {
  notMatrix: [
    'BAD_SHAPE',
    ({ name, actual, isSingleRow }: { name: string; actual: string; isSingleRow: boolean }, { translate }) => {
      const hint = isSingleRow ? SINGLE_ROW_HINT : NO_HINT;
      return translate(
        `${name} must be an array of rows or { rows, cols, data }, got ${actual}.${hint[0]}`,
        `${name} 必须是由行组成的数组或 { rows, cols, data }，实际为 ${actual}。${hint[1]}`,
      );
    },
  ],
  matrixRowNotArray: [
    'BAD_SHAPE',
    (values: { name: string; row: number; actual: string; isSingleRow: boolean }, { translate }) => {
      const { name, row, actual, isSingleRow } = values;
      const hint = isSingleRow ? SINGLE_ROW_HINT : NO_HINT;
      return translate(
        `Row ${row} of ${name} must be an array of numbers, got ${actual}.${hint[0]}`,
        `${name} 的第${row}行必须是数字数组，实际为 ${actual}。${hint[1]}`,
      );
    },
  ],
  matrixRowLength: [
    'BAD_SHAPE',
    ({ name, row, actual, expected }: { name: string; row: number; actual: number; expected: number }, { translate }) =>
      translate(
        `Row ${row} of ${name} has length ${actual}; expected ${expected}, the length of row 0.`,
        `${name} 的第${row}行长度为${actual}，应与第0行相同，即${expected}。`,
      ),
  ],
  matrixDataLength: [
    'BAD_SHAPE',
    ({ name, rows, cols, actual }: { name: string; rows: number; cols: number; actual: number }, { translate }) =>
      translate(
        `${name} is ${rows}×${cols}, so ${name}.data must have length ${rows * cols}, got ${actual}.`,
        `${name} 的形状为${rows}×${cols}，${name}.data 的长度必须是${rows * cols}，实际为${actual}。`,
      ),
  ],
  invalidMatrixShape: [
    'BAD_SHAPE',
    ({ name, reason }: { name: string; rows: number; cols: number; reason: LocalizedText }, { translate }) =>
      translate(`${name} ${reason[0]}`, name + reason[1]),
  ],
  matrixEntryNotNumber: [
    'BAD_VALUE',
    ({ name, row, column, actual, isText }: EntryPosition & { actual: string; isText: boolean }, { translate }) => {
      const hint = isText
        ? ['convert text to numbers or class indices', '请把文本转换为数字或类别索引']
        : ['use NaN for a missing value', '缺失值请用 NaN 表示'];
      return translate(
        `${name} has ${actual} at row ${row}, column ${column}. Entries must be numbers; ${hint[0]}.`,
        `${name} 的第${row}行、第${column}列是 ${actual}。元素必须是数字，${hint[1]}。`,
      );
    },
  ],
  matrixEntryNotFinite: [
    'NON_FINITE',
    ({ name, row, column, value, hint }: EntryPosition & { value: number; hint: LocalizedText }, { translate }) =>
      translate(
        `${name} has ${value} at row ${row}, column ${column}. ${hint[0]}`,
        `${name} 的第${row}行、第${column}列是 ${value}。${hint[1]}`,
      ),
  ],
  innerDimensionMismatch: [
    'BAD_SHAPE',
    ({ shapeA, shapeB }: Record<'shapeA' | 'shapeB', [rows: number, cols: number]>, { translate }) =>
      translate(
        `Cannot multiply ${shapeA.join('×')} by ${shapeB.join('×')}. After any transposition, the column count of a (${shapeA[1]}) must equal the row count of b (${shapeB[0]}).`,
        `${shapeA.join('×')}的矩阵不能与${shapeB.join('×')}的矩阵相乘。应用转置选项后，a 的列数（${shapeA[1]}）必须等于 b 的行数（${shapeB[0]}）。`,
      ),
  ],
  productShapeMismatch: [
    'BAD_SHAPE',
    ({ actual, expected }: Record<'actual' | 'expected', [rows: number, cols: number]>, { translate }) =>
      translate(
        `out is ${actual.join('×')}, but the product is ${expected.join('×')}.`,
        `out 的形状为${actual.join('×')}，但乘积的形状为${expected.join('×')}。`,
      ),
  ],
} as const satisfies ErrorCatalog;

export const createError = /* @__PURE__ */ createErrorFactory(linalgErrors);
