/** Fits the encoding and imputation stages, which convert categories, dates and missing values to finite numbers. */

import { isCategorical } from '../../data/typed-rows.ts';
import { createError } from '../errors.ts';
import { type ColumnEncoder, computeTrend, type EncodingStage } from '../pipeline/stages/encoding.ts';
import { getColumnRouting, type Stage } from '../pipeline/stages/stage.ts';
import { findIndices } from '../vectors.ts';
import { CategoryCounter } from './category-counter.ts';
import { ColumnBuffer, computeOrderStatistics } from './column-buffer.ts';
import { DateAccumulator } from './date-accumulator.ts';
import { NumericAccumulator } from './numeric-accumulator.ts';
import type { InternalFitOptions } from './options.ts';
import type { PassGenerator } from './passes.ts';
import type { InputSchema } from './training-rows.ts';

const DEFAULT_MAX_CATEGORIES = 64;

/** Takes no pass for numeric input without imputation; otherwise one, or two if a `CategoryCounter` overflows. */
export function* fitEncoding(
  { inputWidth, columns, forms }: InputSchema,
  options: InternalFitOptions,
): PassGenerator<Stage[]> {
  const {
    missing = 'error',
    flagMissing = false,
    maxCategories = DEFAULT_MAX_CATEGORIES,
    dropBlank,
    reproducible,
  } = options;
  if (missing === 'error' && !dropBlank && !forms?.some(({ kind }) => kind !== 'number')) return [];

  const isCategoricalInput = (input: number): boolean => forms !== undefined && isCategorical(forms[input]);
  const [categoricalInputs, numericInputs] = [
    findIndices(inputWidth, isCategoricalInput),
    findIndices(inputWidth, (input) => !isCategoricalInput(input)),
  ];
  const categoryCounters = categoricalInputs.map(() => new CategoryCounter());
  const dateAccumulators = new Map(
    numericInputs.flatMap((input, j) => (forms?.[input].kind === 'date' ? [[j, new DateAccumulator()] as const] : [])),
  );
  const numericAccumulator = new NumericAccumulator(numericInputs.length, dateAccumulators, reproducible);
  const medianBuffer =
    missing === 'median' && numericInputs.length > 0
      ? new ColumnBuffer(missing, numericInputs.length, reproducible)
      : undefined;
  yield {
    purpose: { kind: 'option', name: missing === 'error' ? 'dropBlank' : `missing: '${missing}'` },
    visitBatch(batch) {
      medianBuffer?.addRows(batch.rowCount, batch.copyNumericRows.bind(batch));
      numericAccumulator.addBatch(batch);
      for (const [j, counter] of categoryCounters.entries()) counter.addColumn(batch.categoricals[j]);
    },
  };
  const recountVisitors = categoryCounters.flatMap((counter, j) =>
    counter.hasOverflowed ? [{ j, recountColumn: counter.startRecount() }] : [],
  );
  if (recountVisitors.length > 0) {
    yield {
      purpose: { kind: 'categoryCounts' },
      visitBatch(batch) {
        for (const { j, recountColumn } of recountVisitors) recountColumn(batch.categoricals[j]);
      },
    };
  }

  const medians = medianBuffer?.mapColumns(
    (column) => column.valueCount && computeOrderStatistics(column, [(column.valueCount - 1) / 2])[0],
  );
  const encoders = new Array<ColumnEncoder>(inputWidth);
  /** By input column index: the imputed value, and whether a training value is missing. */
  const imputations = new Map<number, { value: number; hasMissing: boolean }>();
  for (const [j, input] of categoricalInputs.entries())
    encoders[input] =
      options.categoryEncoders?.get(columns?.[input] ?? '') ??
      categoryCounters[j].createEncoder(maxCategories, flagMissing);
  for (const [j, input] of numericInputs.entries()) {
    const [column, nonMissingCount] = [columns?.[input] ?? input, numericAccumulator.getNonMissingCount(j)];
    if (nonMissingCount === 0 && !dropBlank) throw createError('blankColumn', { column });
    const encoder: ColumnEncoder =
      nonMissingCount === 0 ? { kind: 'blank' } : (dateAccumulators.get(j)?.createEncoder() ?? { kind: 'number' });
    const value = medians?.[j] ?? numericAccumulator.getMean(j);
    if (nonMissingCount > 0 && missing !== 'error' && !Number.isFinite(value))
      throw createError('columnOverflows', { column });
    encoders[input] = encoder;
    imputations.set(input, {
      value: encoder.kind === 'date' ? computeTrend(encoder, value) : value,
      hasMissing: nonMissingCount < numericAccumulator.rowCount,
    });
  }

  const encoding: EncodingStage = { kind: 'encoding', encoders };
  const encodedImputations = getColumnRouting(encoding, inputWidth).generatedColumns.map(({ sourceIndex, role }) =>
    role ? undefined : imputations.get(sourceIndex),
  );
  if (encodedImputations.length === 0) throw createError('allColumnsBlank', {});
  const stages: Stage[] = encoders.every(({ kind }) => kind === 'number') ? [] : [encoding];
  if (missing === 'error') return stages;
  const values = Float64Array.from(encodedImputations, (imputation) => imputation?.value ?? 0);
  const flagged = findIndices(
    encodedImputations.length,
    (j) => flagMissing && encodedImputations[j]?.hasMissing === true,
  );
  return [...stages, { kind: 'fill', missing, values, flagged }];
}
