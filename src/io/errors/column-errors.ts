/** Errors in selecting columns, and in matching columns or labels between two files. */
import type { ErrorCatalog } from '../../utils/error-catalog.ts';
import type { FileLocation } from './message-parts.ts';

export const columnErrors = {
  whichLabelColumn: [
    'BAD_OPTION',
    ({ file, names }: FileLocation & { names: string[] }, context) => {
      const [columnCount, columnList] = [context.formatCount(names.length, 'column', '列'), context.quoteNames(names)];
      return context.translate(
        `${file} has ${columnCount}: ${columnList}. Specify the label column with ${context.formatOption('label')}.`,
        `${file} 有${columnCount}：${columnList}。请用${context.formatOption('label')}指定标签列。`,
      );
    },
  ],
  labelFileLength: [
    'BAD_SHAPE',
    ({ file, labels, data, rows }: FileLocation & { labels: number; data: string; rows: number }, context) => {
      const labelCount = context.formatCount(labels, 'label', '个标签');
      const rowCount = context.formatCount(rows, 'row', '行');
      return context.translate(
        `${file} has ${labelCount}, but ${data} has ${rowCount}. Each row requires one label; write NA for a missing label.`,
        `${file} 有${labelCount}，而 ${data} 有${rowCount}。每行都要有一个标签，缺失的请写 NA。`,
      );
    },
  ],
  ambiguousColumn: [
    'BAD_OPTION',
    ({ file, name, names }: FileLocation & { name: string; names: string[] }, context) =>
      context.translate(
        `${context.quoteName(name)} matches several columns of ${file}: ${context.quoteNames(names)}. Use the exact name.`,
        `${context.quoteName(name)}匹配 ${file} 中的多个列：${context.quoteNames(names)}。请使用准确的列名。`,
      ),
  ],
  noSuchFileColumn: [
    'BAD_OPTION',
    ({ file, name, width, names }: FileLocation & { name: string; width: number; names: string[] }, context) => {
      const columnList = context.quoteNames(names);
      return context.translate(
        `${file} has no column ${context.quoteName(name)}. Specify a position from 1 to ${width}, ${columnList ? `or one of ${columnList}` : 'because its columns were read without names'}.`,
        `${file} 没有${context.quoteName(name)}这一列。${columnList ? `请从${columnList}中选择，或` : '它没有列名，请'}指定 1 到 ${width} 之间的列号。`,
      );
    },
  ],
  unmatchedWidth: [
    'BAD_SHAPE',
    (values: FileLocation & { found: number; needed: number; numeric: boolean }, context) => {
      const { file, found: actualCount, needed: expectedCount } = values;
      const actual = values.numeric
        ? context.formatCount(actualCount, 'numeric column', '个数值列')
        : context.formatCount(actualCount, 'column', '列');
      const option = actualCount > expectedCount ? context.formatOption('ignore') : '';
      return context.translate(
        `${file} has ${actual}; expected ${expectedCount}. The columns have no names to match by.${option && ` Exclude the extra columns with ${option}.`}`,
        `${file} 有${actual}，需要的是 ${expectedCount} 列，且没有列名可供匹配。${option && `请用${option}排除多余的列。`}`,
      );
    },
  ],
  unmatchedColumns: [
    'BAD_SHAPE',
    ({ file, missing, spare }: FileLocation & { missing: string[]; spare: string[] }, context) => {
      const [missingList, unmatchedList] = [missing, spare].map((names) => context.quoteNames(names));
      return context.translate(
        `${file} has no column for ${missingList}.${unmatchedList && ` Its other columns are ${unmatchedList}.`}`,
        `${file} 缺少${missingList}列。${unmatchedList && `它的其他列是${unmatchedList}。`}`,
      );
    },
  ],
} as const satisfies ErrorCatalog;
