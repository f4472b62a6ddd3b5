/**
 * Running sums over rows. Each chunk is centered on its mean and then merged (Chan, Golub and LeVeque), so that
 * precision does not depend on the offset or the row count.
 */

import { ACCUMULATE, UPPER } from '../../generated/constants.ts';
import type { RowSource } from '../../linalg/row-source.ts';
import { compute } from '../../runtime/compute.ts';
import { reportWork } from '../../runtime/progress.ts';
import type { Pointer, Workspace } from '../../runtime/workspace.ts';
import { forEachChunk, getChunkSize } from '../chunks.ts';
import { createError } from '../errors.ts';
import { MISSING_VALUE_HINT } from '../input/input-rows.ts';
import { createFilledArray, square } from '../vectors.ts';
import { assertCovarianceOrder } from './limits.ts';

interface CenteredSums {
  rowCount: number;
  mean: Float64Array;
  /** The exact mean is mean + meanCompensation. This preserves precision in the difference of large means. */
  meanCompensation: Float64Array;
  /** Σ((x − mean)·scaleFactors)² */
  sumsOfSquares: Float64Array;
}

export interface RunningSums extends CenteredSums {
  min: Float64Array;
  max: Float64Array;
  /** A power of two per column that prevents overflow and underflow of `sumsOfSquares`. Usually 1. */
  scaleFactors: Float64Array;
  /** Like `sumsOfSquares`, for every pair of columns. Only the upper triangle is defined. */
  products?: Float64Array;
}

export function createEmptySums(cols: number, hasProducts: boolean): RunningSums {
  if (hasProducts) assertCovarianceOrder(cols);
  return {
    rowCount: 0,
    mean: new Float64Array(cols),
    meanCompensation: new Float64Array(cols),
    sumsOfSquares: new Float64Array(cols),
    min: createFilledArray(cols, Infinity),
    max: createFilledArray(cols, -Infinity),
    scaleFactors: createFilledArray(cols, 1),
    products: hasProducts ? new Float64Array(cols * cols) : undefined,
  };
}

/** The time to copy and sum one entry, in floating-point operations. */
export const SCAN_ENTRY_FLOPS = 25;

/** Adds the rows of `sources` to `sums`. If it throws, `sums` is unchanged. */
export function addRows(sums: RunningSums, sources: RowSource[], reproducible?: boolean): void {
  const cols = sums.mean.length;
  const rowCount = sources.reduce((total, source) => total + source.rows, 0);
  compute({ flops: sums.products ? rowCount * cols * cols : 0, reproducible }, (workspace) => {
    const chunkSize = getChunkSize(rowCount, cols, sums.products ? 'covariance' : 'sums');
    const accumulator = new ChunkAccumulator(
      workspace,
      sums,
      sums.products ? chunkSize : getChunkSize(chunkSize, cols, 'columnwise'),
    );
    for (const source of sources)
      forEachChunk(source.rows, chunkSize, (startRow, chunkRowCount) => {
        accumulator.addChunk(source, startRow, chunkRowCount);
        reportWork(chunkRowCount * cols * (SCAN_ENTRY_FLOPS + (sums.products ? cols : 0)));
      });
    sums.rowCount = accumulator.sums.rowCount;
    for (const name of ARRAY_FIELDS) sums[name]?.set(accumulator.sums[name] as Float64Array);
  });
}

/** Adds `other` to `sums`. If `sums` has products, so must `other`. */
export function mergeSums(sums: RunningSums, other: RunningSums): void {
  const partial = structuredClone({ ...other, products: sums.products && other.products });
  partial.min = partial.min.map((value, j) => Math.min(value, sums.min[j]));
  partial.max = partial.max.map((value, j) => Math.max(value, sums.max[j]));
  updateScaleFactors(partial);
  sums.min.set(partial.min);
  sums.max.set(partial.max);
  updateScaleFactors(sums);
  if (sums.rowCount === 0) sums.mean.set(partial.mean);

  const cols = sums.mean.length;
  const meanDifference = new Float64Array(cols);
  mergeCenteredSums(sums, partial, meanDifference);
  if (!sums.products || !partial.products) return;
  for (let i = 0; i < cols; i++) {
    for (let j = i; j < cols; j++)
      sums.products[i * cols + j] += partial.products[i * cols + j] + meanDifference[i] * meanDifference[j];
  }
}

