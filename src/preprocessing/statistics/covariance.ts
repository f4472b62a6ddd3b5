import type { Matrix, MatrixLike } from '../../linalg/matrix.ts';
import { booleanValidator, createIntegerValidator, validateOptions } from '../../utils/validation.ts';
import { generateArray } from '../vectors.ts';
import { ensureProducts } from './accumulator.ts';
import { type ColumnStatistics, summarizeMoments } from './column-statistics.ts';
import { getDegreesOfFreedom, type Moments, toAccumulatedMoments } from './moments.ts';

export interface CovarianceOptions {
  /** The sums of products are divided by rows − ddof. The default is 1. */
  ddof?: number;
  reproducible?: boolean;
}

/** Computes the covariance matrix of the columns of `x`. */
export function covariance(x: MatrixLike | Moments, options: CovarianceOptions = {}): Matrix {
  validateOptions('covariance', options, { ddof: createIntegerValidator(0), reproducible: booleanValidator });
  const { ddof = 1, reproducible } = options;
  const { rowCount, scaleFactors, products } = ensureProducts(
    toAccumulatedMoments('covariance', x, reproducible),
    reproducible,
  );
  const degreesOfFreedom = getDegreesOfFreedom(rowCount, ddof);
  const order = scaleFactors.length;
  const data = new Float64Array(order * order);
  for (let i = 0; i < order; i++) {
    for (let j = i; j < order; j++)
      data[i * order + j] = products[i * order + j] / degreesOfFreedom / scaleFactors[i] / scaleFactors[j];
  }
  return symmetrizeFromUpper(data, order);
}

/** Computes the correlation matrix of the columns of `x`. All entries of a constant column are 0, even the diagonal. */
export function correlation(x: MatrixLike | Moments, options: { reproducible?: boolean } = {}): Matrix {
  validateOptions('correlation', options, { reproducible: booleanValidator });
  const statistics = summarizeMoments(toAccumulatedMoments('correlation', x, options.reproducible));
  const order = statistics.mean.length;
  const { products } = ensureProducts(statistics.moments, options.reproducible);
  const data = new Float64Array(order * order);
  writeCorrelation(statistics, products, [...statistics.mean.keys()], data);
  for (let i = 0; i < data.length; i++) data[i] = Math.max(-1, Math.min(data[i], 1));
  return symmetrizeFromUpper(data, order);
}

/** Writes the upper triangle of the correlation matrix of `columns` to `target`. */
export function writeCorrelation(
  statistics: ColumnStatistics,
  products: Float64Array,
  columns: number[],
  target: Float64Array,
): void {
  const cols = statistics.std.length;
  const order = columns.length;
  const weights = generateArray(
    order,
    (i) => statistics.std[columns[i]] && 1 / Math.sqrt(products[columns[i] * (cols + 1)]),
  );
  for (let i = 0; i < order; i++) {
    const rowOffset = columns[i] * cols;
    target[i * order + i] = weights[i] && 1;
    for (let j = i + 1; j < order; j++)
      target[i * order + j] = products[rowOffset + columns[j]] * weights[i] * weights[j];
  }
}

function symmetrizeFromUpper(data: Float64Array, order: number): Matrix {
  for (let i = 1; i < order; i++) for (let j = 0; j < i; j++) data[i * order + j] = data[j * order + i];
  return { rows: order, cols: order, data };
}
