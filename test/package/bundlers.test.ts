import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import * as esbuild from 'esbuild';
import * as vite from 'vite';
import { afterAll, expect, inject, onTestFinished, test } from 'vitest';
import webpack from 'webpack';
import { launchChromium, openPage, startServer } from '../browser/harness.ts';
import { expectSampleResult, IMPORTS, SAMPLE } from './sample.ts';

const BASE = '/course/week-3/';
const PAGE = '<!doctype html><script type="module" src="./main.js"></script>';
const WORKER = `${IMPORTS}\n(${SAMPLE})(core, datasets).then(postMessage);`;
const MAIN = `${IMPORTS}
  import 'sphering/lab';
  window.onPage = (${SAMPLE})(core, datasets);
  window.inWorker = new Promise((resolve, reject) => {
    const worker = new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = reject;
  });`;

/** Each builds `root` into `out` with no setting made for this package, and returns its warnings. */
const bundlers = {
  async vite(root, out) {
    const warnings = [];
    const customLogger = { ...vite.createLogger('silent'), warn: (message) => warnings.push(message) };
    const build = { outDir: out, chunkSizeWarningLimit: Infinity };
    await vite.build({ root, base: BASE, configFile: false, customLogger, logLevel: 'warn', build });
    // PLUGIN_TIMINGS depends on the machine's load.
    return warnings.filter((message) => !message.includes('PLUGIN_TIMINGS'));
  },
  async webpack(context, path) {
    const config = { context, entry: './main.js', mode: 'production', performance: false, output: { path } };
    const { errors, warnings } = (await promisify(webpack)(config)).toJson('errors-warnings');
    writeFileSync(join(path, 'index.html'), PAGE.replace('type="module"', 'defer'));
    return [...errors, ...warnings];
  },
  async esbuild(absWorkingDir, outdir) {
    const entryPoints = ['main.js', 'worker.js'];
    const { warnings } = await esbuild.build({
      absWorkingDir,
      entryPoints,
      outdir,
      bundle: true,
      minify: true,
      format: 'esm',
    });
    writeFileSync(join(outdir, 'index.html'), PAGE);
    return warnings;
  },
};

const browser = await launchChromium();
afterAll(() => browser.close());

test.each(Object.keys(bundlers))('a build by %s runs at a sub-path, on the page and in a worker', async (name) => {
  const root = join(inject('packed').project, name);
  const out = join(root, 'out');
  mkdirSync(root);
  for (const [file, text] of Object.entries({ 'index.html': PAGE, 'main.js': MAIN, 'worker.js': WORKER })) {
    writeFileSync(join(root, file), text);
  }
  expect(await bundlers[name](root, out)).toEqual([]);

  const site = await startServer({ directories: { [BASE]: out } });
  onTestFinished(site.close);
  const { page, errors } = await openPage(browser, site.origin + BASE);
  expectSampleResult(await page.evaluate('onPage'));
  expectSampleResult(await page.evaluate('inWorker'));
  expect(await page.evaluate("customElements.get('sphering-lab') !== undefined")).toBe(true);
  expect(errors).toEqual([]);
});
