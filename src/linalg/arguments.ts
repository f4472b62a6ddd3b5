/** Checks that the factorizations and solvers share. */
import { MAX_MEMORY_BYTES, type Pointer, type Workspace } from '../runtime/workspace.ts';
import { createTooLargeError } from '../utils/errors.ts';
import { booleanValidator, createNumberValidator, validateOptions } from '../utils/validation.ts';
import { type MatrixOrVector, RowSource, toColumnMatrix } from './row-source.ts';
import { createError } from './solver-errors.ts';

export interface SolverOptions {
  reproducible?: boolean;
}

export interface SpectrumOptions extends SolverOptions {
  /** Returns only this many of the algebraically largest values, with their vectors. */
  count?: number;
}

/** The maximum of |a[i, j] − a[j, i]|, relative to the largest entry. */
const SYMMETRY_TOLERANCE = 2 ** -40;

export function validateSolverOptions(caller: string, options: SolverOptions | undefined): void {
  if (options !== undefined) validateOptions(caller, options, { reproducible: booleanValidator });
}

export function validateSpectrumOptions({ caller, rows, cols }: RowSource, options: SpectrumOptions | undefined): void {
  if (options === undefined) return;
  const maxCount = Math.min(rows, cols);
  const countValidator = createNumberValidator(
    [`an integer from 1 to ${maxCount}`, `1 到 ${maxCount} 之间的整数`],
    (count) => Number.isInteger(count) && count >= 1 && count <= maxCount,
  );
  validateOptions(caller, options, { count: countValidator, reproducible: booleanValidator });
}

/** `alternative` is the function that the error suggests for other shapes. */
export function assertSquare({ caller, name, rows, cols }: RowSource, alternative: string): void {
  if (rows !== cols) throw createError('matrixNotSquare', { caller, name, rows, cols, alternative });
}

export function fitsInMemory(entryCount: number): boolean {
  return 8 * entryCount <= MAX_MEMORY_BYTES;
}

/** Throws TOO_LARGE if a workspace cannot hold the `entryCount` entries that the call on `source` requires. */
export function assertFitsInMemory(source: RowSource, entryCount: number): void {
  if (fitsInMemory(entryCount)) return;
  const { caller, shape } = source;
  throw createTooLargeError(
    [`${caller} of a ${shape} matrix`, `${shape}矩阵的 ${caller}`],
    8 * entryCount,
    MAX_MEMORY_BYTES,
  );
}

/** Validates the right-hand side `b` of a system whose matrix is `a`. */
export function toRightHandSide(b: MatrixOrVector, { caller, rows }: RowSource): RowSource {
  const source = new RowSource(toColumnMatrix(b), caller, 'b');
  if (source.rows !== rows) throw createError('rightHandSideRowCount', { caller, actual: source.rows, expected: rows });
  return source;
}

/** Throws NON_FINITE unless the `count` entries of the result at `pointer` are finite. */
export function assertFiniteResult(workspace: Workspace, caller: string, pointer: Pointer, count: number): void {
  if (workspace.kernels.findNonFinite(pointer, count) >= 0) throw createError('resultOverflow', { caller });
}

/** Averages `a`, a copy of `source` at any scale, with its transpose. Throws NOT_SYMMETRIC beyond rounding error. */
export function symmetrize({ kernels }: Workspace, source: RowSource, a: Pointer): void {
  const { caller, name, rows: n } = source;
  const mismatchIndex = kernels.symmetrize(a, n, SYMMETRY_TOLERANCE * kernels.findMaxAbs(a, n * n));
  if (mismatchIndex < 0) return;
  const [row, column] = [Math.floor(mismatchIndex / n), mismatchIndex % n];
  const readEntry = (i: number, j: number): number => {
    const values = new Float64Array(n);
    source.copyRows(i, 1, values);
    return values[j];
  };
  const [upper, lower] = [readEntry(row, column), readEntry(column, row)];
  throw createError('matrixNotSymmetric', { caller, name, row, column, upper, lower });
}
