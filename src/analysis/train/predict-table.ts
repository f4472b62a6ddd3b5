/** Writes a table's rows and a model's predictions as CSV, for the CLI and the lab. */

import { resolvePositiveIndex } from '../../ensemble/decision.ts';
import type { Predictor } from '../../ensemble/index.ts';
import { BlankRowInserter } from '../../io/csv/write/blank-row-inserter.ts';
import { formatCsv } from '../../io/csv/write/to-csv.ts';
import { matchColumns, type Table, type TypedOptions } from '../../io/index.ts';
import { readFrames } from '../../io/typed-batches.ts';
import { InputIssueCounter, type InputIssues } from './input-issues.ts';
import { getInputSchemas, isArrayFile } from './input-schemas.ts';
import { predictBatches } from './predict-batches.ts';
import type { PredictionOptions } from './prediction-handler.ts';

export interface PredictTableOptions extends PredictionOptions, Pick<TypedOptions, 'onProgress' | 'signal'> {
  delimiter?: ',' | '\t';
  /** Lines that `table` skips, and that are written as blank rows. */
  blankLines?: readonly number[];
}

export interface TablePredictions {
  /** The CSV output in batches. Output row i corresponds to input row i. */
  csv: AsyncIterable<Uint8Array<ArrayBuffer>>;
  /** The names of the prediction and probability columns. */
  addedColumns: string[];
  /** `rowCount` and `issues` are final once `csv` has been consumed. */
  rowCount: number;
  issues: InputIssues;
}

/** Returns `name`, with a suffix such as " (2)" if `table` already has a column of that name. */
function createUniqueName(name: string, table: Table): string {
  const existingNames = new Set(table.columns.map((column) => column.name));
  let uniqueName = name;
  for (let suffix = 2; existingNames.has(uniqueName); suffix++) uniqueName = `${name} (${suffix})`;
  return uniqueName;
}

export function predictTable(model: Predictor, table: Table, options: PredictTableOptions = {}): TablePredictions {
  const { probabilities, positive, threshold, delimiter, blankLines = [], onProgress, signal } = options;
  const ensemble = model.getEnsemble();
  // Reject invalid options before any output is written.
  resolvePositiveIndex(ensemble, options, 'predict');
  const schemas = getInputSchemas(model, table);
  const inputColumns = new Set(matchColumns(table, schemas));
  // The feature columns of an array file are omitted, so that the output holds mainly the predictions.
  const passthroughColumns = table.columns.filter((column) =>
    inputColumns.has(column) ? !isArrayFile(table) : column.named || column.kind !== 'empty',
  );
  const hasHeader = table.columns.some(({ named }) => named);
  const classes = probabilities ? model.classes : [];
  const addedColumns = ['prediction', ...classes.map((label) => `probability_${label}`)].map((name) =>
    createUniqueName(name, table),
  );
  const header = [...passthroughColumns.map(({ name, named }) => (hasHeader && !named ? '' : name)), ...addedColumns];

  const classNames = model.classes.map(String);
  const issueCounter = new InputIssueCounter(model);
  const blankRowInserter = new BlankRowInserter(blankLines, header.length, delimiter);

  async function* generateCsv(): AsyncGenerator<Uint8Array<ArrayBuffer>> {
    const batches = readFrames(table, {
      columns: schemas,
      text: passthroughColumns.map(({ name }) => name),
      keepEmptyRows: true,
      skipsLabelColumn: true,
      onProgress,
      signal,
    });
    const results = predictBatches(ensemble, batches, { probabilities, positive, threshold });
    for await (const [{ frame, text, firstRow, lines, empty }, { numbers, classIndices }] of results) {
      const prediction = classIndices ? { codes: classIndices, categories: classNames } : 0;
      issueCounter.addBatch(frame, empty?.length);
      result.rowCount += frame.rowCount;
      const csv = formatCsv(numbers, {
        header: firstRow === 0 ? header : undefined,
        delimiter,
        columns: [...text, prediction, ...classes.keys()],
        emptyRows: empty,
      });
      yield blankRowInserter.insertRows(csv, { firstRow, lines });
    }
    result.issues = issueCounter.getIssues();
  }
  const result: TablePredictions = { csv: generateCsv(), addedColumns, rowCount: 0, issues: issueCounter.getIssues() };
  return result;
}
