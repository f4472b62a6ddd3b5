/**
 * Runs every kernel with and without FMA. Arguments are processed in order; each is `run` or JSON settings for
 * `configure`.
 */
import { createHash } from 'node:crypto';
import { glyphs } from '../../src/datasets/index.ts';
import * as sphering from '../../src/index.ts';
import { buildRows, createUniformGenerator, symmetricMatrixFactories } from '../linalg/matrices.ts';

const { configure, describeEngine, fit, Mlp, matmul, methods, svd, symmetricEigen } = sphering;
const createRandomMatrix = (rows, cols) => buildRows(rows, cols, createUniformGenerator(rows + 100 * cols));

function* generateResults(reproducible) {
  for (const m of [1, 3, 7, 26]) {
    for (const n of [1, 3, 8, 13, 23, 142]) {
      yield [`matmul ${m}×${n}`, matmul(createRandomMatrix(m, 301), createRandomMatrix(301, n), { reproducible })];
      const transposeOptions = { transposeA: true, transposeB: true, reproducible };
      yield [`transposed ${m}×${n}`, matmul(createRandomMatrix(301, m), createRandomMatrix(n, 301), transposeOptions)];
    }
  }
  for (const n of [7, 38, 77]) {
    for (const kind of ['covariance', 'indefinite', 'half rank', 'three clusters']) {
      yield [`${kind} ${n}`, symmetricEigen(symmetricMatrixFactories[kind](n), { reproducible })];
    }
    yield [`svd ${n}`, svd(createRandomMatrix(n + 9, n), { reproducible })];
  }
  const table = createRandomMatrix(90, 23);
  for (const method of methods) yield [method, fit(table, method, { reproducible }).transform(table)];
  const { x, y } = glyphs({ seed: 3, train: 70, test: 10 }).train;
  for (const [activation, optimizer] of Object.entries({ tanh: 'sgd', relu: 'momentum', sigmoid: 'adam' })) {
    const net = new Mlp({ layers: [64, 19, 10], activation, reproducible });
    yield [activation, [net.train(x, y, { steps: 9, learningRate: 0.01, optimizer }).losses, net.parameters]];
  }
}

function computeDigest(result) {
  const text = JSON.stringify(result, (_, value) => (Object.is(value, -0) ? '-0' : value));
  return createHash('sha1').update(text).digest('base64');
}

for (const command of process.argv.slice(2)) {
  if (command === 'run') {
    const digests = [false, true].map((reproducible) =>
      Object.fromEntries(generateResults(reproducible).map(([k, v]) => [k, computeDigest(v)])),
    );
    // V8 writes its trace to stdout.
    console.error(JSON.stringify({ engine: describeEngine(), digests }));
  } else configure(JSON.parse(command));
}
