import type { Matrix } from '../../linalg/matrix.ts';
import type { Operation } from '../pipeline/operations.ts';
import type { StepStage } from '../pipeline/stages/stage.ts';
import type { ColumnStatistics } from './column-statistics.ts';

/**
 * Returns the `propagatedErrorScale` of each output of an affine stage: after a product, the magnitude of the largest
 * input term. `statistics` describes the stage's input after shifting and scaling.
 */
export function propagateAffineErrorScale(operations: Operation[], statistics: ColumnStatistics): Float64Array {
  if (operations[0]?.kind === 'subset') return propagateAffineErrorScale(operations[0].operations, statistics);
  const { min, max, propagatedErrorScale } = statistics;
  const products = operations.filter((operation) => operation.kind === 'product');
  if (products.length === 0) return propagatedErrorScale;
  return products.reduce(
    (input: Float64Array, { first, second, diagonal }) => {
      const magnitudes = second
        ? propagateThroughMatrix(propagateThroughMatrix(input, first), second)
        : propagateThroughMatrix(input, first);
      return diagonal ? magnitudes.map((magnitude, j) => Math.max(magnitude, input[j] * diagonal[j])) : magnitudes;
    },
    propagatedErrorScale.map((value, j) => value + Math.max(-min[j], max[j])),
  );
}

/** Of the nonlinear stages, only `power` propagates rounding error: it subtracts the value of a constant column. */
export function propagateNonlinearErrorScale(
  { kind }: StepStage,
  { mean, std, propagatedErrorScale }: ColumnStatistics,
): Float64Array | undefined {
  return kind === 'power'
    ? propagatedErrorScale.map((magnitude, j) => (std[j] ? 0 : magnitude + Math.abs(mean[j])))
    : undefined;
}

function propagateThroughMatrix(magnitudes: Float64Array, { rows, cols, data }: Matrix): Float64Array {
  const result = new Float64Array(cols);
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < cols; j++) result[j] = Math.max(result[j], magnitudes[i] * Math.abs(data[i * cols + j]));
  }
  return result;
}
