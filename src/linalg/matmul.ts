import {
  ACCUMULATE,
  K_BLOCK_SIZE,
  MIN_TASK_DISPATCH_FLOPS,
  SKINNY_DIMENSION,
  SKINNY_FLOP_WEIGHT,
} from '../generated/constants.ts';
import { compute } from '../runtime/compute.ts';
import type { Pointer, Workspace } from '../runtime/workspace.ts';
import { booleanValidator, createValidator, type OptionSchema, validateOptions } from '../utils/validation.ts';
import { createError } from './errors.ts';
import { createZeroMatrix, type Matrix, type MatrixLike } from './matrix.ts';
import { type MatrixOrVector, RowSource, toColumnMatrix } from './row-source.ts';

export interface MatmulOptions {
  transposeA?: boolean;
  transposeB?: boolean;
  /** Receives the product instead of a new matrix. It may alias an operand. */
  out?: Matrix;
  reproducible?: boolean;
}

const matmulOptionSchema: OptionSchema<MatmulOptions> = {
  transposeA: booleanValidator,
  transposeB: booleanValidator,
  out: createValidator(
    ['a matrix whose data is a Float64Array', '以 Float64Array 存储数据的矩阵'],
    (out) => (out as Matrix)?.data?.[Symbol.toStringTag] === 'Float64Array',
  ),
  reproducible: booleanValidator,
};

/** Large operands are copied in blocks of at most MAX_BLOCK_SIDE² entries, which bounds the workspace size. */
const MAX_BLOCK_SIDE = 1024;
/** The block size for memory-bound products, where copying dominates. Blocks of this size stay in cache. */
const CACHE_BLOCK_ENTRIES = 2 ** 14;
/** Matrices up to this size are copied without blocking. */
const MAX_UNBLOCKED_ENTRIES = 2 ** 15;
/** A common multiple of the tile heights of `gemm`. */
const TILE_ROWS = 12;

/** The block sizes along m, k and n. */
type BlockShape = [mc: number, kc: number, nc: number];

/** A block of an operand that has been copied into the workspace. */
interface OperandBlock {
  pointer: Pointer;
  rows: number;
  cols: number;
  rowStride: number;
  colStride: number;
}

/** An input matrix, optionally transposed, that is copied into the workspace one block at a time. */
class Operand {
  readonly rows: number;
  readonly cols: number;
  private buffer: Pointer = 0;
  private loadedBlockOffset = -1;
  readonly source: RowSource;
  readonly transposed: boolean;

  constructor(source: RowSource, transposed = false) {
    this.source = source;
    this.transposed = transposed;
    this.rows = transposed ? source.cols : source.rows;
    this.cols = transposed ? source.rows : source.cols;
  }

  allocateBuffer(workspace: Workspace, entryCount: number): void {
    this.buffer = workspace.alloc(entryCount);
  }

  loadBlock(workspace: Workspace, rowStart: number, rows: number, colStart: number, cols: number): OperandBlock {
    const { source, transposed, buffer } = this;
    if (this.loadedBlockOffset !== rowStart * this.cols + colStart) {
      this.loadedBlockOffset = rowStart * this.cols + colStart;
      const entries = workspace.getView(buffer, rows * cols);
      if (transposed) source.copyRows(colStart, cols, entries, rowStart, rows);
      else source.copyRows(rowStart, rows, entries, colStart, cols);
    }
    return { pointer: buffer, rows, cols, rowStride: transposed ? 1 : cols, colStride: transposed ? rows : 1 };
  }
}

