/** Measures the duration and peak memory of CLI commands on several file formats and CSV dialects. */
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync, statSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Command, Option } from 'commander';
import { formatCost, formatMegabytes, type RunResult, runNode, runTimed } from './process.ts';
import { FASHION_MNIST_DIRECTORY, isInstalled } from './real-data.ts';
import { formatDuration, formatRatio, logProgress, NOT_RUN, printTable } from './report.ts';

interface Dialect {
  columnCount: number;
  delimiter: string;
  formatCell(value: number): string;
  /** Returns the last column's text for row `i`. */
  formatLabel(i: number): string;
  /** Additional keyword arguments for `numpy.loadtxt`. */
  numpyArguments?: string;
}

const DEFAULT_DIALECT: Dialect = {
  columnCount: 40,
  delimiter: ',',
  formatCell: (value) => value.toPrecision(7),
  formatLabel: (i) => `class ${i % 7}`,
};
const DIALECTS: Record<string, Dialect> = {
  '40 columns, 7 digits': DEFAULT_DIALECT,
  '768 columns, 17 digits': { ...DEFAULT_DIALECT, columnCount: 768, formatCell: String },
  '20,000 columns': { ...DEFAULT_DIALECT, columnCount: 20_000 },
  '2 columns': { ...DEFAULT_DIALECT, columnCount: 2 },
  'every cell quoted': { ...DEFAULT_DIALECT, formatCell: (value) => `"${DEFAULT_DIALECT.formatCell(value)}"` },
  'semicolons and decimal commas': {
    ...DEFAULT_DIALECT,
    delimiter: ';',
    formatCell: (value) => DEFAULT_DIALECT.formatCell(value).replace('.', ','),
    numpyArguments: 'converters=lambda cell: float(cell.replace(",", "."))',
  },
  'quotes and line breaks in each label': {
    ...DEFAULT_DIALECT,
    formatLabel: (i) => `"class ""${i % 7}"",\nmore or less"`,
  },
};

/** Correlated columns in mixed units, and a text label. One block of rows is repeated. Returns the first column's mean. */
function writeCsv({ columnCount, delimiter, formatCell, formatLabel }: Dialect, byteCount: number): number {
  const lines: string[] = [];
  let [length, sum] = [0, 0];
  for (let i = 0; length < Math.min(byteCount, 5e6); i++) {
    const computeValue = (j: number): number =>
      (1 + Math.sin(i * i) + Math.sin((i + 1) * (j + 1.5) ** 2)) * 10 ** (j % 5);
    lines.push(
      `${[...Array.from({ length: columnCount }, (_, j) => formatCell(computeValue(j))), formatLabel(i)].join(delimiter)}\n`,
    );
    length += lines[i].length;
    sum += computeValue(0);
  }
  const block = Buffer.from(lines.join(''));
  const fileDescriptor = openSync(csvPath, 'w');
  let writtenByteCount = writeSync(
    fileDescriptor,
    `${[...Array.from({ length: columnCount }, (_, j) => `x${j}`), 'label'].join(delimiter)}\n`,
  );
  while (writtenByteCount < byteCount) writtenByteCount += writeSync(fileDescriptor, block);
  closeSync(fileDescriptor);
  return sum / lines.length;
}

const runSphering = (...args: string[]): RunResult => runNode(resolve('dist/cli.js'), ...args);
const runFit = (dataPath: string, method: string): RunResult =>
  runSphering('fit', dataPath, '--method', method, '-o', modelPath);

function runApply(extension: string): RunResult {
  const outputPath = join(directory, `out.${extension}`);
  const run = runSphering('apply', modelPath, csvPath, '-o', outputPath);
  rmSync(outputPath);
  return run;
}

/** Streams the file with papaparse and prints the first column's mean, as `runNumpyLoadtxt` does. */
function runPapaparse({ columnCount, delimiter }: Dialect): RunResult {
  const parseExpression = delimiter === ';' ? 'Number(row[j].replace(",", "."))' : 'Number(row[j])';
  const script = `const sums = new Float64Array(${columnCount}); let rows = -1;
    require('papaparse').parse(fs.createReadStream(process.argv[1], 'utf8'), {
      delimiter: '${delimiter}', skipEmptyLines: true,
      chunk({ data }) { for (const row of data) if (++rows > 0) for (let j = 0; j < ${columnCount}; j++) sums[j] += ${parseExpression} },
      complete() { console.log(sums[0] / rows) },
    })`;
  return runNode('--eval', script, csvPath);
}

function runNumpyLoadtxt(pythonPath: string, { columnCount, delimiter, numpyArguments = '' }: Dialect): RunResult {
  const settings = `delimiter="${delimiter}", quotechar='"', skiprows=1, usecols=range(${columnCount}), ${numpyArguments}`;
  return runTimed(pythonPath, [
    '-c',
    `import sys, numpy; print(numpy.loadtxt(sys.argv[1], ${settings})[:, 0].mean())`,
    csvPath,
  ]);
}

