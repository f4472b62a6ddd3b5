import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { digits, glyphs, skew } from '../../src/datasets/index.ts';
import { toRows } from '../../src/index.ts';
import { matchError } from '../errors.ts';

const noiselessGlyphs = toRows(glyphs({ train: 10, shift: 0, noise: 0 }).train.x);

function shiftImage(image: number[], rowShift: number, columnShift: number) {
  return image.map((_, p) => {
    const [row, col] = [(p >> 3) - rowShift, (p & 7) - columnShift];
    return row >= 0 && row < 8 && col >= 0 && col < 8 ? image[8 * row + col] : 0;
  });
}

describe('glyphs', () => {
  test('renders the default templates in rows 0 to 6 and columns 1 to 5', () => {
    const renderGlyph = (digit) =>
      noiselessGlyphs[digit]
        .map((pixel) => '.#'[pixel])
        .join('')
        .match(/.{8}/g)
        .join(' ');
    expect(renderGlyph(1)).toBe('...#.... ..##.... ...#.... ...#.... ...#.... ...#.... ..###... ........');
    expect(renderGlyph(4)).toBe('.#...#.. .#...#.. .#...#.. .#####.. .....#.. .....#.. .....#.. ........');
    expect(noiselessGlyphs.map((image) => image.filter(Boolean).length)).toEqual([
      20, 10, 19, 19, 14, 19, 21, 11, 23, 21,
    ]);
  });

  test('defaults to 400 training and 800 test samples with cyclic labels', () => {
    const { train, test } = glyphs();
    expect([train.x.rows, test.x.rows, test.x.cols]).toEqual([400, 800, 64]);
    expect(test.y.every((label, i) => label === i % 10)).toBe(true);
  });

  test('samples the 9 shifts approximately uniformly', () => {
    const counts = Array(9).fill(0);
    toRows(glyphs({ train: 900, noise: 0 }).train.x).forEach((image, i) => {
      counts[
        counts.findIndex(
          (_, k) => `${shiftImage(noiselessGlyphs[i % 10], (k % 3) - 1, Math.floor(k / 3) - 1)}` === `${image}`,
        )
      ]++;
    });
    expect(counts.reduce((a, b) => a + b)).toBe(900);
    expect(Math.min(...counts)).toBeGreaterThan(65);
  });

  test.each([1, 5, 64])('inverts exactly %i pixels per sample, at any position', (noise) => {
    const [noiselessImages, noisyImages] = [0, noise].map((noise) => toRows(glyphs({ noise }).test.x));
    const flippedPixels = noisyImages.map((image, i) =>
      [...image.keys()].filter((p) => image[p] === 1 - noiselessImages[i][p]),
    );
    expect(new Set(flippedPixels.map(({ length }) => length))).toEqual(new Set([noise]));
    expect(new Set(flippedPixels.flat()).size).toBe(64);
  });

  test('is deterministic per seed, with independent training and test sets', () => {
    const { train, test } = glyphs({ seed: 5, train: 50, test: 50 });
    expect(glyphs({ seed: 5, train: 7, test: 50 }).test).toEqual(test);
    expect(glyphs({ seed: 6, train: 50 }).train).not.toEqual(train);
    expect(train).not.toEqual(test);
  });

  test('accepts square grayscale templates of any size', () => {
    const templates = [
      [1, 0, 0, 0.25],
      [0, 1, 1, 0],
    ];
    const { train } = glyphs({ templates, train: 3, shift: 0, noise: 0 });
    expect([toRows(train.x), [...train.y]]).toEqual([
      [...templates, templates[0]],
      [0, 1, 0],
    ]);
  });
});

test('digits returns a new copy of the scikit-learn data on each call', () => {
  const lines = readFileSync('test/fixtures/data/digits.csv', 'utf8').trim().split('\n').slice(1);
  digits().x.data.fill(-1);
  const { x, y } = digits();
  expect(toRows(x).map((row, i) => [...row, y[i]].join())).toEqual(
    lines.map((line) => line.split(',').map(Number).join()),
  );
});

test('skew scales every third column by 25 unless factor and every are set', () => {
  const x = [
    [1, 2, 3, 4],
    [5, 6, 7, 8],
  ];
  expect(toRows(skew(x))).toEqual([
    [25, 2, 3, 100],
    [125, 6, 7, 200],
  ]);
  expect(toRows(skew(x, { factor: 0.5, every: 2 }))).toEqual([
    [0.5, 2, 1.5, 4],
    [2.5, 6, 3.5, 8],
  ]);
});

test.each([
  [() => glyphs({ seeds: 1 }), matchError('BAD_OPTION', 'unknownOption', { option: 'seeds' })],
  [() => glyphs({ train: 0 }), matchError('BAD_OPTION', 'invalidOption', { option: 'train' })],
  [() => glyphs({ noise: 0.1 }), matchError('BAD_OPTION', 'invalidOption', { option: 'noise', actual: '0.1' })],
  [() => glyphs({ noise: 65 }), matchError('BAD_OPTION', 'invalidOption', { option: 'noise', actual: '65' })],
  [() => glyphs({ train: 1e12 }), matchError('TOO_LARGE', 'byteLimitExceeded')],
  [
    () => glyphs({ templates: [[1, 0, 1]] }),
    matchError('BAD_SHAPE', 'invalidMatrixShape', { name: 'templates', rows: 1, cols: 3 }),
  ],
  [() => skew([[1]], { every: 0 }), matchError('BAD_OPTION', 'invalidOption', { option: 'every' })],
  [
    () => skew([[1, Number.NaN]]),
    matchError('NON_FINITE', 'matrixEntryNotFinite', { value: Number.NaN, row: 0, column: 1 }),
  ],
  [() => skew([[1], [1e308]]), matchError('NON_FINITE', 'matrixEntryNotFinite', { value: 1e308, row: 1, column: 0 })],
])('glyphs and skew reject invalid input %#', (callDataset, expectedError) => {
  expect(callDataset).toThrow(expectedError);
});
