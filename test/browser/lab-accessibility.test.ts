/** Accessibility of `<sphering-lab>`: keyboard operation, narrow viewports and axe rules. */
import axe from 'axe-core';
import { expect, test } from 'vitest';
import {
  createCsv,
  embedLab,
  getEvents,
  getText,
  SET_BAR_IMAGES_SCRIPT,
  uploadFile,
  waitForResult,
  waitUntil,
} from './lab.ts';

const LONG_NAME = 'a_column_whose_name_has_no_place_to_break_and_is_far_wider_than_a_phone';

/** Runs the sections until they display their results. */
async function runAllSections(page) {
  await uploadFile(page, `${LONG_NAME}.csv`, createCsv([LONG_NAME, 'b', 'c', `${LONG_NAME}_2`]));
  await page.locator('[name=train]').click();
  await uploadFile(page, 'new.csv', createCsv([LONG_NAME, 'b', 'c', 'd']), 'new-rows');
  await waitForResult(page, 'data', {}, 'predictions');
  await page.locator('.speed .run button').click();
  for (const section of ['speed', 'traps', 'sweep', 'race', 'pixels']) {
    await page.locator(`.${section} .board`).scrollIntoViewIfNeeded();
    await waitForResult(page, section);
  }
  await waitUntil(() => page.locator(':is(.pixels, .race, .sweep, .traps) .chart').count()).toBe(7);
  await page.evaluate('scrollTo(0, 0)');
}

test.each([
  ['en', 375, 'light'],
  ['zh', 375, 'dark'],
  ['en', 1200, 'dark'],
])(
  '<sphering-lab> has no horizontal overflow or axe violations in %s at %i px, %s theme',
  async (lang, width, theme) => {
    const { page, errors } = await embedLab(
      `<sphering-lab lang="${lang}" theme="${theme}" settings="seeds=3&step=20"></sphering-lab>`,
      { script: SET_BAR_IMAGES_SCRIPT, viewport: { width, height: 800 } },
    );
    await runAllSections(page);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(width);
    expect(await getText(page, 'section')).not.toMatch(/NaN|undefined|null|\[object/);
    await page.evaluate(axe.source);
    const { violations, passes } = await page.evaluate('axe.run()');
    expect(violations.map(({ id, nodes }) => [id, nodes.map(({ html }) => html)])).toEqual([]);
    expect(passes.map(({ id }) => id)).toEqual(expect.arrayContaining(['color-contrast', 'label', 'svg-img-alt']));
    expect(errors).toEqual([]);
  },
);

test('<sphering-lab> controls are keyboard-operable and show a focus outline', async () => {
  const { page } = await embedLab('<sphering-lab section="cloud race data"></sphering-lab>');
  const getFocusState = () =>
    page.locator('sphering-lab').evaluate(({ shadowRoot: { activeElement: node } }) => ({
      name: node.name || node.ariaLabel || node.textContent || node.type,
      hasOutline: [node, node.parentElement].some(
        (element) => getComputedStyle(element).outlineStyle !== 'none' && getComputedStyle(element).opacity === '1',
      ),
    }));
  async function focusWithTabKey(name) {
    let focusState = { name: '' };
    do {
      await page.keyboard.press('Tab');
      focusState = await getFocusState();
      expect(focusState).toMatchObject({ hasOutline: true });
    } while (focusState.name !== name);
  }
  await waitForResult(page, 'cloud');
  await focusWithTabKey('stage');
  await page.keyboard.press('ArrowRight');
  await focusWithTabKey('tilt');
  await page.keyboard.press('ArrowLeft');
  await waitForResult(page, 'cloud', { stage: 'center', tilt: 29 });

  await focusWithTabKey('Play');
  await page.keyboard.press('Space');
  expect((await getEvents(page, 'change')).at(-1).settings.step).toBe(1500);
  expect((await getFocusState()).name).toBe('Pause');
  await page.keyboard.press('Enter');
  expect((await getFocusState()).name).toBe('Play');

  await focusWithTabKey('table');
  await focusWithTabKey('example');
  await page.keyboard.press('Enter');
  await waitForResult(page, 'data');
  await focusWithTabKey('role');
  await focusWithTabKey('train');

  await page.getByRole('button', { name: 'Race' }).press('Enter');
  expect((await getFocusState()).name).toBe('Does better-conditioned data train better?');
});
