import { expect, onTestFinished, test, vi } from 'vitest';
import { assertModelSize } from '../../src/cli/commands/fit-cost.ts';
import { FrameCache } from '../../src/cli/frame-cache.ts';
import { decodeDataFrame } from '../../src/data/data-frame.ts';
import { matchError } from '../errors.ts';

/** Yields batches with a dictionary that grows and is then replaced, and an empty batch. */
async function* generateFrames() {
  const schema = [
    { name: 'size', kind: 'number' },
    { name: 'city', kind: 'text' },
  ];
  const createFrame = (values, codes, categories) => ({
    schema,
    rowCount: values.length,
    numbers: { rows: values.length, cols: 1, data: Float64Array.from(values) },
    categoricals: [{ codes: Int32Array.from(codes), categories }],
  });
  const categories = ['Oslo'];
  yield createFrame([1, Number.NaN, -0], [0, -1, 0], categories);
  categories.push('北京', '"\ud800\n');
  yield createFrame([4, 5], [2, 1], categories);
  yield createFrame([], [], categories);
  yield createFrame([6], [0], ['Rome']);
}

function collectRows(frames) {
  return Array.fromAsync(frames, (frame) => ({ ...decodeDataFrame(frame), x: frame.numbers.data.slice() }));
}

test.each([
  ['once', undefined, 1],
  ['in every pass if the temporary directory does not exist', '/nonexistent', 3],
])('`FrameCache` reads its source %s', async (_, temporaryDirectory, expectedCallCount) => {
  vi.stubEnv('TMPDIR', temporaryDirectory);
  const readSource = vi.fn(generateFrames);
  const cache = new FrameCache(readSource);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    return cache.close();
  });
  for (let pass = 0; pass < 3; pass++)
    expect(await collectRows(cache.readFrames())).toEqual(await collectRows(generateFrames()));
  expect(readSource).toHaveBeenCalledTimes(expectedCallCount);
});

test('`assertModelSize` rejects only a model that cannot be saved', () => {
  expect(() => assertModelSize([{ method: 'pca-cor' }], 50, 999_000)).toThrow(matchError('TOO_LARGE'));
  expect(() => assertModelSize([{ method: 'quantile' }], 1000, 60_000)).toThrow(matchError('TOO_LARGE'));
  expect(() => assertModelSize([{ method: 'pca-cor' }], 50, 999_000, true)).not.toThrow();
  for (const step of [
    { method: 'pca-cor', components: 10 },
    { method: 'pca-cor', components: 0.5 },
    { method: 'standardize' },
  ])
    expect(() => assertModelSize([step], 50, 999_000)).not.toThrow();
});
