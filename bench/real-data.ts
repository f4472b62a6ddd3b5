import { existsSync, openAsBlob, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { logProgress } from './report.ts';
import type { DatasetName, WorkloadSpec } from './workloads.ts';

/** The directory of the four IDX files. The default is that of Debian's dataset-fashion-mnist package. */
export const FASHION_MNIST_DIRECTORY = process.env.FASHION_MNIST ?? '/usr/share/datasets/fashion-mnist';

const DATASET_FILES: Record<DatasetName, { path: string; label?: string }> = {
  digits: { path: 'test/fixtures/data/digits.csv', label: 'digit' },
  'breast-cancer': { path: 'test/fixtures/data/breast-cancer.csv', label: 'diagnosis' },
  'fashion-mnist': { path: join(FASHION_MNIST_DIRECTORY, 't10k-images-idx3-ubyte.gz') },
};

export function isInstalled(name: DatasetName): boolean {
  if (existsSync(DATASET_FILES[name].path)) return true;
  logProgress('Skipped: install dataset-fashion-mnist, or set FASHION_MNIST to the directory of its IDX files.');
  return false;
}

/** Writes the dataset that `spec` uses to `directory` as raw float64. Returns false if it is not installed. */
export async function writeDatasetAsset(spec: WorkloadSpec, directory: string): Promise<boolean> {
  if (!('data' in spec && spec.data)) return true;
  if (!isInstalled(spec.data)) return false;
  const { path, label } = DATASET_FILES[spec.data];
  const { loadTable, openTable } = await import('sphering/io');
  const { x } = await loadTable(await openTable(await openAsBlob(path), { label }));
  writeFileSync(join(directory, `${spec.data}.f64`), x.data);
  return true;
}
