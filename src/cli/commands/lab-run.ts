import { once } from 'node:events';
import { mkdir, readdir, readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import sirv from 'sirv';
import { badUsage, fileError } from '../failure.ts';
import { writeOutput } from '../output.ts';
import { reader } from '../reader.ts';
import { note, print } from '../terminal.ts';
import { type LabFlags, USUAL_PORT } from './lab.ts';

const site = join(createRequire(import.meta.url).resolve('sphering/package.json'), '../dist/site');

/** Only a page that is isolated from other origins may share memory between threads. */
const ISOLATION = new Map([
  ['Cross-Origin-Opener-Policy', 'same-origin'],
  ['Cross-Origin-Embedder-Policy', 'require-corp'],
]);

async function listen(port: number): Promise<AddressInfo> {
  const serveFile = sirv(site, { etag: true });
  const server = createServer((request, response) => {
    // sirv throws on some ranges. A server may answer any with the whole file, and these files are small.
    delete request.headers.range;
    serveFile(request, response.setHeaders(ISOLATION));
  }).listen(port, '127.0.0.1');
  await once(server, 'listening');
  return server.address() as AddressInfo;
}

async function serveSite(port: number | undefined): Promise<void> {
  const bound = await listen(port ?? USUAL_PORT).catch((error) => {
    if (port === undefined) return listen(0);
    throw fileError('listen', String(port), error);
  });
  print(`http://${bound.address}:${bound.port}/`);
  note(
    reader.say('Open that address in a browser. Ctrl-C stops the server.', '请在浏览器中打开这个地址。按Ctrl-C停止。'),
  );
}

/** An earlier copy of the lab's page may be replaced, but not a page of the user's own. */
async function checkPage(path: string): Promise<void> {
  const page = await readFile(path, 'utf8').catch(() => undefined);
  if (page === undefined || page.includes('<meta name="generator" content="sphering lab" />')) return;
  throw badUsage(
    `${path} exists, and is not the lab's page. Name another folder.`,
    `“${path}”已存在，且不是实验室的页面。请换一个文件夹。`,
  );
}

async function writeSite(folder: string): Promise<void> {
  await checkPage(join(folder, 'index.html'));
  await mkdir(folder, { recursive: true }).catch((error) => {
    throw fileError('mkdir', folder, error);
  });
  for (const name of await readdir(site)) {
    await writeOutput(join(folder, name), await readFile(join(site, name)));
    print(join(folder, name));
  }
}

export function runLab({ port, output }: LabFlags): Promise<void> {
  return output === undefined ? serveSite(port) : writeSite(output);
}
