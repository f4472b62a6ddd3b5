/** `<sphering-lab>` embedded in a host page, and on the standalone page. */
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, onTestFinished, test } from 'vitest';
import { glyphs } from '../../src/datasets/index.ts';
import { diagnose } from '../../src/index.ts';
import { lessonSplit, runLesson } from '../../src/lesson/index.ts';
import { startServer } from './harness.ts';
import {
  barImages,
  clickButton,
  createCsv,
  embedLab,
  getEvents,
  getText,
  openLabPage,
  SET_BAR_IMAGES_SCRIPT,
  scaledBarImages,
  scriptServer,
  uploadFile,
  waitForResult,
  waitUntil,
} from './lab.ts';

const REPRODUCIBLE = { reproducible: true };
const setLabProperties = (page, properties) =>
  page.locator('sphering-lab').evaluate((lab, values) => void Object.assign(lab, values), properties);
const getStyleProperty = (page, selector, name) =>
  page
    .locator(selector)
    .first()
    .evaluate((node, name) => getComputedStyle(node)[name], name);

test('requests only its cross-origin script, including when it starts workers', async () => {
  scriptServer.requests.length = 0;
  const { page, site, errors } = await embedLab(
    '<sphering-lab section="traps pixels" settings="seeds=3"></sphering-lab>',
    { script: SET_BAR_IMAGES_SCRIPT },
  );
  await waitForResult(page, 'traps');
  await waitForResult(page, 'pixels');
  expect(await getText(page, 'h2')).toMatch(/^Three mistakes.*\nWhat does whitening/);
  const resourceUrls = await page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name));
  expect(resourceUrls.filter((url) => !/^blob:|favicon/.test(url)).sort()).toEqual(
    [`${site.origin}/course.js`, `${scriptServer.origin}/sphering-lab.js`].sort(),
  );
  expect(scriptServer.requests).toEqual(['/sphering-lab.js']);
  expect(errors).toEqual([]);
});

test('runs correctly when the script is served with a non-UTF-8 charset', async () => {
  const server = await startServer({
    directories: { '/': 'dist/site' },
    headers: { 'content-type': 'text/javascript; charset=gbk' },
  });
  onTestFinished(server.close);
  const { page } = await embedLab(
    `<sphering-lab section="data"></sphering-lab><script src="${server.origin}/sphering-lab.js"></script>`,
  );
  await uploadFile(page, 'a.csv', createCsv(['a', '标签', 'c', 'd']));
  expect((await waitForResult(page, 'data')).inspection.label.name).toBe('标签');
});

test('two instances share no state and do not change the URL when the script is loaded twice', async () => {
  const { page, site, errors } = await embedLab(
    `<sphering-lab id="a" section="cloud speed" hide="text"></sphering-lab><script src="${scriptServer.origin}/sphering-lab.js"></script>
     <sphering-lab id="b" section="cloud" lang="zh" seed="7" settings="stage=pca"></sphering-lab>`,
  );
  const [a, b] = [page.locator('#a'), page.locator('#b')];
  const historyLength = await page.evaluate('history.length');
  await a.getByRole('radio', { name: 'ZCA' }).check();
  await a.getByRole('button', { name: 'Speed' }).click();
  await b.getByRole('slider', { name: '倾角' }).fill('0');
  expect(await getEvents(page, 'change')).toMatchObject([
    { id: 'a', lang: 'en', settings: { stage: 'zca', tilt: 30, seed: 1 } },
    { id: 'b', lang: 'zh', settings: { stage: 'pca', tilt: 0, seed: 7 } },
  ]);
  expect(await page.locator('input:checked').evaluateAll((elements) => elements.map(({ value }) => value))).toEqual([
    'zca',
    'pca',
  ]);
  expect([page.url(), await page.evaluate('history.length')]).toEqual([`${site.origin}/`, historyLength]);
  expect(errors).toEqual([]);
});

test('terminates all workers when removed, and restarts when reattached', async () => {
  const { page, errors } = await embedLab(
    '<sphering-lab section="race sweep" hide="text" settings="step=100&seeds=12"></sphering-lab>',
  );
  const lab = await page.locator('sphering-lab').elementHandle();
  await waitUntil(() => page.workers().length).toBeGreaterThan(2);
  await lab.evaluate((node) => node.remove());
  await waitUntil(() => page.workers()).toEqual([]);
  await lab.evaluate((node) => {
    Object.assign(node, { section: 'race', settings: { step: 110 } });
    document.body.append(node);
  });
  expect((await waitForResult(page, 'race', { step: 110 })).step).toBe(110);
  expect(errors).toEqual([]);
});

test('takes its language from an ancestor, the lang property or the language button', async () => {
  const { page } = await embedLab('<div lang="zh-CN"><sphering-lab section="cloud"></sphering-lab></div>');
  expect(await page.locator('h2').innerText()).toContain('梯度下降');
  await clickButton(page, 'English');
  expect(await page.locator('h2').innerText()).toContain('gradient descent');
  await setLabProperties(page, { lang: 'zh' });
  expect(await page.locator('h2').innerText()).toContain('梯度下降');
});

