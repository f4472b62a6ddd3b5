/**
 * Times the `compare` and `train` commands, each in its own process. Given the directory of an older build, it also
 * times that build's `compare`. Run `npm run build` first.
 * Usage: node bench/search.ts [OLDER_CHECKOUT] [wine,wide,long]
 */
import { spawnSync } from 'node:child_process';
import { appendFileSync, mkdtempDisposableSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { toNpy } from '../src/io/index.ts';
import { Random } from '../src/runtime/random.ts';
import { formatDuration, printTable } from './report.ts';

const [olderCheckout, caseNames = 'wine,wide,long'] = process.argv.slice(2);
using tempDirectory = mkdtempDisposableSync(join(tmpdir(), 'sphering-'));
const random = new Random(1);
const MEMORY_REPORTER_URL =
  'data:text/javascript,process.on("exit",()=>console.error(JSON.stringify(process.resourceUsage())))';

/** Returns a binary label from a noisy nonlinear function of the first four columns. */
function generateLabel([a, b, c, d]: Float64Array): number {
  return Number(a + b * c + Math.abs(d) + random.nextNormal() / 2 > 0.8);
}

function writeWideNpyFiles(rows: number, cols: number): string[] {
  const data = new Float64Array(rows * cols).map(() => random.nextNormal());
  const labels = new Float64Array(rows).map((_, i) => generateLabel(data.subarray(i * cols)));
  const [x, y] = ['x.npy', 'y.npy'].map((name) => join(tempDirectory.path, name));
  writeFileSync(x, toNpy({ rows, cols, data }));
  writeFileSync(y, toNpy({ rows, cols: 1, data: labels }));
  return [x, '--labels', y];
}

function writeLongCsv(rows: number, cols: number): string[] {
  const path = join(tempDirectory.path, 'long.csv');
  writeFileSync(path, `${Array.from({ length: cols }, (_, j) => `x${j}`)},y\n`);
  for (let startRow = 0; startRow < rows; startRow += 10_000) {
    const lines = Array.from({ length: 10_000 }, () => {
      const row = new Float64Array(cols).map(() => Math.round(1e4 * random.nextNormal()) / 1e4);
      return `${row},${generateLabel(row)}\n`;
    });
    appendFileSync(path, lines.join(''));
  }
  return [path, '--label', 'y'];
}

function runCommand(directory: string, args: string[]): { time: number; cpuTime: number; megabytes: number } {
  const { bin } = JSON.parse(readFileSync(join(directory, 'package.json'), 'utf8'));
  const startTime = performance.now();
  const { status, stderr } = spawnSync(
    process.execPath,
    ['--import', MEMORY_REPORTER_URL, join(directory, bin.sphering), ...args],
    {
      encoding: 'utf8',
    },
  );
  if (status !== 0) throw new Error(stderr);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr.trimEnd().split('\n').at(-1) as string);
  return {
    time: performance.now() - startTime,
    cpuTime: (userCPUTime + systemCPUTime) / 1000,
    megabytes: maxRSS / 1000,
  };
}

const cases: Record<string, [title: string, createArgs: () => string[]]> = {
  wine: ['compare: wine, 178×13', () => ['compare', 'test/fixtures/data/wine.csv', '--label', 'cultivar']],
  wide: ['compare: 2000×768', () => ['compare', ...writeWideNpyFiles(2000, 768)]],
  long: [
    'train: 1,000,000×20',
    () => ['train', ...writeLongCsv(1e6, 20), '-o', join(tempDirectory.path, 'model.json')],
  ],
};

const rows = caseNames.split(',').map((name) => {
  const [title, createArgs] = cases[name];
  const args = createArgs();
  const { time, cpuTime, megabytes } = runCommand('.', args);
  const olderTime = olderCheckout && args[0] === 'compare' ? runCommand(olderCheckout, args).time : undefined;
  const comparisonCells = olderTime ? [formatDuration(olderTime), `${(olderTime / time).toFixed(1)}×`] : ['', ''];
  return [title, formatDuration(time), formatDuration(cpuTime), `${Math.round(megabytes)} MB`, ...comparisonCells];
});
printTable('compare and train', ['workload', 'time', 'CPU time', 'memory', 'older version', 'speedup'], rows);
