// Oracles in plain JavaScript that share no code with the engine.
import assert from 'node:assert/strict';
import { expect } from 'vitest';
import { toRows } from '../../src/index.ts';
import { multiplyByTranspose, transposeRows } from '../linalg/matrices.ts';

import { mapEntries } from './inputs.ts';

export const multiplyRows = (a, b) => multiplyByTranspose(a, transposeRows(b));

export function centerColumns(x) {
  const means = transposeRows(x).map((values) => values.reduce((sum, value) => sum + value) / x.length);
  return mapEntries(x, (value, j) => value - means[j]);
}

export function computeReferenceCovariance(x, ddof = 1) {
  const rows = centerColumns(centerColumns(toRows(x)));
  return mapEntries(multiplyRows(transposeRows(rows), rows), (value) => value / (rows.length - ddof));
}

/** Returns NaN if `actual` or `expected` contains NaN. */
export function getMaxAbsoluteError(actual, expected) {
  const [a, b] = [toRows(actual), toRows(expected)];
  assert.deepEqual([a.length, a[0]?.length], [b.length, b[0]?.length]);
  const expectedValues = b.flat();
  return a.flat().reduce((maxError, value, index) => Math.max(maxError, Math.abs(value - expectedValues[index])), 0);
}

export function expectClose(actual, expected, tolerance = 1e-14) {
  expect(getMaxAbsoluteError(actual, expected)).toBeLessThanOrEqual(tolerance);
}

/** Returns the distance of the covariance of `z` from the identity or, if `rank` < `z.cols`, from a projector. */
export function computeWhiteningError(z, rank = z.cols) {
  const c = computeReferenceCovariance(z);
  const identity = mapEntries(c, (_, j, i) => Number(i === j));
  if (rank === z.cols) return getMaxAbsoluteError(c, identity);
  const trace = c.reduce((sum, row, i) => sum + row[i], 0);
  return Math.max(getMaxAbsoluteError(multiplyRows(c, c), c), Math.abs(trace / rank - 1));
}
