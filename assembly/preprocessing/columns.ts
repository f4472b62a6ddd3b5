// Kernels over a row-major rows×cols chunk, with one parameter or one result per column.

import { fill } from '../blas/vector';
import { getAddress, loadF64, loadI32, multiplyAdd, storeF64, storePair, sumLanes } from '../math/simd';
import { getPanelScratch } from '../threads';

/** Rows per block: the block stays in cache while per-column parameters and results stay in registers. */
const BLOCK_ROWS = 16;
/** Below this column count, RESHAPE_FACTOR rows are processed as one row, so that most entries use the SIMD loops. */
const SHORT_ROW_LIMIT = 16;
const RESHAPE_FACTOR = 16;

function shouldReshape(rows: i32, cols: i32): bool {
  return cols < SHORT_ROW_LIMIT && rows >= 4 * RESHAPE_FACTOR;
}

/** Returns slot `slotIndex` of this thread's scratch. Each slot fits one reshaped row. */
function getScratchRow(slotIndex: i32): usize {
  return getAddress(getPanelScratch(), slotIndex * RESHAPE_FACTOR * SHORT_ROW_LIMIT);
}

/** Writes RESHAPE_FACTOR consecutive copies of `row` to scratch slot `slotIndex`, and returns its address. */
function repeatRow(slotIndex: i32, row: usize, cols: i32): usize {
  const copies = getScratchRow(slotIndex);
  for (let j = 0; j < RESHAPE_FACTOR * cols; j++)
    storeF64(copies, j, j < cols ? loadF64(row, j) : loadF64(copies, j - cols));
  return copies;
}

/**
 * With y = (x − shift)·scale, adds Σy to `sums` and Σy² to `squaredSums`, and updates `minima` and `maxima` with x.
 * A non-finite entry makes the sum of its column non-finite.
 *
 * Each output array must be padded to a multiple of 4 entries.
 */
// biome-ignore format: groups the parameters as chunk, inputs, outputs
export function scanColumns(
  chunk: usize, rows: i32, cols: i32,
  shift: usize, scale: usize,
  sums: usize, squaredSums: usize, minima: usize, maxima: usize,
): void {
  if (shouldReshape(rows, cols)) {
    const reshapedSums = getScratchRow(0);
    const reshapedSquaredSums = getScratchRow(1);
    fill(reshapedSums, 0, 2 * RESHAPE_FACTOR * SHORT_ROW_LIMIT);
    const reshapedMinima = repeatRow(2, minima, cols);
    const reshapedMaxima = repeatRow(3, maxima, cols);
    accumulateColumnStatistics(
      chunk, rows / RESHAPE_FACTOR, RESHAPE_FACTOR * cols,
      repeatRow(4, shift, cols), repeatRow(5, scale, cols),
      reshapedSums, reshapedSquaredSums, reshapedMinima, reshapedMaxima,
    );
    for (let k = 0; k < RESHAPE_FACTOR * cols; k += cols) {
      for (let j = 0; j < cols; j++) {
        storeF64(sums, j, loadF64(sums, j) + loadF64(reshapedSums, k + j));
        storeF64(squaredSums, j, loadF64(squaredSums, j) + loadF64(reshapedSquaredSums, k + j));
        storeF64(minima, j, min(loadF64(minima, j), loadF64(reshapedMinima, k + j)));
        storeF64(maxima, j, max(loadF64(maxima, j), loadF64(reshapedMaxima, k + j)));
      }
    }
    chunk = getAddress(chunk, (rows - (rows % RESHAPE_FACTOR)) * cols);
    rows %= RESHAPE_FACTOR;
  }
  accumulateColumnStatistics(chunk, rows, cols, shift, scale, sums, squaredSums, minima, maxima);
}

