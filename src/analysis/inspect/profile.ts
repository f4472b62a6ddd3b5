/** Accumulates the statistics of `inspect` from batches. Only candidate id columns and a row sample are buffered. */

import { copyColumn } from '../../data/frame-columns.ts';
import type { Matrix } from '../../linalg/matrix.ts';
import { Moments } from '../../preprocessing/index.ts';
import { concatArrays } from '../../utils/index-arrays.ts';
import { isIdCandidate, isIdColumn } from '../columns/id-detection.ts';
import type { LabelEncoder } from '../columns/label-encoder.ts';
import { createError } from '../errors.ts';
import { ColumnAccumulator } from './column-accumulator.ts';
import type { ColumnSummary, Inspection } from './inspection.ts';
import { RowSampler, type SampledRow } from './row-sampler.ts';
import { type ColumnHeader, type InspectionScanner, type ScanBatch, selectColumns } from './scanner.ts';

/** This many rows of each batch are enough to rule out an id in nearly every column. */
const SAMPLE_ROW_COUNT = 256;

/** Running statistics of the numeric columns in `names`. */
interface Accumulators {
  names: readonly string[];
  columnAccumulator: ColumnAccumulator;
  /** The moments of the rows with no missing cell. */
  completeRowMoments: Moments;
}

export interface DataProfile {
  rowCount: number;
  /** In the column order of `moments`. */
  columns: ColumnSummary[];
  /** The numeric and text columns that are excluded because of their values. */
  excludedColumns: Map<string, 'id' | 'empty'>;
  labelEncoder?: LabelEncoder;
  missing: Inspection['missing'];
  moments: Moments;
  /** A uniform sample of the rows, with the values of `columns`. */
  sampledRows: SampledRow[];
  /** Iterates again over the rows accumulated in `moments`. */
  readBatches(): AsyncIterable<Matrix | Float64Array[]>;
}

/** Buffers each column until it is known to be neither an id nor empty. */
class IdCandidateTracker {
  private readonly bufferedColumns: Map<number, Float64Array[]>;
  private readonly headers: readonly ColumnHeader[];
  private readonly forcedFeatures: ReadonlySet<string>;

  /** `headers` lists the numeric columns first. */
  constructor(headers: readonly ColumnHeader[], forcedFeatures: ReadonlySet<string>) {
    this.headers = headers;
    this.forcedFeatures = forcedFeatures;
    this.bufferedColumns = new Map(headers.map((_, j) => [j, []]));
  }

  addBatch({ x, readTextColumn }: ScanBatch): void {
    const sampleIndices = new Int32Array(Math.min(SAMPLE_ROW_COUNT, x.rows)).map((_, i) => i);
    for (const [j, chunks] of this.bufferedColumns) {
      const readCells = (rowIndices?: Int32Array): Float64Array =>
        j < x.cols ? copyColumn(x, j, rowIndices) : readTextColumn(j - x.cols, rowIndices);
      if (isIdCandidate(this.headers[j], readCells(sampleIndices))) chunks.push(readCells());
      else this.bufferedColumns.delete(j);
    }
  }

  get exclusions(): DataProfile['excludedColumns'] {
    const exclusions: DataProfile['excludedColumns'] = new Map();
    for (const [j, chunks] of this.bufferedColumns) {
      const [header, values] = [this.headers[j], concatArrays([new Float64Array(), ...chunks])];
      if (values.every(Number.isNaN)) exclusions.set(header.name, 'empty');
      else if (!this.forcedFeatures.has(header.name) && isIdColumn(header, values)) exclusions.set(header.name, 'id');
    }
    return exclusions;
  }
}

/** Selects the non-excluded numeric columns, or the id columns if there are no others. */
function selectProfiledColumns(
  { numericNames }: InspectionScanner,
  excludedColumns: DataProfile['excludedColumns'],
): string[] {
  const remainingNames = numericNames.filter((name) => !excludedColumns.has(name));
  return remainingNames.length > 0
    ? remainingNames
    : numericNames.filter((name) => excludedColumns.get(name) !== 'empty');
}

function createAccumulators(names: readonly string[], reproducible?: boolean): Accumulators {
  return { names, columnAccumulator: new ColumnAccumulator(names), completeRowMoments: new Moments({ reproducible }) };
}

