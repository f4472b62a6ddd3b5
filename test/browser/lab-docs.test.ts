/** The HTML examples in docs/lab.md, loaded from file: URLs. */
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, expect, test } from 'vitest';
import { clickButton, getText, openLabPage, waitUntil } from './lab.ts';

const siteDirectory = mkdtempSync(join(tmpdir(), 'sphering-docs-'));
cpSync('dist/site', join(siteDirectory, 'lab'), { recursive: true });
afterAll(() => rmSync(siteDirectory, { recursive: true }));

const manual = readFileSync('docs/lab.md', 'utf8');
const findExamples = (markdown) => Array.from(markdown.matchAll(/```html\n(.*?)```/gs), ([, example]) => example);

function openHtml(body) {
  writeFileSync(join(siteDirectory, 'page.html'), `<!doctype html><meta charset="utf-8">${body}`);
  return openLabPage(pathToFileURL(join(siteDirectory, 'page.html')).href);
}

const openExample = (heading) => openHtml(findExamples(manual.split(`## ${heading}\n`)[1])[0]);

test('with all examples on one page, only the exercise sets its mark', async () => {
  const { page, errors } = await openHtml(findExamples(manual).join(''));
  const [exercise, otherRace] = [page.locator('#exercise'), page.locator('sphering-lab[settings="skew=25"]')];
  await exercise.scrollIntoViewIfNeeded();
  await waitUntil(() => getText(page, '#mark')).toMatch(/^Not yet/);
  await page.locator('#mark').evaluate((mark) => mark.replaceChildren('unchanged'));
  await otherRace.getByRole('button', { name: 'Take ten steps' }).click();
  await waitUntil(() => otherRace.locator('.findings').innerText()).toContain('After 10 steps');
  expect(await getText(page, '#mark')).toBe('unchanged');
  expect(errors).toEqual([]);
});

test('the exercise example fails at the initial learning rate and passes at a higher one', async () => {
  const { page, errors } = await openExample('An exercise');
  await waitUntil(() => getText(page, '#mark')).toMatch(/^Not yet/);
  expect(await getText(page, '.lane h3')).toBe('Raw\nStandardized');
  expect(await getText(page, '.control')).toMatch(/^Learning rate\s+0\.01$/);
  await page.getByRole('slider', { name: 'Learning rate' }).press('ArrowRight');
  await page.getByRole('slider', { name: 'Learning rate' }).press('ArrowRight');
  await waitUntil(() => getText(page, '#mark')).toMatch(/^Passed/);
  expect(errors).toEqual([]);
});

test('the custom images example loads a directory of PNG files', async () => {
  const { page, errors } = await openExample('Your own images');
  const images = await page.evaluate(() =>
    Array.from({ length: 30 }, (_, i) => {
      const canvas = Object.assign(document.createElement('canvas'), { width: 48, height: 48 });
      canvas.getContext('2d').fillRect(...(i % 2 ? [i, 0, 8, 48] : [0, i, 48, 8]));
      return canvas.toDataURL().split(',')[1];
    }),
  );
  images.forEach((image, i) => {
    const classDirectory = join(siteDirectory, 'pictures', i % 2 ? 'upright' : 'flat');
    mkdirSync(classDirectory, { recursive: true });
    writeFileSync(join(classDirectory, `${i}.png`), image, 'base64');
  });
  await page.locator('input[webkitdirectory]').setInputFiles(join(siteDirectory, 'pictures'));
  await waitUntil(() => getText(page, '.pixels .findings')).toContain('for 144 pixels');
  await clickButton(page, 'Take ten steps');
  await waitUntil(() => getText(page, '.race .findings')).toContain('After 10 steps');
  expect(errors).toEqual([]);
});
