import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, closeSync, lstatSync, openSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { formatTable } from '../../src/cli/render/table.ts';
import { fit } from '../../src/index.ts';
import { CLI_PATH, createSandbox } from './sandbox.ts';

const MODEL_JSON = JSON.stringify(fit([[1], [4]], 'center', { columns: ['a'] }));
const LONG_CSV = `a\n${'1.25\n'.repeat(400_000)}`;

test('--version and --help write to standard output', () => {
  const { runCli } = createSandbox();
  expect(runCli('--version').stdout.trim()).toBe(JSON.parse(readFileSync('package.json', 'utf8')).version);
  for (const commandLine of ['--help', 'fit --help', 'apply --help']) {
    expect(runCli(commandLine)).toMatchObject({ status: 0, stderr: '', stdout: expect.stringContaining('Examples:') });
  }
});

test.each([
  ['fti', 2, /"fti".*\bfit\b/],
  ['fit a.csv', 2, /--method/],
  ['fit a.csv -m zac', 2, /--method.*"zca".*"zac"/],
  ['fit a.csv -m center --epsilon 1', 2, /center.*epsilon|epsilon.*center/],
  ['fit a.csv -m zca --epsilon much', 2, /--epsilon.*"much"/],
  ['fit a.csv -m zca --label b', 2, /"b"/],
  ['fit a.csv -m zca --label a --keep a', 2, /--keep.*"a"/],
  ['fit a.csv -m zca -o a.csv', 2, /a\.csv.*a\.csv/],
  ['fit a.csv -m zca -o nowhere/m.json', 1, /nowhere.m.json: no such file/],
  ['fit none.csv -m zca', 1, /none.csv: no such file/],
  ['fit . -m zca', 1, /^error: \. /],
  ['fit latin.csv -m zca', 1, /--encoding/],
  ['fit a.csv -m zca --decimal x', 2, /^error: --decimal .*"x"/],
  ['fit a.csv -m zca --shrinkage 2', 2, /^error: --shrinkage .*\b2\b/],
  ['fit a.csv -m zca -o latin.csv', 2, /latin\.csv.*\.json/],
  ['apply m.json a.csv --label a', 2, /^error: .*"a"/],
  ['apply a.csv m.json', 1, /^error: a\.csv .*JSON/],
  ['apply m.json a.csv -o z.xlsx', 2, /\.xlsx.*\.csv, \.tsv, \.npy/],
  ['neighbours m.json a.csv', 1, /neighbours.*\b10\b|\b10\b.*neighbours/],
])('%s exits with code %i and prints no stack trace', (commandLine, status, message) => {
  const files = { 'a.csv': 'a\n1\n2\n', 'latin.csv': Buffer.from('é\n1\n', 'latin1'), 'm.json': MODEL_JSON };
  const result = createSandbox(files).runCli(commandLine);
  expect(result).toMatchObject({ status, stdout: '', stderr: expect.stringMatching(message) });
  expect(result.stderr).not.toMatch(/^\s+at /m);
});

test('--wide produces a bit-identical model', () => {
  const { runCli } = createSandbox({ 'a.csv': readFileSync('test/fixtures/data/digits.csv') });
  const [defaultRun, wideRun] = ['', ' --wide'].map((flag) => runCli(`fit a.csv -m zca${flag}`));
  expect([wideRun.status, wideRun.stdout]).toEqual([0, defaultRun.stdout]);
});

test('an error in the last row writes no output and preserves the existing file', () => {
  const { runCli, readFile, cwd } = createSandbox({
    'm.json': MODEL_JSON,
    'a.csv': `${LONG_CSV}oops\n`,
    'z.csv.gz': 'original',
  });
  expect(runCli('apply m.json a.csv')).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringMatching(/^error: [^\n]*line 400002[^\n]*\n$/),
  });
  expect(runCli('apply m.json a.csv -o z.csv.gz').status).toBe(1);
  expect([readFile('z.csv.gz').toString(), readdirSync(cwd).sort()]).toEqual([
    'original',
    ['a.csv', 'm.json', 'z.csv.gz'],
  ]);
});

test('replacing an output file preserves its mode and symbolic links', () => {
  const { runCli, readFile, cwd } = createSandbox({ 'm.json': MODEL_JSON, 'z.csv': 'old' });
  chmodSync(join(cwd, 'z.csv'), 0o600);
  symlinkSync('z.csv', join(cwd, 'link.csv'));
  runCli('apply m.json - -o link.csv', 'a\n3\n');
  expect(readFile('z.csv').toString()).toBe('a\n0.5\n');
  expect([statSync(join(cwd, 'z.csv')).mode & 0o777, lstatSync(join(cwd, 'link.csv')).isSymbolicLink()]).toEqual([
    0o600,
    true,
  ]);
});

test('-o /dev/stdout appends to a file that is open in append mode', () => {
  const { readFile, cwd } = createSandbox({ 'm.json': MODEL_JSON, 'a.csv': 'a\n3\n', 'log.csv': 'old\n' });
  const logDescriptor = openSync(join(cwd, 'log.csv'), 'a');
  spawnSync(process.execPath, [CLI_PATH, 'apply', 'm.json', 'a.csv', '-o', '/dev/stdout'], {
    cwd,
    stdio: ['ignore', logDescriptor],
  });
  closeSync(logDescriptor);
  expect(readFile('log.csv').toString()).toBe('old\na\n0.5\n');
});

test('SIGINT removes the temporary output file', async () => {
  const { cwd, readFile } = createSandbox({
    'm.json': MODEL_JSON,
    'a.csv': LONG_CSV + '1.25\n'.repeat(10_000_000),
    'z.csv': 'old',
  });
  const child = spawn(process.execPath, [CLI_PATH, 'apply', 'm.json', 'a.csv', '-o', 'z.csv'], { cwd });
  await vi.waitUntil(() => readdirSync(cwd).length > 3, { timeout: 60_000, interval: 5 });
  child.kill('SIGINT');
  expect(await once(child, 'exit')).toEqual([null, 'SIGINT']);
  expect([readFile('z.csv').toString(), readdirSync(cwd).length]).toEqual(['old', 3]);
});

test('EPIPE on standard output exits with code 0', async () => {
  const { cwd } = createSandbox({ 'm.json': MODEL_JSON, 'a.csv': LONG_CSV });
  const child = spawn(process.execPath, [CLI_PATH, 'apply', 'm.json', 'a.csv'], { cwd });
  child.stdout.once('data', () => child.stdout.destroy());
  const [messages, [status]] = await Promise.all([child.stderr.toArray(), once(child, 'exit')]);
  expect([status, messages]).toEqual([0, []]);
});

test('formatTable aligns CJK text and escapes control characters', () => {
  const table = formatTable(
    ['name', 'n'],
    [
      ['身高', 10],
      ['\x1b', 2],
    ],
  );
  expect(table).toBe('name     n\n身高    10\n\\u001b   2');
});
