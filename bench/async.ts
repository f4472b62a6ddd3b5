/**
 * Compares `fitAsync` and `transformAsync` with the synchronous calls, in Node or on a Chromium page without special headers.
 * Usage: node bench/async.ts [--browser] [CASE_FILTER]
 */
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import { markdownTable } from 'markdown-table';
import { launchChromium, openPage, startServer } from '../test/browser/harness.ts';
import measureAsyncCalls, { type AsyncMeasurement } from './jobs/async.ts';

async function measureInChromium(filter: string): Promise<AsyncMeasurement[]> {
  const { outputFiles } = await build({
    entryPoints: ['bench/jobs/async.ts'],
    bundle: true,
    format: 'esm',
    write: false,
  });
  const browser = await launchChromium();
  const server = await startServer({ pages: { '/': '<!doctype html>', '/job.js': outputFiles[0].text } });
  try {
    const { page } = await openPage(browser, server.origin);
    return await page.evaluate(`import('/job.js').then((job) => job.default(${JSON.stringify(filter)}))`);
  } finally {
    await browser.close();
    await server.close();
  }
}

const { values, positionals } = parseArgs({ options: { browser: { type: 'boolean' } }, allowPositionals: true });
const measurements = await (values.browser ? measureInChromium : measureAsyncCalls)(positionals[0] ?? '');
console.log(
  markdownTable([
    ['call', 'async, ms', 'async/sync', 'longest task, ms', 'abort, ms', 'progress error'],
    ...measurements.map(({ name, syncMs, asyncMs, longestTaskMs, abortMs, progressError }) => [
      name,
      asyncMs.toFixed(0),
      (asyncMs / syncMs).toFixed(2),
      longestTaskMs.toFixed(0),
      abortMs.toFixed(0),
      progressError.toFixed(2),
    ]),
  ]),
);
