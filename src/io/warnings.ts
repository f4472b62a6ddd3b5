/** Parser warnings: assumptions about a file that the user should verify. */
import { Localizer } from '../i18n/localizer.ts';

const WARNING_FORMATTERS = {
  sheetRead: ({ sheet, sheets }: { sheet: string; sheets: string[] }, localizer: Localizer) =>
    localizer.translate(
      `Read the worksheet ${localizer.quoteName(sheet)}, the first visible one of ${localizer.quoteNames(sheets)}.`,
      `读取了${localizer.quoteNames(sheets)}中第一个可见的工作表${localizer.quoteName(sheet)}。`,
    ),
  titleSkipped: ({ lines }: { lines: number }, localizer: Localizer) => {
    const lineCount = localizer.formatCount(lines, 'line', '行');
    return localizer.translate(`Skipped ${lineCount} above the table.`, `跳过了表格上方的${lineCount}。`);
  },
  footerSkipped: ({ lines, from }: { lines: number; from: number }, localizer: Localizer) => {
    const lineCount = localizer.formatCount(lines, 'footer line', '行脚注');
    return localizer.translate(
      `Skipped ${lineCount} below the table, starting at line ${from}.`,
      `跳过了表格下方从第 ${from} 行起的${lineCount}。`,
    );
  },
  summariesDropped: ({ lines }: { lines: number[] }, localizer: Localizer) => {
    const lineList = localizer.formatTruncatedList(lines.map(String));
    return localizer.translate(
      `Excluded the summary statistics on ${lines.length > 1 ? 'lines' : 'line'} ${lineList}.`,
      `排除了这些行的汇总统计量：${lineList}。`,
    );
  },
  storedCountsRead: ({ columns }: { columns: string[] }, localizer: Localizer) =>
    localizer.translate(
      `Read ${localizer.quoteNames(columns)} in the file's own time unit, because the model has no unit for it. Refit the model if its training file had another unit.`,
      `模型没有记录${localizer.quoteNames(columns)}列的单位，因此按本文件自身的时间单位读取。若训练文件的单位与之不同，请重新拟合模型。`,
    ),
  noDelimiter: (_: object, { translate }: Localizer) =>
    translate(
      'Detected no delimiter, so each line is one cell. A space delimiter requires quotes around cells that contain spaces.',
      '未检测到分隔符，每行按一个单元格读取。若用空格分列，含有空格的单元格必须加引号。',
    ),
  noHeader: (_: object, { translate }: Localizer) =>
    translate('Detected no header, so columns are named by position.', '未检测到表头，各列按位置命名。'),
  decimalCommas: (_: object, { translate }: Localizer) =>
    translate('Read commas as decimal separators.', '把逗号当作小数点读取。'),
  missingCodeIsClass: ({ column, codes }: { column: string; codes: string[] }, localizer: Localizer) => {
    const [classes, label] = [localizer.quoteNames(codes), localizer.quoteName(column)];
    const example = localizer.quoteName(`${column}=${codes[0]}`);
    return localizer.translate(
      `Kept ${classes} among the classes of the label ${label}. A missing-value code applies to classes only if it names the label column, as in ${example}.`,
      `${classes}仍作为标签${label}的类别保留。缺失值标记只有指明标签列（如${example}）才会作用于类别。`,
    );
  },
  percentages: ({ columns }: { columns: string[] }, localizer: Localizer) =>
    localizer.translate(
      `Read percentages as fractions in ${localizer.quoteNames(columns)}.`,
      `把${localizer.quoteNames(columns)}列的百分数读作小数。`,
    ),
};

type WarningFormatters = typeof WARNING_FORMATTERS;

/** A warning as structured data, which `formatWarning` renders in any supported language. */
export type ParserWarning = {
  [Id in keyof WarningFormatters]: { id: Id; values: Parameters<WarningFormatters[Id]>[0] };
}[keyof WarningFormatters];

export function formatWarning({ id, values }: ParserWarning, localizer: Localizer = new Localizer('en')): string {
  return WARNING_FORMATTERS[id](values as never, localizer);
}
