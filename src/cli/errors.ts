/** The CLI's own errors. `BAD_OPTION` exits with code 2, and every other code with 1. */
import { getSystemErrorMap } from 'node:util';
import type { UnusedColumn } from '../analysis/index.ts';
import type { LocalizedText } from '../i18n/localizer.ts';
import type { MessageContext } from '../i18n/message-context.ts';
import { describeLeftOut } from '../report/columns.ts';
import { createErrorFactory, type ErrorCatalog } from '../utils/error-catalog.ts';

export const ENCODE_HINT: LocalizedText = [
  'To use text or date columns, add --encode.',
  '如需使用文本或日期列，请加上--encode。',
];

const DROP_HINT: LocalizedText = [
  'Drop rows with missing values with --missing drop.',
  '可以用--missing drop删除含缺失值的行。',
];

/** How the running command can impute missing values: by a flag, by refitting the model, or not at all. */
export type ImputationHint = 'flag' | 'refit' | 'none';

const IMPUTATION_HINTS: Record<ImputationHint, LocalizedText> = {
  flag: ['To impute them, use --missing mean or --missing median.', '如需填补，请用--missing mean或--missing median。'],
  refit: ['To impute them, refit the model with --missing median.', '如需填补，请加上--missing median重新拟合。'],
  none: ['', ''],
};

const SYSTEM_OPERATIONS = {
  read: (path) => [`read ${path}`, `读取“${path}”`],
  write: (path) => [`write ${path}`, `写入“${path}”`],
  writeStdout: () => ['write to standard output', '写入标准输出'],
  spool: (path) => [`write a temporary file in ${path}`, `在“${path}”中写入临时文件`],
  mkdir: (path) => [`create the directory ${path}`, `创建目录“${path}”`],
  listen: (port) => [`listen on port ${port}`, `监听端口${port}`],
} as const satisfies Record<string, (target: string) => LocalizedText>;

type SystemOperation = keyof typeof SYSTEM_OPERATIONS;

const CHINESE_SYSTEM_MESSAGES: Record<string, string> = {
  ENOENT: '文件或目录不存在',
  ENOTDIR: '路径中有一段不是目录',
  EACCES: '没有权限',
  EPERM: '没有权限',
  EROFS: '文件系统是只读的',
  ENOSPC: '磁盘空间不足',
  EDQUOT: '超出了磁盘配额',
  EFBIG: '文件大小超出了系统的限制',
  EADDRINUSE: '端口已被占用',
};

/** Appends the similar names in `suggestions`, and a reference to `--help`, to a command-line syntax error. */
function formatUsageError(context: MessageContext, message: LocalizedText, suggestions: string[] = []): string {
  const { translate } = context;
  return context.joinSentences(
    translate(...message),
    suggestions.length > 0 &&
      translate(`Did you mean ${suggestions.join(' or ')}?`, `是否想输入 ${suggestions.join(' 或 ')}？`),
    translate('Add --help to see the usage.', '加上--help可以查看用法。'),
  );
}

