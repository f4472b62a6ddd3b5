// The options of `transform`, and `toFloat32`.

import { expect, test } from 'vitest';
import { fit, matrix, Preprocessor, toRows } from '../../src/index.ts';
import { OVERFLOW_HINT } from '../../src/preprocessing/input/input-rows.ts';
import { matchError } from '../errors.ts';
import { generateCorrelatedRows, generateMixedScaleRows, generateNormalRows } from './inputs.ts';
import { expectClose, getMaxAbsoluteError } from './oracles.ts';

const x = generateCorrelatedRows(3001, 5);
const zca = fit(x, 'zca');
const z = zca.transform(x);

test.each([
  [{ dtype: 'float32' }, 'BAD_OPTION', 'unknownOption', { option: 'dtype' }],
  [{ out: new Float32Array(15_005) }, 'BAD_OPTION', 'invalidOption', { option: 'out' }],
  [{ out: { ...z, data: new Int32Array(15_005) } }, 'BAD_OPTION', 'invalidOption', { option: 'out' }],
  [
    { out: { rows: 5, cols: 3001, data: new Float64Array(15_005) } },
    'BAD_SHAPE',
    'transformOutputShapeMismatch',
    { expectedRows: 3001, expectedCols: 5 },
  ],
  [{ out: { ...z, data: new Float64Array(5) } }, 'BAD_SHAPE', 'matrixDataLength', { rows: 3001, cols: 5, actual: 5 }],
])('`transform` rejects invalid options (%#)', (options, code, id, values) => {
  expect(() => zca.transform(x, options)).toThrow(matchError(code, id, values));
});

test('`out` may alias the input exactly, but must not overlap it otherwise', () => {
  const inPlaceMatrix = matrix(x);
  expect(zca.transform(inPlaceMatrix, { out: inPlaceMatrix })).toEqual(z);
  const buffer = new Float64Array(15_010);
  const [leadingView, trailingView] = [buffer.subarray(0, -5), buffer.subarray(5)].map((data) => ({ ...z, data }));
  expect(() => zca.transform(leadingView, { out: trailingView })).toThrow(
    matchError('BAD_SHAPE', 'transformOutputOverlapsInput'),
  );
  expect(() => zca.transform(inPlaceMatrix, { out: inPlaceMatrix, rows: [...x.keys()].reverse() })).toThrow(
    matchError('BAD_SHAPE', 'transformOutputOverlapsInput'),
  );
});

test('`transform` throws NON_FINITE if the result overflows a float32 `out`', () => {
  const out = { rows: 1, cols: 3, data: new Float32Array(3) };
  const identityFit = fit([[1, 2, 3]], 'none');
  expect(() => identityFit.transform([[1, 2, 1e39]], { out })).toThrow(
    matchError('NON_FINITE', 'matrixEntryNotFinite', { column: 2, hint: OVERFLOW_HINT }),
  );
});

test('`transform` with `out` allocates no output buffer', () => {
  const largeMatrix = { rows: 400_000, cols: 5, data: new Float64Array(2e6) };
  const out = { ...largeMatrix, data: new Float32Array(2e6) };
  const getArrayBufferBytes = () => process.memoryUsage().arrayBuffers;
  const initialBytes = getArrayBufferBytes();
  zca.transform(largeMatrix, { out });
  expect(getArrayBufferBytes() - initialBytes).toBeLessThan(1e6);
});

test.each(['pca', 'zca', 'zca-cor', 'cholesky'])(
  '`toFloat32` of %s is accurate, halves the saved size and round-trips exactly',
  (method) => {
    const rows = generateMixedScaleRows(200, 80).map((row) => row.with(0, row[0] + 1e-2));
    const fitted = fit(rows, method);
    const float32Fit = fitted.toFloat32();
    const [exact, rounded] = [fitted, float32Fit].map((preprocessor) => preprocessor.transform(rows));
    const maxValue = Math.max(...toRows(exact).flat());
    expect(getMaxAbsoluteError(rounded, exact)).toBeGreaterThan(0);
    expectClose(rounded, exact, 1e-6 * maxValue);
    expect(JSON.stringify(float32Fit).length).toBeLessThan(0.55 * JSON.stringify(fitted).length);
    const loaded = Preprocessor.fromJSON(JSON.stringify(float32Fit));
    expect(loaded.transform(rows)).toEqual(rounded);
    expect(loaded.toJSON()).toEqual(float32Fit.toJSON());
  },
);

test('`toFloat32` rejects an ill-conditioned whitening', () => {
  const intervals = generateNormalRows(500, 2).map(([start, duration]) => [1e7 * start, 1e7 * start + duration]);
  for (const method of ['pca-whiten', 'zca', 'cholesky']) {
    const rows = intervals.map(([start, end]) => [start, 1.7 * end]);
    expect(() => fit(rows, method).toFloat32()).toThrow(matchError('BAD_VALUE', 'needsFloat64', { method }));
  }
  expect(fit(intervals, 'pca').toFloat32().outputWidth).toBe(2);
});
