/** `sphering/lab` from the packed tarball: on a server, and under Vite. */
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as vite from 'vite';
import { expect, inject, onTestFinished, test } from 'vitest';
import { getGzippedSize } from '../../bench/bundle-size.ts';
import { startServer } from '../browser/harness.ts';
import { clickButton, getText, openLabPage, SET_BAR_IMAGES_SCRIPT, waitUntil } from '../browser/lab.ts';
import { runCommand } from './install.ts';

const { project } = inject('packed');

function createApp(name: string, attributes = 'section="traps" settings="seeds=3"'): string {
  const root = join(project, name);
  mkdirSync(root);
  writeFileSync(
    join(root, 'index.html'),
    `<!doctype html><link rel="icon" href="data:,"><sphering-lab ${attributes}></sphering-lab><script type="module" src="./main.js"></script>`,
  );
  writeFileSync(join(root, 'main.js'), `import 'sphering/lab'; ${SET_BAR_IMAGES_SCRIPT}`);
  return root;
}

/** The `traps` section requires the lab worker and nested experiment workers, or the main-thread fallback for both. */
async function readFindings(url: string) {
  const { page, errors } = await openLabPage(url);
  await waitUntil(() => getText(page, '.findings')).toContain('ReLU: the mistake');
  return { findings: await getText(page, '.findings'), errors };
}

test('importing sphering/lab in Node defines no globals and does not keep the process alive', () => {
  const script = `const lab = await import('sphering/lab');
    console.log(typeof lab.SpheringLab, typeof window, typeof document, globalThis.customElements?.get('sphering-lab'));`;
  expect(runCommand(project, process.execPath, '--input-type=module', '--eval', script)).toBe(
    'function undefined undefined undefined\n',
  );
});

test('a Vite build trains in workers, and loads a second copy of the library only where they are forbidden', async () => {
  const root = createApp('lab-built');
  await vite.build({ root, configFile: false, logLevel: 'error' });
  const directories = { '/': join(root, 'dist') };
  const headers = { 'content-security-policy': "default-src 'self' 'wasm-unsafe-eval'; img-src data:" };
  const [plain, strict] = await Promise.all([startServer({ directories }), startServer({ directories, headers })]);
  for (const site of [plain, strict]) onTestFinished(site.close);

  const { findings, errors } = await readFindings(plain.origin);
  expect(errors).toEqual([]);
  expect((await readFindings(strict.origin)).findings).toBe(findings);
  expect(strict.requests.length).toBeGreaterThan(plain.requests.length);
});

test('a Vite build of every section fetches under 400 kB, gzipped, and the code for tables only when given one', async () => {
  const root = createApp('lab-whole', 'settings="seeds=3"');
  await vite.build({ root, configFile: false, logLevel: 'error' });
  const site = await startServer({ directories: { '/': join(root, 'dist') } });
  onTestFinished(site.close);
  const listRequestedScripts = () => site.requests.filter((path) => path.endsWith('.js'));

  const { page, errors } = await openLabPage(site.origin);
  for (const board of await page.locator('.board').all()) await board.scrollIntoViewIfNeeded();
  await page.locator('.traps .board').scrollIntoViewIfNeeded();
  await waitUntil(() => getText(page, '.traps .findings')).toContain('ReLU: the mistake');
  const getScriptSize = (path) => getGzippedSize(readFileSync(join(root, 'dist', path)));
  const sizes = listRequestedScripts().map(getScriptSize);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(400_000);

  await clickButton(page, 'Try it on example digits');
  await waitUntil(() => getText(page, '.data .stage')).toContain('The shape of the data');
  // A function that two lazy modules share gets a chunk of its own, of about 100 bytes.
  const lazyScripts = listRequestedScripts()
    .slice(sizes.length)
    .filter((path) => getScriptSize(path) > 500);
  expect(lazyScripts.map((path) => /reports|table-worker/.exec(path)?.[0]).sort()).toEqual(['reports', 'table-worker']);
  expect(errors).toEqual([]);
});

test("sphering/lab runs under Vite's development server", async () => {
  const server = await vite.createServer({
    root: createApp('lab-served'),
    configFile: false,
    logLevel: 'error',
    server: { host: '127.0.0.1', port: 0 },
  });
  onTestFinished(() => server.close());
  await server.listen();
  expect((await readFindings(server.resolvedUrls.local[0])).errors).toEqual([]);
});
