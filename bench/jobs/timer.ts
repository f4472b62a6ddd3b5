import type { Settings } from 'sphering';
import { Bench } from 'tinybench';
import type { Implementation } from '../implementations/implementation.ts';
import type { WorkloadSpec } from '../workloads.ts';
import { prepareCase } from './benchmark-case.ts';

export interface TimingRequest extends Settings {
  spec: WorkloadSpec;
  usesFloat32?: boolean;
  /** Makes the reference implementation write into the caller's `out` matrix. */
  reusesOutput?: boolean;
}

/** Durations of a single call. */
export interface Timing {
  firstCallMs: number;
  medianMs: number;
  minMs: number;
}

const WARM_UP_MS = 600;
const SAMPLE_DURATION_MS = 30;
/** Fast calls are timed in batches of at least this duration, because browser timers have low resolution. */
const MIN_BATCH_DURATION_MS = 5;

async function measureElapsedMs(runOnce: () => unknown, repeatCount: number): Promise<number> {
  const startTime = performance.now();
  for (let i = 0; i < repeatCount; i++) {
    const result = runOnce();
    if (result instanceof Promise) await result;
  }
  return performance.now() - startTime;
}

/** Returns the number of calls per timed batch. `elapsedMs` is the warm-up time that `runOnce` has already had. */
export async function runWarmUp(runOnce: () => unknown, elapsedMs = 0): Promise<number> {
  let repeatCount = 1;
  for (let nextYieldMs = 0; ;) {
    // In a browser, workers start only after the main thread yields to the event loop.
    if (elapsedMs >= nextYieldMs) {
      await new Promise((resolve) => setTimeout(resolve, 15));
      nextYieldMs = elapsedMs + WARM_UP_MS / 8;
    }
    if (elapsedMs >= WARM_UP_MS) return repeatCount;
    const batchDurationMs = await measureElapsedMs(runOnce, repeatCount);
    elapsedMs += batchDurationMs;
    if (batchDurationMs < MIN_BATCH_DURATION_MS) repeatCount *= 2;
  }
}

export async function measureSample(runOnce: () => unknown, repeatCount: number): Promise<Omit<Timing, 'firstCallMs'>> {
  const bench = new Bench({ time: SAMPLE_DURATION_MS, iterations: 1, warmup: false, throws: true });
  const [{ result }] = await bench
    .add('batch', async () => void (await measureElapsedMs(runOnce, repeatCount)), { async: true })
    .run();
  if (result.state !== 'completed') throw new Error(`Timing ended as "${result.state}".`);
  return { medianMs: result.latency.p50 / repeatCount, minMs: result.latency.min / repeatCount };
}

/**
 * Returns a job whose calls each measure one sample, or return null for an unsupported workload. The first call also
 * verifies the result and warms up.
 */
export function createTimingJob(
  loadImplementation: (request: TimingRequest) => Implementation | Promise<Implementation>,
): (request: TimingRequest) => Promise<Timing | null> {
  let warmState: { run: () => unknown; repeatCount: number; firstCallMs: number } | undefined;
  return async (request) => {
    if (!warmState) {
      const benchmarkCase = await prepareCase(await loadImplementation(request), request.spec);
      if (!benchmarkCase) return null;
      const startTime = performance.now();
      const result = await benchmarkCase.run();
      const firstCallMs = performance.now() - startTime;
      benchmarkCase.check(result);
      warmState = { run: benchmarkCase.run, repeatCount: await runWarmUp(benchmarkCase.run, firstCallMs), firstCallMs };
    }
    return { firstCallMs: warmState.firstCallMs, ...(await measureSample(warmState.run, warmState.repeatCount)) };
  };
}
