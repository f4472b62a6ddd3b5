/**
 * Measures the built lab in Chromium: script size, time to first figure, and longest main-thread task.
 * Usage: npm run bench:lab -- [--rows 200000] [--only TEXT]
 */
import { appendFileSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { gzipSync } from 'node:zlib';
import type { Page } from 'playwright-core';
import { launchChromium, startServer } from '../test/browser/harness.ts';
import { formatDuration, logProgress, printTable } from './report.ts';

const { values: flags } = parseArgs({
  options: { rows: { type: 'string', default: '200000' }, only: { type: 'string', default: '' } },
});
const PAGE_LOAD_COUNT = 5;
/** DevTools' "Fast 4G". */
const MOBILE_NETWORK = { offline: false, latency: 165, downloadThroughput: 1_012_500, uploadThroughput: 168_750 };

const gzippedScript = gzipSync(readFileSync('dist/site/sphering-lab.js'));
const directory = mkdtempSync(join(tmpdir(), 'sphering-lab-'));
const siteServer = await startServer({ directories: { '/': 'dist/site' } });
const gzipServer = await startServer({
  pages: {
    '/': gzipSync('<!doctype html><sphering-lab></sphering-lab><script src="lab.js"></script>'),
    '/lab.js': gzippedScript,
  },
  headers: { 'content-encoding': 'gzip' },
});
const browser = await launchChromium();

/** Returns the median time from navigation to the frame after the point cloud is drawn, with an empty cache. */
async function measureFirstFigureTime(network?: typeof MOBILE_NETWORK): Promise<number> {
  const times: number[] = [];
  for (let loadIndex = 0; loadIndex < PAGE_LOAD_COUNT; loadIndex++) {
    const page = await browser.newPage();
    if (network) await (await page.context().newCDPSession(page)).send('Network.emulateNetworkConditions', network);
    await page.addInitScript(`window.drawn = new Promise((resolve) => addEventListener('sphering-result',
      () => requestAnimationFrame(() => setTimeout(() => resolve(performance.now()))), { once: true }))`);
    await page.goto(gzipServer.origin);
    times.push(await page.evaluate('drawn'));
    await page.close();
  }
  return times.sort((a, b) => a - b)[Math.floor(PAGE_LOAD_COUNT / 2)];
}

/** Writes columns of different scales, and a label determined by the first two. Returns the file's path. */
function writeCsv(rowCount: number, columnCount: number): string {
  const path = join(directory, `${rowCount}x${columnCount}.csv`);
  const formatLine = (i: number): string => {
    const values = Array.from({ length: columnCount }, (_, j) => Math.sin((i + 1) * (j + 1.5) ** 2));
    return `${values.map((value, j) => (value * 10 ** (j % 4)).toPrecision(6))},${values[0] > values[1] ? 'yes' : 'no'}\n`;
  };
  writeFileSync(path, `${Array.from({ length: columnCount }, (_, j) => `x${j + 1}`)},label\n`);
  for (let startRow = 0; startRow < rowCount; startRow += 1000) {
    appendFileSync(
      path,
      Array.from({ length: Math.min(1000, rowCount - startRow) }, (_, i) => formatLine(startRow + i)).join(''),
    );
  }
  return path;
}

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  /** Wall-clock and CPU time, in microseconds. */
  dur?: number;
  tdur?: number;
}

const MAIN_THREAD_MARK = 'on the page';
const tableRows: string[][] = [];

/** Times `runAction` on the full lab page. Uses a trace, because the Long Tasks API omits tasks under 50 ms. */
async function measureAction(
  title: string,
  runAction: (page: Page) => Promise<unknown>,
  setupScript?: string,
): Promise<void> {
  if (!title.includes(flags.only)) return;
  logProgress(title);
  const page = await browser.newPage({ viewport: { width: 1200, height: 900 } });
  page.setDefaultTimeout(0);
  await page.goto(siteServer.origin);
  await page.locator('.pixels .chart').nth(2).waitFor();
  await page.evaluate(`window.lab = document.querySelector('sphering-lab'); ${setupScript}`);
  await browser.startTracing(page, { categories: ['toplevel', 'blink.user_timing'] });
  const startTime = performance.now();
  await runAction(page);
  const elapsedMs = performance.now() - startTime;
  // Charts render after the result event is dispatched.
  await page.waitForTimeout(300);
  await page.evaluate(`void performance.mark('${MAIN_THREAD_MARK}')`);
  const events: TraceEvent[] = JSON.parse((await browser.stopTracing()).toString()).traceEvents;
  await page.close();
  const markEvent = events.find(({ name }) => name === MAIN_THREAD_MARK) as TraceEvent;
  const mainThreadTasks = events.filter(
    ({ name, pid, tid }) => name.endsWith('RunTask') && pid === markEvent.pid && tid === markEvent.tid,
  );
  if (mainThreadTasks.length === 0) throw new Error('The trace has no tasks on the main thread.');
  const findLongestMs = (field: 'dur' | 'tdur'): number =>
    mainThreadTasks.reduce((max, task) => Math.max(max, (task[field] ?? 0) / 1000), 0);
  tableRows.push([title, ...[elapsedMs, findLongestMs('dur'), findLongestMs('tdur')].map((ms) => formatDuration(ms))]);
}

