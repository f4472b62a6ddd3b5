/** The column-mixing part of an affine stage, and its compilation to matrix products. */
import { matmul } from '../../../linalg/matmul.ts';
import { createZeroMatrix, type Matrix, transpose } from '../../../linalg/matrix.ts';
import { createFilledArray } from '../../vectors.ts';
import type { Operation, ProductOperation } from '../operations.ts';

/**
 * k directions in d dimensions. The coordinates of row x are y = x·projectorsᵀ, and x = y·axes reconstructs it.
 * The output is y/divisors: unchanged, multiplied by `axes` (`rotateBack`), or scattered to the `pivots` columns.
 */
export interface Basis {
  /** Undefined if only the leading directions were computed. Always set with `nullDivisor`. */
  rank?: number;
  /** How many directions were dropped because `Moments` could not resolve them. */
  unresolved?: number;
  /** k×d */
  axes: Float64Array;
  /** k×d. Defaults to `axes`. */
  projectors?: Float64Array;
  divisors?: Float64Array;
  refinement?: Refinement;
  /** Whether the output is rotated back to the input axes, as in ZCA. */
  rotateBack?: boolean;
  /** The divisor of the null-space component, which is dropped if this is unset. Never set with `refinement`. */
  nullDivisor?: number;
  /** The output column of each coordinate. The projectors are 0 in all other columns. */
  pivots?: number[];
  /** The standard deviation along each axis, and its explained variance ratio. */
  axisStd?: Float64Array;
  varianceRatios?: Float64Array;
  /** The shrinkage intensity used in the fit. */
  shrinkage?: number;
  /** The outcome of the FastICA iteration. If it is set, `refinement` includes the rotation to independent components. */
  convergence?: { iterations: number; converged: boolean };
}

/**
 * A second whitening of the k whitened coordinates: y ← (y − mean)·matrix. It corrects the rounding error of the first
 * product, so the two matrices must not be multiplied together.
 */
export interface Refinement {
  mean: Float64Array;
  /** k×k, like `inverse`. */
  matrix: Float64Array;
  inverse: Float64Array;
}

/** A basis with the fields of its stage that compilation requires. */
interface BasisContext {
  basis: Basis;
  width: number;
  constantColumns: number[];
  reproducible?: boolean;
}

export function compileForwardProducts(context: BasisContext): Operation[] {
  const { axes, projectors = axes, divisors, nullDivisor, pivots, refinement } = context.basis;
  const { diagonal, axisCorrection } = getNullSpaceTerm(context, nullDivisor && 1 / nullDivisor);
  const first = combineVectors(context, projectors, (i) => 1 / (divisors?.[i] ?? 1), axisCorrection, true);
  const output = getOutputBasis(context);
  if (!refinement) {
    const combined = fuseIfCheaper({ kind: 'product', first, second: output, diagonal }, context.reproducible);
    return [{ ...combined, triangular: pivots !== undefined && !combined.second }];
  }
  return [
    createProduct(first),
    { kind: 'map', shift: refinement.mean, scale: createFilledArray(first.cols, 1) },
    createProduct({ rows: first.cols, cols: first.cols, data: refinement.matrix }),
    ...(output ? [createProduct(output)] : []),
  ];
}

export function compileInverseProducts(context: BasisContext): Operation[] {
  const { axes, divisors, nullDivisor, refinement } = context.basis;
  const { diagonal, axisCorrection } = getNullSpaceTerm(context, nullDivisor);
  const synthesis = combineVectors(context, axes, (i) => divisors?.[i] ?? 1, axisCorrection, false);
  const output = getOutputBasis(context);
  if (!refinement) {
    if (!output) return [createProduct(synthesis)];
    return [
      fuseIfCheaper({ kind: 'product', first: transpose(output), second: synthesis, diagonal }, context.reproducible),
    ];
  }
  return [
    ...(output ? [createProduct(transpose(output))] : []),
    createProduct({ rows: synthesis.rows, cols: synthesis.rows, data: refinement.inverse }),
    { kind: 'map', scale: createFilledArray(synthesis.rows, 1), offset: refinement.mean },
    createProduct(synthesis),
  ];
}

/** Returns the k×`width` matrix whose row i is the contribution of a unit of independent component i to the input. */
export function computeMixingMatrix(basis: Basis, width: number, reproducible?: boolean): Matrix {
  const { axes, divisors, refinement } = basis as Required<Basis>;
  const synthesis = combineVectors({ basis, width, constantColumns: [] }, axes, (i) => divisors[i], 0, false);
  return matmul({ rows: synthesis.rows, cols: synthesis.rows, data: refinement.inverse }, synthesis, { reproducible });
}

function createProduct(first: Matrix): ProductOperation {
  return { kind: 'product', first };
}

/**
 * Scaling the null space by `multiplier` is multiplier·(I − axesᵀ·axes): `diagonal`, minus `axisCorrection` along each
 * axis. The subtraction loses precision, so it is omitted if the null space consists only of constant columns.
 */
function getNullSpaceTerm(
  { basis: { rank = 0 }, width, constantColumns }: BasisContext,
  multiplier?: number,
): { diagonal?: Float64Array; axisCorrection: number } {
  if (!multiplier || rank === width) return { axisCorrection: 0 };
  if (rank + constantColumns.length < width)
    return { diagonal: createFilledArray(width, multiplier), axisCorrection: multiplier };
  const diagonal = new Float64Array(width);
  for (const j of constantColumns) diagonal[j] = multiplier;
  return { diagonal, axisCorrection: 0 };
}

/** Row i of the result (column i if `asColumns`) is vectors[i]·getWeight(i) − axes[i]·axisCorrection. */
function combineVectors(
  { basis: { axes }, width }: BasisContext,
  vectors: Float64Array,
  getWeight: (i: number) => number,
  axisCorrection: number,
  asColumns: boolean,
): Matrix {
  const axisCount = axes.length / width;
  const combined = asColumns ? createZeroMatrix(width, axisCount) : createZeroMatrix(axisCount, width);
  const { data } = combined;
  const [vectorStride, elementStride] = asColumns ? [1, axisCount] : [width, 1];
  for (let i = 0, offset = 0; i < axisCount; i++) {
    const factor = getWeight(i);
    for (let j = 0; j < width; j++, offset++)
      data[i * vectorStride + j * elementStride] = vectors[offset] * factor - axes[offset] * axisCorrection;
  }
  return combined;
}

/** Returns the matrix that maps coordinates to output columns, or undefined if the coordinates are the output. */
function getOutputBasis({ basis: { axes, rotateBack, pivots }, width: cols }: BasisContext): Matrix | undefined {
  const rows = axes.length / cols;
  if (rotateBack) return { rows, cols, data: axes };
  if (!pivots || rows === cols) return undefined;
  const selectionMatrix = createZeroMatrix(rows, cols);
  for (let i = 0; i < rows; i++) selectionMatrix.data[i * cols + pivots[i]] = 1;
  return selectionMatrix;
}

/** Multiplies the two `factors` into one matrix if that reduces the flops per row. */
function fuseIfCheaper(factors: ProductOperation, reproducible?: boolean): ProductOperation {
  const { rows, cols } = factors.first;
  return 2 * cols > rows ? createProduct(multiplyFactors(factors, reproducible)) : factors;
}

export function multiplyFactors({ first, second, diagonal }: ProductOperation, reproducible?: boolean): Matrix {
  if (!second) return first;
  const dense = matmul(first, second, { reproducible });
  for (let j = 0; diagonal && j < dense.cols; j++) dense.data[j * dense.cols + j] += diagonal[j];
  return dense;
}