export const cliErrors = {
  unknownCommand: [
    'BAD_OPTION',
    ({ command, suggestions }: { command: string; suggestions: string[] }, context) => {
      const name = context.quoteName(command);
      return formatUsageError(context, [`Unknown command ${name}.`, `没有${name}这个命令。`], suggestions);
    },
  ],
  unknownFlag: [
    'BAD_OPTION',
    ({ flag, suggestions }: { flag: string; suggestions: string[] }, context) => {
      const name = context.quoteName(flag);
      return formatUsageError(context, [`Unknown option ${name}.`, `没有${name}这个选项。`], suggestions);
    },
  ],
  missingArgument: [
    'BAD_OPTION',
    ({ argument }: { argument: string }, context) =>
      formatUsageError(context, [`The argument <${argument}> is required.`, `缺少参数 <${argument}>。`]),
  ],
  excessArguments: [
    'BAD_OPTION',
    ({ command, expectedCount, actual }: { command: string; expectedCount: number; actual: string[] }, context) => {
      const [expected, list] = [context.formatCount(expectedCount, 'argument', '个参数'), context.quoteNames(actual)];
      return formatUsageError(context, [
        `sphering ${command} takes ${expected}, got ${actual.length}: ${list}.`,
        `sphering ${command}需要${expected}，实际有${actual.length}个：${list}。`,
      ]);
    },
  ],
  missingFlag: [
    'BAD_OPTION',
    ({ flag }: { flag: string }, context) =>
      formatUsageError(context, [`${flag} is required.`, `缺少必需的选项${flag}。`]),
  ],
  missingFlagValue: [
    'BAD_OPTION',
    ({ flag }: { flag: string }, context) =>
      formatUsageError(context, [`${flag} requires a value.`, `选项 ${flag} 后面缺少值。`]),
  ],
  invalidFlagValue: [
    'BAD_OPTION',
    ({ flag, expected, actual }: { flag: string; expected: LocalizedText; actual: string }, context) => {
      const value = context.quoteName(actual);
      return formatUsageError(context, [
        `${flag} must be ${expected[0]}, got ${value}.`,
        `${flag}必须是${expected[1]}，实际为${value}。`,
      ]);
    },
  ],
  conflictingFlags: [
    'BAD_OPTION',
    ({ flags: [first, second] }: { flags: [string, string] }, context) =>
      formatUsageError(context, [`${first} cannot be used with ${second}.`, `${first}不能与${second}同时使用。`]),
  ],
  testFileRequired: [
    'BAD_OPTION',
    ({ option }: { option: string }, { translate, formatOption }) =>
      translate(`${formatOption(option)} requires --test.`, `${formatOption(option)}需要与--test一起使用。`),
  ],
  methodFlagNotJson: [
    'BAD_OPTION',
    ({ detail }: { detail: string }, { translate }) =>
      translate(`--method is not valid JSON: ${detail}.`, `--method不是有效的JSON：${detail}。`),
  ],

  systemCallFailed: [
    'BAD_FILE',
    ({ operation, target, errno }: { operation: SystemOperation; target: string; errno: number }, { translate }) => {
      const [code, description] = getSystemErrorMap().get(errno) ?? ['', `errno ${errno}`];
      const [english, chinese] = SYSTEM_OPERATIONS[operation](target);
      return translate(
        `Cannot ${english}: ${description}.`,
        `无法${chinese}：${CHINESE_SYSTEM_MESSAGES[code] ?? description}。`,
      );
    },
  ],
  stdinAlreadyUsed: [
    'BAD_OPTION',
    (_: object, { translate }) =>
      translate('Only one file can be read from standard input.', '只能有一个文件来自标准输入。'),
  ],
  inputIsDirectory: [
    'BAD_FILE',
    ({ path }: { path: string }, { translate }) =>
      translate(`${path} is a directory; expected an input file.`, `“${path}”是目录，请指定输入文件。`),
  ],
  outputIsDirectory: [
    'BAD_OPTION',
    ({ path }: { path: string }, { translate }) =>
      translate(`${path} is a directory; expected an output file.`, `“${path}”是目录，请指定输出文件。`),
  ],
  outputOverwritesInput: [
    'BAD_OPTION',
    ({ path, inputPath }: { path: string; inputPath: string }, { translate }) =>
      translate(
        `Writing to ${path === '-' ? 'standard output' : path} would overwrite the input${inputPath === '-' ? '' : ` ${inputPath}`}. Use a different output path.`,
        `写入${path === '-' ? '标准输出' : `“${path}”`}会覆盖输入文件。请换一个输出路径。`,
      ),
  ],
  duplicateOutputPath: [
    'BAD_OPTION',
    ({ path, flags: [first, second] }: { path: string; flags: [string, string] }, { translate }) =>
      translate(
        `${first} and ${second} cannot both write to ${path === '-' ? 'standard output' : path}.`,
        `${first}和${second}不能同时写入${path === '-' ? '标准输出' : `“${path}”`}。`,
      ),
  ],
  binaryOutputToTerminal: [
    'BAD_OPTION',
    ({ format }: { format: string }, { translate }) =>
      translate(
        `${format} is a binary format and cannot be written to a terminal. Set --output, or redirect standard output.`,
        `${format}是二进制格式，不能写到终端。请用--output指定文件，或重定向标准输出。`,
      ),
  ],
  unsupportedOutputExtension: [
    'BAD_OPTION',
    ({ extension, formats }: { extension: string; formats: readonly string[] }, context) => {
      const extensions = context.formatTruncatedList(formats.map((format) => `.${format}`));
      return context.translate(
        `Cannot write .${extension} files. The supported extensions are ${extensions}.`,
        `无法写出“.${extension}”文件。支持的扩展名：${extensions}。`,
      );
    },
  ],
  labPageConflict: [
    'BAD_OPTION',
    ({ path }: { path: string }, { translate }) =>
      translate(
        `${path} exists and was not generated by sphering lab. Set --output to a different directory.`,
        `“${path}”已存在，且不是由sphering lab生成的。请用--output指定其他目录。`,
      ),
  ],

  modelFileNotJson: [
    'BAD_FILE',
    ({ file }: { file: string }, { translate }) =>
      translate(
        `${file} is not a saved model. The first argument is the model's JSON file, and the second is the data file.`,
        `“${file}”不是已保存的模型。第一个参数应是模型的JSON文件，第二个才是数据文件。`,
      ),
  ],
  modelFileTooLarge: [
    'TOO_LARGE',
    ({ file }: { file: string }, { translate }) =>
      translate(
        `${file} exceeds 512 MiB, the maximum size of a saved model.`,
        `“${file}”超过了已保存模型的大小上限512 MiB。`,
      ),
  ],
  modelFileMalformed: [
    'BAD_FILE',
    ({ file }: { file: string }, { translate }) =>
      translate(
        `${file} is not valid JSON: it is corrupt, or is not a saved model.`,
        `“${file}”不是有效的JSON：文件已损坏，或者不是已保存的模型。`,
      ),
  ],
  modelFileUnrecognized: [
    'BAD_FILE',
    ({ file, expected }: { file: string; expected: string[] }, { translate }) =>
      translate(`${file} is not a saved ${expected.join(' or ')}.`, `“${file}”不是已保存的${expected.join('或')}。`),
  ],
  modelClassMismatch: [
    'BAD_FILE',
    (values: { file: string; expected: string[]; actual: string; command: string }, { translate }) => {
      const { file, expected, actual, command } = values;
      return translate(
        `${file} contains a saved ${actual}, but this command requires a ${expected.join(' or ')}. Use ${command} instead.`,
        `“${file}”中保存的是${actual}，而这个命令需要${expected.join('或')}。请改用${command}。`,
      );
    },
  ],
  modelDeserializationFailed: [
    'BAD_FILE',
    ({ file, detail }: { file: string; detail: string }, { translate }) =>
      translate(`${file}: `, `“${file}”：`) + detail,
  ],
  invalidModelExtension: [
    'BAD_OPTION',
    ({ path }: { path: string }, { translate }) =>
      translate(
        `${path} has the wrong extension for a model, which is saved as JSON. Set --output to a .json file, then apply that model to the data.`,
        `模型以JSON格式保存，“${path}”的扩展名与之不符。请用--output指定 .json文件，再用该模型处理数据。`,
      ),
  ],

  encodedColumnExcluded: [
    'BAD_OPTION',
    ({ column, flag }: { column: string; flag: string }, context) =>
      context.translate(
        `Column ${context.quoteName(column)} is listed in both --encode and ${flag}. Remove it from one of them.`,
        `${context.quoteName(column)}列同时出现在--encode和${flag}中，请去掉一处。`,
      ),
  ],
  keptColumnNotNumeric: [
    'BAD_OPTION',
    (values: { columns: UnusedColumn[]; hasTextColumn: boolean; canEncode: boolean }, context) => {
      const { translate } = context;
      const columns = describeLeftOut(values.columns, context);
      return context.joinSentences(
        translate(`--keep cannot use ${columns} as a numeric feature.`, `--keep无法把${columns}用作数值特征。`),
        values.hasTextColumn &&
          translate(
            'If the column should be numeric, correct its non-numeric values or list them in --na.',
            '如果它本该是数值列，请改正其中的非数值内容，或用--na列出。',
          ),
        values.canEncode && translate(...ENCODE_HINT),
      );
    },
  ],
  noNumericColumnsToFit: [
    'NO_FEATURES',
    ({ file }: { file: string }, { translate }) =>
      translate(
        `${file} has no numeric columns to fit. If the delimiter was detected incorrectly, set --delimiter.`,
        `“${file}”中没有可以拟合的数值列。如果分隔符识别有误，请用--delimiter指定。`,
      ),
  ],
  modelInputExcluded: [
    'BAD_OPTION',
    ({ column }: { column: string }, context) =>
      context.translate(
        `The model requires column ${context.quoteName(column)}, so it cannot be excluded. To remove it, refit the model without it.`,
        `模型需要${context.quoteName(column)}列，不能排除它。若不想用这一列，请重新拟合。`,
      ),
  ],
  outputColumnConflict: [
    'BAD_FILE',
    ({ file, column }: { file: string; column: string }, context) =>
      context.translate(
        `${file} has a column ${context.quoteName(column)}, which is also the name of a model output. Rename the column, or use --format npy.`,
        `“${file}”中的${context.quoteName(column)}列与模型的输出列同名。请给它改名，或改用--format npy。`,
      ),
  ],
  keepShapeNeedsNpy: [
    'BAD_OPTION',
    (_: object, { translate }) =>
      translate(
        '--keep-shape requires NPY output. Name a .npy file with -o, or add --format npy.',
        '--keep-shape只适用于NPY输出。请用-o指定 .npy文件，或加上--format npy。',
      ),
  ],
  previewNeedsImages: [
    'BAD_OPTION',
    ({ file }: { file: string }, { translate }) =>
      translate(
        `PNG output requires images, but ${file} is not an NPY or IDX array of shape (n, h, w), or (n, h, w, c) with 1, 3 or 4 channels, whose columns are all features.`,
        `只有图像才能输出为PNG，但“${file}”不是形状为 (n, h, w) 或 (n, h, w, c)（通道数为1、3或4）且各列均为特征的NPY或IDX数组。`,
      ),
  ],
  outputShapeMismatch: [
    'BAD_OPTION',
    ({ file, inputWidth, outputWidth }: { file: string; inputWidth: number; outputWidth: number }, { translate }) =>
      translate(
        `The output cannot have the shape of ${file}: the values per row are ${inputWidth} in the input and ${outputWidth} in the output. Use a method that keeps the columns, such as zca.`,
        `输出无法保持“${file}”的形状：输入每行有${inputWidth}个值，输出每行有${outputWidth}个。请改用保留各列的方法，例如zca。`,
      ),
  ],
  outputOverflowsFloat32: [
    'NON_FINITE',
    (_: object, { translate }) =>
      translate(
        'An output value overflows float32. Remove --float32.',
        '有的输出值超出了float32的范围。请去掉--float32。',
      ),
  ],
  imputationUnavailable: [
    'BAD_OPTION',
    ({ strategy, inverse }: { strategy: string; inverse: boolean }, context) => {
      const { translate } = context;
      const flag = `--missing ${strategy}`;
      return context.joinSentences(
        inverse
          ? translate(`${flag} cannot be used with --inverse.`, `${flag}不能与--inverse同时使用。`)
          : translate(
              `${flag} requires a model that was fitted with ${flag}.`,
              `只有拟合时用了${flag}，这里才能用它。`,
            ),
        translate(...DROP_HINT),
      );
    },
  ],
  missingValueInFile: [
    'NON_FINITE',
    (values: { file: string; line?: number; row: number; column: string; hint: ImputationHint }, context) => {
      const { translate } = context;
      const { file, line, row, hint } = values;
      const column = context.quoteName(values.column);
      return context.joinSentences(
        translate(
          `${file}, ${line === undefined ? `row ${row}` : `line ${line}`}, column ${column}: the value is missing.`,
          `“${file}”第${line ?? row}行，${column}列：缺少数值。`,
        ),
        translate(...DROP_HINT),
        translate(...IMPUTATION_HINTS[hint]),
      );
    },
  ],
  allRowsDropped: [
    'TOO_LITTLE_DATA',
    ({ file }: { file: string }, { translate }) =>
      translate(
        `Every row of ${file} has a missing value, so 0 rows remain. Fit with --missing median, or exclude the incomplete columns from the fit with --ignore.`,
        `“${file}”的每一行都有缺失值，删除后剩余0行。请在拟合时用--missing median填补，或用--ignore排除缺失较多的列。`,
      ),
  ],
  neighboursRequireNumericModel: [
    'BAD_FILE',
    ({ columns }: { columns: string[] }, context) =>
      context.translate(
        `The model encodes ${context.quoteNames(columns)}, but distances require numeric input. Refit the model without --encode.`,
        `模型对${context.quoteNames(columns)}做了编码，而计算距离要求输入全是数值。请去掉--encode重新拟合。`,
      ),
  ],
  probabilitiesFlagForRegression: [
    'BAD_OPTION',
    ({ label }: { label: string }, context) =>
      context.translate(
        `${context.quoteName(label)} is a regression target and has no class probabilities. Remove --probabilities.`,
        `${context.quoteName(label)}是回归目标，没有类别概率。请去掉--probabilities。`,
      ),
  ],
} as const satisfies ErrorCatalog;

export const createError = /* @__PURE__ */ createErrorFactory(cliErrors);

/** Converts a failed system call on `target`, a path or a port, to a `SpheringError`. Other errors are returned unchanged. */
export function wrapSystemError(operation: SystemOperation, target: string, error: unknown): unknown {
  const { errno } = error as NodeJS.ErrnoException;
  return errno === undefined ? error : createError('systemCallFailed', { operation, target, errno }, error);
}
