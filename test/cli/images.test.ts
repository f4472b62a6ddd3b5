import { decode } from 'fast-png';
import { parseHTML } from 'linkedom';
import { expect, test } from 'vitest';
import { inspect } from '../../src/analysis/index.ts';
import { summarizeImages } from '../../src/analysis/inspect/image-summary.ts';
import { fit, Preprocessor } from '../../src/index.ts';
import { createNpyHeader } from '../../src/io/binary/npy.ts';
import { getImageShape } from '../../src/io/image-shape.ts';
import { openTable } from '../../src/io/index.ts';
import { Random } from '../../src/runtime/random.ts';
import { createSandbox } from './sandbox.ts';

function createImages(count: number, rowShape: number[]) {
  const random = new Random(1);
  const cols = rowShape.reduce((product, length) => product * length);
  const data = Float64Array.from({ length: count * cols }, () => random.nextInteger(256));
  const npy = Buffer.concat([createNpyHeader(count, rowShape, 'float64'), new Uint8Array(data.buffer)]);
  return { x: { rows: count, cols, data }, npy };
}

test.each([
  [[6], undefined],
  [[2, 3], { height: 2, width: 3, channels: 1 }],
  [[2, 3, 1], { height: 2, width: 3, channels: 1 }],
  [[2, 3, 2], undefined],
  [[2, 3, 3], { height: 2, width: 3, channels: 3 }],
  [[2, 3, 4], { height: 2, width: 3, channels: 4 }],
  [[2, 3, 3, ...Array(90).fill(1)], undefined],
])('getImageShape of rows of shape %j', async (rowShape, expected) => {
  expect(getImageShape(await openTable(createImages(5, rowShape).npy))).toEqual(expected);
});

test('fit reports images and pools channels, and apply --keep-shape writes their shape', () => {
  const { x, npy } = createImages(20, [2, 4, 3]);
  const { runCli, readFile } = createSandbox({ 'x.npy': npy });
  expect(runCli('fit x.npy -m standardize --channels 3 -o m.json').stderr).toMatch(
    /20 images of 2×4 pixels.*3 channels/,
  );
  expect(runCli('apply m.json x.npy --keep-shape -o z.npy').status).toBe(0);
  const output = new Uint8Array(readFile('z.npy'));
  expect(readFile('z.npy').toString('latin1', 0, 128)).toContain("'shape': (20, 2, 4, 3)");
  const expected = fit(x, { method: 'standardize', channels: 3 }).transform(x).data;
  expect([...new Float64Array(output.buffer, 128)]).toEqual([...expected].map((value) => expect.closeTo(value, 12)));
});

test('apply writes the first 64 images as a PNG grid', () => {
  const { x, npy } = createImages(70, [2, 4, 3]);
  const { runCli, readFile } = createSandbox({ 'x.npy': npy, 'm.json': JSON.stringify(fit(x, 'none')) });
  expect(runCli('apply m.json x.npy -o preview.png').stderr).toContain('64 rows');
  const { width, height, channels, data } = decode(readFile('preview.png'));
  // Each pixel is enlarged 28 times, and images are 4 pixels apart.
  expect([width, height, channels]).toEqual([8 * 116 - 4, 8 * 60 - 4, 3]);
  const image = x.data.subarray(9 * 24, 10 * 24);
  const [min, max] = [Math.min(...image), Math.max(...image)];
  const offset = 3 * ((60 + 28) * width + 116 + 2 * 28);
  for (const channel of [0, 1, 2])
    expect(Math.abs(data[offset + channel] - (255 * (image[18 + channel] - min)) / (max - min))).toBeLessThanOrEqual(
      0.5,
    );
});

test.each([
  ['pca.json x.npy -o z.png', /\b8\b.*\b2\b/],
  ['pca.json x.npy --keep-shape -o z.npy', /\b8\b.*\b2\b/],
  ['pca.json flat.npy -o z.png', /PNG/],
  ['pca.json x.npy --keep-shape', /--keep-shape.*NPY/],
  ['pca.json x.npy --outlier-scores --inverse', /--outlier-scores.*--inverse/],
])('apply %s is a usage error', (commandLine, message) => {
  const { x, npy } = createImages(20, [2, 4]);
  const model = JSON.stringify(fit(x, { method: 'pca', components: 2 }));
  const files = { 'x.npy': npy, 'flat.npy': createImages(20, [8]).npy, 'pca.json': model };
  const { status, stderr } = createSandbox(files).runCli(`apply ${commandLine}`);
  expect([status, stderr.slice(stderr.indexOf('error:'))]).toEqual([2, expect.stringMatching(message)]);
});

test('inspect --html shows samples, whitened samples, the mean and eigenimages', () => {
  const { stdout } = createSandbox({ 'x.npy': createImages(30, [4, 4]).npy }).runCli('inspect x.npy --html -');
  const sources = [...parseHTML(stdout).document.querySelectorAll('.wide image')].map((image) =>
    image.getAttribute('href'),
  );
  const widths = sources.map((source) => decode(Uint8Array.fromBase64(String(source).split(',')[1])).width);
  expect(widths).toEqual([460, 460, 112, 460]);
  expect(new Set(sources).size).toBe(4);
});

test('summarizeImages imputes missing pixels, and keeps one that is always missing', async () => {
  const pixels = new Float64Array([Number.NaN, 1, 2, 0, Number.NaN, 3, Number.NaN, 6, Number.NaN, 5, 4, 3]);
  const table = await openTable(Buffer.concat([createNpyHeader(3, [2, 2], 'float64'), new Uint8Array(pixels.buffer)]));
  const { samples, mean } = await summarizeImages(table, await inspect(table));
  expect(samples[1]).toEqual([0, 3, 3, 6]);
  expect(mean).toEqual([0, 3, 3, 3].map((value) => expect.closeTo(value, 12)));
});

test('compare tries the image methods, and its fit command reproduces a recommended pipeline', () => {
  // The class is the sign of a faint stripe, under a brightness and a contrast that vary by orders of magnitude.
  const random = new Random(2);
  const labels = Array.from({ length: 150 }, (_, i) => i % 2);
  const pixels = labels.flatMap((label) => {
    const [brightness, contrast] = [1e6 * random.nextUniform(), 10 ** (-12 * random.nextUniform() ** 0.25 + 6)];
    return [0, 1, 2, 3].map((j) => brightness + contrast * ((j % 2 === label ? 1 : -1) + 0.1 * random.nextNormal()));
  });
  const npy = Buffer.concat([createNpyHeader(150, [2, 2], 'float64'), new Uint8Array(new Float64Array(pixels).buffer)]);
  const { runCli, runShell, readFile } = createSandbox({ 'x.npy': npy, 'y.csv': `label\n${labels.join('\n')}\n` });
  const { stdout } = runCli('compare x.npy --labels y.csv --steps 30 --learning-rates 0.01');
  expect(stdout).toContain('standardize(channels=1)');
  expect(runShell(/sphering fit .*/.exec(stdout)?.[0] ?? 'false').status).toBe(0);
  const x = { rows: 150, cols: 4, data: new Float64Array(pixels) };
  const expected = fit(x, ['row-standardize', { method: 'zca', epsilon: 0.1 }]).transform(x).data;
  const actual = Preprocessor.fromJSON(String(readFile('model.json'))).transform(x).data;
  expect([...actual]).toEqual([...expected].map((value) => expect.closeTo(value, 9)));
});
