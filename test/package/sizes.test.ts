import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, inject, test } from 'vitest';
import { buildMinifiedBundle, getGzippedSize, LAB_CHUNKS, measureLabBundleSize } from '../../bench/bundle-size.ts';

const { project } = inject('packed');
const packageDirectory = join(project, 'node_modules/sphering');

test.each([
  ['{ matmul }', 40_000],
  ['{ fit }', 90_000],
  ['*', 130_000],
])('importing %s loads under %i bytes, gzipped', async (names, limit) => {
  expect((await buildMinifiedBundle(`export ${names} from 'sphering';`, project)).gzippedBytes).toBeLessThan(limit);
});

test('the lab is one file of under 400 kB, gzipped', () => {
  const script = readFileSync(join(packageDirectory, 'dist/site/sphering-lab.js'));
  expect(getGzippedSize(script)).toBeLessThan(400_000);
});

test('through a bundler, the lab initially loads under 400 kB, gzipped', async () => {
  expect(await measureLabBundleSize(project, LAB_CHUNKS)).toBeLessThan(400_000);
});

const bundleExports = async (names, entry = 'sphering') =>
  (await buildMinifiedBundle(`export ${names} from '${entry}';`, project)).text;

// Each marker survives minification. The first assertion proves that, so the second can fail.
test.each([
  ['{ matmul }', 'the lesson', 'sphering/lesson', /deadPixelTrap/],
  ['{ matmul }', 'a data set', 'sphering/datasets', /glyphs/],
  ['{ matmul }', 'a chart', 'sphering/lab', /font-variant/],
  ['{ matmul }', 'the network', 'sphering', /cross-entropy/],
  ['{ matmul }', 'preprocessing', 'sphering', /pca-whiten/],
  ['{ Predictor }', 'training', 'sphering', /trainSteps/],
  ['{ Predictor }', 'fitting', 'sphering', /scanColumns/],
  ['{ Predictor }', 'experiments', 'sphering', /runExperiment/],
])('importing %s loads nothing of %s', async (names, _, entry, marker) => {
  expect(marker.test(await bundleExports('*', entry))).toBe(true);
  expect(marker.test(await bundleExports(names))).toBe(false);
});

test('the experiment worker is not in the initial bundle', async () => {
  const worker = await import(
    pathToFileURL(globSync(`${packageDirectory}/dist/chunks/experiment-worker-*.js`)[0]).href
  );
  expect(worker.default).toContain('onmessageerror=()=>{throw');
  expect(await bundleExports('*')).not.toContain('onmessageerror=()=>{throw');
});

test('the one-file lab excludes the Parquet reader', () => {
  const marker = 'DELTA_BINARY_PACKED';
  expect(readFileSync(join(project, 'node_modules/hyparquet/src/constants.js'), 'utf8')).toContain(marker);
  expect(readFileSync(join(packageDirectory, 'dist/site/sphering-lab.js'), 'utf8').includes(marker)).toBe(false);
});
