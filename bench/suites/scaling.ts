/** Measures how run time scales with the row count, and how it degrades under CPU contention. */
import { spawn } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { type BenchmarkTarget, singleThreadTarget, spheringTarget } from '../implementations/targets.ts';
import { formatDuration, formatRatio, printTable } from '../report.ts';
import {
  createEigenWorkload,
  createMatmulWorkload,
  createStandardizeWorkload,
  createTrainWorkload,
  createWhitenWorkload,
  LESSON_LAYERS,
  type Workload,
} from '../workloads.ts';
import { measureInterleaved, type SuiteContext } from './suite.ts';

const SCALABLE_WORKLOADS: ((scale: number) => Workload)[] = [
  (scale) => createMatmulWorkload(20_000 * scale, 256, 256),
  (scale) => createWhitenWorkload({ rows: 50_000 * scale, cols: 100 }),
  (scale) => createStandardizeWorkload({ rows: 50_000 * scale, cols: 100 }),
  (scale) => createTrainWorkload(LESSON_LAYERS, { rows: 1000 * scale, steps: 600 }),
];

const MULTITHREADED_WORKLOADS = [
  createMatmulWorkload(256, 256, 256),
  createMatmulWorkload(1024, 1024, 1024),
  createEigenWorkload(431),
  createWhitenWorkload({ rows: 2999, cols: 211 }),
  createTrainWorkload(LESSON_LAYERS, { rows: 400, steps: 1500 }),
  createTrainWorkload([784, 128, 10], { rows: 1024, batchSize: 64, steps: 100 }),
];

async function measureTargets(
  context: SuiteContext,
  targets: BenchmarkTarget[],
  { spec }: Workload,
): Promise<number[]> {
  return [...(await measureInterleaved(context.host, targets, spec, context.durationSeconds)).values()];
}

function formatComparisonRow(title: string, baseTime: number, variantTime: number): string[] {
  return [title, formatDuration(baseTime), formatDuration(variantTime), formatRatio(variantTime / baseTime)];
}

export async function runRowScalingSuite(context: SuiteContext): Promise<void> {
  const rows: string[][] = [];
  for (const [baseWorkload, scaledWorkload] of SCALABLE_WORKLOADS.map((createWorkload) => [
    createWorkload(1),
    createWorkload(10),
  ])) {
    if (!context.isRowSelected(`growth-${baseWorkload.spec.kind}`)) continue;
    const [baseTime] = await measureTargets(context, [spheringTarget], baseWorkload);
    const [variantTime] = await measureTargets(context, [spheringTarget], scaledWorkload);
    rows.push(formatComparisonRow(baseWorkload.title, baseTime, variantTime));
  }
  printTable('Ten times the rows', ['workload', 'time', 'with 10× the rows', 'growth'], rows);
}

/** Times the workloads while busy-loop processes occupy all cores but one. */
export async function runCpuContentionSuite(context: SuiteContext): Promise<void> {
  const selectedWorkloads = MULTITHREADED_WORKLOADS.filter(({ id }) => context.isRowSelected(`busy-${id}`));
  if (selectedWorkloads.length === 0) return;
  // The loop exits when its parent pid changes, so killing this process leaves no orphans.
  const busyLoopSource = `while (process.ppid === ${process.pid}) for (let i = 0; i < 1e8; i++);`;
  const loadProcesses = Array.from({ length: availableParallelism() - 1 }, () =>
    spawn(process.execPath, ['--eval', busyLoopSource]),
  );
  const rows: string[][] = [];
  try {
    for (const workload of selectedWorkloads) {
      const [singleThreadTime, multiThreadTime] = await measureTargets(
        context,
        [singleThreadTarget, spheringTarget],
        workload,
      );
      rows.push(formatComparisonRow(workload.title, singleThreadTime, multiThreadTime));
    }
  } finally {
    for (const loadProcess of loadProcesses) loadProcess.kill();
  }
  printTable('With all other cores busy', ['workload', 'on one thread', 'with threads', 'time ratio'], rows);
}
