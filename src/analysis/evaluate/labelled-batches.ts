/** Reads the features and labels that `evaluate` scores. */
import { CategoryLookup } from '../../data/category-lookup.ts';
import { type CategoricalColumn, type DataFrame, encodeCategorical, MISSING_CODE } from '../../data/data-frame.ts';
import { assertRecordKeys, isRecords } from '../../data/records.ts';
import { createClassMatcher } from '../../ensemble/decision.ts';
import type { Predictor } from '../../ensemble/index.ts';
import { isPlainNumber } from '../../io/cells.ts';
import type { Table } from '../../io/index.ts';
import { readFrames } from '../../io/typed-batches.ts';
import { type MatrixLike, matrix } from '../../linalg/matrix.ts';
import { createError as createModelSelectionError } from '../../model-selection/errors.ts';
import type { ClassSize } from '../../model-selection/search/data-description.ts';
import { type Arrays, type Data, isTable, readKeys } from '../columns/input-conversion.ts';
import { createError } from '../errors.ts';
import type { SharedOptions } from '../options.ts';
import { getInputSchemas } from '../train/input-schemas.ts';

export interface LabelledBatch {
  frame: DataFrame;
  /** A `Float64Array` holds regression targets, with NaN for a missing one. */
  labels: CategoricalColumn | Float64Array;
}

const CALLER = 'evaluate';
/** Further unknown labels are counted under the name `OTHER_LABELS`, which bounds memory use. */
const MAX_UNKNOWN_LABEL_COUNT = 1000;
const OTHER_LABELS = '…';

/** If `table` was opened without a label, the label column is read like a feature, after those of the model. */
async function* readTableBatches(
  model: Predictor,
  table: Table,
  options: SharedOptions,
): AsyncGenerator<LabelledBatch> {
  const { label, onProgress, signal } = options;
  const columns = getInputSchemas(model, table);
  if (table.label !== undefined) {
    if (label !== undefined && table.column(label).role !== 'label')
      throw createError('labelRequiresRecords', { caller: CALLER });
    for await (const { frame, labels } of readFrames(table, { columns, onProgress, signal }))
      yield { frame, labels: labels as CategoricalColumn };
    return;
  }
  const { name } = table.column(label ?? model.label);
  const kind = model.task === 'regression' ? 'number' : 'text';
  for await (const { frame } of readFrames(table, { columns: [...columns, { name, kind }], onProgress, signal })) {
    const { rows, cols, data } = frame.numbers;
    const labels =
      kind === 'text'
        ? (frame.categoricals.at(-1) as CategoricalColumn)
        : new Float64Array(rows).map((_, i) => data[(i + 1) * cols - 1]);
    yield { frame, labels };
  }
}

function convertArrays(model: Predictor, { x, y, columns }: Arrays): LabelledBatch {
  if (!y) throw createError('labelsNeeded', { caller: CALLER });
  const namedRows = columns && {
    columns: columns.map((name) => ({ name, kind: 'number' as const })),
    x: matrix(x as MatrixLike),
    text: [],
  };
  const frame = model.convertInput(namedRows ?? x, CALLER);
  if (y.length !== frame.rowCount) {
    const lengths = { argument: 'y', reference: 'x', expected: frame.rowCount, actual: y.length };
    throw createModelSelectionError('sampleCountMismatch', { caller: CALLER, ...lengths });
  }
  return { frame, labels: encodeCategorical(readKeys(y, 'y', CALLER).map((key) => (key === null ? null : `${key}`))) };
}

export function readLabelledBatches(
  model: Predictor,
  data: Data,
  options: SharedOptions,
): AsyncIterable<LabelledBatch> | LabelledBatch[] {
  if (isTable(data)) return readTableBatches(model, data, options);
  if (isRecords(data)) {
    const { label = model.label } = options;
    assertRecordKeys(data, [label], []);
    return [convertArrays(model, { x: data, y: data.map((record) => Object(record)[label]) })];
  }
  if (typeof data === 'string' || 'then' in Object(data) || 'stream' in Object(data))
    throw createError('sourceNotOpened', { caller: CALLER });
  if (options.label !== undefined) throw createError('labelRequiresRecords', { caller: CALLER });
  return [convertArrays(model, Object(data))];
}

/** Converts labels to a model's class indices or regression targets, and counts the labels that it cannot score. */
export class TargetDecoder {
  unlabelledCount = 0;
  private rowCount = 0;
  private readonly model: Predictor;
  private readonly lookup: CategoryLookup;
  private readonly unknownCounts = new Map<string, number>();

  constructor(model: Predictor) {
    this.model = model;
    const matchClass = createClassMatcher(model.classes);
    // Infinity marks a label that cannot be scored.
    this.lookup = new CategoryLookup((label) => {
      if (label === null) return Infinity;
      if (model.task === 'classification') return matchClass(label) ?? Infinity;
      return isPlainNumber(label) ? Number(label) : Infinity;
    });
  }

  get unknownClasses(): ClassSize[] {
    return Array.from(this.unknownCounts, ([name, rows]) => ({ name, rows })).sort((a, b) => b.rows - a.rows);
  }

  /** Returns NaN for each row that cannot be scored. */
  decodeLabels(labels: LabelledBatch['labels']): Float64Array {
    if (labels instanceof Float64Array) {
      this.unlabelledCount += labels.filter(Number.isNaN).length;
      return labels;
    }
    const { codes, categories } = labels;
    const y = new Float64Array(codes.length);
    this.lookup.mapCodes(codes, categories, y);
    for (let i = 0; i < y.length; i++) {
      if (Number.isFinite(y[i])) continue;
      y[i] = Number.NaN;
      if (codes[i] === MISSING_CODE) this.unlabelledCount++;
      else this.countUnknownLabel(categories[codes[i]], this.rowCount + i + 1);
    }
    this.rowCount += y.length;
    return y;
  }

  private countUnknownLabel(value: string, row: number): void {
    const { model, unknownCounts } = this;
    if (model.task === 'regression') throw createError('labelIsNoQuantity', { column: model.label, value, row });
    const name = unknownCounts.has(value) || unknownCounts.size < MAX_UNKNOWN_LABEL_COUNT ? value : OTHER_LABELS;
    unknownCounts.set(name, (unknownCounts.get(name) ?? 0) + 1);
  }
}
