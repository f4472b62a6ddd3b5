/** Converts records (one object per row) to typed columns. */

import { createZeroMatrix } from '../linalg/matrix.ts';
import { parseDate } from '../utils/dates.ts';
import { createArrayValidator, stringValidator, validateOptions } from '../utils/validation.ts';
import { type DataFrame, DictionaryBuilder, decodeDataFrame, MISSING_CODE } from './data-frame.ts';
import { createError } from './errors.ts';
import { getRecord, hasKey, inferValueKind, isMissing, normalizeValue, type Records } from './record-fields.ts';
import { RecordSchemaBuilder } from './record-schema.ts';
import { type ColumnForm, isCategorical, type TypedRows } from './typed-rows.ts';

export { isRecords, type Records } from './record-fields.ts';

/** Stores the values of one key in a `DataFrame`. */
class FieldWriter {
  readonly name: string;
  readonly dictionary = new DictionaryBuilder();
  /** Undefined for a number or date column. */
  readonly codes?: Int32Array;
  private readonly form: ColumnForm;
  private readonly numbers: Float64Array;
  private readonly rowStride: number;
  private readonly numericIndex: number;
  private readonly isPlainNumber: boolean;

  constructor(form: ColumnForm, { rows, cols, data }: DataFrame['numbers'], numericIndex: number) {
    this.name = form.name;
    this.form = form;
    this.codes = isCategorical(form) ? new Int32Array(rows) : undefined;
    this.numbers = data;
    this.rowStride = cols;
    this.numericIndex = numericIndex;
    this.isPlainNumber = form.kind === 'number' && !form.missingCodes?.length;
  }

  writeValue(value: unknown, row: number): void {
    if (this.isPlainNumber && typeof value === 'number') this.numbers[row * this.rowStride + this.numericIndex] = value;
    else this.convertValue(normalizeValue(value), row);
  }

  private convertValue(value: unknown, row: number): void {
    const { form, codes } = this;
    const isAbsent = isMissing(value) || form.missingCodes?.includes(`${value}`);
    if (codes) codes[row] = isAbsent ? MISSING_CODE : this.dictionary.getCode(toCategory(value, form, row));
    else this.numbers[row * this.rowStride + this.numericIndex] = isAbsent ? Number.NaN : toNumber(value, form, row);
  }
}

/**
 * Converts `records` to typed columns. `requestedColumns` (default: all keys) holds forms, which fix the kinds, or
 * names, whose kinds are inferred. Null, NaN, an empty string and an absent key are all missing values.
 * `textNames` is passed to `RecordSchemaBuilder`.
 */
export function convertRecords(
  records: Records,
  requestedColumns?: readonly ColumnForm[] | readonly string[],
  textNames?: readonly string[],
): DataFrame {
  const hasForms = requestedColumns?.every((column) => typeof column === 'object');
  const schema = hasForms
    ? (requestedColumns as ColumnForm[])
    : new RecordSchemaBuilder(requestedColumns as string[], textNames).addRecords(records).forms;
  const numbers = createZeroMatrix(records.length, schema.filter((form) => !isCategorical(form)).length);
  let numericCount = 0;
  const writers = schema.map((form) => new FieldWriter(form, numbers, isCategorical(form) ? -1 : numericCount++));
  writeRecords(records, writers);
  const categoricals = writers.flatMap(({ codes, dictionary: { categories } }) => (codes ? { codes, categories } : []));
  return { schema, rowCount: records.length, numbers, categoricals };
}

/** Enumerates keys with for-in, which reads a property several times faster than a lookup by a variable name. */
function writeRecords(records: Records, writers: readonly FieldWriter[]): void {
  const writersByName = new Map(writers.map((writer) => [writer.name, writer]));
  const namesByPosition: string[] = [];
  const writersByPosition: (FieldWriter | undefined)[] = [];
  for (let row = 0; row < records.length; row++) {
    const record = getRecord(records, row);
    let position = 0;
    let writtenCount = 0;
    for (const name in record) {
      if (namesByPosition[position] !== name) {
        namesByPosition[position] = name;
        writersByPosition[position] = writersByName.get(name);
      }
      const writer = writersByPosition[position++];
      if (!writer) continue;
      writer.writeValue(record[name], row);
      writtenCount++;
    }
    if (writtenCount === writers.length) continue;
    // Some keys are absent or not enumerable, as class getters are.
    for (const writer of writers) writer.writeValue(hasKey(record, writer.name) ? record[writer.name] : undefined, row);
  }
}

/** Like `convertRecords`, with the public `TypedRows` as the result. `text` is as in `fit`. */
export function toTypedRows(
  records: Records,
  requestedColumns?: readonly ColumnForm[] | readonly string[],
  options: { text?: readonly string[] } = {},
): TypedRows {
  validateOptions('toTypedRows', options, { text: createArrayValidator(stringValidator, 0) });
  return decodeDataFrame(convertRecords(records, requestedColumns, options.text ?? []));
}

function toNumber(value: unknown, form: ColumnForm, row: number): number {
  const date = form.kind === 'date' && typeof value === 'string' ? parseDate(value, form.dateOrder) : undefined;
  if (date !== undefined) return date;
  const kind = inferValueKind(value, form.name, row);
  if (kind === form.kind) return Number(value);
  throw createError('unlikeTrainingKind', { column: form.name, was: form.kind, is: kind });
}

/** A text column converts numbers and booleans to strings, so that 3 matches the category "3". */
function toCategory(value: unknown, form: ColumnForm, row: number): string {
  const text = typeof value === 'object' ? undefined : String(value);
  if (text !== undefined && (form.kind === 'text' || typeof value === 'boolean')) return text;
  const lowerCaseText = text?.toLowerCase();
  if (lowerCaseText === 'true' || lowerCaseText === 'false') return lowerCaseText;
  throw createError('unlikeTrainingKind', {
    column: form.name,
    was: form.kind,
    is: inferValueKind(value, form.name, row),
  });
}

/**
 * Throws if no record has one of `requiredNames`. A name in `optionalNames` is exempt, unless the records have a key
 * outside `requiredNames` and `otherTrainingNames`, which may be a misspelling of it.
 */
export function assertRecordKeys(
  records: Records,
  requiredNames: readonly string[],
  optionalNames: readonly string[],
  otherTrainingNames: readonly string[] = [],
): void {
  const absentNames = requiredNames.filter((name) => !records.some((record) => hasKey(Object(record), name)));
  if (absentNames.length === 0) return;
  const presentKeys = new Set(records.values().flatMap((record) => Object.keys(Object(record))));
  const omittableNames = new Set(
    presentKeys.isSubsetOf(new Set([...requiredNames, ...otherTrainingNames])) ? optionalNames : [],
  );
  const column = absentNames.find((name) => !omittableNames.has(name));
  if (column !== undefined) throw createError('absentColumn', { column, present: [...presentKeys] });
}
