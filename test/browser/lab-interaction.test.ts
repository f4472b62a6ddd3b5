/** Layout of `<sphering-lab>`, and its response to dragging, scrolling, typing and double clicks. */
import { expect, test } from 'vitest';
import {
  clickButton,
  embedLab,
  getEvents,
  getText,
  openLabPage,
  scriptServer,
  waitForResult,
  waitUntil,
} from './lab.ts';

const PHONE_OPTIONS = { viewport: { width: 375, height: 667 } };
const getBoundingBox = (page, selector) => page.locator(selector).first().boundingBox();
const getLastSettings = async (page) => (await getEvents(page, 'change')).at(-1)?.settings;

test('fills flex and grid containers without overflow, with or without a wrapper', async () => {
  const lab = '<sphering-lab section="speed" hide="text"></sphering-lab>';
  const layouts = [
    'display: flex',
    'display: flex; flex-direction: column; align-items: center',
    'display: grid; place-items: center',
  ];
  const { page } = await embedLab(
    layouts
      .flatMap((style) => [lab, `<div>${lab}</div>`].map((child) => `<div style="${style}">${child}</div>`))
      .join(''),
  );
  for (const width of [900, 375]) {
    await page.setViewportSize({ width, height: 800 });
    expect(
      await page.locator('.lab').evaluateAll((elements) => elements.map((element) => element.offsetWidth)),
    ).toEqual(Array(6).fill(width - 16));
  }
});

test('a handle does not jump when dragged off-center, and the offset handle translates the cloud', async () => {
  const { page } = await embedLab('<sphering-lab section="cloud"></sphering-lab>');
  await waitForResult(page, 'cloud');
  const pixelsPerUnit = (await getBoundingBox(page, '.plane svg')).width / 8;
  async function dragHandle(selector, deltaX) {
    const { x, y } = await getBoundingBox(page, selector);
    await page.mouse.move(x + 10, y + 30);
    await page.mouse.down();
    await page.mouse.move(x + 10 + deltaX, y + 30);
    await page.mouse.up();
    return getLastSettings(page);
  }
  expect(await dragHandle('.handle.length', 1)).toMatchObject({ length: 1.2, tilt: 30 });
  expect(await dragHandle('.handle.offset', -pixelsPerUnit)).toMatchObject({
    offsetX: -0.1,
    offsetY: 0.6,
    length: 1.2,
  });
});

test('the sweep pauses when scrolled out of view and retains its completed rows', async () => {
  const { page } = await embedLab('<sphering-lab settings="seeds=2"></sphering-lab>', {
    viewport: { width: 1200, height: 700 },
  });
  const getFirstRowText = () => getText(page, '.sweep tbody tr:first-child');
  await waitForResult(page, 'pixels');
  await page.locator('.sweep .board').scrollIntoViewIfNeeded();
  await waitUntil(getFirstRowText).toContain('%');
  const completedRowText = await getFirstRowText();
  // Scrolls until the toolbar covers the remaining visible part of the board.
  await page.locator('.sweep .board').evaluate((board) => scrollBy(0, board.getBoundingClientRect().bottom - 40));
  await waitUntil(() => page.locator('.sweep progress').count()).toBe(0);
  expect(await getText(page, '.sweep .run')).toBe('Run');
  expect(await getFirstRowText()).toBe(completedRowText);
  await page.locator('.sweep table').scrollIntoViewIfNeeded();
  expect((await waitForResult(page, 'sweep')).entries.map(({ learningRate }) => learningRate)).toEqual(
    [0.02, 0.1, 0.5, 2].flatMap((rate) => [rate, rate, rate]),
  );
});

