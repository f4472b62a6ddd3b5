/**
 * Times preprocessing methods on a small and a large matrix, through the library and the built command, and the
 * encoding of a table. Given a Python interpreter, it also times scikit-learn.
 * Usage: node bench/methods.ts [PYTHON] [--case NAME]...
 */
import { mkdtempDisposableSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { fit, type Matrix, matmul, type PreprocessorInput, type Step, toTypedRows } from '../src/index.ts';
import { toNpy } from '../src/io/index.ts';
import { Random } from '../src/runtime/random.ts';
import { runTimed } from './process.ts';
import { formatDuration, formatRatio, logProgress, NOT_RUN, printTable } from './report.ts';

interface MethodCase {
  step: Step;
  /** For the large input. */
  repeatCount: number;
  createInput?: (rows: number, cols: number) => Matrix;
  /** Times `scoreOutliers`, which has no `out`, instead of `transform`. */
  scoresOutliers?: boolean;
}

const [ROW_COUNT, COLUMN_COUNT] = [100_000, 50];
const SIZES = [
  { rows: 1000, cols: 10, repeatMultiplier: 20 },
  { rows: ROW_COUNT, cols: COLUMN_COUNT, repeatMultiplier: 1 },
];
const CASES: Record<string, MethodCase> = {
  quantile: { step: 'quantile', repeatCount: 3 },
  'yeo-johnson': { step: 'yeo-johnson', repeatCount: 2 },
  bins: { step: 'bins', repeatCount: 3 },
  normalize: { step: 'normalize', repeatCount: 9 },
  robust: { step: 'robust', repeatCount: 3 },
  'row-standardize': { step: 'row-standardize', repeatCount: 5 },
  channels: { step: { method: 'standardize', channels: 1 }, repeatCount: 5 },
  ica: { step: 'ica', repeatCount: 2, createInput: mixSources },
  'outlier-scores': { step: { method: 'pca', components: 5 }, repeatCount: 5, scoresOutliers: true },
};
const CLI_PATH = join(import.meta.dirname, '../dist/cli.js');
const PEER_PATH = join(import.meta.dirname, 'methods.py');

function measureMinTime(repeatCount: number, runOnce: () => unknown): number {
  const times = Array.from({ length: repeatCount }, () => {
    const startTime = performance.now();
    runOnce();
    return performance.now() - startTime;
  });
  return Math.min(...times);
}

/** Columns are normal, log-normal, or skewed with both signs. */
function createInput(rows: number, cols: number): Matrix {
  const random = new Random(1);
  const columnTransforms = [(z: number) => 3 + z, (z: number) => 10 * Math.exp(z), (z: number) => z + 0.3 * z * z];
  const data = new Float64Array(rows * cols).map((_, index) =>
    columnTransforms[(index % cols) % columnTransforms.length](random.nextNormal()),
  );
  return { rows, cols, data };
}

/** Mixes uniform and heavy-tailed sources. ICA does not converge on normal ones. */
function mixSources(rows: number, cols: number): Matrix {
  const random = new Random(1);
  const sources = new Float64Array(rows * cols).map((_, index) =>
    (index % cols) % 2 ? random.nextUniform() : random.nextNormal() * random.nextNormal(),
  );
  const mixing = new Float64Array(cols * cols).map(() => random.nextNormal());
  return matmul({ rows, cols, data: sources }, { rows: cols, cols, data: mixing });
}

const {
  positionals: [pythonPath],
  values: { case: caseNames = [...Object.keys(CASES), 'encoding'] },
} = parseArgs({ allowPositionals: true, options: { case: { type: 'string', multiple: true } } });
const unknownName = caseNames.find((name) => name !== 'encoding' && !Object.hasOwn(CASES, name));
if (unknownName) throw new Error(`Unknown case ${unknownName}; expected ${Object.keys(CASES).join(', ')} or encoding.`);
using directory = mkdtempDisposableSync(join(tmpdir(), 'sphering-'));
const [inputPath, modelPath, outputPath] = ['x.npy', 'model.json', 'z.npy'].map((name) => join(directory.path, name));

function formatComparison(time: number, peerTime?: number): string[] {
  return [formatDuration(time), formatDuration(peerTime), formatRatio((peerTime ?? Number.NaN) / time)];
}

function timeLibrary(name: string, x: Matrix, repeatCount: number): string[] {
  const { step, scoresOutliers } = CASES[name];
  const preprocessor = fit(x, step);
  const out = preprocessor.transform(x);
  const [fitTime, transformTime] = [
    () => fit(x, step),
    () => (scoresOutliers ? preprocessor.scoreOutliers(x) : preprocessor.transform(x)),
  ].map((runOnce) => measureMinTime(repeatCount, runOnce));
  const preallocatedTime = scoresOutliers
    ? undefined
    : measureMinTime(repeatCount, () => preprocessor.transform(x, { out }));
  const [peerFitTime, peerTransformTime]: number[] = pythonPath
    ? JSON.parse(runTimed(pythonPath, [PEER_PATH, name, inputPath, `${repeatCount}`]).stdout)
    : [];
  return [
    ...formatComparison(fitTime, peerFitTime),
    ...formatComparison(transformTime, peerTransformTime),
    formatDuration(preallocatedTime),
    preallocatedTime ? formatRatio(peerTransformTime / preallocatedTime) : NOT_RUN,
    formatRatio((peerFitTime + peerTransformTime) / (fitTime + transformTime)),
  ];
}

/** Times `fit` and then `apply` against one Python process. Both include startup and file access. */
function timeCommands(name: string): string[] {
  const { step, scoresOutliers } = CASES[name];
  const [fitTime, applyTime] = [
    ['fit', inputPath, '--method', JSON.stringify(step), '-o', modelPath],
    ['apply', modelPath, inputPath, '-o', outputPath, ...(scoresOutliers ? ['--outlier-scores'] : [])],
  ].map((args) => runTimed(process.execPath, [CLI_PATH, ...args]).durationMs);
  const peerTime = pythonPath ? runTimed(pythonPath, [PEER_PATH, name, inputPath, outputPath]).durationMs : undefined;
  return formatComparison(fitTime + applyTime, peerTime);
}

const HEADER = [
  'method',
  ...['fit', 'transform'].flatMap((operation) => [operation, 'scikit-learn', 'ratio']),
  'with `out`',
  'ratio',
  'fit and transform',
  'commands',
  'Python script',
  'ratio',
];
for (const { rows, cols, repeatMultiplier } of SIZES) {
  const tableRows = caseNames
    .filter((name) => name !== 'encoding')
    .map((name) => {
      logProgress(`${name} on ${rows}×${cols}`);
      const x = (CASES[name].createInput ?? createInput)(rows, cols);
      writeFileSync(inputPath, toNpy(x));
      return [
        `\`${name}\``,
        ...timeLibrary(name, x, repeatMultiplier * CASES[name].repeatCount),
        ...timeCommands(name),
      ];
    });
  printTable(`Methods on ${rows.toLocaleString('en-US')}×${cols}`, HEADER, tableRows);
}

function timeEncoding(): void {
  const { data } = createInput(ROW_COUNT, COLUMN_COUNT);
  const records = Array.from({ length: ROW_COUNT }, (_, i) => ({
    ...Object.fromEntries(
      Array.from({ length: 8 }, (_, j) => [`x${j}`, i % 17 === j ? null : data[i * COLUMN_COUNT + j]]),
    ),
    port: 'CQS'[i % 3],
    town: `town ${Math.floor(data[i * COLUMN_COUNT + 1])}`,
    member: i % 5 === 0,
    joined: new Date(1.6e12 + i * 987_654),
  }));
  const tables: Record<string, PreprocessorInput> = { records, 'typed rows': toTypedRows(records) };
  const encodings = Object.entries(tables).map(([name, table]) => {
    const fitTable = (): ReturnType<typeof fit> => fit(table, 'standardize', { missing: 'median', flagMissing: true });
    const preprocessor = fitTable();
    return [
      name,
      `${preprocessor.outputWidth}`,
      formatDuration(measureMinTime(3, fitTable)),
      formatDuration(measureMinTime(3, () => preprocessor.transform(table))),
    ];
  });
  printTable('100,000 rows of 8 numbers, 3 categories and a date', ['input', 'outputs', 'fit', 'transform'], encodings);
}

if (caseNames.includes('encoding')) timeEncoding();
