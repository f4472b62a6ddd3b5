/** The approximate cost of one logarithm and one exponential, in matrix-multiplication flops. */
export const YEO_JOHNSON_FLOPS = 200;
