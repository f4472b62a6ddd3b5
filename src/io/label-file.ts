import { decodeCategorical, encodeCategorical } from '../data/data-frame.ts';
import type { FileInput } from './bytes/file-input.ts';
import { ColumnNameIndex } from './column-names.ts';
import { createError } from './errors.ts';
import { openBatchReader } from './formats.ts';
import { resolveLabelCodes } from './label-codes.ts';
import { groupCodesByColumn, MissingCodes, parseMissingCodeOption } from './missing-codes.ts';
import type { ColumnRequest, RecordBatch, RecordBatchReader } from './record-batch-reader.ts';
import type { TableOptions } from './types.ts';

/** A separate file that contains the labels of a table. */
export class LabelFile {
  readonly name: string;
  readonly batchReader: RecordBatchReader;
  private readonly request: ColumnRequest;

  private constructor(name: string, batchReader: RecordBatchReader, request: ColumnRequest) {
    this.name = name;
    this.batchReader = batchReader;
    this.request = request;
  }

  /** `rowCount` is the row count of the data file, if known. */
  static async open(
    input: FileInput,
    { label, encoding, na, text, keep }: TableOptions,
    rowCount: number | undefined,
  ): Promise<LabelFile> {
    let batchReader = await openBatchReader(input, { encoding, na });
    // A header is indistinguishable from data in a text column, so `rowCount` determines whether there is one.
    if (
      batchReader.format === 'csv' &&
      rowCount !== undefined &&
      batchReader.columns.every(({ kind }) => kind !== 'number')
    ) {
      const hasHeader = batchReader.columns.some(({ named }) => named);
      if (batchReader.rowCount === rowCount + (hasHeader ? -1 : 1))
        batchReader = await openBatchReader(input, { encoding, na, header: !hasHeader });
    }
    const names = batchReader.columns.map(({ name }) => name);
    if (label === undefined && names.length > (batchReader.columns[0].semanticType === 'row-counter' ? 2 : 1)) {
      throw createError('whichLabelColumn', { file: input.name, names });
    }
    const columnIndex =
      label === undefined ? names.length - 1 : new ColumnNameIndex(input.name, names).resolveIndex(label);
    const [isLiteral, comparesByValue] = [text, keep].map(
      (columnKeys) => label !== undefined && columnKeys?.includes(label),
    );
    const kind = batchReader.columns[columnIndex].kind === 'number' && !isLiteral ? 'number' : 'text';
    const schema = { name: names[columnIndex], kind, literal: isLiteral } as const;
    const { sharedCodes, columnCodes } = parseMissingCodeOption(na);
    const labelCodes = groupCodesByColumn(columnCodes, (key) => (key === String(label) ? 0 : undefined)).get(0);
    const request = { columnIndex, schema, missingCodes: new MissingCodes(labelCodes), comparesByValue };
    request.missingCodes = await resolveLabelCodes(batchReader, request, sharedCodes, input.isRereadable);
    return new LabelFile(input.name, batchReader, request);
  }

  get isLiteral(): boolean {
    return this.request.schema.literal ?? false;
  }

  /** Adds labels to the `batches` of `dataFileName`. Throws if the label count differs from the row count. */
  async *attachLabels(batches: AsyncIterable<RecordBatch>, dataFileName: string): AsyncGenerator<RecordBatch> {
    const labelBatches = this.batchReader
      .readBatches({ numbers: [], categories: [this.request], text: [] })
      [Symbol.asyncIterator]();
    let pendingLabels: (string | null)[] = [];
    let [rowCount, labelCount] = [0, 0];
    const readLabelsUntil = async (requiredCount: number): Promise<void> => {
      while (labelCount < requiredCount) {
        const { value, done } = await labelBatches.next();
        if (done) return;
        pendingLabels = pendingLabels.concat(decodeCategorical(value.categories[0]));
        labelCount += value.x.rows;
      }
    };
    try {
      for await (const batch of batches) {
        const { x, empty = [] } = batch;
        rowCount += x.rows - empty.length;
        await readLabelsUntil(rowCount);
        if (labelCount < rowCount) continue;
        // Empty rows consume no label, so the pairing is independent of `keepEmptyRows`.
        const labels = pendingLabels.splice(0, x.rows - empty.length);
        for (const i of empty) labels.splice(i, 0, null);
        yield { ...batch, labels: encodeCategorical(labels) };
      }
      for (let next = await labelBatches.next(); !next.done; next = await labelBatches.next())
        labelCount += next.value.x.rows;
    } finally {
      await labelBatches.return?.();
    }
    if (labelCount !== rowCount)
      throw createError('labelFileLength', { file: this.name, labels: labelCount, data: dataFileName, rows: rowCount });
  }
}
