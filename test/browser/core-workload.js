/** One program for Node, a page and a Web Worker. It uses the built package, and no function that engines round differently. */
import { configure, describeEngine, fit, Mlp, matmul, methods, runExperiment, svd, symmetricEigen } from 'sphering';
import { glyphs } from 'sphering/datasets';
import { runLesson } from 'sphering/lesson';

function collectNumbers(value) {
  if (typeof value === 'number') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(collectNumbers) : [];
}

/** Every number in `value`, in order, as base64: Playwright takes seconds to pass as many numbers one by one. */
function encodeNumbers(value) {
  return new Uint8Array(Float64Array.from(collectNumbers(value)).buffer).toBase64();
}

export async function runWorkload(reproducible) {
  configure({ reproducible });
  const data = glyphs({ seed: 3, train: 203, test: 50 });
  const x = fit(data.train.x, 'standardize').transform(data.train.x);
  // Dense, with distinct eigenvalues and no null direction, so that each eigenvector is well determined.
  const mixed = matmul(x, {
    rows: 64,
    cols: 37,
    data: Array.from({ length: 64 * 37 }, (_, i) => ((i * i) % 1009) / 7),
  });
  const gram = matmul(mixed, mixed, { transposeA: true });
  const { values, vt } = symmetricEigen(gram);
  const trainNetwork = (activation, optimizer) => {
    const net = new Mlp({ layers: [64, 17, 10], activation, seed: 5 });
    return [net.train(x, data.train.y, { steps: 40, learningRate: 0.01, batchSize: 31, optimizer }), net.parameters];
  };
  const results = {
    matmul: gram,
    symmetricEigen: [values, vt],
    svd: svd(mixed),
    ...Object.fromEntries(methods.map((method) => [method, fit(mixed, method).transform(mixed)])),
    tanh: trainNetwork('tanh', 'sgd'),
    relu: trainNetwork('relu', 'momentum'),
    sigmoid: trainNetwork('sigmoid', 'adam'),
    runExperiment: await runExperiment({ data, preprocess: ['none', 'standardize'], seeds: 2, steps: 30 }),
    runLesson: await runLesson({ rounds: ['conditioning', 'identity', 'spectrumTrap'] }),
  };
  return Object.fromEntries(Object.entries(results).map(([name, result]) => [name, encodeNumbers(result)]));
}

/** Runs calls large enough for the thread pool. Returns digests of the results, and whether a worker ran any task. */
export async function runThreadedWorkload(threads) {
  // A worker receives its scratch pointer in a message, and writes to that memory only during a task.
  const scratchReaders = [];
  if (globalThis.Worker) {
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = function (message) {
      if (message.scratch) scratchReaders.push(() => new Uint8Array(message.memory.buffer, message.scratch, 2 ** 20));
      postMessage.call(this, message);
    };
  }
  const hasWorkerRun = () => scratchReaders.some((scratch) => scratch().some(Boolean));

  configure({ threads, reproducible: true });
  const x = { rows: 900, cols: 523, data: Float64Array.from({ length: 900 * 523 }, (_, i) => ((i * i) % 100_003) / 7) };
  const gram = () => matmul(x, x, { transposeA: true });
  // Workers start only after the caller yields to the event loop.
  for (let attempt = 0; attempt < 300 && describeEngine().threads > 1 && !hasWorkerRun(); attempt++) {
    gram();
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  // The later calls grow the shared memory while the workers hold it.
  const results = [gram(), symmetricEigen(gram()).vt, matmul(x, x, { transposeB: true }), fit(x, 'zca').transform(x)];
  const digests = results.map(async ({ data }) => new Uint8Array(await crypto.subtle.digest('SHA-256', data)).toHex());
  return { digests: await Promise.all(digests), threads: describeEngine().threads, hasWorkerRun: hasWorkerRun() };
}
