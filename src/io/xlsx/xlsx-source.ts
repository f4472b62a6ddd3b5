import { SpheringError } from '../../utils/sphering-error.ts';
import type { FileInput } from '../bytes/file-input.ts';
import type { CellSource, RowCursor, ScanOptions } from '../cell-source.ts';
import { createCellBatchReader } from '../csv/cell-batch-reader.ts';
import { createError } from '../errors.ts';
import { MAX_DOCUMENT_BYTES } from '../limits.ts';
import type { ColumnSelection, RecordBatch, RecordBatchReader } from '../record-batch-reader.ts';
import type { TableOptions } from '../types.ts';
import { readWorksheet, type Worksheet } from './worksheet.ts';
import { WorksheetCursor } from './worksheet-cursor.ts';

export interface XlsxSource extends CellSource {
  createBatchReader(): Promise<RecordBatchReader>;
}

/** Opens one worksheet of an Excel workbook. */
export async function openXlsxSource(input: FileInput, options: TableOptions): Promise<XlsxSource> {
  const zip = await input.readAllBytes(MAX_DOCUMENT_BYTES);
  const worksheet = await readWorksheet(zip, input.name, options.sheet).catch((error) => {
    throw error instanceof SpheringError
      ? error
      : createError('damagedFile', { file: input.name, format: 'xlsx' }, error);
  });
  async function* scanRows(scanOptions: ScanOptions): AsyncGenerator<RowCursor> {
    yield new WorksheetCursor(worksheet, scanOptions);
    scanOptions.onProgress?.(1);
  }
  const source: XlsxSource = {
    format: 'xlsx',
    workbook: { sheet: worksheet.name, sheets: worksheet.sheetNames },
    scanRows,
    createBatchReader: async () =>
      rejectUncachedFormulas(await createCellBatchReader(input, source, options), worksheet, input.name),
  };
  return source;
}

/** Makes `reader` throw if a formula without a stored result is in a data row of a column that is parsed. */
function rejectUncachedFormulas(
  reader: RecordBatchReader,
  { uncachedFormulas }: Worksheet,
  fileName: string,
): RecordBatchReader {
  const { columns, readBatches } = reader;
  // Such a column is not empty in a spreadsheet application, so it must not be excluded as empty.
  for (const { columnIndex } of uncachedFormulas)
    if (columns[columnIndex]?.named && columns[columnIndex].kind === 'empty') columns[columnIndex].kind = 'number';
  reader.readBatches = async function* (selection: ColumnSelection): AsyncGenerator<RecordBatch> {
    const parsedColumns = new Set(
      [...selection.numbers, ...selection.categories].map(({ columnIndex }) => columnIndex),
    );
    const formulas = uncachedFormulas.filter(({ columnIndex }) => parsedColumns.has(columnIndex));
    const formulaByLine = new Map(formulas.toReversed().map((formula) => [formula.line, formula]));
    for await (const batch of readBatches(selection)) {
      for (const line of batch.lines ?? []) {
        const columnIndex = formulaByLine.get(line)?.columnIndex;
        if (columnIndex === undefined) continue;
        const cells = formulas
          .filter((formula) => formula.columnIndex === columnIndex && formula.line >= line)
          .map(({ reference }) => reference);
        throw createError('uncachedFormulas', { file: fileName, column: columns[columnIndex].name, cells });
      }
      yield batch;
    }
  };
  return reader;
}
