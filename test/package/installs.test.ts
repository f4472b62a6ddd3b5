import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, inject, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { entries } from '../../scripts/entries.ts';
import { installPackage, runCommand } from './install.ts';
import { expectSampleResult, IMPORTS, SAMPLE } from './sample.ts';

const { scratch, tarball, project } = inject('packed');
const wine = resolve('test/fixtures/data/wine.csv');
const gitUrl = `git+${pathToFileURL('.')}`;

function runNodeScript(directory, name, source) {
  writeFileSync(join(directory, name), source);
  return runCommand(directory, process.execPath, name);
}
const runInstalledCli = (directory, ...args) =>
  runCommand(directory, join(directory, 'node_modules/.bin/sphering'), ...args);

// The README's installation methods. A git URL installs the last commit, which must build itself.
test.each([
  [11, 'the tarball', [tarball]],
  [12, 'the tarball', [tarball]],
  [11, 'a git URL', ['--allow-git=all', gitUrl]],
  [12, 'a git URL', ['--allow-git=all', gitUrl]],
])('npm %i installs the library and the command from %s', { timeout: 600_000 }, (npmVersion, source, args) => {
  const directory = installPackage(join(scratch, `${source} by npm ${npmVersion}`), npmVersion, ...args);
  expectSampleResult(
    runNodeScript(directory, 'main.mjs', `${IMPORTS}\nconsole.log(await (${SAMPLE})(core, datasets));`),
  );
  expect(runInstalledCli(directory, '--version').trim()).toBe(manifest.version);
});

describe('once installed', () => {
  const runCli = (...args) => runInstalledCli(project, ...args);

  test('the library works from CommonJS', () => {
    expectSampleResult(
      runNodeScript(
        project,
        'main.cjs',
        `(${SAMPLE})(require('sphering'), require('sphering/datasets')).then(console.log);`,
      ),
    );
  });

  test.each(entries.map(({ name }) => name))('%s loads on a server, and has exports', (entry) => {
    expect(
      Number(runNodeScript(project, 'entry.cjs', `console.log(Object.keys(require('${entry}')).length);`)),
    ).toBeGreaterThan(0);
  });

  test('the command runs the lesson', () => {
    expect(runCli('lesson')).toMatch(/condition number/i);
  });

  test('the command fits and applies a transform', () => {
    runCli('fit', wine, '--label', 'cultivar', '--method', 'zca', '-o', 'zca.json');
    expect(runCli('apply', 'zca.json', wine).trim().split('\n')).toHaveLength(179);
  });

  test('the command writes a report with charts', () => {
    runCli('inspect', wine, '--label', 'cultivar', '--html', 'report.html');
    expect(readFileSync(join(project, 'report.html'), 'utf8')).toContain('<svg');
  });
});
