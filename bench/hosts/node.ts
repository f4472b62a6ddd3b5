import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { bundleJob } from './bundle.ts';
import type { Host, JobHandle } from './host.ts';

/** Spawns `program`, which must write one JSON line to stdout for each JSON line on stdin. */
export function startProgram<Result>(program: string, args: string[], argument: unknown): JobHandle<Result> {
  const child = spawn(program, args, { stdio: ['pipe', 'pipe', 'inherit'] });
  const closeEvent = once(child, 'close');
  const responses = createInterface(child.stdout)[Symbol.asyncIterator]();
  return {
    async call() {
      child.stdin.write(`${JSON.stringify(argument)}\n`);
      const { done, value } = await responses.next();
      if (done) throw new Error(`${[program, ...args].join(' ')} exited without a response.`);
      return JSON.parse(value);
    },
    async [Symbol.asyncDispose]() {
      child.kill();
      await closeEvent;
    },
  };
}

const JOB_RUNNER_SOURCE = `import { createInterface } from 'node:readline';
const { default: job } = await import(process.argv[2]);
for await (const line of createInterface(process.stdin)) console.log(JSON.stringify(await job(JSON.parse(line))));
// A peer's threads may keep the process alive.
process.exit();`;

export function createNodeHost(directory: string): Host {
  writeFileSync(join(directory, 'package.json'), '{ "type": "module" }');
  writeFileSync(join(directory, 'main.js'), JOB_RUNNER_SOURCE);
  return {
    name: `Node ${process.versions.node}`,
    isBrowser: false,
    directory,
    async startJob(jobPath, argument, flags = []) {
      const args = [...flags, join(directory, 'main.js'), `./${await bundleJob(jobPath, directory, 'node')}`];
      return startProgram(process.execPath, args, argument);
    },
  };
}
