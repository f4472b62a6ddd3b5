/** Errors in the row structure of a table: quotes, cell counts, headers and summary rows. */
import type { ErrorCatalog } from '../../utils/error-catalog.ts';
import {
  type CellLocation,
  createSkipLineHint,
  type FileLocation,
  type SourceLocation,
  translateSentences,
} from './message-parts.ts';

export const layoutErrors = {
  headerOnly: [
    'BAD_FILE',
    ({ file }: FileLocation, { translate, formatOption }) =>
      translate(
        `${file} has a header but no data rows. To read that line as data, use ${formatOption('header', false)}.`,
        `${file} 只有表头，没有数据行。要把那一行作为数据读取，请用${formatOption('header', false)}。`,
      ),
  ],
  rowTooLong: [
    'BAD_FILE',
    ({ file, line }: FileLocation & { line: number }, { translate }) =>
      translate(
        `${file} has a row of more than 32 million characters on line ${line}. It may contain an unterminated quote.`,
        `${file} 第 ${line} 行超过了 3200 万个字符，可能有引号没有闭合。`,
      ),
  ],
  openQuote: [
    'BAD_FILE',
    (location: SourceLocation, context) =>
      translateSentences(
        context,
        [
          `${location.file} has an unterminated quote on line ${location.line}. The file may be truncated.`,
          `${location.file} 第 ${location.line} 行的引号没有闭合。文件可能不完整。`,
        ],
        createSkipLineHint(location, context),
      ),
  ],
  strayQuote: [
    'BAD_FILE',
    (location: SourceLocation, context) =>
      translateSentences(
        context,
        [
          `${location.file} has an unescaped quote on line ${location.line}. A quote inside a quoted cell must be doubled.`,
          `${location.file} 第 ${location.line} 行有未转义的引号。在带引号的单元格里，引号要连写两个。`,
        ],
        createSkipLineHint(location, context),
      ),
  ],
  raggedRow: [
    'BAD_FILE',
    (values: SourceLocation & { cells: number; columns: number; text: string }, context) => {
      const { file, line } = values;
      const { formatOption } = context;
      const actual = context.formatCount(values.cells, 'cell', '个单元格');
      const expected = context.formatCount(values.columns, 'column', '列');
      const rowText = context.quoteName(values.text);
      return translateSentences(
        context,
        [
          `${file} has ${actual} on line ${line}, but the table has ${expected}: ${rowText}.`,
          `${file} 第 ${line} 行有${actual}，而表格有${expected}：${rowText}。`,
        ],
        values.cells < values.columns
          ? [
              `The file may be truncated, or this line may be a comment. If rows omit trailing blank cells, use ${formatOption('padRows', true)}.`,
              `可能是文件不完整，或者这一行是注释。如果各行省略了末尾的空单元格，请用${formatOption('padRows', true)}。`,
            ]
          : ['A cell that contains the delimiter may be unquoted.', '可能是含有分隔符的单元格没有加引号。'],
        createSkipLineHint(values, context),
        [
          `If the detected delimiter is wrong, specify it with ${formatOption('delimiter')}.`,
          `如果分隔符识别有误，请用${formatOption('delimiter')}指定。`,
        ],
      );
    },
  ],
  headerInDoubt: [
    'BAD_FILE',
    ({ file, line, cell }: CellLocation, context) => {
      const options = [true, false].map((hasHeader) => context.formatOption('header', hasHeader));
      return context.translate(
        `${file} has an ambiguous first row on line ${line}: ${context.quoteName(cell)} could be a column name or data. Specify ${options.join(' or ')}.`,
        `无法确定 ${file} 第 ${line} 行是表头还是数据：${context.quoteName(cell)}两者都有可能。请指定${options.join('或')}。`,
      );
    },
  ],
  secondHeader: [
    'BAD_FILE',
    ({ file, line, cell }: CellLocation & { line: number }, context) => {
      const { formatOption } = context;
      const precedingLines = context.formatCount(line - 1, 'line', '行');
      return context.translate(
        `${file} has a second header-like row on line ${line}, with ${context.quoteName(cell)} in a numeric column. If it contains units, skip it with ${formatOption('skipLines', line)}. If it is the header, skip the ${precedingLines} above it with ${formatOption('skip', line - 1)}. If its cells are missing-value codes, list them all, as in ${formatOption('na', cell)}.`,
        `${file} 第 ${line} 行像是第二个表头，数值列里出现了${context.quoteName(cell)}。如果这一行是单位，请用${formatOption('skipLines', line)}跳过它。如果它才是表头，请用${formatOption('skip', line - 1)}跳过上面的${precedingLines}。如果这些文字表示缺失值，请用${formatOption('na', cell)}。`,
      );
    },
  ],
  summaryRow: [
    'BAD_FILE',
    ({ file, line, means }: SourceLocation & { means?: boolean }, { translate, formatOption }) =>
      translate(
        `${file} has a summary row of ${means === undefined ? 'statistics' : means ? 'averages' : 'totals'} on line ${line}. To exclude summary rows, use ${formatOption('summaryRows', 'drop')}. If it is a data row, use ${formatOption('summaryRows', 'keep')}.`,
        `${file} 第 ${line} 行是其他各行的${means === undefined ? '统计量' : means ? '平均值' : '合计'}。要排除汇总行，请用${formatOption('summaryRows', 'drop')}。如果它是数据行，请用${formatOption('summaryRows', 'keep')}。`,
      ),
  ],
} as const satisfies ErrorCatalog;
