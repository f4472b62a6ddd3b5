/** Flag groups that several commands share. */
import type { Command } from 'commander';
import type { TableOptions } from '../io/types.ts';
import { createIntegerValidator } from '../utils/validation.ts';
import { OPTIONS_HEADING } from './localized-command.ts';
import { context } from './message-context.ts';
import { createChoiceOption, createListOption, createOption } from './option-factories.ts';

const { translate } = context;

export const DATA_ARGUMENT = translate(
  'a CSV, TSV, XLSX, Parquet, JSON, NPY or IDX file, or - for standard input',
  'CSV、TSV、XLSX、Parquet、JSON、NPY或IDX文件；- 表示标准输入',
);

const DELIMITER_NAMES = new Map(Object.entries({ tab: '\t', '\\t': '\t', space: ' ' }));

/** The options that describe the file syntax. They also apply to the `--test` file. */
export const DIALECT_OPTIONS = [
  'na',
  'encoding',
  'delimiter',
  'decimal',
  'dateOrder',
  'header',
  'padRows',
  'summaryRows',
] as const;
/** The options that select columns, sheets or lines of one specific file. */
export const SELECTION_OPTIONS = ['label', 'ignore', 'keep', 'text', 'sameUnit', 'sheet', 'skip', 'skipLines'] as const;

/** The options that `addDataFlags` defines. */
export interface DataFlags extends Pick<TableOptions, (typeof DIALECT_OPTIONS | typeof SELECTION_OPTIONS)[number]> {
  labels?: string;
  /** Items of the form CODE or COLUMN=CODE. */
  na?: string[];
  label?: string;
  ignore?: string[];
  keep?: string[];
  text?: string[];
}

/**
 * Converts the items of `--na` to the `na` option. An item names a column if a letter or digit precedes its first "=",
 * so "<=5" is a code. A leading "=" escapes any other code.
 */
export function parseMissingCodeFlag(items: readonly string[] = []): TableOptions['na'] {
  return items.map((item) => {
    const [, column = '', code] = /^([^=]*)=(.+)$/s.exec(item) ?? [];
    if (/[\p{L}\p{N}]/u.test(column)) return { [column.trim()]: [code] };
    return item.startsWith('=') ? (code ?? item) : item;
  });
}

export function pickFlags<Flags, Name extends keyof Flags>(flags: Flags, names: readonly Name[]): Pick<Flags, Name> {
  return Object.fromEntries(names.map((name) => [name, flags[name]])) as Pick<Flags, Name>;
}

/** Adds the flags that control input parsing. `openDataFile` consumes their values. */
export function addDataFlags(command: Command): Command {
  return command
    .optionsGroup(translate('Columns (by name or 1-based position):', '列（用列名或从1开始的列号指定）：'))
    .addOption(createOption('-l, --label <column>', ['the label column', '标签列']))
    .addOption(
      createOption('--labels <file>', ['a separate file with one label per row', '单独的标签文件，每行一个标签']),
    )
    .addOption(createListOption('--ignore <columns>', ['columns to exclude', '要排除的列']))
    .addOption(
      createListOption('--keep <columns>', [
        'columns to include that would be excluded automatically',
        '强制使用这些会被自动排除的列',
      ]),
    )
    .addOption(
      createListOption('--text <columns>', [
        'numeric-looking columns to parse as text',
        '看似数值、但应按文本解析的列',
      ]),
    )
    .addOption(
      createListOption('--same-unit <columns>', [
        "columns whose unitless values have the same unit as the column's other values",
        '这些列中不带单位的值与同列其他值的单位相同',
      ]),
    )
    .optionsGroup(translate('File parsing:', '文件解析：'))
    .addOption(
      createListOption('--na <codes>', [
        'additional missing-value markers, such as absent,-999; COLUMN=CODE applies to one column, and is required for a class of the label',
        '额外的缺失值标记，如 absent,-999；写成 列名=标记 则只作用于该列，标签的类别必须这样指定',
      ]),
    )
    .addOption(
      createOption('--sheet <name>', [
        'the worksheet, by name or position (default: the first visible one)',
        '工作表的名称或序号（默认：第一个可见的工作表）',
      ]),
    )
    .addOption(
      createOption(
        '--skip <lines>',
        ['the number of leading lines to skip', '文件开头要跳过的行数'],
        createIntegerValidator(0),
      ),
    )
    .addOption(
      createListOption(
        '--skip-lines <numbers>',
        ['1-based numbers of the lines to skip', '要跳过的行号，从1开始'],
        createIntegerValidator(1),
      ),
    )
    .addOption(createOption('--pad-rows', ['pad short rows with missing values', '用缺失值补齐单元格不足的行']))
    .addOption(
      createChoiceOption(
        '--summary-rows <rule>',
        ['how to handle rows of totals, means or other statistics', '如何处理合计、平均值等统计量所在的行'],
        ['drop', 'keep'],
      ),
    )
    .addOption(
      createOption('--encoding <name>', [
        'the text encoding, such as gbk or utf-16le (default: utf-8)',
        '文本编码，如gbk或utf-16le（默认：utf-8）',
      ]),
    )
    .addOption(
      createOption('--delimiter <character>', [
        'the field delimiter, or "tab" or "space" (default: detected)',
        '字段分隔符，也可以写tab或space（默认：自动检测）',
      ]).argParser((text) => DELIMITER_NAMES.get(text) ?? text),
    )
    .addOption(
      createOption('--decimal <mark>', [
        'the decimal separator, "." or "," (default: detected)',
        '小数点符号，“.”或“,”（默认：自动检测）',
      ]),
    )
    .addOption(
      createChoiceOption(
        '--date-order <order>',
        ['the field order of dates such as 01/02/2024', '01/02/2024这类日期的年月日顺序'],
        ['ymd', 'dmy', 'mdy'],
      ),
    )
    .addOption(
      createOption('--header', ['the first row is a header (default: detected)', '第一行是表头（默认：自动检测）']),
    )
    .addOption(createOption('--no-header', ['the first row is data', '第一行是数据']))
    .optionsGroup(OPTIONS_HEADING);
}

export interface ReportFlags {
  json?: boolean;
  html?: string;
  /** The model's output path, for a command that also saves a model. */
  output?: string;
}

export function addReportFlags(command: Command): Command {
  return command
    .addOption(createOption('--json', ['print the result as JSON', '以JSON格式输出结果']))
    .addOption(
      createOption('--html <file>', [
        'also write a self-contained HTML report with charts',
        '另外生成一份带图表的独立HTML报告',
      ]),
    );
}

export type OutputFormat = 'csv' | 'tsv' | 'npy' | 'png';

/** The options that `addOutputFlags` defines. */
export interface OutputFlags {
  output?: string;
  format?: OutputFormat;
  bom?: boolean;
}

export function addOutputFlags(command: Command, formats: readonly OutputFormat[]): Command {
  return command
    .addOption(
      createOption('-o, --output <file>', [
        'the output file; a .gz suffix enables gzip (default: standard output)',
        '输出文件；以 .gz结尾时用gzip压缩（默认：标准输出）',
      ]),
    )
    .addOption(
      createChoiceOption(
        '--format <name>',
        [
          'the output format (default: from the file extension, otherwise csv)',
          '输出格式（默认：按扩展名判断，否则为csv）',
        ],
        formats,
      ),
    )
    .addOption(
      createOption('--bom', [
        'write a byte-order mark, so that Excel decodes the file as UTF-8',
        '写入字节顺序标记，使Excel按UTF-8解码',
      ]),
    );
}
