import type { Matrix } from '../linalg/matrix.ts';
import { createZeroMatrix } from './matmul.ts';

/**
 * Beyond the rank of the matrix, each step leaves only the rounding error of the previous one, until its square
 * underflows. A reflector computed from such a row would not be orthogonal.
 */
const MIN_SQUARED_NORM = Number.EPSILON ** 4;

/**
 * Householder reduction, then implicit QL. Reads the upper triangle. Row i of `vt` belongs to the i-th largest
 * eigenvalue.
 */
export function symmetricEigen({ rows: n, data }: Matrix): { values: Float64Array; vt: Matrix } {
  let maxMagnitude = 0;
  for (let i = 0; i < data.length; i++) maxMagnitude = Math.max(maxMagnitude, Math.abs(data[i]));
  // Scaling the entries to at most 1 prevents overflow and makes MIN_SQUARED_NORM a relative threshold.
  const a = data.slice();
  if (maxMagnitude > 0) for (let i = 0; i < a.length; i++) a[i] /= maxMagnitude;
  const diagonal = new Float64Array(n);
  const offDiagonal = new Float64Array(n);
  tridiagonalize(n, a, diagonal, offDiagonal);
  const v = multiplyReflectors(n, a);
  diagonalize(n, diagonal, offDiagonal, v);

  const permutation = Array.from(diagonal.keys()).sort((i, j) => diagonal[j] - diagonal[i]);
  const vt = { rows: n, cols: n, data: a };
  for (let i = 0; i < n; i++) {
    offDiagonal[i] = maxMagnitude * diagonal[permutation[i]];
    for (let j = 0, sourceIndex = permutation[i]; j < n; j++, sourceIndex += n) a[i * n + j] = v[sourceIndex];
  }
  return { values: offDiagonal, vt };
}

/** Stores the vector u of the k-th reflector I − u·uᵀ in row k of `a`, right of the diagonal. */
function tridiagonalize(n: number, a: Float64Array, diagonal: Float64Array, offDiagonal: Float64Array): void {
  // The entries of `diagonal` after k are scratch for w, the second vector of the rank-two update.
  const w = diagonal;
  for (let k = 0, u = 0; k < n; k++, u += n) {
    diagonal[k] = a[u + k];
    let squaredNorm = 0;
    for (let j = k + 1; j < n; j++) squaredNorm += a[u + j] * a[u + j];
    if (squaredNorm < MIN_SQUARED_NORM) {
      a.fill(0, u + k + 1, u + n);
      continue;
    }
    const alpha = a[u + k + 1];
    offDiagonal[k] = alpha > 0 ? -Math.sqrt(squaredNorm) : Math.sqrt(squaredNorm);
    a[u + k + 1] -= offDiagonal[k];
    const scale = 1 / Math.sqrt(squaredNorm - alpha * offDiagonal[k]);
    for (let j = k + 1; j < n; j++) {
      a[u + j] *= scale;
      w[j] = 0;
    }

    let halfDotProduct = 0;
    for (let i = k + 1, row = u + n; i < n; i++, row += n) {
      const ui = a[u + i];
      let sum = w[i] + a[row + i] * ui;
      for (let j = i + 1; j < n; j++) {
        const entry = a[(row + j) | 0];
        sum += entry * a[(u + j) | 0];
        w[j] += entry * ui;
      }
      w[i] = sum;
      halfDotProduct += 0.5 * sum * ui;
    }
    for (let j = k + 1; j < n; j++) w[j] -= halfDotProduct * a[u + j];
    for (let i = k + 1, row = u + n; i < n; i++, row += n) {
      const ui = a[u + i];
      const wi = w[i];
      for (let j = i; j < n; j++) a[(row + j) | 0] -= ui * w[j] + wi * a[(u + j) | 0];
    }
  }
}

