/** Measures the CSV reader on differently shaped files, through the command and the library. */
import { closeSync, mkdtempSync, openSync, rmSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Command } from 'commander';
import { formatCost, formatMegabytes, type RunResult, runNode, runTimed } from './process.ts';
import { formatDuration, formatRatio, logProgress, NOT_RUN, printTable } from './report.ts';

interface Shape {
  /** Returns the cells of row `i`. */
  createRow(i: number): string[];
  delimiter?: string;
  /** Additional keyword arguments for `pandas.read_csv`. */
  pandasArguments?: string;
}

const computeValue = (i: number, j: number): number => (Math.sin(i * i + j) + 0.3) * 10 ** (j % 4);
const createNumbers = (i: number, count: number): string[] =>
  Array.from({ length: count }, (_, j) => computeValue(i, j).toPrecision(7));
const createTimestamp = (i: number): string => new Date(1.6e12 + i * 97_000).toISOString().slice(0, 19);
const createCity = (i: number): string => `city ${(i * i) % 23}`;

const SHAPES: Record<string, Shape> = {
  'ISO dates': {
    createRow: (i) => [createTimestamp(i), createCity(i), ...createNumbers(i, 10)],
    pandasArguments: 'parse_dates=[0]',
  },
  'day-first dates': {
    createRow: (i) => [
      createTimestamp(i).replace(/(\d+)-(\d+)-(\d+)T/, '$3/$2/$1 '),
      createCity(i),
      ...createNumbers(i, 10),
    ],
    pandasArguments: 'parse_dates=[0], dayfirst=True',
  },
  'quoted text': {
    createRow: (i) => [`"${createCity(i)}, ""north""\nside"`, ...createNumbers(i, 10).map((cell) => `"${cell}"`)],
  },
  'Chinese text': { createRow: (i) => [`城市${(i * i) % 23}`, `类别${i % 7}`, ...createNumbers(i, 10)] },
  'distinct values': { createRow: (i) => [`customer ${(i * 7919) % 1_000_003}`, ...createNumbers(i, 1)] },
  semicolons: {
    createRow: (i) => [createCity(i), ...createNumbers(i, 10).map((cell) => cell.replace('.', ','))],
    delimiter: ';',
    pandasArguments: 'decimal=","',
  },
  currency: {
    createRow: (i) => [
      `"$${Math.round(10 * computeValue(i, 3) + 9000).toLocaleString('en-US')}.50"`,
      ...createNumbers(i, 10),
    ],
  },
  '50 columns': { createRow: (i) => createNumbers(i, 50) },
  '2,000 columns': { createRow: (i) => createNumbers(i, 2000) },
};

function writeCsv(path: string, { createRow, delimiter = ',' }: Shape, byteCount: number): void {
  const fileDescriptor = openSync(path, 'w');
  let writtenByteCount = writeSync(
    fileDescriptor,
    `${createRow(0)
      .map((_, j) => `x${j}`)
      .join(delimiter)}\n`,
  );
  for (let i = 0; writtenByteCount < byteCount;) {
    const lines = Array.from({ length: 100 }, () => `${createRow(i++).join(delimiter)}\n`);
    writtenByteCount += writeSync(fileDescriptor, lines.join(''));
  }
  closeSync(fileDescriptor);
}

/** Returns the duration of `openTable` and `loadTyped` in milliseconds, without the import. */
function measureLoad(packageDirectory: string, path: string): number {
  const script = `import { openAsBlob } from 'node:fs';
    import { loadTyped, openTable } from '${pathToFileURL(resolve(packageDirectory, 'dist/io.js'))}';
    const startTime = performance.now();
    const table = await openTable(await openAsBlob(process.argv[1]));
    await loadTyped(table, { columns: table.columns.map(({ name }) => name) });
    console.log(performance.now() - startTime);`;
  return Number(runNode('--input-type=module', '--eval', script, path).stdout);
}

function measurePandas(pythonPath: string, path: string, { delimiter = ',', pandasArguments = '' }: Shape): number {
  const script = `import sys, time, pandas
start = time.perf_counter()
pandas.read_csv(sys.argv[1], sep="${delimiter}", ${pandasArguments})
print(1000 * (time.perf_counter() - start))`;
  return Number(runTimed(pythonPath, ['-c', script, path]).stdout);
}

const flags: { only?: string[]; megabytes: string; baseline?: string; python?: string } = new Command('csv-shapes')
  .option('--only <shapes...>', 'run these shapes')
  .option('--megabytes <size>', 'the size of each file', '25')
  .option('--baseline <directory>', 'compare with the built package in this directory')
  .option('--python <path>', "add pandas' read_csv, from this interpreter")
  .parse()
  .opts();

const directory = mkdtempSync(join(tmpdir(), 'sphering-csv-'));
const [csvPath, modelPath] = [join(directory, 'data.csv'), join(directory, 'model.json')];
const runFit = (packageDirectory: string): RunResult =>
  runNode(
    resolve(packageDirectory, 'dist/cli.js'),
    'fit',
    csvPath,
    '-m',
    'standardize',
    '--encode',
    'all',
    '-o',
    modelPath,
  );
try {
  const { baseline, python, only } = flags;
  const byteCount = Number(flags.megabytes) * 1e6;
  const rows = Object.entries(SHAPES)
    .filter(([title]) => only?.includes(title) ?? true)
    .map(([title, shape]) => {
      logProgress(title);
      writeCsv(csvPath, shape, byteCount);
      const [fitResult, loadMs] = [runFit('.'), measureLoad('.', csvPath)];
      const baselineResult = baseline && runFit(baseline);
      const formatPeer = (durationMs: number): string =>
        `${formatDuration(durationMs)} (${formatRatio(durationMs / loadMs)})`;
      return [
        title,
        formatCost(fitResult),
        baselineResult
          ? `${formatCost(baselineResult)} (${formatRatio(baselineResult.durationMs / fitResult.durationMs)})`
          : NOT_RUN,
        formatDuration(loadMs),
        baseline ? formatPeer(measureLoad(baseline, csvPath)) : NOT_RUN,
        python ? formatPeer(measurePandas(python, csvPath, shape)) : NOT_RUN,
      ];
    });
  const header = ['file', '`fit --encode all`', 'baseline', '`loadTyped`', 'baseline', '`pandas.read_csv`'];
  printTable(`${formatMegabytes(byteCount)} of CSV`, header, rows);
} finally {
  rmSync(directory, { recursive: true });
}
