/** Errors of `toCsv` and `toNpy`. */
import type { ErrorCatalog } from '../../utils/error-catalog.ts';

export const writeErrors = {
  csvNoColumns: [
    'BAD_SHAPE',
    (_: object, { translate }) => translate('There are no columns to write.', '没有可写入的列。'),
  ],
  csvHeaderLength: [
    'BAD_SHAPE',
    ({ nameCount, columnCount }: { nameCount: number; columnCount: number }, { translate }) =>
      translate(
        `header has length ${nameCount}; expected ${columnCount}, one name per column.`,
        `header 的长度为 ${nameCount}，应为 ${columnCount}，即每列一个名称。`,
      ),
  ],
  csvInvalidColumn: [
    'BAD_SHAPE',
    ({ index, rowCount, columnCount }: { index: number; rowCount: number; columnCount: number }, { translate }) =>
      translate(
        `columns[${index}] must be a column index below ${columnCount}, or an array of ${rowCount} strings.`,
        `columns[${index}] 必须是小于 ${columnCount} 的列索引，或含 ${rowCount} 个字符串的数组。`,
      ),
  ],
  npyFloat32Overflow: [
    'NON_FINITE',
    ({ value }: { value: number }, { translate }) =>
      translate(`${value} is too large for float32.`, `${value} 超出了 float32 的范围。`),
  ],
} as const satisfies ErrorCatalog;
