/** Output handling: write errors, protection of input files, and escaping of terminal control characters. */
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import which from 'which';
import { fit } from '../../src/index.ts';
import { createSandbox } from './sandbox.ts';

const wineCsv = readFileSync('test/fixtures/data/wine.csv', 'utf8');
const files = { 'wine.csv': wineCsv, 'm.json': JSON.stringify(fit([[1], [4]], 'center', { columns: ['ash'] })) };
const OUTPUT_COMMANDS = [
  'fit wine.csv -m zca',
  'apply m.json wine.csv',
  'inspect wine.csv --json',
  'inspect wine.csv --html -',
  'inspect wine.csv',
  'fit --help',
];

describe.skipIf(process.platform === 'win32')('write errors', () => {
  test.each(OUTPUT_COMMANDS)('%s exits with code 1 when the file size limit is exceeded', (commandLine) => {
    const { status, stderr } = createSandbox(files).runShell(`ulimit -f 1; sphering ${commandLine} > out`);
    expect([status, stderr]).toEqual([1, expect.stringMatching(/error: Cannot write .*: file too large\.\n$/)]);
  });

  test
    .runIf(existsSync('/dev/full'))
    .each([...OUTPUT_COMMANDS.map((commandLine) => `${commandLine} >`), 'fit wine.csv -m zca -o'])(
    '%s /dev/full exits with code 1',
    (commandLine) => {
      const { status, stderr } = createSandbox(files).runShell(`sphering ${commandLine} /dev/full`);
      expect([status, stderr]).toEqual([
        1,
        expect.stringMatching(/error: Cannot write .*: no space left on device\.\n$/),
      ]);
    },
  );

  test.each(['fit wine.csv -m zca -o', 'inspect wine.csv --html'])(
    '%s FILE preserves the existing file',
    (commandLine) => {
      const { runShell, readFile, cwd } = createSandbox({ ...files, old: 'original' });
      expect(runShell(`ulimit -f 1; sphering ${commandLine} old`)).toMatchObject({
        status: 1,
        stderr: expect.stringContaining('Cannot write old: file too large.'),
      });
      expect([String(readFile('old')), readdirSync(cwd).length]).toEqual(['original', 3]);
    },
  );
});

test
  .skipIf(process.platform === 'win32')
  .each([
    'inspect - --html wine.csv < wine.csv',
    'inspect /dev/stdin --html wine.csv < wine.csv',
    'apply m.json - -o wine.csv < wine.csv',
    'apply m.json wine.csv >> wine.csv',
    'compare - -l cultivar --html ./wine.csv < wine.csv',
  ])('%s exits with code 2 and preserves the input', (commandLine) => {
  const { runShell, readFile } = createSandbox(files);
  expect(runShell(`sphering ${commandLine}`)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/^error: .*wine\.csv/),
  });
  expect(String(readFile('wine.csv'))).toBe(wineCsv);
});

test.runIf(process.platform === 'linux' && which.sync('script', { nothrow: true }))(
  'sphering apply escapes control characters for a TTY but not for a pipe',
  () => {
    const { runShell, runCli } = createSandbox({ ...files, 'a.csv': 'ash,note\n1,a\u001b[2Jb\u202ec\n2,\u009b31m\n' });
    expect(runCli('apply m.json a.csv').stdout).toContain('a\u001b[2Jb\u202ec');
    const { stdout } = runShell(`script -qec '"$NODE" "$CLI" apply m.json a.csv 2>/dev/null' /dev/null`);
    expect(stdout).toBe('ash,note\r\n-1.5,a\\u001b[2Jb\\u202ec\r\n-0.5,\\u009b31m\r\n');
  },
);

test.each([
  'inspect a.csv',
  'inspect a.csv --json',
  'inspect a.csv --html -',
  'fit a.csv -m zca',
  'fit a.csv -m zca -l c',
])('%s escapes bidirectional and zero-width characters', (commandLine) => {
  const { stdout, stderr } = createSandbox({ 'a.csv': 'a\u202ez,b\u2066\u200bz\n1,2\n4,3\n2,9\n' }).runCli(commandLine);
  expect(stdout + stderr).toContain('a\\u202ez');
  expect(stdout + stderr).not.toMatch(/\p{Cf}/u);
});
