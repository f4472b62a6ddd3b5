import { decodeCategorical } from '../data/data-frame.ts';
import type { ColumnForm } from '../data/typed-rows.ts';
import { createValidator, validateOption, validateOptions } from '../utils/validation.ts';
import { FileInput } from './bytes/file-input.ts';
import { ColumnNameIndex, matchColumns } from './column-names.ts';
import { openBatchReader } from './formats.ts';
import { resolveLabelCodes } from './label-codes.ts';
import { LabelFile } from './label-file.ts';
import { groupCodesByColumn, MissingCodes, parseMissingCodeOption } from './missing-codes.ts';
import { READ_OPTION_SCHEMA, sourceValidator, TABLE_OPTION_SCHEMA } from './option-schemas.ts';
import type {
  ColumnRequest,
  ColumnSelection,
  InferredColumn,
  RecordBatch,
  RecordBatchReader,
} from './record-batch-reader.ts';
import { decodeTextColumns } from './text-column.ts';
import type {
  Batch,
  Column,
  ColumnKey,
  LeftOut,
  ReadOptions,
  Source,
  StreamSource,
  Table,
  TableOptions,
} from './types.ts';
import { formatWarning, type ParserWarning } from './warnings.ts';

/** Opens a CSV, TSV, .xlsx, JSON, Parquet, NPY or IDX file, optionally gzipped, and infers its columns. */
export async function openTable(source: Source, options: TableOptions = {}): Promise<Table> {
  validateOption('openTable', 'source', source, sourceValidator);
  validateOptions('openTable', options, TABLE_OPTION_SCHEMA);
  const getSourceName = (fileSource: Source, fallback: string): string => (fileSource as StreamSource).name ?? fallback;
  const input = await FileInput.open(source, options.name ?? getSourceName(source, 'The data'));
  const batchReader = await openBatchReader(input, options);
  const { labels } = options;
  const labelInput = labels && (await FileInput.open(labels, getSourceName(labels, 'The label file')));
  const table = new FileTable(
    input.name,
    batchReader,
    options,
    labelInput && (await LabelFile.open(labelInput, options, batchReader.rowCount)),
  );
  await table.resolveLabelCodes(input.isRereadable);
  return table;
}

export function requireFileTable(caller: string, table: Table): FileTable {
  validateOption(
    caller,
    'table',
    table,
    createValidator(
      ['a table from await openTable(…)', '由 await openTable(…) 返回的表格'],
      (value) => value instanceof FileTable,
    ),
  );
  return table as FileTable;
}

/** Converts the passthrough cells and labels of `batch` to the string arrays of the public API. */
export function decodeBatchText<Input extends Pick<RecordBatch, 'text' | 'labels' | 'isComplete'>>({
  text,
  labels,
  isComplete: _,
  ...batch
}: Input): Omit<Input, 'text' | 'labels' | 'isComplete'> & Pick<Batch, 'text' | 'labels'> {
  return { ...batch, text: decodeTextColumns(text), ...(labels && { labels: decodeCategorical(labels) }) };
}

/** Assigns roles and schemas to the columns of a `RecordBatchReader`. */
export class FileTable implements Table {
  readonly name: string;
  readonly format: Table['format'];
  readonly columns: Column[];
  readonly features: string[];
  readonly leftOut: LeftOut[];
  readonly label?: string;
  /** Whether the labels are classes even if all of them are numeric. */
  readonly hasTextLabels: boolean;
  readonly rows?: number;
  readonly shape?: Table['shape'];
  notes: string[] = [];
  remarks: ParserWarning[] = [];
  private readonly nameIndex: ColumnNameIndex;
  private readonly labelColumnIndex?: number;
  /** The column indices listed in each of these options. */
  private readonly indicesByOption: Record<'ignore' | 'keep' | 'text' | 'sameUnit', ReadonlySet<number>>;
  private readonly schemaCache = new Map<number, ColumnForm>();
  private readonly sharedCodes: MissingCodes;
  private readonly codesByColumn: ReadonlyMap<number, string[]>;
  /** Set by `resolveLabelCodes`. */
  private labelCodes?: MissingCodes;
  private readonly batchReader: RecordBatchReader;
  private readonly options: TableOptions;
  private readonly labelFile?: LabelFile;