/** Scrolls to `section`, evaluates `code` in the page, and waits for a result that satisfies `predicateSource`. */
function waitForResult(page: Page, section: string, code = '', predicateSource = 'true'): Promise<unknown> {
  return page.evaluate(`new Promise((resolve, reject) => {
    lab.addEventListener('sphering-error', ({ detail }) => reject(detail.error));
    lab.addEventListener('sphering-result', ({ detail: { section, result } }) => section === '${section}' && ${predicateSource} && resolve());
    const board = lab.shadowRoot.querySelector('.${section} .board');
    board.scrollIntoView();
    ${code}
  })`);
}

async function measureCsvUpload(rowCount: number, columnCount: number): Promise<void> {
  const shape = `CSV, ${rowCount.toLocaleString('en')} × ${columnCount}`;
  if (!shape.includes(flags.only)) return;
  const path = writeCsv(rowCount, columnCount);
  await measureAction(`${shape}, ${Math.round(statSync(path).size / 1e6)} MB: inspect and train`, async (page) => {
    await Promise.all([waitForResult(page, 'data'), page.locator('input[name=table]').setInputFiles(path)]);
    await waitForResult(page, 'data', "board.querySelector('[name=train]').click()");
  });
}

const runTrainingComparison = (page: Page, steps: number): Promise<unknown> =>
  waitForResult(page, 'race', `lab.settings = { step: ${steps} }`, `result.step === ${steps}`);
const HOST_IMAGES_SCRIPT = `lab.data = {
    images: Array.from({ length: 2000 }, (_, i) => Float32Array.from({ length: 784 }, (_, j) => Math.random() + (j % 10 === i % 10))),
    labels: Array.from({ length: 2000 }, (_, i) => i % 10),
  }`;

try {
  if ('Loading'.includes(flags.only)) {
    const [localTime, mobileTime] = [await measureFirstFigureTime(), await measureFirstFigureTime(MOBILE_NETWORK)];
    printTable(
      'Loading',
      ['measurement', 'result'],
      [
        ['script, gzipped', `${Math.round(gzippedScript.length / 1000)} kB`],
        ['first figure, from localhost', formatDuration(localTime)],
        ['first figure, at 8 Mbit/s and 165 ms', formatDuration(mobileTime)],
      ],
    );
  }
  await measureAction('cloud: the slowest descent, then whitened', async (page) => {
    await waitForResult(page, 'cloud', 'lab.settings = { length: 1.5, width: 0.15 }');
    await waitForResult(page, 'cloud', "lab.settings = { stage: 'zca' }");
  });
  await measureAction('pixels: a slider moved', (page) => waitForResult(page, 'pixels', 'lab.settings = { skew: 25 }'));
  await measureAction('race: 1,500 steps, paced for watching', (page) => runTrainingComparison(page, 1500));
  await measureAction('sweep: 60 networks', (page) => waitForResult(page, 'sweep'));
  await measureAction('traps: 20 networks', (page) => waitForResult(page, 'traps'));
  await measureAction('playground: 300 epochs', (page) =>
    waitForResult(page, 'playground', 'lab.settings = { epoch: 300 }', 'result.epoch === 300'),
  );
  await measureAction('playground: the largest networks, drawn and trained for 60 epochs', (page) =>
    waitForResult(page, 'playground', 'lab.settings = { units: Array(6).fill(12), epoch: 60 }', 'result.epoch === 60'),
  );
  await measureAction(
    'playground: the largest networks, training alone',
    (page) => waitForResult(page, 'playground', 'lab.settings = { epoch: 60 }', 'result.epoch === 60'),
    `lab.settings = { units: Array(6).fill(12) };
    lab.shadowRoot.querySelector('.playground .board').scrollIntoView();
    new Promise((resolve) => setTimeout(resolve, 2000))`,
  );
  await measureAction('layers: 45 deep networks', (page) =>
    waitForResult(page, 'layers', "board.querySelector('.run button').click()", 'result.pairings'),
  );
  await measureAction(
    "host's 28 × 28 images: pixels, then 200 steps of the race",
    async (page) => {
      await waitForResult(page, 'pixels', 'lab.settings = { skew: 25 }', 'result.size.width === 28');
      await runTrainingComparison(page, 200);
    },
    HOST_IMAGES_SCRIPT,
  );
  await measureCsvUpload(Number(flags.rows), 40);
  await measureCsvUpload(12_000, 500);
  printTable('Interactions', ['interaction', 'time', 'longest task', 'longest task, CPU time'], tableRows);
} finally {
  await Promise.all([browser.close(), siteServer.close(), gzipServer.close()]);
  rmSync(directory, { recursive: true });
}
