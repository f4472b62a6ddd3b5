/** Bundles each worker into a string, `NAME-worker.ts`, so that no worker has to be located at run time. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bundleClassicScript, createStubPlugin, type ModuleStub } from './classic-script.ts';
import { englishCatalogsPlugin } from './english-catalogs.ts';

/** The entry of each worker that serves requests. A worker may embed an earlier one, so they are built in order. */
export const WORKER_ENTRIES = {
  transform: './src/preprocessing/async/transform.worker.ts',
  fit: './src/preprocessing/async/fit.worker.ts',
  experiment: './src/model-selection/experiment.worker.ts',
  prediction: './src/analysis/train/prediction.worker.ts',
  lab: './src/lab/compute/lab.worker.ts',
  table: './src/lab/compute/table.worker.ts',
};

/** The Parquet decoders would be a third of the lab's size. */
export const PARQUET_STUB: ModuleStub = [/\/parquet-source\.ts$/, "export * from './src/io/parquet/parquet-stub.ts'"];

const WORKER_STUBS: ModuleStub[] = [
  PARQUET_STUB,
  // A worker receives its compiled module, and starts no thread pool.
  [/\/generated\/binaries\.ts$/, 'export default undefined'],
  [/\/thread-pool\/thread-pool\.ts$/, 'export const canShareMemory = false, ThreadPool = undefined'],
  // `Preprocessor` would embed the transform worker, which no worker starts.
  [/\/async\/transform-async\.ts$/, 'export const runTransformAsync = undefined'],
  // The runtime uses only the loader's raw instance, and the parent's bundle already contains the loader.
  [
    /^@assemblyscript\/loader$/,
    'export const instantiateSync = (module, imports) => ({ instance: new WebAssembly.Instance(module, imports) })',
  ],
];

export async function generateWorkers(outputDirectory: string): Promise<void> {
  async function writeWorker(name: string, entry: string, stubs: ModuleStub[]): Promise<void> {
    const plugins = [createStubPlugin(...stubs), englishCatalogsPlugin];
    const source = await bundleClassicScript({ entryPoints: [entry], plugins });
    writeFileSync(join(outputDirectory, `${name}-worker.ts`), `export default ${JSON.stringify(source)} as string;\n`);
  }

  await writeWorker('thread-pool', './src/runtime/thread-pool/thread-pool.worker.ts', []);
  for (const [name, entry] of Object.entries(WORKER_ENTRIES)) await writeWorker(name, entry, WORKER_STUBS);
}