test('hide removes controls and the handles and suggestions that change their settings', async () => {
  const { page } = await embedLab(
    '<sphering-lab section="cloud" hide="length, tilt offsetX offsetY seed language text headings" settings="tilt=45"></sphering-lab>',
  );
  await waitForResult(page, 'cloud', { tilt: 45 });
  const names = await page.locator('input').evaluateAll((elements) => elements.map(({ name }) => name));
  expect([...new Set(names)]).toEqual(['stage', 'width']);
  expect(await page.locator('button, h2, .prose').count()).toBe(0);
  await page.locator('.handle').dragTo(page.locator('.formula'));
  expect((await getEvents(page, 'change')).at(-1).settings).toMatchObject({ tilt: 45, length: 1.2, width: 1.5 });
  await setLabProperties(page, { hide: null });
  expect(await page.locator('.handle').count()).toBe(3);
});

test('isolates its styles from the host page and applies theme variables', async () => {
  const { page } = await embedLab(
    `<style>main { letter-spacing: 9px; color: red } h2, p { display: none }</style>
    <button id="host">Host</button><sphering-lab section="speed"></sphering-lab>`,
    { colorScheme: 'dark' },
  );
  const getBackgroundColor = () => getStyleProperty(page, '.lab', 'backgroundColor');
  expect(await page.locator('h2').isVisible()).toBe(true);
  expect(await getStyleProperty(page, '.prose p', 'letterSpacing')).toBe('normal');
  expect(await getStyleProperty(page, '#host', 'borderRadius')).toBe('0px');
  // The page has no dark scheme, whatever its visitor prefers.
  expect(await getBackgroundColor()).toBe('rgb(255, 255, 255)');
  await page.locator('sphering-lab').evaluate((lab) => lab.setAttribute('theme', 'auto'));
  expect(await getBackgroundColor()).toBe('rgb(21, 24, 29)');
  await page.addStyleTag({ content: 'main { --sphering-background: rgb(1, 2, 3); --sphering-accent: rgb(4, 5, 6) }' });
  expect([await getBackgroundColor(), await getStyleProperty(page, '.primary', 'backgroundColor')]).toEqual([
    'rgb(1, 2, 3)',
    'rgb(4, 5, 6)',
  ]);
});

test('reports each invalid attribute and applies the valid ones', async () => {
  const { page, errors } = await embedLab(
    '<sphering-lab section="cloud races" hide="tlit" seed="-1" settings="tilt=45&colour=red"></sphering-lab>',
  );
  await waitForResult(page, 'cloud', { tilt: 45, seed: 1 });
  expect((await getEvents(page, 'error')).map(({ error }) => error)).toEqual(
    expect.arrayContaining(
      [
        ['invalidOption', { option: 'section', actual: '"races"' }],
        ['invalidOption', { option: 'hide', actual: '"tlit"' }],
        ['invalidOption', { option: 'seed', actual: '-1' }],
        ['unknownSetting', { setting: 'colour' }],
      ].map(([id, values]) => expect.objectContaining({ id, values: expect.objectContaining(values) })),
    ),
  );
  expect(await getEvents(page, 'error')).toHaveLength(4);
  expect(await page.getByRole('alert').count()).toBe(4);
  expect(errors).toEqual([]);
});

describe('data property', () => {
  const PIXELS_SECTION_HTML = '<sphering-lab section="pixels"></sphering-lab>';
  const createSpectrumReader = (page) => async () =>
    (await getEvents(page, 'result')).at(-1)?.result.before.eigenvalues;

  test('replaces the glyphs until it is set to null', async () => {
    const { page, errors } = await embedLab(PIXELS_SECTION_HTML, { script: SET_BAR_IMAGES_SCRIPT });
    await waitUntil(createSpectrumReader(page)).toEqual(
      diagnose(lessonSplit(scaledBarImages, 1).train.x, REPRODUCIBLE).eigenvalues,
    );
    expect(await waitForResult(page, 'pixels')).toMatchObject({ size: { width: 4, height: 3 }, components: 12 });
    await setLabProperties(page, { data: null });
    await waitUntil(createSpectrumReader(page)).toEqual(
      diagnose(glyphs({ seed: 1 }).train.x, REPRODUCIBLE).eigenvalues,
    );
    expect(errors).toEqual([]);
  });

  test('reports an invalid value in an event and in a banner in the language of the page', async () => {
    const { page, errors } = await embedLab(PIXELS_SECTION_HTML);
    await setLabProperties(page, { data: { ...barImages, width: 5 } });
    expect(await page.getByRole('alert').innerText()).toMatch(/12.*width.*5/);
    expect(await getEvents(page, 'error')).toMatchObject([{ error: { id: 'invalidImageWidth' } }]);
    await setLabProperties(page, { lang: 'zh', data: { ...barImages, labels: [0, 1] } });
    expect(await page.getByRole('alert').innerText()).toMatch(/90 行.*labels.*2/);
    expect(errors).toEqual([]);
  });
});

