import type { Matrix, Qr, Svd } from 'sphering';
import type { ReferenceTrainOptions } from '../../src/reference/index.ts';

export interface Eigenpairs {
  /** The eigenvalues, in descending order. */
  values: Float64Array;
  vt: Matrix;
}

/** The operations that a library supports. Inputs and outputs are plain arrays, so timings include conversion. */
export interface Implementation {
  /** Checks are looser for a library that computes in float32. */
  usesFloat32?: boolean;
  /** If unset, the whitening check allows an error proportional to the condition number, which reaches 1e12 here. */
  preservesSmallEigenvalues?: boolean;
  /** The largest input width that the library supports, or completes within seconds. */
  maxColumnCount?: number;
  matmul?(a: Matrix, b: Matrix): Matrix | Promise<Matrix>;
  eigen?(a: Matrix): Eigenpairs;
  svd?(a: Matrix): Svd;
  solve?(a: Matrix, b: Matrix): Matrix;
  inverse?(a: Matrix): Matrix;
  /** Returns the lower-triangular factor. */
  cholesky?(a: Matrix): Matrix;
  qr?(a: Matrix): Qr;
  lstsq?(a: Matrix, b: Matrix): Matrix;
  /** Fits PCA whitening, and transforms the same rows. */
  whiten?(x: Matrix, components: number): Matrix | Promise<Matrix>;
  /** Fits PCA whitening. Only the function that it returns is timed. */
  project?(x: Matrix, components: number): (row: Matrix) => Matrix;
  /** A library may ignore `out`, and return a new matrix. */
  standardize?(x: Matrix, out?: Matrix): Matrix;
  /** Plain gradient descent on a tanh network. Returns the new parameters. */
  train?(
    initialParameters: Float64Array,
    x: Matrix,
    y: Int32Array,
    training: Required<ReferenceTrainOptions>,
  ): Float64Array;
}
