// Bit flags for the `flags` parameter of `gemm`.

/** Adds the product to C instead of overwriting C. */
export const ACCUMULATE = 1;
/** C is symmetric: compute only its upper triangle. Entries below the diagonal are left unspecified. */
export const UPPER = 2;
/** B is upper triangular, so the zeros below its diagonal may be skipped. */
export const B_UPPER = 4;
/** B is lower triangular, so the zeros above its diagonal may be skipped. */
export const B_LOWER = 8;

/**
 * Sums over k are computed in blocks of this length (kc in BLIS), added in order. No other block size affects rounding.
 */
export const K_BLOCK_SIZE = 256;

/**
 * If m, n or k is below this, the product is memory-bound, and its flop count is weighted down when choosing threads.
 */
export const SKINNY_DIMENSION = 16;
export const SKINNY_FLOP_WEIGHT: f64 = 0.1;
