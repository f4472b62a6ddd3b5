/**
 * Measures the duration and the maximum event loop delay of `runExperiment` and `runLesson`.
 * Usage: node bench/experiments.ts
 */
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { type ExperimentSpec, runExperiment, type Samples } from '../src/index.ts';
import { runLesson } from '../src/lesson/index.ts';
import { Random } from '../src/runtime/random.ts';
import { formatDuration, printTable } from './report.ts';

function generateSamples(rows: number, cols: number): Samples {
  const random = new Random(rows);
  const data = new Float64Array(rows * cols).map(() => random.nextUniform());
  return { x: { rows, cols, data }, y: Int32Array.from({ length: rows }, (_, i) => Number(data[i * cols] > 0.5)) };
}

const baseSpec = { preprocess: ['none', 'zca'], steps: 200, batchSize: 32 } as const;
const specFactories: Record<string, () => ExperimentSpec> = {
  '40×4, 30 runs of 50 steps': () => ({ ...baseSpec, data: generateSamples(40, 4), steps: 50 }),
  '40×4, 3000 runs of 10 steps': () => ({ ...baseSpec, data: generateSamples(40, 4), steps: 10, seeds: 300 }),
  '20,000×20, 30 runs': () => ({ ...baseSpec, data: generateSamples(2e4, 20) }),
  '200,000×20, 30 runs': () => ({ ...baseSpec, data: generateSamples(2e5, 20) }),
  '10,000×784, one split, 6 runs': () => ({
    ...baseSpec,
    data: { train: generateSamples(1e4, 784), test: generateSamples(2e3, 784) },
  }),
};

async function measureTask(name: string, runTask: () => Promise<unknown>): Promise<string[]> {
  const delayHistogram = monitorEventLoopDelay({ resolution: 1 });
  delayHistogram.enable();
  const startTime = performance.now();
  await runTask();
  delayHistogram.disable();
  return [name, formatDuration(performance.now() - startTime), formatDuration(delayHistogram.max / 1e6)];
}

const rows: string[][] = [];
for (const [name, createSpec] of Object.entries(specFactories)) {
  const spec = createSpec();
  rows.push(await measureTask(name, () => runExperiment(spec)));
}
rows.push(await measureTask('the lesson, 23 runs', runLesson));
printTable('Experiments', ['workload', 'time', 'maximum event loop delay'], rows);
