/** Touch targets, the first screen, browser history, narrow containers and definitions. */
import { describe, expect, test } from 'vitest';
import { embedLab, getEvents, getText, openLabPage, scriptServer, waitForResult, waitUntil } from './lab.ts';

const PHONE_OPTIONS = { viewport: { width: 375, height: 800 }, hasTouch: true, isMobile: true };
const LAPTOP_OPTIONS = { viewport: { width: 1280, height: 800 } };
const setSettings = (page, settings) =>
  page.locator('sphering-lab').evaluate((lab, settings) => void Object.assign(lab, { settings }), settings);

async function getCenter(page, selector) {
  const { x, y, width, height } = await page.locator(selector).boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

describe.each([
  ['phone', PHONE_OPTIONS],
  ['laptop', { ...LAPTOP_OPTIONS, hasTouch: true }],
])('cloud handles on a %s', (_, options) => {
  test('each handle of a thin cloud changes its own setting by touch', async () => {
    const { page } = await embedLab('<sphering-lab section="cloud" hide="text"></sphering-lab>', options);
    const session = await page.context().newCDPSession(page);
    const shape = { length: 0.6, width: 0.15, tilt: 0, offsetX: 0, offsetY: 0 };
    for (const [handle, deltaX, deltaY, changedName] of [
      ['width', 0, -30, 'width'],
      ['length', 30, 0, 'length'],
      ['offset', 30, 0, 'offsetX'],
    ]) {
      await setSettings(page, shape);
      await waitForResult(page, 'cloud', shape);
      const { x, y } = await getCenter(page, `.handle.${handle}`);
      await session.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: [{ x, y }] });
      await session.send('Input.dispatchTouchEvent', {
        type: 'touchMove',
        touchPoints: [{ x: x + deltaX, y: y + deltaY }],
      });
      await session.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
      const getChangedNames = async () => {
        const { settings = shape } = (await getEvents(page, 'change')).at(-1) ?? {};
        return Object.keys(shape).filter((name) => settings[name] !== shape[name]);
      };
      await waitUntil(getChangedNames).toEqual([changedName]);
    }
  });

  test('the readouts lie outside the plot, so they cannot cover a handle', async () => {
    const { page } = await embedLab('<sphering-lab section="cloud"></sphering-lab>', options);
    const [plot, badge] = await Promise.all(
      ['.drawing', '.badge'].map((selector) => page.locator(selector).first().boundingBox()),
    );
    expect(badge.y + badge.height <= plot.y || badge.y >= plot.y + plot.height).toBe(true);
  });
});

test('Back returns from a section that was opened from the contents', async () => {
  const { page } = await openLabPage(`${scriptServer.origin}/?section=cloud,speed,data`, PHONE_OPTIONS);
  await waitUntil(() => page.locator('.handle').count()).toBe(3);
  await page.getByRole('button', { name: 'Speed' }).tap();
  await waitUntil(() => page.url()).toContain('#speed');
  await page.goBack();
  await waitUntil(() => page.evaluate('[location.origin, location.hash, scrollY]')).toEqual([
    scriptServer.origin,
    '',
    0,
  ]);
  await page.goForward();
  await waitUntil(async () => (await page.locator('section.speed').boundingBox()).y).toBeCloseTo(0, -1);
});

test.each(['en', 'zh'])(
  'Play and the drawing instructions are on the first screen of the playground in %s',
  async (lang) => {
    const { page } = await openLabPage(`${scriptServer.origin}/?shape=drawn&lang=${lang}#playground`, LAPTOP_OPTIONS);
    await waitUntil(() => page.locator('.pixels .chart').count()).toBe(3);
    for (const selector of ['h2', '.playback', '.instructions', '.drawing-area >> nth=0']) {
      const isOnScreen = ({ y }) => y > 56 && y < 720;
      await waitUntil(async () => isOnScreen(await getCenter(page, `.playground ${selector}`))).toBe(true);
    }
    expect(await getText(page, '.boundary-plot figcaption')).toMatch(/^(Draw here|在这里画点)/);
  },
);

