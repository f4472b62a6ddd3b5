/** Derives the preview of a file from a sample of its rows. Runs in the table worker. */
import { hasIdName } from '../../../analysis/columns/id-detection.ts';
import { MAX_LOW_CARDINALITY } from '../../../analysis/columns/label-encoder.ts';
import { type Preview, previewTable, type Table } from '../../../io/index.ts';
import type { FileOptions, FileRequest } from './file-options.ts';

type SampleRows = Preview['rows'];

/** `preview` and `table` are undefined if reading them failed. The next job then throws the underlying error. */
export interface FilePreview {
  preview?: Preview;
  table?: Pick<Table, 'columns' | 'remarks'>;
  /** The line of the header, or of the first data row if there is no header. */
  firstLine?: number;
  /** The lines of `preview`, and the title lines that it omits. */
  headerCandidates?: number[];
  /** Indices of the columns that hold ids, dates or mostly distinct text. */
  unlikelyLabelColumns?: number[];
}

export const PREVIEW_ROW_COUNT = 8;
const MAX_SHOWN_TITLE_ROWS = 2;
const MIN_SAMPLE_ROW_COUNT = 40;
const MAX_SAMPLE_ROW_COUNT = 400;
const SAMPLE_CELL_COUNT = 100_000;

/** Returns the number of lines above the table, whether specified by `headerLine` or detected. */
function countTitleLines({ headerLine }: FileOptions, table?: Table): number {
  const detectedCount = table?.remarks?.find((warning) => warning.id === 'titleSkipped')?.values.lines ?? 0;
  return (headerLine ? headerLine - 1 : 0) + detectedCount;
}

/** Estimates the start of a table that failed to open: the first row with over half as many cells as the fullest. */
function findFirstFullRow(rows: SampleRows): SampleRows[number] | undefined {
  const cellCounts = rows.map(({ cells }) => cells.filter(Boolean).length);
  const maxCellCount = Math.max(...cellCounts);
  return rows.find((_, i) => 2 * cellCounts[i] > maxCellCount);
}

function findUnlikelyLabelColumns({ columns }: Table, rows: SampleRows): number[] {
  return [...columns.keys()].filter((j) => {
    const { name, kind, role } = columns[j];
    if (role === 'date' || role === 'row-counter' || hasIdName(name)) return true;
    if (kind !== 'text') return false;
    const values = rows.map(({ cells }) => cells[j]).filter(Boolean);
    return new Set(values).size > Math.max(MAX_LOW_CARDINALITY, values.length / 2);
  });
}

/** `table` is undefined if the file failed to open. */
export async function createFilePreview({ file, options }: FileRequest, table?: Table): Promise<FilePreview> {
  const { encoding, delimiter, sheet, headerLine } = options;
  const [titleLineCount, skippedLines] = [countTitleLines(options, table), new Set(options.skipLines)];
  const rowBudget = table ? Math.min(MAX_SAMPLE_ROW_COUNT, Math.floor(SAMPLE_CELL_COUNT / table.columns.length)) : 0;
  const sample = await previewTable(file, {
    ...{ encoding, delimiter, sheet },
    rows: titleLineCount + skippedLines.size + Math.max(MIN_SAMPLE_ROW_COUNT, rowBudget),
  }).catch(() => undefined);
  const rows = sample?.rows ?? [];
  // Line 0 holds the column names of a format that stores them.
  const tableRows = rows.filter(({ line }) => line === 0 || (line > titleLineCount && !skippedLines.has(line)));
  const firstRow = table || headerLine ? tableRows[0] : findFirstFullRow(tableRows);
  const firstIndex = firstRow ? rows.indexOf(firstRow) : 0;
  const endIndex = firstIndex + PREVIEW_ROW_COUNT;
  return {
    preview: sample && { ...sample, rows: rows.slice(Math.max(0, firstIndex - MAX_SHOWN_TITLE_ROWS), endIndex) },
    table: table && { columns: table.columns, remarks: table.remarks },
    firstLine: firstRow?.line,
    headerCandidates: rows.slice(0, endIndex).map(({ line }) => line),
    unlikelyLabelColumns: table && findUnlikelyLabelColumns(table, tableRows.slice(1)),
  };
}
