/** Runs the shell commands of the READMEs as typed, against the built package. */
import { exec, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { readmes, removeCodeBlocks } from './pages.ts';

const SHELL_BLOCK = /^```(?:sh|bash|shell)\n([\s\S]*?)^```/gm;
const INLINE_COMMAND = /`((?:npx|npm|node|sphering) [^`]+)`/g;
/** These commands build the package. test/package/installs.test.ts covers them. */
const INSTALL_COMMAND = /^npm (?:install(?: --allow-git=all)?|pack)$/;
/** This command runs until it is terminated. */
const SERVER_COMMAND = 'npx sphering lab';

/** Returns the commands of the first shell block, and all other commands except those that install. */
function parseCommands(markdown: string): { openingCommands: string[]; commands: string[] } {
  const [openingCommands, ...otherBlocks] = Array.from(markdown.matchAll(SHELL_BLOCK), ([, block]) =>
    block.split('\n').filter((line) => line && !line.startsWith('#')),
  );
  const inlineCommands = Array.from(removeCodeBlocks(markdown).matchAll(INLINE_COMMAND), ([, command]) => command);
  const commands = [...otherBlocks.flat(), ...inlineCommands].filter((command) => !INSTALL_COMMAND.test(command));
  return { openingCommands, commands };
}

/** Creates a substitute for an installed clone, so that the commands neither rebuild nor write to the repository. */
function createClone(): string {
  const cloneDirectory = mkdtempSync(join(tmpdir(), 'sphering-readme-'));
  onTestFinished(() => rmSync(cloneDirectory, { recursive: true }));
  cpSync('test/fixtures/data', join(cloneDirectory, 'test/fixtures/data'), { recursive: true });
  mkdirSync(join(cloneDirectory, 'node_modules/.bin'), { recursive: true });
  symlinkSync(resolve('dist/cli.js'), join(cloneDirectory, 'node_modules/.bin/sphering'));
  return cloneDirectory;
}

/** Prevents npx from falling back to the registry if the local command is missing. */
const env = { ...process.env, npm_config_offline: 'true', npm_config_yes: 'false' };

/** Starts `command` and resolves to the URL that it prints. The server is terminated when the test finishes. */
function startServer(command: string, cwd: string): Promise<string> {
  // `detached` creates a process group, so that one signal reaches the shell, npx and the server.
  const server = spawn(command, { cwd, env, shell: true, detached: true });
  const { promise, resolve: resolveUrl, reject } = Promise.withResolvers<string>();
  let output = '';
  for (const stream of [server.stdout, server.stderr]) {
    stream.on('data', (chunk) => {
      output += chunk;
      const url = output.match(/http:\/\/127\.0\.0\.1:\d+\//)?.[0];
      if (url) resolveUrl(url);
    });
  }
  server.on('exit', (exitCode) => reject(new Error(`"${command}" exited with code ${exitCode}: ${output}`)));
  onTestFinished(async () => {
    if (server.pid === undefined || server.exitCode !== null) return;
    process.kill(-server.pid);
    await once(server, 'close');
  });
  return promise;
}

const englishCommands = parseCommands(readFileSync('README.md', 'utf8')).commands;

test.each(readmes)('$path opens with one command for the lesson and one for the tests', ({ text }) => {
  expect(parseCommands(text).openingCommands).toEqual([
    expect.stringMatching(/^npm install && npm run lesson(?: -- --lang zh)?$/),
    'npm install && npm test',
  ]);
});

test('npm install builds the command that npm run lesson starts', () => {
  expect(JSON.parse(readFileSync('package.json', 'utf8')).scripts).toMatchObject({
    prepare: 'npm run build',
    lesson: 'node dist/cli.js lesson',
  });
});

test('every other command of README.md succeeds, in order', async () => {
  const cwd = createClone();
  for (const command of englishCommands) {
    if (command === SERVER_COMMAND) {
      const response = await fetch(await startServer(command, cwd));
      expect(await response.text()).toContain('sphering-lab');
    } else {
      await promisify(exec)(command, { cwd, env });
    }
  }
  const [header, ...rows] = readFileSync(join(cwd, 'predictions.csv'), 'utf8').trimEnd().split('\n');
  expect(header).toMatch(/,prediction$/);
  expect(rows.map((row) => row.split(',').at(-1))).toEqual(Array(5).fill('class_0'));
});

test('README.zh-CN.md has the commands of README.md, except for --lang', () => {
  const { commands } = parseCommands(readFileSync('README.zh-CN.md', 'utf8'));
  expect(commands.map((command) => command.replace(' --lang zh', ''))).toEqual(englishCommands);
});