async function benchmarkDialects(pythonPath?: string): Promise<void> {
  const { Preprocessor } = await import('sphering');
  const rows = Object.entries(DIALECTS).map(([title, dialect]) => {
    logProgress(title);
    const mean = writeCsv(dialect, 100e6);
    const spheringResult = runFit(csvPath, 'standardize');
    const peerResults = [runPapaparse(dialect), pythonPath ? runNumpyLoadtxt(pythonPath, dialect) : undefined];
    const fittedMean = Preprocessor.fromJSON(readFileSync(modelPath, 'utf8')).steps[0].mean?.[0];
    for (const actualMean of [fittedMean, ...peerResults.flatMap((run) => (run ? [Number(run.stdout)] : []))]) {
      if (!(Math.abs(Number(actualMean) - mean) < 1e-6))
        throw new Error(`${title}: the mean is ${mean}, not ${actualMean}.`);
    }
    return [
      title,
      formatCost(spheringResult),
      ...peerResults.map((run) =>
        run
          ? `${formatDuration(run.durationMs)} (${formatRatio(run.durationMs / spheringResult.durationMs)})`
          : NOT_RUN,
      ),
    ];
  });
  printTable('100 MB of CSV', ['file', '`fit` standardize', 'papaparse, reading only', '`numpy.loadtxt`'], rows);
}

function benchmarkRowScaling(maxByteCount: number): void {
  const rows = [maxByteCount / 10, maxByteCount].map((byteCount) => {
    logProgress(formatMegabytes(byteCount));
    writeCsv(DEFAULT_DIALECT, byteCount);
    return [
      formatMegabytes(statSync(csvPath).size),
      ...[runFit(csvPath, 'zca'), runApply('npy'), runApply('csv')].map(formatCost),
    ];
  });
  printTable('Ten times the rows', ['40 columns', '`fit` ZCA', '`apply` to NPY', '`apply` to CSV'], rows);
}

/** Uses categories, ids and missing values. Peak memory reveals whether fitted strings retain the file's text. */
function benchmarkTextColumns(byteCount: number): void {
  const fileDescriptor = openSync(csvPath, 'w');
  const numericColumnNames = Array.from({ length: 12 }, (_, j) => `x${j}`);
  let writtenByteCount = writeSync(
    fileDescriptor,
    `${[...numericColumnNames, 'city', 'member', 'joined', 'customer', 'order'].join()}\n`,
  );
  const linePrefixes = Array.from({ length: 9973 }, (_, i) => {
    const values = numericColumnNames.map((_, j) =>
      (i + j) % 97 ? (Math.sin(i * i + j) * 10 ** (j % 5)).toPrecision(7) : '',
    );
    return [...values, `the city of number ${i % 20}`, i % 3 > 0, new Date(1.7e12 + i * 36e5).toISOString()].join();
  });
  // A new customer id appears every 2048 rows, throughout the file.
  for (let row = 0; writtenByteCount < byteCount;) {
    writtenByteCount += writeSync(
      fileDescriptor,
      linePrefixes.map((line) => `${line},customer number ${row >> 11},order number ${row++}\n`).join(''),
    );
  }
  closeSync(fileDescriptor);
  const encodingArgs = ['--encode', 'city,member,joined,customer', '--missing', 'mean'];
  const runs = [runSphering('fit', csvPath, '--method', 'zca-cor', ...encodingArgs, '-o', modelPath), runApply('csv')];
  printTable(
    `${formatMegabytes(writtenByteCount)} of CSV with text columns`,
    ['`fit --encode`', '`apply` to CSV'],
    [runs.map(formatCost)],
  );
}

function benchmarkFashionMnist(): void {
  if (!isInstalled('fashion-mnist')) return;
  const imagesPath = join(FASHION_MNIST_DIRECTORY, 'train-images-idx3-ubyte.gz');
  const commands = {
    '`inspect`': ['inspect', imagesPath],
    '`fit` ZCA': ['fit', imagesPath, '--method', 'zca', '-o', modelPath],
    '`apply` to NPY': ['apply', modelPath, imagesPath, '-o', join(directory, 'out.npy')],
  };
  const rows = Object.entries(commands).map(([title, args]) => [
    title,
    formatCost(runSphering(...args, '--no-wide')),
    formatCost(runSphering(...args)),
  ]);
  printTable('Fashion-MNIST, gzipped IDX', ['command', '`--no-wide`', 'default'], rows);
}

function benchmarkStartup(): void {
  writeCsv({ ...DEFAULT_DIALECT, columnCount: 4 }, 1000);
  const commands = {
    'bare Node': () => runNode('--eval', '0'),
    '`--version`': () => runSphering('--version'),
    '`inspect`': () => runSphering('inspect', csvPath),
    '`fit` ZCA': () => runFit(csvPath, 'zca'),
    '`apply`': () => runApply('csv'),
  };
  const measureMedianTime = (runCommand: () => RunResult): number =>
    Array.from({ length: 9 }, () => runCommand().durationMs).sort((a, b) => a - b)[4];
  printTable('A file of 1 kB', Object.keys(commands), [
    Object.values(commands).map((run) => formatDuration(measureMedianTime(run))),
  ]);
}

const suites = {
  'start-up': benchmarkStartup,
  'fashion-mnist': benchmarkFashionMnist,
  dialects: () => benchmarkDialects(flags.python),
  growth: () => benchmarkRowScaling(Number(flags.megabytes) * 1e6),
  text: () => benchmarkTextColumns(Number(flags.megabytes) * 1e6),
};
const flags: { only?: string; megabytes: string; python?: string } = new Command('npm run bench:files --')
  .addOption(new Option('--only <suite>', 'run one suite').choices(Object.keys(suites)))
  .option('--megabytes <size>', 'the size of the largest files', '1000')
  .option('--python <path>', "add NumPy's loadtxt, from this interpreter")
  .parse()
  .opts();

const directory = mkdtempSync(join(tmpdir(), 'sphering-files-'));
const [csvPath, modelPath] = [join(directory, 'data.csv'), join(directory, 'model.json')];
try {
  for (const [name, runSuite] of Object.entries(suites)) if (name === (flags.only ?? name)) await runSuite();
} finally {
  rmSync(directory, { recursive: true });
}
