/** Test helpers that embed the built lab in a page, loading its script from a different origin. */
import type { BrowserContextOptions, Page } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';
import { launchChromium, openPage, startServer } from './harness.ts';

const TIMEOUT_MS = 110_000;
const EVENT_RECORDER_SCRIPT = `window.labEvents = [];
  for (const type of ['result', 'change', 'error']) {
    addEventListener('sphering-' + type, ({ target, detail }) => {
      labEvents.push({ type, id: target.id, ...detail, error: detail.error?.problem });
    });
  }`;

export const browser = await launchChromium();
export const scriptServer = await startServer({ directories: { '/': 'dist/site' } });
afterAll(() => Promise.all([browser.close(), scriptServer.close()]));

export async function openLabPage(url: string, options?: BrowserContextOptions) {
  const visitResult = await openPage(browser, url, { viewport: { width: 1200, height: 1600 }, ...options });
  visitResult.page.setDefaultTimeout(TIMEOUT_MS);
  onTestFinished(() => visitResult.page.close());
  return visitResult;
}

interface EmbedOptions extends BrowserContextOptions {
  /** JavaScript that runs before the custom element is defined. */
  script?: string;
  /** Value of the Content-Security-Policy header. */
  policy?: string;
}

export async function embedLab(body: string, { script = '', policy, ...options }: EmbedOptions = {}) {
  const html = `<!doctype html><html lang="en"><meta name="viewport" content="width=device-width"><title>Course</title>
    <main>${body}</main><script src="/course.js"></script><script src="${scriptServer.origin}/sphering-lab.js"></script>`;
  const pages = { '/': html, '/course.js': EVENT_RECORDER_SCRIPT + script };
  const site = await startServer({ pages, headers: policy ? { 'content-security-policy': policy } : {} });
  onTestFinished(site.close);
  return { site, ...(await openLabPage(`${site.origin}/`, options)) };
}

/** Polls `readValue`. Unlike `page.waitForFunction`, it does not use `eval`, which a strict policy blocks. */
export const waitUntil = <Value>(readValue: () => Value) => expect.poll(readValue, { timeout: TIMEOUT_MS });

export const getEvents = (page: Page, type: string) =>
  page.evaluate((type) => window.labEvents.filter((event) => event.type === type), type);

/** Waits for a result event from `section` that matches `settings` and, if `key` is defined, contains `key`. */
export async function waitForResult(page: Page, section: string, settings = {}, key?: string) {
  const findResult = async () =>
    (await getEvents(page, 'result')).findLast(
      (event) =>
        event.section === section &&
        Object.entries(settings).every(([name, value]) => event.settings[name] === value) &&
        (!key || key in event.result),
    )?.result;
  await waitUntil(findResult).toBeDefined();
  return findResult();
}

export const clickButton = (page: Page, name: string) => page.getByRole('button', { name, exact: true }).click();
export const checkRadio = (page: Page, name: string | RegExp) => page.getByRole('radio', { name, exact: true }).check();
export const getText = async (page: Page, selector: string) =>
  (await page.locator(selector).allInnerTexts()).join('\n');

export const uploadFile = (page: Page, name: string, contents: string | Buffer, inputName = 'table') =>
  page.locator(`input[name=${inputName}]`).setInputFiles({ name, mimeType: 'text/csv', buffer: Buffer.from(contents) });

/** 90 noisy 4 × 3 images of a horizontal bar in one of 3 rows. Small enough to train quickly. */
export const barImages = {
  images: Array.from({ length: 90 }, (_, i) =>
    Array.from(
      { length: 12 },
      (_, j) => (Math.floor(j / 4) === i % 3 ? 100 : 0) + (((i + 3) * (j + 5) ** 3 + i * i * j) % 151),
    ),
  ),
  labels: Array.from({ length: 90 }, (_, i) => ['top', 'middle', 'bottom'][i % 3]),
  width: 4,
};
export const SET_BAR_IMAGES_SCRIPT = `for (const lab of document.querySelectorAll('sphering-lab')) lab.data = ${JSON.stringify(barImages)};`;

/** `barImages` as the lab passes it to the library: scaled to a maximum of 1, with classes in alphabetical order. */
export const scaledBarImages = {
  x: barImages.images.map((image) => image.map((value) => value / Math.max(...barImages.images.flat()))),
  y: barImages.labels.map((label) => ['bottom', 'middle', 'top'].indexOf(label)),
};

/** Creates a 60-row CSV whose last column is a class that the first two columns determine. */
export function createCsv(columnNames: string[], classes = ['no', 'yes']): string {
  const quoteCell = (text: string) => `"${text.replaceAll('"', '""')}"`;
  const rows = Array.from({ length: 60 }, (_, i) => {
    const features = columnNames
      .slice(1)
      .map((_, j) => (Math.sin((i + 1) * (j + 2) ** 2) + (j < 2 ? 2 * (i % 2) : 0)) * 100 ** j);
    return [...features.map((value) => value.toFixed(3)), quoteCell(classes[i % 2])];
  });
  return [columnNames.map(quoteCell), ...rows].join('\n');
}
