/**
 * The library formats its error messages in English only, so its copy of each catalog omits the Chinese, which is 6% of
 * the bundle. The front ends import a second, complete copy through src/report/error-catalogs.ts.
 */
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Plugin } from 'esbuild';
import { parseSync, Visitor } from 'vite';

/** The catalogs of the layers that the entry `sphering` includes. */
const CATALOG_PATH =
  /[/\\](utils|runtime|linalg|data|preprocessing|nn|metrics|ensemble|model-selection)[/\\][\w-]*errors\.ts$/;
const COMPLETE_COPY = '?complete';

/** Replaces the second argument of each `translate(english, chinese)` call in `source` with an empty string. */
function removeChinese(path: string, source: string): string {
  const ranges: { start: number; end: number }[] = [];
  new Visitor({
    CallExpression({ callee, arguments: [, chinese] }) {
      const name = callee.type === 'MemberExpression' ? callee.property : callee;
      const isNested = callee.start < (ranges.at(-1)?.end ?? 0);
      if (name.type === 'Identifier' && name.name === 'translate' && chinese && !isNested) ranges.push(chinese);
    },
  }).visit(parseSync(path, source).program);
  return ranges.reduceRight((text, { start, end }) => `${text.slice(0, start)}''${text.slice(end)}`, source);
}

export const englishCatalogsPlugin: Plugin = {
  name: 'english-catalogs',
  setup(bundler) {
    bundler.onResolve({ filter: /errors\.ts$/ }, ({ path, importer, resolveDir, pluginData }) => {
      const catalogPath = resolve(resolveDir, path);
      const isComplete = pluginData === COMPLETE_COPY || importer.endsWith('error-catalogs.ts');
      return isComplete && CATALOG_PATH.test(catalogPath) ? { path: catalogPath, suffix: COMPLETE_COPY } : undefined;
    });
    bundler.onLoad({ filter: CATALOG_PATH }, ({ path, suffix }) => {
      const source = readFileSync(path, 'utf8');
      return { contents: suffix ? source : removeChinese(path, source), loader: 'ts', pluginData: suffix };
    });
  },
};