test('stores the section in the URL fragment and restores the scroll position on reload', async () => {
  const { page } = await openLabPage(`${scriptServer.origin}/`, PHONE_OPTIONS);
  const waitForCharts = () => waitUntil(() => page.locator('.pixels .chart').count()).toBe(3);
  const getRaceSectionTop = async () => Math.round((await getBoundingBox(page, 'section.race')).y);
  await waitForCharts();
  await clickButton(page, 'Race');
  await page.evaluate('scrollBy(0, 200)');
  await waitUntil(() => page.evaluate('[location.hash, Math.round(history.state?.offset)]')).toEqual(['#race', 200]);
  await page.reload();
  await waitForCharts();
  await waitUntil(getRaceSectionTop).toBeCloseTo(-200, -1);

  await page.goto('about:blank');
  await page.goto(`${scriptServer.origin}/#race`);
  await waitForCharts();
  await waitUntil(getRaceSectionTop).toBeCloseTo(0, -1);
});

test('keyboard focus and suggestion buttons scroll the figure into view', async () => {
  const { page } = await embedLab('<sphering-lab section="cloud race"></sphering-lab>', PHONE_OPTIONS);
  const isInViewport = async (selector) => {
    const { y, height } = await getBoundingBox(page, selector);
    return y >= 0 && y + height <= PHONE_OPTIONS.viewport.height;
  };
  await waitForResult(page, 'cloud');
  await page.locator('.badge dfn').last().focus();
  await page.evaluate('scrollTo(0, 0)');
  await page.keyboard.press('Tab');
  expect([await isInViewport('.planes'), await isInViewport('[name=length]')]).toEqual([true, true]);
  await clickButton(page, 'Feature scale ×5');
  expect(await isInViewport('.lanes')).toBe(true);
});

test('the toolbar does not cover a section heading at any viewport width', async () => {
  const { page } = await embedLab('<sphering-lab></sphering-lab>');
  await waitForResult(page, 'pixels');
  for (const width of [660, 700, 1020, 1400]) {
    await page.setViewportSize({ width, height: 600 });
    await clickButton(page, 'Pixels');
    const [toolbar, heading] = [await getBoundingBox(page, '.toolbar'), await getBoundingBox(page, '.pixels h2')];
    expect(heading.y).toBeGreaterThanOrEqual(Math.max(0, toolbar.y + toolbar.height));
  }
});

test('the seed input fits 6 digits and shows a hint for an invalid value', async () => {
  const { page } = await embedLab('<sphering-lab section="speed" seed="999999"></sphering-lab>');
  const seedInput = page.getByRole('spinbutton', { name: 'Seed' });
  expect(await seedInput.evaluate((input) => input.scrollWidth <= input.clientWidth)).toBe(true);
  for (const [inputText, expectedHint] of [
    ['1.5', /whole number/],
    ['7', /^$/],
    ['-1', /whole number/],
  ]) {
    await seedInput.fill(inputText);
    await seedInput.press('Enter');
    expect(await getText(page, '.hint')).toMatch(expectedHint);
  }
  expect((await getLastSettings(page)).seed).toBe(7);
});

test('an error banner is removed when dismissed or when a setting changes', async () => {
  const { page } = await openLabPage(`${scriptServer.origin}/?section=cloud&width=0&tilt=up`);
  await page.getByRole('button', { name: 'Dismiss' }).first().click();
  expect(await page.getByRole('alert').allInnerTexts()).toEqual([expect.stringContaining('tilt')]);
  await page.getByRole('radio', { name: 'ZCA' }).check();
  expect(await page.getByRole('alert').count()).toBe(0);
  await waitUntil(() => new URL(page.url()).search).toBe('?section=cloud&stage=zca&lang=en');
});

test('a double click starts a job without stopping it', async () => {
  const { page } = await embedLab('<sphering-lab section="speed race" hide="text"></sphering-lab>');
  await page.getByRole('button', { name: 'Measure' }).dblclick();
  expect(await getText(page, '.run')).toBe('Stop');
  await page.getByRole('button', { name: 'Play' }).dblclick();
  expect((await getLastSettings(page)).step).toBe(1500);
});
