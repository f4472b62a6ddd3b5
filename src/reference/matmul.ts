import type { Matrix } from '../linalg/matrix.ts';

export interface ReferenceMatmulOptions {
  transposeA?: boolean;
  transposeB?: boolean;
  /** Computes only the tiles that intersect the upper triangle. */
  upper?: boolean;
}

const K_BLOCK_SIZE = 256;
const BLOCK_ROWS = 192;

// V8 embeds the address and length of module-level constant arrays in optimized code, which makes their loads faster.
const packedA = new Float64Array(BLOCK_ROWS * K_BLOCK_SIZE);
const packedB = new Float64Array(4 * K_BLOCK_SIZE);

export function createZeroMatrix(rows: number, cols: number): Matrix {
  return { rows, cols, data: new Float64Array(rows * cols) };
}

export function matmul(a: Matrix, b: Matrix, options: ReferenceMatmulOptions = {}): Matrix {
  const c = createZeroMatrix(options.transposeA ? a.cols : a.rows, options.transposeB ? b.rows : b.cols);
  addProduct(c, 1, a, b, options);
  return c;
}

/** c += scale·a·b, using packed panels. Tiles are 3×4, because twelve accumulators fit in the x64 registers. */
export function addProduct(c: Matrix, scale: number, a: Matrix, b: Matrix, options: ReferenceMatmulOptions): void {
  const { transposeA, transposeB, upper } = options;
  const k = transposeA ? a.rows : a.cols;
  const [rowStrideA, colStrideA] = transposeA ? [1, a.cols] : [a.cols, 1];
  const [rowStrideB, colStrideB] = transposeB ? [1, b.cols] : [b.cols, 1];
  for (let p = 0; p < k; p += K_BLOCK_SIZE) {
    const kc = Math.min(K_BLOCK_SIZE, k - p);
    for (let rowStart = 0; rowStart < c.rows; rowStart += BLOCK_ROWS) {
      const rowEnd = Math.min(rowStart + BLOCK_ROWS, c.rows);
      for (let i = rowStart; i < rowEnd; i += 3) {
        packA(a.data, i * rowStrideA + p * colStrideA, rowStrideA, colStrideA, rowEnd - i, kc, (i - rowStart) * kc);
      }
      for (let j = upper ? rowStart : 0; j < c.cols; j += 4) {
        packB(b.data, p * rowStrideB + j * colStrideB, rowStrideB, colStrideB, c.cols - j, kc, scale);
        const end = upper ? Math.min(rowEnd, j + 4) : rowEnd;
        for (let i = rowStart; i < end; i += 3) addTile(c, i, j, (i - rowStart) * kc, kc);
      }
    }
  }
}

// At a matrix edge, both packing functions pad with their first row or column. The padded results are never stored.

function packA(
  a: Float64Array,
  sourceIndex: number,
  rowStride: number,
  colStride: number,
  rows: number,
  kc: number,
  targetIndex: number,
): void {
  const offset1 = rows > 1 ? rowStride : 0;
  const offset2 = rows > 2 ? 2 * rowStride : 0;
  for (const end = targetIndex + 3 * kc; targetIndex < end; sourceIndex += colStride, targetIndex += 3) {
    packedA[targetIndex] = a[sourceIndex];
    packedA[targetIndex + 1] = a[sourceIndex + offset1];
    packedA[targetIndex + 2] = a[sourceIndex + offset2];
  }
}

function packB(
  b: Float64Array,
  sourceIndex: number,
  rowStride: number,
  colStride: number,
  cols: number,
  kc: number,
  scale: number,
): void {
  const offset1 = cols > 1 ? colStride : 0;
  const offset2 = cols > 2 ? 2 * colStride : 0;
  const offset3 = cols > 3 ? 3 * colStride : 0;
  for (let targetIndex = 0; targetIndex < 4 * kc; sourceIndex += rowStride, targetIndex += 4) {
    packedB[targetIndex] = scale * b[sourceIndex];
    packedB[targetIndex + 1] = scale * b[sourceIndex + offset1];
    packedB[targetIndex + 2] = scale * b[sourceIndex + offset2];
    packedB[targetIndex + 3] = scale * b[sourceIndex + offset3];
  }
}

// biome-ignore format: one line for each row of the tile
function addTile(c: Matrix, i: number, j: number, p: number, kc: number): void {
  let c00 = 0, c01 = 0, c02 = 0, c03 = 0;
  let c10 = 0, c11 = 0, c12 = 0, c13 = 0;
  let c20 = 0, c21 = 0, c22 = 0, c23 = 0;
  // `| 0` removes the integer overflow check from each index.
  for (let q = 0, end = 4 * kc; q < end; p = (p + 3) | 0, q = (q + 4) | 0) {
    const b0 = packedB[q], b1 = packedB[(q + 1) | 0], b2 = packedB[(q + 2) | 0], b3 = packedB[(q + 3) | 0];
    const a0 = packedA[p];
    c00 += a0 * b0; c01 += a0 * b1; c02 += a0 * b2; c03 += a0 * b3;
    const a1 = packedA[(p + 1) | 0];
    c10 += a1 * b0; c11 += a1 * b1; c12 += a1 * b2; c13 += a1 * b3;
    const a2 = packedA[(p + 2) | 0];
    c20 += a2 * b0; c21 += a2 * b1; c22 += a2 * b2; c23 += a2 * b3;
  }
  const { rows, cols, data } = c;
  addRow(data, i * cols + j, cols - j, c00, c01, c02, c03);
  if (i + 1 < rows) addRow(data, (i + 1) * cols + j, cols - j, c10, c11, c12, c13);
  if (i + 2 < rows) addRow(data, (i + 2) * cols + j, cols - j, c20, c21, c22, c23);
}

function addRow(c: Float64Array, offset: number, cols: number, c0: number, c1: number, c2: number, c3: number): void {
  c[offset] += c0;
  if (cols > 1) c[offset + 1] += c1;
  if (cols > 2) c[offset + 2] += c2;
  if (cols > 3) c[offset + 3] += c3;
}