/** Returns the product of the reflectors, padded with 3 zero rows for the loops that are unrolled over rows. */
function multiplyReflectors(n: number, a: Float64Array): Float64Array {
  const q = createZeroMatrix(n + 3, n).data;
  for (let i = 0; i < n; i++) q[i * n + i] = 1;
  // Backward accumulation updates only the trailing block, and builds the transpose in row-major order.
  for (let k = n - 2; k >= 0; k--) {
    for (let upperRowOffset = (k + 1) * n, u = k * n; upperRowOffset < n * n; upperRowOffset += 2 * n) {
      const lowerRowOffset = upperRowOffset + n;
      let s = 0;
      let t = 0;
      for (let j = k + 1; j < n; j++) {
        const uj = a[(u + j) | 0];
        s += q[(upperRowOffset + j) | 0] * uj;
        t += q[(lowerRowOffset + j) | 0] * uj;
      }
      for (let j = k + 1; j < n; j++) {
        const uj = a[(u + j) | 0];
        q[(upperRowOffset + j) | 0] -= s * uj;
        q[(lowerRowOffset + j) | 0] -= t * uj;
      }
    }
  }
  for (let i = 0; i < n; i++) {
    for (let j = 0; j < i; j++) {
      const entry = q[i * n + j];
      q[i * n + j] = q[j * n + i];
      q[j * n + i] = entry;
    }
  }
  return q;
}

/** QL with Wilkinson's shift on the diagonal `d` and off-diagonal `e`. Applies the rotations to the columns of `v`. */
function diagonalize(n: number, d: Float64Array, e: Float64Array, v: Float64Array): void {
  const rotations = new Float64Array(2 * n);
  let tolerance = 0;
  for (let i = 0; i < n; i++) tolerance = Math.max(tolerance, Number.EPSILON * (Math.abs(d[i]) + Math.abs(e[i])));
  for (let firstIndex = 0; firstIndex < n;) {
    let lastIndex = firstIndex;
    while (Math.abs(e[lastIndex]) > tolerance) lastIndex++;
    if (lastIndex === firstIndex) {
      firstIndex++;
      continue;
    }
    const theta = (d[firstIndex + 1] - d[firstIndex]) / (2 * e[firstIndex]);
    let g =
      d[lastIndex] - d[firstIndex] + e[firstIndex] / (theta + (theta < 0 ? -1 : 1) * Math.sqrt(theta * theta + 1));
    let sin = 1;
    let cos = 1;
    let diagonalShift = 0;
    for (let i = lastIndex - 1; i >= firstIndex; i--) {
      const bulge = sin * e[i];
      const scaledOffDiagonal = cos * e[i];
      e[i + 1] = Math.sqrt(bulge * bulge + g * g);
      rotations[2 * i] = cos = g / e[i + 1];
      rotations[2 * i + 1] = sin = bulge / e[i + 1];
      g = d[i + 1] - diagonalShift;
      const r = (d[i] - g) * sin + 2 * cos * scaledOffDiagonal;
      diagonalShift = sin * r;
      d[i + 1] = g + diagonalShift;
      g = cos * r - scaledOffDiagonal;
    }
    d[firstIndex] -= diagonalShift;
    e[firstIndex] = g;
    e[lastIndex] = 0;
    applyRotations(n, v, rotations, firstIndex, lastIndex);
  }
}

/** Applies a sequence of Givens rotations to four rows at a time, so that each entry is loaded and stored once. */
// biome-ignore format: one line for each row
function applyRotations(n: number, v: Float64Array, rotations: Float64Array, firstIndex: number, lastIndex: number): void {
  for (let r0 = 0; r0 < n * n; r0 += 4 * n) {
    const r1 = r0 + n, r2 = r1 + n, r3 = r2 + n;
    let y0 = v[r0 + lastIndex], y1 = v[r1 + lastIndex], y2 = v[r2 + lastIndex], y3 = v[r3 + lastIndex];
    for (let j = lastIndex; j > firstIndex; j--) {
      const i = j - 1, cos = rotations[2 * i], sin = rotations[2 * i + 1];
      const x0 = v[(r0 + i) | 0]; v[(r0 + j) | 0] = sin * x0 + cos * y0; y0 = cos * x0 - sin * y0;
      const x1 = v[(r1 + i) | 0]; v[(r1 + j) | 0] = sin * x1 + cos * y1; y1 = cos * x1 - sin * y1;
      const x2 = v[(r2 + i) | 0]; v[(r2 + j) | 0] = sin * x2 + cos * y2; y2 = cos * x2 - sin * y2;
      const x3 = v[(r3 + i) | 0]; v[(r3 + j) | 0] = sin * x3 + cos * y3; y3 = cos * x3 - sin * y3;
    }
    v[r0 + firstIndex] = y0; v[r1 + firstIndex] = y1; v[r2 + firstIndex] = y2; v[r3 + firstIndex] = y3;
  }
}
