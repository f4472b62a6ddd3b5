/** Jobs on a user-supplied table. Each reopens the file, because a `File` is structured-cloneable and a `Table` is not. */
import {
  type CompareOptions,
  type Comparison,
  compare,
  type Inspection,
  inspect,
  type Preprocessing,
  type Recipe,
  type TrainingReport,
  train,
} from '../../../analysis/index.ts';
import { predictTable, type TablePredictions } from '../../../analysis/train/predict-table.ts';
import type { TypedRows } from '../../../data/typed-rows.ts';
import { glyphs, skew } from '../../../datasets/index.ts';
import { fitBatches, Predictor, toRows } from '../../../index.ts';
import { openTable, previewTable, type Table, typedBatches } from '../../../io/index.ts';
import { type JobContext, REPRODUCIBLE } from '../../compute/job-context.ts';
import {
  type FileOptions,
  type FileRequest,
  findColumnsWithRole,
  type RoleOverride,
  toTableOptions,
} from './file-options.ts';
import { createFilePreview, type FilePreview, PREVIEW_ROW_COUNT } from './file-preview.ts';

/** `model` is JSON for `Predictor.fromJSON`. */
export type SearchResult = { comparison: Comparison } | { training: TrainingReport; model: string };
export type SearchMode = 'train' | 'compare';

export interface Predictions extends Pick<TablePredictions, 'rowCount' | 'issues'> {
  csv: Blob;
  /** The header and first rows of `csv`. The last `addedColumnCount` columns are model outputs. */
  previewRows: string[][];
  addedColumnCount: number;
  /** The skipped lines within the table, which have no prediction. */
  blankLines: number[];
}

/** Without it, Excel decodes a CSV file in the system's legacy encoding. */
const BYTE_ORDER_MARK = '\ufeff';

function openRequestedTable({ file, options: fileOptions, model }: FileRequest): Promise<Table> {
  return openTable(file, {
    ...toTableOptions(fileOptions),
    forms: model ? Predictor.fromJSON(model).forms : undefined,
  });
}

function getColumnNamesWithRole(role: RoleOverride, fileOptions: FileOptions, table: Table): string[] {
  return findColumnsWithRole(role, fileOptions).flatMap((column) =>
    column === fileOptions.label ? [] : table.columns[column].name,
  );
}

/** Creates an example CSV file. Only the 'train' split has a label column. */
export function createExampleFile(split: 'train' | 'test'): File {
  const { x, y } = glyphs({ test: 40 })[split];
  const hasLabels = split === 'train';
  const header = [...Array.from({ length: x.cols }, (_, j) => `pixel ${j + 1}`), ...(hasLabels ? ['digit'] : [])];
  const rows = toRows(skew(x)).map((row, i) => (hasLabels ? [...row, y[i]] : row));
  return new File([[header, ...rows].join('\n')], hasLabels ? 'digits.csv' : 'new-digits.csv');
}

export async function readFilePreview(request: FileRequest): Promise<FilePreview> {
  return createFilePreview(request, await openRequestedTable(request).catch(() => undefined));
}

export async function inspectFile(
  request: FileRequest,
  { signal, reportProgress }: JobContext<Inspection>,
): Promise<Inspection> {
  const table = await openRequestedTable(request);
  return inspect(table, {
    keep: getColumnNamesWithRole('keep', request.options, table),
    signal,
    onProgress: reportProgress,
    ...REPRODUCIBLE,
  });
}

export async function searchFile(
  request: FileRequest & { mode: SearchMode; seed: number },
  { signal, reportProgress }: JobContext<SearchResult>,
): Promise<SearchResult> {
  const { options: fileOptions, mode, seed } = request;
  const table = await openRequestedTable(request);
  const [[group = fileOptions.group], [time = fileOptions.time], keep] = (['group', 'time', 'keep'] as const).map(
    (role) => getColumnNamesWithRole(role, fileOptions, table),
  );
  const compareOptions: CompareOptions = {
    group,
    time,
    keep,
    task: fileOptions.task,
    seed,
    signal,
    onProgress: reportProgress,
    ...REPRODUCIBLE,
  };
  if (mode === 'compare') return { comparison: await compare(table, compareOptions) };
  const model = await train(table, { ...compareOptions, balanced: fileOptions.balanced });
  return { training: model.report, model: JSON.stringify(model) };
}

/** Fits `step` on all rows, with the columns and imputation of `recipe`, and returns the preprocessor as JSON. */
export async function fitFile(
  request: FileRequest & { recipe: Recipe; step: Preprocessing },
  { signal, reportProgress }: JobContext<string>,
): Promise<string> {
  const { columns, missing, flagMissing } = request.recipe;
  const table = await openRequestedTable(request);
  async function* readBatches(): AsyncGenerator<TypedRows> {
    for await (const { rows } of typedBatches(table, { columns, signal, onProgress: reportProgress })) yield rows;
  }
  return JSON.stringify(await fitBatches(readBatches, request.step, { missing, flagMissing, ...REPRODUCIBLE }));
}

/** Returns the lines below the header that are skipped, by the user's choice or as summary rows. */
async function findSkippedTableLines(request: FileRequest, table: Table): Promise<number[]> {
  const summaryLines = table.remarks?.find((warning) => warning.id === 'summariesDropped')?.values.lines ?? [];
  const lines = [...(request.options.skipLines ?? []), ...summaryLines];
  // An array file has no lines to skip.
  if (lines.length === 0 || table.format === 'npy' || table.format === 'idx') return [];
  const { firstLine = 0 } = await createFilePreview(request, table);
  return lines.filter((line) => line > firstLine);
}

export async function predictFile(
  request: FileRequest,
  { signal, reportProgress }: JobContext<Predictions>,
): Promise<Predictions> {
  const model = Predictor.fromJSON(request.model as string);
  const probabilities = request.options.probabilities && model.task === 'classification';
  const table = await openRequestedTable(request);
  const blankLines = await findSkippedTableLines(request, table);
  const predictions = predictTable(model, table, { probabilities, blankLines, signal, onProgress: reportProgress });
  const chunks = await Array.fromAsync(predictions.csv, (chunk) => new Blob([chunk]));
  const csv = new Blob([BYTE_ORDER_MARK, ...chunks], { type: 'text/csv' });
  const { rows: previewRows } = await previewTable(csv, { delimiter: ',', rows: PREVIEW_ROW_COUNT });
  const { rowCount, issues, addedColumns } = predictions;
  return {
    csv,
    rowCount,
    issues,
    blankLines,
    previewRows: previewRows.map(({ cells }) => cells),
    addedColumnCount: addedColumns.length,
  };
}
