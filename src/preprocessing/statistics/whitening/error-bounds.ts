/** Bounds the error of each whitened output from `projectors` and the truncated factor. Does not read the data. */
import { findIndices, generateArray, square } from '../../vectors.ts';
import type { ColumnStatistics } from '../column-statistics.ts';
import { type CorrelationFactor, MAX_SAFE_AMPLIFICATION } from '../rank/factor.ts';

/** The error bound of one whitened output. */
export interface ErrorBound {
  /** The factor by which the output amplifies a standardized row. */
  amplification: number;
  /** The maximum fraction of the output's std due to truncated residuals. Its square is the variance error. */
  truncationError: number;
}

/** The square of this truncation error is well below 1e-8. */
const MAX_TRUNCATION_ERROR = 2 ** -17;
/** Up to this ratio of |mean| to std, the rounding error of an earlier scaler is below that of the co-moments. */
const MAX_SAFE_OFFSET_RATIO = 2 ** 13;

/** Output i is (x − mean)·projectors[i]/singularValues[i], where `columnStd` holds the standard deviations of x. */
export function computeErrorBounds(
  statistics: ColumnStatistics,
  { columns, truncatedResiduals }: Pick<CorrelationFactor, 'columns' | 'truncatedResiduals'>,
  projectors: Float64Array,
  columnStd: Float64Array,
  singularValues: Float64Array,
): ErrorBound[] {
  const { mean, std, moments } = statistics;
  const errorBounds: ErrorBound[] = [];
  const weights = generateArray(mean.length, (j) => {
    const isRescaled = std[j] > 0 && mean[j] !== moments.sums.mean[j];
    return columnStd[j] * (isRescaled ? Math.max(1, Math.abs(mean[j]) / std[j] / MAX_SAFE_OFFSET_RATIO) : 1);
  });
  const truncatedColumns = findIndices(columns.length, (k) => truncatedResiduals[k] > 0);
  for (let i = 0, rowOffset = 0; i < singularValues.length; i++, rowOffset += mean.length) {
    const reciprocal = 1 / singularValues[i];
    let [sumOfSquares, truncationError] = [0, 0];
    for (let j = 0; j < mean.length; j++) sumOfSquares += square(projectors[rowOffset + j] * weights[j] * reciprocal);
    for (const k of truncatedColumns)
      truncationError +=
        Math.abs(projectors[rowOffset + columns[k]]) * columnStd[columns[k]] * reciprocal * truncatedResiduals[k];
    errorBounds.push({ amplification: Math.sqrt(sumOfSquares), truncationError });
  }
  return errorBounds;
}

/** Whether the output covariance could differ from the identity by more than 1e-8. */
export function needsRefinement({ amplification, truncationError }: ErrorBound): boolean {
  return amplification > MAX_SAFE_AMPLIFICATION || truncationError > MAX_TRUNCATION_ERROR;
}

/** Whether truncated residuals form a significant part of the output, which refinement cannot remove. */
export function isNoiseDominated({ truncationError }: ErrorBound): boolean {
  return truncationError > 2 ** -6;
}

/** Whether other pivots are preferable. The difference of two large columns inherits their rounding errors. */
export function needsRepivoting(errorBound: ErrorBound): boolean {
  return (
    isNoiseDominated(errorBound) ||
    (errorBound.amplification > MAX_SAFE_AMPLIFICATION && errorBound.truncationError > MAX_TRUNCATION_ERROR)
  );
}
