/** `runExperiment` in Chromium: worker lifetime, aborts and errors. core.test.ts covers bit equality with Node. */
import { build } from 'esbuild';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { ISOLATION_HEADERS, launchChromium, openPage, STRICT_CSP, startServer } from './harness.ts';

const PROGRAM = `
  import { configure, runExperiment } from 'sphering';
  import { glyphs } from 'sphering/datasets';

  const data = glyphs({ train: 100, test: 1 }).train;
  const spec = { data, preprocess: ['none', 'zca'], seeds: 1, steps: 40, reproducible: true };
  globalThis.jobs = {
    async run(threads) {
      configure({ threads });
      return JSON.stringify(await runExperiment(spec));
    },
    fail: () => runExperiment({ ...spec, preprocess: [{ method: 'pca', components: 65 }] }).catch((error) => error.code),
    async abortAfterTimers() {
      configure({ threads: 2 });
      const controller = new AbortController();
      const running = runExperiment({ ...spec, steps: 1e9 }, { signal: controller.signal });
      for (let tick = 0; tick < 30; tick++) await new Promise((resolve) => setTimeout(resolve, 10));
      controller.abort('cancelled');
      return running.catch((reason) => reason);
    },
  };`;

const { outputFiles } = await build({
  stdin: { contents: PROGRAM, resolveDir: '.' },
  bundle: true,
  write: false,
  logLevel: 'error',
});
const pages = { '/': '<!doctype html><script src="/main.js"></script>', '/main.js': outputFiles[0].text };
const nodeResult = await new Function(`${outputFiles[0].text}; return jobs.run(2)`)();
const browser = await launchChromium();
afterAll(() => browser.close());

const HEADERS = {
  'a plain page': {},
  'a page that shares memory': ISOLATION_HEADERS,
  'a strict CSP': { 'content-security-policy': STRICT_CSP },
};

async function openExperimentPage(kind: string) {
  const site = await startServer({ pages, headers: HEADERS[kind] });
  const { page } = await openPage(browser, site.origin);
  onTestFinished(async () => {
    await page.close();
    await site.close();
  });
  return page;
}

test.each(['a plain page', 'a page that shares memory'])(
  '%s matches Node bit for bit on 1 and 3 workers, which terminate when idle',
  async (kind) => {
    const page = await openExperimentPage(kind);
    let startedWorkerCount = 0;
    page.on('worker', () => startedWorkerCount++);
    expect(await page.evaluate('crossOriginIsolated')).toBe(kind !== 'a plain page');
    for (const threads of [1, 3]) expect(await page.evaluate(`jobs.run(${threads})`)).toBe(nodeResult);
    await expect.poll(() => [startedWorkerCount, page.workers().length], { timeout: 60_000 }).toEqual([3, 0]);
  },
);

test.each(Object.keys(HEADERS))(
  'under %s, timers run, an abort stops the work, and errors keep their codes',
  async (kind) => {
    const page = await openExperimentPage(kind);
    expect(await page.evaluate('jobs.abortAfterTimers()')).toBe('cancelled');
    expect(await page.evaluate('jobs.fail()')).toBe('RANK_TOO_LOW');
    expect(await page.evaluate('jobs.run(2)')).toBe(nodeResult);
    await expect.poll(() => page.workers(), { timeout: 60_000 }).toEqual([]);
  },
);