test('a lab of 150 px scrolls its sections, and does not overflow its container', async () => {
  const { page } = await embedLab(
    '<div style="width: 150px"><sphering-lab section="cloud playground"></sphering-lab></div>',
  );
  await waitForResult(page, 'cloud');
  const findOverflows = (elements) =>
    elements.filter((element) => element.scrollWidth > element.clientWidth + 1).map(({ className }) => className);
  expect(
    await page.locator('.lab, .toolbar, .control, .segments, .badge, .network-panel').evaluateAll(findOverflows),
  ).toEqual([]);
});

test('the Chinese lab has no English in its menus or banners', async () => {
  const { page } = await openLabPage(
    `${scriptServer.origin}/?lang=zh&section=playground,nowhere&rate=fast&units=0&race.drawn=1`,
  );
  await waitUntil(() => page.getByRole('alert').count()).toBe(4);
  for (const text of await page.getByRole('alert').allInnerTexts()) expect(text).not.toMatch(/[a-z]{2,} [a-z]{2,}/);
  expect(await getText(page, '[name=activation]')).not.toMatch(/linear/i);
});

describe('definitions', () => {
  const RACE_HTML = '<sphering-lab section="race" settings="lanes=none"></sphering-lab>';

  test('appear on hover and keyboard focus, and Escape dismisses them', async () => {
    const { page } = await embedLab(RACE_HTML);
    const tooltip = page.getByRole('tooltip');
    await page.locator('dfn', { hasText: 'overfitting' }).hover();
    expect(await tooltip.innerText()).toMatch(/^Overfitting\s+Memorizing noise/);
    await page.mouse.move(0, 0);
    expect(await tooltip.isVisible()).toBe(false);
    await page.getByRole('button', { name: 'Take ten steps' }).press('Tab');
    expect(await tooltip.innerText()).toMatch(/^Learning rate/);
    await page.keyboard.press('Escape');
    expect(await tooltip.isVisible()).toBe(false);
  });

  test('appear on a tap within the screen, without activating the control', async () => {
    const { page } = await embedLab(RACE_HTML.replace('section', 'lang="zh" section'), PHONE_OPTIONS);
    await page.locator('dfn', { hasText: '激活函数' }).tap();
    const tooltip = page.getByRole('tooltip');
    expect(await tooltip.innerText()).toContain('非线性');
    const { x, width } = await tooltip.boundingBox();
    expect([x >= 0, x + width <= 375, await page.locator('select:focus').count()]).toEqual([true, true, 0]);
    await page.locator('h2').tap();
    await waitUntil(() => tooltip.isVisible()).toBe(false);
  });

  test.each([
    [
      'en',
      'ill-conditioned,principal component,covariance matrix,identity matrix,gradient descent,learning rate,activation function,overfitting,data leakage,confidence interval,percentage points,weight initialization,feature scale,PCA,ZCA',
    ],
    [
      'zh',
      '病态,主成分,协方差矩阵,单位矩阵,梯度下降,学习率,激活函数,过拟合,数据泄漏,置信区间,百分点,权重初始化,特征尺度,PCA,ZCA',
    ],
  ])('cover the standard terms in %s', async (lang, terms) => {
    const sections = 'cloud pixels race sweep traps playground layers';
    const { page } = await embedLab(
      `<sphering-lab lang="${lang}" section="${sections}"></sphering-lab>`,
      LAPTOP_OPTIONS,
    );
    await waitForResult(page, 'pixels');
    const definedTerms = await page
      .locator('.prose dfn')
      .evaluateAll((elements) => elements.map(({ dataset }) => dataset.term));
    expect(definedTerms).toEqual(expect.arrayContaining(terms.split(',')));
    expect(await getText(page, 'section')).not.toMatch(/skew|spread|\]\(/i);
  });
});