describe('Content-Security-Policy', () => {
  const createPolicy = (directives) => `default-src 'none'; script-src 'self' ${scriptServer.origin} ${directives}`;

  test.each(["'wasm-unsafe-eval'", "'wasm-unsafe-eval'; require-trusted-types-for 'script'"])(
    'computes on the main thread with %s',
    async (directives) => {
      const { page, errors } = await embedLab(
        '<sphering-lab section="traps race data" hide="text" settings="seeds=3&step=20&trap=leak"></sphering-lab>',
        { script: SET_BAR_IMAGES_SCRIPT, policy: createPolicy(directives) },
      );
      expect((await waitForResult(page, 'traps')).leakTrap).toEqual(
        (await runLesson({ data: scaledBarImages, seeds: 3, rounds: ['leakTrap'] })).leakTrap,
      );
      expect((await waitForResult(page, 'race')).step).toBe(20);
      await uploadFile(page, 'a.csv', createCsv(['a', 'b', 'c']));
      expect((await waitForResult(page, 'data')).inspection.rows).toBe(60);
      expect(await getStyleProperty(page, '.lane', 'borderTopColor')).toBe('rgb(213, 94, 0)');
      expect(errors).not.toEqual([]);
      expect(errors.filter((text) => !/worker|TrustedScriptURL/i.test(text))).toEqual([]);
    },
  );

  test('causes no violations when blob: workers are allowed', async () => {
    const { page, errors } = await embedLab(
      '<sphering-lab section="traps cloud pixels" settings="seeds=3"></sphering-lab>',
      { script: SET_BAR_IMAGES_SCRIPT, policy: createPolicy("'wasm-unsafe-eval'; worker-src blob:") },
    );
    for (const section of ['traps', 'cloud', 'pixels']) await waitForResult(page, section);
    expect(errors).toEqual([]);
  });

  test('reports the missing directive in each section when WebAssembly is blocked', async () => {
    const { page } = await embedLab('<sphering-lab section="cloud pixels"></sphering-lab>', {
      policy: createPolicy(''),
    });
    await waitUntil(() => page.getByRole('alert').allInnerTexts()).toEqual(
      Array(2).fill(expect.stringContaining('wasm-unsafe-eval')),
    );
  });
});

describe('standalone page', () => {
  test('stores its state in the URL, which reproduces the same results', async () => {
    const { page, errors } = await openLabPage(`${scriptServer.origin}/?section=race`);
    await page.getByRole('spinbutton', { name: 'Seed' }).fill('5');
    await page.getByRole('combobox', { name: 'Activation' }).selectOption('relu');
    await page.getByRole('slider', { name: 'Epsilon' }).fill('1');
    await clickButton(page, 'Take ten steps');
    await clickButton(page, '中文');
    await waitUntil(() => Object.fromEntries(new URL(page.url()).searchParams)).toEqual({
      section: 'race',
      seed: '5',
      activation: 'relu',
      epsilon: '1e-8',
      step: '10',
      lang: 'zh',
    });
    await waitUntil(() => getText(page, '.findings')).toContain('训练 10 步后');

    const secondVisit = await openLabPage(page.url(), { locale: 'en-GB' });
    await waitUntil(() => getText(secondVisit.page, '.lanes, .findings')).toBe(
      await getText(page, '.lanes, .findings'),
    );
    expect(await secondVisit.page.title()).toContain('白化');
    expect([...errors, ...secondVisit.errors]).toEqual([]);
  });

  test('applies the valid parameters of a malformed URL and reports the others as escaped text', async () => {
    const { page, errors } = await openLabPage(
      `${scriptServer.origin}/?section=cloud&lang=%E0%A4&seed=1e99&length=0.6&width=0&tilt=&stage=%3Cu%3Ezca&__proto__=1&utm_source=mail`,
    );
    await waitUntil(() => getText(page, '.findings')).toContain('The condition number is 4,');
    expect(await page.getByRole('alert').allInnerTexts()).toEqual(
      ['seed', 'width', 'tilt', '<u>zca'].map((invalidValue) => expect.stringContaining(invalidValue)),
    );
    expect(await page.locator('u').count()).toBe(0);
    expect(errors).toEqual([]);
  });

  test('loads from a file: URL in the browser locale', async () => {
    const { page, errors } = await openLabPage(pathToFileURL(resolve('dist/site/index.html')).href, {
      locale: 'zh-CN',
    });
    await waitUntil(() => getText(page, '.pixels .findings')).toContain('条件数是 353');
    expect(await page.locator('h2').count()).toBe(9);
    expect(errors).toEqual([]);
  });
});
