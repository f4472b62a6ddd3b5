/**
 * Times `fit` and `transform` with an integer `components` against an earlier release, in alternating calls.
 * Usage: node bench/truncated.ts BUILT_CHECKOUT [FILTER], where FILTER is a regular expression for the row titles.
 */
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Matrix } from 'sphering';
import * as current from 'sphering';
import { checkClose } from './jobs/checks.ts';
import { generateUniformMatrix } from './jobs/inputs.ts';
import { formatDuration, formatRatio, logProgress, printTable } from './report.ts';

const ROUND_COUNT = Number(process.env.ROUNDS ?? 3);

const [releasePath, filter = ''] = process.argv.slice(2);
if (!releasePath) throw new Error('Usage: node bench/truncated.ts BUILT_CHECKOUT [FILTER]');
const release: typeof current = await import(pathToFileURL(resolve(releasePath, 'dist/index.js')).href);

/** The standard deviation along axis i, before sampling error. */
const spectra = {
  'eigenvalues 1/i': (i: number) => 1 / Math.sqrt(i + 1),
  'flat spectrum': () => 1,
  '20 spikes over noise': (i: number) => (i < 20 ? 25 - i : 1),
  'mixed units': (i: number) => 1 / (1 + Math.min(i, 20) ** 4),
};
const cases: [rows: number, cols: number, components: number, spectrum: keyof typeof spectra][] = [
  [5000, 1536, 2, 'eigenvalues 1/i'],
  [5000, 1536, 50, 'eigenvalues 1/i'],
  [1201, 3001, 7, 'eigenvalues 1/i'],
  [9001, 1031, 60, 'eigenvalues 1/i'],
  [3000, 1200, 2, 'flat spectrum'],
  [3000, 1200, 30, '20 spikes over noise'],
  [3000, 1200, 10, 'mixed units'],
];

/** Scales independent columns by `getStd`, and reflects each row so that the axes are not the columns. */
function generateSample(rows: number, cols: number, getStd: (axis: number) => number): Matrix {
  const x = generateUniformMatrix(rows, cols, 1);
  const std = Float64Array.from({ length: cols }, (_, j) => getStd(j));
  for (let i = 0; i < rows; i++) {
    const row = x.data.subarray(i * cols, (i + 1) * cols);
    let sum = 0;
    for (let j = 0; j < cols; j++) sum += row[j] *= std[j];
    for (let j = 0; j < cols; j++) row[j] += 1 - (2 * sum) / cols;
  }
  return x;
}

const table: string[][] = [];
for (const [rows, cols, components, spectrum] of cases) {
  const title = `${rows}×${cols} → ${components}, ${spectrum}`;
  if (!new RegExp(filter).test(title)) continue;
  const x = generateSample(rows, cols, spectra[spectrum]);
  const times: number[][] = [[], []];
  for (let round = 0; round < ROUND_COUNT; round++) {
    const [actual, expected] = [current, release].map(({ fit }, index) => {
      const startTime = performance.now();
      const { data } = fit(x, { method: 'pca', components }).transform(x);
      times[index].push(performance.now() - startTime);
      return data;
    });
    checkClose('the projection', actual, expected, 1e-9);
  }
  const [currentMs, releaseMs] = times.map((samples) => samples.sort((a, b) => a - b)[(ROUND_COUNT - 1) >> 1]);
  table.push([title, formatDuration(currentMs), formatDuration(releaseMs), formatRatio(releaseMs / currentMs)]);
  logProgress(table[table.length - 1].join('; '));
}
printTable('Truncated PCA', ['fit and transform', 'sphering', 'earlier release', 'speedup'], table);
