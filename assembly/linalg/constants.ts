/** Entries within this relative distance of a vector's largest magnitude are treated as tied with it. */
export const TIE_TOLERANCE: f64 = 1e-12;

// Bit flags for the `flags` parameter of `solveTriangular`.

/** The matrix is lower triangular instead of upper triangular. */
export const LOWER_TRIANGULAR = 1;
/** The diagonal is taken to be 1, and is not read. */
export const UNIT_DIAGONAL = 2;

/** `accumulateGramProduct` sums this many partitions of the rows separately, whatever the thread count. */
export const GRAM_PARTITION_COUNT = 16;
/** The rows that it multiplies at a time. For a few thousand columns, they fit in the L2 cache. */
export const GRAM_CHUNK_ROWS = 36;
