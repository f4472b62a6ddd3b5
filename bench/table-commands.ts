/** Times whole commands on a table of dates, categories and numbers, beside an earlier build and the Python peers. */
import { hash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Command, Option } from 'commander';
import { formatCost, type RunResult, runNode, runTimed } from './process.ts';
import { FASHION_MNIST_DIRECTORY, isInstalled } from './real-data.ts';
import { formatRatio, logProgress, NOT_RUN, printTable } from './report.ts';

type Cost = Omit<RunResult, 'stdout'>;

interface Task {
  title: string;
  /** The libraries that the task of the same name in table-commands/peers.py uses. */
  peer?: string;
  /** Runs the task with the build in `packageDirectory`. */
  run(packageDirectory: string): Cost;
  /** The name of an output file that must be identical for both builds. */
  comparedOutput?: string;
}

const PEERS_SCRIPT = join(import.meta.dirname, 'table-commands/peers.py');
const IMAGES_PATH = join(FASHION_MNIST_DIRECTORY, 'train-images-idx3-ubyte.gz');
const TABLE_FIT_FLAGS = ['--label', 'label', '--method', 'standardize', '--encode', 'all', '--missing', 'mean'];
const [PANDAS, POLARS] = ['pandas + scikit-learn', 'polars + scikit-learn'];

function getPath(name: string): string {
  return join(directory, name);
}

/** Removes the output file first, because replacing a file waits for the disk. */
function runCommand(packageDirectory: string, args: string[], outputName: string): Cost {
  rmSync(getPath(outputName), { force: true });
  return runNode(join(packageDirectory, 'dist/cli.js'), ...args, '-o', getPath(outputName));
}

/** Returns the path of the model that `args` saves with the given build, running the command only once. */
function getCachedModel(packageDirectory: string, args: string[]): string {
  const name = `model-${hash('md5', readFileSync(join(packageDirectory, 'dist/cli.js'), 'utf8') + args.join())}.json`;
  if (!existsSync(getPath(name))) runCommand(packageDirectory, args, name);
  return getPath(name);
}

function createFitTask(format: string, fileName: string, peer: string): Task {
  const runFitCommand = (packageDirectory: string): Cost =>
    runCommand(packageDirectory, ['fit', getPath(fileName), ...TABLE_FIT_FLAGS], 'out.json');
  return { title: `\`fit --encode all\`, ${format}`, peer, run: runFitCommand };
}

/** Both builds apply the baseline's model. */
function createApplyTask(extension: string, peer: string): Task {
  const comparedOutput = `out.${extension}`;
  const run = (packageDirectory: string): Cost => {
    const modelPath = getCachedModel(flags.baseline ?? packageDirectory, [
      'fit',
      getPath('train.csv'),
      ...TABLE_FIT_FLAGS,
    ]);
    return runCommand(packageDirectory, ['apply', modelPath, getPath('table.csv')], comparedOutput);
  };
  return { title: `\`apply\` to ${extension.toUpperCase()}`, peer, run, comparedOutput };
}

function createRecordsTask(operation: string): Task {
  const run = (packageDirectory: string): Cost => {
    const script = join(import.meta.dirname, 'table-commands/records.ts');
    const { stdout, peakBytes } = runNode(
      script,
      packageDirectory,
      getPath('table.jsonl'),
      `${flags.rows / 4}`,
      operation,
    );
    return { durationMs: Number(stdout), peakBytes };
  };
  return { title: `\`${operation}\` on a quarter of the rows, as records`, run };
}