// biome-ignore format: groups the parameters as chunk, inputs, outputs
function accumulateColumnStatistics(
  chunk: usize, rows: i32, cols: i32,
  shift: usize, scale: usize,
  sums: usize, squaredSums: usize, minima: usize, maxima: usize,
): void {
  const rowBytes = (<usize>cols) << 3;
  for (let rowStart = 0; rowStart < rows; rowStart += BLOCK_ROWS) {
    const block = getAddress(chunk, rowStart * cols);
    const end = getAddress(block, min(BLOCK_ROWS, rows - rowStart) * cols);
    for (let j: usize = 0; j < rowBytes; j += 32) {
      const shift0 = v128.load(shift + j), shift1 = v128.load(shift + j, 16);
      const scale0 = v128.load(scale + j), scale1 = v128.load(scale + j, 16);
      let min0 = v128.load(minima + j), min1 = v128.load(minima + j, 16);
      let max0 = v128.load(maxima + j), max1 = v128.load(maxima + j, 16);
      let sum0 = f64x2.splat(0), sum1 = sum0, square0 = sum0, square1 = sum0;
      let address = block + j;
      do {
        const x0 = v128.load(address), x1 = v128.load(address, 16);
        min0 = f64x2.pmin(min0, x0); min1 = f64x2.pmin(min1, x1);
        max0 = f64x2.pmax(max0, x0); max1 = f64x2.pmax(max1, x1);
        const y0 = f64x2.mul(f64x2.sub(x0, shift0), scale0), y1 = f64x2.mul(f64x2.sub(x1, shift1), scale1);
        sum0 = f64x2.add(sum0, y0); sum1 = f64x2.add(sum1, y1);
        square0 = multiplyAdd(y0, y0, square0); square1 = multiplyAdd(y1, y1, square1);
        address += rowBytes;
      } while (address < end);
      v128.store(minima + j, min1, 16); v128.store(minima + j, min0);
      v128.store(maxima + j, max1, 16); v128.store(maxima + j, max0);
      inline.always(addVectorPair(sums + j, sum0, sum1));
      inline.always(addVectorPair(squaredSums + j, square0, square1));
    }
  }
}

function addVectorPair(target: usize, pair0: v128, pair1: v128): void {
  const low = f64x2.add(v128.load(target), pair0);
  v128.store(target, f64x2.add(v128.load(target, 16), pair1), 16);
  v128.store(target, low);
}

/**
 * x ← (x − shift)·scale + offset, or with `divide`, (x − shift)/scale + offset. Returns whether every result is finite.
 */
export function applyColumnAffine(
  chunk: usize,
  rows: i32,
  cols: i32,
  shift: usize,
  scale: usize,
  offset: usize,
  divide: bool,
): bool {
  let isAllFinite = true;
  if (shouldReshape(rows, cols)) {
    const reshapedShift = repeatRow(0, shift, cols);
    isAllFinite = applyColumnAffine(
      chunk,
      rows / RESHAPE_FACTOR,
      RESHAPE_FACTOR * cols,
      reshapedShift,
      repeatRow(1, scale, cols),
      repeatRow(2, offset, cols),
      divide,
    );
    chunk = getAddress(chunk, (rows - (rows % RESHAPE_FACTOR)) * cols);
    rows %= RESHAPE_FACTOR;
  }
  if (divide) return inline.always(applyAffineBlocks(chunk, rows, cols, shift, scale, offset, true)) && isAllFinite;
  return inline.always(applyAffineBlocks(chunk, rows, cols, shift, scale, offset, false)) && isAllFinite;
}

/** Inlining eliminates the branches on `divide`. */
// biome-ignore format: groups the parameters as chunk, then transform
function applyAffineBlocks(
  chunk: usize, rows: i32, cols: i32,
  shift: usize, scale: usize, offset: usize, divide: bool,
): bool {
  const rowBytes = (<usize>cols) << 3;
  // y − y is 0 if y is finite, and NaN otherwise.
  let nonFiniteMask = f64x2.splat(0);
  for (let rowStart = 0; rowStart < rows; rowStart += BLOCK_ROWS) {
    const block = getAddress(chunk, rowStart * cols);
    const end = getAddress(block, min(BLOCK_ROWS, rows - rowStart) * cols);
    let j: usize = 0;
    for (; j + 32 <= rowBytes; j += 32) {
      const lowShift = v128.load(shift + j);
      const highShift = v128.load(shift + j, 16);
      const lowScale = v128.load(scale + j);
      const highScale = v128.load(scale + j, 16);
      const lowOffset = v128.load(offset + j);
      const highOffset = v128.load(offset + j, 16);
      for (let address = block + j; address < end; address += rowBytes) {
        let low = f64x2.sub(v128.load(address), lowShift);
        let high = f64x2.sub(v128.load(address, 16), highShift);
        low = f64x2.add(divide ? f64x2.div(low, lowScale) : f64x2.mul(low, lowScale), lowOffset);
        high = f64x2.add(divide ? f64x2.div(high, highScale) : f64x2.mul(high, highScale), highOffset);
        v128.store(address, high, 16);
        v128.store(address, low);
        nonFiniteMask = v128.or(nonFiniteMask, v128.or(f64x2.sub(low, low), f64x2.sub(high, high)));
      }
    }
    for (; j < rowBytes; j += 8) {
      for (let address = block + j; address < end; address += rowBytes) {
        const centered = load<f64>(address) - load<f64>(shift + j);
        const y = (divide ? centered / load<f64>(scale + j) : centered * load<f64>(scale + j)) + load<f64>(offset + j);
        store<f64>(address, y);
        nonFiniteMask = v128.or(nonFiniteMask, f64x2.splat(y - y));
      }
    }
  }
  return sumLanes(nonFiniteMask) === 0;
}

