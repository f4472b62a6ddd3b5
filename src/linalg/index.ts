export { type SolverOptions, type SymmetricEigen, symmetricEigen } from './eigen.ts';
export { type MatmulOptions, matmul } from './matmul.ts';
export { type Matrix, type MatrixLike, matrix, toRows } from './matrix.ts';
export type { Svd } from './svd/vectors.ts';
export { svd } from './svd.ts';
