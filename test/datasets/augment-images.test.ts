import { describe, expect, test } from 'vitest';
import { augmentImages } from '../../src/datasets/index.ts';
import { matrix, toRows } from '../../src/index.ts';
import { matchError } from '../errors.ts';

const [HEIGHT, WIDTH, CHANNELS] = [3, 4, 2];
/** Distinct values from 10 to 33. */
const image = Array.from({ length: HEIGHT * WIDTH * CHANNELS }, (_, index) => 10 + index);
const layout = { width: WIDTH, channels: CHANNELS };

function shiftImage(rowShift, columnShift) {
  return image.map((_, index) => {
    const pixel = Math.floor(index / CHANNELS);
    const [row, column] = [Math.floor(pixel / WIDTH) - rowShift, (pixel % WIDTH) - columnShift];
    const isInside = row >= 0 && row < HEIGHT && column >= 0 && column < WIDTH;
    return isInside ? image[(row * WIDTH + column) * CHANNELS + (index % CHANNELS)] : 10;
  });
}

describe('augmentImages', () => {
  test('produces exactly the translations up to `shift`, filled with the minimum', () => {
    const { x } = augmentImages({ x: [image] }, { ...layout, noise: 0, copies: 200 });
    const expected = [-1, 0, 1].flatMap((rowShift) =>
      [-1, 0, 1].map((columnShift) => shiftImage(rowShift, columnShift)),
    );
    expect(new Set(toRows(x).map(String))).toEqual(new Set(expected.map(String)));
  });

  test("inverts all channels of `noise` pixels within the images' range", () => {
    for (const row of toRows(augmentImages({ x: [image] }, { ...layout, shift: 0, noise: 3, copies: 20 }).x)) {
      const changedIndices = [...row.keys()].filter((index) => row[index] !== image[index]);
      expect(changedIndices).toHaveLength(3 * CHANNELS);
      expect(new Set(changedIndices.map((index) => Math.floor(index / CHANNELS))).size).toBe(3);
      expect(changedIndices.map((index) => row[index] + image[index])).toEqual(Array(6).fill(10 + 33));
    }
  });

  test.each([
    [Int32Array.of(4, 7), Int32Array.of(4, 4, 7, 7)],
    [
      ['a', 'b'],
      ['a', 'a', 'b', 'b'],
    ],
    [
      matrix([
        [1, 2],
        [3, 4],
      ]),
      matrix([
        [1, 2],
        [1, 2],
        [3, 4],
        [3, 4],
      ]),
    ],
  ])('repeats the labels %j with their images', (y, expected) => {
    const result = augmentImages({ x: [[1], [2]], y }, { shift: 0, noise: 0, copies: 2 });
    expect(result).toEqual({ x: matrix([[1], [1], [2], [2]]), y: expected });
  });

  test('depends on the seed and on nothing else', () => {
    const augment = (seed) => augmentImages({ x: [image] }, { ...layout, copies: 5, seed }).x;
    expect(augment(2)).toEqual(augment(2));
    expect(augment(2)).not.toEqual(augment(3));
  });

  test.each([
    [{ x: [image] }, {}, matchError('BAD_SHAPE')],
    [{ x: [image] }, { width: 5 }, matchError('BAD_SHAPE')],
    [{ x: [image] }, { ...layout, noise: 13 }, matchError('BAD_OPTION', 'invalidOption', { option: 'noise' })],
    [{ x: [image], y: [1, 2] }, layout, matchError('BAD_OPTION', 'invalidOption', { option: 'y' })],
    [{ x: [[Number.NaN]] }, {}, matchError('NON_FINITE')],
  ])('rejects invalid input %#', (data, options, error) => {
    expect(() => augmentImages(data, options)).toThrow(error);
  });
});
