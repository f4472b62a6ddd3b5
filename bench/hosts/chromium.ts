import { launchChromium, openPage, startServer } from '../../test/browser/harness.ts';
import { bundleJob, ONNX_RUNTIME_DIRECTORY } from './bundle.ts';
import type { Host } from './host.ts';

/** Serves cross-origin isolated pages, so that every library can use threads. */
export async function createChromiumHost(directory: string): Promise<Host> {
  const browser = await launchChromium();
  const server = await startServer({
    pages: { '/': '<!doctype html>' },
    directories: { '/onnxruntime/': ONNX_RUNTIME_DIRECTORY, '/': directory },
    headers: { 'cross-origin-opener-policy': 'same-origin', 'cross-origin-embedder-policy': 'require-corp' },
  });
  return {
    name: `Chromium ${browser.version()}`,
    isBrowser: true,
    directory,
    async startJob(jobPath, argument) {
      const fileName = await bundleJob(jobPath, directory, 'browser');
      const { page } = await openPage(browser, server.origin);
      return {
        call: () => page.evaluate(`import('/${fileName}').then((job) => job.default(${JSON.stringify(argument)}))`),
        [Symbol.asyncDispose]: () => page.close(),
      };
    },
    async close() {
      await browser.close();
      await server.close();
    },
  };
}
