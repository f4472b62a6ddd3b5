/** The errors of converting tables and selecting their columns. */
import type { LocalizedText, Localizer } from '../i18n/localizer.ts';
import { createErrorFactory, type ErrorCatalog } from '../utils/error-catalog.ts';
import type { ValueKind } from './typed-rows.ts';

/** `column` is a name or, for an unnamed column, a zero-based index. */
export type ColumnParameters = { column: string | number };
/** `row` is a zero-based index into the input. */
export type CellParameters = ColumnParameters & { row: number };

const MAX_LISTED_COLUMNS = 8;

const KIND_NAMES: Record<ValueKind, LocalizedText> = {
  number: ['numbers', '数值'],
  date: ['dates', '日期'],
  text: ['text', '文本'],
  boolean: ['booleans', '布尔值'],
};

/** Formats `column` as a noun phrase in Chinese, and as the text that follows "column" in English. */
export function formatColumn(column: string | number, localizer: Localizer): string {
  if (typeof column === 'number') return localizer.translate(`${column}`, `索引为${column}的列`);
  return localizer.translate(localizer.quoteName(column), `${localizer.quoteName(column)}列`);
}

function formatUnit(unit: string, localizer: Localizer): string {
  if (!unit) return localizer.translate('no unit', '没有单位');
  return localizer.translate(`the unit ${localizer.quoteName(unit)}`, `单位是${localizer.quoteName(unit)}`);
}

export const dataErrors = {
  absentColumn: [
    'BAD_SHAPE',
    ({ column, present }: ColumnParameters & { present: string[] }, context) => {
      const names = context.quoteNames(present, MAX_LISTED_COLUMNS) || context.translate('none', '无');
      return context.translate(
        `The input has no column ${formatColumn(column, context)}. Available columns: ${names}.`,
        `输入中没有${formatColumn(column, context)}。现有的列：${names}。`,
      );
    },
  ],
  repeatedColumnName: [
    'BAD_VALUE',
    ({ column }: { column: string }, context) =>
      context.translate(
        `Several columns are named ${context.quoteName(column)}. Column names must be unique.`,
        `有多列都名为${context.quoteName(column)}。列名不能重复。`,
      ),
  ],
  mixedKinds: [
    'BAD_VALUE',
    ({ column, kinds, value }: ColumnParameters & { kinds: ValueKind[]; value: string }, context) =>
      context.translate(
        `Column ${formatColumn(column, context)} mixes ${KIND_NAMES[kinds[0]][0]} with ${KIND_NAMES[kinds[1]][0]}, such as ${context.quoteName(value)}. All values of a column must have the same type.`,
        `${formatColumn(column, context)}同时包含${KIND_NAMES[kinds[0]][1]}和${KIND_NAMES[kinds[1]][1]}，例如${context.quoteName(value)}。同一列的值必须属于同一类型。`,
      ),
  ],
  numbersStoredAsStrings: [
    'BAD_VALUE',
    ({ column, value }: { column: string; value: string }, context) =>
      context.translate(
        `Column ${formatColumn(column, context)} contains numbers stored as strings, such as ${context.quoteName(value)}. Convert them to numbers. Or list the column in ${context.formatOption('text')} to encode it as categories.`,
        `${formatColumn(column, context)}的数值是以字符串形式存储的，例如${context.quoteName(value)}。请先转换为数值。如果要按类别编码，请把这一列列入 ${context.formatOption('text')}。`,
      ),
  ],
  datesStoredAsStrings: [
    'BAD_VALUE',
    ({ column, value }: { column: string; value: string }, context) =>
      context.translate(
        `Column ${formatColumn(column, context)} contains dates, but ${context.quoteName(value)} is not in ISO format. Use Date objects or ISO strings, and null for a missing value. Or list the column in ${context.formatOption('text')} to encode it as categories.`,
        `${formatColumn(column, context)}是日期列，但${context.quoteName(value)}不是 ISO 格式。请使用 Date 对象或 ISO 字符串，缺失值用 null 表示。如果要按类别编码，请把这一列列入 ${context.formatOption('text')}。`,
      ),
  ],
  unlikeTrainingKind: [
    'BAD_VALUE',
    ({ column, was, is }: ColumnParameters & { was: ValueKind; is: ValueKind }, context) =>
      context.translate(
        `Column ${formatColumn(column, context)} must contain ${KIND_NAMES[was][0]}, as in the training data, but contains ${KIND_NAMES[is][0]}.`,
        `${formatColumn(column, context)}在训练数据中是${KIND_NAMES[was][1]}，在当前输入中却是${KIND_NAMES[is][1]}。`,
      ),
  ],
  unlikeTrainingUnit: [
    'BAD_VALUE',
    ({ column, was, is }: ColumnParameters & { was: string; is: string }, context) =>
      context.translate(
        `Column ${formatColumn(column, context)} has ${formatUnit(was, context)} in the training data, but ${formatUnit(is, context)} in this input. Convert it first.`,
        `${formatColumn(column, context)}在训练数据中${formatUnit(was, context)}，在当前输入中却${formatUnit(is, context)}。请先换算。`,
      ),
  ],
  rowNotRecord: [
    'BAD_SHAPE',
    ({ row, actual }: { row: number; actual: string }, { translate }) =>
      translate(
        `Row ${row} must be a record, like row 0, got ${actual}.`,
        `索引为${row}的行必须和首行一样是记录对象，实际为 ${actual}。`,
      ),
  ],
  unsupportedRecordValue: [
    'BAD_VALUE',
    ({ column, row, actual }: CellParameters & { actual: string }, context) =>
      context.translate(
        `Column ${formatColumn(column, context)} must contain numbers, strings, booleans or dates, got ${actual} in row ${row}.`,
        `${formatColumn(column, context)}只能包含数值、字符串、布尔值或日期，但索引为${row}的行是 ${actual}。`,
      ),
  ],
  inconsistentTypedRows: [
    'BAD_SHAPE',
    (values: { name: string; numericCount: number; categoricalCount: number; rows: number }, { translate }) =>
      translate(
        `${values.name} does not match its \`columns\`: expected ${values.numericCount} columns in \`x\` and ${values.categoricalCount} in \`text\`, each with ${values.rows} rows.`,
        `${values.name} 与其 \`columns\` 不一致：\`x\` 应有${values.numericCount}列，\`text\` 应有${values.categoricalCount}列，每列${values.rows}行。`,
      ),
  ],
} as const satisfies ErrorCatalog;

export const createError = /* @__PURE__ */ createErrorFactory(dataErrors);
