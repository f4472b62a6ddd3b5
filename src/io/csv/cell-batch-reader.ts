import type { FileInput } from '../bytes/file-input.ts';
import type { CellSource } from '../cell-source.ts';
import type { RecordBatchReader } from '../record-batch-reader.ts';
import type { TableOptions } from '../types.ts';
import { readBatches } from './read/batch-builder.ts';
import { findSummaryRows } from './read/summary-rows.ts';
import { sniffLayout } from './sniff/sniff-layout.ts';

/** Infers the table layout of `cellSource` and returns its reader. CSV, xlsx, JSON and Parquet share this inference. */
export async function createCellBatchReader(
  input: FileInput,
  cellSource: CellSource,
  options: TableOptions,
): Promise<RecordBatchReader> {
  const sniffWithSkippedLines = (skipLines: readonly number[] = []) =>
    sniffLayout(input.name, cellSource, { ...options, skipLines }, input.isRereadable || cellSource.format !== 'csv');
  let layout = await sniffWithSkippedLines(options.skipLines);
  const summaryLines = options.summaryRows === 'drop' && !cellSource.names ? await findSummaryRows(layout) : [];
  if (summaryLines.length > 0) {
    // Sniff again so that the labels and formats of summary rows do not affect type inference.
    layout = await sniffWithSkippedLines([...(options.skipLines ?? []), ...summaryLines]);
    layout.warnings.push({ id: 'summariesDropped', values: { lines: summaryLines } });
  }
  const { columns, rowCount, warnings } = layout;
  return {
    format: cellSource.format,
    columns,
    rowCount,
    warnings,
    get decimal() {
      return layout.decimal;
    },
    readBatches: (selection) => readBatches(layout, selection),
  };
}
