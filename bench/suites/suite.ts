import { setTimeout } from 'node:timers/promises';
import type { Host } from '../hosts/host.ts';
import type { BenchmarkTarget } from '../implementations/targets.ts';
import type { Timing } from '../jobs/timer.ts';
import type { PeerGroup, WorkloadSpec } from '../workloads.ts';

export interface SuiteContext {
  /** The Node host. */
  host: Host;
  chromium?: Host;
  targets: BenchmarkTarget[];
  /** The sampling duration for one workload on one host. */
  durationSeconds: number;
  /** Whether the filter arguments select row `id` of the current suite. */
  isRowSelected(id: string): boolean;
}

/** Measures the selected rows and prints their tables. */
export type Suite = (context: SuiteContext) => Promise<void>;

/** Milliseconds per call, for each target that supports the workload. */
export type TargetTimes = Map<BenchmarkTarget, number>;

/** After `MIN_SAMPLE_COUNT` samples, a peer is pruned if another in its group is faster by this factor. */
const PRUNE_TIME_RATIO = 1.5;
const MIN_SAMPLE_COUNT = 3;
/** Lets the previous target's threads stop spin-waiting, which takes about 15 ms for onnxruntime. */
const COOLDOWN_MS = 40;

function isCompetitive(target: BenchmarkTarget, times: TargetTimes): boolean {
  const time = times.get(target) as number;
  const isOutperformed = (peerGroup: PeerGroup): boolean =>
    times
      .entries()
      .some(([otherTarget, ms]) => otherTarget.peerGroups?.includes(peerGroup) && PRUNE_TIME_RATIO * ms < time);
  return !target.peerGroups?.every(isOutperformed);
}

/** Returns each target's median time. Short samples are interleaved, so that system load affects all targets equally. */
export async function measureInterleaved(
  host: Host,
  targets: BenchmarkTarget[],
  spec: WorkloadSpec,
  seconds: number,
): Promise<TargetTimes> {
  await using jobs = new AsyncDisposableStack();
  const times: TargetTimes = new Map();
  let activeTargets: { target: BenchmarkTarget; recordSample(): Promise<void> }[] = [];
  for (const target of targets) {
    const job = jobs.use(await target.startJob(host, spec));
    // Discard the first call: it includes the warm-up, so it is not interleaved with the other targets.
    if (!(await job.call())) continue;
    const samples: number[] = [];
    const recordSample = async (): Promise<void> => {
      await setTimeout(COOLDOWN_MS);
      samples.push(((await job.call()) as Timing).medianMs);
      times.set(target, samples.sort((a, b) => a - b)[(samples.length - 1) >> 1]);
    };
    activeTargets.push({ target, recordSample });
  }
  const deadline = performance.now() + 1000 * seconds;
  for (
    let sampleCount = 1;
    activeTargets.length > 0 && (sampleCount <= MIN_SAMPLE_COUNT || performance.now() < deadline);
    sampleCount++
  ) {
    for (const { recordSample } of activeTargets) await recordSample();
    if (sampleCount >= MIN_SAMPLE_COUNT)
      activeTargets = activeTargets.filter(({ target }) => isCompetitive(target, times));
  }
  return times;
}
