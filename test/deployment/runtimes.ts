/** Starts the runtimes that `npm ci --prefix test/deployment --ignore-scripts` installs. */
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { globSync, mkdtempDisposableSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { build } from 'esbuild';

/** Only install scripts link these executables into node_modules/.bin, so they are located in the platform packages. */
const EXECUTABLE_PATTERNS = {
  bun: '@oven/bun-*/bin/bun',
  deno: '@deno/*/deno',
  workerd: '@cloudflare/workerd-*/bin/workerd',
};
/** Disables update checks and crash reports. */
const env = { ...process.env, DENO_NO_UPDATE_CHECK: '1', DO_NOT_TRACK: '1' };

/** npm may install variants for several C libraries or CPUs, so this returns the first that runs. */
function findExecutable(runtime: keyof typeof EXECUTABLE_PATTERNS): string {
  const path = globSync(join(import.meta.dirname, 'node_modules', `${EXECUTABLE_PATTERNS[runtime]}{,.exe}`)).find(
    (candidate) => spawnSync(candidate, ['--version'], { env }).status === 0,
  );
  if (!path) throw new Error(`${runtime} is not installed. Run: npm ci --prefix test/deployment --ignore-scripts`);
  return path;
}

function runStdioEntry(runtime: 'bun' | 'deno', flags: string[], input: object): object {
  const commandArguments = ['run', ...flags, join(import.meta.dirname, 'stdio-entry.js')];
  return JSON.parse(execFileSync(findExecutable(runtime), commandArguments, { env, input: JSON.stringify(input) }));
}

export const runInBun = (input: object): object => runStdioEntry('bun', ['--no-install'], input);

/** Grants no permissions. */
export const runInDeno = (input: object): object =>
  runStdioEntry('deno', ['--no-prompt', '--no-lock', '--no-remote', '--node-modules-dir=manual'], input);

/** The Worker listens on a free loopback port, and cannot make outbound connections. */
function formatWorkerdConfig(compatibilityDate: string): string {
  return `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (
      services = [
        (name = "main", worker = (
          modules = [(name = "worker.js", esModule = embed "worker.js")],
          compatibilityDate = "${compatibilityDate}",
        )),
        (name = "internet", network = (allow = [])),
      ],
      sockets = [(name = "http", address = "127.0.0.1:0", http = (), service = "main")],
    );`;
}

/** Bundles the Worker as Wrangler does, and sends it one request. */
export async function runInWorkerd(input: object, compatibilityDate: string): Promise<object> {
  using directory = mkdtempDisposableSync(join(tmpdir(), 'sphering-workerd-'));
  await build({
    entryPoints: [join(import.meta.dirname, 'workerd-entry.js')],
    outfile: join(directory.path, 'worker.js'),
    bundle: true,
    format: 'esm',
    logLevel: 'error',
  });
  const configPath = join(directory.path, 'config.capnp');
  writeFileSync(configPath, formatWorkerdConfig(compatibilityDate));
  const server = spawn(findExecutable('workerd'), ['serve', configPath, '--control-fd=3'], {
    stdio: ['ignore', 'inherit', 'inherit', 'pipe'],
  });
  const exit = once(server, 'exit');
  try {
    for await (const line of createInterface(server.stdio[3])) {
      const url = `http://127.0.0.1:${JSON.parse(line).port}`;
      const response = await fetch(url, { method: 'POST', body: JSON.stringify(input) });
      if (!response.ok) throw new Error(await response.text());
      return await response.json();
    }
    throw new Error('workerd exited before it listened.');
  } finally {
    server.kill('SIGKILL');
    await exit;
  }
}
