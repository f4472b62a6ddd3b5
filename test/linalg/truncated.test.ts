import { describe, expect, test } from 'vitest';
import { configure, matmul, svd, symmetricEigen, toRows } from '../../src/index.ts';
import { computeLeadingEigenpairs } from '../../src/linalg/krylov/block-lanczos.ts';
import { createDenseOperator } from '../../src/linalg/krylov/operators.ts';
import { compute } from '../../src/runtime/compute.ts';
import { matchError } from '../errors.ts';
import { computeMaxAxisError, computeMaxRelativeError, createSample, createSymmetricMatrix } from './known-spectrum.ts';
import { buildRows, computeOrthogonalityError, createGramMatrix, createUniformGenerator } from './matrices.ts';

const computeHarmonicDecay = (i) => 1 / (i + 1);

/** Runs the solver on a matrix below the order at which the public functions choose it. */
function runKrylovSolver(a, count, fallbackCost?) {
  return compute({ flops: 0 }, (workspace) => {
    const operator = createDenseOperator(workspace, workspace.copyIn(a.data), a.rows);
    return computeLeadingEigenpairs(workspace, operator, { caller: 'test', count, fallbackCost });
  });
}

describe('computeLeadingEigenpairs', () => {
  const ORDER = 400;

  test.each([
    ['a power law', 20, computeHarmonicDecay, true],
    ['geometric decay', 12, (i) => 2 ** -i, true],
    ['rank 3', 3, (i) => Math.max(0, 3 - i), true],
    ['negative eigenvalues of larger magnitude', 5, (i) => (i < 390 ? computeHarmonicDecay(i) : -50), true],
    ['a negative definite matrix', 3, (i) => computeHarmonicDecay(i) - 2, true],
    ['small gaps, which take a restart', 2, (i) => 1 - i / ORDER, true],
    ['eigenvalues of multiplicity 3', 10, (i) => computeHarmonicDecay(Math.floor(i / 3)), false],
    [
      '20 copies of an eigenvalue, of which one block is requested',
      8,
      (i) => (i < 20 ? 2 : computeHarmonicDecay(i)),
      false,
    ],
    ['the identity', 5, () => 1, false],
  ])('is exact for %s', (_, count, getEigenvalue, hasUniqueAxes) => {
    const { a, getAxis } = createSymmetricMatrix(ORDER, getEigenvalue);
    const { values, vt } = runKrylovSolver(a, count);
    expect(computeMaxRelativeError(values, getEigenvalue)).toBeLessThan(1e-11);
    expect(computeOrthogonalityError(toRows(vt))).toBeLessThan(1e-13);
    if (hasUniqueAxes) expect(computeMaxAxisError(vt, getAxis)).toBeLessThan(1e-9);
    const residuals = matmul(vt, a).data.map((value, k) => value - values[Math.floor(k / ORDER)] * vt.data[k]);
    expect(Math.max(...residuals.map(Math.abs))).toBeLessThan(1e-11);
  });

  test.each([
    ['the zero matrix', 2, () => 0, 'range'],
    ['rank below the count', 5, (i) => Math.max(0, 3 - i), 'range'],
    ['mixed units', 5, (i) => 100 ** -i, 'range'],
    [
      'more copies of an eigenvalue than a block holds',
      14,
      (i) => (i < 12 ? 2 : computeHarmonicDecay(i)),
      'multiplicity',
    ],
  ])('does not certify %s', (_, count, getEigenvalue, reason) => {
    const { a } = createSymmetricMatrix(ORDER, getEigenvalue);
    expect(runKrylovSolver(a, count, 1e12)).toBeUndefined();
    expect(() => runKrylovSolver(a, count)).toThrow(matchError('NO_CONVERGENCE', 'krylovNotCertified', { reason }));
  });

  test('stops after a bounded number of passes on a nearly flat spectrum', () => {
    const [order, blockSize] = [600, 4];
    let passCount = 0;
    const solve = (fallbackCost?) =>
      compute({ flops: 0 }, (workspace) => {
        passCount = 0;
        const multiply = (x, y) => {
          passCount++;
          const entries = workspace.getView(x, order * blockSize);
          workspace.write(
            y,
            entries.map((value, k) => value * (1 - (Math.floor(k / blockSize) / order) ** 4)),
          );
        };
        const operator = { order, blockSize, passCost: 1e8, multiply };
        return computeLeadingEigenpairs(workspace, operator, { caller: 'test', count: 2, fallbackCost });
      });
    expect(solve).toThrow(matchError('NO_CONVERGENCE', 'krylovNotCertified', { reason: 'rate' }));
    expect(passCount).toBeLessThanOrEqual(210);
    expect(solve(100 * 1e8)).toBeUndefined();
    expect(passCount).toBeLessThanOrEqual(25);
  });
});

