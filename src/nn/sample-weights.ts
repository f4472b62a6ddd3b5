import { RowSource } from '../linalg/row-source.ts';
import { createError } from './errors.ts';

/** Validates `sampleWeights` and returns a copy with a mean of 1, so that the mean weighted loss is the weighted mean. */
export function normalizeSampleWeights(
  sampleWeights: ArrayLike<number>,
  { caller, name: inputName, rows: inputRows }: RowSource,
  name: string,
): Float64Array {
  const rows = sampleWeights.length;
  if (rows !== inputRows) throw createError('networkTargetCountMismatch', { caller, name, rows, inputName, inputRows });
  const weights = new Float64Array(rows);
  new RowSource({ rows, cols: 1, data: sampleWeights }, caller, name).copyRows(0, rows, weights);
  let maxWeight = 0;
  for (let row = 0; row < rows; row++) {
    const value = weights[row];
    if (!(value >= 0 && value < Infinity)) throw createError('invalidSampleWeight', { caller, name, row, value });
    if (value > maxWeight) maxWeight = value;
  }
  if (maxWeight === 0) throw createError('sampleWeightsAllZero', { caller, name });
  // Dividing by the maximum first keeps the sum finite.
  let sum = 0;
  for (let row = 0; row < rows; row++) {
    weights[row] /= maxWeight;
    sum += weights[row];
  }
  for (let row = 0; row < rows; row++) weights[row] *= rows / sum;
  return weights;
}
