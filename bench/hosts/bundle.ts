import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build, type Plugin, transform } from 'esbuild';

/** Keeps src/reference unbundled: bundling rewrites top-level `const` to `var`, which slows it by about 10%. */
const externalReferencePlugin: Plugin = {
  name: 'external-reference',
  setup(bundler) {
    bundler.onResolve({ filter: /\/reference\/index\.ts$/ }, () => ({ path: './index.js', external: true }));
    bundler.onEnd(async () => {
      for (const fileName of readdirSync('src/reference')) {
        const { code } = await transform(readFileSync(join('src/reference', fileName)), { loader: 'ts' });
        writeFileSync(
          join(dirname(bundler.initialOptions.outfile as string), fileName.replace('.ts', '.js')),
          code.replaceAll('.ts"', '.js"'),
        );
      }
    });
  },
};

/** Keeps `sphering` external, so that Node runs the published files in dist/. */
const externalLibraryPlugin: Plugin = {
  name: 'external-library',
  setup(bundler) {
    bundler.onResolve({ filter: /^sphering/ }, ({ path }) => ({ path: import.meta.resolve(path), external: true }));
  },
};

export const ONNX_RUNTIME_DIRECTORY = 'bench/peers/node_modules/onnxruntime-web/dist';

/** Keeps onnxruntime-web external, because it resolves its binary and worker scripts relative to its own URL. */
function createExternalOnnxRuntimePlugin(platform: 'node' | 'browser'): Plugin {
  const path =
    platform === 'node'
      ? pathToFileURL(`${ONNX_RUNTIME_DIRECTORY}/ort.node.min.mjs`).href
      : '/onnxruntime/ort.wasm.min.mjs';
  return {
    name: 'external-onnxruntime',
    setup: (bundler) => bundler.onResolve({ filter: /^onnxruntime-web$/ }, () => ({ path, external: true })),
  };
}

const COMMONJS_SHIM = `const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);
const __dirname = import.meta.dirname;`;

/** Bundles `jobPath` into `directory` unless the bundle already exists, and returns the bundle's file name. */
export async function bundleJob(jobPath: string, directory: string, platform: 'node' | 'browser'): Promise<string> {
  const fileName = `${platform}-${jobPath.replaceAll('/', '-')}.js`;
  if (existsSync(join(directory, fileName))) return fileName;
  await build({
    entryPoints: [`bench/${jobPath}.ts`],
    outfile: join(directory, fileName),
    bundle: true,
    format: 'esm',
    platform,
    external: ['node:*'],
    loader: { '.wasm': 'file' },
    assetNames: '[name]',
    plugins: [
      externalReferencePlugin,
      createExternalOnnxRuntimePlugin(platform),
      ...(platform === 'node' ? [externalLibraryPlugin] : []),
    ],
    banner: { js: platform === 'node' ? COMMONJS_SHIM : '' },
    logLevel: 'error',
  });
  return fileName;
}
