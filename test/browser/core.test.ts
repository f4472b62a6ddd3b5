import { afterAll, expect, onTestFinished, test } from 'vitest';
import {
  decodeResults,
  digests,
  expectCloseNumbers,
  expectSameBits,
  nodeResults,
  pages,
  THREADING_CASES,
} from './core-site.ts';
import { launchChromium, openPage, STRICT_CSP, startServer } from './harness.ts';

const browser = await launchChromium();
afterAll(() => browser.close());

async function openCorePage(headers = {}) {
  const site = await startServer({ pages, headers });
  const { page, errors } = await openPage(browser, site.origin);
  const workers = [];
  page.on('worker', (worker) => workers.push(worker));
  onTestFinished(async () => {
    await page.close();
    await site.close();
  });
  return { page, errors, workers, site };
}

test('a plain page matches Node bit for bit, on workers, with no further request', async () => {
  const { page, errors, workers, site } = await openCorePage();
  expectSameBits(await page.evaluate('jobs.runWorkload(true)'));
  expect(workers.length).toBeGreaterThan(0);
  expect(site.requests).toEqual(['/', '/main.js']);
  expect(errors).toEqual([]);
});

test('a Web Worker matches Node bit for bit', async () => {
  const { page, errors } = await openCorePage();
  expectSameBits(await page.evaluate('inWorker("runWorkload", true)'));
  expect(errors).toEqual([]);
});

test.each(THREADING_CASES)(
  'large calls on %s use the expected thread count and match Node bit for bit',
  async (_, call, headers, threads) => {
    const { page, errors } = await openCorePage(headers);
    expect(await page.evaluate(call)).toEqual({ digests, threads, hasWorkerRun: threads > 1 });
    expect(errors).toEqual([]);
  },
);

test.each([STRICT_CSP, `${STRICT_CSP}; require-trusted-types-for 'script'`])(
  'a page that forbids workers matches Node bit for bit: %s',
  async (policy) => {
    const { page, errors } = await openCorePage({ 'content-security-policy': policy });
    expectSameBits(await page.evaluate('jobs.runWorkload(true)'));
    expect(errors.length).toBeGreaterThan(0);
    expect(errors.filter((message) => !/worker|TrustedScriptURL/i.test(message))).toEqual([]);
  },
);

test('the error under a CSP that forbids WebAssembly names the required directive', async () => {
  const { page } = await openCorePage({ 'content-security-policy': "default-src 'self'" });
  await expect(page.evaluate('jobs.runWorkload(false)')).rejects.toThrow(/SpheringError.*'wasm-unsafe-eval'/);
});

test('the fused build rounds differently, and agrees otherwise', async () => {
  const { page } = await openCorePage();
  const fused = await page.evaluate('jobs.runWorkload(false)');
  expect(decodeResults(fused).matmul.some((value, i) => value !== nodeResults.matmul[i])).toBe(true);
  expectCloseNumbers(fused);
});
