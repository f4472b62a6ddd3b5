import { expect, test } from 'vitest';
import { createPlaygroundJobs } from '../../src/lab/sections/playground/jobs.ts';
import { defaultSettings } from '../../src/lab/settings.ts';
import { clickButton, embedLab, getEvents, getText, scriptServer, waitForResult, waitUntil } from './lab.ts';

const createPlaygroundHtml = (settings = '', extraAttributes = '') =>
  `<sphering-lab section="playground" settings="${settings}" ${extraAttributes}></sphering-lab>`;
const getLastSettings = async (page) => (await getEvents(page, 'change')).at(-1).settings;

test('displays results that are bit-identical to Node for host-supplied settings', async () => {
  const settings = { rate: 0.013, init: 0.3, batch: 7, units: [5, 3, 2], normalization: 'batch', epoch: 9 };
  const policy = `default-src 'none'; script-src 'self' ${scriptServer.origin} 'wasm-unsafe-eval'; worker-src blob:`;
  const { page, errors } = await embedLab(createPlaygroundHtml(String(new URLSearchParams(settings))), { policy });
  const { epoch, networks } = createPlaygroundJobs().trainToEpoch({
    settingsKey: '',
    settings: { ...defaultSettings, ...settings },
    epoch: 9,
  });
  expect(await waitForResult(page, 'playground')).toMatchObject({ epoch, networks });
  for (const { accuracies } of networks) {
    expect(await getText(page, '.network-panel header')).toContain(`${(100 * accuracies[9]).toFixed(1)}%`);
    expect(await getText(page, '.findings')).toContain(`${(100 * accuracies[9]).toFixed(1)}%`);
  }
  expect(await page.locator('select[name=init]').inputValue()).toBe('0.3');
  await waitUntil(() => page.locator('.diagram canvas').count()).toBe(2 * (2 + 5 + 3 + 2 + 1));
  expect(errors).toEqual([]);
});

test('the playback buttons play, pause, step and reset training', async () => {
  const { page } = await embedLab(createPlaygroundHtml());
  await waitForResult(page, 'playground', { epoch: 0 });
  const getBoundaryPath = () => page.locator('.boundary').last().getAttribute('d');
  const initialBoundary = await getBoundaryPath();
  await clickButton(page, 'Play');
  await waitUntil(getBoundaryPath).not.toBe(initialBoundary);
  await clickButton(page, 'Pause');
  const { epoch } = await getLastSettings(page);
  expect((await waitForResult(page, 'playground', { epoch })).epoch).toBe(epoch);
  await clickButton(page, 'Take one epoch');
  await waitForResult(page, 'playground', { epoch: epoch + 1 });
  await clickButton(page, 'Reset');
  await waitUntil(getBoundaryPath).toBe(initialBoundary);
});

test('adds points by pointer and keyboard, and shades each region in its class color', async () => {
  const { page } = await embedLab(createPlaygroundHtml('shape=drawn&epoch=30'));
  expect(await getText(page, '.instructions')).toMatch(/Draw points of both classes/);
  const drawingArea = page.locator('.drawing-area').last();
  const { x, y, width, height } = await drawingArea.boundingBox();
  await page.mouse.move(x + 0.2 * width, y + 0.2 * height);
  await page.mouse.down();
  await page.mouse.move(x + 0.4 * width, y + 0.2 * height, { steps: 2 });
  await page.mouse.up();
  await page.getByRole('radio', { name: 'Class 2' }).check();
  for (const key of ['ArrowDown', 'Enter', 'ArrowRight', 'Space']) await drawingArea.press(key);
  await clickButton(page, 'Undo');
  const { networks } = await waitForResult(page, 'playground', { drawn: 'a2020a3020a4020b5054' });
  expect(networks[1].accuracies.at(-1)).toBe(1);
  const readColors = () =>
    page
      .locator('.boundary-plot')
      .last()
      .evaluate((plot) => ({
        fieldColors: [
          [19, 13],
          [32, 35],
        ].map((position) =>
          [
            ...plot
              .querySelector('canvas')
              .getContext('2d')
              .getImageData(...position, 1, 1).data,
          ].slice(0, 3),
        ),
        pointColors: Array.from(plot.querySelectorAll('.dots'), (path) =>
          getComputedStyle(path).stroke.match(/\d+/g).map(Number),
        ),
      }));
  const { pointColors } = await readColors();
  await waitUntil(async () => (await readColors()).fieldColors).toEqual(
    pointColors.map((color) => color.map((channel) => expect.closeTo(channel, -1))),
  );
});

test('adds and removes layers and units by keyboard, and retains focus at the minimum', async () => {
  const { page } = await embedLab(createPlaygroundHtml());
  await page.getByRole('button', { name: 'Add a layer' }).press('Enter');
  await page.getByRole('button', { name: 'Add a unit to layer 3' }).press('Enter');
  expect((await getLastSettings(page)).units).toEqual([6, 4, 5]);
  await page.getByRole('button', { name: 'Remove a layer' }).focus();
  for (let pressCount = 0; pressCount < 4; pressCount++) await page.keyboard.press('Enter');
  expect((await getLastSettings(page)).units).toEqual([]);
  await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  expect((await getLastSettings(page)).units).toEqual([4]);
});

test('reports a diverged network and retains its earlier losses', async () => {
  const { page, errors } = await embedLab(createPlaygroundHtml('activation=linear&stretch=100&rate=2&epoch=20'));
  const { networks } = await waitForResult(page, 'playground');
  expect(networks[0]).toMatchObject({ diverged: true });
  expect(networks[0].trainingLosses.length).toBeGreaterThan(0);
  expect(await getText(page, '.findings')).toMatch(/A \(Raw\): Training diverged/);
  expect(errors).toEqual([]);
});

test('stops when both networks have diverged', async () => {
  const { page } = await embedLab(createPlaygroundHtml('activation=linear&rate=50&epoch=300'));
  expect((await waitForResult(page, 'playground')).epoch).toBeLessThan(10);
  expect(await page.getByRole('button', { name: 'Play' }).count()).toBe(1);
});

test('attributes a rising loss to the learning rate', async () => {
  const { page } = await embedLab(createPlaygroundHtml('shape=spirals&rate=2&epoch=30'));
  await waitUntil(() => getText(page, '.findings')).toMatch(/A \(Raw\): The loss rose .* Lower the learning rate/);
});

test('Undo removes one stroke, and restores a drawing after Clear', async () => {
  const { page } = await embedLab(createPlaygroundHtml('shape=drawn&drawn=b9090'));
  const { x, y, width, height } = await page.locator('.drawing-area').first().boundingBox();
  for (const fraction of [0.2, 0.6]) {
    await page.mouse.move(x + 0.2 * width, y + fraction * height);
    await page.mouse.down();
    await page.mouse.move(x + 0.4 * width, y + fraction * height, { steps: 2 });
    await page.mouse.up();
  }
  for (const [button, expectedDrawing] of [
    ['Clear', ''],
    ['Undo', 'b9090a2020a3020a4020a2060a3060a4060'],
    ['Undo', 'b9090a2020a3020a4020'],
    ['Undo', 'b9090'],
  ]) {
    await clickButton(page, button);
    expect((await getLastSettings(page)).drawn).toBe(expectedDrawing);
  }
  expect(await page.getByRole('button', { name: 'Undo' }).isDisabled()).toBe(true);
});
