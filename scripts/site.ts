/** Builds dist/site/: the lab as one self-contained script, and the standalone page that loads it. */
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { bundleClassicScript, createStubPlugin, type ModuleStub } from './classic-script.ts';
import { PARQUET_STUB, WORKER_ENTRIES } from './workers.ts';

/** The byte-order mark forces UTF-8, whatever encoding the host page or its server declares. */
function writeScript(name: string, code: string): void {
  writeFileSync(`dist/site/${name}`, `\ufeff${code}`);
}

/**
 * The page needs the library as code, for a Content-Security-Policy that forbids workers, and a worker needs it as text.
 * Two copies exceed the size limit, so the bundle is one function, `runEntry`, whose text also serves the workers.
 */
function bundleLab(): Promise<string> {
  const imports = Object.entries({ ...WORKER_ENTRIES, page: './src/lab/index.ts' }).map(
    ([name, path]) => `if (entryName === '${name}') import('${path}');`,
  );
  const workerStubs = Object.keys(WORKER_ENTRIES).map(
    (name): ModuleStub => [
      new RegExp(`/generated/${name}-worker\\.ts$`),
      `export default \`(\${runEntry})('${name}')\``,
    ],
  );
  return bundleClassicScript({
    stdin: { contents: imports.join(''), resolveDir: '.' },
    banner: { js: '(function runEntry(entryName) {' },
    footer: { js: "})('page');" },
    plugins: [createStubPlugin(PARQUET_STUB, ...workerStubs)],
  });
}

mkdirSync('dist/site', { recursive: true });
writeScript('sphering-lab.js', await bundleLab());
writeScript('sphering-page.js', await bundleClassicScript({ entryPoints: ['src/lab/page/page.ts'] }));
copyFileSync('src/lab/page/index.html', 'dist/site/index.html');
