import { getAddress, loadF64, storeF64 } from '../math/simd';

/**
 * Replaces each of the `positionCount` ascending fractional indices in `positions` with the order statistic of
 * x[0..count) at that index, using NumPy's linear interpolation. Reorders `x`, which must not contain NaN.
 */
export function computeQuantiles(x: usize, count: i32, positions: usize, positionCount: i32): void {
  selectOrderStatistics(x, 0, count, positions, getAddress(positions, positionCount));
  for (let i = 0; i < positionCount; i++) {
    const position = loadF64(positions, i);
    const fraction = position - floor(position);
    const lowerValue = loadF64(x, <i32>position);
    const upperValue = loadF64(x, <i32>ceil(position));
    storeF64(
      positions,
      i,
      fraction < 0.5
        ? lowerValue + (upperValue - lowerValue) * fraction
        : upperValue - (upperValue - lowerValue) * (1 - fraction),
    );
  }
}

/**
 * Multi-quickselect on x[start..end): recurses only into partitions that contain or adjoin a position in
 * [positionsStart, positionsEnd). Pivots are pseudorandom, so sorted or periodic input is not a worst case.
 */
function selectOrderStatistics(x: usize, start: i32, end: i32, positionsStart: usize, positionsEnd: usize): void {
  for (let randomState = <u32>end; positionsStart < positionsEnd && end - start > 1;) {
    randomState = randomState * 1664525 + 1013904223;
    const sampleStride = (end - start) / 3;
    const sampleIndex = start + <i32>((<u64>randomState * <u64>sampleStride) >> 32);
    const a = loadF64(x, sampleIndex);
    const b = loadF64(x, sampleIndex + sampleStride);
    const pivot = max(min(a, b), min(max(a, b), loadF64(x, sampleIndex + 2 * sampleStride)));
    let split = inline.always(partition(x, start, end, pivot, false));
    if (split === start) {
      // The pivot is the minimum, so one more pass moves all entries equal to it to their sorted positions.
      split = inline.always(partition(x, start, end, pivot, true));
    } else {
      let positionsSplit = positionsStart;
      while (positionsSplit < positionsEnd && load<f64>(positionsSplit) < split) positionsSplit += 8;
      selectOrderStatistics(x, start, split, positionsStart, positionsSplit);
    }
    while (positionsStart < positionsEnd && load<f64>(positionsStart) <= split - 1) positionsStart += 8;
    start = split;
  }
}

/** Branch-free partition: moves entries < `pivot` (≤ if `includeTies`) to the front, and returns their end index. */
function partition(x: usize, start: i32, end: i32, pivot: f64, includeTies: bool): i32 {
  let split = getAddress(x, start);
  for (let address = split, endAddress = getAddress(x, end); address < endAddress; address += 8) {
    const value = load<f64>(address);
    store<f64>(address, load<f64>(split));
    store<f64>(split, value);
    split += (<usize>(includeTies ? value <= pivot : value < pivot)) << 3;
  }
  return <i32>((split - x) >> 3);
}

/** Moves the non-NaN entries to the front of `x`, and returns their count. */
export function dropMissing(x: usize, count: i32): i32 {
  let nonMissingCount = 0;
  for (let i = 0; i < count; i++) {
    const value = loadF64(x, i);
    storeF64(x, nonMissingCount, value);
    nonMissingCount += <i32>(value === value);
  }
  return nonMissingCount;
}
