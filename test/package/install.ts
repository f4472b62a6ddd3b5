import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Runs a program as a user would, without the settings that an enclosing `npm run` passes down. */
export function runCommand(cwd: string, program: string, ...args: string[]): string {
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_(package|lifecycle|config_(local_)?prefix)/.test(name)),
  );
  const { status, stdout, stderr, error } = spawnSync(program, args, { cwd, env, encoding: 'utf8' });
  if (status !== 0) throw new Error(`${[program, ...args].join(' ')} failed:\n${stdout}${stderr}`, { cause: error });
  return stdout;
}

/** Creates a project in `directory`, and runs `npm install …args` there with the latest npm of a major version. */
export function installPackage(directory: string, npmVersion: number, ...args: string[]): string {
  mkdirSync(directory);
  writeFileSync(join(directory, 'package.json'), '{ "private": true, "type": "module" }');
  runCommand(
    directory,
    'npx',
    '--yes',
    `npm@${npmVersion}`,
    'install',
    '--no-audit',
    '--no-fund',
    '--prefer-offline',
    ...args,
  );
  return directory;
}
