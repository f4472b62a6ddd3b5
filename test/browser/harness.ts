/** Real Chromium and loopback servers, for the browser tests and benchmarks. */
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, join } from 'node:path';
import { contentType } from 'mime-types';
import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core';
import which from 'which';

const CHROMIUM_NAMES = ['chromium', 'chromium-browser', 'google-chrome'];

/** Starts the headless browser that `CHROMIUM_PATH` names, or else the one on PATH. */
export function launchChromium(): Promise<Browser> {
  const executablePath =
    process.env.CHROMIUM_PATH ?? CHROMIUM_NAMES.map((name) => which.sync(name, { nothrow: true })).find(Boolean);
  if (!executablePath) throw new Error('No chromium on PATH. Install it, or set CHROMIUM_PATH to its executable.');
  // Playwright's own flags already turn off the first run, updates, sync and background networking.
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
}

/** The headers that make a page cross-origin isolated, so that it may share memory. */
export const ISOLATION_HEADERS = {
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-embedder-policy': 'require-corp',
};

export const STRICT_CSP = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'";

export interface SiteOptions {
  /** URL prefix to directory: `{ '/lib/': 'dist' }`. Prefixes begin and end with a slash. */
  directories?: Record<string, string>;
  /** URL path to contents: `{ '/': '<p>…', '/main.js': '…' }`. Read at each request, so pages may be added later. */
  pages?: Record<string, string | Uint8Array>;
  /** Sent with every response. */
  headers?: Record<string, string>;
}

export interface RunningServer {
  /** Such as `http://127.0.0.1:41234`. */
  origin: string;
  /** The paths requested so far, except the favicon. */
  requests: string[];
  close(): Promise<void>;
}

async function readResource(
  path: string,
  { pages = {}, directories = {} }: SiteOptions,
): Promise<string | Uint8Array | undefined> {
  if (path in pages) return pages[path];
  for (const [prefix, directory] of Object.entries(directories)) {
    if (!path.startsWith(prefix)) continue;
    const file = join(directory, path.slice(prefix.length), path.endsWith('/') ? 'index.html' : '');
    const contents = await readFile(file).catch(() => undefined);
    if (contents) return contents;
  }
}

/** Serves a site on a free loopback port. Each call creates a separate origin. */
export async function startServer(site: SiteOptions): Promise<RunningServer> {
  const requests: string[] = [];
  const server = createServer(async (request, response) => {
    const path = new URL(request.url ?? '/', 'http://127.0.0.1').pathname;
    if (path === '/favicon.ico') return response.writeHead(204).end();
    requests.push(path);
    const contents = await readResource(path, site);
    const type = contentType(extname(path) || '.html') || 'application/octet-stream';
    response.writeHead(contents === undefined ? 404 : 200, { 'content-type': type, ...site.headers }).end(contents);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    async close(): Promise<void> {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

export interface OpenedPage {
  page: Page;
  /** Uncaught errors and console errors so far, failed requests and CSP violations among them. */
  errors: string[];
}

/** Opens `url` in a fresh context, which ends with `page.close()`. */
export async function openPage(browser: Browser, url: string, options?: BrowserContextOptions): Promise<OpenedPage> {
  const page = await browser.newPage(options);
  const errors: string[] = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => {
    if (message.type() === 'error') errors.push(message.text());
  });
  await page.goto(url);
  return { page, errors };
}
