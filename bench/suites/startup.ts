/** Measures cold-start costs: import time, and the duration of the first long call. */
import { execFileSync } from 'node:child_process';
import { callOnce } from '../hosts/host.ts';
import { spheringTarget } from '../implementations/targets.ts';
import type { Timing } from '../jobs/timer.ts';
import { formatDuration, formatRatio, printTable } from '../report.ts';
import {
  createEigenWorkload,
  createMatmulWorkload,
  createTrainWorkload,
  createWhitenWorkload,
  LESSON_LAYERS,
} from '../workloads.ts';
import type { SuiteContext } from './suite.ts';

const LAUNCH_COUNT = 11;

/** Each expression evaluates to true if its result is correct. */
const FIRST_CALL_EXPRESSIONS = {
  matmul: 'matmul([[1, 2]], [[3], [4]]).data[0] === 11',
  fit: "Math.abs(fit([[2, 0], [-2, 0], [0, 1], [0, -1]], 'zca').transform([[2, 0]]).data[0] ** 2 - 1.5) < 1e-12",
  Mlp: 'new Mlp({ layers: [1, 2] }).train([[1], [-1]], [0, 1], { steps: 9, learningRate: 1 }).losses[8] < 0.5',
};

/** Workloads that take over 0.5 s per call. */
const LONG_WORKLOADS = [
  createMatmulWorkload(2400, 2400, 2400),
  createEigenWorkload(1100),
  createWhitenWorkload({ rows: 10_000, cols: 784 }),
  createTrainWorkload(LESSON_LAYERS, { rows: 400, steps: 3000 }),
];

function measureImportTime(name: string, expression: string): number {
  const script = `const start = performance.now();
    const { ${name} } = await import('sphering');
    if (!(${expression})) throw new Error('Wrong result.');
    console.log(performance.now() - start);`;
  const launchProcess = (): number => Number(execFileSync(process.execPath, ['--input-type=module', '--eval', script]));
  return Float64Array.from({ length: LAUNCH_COUNT }, launchProcess).sort()[LAUNCH_COUNT >> 1];
}

export async function runStartupSuite({ host, isRowSelected }: SuiteContext): Promise<void> {
  const rows: string[][] = [];
  for (const [name, expression] of Object.entries(FIRST_CALL_EXPRESSIONS)) {
    if (!isRowSelected(`import-${name}`)) continue;
    rows.push([`import to first result, \`${name}\``, formatDuration(measureImportTime(name, expression))]);
  }
  for (const { title, spec } of LONG_WORKLOADS) {
    if (!isRowSelected(`first-${spec.kind}`)) continue;
    const { firstCallMs, medianMs } = (await callOnce(spheringTarget.startJob(host, spec))) as Timing;
    rows.push([
      `first call against later ones, ${title}`,
      `${formatRatio(firstCallMs / medianMs)} (${formatDuration(firstCallMs)}, ${formatDuration(medianMs)})`,
    ]);
  }
  printTable('Start-up', ['measurement', 'result'], rows);
}
