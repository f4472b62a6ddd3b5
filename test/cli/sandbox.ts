import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';

export const CLI_PATH = resolve('dist/cli.js');

/** Creates a temporary directory with `files`, removed when the test ends, and functions that run the built CLI in it. */
export function createSandbox(files: Record<string, string | Uint8Array> = {}) {
  const cwd = mkdtempSync(join(tmpdir(), 'sphering-cli-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  for (const [name, contents] of Object.entries(files)) writeFileSync(join(cwd, name), contents);
  return {
    cwd,
    readFile: (name: string): Buffer => readFileSync(join(cwd, name)),
    runCli: (commandLine: string, input?: string | Uint8Array) =>
      spawnSync(process.execPath, [CLI_PATH, ...commandLine.split(' ')], {
        cwd,
        input,
        encoding: 'utf8',
        maxBuffer: 2 ** 28,
      }),
    /** Runs a POSIX shell script in which `sphering` invokes the built CLI. */
    runShell: (script: string) =>
      spawnSync('sh', ['-c', `sphering() { "$NODE" "$CLI" "$@"; }\n${script}`], {
        cwd,
        env: { ...process.env, NODE: process.execPath, CLI: CLI_PATH },
        encoding: 'utf8',
      }),
  };
}
