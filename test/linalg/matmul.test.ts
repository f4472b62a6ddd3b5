import * as fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { matmul, matrix, toRows } from '../../src/index.ts';
import { matchError } from '../errors.ts';
import { buildRows, createUniformGenerator, dot, multiplyByTranspose, transposeRows } from './matrices.ts';

function createIntegerRows(rows, cols, seed) {
  const next = createUniformGenerator(seed);
  return buildRows(rows, cols, () => Math.round(9 * next()));
}

function expectExactProduct(m, k, n, transposeA, transposeB) {
  const [a, bt] = [createIntegerRows(m, k, 1), createIntegerRows(n, k, 2)];
  const product = matmul(matrix(transposeA ? transposeRows(a) : a), transposeB ? bt : transposeRows(bt), {
    transposeA,
    transposeB,
  });
  const expected = multiplyByTranspose(a, bt).flat();
  expect([product.rows, product.cols]).toEqual([m, n]);
  expect(product.data.findIndex((value, i) => value !== expected[i])).toBe(-1);
}

const edgeCaseDimension = fc.oneof(
  fc.integer({ min: 1, max: 13 }),
  fc.constantFrom(31, 33, 64, 67, 127, 129, 255, 257),
);

describe('matmul', () => {
  test('is exact on integers for every transpose option', async () => {
    await fc.assert(
      fc.property(
        edgeCaseDimension,
        edgeCaseDimension,
        edgeCaseDimension,
        fc.boolean(),
        fc.boolean(),
        expectExactProduct,
      ),
      { numRuns: 300 },
    );
  });

  // biome-ignore format: a table
  test.each([
    [515, 515, 131], [1030, 3, 1031], [1, 1100, 1101], [1101, 1100, 2], [2, 600_001, 1], [300_001, 2, 5], [5, 2, 300_001],
  ])('is exact for dimensions that exceed the block sizes: %i×%i×%i', (m, k, n) => {
    expectExactProduct(m, k, n, false, true);
    expectExactProduct(m, k, n, true, false);
  });

  test('gives bit-identical results for a single row and for the same row in a batch', () => {
    const [a, b] = [buildRows(9, 601, createUniformGenerator(1)), buildRows(601, 37, createUniformGenerator(2))];
    const batchProduct = toRows(matmul(a, b));
    expect(a.map((row) => toRows(matmul([row], b))[0])).toEqual(batchProduct);
    expect(toRows(matmul(transposeRows(a), transposeRows(b), { transposeA: true, transposeB: true }))).toEqual(
      batchProduct,
    );
  });

  test('propagates NaN and Infinity only to the affected entries', () => {
    const a = buildRows(5, 2, (i, j) => (j ? 1 : [1, NaN, Infinity, 1, 1][i]));
    const b = buildRows(2, 3, (i, j) => (i ? 1 : j));
    expect(toRows(matmul(a, b))).toEqual(multiplyByTranspose(a, transposeRows(b)));
  });

  test('writes to `out` when it aliases an operand', () => {
    const smallRows = createIntegerRows(7, 7, 3);
    const a = matrix(smallRows);
    expect(matmul(a, a, { out: a })).toBe(a);
    expect(toRows(a)).toEqual(multiplyByTranspose(smallRows, transposeRows(smallRows)));

    const swapMatrix = buildRows(2, 2, (i, j) => +(i !== j));
    const wideMatrix = matrix(buildRows(2, 600_000, (i, j) => i + 2 * j));
    matmul(swapMatrix, wideMatrix, { out: wideMatrix });
    expect(wideMatrix.data.every((value, i) => value === (i < 600_000 ? 1 + 2 * i : 2 * (i - 600_000)))).toBe(true);
  });

  /** Returns the total byte length of the Float64Arrays that `callback` allocates by length. */
  function measureAllocatedBytes(callback) {
    const NativeFloat64Array = Float64Array;
    let bytes = 0;
    const construct = (_, args) => {
      if (typeof args[0] === 'number') bytes += 8 * args[0];
      return new NativeFloat64Array(...args);
    };
    vi.stubGlobal('Float64Array', new Proxy(NativeFloat64Array, { construct }));
    try {
      callback();
    } finally {
      vi.unstubAllGlobals();
    }
    return bytes;
  }

  test.each([
    ['a separate matrix', 1100, 300, 1030],
    ['a', 40_001, 9, 9],
    ['a', 70, 1100, 1100],
    ['b', 3, 3, 400_001],
    ['b', 1100, 1100, 70],
  ])('allocates no array when `out` is %s, at %i×%i×%i', (aliasedOperand, m, k, n) => {
    const [a, b] = [
      matrix(buildRows(m, k, createUniformGenerator(1))),
      matrix(buildRows(k, n, createUniformGenerator(2))),
    ];
    const expected = matmul(a, b);
    expect(measureAllocatedBytes(() => matmul(a, b))).toBe(8 * m * n);
    const out = { a, b }[aliasedOperand] ?? { ...expected, data: expected.data.map(() => NaN) };
    expect(measureAllocatedBytes(() => matmul(a, b, { out }))).toBe(0);
    expect(out.data.findIndex((value, i) => value !== expected.data[i])).toBe(-1);
  });

  test('is correct for every overlap of `out` with the operands', () => {
    const n = 1030;
    const entries = matrix(buildRows(n + 1, n, createUniformGenerator(1))).data;
    const getSquareView = (data, row) => ({ rows: n, cols: n, data: data.subarray(row * n, (row + n) * n) });
    const getRowViews = ({ data }) => Array.from({ length: n }, (_, i) => data.subarray(i * n, (i + 1) * n));
    const separateOperand = getSquareView(entries, 1);
    for (const [getOperands, options] of [
      [(x) => [getSquareView(x, 1), getSquareView(x, 1)]],
      [(x) => [getSquareView(x, 0), separateOperand]],
      [(x) => [getRowViews(getSquareView(x, 1)).reverse(), separateOperand]],
      [(x) => [getSquareView(x, 1), separateOperand], { transposeA: true }],
    ]) {
      const data = entries.slice();
      const expected = matmul(...getOperands(entries), options).data;
      const product = matmul(...getOperands(data), { ...options, out: getSquareView(data, 1) }).data;
      expect(product.findIndex((value, i) => value !== expected[i])).toBe(-1);
    }
  });

  test('leaves `out` unmodified when an entry is invalid', () => {
    const a = buildRows(50_000, 1, (i) => (i < 49_999 ? 1 : null));
    const out = matrix(buildRows(50_000, 1, () => 7));
    expect(() => matmul(a, [[1]], { out })).toThrow(
      matchError('BAD_VALUE', 'matrixEntryNotNumber', { actual: 'null', row: 49_999 }),
    );
    expect(new Set(out.data)).toEqual(new Set([7]));
  });

  test('handles empty operands', () => {
    const createEmptyMatrix = (rows, cols) => ({ rows, cols, data: [] });
    expect(toRows(matmul(createEmptyMatrix(2, 0), createEmptyMatrix(0, 1), { out: matrix([[5], [5]]) }))).toEqual([
      [0],
      [0],
    ]);
    expect(matmul(createEmptyMatrix(0, 1), [[1, 2]])).toEqual({ rows: 0, cols: 2, data: new Float64Array() });
  });

  test('returns results that stay valid after the memory grows', () => {
    const earlierResult = matmul([[2]], [[3, 4]]);
    matmul(createIntegerRows(900, 900, 1), createIntegerRows(900, 1, 2));
    expect(toRows(earlierResult)).toEqual([[6, 8]]);
  });

  // biome-ignore format: a table
  test.each([
    [() => matmul([[1], [2]], [[1, 2], [3, 4]]), 'BAD_SHAPE', 'innerDimensionMismatch', { shapeA: [2, 1], shapeB: [2, 2] }],
    [() => matmul([[1, 2], [3]], [[1]]), 'BAD_SHAPE', 'matrixRowLength', { row: 1, actual: 1, expected: 2 }],
    [() => matmul([1, 2], [[1]]), 'BAD_SHAPE', 'matrixRowNotArray', { isSingleRow: true }],
    [() => matmul(new Float32Array(1), [[1]]), 'BAD_SHAPE', 'notMatrix', { actual: 'Float32Array', isSingleRow: true }],
    [() => matmul(Promise.resolve([[1]]), [[1]]), 'BAD_SHAPE', 'notMatrix', { actual: 'Promise (missing await)', isSingleRow: false }],
    [() => matmul([['1']], [[1]]), 'BAD_VALUE', 'matrixEntryNotNumber', { isText: true }],
    [() => matmul({ rows: 2, cols: 2, data: [1] }, [[1]]), 'BAD_SHAPE', 'matrixDataLength', { rows: 2, cols: 2, actual: 1 }],
    [() => matmul([[1], [null]], [[1]]), 'BAD_VALUE', 'matrixEntryNotNumber', { actual: 'null', row: 1, column: 0 }],
    [() => matmul([[1]], [[1, '']]), 'BAD_VALUE', 'matrixEntryNotNumber', { actual: '""', row: 0, column: 1 }],
    [() => matmul([[1]], [[1]], { transposea: true }), 'BAD_OPTION', 'unknownOption', { option: 'transposea' }],
    [() => matmul([[1]], [[1]], { out: [[0]] }), 'BAD_OPTION', 'invalidOption', { option: 'out' }],
    [() => matmul([[1]], [[1]], { out: matrix([[0, 0]]) }), 'BAD_SHAPE', 'productShapeMismatch', { actual: [1, 2], expected: [1, 1] }],
    [() => matmul(buildRows(65_536, 1, () => 1), buildRows(1, 65_536, () => 1)), 'TOO_LARGE', 'byteLimitExceeded', { bytes: 2 ** 35 }],
  ])('rejects invalid input, and the next call succeeds: %s', (call, code, id, values) => {
    expect(call).toThrow(matchError(code, id, values));
    expect(toRows(matmul([[2]], [[3]]))).toEqual([[6]]);
  });

  test.each([Float32Array, Int8Array, Uint16Array, BigInt64Array])('accepts %o as rows or as flat data', (Type) => {
    const toTypedArray = (values) => Type.from(values, Type === BigInt64Array ? BigInt : Number);
    expect(toRows(matmul([toTypedArray([1, 2])], { rows: 2, cols: 1, data: toTypedArray([3, 4]) }))).toEqual([[11]]);
  });

  test('sums k blocks of 256 in order, as saved models require', () => {
    const [a, bt] = [buildRows(13, 601, createUniformGenerator(1)), buildRows(23, 601, createUniformGenerator(2))];
    const computeBlockedDot = (x, y) => [0, 256, 512].reduce((sum, p) => sum + dot(x.slice(p, p + 256), y.slice(p)), 0);
    expect(toRows(matmul(a, transposeRows(bt), { reproducible: true }))).toEqual(
      a.map((x) => bt.map((y) => computeBlockedDot(x, y))),
    );
  });

  test('rejects an `out` with Float32Array data', () => {
    const out = { rows: 1, cols: 1, data: new Float32Array(1) };
    expect(() => matmul([[1]], [[2]], { out })).toThrow(
      matchError('BAD_OPTION', 'invalidOption', { option: 'out', actual: 'Matrix<Float32Array>' }),
    );
  });
});