const ARRAY_FIELDS = ['mean', 'meanCompensation', 'sumsOfSquares', 'min', 'max', 'scaleFactors', 'products'] as const;

/**
 * Adds rows to a workspace copy of `initialSums`. `chunkSums` holds the sums of the current chunk, which is scanned in
 * cache-sized blocks of `blockSize` rows. With `products`, a chunk must fit in one block.
 */
class ChunkAccumulator {
  readonly sums: RunningSums;
  private readonly chunkSums: CenteredSums;
  private readonly block: Float64Array;
  private readonly blockSize: number;
  private readonly workspace: Workspace;

  constructor(workspace: Workspace, initialSums: RunningSums, blockSize: number) {
    this.workspace = workspace;
    this.blockSize = blockSize;
    const cols = initialSums.mean.length;
    // Allocate once, because memory growth would detach earlier views. Each array is padded for the kernels.
    const elementCount = 9 * (cols + 3) + (blockSize + 1) * cols + (initialSums.products?.length ?? 0) + 6;
    let nextPointer = workspace.alloc(elementCount);
    const allocateView = (length: number): Float64Array => {
      const view = workspace.getView(nextPointer, length);
      nextPointer += 32 * Math.ceil(length / 4);
      return view;
    };
    this.sums = { ...initialSums };
    for (const name of ARRAY_FIELDS) {
      const values = initialSums[name];
      if (!values) continue;
      this.sums[name] = allocateView(values.length);
      this.sums[name].set(values);
    }
    this.chunkSums = {
      rowCount: 0,
      mean: allocateView(cols),
      meanCompensation: allocateView(cols),
      sumsOfSquares: allocateView(cols),
    };
    this.block = allocateView((blockSize + 1) * cols);
  }

  addChunk(source: RowSource, startRow: number, rowCount: number): void {
    const { sums, chunkSums, block, blockSize, workspace } = this;
    if (sums.rowCount === 0 && rowCount > blockSize) {
      // The mean of the first block is a close enough shift to avoid scanning the remaining rows twice.
      this.addChunk(source, startRow, blockSize);
      this.addChunk(source, startRow + blockSize, rowCount - blockSize);
      return;
    }
    const { cols } = source;
    if (sums.rowCount === 0) source.copyRows(startRow, 1, sums.mean);
    chunkSums.rowCount = rowCount;
    chunkSums.mean.set(sums.mean);
    if (!this.scanChunk(source, startRow)) {
      forEachChunk(rowCount, blockSize, (rowOffset, blockRowCount) =>
        source.loadFinite(workspace, startRow + rowOffset, blockRowCount, block.byteOffset, MISSING_VALUE_HINT),
      );
    }
    if (updateScaleFactors(sums)) this.scanChunk(source, startRow);
    if (sums.rowCount < rowCount && this.isOffCenter()) {
      for (let j = 0; j < cols; j++) chunkSums.mean[j] += chunkSums.meanCompensation[j];
      this.scanChunk(source, startRow);
    }
    mergeCenteredSums(sums, chunkSums, block.subarray(Math.min(rowCount, blockSize) * cols));
    if (sums.products) this.addProducts(sums.products.byteOffset, rowCount, cols);
  }

  /**
   * A chunk is first summed around the running mean. If its mean is far from that, cancellation costs more than
   * four bits and the chunk must be rescanned. The caller skips this check once the earlier rows outnumber the chunk,
   * because the difference of the means then contributes far more to the total than the cancellation error.
   */
  private isOffCenter(): boolean {
    const { rowCount, meanCompensation, sumsOfSquares } = this.chunkSums;
    const { scaleFactors } = this.sums;
    for (let j = 0; j < scaleFactors.length; j++)
      if (rowCount * square(meanCompensation[j] * scaleFactors[j]) > 15 * sumsOfSquares[j]) return true;
    return false;
  }

