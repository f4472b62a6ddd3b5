/** Rows are processed in chunks, so that workspace memory is bounded regardless of the row count. */

/**
 * The minimum and maximum rows per chunk for each workload. Within these bounds a chunk has about CACHE_ELEMENT_COUNT
 * elements, which stay in the CPU cache from the input copy to the last kernel.
 */
const CHUNK_ROW_BOUNDS = {
  // The kernels keep a column's parameters in registers over this many rows.
  columnwise: [16, Infinity],
  // Merging a chunk's sums into the total costs as much as scanning several rows, so chunks must be large.
  sums: [256, Infinity],
  // `gemm` packs the weight matrix once per chunk; 512 rows amortize that.
  product: [512, 512],
  // One row fewer than `product`, because sums.ts appends a row for the mean correction.
  covariance: [511, 511],
};
const CACHE_ELEMENT_COUNT = 2 ** 13;
const MAX_CHUNK_ELEMENTS = 2 ** 22;

export function getChunkSize(rowCount: number, cols: number, workload: keyof typeof CHUNK_ROW_BOUNDS): number {
  const [minRows, maxRows] = CHUNK_ROW_BOUNDS[workload];
  const targetRows = Math.min(
    minRows * Math.ceil(CACHE_ELEMENT_COUNT / cols / minRows),
    maxRows,
    MAX_CHUNK_ELEMENTS / cols,
  );
  // A short last chunk would pack the weights again for few rows.
  if (workload === 'product' && rowCount < 1.5 * targetRows) return rowCount || 1;
  return Math.ceil(Math.min(rowCount || 1, targetRows));
}

export function forEachChunk(
  totalRowCount: number,
  chunkSize: number,
  visitChunk: (startRow: number, rowCount: number) => void,
): void {
  for (let startRow = 0; startRow < totalRowCount; startRow += chunkSize)
    visitChunk(startRow, Math.min(chunkSize, totalRowCount - startRow));
}
