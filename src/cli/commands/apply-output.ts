/** Column layout and encoding of the output of `sphering apply`. */

import { createNpyHeader } from '../../io/binary/npy.ts';
import { getPositionalName, isPositionalName } from '../../io/column-names.ts';
import { type FormatOptions, formatCsv } from '../../io/csv/write/to-csv.ts';
import type { Column, Table } from '../../io/index.ts';
import type { FrameBatch } from '../../io/typed-batches.ts';
import type { Matrix } from '../../linalg/matrix.ts';
import type { Preprocessor } from '../../preprocessing/index.ts';
import { createError } from '../errors.ts';
import { context } from '../message-context.ts';
import type { ChunkStream } from '../temporary-files.ts';
import type { ApplyFlags } from './command-flags.ts';

const { translate } = context;

/** The model's output `x` for one input batch. */
export interface OutputBatch extends Omit<FrameBatch, 'frame'> {
  x: Matrix;
}

export interface OutputEncoder {
  /** Names of the columns to read as text and copy unchanged. */
  passthroughColumns: string[];
  /** Localized warnings about the columns that are not transformed. */
  warnings: string[];
  /** Whether `encodeBatches` ends with a `HeaderUpdate`. */
  updatesHeader?: boolean;
  /** If set, `encodeBatches` writes only this many rows. */
  maxRowCount?: number;
  encodeBatches(batches: AsyncIterable<OutputBatch>): ChunkStream;
}

interface OutputColumn {
  name: string;
  /** A 0-based index among the file columns that the model reads. Without one, the output follows all file columns. */
  sourceIndex?: number;
}

/** Assigns each output the index of its source column, subject to the model's output order. Components get consecutive indices. */
export function getOutputColumns(
  model: Preprocessor,
  sourceColumns: readonly Column[],
  inverse = false,
): OutputColumn[] {
  const [names, width] = inverse ? [model.columns, model.inputWidth] : [model.outputColumns, model.outputWidth];
  const keepsNames = width === sourceColumns.length && !sourceColumns.every(({ name }) => /^pc\d+$/.test(name));
  const origins = inverse ? undefined : model.outputOrigins;
  let sourceIndex = -1;
  return Array.from({ length: width }, (_, j) => {
    const { input = j, role } = origins?.[j] ?? {};
    const minSourceIndex = role === 'component' ? sourceIndex + 1 : sourceIndex;
    sourceIndex = Math.min(Math.max(input, minSourceIndex), sourceColumns.length - 1);
    return { name: names?.[j] ?? (keepsNames ? sourceColumns[j].name : getPositionalName(j)), sourceIndex };
  });
}

/** Returns the columns that are not in `sourceColumns`, excluding those that are both unnamed and empty. */
function getPassthroughColumns(table: Table, sourceColumns: readonly Column[]): Column[] {
  const sourceSet = new Set(sourceColumns);
  return table.columns.filter((column) => !sourceSet.has(column) && (column.named || column.kind !== 'empty'));
}

function toFloat32(values: Float64Array): Float32Array {
  const roundedValues = new Float32Array(values);
  if (!roundedValues.includes(Infinity) && !roundedValues.includes(-Infinity)) return roundedValues;
  throw createError('outputOverflowsFloat32', {});
}

/**
 * `knownRowCount` is the number of output rows, or undefined if it is unknown before the pass. `rowShape` holds the
 * trailing axes of the array, and defaults to the column count.
 */
