/** Compares results in Firefox and WebKit with those in Node. The other files in this directory test Chromium. */
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { WebElement } from 'selenium-webdriver';
import { train } from 'sphering/analysis';
import { openTable } from 'sphering/io';
import { runLesson } from 'sphering/lesson';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { digests, expectCloseNumbers, expectSameBits, pages, THREADING_CASES } from './core-site.ts';
import { type SiteOptions, startServer } from './harness.ts';
import { ENGINES, launchBrowser, type WebDriverBrowser } from './webdriver.ts';

const POLL_OPTIONS = { timeout: 100_000, interval: 250 };
const COUNT_WORKERS = `<script>
  var activeWorkerCount = 0;
  Worker = class extends Worker {
    constructor(url) { super(url); this.addEventListener('message', () => activeWorkerCount++, { once: true }); }
  };
</script>`;

const WINE = resolve('test/fixtures/data/wine.csv');
const wine = await openTable(new File([readFileSync(WINE)], 'wine.csv'), { label: 'cultivar' });
const nodeModel = JSON.parse(JSON.stringify(await train(wine, { seed: 1, reproducible: true })));

describe.each(ENGINES)('%s', (engine) => {
  let browser: WebDriverBrowser;
  beforeAll(async () => {
    browser = await launchBrowser(engine);
  });
  afterAll(() => browser?.close());

  async function openSite(site: SiteOptions) {
    const { origin, close } = await startServer(site);
    onTestFinished(close);
    await browser.driver.get(origin);
  }

  test("the workload gives Node's bits, with its experiments on workers", async () => {
    await openSite({ pages: { ...pages, '/': pages['/'] + COUNT_WORKERS } });
    expectSameBits(await browser.evaluate('jobs.runWorkload(true)'));
    expect(await browser.evaluate('window.activeWorkerCount')).toBeGreaterThan(0);
  });

  test("in a Web Worker, the default build agrees with Node's numbers", async () => {
    await openSite({ pages });
    expectCloseNumbers(await browser.evaluate('inWorker("runWorkload", false)'));
  });

  test.each(THREADING_CASES)(
    'large calls on %s use the expected thread count and match Node bit for bit',
    async (_, call, headers, threads) => {
      await openSite({ pages, headers });
      expect(await browser.evaluate(call)).toEqual({ digests, threads, hasWorkerRun: threads > 1 });
    },
  );

  const openLab = (attributes: string) =>
    openSite({
      directories: { '/site/': 'dist/site' },
      pages: {
        '/': `<!doctype html><sphering-lab ${attributes}></sphering-lab>
          <script>
            addEventListener('sphering-result', ({ detail }) => Object.assign(window.results ??= {}, detail.result));
            addEventListener('sphering-error', ({ detail }) => (window.failure = detail.error.message));
          </script>
          <script src="/site/sphering-lab.js"></script>`,
      },
    });

  /** Polls until the lab's results contain `field`, and returns it. */
  async function waitForResult(field: string) {
    const readResult = () => browser.evaluate(`window.failure ?? JSON.stringify(window.results?.${field})`);
    await expect.poll(readResult, POLL_OPTIONS).toBeTruthy();
    expect(await browser.evaluate('window.failure')).toBeNull();
    return JSON.parse(await readResult());
  }

  test("the lab's traps give Node's numbers", async () => {
    await openLab('section="traps" settings="seeds=3"');
    const { deadPixelTrap } = await runLesson({ seeds: [1, 2, 3], rounds: ['deadPixelTrap'] });
    expect(await waitForResult('deadPixelTrap')).toEqual(JSON.parse(JSON.stringify(deadPixelTrap)));
  });

  test('the lab trains on a file, and downloads the model that Node trains', async () => {
    await openLab('section="data" settings="seed=1"');
    const waitForControl = async (name: string) => {
      const findControl = () =>
        browser.evaluate(`document.querySelector('sphering-lab').shadowRoot?.querySelector('[name=${name}]')`);
      await expect.poll(findControl, POLL_OPTIONS).toBeTruthy();
      return (await findControl()) as WebElement;
    };
    await (await waitForControl('table')).sendKeys(WINE);
    await waitForResult('inspection');
    await (await waitForControl('train')).click();
    await waitForResult('training');
    await (await waitForControl('download-model')).click();

    const readDownloadedModel = () => JSON.parse(readFileSync(join(browser.downloadDirectory, 'model.json'), 'utf8'));
    expect(await vi.waitFor(readDownloadedModel, POLL_OPTIONS)).toEqual(nodeModel);
  });
});