/** Returns x with each NaN lane replaced by the same lane of `fallback`. */
function replaceNaN(x: v128, fallback: v128): v128 {
  return v128.bitselect(x, fallback, f64x2.eq(x, x));
}

/**
 * Over the non-NaN entries of each column, adds Σ(x − origin) to `sums` and their count to `counts`. A NaN in `origins`
 * is replaced by the first such entry, which makes the mean of a constant column exact. Each array needs 1 padding
 * entry.
 */
export function sumNonMissing(chunk: usize, rows: i32, cols: i32, origins: usize, sums: usize, counts: usize): void {
  const rowBytes = (<usize>cols) << 3;
  const one = f64x2.splat(1);
  for (let rowStart = 0; rowStart < rows; rowStart += BLOCK_ROWS) {
    const block = getAddress(chunk, rowStart * cols);
    const end = getAddress(block, min(BLOCK_ROWS, rows - rowStart) * cols);
    for (let j: usize = 0; j < rowBytes; j += 16) {
      let origin = v128.load(origins + j);
      let sum = f64x2.splat(0);
      let count = v128.load(counts + j);
      for (let address = block + j; address < end; address += rowBytes) {
        const x = v128.load(address);
        const nonMissingMask = f64x2.eq(x, x);
        origin = replaceNaN(origin, x);
        sum = f64x2.add(sum, v128.and(f64x2.sub(x, origin), nonMissingMask));
        count = f64x2.add(count, v128.and(one, nonMissingMask));
      }
      v128.store(origins + j, origin);
      v128.store(sums + j, f64x2.add(v128.load(sums + j), sum));
      v128.store(counts + j, count);
    }
  }
}

/**
 * Copies `chunk` to `target`, replacing each NaN with its column's entry of `fillValues`. Appends `indicatorCount`
 * missing indicators to each row, one per index in `indicatorColumns`. If `indicatorCount` is 0, `target` may equal
 * `chunk`.
 */
export function imputeMissing(
  target: usize,
  chunk: usize,
  rows: i32,
  cols: i32,
  fillValues: usize,
  indicatorColumns: usize,
  indicatorCount: i32,
): void {
  for (
    const end = getAddress(chunk, rows * cols);
    chunk < end;
    chunk = getAddress(chunk, cols), target = getAddress(target, cols + indicatorCount)
  ) {
    for (let j = 0; j < cols; j += 2) {
      storePair(
        getAddress(target, j),
        replaceNaN(v128.load(getAddress(chunk, j)), v128.load(getAddress(fillValues, j))),
        j + 1 < cols,
      );
    }
    for (let k = 0; k < indicatorCount; k++)
      storeF64(target, cols + k, <f64>isNaN(loadF64(chunk, loadI32(indicatorColumns, k))));
  }
}

/** Σ‖row‖⁴. */
export function sumFourthPowers(chunk: usize, rows: i32, cols: i32): f64 {
  let total: f64 = 0;
  for (let i = 0; i < rows; i++, chunk = getAddress(chunk, cols)) {
    let squaredSums = f64x2.splat(0);
    for (let j = 0; j < cols; j += 2) {
      const x = j + 1 < cols ? v128.load(getAddress(chunk, j)) : v128.load64_zero(getAddress(chunk, j));
      squaredSums = f64x2.add(squaredSums, f64x2.mul(x, x));
    }
    total += sumLanes(squaredSums) * sumLanes(squaredSums);
  }
  return total;
}
