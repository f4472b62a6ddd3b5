/** Benchmarks the engine against pure JavaScript. Unlike other lab jobs, these use the fastest build. */

import { glyphs } from '../../../datasets/index.ts';
import { configure, covariance, fit, type Matrix, Mlp, matmul, symmetricEigen } from '../../../index.ts';
import * as baseline from '../../../reference/index.ts';
import { Random } from '../../../runtime/random.ts';
import { getThreadLimit } from '../../../runtime/settings.ts';
import { yieldToEventLoop } from '../../../utils/event-loop.ts';
import type { JobContext } from '../../compute/job-context.ts';
import { createError } from '../../errors.ts';

/** Both implementations must return the same values, within `RESULT_TOLERANCE`. */
type Benchmark = Record<'engine' | 'baseline', () => Float64Array>;

function createRandomMatrix(rows: number, cols: number): Matrix {
  const random = new Random(1);
  return { rows, cols, data: Float64Array.from({ length: rows * cols }, () => random.nextNormal()) };
}

const benchmarkFactories = {
  matmul(): Benchmark {
    const a = createRandomMatrix(256, 256);
    return { engine: () => matmul(a, a).data, baseline: () => baseline.matmul(a, a).data };
  },
  eigen(): Benchmark {
    const a = covariance(createRandomMatrix(512, 256));
    return { engine: () => symmetricEigen(a).values, baseline: () => baseline.symmetricEigen(a).values };
  },
  whiten(): Benchmark {
    const x = createRandomMatrix(2000, 64);
    // Compares magnitudes, because the sign of an eigenvector is arbitrary.
    const getFirstRowMagnitudes = ({ cols, data }: Matrix): Float64Array => data.slice(0, cols).map(Math.abs);
    return {
      engine: () => getFirstRowMagnitudes(fit(x, 'pca-whiten').transform(x)),
      baseline: () => getFirstRowMagnitudes(baseline.fitPcaWhitening(x)(x)),
    };
  },
  train(): Benchmark {
    const { x, y } = glyphs().train;
    const layers = [64, 32, 16, 10];
    const options = { steps: 20, learningRate: 0.1 };
    const createNetwork = (): Mlp => new Mlp({ layers, seed: 1 });
    const { parameters } = createNetwork();
    return {
      engine: () => createNetwork().train(x, y, options).losses,
      baseline: () => baseline.train(parameters.slice(), x, y, { layers, ...options }),
    };
  },
};

export type BenchmarkName = keyof typeof benchmarkFactories;

/** Milliseconds per call for each implementation. */
export interface BenchmarkTiming {
  name: BenchmarkName;
  engine: number;
  baseline: number;
}

const RESULT_TOLERANCE = 1e-7;
const ROUND_COUNT = 7;
/** Much longer than the resolution of `performance.now()`, which browsers reduce to as much as 1 ms. */
const MIN_ROUND_MS = 40;

function measureCallTime(operation: () => unknown): number {
  const startTime = performance.now();
  let callCount = 0;
  do {
    operation();
    callCount++;
  } while (performance.now() - startTime < MIN_ROUND_MS);
  return (performance.now() - startTime) / callCount;
}

/** Verifies that the implementations agree, then interleaves `ROUND_COUNT` rounds and returns each minimum time. */
async function runBenchmark(name: BenchmarkName, signal: AbortSignal): Promise<BenchmarkTiming> {
  const benchmark = benchmarkFactories[name]();
  const expected = benchmark.baseline();
  if (!benchmark.engine().every((value, i) => Math.abs(value - expected[i]) < RESULT_TOLERANCE)) {
    throw createError('benchmarkResultMismatch', { benchmark: name, tolerance: RESULT_TOLERANCE });
  }
  const bestTiming = { name, engine: Infinity, baseline: Infinity };
  for (let round = 0; round < ROUND_COUNT; round++) {
    for (const implementation of ['engine', 'baseline'] as const) {
      // Keeps the page responsive when workers are blocked and this runs on the main thread.
      await yieldToEventLoop();
      signal.throwIfAborted();
      bestTiming[implementation] = Math.min(bestTiming[implementation], measureCallTime(benchmark[implementation]));
    }
  }
  return bestTiming;
}

export async function runBenchmarks(
  names: readonly BenchmarkName[],
  { signal, reportProgress }: JobContext<BenchmarkTiming[]>,
): Promise<BenchmarkTiming[]> {
  // The JavaScript baseline is single-threaded.
  const threads = getThreadLimit();
  configure({ threads: 1 });
  const timings: BenchmarkTiming[] = [];
  try {
    for (const name of names) {
      reportProgress(timings.length / names.length, [...timings]);
      timings.push(await runBenchmark(name, signal));
    }
    return timings;
  } finally {
    configure({ threads });
  }
}