  /** Sums the chunk around `chunkSums.mean`, and returns whether the sums are finite. */
  private scanChunk(source: RowSource, startRow: number): boolean {
    const { rowCount, mean, meanCompensation, sumsOfSquares } = this.chunkSums;
    const { scaleFactors, min, max } = this.sums;
    meanCompensation.fill(0);
    sumsOfSquares.fill(0);
    forEachChunk(rowCount, this.blockSize, (rowOffset, rowCount) => {
      source.copyRows(startRow + rowOffset, rowCount, this.block);
      // biome-ignore format: the band, the inputs, the results
      this.workspace.kernels.scanColumns(
        this.block.byteOffset, rowCount, mean.length,
        mean.byteOffset, scaleFactors.byteOffset,
        meanCompensation.byteOffset, sumsOfSquares.byteOffset, min.byteOffset, max.byteOffset,
      );
    });
    let areSumsFinite = true;
    for (let j = 0; j < mean.length; j++) {
      const offset = meanCompensation[j] / rowCount;
      areSumsFinite &&= Number.isFinite(offset);
      sumsOfSquares[j] -= meanCompensation[j] * offset;
      meanCompensation[j] = offset / scaleFactors[j];
    }
    return areSumsFinite;
  }

  /** Adds the co-moments of the centered chunk, including the extra row that holds `meanDifference`. */
  private addProducts(products: Pointer, rowCount: number, cols: number): void {
    const { kernels } = this.workspace;
    const { mean, meanCompensation } = this.chunkSums;
    const { scaleFactors } = this.sums;
    const blockPointer = this.block.byteOffset;
    for (let j = 0; j < cols; j++) meanCompensation[j] *= -scaleFactors[j];
    kernels.applyColumnAffine(
      blockPointer,
      rowCount,
      cols,
      mean.byteOffset,
      scaleFactors.byteOffset,
      meanCompensation.byteOffset,
      false,
    );
    kernels.gemm(
      cols,
      cols,
      rowCount + 1,
      1,
      blockPointer,
      1,
      cols,
      blockPointer,
      cols,
      1,
      products,
      cols,
      ACCUMULATE | UPPER,
    );
  }
}

/**
 * Merges `partial`, which must use the same `scaleFactors`, into `sums`. The combined scatter exceeds the separate
 * ones by δ·δᵀ, where δ is the weighted `meanDifference`. This adds that term to `sumsOfSquares`; the caller adds it
 * to `products`.
 */
function mergeCenteredSums(sums: RunningSums, partial: CenteredSums, meanDifference: Float64Array): void {
  const { mean, meanCompensation, sumsOfSquares, scaleFactors } = sums;
  const fraction = partial.rowCount / (sums.rowCount + partial.rowCount);
  const weight = Math.sqrt(sums.rowCount * fraction);
  for (let j = 0; j < mean.length; j++) {
    const difference = partial.mean[j] - mean[j] + (partial.meanCompensation[j] - meanCompensation[j]);
    meanDifference[j] = difference * scaleFactors[j] * weight;
    sumsOfSquares[j] = Math.max(0, sumsOfSquares[j] + partial.sumsOfSquares[j] + meanDifference[j] * meanDifference[j]);
    const step = meanCompensation[j] + difference * fraction;
    const updatedMean = mean[j] + step;
    meanCompensation[j] = step - (updatedMean - mean[j]);
    mean[j] = updatedMean;
  }
  sums.rowCount += partial.rowCount;
}

/** 2¹⁰⁰ */
const MAX_SCALED_RANGE = 1.2676506002282294e30;

/** Updates `scaleFactors` to bring each range within 2^±100, rescales the sums, and returns whether any changed. */
function updateScaleFactors({ min, max, scaleFactors, sumsOfSquares, products }: RunningSums): boolean {
  const cols = scaleFactors.length;
  let hasChanged = false;
  for (let j = 0; j < cols; j++) {
    const range = max[j] - min[j];
    if (range === Infinity) throw createError('rangeOverflows', { column: j, min: min[j], max: max[j] });
    while (
      range * scaleFactors[j] > MAX_SCALED_RANGE ||
      (range > 0 && range * scaleFactors[j] * MAX_SCALED_RANGE < 1)
    ) {
      const factor = range * scaleFactors[j] > 1 ? 1 / MAX_SCALED_RANGE : MAX_SCALED_RANGE;
      hasChanged = true;
      scaleFactors[j] *= factor;
      sumsOfSquares[j] *= factor * factor;
      for (let i = 0; products && i < cols; i++) {
        products[i * cols + j] *= factor;
        products[j * cols + i] *= factor;
      }
    }
  }
  return hasChanged;
}
