import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test } from 'vitest';
import { CLI_PATH, createSandbox } from './sandbox.ts';

const SITE_FILES = ['index.html', 'sphering-lab.js', 'sphering-page.js'];
const readBuiltFile = (name: string): string => readFileSync(join('dist/site', name), 'utf8');

test('sphering lab serves only the site files on the loopback address until SIGINT', async () => {
  const child = spawn(process.execPath, [CLI_PATH, 'lab', '--port', '0'], {
    cwd: createSandbox({ 'notes.txt': 'mine' }).cwd,
  });
  onTestFinished(() => void child.kill());
  const [url] = await once(createInterface(child.stdout), 'line');
  // The printed URL is the socket's bound address.
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);
  expect(await (await fetch(`${url}?seed=2`)).text()).toBe(readBuiltFile('index.html'));
  const script = await fetch(`${url}sphering-lab.js`);
  expect(script.headers.get('content-type')).toContain('javascript');
  expect(Buffer.from(await script.arrayBuffer()).toString()).toBe(readBuiltFile('sphering-lab.js'));
  expect(Object.fromEntries(script.headers)).toMatchObject({
    'cross-origin-opener-policy': 'same-origin',
    'cross-origin-embedder-policy': 'require-corp',
  });
  for (const range of ['bytes=500-100', 'bytes=-', 'bytes=x-y', 'bytes=99999999-']) {
    expect(await (await fetch(url, { headers: { range } })).text()).toBe(readBuiltFile('index.html'));
  }
  for (const path of ['notes.txt', '..%2fcli.js', '%']) expect((await fetch(url + path)).status).toBe(404);
  child.kill('SIGINT');
  const [code, signal] = await once(child, 'exit');
  expect(signal ?? code).toBeOneOf(['SIGINT', 130]);
});

test('sphering lab reports a port that is in use', async () => {
  const server = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const { port } = server.address();
  const { status, stderr } = createSandbox().runCli(`lab --port ${port}`);
  expect(status).not.toBe(0);
  expect(stderr).toMatch(new RegExp(`^[^\\n]*port.*${port}.*in use[^\\n]*\\n$`));
});

test('sphering lab -o writes the static files and can overwrite its own output', () => {
  const { cwd, readFile, runCli } = createSandbox();
  for (let attempt = 0; attempt < 2; attempt++) expect(runCli('lab -o public/lab').status).toBe(0);
  expect(readdirSync(join(cwd, 'public/lab'))).toEqual(SITE_FILES);
  for (const name of SITE_FILES) expect(readFile(`public/lab/${name}`).toString()).toBe(readBuiltFile(name));
});

test('sphering lab -o does not overwrite an unrelated index.html', () => {
  const { cwd, readFile, runCli } = createSandbox({ 'index.html': 'My course' });
  expect(runCli('lab -o .')).toMatchObject({ stdout: '', stderr: expect.stringContaining('index.html') });
  expect([readdirSync(cwd), readFile('index.html').toString()]).toEqual([['index.html'], 'My course']);
});
