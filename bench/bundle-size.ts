/** Measures browser download sizes. Run it after a build to print them as a table. */
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { markdownTable } from 'markdown-table';

export interface Bundle {
  /** The minified code of all loaded chunks. `gzippedBytes` sums their separately gzipped sizes. */
  text: string;
  gzippedBytes: number;
}

export const getGzippedSize = (text: string | Uint8Array): number => gzipSync(text, { level: 9 }).length;

/**
 * Bundles the entry module `source`, resolving imports from `directory`. A dynamically imported chunk is counted only
 * if it is listed in `lazyChunkNames`.
 */
export async function buildMinifiedBundle(
  source: string,
  directory: string,
  lazyChunkNames: string[] = [],
): Promise<Bundle> {
  const { outputFiles, metafile } = await build({
    stdin: { contents: source, resolveDir: directory },
    outdir: 'out',
    bundle: true,
    splitting: true,
    minify: true,
    format: 'esm',
    write: false,
    metafile: true,
    // esbuild emits this warning for sphering's chunks here, but suppresses it under node_modules.
    logOverride: { 'ignored-bare-import': 'silent' },
  });
  const getOutputText = (path: string): string => outputFiles.find((file) => file.path.endsWith(path))?.text ?? '';
  const findChunkPath = (name: string): string => {
    const path = Object.keys(metafile.outputs).find((path) => path.startsWith(`out/${name}-`));
    if (!path) throw new Error(`No chunk is named ${name}.`);
    return path;
  };
  const loadedPaths = new Set(['out/stdin.js', ...lazyChunkNames.map(findChunkPath)]);
  for (const file of loadedPaths) {
    for (const { path, kind } of metafile.outputs[file].imports) if (kind === 'import-statement') loadedPaths.add(path);
  }
  const texts = [...loadedPaths].map(getOutputText);
  return { text: texts.join(''), gzippedBytes: texts.reduce((sum, text) => sum + getGzippedSize(text), 0) };
}

/** The lab's lazy chunks. `LAB_CHUNKS` load for its sections; `TABLE_CHUNKS` adds those for an uploaded table. */
export const LAB_CHUNKS = ['lab-worker'];
export const TABLE_CHUNKS = [...LAB_CHUNKS, 'table-worker', 'reports'];

export async function measureLabBundleSize(directory: string, chunks: string[]): Promise<number> {
  return (await buildMinifiedBundle("import 'sphering/lab';", directory, chunks)).gzippedBytes;
}

if (import.meta.main) {
  const formatKilobytes = (bytes: number): string => `${(bytes / 1000).toFixed(1)} kB`;
  const rows = [['import', 'gzipped']];
  for (const names of ['{ matmul }', '{ Preprocessor }', '{ Predictor }', '{ fit }', '*']) {
    const { gzippedBytes } = await buildMinifiedBundle(`export ${names} from 'sphering';`, '.');
    rows.push([`\`${names}\``, formatKilobytes(gzippedBytes)]);
  }
  rows.push(['the lab, as one file', formatKilobytes(getGzippedSize(readFileSync('dist/site/sphering-lab.js')))]);
  rows.push(['the lab, through a bundler', formatKilobytes(await measureLabBundleSize('.', LAB_CHUNKS))]);
  rows.push(['the same, once it is given a table', formatKilobytes(await measureLabBundleSize('.', TABLE_CHUNKS))]);
  console.log(markdownTable(rows));
}
