/** Builds dist/: one ES module per entry, their shared chunks, the standalone lab and the type declarations. */
import { execSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { build, type Plugin } from 'esbuild';
import { englishCatalogsPlugin } from './english-catalogs.ts';
import { entries } from './entries.ts';

await import('./generate.ts');
rmSync('dist', { recursive: true, force: true });

function bundleModules(entryPoints: { in: string; out: string }[], plugins: Plugin[] = []): Promise<unknown> {
  return build({
    entryPoints: Object.fromEntries(entryPoints.map((entry) => [entry.out, entry.in])),
    outdir: 'dist',
    chunkNames: 'chunks/[name]-[hash]',
    bundle: true,
    splitting: true,
    packages: 'external',
    format: 'esm',
    platform: 'neutral',
    target: 'es2025',
    plugins,
  });
}

await bundleModules(entries, [englishCatalogsPlugin]);
// Bundled separately: its lazily loaded commands would split the library into many chunks, at 1 ms per import.
await bundleModules([{ in: 'src/cli/index.ts', out: 'cli' }]);
await import('./site.ts');
execSync('tsc', { stdio: 'inherit' });
