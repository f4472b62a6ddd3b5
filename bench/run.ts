/** The benchmarks' command line. Tables go to stdout as Markdown, and progress to stderr. */
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { program } from 'commander';
import { createChromiumHost } from './hosts/chromium.ts';
import { createNodeHost } from './hosts/node.ts';
import {
  createNumpyTarget,
  peerTargets,
  referenceTargets,
  simd256Target,
  singleThreadTarget,
  spheringTarget,
} from './implementations/targets.ts';
import { createComparisonSuite } from './suites/comparison.ts';
import { runLargeSuite } from './suites/large.ts';
import { runPeakFlopsSuite } from './suites/peak-flops.ts';
import { runCpuContentionSuite, runRowScalingSuite } from './suites/scaling.ts';
import { runStartupSuite } from './suites/startup.ts';
import type { Suite } from './suites/suite.ts';
import {
  headlineWorkloads,
  networkPeerWorkloads,
  solverWorkloads,
  svdWorkloads,
  untunedSolverWorkloads,
  untunedWorkloads,
} from './workloads.ts';

/** These targets have no linear solvers. */
const NON_SOLVER_IDS = ['baseline', 'baseline-out', 'onnxruntime', 'onnxruntime-32', 'tfjs'];

const suites: Record<string, Suite> = {
  headline: createComparisonSuite('Headline', headlineWorkloads, ['ml-matrix', 'tfjs']),
  networks: createComparisonSuite('Network training against other libraries', networkPeerWorkloads),
  svd: createComparisonSuite('Singular values', svdWorkloads),
  solvers: createComparisonSuite('Linear solvers', solverWorkloads, NON_SOLVER_IDS),
  'untuned-solvers': createComparisonSuite('Linear solvers, other shapes', untunedSolverWorkloads, NON_SOLVER_IDS),
  untuned: createComparisonSuite('Untuned sizes and real data', untunedWorkloads),
  peak: runPeakFlopsSuite,
  'start-up': runStartupSuite,
  growth: runRowScalingSuite,
  busy: runCpuContentionSuite,
  large: runLargeSuite,
};

program
  .argument(
    '[filters...]',
    'suite names and row ids to run; a row also matches a prefix of its id that ends before a dash',
  )
  .option('--peers', 'add the libraries in bench/peers')
  .option('--browser', 'run in Chromium too, on a cross-origin isolated page')
  .option('--python <path>', 'add native NumPy, from this interpreter')
  .option(
    '--only <columns>',
    `a comma-separated subset of ${[...new Set([spheringTarget, simd256Target, singleThreadTarget, ...referenceTargets, ...peerTargets].map(({ id }) => id))]},numpy`,
  )
  .option('--seconds <count>', 'the sampling duration for each row, in seconds', Number, 3)
  .option('--list', 'list the suites and row ids without running them')
  .parse();
const filters = program.args;
const options = program.opts<{
  peers?: true;
  browser?: true;
  python?: string;
  only?: string;
  seconds: number;
  list?: true;
}>();

const targets = [
  spheringTarget,
  simd256Target,
  ...(options.only ? [singleThreadTarget] : []),
  ...referenceTargets,
  ...(options.peers ? peerTargets : []),
  ...(options.python ? [createNumpyTarget(options.python)] : []),
].filter(({ id }) => options.only?.split(',').includes(id) ?? true);

let matchCount = 0;
/** `suiteName` must match a suite filter and `id` must match a row filter. If one kind is absent, it matches everything. */
function isRowSelected(suiteName: string, id: string): boolean {
  if (options.list) console.log(`${suiteName.padEnd(10)}${id}`);
  const { suiteFilters, rowFilters } = Object.groupBy(filters, (filter) =>
    filter in suites ? 'suiteFilters' : 'rowFilters',
  );
  const isMatch =
    (suiteFilters?.includes(suiteName) ?? true) &&
    (rowFilters?.some((filter) => `${id}-`.startsWith(`${filter}-`)) ?? true);
  if (isMatch) matchCount++;
  return isMatch && !options.list;
}

const directory = mkdtempSync(join(tmpdir(), 'sphering-bench-'));
process.on('exit', () => rmSync(directory, { recursive: true }));
const host = createNodeHost(directory);
const chromium = options.browser ? await createChromiumHost(directory) : undefined;
try {
  console.log(`${host.name}, ${availableParallelism()} cores of ${cpus()[0].model}\n`);
  for (const [name, runSuite] of Object.entries(suites))
    await runSuite({
      host,
      chromium,
      targets,
      durationSeconds: options.seconds,
      isRowSelected: (id) => isRowSelected(name, id),
    });
} finally {
  await chromium?.close?.();
}
if (matchCount === 0) program.error(`No row matches ${filters.join(' or ')}. --list prints the valid ids.`);
