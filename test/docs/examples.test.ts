/** Runs each `ts` and `js` block of the manual as a separate module, against the built package. */
import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { transform } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { pages } from './pages.ts';

const CODE_BLOCK = /^ *```(ts|js|typescript|javascript)\b.*\n([\s\S]*?)^ *```/gm;

const examples = pages.flatMap(({ path, text }) =>
  Array.from(text.matchAll(CODE_BLOCK), ({ index, 2: code }) => ({
    location: `${path}:${text.slice(0, index).split('\n').length}`,
    code,
  })),
);

/** Creates a temporary project that contains the installed package and the fixture data sets. */
function createProject() {
  const projectDirectory = mkdtempSync(join(tmpdir(), 'sphering-example-'));
  onTestFinished(() => rmSync(projectDirectory, { recursive: true }));
  cpSync('test/fixtures/data', projectDirectory, { recursive: true });
  mkdirSync(join(projectDirectory, 'node_modules'));
  symlinkSync(resolve('.'), join(projectDirectory, 'node_modules/sphering'), 'junction');
  return projectDirectory;
}

test('the README has examples', () => {
  expect(examples.filter(({ location }) => location.startsWith('README.md:'))).not.toEqual([]);
});

test.each(examples.map(({ location, code }) => [location, code]))(
  'the example at %s runs without errors',
  async (_, code) => {
    const cwd = createProject();
    writeFileSync(join(cwd, 'example.mjs'), (await transform(code, { loader: 'ts' })).code);
    const { stderr } = await promisify(execFile)(process.execPath, ['--no-warnings', 'example.mjs'], {
      cwd,
      timeout: 60_000,
    });
    expect(stderr).toBe('');
  },
);
