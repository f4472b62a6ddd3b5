import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { neighboursKept } from '../../src/analysis/neighbours/neighbours-kept.ts';
import { fit, Mlp } from '../../src/index.ts';
import { toNpy } from '../../src/io/index.ts';
import { toOnnx } from '../../src/onnx/index.ts';
import { createArray, sampleNormal } from '../analysis/tables.ts';
import { createSandbox } from './sandbox.ts';

const vectors = createArray(200, (i) => sampleNormal(8, i + 1));
const pcaModel = fit(vectors, { method: 'pca', components: 4, center: false });
const files = { 'x.npy': toNpy(vectors), 'm.json': JSON.stringify(pcaModel) };

test('sphering neighbours matches the library result, and reports 100% for a rotation', async () => {
  const { runCli } = createSandbox(files);
  const { stdout } = runCli('neighbours m.json x.npy -k 5 --queries 50 --distance euclidean --seed 2 --json');
  const options = { neighbours: 5, queries: 50, distance: 'euclidean', seed: 2 } as const;
  expect(JSON.parse(stdout)).toEqual(await neighboursKept(vectors, pcaModel, options));
  expect(runCli('neighbors - x.npy', runCli('fit x.npy -m pca --no-center').stdout).stdout).toMatch(
    /100\.0% .* 10 nearest neighbours.* cosine .* 200 rows/,
  );
});

test('sphering export matches toOnnx for one model and for a sequence of models', () => {
  const network = new Mlp({ layers: [4, 3, 2] });
  const { runCli, readFile } = createSandbox({ ...files, 'net.json': JSON.stringify(network) });
  runCli('export m.json -o a.onnx');
  runCli('export m.json net.json --dtype float64 -o b.onnx');
  expect([readFile('a.onnx'), readFile('b.onnx')]).toEqual(
    [toOnnx(pcaModel), toOnnx([pcaModel, network], { dtype: 'float64' })].map((bytes) => Buffer.from(bytes)),
  );
});

test('sphering export rejects models of mismatched widths and writes no file', () => {
  const { runCli, cwd } = createSandbox({ 'm.json': JSON.stringify(fit(vectors, { method: 'pca', components: 1 })) });
  const { status, stderr } = runCli('export m.json m.json -o a.onnx');
  expect([status > 0, stderr, readdirSync(cwd)]).toEqual([
    true,
    expect.stringContaining(` ${vectors[0].length}`),
    ['m.json'],
  ]);
});

test('sphering export prints every column name in full', () => {
  const columns = createArray(13, (j) => `${'a long column name '.repeat(3)}${j}`);
  const { runCli } = createSandbox({ 'm.json': JSON.stringify(fit([sampleNormal(13, 1)], 'none', { columns })) });
  expect(runCli('export m.json -o a.onnx').stderr).toContain(columns.map((name) => `"${name}"`).join(', '));
});