  constructor(name: string, batchReader: RecordBatchReader, options: TableOptions, labelFile?: LabelFile) {
    this.name = name;
    this.batchReader = batchReader;
    this.options = options;
    this.labelFile = labelFile;
    this.format = batchReader.format;
    this.rows = batchReader.rowCount;
    this.shape = batchReader.shape;
    this.nameIndex = new ColumnNameIndex(
      name,
      batchReader.columns.map((column) => column.name),
    );
    if (!labelFile && options.label !== undefined) this.labelColumnIndex = this.nameIndex.resolveIndex(options.label);
    const [ignore, keep, text, sameUnit] = [options.ignore, options.keep, options.text, options.sameUnit].map(
      (names = []) => new Set(this.resolveIndices(labelFile ? names.filter((key) => key !== options.label) : names)),
    );
    this.indicesByOption = { ignore, keep, text, sameUnit };
    // Update the reader's schema too, so that it does not normalize decimal commas in declared text columns.
    for (const j of text)
      batchReader.columns[j] = { name: batchReader.columns[j].name, named: batchReader.columns[j].named, kind: 'text' };
    const { sharedCodes, columnCodes } = parseMissingCodeOption(options.na);
    this.sharedCodes = new MissingCodes(sharedCodes);
    this.codesByColumn = groupCodesByColumn(columnCodes, (key) =>
      labelFile && key === String(options.label) ? undefined : this.nameIndex.resolveIndex(key),
    );
    this.columns = batchReader.columns.map((column, j) => ({
      name: column.name,
      named: column.named,
      kind: column.kind,
      role: this.getColumnRole(column, j),
    }));
    this.features = this.columns.filter(({ role }) => role === 'feature').map((column) => column.name);
    this.leftOut = this.columns.flatMap(({ name, role }) => (role === 'feature' ? [] : [{ name, reason: role }]));
    this.label = labelFile?.name ?? this.columns.find(({ role }) => role === 'label')?.name;
    this.hasTextLabels =
      labelFile?.isLiteral ?? this.columns.some(({ role, kind }) => role === 'label' && kind === 'text');
  }

  /** Completes construction: determines the missing-value codes of the label column, and collects the warnings. */
  async resolveLabelCodes(isRereadable: boolean): Promise<void> {
    const { labelColumnIndex: j, batchReader } = this;
    if (j !== undefined) {
      const request = { ...this.createLabelRequest(j), missingCodes: new MissingCodes(this.codesByColumn.get(j)) };
      this.labelCodes = await resolveLabelCodes(batchReader, request, [...this.sharedCodes.codes], isRereadable);
      this.schemaCache.delete(j);
    }
    this.collectWarnings();
  }

  private collectWarnings(): void {
    const labelFileWarnings = this.labelFile?.batchReader.warnings.filter(({ id }) => id === 'missingCodeIsClass');
    this.remarks = [...this.batchReader.warnings, ...(labelFileWarnings ?? [])];
    this.notes = this.remarks.map((warning) => formatWarning(warning));
  }

  column(name: ColumnKey): Column {
    return this.columns[this.nameIndex.resolveIndex(name)];
  }

  async *batches(options: ReadOptions = {}): AsyncGenerator<Batch> {
    validateOptions('batches', options, READ_OPTION_SCHEMA);
    const selection = {
      numbers: this.createNumberRequests(options.features),
      categories: [],
      text: this.resolveIndices(options.text),
    };
    for await (const { categories: _, ...batch } of this.readBatches(selection, options)) yield decodeBatchText(batch);
  }

  resolveIndices(names: readonly ColumnKey[] = []): number[] {
    return names.map((name) => this.nameIndex.resolveIndex(name));
  }

  /** Returns the cached schema of column `j`. Its `decimal` is set once a pass determines the separator. */
  getSchema(j: number): ColumnForm {
    const cachedSchema = this.schemaCache.get(j);
    if (cachedSchema) return cachedSchema;
    const { name, kind, semanticType, isBoolean, unit, dateOrder } = this.batchReader.columns[j];
    const { dateOrder: requestedDateOrder } = this.options;
    const kindOverride = semanticType === 'row-counter' || this.indicesByOption.keep.has(j) ? undefined : semanticType;
    const schema: ColumnForm = {
      name,
      kind: kindOverride ?? (isBoolean ? 'boolean' : kind === 'empty' ? 'number' : kind),
    };
    if (schema.kind === 'number' && kind !== 'empty') schema.unit = unit ?? '';
    if (schema.kind === 'date' && (requestedDateOrder ?? dateOrder)) schema.dateOrder = requestedDateOrder ?? dateOrder;
    if (this.indicesByOption.text.has(j)) schema.literal = true;
    const { codes } = this.getMissingCodes(j);
    if (codes.size > 0) schema.missingCodes = [...codes];
    this.schemaCache.set(j, this.assignDecimalSeparator(schema, j));
    return schema;
  }

