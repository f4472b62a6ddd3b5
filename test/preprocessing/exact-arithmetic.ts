// Eigenvalues in exact arithmetic. Sylvester's law of inertia gives the number of eigenvalues above a bound.

/** Every float64 in the tests is an integer multiple of 2^−SHIFT. */
const SHIFT = 320;
const toFixedPoint = (value) => BigInt(value * 2 ** SHIFT);
const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0n);

/** Returns a symmetric matrix as integer `entries` with a common `divisor`. */
function computeGramMatrix(columns, divisor) {
  return { entries: columns.map((a) => columns.map((b) => dot(a, b))), divisor: divisor << BigInt(2 * SHIFT) };
}

const toFixedPointColumns = (x) => x[0].map((_, j) => x.map((row) => toFixedPoint(row[j])));

export function computeExactCovariance(x) {
  const n = BigInt(x.length);
  const centered = toFixedPointColumns(x).map((values) => {
    const sum = values.reduce((total, value) => total + value);
    return values.map((value) => n * value - sum);
  });
  return computeGramMatrix(centered, n * n * (n - 1n));
}

export const computeExactSecondMoments = (x) => computeGramMatrix(toFixedPointColumns(x), BigInt(x.length));

/** Counts eigenvalues above `bound` from the signs of the leading minors, computed by Bareiss elimination. */
export function countEigenvaluesAbove({ entries, divisor }, bound) {
  const a = entries.map((row, i) =>
    row.map((value, j) => (value << BigInt(SHIFT)) - (i === j ? toFixedPoint(bound) * divisor : 0n)),
  );
  let [count, previousPivot] = [0, 1n];
  for (let k = 0; k < a.length; k++) {
    if (a[k][k] > 0n === previousPivot > 0n) count++;
    for (let i = k + 1; i < a.length; i++) {
      for (let j = i; j < a.length; j++) a[i][j] = (a[i][j] * a[k][k] - a[k][i] * a[k][j]) / previousPivot;
    }
    previousPivot = a[k][k];
  }
  return count;
}

/** Returns eigenvalue `i`, in descending order, to 9 significant digits. */
export function computeExactEigenvalue(matrix, i) {
  let [low, high] = [1e-60, 1e60];
  while (high / low > 1 + 1e-9) {
    const middle = Math.sqrt(low * high);
    if (countEigenvaluesAbove(matrix, middle) > i) low = middle;
    else high = middle;
  }
  return high;
}
