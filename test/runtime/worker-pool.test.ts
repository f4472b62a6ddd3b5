import { setTimeout as sleep } from 'node:timers/promises';
import { buildSync } from 'esbuild';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { configure, SpheringError } from '../../src/index.ts';
import { runOnWorkerPool } from '../../src/runtime/worker-pool/worker-pool.ts';

const WORKER_SOURCE = `
  import { serveRequests } from './src/runtime/worker-pool/serve.ts';
  import { createError } from './src/runtime/errors.ts';
  serveRequests(() => {
    let previousTable;
    return ({ table, delayMs = 0, errorDetail, shouldExit }) => {
      if (errorDetail) throw createError('workerStopped', { detail: errorDetail });
      if (shouldExit) process.exit();
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, delayMs);
      const isCached = table === previousTable;
      previousTable = table;
      return { table, isCached };
    };
  });`;
const { outputFiles } = buildSync({ stdin: { contents: WORKER_SOURCE, resolveDir: '.' }, bundle: true, write: false });
const service = { loadSource: async () => ({ default: outputFiles[0].text }), createHandler: () => () => 'local' };

async function runRequests(requests, options = {}, workerService = service) {
  const [pendingRequests, replies] = [requests.entries(), []];
  await runOnWorkerPool(workerService, { size: 2, ...options }, async (run) => {
    for (const [index, request] of pendingRequests) replies[index] = await run(request);
  });
  return replies;
}

let workers = [];
const recordWorker = (worker) => workers.push(worker);
const repeatValue = (count, value) => Array.from({ length: count }, () => value);

beforeEach(() => {
  workers = [];
  configure({ threads: 2 });
  process.on('worker', recordWorker);
});
// Every test also verifies that idle workers terminate.
afterEach(async () => {
  await vi.waitFor(() => expect(workers.filter(({ threadId }) => threadId >= 0)).toEqual([]), 60_000);
  process.off('worker', recordWorker);
});

describe('runOnWorkerPool', () => {
  test('reuses workers across 25 concurrent calls and a later call without mixing their data', async () => {
    const tables = Array.from({ length: 25 }, (_, call) => [call]);
    const replies = await Promise.all(tables.map((table) => runRequests(repeatValue(4, { table, delayMs: 2 }))));
    expect(replies.map((call) => call.map(({ table }) => table))).toEqual(tables.map((table) => repeatValue(4, table)));
    await runRequests(repeatValue(4, {}));
    // A third worker may start if the first two exceed the stall timeout during startup.
    expect([2, 3]).toContain(workers.length);
  });

  test('sends an unchanged field once per call', async () => {
    const table = [1];
    const getCacheHits = async (requests) => (await runRequests(requests, { size: 1 })).map(({ isCached }) => isCached);
    expect(await getCacheHits([{ table }, { table }, { table: [1] }, { table }])).toEqual([false, true, false, false]);
    table[0] = 2;
    expect(await runRequests([{ table }, {}], { size: 1 })).toEqual([
      { table: [2], isCached: false },
      { isCached: false },
    ]);
  });

  test('preserves the code and problem of an error thrown in a worker', async () => {
    const error = await runRequests([{ errorDetail: 'test failure' }]).catch((error) => error);
    expect(error).toBeInstanceOf(SpheringError);
    expect(error).toMatchObject({
      code: 'ENGINE_FAILED',
      problem: { id: 'workerStopped', values: { detail: 'test failure' } },
    });
  });

  test('isolates an abort, an error or a worker exit to its own call', async () => {
    const table = [7];
    const outcomes = await Promise.allSettled([
      runRequests(repeatValue(2, { delayMs: Infinity }), { signal: AbortSignal.timeout(300) }),
      runRequests(repeatValue(40, { table, delayMs: 20 })),
      runRequests([{ delayMs: Infinity }, { errorDetail: 'test failure' }]),
      runRequests([{ shouldExit: true }]),
    ]);
    expect(outcomes).toMatchObject([
      { reason: { name: 'TimeoutError' } },
      { value: repeatValue(40, { table }) },
      { reason: { problem: { values: { detail: 'test failure' } } } },
      { reason: { problem: { id: 'workerStopped' } } },
    ]);
  });

  test.each([
    ['many requests', repeatValue(1e5, { delayMs: 10 })],
    ['requests that never end', repeatValue(2, { delayMs: Infinity })],
  ])('does not starve a short call behind a call with %s', async (_, requests) => {
    const controller = new AbortController();
    const longCall = runRequests(requests, { signal: controller.signal });
    await sleep(100);
    expect(await runRequests(repeatValue(3, { table: 1 }))).toMatchObject(repeatValue(3, { table: 1 }));
    controller.abort('cancelled');
    await expect(longCall).rejects.toBe('cancelled');
    expect(workers.length).toBeLessThanOrEqual(3);
  });

  test('does not deadlock when a call awaits another call between requests', async () => {
    configure({ threads: 1 });
    const replies = [];
    await runOnWorkerPool(service, { size: 1 }, async (run) => {
      replies.push(await run({ table: 1 }), ...(await runRequests([{ table: 2 }])), await run({ table: 1 }));
    });
    expect(replies.map(({ table }) => table)).toEqual([1, 2, 1]);
  });

  test('falls back to the calling thread when no worker can start', async () => {
    const failingService = { ...service, loadSource: async () => ({ default: 'throw new Error("forbidden")' }) };
    expect(await runRequests(repeatValue(3, {}), {}, failingService)).toEqual(repeatValue(3, 'local'));
  });
});