  hasSchema(schema: ColumnForm): boolean {
    return this.schemaCache.get(this.nameIndex.findIndex(schema.name) ?? -1) === schema;
  }

  /** Creates a request for `columnIndex` with the inferred schema, or with a training file's `schema`. */
  createRequest(columnIndex: number, schema: ColumnForm = this.getSchema(columnIndex)): ColumnRequest {
    const usesTrainingSchema = schema !== this.getSchema(columnIndex);
    const { sameUnit, keep } = this.indicesByOption;
    const missingCodes = this.getMissingCodes(columnIndex).addCodes(usesTrainingSchema ? schema.missingCodes : []);
    return {
      columnIndex,
      schema,
      usesTrainingSchema,
      missingCodes,
      isUnitOptional: sameUnit.has(columnIndex),
      // A model's categories are fixed, so a spelling cannot be a new one.
      comparesByValue: keep.has(columnIndex) || (schema.kind === 'text' && this.options.forms !== undefined),
    };
  }

  /** Creates a request that overrides the inferred kind of `columnIndex` with `kind`. */
  createRequestAs(columnIndex: number, kind: 'number' | 'text'): ColumnRequest {
    const request = this.createRequest(columnIndex);
    return request.schema.kind === kind ? request : { ...request, schema: { ...request.schema, kind } };
  }

  createNumberRequests(features?: readonly string[]): ColumnRequest[] {
    const names = features ? matchColumns(this, features).map(({ name }) => name) : this.features;
    return this.resolveIndices(names).map((j) => this.createRequestAs(j, 'number'));
  }

  /** Reads `selection` and the labels in one pass. */
  async *readBatches(
    selection: ColumnSelection,
    { keepEmptyRows, onProgress, signal, skipsLabelColumn }: ReadOptions & { skipsLabelColumn?: boolean },
  ): AsyncGenerator<RecordBatch> {
    const { labelColumnIndex, labelFile, batchReader } = this;
    const labelRequests =
      labelColumnIndex === undefined || skipsLabelColumn ? [] : [this.createLabelRequest(labelColumnIndex)];
    signal?.throwIfAborted();
    const batches = batchReader.readBatches({
      ...selection,
      categories: [...selection.categories, ...labelRequests],
      keepEmptyRows,
      onProgress,
    });
    for await (const batch of labelFile ? labelFile.attachLabels(batches, this.name) : batches) {
      signal?.throwIfAborted();
      if (labelRequests.length > 0) batch.labels = batch.categories.pop();
      for (const [k, { missingCodes }] of selection.numbers.entries()) missingCodes.replaceWithNaN(batch.x, k);
      if (this.format === 'csv') for (const [j, schema] of this.schemaCache) this.assignDecimalSeparator(schema, j);
      yield batch;
    }
    // The footer of a source that is not seekable is found during the pass.
    this.collectWarnings();
  }

  private createLabelRequest(j: number): ColumnRequest {
    return this.createRequestAs(j, this.batchReader.columns[j].kind === 'number' ? 'number' : 'text');
  }

  private getMissingCodes(j: number): MissingCodes {
    return (j === this.labelColumnIndex && this.labelCodes) || this.sharedCodes.addCodes(this.codesByColumn.get(j));
  }

  /** Only delimited text has a decimal separator, which resolves ambiguous numbers in later files. */
  private assignDecimalSeparator(schema: ColumnForm, j: number): ColumnForm {
    const decimal = this.batchReader.columns[j].decimal ?? this.batchReader.decimal;
    if (schema.kind === 'number' && this.format === 'csv' && decimal) schema.decimal = decimal;
    return schema;
  }

  private getColumnRole({ kind, semanticType }: InferredColumn, j: number): Column['role'] {
    const isForcedFeature = this.indicesByOption.keep.has(j);
    if (j === this.labelColumnIndex) return 'label';
    if (this.indicesByOption.ignore.has(j)) return 'ignored';
    if (kind === 'number') return semanticType && !isForcedFeature ? semanticType : 'feature';
    if (semanticType === 'row-counter' && !isForcedFeature) return semanticType;
    return kind === 'empty' && isForcedFeature ? 'feature' : kind;
  }
}
