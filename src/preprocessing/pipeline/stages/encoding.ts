import { CategoryLookup } from '../../../data/category-lookup.ts';
import type { InputRows } from '../../input/input-rows.ts';
import type { EncodeOperation } from '../operations.ts';
import { createCategoryMatcher } from './category-matcher.ts';
import { type Cycle, phaseFunctions } from './cycles.ts';
import { createMissingIndicator } from './imputation.ts';
import type { GeneratedColumn, StageHandler } from './stage-handler.ts';

/** Encodes a table's columns as numbers. The outputs of each encoder replace its input column. */
export interface EncodingStage {
  kind: 'encoding';
  encoders: ColumnEncoder[];
}

/** `number` is the identity. `blank` drops a column that is missing in every training row. */
export type ColumnEncoder = { kind: 'number' } | { kind: 'blank' } | DateEncoder | OneHotEncoder;

/** Outputs a linear trend from 0 at `minTime` to 1 at `maxTime`, then a sine and a cosine for each of `cycles`. */
export interface DateEncoder {
  kind: 'date';
  minTime: number;
  maxTime: number;
  cycles: Cycle[];
}

/** Outputs a 0/1 column for each of `values`, then an optional column for rare values and a missing indicator. */
export interface OneHotEncoder {
  kind: 'category';
  values: string[];
  /** Whether an unseen value matches the one entry of `values` that differs only in case or width. Unset before version 3. */
  matchesVariants?: boolean;
  hasRareColumn: boolean;
  /** Hashes of the rare training values. Omitted above MAX_RARE_HASHES values. */
  rareHashes?: number[];
  hasMissingIndicator: boolean;
  /** Adds output columns after all others. Only `train` fits it, because it depends on the labels. */
  targetEncoding?: TargetEncoding;
}

/** Maps a category to `width` numbers. A category that is not in `values` gives zeros. */
export interface TargetEncoding {
  values: string[];
  width: number;
  /** Row-major: one row for each of `values`, then one for a missing value. */
  table: Float64Array;
}

/** Returns a non-finite `time` unchanged, for a later stage to impute or reject. */
export function computeTrend({ minTime, maxTime }: DateEncoder, time: number): number {
  return Number.isFinite(time) ? Math.max(0, Math.min((time - minTime) / (maxTime - minTime || Infinity), 1)) : time;
}

function getEncodedColumns(encoder: ColumnEncoder, sourceIndex: number): GeneratedColumn[] {
  switch (encoder.kind) {
    case 'number':
      return [{ sourceIndex }];
    case 'blank':
      return [];
    case 'date': {
      const labels = encoder.cycles.flatMap((cycle) => [`:${cycle}-sin`, `:${cycle}-cos`]);
      return [{ sourceIndex }, ...labels.map((label): GeneratedColumn => ({ sourceIndex, role: 'cycle', label }))];
    }
    case 'category': {
      const labels = [...encoder.values.map((value) => `=${value}`), ...(encoder.hasRareColumn ? [':rare'] : [])];
      return [
        ...labels.map((label): GeneratedColumn => ({ sourceIndex, role: 'category', label })),
        ...(encoder.hasMissingIndicator ? [createMissingIndicator(sourceIndex)] : []),
        ...Array.from(
          { length: encoder.targetEncoding?.width ?? 0 },
          (_, k): GeneratedColumn => ({ sourceIndex, role: 'target', label: `:target${k + 1}` }),
        ),
      ];
    }
  }
}

/** `rowCount` rows of a chunk. `numbers` holds their numeric input columns, and `target` is zero-filled. */
interface EncodingChunk {
  input: InputRows;
  startRow: number;
  rowCount: number;
  numbers: Float64Array;
  /** `rowCount` values that a writer may overwrite. */
  scratch: Float64Array;
  target: Float64Array;
  targetWidth: number;
}

/** Writes the outputs of one input column. */
type ColumnWriter = (chunk: EncodingChunk) => void;

function createNumberWriter(numericIndex: number, outputOffset: number): ColumnWriter {
  return ({ input: { cols }, rowCount, numbers, target, targetWidth }) => {
    for (let i = 0; i < rowCount; i++) target[i * targetWidth + outputOffset] = numbers[i * cols + numericIndex];
  };
}

