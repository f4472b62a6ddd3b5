/** Errors that apply to a whole file: its format, encoding, size and integrity. */
import type { LocalizedText } from '../../i18n/localizer.ts';
import type { MessageContext } from '../../i18n/message-context.ts';
import type { ErrorCatalog } from '../../utils/error-catalog.ts';
import { type FileLocation, formatLocation, type SourceLocation, translateSentences } from './message-parts.ts';

const UNSUPPORTED_FORMAT_DESCRIPTIONS = {
  zip: [
    'a zip archive, such as .npz or .ods. Extract it, or save the worksheet as .xlsx or CSV',
    'zip 压缩包（如 .npz 或 .ods）。请先解压，或把工作表另存为 .xlsx 或 CSV',
  ],
  compressed: ['compressed in a format other than gzip. Decompress it first', 'gzip 以外的压缩文件。请先解压'],
  xls: [
    'a legacy or password-protected Excel workbook. Save it as .xlsx without a password, or as CSV',
    '旧版或设有密码的 Excel 工作簿。请另存为不带密码的 .xlsx，或另存为 CSV',
  ],
  hdf5: ['an HDF5 file. Export the array as CSV or NPY', 'HDF5 文件。请把数组导出为 CSV 或 NPY'],
  arrow: ['an Arrow file. Export it as Parquet or CSV', 'Arrow 文件。请导出为 Parquet 或 CSV'],
  markup: [
    'HTML or XML, possibly from a failed download. Save the data as CSV',
    'HTML 或 XML，可能是下载没有成功。请把数据另存为 CSV',
  ],
  other: [
    'an image, a document or other binary data. Use a CSV, TSV, .xlsx, JSON, Parquet, NPY or IDX file',
    '图片、文档或其他二进制数据。请改用 CSV、TSV、.xlsx、JSON、Parquet、NPY 或 IDX 文件',
  ],
} as const satisfies Record<string, LocalizedText>;

export type UnsupportedFormat = keyof typeof UNSUPPORTED_FORMAT_DESCRIPTIONS;

/** Keyed by the start of the NPY `descr` field. */
const DTYPE_DESCRIPTIONS: Record<string, LocalizedText> = {
  '[': ['a structured array', '结构化数组'],
  '|O': ['pickled objects', '经 pickle 序列化的对象'],
};

export interface WorksheetSelection extends FileLocation {
  sheet: string;
  sheets: string[];
}

function createWorksheetHint(sheetNames: string[], context: MessageContext): LocalizedText {
  const [names, option] = [context.quoteNames(sheetNames), context.formatOption('sheet')];
  return [`The worksheets are ${names}. Select one with ${option}.`, `现有的工作表是${names}。请用${option}选择一个。`];
}