export function createNpyEncoder(
  table: Table,
  sourceColumns: readonly Column[],
  knownRowCount: number | undefined,
  { float32, labels }: ApplyFlags,
  rowShape?: readonly number[],
): OutputEncoder {
  const dtype = float32 ? 'float32' : 'float64';
  // A text file's row count excludes empty rows, so it cannot be used in the header.
  const updatesHeader = knownRowCount === undefined || (table.format !== 'npy' && table.format !== 'idx');
  async function* encodeBatches(batches: AsyncIterable<OutputBatch>): ChunkStream {
    let rowCount = 0;
    let cols: number | undefined;
    for await (const { x } of batches) {
      if (cols === undefined) yield createNpyHeader(knownRowCount ?? 0, rowShape ?? [x.cols], dtype);
      [rowCount, cols] = [rowCount + x.rows, x.cols];
      const { buffer, byteOffset, byteLength } = float32 ? toFloat32(x.data) : x.data;
      yield new Uint8Array(buffer, byteOffset, byteLength);
    }
    if (updatesHeader) yield { header: createNpyHeader(rowCount, rowShape ?? [cols ?? 0], dtype) };
  }
  const omittedNames = context.quoteNames([
    ...getPassthroughColumns(table, sourceColumns).map(({ name }) => name),
    ...(labels ? [labels] : []),
  ]);
  const warning = translate(
    `NPY output contains only the transformed columns. Omitted: ${omittedNames}.`,
    `NPY只包含变换后的列，未写出：${omittedNames}。`,
  );
  return { passthroughColumns: [], warnings: omittedNames ? [warning] : [], updatesHeader, encodeBatches };
}

/** Output columns replace their source columns, in the model's order. Passthrough columns keep their positions. */
export function createCsvEncoder(
  table: Table,
  sourceColumns: readonly Column[],
  outputColumns: readonly OutputColumn[],
  delimiter: ',' | '\t',
  { float32, labels }: ApplyFlags,
): OutputEncoder {
  const passthroughColumns = getPassthroughColumns(table, sourceColumns);
  const outputNames = new Set(outputColumns.map(({ name }) => name));
  const conflictingColumn = passthroughColumns.find(({ name, named }) => named && outputNames.has(name));
  if (conflictingColumn)
    throw createError('outputColumnConflict', { file: table.name, column: conflictingColumn.name });

  const [sourceSet, textIndex] = [new Set(sourceColumns), new Map(passthroughColumns.map((column, k) => [column, k]))];
  const outputIndicesBySource = Map.groupBy(outputColumns.keys(), (j) => outputColumns[j].sourceIndex);
  let sourceIndex = 0;
  const fields = table.columns.flatMap(
    (column): { name: string; getCells(batch: OutputBatch): FormatOptions['columns'][number] }[] => {
      if (sourceSet.has(column))
        return (outputIndicesBySource.get(sourceIndex++) ?? []).map((j) => ({
          name: outputColumns[j].name,
          getCells: () => j,
        }));
      const k = textIndex.get(column);
      return k === undefined ? [] : [{ name: column.named ? column.name : '', getCells: ({ text }) => text[k] }];
    },
  );
  for (const j of outputIndicesBySource.get(undefined) ?? [])
    fields.push({ name: outputColumns[j].name, getCells: () => j });
  if (labels) fields.push({ name: 'label', getCells: (batch) => batch.labels ?? [] });

  // Array formats have no column names, so the model's names are written. A headerless text file gets no header.
  const hasHeader =
    table.columns.some(({ named }) => named) ||
    (table.format !== 'csv' && !outputColumns.every(({ name }) => isPositionalName(name)));
  async function* encodeBatches(batches: AsyncIterable<OutputBatch>): ChunkStream {
    for await (const batch of batches) {
      const { x, firstRow, empty: emptyRows } = batch;
      // 9 significant digits round-trip any float32 value.
      if (float32) x.data.set(Array.from(toFloat32(x.data), (value) => Number(value.toPrecision(9))));
      const header = hasHeader && firstRow === 0 ? fields.map(({ name }) => name) : undefined;
      yield formatCsv(x, { header, delimiter, emptyRows, columns: fields.map(({ getCells }) => getCells(batch)) });
    }
  }
  const passthroughNames = passthroughColumns.map(({ name }) => name);
  const warning = translate(
    `Passed through: ${context.quoteNames(passthroughNames)}.`,
    `原样保留：${context.quoteNames(passthroughNames)}。`,
  );
  return {
    passthroughColumns: passthroughNames,
    warnings: passthroughNames.length > 0 ? [warning] : [],
    encodeBatches,
  };
}