const tasks: Record<string, Task> = {
  'fit-csv': createFitTask('CSV', 'table.csv', PANDAS),
  'fit-parquet': createFitTask('Parquet', 'table.parquet', POLARS),
  'fit-jsonl': createFitTask('JSON Lines', 'table.jsonl', PANDAS),
  'fit-xlsx': createFitTask('a workbook with 1/32 of the rows', 'table.xlsx', PANDAS),
  'apply-npy': createApplyTask('npy', PANDAS),
  'apply-csv': createApplyTask('csv', POLARS),
  predict: {
    title: '`predict` to CSV',
    peer: 'pandas + LightGBM',
    run(packageDirectory) {
      const modelPath = getCachedModel(packageDirectory, ['train', getPath('train.csv'), '--label', 'label']);
      return runCommand(packageDirectory, ['predict', modelPath, getPath('table.csv')], 'out.csv');
    },
  },
  'fit-records': createRecordsTask('fit'),
  'transform-records': createRecordsTask('transform'),
  'fit-numbers': {
    title: '`fit` on a quarter of the rows and 50 numeric columns, CSV',
    peer: PANDAS,
    run: (packageDirectory) =>
      runCommand(packageDirectory, ['fit', getPath('numbers.csv'), '--method', 'standardize'], 'out.json'),
  },
  'fit-images': {
    title: 'ZCA `fit` on 60,000×784 gzipped IDX',
    run: (packageDirectory) => runCommand(packageDirectory, ['fit', IMAGES_PATH, '--method', 'zca'], 'out.json'),
  },
  'apply-images': {
    title: 'ZCA `apply` to NPY on the same file',
    run(packageDirectory) {
      const modelPath = getCachedModel(flags.baseline ?? packageDirectory, ['fit', IMAGES_PATH, '--method', 'zca']);
      return runCommand(packageDirectory, ['apply', modelPath, IMAGES_PATH], 'out.npy');
    },
  },
};

function measureMedianCost(run: () => Cost): Cost {
  return Array.from({ length: flags.repeats }, run).sort((a, b) => a.durationMs - b.durationMs)[flags.repeats >> 1];
}

function measureTask(name: string, { title, peer, run, comparedOutput }: Task): string[] {
  logProgress(title);
  const outputHashes = new Set<string>();
  const [currentCost, baselineCost] = [resolve('.'), flags.baseline].map((packageDirectory) => {
    const cost = packageDirectory === undefined ? undefined : measureMedianCost(() => run(packageDirectory));
    if (cost && comparedOutput) outputHashes.add(hash('md5', readFileSync(getPath(comparedOutput))));
    return cost;
  }) as [Cost, Cost?];
  if (outputHashes.size > 1) throw new Error(`${title}: the outputs of the two builds differ.`);
  const runPeer = (): Cost =>
    JSON.parse(runTimed(flags.python, [PEERS_SCRIPT, name, directory, getPath(comparedOutput ?? 'out.csv')]).stdout);
  const peerCost = peer && flags.peers ? measureMedianCost(runPeer) : undefined;
  const formatComparison = (cost?: Cost): string[] =>
    cost ? [formatCost(cost), formatRatio(cost.durationMs / currentCost.durationMs)] : [NOT_RUN, NOT_RUN];
  return [
    title,
    formatCost(currentCost),
    ...formatComparison(baselineCost),
    peer ?? NOT_RUN,
    ...formatComparison(peerCost),
  ];
}

const flags: {
  python: string;
  baseline?: string;
  rows: number;
  repeats: number;
  only?: string[];
  peers: boolean;
  cache: string;
} = new Command('npm run bench:table-commands --')
  .option('--python <path>', 'an interpreter with pandas, polars, pyarrow, scikit-learn and LightGBM', 'python3')
  .option('--baseline <directory>', 'a built checkout of an earlier commit', (path) => resolve(path))
  .option('--rows <count>', 'the row count of the table', Number, 800_000)
  .option('--repeats <count>', 'report the median of this many runs', Number, 1)
  .addOption(new Option('--only <tasks...>', 'run these tasks').choices(Object.keys(tasks)))
  .option('--no-peers', 'do not time the Python peers')
  .option('--cache <directory>', 'where generated files are kept', join(tmpdir(), 'sphering-tables'))
  .parse()
  .opts();

const directory = resolve(flags.cache, `${flags.rows}`);
mkdirSync(directory, { recursive: true });
// The generator writes this file last.
if (!existsSync(getPath('peers.pickle')))
  runTimed(flags.python, [PEERS_SCRIPT, 'generate', directory, `${flags.rows}`]);
const selectedNames = (flags.only ?? Object.keys(tasks)).filter(
  (name) => !name.endsWith('images') || isInstalled('fashion-mnist'),
);
try {
  printTable(
    `A table of ${flags.rows.toLocaleString('en-US')} rows`,
    ['work', 'time, peak memory', 'baseline', 'speedup', 'peer', 'peer time, peak memory', 'speedup'],
    selectedNames.map((name) => measureTask(name, tasks[name])),
  );
} finally {
  for (const extension of ['json', 'npy', 'csv']) rmSync(getPath(`out.${extension}`), { force: true });
}
