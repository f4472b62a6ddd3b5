import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import * as io from '../../src/io/index.ts';
import { launchChromium, openPage, startServer } from './harness.ts';

const digits = readFileSync('test/fixtures/data/digits.csv');
const files = {
  '/digits.csv': digits,
  '/digits.csv.gz': gzipSync(digits),
  '/cut.csv.gz': gzipSync(digits).subarray(0, 9000),
  '/members.csv.gz': Buffer.concat([gzipSync('a,b\n1,'), gzipSync('2\n3,7\n')]),
  '/club.xlsx': readFileSync('test/fixtures/formats/club.xlsx'),
  '/people.parquet': readFileSync('test/fixtures/formats/people-zstd.parquet'),
  '/lines.json': Buffer.from('{"v":[1,2.5],"id":110101199003074477}\n{"v":[3,4]}\n'),
  '/gbk.csv': Buffer.from('c9edb8df3bcce5d6d80d0a312c353b320d0a', 'hex'),
  '/cube.npy': readFileSync('test/fixtures/npy/fortran-cube.npy'),
  '/pixels.idx.gz': gzipSync(Buffer.from('000008020000000200000002' + '0102ff04', 'hex')),
};

/** Runs in Node, in a page and in a worker, so it uses nothing but its arguments. */
async function readFiles(library: typeof io, urls: string[]): Promise<string[]> {
  const results: string[] = [];
  for (const url of urls) {
    for (const asFile of [true, false]) {
      const response = await fetch(url);
      const source = asFile ? new File([await response.blob()], 'file') : response.body;
      const result = library
        .openTable(source, { encoding: url.includes('gbk') ? 'gbk' : undefined })
        .then((table) => library.loadTable(table))
        .then(({ x, features }) => new TextDecoder().decode(library.toCsv(x, { header: features })));
      results.push(await result.catch((error) => error.problem.id));
    }
  }
  return results;
}

test('Chromium reads Files and streams as Node does, in a page and in a worker', async () => {
  const bundle = await build({
    entryPoints: ['dist/io.js'],
    bundle: true,
    globalName: 'library',
    platform: 'browser',
    write: false,
    logLevel: 'error',
  });
  const script = `${bundle.outputFiles[0].text}\nconst run = (urls) => (${readFiles})(library, urls);`;
  const site = await startServer({
    pages: {
      ...files,
      '/': '<script src="/page.js"></script>',
      '/page.js': script,
      '/worker.js': `${script}\nonmessage = async ({ data }) => postMessage(await run(data));`,
    },
  });
  onTestFinished(site.close);
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const { page, errors } = await openPage(browser, site.origin);

  const urls = Object.keys(files).map((path) => site.origin + path);
  const expected = await readFiles(io, urls);
  expect(expected).toEqual(
    expect.arrayContaining([
      digits.toString(),
      '身高,体重\n1.5,2\n',
      'damagedFile',
      'a,b\n1,2\n3,7\n',
      'age,share\n31,0.125\nNaN,0.5\n58,1.234\n',
      'v[0],v[1]\n1,2.5\n3,4\n',
      expect.stringMatching(/^age,height,price/),
    ]),
  );
  expect(await page.evaluate(`run(${JSON.stringify(urls)})`)).toEqual(expected);
  const readInWorker = (urls: string[]) =>
    new Promise((resolve) => {
      const worker = new Worker('/worker.js');
      worker.onmessage = ({ data }) => resolve(data);
      worker.postMessage(urls);
    });
  expect(await page.evaluate(readInWorker, urls)).toEqual(expected);
  expect(errors).toEqual([]);
});
