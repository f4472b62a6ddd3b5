/**
 * Optimized pure-JavaScript implementations, which the benchmarks and the lab compare with the engine.
 * They do not validate input and do not have the library's accuracy guarantees.
 */
export { symmetricEigen } from './eigen.ts';
export { matmul } from './matmul.ts';
export { type ReferenceTrainOptions, train } from './mlp.ts';
export { computeColumnMoments, shiftAndScale, standardize } from './standardize.ts';
export { svd } from './svd.ts';
export { fitPcaWhitening } from './whitening.ts';
