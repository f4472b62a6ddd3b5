/** Errors in the value of one cell. */
import type { LocalizedText } from '../../i18n/localizer.ts';
import type { MessageContext } from '../../i18n/message-context.ts';
import type { ErrorCatalog } from '../../utils/error-catalog.ts';
import {
  type CellLocation,
  createIgnoreColumnHint,
  createMissingCodeHint,
  createSkipLineHint,
  createTextColumnHint,
  formatCell,
  formatLocation,
  type SourceLocation,
  translateSentences,
} from './message-parts.ts';

/** Returns the sentences for a cell that is not of the `expected` type: the cause, followed by the hints. */
function describeTypeMismatch(
  location: CellLocation,
  expected: LocalizedText,
  context: MessageContext,
): LocalizedText[] {
  const cell = formatCell(location, context);
  return [
    [`${cell} is not ${expected[0]}.`, `${cell}不是${expected[1]}。`],
    createMissingCodeHint(location, context),
    createIgnoreColumnHint(location, context),
    createTextColumnHint(location, context),
  ];
}

function describeUnit(unit: string): LocalizedText {
  return unit ? [`in ${unit}`, `以 ${unit} 为单位`] : ['unitless', '不带单位'];
}

function createSameUnitHint({ column }: SourceLocation, unit: string, { formatOption }: MessageContext): LocalizedText {
  const [english, chinese] =
    unit === '%' ? ['fractions (0.5 for 50%)', '是小数（0.5 即 50%）'] : [`also in ${unit}`, `也以 ${unit} 为单位`];
  const option = formatOption('sameUnit', column);
  return [`If the unitless numbers are ${english}, use ${option}.`, `如果不带单位的数${chinese}，请用${option}。`];
}

