/** Option schemas of the public I/O functions. */
import type { ColumnForm } from '../data/typed-rows.ts';
import { dateOrders } from '../utils/dates.ts';
import {
  booleanValidator,
  createArrayValidator,
  createEnumValidator,
  createIntegerValidator,
  createUnionValidator,
  createValidator,
  functionValidator,
  type OptionSchema,
  signalValidator,
  stringValidator,
  type Validator,
} from '../utils/validation.ts';
import type { PreviewOptions, ReadOptions, TableOptions, TypedOptions } from './types.ts';

export const sourceValidator: Validator = createValidator(
  ['a Blob, bytes, a ReadableStream or an object with stream()', 'Blob、字节、ReadableStream 或带有 stream() 的对象'],
  (value) =>
    typeof value === 'object' && value !== null && ['stream', 'getReader', 'byteLength'].some((key) => key in value),
);
const columnFormValidator: Validator = createValidator(
  ['a ColumnForm', '一个 ColumnForm'],
  (value) => typeof (value as ColumnForm | null)?.kind === 'string',
);
const columnKeyValidator: Validator = createUnionValidator(stringValidator, createIntegerValidator(1));
const columnKeysValidator: Validator = createArrayValidator(columnKeyValidator, 0);
const stringArrayValidator: Validator = createArrayValidator(stringValidator, 0);
const columnCodesValidator: Validator = createValidator(
  ['an object with an array of strings for each column', '为每一列给出字符串数组的对象'],
  (value) =>
    Object.prototype.toString.call(value) === '[object Object]' &&
    Object.values(value as object).every(stringArrayValidator.isValid),
);

export const TABLE_OPTION_SCHEMA: OptionSchema<TableOptions> = {
  name: stringValidator,
  label: columnKeyValidator,
  labels: sourceValidator,
  ignore: columnKeysValidator,
  keep: columnKeysValidator,
  text: columnKeysValidator,
  na: createUnionValidator(
    columnCodesValidator,
    createArrayValidator(createUnionValidator(stringValidator, columnCodesValidator), 0),
  ),
  encoding: stringValidator,
  skip: createIntegerValidator(0),
  delimiter: createValidator(
    ['one character other than a quote', '引号以外的单个字符'],
    (value) => typeof value === 'string' && /^[^"\r\n]$/.test(value),
  ),
  decimal: createEnumValidator(['.', ',']),
  header: booleanValidator,
  dateOrder: createEnumValidator(dateOrders),
  sheet: stringValidator,
  skipLines: createArrayValidator(createIntegerValidator(1), 0),
  padRows: booleanValidator,
  summaryRows: createEnumValidator(['drop', 'keep']),
  sameUnit: columnKeysValidator,
  forms: createArrayValidator(columnFormValidator, 0),
};

export const READ_OPTION_SCHEMA: OptionSchema<ReadOptions> = {
  features: stringArrayValidator,
  text: stringArrayValidator,
  keepEmptyRows: booleanValidator,
  onProgress: functionValidator,
  signal: signalValidator,
};

const { features: _, ...sharedReadSchema } = READ_OPTION_SCHEMA;
export const TYPED_OPTION_SCHEMA: OptionSchema<TypedOptions> = {
  ...sharedReadSchema,
  columns: createArrayValidator(createUnionValidator(stringValidator, columnFormValidator), 0),
};

const { encoding, delimiter, sheet } = TABLE_OPTION_SCHEMA;
export const PREVIEW_OPTION_SCHEMA: OptionSchema<PreviewOptions> = {
  encoding,
  delimiter,
  sheet,
  rows: createIntegerValidator(1),
};