/** Writes the trend, and each cycle's phase in the column of its sine. The kernel `encodePhases` completes the cycles. */
function createDateWriter(encoder: DateEncoder, numericIndex: number, outputOffset: number): ColumnWriter {
  const [dayOffset, weekOffset, yearOffset] = (['day', 'week', 'year'] as const).map(
    (cycle) => 2 * encoder.cycles.indexOf(cycle) + 1,
  );
  return ({ input: { cols }, rowCount, numbers, target, targetWidth }) => {
    for (let i = 0; i < rowCount; i++) {
      const time = numbers[i * cols + numericIndex];
      const offset = i * targetWidth + outputOffset;
      target[offset] = computeTrend(encoder, time);
      // Direct calls are inlined, which a call through a variable key prevents.
      if (dayOffset > 0) target[offset + dayOffset] = phaseFunctions.day(time);
      if (weekOffset > 0) target[offset + weekOffset] = phaseFunctions.week(time);
      if (yearOffset > 0) target[offset + yearOffset] = phaseFunctions.year(time);
    }
  };
}

function createOneHotWriter(encoder: OneHotEncoder, categoricalIndex: number, outputOffset: number): ColumnWriter {
  const { values, hasRareColumn, hasMissingIndicator } = encoder;
  const matchCategory = createCategoryMatcher(encoder);
  const missingIndex = hasMissingIndicator ? values.length + Number(hasRareColumn) : -1;
  const lookup = new CategoryLookup((category) => {
    if (category === null) return missingIndex;
    const index = matchCategory(category);
    return index < 0 && hasRareColumn ? values.length : index;
  });
  return ({ input, startRow, rowCount, scratch, target, targetWidth }) => {
    const { codes, categories } = input.categoricals[categoricalIndex];
    lookup.mapCodes(codes.subarray(startRow, startRow + rowCount), categories, scratch);
    for (let i = 0; i < rowCount; i++) {
      const index = scratch[i] | 0;
      if (index >= 0) target[i * targetWidth + outputOffset + index] = 1;
    }
  };
}

/** `outputEnd` is the index after the last output column of `encoder`. */
function createTargetWriter(encoder: OneHotEncoder, categoricalIndex: number, outputEnd: number): ColumnWriter {
  const { values, width, table } = encoder.targetEncoding as TargetEncoding;
  const matchCategory = createCategoryMatcher({ values, matchesVariants: encoder.matchesVariants });
  const lookup = new CategoryLookup((category) => (category === null ? values.length : matchCategory(category)));
  return ({ input, startRow, rowCount, scratch, target, targetWidth }) => {
    const { codes, categories } = input.categoricals[categoricalIndex];
    lookup.mapCodes(codes.subarray(startRow, startRow + rowCount), categories, scratch);
    for (let i = 0; i < rowCount; i++) {
      const index = scratch[i] | 0;
      for (let k = 0; k < width && index >= 0; k++)
        target[i * targetWidth + outputEnd - width + k] = table[index * width + k];
    }
  };
}

/** If `isNumericOnly`, only numbers and date trends are written, and the other outputs are 0. */
export function createEncodeOperation({ encoders }: EncodingStage, isNumericOnly = false): EncodeOperation {
  const writers: ColumnWriter[] = [];
  const phaseColumns: number[] = [];
  const numericEncoders: ColumnEncoder[] = [];
  let [width, categoricalCount] = [0, 0];
  for (const encoder of encoders) {
    const numericIndex = numericEncoders.length;
    if (encoder.kind !== 'category') numericEncoders.push(encoder);
    else if (!isNumericOnly) writers.push(createOneHotWriter(encoder, categoricalCount++, width));
    if (encoder.kind === 'number') writers.push(createNumberWriter(numericIndex, width));
    if (encoder.kind === 'date') {
      const cycles = isNumericOnly ? [] : encoder.cycles;
      writers.push(createDateWriter({ ...encoder, cycles }, numericIndex, width));
      phaseColumns.push(...cycles.map((_, k) => width + 2 * k + 1));
    }
    width += getEncodedColumns(encoder, 0).length;
    if (encoder.kind === 'category' && encoder.targetEncoding && !isNumericOnly)
      writers.push(createTargetWriter(encoder, categoricalCount - 1, width));
  }
  let [numbers, scratch] = [new Float64Array(0), new Float64Array(0)];

  const writeRows = (input: InputRows, startRow: number, rowCount: number, target: Float64Array): void => {
    if (scratch.length < rowCount)
      [numbers, scratch] = [new Float64Array(rowCount * numericEncoders.length), new Float64Array(rowCount)];
    input.copyNumericRows(startRow, rowCount, numbers);
    target.fill(0, 0, rowCount * width);
    const chunk = { input, startRow, rowCount, numbers, scratch, target, targetWidth: width };
    for (const writeColumn of writers) writeColumn(chunk);
  };
  return { kind: 'encode', width, writeRows, phaseColumns, skipsColumn: (j) => numericEncoders[j].kind === 'blank' };
}

export const encodingHandler: StageHandler<EncodingStage> = {
  getGeneratedColumns: ({ encoders }) => encoders.flatMap(getEncodedColumns),
  compileForward: (stage) => [createEncodeOperation(stage)],
};