describe('symmetricEigen with `count`', () => {
  test('uses the Krylov solver from order 1024, at any scale and with the same bits on any number of threads', () => {
    const { a, getAxis } = createSymmetricMatrix(1024, (i) => 1e200 * computeHarmonicDecay(i));
    const [result, threadedResult] = [1, 3].map((threads) => {
      configure({ threads });
      return symmetricEigen(a, { count: 6 });
    });
    configure({ threads: 1 });
    expect(result.sweeps).toBe(0);
    expect(computeMaxRelativeError(result.values, (i) => 1e200 * computeHarmonicDecay(i))).toBeLessThan(1e-12);
    expect(computeMaxAxisError(result.vt, getAxis)).toBeLessThan(1e-9);
    expect(threadedResult).toEqual(result);
    a.data[5] += 1e195;
    expect(() => symmetricEigen(a, { count: 6 })).toThrow(matchError('NOT_SYMMETRIC'));
  });

  test('falls back to Jacobi for mixed units', () => {
    const n = 1024;
    const getEigenvalue = (i) => (i < 4 ? 1e-8 ** i : 0);
    const a = { rows: n, cols: n, data: new Float64Array(n * n) };
    for (let i = 0; i < 4; i++) a.data[i * (n + 1)] = getEigenvalue(i);
    const { values, vt, sweeps } = symmetricEigen(a, { count: 3 });
    expect([values.length, vt.rows, sweeps > 0]).toEqual([3, 3, true]);
    expect(computeMaxRelativeError(values, getEigenvalue)).toBeLessThan(1e-14);
  });

  test('returns the leading part of the full result for a small matrix', () => {
    const a = createGramMatrix(9, 20);
    const [full, leading] = [symmetricEigen(a), symmetricEigen(a, { count: 2 })];
    expect(leading.values).toEqual(full.values.slice(0, 2));
    expect(toRows(leading.vt)).toEqual(toRows(full.vt).slice(0, 2));
  });
});

describe('svd with `count`', () => {
  test.each([
    [1100, 1024, 1],
    [1025, 1300, 1e-250],
  ])('is exact at %i×%i and scale %d', (rows, cols, scale) => {
    const { x, getAxis } = createSample(rows, cols, computeHarmonicDecay);
    const a = { rows, cols, data: x.data.map((value) => value * scale) };
    const { u, values, vt } = svd(a, { count: 4 });
    expect(
      computeMaxRelativeError(values, (i) => scale * Math.sqrt((rows - 1) * computeHarmonicDecay(i))),
    ).toBeLessThan(1e-12);
    expect(computeMaxAxisError(vt, getAxis)).toBeLessThan(1e-9);
    const projection = matmul(u, x, { transposeA: true });
    expect(computeMaxAxisError(projection, (i) => getAxis(i).map((value) => (value * values[i]) / scale))).toBeLessThan(
      1e-9,
    );
    a.data[cols + 2] = Number.NaN;
    expect(() => svd(a, { count: 4 })).toThrow(matchError('NON_FINITE', 'matrixEntryNotFinite', { row: 1, column: 2 }));
  });

  test('returns the leading part of the full result for a small matrix', () => {
    const a = buildRows(7, 5, createUniformGenerator(1));
    const [full, leading] = [svd(a), svd(a, { count: 2 })];
    expect(leading.values).toEqual(full.values.slice(0, 2));
    expect(toRows(leading.u)).toEqual(toRows(full.u).map((row) => row.slice(0, 2)));
    expect(toRows(leading.vt)).toEqual(toRows(full.vt).slice(0, 2));
  });
});

test.each([0, 1.5, 3, '1'])('count %j is rejected for a 2×2 matrix', (count) => {
  for (const call of [symmetricEigen, svd])
    expect(() => call(createGramMatrix(2, 4), { count })).toThrow(
      matchError('BAD_OPTION', 'invalidOption', { option: 'count' }),
    );
});
