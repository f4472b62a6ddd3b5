/** Scores and times `train` on public datasets, beside an earlier build and the default CatBoost and LightGBM. */
import { mkdtempDisposableSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Command } from 'commander';
import { mean, sum } from '../src/metrics/statistics.ts';
import { runNode, runTimed } from './process.ts';
import { formatDuration, formatRatio, logProgress, NOT_RUN, printTable } from './report.ts';

/** The label, and the scores of scikit-learn 1.9's default network and of its default gradient boosting. */
const TABLES: Record<string, [label: string, network: number, boosting: number]> = {
  california: ['median_house_value', 0.777, 0.819],
  spam: ['type', 0.946, 0.951],
  planets: ['method', 0.777, 0.913],
  hitters: ['Salary', 0.776, 0.715],
  vehicle: ['Class', 0.786, 0.754],
  taxis: ['tip', 0.601, 0.72],
  titanic: ['survived', 0.78, 0.807],
  mpg: ['mpg', 0.87, 0.847],
};

interface TrainingResult {
  score: number;
  durationMs: number;
  task: string;
  methods: string[];
}

const splitList = (text: string): string[] => text.split(',');
const command = new Command('node bench/tables.ts')
  .argument('<directory>', `contains ${Object.keys(TABLES).join('.csv, ')}.csv`)
  .option('--only <tables>', 'a comma-separated list of tables', splitList, Object.keys(TABLES))
  .option('--seeds <seeds>', 'report the mean score over these seeds; only the first is timed', splitList, ['1'])
  .option('--baseline <directory>', 'a built checkout of an earlier commit, whose time is compared')
  .option('--python <path>', 'an interpreter with pandas, scikit-learn, CatBoost and LightGBM')
  .parse();
const flags = command.opts<{ only: string[]; seeds: string[]; baseline?: string; python?: string }>();

using splitDirectory = mkdtempDisposableSync(join(tmpdir(), 'sphering-bench-'));
const [trainPath, testPath] = ['train.csv', 'test.csv'].map((name) => join(splitDirectory.path, name));

/** Every fourth row is a test row. */
function writeSplit(name: string): void {
  const [header, ...lines] = readFileSync(join(command.args[0], `${name}.csv`), 'utf8')
    .trimEnd()
    .split('\n');
  for (const path of [trainPath, testPath])
    writeFileSync(path, [header, ...lines.filter((_, i) => (i % 4 === 3) === (path === testPath))].join('\n'));
}

function runTraining(packageDirectory: string, label: string, options: object): TrainingResult {
  const script = join(import.meta.dirname, 'tables/train.ts');
  const args = [resolve(packageDirectory), trainPath, testPath, label, JSON.stringify(options)];
  return JSON.parse(runNode(script, ...args).stdout);
}

function scorePeers(label: string, task: string): number[] {
  if (!flags.python) return [Number.NaN, Number.NaN];
  const script = join(import.meta.dirname, 'tables/boosting.py');
  return JSON.parse(runTimed(flags.python, [script, trainPath, testPath, label, task]).stdout);
}

function measureTable(name: string): { name: string; scores: number[]; durations: number[]; methods: string } {
  logProgress(name);
  writeSplit(name);
  const [label, ...scikitLearnScores] = TABLES[name];
  const [seed, ...otherSeeds] = flags.seeds.map(Number);
  const result = runTraining('.', label, { seed });
  const otherScores = otherSeeds.map((otherSeed) => runTraining('.', label, { seed: otherSeed }).score);
  const comparedDurations = flags.baseline
    ? [runTraining('.', label, { seed, importances: false }), runTraining(flags.baseline, label, { seed })]
    : [];
  return {
    name,
    scores: [mean([result.score, ...otherScores]), ...scorePeers(label, result.task), ...scikitLearnScores],
    durations: [result, ...comparedDurations].map(({ durationMs }) => durationMs),
    methods: result.methods.join(', '),
  };
}

function formatScores(scores: number[]): string[] {
  return scores.map((score) => (Number.isNaN(score) ? NOT_RUN : score.toFixed(3)));
}

function formatDurations([total, withoutImportances, baseline]: number[]): string[] {
  const ratios = [total / withoutImportances, baseline / withoutImportances].map(formatRatio);
  return [formatDuration(total), formatDuration(withoutImportances), ratios[0], formatDuration(baseline), ratios[1]];
}

const results = flags.only.map(measureTable);
printTable(
  `Scores of train --balanced, over seeds ${flags.seeds.join(', ')}`,
  ['table', 'sphering', 'CatBoost', 'LightGBM', 'default network', 'default boosting', 'ensemble methods'],
  [
    ...results.map(({ name, scores, methods }) => [name, ...formatScores(scores), methods]),
    ['mean', ...formatScores(results[0].scores.map((_, k) => mean(results.map(({ scores }) => scores[k])))), ''],
  ],
);
printTable(
  'Times',
  ['table', 'train', 'without importances', 'ratio', 'baseline', 'speedup without importances'],
  [
    ...results.map(({ name, durations }) => [name, ...formatDurations(durations)]),
    [
      'total',
      ...formatDurations(results[0].durations.map((_, k) => sum(results.map(({ durations }) => durations[k])))),
    ],
  ],
);
