/** Blocked Householder LQ without pivoting. A = L·Q is the transpose of the QR factorization of Aᵀ. */
import type { Pointer, Workspace } from '../../runtime/workspace.ts';
import { FACTOR_EXPONENT } from '../jacobi.ts';

/** A rows×cols matrix in the workspace, whose first `count` rows hold reflectors after `factorLq`. */
export interface ReflectorMatrix {
  pointer: Pointer;
  rows: number;
  cols: number;
  /** At most min(rows, cols). */
  count: number;
}

const MAX_BLOCK_SIZE = 32;
const MIN_BLOCK_SIZE = 8;

/** Forming a block of b reflectors costs as much as applying it to b/2 rows, so few rows take small blocks. */
function getBlockSize(rowCount: number): number {
  return rowCount >= 4 * MAX_BLOCK_SIZE ? MAX_BLOCK_SIZE : rowCount > MIN_BLOCK_SIZE ? MIN_BLOCK_SIZE : 1;
}

/** Returns the entry count of the temporary storage of `factorLq` and `multiplyByQ`. */
export function getLqWorkSize(rows: number, cols: number): number {
  return getBlockSize(rows) * (MAX_BLOCK_SIZE + rows + cols);
}

/**
 * Overwrites the first `a.count` rows of `a` with reflectors, and writes the rows×count lower trapezoidal factor to `l`.
 * Returns, for each further row, the norm of its component orthogonal to Q. Rows may have any scale.
 */
export function factorLq(workspace: Workspace, a: ReflectorMatrix, l: Pointer): number[] {
  const { kernels } = workspace;
  const { pointer, rows, cols, count } = a;
  const scales: number[] = [];
  for (let i = 0; i < rows; i++) scales.push(kernels.scaleToExponent(pointer + 8 * i * cols, cols, FACTOR_EXPONENT));
  const factorRow = (i: number): void => {
    const [row, rowOfL] = [pointer + 8 * i * cols, l + 8 * i * count];
    kernels.scale(rowOfL, 1 / scales[i], row, i);
    kernels.fill(row, 0, i);
    kernels.fill(rowOfL + 8 * i, kernels.computeReflector(row + 8 * i, cols - i) / scales[i], 1);
    kernels.fill(rowOfL + 8 * (i + 1), 0, count - i - 1);
  };
  const factorRows = (start: number, end: number): void => {
    const blockSize = getBlockSize(end - start);
    for (let i = start; i < Math.min(end, count); i += blockSize) {
      const blockEnd = Math.min(i + blockSize, end, count);
      if (blockSize > 1) factorRows(i, blockEnd);
      else factorRow(i);
      applyBlock(workspace, a, i, blockEnd, pointer + 8 * blockEnd * cols, end - blockEnd, true);
    }
  };
  factorRows(0, rows);

  const residualNorms: number[] = [];
  for (let i = count; i < rows; i++) {
    const row = pointer + 8 * i * cols;
    kernels.scale(l + 8 * i * count, 1 / scales[i], row, count);
    residualNorms.push(Math.sqrt(kernels.dot(row + 8 * count, row + 8 * count, cols - count)) / scales[i]);
  }
  return residualNorms;
}

/**
 * C = C·H[count−1]···H[0], where C is rowCount×a.cols. For C = [Y 0], that is Y·Q. If C `isDiagonal`, each block skips
 * the rows that it cannot change.
 */
export function multiplyByQ(
  workspace: Workspace,
  a: ReflectorMatrix,
  c: Pointer,
  rowCount: number,
  isDiagonal = false,
): void {
  const blockSize = getBlockSize(rowCount);
  for (let end = a.count; end > 0; end -= blockSize) {
    const start = Math.max(0, end - blockSize);
    const firstRow = isDiagonal ? start : 0;
    applyBlock(workspace, a, start, end, c + 8 * firstRow * a.cols, rowCount - firstRow, false);
  }
}

/** Applies reflectors [start, end) to the `rowCount` rows at `c`, in ascending order if `isForward`. */
function applyBlock(
  workspace: Workspace,
  { pointer, cols }: ReflectorMatrix,
  start: number,
  end: number,
  c: Pointer,
  rowCount: number,
  isForward: boolean,
): void {
  const { kernels } = workspace;
  const count = end - start;
  if (count === 1 || rowCount < MIN_BLOCK_SIZE / 2) {
    for (let step = 0; step < count; step++) {
      const k = isForward ? start + step : end - 1 - step;
      const reflector = pointer + 8 * (k * cols + k);
      for (let i = 0, row = c + 8 * k; i < rowCount; i++, row += 8 * cols)
        kernels.addScaled(row, -kernels.dot(row, reflector, cols - k), reflector, cols - k);
    }
    return;
  }
  workspace.withScope(() => {
    const width = cols - start;
    const panel = pointer + 8 * (start * cols + start);
    const work = workspace.alloc(count * (count + rowCount + width));
    kernels.applyReflectorBlock(panel, count, c + 8 * start, rowCount, width, cols, isForward, work);
  });
}

/** Overwrites `y` (count×cols, with capacity for a.cols×cols) with Qᵀ·Y. */
export function multiplyByTransposedQ(workspace: Workspace, a: ReflectorMatrix, y: Pointer, cols: number): void {
  workspace.withScope(() => {
    const { kernels } = workspace;
    const transposedY = workspace.alloc(cols * a.cols);
    kernels.fill(y + 8 * a.count * cols, 0, (a.cols - a.count) * cols);
    kernels.transpose(transposedY, y, a.cols, cols);
    multiplyByQ(workspace, a, transposedY, cols);
    kernels.transpose(y, transposedY, cols, a.cols);
  });
}