export const fileErrors = {
  notATable: [
    'BAD_FILE',
    ({ file, format }: FileLocation & { format: UnsupportedFormat }, { translate }) => {
      const [english, chinese] = UNSUPPORTED_FORMAT_DESCRIPTIONS[format];
      return translate(
        `${file} is not in a supported table format: it is ${english}.`,
        `${file} 不是支持的表格格式，而是${chinese}。`,
      );
    },
  ],
  emptyFile: [
    'BAD_FILE',
    ({ file }: FileLocation, { translate }) => translate(`${file} is empty.`, `${file} 是空的。`),
  ],
  damagedFile: [
    'BAD_FILE',
    ({ file, format }: FileLocation & { format: 'gzip' | 'NPY' | 'IDX' | 'xlsx' | 'Parquet' }, { translate }) =>
      translate(
        `${file} is truncated or corrupt, and cannot be read as ${format}. Download or export it again.`,
        `${file} 不完整或已损坏，无法按 ${format} 格式读取。请重新下载或导出。`,
      ),
  ],
  checksumMismatch: [
    'BAD_FILE',
    ({ file, column }: FileLocation & { column: string }, context) =>
      context.translate(
        `${file} is corrupt: a page of the column ${context.quoteName(column)} does not match its checksum. Download or export it again.`,
        `${file} 已损坏：${context.quoteName(column)}列有一个数据页与其校验和不符。请重新下载或导出。`,
      ),
  ],
  changedFile: [
    'BAD_FILE',
    ({ file }: FileLocation, { translate }) =>
      translate(`${file} was modified while it was being read.`, `${file} 在读取过程中被修改了。`),
  ],
  spentStream: [
    'BAD_FILE',
    ({ file }: FileLocation, { translate }) =>
      translate(
        `${file} is a stream that has already been consumed. For multiple passes, use a Blob, bytes, or an object with stream().`,
        `${file} 是已经读完的数据流。需要多次读取时，请传入 Blob、字节，或带有 stream() 的对象。`,
      ),
  ],
  wrongEncoding: [
    'BAD_FILE',
    ({ file, encoding }: FileLocation & { encoding: string }, { translate, formatOption }) =>
      translate(
        `${file} is not valid ${encoding} text. Specify its encoding with ${formatOption('encoding')}, such as gbk, windows-1252 or utf-16le.`,
        `${file} 不是 ${encoding} 编码的文本。请用${formatOption('encoding')}指定编码，如 gbk、windows-1252 或 utf-16le。`,
      ),
  ],
  unknownEncoding: [
    'BAD_OPTION',
    ({ encoding }: { encoding: string }, context) =>
      context.translate(
        `${context.formatOption('encoding')} must be an encoding name such as utf-8 or gbk, got ${context.quoteName(encoding)}.`,
        `${context.formatOption('encoding')}必须是 utf-8、gbk 这样的编码名称，实际为${context.quoteName(encoding)}。`,
      ),
  ],
  fileTooLarge: [
    'TOO_LARGE',
    ({ file, limit }: FileLocation & { limit: number }, context) => {
      const maxSize = context.formatCount(limit, 'byte', '字节');
      return context.translate(
        `${file} exceeds the memory limit of ${maxSize}. Split it, or save it as CSV or NPY and read it in batches.`,
        `${file} 需要的内存超过了${maxSize}的上限。请拆分文件，或另存为 CSV 或 NPY 后分批读取。`,
      );
    },
  ],
  tooManyCells: [
    'TOO_LARGE',
    ({ file, cells, limit }: FileLocation & { cells: number; limit: number }, context) => {
      const [actual, max] = [cells, limit].map((count) => context.formatCount(count, 'cell', '个单元格'));
      return context.translate(
        `${file} has ${actual} in one worksheet or row group; the limit is ${max}. Save it as CSV, or as Parquet with a smaller row_group_size.`,
        `${file} 的一个工作表或行组有${actual}，上限是${max}。请另存为 CSV，或用较小的 row_group_size 另存为 Parquet。`,
      );
    },
  ],
  tooManyFileColumns: [
    'BAD_FILE',
    ({ file, limit }: FileLocation & { limit: number }, context) => {
      const max = context.formatCount(limit, 'column', '列');
      return context.translate(`${file} exceeds the limit of ${max}.`, `${file} 的列数超过了${max}的上限。`);
    },
  ],
  arrayType: [
    'BAD_FILE',
    ({ file, type }: FileLocation & { type: string }, context) => {
      const dtype = context.quoteName(type);
      const [english, chinese] = DTYPE_DESCRIPTIONS[type] ?? [`data of dtype ${dtype}`, `${dtype}类型的数据`];
      return context.translate(
        `${file} contains ${english}, which cannot be read. Save a numeric array, such as np.asarray(x, dtype=float), or use dtype=str for labels.`,
        `${file} 存储的是${chinese}，无法读取。请保存数值数组，如 np.asarray(x, dtype=float)；标签可用 dtype=str。`,
      );
    },
  ],
  arrayWithoutRows: [
    'BAD_FILE',
    ({ file, shape }: FileLocation & { shape: number[] }, { translate }) =>
      translate(
        `${file} has the shape (${shape.join(', ')}); at least 1 row and 1 column are required.`,
        `${file} 的形状是 (${shape.join(', ')})，但至少需要 1 行 1 列。`,
      ),
  ],
  arrayLength: [
    'BAD_FILE',
    ({ file, shape, longer: isTooLong }: FileLocation & { shape: number[]; longer: boolean }, { translate }) =>
      translate(
        `${file} is ${isTooLong ? 'corrupt or contains several arrays' : 'truncated or corrupt'}: its header declares the shape (${shape.join(', ')}), but it contains ${isTooLong ? 'more' : 'less'} data. Download or export it again.`,
        `${file} ${isTooLong ? '已损坏，或含有多个数组' : '不完整或已损坏'}：文件头声明的形状是 (${shape.join(', ')})，实际数据却更${isTooLong ? '多' : '少'}。请重新下载或导出。`,
      ),
  ],
  noSuchSheet: [
    'BAD_OPTION',
    ({ file, sheet, sheets }: WorksheetSelection, context) =>
      translateSentences(
        context,
        [
          `${file} has no worksheet ${context.quoteName(sheet)}.`,
          `${file} 没有名为${context.quoteName(sheet)}的工作表。`,
        ],
        createWorksheetHint(sheets, context),
      ),
  ],
  emptySheet: [
    'BAD_FILE',
    ({ file, sheet, sheets }: WorksheetSelection, context) =>
      translateSentences(
        context,
        [
          `The worksheet ${context.quoteName(sheet)} of ${file} is empty.`,
          `${file} 的工作表${context.quoteName(sheet)}是空的。`,
        ],
        createWorksheetHint(sheets, context),
      ),
  ],
  brokenJson: [
    'BAD_FILE',
    (values: SourceLocation & { detail: string }, context) =>
      context.translate(
        `${formatLocation(values, context)} is not valid JSON (${values.detail}). The file may be truncated, or contain a comment or a trailing comma.`,
        `${formatLocation(values, context)}不是有效的 JSON（${values.detail}）。文件可能不完整，或者含有注释或多余的末尾逗号。`,
      ),
  ],
  jsonWithoutRecords: [
    'BAD_FILE',
    (location: SourceLocation, context) =>
      context.translate(
        `${formatLocation(location, context)} is valid JSON but is not record-oriented. Use an array of objects or one object per line, as pandas writes with orient="records".`,
        `${formatLocation(location, context)}是有效的 JSON，但不是按记录组织的。请使用对象数组或每行一个对象，即 pandas 的 orient="records" 格式。`,
      ),
  ],
  parquetLeftOut: [
    'BAD_FILE',
    ({ file }: FileLocation, { translate }) =>
      translate(
        `${file} is a Parquet file, which this page does not support. Save it as CSV, or use the sphering command.`,
        `${file} 是 Parquet 文件，本页面不支持。请另存为 CSV，或改用 sphering 命令。`,
      ),
  ],
} as const satisfies ErrorCatalog;
