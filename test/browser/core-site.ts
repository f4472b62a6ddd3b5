/** The pages that run core-workload.js, and the expected results from Node. */
import { build } from 'esbuild';
import { expect } from 'vitest';
import { runThreadedWorkload, runWorkload } from './core-workload.js';
import { ISOLATION_HEADERS } from './harness.ts';

const { outputFiles } = await build({
  entryPoints: ['test/browser/core-workload.js'],
  bundle: true,
  format: 'iife',
  globalName: 'jobs',
  write: false,
  logLevel: 'error',
});

/** On the page, `jobs` holds the workload's exports, and `inWorker(name, argument)` runs one in a Web Worker. */
export const pages = {
  '/': '<!doctype html><script src="/main.js"></script>',
  '/main.js': `${outputFiles[0].text}
    if (!self.document) onmessage = async ({ data: [name, argument] }) => postMessage(await jobs[name](argument));
    self.inWorker = (...call) => new Promise((resolve, reject) => {
      Object.assign(new Worker('/main.js'), { onmessage: ({ data }) => resolve(data), onerror: reject }).postMessage(call);
    });`,
};

export function decodeResults(results) {
  const decodeNumbers = (base64) => new Float64Array(Uint8Array.fromBase64(base64).buffer);
  return Object.fromEntries(Object.entries(results).map(([name, base64]) => [name, decodeNumbers(base64)]));
}

export const nodeResults = decodeResults(await runWorkload(true));
export const { digests } = await runThreadedWorkload(1);

/** Reports only the index of the first difference, to keep a failure's output short. */
export function expectSameBits(encoded) {
  const results = decodeResults(encoded);
  for (const [name, expected] of Object.entries(nodeResults)) {
    expect(expected.length, name).toBeGreaterThan(100);
    expect(results[name], name).toHaveLength(expected.length);
    expect(
      expected.findIndex((value, i) => !Object.is(value, results[name][i])),
      name,
    ).toBe(-1);
  }
}

export function expectCloseNumbers(encoded) {
  const results = decodeResults(encoded);
  for (const [name, expected] of Object.entries(nodeResults)) {
    const isDifferent = (value, i) =>
      !Object.is(value, results[name][i]) && !(Math.abs(value - results[name][i]) < 1e-8 * (1 + Math.abs(value)));
    expect(expected.findIndex(isDifferent), name).toBe(-1);
  }
}

/** Each case has a description, the call, the page's headers and the expected thread count. */
export const THREADING_CASES = [
  ['an isolated page', 'jobs.runThreadedWorkload(2)', ISOLATION_HEADERS, 2],
  ['a worker of an isolated page', 'inWorker("runThreadedWorkload", 2)', ISOLATION_HEADERS, 2],
  ['a plain page', 'jobs.runThreadedWorkload(2)', {}, 1],
] as const;