function accumulateBatch({ columnAccumulator, completeRowMoments }: Accumulators, x: Matrix): void {
  const completeRows = columnAccumulator.addBatch(x);
  if (x.cols > 0) completeRowMoments.add(completeRows.length === x.rows ? x : completeRows);
}

/**
 * Imputation breaks exact linear dependence, as in a total column, so complete rows are preferred. They must be at
 * least half of `rowCount`, outnumber the columns, and keep every non-constant column non-constant.
 */
function canDropIncompleteRows(completeRowMoments: Moments, columns: ColumnSummary[], rowCount: number): boolean {
  if (completeRowMoments.count <= columns.length || completeRowMoments.count < rowCount / 2) return false;
  const { min, max } = completeRowMoments;
  return columns.every((column, j) => min[j] < max[j] || column.min === column.max);
}

export async function computeProfile(
  scanner: InspectionScanner,
  forcedFeatures: ReadonlySet<string>,
  reproducible?: boolean,
): Promise<DataProfile> {
  const { name: file, numericNames } = scanner;
  if (numericNames.length === 0) throw createError('nothingToInspect', { file });
  const idCandidates = new IdCandidateTracker(scanner.headers, forcedFeatures);
  const sampler = new RowSampler();
  let accumulators: Accumulators | undefined;
  for await (const batch of scanner.scanBatches(true)) {
    idCandidates.addBatch(batch);
    sampler.addBatch(batch.x, batch.labels);
    // The first batch nearly always determines the excluded columns, which avoids a second pass.
    accumulators ??= createAccumulators(selectProfiledColumns(scanner, idCandidates.exclusions), reproducible);
    accumulateBatch(accumulators, selectColumns(batch.x, numericNames, accumulators.names));
  }
  const rowCount = accumulators?.columnAccumulator.rowCount ?? 0;
  if (!accumulators || rowCount < 2) throw createError('noSpreadToInspect', { file, rows: rowCount });
  const excludedColumns = idCandidates.exclusions;
  const names = selectProfiledColumns(scanner, excludedColumns);
  if (names.length === 0) throw createError('nothingToInspect', { file });
  for (const name of names) excludedColumns.delete(name);
  async function* readSelectedColumns(): AsyncGenerator<Matrix> {
    for await (const { x } of scanner.scanBatches(false)) yield selectColumns(x, numericNames, names);
  }
  if (JSON.stringify(names) !== JSON.stringify(accumulators.names)) {
    accumulators = createAccumulators(names, reproducible);
    for await (const x of readSelectedColumns()) accumulateBatch(accumulators, x);
  }

  const {
    completeRowMoments,
    columnAccumulator: { summaries: columns },
  } = accumulators;
  const missingCellCount = columns.reduce((total, { missing }) => total + missing, 0);
  const handling =
    missingCellCount === 0
      ? 'none'
      : canDropIncompleteRows(completeRowMoments, columns, rowCount)
        ? 'dropped'
        : 'filled';
  async function* readBatches(): AsyncGenerator<Matrix | Float64Array[]> {
    for await (const x of readSelectedColumns()) {
      if (handling === 'dropped') yield new ColumnAccumulator(names).addBatch(x);
      else
        yield { ...x, data: x.data.map((cell, offset) => (Number.isNaN(cell) ? columns[offset % x.cols].mean : cell)) };
    }
  }
  const moments = handling === 'filled' ? await accumulateMoments(readBatches(), reproducible) : completeRowMoments;
  const missing = { cells: missingCellCount, rows: rowCount - completeRowMoments.count, handling } as const;
  const nameSet = new Set(names);
  const isProfiled = numericNames.map((name) => nameSet.has(name));
  const sampledRows = sampler.rows.map((row) =>
    isProfiled.includes(false) ? { ...row, values: row.values.filter((_, j) => isProfiled[j]) } : row,
  );
  const { labelEncoder } = scanner;
  return { rowCount, columns, excludedColumns, labelEncoder, missing, moments, sampledRows, readBatches };
}

export async function accumulateMoments(
  batches: ReturnType<DataProfile['readBatches']>,
  reproducible?: boolean,
): Promise<Moments> {
  const moments = new Moments({ reproducible });
  for await (const x of batches) moments.add(x);
  return moments;
}
