/** The pages that --html writes, in a real browser. */
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { createSandbox } from '../cli/sandbox.ts';
import { launchChromium, openPage, startServer } from './harness.ts';

const axe = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');
const wine = readFileSync('test/fixtures/data/wine.csv');

let browser: Browser;
beforeAll(async () => {
  browser = await launchChromium();
});
afterAll(() => browser.close());

test.each([
  ['inspect wine.csv --label cultivar', 3],
  ['compare wine.csv --label cultivar --steps 30', 3],
  ['train wine.csv --label cultivar --steps 30 --lang zh', 5],
  ['train wine.csv --label alcohol --steps 30', 5],
  ['lesson --lang zh', 7],
])('%s renders its charts without further requests, at desktop and phone widths', async (commandLine, chartCount) => {
  const html = createSandbox({ 'wine.csv': wine }).runCli(`${commandLine} --html -`).stdout;
  const site = await startServer({ pages: { '/': html } });
  onTestFinished(() => site.close());
  const { page, errors } = await openPage(browser, site.origin);

  for (const width of [1200, 375]) {
    await page.setViewportSize({ width, height: 800 });
    const visibleMarkCounts = await page.locator('figure').evaluateAll((figures) =>
      figures.map((figure) => {
        const marks = [...figure.querySelectorAll('svg path, svg circle')];
        return marks.filter((mark) => mark.getBoundingClientRect().width > 0).length;
      }),
    );
    expect(visibleMarkCounts).toHaveLength(chartCount);
    expect(Math.min(...visibleMarkCounts)).toBeGreaterThan(2);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
  }
  expect(
    (await page.locator('.figures').evaluateAll((elements) => elements.map((element) => element.innerHTML))).join(),
  ).not.toMatch(/NaN|undefined/);
  expect(errors).toEqual([]);
  expect(site.requests).toEqual(['/']);

  const { violations } = await page.evaluate<{ violations: { impact: string }[] }>(`${axe}; axe.run()`);
  expect(violations.filter(({ impact }) => ['serious', 'critical'].includes(impact))).toEqual([]);
});
