/**
 * Measures the fraction of each vector's ten nearest neighbours that each dimensionality reduction preserves.
 * Usage: node bench/embeddings.ts VECTORS, such as Fashion-MNIST's t10k-images-idx3-ubyte.gz
 */
import { openAsBlob } from 'node:fs';
import { markdownTable } from 'markdown-table';
import { neighboursKept } from '../src/analysis/index.ts';
import { formatPercent } from '../src/i18n/format.ts';
import { fit } from '../src/index.ts';
import { loadTable, openTable } from '../src/io/index.ts';

const STEPS = {
  '`pca`, uncentred': { method: 'pca', center: false },
  '`pca`': { method: 'pca' },
  '`pca-whiten`': { method: 'pca-whiten', shrinkage: 'auto' },
} as const;

const { x: raw } = await loadTable(await openTable(await openAsBlob(process.argv[2])));
const normalized = fit(raw, 'normalize').transform(raw);
const cases = [
  { heading: 'unit length, 256', x: normalized, components: 256, distance: 'cosine' },
  { heading: 'unit length, 64', x: normalized, components: 64, distance: 'cosine' },
  { heading: 'as stored, 256', x: raw, components: 256, distance: 'cosine' },
  { heading: 'as stored, 256, Euclidean', x: raw, components: 256, distance: 'euclidean' },
] as const;

const table = [['step', ...cases.map(({ heading }) => heading)]];
for (const [name, step] of Object.entries(STEPS)) {
  const row = [name];
  for (const { x, components, distance } of cases) {
    const { kept } = await neighboursKept(x, fit(x, { ...step, components }), { distance });
    row.push(formatPercent(kept, 0));
  }
  table.push(row);
}
console.log(markdownTable(table));