/** Returns the product a·b. NaN and Infinity propagate as in IEEE 754 arithmetic. */
export function matmul(a: MatrixLike, b: MatrixOrVector, options?: MatmulOptions): Matrix {
  if (options !== undefined) validateOptions('matmul', options, matmulOptionSchema);
  const left = new Operand(new RowSource(a, 'matmul', 'a'), options?.transposeA);
  const right = new Operand(new RowSource(toColumnMatrix(b), 'matmul', 'b'), options?.transposeB);
  const { rows: m, cols: k } = left;
  const n = right.cols;
  if (k !== right.rows) {
    throw createError('innerDimensionMismatch', { caller: 'matmul', shapeA: [m, k], shapeB: [right.rows, n] });
  }
  const out = options?.out;
  if (out && (out.rows !== m || out.cols !== n || out.data.length !== m * n)) {
    // The constructor throws if `out.data` is inconsistent with the shape of `out`.
    const { rows, cols } = new RowSource(out, 'matmul', 'out');
    throw createError('productShapeMismatch', { caller: 'matmul', actual: [rows, cols], expected: [m, n] });
  }

  const computeOptions = { flops: 2 * m * n * k, reproducible: options?.reproducible };
  if (isSingleBlock(left, right)) {
    return compute(computeOptions, (workspace) => {
      const c = workspace.alloc(m * n);
      left.allocateBuffer(workspace, m * k);
      right.allocateBuffer(workspace, k * n);
      const multiplyOperands = (): void =>
        multiplyBlock(workspace, left.loadBlock(workspace, 0, m, 0, k), right.loadBlock(workspace, 0, k, 0, n), c, 0);
      if (!out) return { rows: m, cols: n, data: workspace.runAndCopyOut(multiplyOperands, c, m * n) };
      multiplyOperands();
      out.data.set(workspace.getView(c, m * n));
      return out;
    });
  }
  if (computeOptions.flops === 0) {
    out?.data.fill(0);
    return out ?? createZeroMatrix(m, n);
  }
  const inPlaceBlockShape = out && getInPlaceBlockShape(out, left, right);
  // Validate first, so that an invalid entry leaves `out` unmodified.
  if (inPlaceBlockShape) for (const { source } of [left, right]) source.validateEntries();
  const product = inPlaceBlockShape ? out : createZeroMatrix(m, n);
  const blockShape = inPlaceBlockShape ?? chooseBlockShape(left, right);
  if (isTooSmallForThreads(blockShape)) computeOptions.flops = 0;
  compute(computeOptions, (workspace) =>
    multiplyInBlocks(workspace, left, right, blockShape, product, !inPlaceBlockShape),
  );
  if (!inPlaceBlockShape) out?.data.set(product.data);
  return out ?? product;
}

function multiplyBlock({ kernels }: Workspace, a: OperandBlock, b: OperandBlock, c: Pointer, flags: number): void {
  kernels.gemm(
    a.rows,
    b.cols,
    a.cols,
    1,
    a.pointer,
    a.rowStride,
    a.colStride,
    b.pointer,
    b.rowStride,
    b.colStride,
    c,
    b.cols,
    flags,
  );
}

/**
 * Returns the block size along `dimension`, given the other two. A multiple of K_BLOCK_SIZE preserves the summation
 * order.
 */
function computeBlockLength(dimension: number, otherSideA: number, otherSideB: number): number {
  const maxLength = Math.floor(MAX_BLOCK_SIDE ** 2 / Math.max(otherSideA, otherSideB));
  return dimension <= maxLength ? dimension : maxLength - (maxLength % K_BLOCK_SIZE);
}

/**
 * Returns how many vectors of `length` entries fill a cache block, rounded up to `multiple` and capped at `dimension`.
 */
function countCacheableVectors(dimension: number, length: number, multiple: number): number {
  return Math.min(dimension, multiple * Math.ceil(CACHE_BLOCK_ENTRIES / length / multiple));
}