export const cellErrors = {
  notANumber: [
    'BAD_VALUE',
    (location: CellLocation, context) =>
      translateSentences(
        context,
        ...describeTypeMismatch(location, ['a number', '数字'], context),
        createSkipLineHint(location, context),
      ),
  ],
  notADate: [
    'BAD_VALUE',
    (location: CellLocation, context) =>
      translateSentences(context, ...describeTypeMismatch(location, ['a date', '日期'], context)),
  ],
  notABoolean: [
    'BAD_VALUE',
    (location: CellLocation, context) =>
      translateSentences(context, ...describeTypeMismatch(location, ['true or false', 'true 或 false'], context)),
  ],
  infiniteCell: [
    'NON_FINITE',
    (location: CellLocation, context) => {
      const cell = formatCell(location, context);
      return translateSentences(
        context,
        [`${cell} is not a finite number.`, `${cell}不是有限的数。`],
        createMissingCodeHint(location, context),
      );
    },
  ],
  uncachedFormulas: [
    'BAD_VALUE',
    (values: SourceLocation & { cells: string[] }, context) => {
      const [location, cells] = [formatLocation(values, context), context.formatTruncatedList(values.cells)];
      return translateSentences(
        context,
        [
          `${location} has formulas without a stored result: ${cells}. Recalculate the workbook in a spreadsheet application and save it.`,
          `${location}的这些公式没有保存计算结果：${cells}。请用电子表格软件重新计算并保存工作簿。`,
        ],
        createIgnoreColumnHint(values, context),
      );
    },
  ],
  markInDoubt: [
    'BAD_VALUE',
    (values: CellLocation & { point: number; comma: number }, context) => {
      const cell = formatCell(values, context);
      const options = ['.', ','].map((separator) => context.formatOption('decimal', separator));
      return context.translate(
        `${cell} could be ${values.point} or ${values.comma}. Specify the decimal separator with ${options.join(' or ')}.`,
        `${cell}可能是 ${values.point}，也可能是 ${values.comma}。请用${options.join('或')}指定小数点。`,
      );
    },
  ],
  twoMarks: [
    'BAD_VALUE',
    (values: CellLocation & { mark: string }, context) => {
      const [cell, option] = [formatCell(values, context), context.formatOption('decimal')];
      return translateSentences(
        context,
        [
          `${cell} is not a valid number with the decimal separator "${values.mark}". To specify the separator, use ${option}.`,
          `以“${values.mark}”为小数点时，${cell}不是有效的数字。要指定小数点，请用${option}。`,
        ],
        createTextColumnHint(values, context),
      );
    },
  ],
  otherMarkThanFitted: [
    'BAD_VALUE',
    (values: CellLocation & { mark: string }, context) => {
      const [cell, option] = [formatCell(values, context), context.formatOption('decimal', values.mark)];
      return context.translate(
        `${cell} is in a file with the decimal separator "${values.mark}", which differs from the training file. To confirm the separator, use ${option}.`,
        `${cell}所在的文件以“${values.mark}”为小数点，与训练文件不同。要确认使用它，请用${option}。`,
      );
    },
  ],
  otherUnit: [
    'BAD_VALUE',
    (values: CellLocation & { unit: string; expected: string; fitted: boolean }, context) => {
      const cell = formatCell(values, context);
      const [actual, expected] = [values.unit, values.expected].map(describeUnit);
      const reference = values.fitted
        ? ['the training values were', '训练时这一列']
        : ['other values in its column are', '同列的其他数'];
      return translateSentences(
        context,
        [
          `${cell} is ${actual[0]}, but ${reference[0]} ${expected[0]}. Convert all values to one unit.`,
          `${cell}${actual[1]}，而${reference[1]}${expected[1]}。请统一单位。`,
        ],
        values.unit && values.expected
          ? createIgnoreColumnHint(values, context)
          : createSameUnitHint(values, values.unit || values.expected, context),
      );
    },
  ],
  dateOrderInDoubt: [
    'BAD_VALUE',
    (location: CellLocation, context) => {
      const cell = formatCell(location, context);
      const [dmy, mdy, ymd] = ['dmy', 'mdy', 'ymd'].map((order) => context.formatOption('dateOrder', order));
      return context.translate(
        `${cell} is an ambiguous date: no value in its column determines the order of day and month. Specify ${dmy}, ${mdy} or ${ymd}.`,
        `${cell}是有歧义的日期：从这一列无法确定日和月的顺序。请指定${dmy}、${mdy}或${ymd}。`,
      );
    },
  ],
  otherDateOrder: [
    'BAD_VALUE',
    (values: CellLocation & { order: string; fitted: boolean }, context) => {
      const [cell, option] = [formatCell(values, context), context.formatOption('dateOrder')];
      return context.translate(
        `${cell} is not a valid date in the ${values.fitted ? "training file's " : ''}order ${values.order}. If this whole file uses another order, specify it with ${option}.`,
        `按${values.fitted ? '训练文件的' : ''} ${values.order} 顺序，${cell}不是有效的日期。如果整个文件用的是另一种顺序，请用${option}指定。`,
      );
    },
  ],
  twoSpellings: [
    'BAD_VALUE',
    (values: CellLocation & { other: string }, context) => {
      const [cell, otherLabel] = [formatCell(values, context), context.quoteName(values.other)];
      const [textOption, keepOption] = ['text', 'keep'].map((option) => context.formatOption(option, values.column));
      return context.translate(
        `${cell} is numerically equal to ${otherLabel} but is formatted differently. If they are distinct categories, use ${textOption}. If they are the same category, use ${keepOption}.`,
        `${cell}与${otherLabel}数值相同，写法却不同。如果它们是两个类别，请用${textOption}。如果是同一个类别，请用${keepOption}。`,
      );
    },
  ],
  valueInEmptyColumn: [
    'BAD_VALUE',
    (location: CellLocation, context) => {
      const [cell, option] = [formatCell(location, context), context.formatOption('keep', location.column)];
      return translateSentences(
        context,
        [
          `${cell} is in a column that was excluded because it is empty in the first megabyte of the stream.`,
          `${cell}所在的列因为在流的前 1 MB 中为空而被排除。`,
        ],
        [`To read it as numbers, use ${option}.`, `要按数值读取这一列，请用${option}。`],
        createIgnoreColumnHint(location, context),
      );
    },
  ],
  wordAmongLabels: [
    'BAD_VALUE',
    (values: CellLocation, context) => {
      const [location, label] = [formatLocation(values, context), context.quoteName(values.cell)];
      return translateSentences(
        context,
        [
          `${location}: the label ${label} is not a number, but most other labels are.`,
          `${location}的标签${label}不是数字，而其他标签大多是数字。`,
        ],
        createMissingCodeHint(values, context),
        [
          `If the labels are classes, use ${context.formatOption('text', values.column)}.`,
          `如果标签是类别，请用${context.formatOption('text', values.column)}。`,
        ],
      );
    },
  ],
  unevenLists: [
    'BAD_SHAPE',
    (values: SourceLocation & { length: number; expected: number }, context) => {
      const location = formatLocation(values, context);
      return translateSentences(
        context,
        [
          `${location}: the list has length ${values.length}; expected ${values.expected}, as in the other rows.`,
          `${location}的列表长度为 ${values.length}，而其他记录为 ${values.expected}。`,
        ],
        createIgnoreColumnHint(values, context),
      );
    },
  ],
} as const satisfies ErrorCatalog;
