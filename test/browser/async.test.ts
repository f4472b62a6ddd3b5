/** `fitAsync` and `transformAsync` in Chromium. bench/async.ts measures their latency. */
import { build } from 'esbuild';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { launchChromium, openPage, STRICT_CSP, startServer } from './harness.ts';

const PROGRAM = `
  import { fit, fitAsync } from 'sphering';
  import { digits } from 'sphering/datasets';

  const { x } = digits();
  const options = { reproducible: true };
  const serializeResult = (pre, { data }) => JSON.stringify([pre, data.filter((_, i) => i % 101 === 0).join()]);
  globalThis.jobs = {
    runSync() {
      const pre = fit(x, ['standardize', 'zca'], options);
      return serializeResult(pre, pre.transform(x));
    },
    async runAsync() {
      const pre = await fitAsync(x, ['standardize', 'zca'], options);
      return serializeResult(pre, await pre.transformAsync(x));
    },
    fail: () => fitAsync(x, { method: 'pca', components: 65 }).catch((error) => error.code),
    abortFromProgress() {
      const controller = new AbortController();
      const onProgress = (fraction) => fraction > 0 && controller.abort('cancelled');
      const data = Float64Array.from({ length: 1500 * 1500 }, (_, i) => Math.sin(i * i));
      return fitAsync({ rows: 1500, cols: 1500, data }, 'zca', { signal: controller.signal, onProgress }).catch((reason) => reason);
    },
  };`;

const { outputFiles } = await build({
  stdin: { contents: PROGRAM, resolveDir: '.' },
  bundle: true,
  write: false,
  logLevel: 'error',
});
const pages = { '/': '<!doctype html><script src="/main.js"></script>', '/main.js': outputFiles[0].text };
const nodeResult = new Function(`${outputFiles[0].text}; return jobs.runSync()`)();
const browser = await launchChromium();
afterAll(() => browser.close());

test.each([
  ['no headers', {}, 2],
  ['a CSP that forbids workers', { 'content-security-policy': STRICT_CSP }, 0],
])('with %s, results match Node bit for bit, and errors and aborts reject', async (_, headers, workerCount) => {
  const site = await startServer({ pages, headers });
  const { page } = await openPage(browser, site.origin);
  onTestFinished(async () => {
    await page.close();
    await site.close();
  });
  await page.evaluate(`
    globalThis.activeWorkers = new Set();
    globalThis.Worker = class extends Worker {
      constructor(url) {
        super(url);
        this.addEventListener('message', () => activeWorkers.add(this));
      }
    }; 0`);
  expect(await page.evaluate('jobs.runAsync()')).toBe(nodeResult);
  expect(await page.evaluate('activeWorkers.size')).toBe(workerCount);
  expect(await page.evaluate('jobs.fail()')).toBe('RANK_TOO_LOW');
  expect(await page.evaluate('jobs.abortFromProgress()')).toBe('cancelled');
  await expect.poll(() => page.workers(), { timeout: 60_000 }).toEqual([]);
});