/** If b is small, streams a and the product through the cache. If the product is small, streams a and b. */
function chooseBlockShape(left: Operand, right: Operand): BlockShape {
  const { rows: m, cols: k } = left;
  const n = right.cols;
  if (!left.transposed && k * n <= CACHE_BLOCK_ENTRIES)
    return [countCacheableVectors(m, Math.max(k, n), TILE_ROWS), k, n];
  const maxSide = Math.max(m, n);
  if (m * n <= CACHE_BLOCK_ENTRIES && maxSide * K_BLOCK_SIZE <= MAX_BLOCK_SIDE ** 2)
    return [m, countCacheableVectors(k, maxSide, K_BLOCK_SIZE), n];
  const kc = computeBlockLength(k, Math.min(m, MAX_BLOCK_SIDE), Math.min(n, MAX_BLOCK_SIDE));
  const nc = computeBlockLength(n, Math.min(m, MAX_BLOCK_SIDE), kc);
  return [computeBlockLength(m, nc, kc), kc, nc];
}

/** `gemm` runs such a block on one thread, so shared memory would only slow the copies. */
function isTooSmallForThreads([mc, kc, nc]: BlockShape): boolean {
  return Math.min(mc, kc, nc) < SKINNY_DIMENSION && 2 * mc * kc * nc * SKINNY_FLOP_WEIGHT < MIN_TASK_DISPATCH_FLOPS;
}

function isSingleBlock(left: Operand, right: Operand): boolean {
  const { rows: m, cols: k } = left;
  const n = right.cols;
  if (Math.max(m * n, m * k, n * k) <= MAX_UNBLOCKED_ENTRIES) return true;
  const [mc, kc, nc] = chooseBlockShape(left, right);
  return mc === m && kc === k && nc === n;
}

/**
 * Returns a block shape with which the product can be written directly to `out`, or undefined if there is none. If
 * `out` aliases a, each block must span full rows, because it overwrites those rows of a; if it aliases b, full
 * columns.
 */
function getInPlaceBlockShape(out: Matrix, left: Operand, right: Operand): BlockShape | undefined {
  const [overlapA, overlapB] = [left, right].map(({ source }) => source.detectOverlap(out.data));
  const [mc, kc, nc] = chooseBlockShape(left, right);
  const { rows: m, cols: n } = out;
  const limitBlockSide = (blockSide: number, fullSide: number): number =>
    Math.min(blockSide, Math.ceil(MAX_BLOCK_SIDE ** 2 / fullSide));
  const limitKBlock = (fullSide: number): number =>
    Math.min(kc, K_BLOCK_SIZE * Math.ceil(limitBlockSide(kc, fullSide) / K_BLOCK_SIZE));
  if (overlapA === 'none' && overlapB === 'none') return [mc, kc, nc];
  if (overlapA === 'same' && overlapB === 'none' && !left.transposed) return [limitBlockSide(mc, n), limitKBlock(n), n];
  if (overlapA === 'none' && overlapB === 'same' && !right.transposed)
    return [m, limitKBlock(m), limitBlockSide(nc, m)];
}

function multiplyInBlocks(
  workspace: Workspace,
  left: Operand,
  right: Operand,
  [mc, kc, nc]: BlockShape,
  product: Matrix,
  isNewOutput: boolean,
): void {
  const { rows: m, cols: n } = product;
  const k = left.cols;
  const c = workspace.alloc(mc * nc);
  left.allocateBuffer(workspace, mc * kc);
  right.allocateBuffer(workspace, kc * nc);

  for (let j = 0; j < n; j += nc) {
    const cols = Math.min(nc, n - j);
    for (let i = 0; i < m; i += mc) {
      const rows = Math.min(mc, m - i);
      const untouchedOutput = product.data.subarray(i * n, isNewOutput && j === 0 ? (i + rows) * n : 0);
      workspace.runWithPrefault(untouchedOutput, () => {
        for (let p = 0; p < k; p += kc) {
          const blockDepth = Math.min(kc, k - p);
          const a = left.loadBlock(workspace, i, rows, p, blockDepth);
          multiplyBlock(workspace, a, right.loadBlock(workspace, p, blockDepth, j, cols), c, p > 0 ? ACCUMULATE : 0);
        }
      });
      if (cols === n) product.data.set(workspace.getView(c, rows * n), i * n);
      else for (let r = 0; r < rows; r++) product.data.set(workspace.getView(c + 8 * r * cols, cols), (i + r) * n + j);
    }
  }
}
