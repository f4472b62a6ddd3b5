/** A common batch interface over tables and in-memory data for `inspect`. */

import { locateColumns } from '../../data/column-selection.ts';
import { gatherMatrix } from '../../data/data-frame.ts';
import { listColumns } from '../../data/frame-columns.ts';
import { type Table, textValue } from '../../io/index.ts';
import type { Matrix } from '../../linalg/matrix.ts';
import type { ExclusionReasons } from '../../model-selection/search/search-data.ts';
import type { ColumnForm } from '../../preprocessing/index.ts';
import { createYieldThrottle } from '../../utils/event-loop.ts';
import { createInt32Range } from '../../utils/index-arrays.ts';
import type { LabelColumn, LabelEncoder } from '../columns/label-encoder.ts';
import { MAX_COMPARED_CATEGORIES } from '../columns/similar-categories.ts';
import { createLabelEncoder, getExclusionReasons, hashCell, type SourceData } from '../columns/source-data.ts';
import type { SharedOptions } from '../options.ts';

const BATCH_ELEMENT_COUNT = 2 ** 19;

export type ColumnHeader = Pick<ColumnForm, 'name' | 'kind'>;

export interface ScanBatch {
  /** The numeric columns. */
  x: Matrix;
  /** Only in the first pass. */
  labels?: LabelColumn;
  /** Returns the text column `index` as integer codes or hashes. */
  readTextColumn(index: number, rowIndices?: Int32Array): Float64Array;
}

export interface InspectionScanner {
  name: string;
  /** All column names in source order. */
  columnNames: string[];
  exclusionReasons: ExclusionReasons;
  /** The names of the non-excluded columns, by type. */
  numericNames: string[];
  dateNames: string[];
  /** The numeric columns followed by the text columns, in batch order. */
  headers: ColumnHeader[];
  /** Complete after the first pass. */
  labelEncoder?: LabelEncoder;
  /** Returns the first distinct values of each text column, by name. Complete after the first pass. */
  listCategories(): [name: string, categories: readonly string[]][];
  /** Only the first pass reads text and labels. */
  scanBatches(isFirstPass: boolean): AsyncIterable<ScanBatch>;
}

/** Selects the columns of `x` in `selectedNames`. `names` lists all columns of `x`. */
export function selectColumns(x: Matrix, names: readonly string[], selectedNames: readonly string[]): Matrix {
  if (selectedNames.length === names.length) return x;
  const selectedNameSet = new Set(selectedNames);
  return gatherMatrix(
    x,
    createInt32Range(0, x.rows),
    [...names.keys()].filter((j) => selectedNameSet.has(names[j])),
  );
}

function createHeaders(numericNames: string[], textNames: string[]): ColumnHeader[] {
  return [
    ...numericNames.map((name) => ({ name, kind: 'number' as const })),
    ...textNames.map((name) => ({ name, kind: 'text' as const })),
  ];
}

/** Omits missing values. A boolean column has no variants, because readers ignore the case of true and false. */
function listCategories(cells: ReadonlySet<string>): string[] {
  const values = [...cells].flatMap((cell) => textValue(cell) ?? []);
  return values.every((value) => /^(?:true|false)$/i.test(value)) ? [] : [...new Set(values)];
}

export function createTableScanner(table: Table, { ignore, signal, onProgress }: SharedOptions): InspectionScanner {
  const exclusionReasons = getExclusionReasons(table, ignore);
  const [numericNames, textNames, dateNames] = ['feature', 'text', 'date'].map((requestedRole) =>
    table.columns
      .filter(({ name, role }) => role === requestedRole && !exclusionReasons.has(name))
      .map(({ name }) => name),
  );
  const labelEncoder = createLabelEncoder(table);
  const cellSets = textNames.map(() => new Set<string>());
  async function* scanBatches(isFirstPass: boolean): AsyncGenerator<ScanBatch> {
    // Columns are selected after reading, because a file without column names can only be read in full.
    for await (const batch of table.batches({ text: isFirstPass ? textNames : [], signal, onProgress })) {
      const labels = isFirstPass ? labelEncoder?.addBatch(batch.labels ?? []) : undefined;
      for (const [j, cells] of batch.text.entries())
        for (let i = 0; i < cells.length && cellSets[j].size < MAX_COMPARED_CATEGORIES; i++) cellSets[j].add(cells[i]);
      yield {
        x: selectColumns(batch.x, table.features, numericNames),
        labels,
        readTextColumn: (j, rowIndices = createInt32Range(0, batch.x.rows)) =>
          Float64Array.from(rowIndices, (i) => hashCell(textValue(batch.text[j][i]))),
      };
    }
  }
  const columnNames = table.columns.map(({ name }) => name);
  return {
    name: table.name,
    columnNames,
    exclusionReasons,
    numericNames,
    dateNames,
    headers: createHeaders(numericNames, textNames),
    labelEncoder,
    listCategories: () => textNames.map((name, j) => [name, listCategories(cellSets[j])]),
    scanBatches,
  };
}

export function createDatasetScanner(
  { name, columnNames, exclusionReasons, frame, labels }: SourceData,
  { signal, onProgress }: SharedOptions,
): InspectionScanner {
  const featureColumns = listColumns(frame).filter(({ form }) => !exclusionReasons.has(form.name));
  const {
    number: numericColumns = [],
    text: textColumns = [],
    date: dateColumns = [],
  } = Object.groupBy(featureColumns, ({ form, categories }) => (categories ? 'text' : form.kind));
  const [numericNames, textNames, dateNames] = [numericColumns, textColumns, dateColumns].map((columns) =>
    columns.map(({ form }) => form.name),
  );
  const numericIndices = locateColumns(frame.schema, numericNames).map(({ storageIndex }) => storageIndex);
  async function* scanBatches(): AsyncGenerator<ScanBatch> {
    const { rowCount, schema, numbers } = frame;
    const batchSize = Math.ceil(BATCH_ELEMENT_COUNT / schema.length);
    const yieldIfDue = createYieldThrottle(signal);
    for (let startIndex = 0; startIndex < rowCount; startIndex += batchSize) {
      await yieldIfDue();
      const batchIndices = createInt32Range(startIndex, Math.min(startIndex + batchSize, rowCount));
      onProgress?.((startIndex + batchIndices.length) / rowCount);
      yield {
        x: gatherMatrix(numbers, batchIndices, numericIndices),
        labels: labels && { codes: labels.codes.subarray(startIndex), numbers: labels.numbers.subarray(startIndex) },
        readTextColumn: (j, rowIndices) => textColumns[j].copyValues(batchIndices.subarray(0, rowIndices?.length)),
      };
    }
  }
  return {
    name,
    columnNames,
    exclusionReasons,
    numericNames,
    dateNames,
    headers: createHeaders(numericNames, textNames),
    labelEncoder: labels?.encoder,
    listCategories: () => textColumns.map(({ form, categories = [] }) => [form.name, categories]),
    scanBatches,
  };
}
