import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { toCsv } from '../../src/io/index.ts';
import { matchError } from '../errors.ts';
import { readTable } from './helpers.ts';

const toCsvText = (...input: Parameters<typeof toCsv>): string => new TextDecoder().decode(toCsv(...input));

/** Generates doubles of all magnitudes, short decimals, float32 values, and values adjacent to powers of 2 and 10. */
async function generateEdgeCaseDoubles() {
  const bits = new BigInt64Array(1);
  const float64View = new Float64Array(bits.buffer);
  const getAdjacentDoubles = (value: number): number[] =>
    [-2n, -1n, 0n, 1n, 2n].map((step) => {
      float64View[0] = value;
      bits[0] += step;
      return float64View[0];
    });
  const exponents = Array.from({ length: 140 }, (_, k) => k - 70);
  const typicalValues = Array.from({ length: 60_000 }, (_, i) => Math.sin(i * i + 1) * 10 ** ((i % 25) - 8));
  return [
    ...exponents.flatMap((k) => [2 ** k, Number(`1e${k}`), Number(`5e${k}`)]).flatMap(getAdjacentDoubles),
    ...typicalValues,
    ...typicalValues.map(Math.fround),
    ...typicalValues.map((value, i) => Number(value.toPrecision(1 + (i % 16)))),
    ...(await fc.sample(fc.double({ noNaN: true, noDefaultInfinity: true }), 5000)),
  ].filter((value) => value !== 0);
}

test('toCsv formats numbers like String, and they round-trip exactly', async () => {
  const values = await generateEdgeCaseDoubles();
  const text = toCsvText({ rows: values.length, cols: 1, data: values }, { header: ['x'] });
  const lines = text.split('\n').slice(1);
  expect(values.filter((value, i) => lines[i] !== String(value))).toEqual([]);
  const { data } = (await readTable(text)).x;
  expect(values.filter((value, i) => data[i] !== value)).toEqual([]);
});

test('loadTable parses numbers of any length like Number', async () => {
  const formattedValues = await (await generateEdgeCaseDoubles()).map((value, i) =>
    i % 2 ? value.toExponential(i % 23) : value.toPrecision(16 + (i % 7)),
  );
  // Each value is at or near the midpoint of two adjacent doubles.
  const ties = [
    '9007199254740993',
    '9007199254740995',
    '4503599627370497.5',
    '1125899906842624.125',
    '1125899906842624.1251',
  ];
  const cells = [...ties, ...formattedValues.filter((cell) => Number.isFinite(Number(cell)))];
  const { data } = (await readTable(`x\n${cells.join('\n')}`)).x;
  expect(cells.filter((cell, i) => data[i] !== Number(cell))).toEqual([]);
});

test('toCsv round-trips negative zero and missing values', async () => {
  const rows = [[-0, 0, Number.NaN, 1]];
  expect((await readTable(toCsv([...rows, [1, 2, 3, 4]], { header: [...'abcd'] }))).rows[0]).toEqual(rows[0]);
});

test('toCsv escapes formula-like text but not signed numbers', () => {
  const cells = ['=1+1', '@x', '+a', '-2+3', ' =1', 'a;=1', '-1', '+1e3', '-', '-5%', 'say "猫"'];
  const lines = toCsvText({ rows: cells.length, cols: 0, data: [] }, { header: ['=x'], columns: [cells] });
  expect(lines).toBe(`'=x\n'=1+1\n'@x\n'+a\n'-2+3\n' =1\n"a;=1"\n-1\n+1e3\n-\n-5%\n"say ""猫"""\n`);
});

test.each([
  [{ header: ['a'] }, 'csvHeaderLength'],
  [{ columns: [2] }, 'csvInvalidColumn'],
  [{ columns: [0, ['x', 'y']] }, 'csvInvalidColumn'],
])('toCsv rejects the options %j for a 1×2 matrix', (options, id) => {
  expect(() => toCsv([[1, 2]], options)).toThrow(matchError('BAD_SHAPE', id, { caller: 'toCsv' }));
});
