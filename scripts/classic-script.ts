/** Bundles classic scripts. Unlike a module, one loads from any origin without CORS headers, and from a file: URL. */
import { type BuildOptions, build, type Plugin } from 'esbuild';
import { minifySync } from 'vite';

/** Replaces each module whose import specifier matches with `code`. */
export type ModuleStub = [specifier: RegExp, code: string];

export function createStubPlugin(...stubs: ModuleStub[]): Plugin {
  return {
    name: 'module-stubs',
    setup(bundler) {
      for (const [filter, code] of stubs) bundler.onResolve({ filter }, () => ({ path: code, namespace: 'stub' }));
      bundler.onLoad({ filter: /./, namespace: 'stub' }, ({ path }) => ({ contents: path, resolveDir: '.' }));
    },
  };
}

export async function bundleClassicScript(options: BuildOptions): Promise<string> {
  const { outputFiles } = await build({
    ...options,
    format: 'iife',
    bundle: true,
    minify: true,
    target: 'es2025',
    write: false,
  });
  // The identifiers that a second minifier chooses reduce the gzipped size by 5%.
  const { code, errors } = minifySync('script.js', outputFiles[0].text, {
    compress: { target: 'es2025' },
    codegen: { removeWhitespace: true, legalComments: 'inline' },
  });
  if (errors.length > 0) throw new AggregateError(errors, 'Minification of a bundle failed.');
  return code;
}
