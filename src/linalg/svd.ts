import { TIE_TOLERANCE } from '../generated/constants.ts';
import { compute } from '../runtime/compute.ts';
import { assertFitsInMemory, fitsInMemory, type SpectrumOptions, validateSpectrumOptions } from './arguments.ts';
import { assertNoOverflow, computeDynamicRange } from './extended-range.ts';
import { shouldTruncate } from './krylov/plan.ts';
import { createZeroMatrix, type MatrixLike, sliceRows } from './matrix.ts';
import { RowSource } from './row-source.ts';
import { getLeadingSign } from './signs.ts';
import { computeSvdExtendedRange, shouldUseDirectSvd, tryDirectSvd } from './svd/direct.ts';
import { computeFactoredSvd, estimateFactoredSvdBytes } from './svd/factored.ts';
import { computeTruncatedSvd } from './svd/truncated.ts';
import type { Svd } from './svd/vectors.ts';

/** Within this dynamic range, `computeFactoredSvd` truncates no nonzero singular value to 0. */
const MAX_FACTORED_RANGE = 2 ** 300;

/** The thin singular value decomposition. Singular values have high relative accuracy under row or column scaling. */
export function svd(a: MatrixLike, options?: SpectrumOptions): Svd {
  const source = new RowSource(a, 'svd', 'a');
  validateSpectrumOptions(source, options);
  const { rows, cols } = source;
  const minDimension = Math.min(rows, cols);
  if (minDimension === 0)
    return { u: createZeroMatrix(rows, 0), values: new Float64Array(), vt: createZeroMatrix(0, cols) };
  const count = options?.count ?? minDimension;
  const entryCount = estimateFactoredSvdBytes(minDimension, Math.max(rows, cols)) / 8;
  let result = shouldTruncate(rows, cols, count)
    ? computeTruncatedSvd(source, count, fitsInMemory(entryCount), options?.reproducible)
    : undefined;
  if (!result) {
    assertFitsInMemory(source, entryCount);
    result = computeFullSvd(source, options?.reproducible);
    for (let k = 0; k < count; k++) normalizeSign(result, k);
  }
  assertNoOverflow(source, result.values[0], 'singular value');
  return result.values.length === count ? result : sliceSvd(result, count);
}

function computeFullSvd(source: RowSource, reproducible?: boolean): Svd {
  const { rows, cols } = source;
  const minDimension = Math.min(rows, cols);
  return compute({ flops: 6 * minDimension * rows * cols, reproducible }, (workspace) => {
    const directResult = shouldUseDirectSvd(minDimension, rows * cols) && tryDirectSvd(workspace, source);
    if (directResult) return directResult;
    const factoredResult = workspace.withScope(() => computeFactoredSvd(workspace, source));
    return factoredResult.values[minDimension - 1] === 0 && computeScaleRange(source) > MAX_FACTORED_RANGE
      ? computeSvdExtendedRange(workspace, source)
      : factoredResult;
  });
}

function sliceSvd({ u, values, vt }: Svd, count: number): Svd {
  const leadingColumns = createZeroMatrix(u.rows, count);
  new RowSource(u, 'svd', 'u').copyRows(0, u.rows, leadingColumns.data, 0, count);
  return { u: leadingColumns, values: values.slice(0, count), vt: sliceRows(vt, count) };
}

/** Returns the dynamic range of the row maxima times that of the column maxima, ignoring zero rows and columns. */
function computeScaleRange(source: RowSource): number {
  const [row, colMaxima, rowMaxima] = [source.cols, source.cols, source.rows].map((count) => new Float64Array(count));
  for (let i = 0; i < source.rows; i++) {
    source.copyRows(i, 1, row);
    for (let j = 0; j < row.length; j++) {
      rowMaxima[i] = Math.max(rowMaxima[i], Math.abs(row[j]));
      colMaxima[j] = Math.max(colMaxima[j], Math.abs(row[j]));
    }
  }
  return computeDynamicRange(rowMaxima, 1) * computeDynamicRange(colMaxima, 1);
}

/**
 * Signs singular vector pair k so that the largest entry in row k of `vt` (the first, within TIE_TOLERANCE) is
 * positive.
 */
function normalizeSign({ u, vt: { cols, data } }: Svd, k: number): void {
  const end = (k + 1) * cols;
  if (getLeadingSign(data, TIE_TOLERANCE, k * cols, end) > 0) return;
  for (let j = k * cols; j < end; j++) data[j] = -data[j];
  for (let i = k; i < u.data.length; i += u.cols) u.data[i] = -u.data[i];
}
