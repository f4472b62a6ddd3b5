import axe from 'axe-core';
import { expect, test } from 'vitest';
import { formatSignificant } from '../../src/i18n/format.ts';
import { glyphImages as images } from '../../src/lab/compute/images.ts';
import { computeLayerSignals } from '../../src/lab/sections/layers/jobs.ts';
import { defaultSettings } from '../../src/lab/settings.ts';
import { clickButton, embedLab, getText, SET_BAR_IMAGES_SCRIPT, waitForResult, waitUntil } from './lab.ts';

test('the layers section displays the same statistics as computeLayerSignals for the selected settings', async () => {
  const { page, errors } = await embedLab('<sphering-lab section="layers" settings="depth=5"></sphering-lab>');
  await clickButton(page, 'Tiny weights');
  const { signals } = await waitForResult(page, 'layers', { init: 0.01 }, 'signals');
  expect(signals).toEqual(computeLayerSignals({ images, settings: { ...defaultSettings, depth: 5, init: 0.01 } }));
  const cellTexts = await page.locator('.signals td:nth-child(3)').allInnerTexts();
  expect(cellTexts.map((text) => text.trim())).toEqual(
    signals.layers.map(({ activationStd }) => formatSignificant(activationStd, 2)),
  );
  expect(await getText(page, '.findings')).toContain('the signal vanishes');
  expect(errors).toEqual([]);
});

test('the layers section reports a vanishing signal under the sigmoid, and its bars show an exploding one', async () => {
  const { page } = await embedLab('<sphering-lab section="layers"></sphering-lab>');
  await clickButton(page, 'Sigmoid');
  await waitUntil(() => getText(page, '.findings')).toContain('the signal vanishes');
  await page.locator('sphering-lab').evaluate((lab) => void Object.assign(lab, { settings: 'activation=relu&init=1' }));
  await waitUntil(() => getText(page, '.findings')).toContain('the signal explodes');
  const barWidths = await page
    .locator('.signals td:nth-child(3) .meter span')
    .evaluateAll((bars) => bars.map(({ style }) => Number.parseFloat(style.width)));
  for (const [i, width] of barWidths.slice(1).entries()) expect(width).toBeGreaterThan(barWidths[i] + 3);
});

test('the layers section reports diverged runs with a remedy', async () => {
  const lab = '<sphering-lab section="layers" settings="activation=relu&init=1&seeds=2"></sphering-lab>';
  const { page } = await embedLab(lab, { script: SET_BAR_IMAGES_SCRIPT });
  await clickButton(page, 'Train');
  await waitUntil(() => getText(page, '.findings')).toMatch(/diverged in \d+ of 18 runs.*Use He initialization/s);
});

test('the layers section clears a stale comparison and plays the autoencoder on custom images', async () => {
  const lab = '<sphering-lab section="layers" settings="depth=2&seeds=2&code=2"></sphering-lab>';
  const { page, errors } = await embedLab(lab, { script: SET_BAR_IMAGES_SCRIPT });
  await clickButton(page, 'Train');
  expect((await waitForResult(page, 'layers', {}, 'pairings')).pairings).toHaveLength(9);
  expect(await getText(page, '.findings')).toContain('With batch normalization, standardizing');
  await page.locator('select[name=activation]').selectOption('relu');
  expect(await getText(page, '.findings')).not.toContain('standardizing');

  const { autoencoder } = await waitForResult(page, 'layers', {}, 'autoencoder');
  await clickButton(page, 'Take ten steps');
  await waitUntil(() => getText(page, '.findings')).toContain(`up to ${autoencoder.turns[2].angles[1]}°`);
  await clickButton(page, 'Play');
  await waitUntil(() => getText(page, '.findings')).toMatch(/After 600 steps.*lies within/);
  expect(errors).toEqual([]);
});

test.each(['en', 'zh'])('the largest networks have no overflow or axe violations at 375 px in %s', async (lang) => {
  const settings = 'shape=drawn&drawn=a2020b8080&units=12,12,12,12,12,12&features=squares&epoch=2&depth=12&init=0.01';
  const lab = `<sphering-lab section="playground layers" lang="${lang}" settings="${settings}"></sphering-lab>`;
  const { page } = await embedLab(`<h1>Course</h1>${lab}`, { viewport: { width: 375, height: 800 } });
  await waitForResult(page, 'playground');
  await page.locator('.signals').scrollIntoViewIfNeeded();
  await waitForResult(page, 'layers', {}, 'autoencoder');
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(375);
  const findClippedCells = (cells) =>
    cells.filter((cell) => cell.scrollWidth > cell.clientWidth).map((cell) => cell.textContent);
  expect(await page.locator('.signals :is(th, td), .network-panel').evaluateAll(findClippedCells)).toEqual([]);
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate('axe.run()');
  expect(violations.map(({ id, nodes }) => [id, nodes.map(({ html }) => html)])).toEqual([]);
});
