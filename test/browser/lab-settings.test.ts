/** Independence of the sections' settings, and their defaults. */
import { expect, test } from 'vitest';
import {
  clickButton,
  embedLab,
  getEvents,
  openLabPage,
  SET_BAR_IMAGES_SCRIPT,
  scriptServer,
  waitForResult,
  waitUntil,
} from './lab.ts';

const getMenuValues = (page, name) =>
  page.locator(`select[name=${name}]`).evaluateAll((menus) => menus.map(({ value }) => value));

test('a Try button changes only its section, and a host setting changes all', async () => {
  const { page, errors } = await embedLab(
    '<sphering-lab section="playground layers" settings="epoch=2&depth=2"></sphering-lab>',
  );
  const initialResult = await waitForResult(page, 'playground');
  await clickButton(page, 'Tiny weights');
  await waitForResult(page, 'layers', { init: 0.01 }, 'signals');
  expect(await getMenuValues(page, 'init')).toEqual(['xavier', '0.01']);
  await clickButton(page, 'Take one epoch');
  const { networks } = await waitForResult(page, 'playground', { epoch: 3, init: 'xavier' });
  expect(networks[0].trainingLosses.slice(0, 3)).toEqual(initialResult.networks[0].trainingLosses);

  await page.locator('sphering-lab').evaluate((lab) => void Object.assign(lab, { settings: { init: 'he' } }));
  expect(await getMenuValues(page, 'init')).toEqual(['he', 'he']);
  expect(errors).toEqual([]);
});

test("Restore defaults returns one section to the host's settings, and keeps the keyboard focus in it", async () => {
  const { page } = await embedLab(
    '<sphering-lab section="race layers" settings="activation=relu&lanes=none&depth=2"></sphering-lab>',
    { script: SET_BAR_IMAGES_SCRIPT },
  );
  expect(await page.locator('.restore').count()).toBe(0);
  await page.locator('.race [name=activation]').selectOption('sigmoid');
  await page.locator('.layers [name=activation]').selectOption('linear');
  await page.locator('.race .restore').press('Enter');
  expect(await getMenuValues(page, 'activation')).toEqual(['relu', 'linear']);
  expect([await page.locator('.race .restore').count(), await page.locator('.race :focus').count()]).toEqual([0, 1]);
});

test('Try new seeds does not change the seed of other sections', async () => {
  const { page } = await embedLab('<sphering-lab section="traps cloud" settings="seeds=2"></sphering-lab>', {
    script: SET_BAR_IMAGES_SCRIPT,
  });
  await clickButton(page, 'Try new seeds');
  await waitForResult(page, 'traps', { seed: 3 });
  expect((await getEvents(page, 'change')).at(-1).settings).toMatchObject({ seed: 1, 'traps.seed': 3 });
});

test("the standalone page's URL reproduces each section's settings, and a reload keeps the defaults", async () => {
  const { page } = await openLabPage(`${scriptServer.origin}/?section=playground,layers`);
  await clickButton(page, 'Tiny weights');
  await waitUntil(() => page.url()).toContain('playground.init=xavier');
  await page.reload();
  await waitUntil(() => getMenuValues(page, 'init')).toEqual(['xavier', '0.01']);
  await clickButton(page, 'Restore defaults');
  await waitUntil(() => page.url()).not.toContain('init');
});
